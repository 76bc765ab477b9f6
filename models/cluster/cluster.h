/* A cluster: pools of nodes, the pods on them, the scheduler and the cluster autoscaler.
 *
 * Within a second, call in this order whichever apply:
 *
 *     cluster_advance, changes to pools, cluster_scale, cluster_schedule, cluster_scan,
 *     cluster_step_deletions, cluster_schedule
 *
 * Each notes what it did in the journals at the end of Cluster. */
#pragma once

#include "models/cluster/state.h"

/* The cluster at second 0, with its first nodes Ready and empty. `spec` must outlive it. */
Cluster *cluster_new(const ClusterSpec *spec);
void cluster_free(Cluster *cluster);

/* Moves the clock on: nodes join, and deleted pods give up their room. */
void cluster_advance(Cluster *cluster, Seconds now);

/* When something is next due, or NEVER. Loops that could change nothing are passed over. */
Seconds cluster_next_due(const Cluster *cluster);

/* Opens an empty ReplicaSet of a kind of pod. Groups are numbered from 0 in this order. */
size_t cluster_add_group(Cluster *cluster, size_t kind);

/* Creates pods, or deletes those that ClusterSpec.scale_in picks. */
void cluster_scale(Cluster *cluster, size_t group, Count replicas);

/* States a workload's replicas for its budget, where its groups need not add up to them. */
void cluster_declare_replicas(Cluster *cluster, size_t kind, Count replicas);

/* Creates pods in place of those that were evicted, preempted or lost. */
void cluster_replace_pods(Cluster *cluster);

/* Does that, and finds nodes for pending pods. */
void cluster_schedule(Cluster *cluster);

/* The same for the pods that were running before the start, which are Ready at once. */
void cluster_schedule_running(Cluster *cluster);

/* One loop of the autoscaler, if one is due. It costs next to nothing when it would only repeat
 * the last. */
void cluster_scan(Cluster *cluster);

/* Takes each node in deletion as far as it is due: a last check, evictions, removal. */
void cluster_step_deletions(Cluster *cluster);

/* Sets a pool's bounds and brings its target within them. The autoscaler stops with the last
 * autoscaled pool, and starts afresh with the first. */
void cluster_bound_pool(Cluster *cluster, size_t pool, PoolBounds bounds);

/* Sets a pool's target, within its bounds if it is autoscaled. The newest nodes go, at once. */
void cluster_resize_pool(Cluster *cluster, size_t pool, Count target);

/* The oldest Ready nodes vanish with their pods, and the provider orders as many again. */
void cluster_lose_nodes(Cluster *cluster, size_t pool, Count count);

void cluster_set_supply(Cluster *cluster, size_t pool, Supply supply);
