/* One scale-up grows one pool or, with balancing, one set of similar pools. The pods that it does
 * not cover wait for the next. */
#include "models/cluster_autoscaler/loop.h"

static Count headroom(const PoolState *pool)
{
    return GREATER(pool->bounds.max - pool_target(pool), 0);
}

static bool can_grow(const ClusterAutoscaler *ca, size_t pool)
{
    return scales_pool(ca, pool) && headroom(&ca->cluster->pools[pool]) > 0 &&
           (ca->flags->from_zero || pool_target(&ca->cluster->pools[pool]) > 0) &&
           !pool_is_backed_off(ca, pool) && totals_resources_left(ca, pool) > 0;
}

static bool are_close(int64_t a, int64_t b, double margin)
{
    return (double)(GREATER(a, b) - LESSER(a, b)) <= (double)GREATER(a, b) * margin;
}

static bool look_alike(const ClusterAutoscaler *ca, size_t pool, size_t other)
{
    const NodeShape *a = pool_shape(ca, pool), *b = pool_shape(ca, other);
    Resources free_a = shape_room(a), free_b = shape_room(b);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (!are_close(a->capacity.of[i], b->capacity.of[i],
                       i == RESOURCE_MEMORY ? ca->flags->memory_margin : 0) ||
            !are_close(a->allocatable.of[i], b->allocatable.of[i], ca->flags->allocatable_margin) ||
            !are_close(free_a.of[i], free_b.of[i], ca->flags->free_margin))
            return false;
    return ca->spec->pools[pool].label_class == ca->spec->pools[other].label_class;
}

/* A pool's template is any one of its Ready nodes or, with none, a node of its first zone. */
static bool may_be_template(const ClusterAutoscaler *ca, size_t shape)
{
    const ShapeState *state = &ca->cluster->shapes[shape];
    const PoolState *pool = &ca->cluster->pools[state->spec->pool];
    return pool->ready > 0 ? state->ready > 0 : shape == pool->spec->first_shape;
}

static bool pool_passes(const ClusterAutoscaler *ca, const Unhelped *unhelped, size_t index)
{
    const PoolSpec *pool = &ca->cluster->spec->pools[index];
    for (size_t shape = pool->first_shape; shape < pool->first_shape + pool->shape_count; shape++)
        if (may_be_template(ca, shape) && template_passes(ca, unhelped, shape))
            return true;
    return false;
}

static bool takes_same_pods(const ClusterAutoscaler *ca, size_t shape, size_t other_pool)
{
    for (size_t i = 0; i < ca->unhelped.count; i++)
        if (template_passes(ca, &ca->unhelped.items[i], shape) &&
            !pool_passes(ca, &ca->unhelped.items[i], other_pool))
            return false;
    return true;
}

/* Lists in ClusterAutoscaler.similar the shape's pool and those that would share its new nodes.
 * Returns how many. */
static size_t list_similar(ClusterAutoscaler *ca, size_t shape)
{
    size_t count = 0, pool = ca->cluster->spec->shapes[shape].pool;
    for (size_t other = 0; other < ca->cluster->spec->pool_count; other++)
        if (other == pool || (ca->flags->balance_similar && look_alike(ca, pool, other) &&
                              can_grow(ca, other) && takes_same_pods(ca, shape, other)))
            ca->similar[count++] = other;
    return count;
}

static Count estimate_limit(ClusterAutoscaler *ca, size_t shape)
{
    Count limit = 0, per_scale_up = ca->flags->max_nodes_per_scale_up;
    for (size_t i = list_similar(ca, shape); i > 0; i--)
        limit += headroom(&ca->cluster->pools[ca->similar[i - 1]]);
    if (per_scale_up > 0)
        limit = LESSER(limit, per_scale_up);
    Count nodes_left = totals_nodes_left(ca);
    return LESSER(limit, nodes_left);
}

/* The real template of a pool that spans zones changes from loop to loop, until one helps. This
 * takes at once the one that helps most. */
static ExpansionOption option_of(ClusterAutoscaler *ca, const PoolSpec *pool)
{
    ExpansionOption best = {0};
    for (size_t shape = pool->first_shape; shape < pool->first_shape + pool->shape_count; shape++) {
        if (!may_be_template(ca, shape))
            continue;
        ExpansionOption option = estimate(ca, shape, estimate_limit(ca, shape));
        best = option.pods > best.pods ? option : best;
    }
    return best;
}

