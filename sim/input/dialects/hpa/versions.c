#include "sim/input/dialects/hpa/versions.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"
#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/kubernetes/metadata.h"

#include <ctype.h>
#include <string.h>

/* A field of a source: its flat key, and where it stands in the nested form. */
typedef struct {
    const char *flat, *parent, *key;
} Place;

enum { MOST_PLACES = 6 };

static const Place PLACES[HPA_SOURCE_COUNT][MOST_PLACES] = {
    [HPA_RESOURCE] = {{"name", NULL, "name"},
                      {"targetAverageUtilization", "target", "averageUtilization"},
                      {"targetAverageValue", "target", "averageValue"}},
    [HPA_CONTAINER_RESOURCE] = {{"name", NULL, "name"},
                                {"container", NULL, "container"},
                                {"targetAverageUtilization", "target", "averageUtilization"},
                                {"targetAverageValue", "target", "averageValue"}},
    [HPA_PODS] = {{"metricName", "metric", "name"},
                  {"selector", "metric", "selector"},
                  {"targetAverageValue", "target", "averageValue"}},
    [HPA_OBJECT] = {{"target", NULL, "describedObject"},
                    {"metricName", "metric", "name"},
                    {"selector", "metric", "selector"},
                    {"targetValue", "target", "value"},
                    {"averageValue", "target", "averageValue"}},
    [HPA_EXTERNAL] = {{"metricName", "metric", "name"},
                      {"metricSelector", "metric", "selector"},
                      {"targetValue", "target", "value"},
                      {"targetAverageValue", "target", "averageValue"}},
};

static const Place *find_place(HpaSource source, const char *flat)
{
    for (const Place *place = PLACES[source]; place->flat; place++)
        if (text_equal(place->flat, flat))
            return place;
    return NULL;
}

/* The flat form has no `type` in a target: the field that is set implies it. */
static const Node *typed_target(Arena *arena, const Node *values, Origin origin)
{
    HpaTarget type = node_get(values, "averageUtilization") ? HPA_UTILIZATION
                     : node_get(values, "averageValue")     ? HPA_AVERAGE_VALUE
                                                            : HPA_VALUE;
    Node *target = node_new_map(arena, values->count ? node_item(values, 0)->origin : origin);
    node_put(arena, target, "type", node_string(arena, target->origin, HPA_TARGET_NAMES[type]));
    for (size_t i = 0; i < values->count; i++) {
        const Entry *entry = &values->entries[i];
        bool is_filler = type == HPA_AVERAGE_VALUE && text_equal(entry->key, "value") &&
                         text_equal(entry->value->text, "0");
        if (!is_filler)
            node_put_entry(arena, target, *entry);
    }
    return target;
}

static const Node *nested_body(Arena *arena, HpaSource source, const Node *flat)
{
    Node *body = node_new_map(arena, flat->origin);
    Node *metric = node_new_map(arena, flat->origin), *values = node_new_map(arena, flat->origin);
    for (size_t i = 0; i < flat->count; i++) {
        const Entry *entry = &flat->entries[i];
        const Place *place = find_place(source, entry->key);
        if (!place)
            return flat;
        Node *parent = !place->parent                        ? body
                       : text_equal(place->parent, "metric") ? metric
                                                             : values;
        node_put_entry(arena, parent, (Entry){place->key, entry->origin, entry->value});
    }
    node_put(arena, body, "metric", metric->count ? metric : NULL);
    node_put(arena, body, "target", typed_target(arena, values, flat->origin));
    return body;
}

static const Node *flat_body(Arena *arena, const Node *metric, HpaSource source, const Node *nested)
{
    Node *body = node_new_map(arena, nested->origin);
    const char *used = HPA_TARGET_KEYS[hpa_metric_target(metric)];
    for (const Place *place = PLACES[source]; place->flat; place++) {
        const Node *parent = place->parent ? node_get(nested, place->parent) : nested;
        /* v2beta1 requires an Object's targetValue, and prefers its averageValue. */
        if (source == HPA_OBJECT && text_equal(place->key, "value") && !text_equal(used, "value"))
            node_put(arena, body, place->flat, node_at(nested, "target.averageValue"));
        else if (!text_equal(place->parent, "target") || text_equal(place->key, used))
            node_put(arena, body, place->flat, node_get(parent, place->key));
    }
    return body;
}

