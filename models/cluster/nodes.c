#include "models/cluster/nodes.h"

#include "models/cluster/pods.h"

#include <string.h>

void pool_note(Cluster *cluster, size_t pool, Count from, NodeChange change)
{
    change.pool = pool;
    change.from = from;
    change.to = pool_target(&cluster->pools[pool]);
    VECTOR_ADD(cluster->node_changes, change);
}

static NodeId take_vacant_node(Cluster *cluster)
{
    if (cluster->vacant.count > 0)
        return cluster->vacant.items[--cluster->vacant.count];
    VECTOR_ADD(cluster->nodes, (ClusterNode){.phase = NODE_GONE});
    VECTOR_ADD(cluster->tally, 0);
    return (NodeId)cluster->nodes.count - 1;
}

static void expect_node(Cluster *cluster, PoolState *pool, ClusterNode *node)
{
    node->supply = pool->supply;
    bool comes =
        pool->supply == SUPPLY_DELIVERS && !cluster->zone_out[node_shape(cluster, node)->zone];
    node->joins_at = comes ? cluster->now + pool->spec->ready_after : NEVER;
    pool->next_join = LESSER(pool->next_join, node->joins_at);
    cluster->next_join = LESSER(cluster->next_join, node->joins_at);
    cluster->revision++;
}

/* Where the shape stands, or would stand, in Cluster.shapes_in_use. */
static size_t place_in_use(const Cluster *cluster, size_t shape)
{
    size_t at = 0;
    while (at < cluster->shapes_in_use.count && cluster->shapes_in_use.items[at] < shape)
        at++;
    return at;
}

static void add_to_shape(Cluster *cluster, ClusterNode *node)
{
    ShapeState *shape = &cluster->shapes[node->shape];
    if (shape->nodes.count == 0) {
        size_t at = place_in_use(cluster, node->shape);
        VECTOR_INSERT(cluster->shapes_in_use, at, node->shape);
    }
    node->slot = shape->nodes.count;
    VECTOR_ADD(shape->nodes, node_id(cluster, node));
    shape->rooms.stale |= shape->nodes.count > shape->rooms.leaves;
}

static void remove_from_shape(Cluster *cluster, const ClusterNode *node)
{
    ShapeState *shape = &cluster->shapes[node->shape];
    if (!shape->rooms.stale)
        room_remove(&shape->rooms, node->slot, shape->nodes.count);
    VECTOR_REMOVE(shape->nodes, node->slot);
    for (size_t slot = node->slot; slot < shape->nodes.count; slot++)
        cluster_node(cluster, shape->nodes.items[slot])->slot = slot;
    shape->removals++;
    if (shape->nodes.count == 0) {
        size_t at = place_in_use(cluster, node->shape);
        VECTOR_REMOVE(cluster->shapes_in_use, at);
    }
}

NodeId node_order(Cluster *cluster, size_t shape)
{
    PoolState *pool = &cluster->pools[cluster->spec->shapes[shape].pool];
    NodeId id = take_vacant_node(cluster);
    ClusterNode *node = cluster_node(cluster, id);
    *node = (ClusterNode){
        .phase = NODE_ON_ORDER,
        .unseen = node->unseen,
        .pool = cluster->spec->shapes[shape].pool,
        .shape = shape,
        .serial = cluster->nodes_made++,
        .residents = {node->residents.items, 0, node->residents.capacity},
        .reason = STAY_ON_ORDER,
        .number = ++pool->made,
        .ordered_at = cluster->now,
        .pod_event_at = LONG_AGO,
    };
    expect_node(cluster, pool, node);
    add_to_shape(cluster, node);
    VECTOR_ADD(pool->nodes, id);
    VECTOR_ADD(cluster->by_age, id);
    node_count_stay(cluster, node, 1);
    node_touch(cluster, node);
    return id;
}

/* The pool's shape with the fewest nodes, in a zone that is not out if it has one. */
static size_t next_shape(const Cluster *cluster, const PoolSpec *pool)
{
    size_t best = pool->first_shape, fewest = SIZE_MAX;
    for (size_t i = pool->first_shape; i < pool->first_shape + pool->shape_count; i++) {
        const ShapeState *shape = &cluster->shapes[i];
        if (!cluster->zone_out[shape->spec->zone] && shape->nodes.count < fewest) {
            fewest = shape->nodes.count;
            best = i;
        }
    }
    return best;
}

