/* What may be evicted, and the deletion of a tainted node: a last check, the evictions, which
 * budgets can refuse, and the wait for the pods to stop. */
#include "models/cluster/internal.h"

enum { EVICTION_RETRY = 10, DEPARTURE_POLL = 5 };

/* Lowers `*until` to when the next pod becomes Ready. */
static Count count_ready(const PodGroup *group, Seconds now, Seconds *until)
{
    size_t ready = group->bound;
    for (; ready > 0; ready--) {
        Seconds ready_at = group->pods.items[ready - 1].bound_at + group->spec->ready_after;
        if (ready_at <= now)
            break;
        *until = LESSER(*until, ready_at);
    }
    return (Count)ready;
}

static void count_surplus(const Cluster *cluster, const BudgetSpec *spec, BudgetState *budget)
{
    Count ready = 0, replicas = 0;
    budget->valid_until = NEVER;
    for (size_t i = 0; i < budget->kinds.count; i++) {
        const KindState *kind = &cluster->kinds[budget->kinds.items[i]];
        Count sum = 0;
        for (size_t at = 0; at < kind->groups.count; at++) {
            const PodGroup *group = cluster_group(cluster, kind->groups.items[at]);
            ready += count_ready(group, cluster->now, &budget->valid_until);
            sum += group->replicas;
        }
        replicas += kind->replicas == NO_COUNT ? sum : kind->replicas;
    }
    budget->surplus = ready - budget_wanted(spec, replicas);
}

Count budget_surplus(Cluster *cluster, size_t budget)
{
    BudgetState *state = &cluster->budgets[budget];
    if (cluster->now >= state->valid_until)
        count_surplus(cluster, &cluster->spec->budgets[budget], state);
    cluster_awaits(cluster, state->valid_until);
    return state->surplus;
}

static bool system_pod_blocks(Cluster *cluster, const PodGroup *group, NodeId id)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    if (!group->spec->system || group->spec->budget != NO_BUDGET || !flags->skip_system_pods)
        return false;
    if (!cluster->rules.system_pods_expire || group->pods.count == 0)
        return true;
    /* A pod that only a trial has put on the node is taken for the newest. */
    size_t at = pod_on_node(group, id, SIZE_MAX);
    Seconds created = group->pods.items[LESSER(at, group->pods.count - 1)].created;
    return cluster_awaits(cluster, created + flags->system_pod_timeout + 1);
}

Blocker drain_blocker(Cluster *cluster, size_t group, NodeId id)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    const PodGroup *owner = cluster_group(cluster, group);
    if (owner->replicas < flags->min_replica_count)
        return BLOCKER_MIN_REPLICAS;
    if (owner->spec->eviction == EVICTION_SAFE)
        return BLOCKER_NONE;
    if (system_pod_blocks(cluster, owner, id))
        return BLOCKER_SYSTEM_POD;
    if (owner->spec->eviction == EVICTION_UNSAFE)
        return BLOCKER_NOT_SAFE_TO_EVICT;
    if (owner->spec->local_storage && flags->skip_local_storage)
        return BLOCKER_LOCAL_STORAGE;
    return BLOCKER_NONE;
}

static void call_off(Cluster *cluster, NodeId id, NodeChangeKind cause, size_t group)
{
    const ClusterNode *node = cluster_node(cluster, id);
    node_untaint(cluster, id);
    pool_note(cluster, node->pool, pool_target(&cluster->pools[node->pool]),
              (NodeChange){.kind = cause,
                           .node = node->number,
                           .pods = (Count)node->used.of[RESOURCE_PODS],
                           .pod_kind = cluster_group(cluster, group)->kind});
}

