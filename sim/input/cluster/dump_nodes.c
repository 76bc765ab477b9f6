/* The Nodes of a list, as pools and as the first nodes of NodePools. */
#include "sim/base/format.h"
#include "sim/base/index.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/cluster/dump.h"
#include "sim/input/cluster/nodepool.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/write.h"

#include <math.h>
#include <string.h>

/* The labels that name a node's pool, in the order in which they are tried. */
static const char *const POOL_LABELS[] = {
    NODEPOOL_LABEL,
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "kops.k8s.io/instancegroup",
    "doks.digitalocean.com/node-pool",
};

/* A taint with one of these in its key tells of a node's state, and not of its pool. */
static const char *const PASSING_TAINTS[] = {
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    "node.cluster.x-k8s.io/",
    "karpenter.sh/",
    "/agent-not-ready",
    "/impending-node-termination",
    "aws-node-termination-handler/",
    "ToBeDeletedByClusterAutoscaler",
    "DeletionCandidateOfClusterAutoscaler",
};

/* Nodes of one pool that a pod cannot tell apart, but for their zones. */
typedef struct {
    const char *pool, *name;
    const char *traits; /* its taints, and its values of the labels that pods select by */
    bool is_karpenters; /* and the files hold its NodePool */
    const Node *first;
    Count nodes;
    Resources capacity, allocatable, daemons;
    const Node *labels; /* that all of them have */
    Node *zones;
} NodeGroup;

typedef struct {
    Context *ctx;
    const Catalog *catalog;
    const Node *selected_keys;
    LIST(NodeGroup) groups;
} Grouping;

bool dump_holds(const Object *object)
{
    return (text_equal(object->kind, "Node") || text_equal(object->kind, "Pod")) &&
           text_equal(node_text(node_get(object->root, "apiVersion")), "v1");
}

bool dump_is_machine(const Object *object)
{
    if (!object || !text_equal(object->kind, "Node") || !dump_holds(object))
        return false;
    const Node *labels = node_at(object->root, "metadata.labels");
    return !text_equal(node_text(node_get(labels, "eks.amazonaws.com/compute-type")), "fargate") &&
           !text_equal(node_text(node_get(labels, "type")), "virtual-kubelet");
}

static bool read_status(Context *ctx, const Object *node, const char *key, Resources *resources)
{
    const Node *map = node_get(node_get(node->root, "status"), key);
    if (!node_get(map, "cpu") || !node_get(map, "memory"))
        return fail(ctx, node->root->origin,
                    "the Node %s has no cpu or memory in status.%s; give it as `kubectl get nodes "
                    "-o yaml` prints it",
                    node->name, key);
    Node *known = node_copy(&ctx->arena, map);
    for (size_t i = 0; i < map->count; i++)
        if (text_ends_with(map->entries[i].key, "/gpu"))
            node_put(&ctx->arena, known, "gpus", node_item(map, i));
    resources->of[RESOURCE_PODS] = USUAL_PODS;
    return resources_read(ctx, known, resources);
}

/* Machines of one type report slightly different amounts of memory. */
static bool is_of_size(const NodeGroup *group, const Resources *capacity)
{
    const int64_t *has = group->capacity.of;
    return has[RESOURCE_CPU] == capacity->of[RESOURCE_CPU] &&
           has[RESOURCE_GPU] == capacity->of[RESOURCE_GPU] &&
           fabs(resources_share(capacity, &group->capacity, RESOURCE_MEMORY) - 1) < 0.1;
}

static const Node *lasting_taints(Arena *arena, const Node *node)
{
    const Node *taints = node_at(node, "spec.taints");
    Node *lasting = node_new_list(arena, node->origin);
    for (size_t i = 0; i < node_count(taints); i++) {
        const char *key = node_text(node_get(node_item(taints, i), "key"));
        bool passes = false;
        for (size_t at = 0; key && at < LENGTH(PASSING_TAINTS); at++)
            passes |= strstr(key, PASSING_TAINTS[at]) != NULL;
        if (!passes)
            node_append(arena, lasting, node_item(taints, i));
    }
    return lasting;
}

static const char *traits_of(const Grouping *grouping, const Node *node)
{
    Arena *arena = &grouping->ctx->arena;
    const Node *labels = node_at(node, "metadata.labels"), *taints = lasting_taints(arena, node);
    Node *traits = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < taints->count; i++)
        node_append(arena, traits, node_without(arena, node_item(taints, i), "timeAdded"));
    for (size_t i = 0; i < grouping->selected_keys->count; i++) {
        const char *key = grouping->selected_keys->entries[i].key;
        const Node *value = node_get(labels, key);
        if (!text_equal(key, HOSTNAME_LABEL) && !text_equal(key, ZONE_LABEL))
            node_append(arena, traits, value ? value : node_null(arena, NOWHERE));
    }
    return node_to_flow(arena, traits);
}

