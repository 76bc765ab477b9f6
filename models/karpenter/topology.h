/* Where a trial has put its pods so far, and what spread and anti-affinity make of that. */
#pragma once

#include "models/karpenter/state.h"

/* A pod that the trial placed. Those of one node or claim form a chain, latest first. */
typedef struct {
    size_t group;
    int32_t previous;
} PlacedPod;

/* The selected pods in each domain, for one rule of one group. */
typedef struct {
    const TopologyRule *rule;
    size_t group;
    size_t first; /* in TrialPlacements.counts */
} DomainTally;

/* Links the tallies that select one kind. */
typedef struct {
    size_t tally;
    size_t kind;
    int32_t next;
} TallyLink;

typedef struct {
    VECTOR(bool) vacated; /* by node: the trial is to place its movable pods */
    VECTOR(PlacedPod) placed;
    VECTOR(DomainTally) tallies;
    VECTOR(Count) counts; /* by tally and domain; NO_COUNT for a domain that is not known */
    Indexes first_tally;  /* by group, for those with pods in the trial */
    VECTOR(TallyLink) links;
    int32_t *first_link; /* by kind; -1 for none */
} TrialPlacements;

void placements_open(TrialPlacements *placements, const Karpenter *karpenter);
void placements_close(TrialPlacements *placements);

/* Forgets the last trial's pods and counts. */
void placements_clear(TrialPlacements *placements);

/* Whether a bound pod is among those that the trial is to place. */
bool placements_move(const TrialPlacements *placements, Karpenter *karpenter, const PodGroup *group,
                     const ClusterPod *pod);

/* Counts the pods that stay, for each rule of a group that has pods to place. */
void placements_count_staying(TrialPlacements *placements, Karpenter *karpenter, size_t group);

/* Adds a pod to the chain `*last` of a node of `shape` or, with NO_SHAPE, of a claim that allows
 * the set `allowed`. */
void placements_add(TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                    int32_t *last, size_t shape, const Bits *allowed);

/* Whether the rules on host names let a pod join the placed pods from `last` on and the pods of
 * `node`, which is null for a claim. Once false, it stays so for the rest of the trial. */
bool host_admits(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                 const Attempt *attempt, const ClusterNode *node, int32_t last);

/* Whether the other rules let it onto a node of that shape. */
bool domains_admit(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                   const Attempt *attempt, size_t shape);

/* Narrows a claim's set to the domains that those rules choose. False when they have no say. */
bool domains_narrow(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                    const Attempt *attempt, Bits *allowed);
