/* What turns demand and pods into a metric's reading. There is one type for each MeterKind. */
#pragma once

#include "sim/engine/run.h"

typedef struct {
    /* Its private state. The workload's first pods exist, and it has stood so for ever. */
    void *(*start)(WorkloadRun *workload, const MetricModel *model);

    /* The demand or the pods may have changed. `after_sampling`: this second's sample was taken
     * before the change. May be null. */
    void (*note)(void *state, const WorkloadRun *workload, Seconds now, bool after_sampling);

    /* Fills `available`, and `total` or the per-pod fields, with `usage` in the order of
     * pods_describe() and valid until the next call. True when the reading will stay the same
     * until the workload next changes. */
    bool (*read)(void *state, const WorkloadRun *workload, Seconds now, HpaReading *reading);

    /* Adds its scores as of `end`, and releases what is not in an arena. May be null. */
    void (*finish)(void *state, const WorkloadRun *workload, Seconds end, Scores *scores);
} MeterType;

typedef struct {
    const MeterType *type; /* null for METER_SUPPLIED */
    void *state;
    int outages; /* in force */
} Meter;

Meter meter_start(WorkloadRun *workload, const MetricModel *model);

/* As the type's `read`, but with no reading during an outage. */
static inline bool meter_read(const Meter *meter, const WorkloadRun *workload, Seconds now,
                              HpaReading *reading)
{
    reading->available = false;
    return !meter->type || meter->outages > 0 ||
           meter->type->read(meter->state, workload, now, reading);
}

/* An amount in thousandths as the nearest whole number, kept small enough to sum and average. */
static inline Milli meter_milli(double amount)
{
    return amount < 4e18 ? (Milli)(amount + 0.5) : (Milli)4e18;
}
