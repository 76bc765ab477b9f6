/* What the cluster did and why, as it notes it down for its caller. */
#pragma once

#include "models/common/units.h"

/* Why a node is still there. The autoscaler's own name for each is in STAY_REASONS. */
typedef enum {
    STAY_ON_ORDER,
    STAY_NOT_JUDGED, /* it joined after the last search, or the search stopped before it */
    STAY_FIXED_POOL,
    STAY_SCALE_DOWN_DISABLED,
    STAY_POOL_AT_MINIMUM,
    STAY_WELL_USED,
    STAY_BLOCKED_BY_POD,
    STAY_BLOCKED_BY_BUDGET,
    STAY_NO_PLACE,
    STAY_TIMER_RUNNING,
    STAY_COOL_DOWN,
    STAY_CLUSTER_AT_MINIMUM,
    STAY_AWAITING_TURN,
    STAY_BEING_DELETED,
    STAY_COUNT,
} StayReason;

/* Why a pod keeps its node from being drained. */
typedef enum {
    BLOCKER_NONE,
    BLOCKER_MIN_REPLICAS,
    BLOCKER_SYSTEM_POD,
    BLOCKER_NOT_SAFE_TO_EVICT,
    BLOCKER_LOCAL_STORAGE,
    BLOCKER_BUDGET,
    BLOCKER_COUNT,
} Blocker;

typedef enum {
    PODS_BOUND,
    PODS_DELETED,   /* by their ReplicaSet */
    PODS_EVICTED,   /* by a drain */
    PODS_PREEMPTED, /* by the scheduler */
    PODS_LOST,      /* with their node */
} PodChangeKind;

/* Pods of one group that share a history. */
typedef struct {
    PodChangeKind kind;
    size_t group;
    Count count;
    Seconds created;
    Seconds bound_at; /* NEVER for pods that had no node */
} PodChange;

typedef enum {
    NODES_ORDERED,        /* for `pods` that waited, the first of them of `pod_kind` */
    NODES_RAISED_TO_MIN,  /* by enforce-node-group-min-size */
    NODES_JOINED,         /* `from` and `to` are the pool's Ready nodes */
    NODES_GIVEN_UP,       /* they did not come in time */
    NODES_FAILED,         /* the provider reported them so */
    NODES_RESIZED,        /* from outside */
    NODES_LOST,           /* `from` and `to` are the pool's Ready nodes */
    POOL_TIMED_OUT,       /* backed off up to `moment` */
    POOL_REFUSED,         /* likewise, on an error from the provider */
    NODE_DRAIN_STARTED,   /* unneeded since `moment`, with `pods` to move */
    NODE_DRAIN_CANCELLED, /* by a pod of `pod_kind` */
    NODE_DRAIN_TIMED_OUT, /* with `pods` left, the first of them of `pod_kind` */
    NODE_DELETED,         /* unneeded since `moment`, after `pods` evictions */
    NODE_CHANGE_COUNT,
} NodeChangeKind;

typedef struct {
    NodeChangeKind kind;
    size_t pool;
    Count from, to; /* the pool's target, unless the kind says otherwise */
    Count node;     /* its number in the pool, where one node is meant */
    Count pods;
    size_t pod_kind;
    Seconds moment;
    double utilization; /* of a node that is drained or deleted */
} NodeChange;
