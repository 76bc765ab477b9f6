/* Each expander of the chain keeps its best options. What is tied at the end is drawn by lot. */
#include "models/cluster_autoscaler/expander.h"

#include "models/cluster_autoscaler/loop.h"

#include <math.h>

/* The options of the lowest cost are kept. */
typedef double OptionCost(const ClusterAutoscaler *ca, const ExpansionOption *option);

static double no_preference(const ClusterAutoscaler *ca, const ExpansionOption *option)
{
    (void)ca, (void)option;
    return 0;
}

/* Against capacity, not allocatable, and for the option's own pods: helping few can win. */
static double waste(const ClusterAutoscaler *ca, const ExpansionOption *option)
{
    Resources bought = {0};
    resources_add(&bought, &pool_shape(ca, option->pool)->capacity, option->nodes);
    Resources unused = resources_less(bought, &option->requests);
    return resources_share(&unused, &bought, RESOURCE_CPU) +
           resources_share(&unused, &bought, RESOURCE_MEMORY);
}

static double pods_left(const ClusterAutoscaler *ca, const ExpansionOption *option)
{
    (void)ca;
    return -option->pods;
}

static double nodes_added(const ClusterAutoscaler *ca, const ExpansionOption *option)
{
    (void)ca;
    return option->nodes;
}

/* Pools without a priority drop out, unless none has one. */
static double low_priority(const ClusterAutoscaler *ca, const ExpansionOption *option)
{
    int64_t priority = ca->spec->pools[option->pool].priority;
    return priority == NO_PRIORITY ? INFINITY : -(double)priority;
}

static const struct {
    const char *name;
    OptionCost *cost;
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

static size_t keep_best(const ClusterAutoscaler *ca, OptionCost *cost_of, ExpansionOption *options,
                        size_t count)
{
    double lowest = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double cost = cost_of(ca, &options[i]);
        if (cost < lowest) {
            lowest = cost;
            kept = 0;
        }
        if (cost == lowest)
            options[kept++] = options[i];
    }
    return kept;
}

ExpansionOption expanders_choose(ClusterAutoscaler *ca, ExpansionOption *options, size_t count)
{
    const ExpanderChain *chain = &ca->flags->expanders;
    for (size_t i = 0; i < chain->count; i++)
        count = keep_best(ca, EXPANDERS[chain->items[i]].cost, options, count);
    return options[count > 1 ? cluster_chance(ca->cluster, -++ca->draws) % count : 0];
}
