#include "models/cluster/reasons.h"

#include "models/cluster/loop.h"

const ReasonText STAY_REASONS[STAY_COUNT] = {
    [STAY_ON_ORDER] = {"starting", NULL, "they were still starting"},
    [STAY_NOT_JUDGED] = {"not_judged", NULL, "the autoscaler had not come to them yet"},
    [STAY_FIXED_POOL] = {"fixed_pool", "NotAutoscaled", "their pool is not autoscaled"},
    [STAY_SCALE_DOWN_DISABLED] = {"scale_down_disabled", "ScaleDownDisabledAnnotation",
                                  "scale-down is disabled"},
    [STAY_POOL_AT_MINIMUM] = {"pool_at_minimum", "NodeGroupMinSizeReached",
                              "their pool was at its minimum"},
    [STAY_WELL_USED] = {"not_underutilized", "NotUnderutilized",
                        "their requests reached the utilization threshold"},
    [STAY_BLOCKED_BY_POD] = {"blocked_by_pod", "BlockedByPod", "a pod on them may not be evicted"},
    [STAY_BLOCKED_BY_BUDGET] = {"blocked_by_budget", "NotEnoughPdb",
                                "a disruption budget had nothing left"},
    [STAY_NO_PLACE] = {"no_place_to_move_pods", "NoPlaceToMovePods",
                       "their pods fitted nowhere else"},
    [STAY_TIMER_RUNNING] = {"not_unneeded_long_enough", "NotUnneededLongEnough",
                            "they had not been unneeded for long enough"},
    [STAY_COOL_DOWN] = {"cool_down", NULL, "a recent scale-up or deletion held scale-down back"},
    [STAY_CLUSTER_AT_MINIMUM] = {"cluster_at_minimum", "MinimalResourceLimitExceeded",
                                 "the cluster was at its least cores or memory"},
    [STAY_AWAITING_TURN] = {"awaiting_turn", NULL, "other nodes were being deleted first"},
    [STAY_BEING_DELETED] = {"being_deleted", "CurrentlyBeingDeleted", "they were being drained"},
};

const ReasonText BLOCKERS[BLOCKER_COUNT] = {
    [BLOCKER_NONE] = {"none", NULL, "fits on no other node"},
    [BLOCKER_MIN_REPLICAS] = {"min_replicas", "MinReplicasReached",
                              "has fewer replicas than min-replica-count"},
    [BLOCKER_SYSTEM_POD] = {"system_pod", "UnmovableKubeSystemPod",
                            "runs in kube-system without a disruption budget"},
    [BLOCKER_NOT_SAFE_TO_EVICT] = {"not_safe_to_evict", "NotSafeToEvictAnnotation",
                                   "is annotated safe-to-evict: \"false\""},
    [BLOCKER_LOCAL_STORAGE] = {"local_storage", "LocalStorageRequested", "has local storage"},
    [BLOCKER_BUDGET] = {"budget", "NotEnoughPdb", "has no disruption left in its budget"},
};

const ReasonText WAIT_REASONS[WAIT_COUNT] = {
    [WAIT_FOR_SCAN] = {"awaiting_scan", NULL, "the autoscaler had not ordered a node yet"},
    [WAIT_FOR_NODE] = {"node_starting", NULL, "a node was on its way"},
    [WAIT_BACKED_OFF] = {"pool_backed_off", NULL, "their pool was backed off after a failure"},
    [WAIT_CLUSTER_LIMIT] = {"cluster_limit", NULL,
                            "the cluster was at its most nodes, cores or memory"},
    [WAIT_POOLS_AT_MAXIMUM] = {"pool_at_maximum", NULL, "their pools were at their maximum"},
    [WAIT_POOLS_FIXED] = {"fixed_pool", NULL, "their pools were full and not autoscaled"},
    [WAIT_FITS_NO_POOL] = {"fits_no_pool", NULL, "they fit no pool"},
    [WAIT_EXPENDABLE] = {"expendable", NULL, "their priority is too low to order a node"},
};

static bool drain_failed(StayReason reason)
{
    return reason == STAY_BLOCKED_BY_POD || reason == STAY_BLOCKED_BY_BUDGET ||
           reason == STAY_NO_PLACE;
}

static Seconds stay_end(const Cluster *cluster, const ClusterNode *node)
{
    const NodePool *pool = &cluster->pools[node->pool];
    switch (node->verdict.reason) {
    case STAY_ON_ORDER:
        return node->joins_at;
    case STAY_TIMER_RUNNING:
        return node->verdict.unneeded_since + pool->spec->options.unneeded_time + 1;
    case STAY_COOL_DOWN:
        return GREATER(cool_down_end(cluster, pool), cluster->now);
    case STAY_BEING_DELETED:
        return node->next_step;
    default:
        return drain_failed(node->verdict.reason) ? node->verdict.recheck_at : NEVER;
    }
}

