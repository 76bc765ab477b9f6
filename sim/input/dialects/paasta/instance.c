#include "sim/input/dialects/paasta/instance.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/input/dialects/paasta/dialect.h"
#include "sim/input/dialects/paasta/vocabulary.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

typedef bool EntryTest(const Entry *entry);

static bool any_entry(const Node *map, EntryTest *test)
{
    for (size_t i = 0; node_is(map, NODE_MAP) && i < map->count; i++)
        if (test(&map->entries[i]))
            return true;
    return false;
}

static bool all_entries(const Node *map, EntryTest *test)
{
    for (size_t i = 0; node_is(map, NODE_MAP) && i < map->count; i++)
        if (!test(&map->entries[i]))
            return false;
    return node_is(map, NODE_MAP);
}

/* `offset` is too common a word to go by. */
static bool marks_section(const Entry *entry)
{
    static const char *const LIST_KEY[] = {"metrics_providers"};
    if (node_is(entry->value, NODE_LIST) && text_nearest(entry->key, LIST_KEY, 1))
        return true;
    return paasta_is_section_key(entry->key) && !text_equal(entry->key, "offset");
}

static bool marks_horizontal(const Entry *entry)
{
    return node_entry(entry->value, "target_average_value") ||
           node_entry(entry->value, "signalflow_metrics_query");
}

static bool is_horizontal_bound(const Entry *entry)
{
    return paasta_key(&PAASTA_HORIZONTAL, entry->key, IN_ALL_ERAS);
}

static bool is_flat_key(const Entry *entry)
{
    return paasta_is_section_key(entry->key);
}

static bool is_instance_key(const Entry *entry)
{
    return paasta_is_instance_key(entry->key);
}

/* Keys that no other tool's files have. An instance may itself be called `autoscaling`. */
static bool marks_instance(const Entry *entry)
{
    static const char *const MARKS[] = {"min_instances", "max_instances", "deploy_group",
                                        "bounce_method", "bounce_margin_factor"};
    if (text_equal(entry->key, "autoscaling"))
        return any_entry(entry->value, marks_section) ||
               (node_count(entry->value) && all_entries(entry->value, is_flat_key));
    return text_equal(entry->key, "horizontal_autoscaling") ||
           (text_index(entry->key, MARKS, LENGTH(MARKS)) >= 0 && node_text(entry->value));
}

static bool is_marked_instance(const Entry *entry)
{
    return any_entry(entry->value, marks_instance);
}

static bool could_be_instance_key(const Entry *entry)
{
    return is_instance_key(entry) || paasta_instance_key_meant(entry->key);
}

static bool could_be_instance(const Entry *entry)
{
    return paasta_is_template(entry->key) || node_is(entry->value, NODE_NULL) ||
           all_entries(entry->value, could_be_instance_key);
}

static bool is_size(const Entry *entry)
{
    static const char *const SIZES[] = {"instances", "cpus", "mem", "max_instances"};
    return node_text(entry->value) && text_nearest(entry->key, SIZES, LENGTH(SIZES)) &&
           !text_equal(entry->key, "cpu");
}

static bool hints_at_paasta(const Entry *entry)
{
    return paasta_is_template(entry->key) || text_equal(entry->key, "main") ||
           any_entry(entry->value, is_size);
}

/* For a path that ends in TYPE-CLUSTER.yaml, what follows "TYPE-"; otherwise null. */
static const char *after_file_type(const char *path)
{
    static const char *const TYPES[] = {"kubernetes-", "eks-", "marathon-"};
    if (!path || !text_ends_with(path, ".yaml"))
        return NULL;
    const char *rest = NULL;
    for (size_t i = 0; !rest && i < LENGTH(TYPES); i++)
        rest = text_after(path_name(path), TYPES[i]);
    return rest;
}

/* These share an instance's keys, but hold no service that runs. */
static bool is_other_soa_config(const char *path)
{
    return path && (text_after(path_name(path), "tron-") || text_after(path_name(path), "adhoc-") ||
                    strstr(path, "autotuned_defaults/"));
}

PaastaShape paasta_shape(const Node *document)
{
    if (!node_count(document) || node_text(node_get(document, "kind")) ||
        is_other_soa_config(document->origin.file))
        return SHAPE_FOREIGN;
    if (any_entry(document, marks_section))
        return SHAPE_SECTION;
    if (any_entry(document, marks_horizontal) || all_entries(document, is_horizontal_bound))
        return SHAPE_HORIZONTAL;
    if (any_entry(document, marks_instance))
        return SHAPE_INSTANCE;
    if (any_entry(document, is_marked_instance))
        return SHAPE_FILE;

    bool hinted = any_entry(document, hints_at_paasta) || after_file_type(document->origin.file);
    return hinted && all_entries(document, could_be_instance) ? SHAPE_FILE : SHAPE_FOREIGN;
}

/* A service's folder in soa-configs: the file, and those beside it. Any node may be null. */
typedef struct {
    const char *file_name, *service, *cluster;
    const Node *service_keys, *autotuned, *smartstack;
} ServiceFolder;

