/* The cluster as the autoscaler's trials leave it: a second index of each shape's room, changed in
 * place and put back when the loop ends. */
#include "models/cluster_autoscaler/loop.h"

#include <math.h>
#include <string.h>

static const CaNode NEW_NODE = {.serial = -1,
                                .last_placement = -1,
                                .first_seen = NEVER,
                                .utilization = NAN,
                                .unneeded_since = NEVER};

const CaNode *snapshot_node(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    bool known = (size_t)node_id(ca->cluster, node) < ca->nodes.count &&
                 ca_node(ca, node)->serial == node->serial;
    return known ? ca_node(ca, node) : &NEW_NODE;
}

Resources visible_requests(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    Resources visible = node->used;
    for (size_t i = 0; ca->has_expendable && i < node->residents.count; i++) {
        const PodKind *kind = cluster_group(ca->cluster, node->residents.items[i].group)->spec;
        if (is_expendable(ca, kind))
            resources_add(&visible, &kind->requests, -node->residents.items[i].count);
    }
    return visible;
}

Resources snapshot_load(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    Resources load = ca_node(ca, node)->visible;
    const Placement *placements = ca->placements.items;
    for (int32_t at = ca_node(ca, node)->last_placement; at >= 0; at = placements[at].previous)
        resources_add(&load, &cluster_group(ca->cluster, placements[at].group)->spec->requests,
                      placements[at].count);
    return load;
}

static Room open_room(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    Resources load = snapshot_load(ca, node);
    return (Room){resources_less(shape_room(node_shape(ca->cluster, node)), &load), {-1, -1}};
}

static Room usual_room(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    return node->phase == NODE_READY && !ca_node(ca, node)->drained ? open_room(ca, node)
                                                                    : ROOM_CLOSED;
}

static bool index_is_current(const ClusterAutoscaler *ca, size_t shape)
{
    const ShapeState *nodes = &ca->cluster->shapes[shape];
    return ca->shapes[shape].removals == nodes->removals &&
           ca->shapes[shape].rooms.leaves >= nodes->nodes.count;
}

static void reindex(ClusterAutoscaler *ca, const ClusterNode *node)
{
    if (node->phase == NODE_GONE || !index_is_current(ca, node->shape))
        return;
    Room room = usual_room(ca, node);
    room_set(&ca->shapes[node->shape].rooms, node->slot, &room);
}

void snapshot_catch_up(ClusterAutoscaler *ca)
{
    while (ca->groups.count < ca->cluster->groups.count)
        VECTOR_ADD(ca->groups, (CaGroup){.last_placement = -1});
    while (ca->nodes.count < ca->cluster->nodes.count) {
        VECTOR_ADD(ca->nodes, NEW_NODE);
        VECTOR_ADD(ca->settled, false);
    }
    for (NodeId id; (id = cluster_next_touched(ca->cluster, ca->index)) != NO_NODE;) {
        const ClusterNode *node = cluster_node(ca->cluster, id);
        CaNode *own = &ca->nodes.items[id];
        if (own->serial != node->serial)
            *own = NEW_NODE;
        own->serial = node->serial;
        own->visible = visible_requests(ca, node);
        ca->settled.items[id] = false;
        reindex(ca, node);
    }
}

void snapshot_remove_node(ClusterAutoscaler *ca, NodeId id)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    CaShape *shape = &ca->shapes[node->shape];
    if (index_is_current(ca, node->shape)) {
        room_remove(&shape->rooms, node->slot, ca->cluster->shapes[node->shape].nodes.count);
        shape->removals++;
    }
    node_remove(ca->cluster, id);
}

