/* From a PaaSTA instance to the autoscaler, pods and metrics that it stands for. */
#include "sim/input/dialects/paasta/dialect.h"

#include "models/paasta/alert.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/hpa/read.h"
#include "sim/input/dialects/paasta/edit.h"
#include "sim/input/dialects/paasta/instance.h"
#include "sim/input/dialects/paasta/legacy.h"
#include "sim/input/dialects/paasta/render.h"
#include "sim/input/dialects/paasta/review.h"

#include <ctype.h>
#include <string.h>

/* One pod's workers, all busy. */
enum { FULLY_BUSY = 1000 };

/* The N of a SignalFlow program that is only `const(value=N)`, published or not. */
static bool read_constant(Arena *arena, const char *query, Milli *value)
{
    char *packed = ARENA_ARRAY(arena, char, strlen(query) + 1);
    for (char *end = packed; *query; query++)
        if (!isspace((unsigned char)*query))
            *end++ = *query;
    const char *argument = text_after(packed, "const(");
    if (!argument)
        return false;
    if (text_after(argument, "value="))
        argument = text_after(argument, "value=");
    const char *close = strchr(argument, ')');
    const char *label = close ? text_after(close, ").publish(") : NULL;
    if (!text_equal(close, ")") && !(label && text_equal(strchr(label, ')'), ")")))
        return false;
    const char *number = arena_text(arena, argument, strcspn(argument, ",)"));
    return quantity_parse(number, value) && *value >= 0;
}

/* Its old name, or else the one that it has in the HPA. */
static const char *alias_of(Arena *arena, const PaastaConfig *config, const Provider *provider)
{
    if (provider_is(provider, PROVIDER_CPU))
        return "mesos_cpu";
    if (provider_is(provider, PROVIDER_QUERY) && config->era >= ERA_2024)
        return "arbitrary_promql";
    return paasta_hpa_metric_name(arena, config, provider);
}

static MetricNeed need_of(Arena *arena, const PaastaConfig *config, const Provider *provider)
{
    static const NeedKind KINDS[] = {
        [PROVIDER_CPU] = NEED_CPU,         [PROVIDER_MEMORY] = NEED_MEMORY,
        [PROVIDER_WORKERS] = NEED_WORKERS, [PROVIDER_REQUESTS] = NEED_QUANTITY,
        [PROVIDER_QUERY] = NEED_QUANTITY,
    };
    MetricNeed need = {
        .kind = KINDS[provider->type->kind],
        .origin = provider->origin,
        .alias = alias_of(arena, config, provider),
        .query = provider_is(provider, PROVIDER_QUERY) ? provider->query : NULL,
        .model = {.name = provider_metric_name(provider),
                  .kind = provider_is(provider, PROVIDER_QUERY) ? METER_TOTAL : METER_PER_POD,
                  .starting = NO_QUANTITY,
                  .cap = provider_is(provider, PROVIDER_WORKERS) ? FULLY_BUSY : NO_QUANTITY},
    };
    MetricRule rule;
    if (paasta_rule(config, provider, &rule)) {
        need.model.kind = METER_RULE;
        need.model.rule = arena_copy(arena, &rule, 1, sizeof rule);
    }
    Milli constant;
    if (config->era == ERA_2020 && provider_is(provider, PROVIDER_QUERY) &&
        read_constant(arena, provider->query, &constant)) {
        need.kind = NEED_NOTHING;
        need.model.base = constant;
    }
    return need;
}

static void describe_needs(Arena *arena, const PaastaConfig *config, Translation *translation)
{
    MetricNeed *needs = ARENA_ARRAY(arena, MetricNeed, config->providers.count);
    for (size_t i = 0; i < config->providers.count; i++)
        needs[i] = need_of(arena, config, &config->providers.items[i]);
    translation->needs = needs;
    translation->need_count = config->providers.count;
}

static const AlertSpec *alert_of(Arena *arena, const PaastaConfig *config)
{
    bool is_shared = config->era == ERA_2024;
    AlertLimit *limits = ARENA_ARRAY(arena, AlertLimit, config->providers.count);
    for (size_t i = 0; i < config->providers.count; i++) {
        const Provider *provider = &config->providers.items[i];
        const Node *holder = is_shared ? config->section : provider->keys;
        double usual = is_shared ? DEFAULT_SETPOINT : provider->setpoint;
        limits[i] = (AlertLimit){provider->setpoint, paasta_number(holder, THRESHOLD_KEY, usual),
                                 node_get(holder, THRESHOLD_KEY) != NULL};
    }
    AlertSpec alert = {strstr(config->place.instance, "canary") != NULL, is_shared, limits,
                       config->providers.count};
    return arena_copy(arena, &alert, 1, sizeof alert);
}

static bool translate_hpa(Context *ctx, const PaastaConfig *config, Translation *translation)
{
    if (!hpa_read(ctx, paasta_render_hpa(ctx, config), translation))
        return false;
    if (config->providers.count > 0)
        describe_needs(&ctx->arena, config, translation);
    if (config->era >= ERA_2024)
        translation->autoscaler.alert = alert_of(&ctx->arena, config);
    return true;
}

static bool translate_legacy(const PaastaReview *review, Translation *translation)
{
    const PaastaConfig *config = review->config;
    translation->autoscaler = (Autoscaler){.legacy = paasta_legacy_spec(review),
                                           .min_replicas = config->min,
                                           .max_replicas = GREATER(config->min, config->max)};
    describe_needs(&review->ctx->arena, config, translation);
    return translation->autoscaler.legacy;
}

