/* Makes the model of one metric: the column that it follows, its costs, and its clock. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Keeps a pod's usage clear of overflow, and far above any real one. */
#define MOST_USAGE (INT64_MAX / 4)

/* One metric on its way to a model. */
typedef struct {
    const MetricNeed *need;
    const HpaMetric *metric; /* null for the legacy loop's */
    const Node *entry;       /* under `metrics:`; or null */
    const Column *column;    /* null for a constant */
    bool is_relative;        /* its per_unit follows from the capacity */
    bool is_reported;        /* an assumption already says how it follows its column */
    Milli request;
    MetricModel model;
} Binding;

/* Whether the metric at 100% is a pod at its capacity. */
static inline bool is_share_of_pod(const MetricNeed *need)
{
    return need->kind == NEED_CPU || need->kind == NEED_WORKERS;
}

/* A binding with the default model, and no entry. */
Binding binding_new(const Draft *draft, const MetricNeed *need, const HpaMetric *metric);

/* Completes it from its entry and the trace, and says what it assumed. Reports a failure. */
bool binding_read(const Draft *draft, Binding *binding);
