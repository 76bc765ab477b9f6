/* Orders for nodes, the machines that do not arrive, and the backoff of a pool that fails. */
#include "models/cluster/loop.h"

/* The backoff doubles only for a failure that comes after the last one ran out. */
static void back_off(Cluster *cluster, size_t index, NodeChangeKind cause)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    NodePool *pool = &cluster->pools[index];
    Backoff *backoff = &pool->backoff;
    if (backoff->until == LONG_AGO)
        backoff->duration = flags->initial_backoff;
    else if (!pool_is_backed_off(cluster, pool))
        backoff->duration = LESSER(2 * backoff->duration, flags->max_backoff);
    backoff->until = cluster->now + backoff->duration;
    backoff->last_failure = cluster->now;
    cluster->changed = true;
    pool_note(cluster, index, pool_target(pool),
              (NodeChange){.kind = cause, .moment = backoff->until});
}

static void age_backoff(Cluster *cluster, Backoff *backoff)
{
    if (backoff->until == LONG_AGO)
        return;
    cluster_awaits(cluster, backoff->until + 1);
    if (!cluster_awaits(cluster, backoff->last_failure + cluster->spec->flags.backoff_reset + 1))
        backoff->until = LONG_AGO;
}

bool orders_place(Cluster *cluster, size_t pool, Count count, NodeChange cause)
{
    NodePool *owner = &cluster->pools[pool];
    if (owner->supply == SUPPLY_REFUSES) {
        back_off(cluster, pool, POOL_REFUSED);
        return false;
    }
    Count from = pool_target(owner);
    pool_order_nodes(cluster, pool, count);
    owner->order_due = cluster->now + owner->spec->options.provision_time;
    owner->last_scale_up = cluster->last_scale_up = cluster->now;
    pool_note(cluster, pool, from, cause);
    return true;
}

bool pool_has_upcoming(const Cluster *cluster, const NodePool *pool)
{
    if (cluster->rules.late_orders_withdrawn &&
        (pool->order_due == NEVER || pool_is_backed_off(cluster, pool)))
        return false;
    return pool->bounds.autoscaled;
}

typedef bool NodeTest(const ClusterNode *node);

static bool is_on_order(const ClusterNode *node)
{
    return node->phase == NODE_ON_ORDER;
}

static bool is_overdue(const ClusterNode *node)
{
    return node->overdue;
}

static bool has_failed(const ClusterNode *node)
{
    return node->supply == SUPPLY_FAILS;
}

static bool has_no_machine(const ClusterNode *node)
{
    return node->supply == SUPPLY_IGNORES || node->supply == SUPPLY_REFUSES;
}

/* Takes such nodes off the target, as far as the pool's minimum. False when there was none. */
static bool give_up(Cluster *cluster, size_t index, NodeTest *test, NodeChangeKind cause)
{
    NodePool *pool = &cluster->pools[index];
    Count from = pool_target(pool);
    for (size_t slot = pool->nodes.count; slot > 0 && pool_target(pool) > pool->bounds.min; slot--)
        if (test(cluster_node(cluster, pool->nodes.items[slot - 1])))
            node_remove(cluster, pool->nodes.items[slot - 1]);
    if (pool_target(pool) == from)
        return false;
    pool_note(cluster, index, from, (NodeChange){.kind = cause});
    return true;
}

typedef struct {
    Count failed, absent;
} Trouble;

/* A machine's time runs from the first loop that sees it. */
static Trouble watch_machines(Cluster *cluster, NodePool *pool)
{
    Trouble trouble = {0};
    Count waiting = pool_target(pool) - pool->ready;
    for (size_t slot = pool->nodes.count; waiting > 0; slot--) {
        ClusterNode *node = cluster_node(cluster, pool->nodes.items[slot - 1]);
        if (!is_on_order(node))
            continue;
        waiting--;
        trouble.failed += has_failed(node);
        trouble.absent += has_no_machine(node);
        if (has_no_machine(node) || node->overdue)
            continue;
        node->first_seen = LESSER(node->first_seen, cluster->now);
        node->overdue =
            !cluster_awaits(cluster, node->first_seen + pool->spec->options.provision_time + 1);
        pool->overdue += node->overdue;
    }
    return trouble;
}

static void close_order(Cluster *cluster, size_t index, bool failed)
{
    NodePool *pool = &cluster->pools[index];
    if (pool_target(pool) == pool->ready + pool->overdue)
        pool->order_due = NEVER;
    if (pool->order_due == NEVER || (!failed && cluster_awaits(cluster, pool->order_due + 1)))
        return;
    pool->order_due = NEVER;
    back_off(cluster, index, failed ? POOL_REFUSED : POOL_TIMED_OUT);
    if (!failed && cluster->rules.late_orders_withdrawn)
        give_up(cluster, index, is_on_order, NODES_GIVEN_UP);
}

static bool settle_pool(Cluster *cluster, size_t index)
{
    NodePool *pool = &cluster->pools[index];
    bool goes_on = true;
    age_backoff(cluster, &pool->backoff);
    Trouble trouble = watch_machines(cluster, pool);
    close_order(cluster, index, trouble.failed > 0);
    if (pool->overdue > 0)
        give_up(cluster, index, is_overdue, NODES_GIVEN_UP);
    if (trouble.failed > 0 && give_up(cluster, index, has_failed, NODES_FAILED))
        goes_on = !cluster->rules.failed_machine_ends_loop;

    /* A wrong size is noticed by the loop after the change, and mended if it lasts. */
    Seconds noticed = pool->resized_at + cluster->spec->flags.scan_interval;
    if (trouble.absent > 0 &&
        !cluster_awaits(cluster, noticed + pool->spec->options.provision_time + 1) &&
        give_up(cluster, index, has_no_machine, NODES_GIVEN_UP))
        goes_on = false;
    return goes_on;
}

bool orders_settle(Cluster *cluster)
{
    bool goes_on = true;
    for (size_t pool = 0; pool < cluster->spec->pool_count; pool++)
        if (cluster->pools[pool].bounds.autoscaled && !settle_pool(cluster, pool))
            goes_on = false;
    return goes_on;
}
