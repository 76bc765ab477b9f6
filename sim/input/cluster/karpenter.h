/* Karpenter's part in reading a cluster. Each step does nothing where there is no NodePool. */
#pragma once

#include "sim/input/cluster/karpenter_flags.h"
#include "sim/input/cluster/nodepool.h"
#include "sim/input/cluster/reading.h"

struct KarpenterReading {
    KarpenterSpec *spec;
    KarpenterOptions options;
    LIST(NodePoolManifest) pools; /* in the order in which Karpenter tries them */
    LIST(Offering) offerings;     /* by shape */
};

/* karpenter.c */

typedef LIST(const Object *) NodePoolObjects;

/* Finds the NodePools among the manifests, and notes their names. */
NodePoolObjects karpenter_list_nodepools(ClusterReading *reading);

/* One of those with the overrides of `cluster.karpenter.set`. Null on failure. */
const Node *karpenter_edited_nodepool(const ClusterReading *reading, const Object *object);

/* Reads the NodePools and Karpenter's flags. It comes before the other pools are read. */
bool karpenter_read(ClusterReading *reading);

/* Adds a pool for each NodePool, after the others. */
bool karpenter_add_pools(ClusterReading *reading);

/* Refuses the events that would resize a NodePool. */
bool karpenter_check_events(const ClusterReading *reading);

/* karpenter_pods.c */

/* Notes what Karpenter makes of the DaemonSets and of each kind of pod, once those are read. */
bool karpenter_read_pods(ClusterReading *reading);

/* offerings.c */

/* Adds a shape for each offering that the NodePool permits, and fills in its minValues. In an
 * outline there may be none, and it then sets `lacks_size`. */
bool offerings_add(ClusterReading *reading, NodePoolManifest *pool, const Words *zones,
                   const Resources *daemons);

/* Whether a NodePool's nodes could have such a label although the NodePool does not define it. */
bool label_is_well_known(const char *key);
