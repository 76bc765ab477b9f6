/* Sends each override to the document that it belongs in: the scenario, a workload's entry, its
 * autoscaler, or its Deployment. */
#include "sim/input/inputs.h"

#include "sim/base/text.h"
#include "sim/input/cluster/nodepool.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/document/read.h"
#include "sim/input/kubernetes/pod.h"
#include "sim/input/scenario/demand.h"
#include "sim/input/scenario/keys.h"

#include <string.h>

/* Keys of the Deployment, and where in it they lie; null for the application's container. */
static const struct {
    const char *key, *parent;
} TARGET_KEYS[] = {
    {"resources", NULL},         {"strategy", "spec"},
    {"minReadySeconds", "spec"}, {"progressDeadlineSeconds", "spec"},
    {"template", "spec"},
};

/* What `resources` is set on when the files hold an HPA alone. */
static const char BARE_DEPLOYMENT[] = "{apiVersion: apps/v1, kind: Deployment, spec: {template: "
                                      "{spec: {containers: [{name: app}]}}}}";

/* A scenario's `metrics` is a map by name, and an HPA's a list. */
static bool is_setting(const char *key, const char *first, const Node *value)
{
    if (text_equal(first, "metrics"))
        return key[strlen(first)] == '.' || (text_equal(key, first) && node_is(value, NODE_MAP));
    return keys_contain(&WORKLOAD_KEYS, first);
}

/* Metrics have names such as pubsub.googleapis.com, which must not be taken for a path. */
static const char *with_metric_quoted(Arena *arena, const char *key, const Node *value)
{
    const char *name = text_after(key, "metrics."), *field = name ? strrchr(name, '.') : NULL;
    if (!field || *name == '"')
        return key;
    if (node_is(value, NODE_MAP))
        return arena_printf(arena, "metrics.\"%s\"", name);
    return arena_printf(arena, "metrics.\"%.*s\"%s", (int)(field - name), name, field);
}

static const char *application_path(Arena *arena, const Node *admitted)
{
    const Node *containers = node_at(admitted, "spec.containers");
    const Node *application = pod_application(admitted);
    size_t index = 0;
    while (application && node_item(containers, index) != application)
        index++;
    return arena_printf(arena, "spec.template.spec.containers[%zu]", index);
}

/* A Rollout that refers to a Deployment for its pods takes a copy of them, which can be edited. */
static const Node *with_own_template(Arena *arena, const Catalog *catalog, const Node *manifest)
{
    const Node *holder = catalog_template_holder(catalog, manifest);
    if (holder == manifest)
        return manifest;
    Node *spec = node_copy(arena, node_without(arena, node_get(manifest, "spec"), "workloadRef"));
    node_put(arena, spec, "template", node_at(holder, "spec.template"));
    Node *copy = node_copy(arena, manifest);
    node_put(arena, copy, "spec", spec);
    return copy;
}

static EditResult edit_target(Context *ctx, WorkloadInput *workload, const char *parent,
                              const char *key, const Node *value)
{
    Inputs alone = {.workloads = workload, .workload_count = 1};
    if (!inputs_resolve(ctx, &alone))
        return EDIT_FAILED;
    if (alone.resolved->translation.target)
        return EDIT_UNKNOWN_KEY;
    const Node *manifest =
        with_own_template(&ctx->arena, workload->catalog, alone.resolved->manifest);
    const char *name = alone.resolved->translation.target_name;
    if (!manifest)
        manifest = node_with(ctx, document_read_value(ctx, BARE_DEPLOYMENT, value->origin),
                             "metadata.name",
                             node_string(&ctx->arena, value->origin, name ? name : workload->name));
    if (node_at(manifest, "spec.workloadRef") && (!parent || text_after(key, "template"))) {
        fail(ctx, value->origin,
             "the pods of %s are described by the Deployment in its workloadRef; add that file",
             workload->name);
        return EDIT_FAILED;
    }
    if (!parent)
        parent = application_path(&ctx->arena, alone.resolved->template);
    workload->target =
        node_with(ctx, manifest, arena_printf(&ctx->arena, "%s.%s", parent, key), value);
    return workload->target ? EDIT_DONE : EDIT_FAILED;
}