static const Node *converted(Arena *arena, const Node *metrics, bool to_flat)
{
    if (!node_is(metrics, NODE_LIST))
        return metrics;
    Node *list = node_new_list(arena, metrics->origin);
    for (size_t i = 0; i < metrics->count; i++) {
        const Node *metric = node_item(metrics, i), *body = hpa_metric_body(metric);
        HpaSource source = hpa_metric_source(metric);
        if (source < HPA_SOURCE_COUNT && node_is(body, NODE_MAP)) {
            Node *copy = node_copy(arena, metric);
            node_put(arena, copy, HPA_SOURCE_KEYS[source],
                     to_flat ? flat_body(arena, metric, source, body)
                             : nested_body(arena, source, body));
            metric = copy;
        }
        node_append(arena, list, metric);
    }
    return list;
}

const Node *hpa_metrics_nested(Arena *arena, const Node *metrics)
{
    return converted(arena, metrics, false);
}

const char *hpa_path_nested(Arena *arena, const char *path)
{
    Words steps = text_split(arena, path, '.');
    if (steps.count < 3 || !text_after(path, "metrics["))
        return path;
    int source = text_index(steps.items[1], HPA_SOURCE_KEYS, HPA_SOURCE_COUNT);
    const Place *place = source < 0 ? NULL : find_place((HpaSource)source, steps.items[2]);
    /* An Object's `target` means something in both forms; the nested meaning wins. */
    if (!place || !place->parent)
        return path;
    steps.items[2] = arena_printf(arena, "%s.%s", place->parent, place->key);
    return text_join_by(arena, steps, ".");
}

typedef struct {
    const char *key, *field;
    HpaVersion last_version; /* that reads it */
} Annotation;

static const Annotation METRICS = {"autoscaling.alpha.kubernetes.io/metrics", "metrics", HPA_V1};
static const Annotation BEHAVIOR = {"autoscaling.alpha.kubernetes.io/behavior", "behavior",
                                    HPA_V2BETA1};

static const Node *annotation_of(const Node *manifest, const Annotation *annotation)
{
    return node_get(node_at(manifest, "metadata.annotations"), annotation->key);
}

/* Go's decoder is strict about syntax where YAML is not, so Jansson is asked first. */
static bool is_json(const char *text)
{
    json_t *json = text ? json_loads(text, 0, NULL) : NULL;
    bool parsed = json != NULL;
    json_decref(json);
    return parsed;
}

/* Adds what the annotation holds to `found`. */
static bool decode(Context *ctx, const Node *manifest, HpaVersion version,
                   const Annotation *annotation, Node *found)
{
    Arena *arena = &ctx->arena;
    const Node *text = annotation_of(manifest, annotation);
    if (!text)
        return true;
    if (version > annotation->last_version) {
        warn(ctx, "ignored-annotation", text->origin, "%s ignores the annotation %s; use spec.%s",
             HPA_VERSION_NAMES[version], annotation->key, annotation->field);
        return true;
    }

    Words unknown = {0};
    const Node *decoded = NULL;
    if (is_json(text->text)) {
        const Node *value = document_read_value(ctx, text->text, text->origin);
        if (!value)
            return false;
        Node *wrapped = node_new_map(arena, text->origin);
        node_put(arena, wrapped, annotation->field, value);
        decoded = schema_decode(arena, wrapped, HPA_ANNOTATED_FIELDS, &unknown);
    }
    if (!decoded)
        warn(ctx, "ignored-annotation", text->origin,
             "the annotation %s is not JSON of the right shape, so the API server drops it without "
             "a word; use spec.%s in autoscaling/v2",
             annotation->key, annotation->field);
    else if (unknown.count)
        warn(ctx, "ignored-annotation", text->origin,
             "the API server ignores %s in the annotation %s; check the spelling",
             text_join(arena, unknown.items, unknown.count, " and "), annotation->key);
    /* Unlike the field, an empty behavior counts as absent here. */
    if (node_count(node_get(decoded, annotation->field)))
        node_put(arena, found, annotation->field, node_get(decoded, annotation->field));
    return true;
}

