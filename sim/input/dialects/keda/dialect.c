#include "sim/input/dialects/keda/dialect.h"

#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/hpa/edit.h"
#include "sim/input/dialects/keda/fields.h"
#include "sim/input/dialects/keda/read.h"
#include "sim/input/dialects/keda/triggers.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/kubernetes/metadata.h"

#include <string.h>

static const char *const PERIODS[] = {"pollingInterval", "cooldownPeriod", "initialCooldownPeriod"};

static bool matches(const Node *document)
{
    return text_equal(node_text(node_get(document, "kind")), KEDA_KIND);
}

static bool find(Context *ctx, const Node *document, Sources *sources)
{
    const char *own = node_text(node_at(document, "metadata.name"));
    const char *target = node_text(node_at(document, "spec.scaleTargetRef.name"));
    const char *namespace = node_text(node_at(document, "metadata.namespace"));
    const char *name = target && *target ? target : own ? own : "unnamed";
    const char *identity =
        arena_printf(&ctx->arena, KEDA_KIND "/%s/%s", namespace ? namespace : "", own ? own : name);
    source_add(&ctx->arena, sources, (Source){&KEDA_DIALECT, name, identity, document});
    return true;
}

static bool translate(Context *ctx, const Source *source, const Node *settings,
                      Translation *translation)
{
    return keda_read(ctx, source->document, settings, translation);
}

static EditResult set_path(Context *ctx, Source *source, const char *path, const Node *value)
{
    const Node *edited = node_with(ctx, source->document, path, value);
    if (!edited)
        return EDIT_FAILED;
    source->document = edited;
    return EDIT_DONE;
}

/* Empty for an object that is not valid, which translating it will report. */
static Triggers triggers_of(Context *ctx, const Source *source)
{
    Checkpoint mark = context_mark(ctx);
    Triggers triggers = {0};
    const Node *object = schema_read(ctx, source->document, SCALED_OBJECT_FIELDS, "");
    if (object)
        triggers_read(ctx, object, KEDA_RELEASE_UNKNOWN, &triggers);
    context_rewind(ctx, mark);
    return triggers;
}

static const char *setpoint_key(Arena *arena, const char *name)
{
    return arena_printf(arena, "%s.setpoint", name);
}

/* The HPA's own edit checks the value and gives its spelling, which KEDA wants as a string. */
static EditResult set_threshold(Context *ctx, Source *source, const Trigger *trigger,
                                const Node *value)
{
    Arena *arena = &ctx->arena;
    Node *metrics = node_new_list(arena, value->origin),
         *alone = node_new_map(arena, value->origin);
    node_append(arena, metrics, trigger->metric);
    node_put(arena, alone, "metrics", metrics);
    const Node *spec = alone;
    if (hpa_edit_spec(ctx, &spec, "setpoint", value) != EDIT_DONE)
        return EDIT_FAILED;

    const Node *metric = node_at(spec, "metrics[0]");
    const Node *target = node_get(hpa_metric_body(metric), "target");
    const char *text = node_text(node_get(target, HPA_TARGET_KEYS[hpa_metric_target(metric)]));
    double units = 0;
    if (trigger->source == HPA_EXTERNAL && quantity_parse_exact(text, &units))
        text = arena_printf(arena, "%.15g", units);
    return set_path(ctx, source, trigger->setpoint_path, node_string(arena, value->origin, text));
}

static EditResult set_setpoint(Context *ctx, Source *source, const char *key, const Node *value)
{
    Arena *arena = &ctx->arena;
    Triggers triggers = triggers_of(ctx, source);
    if (triggers.count == 0)
        return EDIT_DONE;
    Words meant = {0};
    const Trigger *chosen = NULL;
    for (size_t i = 0; i < triggers.count; i++) {
        const Trigger *trigger = &triggers.items[i];
        const char *own = setpoint_key(arena, trigger->name);
        if (trigger->setpoint_path &&
            (text_equal(key, "setpoint") || text_equal(key, own) ||
             text_equal(key, setpoint_key(arena, trigger->metric_name)))) {
            LIST_ADD(arena, meant, own);
            chosen = trigger;
        }
    }
    if (meant.count <= 1)
        return chosen ? set_threshold(ctx, source, chosen, value) : EDIT_UNKNOWN_KEY;
    fail(ctx, value->origin, "%s could mean any of %zu triggers; use %s", key, meant.count,
         text_join(arena, meant.items, meant.count, " or "));
    return EDIT_FAILED;
}

