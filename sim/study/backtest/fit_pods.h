/* What a recording says directly of how a workload's pods start and share their load. */
#pragma once

#include "sim/study/backtest/fit_cpu.h"

/* The time from a rise of the observed replicas until the Ready pods follow, as a trimmed mean.
 * False when they were not recorded, or none became Ready. */
bool fit_start_up(const Trace *trace, const Workload *workload, Seconds *time);

/* Whether one pod was much busier than the mean for so large a `share` of the time that load must
 * stay on its pod. Only the time in which several pods had settled counts. */
bool recording_is_uneven(const Trace *trace, const Workload *workload, double *share);

/* How long load stays on its pod, from how the busiest pod's part of the CPU falls after pods are
 * added. It is 0 for even sharing or no such record, and may be NEVER. */
Seconds fit_connection_life(const Trace *trace, const Workload *workload);

/* What pods served while they were at their CPU limit, as a share of what that much CPU serves at
 * the `fit`'s costs. False unless they were there for a while, and served clearly less. */
bool fit_collapse(const Trace *trace, const Workload *workload, const CpuFit *fit, double *share);
