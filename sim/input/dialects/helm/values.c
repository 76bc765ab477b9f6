#include "sim/input/dialects/helm/values.h"

#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/scalar.h"
#include "sim/input/kubernetes/hpa.h"

#include <string.h>

/* Enough for a component of a subchart of an umbrella chart. */
enum { DEEPEST_COMPONENT = 3 };

static const char *const BLOCK_KEYS[] = {
    "enabled",
    "minReplicas",
    "maxReplicas",
    "metrics",
    "behavior",
    "hpa",
    "targetCPU",
    "targetMemory",
    "targetCPUUtilizationPercentage",
    "targetMemoryUtilizationPercentage",
};

static bool has_block(const Node *map)
{
    const Node *block = node_get(map, "autoscaling");
    for (size_t i = 0; i < LENGTH(BLOCK_KEYS); i++)
        if (node_entry(block, BLOCK_KEYS[i]))
            return true;
    return node_entry(node_get(map, "keda"), "triggers") != NULL;
}

static bool describes_pods(const Node *map)
{
    return node_at(map, "resources.requests") || node_at(map, "resources.limits") ||
           node_get(map, "resourcesPreset") || node_get(map, "replicaCount");
}

/* Whether the entry is a block that the conventions read. */
static bool is_known_block(const Node *map, const Entry *entry)
{
    return has_block(map) &&
           (text_equal(entry->key, "autoscaling") ||
            text_equal(entry->key, "autoscalingTemplate") ||
            (text_equal(entry->key, "keda") && node_entry(entry->value, "triggers")));
}

/* Whether the entry of the map at `path` could be a component of its own. */
static bool could_be_component(const Node *map, const char *path, const Entry *entry)
{
    size_t depth = *path != '\0';
    for (const char *at = path; (at = strchr(at, '.')); at++)
        depth++;
    return depth < DEEPEST_COMPONENT && node_is(entry->value, NODE_MAP) && *entry->key &&
           !strpbrk(entry->key, ".[\"") && !is_known_block(map, entry) &&
           hpa_scaling_entry(entry) != entry;
}

const Entry *helm_unknown_entry(const Node *component, const char *path)
{
    const Entry *found = NULL;
    for (size_t i = 0; i < component->count && !found; i++) {
        const Entry *entry = &component->entries[i];
        if (!is_known_block(component, entry) && !could_be_component(component, path, entry))
            found = hpa_scaling_entry(entry);
    }
    return found;
}

/* Adds the paths of the components at and under `map`: those that describe pods if `by_pods`, else
 * those with scaling keys. An unknown key counts only where nothing around it is switched off. */
static void collect(Arena *arena, const Node *map, const char *path, bool by_pods,
                    bool may_be_unknown, Words *paths)
{
    may_be_unknown = may_be_unknown && hpa_scaling_entry_in(map);
    if (by_pods ? describes_pods(map)
                : has_block(map) || (may_be_unknown && helm_unknown_entry(map, path)))
        LIST_ADD(arena, *paths, path);
    for (size_t i = 0; i < map->count; i++) {
        const Entry *entry = &map->entries[i];
        if (could_be_component(map, path, entry))
            collect(arena, entry->value, key_path_join(arena, path, entry->key), by_pods,
                    may_be_unknown, paths);
    }
}

Words helm_component_paths(Arena *arena, const Node *values)
{
    Words paths = {0};
    if (!node_is(values, NODE_MAP))
        return paths;
    collect(arena, values, "", false, true, &paths);
    if (!paths.count)
        collect(arena, values, "", true, false, &paths);
    if (!paths.count && (node_at(values, "image.repository") || node_at(values, "image.tag")))
        LIST_ADD(arena, paths, "");
    return paths;
}

const Node *helm_with(Context *ctx, const Node *values, const char *path, const Node *value)
{
    if (value->kind != NODE_NULL || text_ends_with(path, "]"))
        return node_with(ctx, values, path, value);
    /* node_with would take a null for a removal, so it is given a map that then becomes one. */
    Node *stand_in = node_new_map(&ctx->arena, value->origin);
    values = node_with(ctx, values, path, stand_in);
    stand_in->kind = NODE_NULL;
    return values;
}

bool helm_is_true(const Node *value)
{
    if (value && value->kind == NODE_STRING)
        return *value->text != '\0';
    return value && (value->count > 0 || value->number != 0);
}

const Node *helm_printed(Arena *arena, const Node *value)
{
    if (node_is(value, NODE_STRING))
        value = scalar_plain(arena, value->origin, value->text);
    return node_is(value, NODE_NULL) ? NULL : value;
}

const Node *helm_behavior(Arena *arena, const Node *block)
{
    const Node *behavior = node_get(block, "behavior"), *enabled = node_get(behavior, "enabled");
    if (enabled)
        behavior = helm_is_true(enabled) ? node_without(arena, behavior, "enabled") : NULL;
    return helm_is_true(behavior) ? behavior : NULL;
}
