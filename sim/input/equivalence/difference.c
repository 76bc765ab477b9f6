#include "sim/input/equivalence/difference.h"

#include "sim/base/format.h"
#include "sim/input/equivalence/contrast.h"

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
