/* An HPA's decision in one sentence. */
#include "sim/base/format.h"
#include "sim/study/checks/wording.h"
#include "sim/study/explain/sync.h"

#include <math.h>

static const Autoscaler *autoscaler_of(const Scenario *scenario, size_t workload,
                                       const HpaSpec *spec)
{
    for (size_t i = 0; i < scenario->event_count; i++) {
        const Event *event = &scenario->events[i];
        if (event->kind == EVENT_APPLY && event->workload == workload &&
            event->autoscaler->hpa == spec)
            return event->autoscaler;
    }
    return &scenario->workloads[workload].autoscaler;
}

static const char *deciding_name(const Sync *sync)
{
    return sync_model(sync, sync->decision.metric)->name;
}

static const HpaProposal *deciding_proposal(const Sync *sync)
{
    return &sync->decision.proposals[sync->decision.metric];
}

/* "cpu at 38% against 70%". */
static const char *reading_of(const Sync *sync)
{
    size_t index = sync->decision.metric;
    return arena_printf(sync->scene->arena, "%s at %s against %s", deciding_name(sync),
                        sync_level(sync, index, deciding_proposal(sync)->value),
                        sync_level(sync, index, sync->spec->metrics[index].target));
}

static const char *why_unheld(const Sync *sync)
{
    Arena *arena = sync->scene->arena;
    const HpaDecision *decision = &sync->decision;
    const char *own =
        deciding_proposal(sync)->outcome == HPA_WITHIN_TOLERANCE
            ? arena_printf(arena, "%s is within tolerance", reading_of(sync))
            : arena_printf(arena, "%s calls for %d", reading_of(sync), decision->desired);
    if (decision->replicas != decision->current)
        return own;
    if (sync->outvoted)
        return arena_printf(arena,
                            "%s would let it fall to %d, but the highest metric wins, and %s",
                            sync_model(sync, (size_t)(sync->outvoted - decision->proposals))->name,
                            sync->outvoted->replicas, own);
    bool is_low = deciding_proposal(sync)->ratio < sync->state.band.low;
    return is_low ? arena_printf(arena, "%s once rounded up", own) : own;
}

static const char *why_within_tolerance(const Sync *sync)
{
    return arena_printf(sync->scene->arena, "%s is within tolerance, so the HPA leaves it alone",
                        reading_of(sync));
}

static const char *despite(const Sync *sync, const char *obstacle)
{
    return arena_printf(sync->scene->arena, "%s calls for %d, but %s", reading_of(sync),
                        sync->decision.desired, obstacle);
}

static const char *why_window(const Sync *sync)
{
    Arena *arena = sync->scene->arena;
    bool is_up = sync->hold == HOLD_UP_WINDOW;
    HpaRecommendation held = hpa_window_extreme(is_up ? &sync->state.up : &sync->state.down);
    return despite(sync,
                   arena_printf(arena, "the %s still holds a recommendation of %d from %s ago",
                                HOLD_NAMES[sync->hold], held.replicas,
                                format_time_span(arena, (double)(sync->scene->at - held.at))));
}

static const char *why_rate(const Sync *sync)
{
    Arena *arena = sync->scene->arena;
    const HpaPolicy *policy = sync->decision.rate.policy;
    const char *direction = sync->hold == HOLD_UP_RATE ? "scale-up" : "scale-down";
    if (policy)
        return despite(sync, arena_printf(arena, "the %s policy %s allows no further", direction,
                                          word_policy(arena, policy)));
    if (sync->spec->has_behavior)
        return despite(sync, arena_printf(arena, "%s is disabled", direction));
    return despite(sync, "without a behavior one sync may only double the count, or reach 4");
}

static const char *why_bound(const Sync *sync)
{
    bool is_min = sync->hold == HOLD_MIN;
    const char *key =
        scene_key(sync->scene, sync->workload, is_min ? "minReplicas" : "maxReplicas");
    return despite(sync,
                   arena_printf(sync->scene->arena, "%s is %d", key, sync->decision.replicas));
}

static const char *why_no_metric(const Sync *sync)
{
    bool lacks_request = deciding_proposal(sync)->outcome == HPA_NO_REQUEST;
    return arena_printf(
        sync->scene->arena, "%s %s, and while a metric fails the HPA %s", deciding_name(sync),
        lacks_request ? "cannot be computed, as a container has no request" : "has no reading",
        sync->spec->metric_count > 1 ? "never scales down" : "changes nothing");
}

static const char *why_starting(const Sync *sync)
{
    return arena_printf(sync->scene->arena,
                        "the pods that report show %s, but %d have no usable sample yet, and with "
                        "those counted the change does not follow",
                        reading_of(sync), deciding_proposal(sync)->filled_in);
}

static const char *why_paused(const Sync *sync)
{
    return despite(sync, "the scenario has the autoscaler paused");
}

