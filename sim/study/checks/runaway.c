/* Checks of a count that would feed itself, and so climb to any maximum. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/deploy/strategy.h"
#include "sim/input/scenario/draft.h"
#include "sim/study/checks/check.h"
#include "sim/study/checks/wording.h"

#include <math.h>

/* A Value target is right for what falls as pods are added. Only the name can hint at that. */
static bool sounds_lowered_by_pods(Arena *arena, const char *name)
{
    static const char *const HINTS[] = {
        "latency", "duration", "response_time", "wait",    "utilization", "saturation", "ratio",
        "percent", "average",  "avg",           "per_pod", "p95",         "p99"};
    return mentions_any(text_as_name(arena, name, '_'), HINTS, LENGTH(HINTS));
}

void check_value_target(const CheckRun *run)
{
    Arena *arena = &run->ctx->arena;
    const CheckSubject *subject = run->subject;
    const HpaSpec *hpa = subject->hpa;
    for (size_t i = 0; i < hpa->metric_count && hpa->min_replicas < hpa->max_replicas; i++) {
        const HpaMetric *metric = &hpa->metrics[i];
        const MetricNeed *need = &subject->resolved.translation.needs[i];
        const Entry *entry = draft_metric_entry(subject->input.settings, need);
        if (metric->target_type != HPA_VALUE || need->model.kind != METER_TOTAL ||
            (entry && node_get(entry->value, "arrivals")) ||
            sounds_lowered_by_pods(arena, need->model.name))
            continue;
        caution(run, need->origin,
                "a Value target multiplies the count at every sync while %s is above %s, so unless "
                "more pods soon lower it, the count runs away to %d; use an AverageValue target",
                need->model.name, word_level(arena, metric, metric->target), hpa->max_replicas);
    }
}

/* The largest that the canary gets beside a full stable set, as a share of that. */
static double largest_canary(const Canary *canary)
{
    double largest = 0;
    bool follows_traffic = true;
    for (const CanaryStep *step = canary->steps; step < canary->steps + canary->step_count;
         step++) {
        if (step->kind == STEP_SET_CANARY_SCALE)
            follows_traffic = step->weight == NO_COUNT && step->replicas == NO_COUNT;
        if (step->kind == STEP_SET_CANARY_SCALE ||
            (step->kind == STEP_SET_WEIGHT && follows_traffic))
            largest = fmax(largest, (double)step->weight / canary->max_weight);
    }
    return largest;
}

void check_canary_feedback(const CheckRun *run)
{
    Context *ctx = run->ctx;
    const CheckSubject *subject = run->subject;
    const Node *manifest = subject->resolved.manifest;
    const Node *routing = node_at(manifest, "spec.strategy.canary.trafficRouting");
    Strategy strategy;
    Checkpoint mark = context_mark(ctx);
    bool is_routed = routing && strategy_read(ctx, manifest, &strategy);
    context_rewind(ctx, mark);
    if (!is_routed || strategy.canary.routing.dynamic_stable_scale)
        return;

    /* Where idle usage is not given, memory is taken to stay, and CPU to thin out with the load. */
    double canary = largest_canary(&strategy.canary);
    for (size_t i = 0; i < subject->hpa->metric_count && canary > 0; i++) {
        const HpaMetric *metric = &subject->hpa->metrics[i];
        const MetricNeed *need = &subject->resolved.translation.needs[i];
        if (need->kind != NEED_CPU && need->kind != NEED_MEMORY)
            continue;
        Milli idle = subject_idle_usage(subject, need);
        double allowed = (double)metric->target;
        if (metric->target_type == HPA_UTILIZATION)
            allowed *= (double)pod_request(&subject->pod, need->kind, metric->container) / 100;
        if (idle == NO_QUANTITY ? need->kind == NEED_MEMORY
                                : allowed > 0 && (double)idle * (1 + canary) > allowed)
            caution(run, routing->origin,
                    "the stable set stays at full size beside a canary of up to %s of it, and the "
                    "HPA counts both, so %s the count runs away to %d during a deploy; set "
                    "dynamicStableScale: true",
                    format_percent(&ctx->arena, canary),
                    idle == NO_QUANTITY
                        ? arena_printf(&ctx->arena,
                                       "if idle pods use over %s of the memory target,",
                                       format_percent(&ctx->arena, 1 / (1 + canary)))
                        : arena_printf(&ctx->arena, "on idle %s alone", metric->name),
                    subject->hpa->max_replicas);
    }
}
