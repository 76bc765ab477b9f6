/* The cluster's scores and outcome, summed over every second. */
#pragma once

#include "sim/engine/controllers/nodes/outcome.h"
#include "sim/engine/run.h"

/* One workload's pods without a node, and why, since a given moment. */
typedef struct {
    Count pods;
    WaitReason reason;
    Seconds since;
} OpenWait;

typedef struct {
    const Run *run;
    const Cluster *cluster;
    const NodeAutoscalers *autoscalers;
    ClusterOutcome *outcome; /* in the arena of the run's context */
    Seconds at;              /* summed up to here */
    OpenWait *waits;         /* by workload */
    Count pending;           /* their pods together */
    int64_t pending_seconds, evictions;
    Count peak_nodes;
    int64_t unscored_stays[MOST_NODE_AUTOSCALERS][MOST_STAY_REASONS]; /* in the warm-up */
} Ledger;

Ledger ledger_new(Run *run, const NodeAutoscalers *autoscalers);

/* Sums up to `now`. Call it before the cluster changes in that second. */
void ledger_advance(Ledger *ledger, Seconds now);

void ledger_count_pods(Ledger *ledger, const PodChange *change);
void ledger_count_nodes(Ledger *ledger, const NodeChange *change);

/* Looks again at how many of a workload's pods wait, and why. */
void ledger_review_wait(Ledger *ledger, size_t workload);

void ledger_read(const Ledger *ledger, Scores *scores);

/* Ends the waits that are still open at the last advance, and completes the outcome. */
void ledger_close(Ledger *ledger);
