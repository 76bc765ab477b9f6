#include "sim/input/dialects/hpa/read.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/hpa/defaults.h"
#include "sim/input/dialects/hpa/versions.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/canonical.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/kubernetes/metadata.h"

#include <ctype.h>
#include <string.h>

/* The target fields of which a source must have one, and whether it may have both. */
static const struct {
    const char *first, *second;
    bool exclusive;
} TARGET_RULES[HPA_SOURCE_COUNT] = {
    [HPA_RESOURCE] = {"averageUtilization", "averageValue", true},
    [HPA_CONTAINER_RESOURCE] = {"averageUtilization", "averageValue", true},
    [HPA_PODS] = {"averageValue"},
    [HPA_OBJECT] = {"value", "averageValue"},
    [HPA_EXTERNAL] = {"value", "averageValue", true},
};

static const char *const CONTAINER_RESOURCES[] = {"cpu", "memory", "ephemeral-storage"};

static bool check_source(Context *ctx, const Node *metric, HpaSource source, const char *path)
{
    const char *key = HPA_SOURCE_KEYS[source];
    for (size_t other = 0; other < HPA_SOURCE_COUNT; other++) {
        const Entry *stray = other == source ? NULL : node_entry(metric, HPA_SOURCE_KEYS[other]);
        if (stray)
            return fail(ctx, stray->origin, "%s has type %s but holds \"%s\"; %s", path,
                        HPA_SOURCE_NAMES[source], stray->key,
                        node_get(metric, key)
                            ? "make that an item of its own"
                            : arena_printf(&ctx->arena, "write type: %s, or \"%s\" in its place",
                                           HPA_SOURCE_NAMES[other], key));
    }
    return node_get(metric, key) ||
           fail(ctx, metric->origin, "%s has type %s but no \"%s\"; add it", path,
                HPA_SOURCE_NAMES[source], key);
}

static bool check_target(Context *ctx, const Node *metric, HpaSource source, const char *path)
{
    const Node *target = node_get(hpa_metric_body(metric), "target");
    const char *first = TARGET_RULES[source].first, *second = TARGET_RULES[source].second;
    const Node *one = node_get(target, first), *other = node_get(target, second);
    if (!one && !other)
        return fail(ctx, target->origin, "%s has no target that type %s can use; give %s%s%s", path,
                    HPA_SOURCE_NAMES[source], first, second ? " or " : "", second ? second : "");
    if (one && other && TARGET_RULES[source].exclusive)
        return fail(ctx, other->origin, "the target of %s has both %s and %s; keep one", path,
                    first, second);

    /* The flat form lets a 0 through, as a filler beside an averageValue. */
    const Node *value = node_get(target, "value");
    if (text_equal(node_text(value), "0"))
        return fail(ctx, value->origin, "the target of %s is 0; give a quantity above 0", path);

    const Node *type = node_get(target, "type");
    HpaTarget used = hpa_metric_target(metric);
    if (source == HPA_OBJECT && !text_equal(type->text, HPA_TARGET_NAMES[used]))
        warn(ctx, "object-target-type", type->origin,
             "%s has type %s but sets %s, so the controller fails this Object metric; it is "
             "simulated as if it said type: %s",
             path, type->text, HPA_TARGET_KEYS[used], HPA_TARGET_NAMES[used]);
    return true;
}

static bool check_container(Context *ctx, const Node *body, const char *path)
{
    Arena *arena = &ctx->arena;
    const Node *container = node_get(body, "container"), *name = node_get(body, "name");
    if (!metadata_is_label_name(container->text))
        return fail(ctx, container->origin,
                    "the container of %s is %s; use lower-case letters, digits and \"-\"", path,
                    node_describe(arena, container));
    bool is_known =
        strchr(name->text, '/') || text_after(name->text, "hugepages-")
            ? metadata_is_qualified_name(arena, name->text)
            : text_index(name->text, CONTAINER_RESOURCES, LENGTH(CONTAINER_RESOURCES)) >= 0;
    return is_known ||
           fail(ctx, name->origin, "a container has no resource %s; %s", node_describe(arena, name),
                text_suggest(arena, name->text, CONTAINER_RESOURCES, LENGTH(CONTAINER_RESOURCES)));
}

