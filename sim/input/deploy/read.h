/* The events that deploy a workload, or act on a rollout under way. */
#pragma once

#include "sim/input/inputs.h"

/* Whether the event is one of those: deploy, promote, abort or pause_rollout. */
bool deploy_owns_event(const Node *event);

/* Checks each workload's `rollout`, and sets `deploys` on those that such an event is for. One that
 * names no workload is for all. The inputs are resolved. */
bool deploys_read(Context *ctx, const Inputs *inputs, Scenario *scenario, Workload *workloads);