static bool read_if_present(Context *ctx, const char *folder, const char *name, const Node **root)
{
    const char *path = path_in(&ctx->arena, folder, name);
    Documents documents = {0};
    if (access(path, F_OK) == 0 && !document_read_file(ctx, path, NOWHERE, &documents))
        return false;
    *root = documents.count && node_is(documents.items[0], NODE_MAP) ? documents.items[0] : NULL;
    return true;
}

static bool read_service_folder(Context *ctx, const char *path, ServiceFolder *found)
{
    Arena *arena = &ctx->arena;
    const char *cluster = after_file_type(path);
    if (!cluster)
        return true;
    const char *folder = path_folder(arena, path), *resolved = path_resolved(arena, folder);
    found->file_name = path_name(path);
    found->service = resolved && *path_name(resolved) ? path_name(resolved) : NULL;
    found->cluster = arena_text(arena, cluster, strlen(cluster) - strlen(".yaml"));
    const char *autotuned = arena_printf(arena, "autotuned_defaults/%s", found->file_name);
    return read_if_present(ctx, folder, "service.yaml", &found->service_keys) &&
           read_if_present(ctx, folder, autotuned, &found->autotuned) &&
           read_if_present(ctx, folder, "smartstack.yaml", &found->smartstack);
}

/* The entries of `map` that are an instance's settings, or those that are not. */
static Node *settings_among(Arena *arena, const Node *map, bool wanted)
{
    Node *chosen = node_new_map(arena, map->origin);
    for (size_t i = 0; i < map->count; i++)
        if ((paasta_key(&PAASTA_INSTANCE, map->entries[i].key, IN_ALL_ERAS) != NULL) == wanted)
            node_put_entry(arena, chosen, map->entries[i]);
    return chosen;
}

static const Node *defaults_of(Arena *arena, const ServiceFolder *folder, const char *instance)
{
    if (!folder->service)
        return NULL;
    const Node *keys = folder->service_keys;
    const Node *tuned = node_get(folder->autotuned, instance);
    if (node_is(tuned, NODE_MAP))
        keys = keys ? node_merged(arena, keys, tuned) : tuned;

    Node *defaults = node_new_map(arena, NOWHERE);
    node_put(arena, defaults, "file", node_string(arena, NOWHERE, folder->file_name));
    node_put(arena, defaults, "service", node_string(arena, NOWHERE, folder->service));
    node_put(arena, defaults, "cluster", node_string(arena, NOWHERE, folder->cluster));
    node_put(arena, defaults, "keys", keys ? settings_among(arena, keys, true) : NULL);
    node_put(arena, defaults, "smartstack", folder->smartstack);
    return defaults;
}

static const char *qualified_name(Arena *arena, const Source *source, bool with_cluster)
{
    PaastaPlace place = paasta_place(source);
    return arena_printf(arena, "%s.%s%s%s", place.service, place.instance, with_cluster ? "." : "",
                        with_cluster ? place.cluster : "");
}

/* Two instances of one name are told apart as PaaSTA's own tools do: SERVICE.INSTANCE. */
static void tell_apart(Arena *arena, Source *earlier, Source *later)
{
    bool one_service = text_equal(paasta_place(earlier).service, paasta_place(later).service);
    Source *const both[] = {earlier, later};
    for (size_t i = 0; i < LENGTH(both); i++)
        if (one_service || text_equal(both[i]->name, paasta_place(both[i]).instance))
            both[i]->name = qualified_name(arena, both[i], one_service);
}

typedef LIST(size_t) Namesakes;

static void note_position(Arena *arena, Sources *sources, const char *key, size_t position)
{
    Namesakes *namesakes = index_find_or_add(arena, &sources->namesakes, key, sizeof *namesakes);
    LIST_ADD(arena, *namesakes, position);
}

static const char *key_in_service(Arena *arena, PaastaPlace place)
{
    return arena_printf(arena, "%s/%s", place.service, place.instance);
}

/* An instance is listed under its name, and under SERVICE/INSTANCE. */
static void index_instance(Arena *arena, Sources *sources, size_t position)
{
    PaastaPlace place = paasta_place(&sources->items[position]);
    note_position(arena, sources, place.instance, position);
    note_position(arena, sources, key_in_service(arena, place), position);
}

static Source *namesake_at(const Sources *sources, const char *key, size_t index)
{
    const Namesakes *namesakes = index_find(&sources->namesakes, key);
    return namesakes && index < namesakes->count ? &sources->items[namesakes->items[index]] : NULL;
}

static void replace_instance(Arena *arena, Sources *sources, Source *earlier, Source later)
{
    later.name = earlier->name;
    later.identity = earlier->identity;
    later.defaults = later.defaults ? later.defaults : earlier->defaults;
    LIST_ADD(arena, sources->replaced, *earlier);
    *earlier = source_succeeding(arena, earlier, later);
}

