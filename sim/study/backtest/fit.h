/* What recorded series say of a workload directly, with no simulation. */
#pragma once

#include "sim/scenario/trace.h"

/* Total CPU in cores = per_unit × load + idle × pods. */
typedef struct {
    double per_unit, idle;
    double explained; /* the share of the CPU's variance */
    bool has_idle;    /* false when the pods follow the load too closely to tell the two apart */
} CpuFit;

/* Least squares over the rows with pods, leaving out those at `limit` cores a pod (0 for no limit),
 * and allowing for CPU that is reported a little after the load. False when CPU does not rise with
 * the load. */
bool fit_cpu(const Trace *trace, const double *load, const double *pods, const double *cores,
             double limit, CpuFit *fit);

/* The time from a rise of `replicas` until `ready` follows, as a trimmed mean. False
 * when none became Ready. */
bool fit_start_up(const Trace *trace, const double *replicas, const double *ready, Seconds *time);
