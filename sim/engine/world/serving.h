/* The one place where load is shared out among pods. The meters and the scorer read the result. */
#pragma once

#include "sim/engine/world/demand.h"
#include "sim/engine/world/pods.h"

/* Traffic that a mesh sends to the canary however many pods it has. A share of 0 is no routing. */
typedef struct {
    double share;
    Count ready;
} Routing;

/* How some pods fare under their load. */
typedef struct {
    Count needed; /* NO_COUNT when the capacity is unknown */
    Count spare;  /* negative when they are short */
    double unserved;
    double utilization; /* NaN when unknown, or with no Ready pod */
} Strain;

typedef struct {
    const Workload *spec;
    Pods *pods;
    bool is_sticky;      /* a pod's load depends on its past */
    double pod_suffices; /* the load past which a pod is short; 0 when that is not scored */
    TraceReplay replay;
    Routing routing;
    Seconds reconnects_at; /* when some sticky load next moves; NEVER while it is even */

    /* As of the last `serve`. */
    Seconds now;
    double load;
    Strain strain;
} Serving;

/* At the trace's first row. `pods` need not exist yet. */
Serving serving_new(const Scenario *scenario, const Workload *spec, Pods *pods);

/* Shares out the present load among the present pods. */
void serve(Serving *serving, Seconds now);

/* How `ready` pods would fare if they shared `load` evenly. */
Strain strain_of(const Serving *serving, double load, Count ready);

/* A metric's total in thousandths, over all that was offered or served, as the metric counts. */
static inline double serving_total(const Serving *serving, const MetricModel *model)
{
    double total = replay_total(&serving->replay, model);
    return SELDOM(model->counts_served) ? total - model->per_unit * serving->strain.unserved
                                        : total;
}

/* What a pod of a cohort, or with none a settled pod, uses of a metric. */
Milli serving_usage(const Serving *serving, const MetricModel *model, const Cohort *cohort);

/* What all pods use of it together, those that are not Ready included. */
double serving_all_usage(const Serving *serving, const MetricModel *model);

/* The same for the Ready pods alone, unrounded. */
double serving_total_usage(const Serving *serving, const MetricModel *model);

/* Their mean usage as a share of `full`, unrounded. */
double serving_mean_share(const Serving *serving, const MetricModel *model, double full);

/* How fast they take work from a queue. */
static inline double serving_drain(const Serving *serving, const MetricModel *model)
{
    return serving->pods->all.ready * model->drain_per_pod;
}
