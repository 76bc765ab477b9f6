/* The disruption loop: it looks for nodes to remove, waits, checks again and starts the command. */
#pragma once

#include "models/karpenter/candidates.h"
#include "models/karpenter/consolidation.h"

typedef enum { METHOD_EMPTINESS, METHOD_MULTI_NODE, METHOD_SINGLE_NODE, METHOD_COUNT } Method;

typedef struct {
    Karpenter *karpenter;
    KarpenterTrial *trial;
    CandidateList candidates;

    Seconds next_pass;               /* or the end of the validation */
    Method validating;               /* or METHOD_COUNT */
    Disruption command;              /* that is being validated */
    Seconds fruitless[METHOD_COUNT]; /* the stamp at which each last found nothing */

    /* A whole pass found nothing in this epoch, and none will before `wake_at`. */
    int64_t idle_in;
    Seconds wake_at;

    bool has_candidates, is_sorted; /* for the two methods of consolidation, in this second */
    NodeRefs listed;                /* the candidates that a method is to judge, in its order */
    size_t *dealt;                  /* scratch for that order, one for each pool */
} DisruptionLoop;

void disruption_open(DisruptionLoop *loop, Karpenter *karpenter, KarpenterTrial *trial);
void disruption_close(DisruptionLoop *loop);

/* When a pass could next decide anything; or NEVER. */
Seconds disruption_due(const DisruptionLoop *loop);

/* Does what is due. True when a command started. */
bool disruption_step(DisruptionLoop *loop);
