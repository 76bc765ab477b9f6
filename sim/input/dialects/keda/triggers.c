#include "sim/input/dialects/keda/triggers.h"

#include "sim/base/index.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/dialects/keda/cron.h"
#include "sim/input/dialects/keda/scalers.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/hpa.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MODIFIERS "spec.advanced.scalingModifiers"

/* KEDA sorts the metrics by the name of their type. */
static const HpaSource ORDER[] = {HPA_CONTAINER_RESOURCE, HPA_EXTERNAL, HPA_RESOURCE};

static bool read_resource(Context *ctx, const Node *node, Trigger *trigger)
{
    Arena *arena = &ctx->arena;
    const Node *metadata = node_get(node, "metadata");
    const Node *container = node_get(metadata, "containerName");
    bool is_old = !node_get(node, "metricType") && node_get(metadata, "type");
    const char *type_key = is_old ? "type" : "metricType";
    int type = 0;
    Count percent = 0;
    if (!field_require(ctx, is_old ? metadata : node, type_key,
                       "give Utilization or AverageValue") ||
        !field_choice(ctx, is_old ? metadata : node, type_key, HPA_TARGET_NAMES, HPA_VALUE,
                      &type) ||
        !field_require(ctx, metadata, "value", "give the target, such as \"60\"") ||
        (type == HPA_UTILIZATION && !field_count(ctx, metadata, "value", 1, INT32_MAX, &percent)))
        return false;

    const Node *value = node_get(metadata, "value");
    Node *body = node_new_map(arena, node->origin);
    node_put(arena, body, "name", node_get(node, "type"));
    node_put(arena, body, "container", container);
    trigger->metric_name = node_text(node_get(node, "type"));
    trigger->source = container ? HPA_CONTAINER_RESOURCE : HPA_RESOURCE;
    trigger->metric = hpa_new_metric(arena, trigger->source, body, (HpaTarget)type,
                                     percent ? node_integer(arena, value->origin, percent) : value);
    return true;
}

/* `node` is the trigger, or the scaling modifiers. */
static bool make_external(Context *ctx, const Node *object, const Node *node,
                          ScalerThresholds thresholds, Trigger *trigger)
{
    Arena *arena = &ctx->arena;
    const Node *stated = node_get(node, "metricType");
    if (text_equal(node_text(stated), HPA_TARGET_NAMES[HPA_UTILIZATION]))
        return fail(ctx, stated->origin,
                    "only cpu and memory triggers have a Utilization; use AverageValue or Value");
    bool per_replica = !text_equal(node_text(stated), HPA_TARGET_NAMES[HPA_VALUE]);

    Node *body = node_new_map(arena, node->origin), *identity = node_put_map(arena, body, "metric");
    node_put_text(arena, identity, "name", trigger->metric_name);
    Node *labels = node_put_map(arena, node_put_map(arena, identity, "selector"), "matchLabels");
    node_put(arena, labels, "scaledobject.keda.sh/name", node_at(object, "metadata.name"));

    trigger->source = HPA_EXTERNAL;
    trigger->metric = hpa_new_metric(
        arena, HPA_EXTERNAL, body, per_replica ? HPA_AVERAGE_VALUE : HPA_VALUE,
        node_string(arena, thresholds.origin, quantity_format(arena, thresholds.target)));
    trigger->keda.target = thresholds.target;
    trigger->keda.activation = thresholds.activation;
    trigger->keda.per_replica = per_replica;
    trigger->keda.partitions = NO_COUNT;
    return true;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->key, ((const Entry *)b)->key);
}

static const char *query_of(Arena *arena, const Node *metadata, const char *threshold_key)
{
    Entry *entries = arena_copy(arena, metadata->entries, metadata->count, sizeof *entries);
    qsort(entries, metadata->count, sizeof *entries, by_key);
    Node *query = node_new_map(arena, metadata->origin);
    for (size_t i = 0; i < metadata->count; i++)
        if (!text_equal(entries[i].key, threshold_key) && !text_after(entries[i].key, "activation"))
            node_put_entry(arena, query, entries[i]);
    return node_to_flow(arena, query);
}

