/* The provisioner: it gathers triggers into a batch, and then launches what one trial calls for. */
#pragma once

#include "models/karpenter/trial.h"

/* A claim about to be launched. */
typedef struct {
    const NodeShape *shape;
    const char *pool;
    size_t claim;
} Launch;

typedef struct {
    Karpenter *karpenter;
    KarpenterTrial *trial;

    int64_t batch;          /* counts them from 1 */
    Seconds opened, closes; /* the latter is NEVER without an open batch */
    Seconds next_trigger;   /* or NEVER */
    int64_t revision;       /* of the cluster, when `phases` was worked out */
    int64_t pods_seen;      /* pods of a lower serial have had their first trigger */
    unsigned phases;        /* bit n: a pending pod triggers in the seconds n modulo the period */

    /* The last trial. */
    int64_t tried_in;   /* its epoch */
    int64_t pods_tried; /* it saw the pending pods of a lower serial */
    NodeIds nominated;
    bool *unplaced; /* by kind */
    VECTOR(Launch) launches;
} Provisioner;

void provisioner_open(Provisioner *provisioner, Karpenter *karpenter, KarpenterTrial *trial);
void provisioner_close(Provisioner *provisioner);

/* Runs a trial and launches its claims. Returns how many. */
size_t provisioner_launch(Provisioner *provisioner);

/* Does that if a batch closes now. */
bool provisioner_close_batch(Provisioner *provisioner);

/* Lets the pending pods and the leaving nodes trigger, as the last step of a second. */
void provisioner_trigger(Provisioner *provisioner);

WaitStatus provisioner_explain_wait(const Provisioner *provisioner, size_t kind);
