#include "sim/input/dialects/helm/component.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/input/dialects/helm/values.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/hpa.h"

#include <string.h>
#include <unistd.h>

#define LONG_CPU "targetCPUUtilizationPercentage"
#define LONG_MEMORY "targetMemoryUtilizationPercentage"

/* Every convention reads both spellings: a chart that was copied and changed may use either. */
static const HelmTarget CPU_FIRST[HELM_TARGET_COUNT] = {
    {LONG_CPU, "cpu"}, {"targetCPU", "cpu"}, {LONG_MEMORY, "memory"}, {"targetMemory", "memory"}};
static const HelmTarget MEMORY_FIRST[HELM_TARGET_COUNT] = {
    {LONG_MEMORY, "memory"}, {"targetMemory", "memory"}, {LONG_CPU, "cpu"}, {"targetCPU", "cpu"}};

static const HelmConvention STARTER = {
    .name = "a chart made by `helm create`",
    .defaults = "{minReplicas: 1, maxReplicas: 100, " LONG_CPU ": 80}",
    .beside = "{}",
    .cpu_key = LONG_CPU,
    .targets = CPU_FIRST,
    .ignores_behavior = true,
};

static const HelmConvention TRAEFIK = {
    .name = "Traefik's chart",
    .defaults = "{}",
    .beside = "{updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, "
              "maxSurge: 1}}}",
    .copies_behavior = true,
    .targets = CPU_FIRST,
};

static const HelmConvention NGINX_CONTROLLER = {
    .name = "ingress-nginx's chart",
    .defaults = "{minReplicas: 1, maxReplicas: 11, " LONG_CPU ": 50, " LONG_MEMORY ": 50}",
    .beside = "{resources: {requests: {cpu: 100m, memory: 90Mi}}, keda: {minReplicas: 1, "
              "maxReplicas: 11}}",
    .list = "autoscalingTemplate",
    .copies_behavior = true,
    .cpu_key = LONG_CPU,
    .targets = MEMORY_FIRST,
};

static const HelmConvention NGINX_BACKEND = {
    .name = "ingress-nginx's chart",
    .defaults = "{minReplicas: 1, maxReplicas: 2, " LONG_CPU ": 50, " LONG_MEMORY ": 50}",
    .beside = "{}",
    .cpu_key = LONG_CPU,
    .targets = MEMORY_FIRST,
};

static const HelmConvention BITNAMI = {
    .name = "a Bitnami chart",
    .defaults = "{minReplicas: 1, maxReplicas: 11}",
    .beside = "{}",
    .cpu_key = "targetCPU",
    .targets = MEMORY_FIRST,
};

static const char *const PLAIN_KEYS[] = {"enabled", "minReplicas", "maxReplicas", "metrics",
                                         "behavior"};
static const char *const HARMLESS_KEYS[] = {"annotations", "labels", "additionalLabels",
                                            "apiVersion",  "name",   "scaleTargetRef"};

static const char *const BOUNDS[] = {"minReplicas", "maxReplicas"};

/* Many charts have a `controller`, so inside another chart the name is not enough. */
static bool is_in_nginx(const char *path, const char *component)
{
    const char *inner = text_after(path, "ingress-nginx.");
    return text_equal(inner ? inner : path, component);
}

static const HelmConvention *convention_of(const char *path, const Node *stated)
{
    const Node *block = node_get(stated, "autoscaling");
    bool has_long_keys = node_entry(block, LONG_CPU) || node_entry(block, LONG_MEMORY);
    if (node_entry(block, "hpa") || node_entry(block, "targetCPU") ||
        node_entry(block, "targetMemory") ||
        (node_get(stated, "resourcesPreset") && !has_long_keys))
        return &BITNAMI;
    if (is_in_nginx(path, "controller") && !node_entry(block, "metrics"))
        return &NGINX_CONTROLLER;
    if (is_in_nginx(path, "defaultBackend"))
        return &NGINX_BACKEND;
    bool has_own_fields = node_entry(block, "metrics") || node_entry(block, "behavior");
    return has_own_fields && !has_long_keys ? &TRAEFIK : &STARTER;
}

