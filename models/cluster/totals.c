/* max-nodes-total, cores-total and memory-total, which count every pool, fixed ones too. */
#include "models/cluster/loop.h"

#define GIBIBYTE ((int64_t)1 << 30)

void totals_add(Totals *totals, const PoolSpec *pool, Count nodes)
{
    totals->cores += (pool->capacity.of[RESOURCE_CPU] + 999) / 1000 * nodes;
    totals->memory += pool->capacity.of[RESOURCE_MEMORY] * nodes;
}

Totals totals_of(const Cluster *cluster)
{
    Totals totals = {0};
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        totals_add(&totals, cluster->pools[i].spec, pool_target(&cluster->pools[i]));
    return totals;
}

bool totals_below_minimum(const ClusterFlags *flags, Totals totals)
{
    return totals.cores < flags->cores_total.least ||
           totals.memory < flags->memory_total.least * GIBIBYTE;
}

Count totals_nodes_left(const Cluster *cluster)
{
    Count left = cluster->spec->flags.max_nodes_total;
    if (left == 0)
        return INT32_MAX;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        left -= pool_has_upcoming(cluster, pool) ? pool_target(pool) - pool->overdue : pool->ready;
    }
    return GREATER(left, 0);
}

Count totals_resources_left(const Cluster *cluster, const PoolSpec *pool)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    Totals all = totals_of(cluster), one = {0};
    totals_add(&one, pool, 1);
    int64_t left = INT32_MAX;
    if (flags->cores_total.most > 0 && one.cores > 0)
        left = LESSER(left, (flags->cores_total.most - all.cores) / one.cores);
    if (flags->memory_total.most > 0 && one.memory > 0)
        left = LESSER(left, (flags->memory_total.most * GIBIBYTE - all.memory) / one.memory);
    return (Count)GREATER(left, 0);
}
