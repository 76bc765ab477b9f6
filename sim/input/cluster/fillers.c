/* Pods that take room but are not simulated as workloads: each pool's background, the headroom, and
 * the other Deployments among the cluster's manifests. */
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/input/cluster/deployment.h"
#include "sim/input/cluster/reading.h"
#include "sim/input/document/field.h"

/* Unless told otherwise, no pod of the background takes more of a node than one part in this. */
enum { BACKGROUND_GRAIN = 8 };

static const Key BACKGROUND_ROWS[] = {
    {"cpu", "In all, over the pool's nodes.", KEY_QUANTITY},
    {"memory", "In all, over the pool's nodes.", KEY_QUANTITY},
    {"pods", "How many pods share that.", KEY_COUNT},
};
const KeySet BACKGROUND_KEYS = {"background", KEY_ROWS(BACKGROUND_ROWS)};

typedef struct {
    const Node *pool;
    Count priority;
} StatedHeadroom;

/* The size is each placeholder's, and `pods` their number. */
static const Key HEADROOM_ROWS[] = {
    {"pool", "The only pool that they may use.", AS_NODE(StatedHeadroom, pool)},
    {"priority", "Of the placeholders.", AS_COUNT(StatedHeadroom, priority), .least = INT32_MIN},
};
const KeySet HEADROOM_KEYS = {"headroom", KEY_ROWS(HEADROOM_ROWS), &SIZE_KEYS};

/* Adds pods with no manifest behind them, for one pool or, with SIZE_MAX, any that is untainted. */
static PodKind *add_plain_pods(ClusterReading *reading, const char *name, Resources requests,
                               size_t pool, Filler filler)
{
    Arena *arena = &reading->ctx->arena;
    if (!kind_add(reading, name, NULL, NULL))
        return NULL;
    LIST_ADD(arena, reading->fillers, filler);
    PodKind *kind = &reading->kinds.items[reading->kinds.count - 1];
    requests.of[RESOURCE_PODS] = 1;
    kind->requests = kind->scored = requests;
    if (pool == SIZE_MAX)
        return kind;
    NodeAccess *access = ARENA_ARRAY(arena, NodeAccess, reading->shapes.count);
    for (size_t i = 0; i < reading->shapes.count; i++)
        access[i].admission = reading->shapes.items[i].pool == pool ? ADMITTED : BARRED_BY_SELECTOR;
    kind->access = access;
    return kind;
}

static Count background_pods(const Resources *total, const NodeShape *shape)
{
    Resources room = shape_room(shape);
    double nodes = GREATER(resources_share(total, &room, RESOURCE_CPU),
                           resources_share(total, &room, RESOURCE_MEMORY));
    return count_ceil(nodes * BACKGROUND_GRAIN);
}

/* `index` is the pool's, or SIZE_MAX for one that Karpenter has taken over from. */
static bool read_background(ClusterReading *reading, const char *pool, const Node *entry,
                            const NodeShape *shape, size_t index)
{
    Context *ctx = reading->ctx;
    const Node *map = node_get(entry, "background");
    Resources total = {0}, each = {0};
    if (!map)
        return true;
    if (index != SIZE_MAX && reading->pool_notes.items[index].added_by)
        return fail(ctx, map->origin,
                    "pool %s is added in mid-run, so it has no background yet; "
                    "remove `background`",
                    pool);
    if (!keys_check(ctx, map, &BACKGROUND_KEYS) || !resources_read(ctx, map, &total))
        return false;
    Count pods = (Count)total.of[RESOURCE_PODS];
    if (pods == 0) {
        pods = background_pods(&total, shape);
        assume(ctx,
               "the background of pool %s is its total over all nodes, in %s that may be moved",
               pool, format_count(&ctx->arena, pods, "pod"));
    }
    if (pods == 0)
        return true;
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++)
        each.of[i] = total.of[i] / pods;
    const char *name = arena_printf(&ctx->arena, "%s-background", pool);
    return add_plain_pods(reading, name, each, index, (Filler){pods}) != NULL;
}

static bool read_headroom(ClusterReading *reading, const Node *map)
{
    Context *ctx = reading->ctx;
    Resources each = {.of[RESOURCE_PODS] = 1};
    size_t pool = SIZE_MAX;

    /* The lowest priority that still orders nodes. */
    StatedHeadroom stated = {.priority = LESSER(reading->ca->flags.expendable_cutoff, -1)};
    if (!keys_read(ctx, map, &HEADROOM_KEYS, &stated) || !resources_read(ctx, map, &each) ||
        (stated.pool && !pool_find(reading, map, &pool)))
        return false;
    if (!each.of[RESOURCE_CPU] && !each.of[RESOURCE_MEMORY] && !each.of[RESOURCE_GPU])
        return fail(ctx, map->origin,
                    "the headroom's pods have no size; give the `cpu` or `memory` of each");
    Filler filler = {(Count)each.of[RESOURCE_PODS], .placeholder = true};
    PodKind *kind = add_plain_pods(reading, "headroom", each, pool, filler);
    if (kind)
        kind->priority = stated.priority;
    return kind != NULL;
}

/* A Deployment that the scenario lists for the cluster runs as it stands. One that is merely among
 * the other files does so only if its priority makes it a placeholder. */
static bool read_bystander(ClusterReading *reading, const Object *object, bool listed)
{
    Context *ctx = reading->ctx;
    const Node *template = node_at(object->root, "spec.template");
    if (!catalog_is_workload(object->kind) || !template || deployment_is_autoscaler(object) ||
        node_get(node_get(object->root, "metadata"), "ownerReferences") ||
        (!listed && !node_at(template, "spec.priorityClassName")) ||
        workload_is_simulated(reading, object))
        return true;
    PodKind kind = {0};
    Count replicas = 1;
    if (!priority_read(reading, template, &kind))
        return false;
    bool placeholder = kind.priority < 0;
    if (!listed && !placeholder)
        return true;
    if (!field_count(ctx, node_get(object->root, "spec"), "replicas", 0, MOST_CLUSTER_PODS,
                     &replicas) ||
        !kind_add(reading, object->name, object->root, template))
        return false;
    LIST_ADD(&ctx->arena, reading->fillers, (Filler){replicas, placeholder});
    assume(ctx, "%s keeps %s on the cluster as %s", object->name,
           format_count(&ctx->arena, replicas, "pod"), placeholder ? "headroom" : "background");
    return true;
}

bool fillers_read(ClusterReading *reading)
{
    /* A NodePool has nodes of many sizes, so a common one stands in. */
    static const NodeShape COMMON = {.allocatable = {{4000, (int64_t)16 << 30}}};
    for (size_t i = 0; i < reading->pools.count; i++) {
        const PoolSpec *pool = &reading->pools.items[i];
        const NodeShape *shape =
            run_by_karpenter(pool) ? &COMMON : &reading->shapes.items[pool->first_shape];
        if (!read_background(reading, pool->name, reading->pool_notes.items[i].entry, shape, i))
            return false;
    }
    for (size_t i = 0; i < reading->replaced.count; i++) {
        const ReplacedPool *pool = &reading->replaced.items[i];
        if (!read_background(reading, pool->name, pool->entry, &pool->shape, SIZE_MAX))
            return false;
    }
    for (size_t i = 0; i < reading->catalog.objects.count; i++)
        if (!read_bystander(reading, &reading->catalog.objects.items[i], i < reading->listed))
            return false;
    const Node *headroom = field_items(&reading->ctx->arena, reading->cluster, "headroom");
    for (size_t i = 0; i < headroom->count; i++)
        if (!read_headroom(reading, node_item(headroom, i)))
            return false;
    return true;
}
