/* Which of the unneeded nodes start to go in this loop, and the soft taints on the others. */
#include "models/cluster/loop.h"

#include <string.h>

Seconds cool_down_end(const Cluster *cluster, const NodePool *pool)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    if (flags->delays_are_local)
        return GREATER(pool->last_scale_up + flags->delay_after_add,
                       pool->last_deletion + flags->delay_after_delete);
    Seconds end = GREATER(cluster->last_scale_up + flags->delay_after_add,
                          cluster->last_deletion + flags->delay_after_delete);
    return GREATER(end, cluster->last_failure + flags->delay_after_failure);
}

/* Why an unneeded node stays; or STAY_AWAITING_TURN, having counted it as gone in `totals` and in
 * Loop.additions. */
static StayReason judge(Cluster *cluster, const ClusterNode *node, Totals *totals)
{
    const NodePool *pool = &cluster->pools[node->pool];
    Count *change = &cluster->loop->additions[node->pool];
    if (cluster_awaits(cluster,
                       node->verdict.unneeded_since + pool->spec->options.unneeded_time + 1))
        return STAY_TIMER_RUNNING;
    if (cluster->loop->in_cool_down || cluster_awaits(cluster, cool_down_end(cluster, pool)))
        return STAY_COOL_DOWN;
    if (pool_target(pool) - pool->deleting + *change <= pool->bounds.min)
        return STAY_POOL_AT_MINIMUM;
    Totals without = *totals;
    totals_add(&without, pool->spec, -1);
    if (totals_below_minimum(&cluster->spec->flags, without))
        return STAY_CLUSTER_AT_MINIMUM;
    *totals = without;
    --*change;
    return STAY_AWAITING_TURN;
}

static void judge_unneeded(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    Totals totals = totals_of(cluster);
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        totals_add(&totals, pool->spec, pool->ready - pool->deleting - pool_target(pool));
    }
    memset(loop->additions, 0, cluster->spec->pool_count * sizeof *loop->additions);
    for (int needs_drain = false; needs_drain <= true; needs_drain++) {
        for (size_t i = 0; i < loop->unneeded.count; i++) {
            ClusterNode *node = cluster_node(cluster, loop->unneeded.items[i].node);
            if (node->needs_drain == needs_drain)
                node_set_reason(cluster, node, judge(cluster, node, &totals));
        }
    }
}

static void start_deletion(Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    NodePool *pool = &cluster->pools[node->pool];
    node_taint(cluster, id);
    pool->last_deletion = cluster->last_deletion = cluster->now;
    pool_note(cluster, node->pool, pool_target(pool),
              (NodeChange){.kind = NODE_DRAIN_STARTED,
                           .node = node->number,
                           .pods = (Count)node->used.of[RESOURCE_PODS],
                           .moment = node->verdict.unneeded_since,
                           .utilization = node->verdict.utilization});
}

/* Starts nodes of one sort while deletions, and for those with pods drains too, are left. */
static void start_deletions(Cluster *cluster, bool needs_drain, bool risky)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    Count left = flags->max_deletions - (Count)cluster->deleting.count, drains = 0;
    for (size_t i = 0; i < cluster->deleting.count; i++)
        drains += cluster_node(cluster, cluster->deleting.items[i])->needs_drain;
    if (needs_drain)
        left = LESSER(left, flags->max_drains - drains);
    for (size_t i = 0; i < cluster->loop->unneeded.count && left > 0; i++) {
        const Unneeded *unneeded = &cluster->loop->unneeded.items[i];
        const ClusterNode *node = cluster_node(cluster, unneeded->node);
        if (node->verdict.reason == STAY_AWAITING_TURN && node->needs_drain == needs_drain &&
            unneeded->risky == risky) {
            start_deletion(cluster, unneeded->node);
            left--;
        }
    }
}

void scale_down(Cluster *cluster)
{
    if (cluster->loop->unneeded.count == 0)
        return;
    judge_unneeded(cluster);
    start_deletions(cluster, false, false);
    start_deletions(cluster, true, false);
    start_deletions(cluster, true, true);
}

void soft_taints_update(Cluster *cluster)
{
    const Loop *loop = cluster->loop;
    Count left = cluster->spec->flags.max_soft_taints;
    for (size_t i = 0; i < cluster->soft_tainted.count && left > 0;) {
        ClusterNode *node = cluster_node(cluster, cluster->soft_tainted.items[i]);
        if (node->verdict.unneeded_since != NEVER) {
            i++;
            continue;
        }
        node_set_soft_taint(cluster, node, false);
        left--;
    }
    for (size_t i = 0; i < loop->unneeded.count && left > 0; i++) {
        ClusterNode *node = cluster_node(cluster, loop->unneeded.items[i].node);
        if (!node->soft_tainted && node->phase == NODE_READY) {
            node_set_soft_taint(cluster, node, true);
            left--;
        }
    }
}
