/* A small chart in block characters. Each column shows the peak of its time, so no spike is lost.
 */
#pragma once

#include "sim/output/terminal.h"
#include "sim/scenario/trace.h"

typedef struct {
    Seconds duration;
    size_t columns;
    double *peaks; /* NaN where there is nothing */
} TextChart;

/* An empty chart of the seconds from 0 to `duration`, as wide as the terminal allows. */
TextChart text_chart_new(const Terminal *terminal, Seconds duration);

/* `value` held from `from` to `until`. NaN is passed over. */
void text_chart_add(TextChart *chart, Seconds from, Seconds until, double value);

/* `height` lines, with the label and the scale on the left. */
void text_chart_print(const Terminal *terminal, const TextChart *chart, const char *label,
                      int height);

/* One line that marks the columns whose peak is above 0. */
void text_chart_print_marks(const Terminal *terminal, const TextChart *chart, const char *label);

/* One line with the first and last time. Only the trace's `dated` and `start` are used. */
void text_chart_print_axis(const Terminal *terminal, const TextChart *chart, const Trace *trace);
