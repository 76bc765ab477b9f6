/* What Karpenter remembers of a cluster, and the steps on it that all its controllers share. */
#pragma once

#include "models/karpenter/karpenter.h"
#include "models/karpenter/market.h"

/* Names a node even after its id has passed to another. */
typedef struct {
    NodeId id;
    int64_t serial;
} NodeRef;

typedef VECTOR(NodeRef) NodeRefs;

#define NO_REF ((NodeRef){NO_NODE, -1})
#define NO_POOL SIZE_MAX

/* Ends a chain of the pods that a trial has placed. */
enum { NONE_PLACED = -1 };

/* There is one for every node of the cluster, whoever owns it. */
typedef struct {
    int64_t serial;
    size_t pool; /* in KarpenterSpec.pools; or NO_POOL */
    NodeChange launch;

    /* As last seen. */
    NodePhase phase;
    int64_t pods;

    /* These follow from its pods. */
    bool is_empty;
    double pods_cost; /* of disrupting them, as the release counts it */

    Seconds last_pod_event; /* that was recorded; or LONG_AGO */
    Seconds nominated_until;

    /* In that epoch, a pod of that kind keeps it from being disrupted. */
    int64_t blocked_in;
    size_t blocker;
    Seconds protected_until; /* by do-not-disrupt; LONG_AGO where the pod's budget is the cause */

    Seconds until; /* see KarpenterNodeStatus */
    size_t culprit;
    int64_t judged_in; /* the epoch in which judging it alone gave no command */

    /* While it is leaving. */
    KarpenterCause cause;
    double saving;
    NodeRef replacement;
    Seconds leaving_since, draining_since; /* the latter is NEVER until the drain starts */
    Count evicted;
    int64_t batch; /* the last that it triggered */
} KarpenterNode;

typedef struct {
    Cluster *cluster;
    const KarpenterSpec *spec;
    size_t index; /* among the cluster's autoscalers */
    Market market;
    size_t *own_pools; /* by the cluster's pool: its place in KarpenterSpec.pools, or NO_POOL */
    VECTOR(KarpenterNode) nodes;

    int64_t revision; /* of the cluster, as last seen */

    /* When the cluster last changed in a way that calls for consolidation. A method that has found
     * nothing rests while this stays the same. */
    Seconds stamp;
    Seconds next_deadline; /* no node expires or runs out of time to register before this */

    /* The disruption loop sleeps while a pass would only repeat the last. The epoch ends with any
     * change that a pass or a trial could see, and at the latest at `steady_until`. */
    int64_t epoch;
    Seconds steady_until;
    int64_t blocks_found_in; /* the epoch for which KarpenterNode.blocked_in is filled in */
} Karpenter;

static inline KarpenterNode *state_of(const Karpenter *karpenter, NodeId id)
{
    return &karpenter->nodes.items[id];
}

static inline const KarpenterPool *pool_of(const Karpenter *karpenter, NodeId id)
{
    return &karpenter->spec->pools[state_of(karpenter, id)->pool];
}

static inline const NodeShape *shape_of(const Karpenter *karpenter, NodeId id)
{
    return node_shape(karpenter->cluster, cluster_node(karpenter->cluster, id));
}

static inline NodeRef node_ref(const Karpenter *karpenter, NodeId id)
{
    return (NodeRef){id, cluster_node(karpenter->cluster, id)->serial};
}

static inline NodePhase ref_phase(const Karpenter *karpenter, NodeRef ref)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, ref.id);
    return node->serial == ref.serial ? node->phase : NODE_GONE;
}

/* Whether `moment` is still to come. Rules ask about time through this, which ends the epoch when
 * their answer changes. */
static inline bool karpenter_awaits(Karpenter *karpenter, Seconds moment)
{
    if (karpenter->cluster->now >= moment)
        return false;
    karpenter->steady_until = LESSER(karpenter->steady_until, moment);
    return true;
}

/* Catches up with what has happened in the cluster. Call it after changing anything there too. */
void karpenter_observe(Karpenter *karpenter);

/* When a Ready node will have had no pod event for consolidateAfter. */
Seconds node_quiet_at(const Karpenter *karpenter, NodeId id);

/* Until when do-not-disrupt protects a bound pod. */
Seconds pod_protected_until(const Karpenter *karpenter, const PodGroup *group,
                            const ClusterPod *pod);

/* Shields a node from consolidation, since a trial has put pods on it. */
void node_nominate(Karpenter *karpenter, NodeId id);

/* Orders a node of `why.shape`, and notes why. */
NodeId node_launch(Karpenter *karpenter, NodeChange why);

/* Taints a Ready node, which is then leaving. */
void node_disrupt(Karpenter *karpenter, NodeId id, KarpenterCause cause, double saving,
                  NodeRef replacement);

/* Notes a change to one node in the cluster's journal. `from` is its pool's size before it. */
void node_note(Karpenter *karpenter, NodeId id, Count from, NodeChange change);
