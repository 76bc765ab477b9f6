/* What a run found out about its cluster, beyond the scores. All of it leaves out the warm-up. */
#pragma once

#include "models/cluster/reasons.h"
#include "sim/engine/engine.h"

typedef struct {
    int64_t node_seconds; /* from order to deletion */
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
    PoolOutcome *pools;               /* as in the plan */
    int64_t node_seconds[STAY_COUNT]; /* by the reason that the nodes stayed */
    Waits waits;
    int64_t preempted_pods, lost_pods; /* of the workloads */
    int64_t displaced_placeholders;
    Count unplaced_at_start; /* pods that the first nodes could not hold */
};

/* The cluster as it stands, for an observer's `inspect` to question through
 * models/cluster/reasons.h; null without one. A workload's index is that of its kind of pod. */
const Cluster *run_cluster(const Run *run);
