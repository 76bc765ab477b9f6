/* The pools: each is `pool_defaults`, then what manifests declare, then the scenario's entry. */
#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/cluster/flags.h"
#include "sim/input/cluster/shapes.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"

#include <math.h>

enum { USUAL_BOOT = 3 * MINUTE, MOST_POOLS = 1000 };

const char *const SUPPLY_NAMES[SUPPLY_COUNT] = {
    [SUPPLY_DELIVERS] = "delivers", [SUPPLY_STALLS] = "stalls",   [SUPPLY_IGNORES] = "ignores",
    [SUPPLY_FAILS] = "fails",       [SUPPLY_REFUSES] = "refuses",
};

static const Key SIZE_ROWS[] = {
    {"cpu", "In cores, such as 3920m.", KEY_QUANTITY},
    {"memory", "In bytes, such as 14Gi.", KEY_QUANTITY},
    {"gpus", "How many GPUs.", KEY_QUANTITY},
    {"pods", "How many pods.", KEY_COUNT},
};
const KeySet SIZE_KEYS = {"a size", KEY_ROWS(SIZE_ROWS)};

/* The size among a pool's own keys is what one node has allocatable. */
static const Key POOL_ROWS[] = {
    {"min", "The fewest nodes that the autoscaler keeps.", AS_COUNT(StatedPool, spec.bounds.min),
     .most = MOST_NODES},
    {"max", "The most nodes that it orders.", AS_COUNT(StatedPool, spec.bounds.max),
     .most = MOST_NODES},
    {"nodes", "At the start.", AS_COUNT(StatedPool, spec.nodes), .most = MOST_NODES},
    {"autoscaled", "Whether the autoscaler acts on the pool.",
     AS_BOOL(StatedPool, spec.bounds.autoscaled)},
    {"instance_type", "Gives the size and the price, such as m6i.xlarge.",
     AS_TEXT(StatedPool, instance_type)},
    {"capacity", "One node's, before what the system reserves.", SECTION(SIZE_KEYS)},
    {"zones", "Its nodes are dealt evenly over these.", KEY_TEXT, .shapes = OR_LIST},
    {"labels", "Of each node.", KEY_MAP},
    {"taints", "Of each node, as KEY=VALUE:EFFECT or as in Kubernetes.", KEY_ANY,
     .shapes = OR_LIST},
    {"daemonsets", "What DaemonSets request on each node.", SECTION(SIZE_KEYS)},
    {"background", "What workloads that are not simulated request of the pool.",
     SECTION(BACKGROUND_KEYS)},
    {"price", "Per node-hour, from order to deletion.", AS_NUMBER(StatedPool, price)},
    {"priority", "For the priority expander.", AS_COUNT(StatedPool, priority), .least = INT32_MIN},
    {"ready_after", "From ordering a node until it is Ready.", KEY_DURATION},
    {"provider", "What the cloud does with an order.",
     AS_CHOICE(StatedPool, spec.supply, SUPPLY_NAMES)},
    {"autoscaler", "The flags that a pool may override.", KEY_MAP},
};
const KeySet POOL_DEFAULT_KEYS = {"pool_defaults", KEY_ROWS(POOL_ROWS), &SIZE_KEYS};

static const Key NAME_ROWS[] = {{"name", "Of the pool.", KEY_TEXT}};
const KeySet POOL_KEYS = {"a pool", KEY_ROWS(NAME_ROWS), &POOL_DEFAULT_KEYS};

bool pool_entry_read(Context *ctx, const Node *entry, StatedPool *stated)
{
    bool never_joins = text_equal(node_text(node_get(entry, "ready_after")), "never");
    if (never_joins)
        stated->spec.supply = SUPPLY_STALLS;
    return keys_read(ctx, entry, &POOL_KEYS, stated) &&
           (never_joins || field_duration(ctx, entry, "ready_after", &stated->spec.ready_after));
}

bool pool_find(const ClusterReading *reading, const Node *map, size_t *pool)
{
    Context *ctx = reading->ctx;
    const char *name = "";
    Words names = {0};
    if (!field_text(ctx, map, "pool", &name))
        return false;
    for (*pool = 0; *pool < reading->pools.count; ++*pool) {
        if (text_equal(reading->pools.items[*pool].name, name))
            return true;
        LIST_ADD(&ctx->arena, names, reading->pools.items[*pool].name);
    }
    return fail(ctx, node_get(map, "pool")->origin, "there is no pool \"%s\"; %s", name,
                text_suggest(&ctx->arena, name, names.items, names.count));
}

static bool check_bounds(Context *ctx, const Node *entry, const PoolSpec *pool)
{
    const Node *min = node_get(entry, "min"), *max = node_get(entry, "max");
    if (pool->bounds.autoscaled && !max)
        return fail(ctx, entry->origin, "pool %s is autoscaled but has no max; give one",
                    pool->name);
    if (min && max && pool->bounds.min > pool->bounds.max)
        return fail(ctx, min->origin, "pool %s has min %d above max %d; lower min or raise max",
                    pool->name, pool->bounds.min, pool->bounds.max);
    return min || max || node_get(entry, "nodes") ||
           fail(ctx, entry->origin,
                "pool %s has no number of nodes; give `min` and `max`, or `nodes` for a fixed pool",
                pool->name);
}

