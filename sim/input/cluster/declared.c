#include "sim/input/cluster/declared.h"

#include "sim/base/text.h"
#include "sim/input/cluster/deployment.h"
#include "sim/input/cluster/dump.h"
#include "sim/input/cluster/karpenter_flags.h"
#include "sim/input/cluster/nodepool.h"
#include "sim/input/document/edit.h"

#include <string.h>

static const struct {
    const char *kind;
    PoolReader *read;
} SOURCES[] = {
    {"MachineDeployment", capi_read_machines},
    {"MachineSet", capi_read_machines},
    {"MachinePool", capi_read_machines},
    {"Cluster", capi_read_topology},
    {"ClusterConfig", eksctl_read},
};

static PoolReader *reader_of(const Object *object)
{
    for (size_t i = 0; i < LENGTH(SOURCES); i++)
        if (text_equal(object->kind, SOURCES[i].kind))
            return SOURCES[i].read;
    return NULL;
}

bool declared_concerns_cluster(const Object *object)
{
    static const char *const KINDS[] = {"PodDisruptionBudget", "PriorityClass", "DaemonSet",
                                        "ConfigMap", "EC2NodeClass"};
    return reader_of(object) || text_index(object->kind, KINDS, LENGTH(KINDS)) >= 0 ||
           text_ends_with(object->kind, "MachineTemplate") ||
           text_ends_with(object->kind, "MachinePool") || deployment_is_autoscaler(object) ||
           nodepool_is(object) || dump_holds(object) || karpenter_is_deployment(object);
}

void declared_add(Arena *arena, Node *pools, const char *name, const Node *entry)
{
    const Node *earlier = node_get(pools, name);
    node_put(arena, pools, name, earlier ? node_merged(arena, earlier, entry) : entry);
}

Node *declared_options(Arena *arena, const Node *map, const char *prefix, bool of_aws)
{
    static const char *const OPTIONS[][2] = {
        {"maxnodeprovisiontime", "max-node-provision-time"},
        {"scaledownutilizationthreshold", "scale-down-utilization-threshold"},
        {"scaledowngpuutilizationthreshold", "scale-down-gpu-utilization-threshold"},
        {"scaledownunneededtime", "scale-down-unneeded-time"},
        {"ignoredaemonsetsutilization", "ignore-daemonsets-utilization"},
    };
    /* AWS does not read the first, and Cluster API not the last. */
    Node *options = node_new_map(arena, map ? map->origin : NOWHERE);
    for (size_t i = of_aws; i < LENGTH(OPTIONS) - !of_aws; i++)
        node_put(arena, options, OPTIONS[i][1],
                 node_get(map, arena_printf(arena, "%s%s", prefix, OPTIONS[i][0])));
    return options;
}

/* --nodes=MIN:MAX:NAME, where some providers put more between the bounds and the name. */
static bool read_nodes_flag(Context *ctx, const Node *flag, Node *pools)
{
    Arena *arena = &ctx->arena;
    Words parts = text_split(arena, flag->text, ':');
    if (parts.count < 3 || !*parts.items[parts.count - 1])
        return fail(ctx, flag->origin, "--nodes is \"%s\"; give MIN:MAX:NAME", flag->text);
    Node *entry = node_new_map(arena, flag->origin);
    node_put(arena, entry, "min", node_string(arena, flag->origin, parts.items[0]));
    node_put(arena, entry, "max", node_string(arena, flag->origin, parts.items[1]));
    const char *name = parts.items[parts.count - 1], *slash = strrchr(name, '/');
    declared_add(arena, pools, slash && slash[1] ? slash + 1 : name, entry);
    return true;
}

Node *declared_pools(Context *ctx, const Catalog *catalog)
{
    Node *pools = node_new_map(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < catalog->objects.count; i++) {
        const Object *object = &catalog->objects.items[i];
        PoolReader *read = reader_of(object);
        if (read && !read(ctx, catalog, object, pools))
            return NULL;
    }
    const Node *flags = deployment_find(&ctx->arena, catalog).pools;
    for (size_t i = 0; i < node_count(flags); i++)
        if (!read_nodes_flag(ctx, node_item(flags, i), pools))
            return NULL;
    return dump_read_pools(ctx, catalog, pools) ? pools : NULL;
}
