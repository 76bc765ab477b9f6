/* What may be evicted, and the deletion of a tainted node: a last check, the evictions, which
 * budgets can refuse, and the wait for the pods to stop. */
#include "models/cluster_autoscaler/loop.h"

#include "models/cluster/eviction.h"

enum { EVICTION_RETRY = 10, TERMINATION_POLL = 5 };

static bool system_pod_blocks(ClusterAutoscaler *ca, const PodGroup *group, NodeId id)
{
    const CaFlags *flags = ca->flags;
    if (!ca->spec->kinds[group->kind].system || group->spec->budget != NO_BUDGET ||
        !flags->skip_system_pods)
        return false;
    if (!ca->rules.system_pods_expire || group->pods.count == 0)
        return true;
    /* A pod that only a trial has put on the node is taken for the newest. */
    size_t at = pod_on_node(group, id, SIZE_MAX);
    Seconds created = group->pods.items[LESSER(at, group->pods.count - 1)].created;
    return awaits(ca, created + flags->system_pod_timeout + 1);
}

Blocker drain_blocker(ClusterAutoscaler *ca, size_t group, NodeId id)
{
    const CaFlags *flags = ca->flags;
    const PodGroup *owner = cluster_group(ca->cluster, group);
    const CaKindSpec *kind = &ca->spec->kinds[owner->kind];
    if (owner->replicas < flags->min_replica_count)
        return BLOCKER_MIN_REPLICAS;
    if (kind->eviction == EVICTION_SAFE)
        return BLOCKER_NONE;
    if (system_pod_blocks(ca, owner, id))
        return BLOCKER_SYSTEM_POD;
    if (kind->eviction == EVICTION_UNSAFE)
        return BLOCKER_NOT_SAFE_TO_EVICT;
    if (kind->local_storage && flags->skip_local_storage)
        return BLOCKER_LOCAL_STORAGE;
    return BLOCKER_NONE;
}

bool drain_heeds_budget(const ClusterAutoscaler *ca, const PodGroup *group)
{
    return group->spec->budget != NO_BUDGET &&
           ca->spec->kinds[group->kind].eviction != EVICTION_SAFE;
}

static NodeChange about_unneeded(const ClusterAutoscaler *ca, const ClusterNode *node,
                                 NodeChangeKind kind, Count pods)
{
    return (NodeChange){.kind = kind,
                        .cause = CA_UNNEEDED,
                        .node = node->number,
                        .pods = pods,
                        .moment = ca_node(ca, node)->unneeded_since,
                        .figure = ca_node(ca, node)->utilization};
}

void deletion_start(ClusterAutoscaler *ca, NodeId id)
{
    Cluster *cluster = ca->cluster;
    const ClusterNode *node = cluster_node(cluster, id);
    CaNode *own = ca_node(ca, node);
    node_cordon(cluster, id);
    own->draining = false;
    own->evicted = 0;
    own->next_step = cluster->now + ca->flags->delete_delay_after_taint;
    ca->next_deletion_step = LESSER(ca->next_deletion_step, own->next_step);
    ca->last_deletion = cluster->now;
    pool_note(cluster, node->pool, pool_target(&cluster->pools[node->pool]),
              about_unneeded(ca, node, NODE_DRAIN_STARTED, (Count)node->used.of[RESOURCE_PODS]));
}

static void release_node(ClusterAutoscaler *ca, NodeId id)
{
    node_uncordon(ca->cluster, id);
    ca->nodes.items[id].unneeded_since = NEVER;
}

void deletions_follow_bounds(ClusterAutoscaler *ca, size_t pool)
{
    const PoolState *state = &ca->cluster->pools[pool];
    for (size_t i = ca->cluster->cordoned.count; i > 0; i--) {
        NodeId id = ca->cluster->cordoned.items[i - 1];
        bool allowed =
            state->bounds.autoscaled && pool_target(state) - state->cordoned >= state->bounds.min;
        if (cluster_node(ca->cluster, id)->pool == pool && !allowed)
            release_node(ca, id);
    }
}

static void call_off(ClusterAutoscaler *ca, NodeId id, CaCause cause, size_t group)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    release_node(ca, id);
    pool_note(ca->cluster, node->pool, pool_target(&ca->cluster->pools[node->pool]),
              (NodeChange){.kind = NODE_DRAIN_FAILED,
                           .cause = cause,
                           .node = node->number,
                           .pods = (Count)node->used.of[RESOURCE_PODS],
                           .pod_kind = cluster_group(ca->cluster, group)->kind});
}

