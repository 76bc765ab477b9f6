/* The cluster autoscaler's loop: when one runs, and the order of its stages. */
#include "models/cluster_autoscaler/loop.h"

#include <stdlib.h>

/* Pods younger than this may have more coming behind them, so the loop lets them wait. */
enum { NEW_POD_BUFFER = 2, NEW_GPU_POD_BUFFER = 30 };

/* A new process knows nothing of the last: no timer, no order, no backoff. */
static void forget(ClusterAutoscaler *ca)
{
    ca->last_scale_up = ca->last_deletion = ca->last_failure = ca->cluster->now - HOUR;
    ca->extra_loop_at = NEVER;
    ca->new_refusals = ca->cluster->new_refusals;
    ca->unneeded_count = 0;
    for (size_t i = 0; i < ca->groups.count; i++)
        ca->groups.items[i].unhelped = 0;
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        CaPool *pool = &ca->pools[i];
        pool->order_due = pool->short_since = NEVER;
        pool->backoff = (Backoff){.until = LONG_AGO};
        pool->last_scale_up = pool->last_deletion = LONG_AGO;
    }
    for (size_t i = 0; i < ca->cluster->by_age.count; i++) {
        ClusterNode *node = cluster_node(ca->cluster, ca->cluster->by_age.items[i]);
        CaNode *own = ca_node(ca, node);
        if (!owns_pool(ca, node->pool))
            continue;
        own->unneeded_since = own->first_seen = NEVER;
        own->recheck_at = 0;
        own->overdue = false;
        node_set_soft_taint(ca->cluster, node, false);
        if (node->phase == NODE_READY)
            node_set_reason(ca->cluster, node,
                            scales_pool(ca, node->pool) ? STAY_NOT_JUDGED : STAY_FIXED_POOL);
    }
}

/* The autoscaler stops with its last autoscaled pool, and starts afresh with the first. */
static void start_or_stop(ClusterAutoscaler *ca)
{
    bool wanted = false;
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++)
        wanted |= scales_pool(ca, i);
    if (!wanted || !ca->running)
        forget(ca);
    ca->running = wanted;
}

static void pool_changed(void *self, size_t pool)
{
    snapshot_catch_up(self);
    deletions_follow_bounds(self, pool);
    start_or_stop(self);
}

static void *create(Cluster *cluster, const void *settings, size_t index)
{
    const CaSpec *spec = settings;
    size_t pools = cluster->spec->pool_count;
    ClusterAutoscaler *ca = alloc_zeroed(1, sizeof *ca);
    *ca = (ClusterAutoscaler){
        .cluster = cluster,
        .index = index,
        .spec = spec,
        .flags = &spec->flags,
        .rules = release_rules(spec->release, spec->patch),
        .has_expendable = cluster->lowest_priority < spec->flags.expendable_cutoff,
        .pools = alloc_zeroed(pools, sizeof(CaPool)),
        .shapes = alloc_zeroed(cluster->spec->shape_count, sizeof(CaShape)),
        .budgets = alloc_zeroed(cluster->spec->budget_count, sizeof(CaBudget)),
        .scanned_at = LONG_AGO,
        .next_deletion_step = NEVER,
        .changed = true,
        .options = alloc_zeroed(pools, sizeof(ExpansionOption)),
        .similar = alloc_zeroed(pools, sizeof(size_t)),
    };
    for (size_t i = 0; i < cluster->spec->kind_count; i++)
        ca->has_hard_spread |= cluster->spec->kinds[i].has_hard_spread;
    snapshot_classify_kinds(ca);
    snapshot_catch_up(ca);
    start_or_stop(ca);
    return ca;
}

static void destroy(void *self)
{
    ClusterAutoscaler *ca = self;
    for (size_t i = 0; i < ca->cluster->spec->shape_count; i++)
        free(ca->shapes[i].rooms.branches.items);
    for (size_t i = 0; i < LENGTH(ca->eligible); i++)
        free(ca->eligible[i].items);
    spread_free(&ca->spread);
    void *arrays[] = {
        ca->passes.items,  ca->classes,        ca->cursors.items,    ca->cursor_moves.items,
        ca->pools,         ca->shapes,         ca->budgets,          ca->nodes.items,
        ca->groups.items,  ca->settled.items,  ca->placements.items, ca->hints.items,
        ca->batches.items, ca->unhelped.items, ca->bins.items,       ca->bin_placements.items,
        ca->options,       ca->similar,        ca->movers.items,     ca->unneeded.items,
    };
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
    free(ca);
}

