/* Compares what two HPAs read and what they aim for. The order of metrics decides nothing. */
#include "sim/input/equivalence/contrast.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/kubernetes/pod.h"
#include "sim/input/scenario/draft.h"

#include <inttypes.h>

/* One metric of one side. */
typedef struct {
    const Config *config;
    const HpaMetric *metric;
    const MetricNeed *need;
    const Node *body;
} SideMetric;

static SideMetric metric_of(const Config *config, size_t index)
{
    const Translation *translation = &config->translation;
    return (SideMetric){
        config, &translation->autoscaler.hpa->metrics[index], &translation->needs[index],
        hpa_metric_body(node_item(node_at(translation->hpa, "spec.metrics"), index))};
}

static const char *label_of(SideMetric own)
{
    return own.metric->container && own.need->alias ? own.need->alias : own.need->model.name;
}

static const char *target_text(Arena *arena, const HpaMetric *metric)
{
    if (metric->target_type == HPA_UTILIZATION)
        return arena_printf(arena, "%" PRId64 "%%", metric->target);
    return arena_printf(arena, "%s %s", quantity_format(arena, metric->target),
                        metric->target_type == HPA_VALUE ? "in all" : "per pod");
}

static const Node *selector_of(SideMetric own, const char *part)
{
    const Node *selector = node_get(node_at(own.body, "metric.selector"), part);
    return node_count(selector) ? selector : NULL;
}

static const Node *described_by(SideMetric own, const char *part)
{
    return node_get(node_get(own.body, "describedObject"), part);
}

static void compare_nodes(Contrast *c, const char *label, const char *key, const Node *a,
                          const Node *b)
{
    if (!node_equal(a, b))
        compare_text(c, arena_printf(c->arena, "%s.%s", label, key),
                     a ? node_to_flow(c->arena, a) : NULL, b ? node_to_flow(c->arena, b) : NULL,
                     "reads another series");
}

/* KEDA and PaaSTA make a metric's name and selector out of the workload's own name. */
static bool has_generated_names(const Contrast *c)
{
    return contrast_is_within_paasta(c) ||
           (c->a->translation.autoscaler.keda && c->b->translation.autoscaler.keda);
}

static void compare_series(Contrast *c, const char *label, SideMetric a, SideMetric b)
{
    if (a.need->query && b.need->query && !contrast_is_within_paasta(c))
        compare_text(c, arena_printf(c->arena, "%s.query", label), a.need->query, b.need->query,
                     "reads another series");
    if (has_generated_names(c))
        return;
    compare_nodes(c, label, "selector.matchLabels", selector_of(a, "matchLabels"),
                  selector_of(b, "matchLabels"));
    compare_nodes(c, label, "selector.matchExpressions", selector_of(a, "matchExpressions"),
                  selector_of(b, "matchExpressions"));
    compare_nodes(c, label, "describedObject.kind", described_by(a, "kind"),
                  described_by(b, "kind"));
    compare_nodes(c, label, "describedObject.name", described_by(a, "name"),
                  described_by(b, "name"));
}

/* What a Utilization is a share of. NO_QUANTITY when a container lacks it; 0 when unknown. */
static Milli request_of(Context *ctx, SideMetric own)
{
    PodTemplate pod;
    if (!own.config->template || !pod_template_read(ctx, own.config->template, &pod))
        return 0;
    return pod_request(&pod, own.need->kind, own.metric->container);
}

static void compare_requests(Contrast *c, const char *label, SideMetric a, SideMetric b)
{
    Milli before = request_of(c->ctx, a), after = request_of(c->ctx, b);
    Effects effects = {
        "the same utilization is less work per pod, so the same load takes more pods",
        "the same utilization is more work per pod, so the same load takes fewer"};
    if (before == NO_QUANTITY || after == NO_QUANTITY)
        effects = (Effects){"without a request the metric fails", "the metric no longer fails"};
    if (before && after)
        compare_quantity(c, arena_printf(c->arena, "%s.request", label), before, after, effects);
    else if (before || after)
        assume(c->ctx, "the pods request the same on both sides; only one side describes them");
}

