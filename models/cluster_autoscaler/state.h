/* What the cluster autoscaler remembers between loops, and its working within one. */
#pragma once

#include "models/cluster/nodes.h"
#include "models/cluster/pods.h"
#include "models/cluster/spread.h"
#include "models/cluster_autoscaler/status.h"

typedef struct {
    int64_t serial;         /* of the node that this is about */
    Resources visible;      /* what its pods request, the expendable ones aside */
    int32_t last_placement; /* in ClusterAutoscaler.placements; -1 outside a loop */
    bool drained;           /* by a trial of this loop */

    Seconds first_seen; /* while on order; else NEVER */
    bool overdue;

    double utilization;
    Seconds unneeded_since;      /* NEVER while it is needed */
    bool needs_drain;            /* it had pods to move when it was found unneeded */
    size_t first_hint, hint_end; /* and where they went then, in ClusterAutoscaler.hints */
    Seconds recheck_at;          /* a failed trial drain is not repeated before this */
    size_t culprit;              /* the group whose pods block, or found no place */
    Blocker blocker;

    bool draining;     /* while it is cordoned: its pods have passed their last check */
    Seconds next_step; /* of its deletion */
    Seconds gives_up_at;
    Count evicted;
} CaNode;

typedef struct {
    Seconds until, duration, last_failure;
} Backoff;

typedef struct {
    Seconds order_due; /* NEVER without an open order */
    Backoff backoff;
    Seconds last_scale_up, last_deletion;
    Count seen_target, seen_ready; /* while machines are missing, as first seen at `short_since` */
    Seconds short_since;
    StayReason kept_for; /* what kept all its nodes in the last loop; or STAY_NOT_JUDGED */
    Count change;        /* to its target, as a stage plans it */
} CaPool;

/* The free room on a shape's nodes in the snapshot. */
typedef struct {
    RoomIndex rooms;
    int64_t removals; /* ShapeState.removals when it was built */
    Count upcoming;   /* nodes on order that the loop counts on */
    Count drained;    /* by its trials */
} CaShape;

typedef struct {
    Count unhelped;         /* pending pods for which the last loop saw no node coming */
    bool spread_bars;       /* and their spread ruled out every pool that could grow */
    int32_t last_placement; /* of its pods; -1 outside a loop */
    int64_t refused_loop;   /* the last in which one of them found no place */
} CaGroup;

typedef struct {
    Count left;   /* disruptions that the trial drains have not used */
    int64_t loop; /* the loop in which that holds */
} CaBudget;

/* Pods that a trial put on a node. Those of a node, and those of a group, each form a chain, latest
 * first. */
typedef struct {
    size_t group;
    Count count;
    NodeId node;
    int32_t previous, previous_of_group;
} Placement;

typedef VECTOR(Placement) PlacementList;

/* Where the search of one shape's nodes goes on, for pods of one class. Trials only take room away,
 * so the slots before it need no second look. */
typedef struct {
    size_t slot;
    int64_t snapshot; /* the count of ClusterAutoscaler.snapshots for which that holds */
} FitCursor;

/* A cursor as it was before a trial moved it. */
typedef struct {
    size_t at;
    FitCursor before;
} FitCursorMove;

/* A state of the snapshot to go back to. */
typedef struct {
    size_t placements, cursor_moves;
} SnapshotMark;

/* Pods of one group and one age that want a node. */
typedef struct {
    size_t group;
    Count count;
    Seconds created;
    int64_t serial;
} PendingBatch;

/* A group that has pods for which no node is there or on its way. */
typedef struct {
    size_t group;
    size_t row;   /* where its entries of ClusterAutoscaler.passes begin */
    Count placed; /* by the last estimate */
    double size;  /* as a share of the node in that estimate */
} Unhelped;

/* A new node in an estimate. */
typedef struct {
    Resources free;
    int32_t last_placement;
} PlannedNode;

/* What growing one pool would achieve. */
typedef struct {
    size_t pool;
    size_t shape; /* of the node that stood for the new ones */
    Count nodes, pods;
    Resources requests; /* of those pods */
} ExpansionOption;

/* Pods of one group on the node whose drain is being tried. */
typedef struct {
    size_t group;
    Count count, unplaced;
} MovingPods;

