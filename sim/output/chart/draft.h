/* A chart over time in the making: tracks become series, series fill panels, and panels a Chart. */
#pragma once

#include "plots/timeline.h"
#include "sim/output/chart/chart.h"
#include "sim/study/history/history.h"

/* How a hover writes a value. */
typedef const char *(*Spelling)(Arena *arena, double value);

typedef struct {
    const char *label;
    const Track *track;
    Spelling spelling;
} Readout;

typedef struct {
    Arena arena; /* ends with the draft */
    const Scenario *scenario;
    ChartWindow window;
    LIST(PlotPanel) panels;
    LIST(PlotSeries) series; /* of the panel to come */
    LIST(PlotMark) marks;
    LIST(Readout) readouts;

    /* A slice's hover shows the moment at which the first of these that is above zero peaks. */
    LIST(const Track *) foci;
} Draft;

Draft draft_begin(const Scenario *scenario, ChartWindow window);

/* `a + factor × b` within the window, in the draft's arena. A null `a` counts as zero. */
const Track *draft_sum(Draft *draft, const Track *a, double factor, const Track *b);

/* Each value within the window passed through `map`, in the draft's arena. */
const Track *draft_map(Draft *draft, const Track *track, double (*map)(double value, double with),
                       double with);

/* The track's points within the window, in the draft's arena. */
PlotSteps draft_steps(Draft *draft, const Track *track);

/* Adds a series with the track as its steps. */
void draft_add(Draft *draft, const Track *track, PlotSeries series);

/* Makes a panel of the series added since the last. Without any it does nothing. */
void draft_panel(Draft *draft, PlotPanel panel);

/* Adds a line to the hover. */
void draft_readout(Draft *draft, const char *label, const Track *track, Spelling spelling);

/* The track within the window, the warm-up left out. */
TrackSummary draft_summary(const Draft *draft, const Track *track);

/* These end the draft, as stacked panels with a hover, or as small multiples. */
Chart draft_stacked(Draft *draft, PlotHeading heading);
Chart draft_multiples(Draft *draft, PlotHeading heading, bool same_scale);
