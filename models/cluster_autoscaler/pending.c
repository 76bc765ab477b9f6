/* Which pods the nodes that are there or on order cannot hold. */
#include "models/cluster_autoscaler/loop.h"

#include "models/common/sort.h"

/* Pods on nodes in deletion will want a node soon, and count as the oldest. */
static void list_drained_pods(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->cluster->cordoned.count; i++) {
        const ClusterNode *node = cluster_node(ca->cluster, ca->cluster->cordoned.items[i]);
        for (size_t at = 0; owns_pool(ca, node->pool) && at < node->residents.count; at++) {
            const Resident *resident = &node->residents.items[at];
            Count count = resident->count - resident->terminating;
            int64_t serial = INT64_MIN + (int64_t)ca->batches.count;
            if (count > 0 && !is_expendable(ca, cluster_group(ca->cluster, resident->group)->spec))
                VECTOR_ADD(ca->batches, (PendingBatch){resident->group, count, LONG_AGO, serial});
        }
    }
}

/* The position after the pods that were created with the one at `first`. */
static size_t end_of_batch(const PodGroup *group, size_t first)
{
    size_t low = first + 1, high = group->pods.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (group->pods.items[middle].created == group->pods.items[first].created)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void list_pending_pods(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->cluster->queue.count; i++) {
        size_t index = ca->cluster->queue.items[i];
        const PodGroup *group = cluster_group(ca->cluster, index);
        if (is_expendable(ca, group->spec))
            continue;
        for (size_t first = group->bound, end; first < group->pods.count; first = end) {
            const ClusterPod *pod = &group->pods.items[first];
            end = end_of_batch(group, first);
            VECTOR_ADD(ca->batches,
                       (PendingBatch){index, (Count)(end - first), pod->created, pod->serial});
        }
    }
}

static int compare_batches(const void *left, const void *right, void *cluster)
{
    const PendingBatch *a = left, *b = right;
    Count first = cluster_group(cluster, a->group)->spec->priority;
    Count second = cluster_group(cluster, b->group)->spec->priority;
    if (first != second)
        return first > second ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void add_unhelped(ClusterAutoscaler *ca, const PendingBatch *batch, Count count)
{
    const PodGroup *group = cluster_group(ca->cluster, batch->group);
    Count *unhelped = &ca->groups.items[batch->group].unhelped;
    Seconds delay = GREATER(ca->flags->new_pod_delay, ca->spec->kinds[group->kind].scale_up_delay);
    if (awaits(ca, batch->created + delay + 1))
        return;
    if (*unhelped == 0)
        VECTOR_ADD(ca->unhelped, (Unhelped){.group = batch->group});
    *unhelped += count;
    ca->oldest_unhelped = LESSER(ca->oldest_unhelped, batch->created);
    if (group->spec->requests.of[RESOURCE_GPU] > 0)
        ca->oldest_unhelped_gpu = LESSER(ca->oldest_unhelped_gpu, batch->created);
}

void unhelped_find(ClusterAutoscaler *ca)
{
    for (size_t i = 0; i < ca->unhelped.count; i++)
        ca->groups.items[ca->unhelped.items[i].group].unhelped = 0;
    ca->unhelped.count = ca->batches.count = 0;
    ca->oldest_unhelped = ca->oldest_unhelped_gpu = NEVER;
    if (ca->has_hard_spread)
        snapshot_count_upcoming(ca);
    list_drained_pods(ca);
    list_pending_pods(ca);
    if (ca->batches.count == 0)
        return;

    sort_with(ca->batches.items, ca->batches.count, sizeof(PendingBatch), compare_batches,
              ca->cluster);
    snapshot_prepare(ca);
    snapshot_show_upcoming(ca, true);
    for (size_t i = 0; i < ca->batches.count; i++) {
        const PendingBatch *batch = &ca->batches.items[i];

        /* Once one pod of a group finds no place, the rest are not tried. */
        int64_t *refused_loop = &ca->groups.items[batch->group].refused_loop;
        Count left = *refused_loop == ca->loops
                         ? batch->count
                         : snapshot_place(ca, batch->group, batch->count, NULL);
        if (left == 0)
            continue;
        *refused_loop = ca->loops;
        add_unhelped(ca, batch, left);
    }
    snapshot_show_upcoming(ca, false);
}
