/* The NodePools as pools of the cluster, with Karpenter as their autoscaler. */
#include "sim/input/cluster/karpenter.h"

#include "models/karpenter/karpenter.h"
#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/input/cluster/dump.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/scenario/autoscaler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A trace with no dates begins on a Monday at midnight. */
enum { USUAL_LAUNCH = MINUTE, UNDATED_START = 1704067200 };

/* The heaviest comes first, and of equals the last in the alphabet. */
static int compare_weights(const void *left, const void *right)
{
    const NodePoolManifest *a = left, *b = right;
    return a->weight != b->weight ? b->weight - a->weight : strcmp(b->name, a->name);
}

/* The key of an override is "[POOL:]FIELD". Without POOL it is for every NodePool. */
static const Node *overridden(const ClusterReading *reading, const Object *object,
                              const Entry *entry, const Node *root)
{
    Context *ctx = reading->ctx;
    Arena *arena = &ctx->arena;
    const Words *names = &reading->nodepool_names;
    const char *colon = strchr(entry->key, ':'), *field = colon ? colon + 1 : entry->key;
    const char *pool = colon ? arena_text(arena, entry->key, (size_t)(colon - entry->key)) : NULL;
    const char *path = nodepool_path(arena, field);
    Words keys = nodepool_keys(arena);
    if (pool && text_index(pool, names->items, names->count) < 0)
        fail(ctx, entry->origin, "there is no NodePool \"%s\"; %s", pool,
             text_suggest(arena, pool, names->items, names->count));
    else if (!path)
        fail(ctx, entry->origin, "\"%s\" is no field of a NodePool; %s", field,
             text_suggest(arena, field, keys.items, keys.count));
    else
        return !pool || text_equal(pool, object->name)
                   ? nodepool_with(ctx, root, path, entry->value)
                   : root;
    return NULL;
}

const Node *karpenter_edited_nodepool(const ClusterReading *reading, const Object *object)
{
    const Node *root = object->root, *overrides = node_at(reading->cluster, "karpenter.set");
    if (overrides && overrides->kind != NODE_MAP) {
        fail(reading->ctx, overrides->origin,
             "set is %s; give a map such as {consolidateAfter: 5m}",
             node_describe(&reading->ctx->arena, overrides));
        return NULL;
    }
    for (size_t i = 0; root && overrides && i < overrides->count; i++)
        root = overridden(reading, object, &overrides->entries[i], root);
    return root;
}

static bool read_nodepool(ClusterReading *reading, const Object *object)
{
    const Node *root = karpenter_edited_nodepool(reading, object);
    NodePoolManifest pool;
    if (!root || !nodepool_read(reading->ctx, root, &pool))
        return false;
    LIST_ADD(&reading->ctx->arena, reading->karpenter->pools, pool);
    return true;
}

static bool check_release(const ClusterReading *reading)
{
    const KarpenterReading *karpenter = reading->karpenter;
    for (size_t i = 0; i < karpenter->pools.count && karpenter->spec->release < 14; i++)
        if (karpenter->pools.items[i].rules.policy == POLICY_BALANCED)
            return fail(
                reading->ctx,
                node_at(karpenter->pools.items[i].root, "spec.disruption.consolidationPolicy")
                    ->origin,
                "the policy Balanced needs Karpenter 1.14; set cluster.karpenter.release");
    return true;
}

NodePoolObjects karpenter_list_nodepools(ClusterReading *reading)
{
    NodePoolObjects objects = {0};
    for (size_t i = 0; i < reading->catalog.objects.count; i++) {
        const Object *object = &reading->catalog.objects.items[i];
        if (!nodepool_is(object))
            continue;
        LIST_ADD(&reading->ctx->arena, objects, object);
        LIST_ADD(&reading->ctx->arena, reading->nodepool_names, object->name);
    }
    return objects;
}

