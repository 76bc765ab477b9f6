/* How many new nodes of one pool the waiting pods need: first fit, the largest pods first. */
#include "models/cluster/loop.h"

#include <stdlib.h>

static int compare_sizes(const void *left, const void *right)
{
    const Shortfall *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->group > b->group) - (a->group < b->group);
}

static void sort_by_size(Cluster *cluster, const PoolSpec *pool)
{
    Loop *loop = cluster->loop;
    for (size_t i = 0; i < loop->shortfalls.count; i++) {
        Shortfall *shortfall = &loop->shortfalls.items[i];
        const Resources *requests = &cluster_group(cluster, shortfall->group)->spec->requests;
        shortfall->placed = 0;
        shortfall->size = resources_share(requests, &pool->allocatable, RESOURCE_CPU) +
                          resources_share(requests, &pool->allocatable, RESOURCE_MEMORY);
    }
    qsort(loop->shortfalls.items, loop->shortfalls.count, sizeof(Shortfall), compare_sizes);
}

static void pack(Cluster *cluster, Shortfall *shortfall, size_t pool, Count limit)
{
    Loop *loop = cluster->loop;
    const PodGroup *group = cluster_group(cluster, shortfall->group);
    const PodKind *kind = group->spec;
    Count per_node = cluster_pods_per_node(cluster->spec, group->kind, pool);
    for (size_t at = 0; per_node > 0 && shortfall->placed < group->unhelped && at < (size_t)limit;
         at++) {
        if (at == loop->bins.count)
            VECTOR_ADD(loop->bins, (Bin){pool_room(&cluster->spec->pools[pool]), -1});
        Bin *bin = &loop->bins.items[at];
        if (!resources_fit(&kind->requests, &bin->free) ||
            guests_repel(cluster, &loop->bin_guests, bin->last_guest, kind))
            continue;
        Count left = group->unhelped - shortfall->placed;
        Count taken = resources_times(&kind->requests, &bin->free, LESSER(left, per_node));
        resources_add(&bin->free, &kind->requests, -taken);
        VECTOR_ADD(loop->bin_guests, (Guest){shortfall->group, taken, NO_NODE, bin->last_guest});
        bin->last_guest = (int32_t)loop->bin_guests.count - 1;
        shortfall->placed += taken;
    }
}

Option estimate(Cluster *cluster, size_t pool, Count limit)
{
    Loop *loop = cluster->loop;
    Option option = {.pool = pool};
    loop->bins.count = loop->bin_guests.count = 0;
    sort_by_size(cluster, &cluster->spec->pools[pool]);
    for (size_t i = 0; i < loop->shortfalls.count; i++) {
        Shortfall *shortfall = &loop->shortfalls.items[i];
        pack(cluster, shortfall, pool, limit);
        const PodKind *kind = cluster_group(cluster, shortfall->group)->spec;
        option.pods += shortfall->placed;
        resources_add(&option.requests, &kind->requests, shortfall->placed);
    }
    option.nodes = (Count)loop->bins.count;
    return option;
}