static EditResult edit_workload(Context *ctx, WorkloadInput *workload, const char *key,
                                const Node *value)
{
    const char *first = key_path_head(&ctx->arena, key);
    if (text_equal(first, "name") || text_equal(first, "manifests")) {
        fail(ctx, value->origin, "`%s` cannot be overridden; name other files on the command line",
             first);
        return EDIT_FAILED;
    }
    if (text_equal(key, "capacity"))
        workload->capacity_for = arena_copy(&ctx->arena, workload, 1, sizeof *workload);
    if (text_equal(key, "pod_price"))
        workload->price_for = arena_copy(&ctx->arena, workload, 1, sizeof *workload);
    if (is_setting(key, first, value)) {
        workload->settings =
            node_with(ctx, workload->settings, with_metric_quoted(&ctx->arena, key, value), value);
        return workload->settings ? EDIT_DONE : EDIT_FAILED;
    }

    Source *source = &workload->source;
    EditResult result = source->dialect
                            ? source->dialect->edit(ctx, source, workload->settings, key, value)
                            : EDIT_UNKNOWN_KEY;
    for (size_t i = 0; i < LENGTH(TARGET_KEYS) && result == EDIT_UNKNOWN_KEY; i++)
        if (text_equal(first, TARGET_KEYS[i].key))
            return edit_target(ctx, workload, TARGET_KEYS[i].parent, key, value);
    return result;
}

/* The keys of a map, and those of each plain section in it as SECTION.KEY. */
static void add_keys(Arena *arena, Words *known, const KeySet *keys)
{
    const Key *key, *inner;
    for (size_t i = 0; (key = keys_at(keys, i)); i++) {
        LIST_ADD(arena, *known, key->name);
        for (size_t j = 0; !key->shapes && (inner = keys_at(key->section, j)); j++)
            LIST_ADD(arena, *known, arena_printf(arena, "%s.%s", key->name, inner->name));
    }
}

/* A known key that `key` is the end of ("ready_after"), or else one that it resembles. Results
 * abbreviate a stabilization window as "scaleDown.window", so users type that too. */
static const char *likely_key(Arena *arena, const char *key, const Words *known)
{
    const char *ending = arena_printf(arena, ".%s", key);
    if (text_ends_with(key, ".window"))
        ending = arena_printf(arena, "%.*s.stabilizationWindowSeconds",
                              (int)(strrchr(ending, '.') - ending), ending);
    for (size_t i = 0; i < known->count; i++)
        if (text_ends_with(known->items[i], ending))
            return known->items[i];
    return text_nearest(key, known->items, known->count);
}

static bool refuse_key(Context *ctx, const WorkloadInput *workload, const char *key, Origin origin)
{
    Arena *arena = &ctx->arena;
    const Dialect *dialect = workload->source.dialect;
    static const char *const COMMON[] = {"setpoint", "minReplicas", "maxReplicas", "behavior"};
    if (!dialect && text_index(key_path_head(arena, key), COMMON, LENGTH(COMMON)) >= 0)
        return fail(ctx, origin,
                    "%s has no autoscaler to set \"%s\" on; add its file, or a values file that "
                    "turns it on",
                    workload->name, key);
    Words known = dialect ? dialect->keys(ctx, &workload->source) : (Words){0};
    add_keys(arena, &known, &WORKLOAD_KEYS);
    add_keys(arena, &known, &SCENARIO_KEYS);
    Words of_nodepools = nodepool_keys(arena);
    for (size_t i = 0; i < of_nodepools.count; i++)
        LIST_ADD(arena, known, of_nodepools.items[i]);

    const char *likely = likely_key(arena, key, &known);
    if (!likely && dialect && text_after(key, "behavior.scale"))
        return fail(ctx, origin,
                    "%s's autoscaler (%s) has no way to say \"%s\"; `hpasim convert` "
                    "gives an HPA that has",
                    workload->name, dialect->name, key);
    if (likely && !text_equal(likely, key))
        return fail(ctx, origin, "unknown key \"%s\"; did you mean \"%s\"?", key, likely);
    return fail(
        ctx, origin,
        "unknown key \"%s\" for %s (%s); use a field of its autoscaler, such as setpoint, or "
        "of the scenario, such as pod.ready_after",
        key, workload->name, dialect ? dialect->name : "no autoscaler");
}

