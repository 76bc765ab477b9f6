/* The workloads that a scan looks at, with the names under which a metrics server knows them. */
#pragma once

#include "sim/input/inputs.h"

typedef struct {
    const char *name; /* NAMESPACE/NAME */
    const char *namespace;
    const char *kind, *object; /* of what is scaled, as in "Deployment" and "api" */
    const char *file_stem;     /* for the names of its files */
    Inputs inputs;             /* it alone, and resolved unless there is an obstacle */
    const char *obstacle;      /* why it cannot be looked up; or null */
} ScanTarget;

typedef LIST(ScanTarget) ScanTargets;

/* Each workload of `inputs` and each that nothing autoscales, in order of name. With any
 * `namespaces`, only those in them. One that states no namespace is in the first, or
 * in "default". */
ScanTargets scan_targets(Context *ctx, const Inputs *inputs, Words namespaces);

/* The PromQL of the KEDA Prometheus trigger behind one of the target's metrics; or null. */
const char *scan_target_query(Context *ctx, const ScanTarget *target, const MetricNeed *need);
