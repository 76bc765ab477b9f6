#include "sim/input/dialects/helm/render.h"

#include "sim/base/text.h"
#include "sim/input/dialects/helm/values.h"
#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/dialects/hpa/versions.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/document/read.h"

#include <string.h>

#define POD "spec.template.spec."
#define CONTAINER POD "containers[0]."

const HelmKedaField HELM_KEDA_FIELDS[] = {
    {"minReplicas", "spec.minReplicaCount"},
    {"maxReplicas", "spec.maxReplicaCount"},
    {"pollingInterval", "spec.pollingInterval"},
    {"cooldownPeriod", "spec.cooldownPeriod"},
    {"fallback", "spec.fallback"},
    {"triggers", "spec.triggers"},
    {"behavior", "spec.advanced.horizontalPodAutoscalerConfig.behavior"},
};

/* Values that charts copy into the Deployment. Of two for one place, the later wins. */
static const struct {
    const char *key, *path;
} COPIED[] = {
    {"readinessProbe", CONTAINER "readinessProbe"},
    {"customReadinessProbe", CONTAINER "readinessProbe"},
    {"startupProbe", CONTAINER "startupProbe"},
    {"customStartupProbe", CONTAINER "startupProbe"},
    {"updateStrategy", "spec.strategy"},
    {"strategy", "spec.strategy"},
    {"minReadySeconds", "spec.minReadySeconds"},
    {"nodeSelector", POD "nodeSelector"},
    {"tolerations", POD "tolerations"},
    {"podAnnotations", "spec.template.metadata.annotations"},
};

static const char *const OTHER_KEYS[] = {"autoscaling", "autoscalingTemplate", "keda",
                                         "resources",   "resourcesPreset",     "replicaCount"};

/* Bitnami's resourcesPreset. */
static const struct {
    const char *name, *cpu, *memory, *cpu_limit, *memory_limit;
} PRESETS[] = {
    {"nano", "100m", "128Mi", "150m", "192Mi"},  {"micro", "250m", "256Mi", "375m", "384Mi"},
    {"small", "500m", "512Mi", "750m", "768Mi"}, {"medium", "500m", "1Gi", "750m", "1536Mi"},
    {"large", "1", "2Gi", "1500m", "3Gi"},       {"xlarge", "1", "3Gi", "3", "6Gi"},
    {"2xlarge", "1", "3Gi", "6", "12Gi"},
};

const Node *helm_render_spec(Arena *arena, const HelmComponent *component, Words *target_keys)
{
    const Node *block = component->block;
    Origin origin = (block ? block : component->stated)->origin;
    Node *metrics = node_new_list(arena, origin);
    for (size_t i = 0; i < HELM_TARGET_COUNT; i++) {
        const HelmTarget *target = &component->convention->targets[i];
        const Node *percentage = node_get(block, target->key);
        if (!helm_is_true(percentage) || !(percentage = helm_printed(arena, percentage)))
            continue;
        node_append(arena, metrics, hpa_utilization_metric(arena, target->resource, percentage));
        LIST_ADD(arena, *target_keys, target->key);
    }
    const Node *listed =
        hpa_metrics_nested(arena, node_at(component->effective, component->list_path));
    for (size_t i = 0; i < node_count(listed); i++)
        node_append(arena, metrics, node_item(listed, i));

    Node *spec = node_new_map(arena, origin);
    node_put(arena, spec, "minReplicas", helm_printed(arena, node_get(block, "minReplicas")));
    node_put(arena, spec, "maxReplicas", helm_printed(arena, node_get(block, "maxReplicas")));
    node_put(arena, spec, "metrics",
             helm_is_true(listed) && !node_is(listed, NODE_LIST) ? listed : metrics);
    const Node *behavior = helm_behavior(arena, block);
    if (behavior)
        node_put_entry(arena, spec,
                       (Entry){"behavior", node_entry(block, "behavior")->origin, behavior});
    return spec;
}

/* `skeleton` with the component's name at each of `paths`. */
static const Node *named(Context *ctx, const HelmComponent *component, const char *skeleton,
                         const char *const *paths, size_t count)
{
    Origin origin = component->stated->origin;
    const Node *object = document_read_value(ctx, skeleton, origin);
    for (size_t i = 0; i < count; i++)
        object =
            node_with(ctx, object, paths[i], node_string(&ctx->arena, origin, component->name));
    return object;
}

