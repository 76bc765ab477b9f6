/* The life of nodes, from order to removal, and the changes that a pool undergoes from outside. */
#include "models/cluster/internal.h"

#include <math.h>
#include <string.h>

/* The scheduler counts every pod, and the autoscaler only those that it can see. */
static Room node_room(const NodePool *pool, const ClusterNode *node, bool for_scheduler)
{
    Room room = ROOM_CLOSED;
    if (node->phase != NODE_READY)
        return room;
    room.free = resources_less(pool_room(pool->spec), for_scheduler ? &node->used : &node->visible);
    if (!for_scheduler)
        return room;
    double spare = resources_share(&room.free, &pool->spec->allocatable, RESOURCE_CPU) +
                   resources_share(&room.free, &pool->spec->allocatable, RESOURCE_MEMORY);
    room.spare[node->soft_tainted] = (int32_t)(spare * SPARE_SCALE) + 1;
    return room;
}

static void index_node(RoomIndex *index, const NodePool *pool, const ClusterNode *node)
{
    if (index->stale)
        return;
    Room room = node_room(pool, node, index == &pool->rooms);
    room_set(index, node->slot, &room);
}

void node_reindex(Cluster *cluster, const ClusterNode *node)
{
    NodePool *pool = &cluster->pools[node->pool];
    cluster->changed = true;
    cluster->settled.items[node_id(cluster, node)] = false;
    index_node(&pool->rooms, pool, node);
    index_node(&pool->scratch, pool, node);
}

void pool_reindex(Cluster *cluster, const NodePool *pool, RoomIndex *index)
{
    if (!index->stale)
        return;
    Room *rooms = room_index_begin(index, pool->nodes.count);
    for (size_t slot = 0; slot < pool->nodes.count; slot++)
        rooms[slot] =
            node_room(pool, cluster_node(cluster, pool->nodes.items[slot]), index == &pool->rooms);
    room_index_finish(index);
}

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
    VECTOR_ADD(cluster->settled, false);
    return (NodeId)cluster->nodes.count - 1;
}

static void expect_node(Cluster *cluster, NodePool *pool, ClusterNode *node)
{
    node->supply = pool->supply;
    node->joins_at =
        pool->supply == SUPPLY_DELIVERS ? cluster->now + pool->spec->ready_after : NEVER;
    pool->next_join = LESSER(pool->next_join, node->joins_at);
    cluster->next_join = LESSER(cluster->next_join, node->joins_at);
    cluster->changed = true;
}

void pool_order_nodes(Cluster *cluster, size_t pool, Count count)
{
    NodePool *owner = &cluster->pools[pool];
    for (Count i = 0; i < count; i++) {
        NodeId id = take_vacant_node(cluster);
        ClusterNode *node = cluster_node(cluster, id);
        *node = (ClusterNode){
            .phase = NODE_ON_ORDER,
            .pool = pool,
            .slot = owner->nodes.count,
            .serial = cluster->nodes_made++,
            .residents = {node->residents.items, 0, node->residents.capacity},
            .last_guest = -1,
            .verdict = {.reason = STAY_ON_ORDER, .utilization = NAN, .unneeded_since = NEVER},
            .number = ++owner->made,
            .first_seen = NEVER,
        };
        expect_node(cluster, owner, node);
        VECTOR_ADD(owner->nodes, id);
        VECTOR_ADD(cluster->by_age, id);
        cluster->staying[STAY_ON_ORDER]++;
    }
    owner->rooms.stale |= owner->nodes.count > owner->rooms.leaves;
    owner->scratch.stale |= owner->nodes.count > owner->scratch.leaves;
    owner->resized_at = cluster->now;
}

static void join(Cluster *cluster, NodePool *pool, ClusterNode *node)
{
    node->phase = NODE_READY;
    pool->overdue -= node->overdue;
    node->overdue = false;
    pool->ready++;
    cluster->ready_nodes++;
    cluster->openings++;
    node_set_reason(cluster, node, pool->bounds.autoscaled ? STAY_NOT_JUDGED : STAY_FIXED_POOL);
    node_reindex(cluster, node);
}

static void note_ready(Cluster *cluster, size_t pool, NodeChangeKind kind, Count before)
{
    Count ready = cluster->pools[pool].ready;
    if (ready != before)
        VECTOR_ADD(cluster->node_changes, (NodeChange){kind, pool, before, ready});
}