void pool_order_nodes(Cluster *cluster, size_t pool, Count count)
{
    for (Count i = 0; i < count; i++)
        node_order(cluster, next_shape(cluster, &cluster->spec->pools[pool]));
}

static void join(Cluster *cluster, PoolState *pool, ClusterNode *node)
{
    node->phase = NODE_READY;
    pool->ready++;
    cluster->shapes[node->shape].ready++;
    cluster->ready_nodes++;
    cluster->openings++;
    node_set_reason(cluster, node, pool->bounds.autoscaled ? STAY_NOT_JUDGED : STAY_FIXED_POOL);
    node_touch(cluster, node);
}

static void note_ready(Cluster *cluster, size_t pool, NodeChangeKind kind, Count before)
{
    Count ready = cluster->pools[pool].ready;
    if (ready != before)
        VECTOR_ADD(cluster->node_changes, (NodeChange){kind, pool, before, ready});
}

void nodes_join(Cluster *cluster)
{
    cluster->next_join = NEVER;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        PoolState *pool = &cluster->pools[i];
        pool->next_join = NEVER;
        Count before = pool->ready;
        Count waiting = pool_target(pool) - pool->ready;
        for (size_t slot = pool->nodes.count; waiting > 0; slot--) {
            ClusterNode *node = cluster_node(cluster, pool->nodes.items[slot - 1]);
            if (node->phase != NODE_ON_ORDER)
                continue;
            waiting--;
            if (node->joins_at <= cluster->now)
                join(cluster, pool, node);
            else
                pool->next_join = LESSER(pool->next_join, node->joins_at);
        }
        cluster->next_join = LESSER(cluster->next_join, pool->next_join);
        note_ready(cluster, i, NODES_JOINED, before);
    }
}

static void strike(NodeIds *ids, NodeId id)
{
    size_t at = ids->count - 1;
    while (ids->items[at] != id)
        at--;
    VECTOR_REMOVE(*ids, at);
}

void node_cordon(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    node->phase = NODE_CORDONED;
    cluster->pools[node->pool].cordoned++;
    cluster->shapes[node->shape].cordoned++;
    VECTOR_ADD(cluster->cordoned, id);
    node_set_reason(cluster, node, STAY_BEING_DELETED);
    node_touch(cluster, node);
}

void node_uncordon(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    node->phase = NODE_READY;
    cluster->pools[node->pool].cordoned--;
    cluster->shapes[node->shape].cordoned--;
    strike(&cluster->cordoned, id);
    cluster->openings++;
    node_set_reason(cluster, node, STAY_NOT_JUDGED);
    node_touch(cluster, node);
}

void node_set_soft_taint(Cluster *cluster, ClusterNode *node, bool tainted)
{
    if (tainted && !node->soft_tainted)
        VECTOR_ADD(cluster->soft_tainted, node_id(cluster, node));
    if (!tainted && node->soft_tainted)
        strike(&cluster->soft_tainted, node_id(cluster, node));
    node->soft_tainted = tainted;
    node_touch(cluster, node);
}

void node_remove(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    PoolState *pool = &cluster->pools[node->pool];
    node_set_soft_taint(cluster, node, false);
    if (node->phase == NODE_CORDONED)
        node_uncordon(cluster, id);
    if (node->phase == NODE_READY) {
        node_lose_pods(cluster, id);
        pool->ready--;
        cluster->shapes[node->shape].ready--;
        cluster->ready_nodes--;
    }
    remove_from_shape(cluster, node);
    strike(&pool->nodes, id);
    strike(&cluster->by_age, id);
    VECTOR_ADD(cluster->vacant, id);
    node_count_stay(cluster, node, -1);
    node->phase = NODE_GONE;
    node_touch(cluster, node);
}

/* Gives up the nodes that matter least: those in deletion, then the newest. */
static void shrink(Cluster *cluster, size_t index, Count target)
{
    PoolState *pool = &cluster->pools[index];
    for (size_t i = cluster->cordoned.count; i > 0 && pool_target(pool) > target; i--)
        if (cluster_node(cluster, cluster->cordoned.items[i - 1])->pool == index)
            node_remove(cluster, cluster->cordoned.items[i - 1]);
    while (pool_target(pool) > target)
        node_remove(cluster, pool->nodes.items[pool->nodes.count - 1]);
}

