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
    HpaRecommendation *entries;
    size_t first, end, capacity;
} HpaWindow;

/* Serves hpa_window_add. */
void hpa_window_insert(HpaWindow *window, HpaRecommendation newest);

/* Records a recommendation no older than the last. The newest is always in the window, even in one
 * of length 0. */
static inline void hpa_window_add(HpaWindow *window, HpaRecommendation newest)
{
    bool replaces_the_only_entry =
        window->first + 1 == window->end &&
        (window->length == 0 || window->entries[window->first].replicas == newest.replicas);
    if (replaces_the_only_entry)
        window->entries[window->first] = newest;
    else
        hpa_window_insert(window, newest);
}

/* The extreme as of the last addition, of which there must have been one. */
static inline HpaRecommendation hpa_window_extreme(const HpaWindow *window)
{
    return window->entries[window->first];
}

/* When the extreme gives way if the newest recommendation keeps being made; NEVER if it is that. */
static inline Seconds hpa_window_expiry(const HpaWindow *window)
{
    return window->first + 1 < window->end ? hpa_window_extreme(window).at + window->length : NEVER;
}

/* Notes that the newest recommendation was made again, last at `moment`. */
static inline void hpa_window_repeat(HpaWindow *window, Seconds moment)
{
    window->entries[window->end - 1].at = moment;
}
