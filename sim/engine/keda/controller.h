/* Runs KEDA's loop for a workload, and stands between the triggers' meters and the HPA. */
#pragma once

#include "models/keda/keda.h"
#include "sim/engine/controller.h"

extern const ControllerType KEDA_CONTROLLER;

/* The count to start with, where the HPA's metrics alone call for `count`: at rest when no trigger
 * is active at first, and no lower than an open cron window asks. */
Count keda_first_count(const WorkloadRun *workload, Count count);

typedef struct {
    Seconds at;
    KedaDecision decision;
    const KedaReading *readings; /* one for each trigger */
    const KedaState *state;
} KedaPoll;

/* False for a workload without KEDA. */
bool keda_last_poll(const WorkloadRun *workload, KedaPoll *poll);

/* What the last poll found, as a clause; null for a workload without KEDA. */
const char *keda_describe(Arena *arena, const WorkloadRun *workload, Seconds now);