bool karpenter_read(ClusterReading *reading)
{
    Context *ctx = reading->ctx;
    KarpenterReading *karpenter = reading->karpenter = ARENA_NEW(&ctx->arena, KarpenterReading);
    const Node *stated = node_get(reading->cluster, "karpenter");
    NodePoolObjects objects = karpenter_list_nodepools(reading);
    if (objects.count == 0 && node_count(node_get(stated, "set")) > 0)
        return fail(ctx, node_get(stated, "set")->entries[0].origin,
                    "%s is a field of a NodePool, but no file holds one; name its manifest",
                    node_get(stated, "set")->entries[0].key);
    if (objects.count == 0)
        return karpenter_options_read(ctx, stated, &karpenter->options);

    bool is_valid = true;
    for (size_t i = 0; i < objects.count; i++)
        is_valid &= read_nodepool(reading, objects.items[i]);
    karpenter->spec = ARENA_NEW(&ctx->arena, KarpenterSpec);
    if (!is_valid ||
        !karpenter_flags_read(ctx, &reading->catalog, stated, karpenter->spec, &karpenter->options))
        return false;
    reading->karpenter_takes_over = karpenter->options.takes_over;
    qsort(karpenter->pools.items, karpenter->pools.count, sizeof(NodePoolManifest),
          compare_weights);
    return check_release(reading);
}

static bool find_instance_types(ClusterReading *reading)
{
    Context *ctx = reading->ctx;
    const KarpenterReading *karpenter = reading->karpenter;
    for (size_t i = 0; i < karpenter->pools.count && !reading->has_catalog; i++) {
        const Node *class = karpenter->pools.items[i].node_class;
        if (nodepool_is_on_aws(&karpenter->pools.items[i]))
            continue;
        reading->lacks_size = true;
        return !reading->scenario ||
               fail(ctx, class->origin,
                    "there is no catalog of instance types for the %s (%s) of NodePool %s; name a "
                    "CSV file with the columns name, cpu, memory and price in "
                    "cluster.instance_types",
                    node_get(class, "kind")->text, node_get(class, "group")->text,
                    karpenter->pools.items[i].name);
    }
    if (!reading->has_catalog) {
        reading->instance_types = instance_types_of_ec2(&ctx->arena, reading->prices);
        assume(ctx, "Karpenter chooses among the common EC2 types, priced by their cores and "
                    "memory (cluster.instance_types)");
    }
    double discount = karpenter->options.spot_discount;

    /* An outline is only checked, and spot needs no price for that. */
    if (isnan(discount) && !reading->has_catalog && !reading->scenario)
        discount = 0;
    if (!isnan(discount) && reading->instance_types.has_spot)
        return fail(ctx, node_at(reading->cluster, "karpenter.spot_discount")->origin,
                    "the catalog has spot prices of its own; remove spot_discount");
    if (!isnan(discount))
        instance_types_add_spot(&ctx->arena, &reading->instance_types, discount);
    return true;
}

static void add_zone(Arena *arena, Words *zones, const char *zone)
{
    if (zone && text_index(zone, zones->items, zones->count) < 0)
        LIST_ADD(arena, *zones, zone);
}

/* For the offerings that name no zone: every zone that the files know of, or else three. */
static Words list_zones(const ClusterReading *reading)
{
    static const char *const USUAL[] = {"zone-a", "zone-b", "zone-c"};
    Arena *arena = &reading->ctx->arena;
    Words zones = {0};
    for (size_t i = 0; i < reading->instance_types.zones.count; i++)
        add_zone(arena, &zones, reading->instance_types.zones.items[i]);
    for (size_t i = 0; i < reading->karpenter->pools.count; i++) {
        const NodePoolManifest *pool = &reading->karpenter->pools.items[i];
        add_zone(arena, &zones, node_text(node_get(pool->labels, ZONE_LABEL)));
        for (size_t at = 0; at < pool->requirements->count; at++) {
            const Node *requirement = node_item(pool->requirements, at);
            const Node *values = node_get(requirement, "values");
            if (text_equal(node_get(requirement, "key")->text, ZONE_LABEL) &&
                text_equal(node_get(requirement, "operator")->text, "In"))
                for (size_t value = 0; value < values->count; value++)
                    add_zone(arena, &zones, node_item(values, value)->text);
        }
    }
    for (size_t i = 0; i < reading->zones.count; i++)
        add_zone(arena, &zones, reading->zones.items[i]);
    for (size_t i = 0; i < reading->catalog.objects.count; i++)
        if (text_equal(reading->catalog.objects.items[i].kind, "Node"))
            add_zone(arena, &zones,
                     node_text(node_get(
                         node_at(reading->catalog.objects.items[i].root, "metadata.labels"),
                         ZONE_LABEL)));
    for (size_t i = 0; i < reading->replaced.count; i++) {
        const Node *entry = reading->replaced.items[i].entry,
                   *listed = field_items(arena, entry, "zones");
        add_zone(arena, &zones, node_text(node_get(node_get(entry, "labels"), ZONE_LABEL)));
        for (size_t at = 0; at < listed->count; at++)
            add_zone(arena, &zones, node_text(node_item(listed, at)));
    }
    for (size_t i = 0, known = zones.count; known == 0 && i < LENGTH(USUAL); i++)
        add_zone(arena, &zones, USUAL[i]);
    return zones;
}

