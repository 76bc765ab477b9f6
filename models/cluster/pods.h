/* The life of pods: created by a ReplicaSet, bound to a node, removed, gone. */
#pragma once

#include "models/cluster/state.h"

/* Opens an empty ReplicaSet of a kind of pod. Groups are numbered from 0 in this order. */
size_t cluster_add_group(Cluster *cluster, size_t kind);

/* States what a workload's budget must know and the cluster cannot see: KindState.replicas, where
 * its groups need not add up to them, and KindState.failed. */
void cluster_declare(Cluster *cluster, size_t kind, Count replicas, Count failed);

/* Creates pods, or deletes those that ClusterSpec.scale_in picks. */
void cluster_scale(Cluster *cluster, size_t group, Count replicas);

/* Creates pods in place of those that were evicted, preempted or lost. */
void cluster_replace_pods(Cluster *cluster);

/* Gives the group's oldest pending pod a node. */
void pod_bind(Cluster *cluster, size_t group, NodeId id, Seconds bound_at);

/* Removes one bound pod, which keeps its room for `grace` and is to be replaced. */
void pod_displace(Cluster *cluster, size_t group, size_t position, PodChangeKind why,
                  Seconds grace);

/* The position of the group's newest pod on the node that comes before `before`; or SIZE_MAX. */
size_t pod_on_node(const PodGroup *group, NodeId id, size_t before);

/* Frees the room of the terminating pods that have stopped. */
void pods_finish_terminating(Cluster *cluster);

/* Drops the pods of a node that is about to go. */
void node_lose_pods(Cluster *cluster, NodeId id);

/* Whether anti-affinity keeps the kind off the node. */
bool node_repels(const Cluster *cluster, const ClusterNode *node, const PodKind *kind);

/* Tells the scheduler's index and the autoscalers that a node has changed. */
void node_touch(Cluster *cluster, ClusterNode *node);

/* What the scheduler's index holds for a node. */
Room node_room(const Cluster *cluster, const ClusterNode *node);

/* That index for a shape's nodes, built again if they have outgrown it. */
const RoomIndex *shape_index(Cluster *cluster, size_t index);
