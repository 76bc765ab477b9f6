/* Compares what shapes a PaaSTA instance's scaling but does not show in an HPA object. */
#include "models/paasta/alert.h"
#include "models/paasta/rule.h"
#include "sim/base/text.h"
#include "sim/input/dialects/paasta/dialect.h"
#include "sim/input/dialects/paasta/traits.h"
#include "sim/input/equivalence/contrast.h"

#include <math.h>

static const char *trait_value(const PaastaTraits *traits, const char *field)
{
    for (size_t i = 0; i < traits->count; i++)
        if (text_equal(traits->items[i].field, field))
            return traits->items[i].value;
    return NULL;
}

static bool is_of_metric(const char *field, const MetricNeed *need)
{
    const char *rest = text_after(field, need->model.name);
    return rest && *rest == '.';
}

static bool reads_metric_of(const Translation *translation, const char *field)
{
    for (size_t i = 0; i < translation->need_count; i++)
        if (is_of_metric(field, &translation->needs[i]))
            return true;
    return false;
}

/* An HPA's metrics and its first target, under the names that the legacy loop has for them. */
static void add_as_legacy(Arena *arena, const Translation *translation, PaastaTraits *traits)
{
    Words names = {0};
    for (size_t i = 0; i < translation->need_count; i++)
        LIST_ADD(arena, names, translation->needs[i].model.name);
    LIST_ADD(arena, *traits,
             (PaastaTrait){"metrics_provider", text_join(arena, names.items, names.count, ", "),
                           "what the count follows"});

    const HpaMetric *metric = &translation->autoscaler.hpa->metrics[0];
    const MetricRule *rule = translation->needs[0].model.rule;
    double setpoint =
        rule ? rule_setpoint(rule, metric->target)
             : (double)metric->target / (metric->target_type == HPA_UTILIZATION ? 100 : 1000);
    LIST_ADD(arena, *traits,
             (PaastaTrait){"setpoint", arena_printf(arena, "%.10g", setpoint),
                           "a higher one means fewer, busier pods"});
}

/* Leaves out what is a difference already: the bounds, and a metric that the other side lacks. */
static PaastaTraits traits_beside(Arena *arena, const Translation *own, const Translation *other)
{
    PaastaTraits all = paasta_traits(arena, own), kept = {0};
    bool other_is_legacy = own->autoscaler.hpa && other->autoscaler.legacy;
    for (size_t i = 0; i < all.count; i++) {
        const char *field = all.items[i].field;
        bool is_reported = text_equal(field, "min_instances") ||
                           text_equal(field, "max_instances") ||
                           (reads_metric_of(own, field) && !reads_metric_of(other, field)) ||
                           (other_is_legacy && text_ends_with(field, ".setpoint"));
        if (!is_reported)
            LIST_ADD(arena, kept, all.items[i]);
    }
    if (other_is_legacy)
        add_as_legacy(arena, own, &kept);
    return kept;
}

/* A default is in neither config, so it is no difference. It still changes when the alert fires. */
static void warn_of_moved_alert(Contrast *c)
{
    const Autoscaler *a = &c->a->translation.autoscaler, *b = &c->b->translation.autoscaler;
    if (!a->alert || !b->alert || a->hpa->metric_count != b->hpa->metric_count)
        return;
    size_t last = a->hpa->metric_count - 1;
    double before = alert_critical_ratio(a->alert, last),
           after = alert_critical_ratio(b->alert, last);
    if (!a->alert->limits[last].is_stated && !b->alert->limits[last].is_stated &&
        fabs(before - after) > 1e-9)
        warn(c->ctx, "alert-default-moved", c->b->source.document->origin,
             "by default the max-instances alert of %s fires at %.3g times the target, where it "
             "fired at %.3g; state max_instances_alert_threshold to keep it",
             c->b->source.name, after, before);
}

void compare_paasta(Contrast *c)
{
    const Translation *first = &c->a->translation, *second = &c->b->translation;
    if (!first->autoscaler.legacy && !second->autoscaler.legacy && !contrast_is_within_paasta(c)) {
        const Config *own = c->a->source.dialect == &PAASTA_DIALECT ? c->a : c->b;
        if (own->source.dialect == &PAASTA_DIALECT &&
            paasta_traits(c->arena, &own->translation).count > 0)
            assume(c->ctx, "the rules, queries and alerts that PaaSTA sets up beside its HPA are "
                           "there on the other side too");
        return;
    }
    warn_of_moved_alert(c);
    PaastaTraits a = traits_beside(c->arena, first, second);
    PaastaTraits b = traits_beside(c->arena, second, first);
    for (size_t i = 0; i < a.count; i++)
        compare_text(c, a.items[i].field, a.items[i].value, trait_value(&b, a.items[i].field),
                     a.items[i].effect);
    for (size_t i = 0; i < b.count; i++)
        if (!trait_value(&a, b.items[i].field))
            compare_text(c, b.items[i].field, NULL, b.items[i].value, b.items[i].effect);
}
