/* What a scenario says of how deploys go: a workload's `rollout`, and an event's `deploy`. */
#pragma once

#include "sim/input/catalog.h"
#include "sim/scenario/deploy.h"

/* Checks a workload's `rollout`, which may be null, and sets the plan's pause from it. */
bool rollout_settings_read(Context *ctx, const Node *rollout, DeployPlan *plan);

/* Checks an event's `deploy`, which may be null, and says whether it is a rollback. */
bool deploy_settings_read(Context *ctx, const Node *deploy, bool *is_rollback);

/* `stated`, the strategy of the manifest `target`, as these two amend it; `deploy` has the last
 * word. Null on failure. */
const Strategy *strategy_amended(Context *ctx, const Catalog *catalog, const Node *target,
                                 const Strategy *stated, const Node *rollout, const Node *deploy);
