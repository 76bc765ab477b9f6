#include "sim/input/equivalence/difference.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/equivalence/contrast.h"
#include "sim/input/paasta/dialect.h"
#include "sim/input/paasta/traits.h"

static bool is_scaled(const Config *config)
{
    return config->translation.autoscaler.hpa || config->translation.autoscaler.legacy;
}

/* What sets the count. Null for a config that is not there. */
static const char *controller_of(Arena *arena, const Config *config)
{
    if (!config)
        return NULL;
    const Translation *translation = &config->translation;
    if (is_scaled(config))
        return translation->autoscaler.hpa ? "an HPA" : "PaaSTA's own loop";
    if (translation->obstacle || translation->replicas == NO_COUNT)
        return "something else";
    return arena_printf(arena, "fixed at %s", format_count(arena, translation->replicas, "pod"));
}

static const char *controller_effect(ConfigPair pair)
{
    if (!pair.a || !pair.b)
        return pair.a ? "only the first side has it" : "only the second side has it";
    if (is_scaled(pair.a) != is_scaled(pair.b))
        return is_scaled(pair.b) ? "the count now follows the load"
                                 : "the count no longer follows the load";
    return is_scaled(pair.a) ? "the two decide by different rules and at different intervals; "
                               "`hpasim compare` shows what that does on a trace"
                             : "another count of pods, whatever the load";
}

static void compare_bounds(Contrast *c)
{
    const Autoscaler *a = &c->a->translation.autoscaler, *b = &c->b->translation.autoscaler;
    compare_count(c, "minReplicas", a->hpa ? a->hpa->min_replicas : a->min_replicas,
                  b->hpa ? b->hpa->min_replicas : b->min_replicas,
                  (Effects){"runs fewer pods when load is low, with fewer in hand for a spike",
                            "keeps more pods when load is low"});
    compare_count(c, "maxReplicas", a->max_replicas, b->max_replicas,
                  (Effects){"stops adding pods sooner at a peak", "may run more pods at a peak"});
}

/* Names are no part of the meaning, unless one and the same object now points elsewhere. */
static void compare_target(Contrast *c)
{
    const Node *name = node_at(c->a->source.document, "metadata.name");
    if (!name || !node_equal(name, node_at(c->b->source.document, "metadata.name")))
        return;
    const Translation *a = &c->a->translation, *b = &c->b->translation;
    compare_text(
        c, "scaleTargetRef", arena_printf(c->arena, "%s/%s", a->target_kind, a->target_name),
        arena_printf(c->arena, "%s/%s", b->target_kind, b->target_name), "scales another workload");
}

static const char *trait_value(const PaastaTraits *traits, const char *field)
{
    for (size_t i = 0; i < traits->count; i++)
        if (text_equal(traits->items[i].field, field))
            return traits->items[i].value;
    return NULL;
}

/* A metric that only one side has is a difference already, and so are the bounds. */
static bool is_told_elsewhere(const Config *other, const char *field)
{
    static const char *const BOUNDS[] = {"min_instances", "max_instances"};
    const Translation *translation = &other->translation;
    if (text_index(field, BOUNDS, LENGTH(BOUNDS)) >= 0)
        return true;
    for (size_t i = 0; i < translation->need_count; i++) {
        const char *rest = text_after(field, translation->needs[i].model.name);
        if (rest && *rest == '.')
            return false;
    }
    return translation->autoscaler.hpa && text_ends_with(field, ".rule");
}

static void compare_traits(Contrast *c)
{
    PaastaTraits a = paasta_traits(c->arena, &c->a->translation);
    PaastaTraits b = paasta_traits(c->arena, &c->b->translation);
    bool has_loop = c->a->translation.autoscaler.legacy || c->b->translation.autoscaler.legacy;
    if (!has_loop && !contrast_is_within_paasta(c)) {
        bool has_paasta =
            c->a->source.dialect == &PAASTA_DIALECT || c->b->source.dialect == &PAASTA_DIALECT;
        if (has_paasta && a.count + b.count > 0)
            assume(c->ctx, "the rules, queries and alerts that PaaSTA sets up beside its HPA are "
                           "there on the other side too");
        return;
    }
    for (size_t i = 0; i < a.count; i++)
        if (!is_told_elsewhere(c->b, a.items[i].field))
            compare_text(c, a.items[i].field, a.items[i].value, trait_value(&b, a.items[i].field),
                         a.items[i].effect);
    for (size_t i = 0; i < b.count; i++)
        if (!trait_value(&a, b.items[i].field) && !is_told_elsewhere(c->a, b.items[i].field))
            compare_text(c, b.items[i].field, NULL, b.items[i].value, b.items[i].effect);
}

Differences configs_differences(Context *ctx, ConfigPair pair)
{
    Contrast c = {ctx, &ctx->arena, pair.a, pair.b};
    compare_text(&c, "autoscaler", controller_of(c.arena, pair.a), controller_of(c.arena, pair.b),
                 controller_effect(pair));
    if (!pair.a || !pair.b || !is_scaled(pair.a) || !is_scaled(pair.b))
        return c.found;

    compare_bounds(&c);
    if (pair.a->translation.autoscaler.hpa && pair.b->translation.autoscaler.hpa) {
        compare_target(&c);
        compare_metrics(&c);
        compare_behavior(&c);
        compare_keda(&c);
    }
    compare_traits(&c);
    return c.found;
}
