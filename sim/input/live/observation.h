/* What a server recorded of one workload, as a trace and what a scenario needs beside it. */
#pragma once

#include "sim/input/fetch/usage.h"
#include "sim/input/live/model.h"

/* Signs in the recording itself that a workload needs more than it has. */
typedef enum {
    SIGN_OVERLOADED, /* the share of time in which its pods used more CPU than they request */
    SIGN_AT_MAXIMUM, /* the share of time at maxReplicas */
    SIGN_THROTTLED,  /* the share of time with most CPU periods throttled */
    SIGN_FLAPPING,   /* reversals an hour */
    SIGN_COUNT,
} Sign;

typedef struct {
    const char *obstacle; /* why it cannot be simulated; or null. The figures may be known anyway */
    Seconds start, duration;
    WorkloadModel model;

    Words doubts; /* clauses: why advice on this recording is unsure, whatever a backtest finds */
    Words notes;  /* sentences: how the cluster differs from the files */

    /* What its pods reserved, and did not use. NaN where that is unknown. */
    double core_hours, gib_hours, idle_core_hours;
    double signs[SIGN_COUNT];
} Observation;

/* What to ask the server for the target: its name, and its KEDA Prometheus triggers' queries. */
WorkloadSelector observation_selector(Context *ctx, const ScanTarget *target);

/* An observation that has nothing but its obstacle. */
Observation observation_blocked(const char *obstacle);

/* Keeps only the time since the last change of the workload's HPA or requests. `trace` gets the
 * columns that the model names, which share `usage`'s values and live in `scratch`. It reports
 * nothing. */
Observation observe(Context *ctx, Arena *scratch, const RangeRequest *request, const Usage *usage,
                    const ScanTarget *target, Usage *trace);
