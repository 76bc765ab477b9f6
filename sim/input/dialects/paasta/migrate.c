#include "sim/input/dialects/paasta/migrate.h"

#include "sim/base/text.h"
#include "sim/input/dialects/paasta/config.h"
#include "sim/input/dialects/paasta/instance.h"
#include "sim/input/dialects/paasta/review.h"
#include "sim/input/document/edit.h"

#define CHANGE "paasta-migration"

typedef struct {
    Context *ctx;
    const PaastaConfig *old;
    Era era; /* of the result */
} Migration;

static const char *new_type(const Migration *migration, const Provider *provider)
{
    if (paasta_provider_type(provider->name, 1U << migration->era) &&
        !(migration->old->form == FORM_HORIZONTAL && provider_is(provider, PROVIDER_QUERY)))
        return provider->name;
    if (!provider->type || !provider->type->successor) {
        fail(migration->ctx, provider->origin, "%s has no provider for %s; %s",
             era_title(migration->era), provider->name,
             provider->query ? "rewrite its SignalFlow query by hand, as arbitrary-promql"
                             : "choose another by hand");
        return NULL;
    }
    if (provider_is(provider, PROVIDER_WORKERS))
        warn(migration->ctx, CHANGE, provider->origin,
             "the %s provider is gone, so %s stands in; make sure that the service exports it",
             provider->name, provider->type->successor);
    return provider->type->successor;
}

/* 2024 sets one threshold against the largest setpoint, and 2026 each against its own. */
static void move_threshold(const Migration *migration, const Provider *provider, Node *entry)
{
    Arena *arena = &migration->ctx->arena;
    const PaastaConfig *old = migration->old;
    double largest = 0;
    for (size_t i = 0; i < old->providers.count; i++)
        largest = GREATER(largest, old->providers.items[i].setpoint);
    const Node *threshold = node_get(old->section, THRESHOLD_KEY);
    if (threshold && provider->setpoint < largest)
        threshold =
            node_float(arena, threshold->origin, threshold->number * provider->setpoint / largest);
    node_put(arena, entry, THRESHOLD_KEY, threshold);
    if (!threshold && largest != DEFAULT_SETPOINT)
        warn(migration->ctx, CHANGE, old->own.origin,
             "the max-instances alert of %s now fires above the setpoint, not above 0.8; set "
             "" THRESHOLD_KEY " to keep it",
             old->own.key);
}

/* The old provider's target was a Value, which is no longer the default. */
static void move_query(Arena *arena, const Provider *provider, Node *entry)
{
    const Node *adapter = node_get(provider->keys, "prometheus_adapter_config");
    node_put(arena, entry, "metrics_query", node_get(adapter, "metricsQuery"));
    node_put(arena, entry, "series_query", node_get(adapter, "seriesQuery"));
    node_put(arena, entry, "resources", node_get(adapter, "resources"));
    node_put_text(arena, entry, "target_type", "Value");
    node_put(arena, entry, "setpoint", node_float(arena, entry->origin, provider->setpoint));
}

static void move_key(const Migration *migration, const Entry *old, Node *entry)
{
    static const char *const HANDLED[] = {"type", "metrics_provider", "prometheus_adapter_config",
                                          "scaledown_policies", THRESHOLD_KEY};
    Entry moved = *old;
    if (text_equal(old->key, "target_average_value"))
        moved.key = "setpoint";
    if (text_equal(old->key, PROPOSED_REQUESTS_KEY))
        moved.key = REQUESTS_KEY;
    const PaastaKey *key = paasta_key(&PAASTA_ENTRY, moved.key, 1U << migration->era);
    if (key && paasta_value_fits(key->value, old->value) && !node_entry(entry, moved.key))
        node_put_entry(&migration->ctx->arena, entry, moved);
    else if (text_index(old->key, HANDLED, LENGTH(HANDLED)) < 0)
        warn(migration->ctx, CHANGE, old->origin, "%s is left out, as %s %s%s", old->key,
             era_title(migration->era), key ? "wants " : "has no such setting",
             key ? key->value->description : "");
}

static const Node *new_entry(const Migration *migration, const Provider *provider)
{
    Arena *arena = &migration->ctx->arena;
    const PaastaConfig *old = migration->old;
    const char *type = new_type(migration, provider);
    if (!type)
        return NULL;
    Node *entry = node_new_map(arena, provider->origin);
    node_put_text(arena, entry, "type", type);
    for (size_t i = 0; i < node_count(provider->keys); i++)
        move_key(migration, &provider->keys->entries[i], entry);

    if (node_get(provider->keys, "dimensions"))
        node_put(arena, entry, WINDOW_KEY, node_integer(arena, entry->origin, provider->window));
    else if (provider_is(provider, PROVIDER_WORKERS) && old->era <= ERA_2020 &&
             !provider_says(provider, "forecast_policy", "moving_average"))
        warn(migration->ctx, CHANGE, provider->origin,
             "%s is now always averaged; set " WINDOW_KEY " to react sooner than its default of "
             "1800",
             type);
    if (old->era == ERA_2024 && migration->era == ERA_2026) {
        if (provider_is(provider, PROVIDER_QUERY))
            move_query(arena, provider, entry);
        move_threshold(migration, provider, entry);
    }
    return entry;
}

