#include "plots/reduce.h"

#include <math.h>

/* The last point at or before `x`, or else the first. */
static size_t point_at(PlotSteps steps, double x)
{
    size_t low = 0;
    size_t high = steps.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (steps.points[middle].x <= x)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static PlotColumn reduce_column(PlotSteps steps, double from, double to)
{
    PlotColumn column = {NAN, NAN, NAN, NAN, NAN, 0};
    double area = 0;
    double covered = 0;
    for (size_t i = point_at(steps, from); i < steps.count && steps.points[i].x < to; i++) {
        double y = steps.points[i].y;
        double end = i + 1 < steps.count ? fmin(steps.points[i + 1].x, to) : to;
        double width = end - fmax(steps.points[i].x, from);
        if (!isfinite(y) || width <= 0)
            continue;
        if (isnan(column.first))
            column.first = y;
        column.last = y;
        column.least = fmin(column.least, y);
        column.most = fmax(column.most, y);
        column.share += y > 0 ? width / (to - from) : 0;
        area += y * width;
        covered += width;
    }
    column.mean = column.most > column.least ? area / covered : column.most;
    return column;
}

void plot_reduce(PlotSteps steps, double from, double to, PlotColumn *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        columns[i] = reduce_column(steps, from + (to - from) * (double)i / (double)count,
                                   from + (to - from) * (double)(i + 1) / (double)count);
}
