/* The options of every command that draws charts. */
#pragma once

#include "sim/cli/command.h"
#include "sim/output/chart/chart.h"
#include "sim/scenario/scenario.h"

/* --chart, --no-charts, --from, --to and --keep-gnuplot. */
extern const Option CHART_OPTIONS[];

/* Reads them, with times as the scenario's trace counts them. Call it before any long work. */
bool chart_options_read(Context *ctx, const Arguments *arguments, const Scenario *scenario,
                        ChartOptions *options);
