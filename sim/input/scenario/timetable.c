#include "sim/input/scenario/timetable.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/cluster/read.h"
#include "sim/input/deploy/settings.h"
#include "sim/input/document/field.h"

#include <stdlib.h>

static const KeySet NO_KEYS = {"the event"};

/* An event that is over at once. */
#define ONCE(kind) kind, kind

const EventType EVENT_TYPES[] = {
    {{"replicas", "Sets the count, as `kubectl scale` does.", AS_COUNT(Event, replicas)},
     ON_WORKLOAD,
     ONCE(EVENT_REPLICAS)},
    {{"apply", "A file with a new version of the HPA.", KEY_TEXT}, ON_WORKLOAD, ONCE(EVENT_APPLY)},
    {{"metric_outage", "The metric that cannot be read.", KEY_TEXT},
     ON_WORKLOAD,
     EVENT_OUTAGE_BEGINS,
     EVENT_OUTAGE_ENDS},
    {{"pause", "Which of the autoscaler's changes are dropped: both, or down.", KEY_ANY},
     ON_WORKLOAD,
     EVENT_PAUSE_BEGINS,
     EVENT_PAUSE_ENDS},
    {{"restart_controller", "The HPA controller forgets its history.", KEY_BOOL},
     ON_WORKLOAD,
     ONCE(EVENT_RESTART)},
    {{"unready", "How many Ready pods, or what percentage, fail their readiness probe.", KEY_TEXT},
     ON_WORKLOAD,
     EVENT_UNREADY,
     EVENT_RECOVERY},
    {{"crash", "How many Ready pods, or what percentage, crash.", KEY_TEXT},
     ON_WORKLOAD,
     EVENT_CRASH,
     EVENT_RECOVERY},

    {{"deploy", "Rolls out a new version.", SECTION(DEPLOY_KEYS)}, ON_ROLLOUT, ONCE(ACTION_DEPLOY)},
    {{"promote", "Moves a paused canary on.", SECTION(PROMOTE_KEYS)},
     ON_ROLLOUT,
     ONCE(ACTION_PROMOTE)},
    {{"abort", "Gives up a canary.", SECTION(NO_KEYS)}, ON_ROLLOUT, ONCE(ACTION_ABORT)},
    {{"pause_rollout", "Sets spec.paused.", SECTION(NO_KEYS)},
     ON_ROLLOUT,
     ACTION_PAUSE,
     ACTION_RESUME},

    {{"pool", "The pool that the event changes.", KEY_TEXT,
      .missing = "name the pool that the event changes"},
     ON_POOL,
     POOL_EVENT_BOUNDS,
     POOL_EVENT_SUPPLY,
     &POOL_CHANGE_KEYS},
    {{"add_pool", "A pool that is made in mid-run.", SECTION(POOL_KEYS)},
     ON_POOL,
     ONCE(POOL_EVENT_ADD)},
    {{"zone_outage", "The zone whose nodes are lost, and where no machine starts.", KEY_TEXT,
      .missing = "name the zone that is out"},
     ON_POOL,
     ZONE_EVENT_OUT,
     ZONE_EVENT_BACK,
     &ZONE_OUTAGE_KEYS},
};
const size_t EVENT_TYPE_COUNT = LENGTH(EVENT_TYPES);

typedef struct {
    const Node *at, *workload;
    Seconds length, every;
} Timing;

static const Key COMMON_ROWS[] = {
    {"name", "What reports call the event.", KEY_TEXT},
    {"at", "A duration from the start, or a date.", AS_NODE(Timing, at),
     .missing = "say when it happens, as in `at: 2h`"},
    {"for", "How long it lasts. Without this: until the end.", AS_DURATION(Timing, length)},
    {"every", "Repeats it at this interval until the end.", AS_DURATION(Timing, every), .least = 1},
    {"workload", "Whom it is for, where there are several.", AS_NODE(Timing, workload)},
};
const KeySet EVENT_KEYS = {"an event", KEY_ROWS(COMMON_ROWS)};

const EventType *event_type(const Node *entry)
{
    for (const EventType *type = EVENT_TYPES; type < EVENT_TYPES + EVENT_TYPE_COUNT; type++)
        if (node_entry(entry, type->key.name))
            return type;
    for (const EventType *type = EVENT_TYPES; type < EVENT_TYPES + EVENT_TYPE_COUNT; type++)
        for (size_t i = 0; type->with && node_is(entry, NODE_MAP) && i < entry->count; i++)
            if (keys_contain(type->with, entry->entries[i].key))
                return type;
    return NULL;
}