/* Datadog's older spelling of metricType. Gives the trigger as it would be written today. KEDA
 * still documents it and checks it, but since 2.18 makes the HPA without it. */
static const Node *with_datadog_type(Context *ctx, const Node *node, int release)
{
    enum { FIRST_TO_IGNORE_IT = 18 };
    const Node *old = node_at(node, "metadata.type");
    if (!old)
        return node;
    bool is_global = strcasecmp(old->text, "global") == 0;
    if (node_get(node, "metricType") || !(is_global || strcasecmp(old->text, "average") == 0)) {
        fail(ctx, old->origin,
             "type must be global or average, and cannot stand beside metricType; "
             "keep only metricType");
        return NULL;
    }
    if (is_global && release == KEDA_RELEASE_UNKNOWN)
        warn(ctx, "keda-datadog-type", old->origin,
             "type: global is simulated as metricType: Value, as KEDA documents it, but 2.18 and "
             "later ignore it; write metricType instead, or name yours with --set "
             "keda.release=2.18");
    if (is_global && release >= FIRST_TO_IGNORE_IT)
        warn(ctx, "keda-datadog-type", old->origin,
             "KEDA 2.%d ignores type: global, so the threshold is per replica; for a total, write "
             "metricType: Value",
             release);
    HpaTarget type = is_global && release < FIRST_TO_IGNORE_IT ? HPA_VALUE : HPA_AVERAGE_VALUE;
    return node_with(ctx, node, "metricType",
                     node_string(&ctx->arena, old->origin, HPA_TARGET_NAMES[type]));
}

static bool read_kafka(Context *ctx, const Node *metadata, Trigger *trigger)
{
    bool allows_idle = false, limits_to_lag = false, *is_even = &trigger->keda.even_partitions;
    if (!field_bool(ctx, metadata, "allowIdleConsumers", &allows_idle) ||
        !field_bool(ctx, metadata, "limitToPartitionsWithLag", &limits_to_lag) ||
        !field_bool(ctx, metadata, "ensureEvenDistributionOfPartitions", is_even))
        return false;
    trigger->may_be_capped = !allows_idle || limits_to_lag || *is_even;
    return true;
}

/* Adds a Trigger like `model` for each metric of the scaler. */
static bool read_scaler(Context *ctx, const Node *object, const Node *node, const char *path,
                        Trigger model, Triggers *triggers)
{
    Arena *arena = &ctx->arena;
    const Node *metadata = node_get(node, "metadata");
    const char *type = node_text(node_get(node, "type"));
    ThresholdList list = {0};
    if (!scaler_read(ctx, node, &list) ||
        (text_ends_with(type, "kafka") && !read_kafka(ctx, metadata, &model)))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        ScalerThresholds thresholds = list.items[i];
        Trigger trigger = model;
        if (list.count > 1) {
            trigger.name = arena_printf(arena, "%s-%s", model.name, thresholds.key);
            trigger.metric_name = arena_printf(arena, "%s-%s", model.metric_name, thresholds.key);
        }
        if (thresholds.key)
            trigger.setpoint_path = arena_printf(arena, "%s.%s", path, thresholds.key);
        trigger.query = query_of(arena, metadata, thresholds.key);
        trigger.counts_in_flight = scaler_counts_in_flight(node);
        trigger.reads_monitoring = scaler_reads_monitoring(node);
        trigger.lacks_threshold = thresholds.is_unknown;
        if (!make_external(ctx, object, node, thresholds, &trigger))
            return false;
        LIST_ADD(arena, *triggers, trigger);
    }
    return true;
}

