#include "sim/engine/meters/total.h"

#include "sim/engine/meters/signal.h"
#include "sim/engine/workload.h"

#include <stdlib.h>

typedef struct {
    const MetricModel *model;
    Signal total;
} TotalMeter;

static Milli present_total(const WorkloadRun *workload, const MetricModel *model)
{
    Milli total = meter_milli(workload_total(workload, model));
    return LESSER(total, INT64_MAX / (model->average_over + 1));
}

static void *start(WorkloadRun *workload, const MetricModel *model)
{
    TotalMeter *meter = ARENA_NEW(&workload->run->arena, TotalMeter);
    meter->model = model;
    meter->total = signal_new(present_total(workload, model),
                              workload->run->scenario->sampling.delay + model->average_over);
    return meter;
}

static void note(void *state, const WorkloadRun *workload, Seconds now, bool after_sampling)
{
    TotalMeter *meter = state;
    signal_set(&meter->total, now, present_total(workload, meter->model), after_sampling);
}

static bool read_total(void *state, const WorkloadRun *workload, Seconds now, HpaReading *reading)
{
    const TotalMeter *meter = state;
    Seconds taken_at = now - workload->run->scenario->sampling.delay;
    reading->available = true;
    reading->total = signal_sample(&meter->total, taken_at, meter->model->average_over);
    return signal_is_flat_since(&meter->total, taken_at - meter->model->average_over);
}

static void finish(void *state, const WorkloadRun *workload, Seconds end, Scores *scores)
{
    (void)workload, (void)end, (void)scores;
    TotalMeter *meter = state;
    free(meter->total.steps);
}

const MeterType TOTAL_METER = {start, note, read_total, finish};
