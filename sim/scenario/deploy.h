/* The deploys of one workload, and what people do to them. */
#pragma once

#include "models/rollout/strategy.h"
#include "sim/scenario/scenario.h"

typedef enum {
    ACTION_DEPLOY,
    ACTION_PROMOTE,
    ACTION_PROMOTE_FULL,
    ACTION_ABORT,
    ACTION_PAUSE, /* of the rollout itself: spec.paused */
    ACTION_RESUME,
} DeployActionKind;

typedef struct {
    Seconds at;
    DeployActionKind kind;
    const char *name; /* the event's; or null */
    Origin origin;
    int version;              /* of the pod template deployed; 0 runs at the start */
    const Strategy *strategy; /* that this deploy follows */
} DeployAction;

/* When the autoscaler is paused. No real controller does this: it is a what-if. */
typedef enum { PAUSE_NEVER, PAUSE_IN_ANALYSIS, PAUSE_IN_ROLLOUT, PAUSE_WHEN_COUNT } PauseWhen;

/* A scenario's spelling of `rollout.pause_hpa`. */
extern const char *const PAUSE_WHEN_NAMES[PAUSE_WHEN_COUNT];

struct DeployPlan {
    const Strategy *strategy;    /* until the first deploy */
    bool paused;                 /* spec.paused in the manifest */
    const DeployAction *actions; /* in order of time */
    size_t action_count;
    PauseWhen pause_when;
    Pause pause;
};
