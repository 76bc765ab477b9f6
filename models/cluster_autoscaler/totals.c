/* max-nodes-total, cores-total and memory-total, which count every pool, fixed ones too. */
#include "models/cluster_autoscaler/loop.h"

#define GIBIBYTE ((int64_t)1 << 30)

void totals_add(Totals *totals, const NodeShape *shape, Count nodes)
{
    totals->cores += (shape->capacity.of[RESOURCE_CPU] + 999) / 1000 * nodes;
    totals->memory += shape->capacity.of[RESOURCE_MEMORY] * nodes;
}

Totals totals_of(const ClusterAutoscaler *ca, bool only_ready)
{
    Totals totals = {0};
    for (size_t i = 0; i < ca->cluster->shapes_in_use.count; i++) {
        const ShapeState *shape = &ca->cluster->shapes[ca->cluster->shapes_in_use.items[i]];
        totals_add(&totals, shape->spec,
                   only_ready ? shape->ready - shape->cordoned : (Count)shape->nodes.count);
    }
    return totals;
}

bool totals_below_minimum(const CaFlags *flags, Totals totals)
{
    return totals.cores < flags->cores_total.least ||
           totals.memory < flags->memory_total.least * GIBIBYTE;
}

Count totals_ready_nodes(const ClusterAutoscaler *ca)
{
    const Cluster *cluster = ca->cluster;
    Count ready = cluster->ready_nodes;
    for (size_t i = 0; ca->flags->cordons && i < cluster->cordoned.count; i++)
        ready -= owns_pool(ca, cluster_node(cluster, cluster->cordoned.items[i])->pool);
    return ready;
}

Count totals_nodes_left(const ClusterAutoscaler *ca)
{
    if (ca->flags->max_nodes_total == 0)
        return INT32_MAX;
    Count left = ca->flags->max_nodes_total - totals_ready_nodes(ca);
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolState *pool = &ca->cluster->pools[i];
        if (pool_has_upcoming(ca, i))
            left -= pool_target(pool) - pool->ready - pool_overdue(ca, i);
    }
    return GREATER(left, 0);
}

Count totals_resources_left(const ClusterAutoscaler *ca, size_t pool)
{
    const CaFlags *flags = ca->flags;
    Totals all = totals_of(ca, false), one = {0};
    totals_add(&one, pool_shape(ca, pool), 1);
    int64_t left = INT32_MAX;
    if (flags->cores_total.most > 0 && one.cores > 0)
        left = LESSER(left, (flags->cores_total.most - all.cores) / one.cores);
    if (flags->memory_total.most > 0 && one.memory > 0)
        left = LESSER(left, (flags->memory_total.most * GIBIBYTE - all.memory) / one.memory);
    return (Count)GREATER(left, 0);
}
