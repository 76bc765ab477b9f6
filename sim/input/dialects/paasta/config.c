#include "sim/input/dialects/paasta/config.h"

#include "sim/base/text.h"
#include "sim/input/dialects/paasta/instance.h"
#include "sim/input/document/field.h"

#include <math.h>

const PaastaBlock *paasta_section_block(const Node *section, Era era)
{
    bool is_list = era == ERA_2026 || (era == ERA_2024 && node_entry(section, "metrics_providers"));
    return is_list ? &PAASTA_LIST : &PAASTA_FLAT;
}

/* How badly the entry suits the era: 2 for a key that it lacks, 1 for such a value, else 0. */
static size_t misfit(const PaastaBlock *block, const Entry *entry, Era era)
{
    const PaastaKey *key = paasta_key(block, entry->key, 1U << era);
    if (!key)
        return 2;
    if (text_equal(key->name, "metrics_provider") || text_equal(key->name, "type"))
        return !paasta_provider_type(node_text(entry->value), 1U << era);
    return text_equal(node_text(entry->value), "linreg") && era > ERA_2020;
}

static size_t count_unknown(const PaastaBlock *block, const Node *map, Era era)
{
    size_t unknown = 0;
    for (size_t i = 0; node_is(map, NODE_MAP) && i < map->count; i++)
        unknown += misfit(block, &map->entries[i], era);
    return unknown;
}

/* What each era would not know in some instances, and how many of them have a list of providers. */
typedef struct {
    size_t unknown[ERA_COUNT], lists;
} EraTally;

static void tally(const Node *keys, EraTally *sum)
{
    size_t *unknown = sum->unknown;
    const Node *section = node_get(keys, "autoscaling");
    const Node *list = node_get(section, "metrics_providers");
    sum->lists += list != NULL;
    for (Era era = ERA_2020; era < ERA_COUNT; era++) {
        unknown[era] += count_unknown(paasta_section_block(section, era), section, era);
        for (size_t i = 0; i < node_count(list); i++)
            unknown[era] += count_unknown(&PAASTA_ENTRY, node_item(list, i), era);
        unknown[era] += era != ERA_2020 && node_entry(keys, "horizontal_autoscaling");
    }
}

static void tally_others(const Node *document, const char *own, EraTally *sum)
{
    for (size_t i = 0; i < document->count; i++)
        if (!paasta_is_template(document->entries[i].key) &&
            !text_equal(document->entries[i].key, own))
            tally(node_item(document, i), sum);
}

void paasta_note_eras(Arena *arena, const Node *document, Sources *instances)
{
    EraTally whole = {0};
    tally_others(document, NULL, &whole);
    for (size_t i = 0; i < instances->count; i++) {
        Source *source = &instances->items[i];
        if (!source->section || paasta_is_template(source->section))
            continue;
        EraTally own = {0}, *others = ARENA_NEW(arena, EraTally);
        tally(paasta_instance(source).value, &own);
        others->lists = whole.lists - own.lists;
        for (Era era = 0; era < ERA_COUNT; era++)
            others->unknown[era] = whole.unknown[era] - own.unknown[era];
        source->note = others;
    }
}

Era paasta_default_era(Arena *arena, const Source *source)
{
    EraTally sum = source->note ? *(const EraTally *)source->note : (EraTally){0};
    if (source->section && !source->note)
        tally_others(source->document, source->section, &sum);
    tally(paasta_effective_keys(arena, source), &sum);

    const size_t *unknown = sum.unknown;
    Era best = unknown[ERA_2024] < unknown[ERA_2026] ? ERA_2024 : ERA_2026;
    return sum.lists == 0 && unknown[ERA_2020] < unknown[best] ? ERA_2020 : best;
}

bool paasta_era(Context *ctx, const Source *source, const Node *settings, Era *era)
{
    int chosen = -1;
    if (!field_choice(ctx, settings, "paasta", ERA_NAMES, ERA_COUNT, &chosen))
        return false;
    *era = chosen < 0 ? paasta_default_era(&ctx->arena, source) : (Era)chosen;
    return true;
}

static const ProviderType SIGNALFLOW = {"signalflow", IN_2020, PROVIDER_QUERY};

double paasta_number(const Node *map, const char *key, double otherwise)
{
    const Node *value = node_get(map, key);
    bool is_number = node_is(value, NODE_INTEGER) || node_is(value, NODE_FLOAT);
    return is_number && isfinite(value->number) ? value->number : otherwise;
}

Origin paasta_origin(const Node *map, const char *key, Origin otherwise)
{
    const Entry *entry = node_entry(map, key);
    if (!entry)
        return otherwise;
    return node_text(entry->value) ? entry->value->origin : entry->origin;
}

static const char *text_or(const Node *map, const char *key, const char *otherwise)
{
    const char *text = node_text(node_get(map, key));
    return text ? text : otherwise;
}

static void read_target(Provider *provider, const char *key, double otherwise)
{
    provider->target_key = key;
    provider->target = paasta_number(provider->keys, key, otherwise);
    provider->target_origin = paasta_origin(provider->keys, key, provider->origin);
}

