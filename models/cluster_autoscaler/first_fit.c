/* Placing pods in the snapshot, and taking that back. A pod goes to the oldest node that passes the
 * filters. */
#include "models/cluster_autoscaler/loop.h"

#include <stdlib.h>
#include <string.h>

static void count_pods(ClusterAutoscaler *ca, NodeId id, size_t group, Count count)
{
    if (!ca->nodes.items[id].drained)
        spread_add_pods(&ca->spread, node_site(ca->cluster, id), group, count);
}

Spread *snapshot_spread(ClusterAutoscaler *ca, size_t group)
{
    const Cluster *cluster = ca->cluster;
    Spread *spread = &ca->spread;
    spread_begin(spread, cluster, group);
    spread_add_cluster_nodes(spread);
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        const CaShape *shape = &ca->shapes[cluster->shapes_in_use.items[i]];
        spread_add_nodes(spread, cluster->shapes_in_use.items[i], false,
                         shape->upcoming - (ca->rules.drained_nodes_leave ? shape->drained : 0));
    }
    for (size_t i = 0; i < spread->selected.count; i++) {
        size_t index = spread->selected.items[i];
        const PodGroup *selected = cluster_group(cluster, index);
        for (size_t at = 0; !is_expendable(ca, selected->spec) && at < selected->bound; at++)
            count_pods(ca, selected->pods.items[at].node, index, 1);
        const Placement *placements = ca->placements.items;
        for (int32_t at = ca->groups.items[index].last_placement; at >= 0;
             at = placements[at].previous_of_group)
            count_pods(ca, placements[at].node, index, placements[at].count);
    }
    return spread;
}

bool placements_repel(const ClusterAutoscaler *ca, const PlacementList *placements, int32_t last,
                      const PodKind *kind)
{
    for (int32_t at = last; kind->repelled.count > 0 && at >= 0;
         at = placements->items[at].previous)
        if (kinds_include(kind->repelled,
                          cluster_group(ca->cluster, placements->items[at].group)->kind))
            return true;
    return false;
}

static bool repels(const ClusterAutoscaler *ca, const ClusterNode *node, const PodKind *kind)
{
    for (size_t i = 0; i < node->residents.count; i++) {
        const PodGroup *group = cluster_group(ca->cluster, node->residents.items[i].group);
        if (kinds_include(kind->repelled, group->kind) && !is_expendable(ca, group->spec))
            return true;
    }
    return placements_repel(ca, &ca->placements, ca_node(ca, node)->last_placement, kind);
}

typedef struct {
    Resources requests;
    size_t kind;
} KindSize;

static int compare_requests(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(Resources));
}

void snapshot_classify_kinds(ClusterAutoscaler *ca)
{
    const ClusterSpec *spec = ca->cluster->spec;
    KindSize *sizes = alloc_zeroed(spec->kind_count, sizeof *sizes);
    size_t count = 0;
    ca->classes = alloc_zeroed(spec->kind_count, sizeof *ca->classes);
    for (size_t kind = 0; kind < spec->kind_count; kind++) {
        if (spec->kinds[kind].repelled.count > 0)
            ca->classes[kind] = ca->class_count++;
        else
            sizes[count++] = (KindSize){spec->kinds[kind].requests, kind};
    }
    qsort(sizes, count, sizeof *sizes, compare_requests);
    for (size_t i = 0; i < count; i++) {
        ca->class_count += i == 0 || compare_requests(&sizes[i - 1], &sizes[i]) != 0;
        ca->classes[sizes[i].kind] = ca->class_count - 1;
    }
    free(sizes);
}

/* The first slot from `slot` on with room and no pod that repels this one; or NO_SLOT. */
static inline size_t next_fit(const ClusterAutoscaler *ca, size_t shape, const PodKind *kind,
                              size_t slot)
{
    const NodeId *ids = ca->cluster->shapes[shape].nodes.items;
    while ((slot = room_find(&ca->shapes[shape].rooms, &kind->requests, slot)) != NO_SLOT &&
           kind->repelled.count > 0 && repels(ca, cluster_node(ca->cluster, ids[slot]), kind))
        slot++;
    return slot;
}

/* The same from the start, for the shape at that place among those in use. It does not look where
 * the nodes that are left are all younger than `found`, which may be null. */
static inline size_t advance_cursor(ClusterAutoscaler *ca, const PodGroup *group, size_t in_use,
                                    const ClusterNode *found)
{
    const Indexes *shapes = &ca->cluster->shapes_in_use;
    const NodeId *ids = ca->cluster->shapes[shapes->items[in_use]].nodes.items;
    size_t at = ca->classes[group->kind] * shapes->count + in_use;
    FitCursor *cursor = &ca->cursors.items[at];
    size_t from = cursor->snapshot == ca->snapshots ? cursor->slot : 0;
    if (from == NO_SLOT || (found && cluster_node(ca->cluster, ids[from])->serial > found->serial))
        return NO_SLOT;
    size_t slot = next_fit(ca, shapes->items[in_use], group->spec, from);
    if (slot != from) {
        VECTOR_ADD(ca->cursor_moves, (FitCursorMove){at, *cursor});
        *cursor = (FitCursor){slot, ca->snapshots};
    }
    return slot;
}

