/* Why a node stays and why a pod waits, as of the autoscaler's last loop. Asking changes nothing.
 */
#pragma once

#include "models/cluster/state.h"

typedef struct {
    const char *name;     /* a stable key in snake_case */
    const char *upstream; /* what the autoscaler's own logs call it; or null */
    const char *phrase;   /* completes "nodes stayed because …" */
} ReasonText;

extern const ReasonText STAY_REASONS[STAY_COUNT];

/* Their phrases complete "a pod that …". */
extern const ReasonText BLOCKERS[BLOCKER_COUNT];

typedef struct {
    StayReason reason;
    size_t pool;
    Count number; /* the node is called POOL-NUMBER */
    Count pods;
    Resource resource; /* the one that decides its utilization */
    double utilization, threshold;
    Seconds unneeded_since; /* or NEVER */

    /* When the reason runs out by itself: the node joins, its timer or the cool-down ends, or its
     * drain is tried again. NEVER when it does not. */
    Seconds until;

    /* With STAY_BLOCKED_BY_POD, STAY_BLOCKED_BY_BUDGET and STAY_NO_PLACE; else null. */
    const PodKind *culprit;
    Blocker blocker;
} NodeStatus;

/* `id` is one of Cluster.by_age. */
NodeStatus cluster_node_status(const Cluster *cluster, NodeId id);

/* What stands between a kind of pod and a new node of one pool, from the most lasting down. */
typedef enum {
    OBSTACLE_SELECTOR,
    OBSTACLE_AFFINITY,
    OBSTACLE_TAINT,
    OBSTACLE_TOO_SMALL,
    OBSTACLE_FIXED,
    OBSTACLE_AT_MAXIMUM,
    OBSTACLE_CLUSTER_LIMIT,
    OBSTACLE_BACKED_OFF,
    OBSTACLE_NONE,
} Obstacle;

/* Those that the configuration alone shows: up to OBSTACLE_TOO_SMALL, or else OBSTACLE_NONE. */
Obstacle cluster_misfit(const ClusterSpec *spec, size_t kind, size_t pool);
Obstacle cluster_obstacle(const Cluster *cluster, size_t kind, size_t pool);

typedef enum {
    WAIT_FOR_SCAN, /* no loop has ordered for it yet: it is too new, or another pool went first */
    WAIT_FOR_NODE,
    WAIT_BACKED_OFF,
    WAIT_CLUSTER_LIMIT,
    WAIT_POOLS_AT_MAXIMUM,
    WAIT_POOLS_FIXED,
    WAIT_FITS_NO_POOL,
    WAIT_EXPENDABLE,
    WAIT_COUNT,
} WaitReason;

/* Their phrases complete "pods waited because …". */
extern const ReasonText WAIT_REASONS[WAIT_COUNT];

typedef struct {
    Count pods;        /* without a node. When 0, the rest means nothing */
    Seconds since;     /* for the oldest of them */
    WaitReason reason; /* for the newest */
    size_t pool;       /* the one that comes nearest to helping */
    Seconds until;     /* when its next node joins, or its backoff ends; or NEVER */
} WaitStatus;

WaitStatus cluster_wait_status(const Cluster *cluster, size_t kind);