/* Until a trial has placed a pod, only expendable pods make it differ from the scheduler's. */
static void rebuild_index(ClusterAutoscaler *ca, size_t shape)
{
    const NodeIds *nodes = &ca->cluster->shapes[shape].nodes;
    RoomIndex *index = &ca->shapes[shape].rooms;
    ca->shapes[shape].removals = ca->cluster->shapes[shape].removals;
    if (!ca->has_expendable && ca->placements.count == 0) {
        const RoomIndex *schedulers = shape_index(ca->cluster, shape);
        room_index_begin(index, schedulers->leaves);
        memcpy(index->branches.items, schedulers->branches.items,
               index->branches.count * sizeof(Room));
        return;
    }
    Room *rooms = room_index_begin(index, nodes->count);
    for (size_t slot = 0; slot < nodes->count; slot++)
        rooms[slot] = usual_room(ca, cluster_node(ca->cluster, nodes->items[slot]));
    room_index_finish(index);
}

void snapshot_prepare(ClusterAutoscaler *ca)
{
    snapshot_catch_up(ca);
    ca->snapshots++;
    ca->cursor_moves.count = 0;
    while (ca->cursors.count < ca->class_count * ca->cluster->shapes_in_use.count)
        VECTOR_ADD(ca->cursors, (FitCursor){0});
    for (size_t i = 0; i < ca->cluster->shapes_in_use.count; i++) {
        size_t shape = ca->cluster->shapes_in_use.items[i];
        if (!index_is_current(ca, shape))
            rebuild_index(ca, shape);
    }
}

static void set_open(ClusterAutoscaler *ca, const ClusterNode *node, bool open)
{
    Room room = open ? open_room(ca, node) : ROOM_CLOSED;
    room_set(&ca->shapes[node->shape].rooms, node->slot, &room);
}

bool pool_has_upcoming(const ClusterAutoscaler *ca, size_t pool)
{
    if (ca->rules.late_orders_withdrawn &&
        (ca->pools[pool].order_due == NEVER || pool_is_backed_off(ca, pool)))
        return false;
    return scales_pool(ca, pool);
}

typedef void NodeVisit(ClusterAutoscaler *ca, const ClusterNode *node);

static void visit_upcoming(ClusterAutoscaler *ca, NodeVisit *visit)
{
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolState *pool = &ca->cluster->pools[i];
        Count waiting = pool_has_upcoming(ca, i) ? pool_target(pool) - pool->ready : 0;
        for (size_t slot = pool->nodes.count; waiting > 0; slot--) {
            const ClusterNode *node = cluster_node(ca->cluster, pool->nodes.items[slot - 1]);
            waiting -= node->phase == NODE_ON_ORDER;
            if (node->phase == NODE_ON_ORDER && !ca_node(ca, node)->overdue)
                visit(ca, node);
        }
    }
}

static void show(ClusterAutoscaler *ca, const ClusterNode *node)
{
    set_open(ca, node, true);
}

static void count_upcoming(ClusterAutoscaler *ca, const ClusterNode *node)
{
    ca->shapes[node->shape].upcoming++;
}

void snapshot_show_upcoming(ClusterAutoscaler *ca, bool shown)
{
    visit_upcoming(ca, shown ? show : reindex);
}

void snapshot_count_upcoming(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolSpec *pool = &ca->cluster->spec->pools[i];
        for (size_t at = 0; owns_pool(ca, i) && at < pool->shape_count; at++)
            ca->shapes[pool->first_shape + at].upcoming = 0;
    }
    visit_upcoming(ca, count_upcoming);
}

void snapshot_set_drained(ClusterAutoscaler *ca, const ClusterNode *node, bool drained)
{
    ca_node(ca, node)->drained = drained;
    ca->shapes[node->shape].drained += drained ? 1 : -1;
    reindex(ca, node);
}

void snapshot_discard(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->placements.count; i++) {
        const Placement *placement = &ca->placements.items[i];
        ca->groups.items[placement->group].last_placement = -1;
        ca->nodes.items[placement->node].last_placement = -1;
        if (placement->previous < 0)
            reindex(ca, cluster_node(ca->cluster, placement->node));
    }
    for (size_t i = 0; i < ca->unneeded.count; i++)
        snapshot_set_drained(ca, cluster_node(ca->cluster, ca->unneeded.items[i].node), false);
    if (ca->unneeded.count > 0) {
        PlacementList spare = ca->hints;
        ca->hints = ca->placements;
        ca->placements = spare;
    }
    ca->placements.count = ca->unneeded.count = 0;
}