/* Judges the pods once more, now that no new one can arrive. */
static void begin_drain(ClusterAutoscaler *ca, NodeId id)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    for (size_t i = 0; i < node->residents.count; i++) {
        size_t group = node->residents.items[i].group;
        const PodKind *kind = cluster_group(ca->cluster, group)->spec;
        if (is_expendable(ca, kind))
            continue;
        if (!ca_node(ca, node)->needs_drain || drain_blocker(ca, group, id) ||
            (drain_heeds_budget(ca, cluster_group(ca->cluster, group)) &&
             budget_surplus(ca->cluster, kind->budget) < 1)) {
            call_off(ca, id, CA_POD_BLOCKS, group);
            return;
        }
    }
    ca_node(ca, node)->draining = true;
    ca_node(ca, node)->gives_up_at = ca->cluster->now + GREATER(ca->flags->max_eviction_time, 1);
}

/* Expendable pods are not evicted. The node is deleted under them, whatever their budget says. */
static void evict_pods(ClusterAutoscaler *ca, NodeId id)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    for (size_t i = 0; i < node->residents.count;) {
        Resident resident = node->residents.items[i];
        const PodGroup *group = cluster_group(ca->cluster, resident.group);
        size_t residents = node->residents.count, at = SIZE_MAX;
        Count left = is_expendable(ca, group->spec) ? 0 : resident.count - resident.terminating;
        for (; left > 0; left--) {
            at = pod_on_node(group, id, at);
            ca_node(ca, node)->evicted +=
                pod_evict(ca->cluster, resident.group, at, ca->flags->max_graceful_termination);
        }
        i += node->residents.count == residents;
    }
}

/* The first group with a pod on the node that is still to be evicted; or SIZE_MAX. */
static size_t first_holdout(const ClusterAutoscaler *ca, const ClusterNode *node)
{
    for (size_t i = 0; i < node->residents.count; i++)
        if (node->residents.items[i].count > node->residents.items[i].terminating &&
            !is_expendable(ca, cluster_group(ca->cluster, node->residents.items[i].group)->spec))
            return node->residents.items[i].group;
    return SIZE_MAX;
}

static void step_drain(ClusterAutoscaler *ca, NodeId id)
{
    const ClusterNode *node = cluster_node(ca->cluster, id);
    if (ca->cluster->now >= ca_node(ca, node)->gives_up_at && first_holdout(ca, node) != SIZE_MAX) {
        call_off(ca, id, CA_BUDGET_REFUSED, first_holdout(ca, node));
        return;
    }
    evict_pods(ca, id);
    if (visible_requests(ca, node).of[RESOURCE_PODS] > 0) {
        bool refused = first_holdout(ca, node) != SIZE_MAX;
        ca_node(ca, node)->next_step =
            ca->cluster->now + (refused ? EVICTION_RETRY : TERMINATION_POLL);
        return;
    }
    NodeChange change = about_unneeded(ca, node, NODE_DELETED, ca_node(ca, node)->evicted);
    Count from = pool_target(&ca->cluster->pools[node->pool]);
    ca->pools[node->pool].last_deletion = ca->cluster->now;
    snapshot_remove_node(ca, id);
    pool_note(ca->cluster, node->pool, from, change);
}

/* Takes the step on each node that is due for it. A step may strike its node off the list. */
static void step_nodes(ClusterAutoscaler *ca, bool draining,
                       void (*step)(ClusterAutoscaler *, NodeId))
{
    const NodeIds *cordoned = &ca->cluster->cordoned;
    for (size_t i = 0; i < cordoned->count;) {
        size_t count = cordoned->count;
        const ClusterNode *node = cluster_node(ca->cluster, cordoned->items[i]);
        const CaNode *own = ca_node(ca, node);
        if (owns_pool(ca, node->pool) && own->draining == draining &&
            own->next_step <= ca->cluster->now)
            step(ca, cordoned->items[i]);
        i += cordoned->count == count;
    }
}

void deletions_step(ClusterAutoscaler *ca)
{
    step_nodes(ca, false, begin_drain);
    step_nodes(ca, true, step_drain);
    ca->next_deletion_step = NEVER;
    for (size_t i = 0; i < ca->cluster->cordoned.count; i++) {
        const ClusterNode *node = cluster_node(ca->cluster, ca->cluster->cordoned.items[i]);
        if (owns_pool(ca, node->pool))
            ca->next_deletion_step = LESSER(ca->next_deletion_step, ca_node(ca, node)->next_step);
    }
}
