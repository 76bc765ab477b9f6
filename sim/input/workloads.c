#include "sim/input/workloads.h"

#include "sim/base/text.h"
#include "sim/input/deliver.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/keys.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_CHOICES_SHOWN = 4 };

typedef LIST(WorkloadInput) WorkloadInputs;

/* The catalog of a workload's `manifests`, which the next workload often names again. */
typedef struct {
    const Node *paths;
    Catalog *catalog;
    size_t own_sources; /* before the command line's files were added */
    Node *positions;    /* lists of all sources, under each name that a scenario may call them by */
    bool takes_layers;  /* its chart was given the command line's values */
} Manifests;

static void add_files(Arena *arena, Words *files, const Words *more)
{
    for (size_t i = 0; i < more->count; i++)
        LIST_ADD(arena, *files, more->items[i]);
}

/* `taken` maps each name in use to the last number that it was given out with. */
static const char *unique_name(Arena *arena, Node *taken, const char *wanted)
{
    const char *name = wanted;
    int64_t number = node_get(taken, wanted) ? (int64_t)node_get(taken, wanted)->number : 1;
    while (node_get(taken, name))
        name = arena_printf(arena, "%s-%" PRId64, wanted, ++number);
    node_put(arena, taken, name, node_integer(arena, NOWHERE, 1));
    node_put(arena, taken, wanted, node_integer(arena, NOWHERE, number));
    return name;
}

static const char *qualified(Arena *arena, const char *namespace, const char *name)
{
    return namespace ? arena_printf(arena, "%s/%s", namespace, name) : name;
}

const char *workloads_few_of(Arena *arena, Words choices)
{
    if (choices.count <= MOST_CHOICES_SHOWN)
        return text_join(arena, choices.items, choices.count, " or ");
    return arena_printf(arena, "%s or one of %zu more",
                        text_join(arena, choices.items, MOST_CHOICES_SHOWN - 1, ", "),
                        choices.count - (MOST_CHOICES_SHOWN - 1));
}

bool workloads_refuse_name(Context *ctx, Origin origin, const char *name, Words choices)
{
    return fail(ctx, origin, "the name %s fits %zu objects; write %s", name, choices.count,
                workloads_few_of(&ctx->arena, choices));
}

static bool add_shared(Context *ctx, Catalog *catalog, const Catalog *shared, bool skips_layers)
{
    for (size_t i = 0; i < shared->objects.count; i++)
        if (!catalog_add_document(ctx, catalog, shared->objects.items[i].root))
            return false;
    const Node *added = NULL, *top_layer = NULL;
    for (size_t i = 0; i < shared->sources.count; i++) {
        const Source *source = &shared->sources.items[i];
        if (source->document != added && catalog_kind_of(source->document) != DOCUMENT_OBJECTS &&
            !(skips_layers && source->dialect->is_layered) &&
            !catalog_add_document(ctx, catalog, source->document))
            return false;
        added = source->document;
        top_layer = source->top_layer && !skips_layers ? source->top_layer : top_layer;
    }
    /* The layers went in as their sum, which is no file. */
    for (size_t i = 0; top_layer && i < catalog->sources.count; i++)
        if (catalog->sources.items[i].top_layer)
            catalog->sources.items[i].top_layer = top_layer;
    for (size_t i = 0; i < shared->held.count; i++)
        LIST_ADD(&ctx->arena, catalog->held, shared->held.items[i]);
    for (size_t i = 0; i < shared->renderings.count; i++)
        LIST_ADD(&ctx->arena, catalog->renderings, shared->renderings.items[i]);
    return true;
}

/* Adds `position` to the list under `name`, and gives its length. */
static size_t list_under(Arena *arena, Node *lists, const char *name, size_t position)
{
    if (!node_get(lists, name))
        node_put(arena, lists, name, node_new_list(arena, NOWHERE));
    Node *list = (Node *)node_get(lists, name);
    node_append(arena, list, node_integer(arena, NOWHERE, (int64_t)position));
    return list->count;
}