NodeStatus cluster_node_status(const Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    const PoolSpec *pool = cluster->pools[node->pool].spec;
    NodeStatus status = {
        .reason = node->verdict.reason,
        .pool = node->pool,
        .number = node->number,
        .pods = (Count)node->used.of[RESOURCE_PODS],
        .threshold = pool_threshold(pool),
        .unneeded_since = node->verdict.unneeded_since,
        .until = stay_end(cluster, node),
    };
    status.resource = node_utilization(pool, node->visible, &status.utilization);
    /* The loop also counted the pending pods that it expects there. */
    if (status.reason == STAY_WELL_USED)
        status.utilization = node->verdict.utilization;
    if (drain_failed(status.reason)) {
        status.culprit = cluster_group(cluster, node->verdict.group)->spec;
        status.blocker = node->verdict.blocker;
    }
    return status;
}

Obstacle cluster_misfit(const ClusterSpec *spec, size_t kind, size_t pool)
{
    static const Obstacle BARS[] = {
        [BARRED_BY_SELECTOR] = OBSTACLE_SELECTOR,
        [BARRED_BY_AFFINITY] = OBSTACLE_AFFINITY,
        [BARRED_BY_TAINT] = OBSTACLE_TAINT,
    };
    Admission admission = spec->kinds[kind].access[pool].admission;
    if (admission != ADMITTED)
        return BARS[admission];
    bool fits = cluster_short_resource(&spec->kinds[kind], &spec->pools[pool]) == RESOURCE_COUNT;
    return fits ? OBSTACLE_NONE : OBSTACLE_TOO_SMALL;
}

Obstacle cluster_obstacle(const Cluster *cluster, size_t kind, size_t pool)
{
    const NodePool *state = &cluster->pools[pool];
    Obstacle misfit = cluster_misfit(cluster->spec, kind, pool);
    if (misfit != OBSTACLE_NONE)
        return misfit;
    if (!state->bounds.autoscaled)
        return OBSTACLE_FIXED;
    if (pool_target(state) >= state->bounds.max)
        return OBSTACLE_AT_MAXIMUM;
    if (totals_nodes_left(cluster) == 0 || totals_resources_left(cluster, state->spec) == 0)
        return OBSTACLE_CLUSTER_LIMIT;
    return pool_is_backed_off(cluster, state) ? OBSTACLE_BACKED_OFF : OBSTACLE_NONE;
}

/* Finds the node on order that could take such a pod soonest. False when there is none. */
static bool find_next_node(const Cluster *cluster, size_t kind, WaitStatus *status)
{
    bool found = false;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        Count waiting = pool_target(pool) - pool->ready;
        if (waiting == 0 || cluster_misfit(cluster->spec, kind, i) != OBSTACLE_NONE)
            continue;
        if (!found || pool->next_join < status->until) {
            status->pool = i;
            status->until = pool->next_join;
        }
        found = true;
    }
    return found;
}

static void find_nearest_pool(const Cluster *cluster, size_t kind, WaitStatus *status)
{
    static const WaitReason REASONS[] = {
        [OBSTACLE_FIXED] = WAIT_POOLS_FIXED,
        [OBSTACLE_AT_MAXIMUM] = WAIT_POOLS_AT_MAXIMUM,
        [OBSTACLE_CLUSTER_LIMIT] = WAIT_CLUSTER_LIMIT,
        [OBSTACLE_BACKED_OFF] = WAIT_BACKED_OFF,
        [OBSTACLE_NONE] = WAIT_FOR_SCAN,
    };
    Obstacle least = OBSTACLE_SELECTOR;
    for (size_t pool = 0; pool < cluster->spec->pool_count; pool++) {
        Obstacle obstacle = cluster_obstacle(cluster, kind, pool);
        if (obstacle > least) {
            least = obstacle;
            status->pool = pool;
        }
    }
    status->reason = least <= OBSTACLE_TOO_SMALL ? WAIT_FITS_NO_POOL : REASONS[least];
    if (least == OBSTACLE_BACKED_OFF)
        status->until = cluster->pools[status->pool].backoff.until + 1;
}

WaitStatus cluster_wait_status(const Cluster *cluster, size_t kind)
{
    WaitStatus status = {.since = NEVER, .until = NEVER};
    const Indexes *groups = &cluster->kinds[kind].groups;
    Count unhelped = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const PodGroup *group = cluster_group(cluster, groups->items[i]);
        if (group_pending(group) == 0)
            continue;
        status.pods += group_pending(group);
        status.since = LESSER(status.since, group->pods.items[group->bound].created);
        unhelped += group->unhelped;
    }
    if (status.pods == 0)
        return status;
    if (unhelped == 0 && find_next_node(cluster, kind, &status)) {
        status.reason = WAIT_FOR_NODE;
        return status;
    }
    find_nearest_pool(cluster, kind, &status);
    if (status.reason == WAIT_FOR_SCAN &&
        cluster_is_expendable(cluster, &cluster->spec->kinds[kind]))
        status.reason = WAIT_EXPENDABLE;
    return status;
}
