/* One quantity over a run, kept as its changes alone. */
#pragma once

#include "models/common/units.h"

#include <math.h>

/* Eight bytes: ten years of seconds fit, and so does any count of pods that a cluster can hold. */
typedef struct {
    int32_t at;
    float value; /* NaN where there is none */
} TrackPoint;

/* Each value holds until the next. Before the first it is NaN. A zeroed Track is empty. */
typedef struct {
    TrackPoint *points;
    size_t count, capacity;
} Track;

/* Serves track_set. */
void track_append(Track *track, TrackPoint point);

/* `at` never goes back. True when the value differs from the last, and so took room. */
static inline bool track_set(Track *track, Seconds at, double value)
{
    float last = track->count ? track->points[track->count - 1].value : NAN;
    float next = (float)(value > 1e30 ? 1e30 : value);
    if (next == last || (isnan(next) && isnan(last)))
        return false;
    track_append(track, (TrackPoint){(int32_t)at, next});
    return true;
}

/* How many points lie at or before `moment`: the last of them is in force. */
size_t track_count_until(const Track *track, Seconds moment);

double track_at(const Track *track, Seconds moment);

typedef struct {
    double least, most; /* NaN when it had no value */
    Seconds most_at;    /* when it first came to `most` */
    double integral;    /* value × seconds */
    Seconds seconds, seconds_above_zero;
} TrackSummary;

/* Over [from, until), which is not empty. */
TrackSummary track_summary(const Track *track, Seconds from, Seconds until);

/* The seconds in [from, until) for which the value is `value`. */
Seconds track_seconds_at(const Track *track, double value, Seconds from, Seconds until);

void track_free(Track *track);
