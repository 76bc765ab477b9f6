/* A cluster as configured: its pools, their shapes of node, and the kinds of pod that run on it.
 * Labels, taints and selectors are already resolved, so the rules never compare text. */
#pragma once

#include "models/cluster/resources.h"
#include "models/common/pod_phase.h"

/* One value of a node label, numbered from 1. Nodes that share it form a domain. */
typedef int32_t Domain;
enum { NO_DOMAIN = 0 };

/* All that one node has in common with its like: a size, a zone, labels and a price. */
typedef struct {
    size_t pool;
    const char *instance_type; /* or null */
    bool spot;
    Domain zone;
    Resources capacity, allocatable;
    Resources daemons; /* what DaemonSets take of each node */
    double price;      /* per node-hour; NaN for none */
    Count first_nodes; /* Ready at the start, beside PoolSpec.nodes */
} NodeShape;

/* What is left for other pods on a new node. */
static inline Resources shape_room(const NodeShape *shape)
{
    return resources_less(shape->allocatable, &shape->daemons);
}

/* What the provider does when a pool is asked for a node. */
typedef enum {
    SUPPLY_DELIVERS,
    SUPPLY_STALLS,  /* the machine never registers */
    SUPPLY_IGNORES, /* the target rises, but no machine is made */
    SUPPLY_FAILS,   /* the machine is reported as failed: no quota, or no stock */
    SUPPLY_REFUSES, /* the request itself is an error */
    SUPPLY_COUNT,
} Supply;

/* The settings of a pool that may change in mid-run. A fixed pool's bounds mean nothing. */
typedef struct {
    bool autoscaled;
    Count min, max;
} PoolBounds;

typedef struct {
    const char *name;
    size_t autoscaler;               /* in ClusterSpec.autoscalers; a fixed pool has one too */
    size_t first_shape, shape_count; /* in ClusterSpec.shapes */
    PoolBounds bounds;
    Count nodes; /* Ready at the start */
    Seconds ready_after;
    Supply supply;
    bool keeps_size; /* the provider replaces lost nodes, as it does in an autoscaling group */
} PoolSpec;

typedef enum {
    ADMITTED,
    BARRED_BY_SELECTOR,
    BARRED_BY_AFFINITY,
    BARRED_BY_TAINT,
    BARRED_BY_TOPOLOGY, /* it lacks the key of a DoNotSchedule constraint */
} Admission;

/* How a kind of pod stands to a shape's labels and taints. */
typedef struct {
    Admission admission;
    Count soft_taints; /* PreferNoSchedule taints that it does not tolerate */
} NodeAccess;

/* Positions in ClusterSpec.kinds, such as those that a label selector selects. */
typedef struct {
    const size_t *items;
    size_t count;
} KindSet;

bool kinds_include(KindSet kinds, size_t kind);

/* A topologyKey. */
typedef struct {
    const char *key;
    const Domain *domains; /* by shape; null for the host name, where each node is a domain */
    Domain domain_count;
    bool is_zone; /* then `domains` repeats NodeShape.zone */
} Topology;

/* One of a pod's topologySpreadConstraints. */
typedef struct {
    const Topology *topology;
    size_t position; /* in the pod's list */
    Count max_skew, min_domains;
    bool hard;              /* DoNotSchedule */
    KindSet selected;       /* the pods that count */
    bool same_revision;     /* matchLabelKeys leaves only the pod's own ReplicaSet of those */
    const bool *takes_part; /* by shape: it has the keys, and both node policies admit it */
    bool skips_cordoned;    /* nodeTaintsPolicy is Honor, so a tainted node takes no part */
} SpreadConstraint;

/* A preferred term of pod affinity. Each selected pod adds `weight` to the nodes of its domain. */
typedef struct {
    const Topology *topology;
    Count weight; /* negative for anti-affinity */
    KindSet selected;
    bool own; /* otherwise the selected pods state the term, and it selects this kind */
} AffinityTerm;

#define NO_BUDGET SIZE_MAX

/* The pods of one workload. */
typedef struct {
    const char *name;
    Resources requests;       /* one of RESOURCE_PODS included */
    Resources scored;         /* the same, with the scheduler's stand-ins for missing requests */
    const NodeAccess *access; /* by shape */
    KindSet repelled;         /* the kinds that it never shares a node with; always mutual */
    const SpreadConstraint *spread;
    size_t spread_count;
    bool has_hard_spread;
    const AffinityTerm *affinity;
    size_t affinity_count;
    bool ignores_soft_taint; /* tolerates the mark on nodes that may soon go */
    Count priority;
    bool never_preempts;
    bool newest_go_first; /* whatever ClusterSpec.scale_in says, as in a StatefulSet */
    PodAges ages;
    Seconds stops_after;
    size_t budget; /* or NO_BUDGET */
} PodKind;

/* A PodDisruptionBudget. */
typedef struct {
    const char *name;
    bool max_unavailable; /* what `amount` is; otherwise minAvailable */
    bool percent;
    Count amount;
} BudgetSpec;

/* The Ready pods that a budget wants of so many replicas. */
Count budget_wanted(const BudgetSpec *budget, Count replicas);

typedef enum {
    SCORING_DEFAULT,
    SCORING_LEAST_ALLOCATED,
    SCORING_MOST_ALLOCATED,
    SCORING_DEFAULT_MOST_ALLOCATED, /* the default profile, with MostAllocated configured */
    SCORING_COUNT,
} Scoring;

typedef enum { SCALE_IN_REPLICASET, SCALE_IN_NEWEST, SCALE_IN_COUNT } ScaleIn;

typedef struct NodeAutoscalerType NodeAutoscalerType; /* models/cluster/autoscaler.h */

typedef struct {
    const NodeAutoscalerType *type;
    const void *settings; /* what that type's header names */
} NodeAutoscalerSpec;

enum { MOST_NODE_AUTOSCALERS = 4 };

typedef struct {
    Scoring scoring;
    ScaleIn scale_in;
    Count seed; /* for what the real system leaves to chance */
    NodeAutoscalerSpec autoscalers[MOST_NODE_AUTOSCALERS];
    size_t autoscaler_count;
    const char *const *zones; /* the name of zone 1 comes first */
    Domain zone_count;
    const PoolSpec *pools;
    size_t pool_count;
    const NodeShape *shapes;
    size_t shape_count;
    const PodKind *kinds;
    size_t kind_count;
    const BudgetSpec *budgets;
    size_t budget_count;
} ClusterSpec;

/* How many pods of a kind an empty node of a shape holds; 0 where it is not admitted. */
Count cluster_pods_per_node(const ClusterSpec *spec, size_t kind, size_t shape);

/* The pool's shape that holds most such pods or, where none holds any, one that comes nearest. */
size_t cluster_best_shape(const ClusterSpec *spec, size_t kind, size_t pool);

/* The first resource of which an empty node has too little for the pod; or RESOURCE_COUNT. */
Resource cluster_short_resource(const PodKind *kind, const NodeShape *shape);
