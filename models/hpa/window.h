/* A stabilization window: the highest or lowest recommendation of the last so many seconds, at a
 * cost that does not depend on how many. */
#pragma once

#include "models/common/units.h"

typedef struct {
    Seconds at;
    Count replicas;
} HpaRecommendation;

/* Keeps only the entries that no later one outdoes, so the oldest is the extreme.
 * Set `length` and `lowest` in a zeroed one; release `entries` with free(). */
typedef struct {
    Seconds length;
    bool lowest;
    HpaRecommendation *entries, *room_end;
    HpaRecommendation *first, *end; /* those that are in the window */
} HpaWindow;

/* A window with the same entries in an array of its own. */
HpaWindow hpa_window_copy(const HpaWindow *window);

/* Records a recommendation no older than the last. The newest is always in the window, even in one
 * of length 0. */
void hpa_window_add(HpaWindow *window, HpaRecommendation newest);

/* The extreme as of the last addition, of which there must have been one. */
static inline HpaRecommendation hpa_window_extreme(const HpaWindow *window)
{
    return *window->first;
}

/* When the extreme gives way if the newest recommendation keeps being made; NEVER if it is that. */
static inline Seconds hpa_window_expiry(const HpaWindow *window)
{
    return window->first + 1 < window->end ? hpa_window_extreme(window).at + window->length : NEVER;
}

/* When the last recommendation leaves that keeps the count from passing `replicas`: one at least as
 * high in a window of the highest, and at least as low otherwise. LONG_AGO when there is none. The
 * newest must not be such a one. */
Seconds hpa_window_release(const HpaWindow *window, Count replicas);

/* Notes that the newest recommendation was made again, last at `moment`. */
static inline void hpa_window_repeat(HpaWindow *window, Seconds moment)
{
    window->end[-1].at = moment;
}
