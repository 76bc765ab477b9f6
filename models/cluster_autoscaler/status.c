#include "models/cluster_autoscaler/status.h"

#include "models/cluster_autoscaler/loop.h"

const ReasonText CA_STAY_REASONS[CA_STAY_COUNT] = {
    [STAY_FIXED_POOL] = {"fixed_pool", "NotAutoscaled", "their pool is not autoscaled"},
    [STAY_SCALE_DOWN_DISABLED] = {"scale_down_disabled", "ScaleDownDisabledAnnotation",
                                  "scale-down is disabled"},
    [STAY_POOL_AT_MINIMUM] = {"pool_at_minimum", "NodeGroupMinSizeReached",
                              "their pool was at its minimum"},
    [STAY_WELL_USED] = {"not_underutilized", "NotUnderutilized",
                        "their requests reached the utilization threshold"},
    [STAY_BLOCKED_BY_POD] = {"blocked_by_pod", "BlockedByPod", "a pod on them may not be evicted"},
    [STAY_BLOCKED_BY_BUDGET] = {"blocked_by_budget", "NotEnoughPdb",
                                "a PodDisruptionBudget had no disruption left"},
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

static bool drain_failed(StayReason reason)
{
    return reason == STAY_BLOCKED_BY_POD || reason == STAY_BLOCKED_BY_BUDGET ||
           reason == STAY_NO_PLACE;
}

static Seconds stay_end(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    const CaNode *own = snapshot_node(ca, node);
    switch (node->reason) {
    case STAY_ON_ORDER:
        return node->joins_at;
    case STAY_TIMER_RUNNING:
        return own->unneeded_since + pool_options(ca, node->pool)->unneeded_time + 1;
    case STAY_COOL_DOWN:
        return GREATER(cool_down_end(ca, node->pool), ca->cluster->now);
    case STAY_BEING_DELETED:
        return own->next_step;
    default:
        return drain_failed(node->reason) ? own->recheck_at : NEVER;
    }
}

CaNodeStatus ca_node_status(const ClusterAutoscaler *ca, NodeId id)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    const CaNode *own = snapshot_node(ca, node);
    CaNodeStatus status = {
        .reason = node->reason,
        .pool = node->pool,
        .number = node->number,
        .pods = (Count)node->used.of[RESOURCE_PODS],
        .threshold = pool_threshold(ca, node->pool),
        .unneeded_since = own->unneeded_since,
        .last_scale_up =
            ca->flags->delays_are_local ? ca->pools[node->pool].last_scale_up : ca->last_scale_up,
        .until = stay_end(ca, node),
    };
    status.resource =
        node_utilization(ca, node->pool, visible_requests(ca, node), &status.utilization);
    /* The loop also counted the pending pods that it expects there. */
    if (status.reason == STAY_WELL_USED)
        status.utilization = own->utilization;
    if (drain_failed(status.reason)) {
        status.culprit = cluster_group(ca->cluster, own->culprit)->spec;
        status.blocker = own->blocker;
    }
    return status;
}

static Obstacle pool_misfit(const ClusterSpec *spec, size_t kind, size_t pool)
{
    return cluster_misfit(spec, kind, cluster_best_shape(spec, kind, pool));
}

Obstacle ca_obstacle(const ClusterAutoscaler *ca, size_t kind, size_t pool)
{
    const PoolState *state = &ca->cluster->pools[pool];
    Obstacle misfit = pool_misfit(ca->cluster->spec, kind, pool);
    if (misfit != OBSTACLE_NONE)
        return misfit;
    if (!state->bounds.autoscaled)
        return OBSTACLE_FIXED;
    if (pool_target(state) >= state->bounds.max)
        return OBSTACLE_AT_MAXIMUM;
    if (totals_nodes_left(ca) == 0 || totals_resources_left(ca, pool) == 0)
        return OBSTACLE_CLUSTER_LIMIT;
    return pool_is_backed_off(ca, pool) ? OBSTACLE_BACKED_OFF : OBSTACLE_NONE;
}

/* Finds the node on order that could take such a pod soonest. False when there is none. */
static bool find_next_node(const ClusterAutoscaler *ca, size_t kind, WaitStatus *status)
{
    bool found = false;
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolState *pool = &ca->cluster->pools[i];
        Count waiting = pool_target(pool) - pool->ready;
        if (waiting == 0 || !owns_pool(ca, i) ||
            pool_misfit(ca->cluster->spec, kind, i) != OBSTACLE_NONE)
            continue;
        if (!found || pool->next_join < status->until) {
            status->pool = i;
            status->until = pool->next_join;
        }
        found = true;
    }
    return found;
}

static void find_nearest_pool(const ClusterAutoscaler *ca, size_t kind, WaitStatus *status)
{
    static const WaitReason REASONS[] = {
        [OBSTACLE_FIXED] = WAIT_POOLS_FIXED,
        [OBSTACLE_AT_MAXIMUM] = WAIT_POOLS_AT_MAXIMUM,
        [OBSTACLE_CLUSTER_LIMIT] = WAIT_CLUSTER_LIMIT,
        [OBSTACLE_BACKED_OFF] = WAIT_BACKED_OFF,
        [OBSTACLE_NONE] = WAIT_FOR_SCAN,
    };
    Obstacle least = OBSTACLE_SELECTOR;
    for (size_t pool = 0; pool < ca->cluster->spec->pool_count; pool++) {
        Obstacle obstacle = owns_pool(ca, pool) ? ca_obstacle(ca, kind, pool) : least;
        if (obstacle > least) {
            least = obstacle;
            status->pool = pool;
        }
    }
    status->reason = least <= OBSTACLE_TOO_SMALL ? WAIT_FITS_NO_POOL : REASONS[least];
    if (least == OBSTACLE_BACKED_OFF)
        status->until = ca->pools[status->pool].backoff.until + 1;
}

WaitStatus ca_explain_wait(const void *self, size_t kind)
{
    const ClusterAutoscaler *ca = self;
    WaitStatus status = {.until = NEVER};
    const Indexes *groups = &ca->cluster->kinds[kind].groups;
    Count unhelped = 0;
    bool spread_bars = false, spread_blocks = false;
    for (size_t i = 0; i < groups->count; i++) {
        const PodGroup *group = cluster_group(ca->cluster, groups->items[i]);
        if (group_pending(group) == 0)
            continue;
        CaGroup own =
            groups->items[i] < ca->groups.count ? ca->groups.items[groups->items[i]] : (CaGroup){0};
        unhelped += own.unhelped;
        spread_bars |= own.unhelped > 0 && own.spread_bars;
        spread_blocks |= group->spread_blocks;
    }
    if (unhelped == 0 && find_next_node(ca, kind, &status)) {
        status.reason = spread_blocks && status.until == NEVER ? WAIT_SPREAD : WAIT_FOR_NODE;
        return status;
    }
    find_nearest_pool(ca, kind, &status);
    if (status.reason == WAIT_FOR_SCAN ? spread_bars : spread_blocks)
        status.reason = WAIT_SPREAD;
    if (status.reason == WAIT_FOR_SCAN && is_expendable(ca, &ca->cluster->spec->kinds[kind]))
        status.reason = WAIT_EXPENDABLE;
    return status;
}
