/* What recorded CPU says directly of a workload's costs, with no simulation. */
#pragma once

#include "sim/scenario/scenario.h"

/* What is fitted to one half of a recording is checked on the other. Alternate blocks make the
 * halves, so that each sees rises and falls. */
static inline size_t recording_half(const Trace *trace, size_t row)
{
    enum { BLOCKS = 8 };
    return row * BLOCKS / trace->rows % 2;
}

/* Total CPU in cores = per_unit × load + idle × Ready pods + warming × pods that have run for less
 * than warm_for. A term is 0 unless it also helps on rows that it was not fitted to. */
typedef struct {
    double per_unit, idle, warming;
    Seconds warm_for;
    double explained; /* the share of the CPU's variance */
    double scatter;   /* how far a row usually lies from the fit, in cores */
} CpuFit;

/* For a workload with observed CPU and load: least squares over the rows that were not saturated,
 * allowing for CPU that is reported a little before or after the load. False when CPU does not rise
 * with the load. */
bool fit_cpu(const Trace *trace, const Workload *workload, CpuFit *fit);

/* Sets `warming` and `warm_for` alone, from how `cpu`, in cores by row, rises as pods start and
 * falls again later. False when it does not. */
bool fit_warm_up(const Trace *trace, const Workload *workload, const double *cpu, CpuFit *fit);

/* How many pods the observed replicas show to have started. */
double pods_started(const Trace *trace, const Workload *workload);
