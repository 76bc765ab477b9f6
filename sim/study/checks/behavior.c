/* Checks of what an HPA's `behavior` comes to at its own sizes. */
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/steady.h"
#include "sim/study/checks/wording.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_SIZES_TRIED = 10000,
    SURPRISING_FACTOR = 2, /* a step this many times the stated percentage */
    SLOW_DESCENT = 30 * MINUTE,
    LONGEST_DESCENT = 7 * DAY,
};

static const char *const DIRECTION_KEYS[] = {[HPA_UP] = "scaleUp", [HPA_DOWN] = "scaleDown"};

/* One Percent policy of the subject. */
typedef struct {
    const CheckRun *run;
    const HpaSpec *hpa;
    HpaDirection direction;
    const HpaRules *rules;
    const HpaPolicy *policy;
    Origin origin;
} Percent;

/* Where one period's change may take `pods`, under `count` of the direction's policies. */
static Count reach(const Percent *percent, const HpaPolicy *policies, size_t count, Count pods)
{
    HpaRules rules = *percent->rules;
    rules.policies = policies;
    rules.policy_count = count;
    HpaRateLimit limit;
    hpa_rate_limit(&rules, percent->direction, &(HpaScaleEvents){0}, pods, 0, &limit);
    return LESSER(GREATER(limit.replicas, percent->hpa->min_replicas), percent->hpa->max_replicas);
}

/* Whether `other` is the one selected at every size, and stays so as time passes. */
static bool is_overruled_by(const Percent *percent, const HpaPolicy *other)
{
    const HpaSpec *hpa = percent->hpa;
    const HpaPolicy both[] = {*percent->policy, *other};
    bool takes_most = percent->rules->select == HPA_SELECT_MAX;
    if (other == percent->policy || hpa->max_replicas - hpa->min_replicas > MOST_SIZES_TRIED ||
        (takes_most ? other->period > both[0].period : other->period < both[0].period))
        return false;
    for (int64_t pods = hpa->min_replicas; pods <= hpa->max_replicas; pods++)
        if (reach(percent, both, LENGTH(both), (Count)pods) !=
            reach(percent, other, 1, (Count)pods))
            return false;
    return true;
}

static bool judge_effect(const Percent *percent)
{
    Arena *arena = &percent->run->ctx->arena;
    for (size_t i = 0; i < percent->rules->policy_count; i++) {
        const HpaPolicy *other = &percent->rules->policies[i];
        if (!is_overruled_by(percent, other))
            continue;
        bool takes_most = percent->rules->select == HPA_SELECT_MAX;
        caution(percent->run, percent->origin,
                "the %s policy %s has no effect: from %d to %d replicas it never allows %s than "
                "%s, and selectPolicy %s takes the %s change; remove it%s",
                DIRECTION_KEYS[percent->direction], word_policy(arena, percent->policy),
                percent->hpa->min_replicas, percent->hpa->max_replicas,
                takes_most ? "more" : "less", word_policy(arena, other),
                HPA_SELECT_NAMES[percent->rules->select], takes_most ? "larger" : "smaller",
                takes_most ? ", or set selectPolicy: Min if both are meant as caps" : "");
        return true;
    }
    return false;
}

/* Rounding weighs most on the smallest count that can move. */
static void judge_first_step(const Percent *percent)
{
    const HpaRules *rules = percent->rules;
    Count pods = percent->hpa->min_replicas + (percent->direction == HPA_DOWN);
    Count next = reach(percent, rules->policies, rules->policy_count, pods);
    const char *policy = word_policy(&percent->run->ctx->arena, percent->policy);
    if (next != reach(percent, percent->policy, 1, pods))
        return;
    if (pods == 0) {
        caution(percent->run, percent->origin,
                "the scaleUp policy %s allows no pod from 0 replicas, so the HPA never leaves "
                "zero; add a Pods policy, with selectPolicy: Max",
                policy);
        return;
    }
    double share = (double)abs(next - pods) / pods;
    if (100 * share >= (double)SURPRISING_FACTOR * percent->policy->value)
        caution(percent->run, percent->origin,
                "the %s policy %s rounds to whole pods, so it takes %d to %d, a step of %s; use a "
                "Pods policy to say what happens at these sizes",
                DIRECTION_KEYS[percent->direction], policy, pods, next,
                format_percent(&percent->run->ctx->arena, share));
}

