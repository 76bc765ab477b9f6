/* What a real cluster was recorded to do, beside the replicas that it ran. Those columns depend on
 * the pods of that time, so they are never replayed: demand is worked out from them, and a backtest
 * is judged by them. */
#pragma once

#include "sim/scenario/trace.h"

/* Each series has a value for each row of the trace, or is null. */
typedef struct {
    const double *ready;
    const double *load;        /* the demand as it was recorded, where that is not the CPU itself */
    const double *cpu;         /* cores, of all the pods */
    const double *busiest_cpu; /* cores, of the pod that used most */
    const double *serving; /* the mean of the Ready pods over each sample, recorded or implied */
    double cpu_limit;      /* of one of those pods, in cores; 0 for none */
    Seconds averaged_over; /* what each sample of load and CPU is a mean of */
} Observed;

/* Whether a pod was at its CPU limit, so that the row shows less than the demand. */
bool observed_is_saturated(const Observed *observed, size_t row);

/* Whether the mean of the pods was there. */
bool observed_all_saturated(const Observed *observed, size_t row);

/* For how long a row holds. */
static inline Seconds row_length(const Trace *trace, size_t row)
{
    return (row + 1 < trace->rows ? trace->seconds[row + 1] : trace->duration) -
           trace->seconds[row];
}

/* For each row, the mean of `values` over the `window` that ends there. */
const double *trailing_mean(Arena *arena, const Trace *trace, const double *values, Seconds window);

/* For each row, how many of `replicas` were at least `from` and less than `until` seconds old, as a
 * mean over the `window` that ends there. The first row's pods are old, and the newest go first. */
const double *pods_aged(Arena *arena, const Trace *trace, const double *replicas, Seconds from,
                        Seconds until, Seconds window);
