#include "models/rollout/deployment.h"

#include "models/rollout/sets.h"

#include <math.h>

static bool replicas_changed(const Rollout *rollout)
{
    for (size_t i = 0; i < rollout->set_count; i++) {
        const ReplicaSet *set = &rollout->sets[i];
        if (set->size > 0 && set->noted_replicas != rollout->replicas)
            return true;
    }
    return false;
}

/* Counts the sets that have pods. `*last` becomes the newest of them, if there is one. */
static size_t count_active(const Rollout *rollout, size_t *last)
{
    size_t count = 0;
    for (size_t i = 0; i < rollout->set_count; i++) {
        if (rollout->sets[i].size > 0) {
            *last = i;
            count++;
        }
    }
    return count;
}

static bool empty_old_sets(Rollout *rollout)
{
    bool resized = false;
    for (size_t i = 0; i < rollout->set_count; i++)
        if (i != rollout->current)
            resized |= set_resize(rollout, &rollout->sets[i], 0);
    return resized;
}

/* The largest set with pods that has yet to be scaled. Of equals, the newer grows first and the
 * older shrinks first. */
static ReplicaSet *next_to_scale(Rollout *rollout, bool growing)
{
    ReplicaSet *largest = NULL;
    for (size_t i = 0; i < rollout->set_count; i++) {
        ReplicaSet *set = &rollout->sets[i];
        if (set->size == 0 || set->noted_replicas == rollout->replicas)
            continue;
        if (!largest || set->size > largest->size || (growing && set->size == largest->size))
            largest = set;
    }
    return largest;
}

/* Spreads a change of the replicas over the sets by their sizes, so that scaling neither hurries
 * the rollout nor sets it back. A scale-up therefore starts old pods too. */
static void scale_in_proportion(Rollout *rollout)
{
    int64_t most_pods =
        rollout->replicas > 0 ? strategy_bounds(rollout->strategy, rollout->replicas).most_pods : 0;
    int64_t left = most_pods - sets_total(rollout).size;
    bool growing = left > 0;

    for (size_t i = 0; i < rollout->set_count; i++)
        rollout->sets[i].noted_replicas = NO_COUNT;
    ReplicaSet *first = next_to_scale(rollout, growing);
    for (ReplicaSet *set = first; set; set = next_to_scale(rollout, growing)) {
        double scaled = (double)(set->size * most_pods) / (double)set->noted_most_pods;
        int64_t change = (int64_t)round(scaled) - set->size;
        change = left == 0 ? 0 : growing ? LESSER(change, left) : GREATER(change, left);
        left -= change;
        set->size = (Count)(set->size + change);
        set->noted_replicas = rollout->replicas;
        set->noted_most_pods = most_pods;
    }
    if (first)
        set_resize(rollout, first, GREATER(first->size + left, 0));
}

static bool is_saturated(const Rollout *rollout, const ReplicaSet *set)
{
    return set->size == rollout->replicas && set->noted_replicas == rollout->replicas &&
           set->status.available == rollout->replicas;
}

static bool scale(Rollout *rollout)
{
    size_t active = rollout->current;
    if (count_active(rollout, &active) <= 1) {
        ReplicaSet *only = &rollout->sets[active];
        bool noted = only->size == 0 || only->noted_replicas == rollout->replicas;
        only->noted_replicas = rollout->replicas;
        only->noted_most_pods = strategy_bounds(rollout->strategy, rollout->replicas).most_pods;
        return set_resize(rollout, only, rollout->replicas) || !noted;
    }
    if (rollout->replicas > 0 && is_saturated(rollout, &rollout->sets[rollout->current]))
        return empty_old_sets(rollout);

    PodBounds bounds = strategy_bounds(rollout->strategy, rollout->replicas);
    if (!replicas_changed(rollout) && sets_total(rollout).size == bounds.most_pods)
        return false;
    scale_in_proportion(rollout);
    return true;
}

static bool size_new_set(Rollout *rollout)
{
    ReplicaSet *set = &rollout->sets[rollout->current];
    PodBounds bounds = strategy_bounds(rollout->strategy, rollout->replicas);
    int64_t room = GREATER(bounds.most_pods - sets_total(rollout).size, 0);
    return set_resize(rollout, set, LESSER(set->size + room, rollout->replicas));
}

/* Old pods that are not available go first, as losing them costs nothing. */
static bool shrink_old_sets(Rollout *rollout)
{
    SetTotals total = sets_total(rollout);
    int64_t least = strategy_bounds(rollout->strategy, rollout->replicas).least_available;
    int64_t budget = total.size - least - set_unavailable(&rollout->sets[rollout->current]);
    if (budget <= 0)
        return false;

    bool resized = false;
    for (size_t i = 0; i < rollout->set_count; i++) {
        ReplicaSet *set = &rollout->sets[i];
        if (i != rollout->current)
            resized |= set_shrink(rollout, set, set_unavailable(set), &budget);
    }
    int64_t spare = total.available - least;
    for (size_t i = 0; i < rollout->set_count; i++) {
        ReplicaSet *set = &rollout->sets[i];
        if (i != rollout->current)
            resized |= set_shrink(rollout, set, set->size, &spare);
    }
    return resized;
}

static bool recreate(Rollout *rollout)
{
    if (empty_old_sets(rollout))
        return true;
    ReplicaSet *set = &rollout->sets[rollout->current];
    bool old_pods_remain = sets_total(rollout).terminating > set->status.terminating;
    return !old_pods_remain && set_resize(rollout, set, rollout->replicas);
}

static bool resize_sets(Rollout *rollout)
{
    if (rollout->paused || replicas_changed(rollout))
        return scale(rollout);
    if (rollout->strategy->kind == STRATEGY_RECREATE)
        return recreate(rollout);
    return size_new_set(rollout) || shrink_old_sets(rollout);
}

RolloutChange deployment_sync(Rollout *rollout)
{
    if (resize_sets(rollout))
        return ROLLOUT_RESIZED;

    const ReplicaSet *set = &rollout->sets[rollout->current];
    bool replaced =
        set->status.available == rollout->replicas && sets_total(rollout).size == rollout->replicas;
    if (rollout->phase != PHASE_PROGRESSING || rollout->paused || !replaced)
        return ROLLOUT_SETTLED;
    rollout->phase = PHASE_COMPLETE;
    rollout->stable = rollout->current;
    return ROLLOUT_COMPLETED;
}
