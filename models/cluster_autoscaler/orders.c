/* Orders for nodes, the machines that do not arrive, and the backoff of a pool that fails. */
#include "models/cluster_autoscaler/loop.h"

/* The backoff doubles only for a failure that comes after the last one ran out. */
static void back_off(ClusterAutoscaler *ca, size_t index, CaCause cause)
{
    const CaFlags *flags = ca->flags;
    const PoolState *pool = &ca->cluster->pools[index];
    Backoff *backoff = &ca->pools[index].backoff;
    if (backoff->until == LONG_AGO)
        backoff->duration = flags->initial_backoff;
    else if (!pool_is_backed_off(ca, index))
        backoff->duration = LESSER(2 * backoff->duration, flags->max_backoff);
    backoff->until = ca->cluster->now + backoff->duration;
    backoff->last_failure = ca->cluster->now;
    ca->changed = true;
    pool_note(ca->cluster, index, pool_target(pool),
              (NodeChange){.kind = POOL_BACKED_OFF, .cause = cause, .moment = backoff->until});
}

static void age_backoff(ClusterAutoscaler *ca, Backoff *backoff)
{
    if (backoff->until == LONG_AGO)
        return;
    awaits(ca, backoff->until + 1);
    if (!awaits(ca, backoff->last_failure + ca->flags->backoff_reset + 1))
        backoff->until = LONG_AGO;
}

bool orders_place(ClusterAutoscaler *ca, size_t pool, Count count, NodeChange cause)
{
    const PoolState *owner = &ca->cluster->pools[pool];
    if (owner->supply == SUPPLY_REFUSES) {
        back_off(ca, pool, CA_PROVIDER_FAILED);
        return false;
    }
    Count from = pool_target(owner);
    pool_order_nodes(ca->cluster, pool, count);
    ca->pools[pool].order_due = ca->cluster->now + pool_options(ca, pool)->provision_time;
    ca->pools[pool].last_scale_up = ca->last_scale_up = ca->cluster->now;
    pool_note(ca->cluster, pool, from, cause);
    return true;
}

typedef bool NodeTest(const ClusterNode *node, const CaNode *own);

static bool is_on_order(const ClusterNode *node, const CaNode *own)
{
    (void)own;
    return node->phase == NODE_ON_ORDER;
}

static bool is_overdue(const ClusterNode *node, const CaNode *own)
{
    return node->phase == NODE_ON_ORDER && own->overdue;
}

Count pool_overdue(const ClusterAutoscaler *ca, size_t pool)
{
    const PoolState *state = &ca->cluster->pools[pool];
    Count overdue = 0, waiting = pool_target(state) - state->ready;
    for (size_t slot = state->nodes.count; waiting > 0; slot--) {
        const ClusterNode *node = cluster_node(ca->cluster, state->nodes.items[slot - 1]);
        waiting -= node->phase == NODE_ON_ORDER;
        overdue += is_overdue(node, snapshot_node(ca, node));
    }
    return overdue;
}

static bool has_failed(const ClusterNode *node, const CaNode *own)
{
    (void)own;
    return node->supply == SUPPLY_FAILS;
}

static bool has_no_machine(const ClusterNode *node, const CaNode *own)
{
    (void)own;
    return node->supply == SUPPLY_IGNORES || node->supply == SUPPLY_REFUSES;
}

/* Takes such nodes off the target, as far as `least`. False when there was none. */
static bool give_up(ClusterAutoscaler *ca, size_t index, NodeTest *test, Count least, CaCause cause)
{
    const PoolState *pool = &ca->cluster->pools[index];
    Count from = pool_target(pool);
    for (size_t slot = pool->nodes.count; slot > 0 && pool_target(pool) > least; slot--) {
        const ClusterNode *node = cluster_node(ca->cluster, pool->nodes.items[slot - 1]);
        if (test(node, ca_node(ca, node)))
            node_remove(ca->cluster, node_id(ca->cluster, node));
    }
    if (pool_target(pool) == from)
        return false;
    pool_note(ca->cluster, index, from, (NodeChange){.kind = NODES_GIVEN_UP, .cause = cause});
    return true;
}

