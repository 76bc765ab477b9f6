/* Figures of one value over a grid of two choices, darker where it is higher. */
#pragma once

#include "plots/plot.h"

typedef struct {
    double value;     /* NaN leaves the cell blank */
    const char *text; /* written in the cell where it fits; may be null */
    bool outlined;
} PlotCell;

typedef struct {
    const char *title;
    const char *const *labels;
    size_t count; /* at least one */
} PlotChoices;

typedef struct {
    PlotHeading heading;
    PlotChoices columns, rows; /* the first row is at the bottom */
    const PlotCell *cells;     /* row after row */
    const char *value_title;   /* with its unit */
    PlotUnit unit;
    const char *outline_label; /* what an outline means; null when no cell has one */
} PlotHeatmap;

/* The caller releases the result with plot_free(). */
Plot plot_heatmap(const PlotHeatmap *heatmap);