static void compare_metric(Contrast *c, SideMetric a, SideMetric b)
{
    /* PaaSTA's traits say what a rule aims for, wherever each generation puts the setpoint. */
    if (a.need->model.rule && b.need->model.rule)
        return;
    const char *label = label_of(a);
    compare_text(c, arena_printf(c->arena, "%s.type", label), HPA_SOURCE_NAMES[a.metric->source],
                 HPA_SOURCE_NAMES[b.metric->source],
                 "comes from another API, which treats pods that are not Ready differently");
    if (a.metric->source == b.metric->source)
        compare_series(c, label, a, b);

    bool is_alike = a.metric->target_type == b.metric->target_type;
    compare_text(c, arena_printf(c->arena, "%s.target", label), target_text(c->arena, a.metric),
                 target_text(c->arena, b.metric),
                 !is_alike ? "is another kind of target, so the count follows another formula"
                 : b.metric->target < a.metric->target
                     ? "the same load takes more pods, with more room for a spike"
                     : "the same load takes fewer pods, with less room for a spike");
    if (is_alike && a.metric->target_type == HPA_UTILIZATION && a.need->kind <= NEED_MEMORY)
        compare_requests(c, label, a, b);
}

/* From the surest to the loosest. */
typedef enum { MATCH_WHOLLY, MATCH_BY_LABEL, MATCH_BY_NAME, MATCH_COUNT } Match;

static bool is_match(SideMetric a, SideMetric b, Match match)
{
    bool same_name = text_equal(a.metric->name, b.metric->name) &&
                     text_equal(a.metric->container, b.metric->container);
    if (match == MATCH_WHOLLY)
        return same_name && a.metric->source == b.metric->source &&
               node_equal(selector_of(a, "matchLabels"), selector_of(b, "matchLabels")) &&
               node_equal(described_by(a, "name"), described_by(b, "name")) &&
               a.metric->target_type == b.metric->target_type &&
               a.metric->target == b.metric->target;
    return match == MATCH_BY_LABEL ? text_equal(label_of(a), label_of(b)) : same_name;
}

static void report_unmatched(Contrast *c, SideMetric own, bool is_added)
{
    const char *target = target_text(c->arena, own.metric);
    compare_text(c, arena_printf(c->arena, "%s.target", label_of(own)), is_added ? NULL : target,
                 is_added ? target : NULL,
                 is_added ? "also scales on this metric; the one that asks for most pods wins"
                          : "no longer scales on this metric");
}

void compare_metrics(Contrast *c)
{
    size_t count_a = c->a->translation.autoscaler.hpa->metric_count;
    size_t count_b = c->b->translation.autoscaler.hpa->metric_count;
    bool *paired_a = ARENA_ARRAY(c->arena, bool, count_a);
    bool *paired_b = ARENA_ARRAY(c->arena, bool, count_b);
    for (Match match = MATCH_WHOLLY; match < MATCH_COUNT; match++) {
        for (size_t i = 0; i < count_a; i++) {
            for (size_t j = 0; j < count_b && !paired_a[i]; j++) {
                if (paired_b[j] || !is_match(metric_of(c->a, i), metric_of(c->b, j), match))
                    continue;
                paired_a[i] = paired_b[j] = true;
                compare_metric(c, metric_of(c->a, i), metric_of(c->b, j));
                compare_keda_trigger(c, i, j);
            }
        }
    }
    for (size_t i = 0; i < count_a; i++)
        if (!paired_a[i])
            report_unmatched(c, metric_of(c->a, i), false);
    for (size_t j = 0; j < count_b; j++)
        if (!paired_b[j])
            report_unmatched(c, metric_of(c->b, j), true);
}
