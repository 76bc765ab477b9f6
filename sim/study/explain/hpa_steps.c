/* An HPA's working, a line for each stage of the sync. */
#include "models/paasta/rule.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/study/checks/wording.h"
#include "sim/study/explain/sync.h"

double sync_rule_level(const Sync *sync, size_t index, int64_t level)
{
    int64_t target = sync->spec->metrics[index].target;
    return rule_setpoint(sync_model(sync, index)->rule, target) * (double)level / (double)target;
}

const char *sync_level(const Sync *sync, size_t index, int64_t level)
{
    Arena *arena = sync->scene->arena;
    const MetricRule *rule = sync_model(sync, index)->rule;
    if (!rule)
        return word_level(arena, &sync->spec->metrics[index], level);
    double value = sync_rule_level(sync, index, level);
    return rule->series == RULE_REQUESTS ? format_number(arena, value)
                                         : format_percent(arena, value);
}

static const char *product(Arena *arena, double ratio, Count pods, Count replicas)
{
    return arena_printf(arena, "%.3f × %s = %.2f, so %d", ratio, format_count(arena, pods, "pod"),
                        ratio * pods, replicas);
}

static const char *within_band(const Sync *sync, const HpaProposal *proposal)
{
    return arena_printf(sync->scene->arena, "within the tolerance of %g to %g, so %d",
                        sync->state.band.low, sync->state.band.high, proposal->replicas);
}

/* With pods filled in, the ratio is taken a second time. */
static void add_second_ratio(const Sync *sync, Topic *topic, const HpaProposal *proposal)
{
    Arena *arena = sync->scene->arena;
    double second = proposal->second_ratio;
    const char *conclusion =
        arena_printf(arena, "which does not bear the change out, so %d", proposal->replicas);
    if (proposal->outcome == HPA_FOLLOWS_RATIO)
        conclusion =
            product(arena, second, proposal->counted + proposal->filled_in, proposal->replicas);
    else if (sync->state.band.low <= second && second <= sync->state.band.high)
        conclusion = within_band(sync, proposal);
    topic_step(sync->scene, topic, "", "with %s taken as %s the ratio is %.3f; %s",
               format_count(arena, proposal->filled_in, "more pod"),
               proposal->ratio > 1 ? "idle" : "busy", second, conclusion);
}

static const char *conclusion_of(const Sync *sync, size_t index)
{
    Arena *arena = sync->scene->arena;
    const HpaMetric *metric = &sync->spec->metrics[index];
    const HpaProposal *proposal = &sync->decision.proposals[index];
    if (proposal->outcome == HPA_WITHIN_TOLERANCE)
        return within_band(sync, proposal);
    if (hpa_metric_is_per_pod(metric))
        return product(arena, proposal->ratio, proposal->counted, proposal->replicas);
    if (metric->target_type == HPA_VALUE)
        return product(arena, proposal->ratio, sync->view->replicas ? sync->view->ready : 1,
                       proposal->replicas);
    Milli total = sync->view->readings[index].total;
    return arena_printf(arena, "%s in all ÷ %s = %.2f, so %d", sync_level(sync, index, total),
                        sync_level(sync, index, metric->target),
                        (double)total / (double)metric->target, proposal->replicas);
}

static const char *pods_set_aside(Arena *arena, const HpaProposal *proposal)
{
    Words parts = {0};
    if (proposal->unready > 0)
        LIST_ADD(arena, parts, arena_printf(arena, "%d as starting", proposal->unready));
    if (proposal->missing > 0)
        LIST_ADD(arena, parts, arena_printf(arena, "%d without a sample", proposal->missing));
    return parts.count ? text_join(arena, parts.items, parts.count, " and ") : NULL;
}

