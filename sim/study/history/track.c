#include "sim/study/history/track.h"

#include "models/common/alloc.h"

#include <stdlib.h>

void track_append(Track *track, TrackPoint point)
{
    if (track->count && track->points[track->count - 1].at == point.at)
        track->count--;
    track->points = alloc_reserve(track->points, track->count + 1, &track->capacity, sizeof point);
    track->points[track->count++] = point;
}

size_t track_count_until(const Track *track, Seconds moment)
{
    size_t low = 0;
    size_t high = track->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (track->points[middle].at <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double track_at(const Track *track, Seconds moment)
{
    size_t count = track_count_until(track, moment);
    return count ? track->points[count - 1].value : NAN;
}

TrackSummary track_summary(const Track *track, Seconds from, Seconds until)
{
    TrackSummary summary = {NAN, NAN, from, .seconds = until - from};
    size_t first = track_count_until(track, from);
    size_t end = track_count_until(track, until - 1);
    for (size_t i = first - (first > 0); i < end; i++) {
        double value = track->points[i].value;
        Seconds begins = GREATER(track->points[i].at, from);
        Seconds lasts = (i + 1 < end ? track->points[i + 1].at : until) - begins;
        if (isnan(value))
            continue;
        if (!(value <= summary.most)) {
            summary.most = value;
            summary.most_at = begins;
        }
        summary.least = fmin(summary.least, value);
        summary.integral += value * (double)lasts;
        summary.seconds_above_zero += value > 0 ? lasts : 0;
    }
    return summary;
}

Seconds track_seconds_at(const Track *track, double value, Seconds from, Seconds until)
{
    Seconds total = 0;
    bool matches = track_at(track, from) == value;
    size_t end = track_count_until(track, until - 1);
    for (size_t i = track_count_until(track, from); i < end; i++) {
        total += matches ? track->points[i].at - from : 0;
        from = track->points[i].at;
        matches = track->points[i].value == value;
    }
    return total + (matches ? until - from : 0);
}

void track_free(Track *track)
{
    free(track->points);
    *track = (Track){0};
}
