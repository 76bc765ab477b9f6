/* Which of the unneeded nodes start to go in this loop, and the soft taints on the others. */
#include "models/cluster_autoscaler/loop.h"

Seconds cool_down_end(const ClusterAutoscaler *ca, size_t pool)
{
    const CaFlags *flags = ca->flags;
    if (flags->delays_are_local)
        return GREATER(ca->pools[pool].last_scale_up + flags->delay_after_add,
                       ca->pools[pool].last_deletion + flags->delay_after_delete);
    Seconds end = GREATER(ca->last_scale_up + flags->delay_after_add,
                          ca->last_deletion + flags->delay_after_delete);
    return GREATER(end, ca->last_failure + flags->delay_after_failure);
}

/* Why an unneeded node stays; or STAY_AWAITING_TURN, having counted it as gone in `totals` and in
 * CaPool.change. */
static StayReason judge(ClusterAutoscaler *ca, const ClusterNode *node, Totals *totals)
{
    const PoolState *pool = &ca->cluster->pools[node->pool];
    Count *change = &ca->pools[node->pool].change;
    if (awaits(ca,
               ca_node(ca, node)->unneeded_since + pool_options(ca, node->pool)->unneeded_time + 1))
        return STAY_TIMER_RUNNING;
    if (ca->in_cool_down || awaits(ca, cool_down_end(ca, node->pool)))
        return STAY_COOL_DOWN;
    if (pool_target(pool) - pool->cordoned + *change <= pool->bounds.min)
        return STAY_POOL_AT_MINIMUM;
    Totals without = *totals;
    totals_add(&without, node_shape(ca->cluster, node), -1);
    if (totals_below_minimum(ca->flags, without))
        return STAY_CLUSTER_AT_MINIMUM;
    *totals = without;
    --*change;
    return STAY_AWAITING_TURN;
}

static void judge_unneeded(ClusterAutoscaler *ca)
{
    Totals totals = totals_of(ca, true);
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++)
        ca->pools[i].change = 0;
    for (int needs_drain = false; needs_drain <= true; needs_drain++) {
        for (size_t i = 0; i < ca->unneeded.count; i++) {
            ClusterNode *node = cluster_node(ca->cluster, ca->unneeded.items[i].node);
            if (ca_node(ca, node)->needs_drain == needs_drain)
                node_set_reason(ca->cluster, node, judge(ca, node, &totals));
        }
    }
}

/* Starts nodes of one sort while deletions, and for those with pods drains too, are left. */
static void start_deletions(ClusterAutoscaler *ca, bool needs_drain, bool risky)
{
    const CaFlags *flags = ca->flags;
    Count left = flags->max_deletions, drains = 0;
    for (size_t i = 0; i < ca->cluster->cordoned.count; i++) {
        const ClusterNode *node = cluster_node(ca->cluster, ca->cluster->cordoned.items[i]);
        left -= owns_pool(ca, node->pool);
        drains += ca_node(ca, node)->needs_drain;
    }
    if (needs_drain)
        left = LESSER(left, flags->max_drains - drains);
    for (size_t i = 0; i < ca->unneeded.count && left > 0; i++) {
        const Unneeded *unneeded = &ca->unneeded.items[i];
        const ClusterNode *node = cluster_node(ca->cluster, unneeded->node);
        if (node->reason == STAY_AWAITING_TURN && ca_node(ca, node)->needs_drain == needs_drain &&
            unneeded->risky == risky) {
            deletion_start(ca, unneeded->node);
            left--;
        }
    }
}

void scale_down(ClusterAutoscaler *ca)
{
    if (ca->unneeded.count == 0)
        return;
    judge_unneeded(ca);
    start_deletions(ca, false, false);
    start_deletions(ca, true, false);
    start_deletions(ca, true, true);
}

void soft_taints_update(ClusterAutoscaler *ca)
{
    Count left = ca->flags->max_soft_taints;
    for (size_t i = 0; i < ca->cluster->soft_tainted.count && left > 0;) {
        ClusterNode *node = cluster_node(ca->cluster, ca->cluster->soft_tainted.items[i]);
        if (ca_node(ca, node)->unneeded_since != NEVER) {
            i++;
            continue;
        }
        node_set_soft_taint(ca->cluster, node, false);
        left--;
    }
    for (size_t i = 0; i < ca->unneeded.count && left > 0; i++) {
        ClusterNode *node = cluster_node(ca->cluster, ca->unneeded.items[i].node);
        if (!node->soft_tainted && node->phase == NODE_READY) {
            node_set_soft_taint(ca->cluster, node, true);
            left--;
        }
    }
}