static Provider read_provider(const PaastaConfig *config, const Node *keys, const char *path)
{
    const char *type_key = config->form == FORM_LIST ? "type" : "metrics_provider";
    Provider provider = {
        .name = text_or(keys, type_key, config->era <= ERA_2020 ? "mesos_cpu" : "cpu"),
        .keys = keys,
        .path = path,
        .origin = paasta_origin(keys, type_key, keys ? keys->origin : config->own.origin),
        .window = count_ceil(floor(paasta_number(keys, WINDOW_KEY, DEFAULT_WINDOW))),
        .query = config->era == ERA_2026
                     ? node_text(node_get(keys, "metrics_query"))
                     : node_text(node_at(keys, "prometheus_adapter_config.metricsQuery")),
    };
    provider.type = paasta_provider_type(provider.name, 1U << config->era);

    bool takes_own_target = provider_is(&provider, PROVIDER_QUERY) && config->era == ERA_2026;
    read_target(&provider, "setpoint", takes_own_target ? 1 : DEFAULT_SETPOINT);
    provider.setpoint = provider.target;
    if (provider_is(&provider, PROVIDER_REQUESTS)) {
        bool as_proposed = node_get(keys, PROPOSED_REQUESTS_KEY) && !node_get(keys, REQUESTS_KEY);
        read_target(&provider, as_proposed ? PROPOSED_REQUESTS_KEY : REQUESTS_KEY, 1);
    }
    return provider;
}

static Provider read_horizontal_metric(Arena *arena, const Entry *metric)
{
    bool is_named = paasta_key(paasta_horizontal_metric(metric->key), "target_value", IN_2020);
    Provider provider = {
        .name = metric->key,
        .type = is_named ? &SIGNALFLOW : paasta_provider_type(metric->key, IN_ALL_ERAS),
        .keys = metric->value,
        .path = arena_printf(arena, "horizontal_autoscaling.%s", metric->key),
        .origin = metric->origin,
        .window = DIMENSIONS_WINDOW,
        .query = node_text(node_get(metric->value, "signalflow_metrics_query")),
    };
    read_target(&provider, is_named ? "target_value" : "target_average_value", DEFAULT_SETPOINT);
    provider.setpoint = provider.target;
    return provider;
}

static void read_providers(Arena *arena, PaastaConfig *config)
{
    const Node *section = config->section, *list = node_get(section, "metrics_providers");
    if (config->form == FORM_FLAT) {
        Provider provider = read_provider(config, section, "autoscaling");
        LIST_ADD(arena, config->providers, provider);
    }
    for (size_t i = 0; config->form == FORM_LIST && i < GREATER(1, node_count(list)); i++) {
        const char *path = arena_printf(arena, "autoscaling.metrics_providers[%zu]", i);
        Provider provider = read_provider(config, node_item(list, i), path);
        LIST_ADD(arena, config->providers, provider);
    }
    for (size_t i = 0; config->form == FORM_HORIZONTAL && i < section->count; i++)
        if (!paasta_key(&PAASTA_HORIZONTAL, section->entries[i].key, IN_2020))
            LIST_ADD(arena, config->providers, read_horizontal_metric(arena, &section->entries[i]));
}

static void read_bounds(PaastaConfig *config, const Node *map, const char *min, const char *max)
{
    config->min = count_ceil(paasta_number(map, min, 1));
    config->max = node_get(map, max) ? count_ceil(paasta_number(map, max, 0)) : NO_COUNT;
    config->max_origin = paasta_origin(map, max, config->own.origin);
    config->min_origin = paasta_origin(map, min, config->max_origin);
}

PaastaConfig paasta_config_in(Arena *arena, const Source *source, Era era)
{
    PaastaConfig config = {.era = era,
                           .place = paasta_place(source),
                           .is_pasted = !source->section,
                           .own = paasta_instance(source),
                           .keys = paasta_effective_keys(arena, source)};
    const char *service = paasta_sanitised(arena, config.place.service);
    config.name =
        arena_printf(arena, "%s-%s", service, paasta_sanitised(arena, config.place.instance));
    config.namespace = era <= ERA_2020 ? "paasta"
                                       : text_or(config.keys, "namespace",
                                                 arena_printf(arena, "paastasvc-%s", service));
    config.has_sidecar =
        era != ERA_LEGACY && (paasta_is_in_mesh(source, config.keys) ||
                              node_at(config.keys, "sidecar_resource_requirements.hacheck"));

    config.section = node_get(config.keys, "horizontal_autoscaling");
    if (era == ERA_2020 && node_is(config.section, NODE_MAP)) {
        config.form = FORM_HORIZONTAL;
        read_bounds(&config, config.section, "min_replicas", "max_replicas");
    } else {
        config.section = node_get(config.keys, "autoscaling");
        bool is_list = paasta_section_block(config.section, era) == &PAASTA_LIST;
        config.form = is_list ? FORM_LIST : FORM_FLAT;
        read_bounds(&config, config.keys, "min_instances", "max_instances");
    }
    read_providers(arena, &config);
    return config;
}

bool paasta_config_read(Context *ctx, const Source *source, const Node *settings,
                        PaastaConfig *config)
{
    Era era;
    if (!paasta_era(ctx, source, settings, &era))
        return false;
    *config = paasta_config_in(&ctx->arena, source, era);
    config->era_is_assumed = !node_get(settings, "paasta");
    return true;
}

bool provider_says(const Provider *provider, const char *key, const char *value)
{
    return text_equal(node_text(node_get(provider->keys, key)), value);
}

const char *provider_metric_name(const Provider *provider)
{
    bool was_renamed =
        provider->type && provider->type->successor && !provider_is(provider, PROVIDER_WORKERS);
    return was_renamed ? provider->type->successor : provider->name;
}

bool paasta_is_bespoke(const PaastaConfig *config)
{
    return config->max != NO_COUNT && config->form != FORM_HORIZONTAL &&
           provider_says(&config->providers.items[0], "decision_policy", "bespoke");
}

bool paasta_has_hpa(const PaastaConfig *config)
{
    for (size_t i = 0; i < config->providers.count; i++)
        if (!config->providers.items[i].type || config->providers.items[i].target <= 0)
            return false;
    return config->era != ERA_LEGACY && config->min > 0 && config->min <= config->max &&
           !paasta_is_bespoke(config);
}
