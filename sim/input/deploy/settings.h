/* What a scenario says of how deploys go: a workload's `rollout`, and an event's `deploy`. */
#pragma once

#include "sim/input/catalog.h"
#include "sim/input/document/key.h"
#include "sim/scenario/deploy.h"

typedef struct {
    PauseWhen pause_when;
    Pause pause;
    Seconds analysis_duration; /* NEVER leaves it to the AnalysisTemplates */
    Seconds promote_after;

    /* These are an event's alone. */
    bool is_rollback, keeps_replicas, promotes_fully;
    AnalysisResult analysis_result;
    const Node *analysis_step; /* or null */
} DeploySettings;

/* A workload's `rollout`, and an event's `deploy` and `promote`. All fill a DeploySettings, so an
 * event's are read over its workload's. */
extern const KeySet ROLLOUT_KEYS, DEPLOY_KEYS, PROMOTE_KEYS;

extern const DeploySettings DEPLOY_DEFAULTS;

/* `stated`, the strategy of the manifest `target`, as the settings amend it. `origin` is that of
 * the event. Null on failure. */
const Strategy *strategy_amended(Context *ctx, const Catalog *catalog, const Node *target,
                                 const Strategy *stated, const DeploySettings *settings,
                                 Origin origin);