static const char *pool_name(const Node *labels)
{
    for (size_t i = 0; i < LENGTH(POOL_LABELS); i++) {
        const char *name = node_text(node_get(labels, POOL_LABELS[i]));
        if (name && *name)
            return name;
    }
    if (node_entry(labels, "node-role.kubernetes.io/control-plane"))
        return "control-plane";
    const char *type = node_text(node_get(labels, INSTANCE_TYPE_LABEL));
    return type && *type ? type : "nodes";
}

/* The nodes of a pool are all alike, so those that differ get a pool of their own. */
static NodeGroup *group_for(Grouping *grouping, NodeGroup node)
{
    Arena *arena = &grouping->ctx->arena;
    size_t parts = 0;
    for (size_t i = 0; i < grouping->groups.count; i++) {
        NodeGroup *group = &grouping->groups.items[i];
        if (!text_equal(group->pool, node.pool))
            continue;
        if (node.is_karpenters ||
            (is_of_size(group, &node.capacity) && text_equal(group->traits, node.traits)))
            return group;
        parts++;
    }
    node.name = parts == 0 ? node.pool : arena_printf(arena, "%s-part-%zu", node.pool, parts + 1);
    node.zones = node_new_map(arena, NOWHERE);
    LIST_ADD(arena, grouping->groups, node);
    return &grouping->groups.items[grouping->groups.count - 1];
}

static const Node *common_labels(Arena *arena, const Node *labels, const Node *others)
{
    Node *common = node_new_map(arena, NOWHERE);
    for (size_t i = 0; labels && labels->kind == NODE_MAP && i < labels->count; i++) {
        const Entry *label = &labels->entries[i];
        if (!text_equal(label->key, HOSTNAME_LABEL) &&
            text_equal(node_text(label->value), node_text(node_get(others, label->key))))
            node_put_entry(arena, common, *label);
    }
    return common;
}

static bool add_node(Grouping *grouping, const Object *object, const Resources *daemons)
{
    Context *ctx = grouping->ctx;
    Arena *arena = &ctx->arena;
    const Node *labels = node_at(object->root, "metadata.labels"),
               *zone = node_get(labels, ZONE_LABEL);
    NodeGroup node = {pool_name(labels), .traits = traits_of(grouping, object->root),
                      .first = object->root, .labels = labels};
    node.is_karpenters = node_get(labels, NODEPOOL_LABEL) &&
                         catalog_find(grouping->catalog, "NodePool", NULL, node.pool);
    if (!read_status(ctx, object, "allocatable", &node.allocatable) ||
        !read_status(ctx, object, "capacity", &node.capacity))
        return false;
    NodeGroup *group = group_for(grouping, node);
    group->nodes++;
    group->labels = common_labels(arena, group->labels, labels);
    if (node_text(zone))
        node_put(arena, group->zones, zone->text, zone);
    for (int i = 0; i < RESOURCE_COUNT; i++) {
        group->allocatable.of[i] = LESSER(group->allocatable.of[i], node.allocatable.of[i]);
        group->daemons.of[i] = GREATER(group->daemons.of[i], daemons->of[i]);
    }
    return true;
}

static Node *size_entry(Arena *arena, Origin origin, const Resources *size)
{
    Node *map = node_new_map(arena, origin);
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        node_put(
            arena, map, resource_name(resource),
            resource == RESOURCE_PODS
                ? node_integer(arena, origin, size->of[resource])
                : node_string(arena, origin, resource_format(arena, resource, size->of[resource])));
    return map;
}