typedef struct {
    Count failed, absent, overdue;
} MissingMachines;

/* A machine's time runs from the first loop that sees it. */
static MissingMachines watch_machines(ClusterAutoscaler *ca, size_t index)
{
    const PoolState *pool = &ca->cluster->pools[index];
    MissingMachines missing = {0};
    Count waiting = pool_target(pool) - pool->ready;
    for (size_t slot = pool->nodes.count; waiting > 0; slot--) {
        const ClusterNode *node = cluster_node(ca->cluster, pool->nodes.items[slot - 1]);
        CaNode *own = ca_node(ca, node);
        if (!is_on_order(node, own))
            continue;
        waiting--;
        if (!has_no_machine(node, own) && !own->overdue) {
            own->first_seen = LESSER(own->first_seen, ca->cluster->now);
            own->overdue =
                !awaits(ca, own->first_seen + pool_options(ca, index)->provision_time + 1);
        }
        missing.failed += has_failed(node, own);
        missing.absent += has_no_machine(node, own);
        missing.overdue += own->overdue;
    }
    return missing;
}

static void close_order(ClusterAutoscaler *ca, size_t index, MissingMachines missing)
{
    bool failed = missing.failed > 0;
    const PoolState *pool = &ca->cluster->pools[index];
    if (pool_target(pool) == pool->ready + missing.overdue)
        ca->pools[index].order_due = NEVER;
    if (ca->pools[index].order_due == NEVER ||
        (!failed && awaits(ca, ca->pools[index].order_due + 1)))
        return;
    ca->pools[index].order_due = NEVER;
    back_off(ca, index, failed ? CA_PROVIDER_FAILED : CA_TOO_LATE);
    if (!failed && ca->rules.late_orders_withdrawn)
        give_up(ca, index, is_on_order, pool->bounds.min, CA_TOO_LATE);
}

/* A target above the machines that exist is cut once it and the Ready nodes have stayed the same
 * for the provision time. A pool with no machine at all is not looked at, so its order stands for
 * good. */
static bool target_is_wrong(ClusterAutoscaler *ca, size_t index, MissingMachines missing)
{
    const PoolState *pool = &ca->cluster->pools[index];
    CaPool *own = &ca->pools[index];
    if (missing.absent == 0 || missing.absent == pool_target(pool)) {
        own->short_since = NEVER;
        return false;
    }
    if (own->short_since == NEVER || own->seen_target != pool_target(pool) ||
        own->seen_ready != pool->ready)
        own->short_since = ca->cluster->now;
    own->seen_target = pool_target(pool);
    own->seen_ready = pool->ready;
    return !awaits(ca, own->short_since + pool_options(ca, index)->provision_time + 1);
}

static bool settle_pool(ClusterAutoscaler *ca, size_t index)
{
    const PoolState *pool = &ca->cluster->pools[index];
    bool goes_on = true;
    age_backoff(ca, &ca->pools[index].backoff);
    MissingMachines missing = watch_machines(ca, index);
    bool wrong_target = target_is_wrong(ca, index, missing);
    close_order(ca, index, missing);
    if (missing.overdue > 0)
        give_up(ca, index, is_overdue, ca->flags->force_deletes_overdue ? 0 : pool->bounds.min,
                CA_TOO_LATE);
    if (missing.failed > 0 && give_up(ca, index, has_failed, 0, CA_PROVIDER_FAILED))
        goes_on = !ca->rules.failed_machine_ends_loop;
    if (wrong_target && give_up(ca, index, has_no_machine, 0, CA_TOO_LATE))
        goes_on = false;
    return goes_on;
}

bool orders_settle(ClusterAutoscaler *ca)
{
    bool goes_on = true;
    for (size_t pool = 0; pool < ca->cluster->spec->pool_count; pool++)
        if (scales_pool(ca, pool) && !settle_pool(ca, pool))
            goes_on = false;
    return goes_on;
}
