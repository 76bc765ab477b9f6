/* All the sources of this dialect share one document: the files so far, laid over each other.
 * A source's `section` is the path of its component, and its `defaults` name any values
 * that lie under the document and are not at hand. */
#include "sim/input/dialects/helm/dialect.h"

#include "sim/base/text.h"
#include "sim/input/dialects/helm/render.h"
#include "sim/input/dialects/helm/values.h"
#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/dialects/hpa/edit.h"
#include "sim/input/dialects/hpa/fields.h"
#include "sim/input/dialects/hpa/read.h"
#include "sim/input/dialects/hpa/versions.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/hpa.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Context *ctx;
    HelmComponent component;
    const Node *values; /* null once a change has failed */
    Origin origin;
} Editor;

/* Sets `path` in the component. A null `value` deletes. */
static void set(Editor *editor, const char *path, const Node *value)
{
    Arena *arena = &editor->ctx->arena;
    if (editor->values)
        editor->values = helm_with(editor->ctx, editor->values,
                                   key_path_join(arena, editor->component.path, path),
                                   value ? value : node_null(arena, editor->origin));
}

static void set_in_block(Editor *editor, const char *key, const Node *value)
{
    set(editor, helm_block_path(&editor->ctx->arena, &editor->component, key), value);
}

/* The percentage of a metric that a target key can state for `resource`; else null. */
static const Node *plain_percentage(Arena *arena, const Node *metric, const char *resource)
{
    const Node *percentage = node_at(metric, "resource.target.averageUtilization");
    bool is_plain =
        percentage && node_equal(metric, hpa_utilization_metric(arena, resource, percentage));
    return is_plain ? percentage : NULL;
}

/* Each metric goes back where it came from: the first ones to their keys, the rest to the list. */
static void write_back_metrics(Editor *editor, const Node *old, const Node *edited,
                               Words target_keys)
{
    Arena *arena = &editor->ctx->arena;
    const HelmComponent *component = &editor->component;
    if (!old->count && component->convention->cpu_key)
        LIST_ADD(arena, target_keys, component->convention->cpu_key);

    size_t next = 0;
    for (size_t i = 0; i < target_keys.count; i++) {
        const char *resource = old->count ? hpa_metric_name(node_item(old, i)) : "cpu";
        const Node *percentage = plain_percentage(arena, node_item(edited, next), resource);
        bool is_stated =
            node_entry(node_at(component->stated, component->block_path), target_keys.items[i]);
        if (!percentage || !node_equal(node_item(edited, next), node_item(old, i)) ||
            (!is_stated && target_keys.count == 1))
            set_in_block(editor, target_keys.items[i], percentage);
        next += percentage != NULL;
    }
    Node *listed = node_new_list(arena, editor->origin);
    for (; next < node_count(edited); next++)
        node_append(arena, listed, node_item(edited, next));
    if (listed->count || node_count(node_at(component->effective, component->list_path)))
        set(editor, component->list_path, listed);
}

static EditResult edit_hpa(Editor *editor, const char *key, const Node *value)
{
    static const char *const COPIED[] = {"minReplicas", "maxReplicas", "behavior"};
    Words target_keys = {0};
    const Node *old = helm_render_spec(&editor->ctx->arena, &editor->component, &target_keys);
    const Node *edited = old;
    EditResult result = hpa_edit_spec(editor->ctx, &edited, key, value);
    if (result != EDIT_DONE || node_get(edited, "scaleTargetRef"))
        return result == EDIT_FAILED ? result : EDIT_UNKNOWN_KEY;

    for (size_t i = 0; i < LENGTH(COPIED); i++)
        if (node_get(old, COPIED[i]) != node_get(edited, COPIED[i]))
            set_in_block(editor, COPIED[i], node_get(edited, COPIED[i]));
    if (node_at(editor->component.block, "behavior.enabled") && node_get(edited, "behavior"))
        set_in_block(editor, "behavior.enabled",
                     node_bool(&editor->ctx->arena, editor->origin, true));
    if (node_get(old, "metrics") != node_get(edited, "metrics"))
        write_back_metrics(editor, node_get(old, "metrics"), node_get(edited, "metrics"),
                           target_keys);
    return EDIT_DONE;
}

