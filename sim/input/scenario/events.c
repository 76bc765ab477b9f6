#include "sim/input/scenario/events.h"

#include "sim/base/text.h"
#include "sim/input/cluster/read.h"
#include "sim/input/deploy/read.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/event_fields.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/metrics.h"

#include <stdlib.h>

typedef struct {
    Context *ctx;
    Inputs *inputs;
    const Node *node;  /* the event */
    const Node *value; /* of its action */
    Draft *draft;
} Reading;

static bool read_replicas(const Reading *reading, Event *event)
{
    return field_count(reading->ctx, reading->node, "replicas", 0, INT32_MAX, &event->replicas);
}

static bool require_hpa(const Reading *reading, const char *action)
{
    return reading->draft->workload->autoscaler.hpa ||
           fail(reading->ctx, reading->value->origin,
                "`%s` acts on an HPA, and %s has none; remove the event", action,
                reading->draft->input->name);
}

static const Source *applied_source(const Reading *reading, const Catalog *catalog)
{
    const Source *own = &reading->draft->input->source;
    const Source *source = source_find(&catalog->sources, own->identity);
    for (size_t i = 0; i < catalog->sources.count && !source; i++)
        if (catalog->sources.count == 1 || text_equal(catalog->sources.items[i].name, own->name))
            source = &catalog->sources.items[i];
    if (!source)
        fail(reading->ctx, reading->value->origin,
             "%s holds no autoscaler for %s; name the file with its new HPA", reading->value->text,
             own->name);
    return source;
}

static bool read_apply(const Reading *reading, Event *event)
{
    Context *ctx = reading->ctx;
    const char *path = NULL;
    Catalog catalog = {0};
    if (!require_hpa(reading, "apply") || !field_text(ctx, reading->node, "apply", &path))
        return false;
    path = field_path(&ctx->arena, reading->value);
    LIST_ADD(&ctx->arena, reading->inputs->files, path);
    if (!catalog_add_file(ctx, &catalog, path, reading->value->origin))
        return false;

    Translation translation = {0};
    const Source *source = applied_source(reading, &catalog);
    if (!source ||
        !source->dialect->translate(ctx, source, reading->draft->input->settings, &translation))
        return false;
    const Autoscaler *before = &reading->draft->workload->autoscaler,
                     *after = &translation.autoscaler;
    if (!after->hpa || after->keda || before->keda)
        return fail(ctx, reading->value->origin,
                    "`apply` can only replace one HPA with another; compare the two files with "
                    "`hpasim compare --vs` instead");
    const Node *target = catalog_target(&catalog, &translation);
    if (target &&
        !node_equal(catalog_pod_template(&catalog, target), reading->draft->resolved->template))
        warn(ctx, "applied-pods-ignored", reading->value->origin,
             "%s also changes the pods, but only its HPA is applied; add a `deploy` event for a "
             "rollout",
             reading->value->text);

    Autoscaler *autoscaler = ARENA_NEW(&ctx->arena, Autoscaler);
    event->autoscaler = autoscaler;
    return metrics_bind(reading->draft, &translation, autoscaler);
}

static bool read_outage(const Reading *reading, Event *event)
{
    const char *name = "";
    if (!field_text(reading->ctx, reading->node, "metric_outage", &name))
        return false;
    const Draft *draft = reading->draft;
    Words names = {0};
    for (size_t i = 0; i < draft->models.count; i++)
        LIST_ADD(&reading->ctx->arena, names, draft->models.items[i].name);
    int index = text_index(name, names.items, names.count);
    event->metric = (size_t)index;
    return index >= 0 || fail(reading->ctx, reading->value->origin, "%s reads no metric \"%s\"; %s",
                              draft->input->name, name,
                              text_suggest(&reading->ctx->arena, name, names.items, names.count));
}

static bool read_pause(const Reading *reading, Event *event)
{
    static const char *const DIRECTIONS[] = {"both", "down"};
    int direction = 0;
    bool is_true = node_is(reading->value, NODE_BOOL) && reading->value->number > 0;
    if (!is_true && !field_choice(reading->ctx, reading->node, "pause", DIRECTIONS,
                                  LENGTH(DIRECTIONS), &direction))
        return false;
    event->pause = direction == 0 ? PAUSE_BOTH : PAUSE_DOWN;
    assume(reading->ctx,
           "pausing the autoscaler is hypothetical: no controller offers it. It keeps "
           "syncing, and drops the changes");
    return true;
}

