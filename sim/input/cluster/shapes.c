#include "sim/input/cluster/shapes.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/cluster/karpenter.h"
#include "sim/input/document/field.h"

#include <math.h>
#include <string.h>

enum { MOST_ZONES = 16 };

static bool read_part(Context *ctx, const Node *entry, const char *key, Resources *resources)
{
    return keys_check(ctx, node_get(entry, key), &(KeySet){key, .also = &SIZE_KEYS}) &&
           resources_read(ctx, node_get(entry, key), resources);
}

static bool is_spot(const Node *labels)
{
    static const char *const LABELS[][2] = {{"eks.amazonaws.com/capacityType", "SPOT"},
                                            {"node-lifecycle", "spot"},
                                            {CAPACITY_TYPE_LABEL, "spot"}};
    for (size_t i = 0; i < LENGTH(LABELS); i++)
        if (text_equal(node_text(node_get(labels, LABELS[i][0])), LABELS[i][1]))
            return true;
    return false;
}

/* A pool of spot nodes pays what Karpenter would, or a comparison would show a false saving. */
static void price_as_spot(const ClusterReading *reading, const char *pool, NodeShape *shape)
{
    const InstanceTypes *types = &reading->instance_types;
    double discount = reading->karpenter->options.spot_discount;
    const CatalogRow *row = instance_types_row(types, shape->instance_type, true);
    shape->spot = row || !isnan(discount);
    if (shape->spot)
        shape->price = row ? row->price : shape->price * (1 - discount);
    else
        assume(reading->ctx,
               "pool %s is of spot nodes, but with no spot price it pays on demand (its `price`)",
               pool);
}

/* Fills in the shape and the labels from the pool's instance type. A size that is stated wins. */
static bool read_instance_type(const ClusterReading *reading, const StatedPool *stated,
                               const Node *entry, NodeShape *shape, Node *labels)
{
    Context *ctx = reading->ctx;
    const char *name = stated->spec.name, *type = stated->instance_type;
    bool has_size = node_get(entry, "cpu") && node_get(entry, "memory");
    CatalogRow row;
    *shape = (NodeShape){
        .instance_type = type, .allocatable.of[RESOURCE_PODS] = USUAL_PODS, .price = stated->price};
    if (!type || !instance_types_find(&reading->instance_types, type, reading->prices, &row))
        return !type || has_size || !reading->scenario ||
               fail(ctx, node_get(entry, "instance_type")->origin,
                    "pool %s has no node size: that of %s cannot be worked out from its "
                    "name, " EC2_COVERAGE "; list the type in cluster.instance_types, or --set "
                    "cluster.pools.%s.cpu and .memory to a node's allocatable",
                    name, type, name);
    if (!has_size)
        *shape = catalog_row_shape(&row, &EC2_DEFAULT_KUBELET);
    shape->price = isnan(stated->price) ? row.price : stated->price;
    if (isnan(stated->price) && is_spot(node_get(entry, "labels")))
        price_as_spot(reading, name, shape);
    if (isnan(stated->price) && !reading->has_catalog)
        assume(ctx, "a node with no `price` costs what `prices` makes of its cores and memory");
    node_put(&ctx->arena, labels, INSTANCE_TYPE_LABEL, node_get(entry, "instance_type"));
    node_put(&ctx->arena, labels, "kubernetes.io/arch",
             node_string(&ctx->arena, entry->origin, row.machine.arch));
    return true;
}

static bool read_size(ClusterReading *reading, const char *name, const Node *entry,
                      NodeShape *shape)
{
    Context *ctx = reading->ctx;
    const int64_t *has = shape->allocatable.of;
    if (!resources_read(ctx, entry, &shape->allocatable))
        return false;
    bool has_cpu = has[RESOURCE_CPU] > 0, has_memory = has[RESOURCE_MEMORY] > 0;
    reading->lacks_size |= !has_cpu || !has_memory;
    if (reading->lacks_size && !reading->scenario)
        return true;
    if (!has_cpu || !has_memory)
        return fail(ctx, entry->origin,
                    "pool %s has no node size; give its allocatable %s under cluster.pools, or for "
                    "every pool under cluster.pool_defaults",
                    name,
                    has_cpu      ? "`memory`"
                    : has_memory ? "`cpu`"
                                 : "`cpu` and `memory`");
    if (has[RESOURCE_MEMORY] < 1 << 20)
        return fail(ctx, node_get(entry, "memory")->origin,
                    "pool %s has %s bytes of memory; give a unit, as in 14Gi", name,
                    node_get(entry, "memory")->text);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        shape->capacity.of[i] = GREATER(shape->capacity.of[i], has[i]);
    if (!read_part(ctx, entry, "capacity", &shape->capacity) ||
        !read_part(ctx, entry, "daemonsets", &shape->daemons))
        return false;
    return resources_fit(&shape->allocatable, &shape->capacity) ||
           fail(ctx, node_get(entry, "capacity")->origin,
                "pool %s has less capacity than it has allocatable; raise the capacity", name);
}

