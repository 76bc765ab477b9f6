#include "sim/input/workloads.h"

#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/label.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/workload_names.h"

#include <string.h>

typedef LIST(WorkloadInput) WorkloadInputs;
typedef LIST(const Source *) SourceList;

/* The catalog of a workload's `manifests`, which the next workload often names again. */
typedef struct {
    const Node *paths;
    Catalog *catalog;
    size_t own_sources;           /* before the command line's files were added */
    Index by_name, by_other_name; /* a SourceList for each name that a scenario may call them by */
    bool takes_layers;            /* its chart was given the command line's values */
} Manifests;

static void add_files(Arena *arena, Words *files, const Words *more)
{
    for (size_t i = 0; i < more->count; i++)
        LIST_ADD(arena, *files, more->items[i]);
}

/* Adds what the command line's files hold to a workload's own catalog, where it has the
 * last word. */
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
    /* The layers went in as their sum, but a patch must edit the last of the files. */
    for (size_t i = 0; top_layer && i < catalog->sources.count; i++)
        if (catalog->sources.items[i].top_layer)
            catalog->sources.items[i].top_layer = top_layer;
    for (size_t i = 0; i < shared->labelled.count; i++)
        LIST_ADD(&ctx->arena, catalog->labelled, shared->labelled.items[i]);
    for (size_t i = 0; i < shared->renderings.count; i++)
        LIST_ADD(&ctx->arena, catalog->renderings, shared->renderings.items[i]);
    return true;
}

/* Adds the source to the list under `name`, and gives its length. */
static size_t list_under(Arena *arena, Index *index, const char *name, const Source *source)
{
    SourceList *list = index_find_or_add(arena, index, name, sizeof *list);
    LIST_ADD(arena, *list, source);
    return list->count;
}

/* A source goes by NAME and NAMESPACE/NAME. Where no source has such a name, it also goes by NAME-N
 * as the Nth of its name, and by the name of the autoscaler itself. */
static void index_sources(Arena *arena, Manifests *manifests)
{
    const Sources *sources = &manifests->catalog->sources;
    Index *names = &manifests->by_name, *others = &manifests->by_other_name;
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        size_t number = list_under(arena, names, source->name, source);
        list_under(arena, others, arena_printf(arena, "%s-%zu", source->name, number), source);
        if (source->namespace)
            list_under(arena, names, workload_full_name(arena, source->namespace, source->name),
                       source);
        const char *own = node_text(node_at(source->document, "metadata.name"));
        if (own && !text_equal(own, source->name)) {
            list_under(arena, others, own, source);
            if (source->namespace)
                list_under(arena, others, workload_full_name(arena, source->namespace, own),
                           source);
        }
    }
}

static SourceList sources_named(const Manifests *manifests, const char *name)
{
    const SourceList *list = name ? index_find(&manifests->by_name, name) : NULL;
    list = list || !name ? list : index_find(&manifests->by_other_name, name);
    return list ? *list : (SourceList){0};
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
    *catalog = (Catalog){.fallback = inputs->shared->fallback, .label_rule = LABELS_ON_SUCCESSORS};
    if (!catalog_add_paths(ctx, catalog, named) || !inputs_refuse_two_versions(ctx, catalog))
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
    index_sources(arena, manifests);
    return true;
}

/* The name that means this source alone: NAMESPACE/NAME, or failing that NAME-N. */
static const char *clear_name(Arena *arena, const Manifests *manifests, const Source *source)
{
    const char *full = workload_full_name(arena, source->namespace, source->name);
    if (sources_named(manifests, full).count == 1)
        return full;
    SourceList namesakes = sources_named(manifests, source->name);
    size_t number = 1;
    while (number < namesakes.count && namesakes.items[number - 1] != source)
        number++;
    return arena_printf(arena, "%s-%zu", source->name, number);
}

/* NAMESPACE/NAME also means a source of that name that states no namespace. */
static const Source *source_without_namespace(const Manifests *manifests, const char *name)
{
    const char *slash = name ? strchr(name, '/') : NULL;
    SourceList found = sources_named(manifests, slash ? slash + 1 : NULL);
    for (size_t i = found.count; i-- > 0;)
        if (!found.items[i]->namespace)
            return found.items[i];
    return NULL;
}

/* Sets `*source`, to null when none has the name. One from the command line wins over the
 * scenario's own. A scenario that has also `declared` NAME-2 means the first by NAME. */
static bool find_source(Context *ctx, const Manifests *manifests, const WorkloadInput *workload,
                        const Index *declared, const Source **source)
{
    Arena *arena = &ctx->arena;
    const char *name = workload->name;
    SourceList found = sources_named(manifests, name);
    if (found.count == 0) {
        *source = source_without_namespace(manifests, name);
        return true;
    }
    const Source *from_command_line = manifests->catalog->sources.items + manifests->own_sources;
    size_t first = 0;
    while (first < found.count && found.items[first] < from_command_line)
        first++;
    first = first < found.count ? first : 0;
    *source = found.items[first];
    if (first + 1 == found.count || index_find(declared, arena_printf(arena, "%s-2", name)))
        return true;
    Words choices = {0};
    for (size_t i = first; i < found.count; i++)
        LIST_ADD(arena, choices, clear_name(arena, manifests, found.items[i]));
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
static bool match_workload(Context *ctx, const Manifests *manifests, const Index *declared,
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
        object = catalog_only_workload(manifests->catalog);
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
static void handle_unused_sources(Context *ctx, const Catalog *shared, bool layers_are_used,
                                  WorkloadInputs *workloads)
{
    Index used = {0};
    for (size_t i = 0; i < workloads->count; i++)
        if (workloads->items[i].source.dialect)
            index_put(&ctx->arena, &used, workloads->items[i].source.identity,
                      &workloads->items[i]);
    for (size_t i = 0; i < shared->sources.count; i++) {
        const Source *source = &shared->sources.items[i];
        if (index_find(&used, source->identity) || (layers_are_used && source->dialect->is_layered))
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
    Index taken = {0}, declared = {0};
    for (size_t i = 0; i < node_count(entries); i++) {
        const Node *name = node_get(node_item(entries, i), "name");
        if (node_text(name))
            index_put(&ctx->arena, &declared, name->text, (void *)name);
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
        if (!match_workload(ctx, &manifests, &declared, node_count(entries) == 1, &workload))
            return false;
        if (index_find(&taken, workload.name))
            return fail(ctx, workload.settings->origin,
                        "two workloads are named %s; give each its own `name`", workload.name);
        index_put(&ctx->arena, &taken, workload.name, (void *)workload.settings);
        LIST_ADD(&ctx->arena, *workloads, workload);
    }
    handle_unused_sources(ctx, inputs->shared, manifests.takes_layers, workloads);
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

/* The scenario's `paasta` is the default for each workload's. */
static void inherit_era(Arena *arena, const Node *scenario, WorkloadInputs *workloads)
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
        workloads_tell_apart(ctx, workloads.items, workloads.count);
    } else if (!list_declared(ctx, inputs, entries, &workloads)) {
        return false;
    }
    inherit_era(arena, inputs->scenario, &workloads);
    inputs->workloads = inputs->declared = workloads.items;
    inputs->workload_count = inputs->declared_count = workloads.count;
    inputs->positions = workloads_index(arena, workloads.items, workloads.count);
    inputs->needs_labels = labels_are_needed(arena, workloads.items, workloads.count);
    return labels_apply(ctx, workloads.items, workloads.count);
}