/* Judges the pods once more, now that no new one can arrive. */
static void begin_drain(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    for (size_t i = 0; i < node->residents.count; i++) {
        size_t group = node->residents.items[i].group;
        const PodKind *kind = cluster_group(cluster, group)->spec;
        if (cluster_is_expendable(cluster, kind))
            continue;
        if (!node->needs_drain || drain_blocker(cluster, group, id) ||
            (drain_heeds_budget(kind) && budget_surplus(cluster, kind->budget) < 1)) {
            call_off(cluster, id, NODE_DRAIN_CANCELLED, group);
            return;
        }
    }
    node->phase = NODE_DRAINING;
    node->gives_up_at = cluster->now + GREATER(cluster->spec->flags.max_eviction_time, 1);
}

/* A pod that does not run yet can always go, and one that is not Ready while the budget is met. */
static bool may_evict(Cluster *cluster, const PodKind *kind, const ClusterPod *pod)
{
    Seconds bound_for = cluster->now - pod->bound_at;
    if (kind->budget == NO_BUDGET || bound_for < kind->pending_for)
        return true;
    return budget_surplus(cluster, kind->budget) >= (bound_for >= kind->ready_after);
}

static void evict_pods(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    for (size_t i = 0; i < node->residents.count;) {
        Resident resident = node->residents.items[i];
        const PodGroup *group = cluster_group(cluster, resident.group);
        size_t residents = node->residents.count, at = SIZE_MAX;
        for (Count left = resident.count - resident.leaving; left > 0; left--) {
            at = pod_on_node(group, id, at);
            if (may_evict(cluster, group->spec, &group->pods.items[at])) {
                pod_displace(cluster, resident.group, at, PODS_EVICTED);
                node->evicted++;
            }
        }
        i += node->residents.count == residents;
    }
}

/* The first group with a pod on the node that is not yet evicted; or SIZE_MAX. */
static size_t first_holdout(const ClusterNode *node)
{
    for (size_t i = 0; i < node->residents.count; i++)
        if (node->residents.items[i].count > node->residents.items[i].leaving)
            return node->residents.items[i].group;
    return SIZE_MAX;
}

static void step_drain(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    if (cluster->now >= node->gives_up_at && first_holdout(node) != SIZE_MAX) {
        call_off(cluster, id, NODE_DRAIN_TIMED_OUT, first_holdout(node));
        return;
    }
    evict_pods(cluster, id);
    if (node->residents.count > 0) {
        bool refused = first_holdout(node) != SIZE_MAX;
        node->next_step = cluster->now + (refused ? EVICTION_RETRY : DEPARTURE_POLL);
        return;
    }
    NodeChange change = {.kind = NODE_DELETED,
                         .node = node->number,
                         .pods = node->evicted,
                         .moment = node->verdict.unneeded_since,
                         .utilization = node->verdict.utilization};
    Count from = pool_target(&cluster->pools[node->pool]);
    node_remove(cluster, id);
    pool_note(cluster, node->pool, from, change);
}

/* Takes the step on each node in that phase that is due. A step may strike its node off the list.
 */
static void step_nodes(Cluster *cluster, NodePhase phase, void (*step)(Cluster *, NodeId))
{
    for (size_t i = 0; i < cluster->deleting.count;) {
        size_t count = cluster->deleting.count;
        const ClusterNode *node = cluster_node(cluster, cluster->deleting.items[i]);
        if (node->phase == phase && node->next_step <= cluster->now)
            step(cluster, cluster->deleting.items[i]);
        i += cluster->deleting.count == count;
    }
}

void cluster_step_deletions(Cluster *cluster)
{
    if (cluster->now < cluster->next_deletion_step)
        return;
    step_nodes(cluster, NODE_TAINTED, begin_drain);
    step_nodes(cluster, NODE_DRAINING, step_drain);
    cluster->next_deletion_step = NEVER;
    for (size_t i = 0; i < cluster->deleting.count; i++) {
        Seconds step = cluster_node(cluster, cluster->deleting.items[i])->next_step;
        cluster->next_deletion_step = LESSER(cluster->next_deletion_step, step);
    }
}
