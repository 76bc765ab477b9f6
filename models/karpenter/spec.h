/* Karpenter as configured. A NodePool is one of the cluster's pools, with a shape for each offering
 * (instance type, zone and capacity type) that its requirements permit. */
#pragma once

#include "models/cluster/spec.h"
#include "models/common/schedule.h"

/* Minor versions: 13 is 1.13. */
enum { KARPENTER_OLDEST_RELEASE = 13, KARPENTER_NEWEST_RELEASE = 14 };

typedef enum {
    POLICY_WHEN_EMPTY,
    POLICY_WHEN_UNDERUTILIZED,
    POLICY_BALANCED,
    POLICY_COUNT,
} ConsolidationPolicy;

typedef enum { REASON_EMPTY, REASON_UNDERUTILIZED, REASON_COUNT } DisruptionReason;

typedef struct {
    Count nodes;
    bool percent;
    bool applies_to[REASON_COUNT];
    const CronSchedule *schedule; /* in UTC; null for a budget that is always in force */
    Seconds duration;
} DisruptionBudget;

/* A requirement's minValues. */
typedef struct {
    Count least;
    const Domain *values; /* of its key, by shape from the pool's first on */
} MinValues;

#define NO_LIMIT (INT64_MAX / 2)

typedef struct {
    size_t pool;      /* in ClusterSpec.pools */
    Resources limits; /* over the capacity of its nodes; each may be NO_LIMIT */
    int64_t node_limit;
    const MinValues *min_values;
    size_t min_values_count;

    ConsolidationPolicy policy;
    Seconds consolidate_after, expire_after, termination_grace; /* each may be NEVER */
    bool do_not_disrupt;                                        /* its nodes are so annotated */
    const DisruptionBudget *budgets;
    size_t budget_count;
} KarpenterPool;

/* What Karpenter knows of a shape beyond its NodeShape. */
typedef struct {
    size_t type;         /* the same for every offering of an instance type, in every pool */
    Resources overhead;  /* what it expects DaemonSets to take of a new node */
    double daemon_cost;  /* of disrupting the DaemonSets' pods */
    bool is_last_resort; /* the provider launches it only if no other option is left */
} Offering;

/* What Karpenter knows of a kind of pod beyond its PodKind. */
typedef struct {
    Seconds protected_for; /* do-not-disrupt, from when a pod runs: 0, a duration or NEVER */
    bool tolerates_drain;  /* it tolerates the `disrupted` taint, so no drain evicts it */
    double cost;           /* of disrupting one pod */

    /* Its preferred node affinities, heaviest first, each by shape. */
    const bool *const *preferences;
    size_t preference_count;
} KarpenterKind;

typedef struct {
    int release;
    Seconds batch_idle, batch_max;
    bool spot_to_spot;
    bool ignores_preferences;
    bool starts_with_nodes; /* for the pods that were running before the start */
    Seconds unix_start;     /* of the run, for the budgets' schedules */

    const KarpenterPool *pools; /* in the order in which they are tried */
    size_t pool_count;
    const Offering *offerings; /* by shape */
    size_t type_count;
    const KarpenterKind *kinds; /* by kind */
} KarpenterSpec;

/* The cost of disrupting a pod of that priority and pod-deletion-cost. */
static inline double karpenter_pod_cost(Count priority, Count deletion_cost)
{
    double cost = 1 + priority / 0x1p25 + deletion_cost / 0x1p27;
    return GREATER(-10, LESSER(cost, 10));
}