static EditResult edit_keda(Editor *editor, const Node *settings, const char *key,
                            const Node *value)
{
    Context *ctx = editor->ctx;
    const Node *old = helm_render_scaled_object(ctx, &editor->component);
    Source object = {.dialect = dialect_of(old), .name = editor->component.name, .document = old};
    EditResult result = object.dialect->edit(ctx, &object, settings, key, value);
    bool is_written_back = node_equal(old, object.document);
    for (size_t i = 0; result == EDIT_DONE && i < HELM_KEDA_FIELD_COUNT; i++) {
        const HelmKedaField *field = &HELM_KEDA_FIELDS[i];
        const Node *edited = node_at(object.document, field->path);
        if (!node_equal(node_at(old, field->path), edited)) {
            set(editor, key_path_join(&ctx->arena, "keda", field->key), edited);
            is_written_back = true;
        }
    }
    return is_written_back ? result : EDIT_UNKNOWN_KEY;
}

static bool begins_with_one_of(Arena *arena, const char *path, Words keys)
{
    return text_index(key_path_head(arena, path), keys.items, keys.count) >= 0;
}

/* Helm would take any key without a word, and a misspelt one would then change nothing. */
static EditResult edit_block(Editor *editor, const Node *settings, const char *key,
                             const Node *value)
{
    Arena *arena = &editor->ctx->arena;
    bool is_switch = text_equal(key, "enabled");
    bool is_known = begins_with_one_of(arena, key, helm_block_keys(arena));
    if (editor->component.scaling == HELM_KEDA && !is_switch)
        return edit_keda(editor, settings, key, value);
    if (!is_switch && !(is_known && text_after(key, "target")))
        return edit_hpa(editor, key, value);
    set_in_block(editor, key, value);
    return EDIT_DONE;
}

static EditResult edit_component(Editor *editor, const Node *settings, const char *key,
                                 const Node *value)
{
    Arena *arena = &editor->ctx->arena;
    const char *in_block = text_after(key, key_path_join(arena, editor->component.block_path, ""));
    if (in_block || !begins_with_one_of(arena, key, helm_component_keys(arena)))
        return edit_block(editor, settings, in_block ? in_block : key, value);
    set(editor, key, value);
    return EDIT_DONE;
}

/* Takes a path as `helm --set` has it, one from the component or from its block, or a common key.
 * A common key is applied to the rendered autoscaler, and the change is written back. */
static EditResult helm_edit(Context *ctx, Source *source, const Node *settings, const char *key,
                            const Node *value)
{
    Editor editor = {ctx, helm_component(ctx, source), source->document, value->origin};
    const char *in_component = text_after(key, key_path_join(&ctx->arena, source->section, ""));
    EditResult result = edit_component(&editor, settings, in_component ? in_component : key, value);
    if (!editor.values)
        return EDIT_FAILED;
    if (result == EDIT_DONE)
        source->document = editor.values;
    return result;
}

static Words helm_edit_keys(Context *ctx, const Source *source)
{
    Arena *arena = &ctx->arena;
    HelmComponent component = helm_component(ctx, source);
    Words keys = hpa_spec_keys(arena, helm_render_spec(arena, &component, &(Words){0}));
    Words in_block = helm_block_keys(arena), beside = helm_component_keys(arena);
    const char *block = key_path_join(arena, component.path, component.block_path);
    for (size_t i = 0; i < in_block.count; i++)
        LIST_ADD(arena, keys, key_path_join(arena, block, in_block.items[i]));
    for (size_t i = 0; i < beside.count; i++)
        LIST_ADD(arena, keys, key_path_join(arena, component.path, beside.items[i]));
    return keys;
}

/* The values that bear on scaling, and no others: a file to give Helm after the user's own. */
static const Node *helm_export(Context *ctx, const Source *source)
{
    Arena *arena = &ctx->arena;
    HelmComponent component = helm_component(ctx, source);
    Words wanted = helm_component_keys(arena);
    Node *kept = node_new_map(arena, component.stated->origin);
    for (size_t i = 0; i < wanted.count; i++) {
        const Node *value = node_get(component.stated, wanted.items[i]);
        bool is_idle = text_equal(wanted.items[i], "keda") && component.scaling != HELM_KEDA;
        if ((helm_is_true(value) || node_text(value)) && !is_idle)
            node_put(arena, kept, wanted.items[i], value);
    }
    return *component.path ? node_with(ctx, NULL, component.path, kept) : kept;
}

