/* Karpenter: it launches a machine for the pods that wait, and removes or replaces machines when
 * their pods could run for less. Its settings are a KarpenterSpec. */
#pragma once

#include "models/cluster/autoscaler.h"
#include "models/karpenter/spec.h"

extern const NodeAutoscalerType KARPENTER;

/* Why it keeps a node. */
enum {
    KEPT_CONSOLIDATION_OFF = STAY_FIRST_OWN,
    KEPT_DO_NOT_DISRUPT,
    KEPT_NOT_EMPTY,
    KEPT_NOMINATED,
    KEPT_NOT_QUIET,
    KEPT_BY_POD_BUDGET,
    KEPT_BY_NODE_BUDGET,
    KEPT_NO_PLACE,
    KEPT_NODE_IN_FLIGHT,
    KEPT_NOTHING_CHEAPER,
    KEPT_SPOT,
    KEPT_SMALL_SAVING,
    KEPT_AWAITING_TURN,
    KEPT_END,
};

/* NodeChange.cause. Every change names its `node` and that node's `shape`. */
typedef enum {
    /* NODES_ORDERED, for `pods` of which the largest is of `pod_kind`. */
    LAUNCHED_FOR_PODS,
    LAUNCHED_AS_REPLACEMENT,

    /* NODE_DRAIN_STARTED with `pods` on it, and NODE_DELETED after `pods` evictions. `figure` is
     * what the whole command saves in an hour. */
    DISRUPTED_EMPTY,
    DISRUPTED_WITH_OTHERS,
    DISRUPTED_ALONE,
    REPLACED_WITH_OTHERS,
    REPLACED_ALONE,
    DISRUPTED_EXPIRED,

    REPLACEMENT_FAILED, /* NODE_DRAIN_FAILED */
    NEVER_REGISTERED,   /* NODES_GIVEN_UP */
    KARPENTER_CAUSE_COUNT,
} KarpenterCause;

/* A clause for each. */
extern const char *const KARPENTER_CAUSES[KARPENTER_CAUSE_COUNT];

#define NO_KIND SIZE_MAX

/* A node as Karpenter last judged it. */
typedef struct {
    const KarpenterPool *pool;
    NodeChange launch;    /* why it was launched */
    KarpenterCause cause; /* why it is leaving, if it is */
    Seconds until;        /* when its reason runs out by itself; or NEVER */
    size_t culprit;       /* the kind of pod that keeps it; or NO_KIND */
    NodeId replacement;   /* that its drain waits for; or NO_NODE */
} KarpenterNodeStatus;

/* `self` is what KARPENTER.create gave, and the node is in one of its pools. */
KarpenterNodeStatus karpenter_node_status(const void *self, NodeId id);