static void add_metric(const Sync *sync, Topic *topic, size_t index)
{
    const Scene *scene = sync->scene;
    const HpaProposal *proposal = &sync->decision.proposals[index];
    const MetricModel *model = sync_model(sync, index);
    const char *label = model->name, *set_aside = pods_set_aside(scene->arena, proposal);
    if (set_aside) {
        topic_step(scene, topic, label, "%s counted; set aside: %s",
                   format_count(scene->arena, proposal->counted, "pod"), set_aside);
        label = "";
    }
    if (hpa_proposal_failed(proposal)) {
        topic_step(scene, topic, label, "fails: %s",
                   proposal->outcome == HPA_NO_REQUEST     ? "a container has no request"
                   : sync->view->readings[index].available ? "no pod has a usable sample"
                                                           : "the metrics API gives no reading");
        return;
    }
    const char *mean = model->rule
                           ? arena_printf(scene->arena, " (the mean of %s)",
                                          duration_format(scene->arena, model->rule->window))
                           : "";
    bool has_second = proposal->filled_in > 0;
    topic_step(scene, topic, label, "%s%s against %s is a ratio of %.3f%s%s",
               sync_level(sync, index, proposal->value), mean,
               sync_level(sync, index, sync->spec->metrics[index].target), proposal->ratio,
               has_second ? "" : "; ", has_second ? "" : conclusion_of(sync, index));
    if (has_second)
        add_second_ratio(sync, topic, proposal);
    if (index == sync->decision.metric && sync->settled_level != NO_QUANTITY)
        topic_step(scene, topic, "", "older pods read %s: the rest is what new pods burnt starting",
                   sync_level(sync, index, sync->settled_level));
}

static void add_window(const Sync *sync, Topic *topic)
{
    const Scene *scene = sync->scene;
    const HpaDecision *decision = &sync->decision;
    bool is_up =
        decision->stabilized < decision->desired ||
        (decision->stabilized == decision->desired && decision->desired > decision->current);
    const HpaWindow *window = is_up ? &sync->state.up : &sync->state.down;
    const char *length = duration_format(scene->arena, window->length);
    if (decision->stabilized == decision->desired) {
        if (decision->desired != decision->current && window->length > 0)
            topic_step(scene, topic, "window", "no recommendation of the last %s stands against %d",
                       length, decision->desired);
        return;
    }
    HpaRecommendation held = hpa_window_extreme(window);
    Seconds period = scene->scenario->flags.sync_period;
    Seconds expiry = next_tick(sync->view->now, period, hpa_window_expiry(window));
    topic_step(scene, topic, "window",
               "the %s recommendation of the last %s is %d, made at %s%s; it expires at %s",
               is_up ? "lowest" : "highest", length, held.replicas, scene_moment(scene, held.at),
               held.at == scene->scenario->phase ? ", the HPA's first sync" : "",
               scene_when(scene, expiry));
    topic_fact(scene, topic, "window_expires_at", (double)expiry);
}

static void add_limit(const Sync *sync, Topic *topic)
{
    const Scene *scene = sync->scene;
    const HpaDecision *decision = &sync->decision;
    const HpaRateLimit *rate = &decision->rate;
    bool is_limited = sync->hold == HOLD_UP_RATE || sync->hold == HOLD_DOWN_RATE;
    if (!is_limited && decision->replicas == decision->current)
        return;
    if (!rate->policy) {
        if (sync->spec->has_behavior)
            topic_step(scene, topic, "policy", "selectPolicy is Disabled in that direction");
        else if (decision->stabilized > decision->current)
            topic_step(scene, topic, "policy", "without a behavior, %d may become at most %d",
                       decision->current, rate->replicas);
        return;
    }
    const char *frees = "";
    if (is_limited) {
        Seconds at = LESSER(rate->changes_at, sync->view->now + rate->policy->period);
        at = next_tick(sync->view->now, scene->scenario->flags.sync_period, at);
        frees = arena_printf(scene->arena, "; the period rolls on at %s", scene_when(scene, at));
    }
    topic_step(scene, topic, "policy", "%s, counted from the %d of one period ago, allows %d%s",
               word_policy(scene->arena, rate->policy), rate->period_start, rate->replicas, frees);
}

static void add_conditions(const Sync *sync, Topic *topic)
{
    const HpaDecision *decision = &sync->decision;
    const HpaReason reasons[] = {decision->able_to_scale, decision->scaling_active,
                                 decision->scaling_limited};
    Words names = {0};
    for (size_t i = 0; i < LENGTH(reasons); i++)
        if (reasons[i] != HPA_REASON_NONE)
            LIST_ADD(sync->scene->arena, names, HPA_REASON_NAMES[reasons[i]]);
    topic_step(sync->scene, topic, "status", "%s",
               text_join(sync->scene->arena, names.items, names.count, ", "));
}

void sync_add_steps(const Sync *sync, Topic *topic)
{
    for (size_t i = 0; sync->decision.proposals && i < sync->spec->metric_count; i++)
        add_metric(sync, topic, i);
    if (sync->decision.desired != NO_COUNT) {
        add_window(sync, topic);
        add_limit(sync, topic);
    }
    topic_step(sync->scene, topic, "bounds", "%d to %d", sync->spec->min_replicas,
               sync->spec->max_replicas);
    add_conditions(sync, topic);
}