/* A dump spells the defaults out, and nobody chose those. */
static bool is_among(const HpaPolicy *policy, const HpaRules *rules)
{
    for (size_t i = 0; i < rules->policy_count; i++)
        if (policy->type == rules->policies[i].type && policy->value == rules->policies[i].value &&
            policy->period == rules->policies[i].period)
            return true;
    return false;
}

void check_percent_policies(const CheckRun *run)
{
    const HpaSpec *hpa = run->subject->hpa;
    for (HpaDirection direction = HPA_UP; direction <= HPA_DOWN; direction++) {
        const HpaRules *rules = direction == HPA_UP ? &hpa->up : &hpa->down;
        const HpaRules *usual =
            direction == HPA_UP ? &HPA_DEFAULT_SCALE_UP : &HPA_DEFAULT_SCALE_DOWN;
        if (rules->select == HPA_SELECT_DISABLED || hpa->min_replicas == hpa->max_replicas)
            continue;
        for (size_t i = 0; i < rules->policy_count; i++) {
            const HpaPolicy *policy = &rules->policies[i];
            if (policy->type != HPA_POLICY_PERCENT)
                continue;
            const char *path = arena_printf(&run->ctx->arena, "behavior.%s.policies[%zu]",
                                            DIRECTION_KEYS[direction], i);
            Percent percent = {run,   hpa,    direction,
                               rules, policy, subject_origin(run->subject, path)};
            if (is_among(policy, usual) || !judge_effect(&percent))
                judge_first_step(&percent);
        }
    }
}

void check_descent(const CheckRun *run)
{
    Arena *arena = &run->ctx->arena;
    const HpaSpec *hpa = run->subject->hpa;
    const HpaFlags *flags = &run->inventory->flags;
    if (!hpa->has_behavior || hpa->down.select == HPA_SELECT_DISABLED)
        return;
    Seconds descent = steady_descent(hpa, flags, LONGEST_DESCENT);
    Seconds window = hpa_window(&hpa->down, flags);

    /* A long window says how long it is; it is the policies whose sum surprises. */
    if (descent <= SLOW_DESCENT || descent <= window + flags->sync_period)
        return;
    caution(run, subject_origin(run->subject, "behavior.scaleDown.policies"),
            "once all load is gone, %d replicas take %s%s to come down to %d: the window of %s, "
            "then the policies; if that is too long, add a Percent policy or a larger step",
            hpa->max_replicas, descent == NEVER ? "over " : "",
            format_time_span(arena, (double)LESSER(descent, LONGEST_DESCENT)), hpa->min_replicas,
            duration_format(arena, window));
}

/* The older API versions keep `behavior` as JSON in an annotation, its keys capitalised. */
static bool mentions_scale_up(const Node *node)
{
    bool found = node_get(node, DIRECTION_KEYS[HPA_UP]) ||
                 (node_text(node) && strstr(node->text, "\"ScaleUp\":{"));
    for (size_t i = 0; i < node_count(node) && !found; i++)
        found = mentions_scale_up(node_item(node, i));
    return found;
}

void check_first_behavior(const CheckRun *run)
{
    const CheckSubject *subject = run->subject;
    const Source *source = &subject->input.source;
    const HpaFlags *flags = &run->inventory->flags;

    if (!subject->hpa->has_behavior || source->dialect->writes_behavior ||
        mentions_scale_up(source->document))
        return;
    HpaSpec without = *subject->hpa;
    without.has_behavior = false;
    Count pods = GREATER(without.min_replicas, 1);
    Count before = steady_rise(&without, flags, pods, 0);
    Count now = steady_rise(subject->hpa, flags, pods, 0);
    if (before == without.max_replicas)
        return;
    const char *step =
        now == before
            ? ""
            : arena_printf(&run->ctx->arena, "one sync may take %d to %d rather than %d, and ",
                           pods, now, before);
    caution(run, subject_origin(subject, "behavior.scaleDown"),
            "any behavior also replaces the scale-up rules: %safter a spike the count no longer "
            "goes on climbing to the highest recommendation of the last %s; write "
            "behavior.scaleUp to say what you want",
            step, duration_format(&run->ctx->arena, flags->downscale_stabilization));
}