/* A NodePool may have an entry under `pools` too, for what its manifest cannot say. One that takes
 * over from the cluster autoscaler has the DaemonSets and the start-up time of the first pool. */
static const Node *entry_of(const ClusterReading *reading, const NodePoolManifest *pool)
{
    Arena *arena = &reading->ctx->arena;
    const Node *defaults = node_get(reading->cluster, "pool_defaults");
    const Node *replaced = reading->replaced.count ? reading->replaced.items[0].entry : defaults;
    Node *entry = node_new_map(arena, pool->root->origin);
    node_put(arena, entry, "daemonsets", node_get(replaced, "daemonsets"));
    node_put(arena, entry, "ready_after", node_get(replaced, "ready_after"));
    node_put(arena, entry, "ready_after", node_get(reading->cluster, "node_ready_after"));
    const Node *own = node_get(reading->nodepool_entries, pool->name);
    for (size_t i = 0; i < node_count(own); i++)
        node_put_entry(arena, entry, own->entries[i]);
    return entry;
}

/* So many of its smallest nodes would reach a limit. */
static Count most_nodes(const ClusterReading *reading, const KarpenterPool *rules, size_t first)
{
    Count most = 0;
    for (size_t i = first; i < reading->shapes.count; i++) {
        Count count =
            resources_times(&reading->shapes.items[i].capacity, &rules->limits, MOST_NODES);
        most = GREATER(most, count);
    }
    return (Count)LESSER(most, rules->node_limit);
}

static bool add_nodepool(ClusterReading *reading, NodePoolManifest *manifest, const Words *zones)
{
    Context *ctx = reading->ctx;
    const Node *entry = entry_of(reading, manifest);
    size_t first = reading->shapes.count;
    StatedPool stated = {
        {manifest->name, reading->plan->spec.autoscaler_count, .ready_after = USUAL_LAUNCH}};
    Resources daemons = {0};
    if (reading->replaced.count > 0)
        stated.spec.ready_after = reading->replaced.items[0].ready_after;
    else if (!node_get(entry, "ready_after"))
        assume(ctx, "a node of Karpenter's is Ready %s after its launch (cluster.node_ready_after)",
               duration_format(&ctx->arena, USUAL_LAUNCH));
    if (!pool_entry_read(ctx, entry, &stated) ||
        !keys_check(ctx, node_get(entry, "daemonsets"), &SIZE_KEYS) ||
        !resources_read(ctx, node_get(entry, "daemonsets"), &daemons) ||
        !offerings_add(reading, manifest, zones, &daemons))
        return false;
    if (reading->shapes.count == first)
        return true;
    PoolSpec pool = stated.spec;
    pool.bounds = (PoolBounds){true, 0, most_nodes(reading, &manifest->rules, first)};
    manifest->rules.pool = reading->pools.count;
    pool_add(reading, pool, (PoolNotes){entry, manifest->taints, .bounds = pool.bounds});
    return true;
}

/* A replica count that is replayed is created at second 0, on whatever nodes there are then. An
 * autoscaled workload was running before, so it had nodes. */
static bool starts_with_nodes(ClusterReading *reading)
{
    KarpenterStart start = reading->karpenter->options.start;
    if (start != START_EMPTY && dump_add_first_nodes(reading))
        return true;
    bool is_running = reading->replaced.count > 0;
    for (size_t i = 0; reading->scenario && i < reading->scenario->workload_count; i++)
        is_running |= autoscaler_exists(&reading->scenario->workloads[i].autoscaler);
    if (start == START_UNSTATED)
        assume(reading->ctx, "Karpenter starts with %s (cluster.karpenter.start)",
               is_running ? "the nodes that it would launch for the first pods" : "no nodes");
    return start == START_UNSTATED ? is_running : start == START_WITH_NODES;
}

