/* The entries of `events` that change a pool or take out a zone. */
#include "sim/base/limits.h"
#include "sim/input/cluster/reading.h"
#include "sim/input/document/field.h"

/* What an event says of a pool. */
typedef struct {
    PoolBounds bounds;
    Count nodes, lost; /* or NO_COUNT */
    Supply supply;
} PoolChange;

static const Key CHANGE_ROWS[] = {
    {"min", "The pool's new minimum.", AS_COUNT(PoolChange, bounds.min), .most = MOST_NODES},
    {"max", "The pool's new maximum.", AS_COUNT(PoolChange, bounds.max), .most = MOST_NODES},
    {"autoscaled", "Whether the autoscaler acts on the pool from now on.",
     AS_BOOL(PoolChange, bounds.autoscaled)},
    {"nodes", "Resizes the pool by hand.", AS_COUNT(PoolChange, nodes), .most = MOST_NODES},
    {"lose_nodes", "So many nodes vanish with their pods.", AS_COUNT(PoolChange, lost),
     .most = MOST_NODES},
    {"provider", "What the cloud does with an order.", AS_CHOICE(PoolChange, supply, SUPPLY_NAMES)},
};
const KeySet POOL_CHANGE_KEYS = {"an event", KEY_ROWS(CHANGE_ROWS)};

static const Key OUTAGE_ROWS[] = {
    {"nodes_deleted_after",
     "When the API server stops listing the lost nodes. Without this: when the zone is back.",
     KEY_DURATION},
};
const KeySet ZONE_OUTAGE_KEYS = {"an event", KEY_ROWS(OUTAGE_ROWS)};

typedef struct {
    const Node *node;
    Seconds at;
    bool is_ending; /* of an entry with `for` */
    size_t pool;
} EventMoment;

/* A pool as the events so far have left it. */
typedef struct {
    bool exists, has_max;
    PoolBounds bounds;
} PoolSoFar;

typedef struct {
    ClusterReading *reading;
    PoolSoFar *pools;
    int *outages; /* under way, by zone */
    LIST(PoolEvent) events;
} PoolHistory;

static bool find_pool(const ClusterReading *reading, const Node *event, size_t *pool)
{
    Context *ctx = reading->ctx;
    for (*pool = 0; *pool < reading->pools.count; ++*pool)
        if (reading->pool_notes.items[*pool].added_by == event)
            return true;
    if (!pool_find(reading, event, pool))
        return false;
    if (node_get(event, "for") && !node_get(event, "provider"))
        return fail(ctx, node_get(event, "for")->origin,
                    "this event happens at one moment; remove `for`");
    for (size_t i = 0; i < LENGTH(CHANGE_ROWS); i++)
        if (node_get(event, CHANGE_ROWS[i].name))
            return true;
    return fail(ctx, event->origin,
                "the event changes nothing; give min and max, autoscaled, nodes, lose_nodes or "
                "provider");
}

/* Keeps the events in order of time. */
static void insert_event(PoolHistory *history, PoolEvent event)
{
    LIST_ADD(&history->reading->ctx->arena, history->events, event);
    size_t at = history->events.count - 1;
    for (; at > 0 && history->events.items[at - 1].at > event.at; at--)
        history->events.items[at] = history->events.items[at - 1];
    history->events.items[at] = event;
}

static void add_event(PoolHistory *history, const EventMoment *moment, PoolEvent event)
{
    event.at = moment->at;
    event.pool = moment->pool;
    insert_event(history, event);
}

static bool change_bounds(PoolHistory *history, const EventMoment *moment, PoolBounds bounds)
{
    Context *ctx = history->reading->ctx;
    const Node *event = moment->node;
    PoolSoFar *pool = &history->pools[moment->pool];
    const char *name = history->reading->pools.items[moment->pool].name;
    if (!node_get(event, "min") && !node_get(event, "max") && !node_get(event, "autoscaled"))
        return true;
    pool->bounds = bounds;
    pool->has_max |= node_get(event, "max") != NULL;
    if (pool->bounds.autoscaled && !pool->has_max)
        return fail(ctx, event->origin, "pool %s would be autoscaled without a max; give one",
                    name);
    if (pool->has_max && pool->bounds.min > pool->bounds.max)
        return fail(ctx, event->origin,
                    "pool %s would have min %d above max %d; lower min or raise max", name,
                    pool->bounds.min, pool->bounds.max);
    add_event(history, moment, (PoolEvent){.kind = POOL_EVENT_BOUNDS, .bounds = pool->bounds});
    return true;
}

