/* A running cluster. Callers may read all of it; only models/cluster changes it.
 *
 * Pods of one ReplicaSet are interchangeable, so a node records how many it holds of each group
 * and only the group knows its pods one by one. */
#pragma once

#include "models/cluster/journal.h"
#include "models/cluster/reasons.h"
#include "models/cluster/room.h"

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
    int64_t refused_at;      /* the scheduler's stamp of when no node would take one */
    bool spread_blocks;      /* at that time some node had the room */
} PodGroup;

/* A group's pods on one node. */
typedef struct {
    size_t group;
    Count count;
    Count terminating; /* of those: deleted, but still holding their room */
} Resident;

/* A cordoned node is about to be deleted, and takes no new pod. */
typedef enum { NODE_ON_ORDER, NODE_READY, NODE_CORDONED, NODE_GONE } NodePhase;

typedef struct {
    NodePhase phase;
    bool soft_tainted;
    uint8_t unseen; /* a bit for each list of Cluster.touched that holds it */
    size_t pool, shape;
    size_t slot;    /* its position among the nodes of its shape */
    int64_t serial; /* in order of creation, over the whole cluster */
    Resources used; /* by all pods but those of DaemonSets */
    Resources scored;
    VECTOR(Resident) residents;
    Count preemptible; /* pods below the highest priority */
    StayReason reason;

    Count number; /* from 1 in each pool */
    Supply supply;
    Seconds ordered_at, joins_at;
    Seconds pod_event_at; /* when a pod was last bound here, deleted or evicted; or LONG_AGO */
} ClusterNode;

/* The nodes of one shape. */
typedef struct {
    const NodeShape *spec;
    NodeIds nodes; /* oldest first, those on order included */
    Count ready;   /* the cordoned included */
    Count cordoned;
    RoomIndex rooms;    /* for the scheduler */
    int64_t removals;   /* each one moves the slots of the younger nodes */
    size_t sample_from; /* where the scheduler's next sample begins */
} ShapeState;

typedef struct {
    const PoolSpec *spec;
    PoolBounds bounds;
    Supply supply;
    NodeIds nodes; /* oldest first, those on order included: their count is the target */
    Count ready;   /* the cordoned included */
    Count cordoned;
    Count made;
    Seconds next_join;
} PoolState;

typedef struct {
    Indexes groups;
    Count replicas; /* as its controller declares them; NO_COUNT for the sum of its groups */
    Count failed;   /* pods that are old enough to be Ready, but have crashed or fail their probe */
} KindState;

typedef struct {
    Indexes kinds;
    Count surplus;       /* as budget_surplus last found it */
    Seconds valid_until; /* when another pod becomes Ready; 0 once its pods have changed */
} BudgetState;

/* A deleted pod that still holds its room. */
typedef struct {
    Seconds gone_at;
    NodeId node;
    size_t group;
} Termination;

/* Nodes that went down with their zone, and that the API server still lists. */
typedef struct {
    size_t shape;
    Count count;
} Unreachable;

typedef struct Scheduler Scheduler; /* scoring.h */

typedef struct {
    const ClusterSpec *spec;
    Seconds now;

    PoolState *pools;
    ShapeState *shapes;
    Indexes shapes_in_use; /* those with a node, in rising order */
    bool *zone_out;        /* by Domain: no machine starts there */
    VECTOR(Unreachable) unreachable;
    VECTOR(ClusterNode) nodes;
    NodeIds by_age, vacant, cordoned;
    NodeIds soft_tainted; /* in the order in which they were tainted */
    Count ready_nodes;
    Count staying[MOST_NODE_AUTOSCALERS][MOST_STAY_REASONS];        /* nodes by their reason */
    int64_t stay_offsets[MOST_NODE_AUTOSCALERS][MOST_STAY_REASONS]; /* for cluster_stay_seconds */
    int64_t nodes_made;
    Seconds next_join;

    KindState *kinds;
    BudgetState *budgets;
    VECTOR(PodGroup) groups;
    Indexes queue;      /* groups that may have pending pods */
    Indexes to_replace; /* groups that lost pods and have yet to replace them */
    Count pending;      /* pods without a node */
    int64_t pods_made;
    int64_t openings;  /* counts the changes that may have made room for a pod */
    int64_t tried_at;  /* `openings` when the scheduler last ran; -1 once there are new pods */
    bool spread_waits; /* it then refused a pod that has a DoNotSchedule constraint */
    int64_t tried_revision;
    Count lowest_priority, highest_priority;
    VECTOR(Termination) terminations;
    Seconds next_termination;

    /* The cluster never calls an autoscaler. These are how one learns what has changed. */
    int64_t revision;     /* counts the changes to pods, nodes and pools */
    int64_t new_refusals; /* counts the times that no node took a pod made in that second */
    Seconds pod_event_at; /* when any pod, pending ones too, was last bound or removed */
    NodeIds touched[MOST_NODE_AUTOSCALERS]; /* see cluster_next_touched */

    Scheduler *scheduler;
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

static inline const NodeShape *node_shape(const Cluster *cluster, const ClusterNode *node)
{
    return &cluster->spec->shapes[node->shape];
}

static inline PodGroup *cluster_group(const Cluster *cluster, size_t group)
{
    return &cluster->groups.items[group];
}

static inline Count pool_target(const PoolState *pool)
{
    return (Count)pool->nodes.count;
}

/* The node-seconds spent for a reason up to `moment`, which is now or later if nothing changes.
 * The offset is the sum of the moments at which stays ended, less those at which they began. */
static inline int64_t cluster_stay_seconds(const Cluster *cluster, size_t autoscaler,
                                           StayReason reason, Seconds moment)
{
    return cluster->stay_offsets[autoscaler][reason] +
           cluster->staying[autoscaler][reason] * moment;
}

static inline Count group_pending(const PodGroup *group)
{
    return (Count)(group->pods.count - group->bound);
}

/* Adds `step` to Cluster.tally for each bound pod of the group. */
static inline void group_tally(Cluster *cluster, const PodGroup *group, Count step)
{
    for (size_t i = 0; i < group->bound; i++)
        cluster->tally.items[group->pods.items[i].node] += step;
}

/* Chance that repeats: the same seed and `occasion` give the same bits (SplitMix64). A pod's UID is
 * drawn for its serial, so other draws use negative occasions. */
static inline uint64_t cluster_chance(const Cluster *cluster, int64_t occasion)
{
    uint64_t bits = ((uint64_t)cluster->spec->seed << 40) + (uint64_t)occasion + 1;
    bits *= 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}