static bool check_metric(Context *ctx, const Node *metric, size_t index)
{
    const char *path = arena_printf(&ctx->arena, "metrics[%zu]", index);
    HpaSource source = hpa_metric_source(metric);
    return source < HPA_SOURCE_COUNT && check_source(ctx, metric, source, path) &&
           check_target(ctx, metric, source, path) &&
           (source != HPA_CONTAINER_RESOURCE ||
            check_container(ctx, hpa_metric_body(metric), path));
}

static bool check_bounds(Context *ctx, const Node *spec)
{
    const Node *least = node_get(spec, "minReplicas"), *most = node_get(spec, "maxReplicas");
    /* Of the two, blame an override before the file. */
    if (least->number > most->number)
        return fail(ctx, (most->origin.line ? least : most)->origin,
                    "minReplicas, %s, is above maxReplicas, %s; lower the one or raise the other",
                    least->text, most->text);

    const Node *metrics = node_get(spec, "metrics");
    bool can_wake = least->number > 0;
    for (size_t i = 0; i < metrics->count; i++)
        can_wake |= hpa_metric_source(node_item(metrics, i)) >= HPA_OBJECT;
    return can_wake || fail(ctx, least->origin,
                            "minReplicas is 0, but with no pods there is no metric to scale up on; "
                            "make it 1, or add an Object or External metric");
}

static bool check_policies(Context *ctx, const Node *behavior)
{
    bool valid = true;
    for (size_t i = 0; i < node_count(behavior); i++) {
        const Node *policies = node_get(node_item(behavior, i), "policies");
        if (!policies->count)
            valid = fail(ctx, policies->origin,
                         "behavior.%s.policies is empty; give a policy, leave the list out for the "
                         "default, or write selectPolicy: Disabled",
                         behavior->entries[i].key);
    }
    return valid;
}

/* Only a ReplicationController, of all that can be scaled, is in the group that has no name. */
static void check_api_version(Context *ctx, const Node *reference, bool is_scaled)
{
    const Node *version = node_get(reference, "apiVersion");
    const char *text = version ? version->text : "", *slash = strchr(text, '/');
    bool needs_group =
        is_scaled && !text_equal(node_text(node_get(reference, "kind")), "ReplicationController");
    if (slash != strrchr(text, '/') || (needs_group && (!slash || slash == text)))
        fail(ctx, (version ? version : reference)->origin,
             "the apiVersion of %s is %s; from 1.34 on it needs a group and a version, such as "
             "apps/v1",
             is_scaled ? "scaleTargetRef" : "describedObject",
             version ? node_describe(&ctx->arena, version) : "missing");
}

static void check_references(Context *ctx, const Node *manifest)
{
    check_api_version(ctx, node_at(manifest, "spec.scaleTargetRef"), true);
    const Node *metrics = node_at(manifest, "spec.metrics");
    for (size_t i = 0; i < metrics->count; i++) {
        const Node *described = node_at(node_item(metrics, i), "object.describedObject");
        if (described)
            check_api_version(ctx, described, false);
    }
}

static void check_identity(Context *ctx, const Node *manifest, HpaVersion written_in)
{
    Checkpoint mark = context_mark(ctx);
    metadata_check(ctx, manifest);
    /* The rule for references is newer than any server that has the beta versions. */
    if (written_in == HPA_V1 || written_in == HPA_V2)
        check_references(ctx, manifest);
    Diagnostics refusals = context_rewind(ctx, mark);
    for (size_t i = 0; i < refusals.count; i++)
        warn(ctx, HPA_CHECK_REFUSED, refusals.items[i].origin, "the API server refuses this: %s",
             refusals.items[i].message);
}

