/* The cluster autoscaler's loop.
 *
 * It looks at requests, never at usage, and places no pod. It adds nodes for the pods that the
 * scheduler refused, and removes nodes whose pods would fit elsewhere. */
#include "models/cluster/loop.h"

#include <stdlib.h>

/* Pods younger than this may have more coming behind them, so the loop lets them wait. */
enum { NEW_POD_BUFFER = 2, NEW_GPU_POD_BUFFER = 30 };

Loop *loop_new(const ClusterSpec *spec)
{
    Loop *loop = alloc_zeroed(1, sizeof *loop);
    loop->options = alloc_zeroed(spec->pool_count, sizeof *loop->options);
    loop->similar = alloc_zeroed(spec->pool_count, sizeof *loop->similar);
    loop->additions = alloc_zeroed(spec->pool_count, sizeof *loop->additions);
    return loop;
}

void loop_free(Loop *loop)
{
    void *arrays[] = {
        loop->guests.items,     loop->wishes.items,   loop->shortfalls.items, loop->bins.items,
        loop->bin_guests.items, loop->options,        loop->similar,          loop->additions,
        loop->movers.items,     loop->unneeded.items,
    };
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
    for (size_t i = 0; i < LENGTH(loop->eligible); i++)
        free(loop->eligible[i].items);
    free(loop);
}

/* A new process knows nothing of the last: no timer, no order, no backoff. */
static void forget(Cluster *cluster)
{
    cluster->last_scale_up = cluster->last_deletion = cluster->last_failure = cluster->now - HOUR;
    cluster->extra_loop_at = NEVER;
    cluster->unneeded_count = 0;
    for (size_t i = 0; i < cluster->groups.count; i++)
        cluster_group(cluster, i)->unhelped = 0;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        NodePool *pool = &cluster->pools[i];
        pool->order_due = NEVER;
        pool->backoff = (Backoff){.until = LONG_AGO};
        pool->last_scale_up = pool->last_deletion = LONG_AGO;
        pool->overdue = 0;
    }
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        ClusterNode *node = cluster_node(cluster, cluster->by_age.items[i]);
        node->verdict.unneeded_since = node->first_seen = NEVER;
        node->verdict.recheck_at = 0;
        node->overdue = false;
        node_set_soft_taint(cluster, node, false);
        if (node->phase == NODE_READY)
            node_set_reason(cluster, node,
                            cluster->pools[node->pool].bounds.autoscaled ? STAY_NOT_JUDGED
                                                                         : STAY_FIXED_POOL);
    }
}

void autoscaler_follow_pools(Cluster *cluster)
{
    bool wanted = false;
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        wanted |= cluster->pools[i].bounds.autoscaled;
    if (!wanted || !cluster->autoscaling)
        forget(cluster);
    cluster->autoscaling = wanted;
}

static bool shortfalls_are_new(Cluster *cluster)
{
    const Loop *loop = cluster->loop;
    return cluster_awaits(cluster, loop->oldest_shortfall + NEW_POD_BUFFER) ||
           (loop->oldest_gpu_shortfall != NEVER &&
            cluster_awaits(cluster, loop->oldest_gpu_shortfall + NEW_GPU_POD_BUFFER));
}

/* False ends the loop. */
static bool help_pending_pods(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    Count most_nodes = cluster->spec->flags.max_nodes_total;
    loop->in_cool_down = false;
    shortfalls_find(cluster);
    if (loop->shortfalls.count == 0 || (most_nodes > 0 && cluster->ready_nodes >= most_nodes))
        return true;
    loop->in_cool_down = shortfalls_are_new(cluster);
    if (loop->in_cool_down)
        return true;
    ScaleUp outcome = scale_up(cluster);
    return outcome == SCALE_UP_NO_OPTION ||
           (outcome == SCALE_UP_ORDERED && !cluster->rules.scale_up_ends_loop);
}

static void run_loop(Cluster *cluster)
{
    if (!orders_settle(cluster) || !help_pending_pods(cluster))
        return;
    unneeded_find(cluster);
    scale_down(cluster);
    soft_taints_update(cluster);
    if (cluster->spec->flags.enforce_min_size)
        raise_to_minimums(cluster);
}

/* The first loop from `moment` on that could differ from the last. */
static Seconds next_useful_loop(const Cluster *cluster, Seconds moment)
{
    if (!cluster->changed)
        moment = GREATER(moment, cluster->quiet_until);
    return next_tick(cluster->loop_phase, cluster->spec->flags.scan_interval, moment);
}

Seconds autoscaler_due(const Cluster *cluster)
{
    if (!cluster->autoscaling)
        return NEVER;
    Seconds regular = next_useful_loop(cluster, cluster->now + 1);
    return LESSER(regular, cluster->extra_loop_at);
}

void cluster_scan(Cluster *cluster)
{
    if (!cluster->autoscaling || cluster->scanned_at == cluster->now)
        return;
    if (cluster->extra_loop_at <= cluster->now) {
        cluster->loop_phase = cluster->now;
        cluster->extra_loop_at = NEVER;
    }
    cluster->scanned_at = cluster->now;
    if (next_useful_loop(cluster, cluster->now) > cluster->now)
        return;
    cluster->changed = false;
    cluster->quiet_until = NEVER;
    cluster->loops++;
    run_loop(cluster);
    scratch_discard(cluster);

    bool acted = cluster->last_scale_up == cluster->now || cluster->last_deletion == cluster->now;
    if (acted && cluster->spec->flags.frequent_loops)
        cluster->extra_loop_at = cluster->now + 1;
}