/* A source goes by NAME, NAMESPACE/NAME and, as the Nth of its name, NAME-N. Failing those it goes
 * by the autoscaler's own name. */
static Node *index_sources(Arena *arena, const Sources *sources)
{
    Node *lists = node_new_map(arena, NOWHERE), *others = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        size_t number = list_under(arena, lists, source->name, i);
        list_under(arena, others, arena_printf(arena, "%s-%zu", source->name, number), i);
        if (source->namespace)
            list_under(arena, lists, qualified(arena, source->namespace, source->name), i);
        const char *own = node_text(node_at(source->document, "metadata.name"));
        if (own && !text_equal(own, source->name)) {
            list_under(arena, others, own, i);
            if (source->namespace)
                list_under(arena, others, qualified(arena, source->namespace, own), i);
        }
    }
    for (size_t i = 0; i < others->count; i++)
        if (!node_get(lists, others->entries[i].key))
            node_put_entry(arena, lists, others->entries[i]);
    return lists;
}

static bool read_manifests(Context *ctx, Inputs *inputs, const Node *settings, Manifests *manifests)
{
    Arena *arena = &ctx->arena;
    const Node *paths = field_items(arena, settings, "manifests");
    if (manifests->catalog && node_equal(paths, manifests->paths))
        return true;

    NamedPaths named = {0};
    bool has_chart = false;
    for (size_t i = 0; i < node_count(paths); i++) {
        const Node *path = node_item(paths, i);
        if (!node_text(path))
            return fail(ctx, paths->entries[i].origin,
                        "`manifests` holds %s; list the paths of files, as in [web.yaml]",
                        node_describe(arena, path));
        LIST_ADD(arena, named, (NamedPath){field_path(arena, path), path->origin});
        has_chart |= render_tool_of(arena, field_path(arena, path)) == TOOL_HELM;
    }
    for (size_t i = 0; has_chart && i < inputs->shared->layers.count; i++)
        LIST_ADD(arena, named, (NamedPath){inputs->shared->layers.items[i]});

    Catalog *catalog = ARENA_NEW(arena, Catalog);
    *catalog = (Catalog){.fallback = inputs->shared->fallback, .holding = HOLDING_SUCCESSORS};
    if (!catalog_add_paths(ctx, catalog, named) || !inputs_refuse_twins(ctx, catalog))
        return false;
    add_files(arena, &inputs->files, &catalog->files);
    *manifests = (Manifests){paths, catalog, catalog->sources.count,
                             .takes_layers = manifests->takes_layers || has_chart};

    /* A scenario's manifests are what runs, so any layer from the command line is a change. */
    for (size_t i = 0; inputs->shared->layers.count > 0 && i < catalog->sources.count; i++) {
        Source *own = &catalog->sources.items[i];
        *own = source_succeeding(arena, own, *own);
    }
    if (!add_shared(ctx, catalog, inputs->shared, has_chart))
        return false;
    manifests->positions = index_sources(arena, &catalog->sources);
    return true;
}

static const Source *source_at(const Manifests *manifests, const Node *positions, size_t index)
{
    return &manifests->catalog->sources.items[(size_t)node_item(positions, index)->number];
}

/* Sets `*source`, to null when none has the name. One from the command line wins over the
 * scenario's own. A scenario that also has NAME-2 means the first by NAME. */
