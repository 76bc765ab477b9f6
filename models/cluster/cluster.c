#include "models/cluster/cluster.h"

#include <stdlib.h>

static void open_pool(Cluster *cluster, size_t index)
{
    const PoolSpec *spec = &cluster->spec->pools[index];
    PoolState *pool = &cluster->pools[index];
    *pool = (PoolState){.spec = spec, .bounds = spec->bounds};
    pool_order_nodes(cluster, index, spec->nodes);
    for (size_t shape = spec->first_shape; shape < spec->first_shape + spec->shape_count; shape++)
        for (Count i = 0; i < cluster->spec->shapes[shape].first_nodes; i++)
            node_order(cluster, shape);
    for (size_t slot = 0; slot < pool->nodes.count; slot++)
        cluster_node(cluster, pool->nodes.items[slot])->joins_at = 0;
    pool->supply = spec->supply;
}

static void open_kinds(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->spec->kind_count; i++) {
        const PodKind *kind = &cluster->spec->kinds[i];
        cluster->kinds[i].replicas = NO_COUNT;
        cluster->lowest_priority = LESSER(cluster->lowest_priority, kind->priority);
        cluster->highest_priority = GREATER(cluster->highest_priority, kind->priority);
        if (kind->budget != NO_BUDGET)
            VECTOR_ADD(cluster->budgets[kind->budget].kinds, i);
    }
}

Cluster *cluster_new(const ClusterSpec *spec)
{
    Cluster *cluster = alloc_zeroed(1, sizeof *cluster);
    *cluster = (Cluster){
        .spec = spec,
        .pools = alloc_zeroed(spec->pool_count, sizeof(PoolState)),
        .shapes = alloc_zeroed(spec->shape_count, sizeof(ShapeState)),
        .zone_out = alloc_zeroed((size_t)spec->zone_count + 1, sizeof(bool)),
        .kinds = alloc_zeroed(spec->kind_count, sizeof(KindState)),
        .budgets = alloc_zeroed(spec->budget_count, sizeof(BudgetState)),
        .next_termination = NEVER,
        .pod_event_at = LONG_AGO,
        .lowest_priority = INT32_MAX,
        .highest_priority = INT32_MIN,
        .scheduler = scheduler_new(spec),
    };
    open_kinds(cluster);
    for (size_t i = 0; i < spec->shape_count; i++)
        cluster->shapes[i] = (ShapeState){.spec = &spec->shapes[i], .rooms.stale = true};
    for (size_t pool = 0; pool < spec->pool_count; pool++)
        open_pool(cluster, pool);
    nodes_join(cluster);
    cluster->node_changes.count = 0;
    return cluster;
}

static void free_members(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        free(cluster->pools[i].nodes.items);
    for (size_t i = 0; i < cluster->spec->shape_count; i++) {
        free(cluster->shapes[i].nodes.items);
        free(cluster->shapes[i].rooms.branches.items);
    }
    for (size_t i = 0; i < cluster->spec->autoscaler_count; i++)
        free(cluster->touched[i].items);
    for (size_t i = 0; i < cluster->spec->kind_count; i++)
        free(cluster->kinds[i].groups.items);
    for (size_t i = 0; i < cluster->spec->budget_count; i++)
        free(cluster->budgets[i].kinds.items);
    for (size_t i = 0; i < cluster->nodes.count; i++)
        free(cluster->nodes.items[i].residents.items);
    for (size_t i = 0; i < cluster->groups.count; i++)
        free(cluster->groups.items[i].pods.items);
}

void cluster_free(Cluster *cluster)
{
    if (!cluster)
        return;
    free_members(cluster);
    scheduler_free(cluster->scheduler);
    void *arrays[] = {
        cluster->pools,
        cluster->shapes,
        cluster->shapes_in_use.items,
        cluster->zone_out,
        cluster->unreachable.items,
        cluster->kinds,
        cluster->budgets,
        cluster->nodes.items,
        cluster->by_age.items,
        cluster->vacant.items,
        cluster->cordoned.items,
        cluster->groups.items,
        cluster->queue.items,
        cluster->to_replace.items,
        cluster->tally.items,
        cluster->terminations.items,
        cluster->ranks.items,
        cluster->pod_changes.items,
        cluster->node_changes.items,
        cluster->soft_tainted.items,
    };
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
    free(cluster);
}

void cluster_advance(Cluster *cluster, Seconds now)
{
    cluster->now = now;
    if (cluster->next_join <= now)
        nodes_join(cluster);
    if (cluster->next_termination <= now)
        pods_finish_terminating(cluster);
}
