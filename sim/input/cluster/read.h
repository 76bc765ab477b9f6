/* Makes a ClusterPlan from the scenario's `cluster`, its manifests and its events. */
#pragma once

#include "sim/input/scenario/timetable.h"
#include "sim/scenario/cluster.h"

/* The scenario's `cluster`, one of its pools, and what an event may say of a pool or a zone. */
extern const KeySet CLUSTER_KEYS, POOL_KEYS, POOL_CHANGE_KEYS, ZONE_OUTAGE_KEYS;

/* Sets `scenario->cluster`, once its workloads are read. There is a cluster when the scenario has
 * the key, or when a file named beside it declares a pool. `inputs->files` gains those it reads. */
bool cluster_read(Context *ctx, Inputs *inputs, const Timetable *timetable, Scenario *scenario);

/* Checks the same without a trace, once the inputs are resolved, and leaves the events unread.
 * `*plan` is null when there is no cluster, when a pool's node size is not in the files, which is
 * no error here, or when events would change the pools. */
bool cluster_outline(Context *ctx, Inputs *inputs, const ClusterPlan **plan);

/* Where a rival's files bring the first NodePools, lets them replace the autoscaled pools. */
bool cluster_hand_over(Context *ctx, const Inputs *baseline, Inputs *rival);

/* A NodePool's manifest, as it is in its file and as the overrides leave it. */
typedef struct {
    const char *name;
    const Catalog *catalog; /* that it was read into */
    const Node *read, *edited;
} EditedNodePool;

typedef LIST(EditedNodePool) EditedNodePools;

/* Lists every NodePool, in an order that overrides do not change. */
bool cluster_nodepools(Context *ctx, const Inputs *inputs, EditedNodePools *pools);
