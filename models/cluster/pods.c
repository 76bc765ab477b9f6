#include "models/cluster/pods.h"

#include "models/cluster/ranking.h"

#include <stdlib.h>
#include <string.h>

Room node_room(const Cluster *cluster, const ClusterNode *node)
{
    const NodeShape *shape = node_shape(cluster, node);
    Room room = ROOM_CLOSED;
    if (node->phase != NODE_READY)
        return room;
    room.free = resources_less(shape_room(shape), &node->used);
    double spare = resources_share(&room.free, &shape->allocatable, RESOURCE_CPU) +
                   resources_share(&room.free, &shape->allocatable, RESOURCE_MEMORY);
    room.spare[node->soft_tainted] = (int32_t)(spare * SPARE_SCALE) + 1;
    return room;
}

const RoomIndex *shape_index(Cluster *cluster, size_t index)
{
    ShapeState *shape = &cluster->shapes[index];
    if (!shape->rooms.stale)
        return &shape->rooms;
    Room *rooms = room_index_begin(&shape->rooms, shape->nodes.count);
    for (size_t slot = 0; slot < shape->nodes.count; slot++)
        rooms[slot] = node_room(cluster, cluster_node(cluster, shape->nodes.items[slot]));
    room_index_finish(&shape->rooms);
    return &shape->rooms;
}

void node_touch(Cluster *cluster, ClusterNode *node)
{
    RoomIndex *index = &cluster->shapes[node->shape].rooms;
    if (!index->stale && node->phase != NODE_GONE) {
        Room room = node_room(cluster, node);
        room_set(index, node->slot, &room);
    }
    cluster->revision++;
    for (size_t i = 0; i < cluster->spec->autoscaler_count; i++)
        if (!(node->unseen & 1U << i))
            VECTOR_ADD(cluster->touched[i], node_id(cluster, node));
    node->unseen = UINT8_MAX;
}

static void note(Cluster *cluster, PodChangeKind kind, size_t group, const ClusterPod *pod)
{
    cluster->pod_event_at = cluster->now;
    if (pod->node != NO_NODE)
        cluster_node(cluster, pod->node)->pod_event_at = cluster->now;
    size_t count = cluster->pod_changes.count;
    PodChange *last = count > 0 ? &cluster->pod_changes.items[count - 1] : NULL;
    if (last && last->kind == kind && last->group == group && last->created == pod->created &&
        last->bound_at == pod->bound_at)
        last->count++;
    else
        VECTOR_ADD(cluster->pod_changes, (PodChange){kind, group, 1, pod->created, pod->bound_at});
}

/* Says that the kind's pods or replicas have changed. */
static void touch_kind(Cluster *cluster, const PodKind *kind)
{
    cluster->revision++;
    if (kind->budget != NO_BUDGET)
        cluster->budgets[kind->budget].valid_until = 0;
}

/* The position of the group's entry on the node, which is made if there is none. */
static size_t resident_of(ClusterNode *node, size_t group)
{
    for (size_t i = 0; i < node->residents.count; i++)
        if (node->residents.items[i].group == group)
            return i;
    VECTOR_ADD(node->residents, (Resident){.group = group});
    return node->residents.count - 1;
}

/* One more or one fewer pod of the group takes up room on the node. */
static void occupy(Cluster *cluster, ClusterNode *node, size_t group, Count step)
{
    const PodKind *kind = cluster_group(cluster, group)->spec;
    size_t at = resident_of(node, group);
    node->residents.items[at].count += step;
    if (node->residents.items[at].count == 0)
        VECTOR_REMOVE(node->residents, at);
    resources_add(&node->used, &kind->requests, step);
    resources_add(&node->scored, &kind->scored, step);
    if (kind->priority < cluster->highest_priority)
        node->preemptible += step;
    cluster->openings += step < 0;
    node_touch(cluster, node);
}

void pod_bind(Cluster *cluster, size_t group, NodeId id, Seconds bound_at)
{
    PodGroup *owner = cluster_group(cluster, group);
    ClusterPod *pod = &owner->pods.items[owner->bound++];
    pod->node = id;
    pod->bound_at = bound_at;
    cluster->pending--;
    touch_kind(cluster, owner->spec);
    occupy(cluster, cluster_node(cluster, id), group, 1);
    note(cluster, PODS_BOUND, group, pod);
}

/* Takes the pod at `position` off its node. The caller then drops it from the group. */
static void release(Cluster *cluster, size_t group, size_t position, PodChangeKind why,
                    Seconds grace)
{
    const PodGroup *owner = cluster_group(cluster, group);
    const ClusterPod *pod = &owner->pods.items[position];
    ClusterNode *node = cluster_node(cluster, pod->node);
    note(cluster, why, group, pod);
    touch_kind(cluster, owner->spec);
    if (grace == 0) {
        occupy(cluster, node, group, -1);
        return;
    }
    size_t at = resident_of(node, group);
    node->residents.items[at].terminating++;
    VECTOR_ADD(cluster->terminations, (Termination){cluster->now + grace, pod->node, group});
    cluster->next_termination = LESSER(cluster->next_termination, cluster->now + grace);
}

void pod_displace(Cluster *cluster, size_t group, size_t position, PodChangeKind why, Seconds grace)
{
    PodGroup *owner = cluster_group(cluster, group);
    if ((Count)owner->pods.count == owner->replicas)
        VECTOR_ADD(cluster->to_replace, group);
    release(cluster, group, position, why, grace);
    VECTOR_REMOVE(owner->pods, position);
    owner->bound--;
}

