/* Where a workload is in the trace, and what is asked of it there. */
#pragma once

#include "sim/scenario/scenario.h"

#include <math.h>

typedef struct {
    const Trace *trace;
    const double *loads; /* by row; or null */
    double factor;
    size_t row;
    Seconds next_row_at;
    double load; /* NaN when no demand is scored */
} TraceReplay;

static inline void replay_seek(TraceReplay *replay, size_t row)
{
    replay->row = row;
    replay->next_row_at =
        USUALLY(row + 1 < replay->trace->rows) ? replay->trace->seconds[row + 1] : NEVER;
    if (USUALLY(replay->loads))
        replay->load = replay->loads[row] * replay->factor;
}

/* The present amount of a demand, in the trace's units. */
static inline double replay_demand(const TraceReplay *replay, const Demand *demand)
{
    if (USUALLY(demand->kind == DEMAND_LOAD))
        return replay->load;
    return demand->kind == DEMAND_OWN ? demand->values[replay->row] * replay->factor : 0;
}

/* A metric's workload-wide total, in thousandths. */
static inline double replay_total(const TraceReplay *replay, const MetricModel *model)
{
    return (double)model->base + model->per_unit * replay_demand(replay, &model->demand);
}

/* An amount in thousandths as the nearest whole number, kept small enough to sum and average. */
static inline Milli nearest_milli(double amount)
{
    return (Milli)(LESSER(amount, 4e18) + 0.5);
}
