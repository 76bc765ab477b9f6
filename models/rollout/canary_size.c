#include "models/rollout/canary_size.h"

#include "models/rollout/sets.h"

#include <math.h>

/* Whether the weight falls exactly between two counts. Argo then rounds up and never down. */
static bool is_tied(int64_t total, Count weight)
{
    double exact = (double)total * ((double)weight / 100);
    return exact - floor(exact) == 0.5;
}

Split canary_split(Count replicas, Count weight, bool may_surge)
{
    if (replicas == 0)
        return (Split){0, 0};
    int64_t high = portion_ceil((Portion){weight, true}, replicas);
    int64_t low = (int64_t)replicas * weight / 100;
    int64_t surged = (int64_t)replicas + 1;
    bool may_empty = weight == 0 || weight == 100 || (replicas == 1 && !may_surge);
    const struct {
        int64_t canary, total;
        bool allowed;
    } options[] = {
        {high, replicas, high < replicas || may_empty},
        {low, replicas, !is_tied(replicas, weight) && (low > 0 || may_empty)},
        {high, surged, may_surge},
        {low, surged, may_surge && !is_tied(surged, weight) && (low > 0 || may_empty)},
    };

    Split best = {0, replicas};
    double least_error = INFINITY;
    for (size_t i = 0; i < LENGTH(options); i++) {
        double error = fabs((double)(options[i].canary * 100) / (double)options[i].total - weight);
        if (options[i].allowed && error < least_error) {
            least_error = error;
            best = (Split){(Count)options[i].canary, (Count)(options[i].total - options[i].canary)};
        }
    }
    return best;
}

/* The last step of that kind among the first `count`, or null. */
static const CanaryStep *latest_step(const Canary *canary, StepKind kind, size_t count)
{
    while (count-- > 0)
        if (canary->steps[count].kind == kind)
            return &canary->steps[count];
    return NULL;
}

static Count latest_weight(const Canary *canary, size_t count)
{
    const CanaryStep *step = latest_step(canary, STEP_SET_WEIGHT, count);
    return step ? step->weight : 0;
}

Count canary_weight(const Rollout *rollout)
{
    const Canary *canary = &rollout->strategy->canary;
    if (rollout->phase == PHASE_ABORTED)
        return 0;
    if (rollout->canary.step >= canary->step_count)
        return canary->max_weight;
    return latest_weight(canary, rollout->canary.step + 1);
}

static Count pods_for_weight(const Canary *canary, Count replicas, Count weight)
{
    int64_t pods = ((int64_t)replicas * weight + canary->max_weight - 1) / canary->max_weight;
    Count least = LESSER(canary->routing.min_pods_per_set, replicas);
    return pods == 0 ? 0 : (Count)GREATER(pods, least);
}

static Count routed_canary_size(const Rollout *rollout, Count replicas)
{
    const Canary *canary = &rollout->strategy->canary;
    if (rollout->phase == PHASE_ABORTED)
        return pods_for_weight(canary, replicas, rollout->canary.routed_weight);

    size_t step = rollout->canary.step;
    const CanaryStep *scale =
        step < canary->step_count ? latest_step(canary, STEP_SET_CANARY_SCALE, step + 1) : NULL;
    if (scale && scale->replicas != NO_COUNT)
        return scale->replicas;
    bool own_weight = scale && scale->weight != NO_COUNT;
    return pods_for_weight(canary, replicas, own_weight ? scale->weight : canary_weight(rollout));
}

Split canary_targets(const Rollout *rollout, Count replicas)
{
    const Canary *canary = &rollout->strategy->canary;
    if (rollout->current == rollout->stable)
        return (Split){replicas, 0};

    Count weight = canary_weight(rollout);
    if (!canary->routing.enabled)
        return canary_split(replicas, weight,
                            strategy_bounds(rollout->strategy, replicas).surge > 0);

    Split targets = {routed_canary_size(rollout, replicas), replicas};
    if (canary->routing.dynamic_stable_scale) {
        Count moved = LESSER(weight, rollout->canary.routed_weight);
        targets.stable = pods_for_weight(canary, replicas, canary->max_weight - moved);
    }
    return targets;
}

static bool is_older(const Rollout *rollout, size_t index)
{
    return index != rollout->current && index != rollout->stable;
}

static int64_t older_pods(const Rollout *rollout)
{
    int64_t pods = 0;
    for (size_t i = 0; i < rollout->set_count; i++)
        pods += is_older(rollout, i) ? rollout->sets[i].size : 0;
    return pods;
}

/* One of the two sets on its way to its target. */
typedef struct {
    int64_t size, available, target;
    int64_t next;
} Side;

static void grow(Side *side, int64_t *room)
{
    int64_t added = GREATER(LESSER(side->target - side->size, *room), 0);
    side->next = side->size + added;
    *room -= added;
}

/* Shrinks one side as far as the other's available pods allow, then trims both to the surge. */
static void drain(Side *draining, Side *other, PodBounds bounds)
{
    int64_t spare = draining->size + LESSER(other->available, other->size) - bounds.least_available;
    if (spare <= 0)
        return;
    if (draining->size > draining->target)
        draining->next = GREATER(draining->size - spare, draining->target);

    int64_t excess = draining->next + other->next - bounds.most_pods;
    if (excess <= 0)
        return;
    other->next = GREATER(other->next - excess, 0);
    int64_t available =
        LESSER(draining->next, draining->available) + LESSER(other->next, other->available);
    int64_t needed = LESSER(other->available - other->next, bounds.least_available - available);
    other->next += GREATER(needed, 0);
    draining->next = LESSER(draining->next, GREATER(bounds.most_pods - other->next, 0));
}