static const Node *new_section(const Migration *migration)
{
    Arena *arena = &migration->ctx->arena;
    const PaastaConfig *old = migration->old;
    Node *list = node_new_list(arena, old->section->origin);
    for (size_t i = 0; i < old->providers.count; i++) {
        const Node *entry = new_entry(migration, &old->providers.items[i]);
        if (!entry)
            return NULL;
        node_append(arena, list, entry);
    }
    Node *section = node_new_map(arena, list->origin);
    node_put(arena, section, "metrics_providers", list);
    node_put(arena, section, "scaledown_policies", node_get(old->section, "scaledown_policies"));
    if (migration->era == ERA_2024)
        node_put(arena, section, THRESHOLD_KEY, node_get(old->section, THRESHOLD_KEY));
    if (old->era <= ERA_2020)
        warn(migration->ctx, CHANGE, old->own.origin,
             "%s gets an HPA that waits 5 minutes to scale down, then sheds at most 30%% a minute; "
             "`hpasim compare --vs` shows what that does",
             old->own.key);
    return section;
}

static bool meets_new_rules(const Migration *migration, const Node *keys)
{
    Context *ctx = migration->ctx;
    PaastaConfig config =
        paasta_config_in(&ctx->arena, &(Source){.document = keys}, migration->era);
    config.is_pasted = migration->old->is_pasted;
    size_t errors = ctx->errors;
    review_rules(&(PaastaReview){ctx, &config});
    return ctx->errors == errors;
}

/* The instance's keys with the new section; null on failure. */
static const Node *new_keys(const Migration *migration)
{
    Arena *arena = &migration->ctx->arena;
    const PaastaConfig *old = migration->old;
    Checkpoint mark = context_mark(migration->ctx);
    review_schema(&(PaastaReview){migration->ctx, old});
    bool is_readable = migration->ctx->errors == mark.errors;
    if (is_readable)
        context_rewind(migration->ctx, mark);
    const Node *section = is_readable ? new_section(migration) : NULL;
    if (!section)
        return NULL;

    Node *keys = node_copy(arena, node_without(arena, old->own.value, "horizontal_autoscaling"));
    if (old->form == FORM_HORIZONTAL) {
        node_put(arena, keys, "min_instances", node_integer(arena, old->min_origin, old->min));
        node_put(arena, keys, "max_instances", node_integer(arena, old->max_origin, old->max));
    }
    node_put(arena, keys, "autoscaling", section);
    return meets_new_rules(migration, keys) ? keys : NULL;
}

/* An instance of a half-migrated file, or of one already done, goes by its own keys. */
static Era era_of_instance(Arena *arena, const Source *source, Era files)
{
    Source alone = {.document = paasta_instance(source).value};
    if (node_get(alone.document, "horizontal_autoscaling"))
        return ERA_2020;
    bool is_list = node_at(alone.document, "autoscaling.metrics_providers");
    return is_list || files > ERA_2020 ? paasta_default_era(arena, &alone) : files;
}

static const Node *migrate_instance(Context *ctx, const Source *source, Era from, Era to)
{
    PaastaConfig old = paasta_config_in(&ctx->arena, source, from);
    bool is_list = node_get(old.section, "metrics_providers");
    bool is_misspelt = false;
    for (size_t i = 0; i < old.providers.count; i++)
        is_misspelt = is_misspelt || node_get(old.providers.items[i].keys, PROPOSED_REQUESTS_KEY);
    if (!old.section || (is_list && from >= to && !is_misspelt))
        return old.own.value;
    return new_keys(&(Migration){ctx, &old, GREATER(from, to)});
}

/* A template that gave an instance its old section gets the new one, so that aliases can stay. */
static void migrate_templates(Arena *arena, Node *document, const Node *old, const Node *new)
{
    const Node *section = node_get(old, "autoscaling");
    for (size_t i = 0; section && i < document->count; i++) {
        Entry template = document->entries[i];
        if (!paasta_is_template(template.key))
            continue;
        if (template.value == section) {
            template.value = node_get(new, "autoscaling");
        } else if (node_get(template.value, "autoscaling") == section) {
            Node *keys = node_copy(arena, template.value);
            node_put(arena, keys, "autoscaling", node_get(new, "autoscaling"));
            template.value = keys;
        }
        node_put_entry(arena, document, template);
    }
}

const Node *paasta_to_list(Context *ctx, const Source *source, const Node *settings)
{
    Arena *arena = &ctx->arena;
    Era files;
    if (!paasta_era(ctx, source, settings, &files))
        return NULL;
    Era to = files == ERA_2024 && node_get(settings, "paasta") ? ERA_2024 : ERA_2026;
    Source each = {.document = source->document};
    if (!source->section)
        return migrate_instance(ctx, &each, era_of_instance(arena, &each, files), to);

    Node *document = node_copy(arena, source->document);
    for (size_t i = 0; i < document->count; i++) {
        Entry instance = source->document->entries[i];
        if (paasta_is_template(instance.key))
            continue;
        each.section = instance.key;
        const Node *keys = migrate_instance(ctx, &each, era_of_instance(arena, &each, files), to);
        if (!keys)
            return NULL;
        node_put_entry(arena, document, (Entry){instance.key, instance.origin, keys});
        if (keys != instance.value)
            migrate_templates(arena, document, instance.value, keys);
    }
    return document;
}