static bool find_source(Context *ctx, const Manifests *manifests, const WorkloadInput *workload,
                        const Node *declared, const Source **source)
{
    Arena *arena = &ctx->arena;
    const char *name = workload->name, *slash = name ? strchr(name, '/') : NULL;
    const Node *positions = node_get(manifests->positions, name);
    *source = NULL;
    if (!positions) {
        positions = slash ? node_get(manifests->positions, slash + 1) : NULL;
        for (size_t i = 0; i < node_count(positions); i++)
            if (!source_at(manifests, positions, i)->namespace)
                *source = source_at(manifests, positions, i);
        return true;
    }
    size_t first = 0;
    while (first < positions->count &&
           (size_t)node_item(positions, first)->number < manifests->own_sources)
        first++;
    first = first < positions->count ? first : 0;
    *source = source_at(manifests, positions, first);
    if (first + 1 == positions->count || node_get(declared, arena_printf(arena, "%s-2", name)))
        return true;

    Words choices = {0};
    for (size_t i = first; i < positions->count; i++) {
        const Source *other = source_at(manifests, positions, i);
        const char *full = qualified(arena, other->namespace, other->name);
        const Node *namesakes = node_get(manifests->positions, other->name);
        size_t number = 0;
        bool is_clear = node_count(node_get(manifests->positions, full)) == 1;
        while (!is_clear && source_at(manifests, namesakes, number) != other)
            number++;
        LIST_ADD(arena, choices,
                 is_clear ? full : arena_printf(arena, "%s-%zu", other->name, number + 1));
    }
    return workloads_refuse_name(ctx, workload->settings->origin, name, choices);
}

/* Sets `*object` to the Deployment or the like that the workload names, or to null. */
static bool find_object(Context *ctx, const WorkloadInput *workload, const Object **object)
{
    const char *name = workload->name, *slash = strchr(name, '/');
    const char *namespace = slash ? arena_text(&ctx->arena, name, (size_t)(slash - name)) : NULL;
    *object = catalog_find_workload(workload->catalog, namespace, slash ? slash + 1 : name);
    if (!*object || slash)
        return true;
    Words choices = catalog_namesakes(&ctx->arena, workload->catalog, (*object)->kind, name);
    return choices.count == 0 ||
           workloads_refuse_name(ctx, workload->settings->origin, name, choices);
}

static const Object *only_workload_object(const Catalog *catalog)
{
    const Object *found = NULL;
    for (size_t i = 0; i < catalog->objects.count; i++) {
        if (!catalog_is_workload(catalog->objects.items[i].kind))
            continue;
        if (found)
            return NULL;
        found = &catalog->objects.items[i];
    }
    return found;
}

static void take_source(WorkloadInput *workload, const Source *source)
{
    workload->source = workload->read = *source;
    workload->namespace = source->namespace;
}

static bool refuse_unmatched(Context *ctx, const WorkloadInput *workload)
{
    const Catalog *catalog = workload->catalog;
    Words names = {0};
    for (size_t i = 0; i < catalog->sources.count; i++)
        LIST_ADD(&ctx->arena, names, catalog->sources.items[i].name);
    for (size_t i = 0; i < catalog->objects.count && catalog->sources.count == 0; i++)
        if (catalog_is_workload(catalog->objects.items[i].kind) && catalog->objects.items[i].name)
            LIST_ADD(&ctx->arena, names, catalog->objects.items[i].name);

    Origin origin = workload->settings->origin;
    if (names.count == 0)
        return fail(ctx, origin,
                    "the workload has no autoscaler and no Deployment; list their files under "
                    "`manifests`");
    return fail(
        ctx, origin, "the manifests hold several workloads, and `name` picks none; %s",
        text_suggest(&ctx->arena, workload->name ? workload->name : "", names.items, names.count));
}

/* A workload is the autoscaler or Deployment of its name, or else the only one in its files. */
static bool match_workload(Context *ctx, const Manifests *manifests, const Node *declared,
                           bool is_alone, WorkloadInput *workload)
{
    const Sources *sources = &manifests->catalog->sources;
    const Source *source = NULL;
    const Object *object = NULL;
    if (!find_source(ctx, manifests, workload, declared, &source) ||
        (workload->name && !source && !find_object(ctx, workload, &object)))
        return false;
    if (!source && !object && (manifests->own_sources == 1 || (is_alone && sources->count == 1))) {
        WorkloadInput as_named = {sources->items[0].name, workload->settings};
        if (!find_source(ctx, manifests, &as_named, declared, &source))
            return false;
    }
    if (!source && !object && manifests->own_sources == 0)
        object = only_workload_object(manifests->catalog);
    if (source)
        take_source(workload, source);
    else if (!object)
        return refuse_unmatched(ctx, workload);
    else
        *workload = (WorkloadInput){workload->name, workload->settings, .target = object->root,
                                    .catalog = workload->catalog, .namespace = object->namespace};
    if (!workload->name)
        workload->name = source ? source->name : object->name;
    return true;
}

