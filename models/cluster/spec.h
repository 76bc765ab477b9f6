/* A cluster as configured: its pools, the kinds of pod that run on it, and the autoscaler's flags.
 * Labels, taints and selectors are already resolved, so the rules never compare text. */
#pragma once

#include "models/cluster/resources.h"

/* Minor versions of the autoscaler: 30 is 1.30. */
enum { OLDEST_RELEASE = 30, DEFAULT_RELEASE = 34, NEWEST_RELEASE = 36 };

/* The rules in which releases differ. */
typedef struct {
    bool failed_machine_ends_loop;
    bool scale_up_ends_loop;
    bool system_pods_expire;    /* kube-system pods block a drain only while they are young */
    bool threshold_is_low;      /* a node exactly at the utilization threshold may go */
    bool late_orders_withdrawn; /* and only an open order makes upcoming nodes */
} ReleaseRules;

ReleaseRules release_rules(int release, int patch);

typedef enum {
    EXPANDER_RANDOM,
    EXPANDER_LEAST_WASTE,
    EXPANDER_MOST_PODS,
    EXPANDER_LEAST_NODES,
    EXPANDER_PRIORITY,
    EXPANDER_COUNT,
} Expander;

typedef struct {
    Expander items[EXPANDER_COUNT];
    size_t count;
} ExpanderChain;

typedef struct {
    int64_t least, most;
} TotalLimit;

/* The flags that a pool may override. */
typedef struct {
    double utilization_threshold, gpu_utilization_threshold;
    Seconds unneeded_time;
    Seconds provision_time;
    bool ignore_daemonsets;
} PoolOptions;

typedef struct {
    PoolOptions pool;
    ExpanderChain expanders;
    TotalLimit cores_total, memory_total; /* in cores and GiB */

    Seconds scan_interval, new_pod_delay;
    Seconds initial_backoff, max_backoff, backoff_reset;
    Seconds delay_after_add, delay_after_delete, delay_after_failure;
    Seconds recheck_timeout, delete_delay_after_taint, max_eviction_time, system_pod_timeout;

    Count max_nodes_total, max_nodes_per_scale_up; /* 0 is no limit */
    Count max_deletions, max_drains, max_soft_taints;
    Count expendable_cutoff, max_graceful_termination, min_replica_count;

    bool frequent_loops, balance_similar, enforce_min_size, salvo;
    bool scale_down_enabled, delays_are_local, skip_system_pods, skip_local_storage;
} ClusterFlags;

ClusterFlags cluster_default_flags(int release);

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

#define NO_PRIORITY INT64_MIN

typedef struct {
    const char *name;
    PoolBounds bounds;
    Count nodes; /* Ready at the start */
    Resources capacity, allocatable;
    Resources daemons; /* what DaemonSets take of each node */
    Seconds ready_after;
    Supply supply;
    double price;     /* per node-hour; NaN for none */
    int64_t priority; /* for the priority expander; or NO_PRIORITY */
    int zone;         /* from 1 up to the number of pools; 0 for none */
    int label_class;  /* equal for pools whose labels the balancer finds alike */
    bool scale_down_disabled;
    PoolOptions options;
} PoolSpec;

/* What is left for other pods on a new node of the pool. */
static inline Resources pool_room(const PoolSpec *pool)
{
    return resources_less(pool->allocatable, &pool->daemons);
}

typedef enum { ADMITTED, BARRED_BY_SELECTOR, BARRED_BY_AFFINITY, BARRED_BY_TAINT } Admission;

/* How a kind of pod stands to a pool's labels and taints. */
typedef struct {
    Admission admission;
    Count soft_taints; /* PreferNoSchedule taints that it does not tolerate */
} PoolAccess;

typedef enum { EVICTION_UNSTATED, EVICTION_SAFE, EVICTION_UNSAFE } EvictionHint;

#define NO_BUDGET SIZE_MAX

/* The pods of one workload. */
typedef struct {
    const char *name;
    Resources requests;       /* one of RESOURCE_PODS included */
    Resources scored;         /* the same, with the scheduler's stand-ins for missing requests */
    const PoolAccess *access; /* by pool */
    const size_t *repelled;   /* the kinds that it never shares a node with; always mutual */
    size_t repelled_count;
    bool ignores_soft_taint; /* tolerates the mark on nodes that may soon go */
    Count priority;
    bool never_preempts;
    bool newest_go_first; /* whatever ClusterSpec.scale_in says, as in a StatefulSet */
    Seconds scale_up_delay;
    Seconds pending_for, ready_after, stops_after;
    size_t budget; /* or NO_BUDGET */
    EvictionHint eviction;
    bool system;        /* in kube-system */
    bool local_storage; /* has a volume that an eviction would lose */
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

typedef struct {
    int release, patch;
    ClusterFlags flags;
    Scoring scoring;
    ScaleIn scale_in;
    uint64_t seed; /* for what the real system leaves to chance */
    const PoolSpec *pools;
    size_t pool_count;
    const PodKind *kinds;
    size_t kind_count;
    const BudgetSpec *budgets;
    size_t budget_count;
} ClusterSpec;

bool kind_repels(const PodKind *kind, size_t other);

/* How many pods of a kind an empty node of a pool holds; 0 where it is not admitted. */
Count cluster_pods_per_node(const ClusterSpec *spec, size_t kind, size_t pool);

/* The first resource of which an empty node has too little for the pod; or RESOURCE_COUNT. */
Resource cluster_short_resource(const PodKind *kind, const PoolSpec *pool);
