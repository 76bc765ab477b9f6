#include "sim/input/scenario/events.h"

#include "sim/base/text.h"
#include "sim/input/deploy/settings.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/metrics.h"
#include "sim/scenario/autoscaler.h"
#include "sim/scenario/deploy.h"

typedef struct {
    Context *ctx;
    Inputs *inputs;
    const Node *node;  /* the event */
    const Node *value; /* of its action */
    Draft *draft;
} Reading;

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
        if (catalog->sources.count == 1 ||
            (text_equal(catalog->sources.items[i].name, own->name) &&
             (!catalog->sources.items[i].namespace || !own->namespace ||
              text_equal(catalog->sources.items[i].namespace, own->namespace))))
            source = &catalog->sources.items[i];
    if (!source)
        fail(reading->ctx, reading->value->origin,
             "%s holds no autoscaler for %s; name the file with its new HPA", reading->value->text,
             own->name);
    return source;
}

/* Applying a manifest that states `replicas` sets the count, whatever the autoscaler had
 * made it. */
static bool read_stated_replicas(Context *ctx, const Node *manifest, Count *replicas)
{
    *replicas = NO_COUNT;
    return field_count(ctx, node_get(manifest, "spec"), "replicas", 0, INT32_MAX, replicas);
}

static bool read_apply(const Reading *reading, Event *event)
{
    Context *ctx = reading->ctx;
    Catalog catalog = {0};
    if (!require_hpa(reading, "apply"))
        return false;
    const char *path = field_path(&ctx->arena, reading->value);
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
    if (target && !node_equal(catalog_pod_template(&catalog, target),
                              catalog_pod_template(reading->draft->input->catalog,
                                                   reading->draft->resolved->manifest)))
        warn(ctx, "applied-pods-ignored", reading->value->origin,
             "%s also changes the pods, but only its HPA is applied; add a `deploy` event for a "
             "rollout",
             reading->value->text);

    if (!read_stated_replicas(ctx, target, &event->replicas))
        return false;
    Autoscaler *autoscaler = ARENA_NEW(&ctx->arena, Autoscaler);
    event->autoscaler = autoscaler;
    return metrics_bind(reading->draft, &translation, autoscaler);
}