const Node *helm_render_scaled_object(Context *ctx, const HelmComponent *component)
{
    static const char *const NAMES[] = {"metadata.name", "spec.scaleTargetRef.name"};
    const Node *object = named(ctx, component, "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject}",
                               NAMES, LENGTH(NAMES));
    for (size_t i = 0; i < HELM_KEDA_FIELD_COUNT; i++) {
        const Node *value = helm_printed(
            &ctx->arena, node_get(node_get(component->effective, "keda"), HELM_KEDA_FIELDS[i].key));
        if (value && (value->text || value->count))
            object = node_with(ctx, object, HELM_KEDA_FIELDS[i].path, value);
    }
    return object;
}

static bool read_resources(Context *ctx, const HelmComponent *component, const Node **resources)
{
    const char *names[LENGTH(PRESETS) + 1] = {[LENGTH(PRESETS)] = "none"};
    for (size_t i = 0; i < LENGTH(PRESETS); i++)
        names[i] = PRESETS[i].name;
    const Node *preset = node_get(component->effective, "resourcesPreset");
    *resources = node_get(component->effective, "resources");
    if (helm_is_true(*resources) || !helm_is_true(preset))
        return true;

    int row = 0;
    if (!field_choice(ctx, component->effective, "resourcesPreset", names, LENGTH(names), &row))
        return false;
    const char *yaml = "{}";
    if (row < (int)LENGTH(PRESETS))
        yaml = arena_printf(&ctx->arena,
                            "{requests: {cpu: %s, memory: %s}, limits: {cpu: %s, memory: %s}}",
                            PRESETS[row].cpu, PRESETS[row].memory, PRESETS[row].cpu_limit,
                            PRESETS[row].memory_limit);
    *resources = document_read_value(ctx, yaml, preset->origin);
    return true;
}

/* The first container that a metric names must be the one that has the resources. */
static const Node *container_name(Arena *arena, const HelmComponent *component)
{
    const Node *listed = node_at(component->effective, component->list_path);
    for (size_t i = 0; i < node_count(listed); i++)
        if (node_text(node_at(node_item(listed, i), "containerResource.container")))
            return node_at(node_item(listed, i), "containerResource.container");
    return node_string(arena, component->stated->origin, component->name);
}

bool helm_render_deployment(Context *ctx, const HelmComponent *component, const Node **deployment)
{
    static const char *const NAMES[] = {"metadata.name", "spec.selector.matchLabels.app",
                                        "spec.template.metadata.labels.app"};
    const Node *resources = NULL;
    *deployment = NULL;
    if (!read_resources(ctx, component, &resources))
        return false;
    if (!resources)
        return true;

    const Node *object =
        named(ctx, component, "{apiVersion: apps/v1, kind: Deployment}", NAMES, LENGTH(NAMES));
    Node *container = node_new_map(&ctx->arena, resources->origin);
    node_put(&ctx->arena, container, "name", container_name(&ctx->arena, component));
    node_put(&ctx->arena, container, "resources", resources);
    object = node_with(ctx, object, POD "containers[0]", container);
    for (size_t i = 0; i < LENGTH(COPIED); i++) {
        /* Bitnami's probes have a switch of their own. */
        const Node *value = node_get(component->effective, COPIED[i].key);
        const Node *enabled = node_get(value, "enabled");
        if (helm_is_true(value) && (!enabled || helm_is_true(enabled)))
            object =
                node_with(ctx, object, COPIED[i].path, node_without(&ctx->arena, value, "enabled"));
    }
    *deployment = object;
    return true;
}

bool helm_render_replicas(Context *ctx, const HelmComponent *component, Count *replicas)
{
    *replicas = 1;
    return field_count(ctx, node_get(component->effective, "deployment"), "replicas", 0, INT32_MAX,
                       replicas) &&
           field_count(ctx, component->effective, "replicaCount", 0, INT32_MAX, replicas);
}

Words helm_component_keys(Arena *arena)
{
    Words keys = {0};
    for (size_t i = 0; i < LENGTH(OTHER_KEYS); i++)
        LIST_ADD(arena, keys, OTHER_KEYS[i]);
    for (size_t i = 0; i < LENGTH(COPIED); i++)
        LIST_ADD(arena, keys, COPIED[i].key);
    return keys;
}
