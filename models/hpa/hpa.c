/* Each metric proposes a count, and the largest is the recommendation. The windows hold the count
 * near recent recommendations, then the rate limits and the bounds cut what is left of the change.
 * An HPA without `behavior` has older rules for both steps, which are not the defaults of the
 * newer. */
#include "models/hpa/hpa.h"

const char *const HPA_REASON_NAMES[] = {
    "",
    "SucceededGetScale",
    "SucceededRescale",
    "ReadyForNewScale",
    "ScaleUpStabilized",
    "ScaleDownStabilized",
    "ScalingDisabled",
    "ValidMetricFound",
    "FailedGetResourceMetric",
    "FailedGetContainerResourceMetric",
    "FailedGetPodsMetric",
    "FailedGetObjectMetric",
    "FailedGetExternalMetric",
    "DesiredWithinRange",
    "ScaleUpLimit",
    "ScaleDownLimit",
    "TooManyReplicas",
    "TooFewReplicas",
};

static bool may_leave_zero(const HpaState *state)
{
    return state->spec->min_replicas == 0 &&
           (state->scaled_to_zero || hpa_release(state->flags) < HPA_SINCE_MANUAL_ZERO_STAYS);
}

/* True when the count alone settles the sync, before any metric is read. */
static bool settle_bounds(const HpaState *state, HpaDecision *decision)
{
    const HpaSpec *spec = state->spec;
    if (SELDOM(decision->current == 0) && !may_leave_zero(state))
        decision->scaling_active = HPA_SCALING_DISABLED;
    else if (SELDOM(decision->current > spec->max_replicas))
        decision->replicas = spec->max_replicas;
    else if (SELDOM(decision->current < spec->min_replicas))
        decision->replicas = spec->min_replicas;
    else
        return false;
    return true;
}

/* False when failed metrics forbid a decision: without them the count may rise but not fall. */
static bool recommend(HpaState *state, const HpaView *view, HpaDecision *decision)
{
    const HpaSpec *spec = state->spec;
    size_t first_failed = spec->metric_count;
    Count largest = NO_COUNT;
    for (size_t i = 0; i < spec->metric_count; i++) {
        HpaProposal *proposal = &state->proposals[i];
        hpa_propose(&spec->metrics[i], &view->readings[i], view, state->flags, state->band,
                    proposal);
        if (hpa_proposal_failed(proposal)) {
            first_failed = LESSER(first_failed, i);
        } else if (proposal->replicas > largest) {
            largest = proposal->replicas;
            decision->metric = i;
        }
    }

    decision->proposals = state->proposals;
    decision->lacks_metric = first_failed < spec->metric_count;
    if (decision->lacks_metric && largest < decision->current) {
        decision->metric = first_failed;
        decision->scaling_active =
            (HpaReason)(HPA_FAILED_GET_METRIC + (int)spec->metrics[first_failed].source);
        return false;
    }
    decision->desired = largest;
    decision->scaling_active = HPA_VALID_METRIC_FOUND;
    return true;
}

/* Without `behavior` the window's highest entry stands even above `current`, so the HPA can climb
 * to a peak that has passed. */
static void stabilize(const HpaState *state, HpaDecision *decision)
{
    Count lowest = hpa_window_extreme(&state->up).replicas;
    Count highest = hpa_window_extreme(&state->down).replicas;
    bool has_behavior = state->spec->has_behavior;
    Count raised = GREATER(decision->current, lowest);
    decision->stabilized = has_behavior ? LESSER(raised, highest) : highest;

    if (decision->stabilized == decision->desired)
        decision->able_to_scale = HPA_READY_FOR_NEW_SCALE;
    else if (has_behavior && decision->desired >= decision->current)
        decision->able_to_scale = HPA_SCALE_UP_STABILIZED;
    else
        decision->able_to_scale = HPA_SCALE_DOWN_STABILIZED;
}

RARE static HpaScaleEvents events_of(const HpaState *state, HpaDirection direction)
{
    HpaScaleEvents own = {0};
    own.of[direction] = state->events.of[direction];
    return own;
}

static void find_rate(const HpaState *state, HpaDirection direction, Seconds now,
                      HpaDecision *decision)
{
    const HpaSpec *spec = state->spec;
    const HpaRules *rules = direction == HPA_UP ? &spec->up : &spec->down;
    Count current = decision->current;
    if (!spec->has_behavior) {
        Count furthest = direction == HPA_UP ? count_ceil(GREATER(2.0 * current, 4)) : 0;
        decision->rate = (HpaRateLimit){furthest, NULL, current, NEVER};
    } else if (SELDOM(hpa_release(state->flags) < HPA_SINCE_BOTH_DIRECTIONS)) {
        HpaScaleEvents own = events_of(state, direction);
        hpa_rate_limit(rules, direction, &own, current, now, &decision->rate);
    } else {
        hpa_rate_limit(rules, direction, &state->events, current, now, &decision->rate);
    }
}