/* A file whose path names no service, such as tuned.yaml, takes the place of its namesake. */
static void add_instance(Arena *arena, Sources *sources, Source source)
{
    PaastaPlace place = paasta_place(&source);
    source.name = place.instance;
    source.identity = arena_printf(arena, "%s/%s/%s", place.service, place.cluster, place.instance);
    const char *key = key_in_service(arena, place);
    Source *first = namesake_at(sources, place.instance, 0), *other;
    Source *earlier = place.is_placed ? NULL : first;
    for (size_t i = 0; !earlier && (other = namesake_at(sources, key, i)); i++)
        earlier = text_equal(other->identity, source.identity) ? other : NULL;
    if (earlier) {
        replace_instance(arena, sources, earlier, source);
        return;
    }
    if (first)
        tell_apart(arena, first, &source);
    for (size_t i = 0; (other = namesake_at(sources, key, i)); i++)
        tell_apart(arena, other, &source);
    LIST_ADD(arena, *sources, source);
    index_instance(arena, sources, sources->count - 1);
}

void paasta_add(Arena *arena, Sources *sources, const Sources *instances)
{
    bool is_indexed = sources->namesakes.count > 0;
    for (size_t i = 0; !is_indexed && i < sources->count; i++)
        if (sources->items[i].dialect == &PAASTA_DIALECT)
            index_instance(arena, sources, i);
    for (size_t i = 0; i < instances->count; i++)
        add_instance(arena, sources, instances->items[i]);
}

/* A pasted section becomes an instance, so that bounds can be set beside it. */
static const Node *as_instance(Arena *arena, const Node *document, PaastaShape shape)
{
    if (shape == SHAPE_INSTANCE)
        return document;
    Node *instance = settings_among(arena, document, true);
    node_put(arena, instance, shape == SHAPE_SECTION ? "autoscaling" : "horizontal_autoscaling",
             settings_among(arena, document, false));
    return instance;
}

bool paasta_find(Context *ctx, const Node *document, Sources *instances)
{
    Arena *arena = &ctx->arena;
    if (!node_is(document, NODE_MAP) || document->count == 0)
        return fail(ctx, document->origin,
                    "a PaaSTA file is a map of instances; begin with a name such as \"main:\"");
    PaastaShape shape = paasta_shape(document);
    if (shape != SHAPE_FILE && shape != SHAPE_FOREIGN) {
        LIST_ADD(arena, *instances,
                 (Source){&PAASTA_DIALECT, .document = as_instance(arena, document, shape)});
        return true;
    }

    ServiceFolder folder = {0};
    if (!read_service_folder(ctx, document->origin.file, &folder))
        return false;
    for (const Entry *entry = document->entries; entry < document->entries + document->count;
         entry++)
        if (!paasta_is_template(entry->key) || !node_is(entry->value, NODE_MAP))
            LIST_ADD(arena, *instances,
                     (Source){&PAASTA_DIALECT, .document = document, .section = entry->key,
                              .defaults = defaults_of(arena, &folder, entry->key)});
    return true;
}

PaastaPlace paasta_place(const Source *source)
{
    PaastaPlace place = {"service", "cluster", source->section ? source->section : "main"};
    if (!source->defaults)
        return place;
    place.service = node_text(node_get(source->defaults, "service"));
    place.cluster = node_text(node_get(source->defaults, "cluster"));
    place.is_placed = true;
    place.is_kubernetes_file =
        text_after(node_text(node_get(source->defaults, "file")), "kubernetes-") != NULL;
    return place;
}

Entry paasta_instance(const Source *source)
{
    if (source->section)
        return *node_entry(source->document, source->section);
    return (Entry){"main", source->document->origin, source->document};
}

const Node *paasta_effective_keys(Arena *arena, const Source *source)
{
    const Node *own = paasta_instance(source).value, *under = node_get(source->defaults, "keys");
    return node_count(under) && node_is(own, NODE_MAP) ? node_merged(arena, under, own) : own;
}

bool paasta_is_in_mesh(const Source *source, const Node *keys)
{
    const char *registration = node_text(node_item(node_get(keys, "registrations"), 0));
    const char *dot = registration ? strchr(registration, '.') : NULL;
    const char *name = dot ? dot + 1 : paasta_place(source).instance;
    return node_entry(node_get(node_get(source->defaults, "smartstack"), name), "proxy_port");
}

const Node *paasta_with_keys(Arena *arena, const Source *source, const Node *keys)
{
    if (!source->section)
        return keys;
    Node *document = node_copy(arena, source->document);
    node_put_entry(arena, document, (Entry){source->section, paasta_instance(source).origin, keys});
    return document;
}

const char *paasta_sanitised(Arena *arena, const char *name)
{
    char *text = ARENA_ARRAY(arena, char, 2 * strlen(name) + 1), *end = text;
    for (; *name; name++) {
        if (*name == '_')
            end = stpcpy(end, "--");
        else
            *end++ = (char)tolower((unsigned char)*name);
    }
    const char *rest = text_after(text, "--");
    return rest ? arena_printf(arena, "underscore-%s", rest) : text;
}
