/* Carries out a workload's deploys: it owns the ReplicaSets, and pauses the autoscaler when the
 * scenario asks what that would do. A workload with no deploy has no such controller. */
#pragma once

#include "models/rollout/rollout.h"
#include "sim/engine/controller.h"

extern const ControllerType DEPLOY_CONTROLLER;

/* Null for a workload with no deploy. */
const Rollout *deploy_rollout(const WorkloadRun *workload);

/* What the workload's rollout waits for, as a clause; null when none is under way. */
const char *deploy_describe(Arena *arena, const WorkloadRun *workload, Seconds now);