/* Giving a bound turns autoscaling on. A bound that is left out stays as it was. */
static bool change_pool(PoolHistory *history, const EventMoment *moment)
{
    PoolChange change = {history->pools[moment->pool].bounds, NO_COUNT, NO_COUNT};
    change.bounds.autoscaled = true;
    for (size_t i = 0; i < LENGTH(CHANGE_ROWS); i++)
        if (!key_read(history->reading->ctx, moment->node, &CHANGE_ROWS[i], &change))
            return false;
    if (node_get(moment->node, "provider"))
        add_event(history, moment, (PoolEvent){.kind = POOL_EVENT_SUPPLY, .supply = change.supply});
    if (!change_bounds(history, moment, change.bounds))
        return false;
    if (change.nodes != NO_COUNT)
        add_event(history, moment, (PoolEvent){.kind = POOL_EVENT_RESIZE, .count = change.nodes});
    if (change.lost != NO_COUNT)
        add_event(history, moment, (PoolEvent){.kind = POOL_EVENT_LOSE, .count = change.lost});
    return true;
}

static bool read_moment(PoolHistory *history, const EventMoment *moment)
{
    Context *ctx = history->reading->ctx;
    const PoolSpec *spec = &history->reading->pools.items[moment->pool];
    const PoolNotes *notes = &history->reading->pool_notes.items[moment->pool];
    if (moment->node == notes->added_by) {
        history->pools[moment->pool].exists = true;
        add_event(
            history, moment,
            (PoolEvent){.kind = POOL_EVENT_ADD, .bounds = notes->bounds, .count = notes->nodes});
        return true;
    }
    if (!history->pools[moment->pool].exists)
        return fail(ctx, moment->node->origin,
                    "pool %s has not been added by then; move this event after its add_pool",
                    spec->name);
    if (!moment->is_ending)
        return change_pool(history, moment);
    add_event(history, moment, (PoolEvent){.kind = POOL_EVENT_SUPPLY, .supply = spec->supply});
    return true;
}

static bool find_zone(const ClusterReading *reading, const Node *event, Domain *zone)
{
    Context *ctx = reading->ctx;
    const Words *zones = &reading->zones;
    const char *name = "";
    if (!field_text(ctx, event, "zone_outage", &name))
        return false;
    *zone = 1 + text_index(name, zones->items, zones->count);
    return *zone != NO_DOMAIN ||
           fail(ctx, node_get(event, "zone_outage")->origin, "no pool is in a zone \"%s\"; %s",
                name,
                zones->count ? text_suggest(&ctx->arena, name, zones->items, zones->count)
                             : "give the pools `zones`");
}

/* Outages of one zone that overlap are one outage. */
static bool read_outage(PoolHistory *history, const EventMoment *moment)
{
    const ClusterReading *reading = history->reading;
    Seconds length = NEVER, deleted_after = NEVER;
    Domain zone;
    if (!find_zone(reading, moment->node, &zone) ||
        !field_duration(reading->ctx, moment->node, "for", &length) ||
        !field_duration(reading->ctx, moment->node, "nodes_deleted_after", &deleted_after))
        return false;
    if (moment->is_ending) {
        if (--history->outages[zone] == 0)
            insert_event(history, (PoolEvent){moment->at, ZONE_EVENT_BACK, .zone = zone});
        return true;
    }
    if (history->outages[zone]++ == 0)
        insert_event(history, (PoolEvent){moment->at, ZONE_EVENT_OUT, .zone = zone});
    if (deleted_after < length)
        insert_event(history, (PoolEvent){moment->at + deleted_after, ZONE_EVENT_NODES_DELETED,
                                          .zone = zone});
    for (size_t i = 0; deleted_after == NEVER && i < reading->kinds.count; i++)
        if (reading->kinds.items[i].has_hard_spread)
            assume(reading->ctx, "the nodes of a zone that is out stay listed, and so count for "
                                 "topology spread, until it is back (nodes_deleted_after)");
    return true;
}

bool pool_events_read(ClusterReading *reading, const Timetable *timetable)
{
    Arena *arena = &reading->ctx->arena;
    PoolHistory history = {reading, ARENA_ARRAY(arena, PoolSoFar, reading->pools.count),
                           ARENA_ARRAY(arena, int, reading->zones.count + 1)};
    for (size_t i = 0; i < reading->pools.count; i++) {
        const PoolNotes *notes = &reading->pool_notes.items[i];
        history.pools[i] =
            (PoolSoFar){!notes->added_by, node_get(notes->entry, "max") != NULL, notes->bounds};
    }
    for (size_t i = 0; i < timetable->occurrences.count; i++) {
        const Occurrence *occurrence = &timetable->occurrences.items[i];
        const EventEntry *entry = &timetable->entries.items[occurrence->entry];
        EventMoment moment = {entry->node, occurrence->at, occurrence->is_ending};
        if (entry->type->subject != ON_POOL)
            continue;
        bool read =
            entry->type->begins == ZONE_EVENT_OUT
                ? read_outage(&history, &moment)
                : find_pool(reading, entry->node, &moment.pool) && read_moment(&history, &moment);
        if (!read)
            return false;
    }
    reading->plan->events = history.events.items;
    reading->plan->event_count = history.events.count;
    return true;
}