static bool read_restart(const Reading *reading, Event *event)
{
    (void)event;
    if (!node_is(reading->value, NODE_BOOL) || reading->value->number == 0)
        return fail(reading->ctx, reading->value->origin,
                    "write `restart_controller: true`, or remove the event");
    return require_hpa(reading, "restart_controller");
}

/* An action that lasts is two events. `apply` is read first, since it can add metrics. */
static const struct Action {
    const char *key;
    EventKind begins, ends;
    bool (*read)(const Reading *reading, Event *event);
} ACTIONS[] = {
    {"apply", EVENT_APPLY, EVENT_APPLY, read_apply},
    {"replicas", EVENT_REPLICAS, EVENT_REPLICAS, read_replicas},
    {"metric_outage", EVENT_OUTAGE_BEGINS, EVENT_OUTAGE_ENDS, read_outage},
    {"pause", EVENT_PAUSE_BEGINS, EVENT_PAUSE_ENDS, read_pause},
    {"restart_controller", EVENT_RESTART, EVENT_RESTART, read_restart},
};

/* An event, and its place in the file, which orders those of one second. */
typedef struct {
    Event event;
    size_t position;
} Listed;

typedef LIST(Listed) Listing;

static const struct Action *action_of(Context *ctx, const Node *node)
{
    if (!event_check_keys(ctx, node, EVENT_ACTIONS.names, EVENT_ACTIONS.count))
        return NULL;
    const struct Action *found = NULL;
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(ACTIONS); i++) {
        if (node_get(node, ACTIONS[i].key)) {
            found = &ACTIONS[i];
            count++;
        }
    }
    if (count != 1)
        fail(ctx, node->origin, "an event does one thing; give it one of %s",
             text_join(&ctx->arena, EVENT_ACTIONS.names, EVENT_ACTIONS.count, " or "));
    return count == 1 ? found : NULL;
}

static bool read_event(Reading reading, const struct Action *action, Draft *drafts, size_t position,
                       Listing *listing)
{
    Event event = {.kind = action->begins};
    Seconds until = NEVER;
    if (!event_read_time(reading.ctx, drafts->scenario, reading.node, &event.at,
                         action->ends != action->begins ? &until : NULL) ||
        !event_read_workload(reading.ctx, reading.inputs, reading.node, &event.workload))
        return false;
    reading.value = node_get(reading.node, action->key);
    reading.draft = &drafts[event.workload];
    if (!action->read(&reading, &event))
        return false;

    LIST_ADD(&reading.ctx->arena, *listing, (Listed){event, 2 * position});
    event.kind = action->ends;
    event.at = until;
    if (until != NEVER)
        LIST_ADD(&reading.ctx->arena, *listing, (Listed){event, 2 * position + 1});
    return true;
}

static int in_order(const void *a, const void *b)
{
    const Listed *left = a, *right = b;
    if (left->event.at != right->event.at)
        return left->event.at < right->event.at ? -1 : 1;
    return (left->position > right->position) - (left->position < right->position);
}

bool events_read(Context *ctx, Inputs *inputs, Draft *drafts, Scenario *scenario)
{
    const Node *nodes = field_items(&ctx->arena, inputs->scenario, "events");
    Listing listing = {0};
    for (int applies = 1; applies >= 0; applies--) {
        for (size_t i = 0; i < node_count(nodes); i++) {
            Reading reading = {.ctx = ctx, .inputs = inputs, .node = node_item(nodes, i)};
            if (cluster_owns_event(reading.node) || deploy_owns_event(reading.node))
                continue;
            const struct Action *action = action_of(ctx, reading.node);
            if (!action || ((action->begins == EVENT_APPLY) == applies &&
                            !read_event(reading, action, drafts, i, &listing)))
                return false;
        }
    }
    if (listing.count > 0)
        qsort(listing.items, listing.count, sizeof *listing.items, in_order);

    Event *events = ARENA_ARRAY(&ctx->arena, Event, listing.count);
    for (size_t i = 0; i < listing.count; i++)
        events[i] = listing.items[i].event;
    scenario->events = events;
    scenario->event_count = listing.count;
    return true;
}
