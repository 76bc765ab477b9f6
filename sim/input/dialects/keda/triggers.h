/* The triggers of a ScaledObject, each as the metric that KEDA puts into its HPA. */
#pragma once

#include "models/hpa/spec.h"
#include "models/keda/keda.h"
#include "sim/input/document/node.h"

typedef struct {
    const char *name;        /* what a scenario calls it: its own name, or else its type */
    const char *metric_name; /* the HPA's */
    HpaSource source;
    const Node *metric;        /* an item of the HPA's `metrics` */
    const char *setpoint_path; /* of its threshold in the ScaledObject; null where it has none */
    const char *query;         /* all that it states but its thresholds, in one spelling; or null */
    bool may_be_capped;        /* by Kafka's partitions */
    bool lacks_threshold;
    bool counts_in_flight, reads_monitoring;
    KedaTrigger keda; /* for an External metric; its `metric` is left to the caller */
} Trigger;

typedef LIST(Trigger) Triggers;

/* KEDA's releases go by their minor version: 18 is 2.18. */
enum { KEDA_RELEASE_UNKNOWN = 0 };

/* In the order of the HPA's metrics. `object` has passed the schema. A formula over the triggers
 * replaces all but cpu and memory with one. */
bool triggers_read(Context *ctx, const Node *object, int release, Triggers *triggers);
