/* A running cluster. Callers may read all of it; only models/cluster changes it.
 *
 * Pods of one ReplicaSet are interchangeable, so a node records how many it holds of each group
 * and only the group knows its pods one by one. */
#pragma once

#include "models/cluster/journal.h"
#include "models/cluster/room.h"
#include "models/cluster/spec.h"

/* A position in Cluster.nodes. It is used again once its node is deleted. */
typedef int32_t NodeId;
enum { NO_NODE = -1 };

typedef VECTOR(NodeId) NodeIds;
typedef VECTOR(size_t) Indexes;

typedef struct {
    int64_t serial; /* in order of creation, over the whole cluster */
    Seconds created;
    Seconds bound_at; /* NEVER without a node */
    NodeId node;
} ClusterPod;

/* The pods of one ReplicaSet. */
typedef struct {
    size_t kind;
    const PodKind *spec;
    Count replicas;
    VECTOR(ClusterPod) pods; /* oldest first, which is also the order in which they get nodes */
    size_t bound;            /* so many of them have one */
    bool queued;             /* listed in Cluster.queue */
    int64_t refused_at;      /* Cluster.openings when no node would take one */
    Count unhelped;          /* pending pods for which the last loop saw no node coming */
    int64_t scratch_from;    /* no older node has room for one in the scratch cluster */
    int64_t scratch_loop;    /* the loop in which that holds */
} PodGroup;

/* A group's pods on one node. */
typedef struct {
    size_t group;
    Count count;
    Count leaving; /* of those: deleted, but still holding their room */
} Resident;

typedef enum { NODE_ON_ORDER, NODE_READY, NODE_TAINTED, NODE_DRAINING, NODE_GONE } NodePhase;

/* The autoscaler's last word on a node. */
typedef struct {
    StayReason reason;
    double utilization;
    Seconds unneeded_since; /* NEVER while it is needed */
    Seconds recheck_at;     /* a failed trial drain is not repeated before this */
    size_t group;           /* the pods that block, or that found no place */
    Blocker blocker;
} NodeVerdict;

typedef struct {
    NodePhase phase;
    bool soft_tainted;
    bool needs_drain; /* it had pods to move when it was found unneeded */
    size_t pool;
    size_t slot;    /* its position among the pool's nodes */
    int64_t serial; /* in order of creation, over the whole cluster */
    Resources used; /* by all pods but those of DaemonSets */
    Resources scored;
    Resources visible; /* `used`, without expendable pods */
    VECTOR(Resident) residents;
    Count lowly;        /* pods below the highest priority, which could be preempted */
    int32_t last_guest; /* in Loop.guests; -1 outside a loop */
    NodeVerdict verdict;

    Count number; /* from 1 in each pool */
    Supply supply;
    Seconds joins_at;
    Seconds first_seen; /* by the autoscaler, while on order; else NEVER */
    bool overdue;

    Seconds next_step; /* of its deletion */
    Seconds gives_up_at;
    Count evicted;
} ClusterNode;

typedef struct {
    Seconds until, duration, last_failure;
} Backoff;

typedef struct {
    const PoolSpec *spec;
    PoolBounds bounds;
    Supply supply;
    NodeIds nodes; /* oldest first, those on order included: their count is the target */
    Count ready, overdue, deleting;
    Count made;
    Seconds next_join;
    RoomIndex rooms;    /* for the scheduler */
    RoomIndex scratch;  /* for the autoscaler, whose trials change it and then put it back */
    size_t sample_from; /* where the scheduler's next sample begins */
    Seconds order_due;  /* NEVER without an open order */
    Seconds resized_at;
    Backoff backoff;
    Seconds last_scale_up, last_deletion;
    StayReason hindrance; /* what kept all its nodes in the last loop; or STAY_NOT_JUDGED */
} NodePool;

typedef struct {
    Indexes groups;
    Count replicas; /* as its controller declares them; NO_COUNT for the sum of its groups */
} KindState;

typedef struct {
    Indexes kinds;
    Count surplus;       /* as budget_surplus last found it */
    Seconds valid_until; /* 0 once its pods have changed */
    Count left;          /* disruptions that the trial drains have not used */
    int64_t loop;        /* the loop in which that holds */
} BudgetState;

/* A deleted pod that still holds its room. */
typedef struct {
    Seconds gone_at;
    NodeId node;
    size_t group;
} Departure;

typedef struct Scheduler Scheduler; /* scheduler.c */
typedef struct Loop Loop;           /* loop.h */

typedef struct {
    const ClusterSpec *spec;
    ReleaseRules rules;
    Seconds now;

    NodePool *pools;
    VECTOR(ClusterNode) nodes;
    NodeIds by_age, vacant, deleting;
    NodeIds soft_tainted; /* in the order in which they were tainted */
    Count ready_nodes;
    Count staying[STAY_COUNT]; /* nodes by the reason in their verdict */
    int64_t nodes_made;
    Seconds next_join, next_deletion_step;

    KindState *kinds;
    BudgetState *budgets;
    VECTOR(PodGroup) groups;
    Indexes queue;    /* groups that may have pending pods */
    Indexes bereaved; /* groups that lost pods and have yet to replace them */
    Count pending;    /* pods without a node */
    int64_t pods_made;
    int64_t openings; /* counts the changes that may have made room for a pod */
    int64_t tried_at; /* `openings` when the scheduler last ran; -1 once there are new pods */
    Count lowest_priority, highest_priority;
    VECTOR(Departure) departures;
    Seconds next_departure;

    bool autoscaling; /* some pool is autoscaled, so the autoscaler runs */
    Seconds last_scale_up, last_deletion, last_failure;
    Seconds extra_loop_at; /* frequent-loops-enabled: a loop out of turn; or NEVER */
    Seconds loop_phase;    /* the pauses between loops count from the last such one */
    Seconds scanned_at;
    Count unneeded_count;
    int64_t loops, draws;

    /* A loop is skipped while it would only repeat the last: nothing has changed, and none of the
     * deadlines that it looked at has passed. */
    bool changed;
    Seconds quiet_until;
    VECTOR(bool) settled; /* by node: it was found ineligible, and nothing has changed that */

    Scheduler *scheduler;
    Loop *loop;
    VECTOR(Count) tally;         /* by node; all zero between uses */
    VECTOR(unsigned long) ranks; /* for ranking.c */

    /* The caller reads these after each call, and empties them. */
    VECTOR(PodChange) pod_changes;
    VECTOR(NodeChange) node_changes;
} Cluster;

static inline ClusterNode *cluster_node(const Cluster *cluster, NodeId id)
{
    return &cluster->nodes.items[id];
}

static inline NodeId node_id(const Cluster *cluster, const ClusterNode *node)
{
    return (NodeId)(node - cluster->nodes.items);
}

static inline PodGroup *cluster_group(const Cluster *cluster, size_t group)
{
    return &cluster->groups.items[group];
}

static inline Count pool_target(const NodePool *pool)
{
    return (Count)pool->nodes.count;
}

static inline Count group_pending(const PodGroup *group)
{
    return (Count)(group->pods.count - group->bound);
}

/* Whether the autoscaler overlooks such pods: they order no node and keep none. */
static inline bool cluster_is_expendable(const Cluster *cluster, const PodKind *kind)
{
    return kind->priority < cluster->spec->flags.expendable_cutoff;
}