size_t pod_on_node(const PodGroup *group, NodeId id, size_t before)
{
    for (size_t at = LESSER(before, group->bound); at > 0; at--)
        if (group->pods.items[at - 1].node == id)
            return at - 1;
    return SIZE_MAX;
}

/* Ends the terminations that are due, and all those from the node `vanishing`. */
static void end_terminations(Cluster *cluster, NodeId vanishing)
{
    size_t kept = 0;
    cluster->next_termination = NEVER;
    for (size_t i = 0; i < cluster->terminations.count; i++) {
        Termination termination = cluster->terminations.items[i];
        if (termination.gone_at > cluster->now && termination.node != vanishing) {
            cluster->terminations.items[kept++] = termination;
            cluster->next_termination = LESSER(cluster->next_termination, termination.gone_at);
            continue;
        }
        ClusterNode *node = cluster_node(cluster, termination.node);
        size_t at = resident_of(node, termination.group);
        node->residents.items[at].terminating--;
        occupy(cluster, node, termination.group, -1);
    }
    cluster->terminations.count = kept;
}

void pods_finish_terminating(Cluster *cluster)
{
    end_terminations(cluster, NO_NODE);
}

void node_lose_pods(Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    if (node->residents.count > 0)
        end_terminations(cluster, id);
    while (node->residents.count > 0) {
        size_t group = node->residents.items[0].group;
        pod_displace(cluster, group, pod_on_node(cluster_group(cluster, group), id, SIZE_MAX),
                     PODS_LOST, 0);
    }
}

bool node_repels(const Cluster *cluster, const ClusterNode *node, const PodKind *kind)
{
    for (size_t i = 0; kind->repelled.count > 0 && i < node->residents.count; i++)
        if (kinds_include(kind->repelled,
                          cluster_group(cluster, node->residents.items[i].group)->kind))
            return true;
    return false;
}

static void create_pods(Cluster *cluster, size_t index)
{
    PodGroup *group = cluster_group(cluster, index);
    while ((Count)group->pods.count < group->replicas) {
        VECTOR_ADD(group->pods, (ClusterPod){cluster->pods_made++, cluster->now, NEVER, NO_NODE});
        cluster->pending++;
        cluster->tried_at = -1;
        cluster->revision++;
    }
    if (!group->queued && group_pending(group) > 0) {
        group->queued = true;
        VECTOR_ADD(cluster->queue, index);
    }
}

static void delete_ranked(Cluster *cluster, size_t index, size_t count)
{
    PodGroup *group = cluster_group(cluster, index);
    unsigned long last = ranking_cutoff(cluster, group, count);
    size_t kept = 0;
    for (size_t i = 0; i < group->bound; i++) {
        if (cluster->ranks.items[i] <= last && i - kept < count)
            release(cluster, index, i, PODS_DELETED, group->spec->stops_after);
        else
            group->pods.items[kept++] = group->pods.items[i];
    }
}

static void delete_pods(Cluster *cluster, size_t index)
{
    PodGroup *group = cluster_group(cluster, index);
    size_t kept = (size_t)group->replicas;
    while (group->pods.count > GREATER(kept, group->bound)) {
        note(cluster, PODS_DELETED, index, &group->pods.items[--group->pods.count]);
        cluster->pending--;
    }
    if (group->bound <= kept)
        return;
    if (cluster->spec->scale_in == SCALE_IN_REPLICASET && !group->spec->newest_go_first && kept > 0)
        delete_ranked(cluster, index, group->bound - kept);
    else
        for (size_t at = group->bound; at > kept; at--)
            release(cluster, index, at - 1, PODS_DELETED, group->spec->stops_after);
    group->pods.count = group->bound = kept;
}

size_t cluster_add_group(Cluster *cluster, size_t kind)
{
    size_t group = cluster->groups.count;
    VECTOR_ADD(cluster->groups,
               (PodGroup){.kind = kind, .spec = &cluster->spec->kinds[kind], .refused_at = -1});
    VECTOR_ADD(cluster->kinds[kind].groups, group);
    return group;
}

static int compare_indexes(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

/* Pods are replaced in the order of their groups, as far as the group `last`. */
static void replace_pods(Cluster *cluster, size_t last)
{
    Indexes *groups = &cluster->to_replace;
    size_t done = 0;
    if (groups->count == 0)
        return;
    qsort(groups->items, groups->count, sizeof(size_t), compare_indexes);
    while (done < groups->count && groups->items[done] <= last)
        create_pods(cluster, groups->items[done++]);
    groups->count -= done;
    memmove(groups->items, groups->items + done, groups->count * sizeof(size_t));
}

void cluster_replace_pods(Cluster *cluster)
{
    replace_pods(cluster, SIZE_MAX);
}

void cluster_scale(Cluster *cluster, size_t group, Count replicas)
{
    PodGroup *owner = cluster_group(cluster, group);
    if (owner->replicas == replicas)
        return;
    replace_pods(cluster, group);
    owner->replicas = replicas;
    touch_kind(cluster, owner->spec);
    delete_pods(cluster, group);
    create_pods(cluster, group);
}

void cluster_declare(Cluster *cluster, size_t kind, Count replicas, Count failed)
{
    if (cluster->kinds[kind].replicas != replicas || cluster->kinds[kind].failed != failed)
        touch_kind(cluster, &cluster->spec->kinds[kind]);
    cluster->kinds[kind].replicas = replicas;
    cluster->kinds[kind].failed = failed;
}