static const char *helm_dropped(Context *ctx, const Source *before, const Source *after)
{
    HelmComponent old = helm_component(ctx, before), new = helm_component(ctx, after);
    if (old.convention->copies_behavior || node_entry(old.block, "behavior") ||
        !node_get(new.block, "behavior"))
        return NULL;
    return "its values have no `behavior`, and many charts drop one; name the chart's folder to "
           "find out";
}

/* How much a component has to do with autoscaling. Only those of the highest rank are sources. */
typedef enum { RANK_NOT_DEPLOYED, RANK_FIXED, RANK_SCALED } Rank;

static bool matches(const Node *document)
{
    Arena scratch = {0};
    bool is_object = node_get(document, "apiVersion") &&
                     (node_get(document, "kind") || node_get(document, "metadata"));
    bool found = !is_object && helm_component_paths(&scratch, document).count > 0;
    arena_free(&scratch);
    return found;
}

/* The release's name is not in the values, so the top component goes by what they say, or "app". */
static const char *component_name(Arena *arena, const Node *values, const char *path)
{
    static const char *const OVERRIDES[] = {"fullnameOverride", "nameOverride"};
    const char *name = path;
    for (size_t i = 0; i < LENGTH(OVERRIDES) && !*name; i++)
        if (node_text(node_get(values, OVERRIDES[i])))
            name = node_text(node_get(values, OVERRIDES[i]));
    char *fit = arena_text(arena, name, strlen(name));
    for (char *at = fit; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '-';
    return *fit ? fit : "app";
}

static Rank rank_of(Context *ctx, const Source *source)
{
    HelmComponent component = helm_component(ctx, source);
    const Node *deployed = node_get(component.stated, "enabled");
    if (deployed && !helm_is_true(deployed))
        return RANK_NOT_DEPLOYED;
    return component.scaling == HELM_FIXED ? RANK_FIXED : RANK_SCALED;
}

/* Takes this dialect's sources out of the list, and gives them. */
static Sources take_earlier(Arena *arena, Sources *sources)
{
    Sources earlier = {0};
    size_t kept = 0;
    for (size_t i = 0; i < sources->count; i++) {
        if (sources->items[i].dialect == &HELM_DIALECT)
            LIST_ADD(arena, earlier, sources->items[i]);
        else
            sources->items[kept++] = sources->items[i];
    }
    sources->count = kept;
    sources->namesakes = (Index){0};
    return earlier;
}

/* Whether `later` has each key of `earlier`, at every depth. */
static bool restates(const Node *later, const Node *earlier)
{
    for (size_t i = 0; node_is(earlier, NODE_MAP) && i < earlier->count; i++) {
        const Entry *twin = node_entry(later, earlier->entries[i].key);
        if (!twin || !restates(twin->value, earlier->entries[i].value))
            return false;
    }
    return true;
}

/* Most later files are an environment's layer, and what runs is the sum. One proposes a change to
 * an autoscaled component if it sets only `resources`, or restates all of the component, or, as
 * tuned.yaml does, restates all that bears on scaling and has nothing else. */
static bool proposes_change(Context *ctx, const Source *earlier, const Node *document)
{
    Arena *arena = &ctx->arena;
    HelmComponent old = helm_component(ctx, earlier);
    const Node *own = *old.path ? node_at(document, old.path) : document;
    bool is_sized =
        node_at(old.stated, "resources.requests.cpu") || node_get(old.stated, "resourcesPreset");
    if (!node_is(own, NODE_MAP) || !is_sized || rank_of(ctx, earlier) != RANK_SCALED)
        return false;
    Words scaling_keys = helm_component_keys(arena);
    bool is_only_scaling = true;
    for (size_t i = 0; i < own->count; i++)
        is_only_scaling &= begins_with_one_of(arena, own->entries[i].key, scaling_keys);
    return (own->count == 1 && node_get(own, "resources")) || restates(own, old.stated) ||
           (is_only_scaling && restates(document, helm_export(ctx, earlier)));
}

static bool find(Context *ctx, const Node *document, Sources *sources)
{
    Arena *arena = &ctx->arena;
    Sources earlier = take_earlier(arena, sources);
    const Node *values =
        node_layered(arena, earlier.count > 0 ? earlier.items->document : NULL, document);
    Words paths = helm_component_paths(arena, values);
    Index by_identity = {0};
    for (size_t i = 0; i < earlier.count; i++)
        index_put(arena, &by_identity, earlier.items[i].identity, &earlier.items[i]);
    size_t others = sources->count;
    Rank highest = RANK_NOT_DEPLOYED;
    for (size_t i = 0; i < paths.count; i++) {
        Source source = {
            .dialect = &HELM_DIALECT,
            .name = component_name(arena, values, paths.items[i]),
            .identity = arena_printf(arena, "values/%s", paths.items[i]),
            .document = values,
            .section = paths.items[i],
            .top_layer = document,
        };
        const Source *before = index_find(&by_identity, source.identity);
        if (before && (before->deployed || proposes_change(ctx, before, document)))
            source = source_succeeding(arena, before, source);
        Rank rank = rank_of(ctx, &source);
        if (rank > highest)
            sources->count = others;
        highest = GREATER(highest, rank);
        if (rank == highest)
            LIST_ADD(arena, *sources, source);
    }
    return true;
}

static bool translate_hpa(Context *ctx, const HelmComponent *component, Translation *translation)
{
    Arena *arena = &ctx->arena;
    const Node *spec = helm_render_spec(arena, component, &(Words){0});
    if (!node_get(spec, "maxReplicas"))
        return fail(ctx, spec->origin,
                    "%s has no maxReplicas, and the chart has no default for it; add it",
                    key_path_join(arena, component->path, component->block_path));

    const Node *listed = node_at(component->effective, component->list_path);
    if (!node_equal(listed, hpa_metrics_nested(arena, listed)))
        warn(ctx, "flat-metrics", listed->origin,
             "these metrics are in the form of autoscaling/v2beta1, which only an old chart "
             "renders; `hpasim convert` shows the form that a current one needs");
    return hpa_read(
        ctx,
        hpa_new_manifest(arena, spec->origin, component->name, "Deployment", component->name, spec),
        translation);
}

static bool translate_keda(Context *ctx, const HelmComponent *component, const Node *settings,
                           Translation *translation)
{
    const Node *object = helm_render_scaled_object(ctx, component);
    Source source = {.dialect = dialect_of(object), .name = component->name, .document = object};
    return source.dialect->translate(ctx, &source, settings, translation);
}

static bool has_utilization(const HpaSpec *spec)
{
    bool found = false;
    for (size_t i = 0; spec && i < spec->metric_count; i++)
        found |= spec->metrics[i].target_type == HPA_UTILIZATION;
    return found;
}

static bool translate(Context *ctx, const Source *source, const Node *settings,
                      Translation *translation)
{
    HelmComponent component = helm_component(ctx, source);
    if (!helm_check_bounds(ctx, &component))
        return false;
    helm_component_report(ctx, &component);
    *translation = (Translation){.target_kind = "Deployment", .target_name = source->name};
    bool done = component.scaling == HELM_HPA ? translate_hpa(ctx, &component, translation)
                : component.scaling == HELM_KEDA
                    ? translate_keda(ctx, &component, settings, translation)
                    : helm_render_replicas(ctx, &component, &translation->replicas);
    if (!done || !helm_check_rest(ctx, &component) ||
        !helm_render_deployment(ctx, &component, &translation->target))
        return false;
    if (!translation->target && has_utilization(translation->autoscaler.hpa))
        assume(ctx,
               "the pods of %s get requests from elsewhere; these values set none, and "
               "without them a utilization metric fails",
               source->name);
    return true;
}

const KeySpelling HELM_SPELLINGS[] = {
    {"spec.", "", .is_alias = true},
    {"autoscaling.", "", .is_alias = true},
    {"advanced.horizontalPodAutoscalerConfig.", "", .is_alias = true},
    {"minReplicaCount", "minReplicas", .is_alias = true},
    {"maxReplicaCount", "maxReplicas", .is_alias = true},
    {HPA_V1_TARGET, "cpu.setpoint", .is_alias = true},
    {0},
};

bool helm_is_scaled(Context *ctx, const Source *source)
{
    return rank_of(ctx, source) == RANK_SCALED;
}

const Dialect HELM_DIALECT = {
    .name = "Helm values",
    .spellings = HELM_SPELLINGS,
    .is_layered = true,
    .matches = matches,
    .find = find,
    .translate = translate,
    .edit = helm_edit,
    .dropped = helm_dropped,
    .keys = helm_edit_keys,
    .export = helm_export,
};