/* Whether the first of the layered files, whose origin the sum keeps, is a chart's values.yaml. */
static bool begins_with_chart_values(Arena *arena, const Node *values)
{
    const char *file = values->origin.file;
    return file && text_equal(path_name(file), "values.yaml") &&
           access(path_in(arena, path_folder(arena, file), "Chart.yaml"), F_OK) == 0;
}

static const Node *defaults_of(Context *ctx, const HelmComponent *component)
{
    Arena *arena = &ctx->arena;
    const Node *block = node_at(component->stated, component->block_path);
    Origin origin = (block ? block : component->stated)->origin;
    Node *defaults =
        node_copy(arena, document_read_value(ctx, component->convention->beside, origin));
    const char *inner = component->convention->defaults;
    if (strchr(component->block_path, '.'))
        inner = arena_printf(arena, "{hpa: %s}", inner);
    node_put(arena, defaults, "autoscaling", document_read_value(ctx, inner, origin));
    return defaults;
}

/* ingress-nginx is one chart, with known defaults. The others are families, whose
 * defaults differ. */
static bool has_known_defaults(const HelmComponent *component)
{
    return !component->is_partial &&
           (component->convention == &NGINX_CONTROLLER || component->convention == &NGINX_BACKEND);
}

/* A scaling key that no convention reads: one beside `autoscaling` or beside its `hpa`, or any in a
 * block that has no `enabled` to say whether it is in force. Null when there is none. */
static const Entry *unknown_entry(const HelmComponent *component)
{
    const Entry *found = helm_unknown_entry(component->stated, component->path);
    const Node *outer = node_get(component->stated, "autoscaling"),
               *enabled = node_get(outer, "enabled");
    for (size_t i = 0; node_get(outer, "hpa") && (!enabled || helm_is_true(enabled)) &&
                       i < outer->count && !found;
         i++) {
        const Entry *entry = &outer->entries[i];
        if (text_equal(entry->key, "keda") && helm_is_true(node_get(entry->value, "enabled")))
            found = entry;
        else if (!text_equal(entry->key, "hpa") &&
                 text_index(entry->key, BOUNDS, LENGTH(BOUNDS)) < 0)
            found = hpa_scaling_entry(entry);
    }
    const Node *block = node_at(component->stated, component->block_path);
    bool is_off = (enabled && !helm_is_true(enabled)) || has_known_defaults(component);
    if (!found && !is_off && !node_entry(block, "enabled") && node_is(block, NODE_MAP))
        found = hpa_scaling_entry_in(block);
    return found;
}

/* With both enabled, ingress-nginx renders neither. A block `hpa` may have a switch around it. */
static HelmScaling scaling_of(const HelmComponent *component)
{
    const Node *outer = node_at(component->stated, "autoscaling.enabled");
    bool hpa =
        helm_is_true(node_get(component->block, "enabled")) && (!outer || helm_is_true(outer));
    bool keda = helm_is_true(node_at(component->effective, "keda.enabled"));
    if (hpa != keda)
        return hpa ? HELM_HPA : HELM_KEDA;
    return unknown_entry(component) ? HELM_UNKNOWN : HELM_FIXED;
}

const char *helm_block_path(Arena *arena, const HelmComponent *component, const char *key)
{
    const char *own = key_path_join(arena, component->block_path, key);
    const char *outer = key_path_join(arena, "autoscaling", key);
    bool is_outside = text_index(key, BOUNDS, LENGTH(BOUNDS)) >= 0 &&
                      !node_at(component->stated, own) && node_at(component->stated, outer);
    return is_outside ? outer : own;
}