/* The sizes that the two sets may take now. Only a canary without routing heeds the bounds. */
static Split next_sizes(const Rollout *rollout)
{
    Split targets = canary_targets(rollout, rollout->replicas);
    if (rollout->strategy->canary.routing.enabled)
        return targets;

    const ReplicaSet *current = &rollout->sets[rollout->current];
    const ReplicaSet *former = &rollout->sets[rollout->stable];
    Side canary = {current->size, current->status.available, targets.canary};
    Side stable = {0};
    if (former != current)
        stable = (Side){former->size, former->status.available, targets.stable};

    PodBounds bounds = strategy_bounds(rollout->strategy, rollout->replicas);
    int64_t room = bounds.most_pods - sets_total(rollout).size;
    grow(&stable, &room);
    grow(&canary, &room);
    if (older_pods(rollout) == 0) {
        bool rising = canary.target >= canary.size;
        drain(rising ? &stable : &canary, rising ? &canary : &stable, bounds);
    }
    return (Split){(Count)canary.next, (Count)stable.next};
}

bool canary_in_place(const Rollout *rollout)
{
    const Canary *canary = &rollout->strategy->canary;
    const ReplicaSet *current = &rollout->sets[rollout->current];
    Split sizes = next_sizes(rollout);
    int64_t awaited = LESSER(portion_ceil(canary->progress_threshold, sizes.canary), sizes.canary);
    if (current->size != sizes.canary || current->status.available < awaited)
        return false;
    if (canary->routing.enabled)
        return canary->routing.dynamic_stable_scale ||
               rollout->sets[rollout->stable].size == sizes.stable;

    for (size_t i = 0; i < rollout->set_count; i++)
        if (is_older(rollout, i) && rollout->sets[i].status.available > 0)
            return false;
    return rollout->sets[rollout->stable].size == sizes.stable;
}

/* The weight that a set's available pods can carry. */
static Count weight_carried(const Rollout *rollout, size_t index)
{
    Count max_weight = rollout->strategy->canary.max_weight;
    Count available = rollout->sets[index].status.available;
    if (available >= rollout->replicas)
        return max_weight;
    return (Count)((int64_t)max_weight * available / rollout->replicas);
}

static Count weight_to_route(const Rollout *rollout)
{
    const Canary *canary = &rollout->strategy->canary;
    bool dynamic = canary->routing.dynamic_stable_scale;
    Count routed = rollout->canary.routed_weight;
    if (rollout->current == rollout->stable)
        return 0;
    if (rollout->phase == PHASE_ABORTED) {
        Count beyond_stable = canary->max_weight - weight_carried(rollout, rollout->stable);
        return dynamic ? LESSER(routed, beyond_stable) : 0;
    }
    if (rollout->sets[rollout->current].status.available == 0)
        return 0;
    if (rollout->canary.skipped)
        return dynamic ? weight_carried(rollout, rollout->current) : routed;
    if (!canary_in_place(rollout))
        return latest_weight(canary, rollout->canary.step);

    Count weight = canary_weight(rollout);
    int64_t stable_needs =
        (int64_t)(canary->max_weight - weight) * rollout->replicas / canary->max_weight;
    return rollout->sets[rollout->stable].status.available < stable_needs ? routed : weight;
}

bool canary_route(Rollout *rollout)
{
    if (!rollout->strategy->canary.routing.enabled)
        return false;
    Count before = rollout->canary.routed_weight;
    rollout->canary.routed_weight = weight_to_route(rollout);
    return rollout->canary.routed_weight != before;
}

Seconds canary_removal_time(const Rollout *rollout)
{
    Seconds delay = rollout->strategy->canary.routing.abort_scale_down_delay;
    return LESSER(rollout->canary.stable_whole_at + delay, NEVER);
}

static bool is_kept_after_abort(Rollout *rollout, Seconds now)
{
    const TrafficRouting *routing = &rollout->strategy->canary.routing;
    if (rollout->phase != PHASE_ABORTED || !routing->enabled || !routing->abort_scale_down_delay)
        return false;
    if (rollout->sets[rollout->stable].status.available >= rollout->replicas)
        rollout->canary.stable_whole_at = LESSER(rollout->canary.stable_whole_at, now);
    return now < canary_removal_time(rollout);
}

/* Sets that are neither stable nor the canary go as fast as maxUnavailable allows. */
static bool shrink_older_sets(Rollout *rollout, Seconds now)
{
    int64_t spare = sets_total(rollout).available -
                    strategy_bounds(rollout->strategy, rollout->replicas).least_available;
    bool resized = false;
    for (size_t i = 0; i < rollout->set_count; i++) {
        ReplicaSet *set = &rollout->sets[i];
        if (!is_older(rollout, i) || now < set->kept_until)
            continue;
        resized |= set_resize(rollout, set, set->size - set_unavailable(set));
        resized |= set_shrink(rollout, set, set->size, &spare);
    }
    return resized;
}

bool canary_resize(Rollout *rollout, Seconds now)
{
    Split sizes = next_sizes(rollout);
    if (rollout->current != rollout->stable &&
        set_resize(rollout, &rollout->sets[rollout->stable], sizes.stable))
        return true;
    if (!is_kept_after_abort(rollout, now) &&
        set_resize(rollout, &rollout->sets[rollout->current], sizes.canary))
        return true;
    return shrink_older_sets(rollout, now);
}
