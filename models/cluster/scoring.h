/* The scheduler's choice of a node for a pod: its filters and its scores. */
#pragma once

#include "models/cluster/spread.h"

enum { TOP_SCORE = 100 };

/* A node that passed the filters. */
typedef struct {
    NodeId node;
    int32_t score;
    Count taints;
    uint32_t shape;
    int64_t raw; /* a score before it is scaled against the other candidates' */
} FeasibleNode;

/* What the scheduler knows during one group's turn. */
struct Scheduler {
    bool has_stand_ins; /* some kind is scored by other requests than it makes */
    VECTOR(FeasibleNode) candidates;
    int64_t feasible; /* nodes in the sample, those too that could not win and are no candidates */
    NodeIds barred;   /* by anti-affinity, and left out of the index meanwhile */
    Spread spread;    /* the counts of the group's constraints */
    size_t preempt_from; /* where in Cluster.by_age the next search for victims begins */

    /* For topology_scores.c. */
    bool counted; /* `term_pods` holds this turn's counts */
    bool tallied; /* Cluster.tally and `zone_pods` count the group's pods, for the default spread */
    DomainSums zone_pods, seen;
    VECTOR(double) crowding;      /* by candidate */
    VECTOR(DomainSums) term_pods; /* by AffinityTerm */
};

void scoring_begin_turn(Cluster *cluster, size_t group);

/* The best node for one pod of the group; or NO_NODE. Except under `least-allocated`, it leaves the
 * nodes that it compared in Scheduler.candidates. */
NodeId scoring_choose(Cluster *cluster, size_t group);

/* Takes note of the pod just bound there. */
void scoring_count(Cluster *cluster, size_t group, NodeId id);

/* Must come before another group is served, or any of this one's pods is removed. */
void scoring_end_turn(Cluster *cluster, size_t group);
