/* From the files and folders that the user names to a catalog. */
#include "sim/input/catalog.h"

#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/kubernetes/hpa.h"
#include "sim/input/label.h"

static bool lists_manifests(const Node *scenario)
{
    const Node *workloads = node_get(scenario, "workloads");
    for (size_t i = 0; i < node_count(workloads); i++)
        if (node_get(node_item(workloads, i), "manifests"))
            return true;
    return false;
}

static bool lists_a_chart(Arena *arena, const Node *scenario)
{
    const Node *workloads = node_get(scenario, "workloads");
    for (size_t i = 0; i < node_count(workloads); i++) {
        const Node *paths = field_items(arena, node_item(workloads, i), "manifests");
        for (size_t j = 0; j < paths->count; j++)
            if (node_text(node_item(paths, j)) &&
                render_tool_of(arena, field_path(arena, node_item(paths, j))) == TOOL_HELM)
                return true;
    }
    return false;
}

/* Whether adding the document would replace one of the sources. */
static bool is_successor(Context *ctx, const Catalog *catalog, const LabelledDocument *labelled)
{
    Arena scratch = {0};
    Sources sources = {0};
    for (size_t i = 0; i < catalog->sources.count; i++)
        LIST_ADD(&scratch, sources, catalog->sources.items[i]);
    Checkpoint mark = context_mark(ctx);
    bool is_found = labelled->dialect->find(ctx, labelled->document, &sources), replaces = false;
    context_rewind(ctx, mark);
    for (size_t i = 0; is_found && i < catalog->sources.count && !replaces; i++)
        replaces =
            i >= sources.count || sources.items[i].document != catalog->sources.items[i].document;
    arena_free(&scratch);
    return replaces;
}

/* Keeps the document for later, if it has a label that is to be heeded. */
static bool keep_if_labelled(Context *ctx, Catalog *catalog, const Node *document,
                             const Dialect *dialect)
{
    LabelledDocument labelled = {document, dialect ? label_read(ctx, document) : NULL, dialect};
    bool is_heeded =
        labelled.names &&
        (catalog->label_rule == LABELS_ALWAYS || lists_manifests(catalog->scenario) ||
         (catalog->label_rule == LABELS_ON_SUCCESSORS && is_successor(ctx, catalog, &labelled)));
    if (is_heeded)
        LIST_ADD(&ctx->arena, catalog->labelled, labelled);
    return is_heeded;
}

static bool holds_an_object(const Node *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (catalog_kind_of(node_item(list, i)) == DOCUMENT_OBJECTS)
            return true;
    return false;
}

static bool add_named(Context *ctx, Catalog *catalog, const Content *content)
{
    const Documents *documents = &content->documents;
    bool is_recognised = content->rendering != NULL, is_layer = false;
    for (size_t i = 0; i < documents->count; i++) {
        const Node *document = documents->items[i];
        const Dialect *dialect = catalog_dialect_of(catalog, document);
        is_recognised |= node_is(document, NODE_LIST)
                             ? holds_an_object(document)
                             : dialect || catalog_kind_of(document) <= DOCUMENT_SCENARIO;
        if (keep_if_labelled(ctx, catalog, document, dialect))
            continue;
        is_layer |= dialect ? dialect->is_layered
                            : catalog_kind_of(document) == DOCUMENT_OTHER_MAP &&
                                  lists_a_chart(&ctx->arena, catalog->scenario);
        if (!catalog_add_document(ctx, catalog, document))
            return false;
    }
    if (is_layer)
        LIST_ADD(&ctx->arena, catalog->layers, content->name);
    return is_recognised || is_layer ||
           fail(ctx, ((Origin){content->name, 0}),
                "%s; give a scenario, manifests, Helm values or a PaaSTA config%s",
                documents->count ? "nothing in this file is recognised" : "this file is empty",
                documents->count ? " (a trace goes after --trace)" : "");
}

/* An autoscaler or workload among `own` of which the catalog has another version; or null. */
static const Node *other_version_in(const Catalog *catalog, const Catalog *own)
{
    for (size_t i = 0; i < own->objects.count; i++) {
        const Object *object = &own->objects.items[i];
        const Object *other = catalog_find(catalog, object->kind, object->namespace, object->name);
        if (other && (object->has_sources || catalog_is_workload(object->kind)) &&
            !node_equal(other->root, object->root))
            return object->root;
    }
    return NULL;
}

/* What a search has found so far in one named folder. */
typedef struct {
    const char *top;
    Catalog seen;
    const char *folder; /* of the last file that was set apart */
} Search;

/* The catalog that takes a file which a search found, and whose objects are `own`. That is an
 * alternative where they clash with earlier ones, and the rest of that folder then goes with it. */
