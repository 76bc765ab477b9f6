#include "sim/input/equivalence/difference.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/paasta/dialect.h"
#include "sim/input/equivalence/contrast.h"

void compare_text(Contrast *c, const char *field, const char *a, const char *b, const char *effect)
{
    if (!text_equal(a, b))
        LIST_ADD(c->arena, c->found, (Difference){field, a, b, effect});
}

static const char *count_text(Arena *arena, Count count)
{
    return count == NO_COUNT ? NULL : arena_printf(arena, "%d", count);
}

void compare_count(Contrast *c, const char *field, Count a, Count b, Effects effects)
{
    compare_text(c, field, count_text(c->arena, a), count_text(c->arena, b),
                 b < a ? effects.lower : effects.higher);
}

void compare_seconds(Contrast *c, const char *field, Seconds a, Seconds b, Effects effects)
{
    compare_text(c, field, duration_format(c->arena, a), duration_format(c->arena, b),
                 b < a ? effects.lower : effects.higher);
}

static const char *quantity_text(Arena *arena, Milli quantity)
{
    return quantity == NO_QUANTITY ? NULL : quantity_format(arena, quantity);
}

void compare_quantity(Contrast *c, const char *field, Milli a, Milli b, Effects effects)
{
    compare_text(c, field, quantity_text(c->arena, a), quantity_text(c->arena, b),
                 b < a ? effects.lower : effects.higher);
}

bool contrast_is_within_paasta(const Contrast *c)
{
    return c->a->source.dialect == &PAASTA_DIALECT && c->b->source.dialect == &PAASTA_DIALECT;
}

/* What sets the count. Null for a config that is not there. */
static const char *controller_of(Arena *arena, const Config *config)
{
    if (!config)
        return NULL;
    const Translation *translation = &config->translation;
    if (config_is_scaled(config))
        return translation->autoscaler.hpa ? "an HPA" : "PaaSTA's own loop";
    if (translation->obstacle || translation->replicas == NO_COUNT)
        return "something else";
    return arena_printf(arena, "fixed at %s", format_count(arena, translation->replicas, "pod"));
}

static const char *controller_effect(ConfigPair pair)
{
    if (!pair.a || !pair.b)
        return pair.a ? "only the first side has it" : "only the second side has it";
    if (config_is_scaled(pair.a) != config_is_scaled(pair.b))
        return config_is_scaled(pair.b) ? "the count now follows the load"
                                        : "the count no longer follows the load";
    return config_is_scaled(pair.a)
               ? "the two decide by different rules and at different intervals; "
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

Differences configs_differences(Context *ctx, ConfigPair pair)
{
    Contrast c = {ctx, &ctx->arena, pair.a, pair.b};
    compare_text(&c, "autoscaler", controller_of(c.arena, pair.a), controller_of(c.arena, pair.b),
                 controller_effect(pair));
    if (!pair.a || !pair.b || !config_is_scaled(pair.a) || !config_is_scaled(pair.b))
        return c.found;

    compare_bounds(&c);
    if (pair.a->translation.autoscaler.hpa && pair.b->translation.autoscaler.hpa) {
        compare_target(&c);
        compare_metrics(&c);
        compare_behavior(&c);
        compare_keda(&c);
    }
    compare_paasta(&c);
    return c.found;
}

bool configs_compare(Context *ctx, const Configs *a, const Configs *b, Equivalence *equivalence)
{
    ConfigPairs pairs = configs_pair(&ctx->arena, a, b);
    if (pairs.count == 0)
        return fail(ctx, NOWHERE, "neither side holds an autoscaler; check the paths");
    for (size_t i = 0; i < pairs.count; i++) {
        ComparedPair compared = {pairs.items[i], configs_differences(ctx, pairs.items[i])};
        equivalence->differing += compared.differences.count > 0;
        LIST_ADD(&ctx->arena, equivalence->pairs, compared);
    }
    return ctx->errors == 0;
}
