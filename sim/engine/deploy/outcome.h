/* What became of each deploy of a workload. Unlike the scores, its times cover the warm-up. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/scenario/deploy.h"

typedef enum {
    DEPLOY_COMPLETED,
    DEPLOY_ABORTED,
    DEPLOY_SUPERSEDED, /* by a later deploy */
    DEPLOY_UNFINISHED, /* the run ended first */
    DEPLOY_STUCK,      /* likewise, and waiting longer was not going to help */
    DEPLOY_RESULT_COUNT
} DeployResult;

extern const char *const DEPLOY_RESULT_NAMES[DEPLOY_RESULT_COUNT];

/* How one side of a traffic split fared. */
typedef struct {
    Seconds overloaded;
    double peak_utilization; /* NaN when unknown */
} SideRecord;

typedef struct {
    const DeployAction *action;
    Seconds ended;
    DeployResult result;
    const char *cause; /* of any result but DEPLOY_COMPLETED; else null */
    bool passed_deadline;

    Seconds node_wait, readiness_wait;
    Seconds added_pod_wait; /* the part of both spent on pods beyond `first_replicas` */
    Count first_replicas, last_replicas, peak_pods;
    int64_t scales_during_analysis;
    Count shortfall;           /* the most that the replicas were below the HPA's recommendation */
    Count nodes_added;         /* to the whole cluster meanwhile; NO_COUNT without one */
    Seconds overloaded;        /* this and the sides are 0 when the capacity is unknown */
    SideRecord stable, canary; /* with traffic routing */

    /* With a paused autoscaler: for how long, how many pods it then had to make up, and how long
     * it was until those were Ready. */
    Seconds paused;
    Count catch_up_pods;
    Seconds catch_up;
} DeployRecord;

struct DeployOutcome {
    const DeployRecord *records; /* of the deploys that began, in order */
    size_t count;
};