HelmComponent helm_component(Context *ctx, const Source *source)
{
    Arena *arena = &ctx->arena;
    const Node *stated = node_at(source->document, source->section);
    if (!stated || stated->kind != NODE_MAP)
        stated = node_new_map(arena, source->document->origin);
    HelmComponent component = {
        .convention = convention_of(source->section, stated),
        .name = source->name,
        .path = source->section,
        .block_path = node_at(stated, "autoscaling.hpa") ? "autoscaling.hpa" : "autoscaling",
        .stated = stated,
        .is_partial = source->defaults != NULL,
        .is_complete = begins_with_chart_values(arena, source->document),
    };
    component.list_path = component.convention->list
                              ? component.convention->list
                              : key_path_join(arena, component.block_path, "metrics");
    component.effective =
        component.is_complete ? stated : node_merged(arena, defaults_of(ctx, &component), stated);
    component.block = node_at(component.effective, component.block_path);
    for (size_t i = 0; i < LENGTH(BOUNDS) && node_is(component.block, NODE_MAP); i++) {
        Node *block = node_copy(arena, component.block);
        node_put(arena, block, BOUNDS[i],
                 node_at(stated, helm_block_path(arena, &component, BOUNDS[i])));
        component.block = block;
    }
    component.scaling = scaling_of(&component);
    return component;
}

Words helm_block_keys(Arena *arena)
{
    Words keys = {0};
    for (size_t i = 0; i < LENGTH(PLAIN_KEYS); i++)
        LIST_ADD(arena, keys, PLAIN_KEYS[i]);
    for (size_t i = 0; i < HELM_TARGET_COUNT; i++)
        LIST_ADD(arena, keys, CPU_FIRST[i].key);
    return keys;
}

/* Adds "key: value" for each scalar under `path` that only the defaults supply. */
static void list_defaults(Arena *arena, const HelmComponent *component, const char *path,
                          Words *assumed)
{
    const Node *effective = node_at(component->effective, path);
    for (size_t i = 0; node_is(effective, NODE_MAP) && i < effective->count; i++) {
        const Entry *entry = &effective->entries[i];
        if (!node_entry(node_at(component->stated, path), entry->key) &&
            !(text_equal(path, component->block_path) &&
              node_at(component->stated, helm_block_path(arena, component, entry->key))))
            LIST_ADD(arena, *assumed,
                     arena_printf(arena, "%s%s %s",
                                  text_after(path, "resources") ? "requested " : "", entry->key,
                                  node_to_flow(arena, entry->value)));
    }
}

static void report_convention(Context *ctx, const HelmComponent *component)
{
    Arena *arena = &ctx->arena;
    const char *block = component->scaling == HELM_KEDA ? "keda" : component->block_path;
    Words assumed = {0};
    list_defaults(arena, component, block, &assumed);
    list_defaults(arena, component, "resources.requests", &assumed);
    assume(ctx, "the values under %s mean what they do in %s%s%s",
           key_path_join(arena, component->path, block), component->convention->name,
           assumed.count ? ", which by default has " : "",
           assumed.count ? text_join(arena, assumed.items, assumed.count, " and ") : "");
}

static bool ask_for_chart(Context *ctx, const HelmComponent *component, Origin origin,
                          const char *doubt)
{
    report(ctx, SEVERITY_ERROR, CHECK_NOT_CHECKED, origin,
           "only the chart can tell how %s scales, since %s; name the chart's folder before the "
           "values, or give what `helm template` prints",
           component->name, doubt);
    return false;
}

static bool is_unstated(Arena *arena, const HelmComponent *component, const char *key)
{
    return !component->is_complete && !has_known_defaults(component) &&
           !node_at(component->stated, helm_block_path(arena, component, key));
}

bool helm_check_bounds(Context *ctx, const HelmComponent *component)
{
    Arena *arena = &ctx->arena;
    const Entry *unknown = component->scaling == HELM_UNKNOWN ? unknown_entry(component) : NULL;
    if (unknown)
        return ask_for_chart(
            ctx, component, unknown->origin,
            arena_printf(
                arena,
                "\"%s\" is not where a known convention has it, or has no `enabled` beside it",
                unknown->key ? unknown->key : "this"));
    if (component->scaling != HELM_HPA)
        return true;

    /* A minimum that is left out is 1 for `helm create` and the API alike. */
    bool knows_least = component->convention != &BITNAMI && !component->is_partial;
    Words open = {0};
    for (size_t i = knows_least; i < LENGTH(BOUNDS); i++)
        if (is_unstated(arena, component, BOUNDS[i]))
            LIST_ADD(arena, open, BOUNDS[i]);
    return open.count == 0 ||
           ask_for_chart(ctx, component, node_at(component->stated, component->block_path)->origin,
                         arena_printf(arena, "these values do not state its %s",
                                      text_join(arena, open.items, open.count, " and ")));
}