static bool read_trigger(Context *ctx, const Node *object, size_t index, int release,
                         Triggers *triggers)
{
    Arena *arena = &ctx->arena;
    const Node *node = node_item(node_at(object, "spec.triggers"), index);
    const char *type = node_text(node_get(node, "type")), *name = node_text(node_get(node, "name"));
    const char *path = arena_printf(arena, "spec.triggers[%zu].metadata", index);
    Trigger trigger = {.name = name && *name ? name : type,
                       .metric_name = arena_printf(arena, "s%zu-%s", index, type)};
    bool is_resource = text_equal(type, "cpu") || text_equal(type, "memory");
    if (text_equal(type, "datadog"))
        node = with_datadog_type(ctx, node, release);
    if (!node || !field_bool(ctx, node, "useCachedMetrics", &trigger.keda.cached))
        return false;
    if (!is_resource && !text_equal(type, "cron"))
        return read_scaler(ctx, object, node, path, trigger, triggers);
    if (trigger.keda.cached)
        return fail(ctx, node_get(node, "useCachedMetrics")->origin,
                    "KEDA refuses useCachedMetrics on a %s trigger; remove it", type);

    if (is_resource)
        trigger.setpoint_path = arena_printf(arena, "%s.value", path);
    else if (!(trigger.keda.cron = cron_read(ctx, node_get(node, "metadata"))))
        return false;
    ScalerThresholds one = {.origin = node->origin, .target = 1000};
    if (!(is_resource ? read_resource(ctx, node, &trigger)
                      : make_external(ctx, object, node, one, &trigger)))
        return false;
    LIST_ADD(arena, *triggers, trigger);
    return true;
}

static bool read_composite(Context *ctx, const Node *object, Trigger *trigger)
{
    const Node *modifiers = node_at(object, MODIFIERS);
    ScalerThresholds thresholds;
    *trigger = (Trigger){.name = "composite-metric",
                         .metric_name = "composite-metric",
                         .setpoint_path = MODIFIERS ".target",
                         .query = node_text(node_get(modifiers, "formula"))};
    warn(ctx, "keda-formula", node_get(modifiers, "formula")->origin,
         "the formula is not evaluated: the trace must hold its result, as the metric "
         "composite-metric");
    return thresholds_read(ctx, modifiers, "target", "activationTarget", &thresholds) &&
           make_external(ctx, object, modifiers, thresholds, trigger);
}

/* Triggers that go by the same type fall back on the names of their metrics. */
static void tell_apart(Arena *arena, Triggers *triggers)
{
    Index first_by_name = {0};
    for (size_t i = 0; i < triggers->count; i++) {
        Trigger *trigger = &triggers->items[i], *first = index_find(&first_by_name, trigger->name);
        if (first) {
            first->name = first->metric_name;
            trigger->name = trigger->metric_name;
        } else {
            index_put(arena, &first_by_name, trigger->name, trigger);
        }
    }
}

static bool check_names(Context *ctx, const Node *listed)
{
    Index seen = {0};
    for (size_t i = 0; i < listed->count; i++) {
        const Node *name = node_get(node_item(listed, i), "name");
        if (!name || !*name->text)
            continue;
        if (index_find(&seen, name->text))
            return fail(ctx, name->origin, "two triggers are named \"%s\"; rename one", name->text);
        index_put(&ctx->arena, &seen, name->text, (void *)name);
    }
    return true;
}

bool triggers_read(Context *ctx, const Node *object, int release, Triggers *triggers)
{
    Arena *arena = &ctx->arena;
    const Node *listed = node_at(object, "spec.triggers");
    if (listed->count == 0)
        return fail(ctx, listed->origin, "the ScaledObject has no triggers; add at least one");
    bool has_formula = node_at(object, MODIFIERS ".formula") != NULL;
    Triggers read = {0};
    Trigger composite = {0};
    bool valid = check_names(ctx, listed);
    for (size_t i = 0; i < listed->count; i++)
        valid &= read_trigger(ctx, object, i, release, &read);
    if (!valid || (has_formula && !read_composite(ctx, object, &composite)))
        return false;

    for (size_t rank = 0; rank < LENGTH(ORDER); rank++) {
        bool is_replaced = has_formula && ORDER[rank] == HPA_EXTERNAL;
        if (is_replaced)
            LIST_ADD(arena, *triggers, composite);
        for (size_t i = 0; i < read.count && !is_replaced; i++)
            if (read.items[i].source == ORDER[rank])
                LIST_ADD(arena, *triggers, read.items[i]);
    }
    tell_apart(arena, triggers);
    return true;
}
