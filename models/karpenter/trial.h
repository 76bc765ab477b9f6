/* A trial: where the pods that need a node would go. It changes nothing in the cluster. */
#pragma once

#include "models/karpenter/shortcuts.h"
#include "models/karpenter/topology.h"

/* A node being planned. */
typedef struct {
    size_t pool; /* in KarpenterSpec.pools */
    Resources requests;
    size_t first_kind;    /* of its first pod, which is its largest */
    size_t first_size;    /* in its pool's sizes: none before this one serves */
    const Bits *admitted; /* by the last pod that it took */
    int32_t last_placed;
    int64_t refused; /* the last run of pods that it had no room for */
} Claim;

typedef enum { FROM_NOWHERE, FROM_LEAVING_NODE, FROM_JUDGED_NODE } PodOrigin;

typedef struct {
    int64_t serial;
    size_t group;
    PodOrigin origin;
} TrialPod;

/* What a trial has to place of one group, beside what it keeps asking about the group. */
typedef struct {
    int64_t trial;   /* the last that had any */
    Count judged;    /* its pods on the judged nodes */
    bool has_others; /* it has pods that are pending, or on leaving nodes */

    bool counts_others;
    size_t size_rank;
    Resources requests;
} TrialGroup;

typedef struct {
    Karpenter *karpenter;
    Hosts hosts;
    Shortcuts shortcuts;

    /* The result. */
    VECTOR(Claim) claims;
    VECTOR(Bits) allowed;     /* a set for each claim: what its requirements permit */
    Indexes taken;            /* the hosts that took a pod */
    VECTOR(TrialPod) retries; /* the pods that found no place */
    StayReason objection;     /* why the judged nodes must stay; or NO_OBJECTION */
    size_t culprit;

    /* The working. */
    int64_t number;
    bool is_judging;
    double price_ceiling;
    size_t first_cheap_size; /* in Market.cheapest_sizes: none before it holds the claim */
    TrialPlacements placements;
    VECTOR(TrialGroup) groups; /* as Cluster.groups */
    Bits *moving;              /* a bit for each of their kinds, by size */
    VECTOR(TrialPod) pods;
    Indexes claim_order;
    PoolUsage *left; /* of each pool's limits */
    Bits *scratch, *narrowed;

    /* Pods of one group mostly come in runs, in which a search goes on from where it stopped. */
    int64_t run;
    size_t run_group, run_attempt, first_host, first_claim;
    TrialPod failed;     /* the last pod that found no place */
    size_t failed_after; /* so many were placed by then */
} KarpenterTrial;

void trial_open(KarpenterTrial *trial, Karpenter *karpenter);
void trial_close(KarpenterTrial *trial);

/* Places the unschedulable pods and the movable pods of leaving nodes. */
void trial_provision(KarpenterTrial *trial);

/* The same without the `nodes`, and with their pods. It ends with an objection as soon as they
 * cannot make way for at most one claim, or that claim cannot cost less than `price_ceiling`. */
void trial_judge(KarpenterTrial *trial, const NodeRef *nodes, size_t count, double price_ceiling);

/* The first objection to a judgement ends it. */
static inline void trial_object(KarpenterTrial *trial, StayReason reason, size_t group)
{
    if (!trial->is_judging || trial->objection != NO_OBJECTION)
        return;
    trial->objection = reason;
    trial->culprit = cluster_group(trial->karpenter->cluster, group)->kind;
}

static inline Bits *claim_allowed(const KarpenterTrial *trial, size_t claim)
{
    return &trial->allowed.items[claim * trial->karpenter->market.words];
}

static inline Count claim_pods(const Claim *claim)
{
    return (Count)claim->requests.of[RESOURCE_PODS];
}

/* The rest is in claims.c. */

/* Each places a pod of the group if it can: on a claim of this trial, or on a pool's new one. */
bool place_on_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt);
bool place_on_new_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt, size_t pool);

/* Fills `options` with the offerings that serve the claim. */
void claim_options(const KarpenterTrial *trial, size_t claim, Bits *options);

/* Narrows a set of a pool's shapes to those that are not sold out. */
void keep_available(const Karpenter *karpenter, size_t pool, Bits *set);
