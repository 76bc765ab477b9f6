/* The charts and the report of `run`. */
#pragma once

#include "sim/output/chart/chart.h"
#include "sim/output/folder.h"
#include "sim/study/history/history.h"

/* Writes report.html, summary.md and the charts of a finished history into the folder. The report
 * lists the warnings and assumptions that `ctx` holds. Where the history lacks the tracks of the
 * workloads that matter most, the scenario is run again for them. */
bool report_run(Context *ctx, Folder *folder, const History *history, const RunResult *result,
                const ChartOptions *options, const char *command_line);
