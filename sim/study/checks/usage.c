/* Checks of a metric's target against what the pods request, may use, and use when idle. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/scenario/draft.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/steady.h"
#include "sim/study/checks/wording.h"

/* Sidecars with less of the pod's request than this shift the target by little. */
#define DILUTING_SHARE 0.15

/* With this for a request, usage is a percentage. */
enum { HUNDRED = 100 };

/* A cpu or memory metric of the subject. */
typedef struct {
    const CheckRun *run;
    Arena *arena;
    const CheckSubject *subject;
    const HpaMetric *metric;
    const MetricNeed *need;
    SteadyMetric steady;
    Count fewest; /* the minimum, but at least one pod */
} ResourceCheck;

static void for_each_resource(const CheckRun *run, void (*check)(const ResourceCheck *))
{
    const CheckSubject *subject = run->subject;
    const HpaSpec *hpa = subject->hpa;
    for (size_t i = 0; i < hpa->metric_count; i++) {
        const HpaMetric *metric = &hpa->metrics[i];
        const MetricNeed *need = &subject->resolved.translation.needs[i];
        if (metric->source > HPA_CONTAINER_RESOURCE || hpa->min_replicas >= hpa->max_replicas ||
            (need->kind != NEED_CPU && need->kind != NEED_MEMORY))
            continue;
        Milli request = pod_request(&subject->pod, need->kind, metric->container);
        SteadyMetric steady = {hpa, &run->inventory->flags, metric, request};
        check(&(ResourceCheck){run, &run->ctx->arena, subject, metric, need, steady,
                               GREATER(hpa->min_replicas, 1)});
    }
}

static bool is_counted(const ResourceCheck *usage, const Container *container)
{
    return !usage->metric->container || text_equal(usage->metric->container, container->name);
}

static Milli request_of(const ResourceCheck *usage, const Container *container)
{
    return usage->need->kind == NEED_CPU ? container->cpu_request : container->memory_request;
}

static Milli limit_of(const ResourceCheck *usage, const Container *container)
{
    return usage->need->kind == NEED_CPU ? container->cpu_limit : container->memory_limit;
}

static const char *name_of(const Container *container)
{
    return container->name ? container->name : "";
}

static bool can_be_computed(const ResourceCheck *usage)
{
    return usage->metric->target_type != HPA_UTILIZATION || usage->steady.request > 0;
}

static const char *level(const ResourceCheck *usage, int64_t value)
{
    return word_level(usage->arena, usage->metric, value);
}

static const char *amount(const ResourceCheck *usage, Milli value)
{
    return word_amount(usage->arena, usage->metric, value);
}

/* The least reading, in the unit of the target, at which `pods` call for `wanted`. */
static int64_t level_for(const ResourceCheck *usage, Count pods, Count wanted)
{
    SteadyMetric steady = usage->steady;
    steady.request = HUNDRED;
    return steady_usage_for(&steady, pods, wanted);
}

static void judge_limit(const ResourceCheck *usage)
{
    const PodTemplate *pod = &usage->subject->pod;
    Milli most = 0;
    for (size_t i = 0; i < pod->container_count; i++) {
        Milli limit = limit_of(usage, &pod->containers[i]);
        if (is_counted(usage, &pod->containers[i]) &&
            (limit <= 0 || __builtin_add_overflow(most, limit, &most)))
            return;
    }
    if (most == 0 || !can_be_computed(usage) || usage->fewest == INT32_MAX)
        return;
    HpaProposal flat_out = steady_proposal(&usage->steady, usage->fewest, most);
    if (flat_out.replicas > usage->fewest)
        return;
    caution(usage->run, usage->need->origin,
            "%s can never cause a scale-up: at its limit of %s a pod reads %s, and against the "
            "target of %s the HPA adds none below %s; lower the target, or raise the limit",
            usage->metric->name, amount(usage, most), level(usage, flat_out.value),
            level(usage, usage->metric->target),
            level(usage, level_for(usage, usage->fewest, usage->fewest + 1)));
}

void check_limit(const CheckRun *run)
{
    for_each_resource(run, judge_limit);
}

static void judge_requests(const ResourceCheck *usage)
{
    const CheckSubject *subject = usage->subject;
    const char *resource = usage->metric->name;
    const char *effect = subject->hpa->metric_count > 1 ? "never scales down" : "never scales";
    if (can_be_computed(usage))
        return;
    for (size_t i = 0; i < subject->pod.container_count; i++) {
        const Container *container = &subject->pod.containers[i];
        if (!is_counted(usage, container) || request_of(usage, container) != NO_QUANTITY)
            continue;
        caution(usage->run, container->origin,
                "container \"%s\" has no %s request, so unless a LimitRange gives it one the "
                "utilization cannot be computed and the HPA %s; add resources.requests.%s",
                name_of(container), resource, effect, resource);
    }
}

void check_requests(const CheckRun *run)
{
    for_each_resource(run, judge_requests);
}

static bool is_watched_alone(const ResourceCheck *usage, const Container *container)
{
    const HpaSpec *hpa = usage->subject->hpa;
    for (size_t i = 0; i < hpa->metric_count; i++)
        if (text_equal(hpa->metrics[i].name, usage->metric->name) && hpa->metrics[i].container &&
            text_equal(hpa->metrics[i].container, container->name))
            return true;
    return false;
}

