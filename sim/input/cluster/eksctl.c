/* The node groups of an eksctl ClusterConfig, as entries of `cluster.pools`. */
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/cluster/labels.h"
#include "sim/input/document/field.h"

#include <string.h>

#define OPTIONS_TAG "k8s.io/cluster-autoscaler/node-template/autoscaling-options/"

/* eksctl's defaults. */
enum { USUAL_NODES = 2 };
#define USUAL_TYPE "m5.large"

/* One node group, and the ClusterConfig that it stands in. */
typedef struct {
    Context *ctx;
    const Node *config, *node;
    const char *name;
    bool managed;
} EksctlGroup;

/* eksctl fills in a missing size from the others. */
static bool read_sizes(Context *ctx, const Node *group, Node *entry)
{
    Arena *arena = &ctx->arena;
    Count min = NO_COUNT, max = NO_COUNT, desired = NO_COUNT;
    if (!field_count(ctx, group, "minSize", 0, MOST_NODES, &min) ||
        !field_count(ctx, group, "maxSize", 0, MOST_NODES, &max) ||
        !field_count(ctx, group, "desiredCapacity", 0, MOST_NODES, &desired))
        return false;
    Count nodes = desired != NO_COUNT ? desired : min;
    if (nodes == NO_COUNT)
        nodes = max == NO_COUNT ? USUAL_NODES : LESSER(max, USUAL_NODES);
    if (desired != NO_COUNT || max == NO_COUNT)
        node_put(arena, entry, "nodes", node_integer(arena, group->origin, nodes));
    if (max == NO_COUNT)
        return true;
    node_put(arena, entry, "min",
             min != NO_COUNT ? node_get(group, "minSize")
                             : node_integer(arena, group->origin, nodes));
    node_put(arena, entry, "max", node_get(group, "maxSize"));
    return true;
}

/* The autoscaler, too, takes a group of mixed types for one of the first. */
static const Node *instance_type_of(const EksctlGroup *group)
{
    static const char *const PLACES[] = {"instanceTypes[0]",
                                         "instancesDistribution.instanceTypes[0]", "instanceType"};
    for (size_t i = 0; i < LENGTH(PLACES); i++)
        if (node_at(group->node, PLACES[i]))
            return node_at(group->node, PLACES[i]);
    if (node_get(group->node, "instanceSelector") || node_get(group->node, "launchTemplate"))
        return NULL;
    return node_string(&group->ctx->arena, group->node->origin, USUAL_TYPE);
}

/* A Graviton family has a g after its generation, as in t4g and im4gn. */
static bool is_graviton(const char *type)
{
    const char *generation = type + strcspn(type, "0123456789.");
    return text_after(type, "a1.") || generation[strspn(generation, "0123456789")] == 'g';
}

static bool is_spot(const EksctlGroup *group)
{
    if (group->managed)
        return text_equal(node_text(node_get(group->node, "spot")), "true");
    const Node *mix = node_get(group->node, "instancesDistribution");
    return text_equal(node_text(node_get(mix, "onDemandPercentageAboveBaseCapacity")), "0");
}

static void put_label(const EksctlGroup *group, Node *labels, const char *key, const char *value)
{
    Arena *arena = &group->ctx->arena;
    if (value)
        node_put(arena, labels, key, node_string(arena, group->node->origin, value));
}

/* Its own, and those that eksctl, EKS and the kubelet add. */
static const Node *group_labels(const EksctlGroup *group, const char *type)
{
    Arena *arena = &group->ctx->arena;
    const Node *own = node_get(group->node, "labels");
    Node *labels = node_is(own, NODE_MAP) ? node_copy(arena, own) : node_new_map(arena, NOWHERE);
    put_label(group, labels, "alpha.eksctl.io/cluster-name",
              node_text(node_at(group->config, "metadata.name")));
    put_label(group, labels, "alpha.eksctl.io/nodegroup-name", group->name);
    put_label(group, labels, REGION_LABEL, node_text(node_at(group->config, "metadata.region")));
    put_label(group, labels, "node.kubernetes.io/instance-type", type);
    put_label(group, labels, "kubernetes.io/arch", type && is_graviton(type) ? "arm64" : NULL);
    if (group->managed) {
        put_label(group, labels, "eks.amazonaws.com/nodegroup", group->name);
        put_label(group, labels, "eks.amazonaws.com/capacityType",
                  is_spot(group) ? "SPOT" : "ON_DEMAND");
    } else {
        put_label(group, labels, "node-lifecycle", is_spot(group) ? "spot" : "on-demand");
    }
    return labels;
}

