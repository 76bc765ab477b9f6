/* One scale-up grows one pool or, with balancing, one set of similar pools. The pods that it does
 * not cover wait for the next. */
#include "models/cluster/loop.h"

#include <string.h>

static const double MEMORY_CAPACITY_MARGIN = 0.015, ALLOCATABLE_MARGIN = 0.05;

static Count headroom(const NodePool *pool)
{
    return GREATER(pool->bounds.max - pool_target(pool), 0);
}

static bool can_grow(const Cluster *cluster, const NodePool *pool)
{
    return pool->bounds.autoscaled && headroom(pool) > 0 && !pool_is_backed_off(cluster, pool) &&
           totals_resources_left(cluster, pool->spec) > 0;
}

static bool are_close(int64_t a, int64_t b, double margin)
{
    return (double)(GREATER(a, b) - LESSER(a, b)) <= (double)GREATER(a, b) * margin;
}

static bool look_alike(const PoolSpec *a, const PoolSpec *b)
{
    Resources free_a = pool_room(a), free_b = pool_room(b);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (!are_close(a->capacity.of[i], b->capacity.of[i],
                       i == RESOURCE_MEMORY ? MEMORY_CAPACITY_MARGIN : 0) ||
            !are_close(a->allocatable.of[i], b->allocatable.of[i], ALLOCATABLE_MARGIN) ||
            !are_close(free_a.of[i], free_b.of[i], ALLOCATABLE_MARGIN))
            return false;
    return a->label_class == b->label_class;
}

static bool takes_same_pods(const Cluster *cluster, size_t pool, size_t other)
{
    for (size_t i = 0; i < cluster->loop->shortfalls.count; i++) {
        size_t kind = cluster_group(cluster, cluster->loop->shortfalls.items[i].group)->kind;
        if (cluster_pods_per_node(cluster->spec, kind, pool) > 0 &&
            cluster_pods_per_node(cluster->spec, kind, other) == 0)
            return false;
    }
    return true;
}

/* Lists in Loop.similar the pool and those that would share its new nodes. Returns how many. */
static size_t list_similar(Cluster *cluster, size_t pool)
{
    const ClusterSpec *spec = cluster->spec;
    size_t count = 0;
    for (size_t other = 0; other < spec->pool_count; other++)
        if (other == pool ||
            (spec->flags.balance_similar && look_alike(&spec->pools[pool], &spec->pools[other]) &&
             can_grow(cluster, &cluster->pools[other]) && takes_same_pods(cluster, pool, other)))
            cluster->loop->similar[count++] = other;
    return count;
}

static Count estimate_limit(Cluster *cluster, size_t pool)
{
    Count limit = 0, per_scale_up = cluster->spec->flags.max_nodes_per_scale_up;
    for (size_t i = list_similar(cluster, pool); i > 0; i--)
        limit += headroom(&cluster->pools[cluster->loop->similar[i - 1]]);
    if (per_scale_up > 0)
        limit = LESSER(limit, per_scale_up);
    Count nodes_left = totals_nodes_left(cluster);
    return LESSER(limit, nodes_left);
}

static size_t list_options(Cluster *cluster)
{
    size_t count = 0;
    for (size_t pool = 0; pool < cluster->spec->pool_count; pool++) {
        if (!can_grow(cluster, &cluster->pools[pool]))
            continue;
        Option option = estimate(cluster, pool, estimate_limit(cluster, pool));
        if (option.nodes > 0)
            cluster->loop->options[count++] = option;
    }
    return count;
}

/* Deals the nodes one at a time to the smallest pool of Loop.similar, into Loop.additions. */
static void balance(Cluster *cluster, size_t similar, Count nodes)
{
    Loop *loop = cluster->loop;
    memset(loop->additions, 0, cluster->spec->pool_count * sizeof *loop->additions);
    for (; nodes > 0; nodes--) {
        size_t smallest = loop->similar[0];
        Count least = INT32_MAX;
        for (size_t i = 0; i < similar; i++) {
            const NodePool *pool = &cluster->pools[loop->similar[i]];
            Count size = pool_target(pool) + loop->additions[loop->similar[i]];
            if (size < pool->bounds.max && size < least) {
                least = size;
                smallest = loop->similar[i];
            }
        }
        loop->additions[smallest]++;
    }
}

/* Strikes the pods of the last estimate off the shortfalls, and names them as the cause. */
static NodeChange count_as_helped(Cluster *cluster)
{
    NodeChange cause = {.kind = NODES_ORDERED};
    for (size_t i = 0; i < cluster->loop->shortfalls.count; i++) {
        const Shortfall *shortfall = &cluster->loop->shortfalls.items[i];
        PodGroup *group = cluster_group(cluster, shortfall->group);
        if (cause.pods == 0)
            cause.pod_kind = group->kind;
        cause.pods += shortfall->placed;
        group->unhelped -= shortfall->placed;
    }
    return cause;
}

static ScaleUp scale_up_once(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    size_t options = list_options(cluster);
    if (options == 0)
        return SCALE_UP_NO_OPTION;
    Option best = expanders_choose(cluster, loop->options, options);
    Count allowed = totals_resources_left(cluster, &cluster->spec->pools[best.pool]);
    best = estimate(cluster, best.pool, LESSER(best.nodes, allowed));
    balance(cluster, list_similar(cluster, best.pool), best.nodes);
    NodeChange cause = count_as_helped(cluster);
    for (size_t pool = 0; pool < cluster->spec->pool_count; pool++)
        if (loop->additions[pool] > 0 && !orders_place(cluster, pool, loop->additions[pool], cause))
            return SCALE_UP_REFUSED;
    return SCALE_UP_ORDERED;
}

ScaleUp scale_up(Cluster *cluster)
{
    ScaleUp outcome = scale_up_once(cluster), latest = outcome;
    while (cluster->spec->flags.salvo && latest == SCALE_UP_ORDERED)
        latest = scale_up_once(cluster);
    return outcome;
}

void raise_to_minimums(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        Count missing = pool->bounds.min - pool_target(pool);
        if (missing <= 0 || !can_grow(cluster, pool))
            continue;
        Count limits[] = {totals_nodes_left(cluster), totals_resources_left(cluster, pool->spec)};
        missing = LESSER(missing, LESSER(limits[0], limits[1]));
        if (missing > 0)
            orders_place(cluster, i, missing, (NodeChange){.kind = NODES_RAISED_TO_MIN});
    }
}