static void judge_sidecars(const ResourceCheck *usage)
{
    const PodTemplate *pod = &usage->subject->pod;
    Milli whole = usage->steady.request;
    if (usage->metric->container || usage->metric->target_type != HPA_UTILIZATION || whole <= 0 ||
        !subject_has_own_manifest(usage->subject) || pod->whole.cpu_request > 0 ||
        pod->whole.memory_request > 0)
        return;
    const Container *largest = pod->containers;
    for (size_t i = 1; i < pod->container_count; i++)
        if (request_of(usage, &pod->containers[i]) > request_of(usage, largest))
            largest = &pod->containers[i];

    Milli own = request_of(usage, largest), limit = limit_of(usage, largest);
    Milli needed = steady_usage_for(&usage->steady, usage->fewest, usage->fewest + 1);
    bool is_out_of_reach = limit > 0 && needed > limit;
    if (own == whole || is_watched_alone(usage, largest) ||
        ((double)(whole - own) < DILUTING_SHARE * (double)whole && !is_out_of_reach))
        return;
    caution(usage->run, usage->need->origin,
            "the %s target of %s is of the whole pod's %s, and other containers request %s of "
            "that: while they idle, \"%s\" must reach %s of its own request%s before a pod is "
            "added; use a ContainerResource metric on it",
            usage->metric->name, level(usage, usage->metric->target), amount(usage, whole),
            amount(usage, whole - own), name_of(largest),
            format_percent(usage->arena, (double)needed / (double)own),
            is_out_of_reach ? ", which is past its limit," : "");
}

void check_sidecars(const CheckRun *run)
{
    for_each_resource(run, judge_sidecars);
}

static void judge_idle_usage(const ResourceCheck *usage)
{
    const HpaSpec *hpa = usage->subject->hpa;
    Milli idle = subject_idle_usage(usage->subject, usage->need);
    if (idle == NO_QUANTITY || !can_be_computed(usage))
        return;
    Count pods = hpa->max_replicas;
    HpaProposal proposal = steady_proposal(&usage->steady, pods, idle);
    while (proposal.replicas < pods && pods > usage->fewest) {
        pods = proposal.replicas;
        proposal = steady_proposal(&usage->steady, GREATER(pods, 1), idle);
    }
    if (pods <= usage->fewest)
        return;
    Count next = usage->fewest + 1;
    const char *fate = arena_printf(usage->arena, "comes down no further than %d", pods);
    if (pods == hpa->max_replicas)
        fate = proposal.replicas > pods ? arena_printf(usage->arena, "climbs to %d", pods)
                                        : "does not come down from its peak";
    caution(usage->run, usage->need->origin,
            "an idle pod's %s of %s reads %s against a target of %s, so with no load at all the "
            "count %s; going from %d to %d takes %s or less, so raise the target or the "
            "request, or drop the metric",
            amount(usage, idle), usage->metric->name, level(usage, proposal.value),
            level(usage, usage->metric->target), fate, next, usage->fewest,
            level(usage, GREATER(level_for(usage, next, next) - 1, 0)));
}

void check_idle_usage(const CheckRun *run)
{
    for_each_resource(run, judge_idle_usage);
}

static void judge_memory_target(const ResourceCheck *usage)
{
    Count next = usage->fewest + 1;
    if (usage->need->kind != NEED_MEMORY ||
        subject_idle_usage(usage->subject, usage->need) != NO_QUANTITY ||
        next > usage->subject->hpa->max_replicas)
        return;
    const char *in_bytes = "";
    if (usage->metric->target_type == HPA_UTILIZATION && usage->steady.request > 0)
        in_bytes = arena_printf(usage->arena, " (%s)",
                                amount(usage, steady_usage_for(&usage->steady, next, next)));
    caution(usage->run, usage->need->origin,
            "against a memory target of %s, %d pods shrink to %d only when each uses under %s%s, "
            "and many runtimes keep their memory when the load goes; give an idle pod's usage "
            "with --set metrics.memory.idle=SIZE to settle it, or drop the metric",
            level(usage, usage->metric->target), next, usage->fewest,
            level(usage, level_for(usage, next, next)), in_bytes);
}

void check_memory_target(const CheckRun *run)
{
    for_each_resource(run, judge_memory_target);
}

static void judge_rounding(const ResourceCheck *usage)
{
    int64_t stays_from = level_for(usage, 2, 2);
    if (usage->need->kind != NEED_CPU || usage->fewest > 1 ||
        usage->subject->hpa->max_replicas < 2 || stays_from == 0)
        return;
    caution(usage->run, usage->need->origin,
            "the count rounds up, so against a cpu target of %s two pods stay two at %s, and "
            "become one only at %s or less; budget for the second pod (%s: 2), or use smaller pods",
            level(usage, usage->metric->target), level(usage, stays_from),
            level(usage, stays_from - 1),
            dialect_own_key(usage->run->ctx, &usage->subject->input.source, "minReplicas"));
}

void check_rounding(const CheckRun *run)
{
    for_each_resource(run, judge_rounding);
}
