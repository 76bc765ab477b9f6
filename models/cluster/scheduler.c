#include "models/cluster/scheduler.h"

#include "models/cluster/pods.h"
#include "models/cluster/preemption.h"
#include "models/cluster/scoring.h"
#include "models/common/sort.h"

#include <stdlib.h>

Scheduler *scheduler_new(const ClusterSpec *spec)
{
    Scheduler *scheduler = alloc_zeroed(1, sizeof *scheduler);
    for (size_t i = 0; i < spec->kind_count; i++)
        scheduler->has_stand_ins |=
            !resources_fit(&spec->kinds[i].scored, &spec->kinds[i].requests);
    return scheduler;
}

void scheduler_free(Scheduler *scheduler)
{
    spread_free(&scheduler->spread);
    domains_free(&scheduler->zone_pods);
    domains_free(&scheduler->seen);
    for (size_t i = 0; i < scheduler->term_pods.count; i++)
        domains_free(&scheduler->term_pods.items[i]);
    free(scheduler->term_pods.items);
    free(scheduler->crowding.items);
    free(scheduler->candidates.items);
    free(scheduler->barred.items);
    free(scheduler);
}

/* Compares two groups by their oldest pending pods. */
static int compare_turns(const void *left, const void *right, void *cluster)
{
    const PodGroup *a = cluster_group(cluster, *(const size_t *)left);
    const PodGroup *b = cluster_group(cluster, *(const size_t *)right);
    if (a->spec->priority != b->spec->priority)
        return a->spec->priority > b->spec->priority ? -1 : 1;
    return a->pods.items[a->bound].serial < b->pods.items[b->bound].serial ? -1 : 1;
}

static void tidy_queue(Cluster *cluster)
{
    size_t kept = 0;
    for (size_t i = 0; i < cluster->queue.count; i++) {
        PodGroup *group = cluster_group(cluster, cluster->queue.items[i]);
        group->queued = group_pending(group) > 0;
        if (group->queued)
            cluster->queue.items[kept++] = cluster->queue.items[i];
    }
    cluster->queue.count = kept;
}

static bool is_overtaken(Cluster *cluster, size_t at)
{
    const size_t *queue = cluster->queue.items;
    return at + 1 < cluster->queue.count && compare_turns(&queue[at], &queue[at + 1], cluster) > 0;
}

/* A refusal holds while this stays the same. Any change at all can lift one for spread. */
static int64_t refusal_stamp(const Cluster *cluster, const PodGroup *group)
{
    return group->spec->has_hard_spread ? cluster->revision : cluster->openings;
}

static bool some_node_has_room(const Cluster *cluster, const PodKind *kind)
{
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        size_t shape = cluster->shapes_in_use.items[i];
        if (kind->access[shape].admission == ADMITTED &&
            room_find(&cluster->shapes[shape].rooms, &kind->requests, 0) != NO_SLOT)
            return true;
    }
    return false;
}

static void refuse(Cluster *cluster, PodGroup *group)
{
    group->refused_at = refusal_stamp(cluster, group);
    cluster->spread_waits |= group->spec->has_hard_spread;
    cluster->new_refusals += group->pods.items[group->pods.count - 1].created == cluster->now;
}

/* Binds pods of the group at this place in the queue until it is another's turn. False when the
 * group is done with: it has no pod left, or no node will take one. */
static bool serve(Cluster *cluster, size_t at, Seconds bound_at)
{
    size_t index = cluster->queue.items[at];
    PodGroup *group = cluster_group(cluster, index);
    if (group->refused_at == refusal_stamp(cluster, group)) {
        refuse(cluster, group);
        return false;
    }
    NodeId node;
    bool preempts;
    scoring_begin_turn(cluster, index);
    do {
        node = scoring_choose(cluster, index);
        preempts = node == NO_NODE;
        if (preempts)
            node = preempt_for(cluster, index);
        if (node == NO_NODE)
            break;
        pod_bind(cluster, index, node, bound_at);
        scoring_count(cluster, index, node);

        /* The victims may have counted in the turn's spread or affinity, so a new turn begins. */
        if (preempts && group->spec->spread_count + group->spec->affinity_count > 0)
            break;
    } while (group_pending(group) > 0 && !is_overtaken(cluster, at));
    scoring_end_turn(cluster, index);
    if (node == NO_NODE) {
        refuse(cluster, group);
        group->spread_blocks =
            group->spec->has_hard_spread && some_node_has_room(cluster, group->spec);
    }
    return node != NO_NODE && group_pending(group) > 0;
}

static void serve_queue(Cluster *cluster, Seconds bound_at)
{
    tidy_queue(cluster);
    size_t *queue = cluster->queue.items;
    sort_with(queue, cluster->queue.count, sizeof *queue, compare_turns, cluster);
    cluster->spread_waits = false;

    for (size_t front = 0; front < cluster->queue.count;) {
        if (!serve(cluster, front, bound_at)) {
            front++;
            continue;
        }
        for (size_t at = front; is_overtaken(cluster, at); at++) {
            size_t overtaken = queue[at];
            queue[at] = queue[at + 1];
            queue[at + 1] = overtaken;
        }
    }
}

static void schedule(Cluster *cluster, Seconds bound_at)
{
    /* Preempted pods are replaced, and their replacements get a turn of their own. So do the pods
     * that spread refused, once others have been bound. */
    do {
        cluster_replace_pods(cluster);
        bool spread_changed = cluster->spread_waits && cluster->tried_revision != cluster->revision;
        if (cluster->pending == 0 || (cluster->tried_at == cluster->openings && !spread_changed))
            return;
        cluster->tried_at = cluster->openings;
        cluster->tried_revision = cluster->revision;
        serve_queue(cluster, bound_at);
    } while (cluster->to_replace.count > 0 || cluster->spread_waits);
}

void cluster_schedule(Cluster *cluster)
{
    schedule(cluster, cluster->now);
}

void cluster_schedule_running(Cluster *cluster)
{
    schedule(cluster, LONG_AGO);
}
