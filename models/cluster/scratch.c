/* The cluster as the autoscaler's trials leave it: each pool's second index, changed in place and
 * put back when the loop ends. A pod goes to the oldest node that passes the scheduler's filters.
 */
#include "models/cluster/loop.h"

Resources scratch_load(const Cluster *cluster, const ClusterNode *node)
{
    Resources load = node->visible;
    const Guest *guests = cluster->loop->guests.items;
    for (int32_t at = node->last_guest; at >= 0; at = guests[at].previous)
        resources_add(&load, &cluster_group(cluster, guests[at].group)->spec->requests,
                      guests[at].count);
    return load;
}

static Room open_room(const Cluster *cluster, const ClusterNode *node)
{
    Resources load = scratch_load(cluster, node);
    return (Room){resources_less(pool_room(cluster->pools[node->pool].spec), &load), {-1, -1}};
}

void scratch_prepare(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        pool_reindex(cluster, &cluster->pools[i], &cluster->pools[i].scratch);
    /* An index that was built again knows nothing of the guests. */
    for (size_t i = 0; i < cluster->loop->guests.count; i++) {
        const ClusterNode *node = cluster_node(cluster, cluster->loop->guests.items[i].node);
        if (node->phase == NODE_READY)
            scratch_open(cluster, node);
    }
}

void scratch_show_upcoming(Cluster *cluster, bool shown)
{
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        Count waiting = pool_has_upcoming(cluster, pool) ? pool_target(pool) - pool->ready : 0;
        for (size_t slot = pool->nodes.count; waiting > 0; slot--) {
            const ClusterNode *node = cluster_node(cluster, pool->nodes.items[slot - 1]);
            if (node->phase != NODE_ON_ORDER)
                continue;
            waiting--;
            (shown && !node->overdue ? scratch_open : scratch_close)(cluster, node);
        }
    }
}

bool guests_repel(const Cluster *cluster, const Guests *guests, int32_t last, const PodKind *kind)
{
    for (int32_t at = last; kind->repelled_count > 0 && at >= 0; at = guests->items[at].previous)
        if (kind_repels(kind, cluster_group(cluster, guests->items[at].group)->kind))
            return true;
    return false;
}

static bool repels(const Cluster *cluster, const ClusterNode *node, const PodKind *kind)
{
    if (kind->repelled_count == 0)
        return false;
    for (size_t i = 0; i < node->residents.count; i++) {
        const PodGroup *group = cluster_group(cluster, node->residents.items[i].group);
        if (kind_repels(kind, group->kind) && !cluster_is_expendable(cluster, group->spec))
            return true;
    }
    return guests_repel(cluster, &cluster->loop->guests, node->last_guest, kind);
}

/* The slot of the pool's oldest node that is no older than `serial`. */
static size_t slot_from(const Cluster *cluster, const NodePool *pool, int64_t serial)
{
    size_t low = 0, high = serial > 0 ? pool->nodes.count : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cluster_node(cluster, pool->nodes.items[middle])->serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The oldest node from `serial` on that takes such a pod; or null. */
static ClusterNode *first_fit(const Cluster *cluster, const PodKind *kind, int64_t serial)
{
    ClusterNode *first = NULL;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const NodePool *pool = &cluster->pools[i];
        if (kind->access[i].admission != ADMITTED)
            continue;
        size_t slot = slot_from(cluster, pool, serial);
        for (; (slot = room_find(&pool->scratch, &kind->requests, slot)) != NO_SLOT; slot++) {
            ClusterNode *node = cluster_node(cluster, pool->nodes.items[slot]);
            if (first && node->serial > first->serial)
                break;
            if (!repels(cluster, node, kind)) {
                first = node;
                break;
            }
        }
    }
    return first;
}

static int64_t search_start(const Cluster *cluster, const PodGroup *group)
{
    return group->scratch_loop == cluster->loops ? group->scratch_from : 0;
}

void scratch_survey(Cluster *cluster, size_t group)
{
    PodGroup *owner = cluster_group(cluster, group);
    const ClusterNode *node = first_fit(cluster, owner->spec, search_start(cluster, owner));
    owner->scratch_from = node ? node->serial : INT64_MAX;
    owner->scratch_loop = cluster->loops;
}

static void change_room(Cluster *cluster, const ClusterNode *node, const PodKind *kind, Count pods)
{
    RoomIndex *index = &cluster->pools[node->pool].scratch;
    Room room = *room_at(index, node->slot);
    resources_add(&room.free, &kind->requests, -pods);
    room_set(index, node->slot, &room);
}

Count scratch_place(Cluster *cluster, size_t group, Count count)
{
    const PodGroup *owner = cluster_group(cluster, group);
    const PodKind *kind = owner->spec;
    Guests *guests = &cluster->loop->guests;
    bool solitary = kind_repels(kind, owner->kind);
    for (int64_t from = search_start(cluster, owner); count > 0;) {
        ClusterNode *node = first_fit(cluster, kind, from);
        if (!node)
            break;
        const NodePool *pool = &cluster->pools[node->pool];
        Count taken = resources_times(&kind->requests, &room_at(&pool->scratch, node->slot)->free,
                                      solitary ? 1 : count);
        change_room(cluster, node, kind, taken);
        VECTOR_ADD(*guests, (Guest){group, taken, pool->nodes.items[node->slot], node->last_guest});
        node->last_guest = (int32_t)guests->count - 1;
        count -= taken;
        from = node->serial + 1;
    }
    return count;
}

void scratch_undo(Cluster *cluster, size_t count)
{
    Guests *guests = &cluster->loop->guests;
    while (guests->count > count) {
        const Guest *guest = &guests->items[--guests->count];
        ClusterNode *node = cluster_node(cluster, guest->node);
        node->last_guest = guest->previous;
        change_room(cluster, node, cluster_group(cluster, guest->group)->spec, -guest->count);
    }
}

void scratch_close(Cluster *cluster, const ClusterNode *node)
{
    room_set(&cluster->pools[node->pool].scratch, node->slot, &ROOM_CLOSED);
}

void scratch_open(Cluster *cluster, const ClusterNode *node)
{
    Room room = open_room(cluster, node);
    room_set(&cluster->pools[node->pool].scratch, node->slot, &room);
}

static void restore(Cluster *cluster, ClusterNode *node)
{
    node->last_guest = -1;
    if (node->phase == NODE_READY && !cluster->pools[node->pool].scratch.stale)
        scratch_open(cluster, node);
}

void scratch_discard(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    for (size_t i = 0; i < loop->guests.count; i++)
        if (loop->guests.items[i].previous < 0)
            restore(cluster, cluster_node(cluster, loop->guests.items[i].node));
    for (size_t i = 0; i < loop->unneeded.count; i++)
        restore(cluster, cluster_node(cluster, loop->unneeded.items[i].node));
    loop->guests.count = loop->unneeded.count = 0;
}
