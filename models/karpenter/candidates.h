/* The nodes that Karpenter may disrupt, their order, and how many the budgets allow. */
#pragma once

#include "models/karpenter/state.h"

typedef struct {
    double rank; /* the lowest goes first */
    NodeRef node;
} RankedNode;

/* Whether a budget is in force, and until when that answer holds. */
typedef struct {
    bool in_force;
    Seconds until;
} BudgetWindow;

typedef struct {
    Karpenter *karpenter;
    VECTOR(RankedNode) list, spare;
    Count *allowance;       /* by pool: how many more of its nodes may be disrupted */
    BudgetWindow **windows; /* by pool and budget */
} CandidateList;

void candidates_open(CandidateList *candidates, Karpenter *karpenter);
void candidates_close(CandidateList *candidates);

/* Whether a node of Karpenter's is a candidate for that reason. One that is none for any reason
 * gets the cause as its StayReason. */
bool is_candidate(Karpenter *karpenter, NodeId id, DisruptionReason reason);

/* Lists them, oldest first. */
void candidates_find(CandidateList *candidates, DisruptionReason reason);

void candidates_sort(CandidateList *candidates);

/* When the sorted list would next be in another order, through age alone; or NEVER. */
Seconds candidates_reordered_at(const CandidateList *candidates);

/* Works out each pool's allowance. */
void candidates_allow(CandidateList *candidates, DisruptionReason reason);

static inline Count *allowance_for(const CandidateList *candidates, NodeId id)
{
    return &candidates->allowance[state_of(candidates->karpenter, id)->pool];
}

/* Says why a node stays. `culprit` is a kind of pod, or NO_KIND. */
void node_keep(Karpenter *karpenter, NodeId id, StayReason reason, size_t culprit, Seconds until);