static WorkloadInput *own_workloads(Context *ctx, Inputs *inputs)
{
    WorkloadInput *workloads =
        arena_copy(&ctx->arena, inputs->workloads, inputs->workload_count, sizeof *workloads);
    inputs->workloads = workloads;
    inputs->resolved = NULL;
    return workloads;
}

static bool edit_workloads(Context *ctx, Inputs *inputs, size_t first, size_t end, const char *key,
                           const Node *value)
{
    WorkloadInput *workloads = own_workloads(ctx, inputs);
    const WorkloadInput *refusing = NULL;
    bool is_done = false;
    for (size_t i = first; i < end; i++) {
        EditResult result = edit_workload(ctx, &workloads[i], key, value);
        if (result == EDIT_FAILED)
            return false;
        is_done |= result == EDIT_DONE;
        if (result == EDIT_UNKNOWN_KEY && (!refusing || !refusing->source.dialect))
            refusing = &workloads[i];
    }
    if (refusing && !is_done)
        return refuse_key(ctx, refusing, key, value->origin);
    if (refusing && refusing->source.dialect)
        warn(ctx, "key-not-everywhere", value->origin,
             "%s has no \"%s\", and is left as it is; put NAME: before the key to pick a workload",
             refusing->name, key);
    return true;
}

/* Takes "NAME:", "workloads.NAME." or "workloads[N]." off the key; null when it has none. */
static const char *take_workload_name(Arena *arena, const Inputs *inputs, const char **key)
{
    const char *colon = strchr(*key, ':');
    for (size_t i = 0; i < inputs->workload_count && (colon || text_after(*key, "workloads"));
         i++) {
        const char *name = inputs->workloads[i].name, *rest = text_after(*key, name);
        rest = rest && *rest == ':' ? rest + 1 : NULL;
        if (!rest && text_after(*key, "workloads")) {
            rest = text_after(*key, arena_printf(arena, "workloads.%s.", name));
            rest = rest ? rest : text_after(*key, arena_printf(arena, "workloads[%zu].", i));
        }
        if (rest) {
            *key = rest;
            return name;
        }
    }
    const char *start = *key;
    if (!colon || !strchr(":/", start[strcspn(start, ":/.[")]))
        return NULL;
    *key = colon + 1;
    return arena_text(arena, start, (size_t)(colon - start));
}

/* A Helm chart may have a component named `controller`, as the scenario has a key. */
static bool is_charts_own(const Inputs *inputs, const char *key, const char *first)
{
    const char *rest = key[strlen(first)] == '.' ? key + strlen(first) + 1 : "";
    bool is_component = text_after(rest, "autoscaling") || text_after(rest, "resources") ||
                        text_after(rest, "keda");
    for (size_t i = 0; is_component && i < inputs->workload_count; i++)
        if (node_get(inputs->workloads[i].source.document, first))
            return true;
    return false;
}

/* The NodePools are read with the cluster, so their overrides wait in the scenario until then. */
static bool edit_nodepools(Context *ctx, Inputs *inputs, const char *key, const Node *value)
{
    static const char PATH[] = "cluster.karpenter.set";
    Arena *arena = &ctx->arena;
    const Node *earlier = node_at(inputs->scenario, PATH);
    Node *overrides = node_is(earlier, NODE_MAP)
                          ? node_copy(arena, node_without(arena, earlier, key))
                          : node_new_map(arena, value->origin);
    node_put(arena, overrides, key, value);
    inputs->scenario = node_with(ctx, inputs->scenario, PATH, overrides);
    return inputs->scenario != NULL;
}