/* The server validates an annotation before it fills in defaults. */
static bool check_policies(Context *ctx, const Node *behavior)
{
    for (size_t i = 0; i < node_count(behavior); i++)
        if (!node_get(node_item(behavior, i), "policies"))
            return fail(ctx, behavior->origin,
                        "%s has no Policies, which get no default in the annotation %s; add them",
                        behavior->entries[i].key, BEHAVIOR.key);
    return true;
}

/* A map with the `metrics` (flat) and `behavior` that the server takes from the JSON annotations of
 * a manifest in `version`. Warns of what it would ignore. Null when it would refuse them. */
static const Node *read_annotations(Context *ctx, const Node *manifest, HpaVersion version)
{
    Node *found = node_new_map(&ctx->arena, manifest->origin);
    if (!decode(ctx, manifest, version, &METRICS, found) ||
        !decode(ctx, manifest, version, &BEHAVIOR, found) ||
        !check_policies(ctx, node_get(found, "behavior")))
        return NULL;
    return schema_read(ctx, found, HPA_ANNOTATED_FIELDS, "annotation");
}

/* The server writes behavior with Go's own field names. */
static const Node *capitalised(Arena *arena, const Node *node)
{
    if (!node || !node->count)
        return node;
    Node *copy = (node->kind == NODE_MAP ? node_new_map : node_new_list)(arena, node->origin);
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->entries[i].key;
        if (key)
            key = arena_printf(arena, "%c%s", toupper((unsigned char)*key), key + 1);
        node_put(arena, copy, key, capitalised(arena, node_item(node, i)));
    }
    return copy;
}

static const Node *encoded(Arena *arena, const Node *value)
{
    if (!node_count(value))
        return NULL;
    json_t *json = node_to_json(value);
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    if (!text)
        alloc_failed();
    return node_string(arena, value->origin, arena_adopt(arena, text));
}

/* `manifest` with annotations for `metrics` (flat) and `behavior`. A null one is removed. */
static const Node *with_annotations(Arena *arena, const Node *manifest, const Node *metrics,
                                    const Node *behavior)
{
    manifest = metadata_annotated(arena, manifest, METRICS.key, encoded(arena, metrics));
    return metadata_annotated(arena, manifest, BEHAVIOR.key,
                              encoded(arena, capitalised(arena, behavior)));
}

HpaVersion hpa_version(const Node *manifest)
{
    int version = text_index(node_text(node_get(manifest, "apiVersion")), HPA_VERSION_NAMES,
                             HPA_VERSION_COUNT);
    return version < 0 ? HPA_VERSION_COUNT : (HpaVersion)version;
}

static const Node *restated(Arena *arena, const Node *manifest, HpaVersion version,
                            const Node *spec)
{
    Node *copy = node_copy(arena, manifest);
    node_put(arena, copy, "apiVersion",
             node_string(arena, manifest->origin, HPA_VERSION_NAMES[version]));
    node_put(arena, copy, "spec", spec);
    return copy;
}

/* The annotation's metrics come before the one of the spec. */
static const Node *v1_metrics(Arena *arena, const Node *spec, const Node *annotated)
{
    const Node *others = hpa_metrics_nested(arena, node_get(annotated, "metrics"));
    const Node *percentage = node_get(spec, HPA_V1_TARGET);
    if (!percentage)
        return others;
    Node *metrics = others ? node_copy(arena, others) : node_new_list(arena, percentage->origin);
    node_append(arena, metrics, hpa_utilization_metric(arena, "cpu", percentage));
    return metrics;
}

