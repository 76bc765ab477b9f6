#include "models/rollout/sets.h"

SetTotals sets_total(const Rollout *rollout)
{
    SetTotals total = {0};
    for (size_t i = 0; i < rollout->set_count; i++) {
        const ReplicaSet *set = &rollout->sets[i];
        total.size += set->size;
        total.ready += set->status.ready;
        total.available += set->status.available;
        total.unscheduled += set->status.unscheduled;
        total.terminating += set->status.terminating;
    }
    return total;
}

bool set_resize(const Rollout *rollout, ReplicaSet *set, int64_t size)
{
    /* All the sets together must still be a Count. */
    size = LESSER(size, INT32_MAX - (sets_total(rollout).size - set->size));
    if (size == set->size)
        return false;
    set->size = (Count)size;
    set->noted_replicas = rollout->replicas;
    set->noted_most_pods = strategy_bounds(rollout->strategy, rollout->replicas).most_pods;
    return true;
}

bool set_shrink(const Rollout *rollout, ReplicaSet *set, int64_t wanted, int64_t *allowance)
{
    int64_t taken = LESSER(wanted, *allowance);
    if (taken <= 0)
        return false;
    *allowance -= taken;
    return set_resize(rollout, set, set->size - taken);
}
