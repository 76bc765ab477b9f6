/* A workload while it is being built, as the readers of its parts share it. */
#pragma once

#include "sim/input/inputs.h"
#include "sim/input/kubernetes/pod.h"

typedef struct {
    Context *ctx;
    const Scenario *scenario; /* its trace and sampling are set */
    const Inputs *inputs;
    const WorkloadInput *input;
    const Resolved *resolved;
    Workload *workload;
    const char *prefix; /* "NAME: " for messages where there are several workloads, else "" */
    const char *set;    /* "--set " or "--set NAME:", for remedies */
    PodTemplate pod;
    PodTemplate deployed;   /* the same before any override: the pod that was recorded */
    Count deployed_maximum; /* its autoscaler's, by which units are told alike in every variant */

    const Column *load;        /* as recorded; null for none */
    const MetricNeed *primary; /* the metric that follows the load unless told otherwise */
    bool is_recorded;          /* the load was made from a recorded utilization */
    LIST(MetricModel) models;
    LIST(Milli) requests; /* for each model: what one pod at 100% uses, or NO_QUANTITY */
    Words summed;         /* the entries of containers whose usage was added to a pod's */
} Draft;

/* The entry under `metrics:` for a need, by its alias or its name; or null. */
const Entry *draft_metric_entry(const Node *settings, const MetricNeed *need);

/* The column that a scalar names, which the trace was asked for. Null for a null scalar. */
const Column *draft_column(const Draft *draft, const Node *name);

/* One pod's request and limit of CPU or memory: of the named container, or with a null name the
 * whole pod's request and the application's limit. NO_QUANTITY where any is absent. */
Milli pod_request(const PodTemplate *pod, NeedKind resource, const char *container);
Milli pod_limit(const PodTemplate *pod, NeedKind resource, const char *container);

/* The HPA metric behind a need of a translation; null for the legacy loop's. */
const HpaMetric *draft_hpa_metric(const Translation *translation, const MetricNeed *need);

/* Stands in for the request of a pod that no manifest describes, where only shares matter. */
enum { NOMINAL_REQUEST = 1000 };

/* Sets `*request`, to NO_QUANTITY where there is none. Reports a request that the metric cannot do
 * without. `is_relative`: the demand is given in pods' worth, so any request would do. */
bool request_for_need(const Draft *draft, const MetricNeed *need, const HpaMetric *metric,
                      bool is_relative, Milli *request);

/* What the user multiplied a column by, which says nothing of the pods that were recorded. */
static inline double growth_of(const Column *column)
{
    return column->scale > 0 ? column->scale : 1;
}

/* Whether a metric's name or query, which may be null, holds one of the words, in any case. */
bool mentions_any(const char *text, const char *const *words, size_t count);
