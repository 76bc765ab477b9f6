#include "models/karpenter/termination.h"

#include "models/cluster/eviction.h"
#include "models/cluster/nodes.h"
#include "models/cluster/pods.h"

#include <stdlib.h>

enum {
    SHORTEST_DRAIN = 5,
    REPLACEMENT_TIMEOUT = 10 * MINUTE,
    REGISTRATION_TIMEOUT = 15 * MINUTE,
    CRITICAL_PRIORITY = 2000000000,
};

void terminator_close(Terminator *terminator)
{
    free(terminator->leaving.items);
    free(terminator->evictees.items);
}

static bool awaits(Terminator *terminator, Seconds moment)
{
    if (terminator->karpenter->cluster->now >= moment)
        return false;
    terminator->due = LESSER(terminator->due, moment);
    return true;
}

static void delete_node(Karpenter *karpenter, NodeId id, NodeChangeKind kind, KarpenterCause cause)
{
    Cluster *cluster = karpenter->cluster;
    const KarpenterNode *state = state_of(karpenter, id);
    Count from = pool_target(&cluster->pools[cluster_node(cluster, id)->pool]);
    node_remove(cluster, id);
    node_note(karpenter, id, from,
              (NodeChange){
                  .kind = kind, .cause = cause, .pods = state->evicted, .figure = state->saving});
}

/* No budget or annotation delays an expiry, and no replacement is launched first. True when the
 * node is gone at once, as one that has not joined is. */
static bool heed_deadline(Karpenter *karpenter, NodeId id)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    KarpenterNode *state = state_of(karpenter, id);
    Seconds now = karpenter->cluster->now, span = pool_of(karpenter, id)->expire_after;
    bool in_flight = node->phase == NODE_ON_ORDER;
    if (node->phase == NODE_CORDONED && state->draining_since != NEVER)
        return false;
    Seconds deadline = node->ordered_at + (in_flight ? LESSER(span, REGISTRATION_TIMEOUT) : span);
    if (now < deadline) {
        karpenter->next_deadline = LESSER(karpenter->next_deadline, deadline);
        return false;
    }
    if (in_flight) {
        delete_node(karpenter, id, NODES_GIVEN_UP, NEVER_REGISTERED);
        return true;
    }
    node_disrupt(karpenter, id, DISRUPTED_EXPIRED, 0, NO_REF);
    state->draining_since = karpenter->stamp = karpenter->steady_until = now;
    return false;
}

static void heed_deadlines(Karpenter *karpenter)
{
    const NodeIds *nodes = &karpenter->cluster->by_age;
    karpenter->next_deadline = NEVER;
    for (size_t i = 0; i < nodes->count;)
        if (state_of(karpenter, nodes->items[i])->pool == NO_POOL ||
            !heed_deadline(karpenter, nodes->items[i]))
            i++;
}

static void await_replacement(Terminator *terminator, NodeId id)
{
    Karpenter *karpenter = terminator->karpenter;
    Cluster *cluster = karpenter->cluster;
    KarpenterNode *state = state_of(karpenter, id);
    NodePhase phase =
        state->replacement.id == NO_NODE ? NODE_READY : ref_phase(karpenter, state->replacement);
    if (phase == NODE_READY || phase == NODE_CORDONED) {
        state->draining_since = cluster->now;
    } else if (phase == NODE_GONE ||
               !awaits(terminator, state->leaving_since + REPLACEMENT_TIMEOUT + 1)) {
        node_uncordon(cluster, id);
        node_note(karpenter, id, pool_target(&cluster->pools[cluster_node(cluster, id)->pool]),
                  (NodeChange){.kind = NODE_DRAIN_FAILED, .cause = REPLACEMENT_FAILED});
    }
}

static bool outlasts_drain(const Karpenter *karpenter, const Resident *resident)
{
    const PodGroup *group = cluster_group(karpenter->cluster, resident->group);
    return karpenter->spec->kinds[group->kind].tolerates_drain;
}

/* Whether the drain waits for any pod, terminating or not, of a priority below `priority`. */
static bool holds_pods_below(const Karpenter *karpenter, const ClusterNode *node, int64_t priority)
{
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        if (!outlasts_drain(karpenter, resident) &&
            cluster_group(karpenter->cluster, resident->group)->spec->priority < priority)
            return true;
    }
    return false;
}