/* The API server's rules that a table of fields cannot state. Takes an autoscaling/v2 manifest
 * whose fields are each valid and whose defaults are filled in. */
static bool check_rules(Context *ctx, const Node *manifest, HpaVersion written_in)
{
    const Node *spec = node_get(manifest, "spec"), *metrics = node_get(spec, "metrics");
    check_identity(ctx, manifest, written_in);
    bool valid = check_bounds(ctx, spec);
    for (size_t i = 0; i < metrics->count; i++)
        valid = check_metric(ctx, node_item(metrics, i), i) && valid;
    return check_policies(ctx, node_get(spec, "behavior")) && valid;
}

static int32_t integer_at(const Node *map, const char *key)
{
    return (int32_t)node_get(map, key)->number;
}

static HpaMetric read_metric(const Node *node)
{
    const Node *body = hpa_metric_body(node);
    HpaMetric metric = {
        .source = hpa_metric_source(node),
        .name = hpa_metric_name(node),
        .container = node_text(node_get(body, "container")),
        .target_type = hpa_metric_target(node),
    };
    const Node *value = node_get(node_get(body, "target"), HPA_TARGET_KEYS[metric.target_type]);
    if (metric.target_type == HPA_UTILIZATION)
        metric.target = (int64_t)value->number;
    else
        quantity_parse(value->text, &metric.target);
    return metric;
}

static HpaRules read_rules(Arena *arena, const Node *node, const HpaRules *defaults)
{
    if (!node)
        return *defaults;
    const Node *listed = node_get(node, "policies");
    HpaPolicy *policies = ARENA_ARRAY(arena, HpaPolicy, listed->count);
    for (size_t i = 0; i < listed->count; i++) {
        const Node *policy = node_item(listed, i);
        policies[i] = (HpaPolicy){
            .type = (HpaPolicyType)text_index(node_text(node_get(policy, "type")),
                                              HPA_POLICY_TYPE_NAMES, HPA_POLICY_TYPE_COUNT),
            .value = integer_at(policy, "value"),
            .period = integer_at(policy, "periodSeconds"),
        };
    }
    const Node *window = node_get(node, "stabilizationWindowSeconds");
    const Node *tolerance = node_get(node, "tolerance");
    return (HpaRules){
        .window = window ? (Seconds)window->number : HPA_FROM_FLAG,
        .select = (HpaSelect)text_index(node_text(node_get(node, "selectPolicy")), HPA_SELECT_NAMES,
                                        HPA_SELECT_COUNT),
        .policies = policies,
        .policy_count = listed->count,
        .tolerance = tolerance ? canonical_approximate(tolerance->text) : HPA_FROM_FLAG,
    };
}

static const HpaSpec *read_spec(Arena *arena, const Node *node)
{
    const Node *listed = node_get(node, "metrics"), *behavior = node_get(node, "behavior");
    HpaMetric *metrics = ARENA_ARRAY(arena, HpaMetric, listed->count);
    for (size_t i = 0; i < listed->count; i++)
        metrics[i] = read_metric(node_item(listed, i));

    HpaSpec *spec = ARENA_NEW(arena, HpaSpec);
    *spec = (HpaSpec){
        .min_replicas = integer_at(node, "minReplicas"),
        .max_replicas = integer_at(node, "maxReplicas"),
        .metrics = metrics,
        .metric_count = listed->count,
        .has_behavior = behavior != NULL,
        .up = read_rules(arena, node_get(behavior, "scaleUp"), &HPA_DEFAULT_SCALE_UP),
        .down = read_rules(arena, node_get(behavior, "scaleDown"), &HPA_DEFAULT_SCALE_DOWN),
    };
    return spec;
}

static NeedKind need_kind(const HpaMetric *metric)
{
    if (hpa_metric_is_cpu(metric))
        return NEED_CPU;
    bool is_memory = metric->source <= HPA_CONTAINER_RESOURCE && text_equal(metric->name, "memory");
    return is_memory ? NEED_MEMORY : NEED_QUANTITY;
}

