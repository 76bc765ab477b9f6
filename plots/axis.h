/* Where an axis begins and ends, where its ticks fall, and what they say. */
#pragma once

#include "plots/plot.h"

enum { PLOT_MOST_TICKS = 24, PLOT_TICK_SIZE = 32 };

typedef struct {
    double at;
    char label[PLOT_TICK_SIZE];
} PlotTick;

typedef struct {
    double low, high;
    PlotTick ticks[PLOT_MOST_TICKS];
    size_t tick_count;
} PlotAxis;

/* A stretch of time in seconds from some start. */
typedef struct {
    double from, to; /* from < to */
    bool dated;
    double start; /* the Unix time of second 0, where dated */
} PlotPeriod;

/* An axis from `low` to `high`, with round ticks at most `intervals` steps apart from end to end.
 * An empty range is widened. */
PlotAxis plot_value_axis(double low, double high, PlotUnit unit, double intervals);

/* Ticks on whole minutes, hours, days or months (of UTC, where dated), to suit `pixels`. */
PlotAxis plot_time_axis(const PlotPeriod *period, double pixels);

/* What the time axis counts in: "Time (UTC), 2026". */
void plot_time_caption(const PlotPeriod *period, char *text, size_t size);

/* The pixel at which `value` lies, between those of the axis's two ends. */
static inline double plot_axis_pixel(const PlotAxis *axis, double value, double low, double high)
{
    return low + (value - axis->low) / (axis->high - axis->low) * (high - low);
}