/* An autoscaler on the command line that matches no workload stands in for the only one's. */
static void settle_unused(Context *ctx, const Catalog *shared, bool layers_are_used,
                          WorkloadInputs *workloads)
{
    Node *used = node_new_map(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < workloads->count; i++)
        if (workloads->items[i].source.dialect)
            node_put(&ctx->arena, used, workloads->items[i].source.identity, used);
    for (size_t i = 0; i < shared->sources.count; i++) {
        const Source *source = &shared->sources.items[i];
        if (node_get(used, source->identity) || (layers_are_used && source->dialect->is_layered))
            continue;
        if (workloads->count == 1 && shared->sources.count == 1) {
            const Source *own = &workloads->items[0].read;
            Source successor =
                own->dialect ? source_succeeding(&ctx->arena, own, *source) : *source;
            take_source(&workloads->items[0], &successor);
            assume(ctx, "the autoscaler of %s stands in for that of %s", source->name,
                   workloads->items[0].name);
        } else {
            warn(ctx, "autoscaler-unused", source->document->origin,
                 "no workload of the scenario is named %s, so its autoscaler is left out; add one",
                 source->name);
        }
    }
}

static bool list_declared(Context *ctx, Inputs *inputs, const Node *entries,
                          WorkloadInputs *workloads)
{
    Manifests manifests = {0};
    Node *taken = node_new_map(&ctx->arena, NOWHERE),
         *declared = node_new_map(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < node_count(entries); i++) {
        const Node *name = node_get(node_item(entries, i), "name");
        if (node_text(name))
            node_put(&ctx->arena, declared, name->text, name);
    }
    for (size_t i = 0; i < node_count(entries); i++) {
        WorkloadInput workload = {.settings = node_item(entries, i)};
        if (!node_is(workload.settings, NODE_MAP))
            return fail(ctx, entries->entries[i].origin,
                        "a workload is %s; write a map with `name` and `manifests`",
                        node_describe(&ctx->arena, workload.settings));
        if (!keys_check(ctx, workload.settings, &WORKLOAD_KEYS) ||
            !field_text(ctx, workload.settings, "name", &workload.name) ||
            !read_manifests(ctx, inputs, workload.settings, &manifests))
            return false;
        workload.catalog = manifests.catalog;
        if (!match_workload(ctx, &manifests, declared, node_count(entries) == 1, &workload))
            return false;
        if (unique_name(&ctx->arena, taken, workload.name) != workload.name)
            return fail(ctx, workload.settings->origin,
                        "two workloads are named %s; give each its own `name`", workload.name);
        LIST_ADD(&ctx->arena, *workloads, workload);
    }
    settle_unused(ctx, inputs->shared, manifests.takes_layers, workloads);
    return true;
}

/* Without a scenario's list, each autoscaler is a workload; without any, each Deployment is. */
static void list_found(Context *ctx, const Catalog *shared, WorkloadInputs *workloads)
{
    Arena *arena = &ctx->arena;
    for (size_t i = 0; i < shared->sources.count; i++) {
        const Source *source = &shared->sources.items[i];
        WorkloadInput workload = {source->name, node_new_map(arena, source->document->origin),
                                  .catalog = shared};
        take_source(&workload, source);
        LIST_ADD(arena, *workloads, workload);
    }
    for (size_t i = 0; i < shared->objects.count && shared->sources.count == 0; i++) {
        const Object *object = &shared->objects.items[i];
        if (catalog_find_workload(shared, object->namespace, object->name) == object)
            LIST_ADD(arena, *workloads,
                     (WorkloadInput){object->name, node_new_map(arena, object->root->origin),
                                     .target = object->root, .catalog = shared,
                                     .namespace = object->namespace});
    }
}