static bool read_outage(const Reading *reading, Event *event)
{
    const char *name = reading->value->text;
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

static bool check_restart(const Reading *reading)
{
    if (!node_is(reading->value, NODE_BOOL) || reading->value->number == 0)
        return fail(reading->ctx, reading->value->origin,
                    "write `restart_controller: true`, or remove the event");
    return require_hpa(reading, "restart_controller");
}

/* So many pods, or with a percent sign that share of the Ready ones. */
static bool read_failure(const Reading *reading, const char *key, Event *event)
{
    Context *ctx = reading->ctx;
    const Workload *workload = reading->draft->workload;
    const char *text = node_text(reading->value);
    event->replicas = NO_COUNT;
    if (!text || !text_ends_with(text, "%"))
        text = NULL;
    if (!(text ? field_share(ctx, reading->node, key, &event->share)
               : field_count(ctx, reading->node, key, 1, INT32_MAX, &event->replicas)))
        return false;
    for (size_t i = 0; i < reading->draft->models.count; i++)
        if (event->kind == EVENT_CRASH && reading->draft->models.items[i].fails_on_crash &&
            reading->draft->scenario->flags.release == 0)
            assume(ctx,
                   "a crashed container makes %s's ContainerResource metric fail, as it does "
                   "before Kubernetes 1.%d (kubernetes)",
                   workload->name, HPA_SINCE_MISSING_CONTAINER);
    return !text || (event->share > 0 && event->share <= 1) ||
           fail(ctx, reading->value->origin,
                "%s is no share of the pods; give one above 0%%, up to 100%%", text);
}

/* What the event's row in the table cannot store by itself. */
static bool read_details(const Reading *reading, Event *event)
{
    switch (event->kind) {
    case EVENT_APPLY:
        return read_apply(reading, event);
    case EVENT_OUTAGE_BEGINS:
        return read_outage(reading, event);
    case EVENT_PAUSE_BEGINS:
        return read_pause(reading, event);
    case EVENT_UNREADY:
        return read_failure(reading, "unready", event);
    case EVENT_CRASH:
        return read_failure(reading, "crash", event);
    case EVENT_RESTART:
        return check_restart(reading);
    default:
        return true;
    }
}

static bool read_entry(Inputs *inputs, const EventEntry *entry, Draft *draft, Event *event)
{
    const Key *key = &entry->type->key;
    Reading reading = {draft->ctx, inputs, entry->node, node_get(entry->node, key->name), draft};
    *event = (Event){.kind = (EventKind)entry->type->begins, .workload = entry->workload};
    return key_read(draft->ctx, entry->node, key, event) && read_details(&reading, event);
}

typedef LIST(Event) Events;

static void add_reset(Context *ctx, Events *events, Seconds at, size_t workload, Count replicas)
{
    if (replicas != NO_COUNT)
        LIST_ADD(&ctx->arena, *events,
                 (Event){at, EVENT_REPLICAS, workload, replicas,
                         .cause = "the applied manifest states replicas"});
}

/* A deploy applies the workload's manifest anew. A rollback changes only its template. */
static bool add_deploy_resets(const EventEntry *entry, Seconds at, const Draft *drafts,
                              size_t count, Events *events)
{
    Context *ctx = drafts->ctx;
    DeploySettings deploy = DEPLOY_DEFAULTS;
    const Node *stated = node_get(entry->node, "deploy");
    if (node_is(stated, NODE_MAP) && !keys_read(ctx, stated, &DEPLOY_KEYS, &deploy))
        return false;
    for (size_t i = 0; i < count && !deploy.is_rollback && !deploy.keeps_replicas; i++) {
        const Node *manifest = drafts[i].resolved->manifest;
        Count replicas;
        if ((entry->workload != i && entry->workload != EVERY_WORKLOAD) ||
            !autoscaler_exists(&drafts[i].workload->autoscaler))
            continue;
        if (!read_stated_replicas(ctx, manifest, &replicas))
            return false;
        add_reset(ctx, events, at, i, replicas);
        if (replicas != NO_COUNT)
            warn(ctx, "deploy-resets-replicas", node_at(manifest, "spec.replicas")->origin,
                 "each deploy sets the count back to %d; remove spec.replicas, or write `deploy: "
                 "{keep_replicas: true}` if your tooling ignores it",
                 replicas);
    }
    return true;
}

bool events_read(Context *ctx, Inputs *inputs, const Timetable *timetable, Draft *drafts,
                 Scenario *scenario)
{
    const EventEntry *entries = timetable->entries.items;
    Event *stated = ARENA_ARRAY(&ctx->arena, Event, timetable->entries.count);

    /* `apply` is read first, since it can add the metric that an outage names. */
    for (int applies = 1; applies >= 0; applies--)
        for (size_t i = 0; i < timetable->entries.count; i++)
            if (entries[i].type->subject == ON_WORKLOAD &&
                (entries[i].type->begins == EVENT_APPLY) == applies &&
                !read_entry(inputs, &entries[i], &drafts[entries[i].workload], &stated[i]))
                return false;

    Events events = {0};
    for (size_t i = 0; i < timetable->occurrences.count; i++) {
        const Occurrence *occurrence = &timetable->occurrences.items[i];
        const EventType *type = entries[occurrence->entry].type;
        if (type->subject == ON_ROLLOUT && type->begins == ACTION_DEPLOY &&
            !add_deploy_resets(&entries[occurrence->entry], occurrence->at, drafts,
                               inputs->workload_count, &events))
            return false;
        if (type->subject != ON_WORKLOAD)
            continue;
        Event event = stated[occurrence->entry];
        event.at = occurrence->at;
        event.kind = (EventKind)(occurrence->is_ending ? type->ends : type->begins);
        event.until = occurrence->until;
        LIST_ADD(&ctx->arena, events, event);
        if (event.kind == EVENT_APPLY)
            add_reset(ctx, &events, event.at, event.workload, event.replicas);
    }
    scenario->events = events.items;
    scenario->event_count = events.count;
    return true;
}
