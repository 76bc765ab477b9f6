/* A count that feeds itself: more pods call for more still, so it climbs to any maximum. */
#pragma once

#include "models/hpa/hpa.h"
#include "sim/scenario/scenario.h"

typedef enum {
    RUNAWAY_NONE,
    RUNAWAY_VALUE,    /* a Value target on a metric that pods do not lower */
    RUNAWAY_CANARY,   /* the canary's pods are counted, and the stable set is given the sum */
    RUNAWAY_START_UP, /* what new pods burn in starting is read as load */
    RUNAWAY_KIND_COUNT,
} Runaway;

/* A stable name, why it happens as a clause, and what ends it. */
typedef struct {
    const char *key, *cause, *cure;
} RunawayWords;

extern const RunawayWords RUNAWAYS[RUNAWAY_KIND_COUNT];

/* What one pod that is past every effect of starting uses of a metric, and what it requests. */
typedef struct {
    Milli usage, request;
} SettledPod;

/* Of the view's metric at `index`. Its usage is NO_QUANTITY where that is not read by pod. */
SettledPod settled_pod(const HpaView *view, size_t index);

/* One decision of a workload's HPA. */
typedef struct {
    const Workload *workload;
    const Autoscaler *autoscaler;
    const HpaFlags *flags;
    const HpaDecision *decision;
    SettledPod settled; /* of the metric that decided */
} ScalingDecision;

/* Where the start-up of new pods inflates the deciding metric, what the older ones read of it, in
 * the unit of its target. Otherwise NO_QUANTITY. */
int64_t runaway_settled_level(const ScalingDecision *scaling);

/* The runaway, if any, that the decision is part of. */
Runaway runaway_of(const ScalingDecision *scaling);
