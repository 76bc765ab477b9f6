/* The pools that manifests declare: Cluster API's, eksctl's, the autoscaler's --nodes flags,
 * and those that a list of Nodes shows.
 *
 * Each is rendered as the entry of `cluster.pools` that would say the same, with every node's
 * origin in the user's file. The scenario's entry of that name is then laid over it. */
#pragma once

#include "sim/input/catalog.h"

/* A map from each pool's name to its entry; null on failure. Warns of what will surprise. */
Node *declared_pools(Context *ctx, const Catalog *catalog);

/* Whether an object is one that declared_pools or the rest of the cluster's reader looks at. */
bool declared_concerns_cluster(const Object *object);

/* Lays `entry` over the pool of that name, or adds it. */
void declared_add(Arena *arena, Node *pools, const char *name, const Node *entry);

/* Adds the pools of one object to that map. Each passes over objects of other API groups. */
typedef bool PoolReader(Context *ctx, const Catalog *catalog, const Object *object, Node *pools);

/* A MachineDeployment, MachineSet or MachinePool; the workers of a Cluster; a ClusterConfig. */
PoolReader capi_read_machines, capi_read_topology, eksctl_read;

/* The flags that a pool overrides through annotations or tags that begin with `prefix`. */
Node *declared_options(Arena *arena, const Node *map, const char *prefix, bool of_aws);