const Node *hpa_upgraded(Context *ctx, const Node *manifest)
{
    Arena *arena = &ctx->arena;
    HpaVersion version = hpa_version(manifest);
    if (version == HPA_VERSION_COUNT) {
        const Node *stated = node_get(manifest, "apiVersion");
        fail(ctx, (stated ? stated : manifest)->origin, "apiVersion is %s; use %s",
             node_describe(arena, stated),
             text_join(arena, HPA_VERSION_NAMES, HPA_VERSION_COUNT, " or "));
        return NULL;
    }
    manifest = schema_read(ctx, manifest, HPA_MANIFEST_FIELDS[version], "");
    const Node *annotated = manifest ? read_annotations(ctx, manifest, version) : NULL;
    if (!annotated)
        return NULL;

    const Node *old = node_get(manifest, "spec");
    Node *spec = node_copy(arena, node_without(arena, old, HPA_V1_TARGET));
    if (version == HPA_V1)
        node_put(arena, spec, "metrics", v1_metrics(arena, old, annotated));
    if (version == HPA_V2BETA1)
        node_put(arena, spec, "metrics", hpa_metrics_nested(arena, node_get(old, "metrics")));
    node_put(arena, spec, "behavior", node_get(annotated, "behavior"));
    return restated(arena, with_annotations(arena, manifest, NULL, NULL), HPA_V2, spec);
}

/* Moves the first CPU utilization into v1's one field, and gives the other metrics. */
static const Node *take_v1_target(Arena *arena, const Node *metrics, Node *spec, Words *losses)
{
    Node *others = node_new_list(arena, spec->origin);
    Words names = {0};
    for (size_t i = 0; i < node_count(metrics); i++) {
        const Node *metric = node_item(metrics, i);
        const Node *percentage = node_at(metric, "resource.target.averageUtilization");
        if (percentage && text_equal(hpa_metric_name(metric), "cpu") &&
            !node_get(spec, HPA_V1_TARGET)) {
            node_put(arena, spec, HPA_V1_TARGET, percentage);
        } else {
            node_append(arena, others, metric);
            LIST_ADD(arena, names, hpa_metric_name(metric));
        }
    }
    if (names.count)
        LIST_ADD(arena, *losses,
                 arena_printf(arena,
                              "%s has no field for a target on %s; it survives only in an alpha "
                              "annotation, which most tools ignore",
                              HPA_VERSION_NAMES[HPA_V1],
                              text_join(arena, names.items, names.count, " or ")));
    return others;
}

static const Node *without_tolerances(Arena *arena, const Node *behavior, HpaVersion version,
                                      Words *losses)
{
    if (!behavior)
        return NULL;
    Node *rest = node_copy(arena, behavior);
    for (size_t i = 0; i < behavior->count; i++) {
        const Entry *rules = &behavior->entries[i];
        if (!node_get(rules->value, "tolerance"))
            continue;
        node_put(arena, rest, rules->key, node_without(arena, rules->value, "tolerance"));
        LIST_ADD(arena, *losses,
                 arena_printf(arena,
                              "behavior.%s.tolerance is lost, as %s has no such field; the "
                              "controller's own tolerance applies",
                              rules->key, HPA_VERSION_NAMES[version]));
    }
    return rest;
}

const Node *hpa_downgraded(Arena *arena, const Node *manifest, HpaVersion version, Words *losses)
{
    if (version == HPA_V2)
        return manifest;
    const Node *newest = node_get(manifest, "spec"), *metrics = node_get(newest, "metrics");
    const Node *behavior = without_tolerances(arena, node_get(newest, "behavior"), version, losses);
    const Node *rest = node_without(arena, newest, "behavior");
    Node *spec = node_copy(arena, version == HPA_V1 ? node_without(arena, rest, "metrics") : rest);
    if (version == HPA_V2BETA2) {
        node_put(arena, spec, "behavior", behavior);
        return restated(arena, manifest, version, spec);
    }

    const Node *annotated = NULL;
    if (version == HPA_V1)
        annotated = converted(arena, take_v1_target(arena, metrics, spec, losses), true);
    else
        node_put(arena, spec, "metrics", converted(arena, metrics, true));
    if (behavior)
        LIST_ADD(arena, *losses,
                 arena_printf(arena,
                              "%s has no field for behavior; it survives only in an alpha "
                              "annotation, which clusters before 1.18 ignore",
                              HPA_VERSION_NAMES[version]));
    return restated(arena, with_annotations(arena, manifest, annotated, behavior), version, spec);
}