void cluster_resize_pool(Cluster *cluster, size_t pool, Count target)
{
    const PoolBounds *bounds = &cluster->pools[pool].bounds;
    Count from = pool_target(&cluster->pools[pool]);
    if (bounds->autoscaled)
        target = GREATER(bounds->min, LESSER(target, bounds->max));
    if (target > from)
        pool_order_nodes(cluster, pool, target - from);
    shrink(cluster, pool, target);
    if (target != from)
        pool_note(cluster, pool, from, (NodeChange){.kind = NODES_RESIZED});
}

void cluster_bound_pool(Cluster *cluster, size_t pool, PoolBounds bounds)
{
    cluster->pools[pool].bounds = bounds;
    cluster->revision++;
    cluster_resize_pool(cluster, pool, pool_target(&cluster->pools[pool]));
}

void cluster_lose_nodes(Cluster *cluster, size_t pool, Count count)
{
    PoolState *owner = &cluster->pools[pool];
    Count before = owner->ready;
    for (size_t slot = 0; slot < owner->nodes.count && before - owner->ready < count;) {
        NodeId id = owner->nodes.items[slot];
        if (cluster_node(cluster, id)->phase == NODE_ON_ORDER)
            slot++;
        else
            node_remove(cluster, id);
    }
    if (owner->spec->keeps_size)
        pool_order_nodes(cluster, pool, before - owner->ready);
    note_ready(cluster, pool, NODES_LOST, before);
}

void cluster_set_supply(Cluster *cluster, size_t pool, Supply supply)
{
    PoolState *owner = &cluster->pools[pool];
    owner->supply = supply;
    cluster->revision++;

    /* The provider keeps trying for the nodes of its own target that it was refused. */
    for (size_t slot = 0; slot < owner->nodes.count; slot++) {
        ClusterNode *node = cluster_node(cluster, owner->nodes.items[slot]);
        if (node->supply == SUPPLY_REFUSES)
            expect_node(cluster, owner, node);
    }
}

static void lose_pool_in_zone(Cluster *cluster, size_t index, Domain zone)
{
    PoolState *pool = &cluster->pools[index];
    Count target = pool_target(pool), ready = pool->ready;
    for (size_t i = 0; i < pool->spec->shape_count; i++) {
        ShapeState *shape = &cluster->shapes[pool->spec->first_shape + i];
        if (shape->spec->zone != zone)
            continue;
        if (shape->ready > 0)
            VECTOR_ADD(cluster->unreachable,
                       (Unreachable){pool->spec->first_shape + i, shape->ready});
        while (shape->nodes.count > 0)
            node_remove(cluster, shape->nodes.items[shape->nodes.count - 1]);
    }
    if (pool->spec->keeps_size)
        pool_order_nodes(cluster, index, target - pool_target(pool));
    note_ready(cluster, index, NODES_LOST, ready);
}

void cluster_lose_zone(Cluster *cluster, Domain zone)
{
    cluster->zone_out[zone] = true;
    cluster->revision++;
    for (size_t pool = 0; pool < cluster->spec->pool_count; pool++)
        lose_pool_in_zone(cluster, pool, zone);
}

void cluster_delete_unreachable(Cluster *cluster, Domain zone)
{
    for (size_t i = cluster->unreachable.count; i > 0; i--)
        if (cluster->spec->shapes[cluster->unreachable.items[i - 1].shape].zone == zone)
            VECTOR_REMOVE(cluster->unreachable, i - 1);
    cluster->revision++;
}

void cluster_restore_zone(Cluster *cluster, Domain zone)
{
    cluster->zone_out[zone] = false;
    cluster_delete_unreachable(cluster, zone);
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        ClusterNode *node = cluster_node(cluster, cluster->by_age.items[i]);
        if (node->joins_at == NEVER && node->supply == SUPPLY_DELIVERS &&
            node_shape(cluster, node)->zone == zone)
            expect_node(cluster, &cluster->pools[node->pool], node);
    }
}
