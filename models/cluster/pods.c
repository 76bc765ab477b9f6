/* The life of pods: created by a ReplicaSet, bound to a node, removed, gone. */
#include "models/cluster/internal.h"

#include <stdlib.h>
#include <string.h>

static void note(Cluster *cluster, PodChangeKind kind, size_t group, const ClusterPod *pod)
{
    size_t count = cluster->pod_changes.count;
    PodChange *last = count > 0 ? &cluster->pod_changes.items[count - 1] : NULL;
    if (last && last->kind == kind && last->group == group && last->created == pod->created &&
        last->bound_at == pod->bound_at)
        last->count++;
    else
        VECTOR_ADD(cluster->pod_changes, (PodChange){kind, group, 1, pod->created, pod->bound_at});
}

/* Says that the kind's pods or replicas have changed. */
static void touch(Cluster *cluster, const PodKind *kind)
{
    cluster->changed = true;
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
    if (!cluster_is_expendable(cluster, kind))
        resources_add(&node->visible, &kind->requests, step);
    if (kind->priority < cluster->highest_priority)
        node->lowly += step;
    cluster->openings += step < 0;
    node_reindex(cluster, node);
}

void pod_bind(Cluster *cluster, size_t group, NodeId id, Seconds bound_at)
{
    PodGroup *owner = cluster_group(cluster, group);
    ClusterPod *pod = &owner->pods.items[owner->bound++];
    pod->node = id;
    pod->bound_at = bound_at;
    cluster->pending--;
    touch(cluster, owner->spec);
    occupy(cluster, cluster_node(cluster, id), group, 1);
    note(cluster, PODS_BOUND, group, pod);
}

/* How long a removed pod keeps its room. */
static Seconds grace_period(const Cluster *cluster, const PodKind *kind, PodChangeKind why)
{
    if (why == PODS_EVICTED)
        return LESSER(kind->stops_after, cluster->spec->flags.max_graceful_termination);
    return why == PODS_DELETED ? kind->stops_after : 0;
}

void pod_release(Cluster *cluster, size_t group, size_t position, PodChangeKind why)
{
    const PodGroup *owner = cluster_group(cluster, group);
    const ClusterPod *pod = &owner->pods.items[position];
    ClusterNode *node = cluster_node(cluster, pod->node);
    note(cluster, why, group, pod);
    touch(cluster, owner->spec);
    Seconds grace = grace_period(cluster, owner->spec, why);
    if (grace == 0) {
        occupy(cluster, node, group, -1);
        return;
    }
    size_t at = resident_of(node, group);
    node->residents.items[at].leaving++;
    VECTOR_ADD(cluster->departures, (Departure){cluster->now + grace, pod->node, group});
    cluster->next_departure = LESSER(cluster->next_departure, cluster->now + grace);
}

void pod_displace(Cluster *cluster, size_t group, size_t position, PodChangeKind why)
{
    PodGroup *owner = cluster_group(cluster, group);
    if ((Count)owner->pods.count == owner->replicas)
        VECTOR_ADD(cluster->bereaved, group);
    pod_release(cluster, group, position, why);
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

/* Ends the departures that are due, and all those from the node `vanishing`. */
static void end_departures(Cluster *cluster, NodeId vanishing)
{
    size_t kept = 0;
    cluster->next_departure = NEVER;
    for (size_t i = 0; i < cluster->departures.count; i++) {
        Departure departure = cluster->departures.items[i];
        if (departure.gone_at > cluster->now && departure.node != vanishing) {
            cluster->departures.items[kept++] = departure;
            cluster->next_departure = LESSER(cluster->next_departure, departure.gone_at);
            continue;
        }
        ClusterNode *node = cluster_node(cluster, departure.node);
        size_t at = resident_of(node, departure.group);
        node->residents.items[at].leaving--;
        occupy(cluster, node, departure.group, -1);
    }
    cluster->departures.count = kept;
}

void departures_end(Cluster *cluster)
{
    end_departures(cluster, NO_NODE);
}

void node_lose_pods(Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    if (node->residents.count > 0)
        end_departures(cluster, id);
    while (node->residents.count > 0) {
        size_t group = node->residents.items[0].group;
        pod_displace(cluster, group, pod_on_node(cluster_group(cluster, group), id, SIZE_MAX),
                     PODS_LOST);
    }
}

bool node_repels(const Cluster *cluster, const ClusterNode *node, const PodKind *kind)
{
    for (size_t i = 0; kind->repelled_count > 0 && i < node->residents.count; i++)
        if (kind_repels(kind, cluster_group(cluster, node->residents.items[i].group)->kind))
            return true;
    return false;
}

void group_tally(Cluster *cluster, const PodGroup *group, Count step)
{
    for (size_t i = 0; i < group->bound; i++)
        cluster->tally.items[group->pods.items[i].node] += step;
}

static void create_pods(Cluster *cluster, size_t index)
{
    PodGroup *group = cluster_group(cluster, index);
    while ((Count)group->pods.count < group->replicas) {
        VECTOR_ADD(group->pods, (ClusterPod){cluster->pods_made++, cluster->now, NEVER, NO_NODE});
        cluster->pending++;
        cluster->tried_at = -1;
        cluster->changed = true;
    }
    if (!group->queued && group_pending(group) > 0) {
        group->queued = true;
        VECTOR_ADD(cluster->queue, index);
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
        group_delete_ranked(cluster, index, group->bound - kept);
    else
        for (size_t at = group->bound; at > kept; at--)
            pod_release(cluster, index, at - 1, PODS_DELETED);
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

void cluster_scale(Cluster *cluster, size_t group, Count replicas)
{
    PodGroup *owner = cluster_group(cluster, group);
    if (owner->replicas == replicas)
        return;
    owner->replicas = replicas;
    touch(cluster, owner->spec);
    delete_pods(cluster, group);
    create_pods(cluster, group);
}

void cluster_declare_replicas(Cluster *cluster, size_t kind, Count replicas)
{
    if (cluster->kinds[kind].replicas != replicas)
        touch(cluster, &cluster->spec->kinds[kind]);
    cluster->kinds[kind].replicas = replicas;
}

static int compare_indexes(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

void cluster_replace_pods(Cluster *cluster)
{
    if (cluster->bereaved.count == 0)
        return;
    qsort(cluster->bereaved.items, cluster->bereaved.count, sizeof(size_t), compare_indexes);
    for (size_t i = 0; i < cluster->bereaved.count; i++)
        create_pods(cluster, cluster->bereaved.items[i]);
    cluster->bereaved.count = 0;
}