typedef struct {
    NodeId node;
    bool risky; /* its pods outnumber what their budget has left */
} Unneeded;

struct ClusterAutoscaler {
    Cluster *cluster;
    size_t index; /* among the cluster's autoscalers */
    const CaSpec *spec;
    const CaFlags *flags;
    ReleaseRules rules;
    bool has_expendable;  /* some kind of pod is */
    bool has_hard_spread; /* some kind has a DoNotSchedule constraint */

    /* Beside the cluster's arrays of the same names. */
    CaPool *pools;
    CaShape *shapes;
    CaBudget *budgets;
    VECTOR(CaNode) nodes;
    VECTOR(CaGroup) groups;

    bool running;
    Seconds last_scale_up, last_deletion, last_failure;
    Seconds extra_loop_at; /* frequent-loops-enabled: a loop out of turn; or NEVER */
    int64_t new_refusals;  /* Cluster.new_refusals as of the last such loop */
    Seconds loop_phase;    /* the pauses between loops count from that one */
    Seconds scanned_at, next_deletion_step;
    Count unneeded_count;
    int64_t loops, draws; /* so far; the latter are the expanders' lots */
    PlacementList hints;  /* the placements of the last loop that found unneeded nodes */

    /* A loop is skipped while it would only repeat the last: nothing has changed, here or in the
     * cluster, and none of the deadlines that it looked at has passed. */
    bool changed;
    int64_t revision;
    Seconds quiet_until;
    VECTOR(bool) settled; /* by node: it was found ineligible, and nothing has changed that */

    /* By kind. Kinds of equal requests that repel none fit the same nodes, and are of one class. */
    size_t *classes;
    size_t class_count;

    /* The working of one loop. */
    int64_t snapshots;
    VECTOR(FitCursor) cursors; /* by class, then as Cluster.shapes_in_use */
    VECTOR(FitCursorMove) cursor_moves;
    PlacementList placements;
    VECTOR(PendingBatch) batches;
    VECTOR(Unhelped) unhelped;
    Seconds oldest_unhelped, oldest_unhelped_gpu;
    bool in_cool_down;   /* for this loop alone, as the pending pods are very new */
    VECTOR(bool) passes; /* by unhelped group and shape: a new node would take such a pod */
    Spread spread;
    VECTOR(PlannedNode) bins;
    PlacementList bin_placements;
    ExpansionOption *options; /* room for one for each pool */
    size_t *similar;          /* likewise */
    NodeIds eligible[3];      /* the empty nodes, those unneeded in the last loop, and the rest */
    VECTOR(MovingPods) movers;
    VECTOR(Unneeded) unneeded;
};

/* Only for a node that snapshot_catch_up has seen. */
static inline CaNode *ca_node(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    return &ca->nodes.items[node_id(ca->cluster, node)];
}

static inline bool owns_pool(const ClusterAutoscaler *ca, size_t pool)
{
    return ca->cluster->spec->pools[pool].autoscaler == ca->index;
}

static inline bool scales_pool(const ClusterAutoscaler *ca, size_t pool)
{
    return owns_pool(ca, pool) && ca->cluster->pools[pool].bounds.autoscaled;
}

static inline const PoolOptions *pool_options(const ClusterAutoscaler *ca, size_t pool)
{
    return &ca->spec->pools[pool].options;
}

/* The size that all the pool's nodes have. */
static inline const NodeShape *pool_shape(const ClusterAutoscaler *ca, size_t pool)
{
    return &ca->cluster->spec->shapes[ca->cluster->spec->pools[pool].first_shape];
}

/* Whether the autoscaler overlooks such pods: they order no node and keep none. */
static inline bool is_expendable(const ClusterAutoscaler *ca, const PodKind *kind)
{
    return kind->priority < ca->flags->expendable_cutoff;
}

/* Whether `moment` is still to come. Rules ask about time through this, which is how the next
 * loop that could decide otherwise is known. */
static inline bool awaits(ClusterAutoscaler *ca, Seconds moment)
{
    if (ca->cluster->now >= moment)
        return false;
    ca->quiet_until = LESSER(ca->quiet_until, moment);
    return true;
}