static bool read_values(Context *ctx, const char *name, const Node *entry, StatedPool *stated)
{
    PoolSpec *pool = &stated->spec;
    *stated = (StatedPool){{.name = name,
                            .bounds.autoscaled = node_get(entry, "min") || node_get(entry, "max"),
                            .nodes = NO_COUNT,
                            .ready_after = USUAL_BOOT,
                            .keeps_size = true},
                           .price = NAN};
    if (!pool_entry_read(ctx, entry, stated) || !check_bounds(ctx, entry, pool))
        return false;
    if (pool->nodes == NO_COUNT)
        pool->nodes = pool->bounds.min;
    if (!node_get(entry, "ready_after") && pool->bounds.autoscaled)
        assume(ctx, "a new node is Ready %s after its order, where its pool gives no ready_after",
               duration_format(&ctx->arena, USUAL_BOOT));
    return true;
}

/* The first pool whose labels the balancer finds alike. */
static int label_class(const ClusterReading *reading, const Node *labels)
{
    for (size_t i = 0; reading->ca->flags.balance_similar && i < reading->pools.count; i++)
        if (labels_alike(labels, reading->shape_labels.items[reading->pools.items[i].first_shape]))
            return (int)i;
    return (int)reading->pools.count;
}

void pool_add(ClusterReading *reading, PoolSpec pool, PoolNotes notes)
{
    const PoolSpec *last =
        reading->pools.count ? &reading->pools.items[reading->pools.count - 1] : NULL;
    pool.first_shape = last ? last->first_shape + last->shape_count : 0;
    pool.shape_count = reading->shapes.count - pool.first_shape;
    LIST_ADD(&reading->ctx->arena, reading->pools, pool);
    LIST_ADD(&reading->ctx->arena, reading->pool_notes, notes);
}

static bool is_nodepool(const ClusterReading *reading, const char *name)
{
    return text_index(name, reading->nodepool_names.items, reading->nodepool_names.count) >= 0;
}

/* An entry may add to a NodePool what its manifest cannot say. */
static bool completes_nodepool(const ClusterReading *reading, const char *name, const Node *entry)
{
    static const char *const KEYS[] = {"name", "background", "daemonsets", "ready_after",
                                       "provider"};
    for (size_t i = 0; i < entry->count; i++)
        if (text_index(entry->entries[i].key, KEYS, LENGTH(KEYS)) < 0)
            return false;
    return is_nodepool(reading, name);
}

/* The pool's own entry, laid over the defaults. */
static const Node *with_defaults(const ClusterReading *reading, const Node *own)
{
    Arena *arena = &reading->ctx->arena;
    Node *entry =
        node_copy(arena, node_merged(arena, node_get(reading->cluster, "pool_defaults"), own));
    entry->origin = own->origin;
    if (!node_get(entry, "ready_after"))
        node_put(arena, entry, "ready_after", node_get(reading->cluster, "node_ready_after"));
    return entry;
}

/* A pool that an event adds is fixed and empty until then. */
static bool open_pool(ClusterReading *reading, PoolSpec pool, PoolNotes notes, NodeShape shape,
                      const Node *labels)
{
    if (pool.bounds.autoscaled && pool.nodes > pool.bounds.max)
        warn(reading->ctx, "pool-above-max", node_get(notes.entry, "nodes")->origin,
             "pool %s starts with %d nodes, above its max of %d; it shrinks only as nodes become "
             "unneeded",
             pool.name, pool.nodes, pool.bounds.max);
    notes.ca.label_class = label_class(reading, labels);
    notes.bounds = pool.bounds;
    notes.nodes = pool.nodes;
    if (notes.added_by) {
        pool.bounds.autoscaled = false;
        pool.nodes = 0;
    }
    if (!shapes_add_in_zones(reading, notes.entry, shape, labels))
        return false;
    pool_add(reading, pool, notes);
    return true;
}

static bool refuse_pool_count(Context *ctx, const Node *pool)
{
    return fail(ctx, pool->origin,
                "more than the limit of %d pools; leave out those that the workloads cannot use",
                MOST_POOLS);
}

static bool add_pool(ClusterReading *reading, const char *name, const Node *own, const Node *event)
{
    Context *ctx = reading->ctx;
    if (reading->pools.count == MOST_POOLS)
        return refuse_pool_count(ctx, own);
    const Node *entry = with_defaults(reading, own);
    PoolNotes notes = {.entry = entry, .added_by = event, .ca.options = reading->ca->flags.pool};
    Node *labels = node_new_map(&ctx->arena, entry->origin);
    StatedPool stated;
    NodeShape shape;
    if (!read_values(ctx, name, entry, &stated) ||
        !shape_read(reading, &stated, entry, &shape, labels) ||
        !taints_read(ctx, node_get(entry, "taints"), &notes.taints) ||
        !flags_read_for_pool(ctx, node_get(entry, "autoscaler"), &notes.ca))
        return false;
    if (reading->karpenter_takes_over && stated.spec.bounds.autoscaled && !event) {
        LIST_ADD(&ctx->arena, reading->replaced,
                 (ReplacedPool){name, entry, shape, stated.spec.ready_after});
        return true;
    }
    if (is_nodepool(reading, name))
        return fail(
            ctx, own->origin,
            "%s is both a NodePool and a pool of the cluster autoscaler, and a pool has one "
            "autoscaler; rename one, or set one against the other with `hpasim compare --vs`",
            name);
    notes.ca.priority = node_get(entry, "priority") ? stated.priority : NO_PRIORITY;
    return open_pool(reading, stated.spec, notes, shape, labels);
}