/* System-critical pods go after all the others. */
static void list_evictees(Terminator *terminator, NodeId id)
{
    const Karpenter *karpenter = terminator->karpenter;
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    Seconds ends =
        state_of(karpenter, id)->draining_since + pool_of(karpenter, id)->termination_grace;
    bool critical_wait = holds_pods_below(karpenter, node, CRITICAL_PRIORITY);
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        const PodGroup *group = cluster_group(karpenter->cluster, resident->group);
        if (outlasts_drain(karpenter, resident) ||
            (critical_wait && group->spec->priority >= CRITICAL_PRIORITY &&
             awaits(terminator, ends - group->spec->stops_after)))
            continue;
        size_t at = SIZE_MAX;
        for (Count left = resident->count - resident->terminating; left > 0; left--) {
            at = pod_on_node(group, id, at);
            VECTOR_ADD(terminator->evictees,
                       (Evictee){group->pods.items[at].serial, resident->group});
        }
    }
}

static int compare_serials(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* With a terminationGracePeriod, a pod is deleted regardless in time to be gone by its end. */
static void evict(Terminator *terminator, Evictee evictee)
{
    Karpenter *karpenter = terminator->karpenter;
    Cluster *cluster = karpenter->cluster;
    const PodGroup *group = cluster_group(cluster, evictee.group);
    const ClusterPod *pod =
        bsearch(&evictee.serial, group->pods.items, group->bound, sizeof *pod, compare_serials);
    size_t position = (size_t)(pod - group->pods.items);
    KarpenterNode *state = state_of(karpenter, pod->node);
    Seconds ends = state->draining_since + pool_of(karpenter, pod->node)->termination_grace;
    if (!awaits(terminator, ends - group->spec->stops_after)) {
        pod_force_out(cluster, evictee.group, position, GREATER(ends - cluster->now, 0));
    } else if (awaits(terminator, pod_protected_until(karpenter, group, pod))) {
        state->culprit = group->kind;
        return;
    } else if (!pod_evict(cluster, evictee.group, position, ends - cluster->now)) {
        awaits(terminator, cluster->budgets[group->spec->budget].valid_until);
        state->culprit = group->kind;
        return;
    }
    state->evicted++;
}

static void step_leaving_nodes(Terminator *terminator)
{
    Karpenter *karpenter = terminator->karpenter;
    const Cluster *cluster = karpenter->cluster;
    terminator->leaving.count = terminator->evictees.count = 0;
    for (size_t i = 0; i < cluster->cordoned.count; i++)
        if (state_of(karpenter, cluster->cordoned.items[i])->pool != NO_POOL)
            VECTOR_ADD(terminator->leaving, cluster->cordoned.items[i]);
    for (size_t i = 0; i < terminator->leaving.count; i++) {
        NodeId id = terminator->leaving.items[i];
        KarpenterNode *state = state_of(karpenter, id);
        state->culprit = NO_KIND;
        if (state->draining_since == NEVER)
            await_replacement(terminator, id);
        if (state->draining_since == NEVER)
            continue;
        if (!awaits(terminator, state->draining_since + SHORTEST_DRAIN) &&
            !holds_pods_below(karpenter, cluster_node(cluster, id), INT64_MAX))
            delete_node(karpenter, id, NODE_DELETED, state->cause);
        else
            list_evictees(terminator, id);
    }
    if (terminator->evictees.count > 1)
        qsort(terminator->evictees.items, terminator->evictees.count, sizeof(Evictee),
              compare_serials);
    for (size_t i = 0; i < terminator->evictees.count; i++)
        evict(terminator, terminator->evictees.items[i]);
}

Seconds terminator_due(const Terminator *terminator)
{
    const Karpenter *karpenter = terminator->karpenter;
    const Cluster *cluster = karpenter->cluster;
    if (cluster->cordoned.count > 0 && terminator->revision != cluster->revision)
        return cluster->now + 1;
    return GREATER(cluster->now + 1, LESSER(terminator->due, karpenter->next_deadline));
}

bool terminator_step(Terminator *terminator)
{
    Karpenter *karpenter = terminator->karpenter;
    const Cluster *cluster = karpenter->cluster;
    int64_t revision = cluster->revision;
    if (terminator->stepped_at == cluster->now)
        return false;
    terminator->stepped_at = cluster->now;
    bool is_deadline = cluster->now >= karpenter->next_deadline;
    if (is_deadline)
        heed_deadlines(karpenter);
    if (is_deadline || cluster->now >= terminator->due ||
        terminator->revision != cluster->revision) {
        terminator->revision = cluster->revision;
        terminator->due = NEVER;
        step_leaving_nodes(terminator);
    }
    return cluster->revision != revision || cluster->node_changes.count > 0;
}