static bool unhelped_are_new(ClusterAutoscaler *ca)
{
    return awaits(ca, ca->oldest_unhelped + NEW_POD_BUFFER) ||
           (ca->oldest_unhelped_gpu != NEVER &&
            awaits(ca, ca->oldest_unhelped_gpu + NEW_GPU_POD_BUFFER));
}

/* False ends the loop. */
static bool help_pending_pods(ClusterAutoscaler *ca)
{
    Count most_nodes = ca->flags->max_nodes_total;
    ca->in_cool_down = false;
    unhelped_find(ca);
    if (ca->unhelped.count == 0 || (most_nodes > 0 && totals_ready_nodes(ca) >= most_nodes))
        return true;
    ca->in_cool_down = unhelped_are_new(ca);
    if (ca->in_cool_down)
        return true;
    return scale_up(ca) == SCALE_UP_NO_OPTION || !ca->rules.scale_up_ends_loop;
}

static void run_loop(ClusterAutoscaler *ca)
{
    if (!orders_settle(ca) || !help_pending_pods(ca))
        return;
    unneeded_find(ca);
    scale_down(ca);
    soft_taints_update(ca);
    if (ca->flags->enforce_min_size)
        raise_to_minimums(ca);
}

/* The first loop from `moment` on that could differ from the last. */
static Seconds next_useful_loop(const ClusterAutoscaler *ca, Seconds moment)
{
    if (!ca->changed && ca->revision == ca->cluster->revision)
        moment = GREATER(moment, ca->quiet_until);
    return next_tick(ca->loop_phase, ca->flags->scan_interval, moment);
}

/* With frequent loops, a new unschedulable pod calls for one at once. */
static Seconds next_extra_loop(const ClusterAutoscaler *ca)
{
    bool refused = ca->flags->frequent_loops && ca->new_refusals != ca->cluster->new_refusals;
    return refused ? ca->cluster->now : ca->extra_loop_at;
}

static Seconds due(const void *self)
{
    const ClusterAutoscaler *ca = self;
    if (!ca->running)
        return ca->next_deletion_step;
    Seconds regular = next_useful_loop(ca, ca->cluster->now + 1), extra = next_extra_loop(ca);
    return LESSER(LESSER(regular, extra), ca->next_deletion_step);
}

static bool scan(void *self)
{
    ClusterAutoscaler *ca = self;
    Seconds now = ca->cluster->now;
    if (!ca->running || ca->scanned_at == now)
        return false;
    if (next_extra_loop(ca) <= now) {
        ca->loop_phase = now;
        ca->extra_loop_at = NEVER;
        ca->new_refusals = ca->cluster->new_refusals;
    }
    ca->scanned_at = now;
    if (next_useful_loop(ca, now) > now)
        return false;
    ca->changed = false;
    ca->revision = ca->cluster->revision;
    ca->quiet_until = NEVER;
    ca->loops++;
    snapshot_catch_up(ca);
    run_loop(ca);
    snapshot_discard(ca);
    if (ca->flags->frequent_loops && (ca->last_scale_up == now || ca->last_deletion == now))
        ca->extra_loop_at = now + 1;
    return true;
}

static bool delete_nodes(void *self)
{
    ClusterAutoscaler *ca = self;
    if (ca->cluster->now < ca->next_deletion_step)
        return false;
    snapshot_catch_up(ca);
    deletions_step(ca);
    return true;
}

const NodeAutoscalerType CLUSTER_AUTOSCALER = {
    .name = "cluster-autoscaler",
    .stay_reasons = CA_STAY_REASONS,
    .stay_reason_count = CA_STAY_COUNT,
    .create = create,
    .free = destroy,
    .due = due,
    .turns = {[TURN_AFTER_SCHEDULING] = scan, [TURN_AFTER_ROWS] = delete_nodes},
    .pool_changed = pool_changed,
    .explain_wait = ca_explain_wait,
};