static void limit(const HpaState *state, const HpaView *view, HpaDirection direction,
                  HpaDecision *decision)
{
    bool up = direction == HPA_UP;
    find_rate(state, direction, view->now, decision);
    bool paused = up ? view->up_paused : view->down_paused;
    Count rate = paused ? decision->current : decision->rate.replicas;
    Count bound = up ? state->spec->max_replicas : state->spec->min_replicas;
    Count furthest = up ? LESSER(rate, bound) : GREATER(rate, bound);
    if (up ? decision->stabilized <= furthest : decision->stabilized >= furthest) {
        decision->replicas = decision->stabilized;
    } else if (furthest == bound) {
        decision->replicas = bound;
        decision->scaling_limited = up ? HPA_TOO_MANY_REPLICAS : HPA_TOO_FEW_REPLICAS;
    } else {
        decision->replicas = rate;
        decision->paused = paused;
        decision->scaling_limited = up ? HPA_SCALE_UP_LIMIT : HPA_SCALE_DOWN_LIMIT;
    }
}

static void rescale(HpaState *state, Seconds now, HpaDecision *decision)
{
    Count change = decision->replicas - decision->current;
    decision->able_to_scale = HPA_SUCCEEDED_RESCALE;
    state->scaled_to_zero = decision->replicas == 0;
    if (!state->spec->has_behavior)
        return;
    if (change > 0)
        hpa_rate_remember(&state->events.of[HPA_UP], &state->paces[HPA_UP], change, now);
    else
        hpa_rate_remember(&state->events.of[HPA_DOWN], &state->paces[HPA_DOWN], -change, now);
}

/* From the recommendation to a count. */
static void follow(HpaState *state, const HpaView *view, HpaDecision *decision)
{
    hpa_state_record(state, (HpaRecommendation){view->now, decision->desired});
    stabilize(state, decision);
    decision->scaling_limited = HPA_DESIRED_WITHIN_RANGE;
    if (decision->stabilized > decision->current)
        limit(state, view, HPA_UP, decision);
    else if (decision->stabilized < decision->current)
        limit(state, view, HPA_DOWN, decision);
}

void hpa_sync(HpaState *state, const HpaView *view, HpaDecision *decision)
{
    *decision = (HpaDecision){.current = view->replicas,
                              .desired = NO_COUNT,
                              .stabilized = view->replicas,
                              .replicas = view->replicas,
                              .able_to_scale = HPA_SUCCEEDED_GET_SCALE};

    /* So a new HPA does not scale down for one window. */
    if (SELDOM(!state->has_synced)) {
        hpa_state_record(state, (HpaRecommendation){view->now, view->replicas});
        state->has_synced = true;
    }
    if (!settle_bounds(state, decision) && USUALLY(recommend(state, view, decision)))
        follow(state, view, decision);
    if (decision->replicas != decision->current)
        rescale(state, view->now, decision);
}

void hpa_sync_again(HpaState *state, const HpaView *view, Count desired, HpaDecision *decision)
{
    decision->current = decision->replicas;
    decision->desired = desired;
    decision->paused = false;
    follow(state, view, decision);
    if (decision->replicas != decision->current)
        rescale(state, view->now, decision);
}

Seconds hpa_steady_until(const HpaState *state, const HpaDecision *last, Seconds now)
{
    Count replicas = last->replicas;
    bool has_changed = replicas != last->current;
    if (replicas > last->current)
        return last->desired == replicas && last->stabilized == replicas ? NEVER : now;
    if (last->desired == NO_COUNT)
        return has_changed ? now : NEVER;
    bool up = last->desired > replicas;
    if (last->desired == replicas || last->paused ||
        replicas == (up ? state->spec->max_replicas : state->spec->min_replicas))
        return NEVER;

    /* The count moves on once both the window and the policies let it. */
    Seconds window = hpa_window_release(up ? &state->up : &state->down, replicas), rate = now;
    if (last->stabilized != last->current && last->rate.replicas == replicas)
        rate = LESSER(last->rate.changes_at,
                      has_changed ? now + state->paces[HPA_DOWN].shortest_period : NEVER);
    return GREATER(window, rate);
}

Count hpa_least_reachable(const HpaState *state, Count replicas)
{
    const HpaPace *pace = &state->paces[HPA_DOWN];
    double least = replicas - (pace->pods + pace->share * replicas);
    return least <= state->spec->min_replicas ? state->spec->min_replicas : (Count)least;
}

bool hpa_may_undo_rise(const HpaState *state, Seconds moment)
{
    return moment - state->events.of[HPA_UP].last_at < state->paces[HPA_DOWN].longest_period;
}

void hpa_repeat(HpaState *state, const HpaDecision *last, Seconds moment)
{
    if (last->desired == NO_COUNT)
        return;
    hpa_window_repeat(&state->up, moment);
    hpa_window_repeat(&state->down, moment);
}
