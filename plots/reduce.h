/* A long series cut down to what each column of pixels must show, so that no spike is lost. */
#pragma once

#include "plots/plot.h"

/* Each y holds from its x until the next, and the last for ever. x never falls. NaN is a gap, as
 * is the time before the first point. */
typedef struct {
    const PlotPoint *points;
    size_t count;
} PlotSteps;

/* What the series did within one column. The values are NaN where it was all a gap. */
typedef struct {
    double least, most, mean;
    double first, last;
    double share; /* of the column in which it was above zero */
} PlotColumn;

/* Fills `count` columns of equal width from `from` to `to`. */
void plot_reduce(PlotSteps steps, double from, double to, PlotColumn *columns, size_t count);