void node_join_due(Cluster *cluster)
{
    cluster->next_join = NEVER;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        NodePool *pool = &cluster->pools[i];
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

void node_taint(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    node->phase = NODE_TAINTED;
    node->evicted = 0;
    node->next_step = cluster->now + cluster->spec->flags.delete_delay_after_taint;
    cluster->next_deletion_step = LESSER(cluster->next_deletion_step, node->next_step);
    cluster->pools[node->pool].deleting++;
    VECTOR_ADD(cluster->deleting, id);
    node_set_reason(cluster, node, STAY_BEING_DELETED);
    node_reindex(cluster, node);
}

void node_untaint(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    node->phase = NODE_READY;
    node->verdict.unneeded_since = NEVER;
    cluster->pools[node->pool].deleting--;
    strike(&cluster->deleting, id);
    cluster->openings++;
    node_set_reason(cluster, node, STAY_NOT_JUDGED);
    node_reindex(cluster, node);
}

void node_set_soft_taint(Cluster *cluster, ClusterNode *node, bool tainted)
{
    if (tainted && !node->soft_tainted)
        VECTOR_ADD(cluster->soft_tainted, node_id(cluster, node));
    if (!tainted && node->soft_tainted)
        strike(&cluster->soft_tainted, node_id(cluster, node));
    node->soft_tainted = tainted;
    node_reindex(cluster, node);
}

void node_remove(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    NodePool *pool = &cluster->pools[node->pool];
    pool->rooms.stale = pool->scratch.stale = true;
    node_set_soft_taint(cluster, node, false);
    if (node->phase > NODE_READY)
        node_untaint(cluster, id);
    if (node->phase == NODE_READY) {
        node_lose_pods(cluster, id);
        pool->ready--;
        cluster->ready_nodes--;
    }
    pool->overdue -= node->overdue;
    pool->resized_at = cluster->now;
    VECTOR_REMOVE(pool->nodes, node->slot);
    for (size_t slot = node->slot; slot < pool->nodes.count; slot++)
        cluster_node(cluster, pool->nodes.items[slot])->slot = slot;
    strike(&cluster->by_age, id);
    VECTOR_ADD(cluster->vacant, id);
    cluster->staying[node->verdict.reason]--;
    node->phase = NODE_GONE;
    cluster->changed = true;
}

/* Gives up the nodes that matter least: those in deletion, then the newest. */
static void shrink(Cluster *cluster, size_t index, Count target)
{
    NodePool *pool = &cluster->pools[index];
    for (size_t i = cluster->deleting.count; i > 0 && pool_target(pool) > target; i--)
        if (cluster_node(cluster, cluster->deleting.items[i - 1])->pool == index)
            node_remove(cluster, cluster->deleting.items[i - 1]);
    while (pool_target(pool) > target)
        node_remove(cluster, pool->nodes.items[pool->nodes.count - 1]);
}

/* Calls off the deletions that the pool's bounds no longer allow. */
static void spare_nodes(Cluster *cluster, size_t index)
{
    const NodePool *pool = &cluster->pools[index];
    for (size_t i = cluster->deleting.count; i > 0; i--) {
        NodeId id = cluster->deleting.items[i - 1];
        bool allowed =
            pool->bounds.autoscaled && pool_target(pool) - pool->deleting >= pool->bounds.min;
        if (cluster_node(cluster, id)->pool == index && !allowed)
            node_untaint(cluster, id);
    }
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
    spare_nodes(cluster, pool);
    if (target != from)
        pool_note(cluster, pool, from, (NodeChange){.kind = NODES_RESIZED});
}

void cluster_bound_pool(Cluster *cluster, size_t pool, PoolBounds bounds)
{
    cluster->pools[pool].bounds = bounds;
    cluster->changed = true;
    cluster_resize_pool(cluster, pool, pool_target(&cluster->pools[pool]));
    autoscaler_follow_pools(cluster);
}

void cluster_lose_nodes(Cluster *cluster, size_t pool, Count count)
{
    NodePool *owner = &cluster->pools[pool];
    Count before = owner->ready;
    for (size_t slot = 0; slot < owner->nodes.count && before - owner->ready < count;) {
        NodeId id = owner->nodes.items[slot];
        if (cluster_node(cluster, id)->phase == NODE_ON_ORDER)
            slot++;
        else
            node_remove(cluster, id);
    }
    pool_order_nodes(cluster, pool, before - owner->ready);
    note_ready(cluster, pool, NODES_LOST, before);
}

void cluster_set_supply(Cluster *cluster, size_t pool, Supply supply)
{
    NodePool *owner = &cluster->pools[pool];
    owner->supply = supply;
    cluster->changed = true;
    if (supply != SUPPLY_DELIVERS)
        return;
    for (size_t slot = 0; slot < owner->nodes.count; slot++) {
        ClusterNode *node = cluster_node(cluster, owner->nodes.items[slot]);
        if (node->supply != SUPPLY_DELIVERS)
            expect_node(cluster, owner, node);
    }
}