static const char *(*const WHY[HOLD_COUNT])(const Sync *) = {
    [HOLD_NONE] = why_unheld,         [HOLD_TOLERANCE] = why_within_tolerance,
    [HOLD_UP_WINDOW] = why_window,    [HOLD_DOWN_WINDOW] = why_window,
    [HOLD_UP_RATE] = why_rate,        [HOLD_DOWN_RATE] = why_rate,
    [HOLD_MIN] = why_bound,           [HOLD_MAX] = why_bound,
    [HOLD_NO_METRIC] = why_no_metric, [HOLD_STARTING_PODS] = why_starting,
    [HOLD_PAUSED] = why_paused,
};

static const char *why_before_metrics(const Sync *sync)
{
    if (sync->hold == HOLD_AT_ZERO)
        return "an HPA takes 0 replicas to mean that it is switched off";
    return "the count was outside the bounds, and the HPA goes to the nearer without reading a "
           "metric";
}

static const HpaProposal *find_outvoted(const Sync *sync)
{
    const HpaDecision *decision = &sync->decision;
    if (decision->desired != decision->current || decision->current <= sync->spec->min_replicas)
        return NULL;
    for (size_t i = 0; i < sync->spec->metric_count; i++)
        if (!hpa_proposal_failed(&decision->proposals[i]) &&
            decision->proposals[i].replicas < decision->desired)
            return &decision->proposals[i];
    return NULL;
}

static Way direction_of(const Sync *sync)
{
    const HpaDecision *decision = &sync->decision;
    if (!decision->proposals)
        return decision->replicas == 0 ? UPWARD : DOWNWARD;
    if (sync->hold == HOLD_NO_METRIC)
        return EITHER_DIRECTION;
    if (sync->runaway || sync->settled_level != NO_QUANTITY ||
        (sync->outvoted && sync->hold == HOLD_NONE))
        return DOWNWARD;
    if (sync->hold == HOLD_TOLERANCE || sync->hold == HOLD_STARTING_PODS)
        return deciding_proposal(sync)->ratio > 1 && decision->replicas < sync->spec->max_replicas
                   ? UPWARD
                   : DOWNWARD;
    if (sync->hold == HOLD_NONE)
        return decision->replicas > decision->current ? UPWARD : DOWNWARD;
    return decision->desired > decision->replicas ? UPWARD : DOWNWARD;
}

static void add_facts(const Sync *sync, Topic *topic)
{
    const HpaDecision *decision = &sync->decision;
    bool has_decided = decision->desired != NO_COUNT;
    topic_fact(sync->scene, topic, "desired", has_decided ? (double)decision->desired : NAN);
    topic_fact(sync->scene, topic, "stabilized", has_decided ? (double)decision->stabilized : NAN);
    topic_fact(sync->scene, topic, "ratio", has_decided ? deciding_proposal(sync)->ratio : NAN);
    if (!has_decided || sync->hold == HOLD_STARTING_PODS || sync->runaway ||
        sync->settled_level != NO_QUANTITY)
        return;
    topic->autoscaler = sync->autoscaler;
    topic->link = decision->metric;
    topic->backlog = (double)sync->view->readings[decision->metric].total / 1000;
}

static void name_runaway(const Sync *sync, Topic *topic)
{
    if (!sync->runaway)
        return;
    const RunawayWords *words = &RUNAWAYS[sync->runaway];
    topic->runaway = words->key;
    topic->interest = INTEREST_HELD;
    topic->answer = arena_printf(
        sync->scene->arena, "%s This is a runaway: %s. The cure is not a higher maximum but %s.",
        topic->answer, words->cause, words->cure);
}

Topic topic_of_hpa(const Scene *scene, size_t workload, const HpaState *state, const HpaView *view)
{
    Sync sync = {scene,       workload, autoscaler_of(scene->scenario, workload, state->spec),
                 state->spec, view,     hpa_state_copy(state)};
    const HpaDecision *decision = &sync.decision;
    hpa_sync(&sync.state, view, &sync.decision);
    sync.hold = hpa_hold(decision, view);
    sync.outvoted = find_outvoted(&sync);
    ScalingDecision scaling = {&scene->scenario->workloads[workload], sync.autoscaler, state->flags,
                               decision};
    if (decision->desired != NO_COUNT)
        scaling.settled = settled_pod(view, decision->metric);
    sync.settled_level = runaway_settled_level(&scaling);
    sync.runaway = runaway_of(&scaling);

    Topic topic = topic_of_count(scene, TOPIC_HPA, workload, view->now, decision->current,
                                 decision->replicas);
    topic.reason = sync.outvoted && sync.hold == HOLD_NONE ? "other_metric" : HOLD_KEYS[sync.hold];
    topic.direction = direction_of(&sync);
    if (sync.outvoted || (sync.hold != HOLD_NONE && sync.hold != HOLD_TOLERANCE))
        topic.interest = INTEREST_HELD;
    topic.answer = arena_printf(scene->arena, "%s: %s.",
                                word_move(scene, &topic, decision->current, decision->replicas),
                                (decision->proposals ? WHY[sync.hold] : why_before_metrics)(&sync));
    name_runaway(&sync, &topic);
    add_facts(&sync, &topic);
    sync_add_steps(&sync, &topic);
    sync_add_candidates(&sync, &topic);
    hpa_state_free(&sync.state);
    return topic;
}