static Catalog *catalog_for(Context *ctx, Catalog *catalog, Search *search, const Content *content,
                            const Catalog *own)
{
    const Node *second = other_version_in(&search->seen, own);
    const char *folder = content->rendering ? NULL : path_folder(&ctx->arena, content->name);
    Catalog *last = folder && text_equal(folder, search->folder)
                        ? catalog->alternatives.items[catalog->alternatives.count - 1]
                        : NULL;
    if (last && !other_version_in(last, own))
        return last;
    if (!second)
        return catalog;
    Catalog *alternative = ARENA_NEW(&ctx->arena, Catalog);
    alternative->second_version = second;
    LIST_ADD(&ctx->arena, catalog->alternatives, alternative);
    search->folder = folder;
    return alternative;
}

/* Nothing says which chart loose values are for, or in what order they are layered. */
static void warn_of_loose_values(Context *ctx, const Node *document)
{
    const Entry *entry = hpa_scaling_entry_in(document);
    if (entry)
        warn(ctx, CHECK_NOT_CHECKED, entry->origin,
             "this file has scaling settings but is no manifest, so it was not read; if it holds "
             "Helm values, name it after its chart's folder, or by itself");
}

static bool add_found(Context *ctx, Catalog *catalog, Search *search, const Content *content)
{
    if (search->top != content->found_in)
        *search = (Search){content->found_in};
    Catalog own = {0};
    bool is_sound = true;
    for (size_t i = 0; i < content->documents.count; i++) {
        const Node *document = content->documents.items[i];
        DocumentKind kind = catalog_kind_of(document);
        const Dialect *dialect = kind == DOCUMENT_OTHER_MAP ? dialect_of(document) : NULL;
        if (kind == DOCUMENT_OBJECTS)
            is_sound &= catalog_add_document(ctx, &own, document);
        else if (dialect && !dialect->is_layered)
            is_sound &= catalog_add_document(ctx, catalog, document);
        else if (kind == DOCUMENT_OTHER_MAP)
            warn_of_loose_values(ctx, document);
    }
    Catalog *chosen = catalog_for(ctx, catalog, search, content, &own);
    for (size_t i = 0; i < own.objects.count; i++) {
        is_sound &= catalog_add_document(ctx, chosen, own.objects.items[i].root);
        if (chosen == catalog)
            catalog_add_document(ctx, &search->seen, own.objects.items[i].root);
    }
    for (size_t i = 0; i < own.sources.replaced.count; i++)
        LIST_ADD(&ctx->arena, chosen->sources.replaced, own.sources.replaced.items[i]);
    return is_sound;
}

/* A chart may have a `version` among its values, which no scenario beside a chart has alone. */
static bool is_values(const Node *document)
{
    const Dialect *dialect = dialect_of(document);
    DocumentKind kind = catalog_kind_of(document);
    if (kind == DOCUMENT_SCENARIO)
        return !node_get(document, "workloads") && !node_get(document, "trace") &&
               !text_equal(node_text(node_get(document, "version")), "1");
    return kind == DOCUMENT_OTHER_MAP && (!dialect || dialect->is_layered);
}

static const Node *scenario_in(const Content *content)
{
    for (size_t i = 0; i < content->documents.count && !content->found_in; i++)
        if (catalog_kind_of(content->documents.items[i]) == DOCUMENT_SCENARIO)
            return content->documents.items[i];
    return NULL;
}

bool catalog_add_paths(Context *ctx, Catalog *catalog, NamedPaths paths)
{
    Contents contents = {0};
    bool is_sound = contents_gather(ctx, paths, is_values, &contents);
    for (size_t i = 0; i < paths.count; i++)
        LIST_ADD(&ctx->arena, catalog->files, paths.items[i].path);

    /* The scenario says where a labelled document goes, even one that is named before it. */
    for (size_t i = 0; i < contents.count && !catalog->scenario; i++)
        catalog->scenario = scenario_in(&contents.items[i]);

    Search search = {0};
    for (size_t i = 0; i < contents.count; i++) {
        const Content *content = &contents.items[i];
        if (content->rendering)
            LIST_ADD(&ctx->arena, catalog->renderings, content->rendering);
        is_sound &= content->found_in ? add_found(ctx, catalog, &search, content)
                                      : add_named(ctx, catalog, content);
    }
    return is_sound;
}

bool catalog_add_files(Context *ctx, Catalog *catalog, const Words *paths)
{
    NamedPaths named = {0};
    for (size_t i = 0; i < paths->count; i++)
        LIST_ADD(&ctx->arena, named, (NamedPath){paths->items[i]});
    return catalog_add_paths(ctx, catalog, named);
}

bool catalog_add_file(Context *ctx, Catalog *catalog, const char *path, Origin asked)
{
    return catalog_add_paths(ctx, catalog, (NamedPaths){&(NamedPath){path, asked}, 1, 1});
}