/* The oldest node that takes such a pod; or null. `spread` may be null. */
static const ClusterNode *first_fit(ClusterAutoscaler *ca, const PodGroup *group, Spread *spread)
{
    const ClusterNode *first = NULL;
    for (size_t at = 0; at < ca->cluster->shapes_in_use.count; at++) {
        size_t shape = ca->cluster->shapes_in_use.items[at];
        const NodeId *ids = ca->cluster->shapes[shape].nodes.items;
        if (group->spec->access[shape].admission != ADMITTED ||
            (spread && !spread_admits_shape(spread, shape)))
            continue;
        size_t slot = advance_cursor(ca, group, at, first);
        while (spread && slot != NO_SLOT && !spread_admits(spread, (Site){shape, ids[slot]}))
            slot = next_fit(ca, shape, group->spec, slot + 1);
        if (slot != NO_SLOT &&
            (!first || cluster_node(ca->cluster, ids[slot])->serial < first->serial))
            first = cluster_node(ca->cluster, ids[slot]);
    }
    return first;
}

void snapshot_look_ahead(ClusterAutoscaler *ca, size_t group)
{
    first_fit(ca, cluster_group(ca->cluster, group), NULL);
}

static void note_placement(ClusterAutoscaler *ca, const ClusterNode *node, size_t group,
                           Count count)
{
    int32_t *of_node = &ca_node(ca, node)->last_placement,
            *of_group = &ca->groups.items[group].last_placement;
    VECTOR_ADD(ca->placements,
               (Placement){group, count, node_id(ca->cluster, node), *of_node, *of_group});
    *of_node = *of_group = (int32_t)ca->placements.count - 1;
}

static void change_room(ClusterAutoscaler *ca, const ClusterNode *node, size_t group, Count pods)
{
    RoomIndex *index = &ca->shapes[node->shape].rooms;
    Room room = *room_at(index, node->slot);
    resources_add(&room.free, &cluster_group(ca->cluster, group)->spec->requests, -pods);
    room_set(index, node->slot, &room);
}

static void place(ClusterAutoscaler *ca, const ClusterNode *node, size_t group, Count count)
{
    change_room(ca, node, group, count);
    note_placement(ca, node, group, count);
}

Count snapshot_place_again(ClusterAutoscaler *ca, const Placement *hint, Count count)
{
    const PodKind *kind = cluster_group(ca->cluster, hint->group)->spec;
    const ClusterNode *node = cluster_node(ca->cluster, hint->node);
    if (node->phase != NODE_READY || kind->has_hard_spread ||
        kind->access[node->shape].admission != ADMITTED ||
        (kind->repelled.count > 0 && repels(ca, node, kind)))
        return 0;
    RoomIndex *index = &ca->shapes[node->shape].rooms;
    count = resources_times(&kind->requests, &room_at(index, node->slot)->free,
                            LESSER(count, hint->count));
    if (count > 0) {
        room_borrow(index, node->slot, &kind->requests, count);
        note_placement(ca, node, hint->group, count);
    }
    return count;
}

NodeId snapshot_place_spread(ClusterAutoscaler *ca, Spread *spread)
{
    const ClusterNode *node = first_fit(ca, cluster_group(ca->cluster, spread->group), spread);
    if (!node)
        return NO_NODE;
    place(ca, node, spread->group, 1);
    count_pods(ca, node_id(ca->cluster, node), spread->group, 1);
    return node_id(ca->cluster, node);
}

static Count place_one_by_one(ClusterAutoscaler *ca, size_t group, Count count,
                              const ClusterNode *leaving)
{
    Spread *spread = snapshot_spread(ca, group);
    if (leaving && ca->rules.trial_keeps_node)
        spread_add_nodes(spread, leaving->shape, true, 1);
    while (count > 0 && snapshot_place_spread(ca, spread) != NO_NODE)
        count--;
    return count;
}

Count snapshot_place(ClusterAutoscaler *ca, size_t group, Count count, const ClusterNode *leaving)
{
    const PodGroup *owner = cluster_group(ca->cluster, group);
    const PodKind *kind = owner->spec;
    if (kind->has_hard_spread)
        return place_one_by_one(ca, group, count, leaving);
    bool solitary = kinds_include(kind->repelled, owner->kind);
    while (count > 0) {
        const ClusterNode *node = first_fit(ca, owner, NULL);
        if (!node)
            break;
        const Room *room = room_at(&ca->shapes[node->shape].rooms, node->slot);
        Count taken = resources_times(&kind->requests, &room->free, solitary ? 1 : count);
        place(ca, node, group, taken);
        count -= taken;
    }
    return count;
}

void snapshot_undo(ClusterAutoscaler *ca, SnapshotMark mark)
{
    while (ca->cursor_moves.count > mark.cursor_moves) {
        const FitCursorMove *move = &ca->cursor_moves.items[--ca->cursor_moves.count];
        ca->cursors.items[move->at] = move->before;
    }
    PlacementList *placements = &ca->placements;
    while (placements->count > mark.placements) {
        const Placement *placement = &placements->items[--placements->count];
        ClusterNode *node = cluster_node(ca->cluster, placement->node);
        ca_node(ca, node)->last_placement = placement->previous;
        ca->groups.items[placement->group].last_placement = placement->previous_of_group;
        change_room(ca, node, placement->group, -placement->count);
    }
}
