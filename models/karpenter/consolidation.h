/* Whether a set of nodes can go, with or without one cheaper node in their place. */
#pragma once

#include "models/karpenter/trial.h"

/* What the disruption loop means to do. */
typedef struct {
    NodeRefs nodes;
    NodeRefs hosts;    /* the nodes that took their pods in the trial */
    NodeChange launch; /* of the replacement, whose shape is NO_SHAPE when there is none */
    Bits *options;     /* that were kept for the replacement */
    double saving;     /* in an hour */
} Disruption;

/* Fills in `command` and gives NO_OBJECTION, or leaves it alone and says why the nodes stay. */
StayReason consolidation_judge(KarpenterTrial *trial, const NodeRef *nodes, size_t count,
                               Disruption *command);

/* Whether a new trial still agrees with the command. Prices are not compared again. */
bool consolidation_still_holds(KarpenterTrial *trial, const Disruption *command);
