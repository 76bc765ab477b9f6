#include "sim/input/kubernetes/hpa.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/write.h"

#include <string.h>
#include <strings.h>

const char *const HPA_SOURCE_KEYS[] = {"resource", "containerResource", "pods", "object",
                                       "external"};
const char *const HPA_TARGET_KEYS[] = {"averageUtilization", "averageValue", "value"};

const Node *hpa_new_metric(Arena *arena, HpaSource source, Node *body, HpaTarget type,
                           const Node *value)
{
    Node *target = node_new_map(arena, value->origin), *metric = node_new_map(arena, body->origin);
    node_put_text(arena, target, "type", HPA_TARGET_NAMES[type]);
    node_put(arena, target, HPA_TARGET_KEYS[type], value);
    node_put(arena, body, "target", target);
    node_put_text(arena, metric, "type", HPA_SOURCE_NAMES[source]);
    node_put(arena, metric, HPA_SOURCE_KEYS[source], body);
    return metric;
}

HpaSource hpa_metric_source(const Node *metric)
{
    int source =
        text_index(node_text(node_get(metric, "type")), HPA_SOURCE_NAMES, HPA_SOURCE_COUNT);
    return source < 0 ? HPA_SOURCE_COUNT : (HpaSource)source;
}

const Node *hpa_metric_body(const Node *metric)
{
    HpaSource source = hpa_metric_source(metric);
    return source < HPA_SOURCE_COUNT ? node_get(metric, HPA_SOURCE_KEYS[source]) : NULL;
}

const char *hpa_metric_name(const Node *metric)
{
    bool is_resource = hpa_metric_source(metric) <= HPA_CONTAINER_RESOURCE;
    const char *name =
        node_text(node_at(hpa_metric_body(metric), is_resource ? "name" : "metric.name"));
    return name ? name : "";
}

HpaTarget hpa_metric_target(const Node *metric)
{
    HpaSource source = hpa_metric_source(metric);
    const Node *target = node_get(hpa_metric_body(metric), "target");
    bool has_average = node_get(target, "averageValue") != NULL;
    if (source <= HPA_CONTAINER_RESOURCE)
        return has_average ? HPA_AVERAGE_VALUE : HPA_UTILIZATION;
    if (source == HPA_PODS || !node_get(target, "value"))
        return HPA_AVERAGE_VALUE;

    /* Only an Object may have both, and only there does the controller look at the type. */
    bool says_average =
        text_equal(node_text(node_get(target, "type")), HPA_TARGET_NAMES[HPA_AVERAGE_VALUE]);
    return has_average && says_average ? HPA_AVERAGE_VALUE : HPA_VALUE;
}

/* Text that is equal for two metrics when they read the same thing. */
static const char *series_of(Arena *arena, const Node *metric)
{
    HpaSource source = hpa_metric_source(metric);
    if (source <= HPA_CONTAINER_RESOURCE)
        return hpa_metric_name(metric);
    return arena_printf(
        arena, "%d %s", (int)source,
        node_to_flow(arena, node_without(arena, hpa_metric_body(metric), "target")));
}

const HpaMetricName *hpa_metric_names(Arena *arena, const Node *metrics)
{
    HpaMetricName *names = ARENA_ARRAY(arena, HpaMetricName, node_count(metrics));
    Index name_of_series = {0}, uses = {0};
    for (size_t i = 0; i < node_count(metrics); i++) {
        const Node *metric = node_item(metrics, i);
        const char *name = hpa_metric_name(metric), *series = series_of(arena, metric);
        if (!index_find(&name_of_series, series)) {
            int *use = index_find_or_add(arena, &uses, name, sizeof *use);
            ++*use;
            index_put(arena, &name_of_series, series,
                      arena_printf(arena, *use > 1 ? "%s#%d" : "%s", name, *use));
        }
        names[i].name = index_find(&name_of_series, series);
        const char *container = node_text(node_get(hpa_metric_body(metric), "container"));
        names[i].alias = container ? arena_printf(arena, "%s/%s", container, name) : NULL;
    }
    return names;
}

static bool is_one_of(const char *key, const char *const *words, size_t count)
{
    for (size_t i = 0; key && i < count; i++)
        if (strcasecmp(key, words[i]) == 0)
            return true;
    return false;
}

static bool is_switched(const Node *value, bool on)
{
    const Node *flag = node_get(value, "enabled");
    flag = flag ? flag : node_get(value, "create");
    flag = flag ? flag : value;
    return flag->kind == NODE_BOOL && (flag->number != 0) == on;
}

static bool sets_up_scaling(const Entry *entry)
{
    static const char *const BOUNDS[] = {
        "minReplicas",     "maxReplicas",
        "minReplicaCount", "maxReplicaCount",
        "min_replicas",    "max_replicas",
        "minReplica",      "maxReplica",
        "minScale",        "maxScale",
        "minPods",         "maxInstances",
        "targetCPU",       "targetCPUUtilizationPercentage",
    };
    static const char *const BLOCKS[] = {
        "hpa",        "horizontalPodAutoscaler", "podAutoscaler", "autoscaling", "autoscaler",
        "autoscale",  "autoscaleEnabled",        "scaledObject",  "scaledJob",   "enableHPA",
        "hpaEnabled", "autoscalingEnabled",
    };
    static const char *const KINDS[] = {HPA_KIND, "ScaledObject", "ScaledJob"};
    const char *text = node_text(entry->value);
    if (text && *text && is_one_of(entry->key, BOUNDS, LENGTH(BOUNDS)))
        return true;
    if (is_one_of(entry->key, BLOCKS, LENGTH(BLOCKS)))
        return is_switched(entry->value, true);
    if (text_equal(entry->key, "kind"))
        return is_one_of(text, KINDS, LENGTH(KINDS));

    /* Patches and values are often YAML inside a string. */
    return text && strchr(text, '\n') && !text_after(text, "{\"") &&
           (strstr(text, "minReplica") || strstr(text, "maxReplica"));
}

const Entry *hpa_scaling_entry(const Entry *entry)
{
    return sets_up_scaling(entry) ? entry : hpa_scaling_entry_in(entry->value);
}

const Entry *hpa_scaling_entry_in(const Node *node)
{
    const Entry *found = NULL;
    for (size_t i = 0; node && i < node->count && !found && !is_switched(node, false); i++)
        found = hpa_scaling_entry(&node->entries[i]);
    return found;
}
