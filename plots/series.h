/* One quantity over time, and the ways to draw it. */
#pragma once

#include "plots/canvas.h"
#include "plots/reduce.h"

typedef enum {
    PLOT_LINE,
    PLOT_THIN_LINE,
    PLOT_GUIDE, /* a thin line that stretches the axis only a little, and is cut off beyond it */
    PLOT_AREA,  /* from zero, hiding the series before it: to stack, draw the sums, largest first */
    PLOT_BAND,  /* between `floor` and `steps` */
    PLOT_SHADE, /* the panel's whole height, wherever the value is above zero */
    PLOT_LANE,  /* a row of a strip, marked wherever the value is above zero */
} PlotShape;

typedef struct {
    const char *label; /* null keeps it out of the legend */
    PlotShape shape;
    PlotInk ink;
    PlotDash dash;
    PlotSteps steps;
    PlotSteps floor;  /* PLOT_BAND */
    const char *note; /* PLOT_LANE: a few characters to its right; may be null */
} PlotSeries;

/* The least and the most that the series reaches in the period; NaN when it is all a gap. */
PlotColumn series_extent(const PlotSeries *series, const PlotPeriod *period);

CanvasKey series_key(const PlotSeries *series);

/* A line too dense to follow is drawn as its mean, over its range in a pale tint.
 * This adds that range, if need be, to the open region. */
void series_draw_range(Canvas *canvas, const PlotSeries *series, const PlotPeriod *period,
                       size_t pixels);

/* Adds its curves to the open region, which is `pixels` wide. A shade or a lane lies between `low`
 * and `high`. */
void series_draw(Canvas *canvas, const PlotSeries *series, const PlotPeriod *period, size_t pixels,
                 double low, double high);

static inline bool series_is_line(const PlotSeries *series)
{
    return series->shape == PLOT_LINE || series->shape == PLOT_THIN_LINE ||
           series->shape == PLOT_GUIDE;
}