/* Namesakes in different namespaces become NAMESPACE/NAME, and those in one get numbers. */
static void tell_apart(Context *ctx, WorkloadInputs *workloads)
{
    Arena *arena = &ctx->arena;
    Node *lists = node_new_map(arena, NOWHERE), *taken = node_new_map(arena, NOWHERE);
    const char **full = ARENA_ARRAY(arena, const char *, workloads->count);
    for (size_t i = 0; i < workloads->count; i++) {
        const WorkloadInput *workload = &workloads->items[i];
        full[i] = qualified(arena, workload->namespace, workload->name);
        list_under(arena, lists, workload->name, i);
        if (workload->namespace)
            list_under(arena, lists, full[i], i);
    }
    for (size_t i = 0; i < workloads->count; i++) {
        WorkloadInput *workload = &workloads->items[i];
        bool is_shared =
            node_count(node_get(lists, workload->name)) > node_count(node_get(lists, full[i]));
        const char *wanted = is_shared ? full[i] : workload->name;
        workload->name = unique_name(arena, taken, wanted);
        if (workload->name != wanted)
            assume(ctx, "another autoscaler also names %s; it is simulated apart, as %s", wanted,
                   workload->name);
    }
}

/* Besides its own name, a workload is listed under the other spelling if that is its alone. */
static const Node *index_workloads(Arena *arena, const WorkloadInputs *workloads)
{
    Node *positions = node_new_map(arena, NOWHERE);
    for (size_t i = 0; i < workloads->count; i++) {
        const WorkloadInput *workload = &workloads->items[i];
        const char *slash = strchr(workload->name, '/');
        const char *other =
            slash ? slash + 1 : qualified(arena, workload->namespace, workload->name);
        node_put(arena, positions, other,
                 node_entry(positions, other) ? node_null(arena, NOWHERE)
                                              : node_integer(arena, NOWHERE, (int64_t)i));
    }
    for (size_t i = 0; i < workloads->count; i++)
        node_put(arena, positions, workloads->items[i].name,
                 node_integer(arena, NOWHERE, (int64_t)i));
    return positions;
}

/* The scenario's `paasta` is the default for each workload's. */
static void hand_down_era(Arena *arena, const Node *scenario, WorkloadInputs *workloads)
{
    for (size_t i = 0; i < workloads->count && node_get(scenario, "paasta"); i++) {
        Node *settings = node_copy(arena, workloads->items[i].settings);
        if (!node_get(settings, "paasta"))
            node_put(arena, settings, "paasta", node_get(scenario, "paasta"));
        workloads->items[i].settings = settings;
    }
}

bool workloads_list(Context *ctx, Inputs *inputs)
{
    Arena *arena = &ctx->arena;
    WorkloadInputs workloads = {0};
    const Node *entries = field_items(arena, inputs->scenario, "workloads");
    add_files(arena, &inputs->files, &inputs->shared->files);
    if (node_count(entries) == 0) {
        list_found(ctx, inputs->shared, &workloads);
        tell_apart(ctx, &workloads);
    } else if (!list_declared(ctx, inputs, entries, &workloads)) {
        return false;
    }
    hand_down_era(arena, inputs->scenario, &workloads);
    inputs->workloads = workloads.items;
    inputs->workload_count = workloads.count;
    inputs->positions = index_workloads(arena, &workloads);
    inputs->needs_labels = workloads_are_confusable(arena, workloads.items, workloads.count);
    return deliver_held(ctx, workloads.items, workloads.count);
}