/* Every node has these labels, and pods often ask for them. */
static bool read_labels(Context *ctx, const Node *entry, Node *labels)
{
    Arena *arena = &ctx->arena;
    const Node *stated = node_get(entry, "labels");
    if (stated && stated->kind != NODE_MAP)
        return fail(ctx, stated->origin, "labels is %s; give a map such as {role: web}",
                    node_describe(arena, stated));
    node_put(arena, labels, "kubernetes.io/os", node_string(arena, entry->origin, "linux"));
    if (!node_get(labels, "kubernetes.io/arch"))
        node_put(arena, labels, "kubernetes.io/arch", node_string(arena, entry->origin, "amd64"));
    node_put(arena, labels, HOSTNAME_LABEL, node_string(arena, entry->origin, ""));
    for (size_t i = 0; stated && i < stated->count; i++)
        node_put_entry(arena, labels, stated->entries[i]);
    return true;
}

bool shape_read(ClusterReading *reading, const StatedPool *stated, const Node *entry,
                NodeShape *shape, Node *labels)
{
    return read_instance_type(reading, stated, entry, shape, labels) &&
           read_size(reading, stated->spec.name, entry, shape) &&
           read_labels(reading->ctx, entry, labels);
}

void shape_add(ClusterReading *reading, NodeShape shape, const Node *labels)
{
    Arena *arena = &reading->ctx->arena;
    const char *zone = node_text(node_get(labels, ZONE_LABEL));
    if (zone && text_index(zone, reading->zones.items, reading->zones.count) < 0)
        LIST_ADD(arena, reading->zones, zone);
    shape.zone =
        zone ? 1 + text_index(zone, reading->zones.items, reading->zones.count) : NO_DOMAIN;
    shape.pool = reading->pools.count;
    LIST_ADD(arena, reading->shapes, shape);
    LIST_ADD(arena, reading->shape_labels, labels);
}

bool shapes_add_in_zones(ClusterReading *reading, const Node *entry, NodeShape shape,
                         const Node *labels)
{
    Context *ctx = reading->ctx;
    const Node *zones = field_items(&ctx->arena, entry, "zones");
    if (zones->count == 0 || node_get(labels, ZONE_LABEL)) {
        shape_add(reading, shape, labels);
        return true;
    }
    if (zones->count > MOST_ZONES)
        return fail(ctx, zones->origin, "a pool spans more than the limit of %d zones; split it",
                    MOST_ZONES);
    Node *seen = node_new_map(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < zones->count; i++) {
        const Node *zone = node_item(zones, i);
        if (!node_text(zone) || strpbrk(zone->text, ", ") || !*zone->text ||
            node_get(seen, zone->text))
            return fail(ctx, zone->origin,
                        "zones holds %s; name each zone once, in a list such as [a, b, c]",
                        node_describe(&ctx->arena, zone));
        Node *own = node_copy(&ctx->arena, labels);
        node_put(&ctx->arena, own, ZONE_LABEL, zone);
        node_put(&ctx->arena, seen, zone->text, zone);
        shape_add(reading, shape, own);
    }
    return true;
}

const Domain *shapes_number_values(const ClusterReading *reading, const char *key, size_t first,
                                   Domain *count)
{
    Arena *arena = &reading->ctx->arena;
    Domain *domains = ARENA_ARRAY(arena, Domain, reading->shapes.count - first);
    Index numbers = {0};
    *count = 0;
    for (size_t shape = first; shape < reading->shapes.count; shape++) {
        const char *value = node_text(node_get(reading->shape_labels.items[shape], key));
        if (!value)
            continue;
        Domain *number = index_find_or_add(arena, &numbers, value, sizeof *number);
        if (*number == NO_DOMAIN)
            *number = ++*count;
        domains[shape - first] = *number;
    }
    return domains;
}