static bool states_targets(const HelmComponent *component)
{
    const Node *block = node_at(component->stated, component->block_path);
    if (component->is_complete || has_known_defaults(component))
        return true;
    if (component->convention == &STARTER)
        return node_entry(block, LONG_CPU);
    bool states_one = node_entry(block, "metrics") != NULL;
    for (size_t i = 0; i < HELM_TARGET_COUNT; i++)
        states_one |= node_entry(block, CPU_FIRST[i].key) != NULL;
    return states_one;
}

bool helm_check_rest(Context *ctx, const HelmComponent *component)
{
    Arena *arena = &ctx->arena;
    const Node *block = component->scaling == HELM_HPA ? component->block : NULL;
    const Entry *unknown = unknown_entry(component);
    Words known = helm_block_keys(arena);
    for (size_t i = 0; block && i < block->count && !unknown; i++) {
        const Entry *entry = &block->entries[i];
        const Node *enabled = node_get(entry->value, "enabled");
        if (helm_is_true(enabled ? enabled : entry->value) &&
            text_index(entry->key, known.items, known.count) < 0 &&
            text_index(entry->key, HARMLESS_KEYS, LENGTH(HARMLESS_KEYS)) < 0)
            unknown = entry;
    }
    if (unknown) {
        const char *key = unknown->key ? unknown->key : "this";
        const char *meant = text_nearest(key, known.items, known.count);
        return ask_for_chart(
            ctx, component, unknown->origin,
            arena_printf(arena, "no known convention reads \"%s\" here%s", key,
                         meant && !text_equal(meant, key)
                             ? arena_printf(arena, " (did you mean \"%s\"?)", meant)
                             : ""));
    }
    return !block || states_targets(component) ||
           ask_for_chart(ctx, component, node_at(component->stated, component->block_path)->origin,
                         "these values do not state its CPU target");
}

static void report_block(Context *ctx, const HelmComponent *component)
{
    const Node *block = component->block;
    const Entry *behavior = node_entry(block, "behavior");
    if (behavior && helm_behavior(&ctx->arena, block) && component->convention->ignores_behavior)
        warn(ctx, "chart-may-ignore", behavior->origin.line ? behavior->origin : NOWHERE,
             "%s ignores behavior; it is simulated as if yours copied it into the HPA, so check "
             "that its template does",
             component->convention->name);
    const Node *enabled = node_get(block, "enabled");
    if (node_is(enabled, NODE_STRING) && !helm_is_true(helm_printed(&ctx->arena, enabled)))
        warn(ctx, "quoted-switch", enabled->origin,
             "enabled is the text \"%s\", which Helm takes for true; remove the quotes",
             enabled->text);
}

static void report_fixed(Context *ctx, const HelmComponent *component)
{
    const Node *enabled = node_get(component->block, "enabled");
    const char *path = key_path_join(&ctx->arena, component->path, component->block_path);
    const Node *outer = node_at(component->stated, "autoscaling.enabled");
    if (outer && !helm_is_true(outer)) {
        enabled = outer;
        path = key_path_join(&ctx->arena, component->path, "autoscaling");
    }
    if (helm_is_true(enabled))
        warn(ctx, "autoscaling-disabled", enabled->origin,
             "with both %s and keda enabled the chart renders neither; turn one off", path);
    else
        warn(ctx, "autoscaling-disabled",
             (enabled            ? enabled
              : component->block ? component->block
                                 : component->stated)
                 ->origin,
             "%s.enabled is %s, so the size is taken as fixed; try --set %s.enabled=true, or give "
             "the chart's folder if it has an autoscaler by default",
             path, enabled ? "false" : "not set", path);
}

void helm_component_report(Context *ctx, const HelmComponent *component)
{
    if (component->scaling == HELM_FIXED) {
        report_fixed(ctx, component);
        return;
    }
    report_convention(ctx, component);
    if (component->scaling == HELM_HPA)
        report_block(ctx, component);
}
