/* Figures of panels on one time axis: stacked and aligned, or as a grid of small multiples. */
#pragma once

#include "plots/series.h"

/* Its series are drawn in order, but areas at the back and lines in front. When they are lanes, and
 * then all are, it is a strip. */
typedef struct {
    const char *title; /* with the unit: "Replicas (pods)" */
    const char *note;  /* under the title of a small multiple; may be null */
    PlotUnit unit;
    const PlotSeries *series;
    size_t series_count;
    bool minor; /* half as high as the others of a stack */
} PlotPanel;

/* A line through every stacked panel. Its label is left out where there is no room. */
typedef struct {
    double at;
    const char *label;
} PlotMark;

typedef struct {
    PlotHeading heading;
    PlotPeriod period;
    const PlotPanel *panels; /* at least one */
    size_t panel_count;
    const PlotMark *marks; /* in order of time */
    size_t mark_count;
} PlotTimeline;

/* Every vertical axis starts at zero. The caller releases the result with plot_free(). */
Plot plot_timeline(const PlotTimeline *timeline);

/* The panels side by side under one legend. With `same_scale` they share a vertical axis. */
Plot plot_multiples(const PlotTimeline *timeline, bool same_scale);