bool inputs_set(Context *ctx, Inputs *inputs, const char *key, const Node *value)
{
    size_t index, pool = strcspn(key, ":");
    if (nodepool_path(&ctx->arena, key[pool] ? key + pool + 1 : key))
        return edit_nodepools(ctx, inputs, arena_printf(&ctx->arena, "%s", key), value);
    const char *name = take_workload_name(&ctx->arena, inputs, &key);
    if (name)
        return inputs_find_workload(ctx, inputs, name, value->origin, &index) &&
               edit_workloads(ctx, inputs, index, index + 1, key, value);

    const char *first = key_path_head(&ctx->arena, key);
    if (text_equal(first, "workloads"))
        return fail(ctx, value->origin,
                    "\"%s\" names no workload's key; write NAME:KEY, as in %s:%s", key,
                    inputs->workloads[0].name, "capacity");
    if (keys_contain(&WORKLOAD_KEYS, first) || !keys_contain(&SCENARIO_KEYS, first) ||
        is_charts_own(inputs, key, first))
        return edit_workloads(ctx, inputs, 0, inputs->workload_count, key, value);
    inputs->scenario = node_with(ctx, inputs->scenario, key, value);
    return inputs->scenario != NULL;
}

static const Node *with_column_replaced(Arena *arena, const Node *map, const char *key,
                                        const Node *old, const Node *column)
{
    if (!text_equal(node_text(node_get(map, key)), old->text))
        return map;
    Node *copy = node_copy(arena, map);
    node_put(arena, copy, key, column);
    return copy;
}

void inputs_replace_load(Context *ctx, Inputs *inputs, const Node *column)
{
    Arena *arena = &ctx->arena;
    WorkloadInput *workloads = own_workloads(ctx, inputs);
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const Node *old = demand_named_load(workloads[i].settings, NULL);
        if (!node_text(old))
            continue;
        Node *settings = node_copy(
            arena, with_column_replaced(arena, workloads[i].settings, "load", old, column));
        const Node *metrics = node_get(settings, "metrics");
        Node *replaced = node_new_map(arena, settings->origin);
        for (size_t j = 0; node_is(metrics, NODE_MAP) && j < metrics->count; j++) {
            Entry entry = metrics->entries[j];
            entry.value = with_column_replaced(arena, entry.value, "column", old, column);
            entry.value = with_column_replaced(arena, entry.value, "arrivals", old, column);
            node_put_entry(arena, replaced, entry);
        }
        if (replaced->count > 0)
            node_put(arena, settings, "metrics", replaced);
        workloads[i].settings = settings;
    }
}

/* The items under `key` that are not another workload's, by what `owner_of` says. */
static const Node *items_for(Arena *arena, const Node *scenario, const char *key,
                             const WorkloadInput *workload,
                             const char *(*owner_of)(Arena *, const Node *))
{
    const Node *items = field_items(arena, scenario, key);
    Node *kept = node_new_list(arena, scenario->origin);
    for (size_t i = 0; i < node_count(items); i++) {
        const char *owner = owner_of(arena, node_item(items, i));
        if (!owner || workload_is_named(workload, owner))
            node_append(arena, kept, node_item(items, i));
    }
    return kept;
}

static const char *event_owner(Arena *arena, const Node *event)
{
    (void)arena;
    return node_text(node_get(event, "workload"));
}

static const char *expectation_owner(Arena *arena, const Node *expectation)
{
    /* Unquoted, "web: reversals < 20" is a map to YAML. */
    if (node_is(expectation, NODE_MAP) && expectation->count == 1)
        return expectation->entries[0].key;
    const char *text = node_text(expectation), *colon = text ? strrchr(text, ':') : NULL;
    return colon ? text_trimmed(arena, text, (size_t)(colon - text)) : NULL;
}

bool inputs_keep_only(Context *ctx, Inputs *inputs, const char *name, Origin origin)
{
    Arena *arena = &ctx->arena;
    size_t index;
    if (!inputs_find_workload(ctx, inputs, name, origin, &index))
        return false;
    const WorkloadInput *workload = &inputs->workloads[index];
    Node *scenario = node_copy(arena, inputs->scenario);
    node_put(arena, scenario, "events",
             items_for(arena, scenario, "events", workload, event_owner));
    node_put(arena, scenario, "expect",
             items_for(arena, scenario, "expect", workload, expectation_owner));
    inputs->scenario = scenario;
    inputs->workloads += index;
    inputs->workload_count = 1;
    inputs->resolved = NULL;
    return true;
}
