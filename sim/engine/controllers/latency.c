/* Estimates request latency for a workload with a service time. It only watches. */
#include "models/service/latency.h"
#include "sim/engine/workload.h"

#include <math.h>

typedef struct {
    Latency latency;
    double servers_per_pod;
    Seconds from; /* since when the two below hold */
    double load;
    Count ready;
} Estimator;

/* By Little's law, a pod at its capacity has capacity × service time requests in hand. */
static void *start(WorkloadRun *workload)
{
    const Workload *spec = workload->spec;
    if (spec->service_time <= 0 || spec->capacity <= 0 || !spec->load)
        return NULL;
    Estimator *estimator = ARENA_NEW(&workload->run->arena, Estimator);
    estimator->servers_per_pod = fmax(1, round(spec->capacity * spec->service_time));
    return estimator;
}

static void add_until(Estimator *estimator, const WorkloadRun *workload, Seconds now)
{
    double seconds = (double)run_scored(workload->run, estimator->from, now);
    latency_add(&estimator->latency, estimator->load * seconds,
                estimator->ready * estimator->servers_per_pod,
                strain_of(&workload->serving, estimator->load, estimator->ready).utilization);
    estimator->from = now;
}

static Seconds step(void *state, WorkloadRun *workload, Seconds now)
{
    Estimator *estimator = state;
    if (workload->serving.replay.load != estimator->load ||
        workload->pods.all.ready != estimator->ready) {
        add_until(estimator, workload, now);
        estimator->load = workload->serving.replay.load;
        estimator->ready = workload->pods.all.ready;
    }
    return NEVER;
}

static void finish(void *state, WorkloadRun *workload, Seconds end, WorkloadResult *result)
{
    Estimator *estimator = state;
    add_until(estimator, workload, end);
    double unit = workload->spec->service_time, *scores = result->scores.of;
    scores[SCORE_MEAN_LATENCY_SECONDS] = unit * latency_mean(&estimator->latency);
    scores[SCORE_P99_LATENCY_SECONDS] = unit * latency_quantile(&estimator->latency, 0.99);
}

const ControllerType LATENCY_CONTROLLER = {start, step, finish};