/* Reports an entry that has no action, or several. */
static bool check_action(Context *ctx, const Node *node, const EventType *type)
{
    Words names = {0};
    size_t count = 0;
    for (size_t i = 0; i < EVENT_TYPE_COUNT; i++) {
        const Key *key = &EVENT_TYPES[i].key;
        LIST_ADD(&ctx->arena, names, key->name);
        count += node_get(node, key->name) || (key->section && node_entry(node, key->name));
    }
    if (count == 1 || (count == 0 && type && type->key.missing))
        return true;
    for (size_t i = 0; i < EVENT_KEYS.count; i++)
        LIST_ADD(&ctx->arena, names, EVENT_KEYS.keys[i].name);
    return (type || field_check_keys(ctx, node, EVENT_KEYS.where, names.items, names.count)) &&
           fail(ctx, node->origin, "an event does one thing; give it one of %s",
                text_join(&ctx->arena, names.items, EVENT_TYPE_COUNT, " or "));
}

static bool read_timing(Context *ctx, const EventEntry *entry, Timing *timing)
{
    const EventType *type = entry->type;

    /* The type's own keys are only checked here, since their rows name members of other structs. */
    LIST(Key) own = {0};
    for (const Key *key = &type->key; key; key = keys_at(type->with, own.count - 1)) {
        LIST_ADD(&ctx->arena, own, *key);
        own.items[own.count - 1].place = 0;
    }
    const KeySet common = {EVENT_KEYS.where, EVENT_KEYS.keys, EVENT_KEYS.count};
    if (!keys_read(ctx, entry->node, &(KeySet){EVENT_KEYS.where, own.items, own.count, &common},
                   timing))
        return false;
    bool needs_end = type->subject != ON_POOL && type->begins != type->ends;
    if (timing->every != NEVER &&
        (timing->length == NEVER ? needs_end : timing->length > timing->every))
        return fail(ctx, node_get(entry->node, "every")->origin,
                    "the event would begin again before it is over; give it a `for` of at most its "
                    "`every`");
    return timing->length == NEVER || type->begins != type->ends ||
           fail(ctx, node_get(entry->node, "for")->origin,
                "this event happens at one moment; remove `for`");
}

static bool find_workload(Context *ctx, const Inputs *inputs, const Node *name, EventEntry *entry)
{
    if (name)
        return inputs_find_workload(ctx, inputs, name->text, name->origin, &entry->workload);
    entry->workload = entry->type->subject == ON_WORKLOAD ? 0 : EVERY_WORKLOAD;
    return entry->workload == EVERY_WORKLOAD || inputs->workload_count == 1 ||
           fail(ctx, entry->node->origin,
                "the event does not say which workload it is for; add `workload: %s`",
                inputs->workloads[0].name);
}

static bool add_occurrences(Context *ctx, const Scenario *scenario, const Timing *timing,
                            Timetable *timetable)
{
    Seconds at;
    size_t entry = timetable->entries.count;
    if (!trace_parse_moment(ctx, scenario->trace, timing->at->text, timing->at->origin, &at))
        return false;
    if (at >= scenario->duration)
        warn(ctx, "event-after-end", timing->at->origin,
             "the event at %s never happens, as the run ends at %s; move it, or set `duration`",
             timing->at->text, duration_format(&ctx->arena, scenario->duration));
    Seconds times = at < scenario->duration ? (scenario->duration - at - 1) / timing->every + 1 : 1;
    if (times + (Seconds)timetable->occurrences.count > MOST_EVENTS)
        return fail(ctx, timing->at->origin,
                    "with this one repeating, the run passes the limit of %s; repeat it less often",
                    format_count(&ctx->arena, MOST_EVENTS, "event"));
    for (; times > 0; times--, at += timing->every) {
        Seconds until = timing->length == NEVER ? NEVER : at + timing->length;
        LIST_ADD(&ctx->arena, timetable->occurrences, (Occurrence){at, until, entry});
        if (until != NEVER)
            LIST_ADD(&ctx->arena, timetable->occurrences,
                     (Occurrence){until, until, entry, .is_ending = true});
    }
    return true;
}

static int in_order(const void *left, const void *right)
{
    const Occurrence *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (a->entry != b->entry)
        return a->entry < b->entry ? -1 : 1;
    if (a->until != b->until)
        return a->until < b->until ? -1 : 1;
    return a->is_ending - b->is_ending;
}

bool timetable_read(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                    Timetable *timetable)
{
    const Node *nodes = field_items(&ctx->arena, inputs->scenario, "events");
    *timetable = (Timetable){0};
    for (size_t i = 0; i < node_count(nodes); i++) {
        EventEntry entry = {event_type(node_item(nodes, i)), node_item(nodes, i)};
        Timing timing = {.length = NEVER, .every = NEVER};
        if (!check_action(ctx, entry.node, entry.type) || !entry.type ||
            !read_timing(ctx, &entry, &timing) ||
            !add_occurrences(ctx, scenario, &timing, timetable) ||
            !find_workload(ctx, inputs, timing.workload, &entry))
            return false;
        LIST_ADD(&ctx->arena, timetable->entries, entry);
    }
    if (timetable->occurrences.count > 0)
        qsort(timetable->occurrences.items, timetable->occurrences.count, sizeof(Occurrence),
              in_order);
    return true;
}
