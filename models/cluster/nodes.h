/* The life of nodes, from order to removal, and the changes that a pool undergoes from outside. */
#pragma once

#include "models/cluster/state.h"

/* Orders one node, which joins as its pool's provider allows. Ordering may move Cluster.nodes. */
NodeId node_order(Cluster *cluster, size_t shape);

/* The same, leaving the shapes to the provider. It keeps the pool's zones level. */
void pool_order_nodes(Cluster *cluster, size_t pool, Count count);

/* Lets the nodes join that are due. */
void nodes_join(Cluster *cluster);

/* Removes a node at once; any pod still on it is lost. */
void node_remove(Cluster *cluster, NodeId id);

/* Moves a Ready node into deletion, or back. */
void node_cordon(Cluster *cluster, NodeId id);
void node_uncordon(Cluster *cluster, NodeId id);

/* A PreferNoSchedule taint, which steers new pods away from a node that may soon go. */
void node_set_soft_taint(Cluster *cluster, ClusterNode *node, bool tainted);

/* Adds the node to those that stay for its reason or, with a `step` of -1, takes it off. */
static inline void node_count_stay(Cluster *cluster, const ClusterNode *node, Count step)
{
    size_t autoscaler = cluster->spec->pools[node->pool].autoscaler;
    cluster->staying[autoscaler][node->reason] += step;
    cluster->stay_offsets[autoscaler][node->reason] -= step * cluster->now;
}

static inline void node_set_reason(Cluster *cluster, ClusterNode *node, StayReason reason)
{
    if (node->reason == reason)
        return;
    node_count_stay(cluster, node, -1);
    node->reason = reason;
    node_count_stay(cluster, node, 1);
}

/* Notes a change of a pool's target, which is already made. */
void pool_note(Cluster *cluster, size_t pool, Count from, NodeChange change);

/* For the autoscaler of that index: takes a node off its list of those that were ordered, changed
 * phase, or gained or lost a pod since it last asked. NO_NODE ends the list. A node's id may have
 * passed to a new node meanwhile, which its `serial` shows. */
static inline NodeId cluster_next_touched(Cluster *cluster, size_t autoscaler)
{
    NodeIds *touched = &cluster->touched[autoscaler];
    if (touched->count == 0)
        return NO_NODE;
    NodeId id = touched->items[--touched->count];
    cluster_node(cluster, id)->unseen &= (uint8_t) ~(1U << autoscaler);
    return id;
}

/* Sets a pool's bounds and brings its target within them. */
void cluster_bound_pool(Cluster *cluster, size_t pool, PoolBounds bounds);

/* Sets a pool's target, within its bounds if it is autoscaled. The newest nodes go, at once. */
void cluster_resize_pool(Cluster *cluster, size_t pool, Count target);

/* The oldest Ready nodes vanish with their pods. */
void cluster_lose_nodes(Cluster *cluster, size_t pool, Count count);

/* For the orders from now on. A machine that is already on order keeps its fate. */
void cluster_set_supply(Cluster *cluster, size_t pool, Supply supply);

/* A zone's nodes vanish with their pods, and no machine starts there until it is restored. For
 * topology spread they remain as tainted, empty nodes until then, or until they are deleted. */
void cluster_lose_zone(Cluster *cluster, Domain zone);
void cluster_delete_unreachable(Cluster *cluster, Domain zone);
void cluster_restore_zone(Cluster *cluster, Domain zone);