static EditResult set_behavior(Context *ctx, Source *source, const char *key, const Node *value)
{
    Node *partial = node_new_map(&ctx->arena, value->origin);
    node_put(&ctx->arena, partial, "behavior", node_at(source->document, "spec." KEDA_BEHAVIOR));
    const Node *spec = partial;
    EditResult result = hpa_edit_spec(ctx, &spec, key, value);
    if (result != EDIT_DONE)
        return result;
    const Node *behavior = node_get(spec, "behavior");
    return set_path(ctx, source, "spec." KEDA_BEHAVIOR,
                    behavior ? behavior : node_null(&ctx->arena, value->origin));
}

/* Periods may be given as durations, and what KEDA wants as a string needs no quotes. */
static const Node *as_keda_takes(Arena *arena, const char *path, const Node *value)
{
    Seconds seconds = 0;
    if (!node_text(value))
        return value;
    if (text_index(path, PERIODS, LENGTH(PERIODS)) >= 0 && duration_parse(value->text, &seconds))
        return node_integer(arena, value->origin, seconds);
    if (strstr(path, ".metadata.") || strstr(path, ".scalingModifiers."))
        return node_string(arena, value->origin, value->text);
    return value;
}

static Words own_keys(Arena *arena)
{
    Words keys = {0};
    for (const SchemaField *field = SCALED_OBJECT_SPEC_FIELDS; field->name; field++)
        if (field->type != SCHEMA_FOREIGN)
            LIST_ADD(arena, keys, field->name);
    return keys;
}

static EditResult edit(Context *ctx, Source *source, const Node *settings, const char *key,
                       const Node *value)
{
    (void)settings;
    Arena *arena = &ctx->arena;
    if (text_equal(key, "setpoint") || text_ends_with(key, ".setpoint"))
        return set_setpoint(ctx, source, key, value);

    const char *path = text_after(key, "spec.") ? text_after(key, "spec.") : key;
    if (text_equal(path, "minReplicas") || text_equal(path, "maxReplicas"))
        path = arena_printf(arena, "%.3sReplicaCount", path);
    if (text_after(path, KEDA_BEHAVIOR))
        path = strstr(path, "behavior");
    const char *root = key_path_head(arena, path);
    if (text_equal(root, "behavior"))
        return set_behavior(ctx, source, path, value);

    Words roots = own_keys(arena);
    if (text_index(root, roots.items, roots.count) < 0)
        return EDIT_UNKNOWN_KEY;
    return set_path(ctx, source, arena_printf(arena, "spec.%s", path),
                    as_keda_takes(arena, path, value));
}

static Words keys(Context *ctx, const Source *source)
{
    Arena *arena = &ctx->arena;
    Words known = own_keys(arena), common = hpa_spec_keys(arena, NULL);
    for (size_t i = 0; i < common.count; i++) {
        const char *key = common.items[i];
        if (text_after(key, "behavior") || text_ends_with(key, "Replicas") ||
            text_equal(key, "setpoint"))
            LIST_ADD(arena, known, key);
    }
    Triggers triggers = triggers_of(ctx, source);
    for (size_t i = 0; i < triggers.count; i++)
        if (triggers.items[i].setpoint_path)
            LIST_ADD(arena, known, setpoint_key(arena, triggers.items[i].name));
    return known;
}

static const Node *export(Context *ctx, const Source *source)
{
    return metadata_stripped(&ctx->arena, source->document);
}

static const KeySpelling SPELLINGS[] = {
    {"spec.", "", .is_alias = true},
    {"advanced.horizontalPodAutoscalerConfig.", "", .is_alias = true},
    {"minReplicaCount", "minReplicas"},
    {"maxReplicaCount", "maxReplicas"},
    {0},
};

const Dialect KEDA_DIALECT = {
    .name = "KEDA",
    .spellings = SPELLINGS,
    .matches = matches,
    .find = find,
    .translate = translate,
    .edit = edit,
    .keys = keys,
    .export = export,
};
