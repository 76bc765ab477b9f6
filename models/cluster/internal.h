/* The steps on nodes and pods that the scheduler and the autoscaler are both made of. */
#pragma once

#include "models/cluster/cluster.h"

/* Whether `moment` is still to come. Rules ask about time through this, which is how the next
 * loop that could decide otherwise is known. */
static inline bool cluster_awaits(Cluster *cluster, Seconds moment)
{
    if (cluster->now >= moment)
        return false;
    cluster->quiet_until = LESSER(cluster->quiet_until, moment);
    return true;
}

/* Chance that repeats: the same seed and `occasion` give the same bits (SplitMix64). */
static inline uint64_t cluster_chance(const Cluster *cluster, int64_t occasion)
{
    uint64_t bits = (cluster->spec->seed << 40) + (uint64_t)occasion + 1;
    bits *= 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/* Nodes, in pools.c. Ordering may move Cluster.nodes. */

void pool_order_nodes(Cluster *cluster, size_t pool, Count count);
void node_join_due(Cluster *cluster);

/* Removes a node at once; any pod still on it is lost. */
void node_remove(Cluster *cluster, NodeId id);

/* Moves a node into or out of deletion. */
void node_taint(Cluster *cluster, NodeId id);
void node_untaint(Cluster *cluster, NodeId id);

void node_set_soft_taint(Cluster *cluster, ClusterNode *node, bool tainted);

static inline void node_set_reason(Cluster *cluster, ClusterNode *node, StayReason reason)
{
    if (node->verdict.reason == reason)
        return;
    cluster->staying[node->verdict.reason]--;
    cluster->staying[reason]++;
    node->verdict.reason = reason;
}

/* Brings both of a pool's indexes up to date with a node; or one of them with the whole pool. */
void node_reindex(Cluster *cluster, const ClusterNode *node);
void pool_reindex(Cluster *cluster, const NodePool *pool, RoomIndex *index);

/* Notes a change of a pool's target, which is already made. */
void pool_note(Cluster *cluster, size_t pool, Count from, NodeChange change);

/* Pods, in pods.c. */

/* Gives the group's oldest pending pod a node. */
void pod_bind(Cluster *cluster, size_t group, NodeId id, Seconds bound_at);

/* Takes the pod at `position` off its node. The caller then drops it from the group. */
void pod_release(Cluster *cluster, size_t group, size_t position, PodChangeKind why);

/* Removes one bound pod, to be replaced when the scheduler next runs. */
void pod_displace(Cluster *cluster, size_t group, size_t position, PodChangeKind why);

/* The position of the group's newest pod on the node that comes before `before`; or SIZE_MAX. */
size_t pod_on_node(const PodGroup *group, NodeId id, size_t before);

void departures_end(Cluster *cluster);

/* Drops the pods of a node that is about to go. */
void node_lose_pods(Cluster *cluster, NodeId id);

/* Whether anti-affinity keeps the kind off the node. */
bool node_repels(const Cluster *cluster, const ClusterNode *node, const PodKind *kind);

/* Adds `step` to Cluster.tally for each bound pod of the group. */
void group_tally(Cluster *cluster, const PodGroup *group, Count step);

/* Deletes so many bound pods in the ReplicaSet's order; in ranking.c. */
void group_delete_ranked(Cluster *cluster, size_t group, size_t count);

/* Evictions, in drain.c. */

/* Ready pods beyond what the budget wants; negative when it is short. */
Count budget_surplus(Cluster *cluster, size_t budget);

/* Why the group's pods keep the node from being drained, their budget aside. */
Blocker drain_blocker(Cluster *cluster, size_t group, NodeId id);

/* Whether a drain may begin only while the kind's budget has a disruption left. */
static inline bool drain_heeds_budget(const PodKind *kind)
{
    return kind->budget != NO_BUDGET && kind->eviction != EVICTION_SAFE;
}

/* The scheduler, in scheduler.c and preemption.c. */

Scheduler *scheduler_new(const ClusterSpec *spec);
void scheduler_free(Scheduler *scheduler);

/* Clears room for one pod of the group by removing pods of lower priority; or gives NO_NODE. */
NodeId preempt_for(Cluster *cluster, size_t group);

/* The autoscaler, in loop.c. */

Loop *loop_new(const ClusterSpec *spec);
void loop_free(Loop *loop);

Seconds autoscaler_due(const Cluster *cluster);

/* Starts or stops the autoscaler if the pools call for it. */
void autoscaler_follow_pools(Cluster *cluster);
