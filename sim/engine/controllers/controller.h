/* Something that acts on a workload, or watches it, on a schedule of its own. Adding one is a file
 * and a row of CONTROLLERS in workload.c. */
#pragma once

#include "sim/engine/inspect.h"
#include "sim/engine/run.h"

typedef struct {
    /* Its private state, or null when the workload has no use for it. The run's arena will do. */
    void *(*start)(WorkloadRun *workload);

    /* Called when it is due, and whenever the workload changes or another controller is due, so
     * perhaps several times in one second: it must itself tell whether its time has come. Returns
     * when it is next due, which is after `now`; or NEVER. */
    Seconds (*step)(void *state, WorkloadRun *workload, Seconds now);

    /* Adds its scores as of `end`, and releases what is not in an arena. May be null. */
    void (*finish)(void *state, WorkloadRun *workload, Seconds end, WorkloadResult *result);

    /* The count to start with, where the controllers before it would have `count` (at first 1). It
     * is asked before `start`, of every workload. May be null. */
    Count (*first_count)(const WorkloadRun *workload, Count count);

    /* Adds its part to what an observer sees. May be null. */
    void (*describe)(const void *state, WorkloadView *view);
} ControllerType;

extern const ControllerType QUOTA_CONTROLLER, FOLLOWER_CONTROLLER, DEPLOY_CONTROLLER,
    HPA_CONTROLLER, KEDA_CONTROLLER, LEGACY_CONTROLLER, ALERT_CONTROLLER, LATENCY_CONTROLLER;

/* HPA_CONTROLLER's `step`. */
Seconds hpa_controller_step(void *state, WorkloadRun *workload, Seconds now);