static void declare_group(Context *ctx, const NodeGroup *group, Node *pools)
{
    Arena *arena = &ctx->arena;
    Origin origin = group->first->origin;
    Node *entry = group->is_karpenters ? node_new_map(arena, origin)
                                       : size_entry(arena, origin, &group->allocatable);
    node_put(arena, entry, "daemonsets", size_entry(arena, origin, &group->daemons));
    if (!group->is_karpenters) {
        Node *zones = node_new_list(arena, origin);
        for (size_t i = 0; i < group->zones->count; i++)
            node_append(arena, zones, node_item(group->zones, i));
        node_put(arena, entry, "nodes", node_integer(arena, origin, group->nodes));
        node_put(arena, entry, "capacity", size_entry(arena, origin, &group->capacity));
        node_put(arena, entry, "instance_type",
                 node_get(node_at(group->first, "metadata.labels"), INSTANCE_TYPE_LABEL));
        node_put(arena, entry, "labels", group->labels);
        node_put(arena, entry, "zones", zones);
        node_put(arena, entry, "taints", lasting_taints(arena, group->first));
    }
    if (!group->is_karpenters && group->name == group->pool &&
        node_get(group->labels, NODEPOOL_LABEL))
        warn(ctx, "nodepool-missing", origin,
             "no file holds the NodePool %s, so its nodes stay as they are; add the output of "
             "`kubectl get nodepools,ec2nodeclasses -o yaml`",
             group->pool);
    declared_add(arena, pools, group->name, entry);
}

bool dump_read_pools(Context *ctx, const Catalog *catalog, Node *pools)
{
    Arena *arena = &ctx->arena;
    Grouping grouping = {ctx, catalog, dump_selected_keys(arena, catalog)};
    LIST(const Object *) nodes = {0};
    Node *positions = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < catalog->objects.count; i++) {
        const Object *object = &catalog->objects.items[i];
        if (text_equal(object->kind, "Node") && dump_holds(object) && !dump_is_machine(object))
            assume(ctx, "the Fargate and virtual nodes are left out, with their pods");
        if (!dump_is_machine(object))
            continue;
        node_put(arena, positions, object->name,
                 node_integer(arena, NOWHERE, (int64_t)nodes.count));
        LIST_ADD(arena, nodes, object);
    }
    if (nodes.count == 0)
        return true;
    Resources *daemons = ARENA_ARRAY(arena, Resources, nodes.count);
    if (!dump_sum_daemons(ctx, catalog, positions, daemons))
        return false;
    for (size_t i = 0; i < nodes.count; i++)
        if (!add_node(&grouping, nodes.items[i], &daemons[i]))
            return false;
    for (size_t i = 0; i < grouping.groups.count; i++)
        declare_group(ctx, &grouping.groups.items[i], pools);
    return true;
}

/* Both a Node and a NodePool's shape have these labels. */
static const char *offering_key(Arena *arena, const Node *labels, bool spot)
{
    static const char *const KEYS[] = {NODEPOOL_LABEL, INSTANCE_TYPE_LABEL, ZONE_LABEL};
    const char *key = spot ? "spot" : "on-demand";
    for (size_t i = 0; i < LENGTH(KEYS); i++) {
        const char *value = node_text(node_get(labels, KEYS[i]));
        key = arena_printf(arena, "%s %s", key, value ? value : "");
    }
    return key;
}

static bool is_karpenters(const ClusterReading *reading, const Object *object)
{
    if (!dump_is_machine(object))
        return false;
    const char *pool =
        node_text(node_get(node_at(object->root, "metadata.labels"), NODEPOOL_LABEL));
    return pool &&
           text_index(pool, reading->nodepool_names.items, reading->nodepool_names.count) >= 0;
}

bool dump_add_first_nodes(ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    Index shapes = {0};
    double found = 0, strangers = 0;
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *node = &reading->catalog.objects.items[i];
        if (!is_karpenters(reading, node))
            continue;
        for (size_t at = shapes.count == 0 ? reading->shapes.count : 0; at > 0; at--) {
            NodeShape *shape = &reading->shapes.items[at - 1];
            index_put(arena, &shapes,
                      offering_key(arena, reading->shape_labels.items[at - 1], shape->spot), shape);
        }

        /* Without spot prices, a spot node is taken for one on demand. */
        const Node *labels = node_at(node->root, "metadata.labels");
        bool spot = reading->instance_types.has_spot &&
                    text_equal(node_text(node_get(labels, CAPACITY_TYPE_LABEL)), "spot");
        NodeShape *shape = index_find(&shapes, offering_key(arena, labels, spot));
        if (shape)
            shape->first_nodes++;
        found += shape != NULL;
        strangers += shape == NULL;
    }
    if (found > 0)
        assume(reading->ctx,
               "Karpenter starts with its %s in the list, as if new (cluster.karpenter.start)",
               format_count(arena, found, "node"));
    if (strangers > 0)
        assume(reading->ctx,
               "Karpenter starts with nodes of its choice in place of %s in the list that it could "
               "not launch here (cluster.instance_types)",
               format_count(arena, strangers, "node"));
    return found + strangers > 0;
}
