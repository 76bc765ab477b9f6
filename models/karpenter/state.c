#include "models/karpenter/state.h"

#include "models/cluster/nodes.h"

enum { POD_EVENT_PAUSE = 10, LEAST_NOMINATION = 10 };

/* Release 1.13 counts the cost of every pod, and 1.14 only of those that would have to move. */
static void review_pods(const Karpenter *karpenter, const ClusterNode *node, KarpenterNode *state)
{
    bool counts_all = karpenter->spec->release < 14;
    state->is_empty = true;
    state->pods_cost = counts_all ? karpenter->spec->offerings[node->shape].daemon_cost : 0;
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        const PodGroup *group = cluster_group(karpenter->cluster, resident->group);
        const KarpenterKind *kind = &karpenter->spec->kinds[group->kind];
        Count staying = resident->count - resident->terminating;
        state->pods_cost +=
            counts_all ? resident->count * kind->cost : staying * GREATER(kind->cost, 0);
        state->is_empty &= staying == 0;
    }
}

static void observe_node(Karpenter *karpenter, NodeId id)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    KarpenterNode *state = state_of(karpenter, id);
    if (state->serial != node->serial)
        *state = (KarpenterNode){.serial = node->serial,
                                 .pool = karpenter->own_pools[node->pool],
                                 .phase = NODE_GONE,
                                 .last_pod_event = LONG_AGO,
                                 .until = NEVER,
                                 .culprit = NO_KIND};

    /* Being tainted does not move the stamp. */
    NodePhase phase = node->phase == NODE_CORDONED ? NODE_READY : node->phase;
    if (phase != state->phase || node->used.of[RESOURCE_PODS] != state->pods)
        karpenter->stamp = karpenter->cluster->now;
    if (node->pod_event_at >= state->last_pod_event + POD_EVENT_PAUSE)
        state->last_pod_event = node->pod_event_at;
    state->phase = phase;
    state->pods = node->used.of[RESOURCE_PODS];
    if (state->pool != NO_POOL)
        review_pods(karpenter, node, state);
}

void karpenter_observe(Karpenter *karpenter)
{
    Cluster *cluster = karpenter->cluster;
    if (karpenter->revision == cluster->revision && cluster->now < karpenter->steady_until)
        return;
    karpenter->revision = cluster->revision;
    karpenter->epoch++;
    karpenter->steady_until = NEVER;
    karpenter->stamp = GREATER(karpenter->stamp, cluster->pod_event_at);
    while (karpenter->nodes.count < cluster->nodes.count)
        VECTOR_ADD(karpenter->nodes, (KarpenterNode){.serial = -1});
    for (NodeId id; (id = cluster_next_touched(cluster, karpenter->index)) != NO_NODE;)
        observe_node(karpenter, id);
}

Seconds node_quiet_at(const Karpenter *karpenter, NodeId id)
{
    Seconds event = state_of(karpenter, id)->last_pod_event;
    Seconds since = GREATER(event, cluster_node(karpenter->cluster, id)->joins_at);
    return since + pool_of(karpenter, id)->consolidate_after;
}

Seconds pod_protected_until(const Karpenter *karpenter, const PodGroup *group,
                            const ClusterPod *pod)
{
    Seconds span = karpenter->spec->kinds[group->kind].protected_for;
    if (span == 0 || span == NEVER)
        return span == 0 ? LONG_AGO : NEVER;
    return pod->bound_at + group->spec->ages.begins[POD_RUNNING] + span;
}

void node_nominate(Karpenter *karpenter, NodeId id)
{
    KarpenterNode *state = state_of(karpenter, id);
    Seconds now = karpenter->cluster->now;
    if (state->nominated_until <= now)
        karpenter->steady_until = now;
    state->nominated_until = now + GREATER(2 * karpenter->spec->batch_max, LEAST_NOMINATION);
}

void node_note(Karpenter *karpenter, NodeId id, Count from, NodeChange change)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    change.node = node->number;
    change.shape = node->shape;
    pool_note(karpenter->cluster, node->pool, from, change);
}

NodeId node_launch(Karpenter *karpenter, NodeChange why)
{
    Cluster *cluster = karpenter->cluster;
    Count from = pool_target(&cluster->pools[cluster->spec->shapes[why.shape].pool]);
    NodeId id = node_order(cluster, why.shape);
    why.kind = NODES_ORDERED;
    why.moment = cluster->now;
    node_note(karpenter, id, from, why);
    karpenter_observe(karpenter);
    state_of(karpenter, id)->launch = why;
    karpenter->next_deadline = cluster->now;
    return id;
}

void node_disrupt(Karpenter *karpenter, NodeId id, KarpenterCause cause, double saving,
                  NodeRef replacement)
{
    Cluster *cluster = karpenter->cluster;
    KarpenterNode *state = state_of(karpenter, id);
    const ClusterNode *node = cluster_node(cluster, id);
    if (node->phase == NODE_READY)
        node_cordon(cluster, id);
    state->cause = cause;
    state->saving = saving;
    state->replacement = replacement;
    state->leaving_since = cluster->now;
    state->draining_since = NEVER;
    state->until = NEVER;
    state->culprit = NO_KIND;
    node_note(karpenter, id, pool_target(&cluster->pools[node->pool]),
              (NodeChange){.kind = NODE_DRAIN_STARTED,
                           .cause = cause,
                           .pods = (Count)node->used.of[RESOURCE_PODS],
                           .figure = saving});
}
