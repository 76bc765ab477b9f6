/* A late sample describes the pods as they were when it was taken. Pods added since have none, and
 * the old ones still show the load that they carried alone. That is why real HPAs overshoot. */
#include "sim/engine/meters/per_pod.h"

#include "models/common/alloc.h"
#include "sim/engine/meters/signal.h"
#include "sim/engine/workload.h"

#include <stdlib.h>

typedef struct {
    const MetricModel *model;
    Sampling sampling;
    Milli cap;
    Signal per_ready_pod;
    Milli steady_usage[2]; /* of the settled pods, and of those without a node */
    Milli *usage;
    size_t usage_capacity;
} PerPodMeter;

static Milli ready_pod_usage(const PerPodMeter *meter, const WorkloadRun *workload)
{
    Milli total = meter_milli(workload_total(workload, meter->model));
    Milli usage = meter->model->idle + total / GREATER(workload->pods.all.ready, 1);
    return LESSER(usage, meter->cap);
}

static void *start(WorkloadRun *workload, const MetricModel *model)
{
    PerPodMeter *meter = ARENA_NEW(&workload->run->arena, PerPodMeter);
    meter->model = model;
    meter->steady_usage[1] = NO_QUANTITY;
    meter->sampling = workload->run->scenario->sampling;
    meter->cap = INT64_MAX / (model->average_over + 1);
    if (model->cap != NO_QUANTITY)
        meter->cap = LESSER(meter->cap, model->cap);
    meter->per_ready_pod =
        signal_new(ready_pod_usage(meter, workload), meter->sampling.delay + model->average_over);
    return meter;
}

static void note(void *state, const WorkloadRun *workload, Seconds now, bool after_sampling)
{
    PerPodMeter *meter = state;
    signal_set(&meter->per_ready_pod, now, ready_pod_usage(meter, workload), after_sampling);
}

/* The sample of pods that started at `started`, averaged over as much of the window as they ran. */
static Milli young_usage(const PerPodMeter *meter, const PodModel *pod, Seconds started,
                         Seconds taken_at)
{
    const MetricModel *model = meter->model;
    Seconds running_at = started + pod->pending_for, ready_at = started + pod->ready_after;
    bool was_created_later = meter->sampling.delay > 0 && taken_at == started;
    if (taken_at < running_at || was_created_later)
        return NO_QUANTITY;
    Milli starting = LESSER(model->starting, meter->cap);
    if (taken_at < ready_at)
        return starting;

    Seconds ready_for = LESSER(model->average_over, taken_at - ready_at);
    Seconds sampled_for = LESSER(model->average_over, taken_at - running_at);
    Milli ready = signal_sample(&meter->per_ready_pod, taken_at, ready_for);
    if (starting == NO_QUANTITY || sampled_for == ready_for)
        return ready;
    return (ready * ready_for + starting * (sampled_for - ready_for)) / sampled_for;
}

RARE static void sample_each_group(PerPodMeter *meter, const WorkloadRun *workload,
                                   Seconds taken_at)
{
    const Pods *pods = &workload->pods;
    Milli *usage = meter->usage =
        alloc_reserve(meter->usage, pods->young_count + 2, &meter->usage_capacity, sizeof *usage);
    *usage++ = signal_sample(&meter->per_ready_pod, taken_at, meter->model->average_over);
    for (size_t i = 0; i < pods->young_count; i++)
        *usage++ = young_usage(meter, &workload->spec->pod, pods->young[i].started, taken_at);
    *usage = NO_QUANTITY;
}

static bool read_usage(void *state, const WorkloadRun *workload, Seconds now, HpaReading *reading)
{
    PerPodMeter *meter = state;
    Seconds taken_at = now - meter->sampling.delay;
    bool is_steady =
        workload->pods.young_count == 0 &&
        signal_is_flat_since(&meter->per_ready_pod, taken_at - meter->model->average_over);
    reading->available = true;
    reading->taken_at = taken_at;
    reading->window = meter->sampling.cpu_window;
    if (is_steady) {
        meter->steady_usage[0] = signal_now(&meter->per_ready_pod);
        reading->usage = meter->steady_usage;
        return true;
    }
    sample_each_group(meter, workload, taken_at);
    reading->usage = meter->usage;
    return false;
}

static void finish(void *state, const WorkloadRun *workload, Seconds end, Scores *scores)
{
    (void)workload, (void)end, (void)scores;
    PerPodMeter *meter = state;
    free(meter->per_ready_pod.steps);
    free(meter->usage);
}

const MeterType PER_POD_METER = {start, note, read_usage, finish};