static void note_obstacle(Arena *arena, const PaastaConfig *config, Translation *translation)
{
    if (paasta_is_bespoke(config)) {
        translation->obstacle = arena_printf(
            arena,
            "the decision_policy of %s is bespoke: its owner's program sets the count, which "
            "cannot be simulated; try --set decision_policy=proportional, or another --workload",
            config->place.instance);
        translation->obstacle_origin =
            paasta_origin(config->providers.items[0].keys, "decision_policy", NOWHERE);
    } else if (config->max == NO_COUNT && config->section && !node_get(config->keys, "instances")) {
        translation->obstacle = arena_printf(
            arena, "%s has autoscaling but no bounds; add max_instances, or --set max_instances=N",
            config->place.instance);
        translation->obstacle_origin = config->own.origin;
    }
}

static void state_assumptions(Context *ctx, const PaastaConfig *config)
{
    bool names_policy = config->form == FORM_FLAT && !paasta_is_bespoke(config) &&
                        (node_get(config->section, "decision_policy") ||
                         node_get(config->section, "forecast_policy"));
    if (config->era_is_assumed)
        assume(ctx, "read as %s, the newest that knows these keys; %s", era_title(config->era),
               names_policy ? "for the loop that heeds decision_policy and forecast_policy, pass "
                              "--paasta legacy"
                            : "--paasta picks another era");
    if (config->has_sidecar)
        assume(ctx, "%s is in the mesh, so its pods' requests include a hacheck sidecar's",
               config->place.instance);
}

/* A new service starts at its maximum. */
static Count starting_count(const PaastaConfig *config)
{
    if (config->max == NO_COUNT)
        return count_ceil(paasta_number(config->keys, "instances", 1));
    return config->era == ERA_LEGACY ? GREATER(config->min, config->max) : config->max;
}

/* This is laxer than `paasta validate` where the meaning is plain, and stricter where PaaSTA
 * accepts what cannot work. An instance with no HPA is no failure. */
static bool paasta_translate(Context *ctx, const Source *source, const Node *settings,
                             Translation *translation)
{
    PaastaConfig config;
    PaastaReview review = {ctx, &config};
    if (!paasta_config_read(ctx, source, settings, &config) || !paasta_review(&review))
        return false;
    bool is_on = config.max != NO_COUNT;
    if (!is_on && config.is_pasted && config.section)
        return fail(ctx, config.own.origin,
                    "this autoscaling section has no bounds; add max_instances beside it, or pass "
                    "--set max_instances=N");
    if (is_on)
        state_assumptions(ctx, &config);

    *translation = (Translation){0};
    if (paasta_has_hpa(&config) && !translate_hpa(ctx, &config, translation))
        return false;
    if (is_on && config.era == ERA_LEGACY && !paasta_is_bespoke(&config) &&
        !translate_legacy(&review, translation))
        return false;
    note_obstacle(&ctx->arena, &config, translation);
    translation->replicas = starting_count(&config);
    translation->target =
        paasta_render_deployment(&ctx->arena, &config, is_on ? NO_COUNT : translation->replicas);
    translation->target_kind = "Deployment";
    translation->target_name = config.name;
    translation->target_namespace = config.namespace;
    return true;
}

static void consult_api_server(const PaastaReview *review)
{
    const Node *hpa = paasta_render_hpa(review->ctx, review->config);
    Checkpoint mark = context_mark(review->ctx);
    hpa_read(review->ctx, hpa, &(Translation){0});
    Diagnostics refusals = context_rewind(review->ctx, mark);
    for (size_t i = 0; i < refusals.count; i++) {
        const Diagnostic *found = &refusals.items[i];
        if (found->severity == SEVERITY_ERROR)
            review_report(review, FLAW_UNUSABLE, found->origin,
                          "PaaSTA accepts this, but Kubernetes refuses its HPA: %s",
                          found->message);
    }
}

/* What PaaSTA accepts but Kubernetes would refuse, or what cannot work, is a warning. */
static bool paasta_validate(Context *ctx, const Source *source, const Node *settings)
{
    PaastaConfig config;
    PaastaReview review = {ctx, &config, .for_verdict = true};
    if (!paasta_config_read(ctx, source, settings, &config))
        return false;
    if (config.era_is_assumed)
        assume(ctx, "checked as %s, the newest that knows these keys; --paasta picks another era",
               era_title(config.era));
    if (!paasta_review(&review))
        return false;
    if (paasta_has_hpa(&config))
        consult_api_server(&review);
    else if (config.era == ERA_LEGACY && !paasta_is_bespoke(&config))
        paasta_legacy_spec(&review);
    return true;
}

static bool matches(const Node *document)
{
    return paasta_shape(document) != SHAPE_FOREIGN;
}

static bool find(Context *ctx, const Node *document, Sources *sources)
{
    Sources instances = {0};
    if (!paasta_find(ctx, document, &instances))
        return false;
    paasta_note_eras(&ctx->arena, document, &instances);
    paasta_add(&ctx->arena, sources, &instances);
    return true;
}

/* The whole file, since that is what gets deployed, and what settles the default era. */
static const Node *export_file(Context *ctx, const Source *source)
{
    (void)ctx;
    return source->document;
}

static const KeySpelling SPELLINGS[] = {
    {"autoscaling.", "", .is_alias = true}, {"scaledown_policies", "behavior.scaleDown"},
    {"min_instances", "minReplicas"},       {"max_instances", "maxReplicas"},
    {"cpus", "resources.requests.cpu"},     {0},
};

const Dialect PAASTA_DIALECT = {
    .name = "PaaSTA",
    .spellings = SPELLINGS,
    .writes_behavior = true,
    .matches = matches,
    .find = find,
    .translate = paasta_translate,
    .check = paasta_validate,
    .edit = paasta_edit,
    .keys = paasta_edit_keys,
    .export = export_file,
};