static bool lists(const Node *list, const char *text)
{
    for (size_t i = 0; text && i < node_count(list); i++)
        if (text_equal(node_text(node_item(list, i)), text))
            return true;
    return false;
}

/* A subnet is listed under its zone, or under a name of its own with an `az`. */
static const Node *zones_of_subnets(const EksctlGroup *group, const char *region)
{
    Arena *arena = &group->ctx->arena;
    bool is_private = text_equal(node_text(node_get(group->node, "privateNetworking")), "true");
    const Node *subnets =
        node_at(group->config, is_private ? "vpc.subnets.private" : "vpc.subnets.public");
    const Node *chosen = node_get(group->node, "subnets");
    Node *zones = node_new_list(arena, group->node->origin);
    for (size_t i = 0; node_is(subnets, NODE_MAP) && i < subnets->count; i++) {
        const Entry *subnet = &subnets->entries[i];
        const char *zone = node_text(node_get(subnet->value, "az"));
        if (!zone && text_after(subnet->key, region))
            zone = subnet->key;
        bool used = !chosen || lists(chosen, subnet->key) ||
                    lists(chosen, node_text(node_get(subnet->value, "id")));
        if (zone && used && !lists(zones, zone))
            node_append(arena, zones, node_string(arena, subnet->origin, zone));
    }
    return zones->count > 0 ? zones : NULL;
}

/* Null where the file does not tell. */
static const Node *group_zones(const EksctlGroup *group)
{
    Arena *arena = &group->ctx->arena;
    const char *region = node_text(node_at(group->config, "metadata.region"));
    if (node_get(group->node, "availabilityZones") || !region)
        return node_get(group->node, "availabilityZones");
    if (node_get(group->node, "subnets") || node_at(group->config, "vpc.subnets"))
        return zones_of_subnets(group, region);
    if (node_get(group->config, "availabilityZones"))
        return node_get(group->config, "availabilityZones");

    /* eksctl draws three zones of the region, but two of us-east-1. */
    Node *zones = node_new_list(arena, group->node->origin);
    for (const char *letter = text_equal(region, "us-east-1") ? "ab" : "abc"; *letter; letter++)
        node_append(
            arena, zones,
            node_string(arena, zones->origin, arena_printf(arena, "%s%c", region, *letter)));
    assume(group->ctx, "a node group without `availabilityZones` spans the first %zu zones of %s",
           zones->count, region);
    return zones;
}

/* The flags that tags of its autoscaling group override. */
static const Node *group_options(const EksctlGroup *group)
{
    const Node *tags = node_get(group->node, "tags");
    const Node *options = declared_options(&group->ctx->arena, tags, OPTIONS_TAG, true);
    if (options->count == 0 || !group->managed ||
        text_equal(node_text(node_get(group->node, "propagateASGTags")), "true"))
        return options;
    warn(
        group->ctx, "tags-not-propagated", tags->origin,
        "the autoscaling-options tags of %s have no effect, as a managed group's tags do not reach "
        "its autoscaling group; set propagateASGTags: true",
        group->name);
    return NULL;
}

static bool read_groups(Context *ctx, const Node *config, bool managed, Node *pools)
{
    Arena *arena = &ctx->arena;
    const Node *groups = node_get(config, managed ? "managedNodeGroups" : "nodeGroups");
    for (size_t i = 0; i < node_count(groups); i++) {
        EksctlGroup group = {ctx, config, node_item(groups, i), "", managed};
        Node *entry = node_new_map(arena, group.node->origin);
        if (!field_require(ctx, group.node, "name", "name each node group") ||
            !field_text(ctx, group.node, "name", &group.name) ||
            !read_sizes(ctx, group.node, entry))
            return false;
        const Node *type = instance_type_of(&group);
        node_put(arena, entry, "instance_type", type);
        node_put(arena, entry, "pods", node_get(group.node, "maxPodsPerNode"));
        node_put(arena, entry, "labels", group_labels(&group, node_text(type)));
        node_put(arena, entry, "zones", group_zones(&group));
        node_put(arena, entry, "taints", node_get(group.node, "taints"));
        node_put(arena, entry, "autoscaler", group_options(&group));
        declared_add(arena, pools, group.name, entry);
    }
    return true;
}

bool eksctl_read(Context *ctx, const Catalog *catalog, const Object *object, Node *pools)
{
    (void)catalog;
    const char *version = node_text(node_get(object->root, "apiVersion"));
    return !version || !text_after(version, "eksctl.io/") ||
           (read_groups(ctx, object->root, false, pools) &&
            read_groups(ctx, object->root, true, pools));
}
