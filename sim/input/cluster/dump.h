/* What `kubectl get nodes,pods -A -o yaml` says of a cluster: its pools, what DaemonSets take of
 * their nodes, and the pods of the workloads that are not simulated. */
#pragma once

#include "sim/input/cluster/reading.h"

/* dump_nodes.c */

/* Whether it is a Node or a Pod. */
bool dump_holds(const Object *object);

/* Whether it is a Node that could hold other pods, as those of Fargate and of virtual kubelets
 * cannot. `object` may be null. */
bool dump_is_machine(const Object *object);

/* Lays an entry for each group of nodes over `pools`; see declared.h. */
bool dump_read_pools(Context *ctx, const Catalog *catalog, Node *pools);

/* Makes the listed Nodes of each NodePool its first nodes, once it has its shapes. False when the
 * list has none. */
bool dump_add_first_nodes(ClusterReading *reading);

/* dump_pods.c */

/* Adds the requests of the DaemonSets' pods to `sums`, at the position that `positions` has under
 * their node's name. A DaemonSet whose manifest is among the files is counted from that instead. */
bool dump_sum_daemons(Context *ctx, const Catalog *catalog, const Node *positions, Resources *sums);

/* A map whose keys are the labels by which running pods select their nodes. */
const Node *dump_selected_keys(Arena *arena, const Catalog *catalog);

/* Adds the running pods as background, a kind for each owner. */
bool dump_read_background(ClusterReading *reading);
