/* Sums and changes over a rollout's ReplicaSets, shared by the Deployment and the canary. */
#pragma once

#include "models/rollout/rollout.h"

typedef struct {
    int64_t size, ready, available, unscheduled, terminating;
} SetTotals;

SetTotals sets_total(const Rollout *rollout);

/* Gives the set that size, if it has another, and notes the replicas of the moment. True if so. */
bool set_resize(const Rollout *rollout, ReplicaSet *set, int64_t size);

/* Takes up to `wanted` pods off the set, as far as `*allowance` goes, and lowers that by as many.
 * True when it took any. */
bool set_shrink(const Rollout *rollout, ReplicaSet *set, int64_t wanted, int64_t *allowance);

/* The pods of the set that exist and are not available. */
static inline Count set_unavailable(const ReplicaSet *set)
{
    return GREATER(set->size - set->status.available, 0);
}
