/* Each expander of the chain keeps its best options. What is tied at the end is drawn by lot. */
#include "models/cluster/expander.h"

#include "models/cluster/loop.h"

#include <math.h>

/* The options of the lowest cost are kept. */
typedef double Cost(const PoolSpec *pool, const Option *option);

static double no_preference(const PoolSpec *pool, const Option *option)
{
    (void)pool, (void)option;
    return 0;
}

/* Against capacity, not allocatable, and for the option's own pods: helping few can win. */
static double waste(const PoolSpec *pool, const Option *option)
{
    Resources bought = {0};
    resources_add(&bought, &pool->capacity, option->nodes);
    Resources unused = resources_less(bought, &option->requests);
    return resources_share(&unused, &bought, RESOURCE_CPU) +
           resources_share(&unused, &bought, RESOURCE_MEMORY);
}

static double pods_left(const PoolSpec *pool, const Option *option)
{
    (void)pool;
    return -option->pods;
}

static double nodes_added(const PoolSpec *pool, const Option *option)
{
    (void)pool;
    return option->nodes;
}

/* Pools without a priority drop out, unless none has one. */
static double low_priority(const PoolSpec *pool, const Option *option)
{
    (void)option;
    return pool->priority == NO_PRIORITY ? INFINITY : -(double)pool->priority;
}

static const struct {
    const char *name;
    Cost *cost;
} EXPANDERS[EXPANDER_COUNT] = {
    [EXPANDER_RANDOM] = {"random", no_preference},
    [EXPANDER_LEAST_WASTE] = {"least-waste", waste},
    [EXPANDER_MOST_PODS] = {"most-pods", pods_left},
    [EXPANDER_LEAST_NODES] = {"least-nodes", nodes_added},
    [EXPANDER_PRIORITY] = {"priority", low_priority},
};

const char *expander_name(Expander expander)
{
    return EXPANDERS[expander].name;
}

static size_t keep_best(const ClusterSpec *spec, Cost *cost_of, Option *options, size_t count)
{
    double lowest = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double cost = cost_of(&spec->pools[options[i].pool], &options[i]);
        if (cost < lowest) {
            lowest = cost;
            kept = 0;
        }
        if (cost == lowest)
            options[kept++] = options[i];
    }
    return kept;
}

Option expanders_choose(Cluster *cluster, Option *options, size_t count)
{
    const ExpanderChain *chain = &cluster->spec->flags.expanders;
    for (size_t i = 0; i < chain->count; i++)
        count = keep_best(cluster->spec, EXPANDERS[chain->items[i]].cost, options, count);
    /* Negative occasions keep these draws apart from the pods' UIDs. */
    return options[count > 1 ? cluster_chance(cluster, -++cluster->draws) % count : 0];
}