/* Money can be compared only where both sides pay the same for a machine of one size. */
static void check_replaced_pools(const ClusterReading *reading)
{
    Context *ctx = reading->ctx;
    for (size_t i = 0; i < reading->replaced.count; i++) {
        const ReplacedPool *pool = &reading->replaced.items[i];
        const NodeShape *own = &pool->shape, *like = NULL;
        double nearest = 0.25;
        for (size_t at = 0; at < reading->shapes.count; at++) {
            const NodeShape *shape = &reading->shapes.items[at];
            double gap =
                fabs(resources_share(&shape->allocatable, &own->allocatable, RESOURCE_CPU) - 1) +
                fabs(resources_share(&shape->allocatable, &own->allocatable, RESOURCE_MEMORY) - 1);
            if (gap < nearest && shape->spot == own->spot &&
                run_by_karpenter(&reading->pools.items[shape->pool])) {
                nearest = gap;
                like = shape;
            }
        }
        assume(ctx, "Karpenter takes over from the pool %s, with its background", pool->name);
        if (isnan(own->price))
            warn(ctx, "pool-without-price", pool->entry->origin,
                 "pool %s has no price, so its cost cannot be set against Karpenter's; give it an "
                 "instance_type or a price",
                 pool->name);
        else if (like && !reading->has_catalog && fabs(like->price / own->price - 1) > 0.1)
            warn(ctx, "prices-differ", pool->entry->origin,
                 "a node of pool %s costs %.3g an hour, but Karpenter would pay %.3g for one of "
                 "that size, so their costs do not compare; set `prices` or cluster.instance_types",
                 pool->name, own->price, like->price);
    }
}

/* The pools of a list of Nodes are fixed, so a comparison with them would mislead. */
static void warn_of_nothing_replaced(const ClusterReading *reading)
{
    const PoolSpec *first = reading->pools.items;
    if (reading->karpenter_takes_over && reading->replaced.count == 0 && reading->pools.count > 0 &&
        !run_by_karpenter(first))
        warn(reading->ctx, "no-pool-to-take-over", reading->pool_notes.items[0].entry->origin,
             "no pool is autoscaled, so Karpenter replaces none and only adds to them; give bounds "
             "to those that it should replace, as in --set cluster.pools.%s.max=20",
             first->name);
}

bool karpenter_add_pools(ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    KarpenterReading *karpenter = reading->karpenter;
    KarpenterSpec *spec = karpenter->spec;
    if (!spec || !find_instance_types(reading) || reading->lacks_size)
        return !spec || (reading->lacks_size && !reading->scenario);
    while (karpenter->offerings.count < reading->shapes.count)
        LIST_ADD(arena, karpenter->offerings, (Offering){0});
    Words zones = list_zones(reading);
    KarpenterPool *pools = ARENA_ARRAY(arena, KarpenterPool, karpenter->pools.count);
    for (size_t i = 0; i < karpenter->pools.count; i++) {
        if (!add_nodepool(reading, &karpenter->pools.items[i], &zones))
            return false;
        pools[i] = karpenter->pools.items[i].rules;
    }
    check_replaced_pools(reading);
    warn_of_nothing_replaced(reading);
    const Trace *trace = reading->scenario ? reading->scenario->trace : NULL;
    spec->pools = pools;
    spec->pool_count = karpenter->pools.count;
    spec->offerings = karpenter->offerings.items;
    spec->type_count = reading->instance_types.type_count;
    spec->unix_start = trace && trace->dated ? trace->start : UNDATED_START;
    spec->starts_with_nodes = starts_with_nodes(reading);
    ClusterSpec *cluster = &reading->plan->spec;
    cluster->autoscalers[cluster->autoscaler_count++] = (NodeAutoscalerSpec){&KARPENTER, spec};
    return true;
}

bool karpenter_check_events(const ClusterReading *reading)
{
    for (size_t i = 0; i < reading->plan->event_count; i++) {
        const PoolEvent *event = &reading->plan->events[i];
        bool resizes = event->kind == POOL_EVENT_BOUNDS || event->kind == POOL_EVENT_RESIZE;
        if (resizes && run_by_karpenter(&reading->pools.items[event->pool]))
            return fail(reading->ctx, node_get(reading->inputs->scenario, "events")->origin,
                        "an event sets the size of the NodePool %s, which Karpenter alone decides; "
                        "remove it",
                        reading->pools.items[event->pool].name);
    }
    return true;
}
