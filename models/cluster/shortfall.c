/* Which pods the nodes that are there or on order cannot hold. */
#include "models/cluster/loop.h"

#include <stdlib.h>

/* Pods on nodes in deletion will want a node soon, and count as the oldest. */
static void wish_for_drained_pods(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->deleting.count; i++) {
        const ClusterNode *node = cluster_node(cluster, cluster->deleting.items[i]);
        for (size_t at = 0; at < node->residents.count; at++) {
            const Resident *resident = &node->residents.items[at];
            Count count = resident->count - resident->leaving;
            int64_t serial = INT64_MIN + (int64_t)cluster->loop->wishes.count;
            if (count > 0 &&
                !cluster_is_expendable(cluster, cluster_group(cluster, resident->group)->spec))
                VECTOR_ADD(cluster->loop->wishes, (Wish){resident->group, count, LONG_AGO, serial});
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

static void wish_for_pending_pods(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->queue.count; i++) {
        size_t index = cluster->queue.items[i];
        const PodGroup *group = cluster_group(cluster, index);
        if (cluster_is_expendable(cluster, group->spec))
            continue;
        for (size_t first = group->bound, end; first < group->pods.count; first = end) {
            const ClusterPod *pod = &group->pods.items[first];
            end = end_of_batch(group, first);
            VECTOR_ADD(cluster->loop->wishes,
                       (Wish){index, (Count)(end - first), pod->created, pod->serial});
        }
    }
}

static int compare_wishes(const void *left, const void *right, void *cluster)
{
    const Wish *a = left, *b = right;
    Count first = cluster_group(cluster, a->group)->spec->priority;
    Count second = cluster_group(cluster, b->group)->spec->priority;
    if (first != second)
        return first > second ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

static void add_shortfall(Cluster *cluster, const Wish *wish, Count count)
{
    Loop *loop = cluster->loop;
    PodGroup *group = cluster_group(cluster, wish->group);
    Seconds delay = GREATER(cluster->spec->flags.new_pod_delay, group->spec->scale_up_delay);
    if (cluster_awaits(cluster, wish->created + delay + 1))
        return;
    if (group->unhelped == 0)
        VECTOR_ADD(loop->shortfalls, (Shortfall){.group = wish->group});
    group->unhelped += count;
    loop->oldest_shortfall = LESSER(loop->oldest_shortfall, wish->created);
    if (group->spec->requests.of[RESOURCE_GPU] > 0)
        loop->oldest_gpu_shortfall = LESSER(loop->oldest_gpu_shortfall, wish->created);
}

void shortfalls_find(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    for (size_t i = 0; i < loop->shortfalls.count; i++)
        cluster_group(cluster, loop->shortfalls.items[i].group)->unhelped = 0;
    loop->shortfalls.count = loop->wishes.count = 0;
    loop->oldest_shortfall = loop->oldest_gpu_shortfall = NEVER;
    wish_for_drained_pods(cluster);
    wish_for_pending_pods(cluster);
    if (loop->wishes.count == 0)
        return;

    qsort_r(loop->wishes.items, loop->wishes.count, sizeof(Wish), compare_wishes, cluster);
    scratch_prepare(cluster);
    scratch_show_upcoming(cluster, true);
    for (size_t i = 0; i < loop->wishes.count; i++) {
        const Wish *wish = &loop->wishes.items[i];
        scratch_survey(cluster, wish->group);
        Count left = scratch_place(cluster, wish->group, wish->count);
        if (left > 0)
            add_shortfall(cluster, wish, left);
    }
    scratch_show_upcoming(cluster, false);
}
