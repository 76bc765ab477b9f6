/* What a run found out about its cluster, beyond the scores. All of it leaves out the warm-up. */
#pragma once

#include "models/cluster/autoscaler.h"
#include "sim/engine/engine.h"

typedef struct {
    int64_t node_seconds; /* from order to deletion */
    double cost;          /* NaN where a shape has no price */
    Count peak_nodes;
    int64_t nodes_added, nodes_removed;
} PoolOutcome;

/* Pods of the workloads that were without a node for a second or more. */
typedef struct {
    int64_t pods;
    Seconds longest;
    int64_t seconds[WAIT_COUNT]; /* pod-seconds, by reason */
} Waits;

struct ClusterOutcome {
    PoolOutcome *pools;     /* as in the plan */
    int64_t *shape_seconds; /* likewise */

    /* Node-seconds by the reason that the nodes stayed, with every reason that the run
     * could give. */
    ReasonText *stay_reasons;
    int64_t *stay_seconds;
    size_t stay_count;

    Waits waits;
    int64_t preempted_pods, lost_pods; /* of the workloads */
    int64_t displaced_placeholders;
    Count unplaced_at_start; /* pods that the first nodes could not hold */
};

/* The cluster and its autoscalers as they stand, for an observer's `inspect`; null without a
 * cluster. A workload's index is that of its kind of pod. */
const Cluster *run_cluster(const Run *run);
const NodeAutoscalers *run_node_autoscalers(const Run *run);