/* Checks an entry of the scenario's, and notes its name in `taken`. In a map, the key names it. */
static const char *claim_name(Context *ctx, const Entry *entry, Node *taken)
{
    const Node *pool = entry->value;
    const char *name = entry->key;
    if (!keys_check(ctx, pool, &POOL_KEYS) || !field_text(ctx, pool, "name", &name))
        return NULL;
    if (!name || !*name || pool->kind != NODE_MAP)
        fail(ctx, entry->origin,
             "the pool has no name or no settings; write it as {name: general, "
             "min: 1, max: 10, cpu: 4, memory: 16Gi}");
    else if (node_get(taken, name))
        fail(ctx, entry->origin, "there is already a pool %s; give this one another name", name);
    else {
        node_put(&ctx->arena, taken, name, pool);
        return name;
    }
    return NULL;
}

/* Manifests leave these two things unsaid. `own` is what the scenario adds to them, or null. */
static void note_assumptions(Context *ctx, const char *name, const Node *entry, const Node *own)
{
    if (node_get(entry, "cpu") && !node_get(own, "cpu") && !node_get(entry, "capacity"))
        assume(ctx, "pods may use the whole machine in pool %s (its `cpu` and `memory`)", name);
    if (node_get(entry, "capacity") && !node_get(own, "capacity") && !node_get(entry, "max"))
        assume(ctx,
               "pool %s keeps the nodes that it has; give it a `min` and `max` under "
               "cluster.pools to autoscale it",
               name);
}

/* It goes on past a faulty pool, so that one run names all those that lack a size. */
static bool read_first_pools(ClusterReading *reading, Node *entries)
{
    Context *ctx = reading->ctx;
    const Node *stated = node_get(reading->cluster, "pools");
    if (!node_is(stated, NODE_MAP) || node_text(node_get(stated, "name")))
        stated = field_items(&ctx->arena, reading->cluster, "pools");
    Node *taken = node_new_map(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < stated->count; i++) {
        const char *name = claim_name(ctx, &stated->entries[i], taken);
        if (!name)
            return false;
        declared_add(&ctx->arena, entries, name, node_item(stated, i));
    }
    if (entries->count > MOST_POOLS)
        return refuse_pool_count(ctx, node_item(entries, MOST_POOLS));
    bool is_read = true;
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->entries[i].key;
        if (completes_nodepool(reading, name, node_item(entries, i)))
            node_put_entry(&ctx->arena, reading->nodepool_entries, entries->entries[i]);
        else
            is_read &= add_pool(reading, name, node_item(entries, i), NULL);
        note_assumptions(ctx, name, node_item(entries, i), node_get(taken, name));
    }
    return is_read;
}

static bool read_added_pools(ClusterReading *reading, Node *taken)
{
    const Node *events = field_items(&reading->ctx->arena, reading->inputs->scenario, "events");
    for (size_t i = 0; i < events->count; i++) {
        const Node *event = node_item(events, i), *pool = node_get(event, "add_pool");
        if (!pool)
            continue;
        const char *name = claim_name(reading->ctx, &(Entry){NULL, pool->origin, pool}, taken);
        if (!name || !add_pool(reading, name, pool, event))
            return false;
    }
    return true;
}

bool pools_read(ClusterReading *reading)
{
    Context *ctx = reading->ctx;
    Node *entries = declared_pools(ctx, &reading->catalog);
    reading->nodepool_entries = node_new_map(&ctx->arena, NOWHERE);
    if (!entries ||
        !keys_check(ctx, node_get(reading->cluster, "pool_defaults"), &POOL_DEFAULT_KEYS) ||
        !read_first_pools(reading, entries) || !read_added_pools(reading, entries))
        return false;
    Origin origin = reading->cluster ? reading->cluster->origin : NOWHERE;
    int64_t nodes = 0;
    for (size_t i = 0; i < reading->pools.count; i++)
        nodes += reading->pools.items[i].nodes;
    if (reading->pools.count + reading->nodepool_names.count == 0 && reading->cluster)
        return fail(ctx, origin,
                    "the cluster has no pool; list them under `pools`, or their manifests under "
                    "`manifests`");
    if (nodes > MOST_NODES)
        return fail(ctx, origin,
                    "the pools start with more than the limit of %d nodes; simulate a "
                    "part of the cluster",
                    MOST_NODES);
    return true;
}
