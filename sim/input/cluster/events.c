/* The entries of `events` that change a pool. */
#include "sim/base/limits.h"
#include "sim/input/cluster/read.h"
#include "sim/input/cluster/reading.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/event_fields.h"

#include <stdlib.h>

static const char *const CHANGES[] = {"min",   "max",        "autoscaled",
                                      "nodes", "lose_nodes", "provider"};

typedef struct {
    const Node *node;
    size_t position; /* among the entries */
    Seconds at;
    bool is_ending; /* of an entry with `for` */
    size_t pool;
} Occasion;

/* A pool as the events so far have left it. */
typedef struct {
    bool exists, has_max;
    PoolBounds bounds;
} PoolSoFar;

typedef struct {
    ClusterReading *reading;
    PoolSoFar *pools;
    LIST(Occasion) occasions;
    LIST(PoolEvent) events;
} Timetable;

bool cluster_owns_event(const Node *event)
{
    return node_entry(event, "pool") || node_entry(event, "add_pool") ||
           node_entry(event, "lose_nodes");
}

static bool find_pool(const ClusterReading *reading, const Node *event, size_t *pool)
{
    static const char *const KEYS[] = {"pool",  "min",        "max",     "autoscaled",
                                       "nodes", "lose_nodes", "provider"};
    static const char *const ADDING[] = {"add_pool"};
    Context *ctx = reading->ctx;
    for (*pool = 0; *pool < reading->pools.count; ++*pool)
        if (reading->pool_notes.items[*pool].added_by == event)
            return event_check_keys(ctx, event, ADDING, LENGTH(ADDING));
    if (!event_check_keys(ctx, event, KEYS, LENGTH(KEYS)) ||
        !field_require(ctx, event, "pool", "name the pool that the event changes") ||
        !pool_find(reading, event, pool))
        return false;
    for (size_t i = 0; i < LENGTH(CHANGES); i++)
        if (node_get(event, CHANGES[i]))
            return true;
    return fail(ctx, event->origin,
                "the event changes nothing; give min and max, autoscaled, nodes, lose_nodes or "
                "provider");
}

static bool list_occasions(Timetable *table, const Node *event, size_t position)
{
    const ClusterReading *reading = table->reading;
    Occasion occasion = {event, position};
    Seconds until = NEVER;
    if (!find_pool(reading, event, &occasion.pool) ||
        !event_read_time(reading->ctx, reading->scenario, event, &occasion.at,
                         node_get(event, "provider") ? &until : NULL))
        return false;
    LIST_ADD(&reading->ctx->arena, table->occasions, occasion);
    if (until != NEVER)
        LIST_ADD(&reading->ctx->arena, table->occasions,
                 (Occasion){event, position, until, true, occasion.pool});
    return true;
}

static int compare_occasions(const void *left, const void *right)
{
    const Occasion *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return a->is_ending - b->is_ending;
}

static void add_event(Timetable *table, const Occasion *occasion, PoolEvent event)
{
    event.at = occasion->at;
    event.pool = occasion->pool;
    LIST_ADD(&table->reading->ctx->arena, table->events, event);
}

/* Giving a bound turns autoscaling on. A bound that is left out stays as it was. */
static bool change_bounds(Timetable *table, const Occasion *occasion)
{
    Context *ctx = table->reading->ctx;
    const Node *event = occasion->node;
    PoolSoFar *pool = &table->pools[occasion->pool];
    const char *name = table->reading->pools.items[occasion->pool].name;
    if (!node_get(event, "min") && !node_get(event, "max") && !node_get(event, "autoscaled"))
        return true;
    pool->bounds.autoscaled = true;
    pool->has_max |= node_get(event, "max") != NULL;
    if (!field_count(ctx, event, "min", 0, MOST_NODES, &pool->bounds.min) ||
        !field_count(ctx, event, "max", 0, MOST_NODES, &pool->bounds.max) ||
        !field_bool(ctx, event, "autoscaled", &pool->bounds.autoscaled))
        return false;
    if (pool->bounds.autoscaled && !pool->has_max)
        return fail(ctx, event->origin, "pool %s would be autoscaled without a max; give one",
                    name);
    if (pool->has_max && pool->bounds.min > pool->bounds.max)
        return fail(ctx, event->origin,
                    "pool %s would have min %d above max %d; lower min or raise max", name,
                    pool->bounds.min, pool->bounds.max);
    add_event(table, occasion, (PoolEvent){.kind = POOL_EVENT_BOUNDS, .bounds = pool->bounds});
    return true;
}

static bool change_nodes(Timetable *table, const Occasion *occasion, const char *key,
                         PoolEventKind kind)
{
    Count count = NO_COUNT;
    if (!field_count(table->reading->ctx, occasion->node, key, 0, MOST_NODES, &count))
        return false;
    if (count != NO_COUNT)
        add_event(table, occasion, (PoolEvent){.kind = kind, .count = count});
    return true;
}

static bool read_occasion(Timetable *table, const Occasion *occasion)
{
    Context *ctx = table->reading->ctx;
    const PoolSpec *spec = &table->reading->pools.items[occasion->pool];
    const PoolNotes *notes = &table->reading->pool_notes.items[occasion->pool];
    PoolEvent supply = {.kind = POOL_EVENT_SUPPLY, .supply = spec->supply};
    if (occasion->node == notes->added_by) {
        table->pools[occasion->pool].exists = true;
        add_event(
            table, occasion,
            (PoolEvent){.kind = POOL_EVENT_ADD, .bounds = notes->bounds, .count = notes->nodes});
        return true;
    }
    if (!table->pools[occasion->pool].exists)
        return fail(ctx, occasion->node->origin,
                    "pool %s has not been added by then; move this event after its add_pool",
                    spec->name);
    if (!occasion->is_ending && !supply_read(ctx, occasion->node, &supply.supply))
        return false;
    if (node_get(occasion->node, "provider"))
        add_event(table, occasion, supply);
    return occasion->is_ending || (change_bounds(table, occasion) &&
                                   change_nodes(table, occasion, "nodes", POOL_EVENT_RESIZE) &&
                                   change_nodes(table, occasion, "lose_nodes", POOL_EVENT_LOSE));
}

bool pool_events_read(ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    Timetable table = {reading, ARENA_ARRAY(arena, PoolSoFar, reading->pools.count)};
    for (size_t i = 0; i < reading->pools.count; i++) {
        const PoolNotes *notes = &reading->pool_notes.items[i];
        table.pools[i] =
            (PoolSoFar){!notes->added_by, node_get(notes->entry, "max") != NULL, notes->bounds};
    }
    const Node *events = field_items(arena, reading->inputs->scenario, "events");
    for (size_t i = 0; i < events->count; i++)
        if (cluster_owns_event(node_item(events, i)) &&
            !list_occasions(&table, node_item(events, i), i))
            return false;
    if (table.occasions.count > 0)
        qsort(table.occasions.items, table.occasions.count, sizeof(Occasion), compare_occasions);
    for (size_t i = 0; i < table.occasions.count; i++)
        if (!read_occasion(&table, &table.occasions.items[i]))
            return false;
    reading->plan->events = table.events.items;
    reading->plan->event_count = table.events.count;
    return true;
}