static const MetricNeed *list_needs(Arena *arena, const HpaSpec *spec, const Node *metrics)
{
    const HpaMetricName *names = hpa_metric_names(arena, metrics);
    MetricNeed *needs = ARENA_ARRAY(arena, MetricNeed, spec->metric_count);
    for (size_t i = 0; i < spec->metric_count; i++) {
        const HpaMetric *metric = &spec->metrics[i];
        needs[i] = (MetricNeed){
            .kind = need_kind(metric),
            .origin = node_item(metrics, i)->origin,
            .alias = names[i].alias,
            .model = {.name = names[i].name,
                      .kind = hpa_metric_is_per_pod(metric) ? METER_PER_POD : METER_TOTAL,
                      .starting = NO_QUANTITY,
                      .cap = NO_QUANTITY},
        };
    }
    return needs;
}

bool hpa_read(Context *ctx, const Node *manifest, Translation *translation)
{
    Arena *arena = &ctx->arena;
    *translation = (Translation){.replicas = NO_COUNT};
    HpaVersion written_in = hpa_version(manifest);
    manifest = hpa_upgraded(ctx, manifest);
    if (!manifest)
        return false;
    const Node *filled = hpa_with_defaults(arena, node_get(manifest, "spec"));
    Node *stored = node_copy(arena, manifest);
    node_put(arena, stored, "spec", filled);
    if (!check_rules(ctx, stored, written_in))
        return false;

    const HpaSpec *spec = read_spec(arena, filled);
    const char *namespace = node_text(node_at(stored, "metadata.namespace"));
    *translation = (Translation){
        .hpa = metadata_stripped(arena, stored),
        .target_kind = node_text(node_at(filled, "scaleTargetRef.kind")),
        .target_name = node_text(node_at(filled, "scaleTargetRef.name")),
        .target_namespace = namespace && *namespace ? namespace : NULL,
        .autoscaler = {.hpa = spec,
                       .min_replicas = spec->min_replicas,
                       .max_replicas = spec->max_replicas},
        .needs = list_needs(arena, spec, node_get(filled, "metrics")),
        .need_count = spec->metric_count,
        .replicas = NO_COUNT,
    };
    return true;
}

static const char *valid_name(Arena *arena, const char *name)
{
    char *valid = arena_text(arena, name, strlen(name));
    for (char *at = valid; *at; at++)
        *at = isalnum((unsigned char)*at) || *at == '.' ? (char)tolower((unsigned char)*at) : '-';
    for (size_t length = strlen(valid); length && strchr("-.", valid[length - 1]); length--)
        valid[length - 1] = '\0';
    valid += strspn(valid, "-.");
    return *valid ? valid : "unnamed";
}

const Node *hpa_new_manifest(Arena *arena, Origin origin, const char *name, const char *target_kind,
                             const char *target_name, const Node *spec)
{
    const char *group = text_equal(target_kind, "Rollout") ? "argoproj.io/v1alpha1" : "apps/v1";
    Node *whole = node_copy(arena, spec), *reference = node_new_map(arena, origin);
    node_put_text(arena, reference, "apiVersion", group);
    node_put_text(arena, reference, "kind", target_kind);
    node_put_text(arena, reference, "name", target_name);
    if (!node_get(spec, "scaleTargetRef"))
        node_put(arena, whole, "scaleTargetRef", reference);

    Node *manifest = node_new_map(arena, origin);
    node_put_text(arena, manifest, "apiVersion", HPA_VERSION_NAMES[HPA_V2]);
    node_put_text(arena, manifest, "kind", HPA_KIND);
    node_put_text(arena, node_put_map(arena, manifest, "metadata"), "name",
                  valid_name(arena, name));
    node_put(arena, manifest, "spec", whole);
    return manifest;
}