static void note_spread_bars(ClusterAutoscaler *ca, const Unhelped *unhelped)
{
    bool barred = cluster_group(ca->cluster, unhelped->group)->spec->has_hard_spread;
    for (size_t pool = 0; barred && pool < ca->cluster->spec->pool_count; pool++)
        barred = !can_grow(ca, pool) || !pool_passes(ca, unhelped, pool);
    ca->groups.items[unhelped->group].spread_bars = barred;
}

/* The option that the expanders pick, cut to the limits. It has no nodes when there is none. */
static ExpansionOption choose_option(ClusterAutoscaler *ca)
{
    size_t count = 0;
    templates_try(ca);
    for (size_t i = 0; i < ca->unhelped.count; i++)
        note_spread_bars(ca, &ca->unhelped.items[i]);
    for (size_t pool = 0; pool < ca->cluster->spec->pool_count; pool++) {
        if (!can_grow(ca, pool))
            continue;
        ca->options[count] = option_of(ca, &ca->cluster->spec->pools[pool]);
        count += ca->options[count].nodes > 0;
    }
    if (count == 0)
        return (ExpansionOption){0};
    ExpansionOption best = expanders_choose(ca, ca->options, count);
    Count limits[] = {estimate_limit(ca, best.shape), totals_resources_left(ca, best.pool)};
    Count limit = LESSER(limits[0], limits[1]);
    best = estimate(ca, best.shape, limit);
    best.nodes = LESSER(best.nodes, limit);
    return best;
}

/* Deals the nodes one at a time to the smallest pool of ClusterAutoscaler.similar, into
 * CaPool.change. */
static void balance(ClusterAutoscaler *ca, size_t similar, Count nodes)
{
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++)
        ca->pools[i].change = 0;
    for (; nodes > 0; nodes--) {
        size_t smallest = ca->similar[0];
        Count least = INT32_MAX;
        for (size_t i = 0; i < similar; i++) {
            const PoolState *pool = &ca->cluster->pools[ca->similar[i]];
            Count size = pool_target(pool) + ca->pools[ca->similar[i]].change;
            if (size < pool->bounds.max && size < least) {
                least = size;
                smallest = ca->similar[i];
            }
        }
        ca->pools[smallest].change++;
    }
}

/* Strikes the pods of the last estimate off the unhelped pods, and names them as the cause. */
static NodeChange count_as_helped(ClusterAutoscaler *ca)
{
    NodeChange cause = {.kind = NODES_ORDERED, .cause = CA_UNHELPED_PODS};
    for (size_t i = 0; i < ca->unhelped.count; i++) {
        const Unhelped *unhelped = &ca->unhelped.items[i];
        const PodGroup *group = cluster_group(ca->cluster, unhelped->group);
        if (cause.pods == 0)
            cause.pod_kind = group->kind;
        cause.pods += unhelped->placed;
        ca->groups.items[unhelped->group].unhelped -= unhelped->placed;
    }
    return cause;
}

static ScaleUp scale_up_once(ClusterAutoscaler *ca)
{
    snapshot_prepare(ca);
    snapshot_show_upcoming(ca, true);
    ExpansionOption best = choose_option(ca);
    snapshot_show_upcoming(ca, false);
    if (best.nodes == 0)
        return SCALE_UP_NO_OPTION;
    balance(ca, list_similar(ca, best.shape), best.nodes);
    NodeChange cause = count_as_helped(ca);
    for (size_t pool = 0; pool < ca->cluster->spec->pool_count; pool++)
        if (ca->pools[pool].change > 0 && !orders_place(ca, pool, ca->pools[pool].change, cause))
            return SCALE_UP_REFUSED;
    return SCALE_UP_ORDERED;
}

ScaleUp scale_up(ClusterAutoscaler *ca)
{
    ScaleUp outcome = scale_up_once(ca), latest = outcome;
    while (ca->flags->salvo && latest == SCALE_UP_ORDERED) {
        /* The nodes just ordered change what spread allows, so the pods are placed anew. */
        if (ca->has_hard_spread) {
            snapshot_discard(ca);
            ca->loops++;
            snapshot_catch_up(ca);
            unhelped_find(ca);
        }
        latest = scale_up_once(ca);
    }
    return outcome;
}

void raise_to_minimums(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolState *pool = &ca->cluster->pools[i];
        Count missing = pool->bounds.min - pool_target(pool);
        if (missing <= 0 || !can_grow(ca, i))
            continue;
        Count limits[] = {totals_nodes_left(ca), totals_resources_left(ca, i)};
        missing = LESSER(missing, LESSER(limits[0], limits[1]));
        if (missing > 0)
            orders_place(ca, i, missing,
                         (NodeChange){.kind = NODES_ORDERED, .cause = CA_BELOW_MINIMUM});
    }
}
