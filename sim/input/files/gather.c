#include "sim/input/files/gather.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A patch may lie in a subfolder of its kustomization, as in patches/hpa/web.yaml. */
enum { DEEPEST_PATCH = 2 };

/* What a folder's kustomization lists. It is empty where there is none, or none that can
 * be read. */
typedef struct {
    bool is_component;
    Words parts;   /* the resolved path of each file and folder */
    Index patches; /* those of them that are patches */
} Listing;

typedef struct {
    Context *ctx;
    Contents found; /* a rendering has no documents until all paths are known */
    Index listings; /* by folder */
    bool is_sound;
} Gathering;

static void add_resolved(Arena *arena, Words *paths, const char *path)
{
    const char *resolved = path_resolved(arena, path);
    if (resolved)
        LIST_ADD(arena, *paths, resolved);
}

static void list_paths(Arena *arena, Listing *listing, const Node *items, bool are_patches)
{
    for (size_t i = 0; node_is(items, NODE_LIST) && i < items->count; i++) {
        const Node *item = node_item(items, i);
        const char *path = field_path(arena, item->text ? item : node_get(item, "path"));
        path = path ? path_resolved(arena, path) : NULL;
        if (path)
            LIST_ADD(arena, listing->parts, path);
        if (path && are_patches)
            index_put(arena, &listing->patches, path, listing);
    }
}

static const Listing *listing_of(Gathering *g, const char *folder)
{
    static const char *const KEYS[] = {"resources", "bases",           "components",
                                       "patches",   "patchesJson6902", "patchesStrategicMerge"};
    Arena *arena = &g->ctx->arena;
    Listing *listing = index_find(&g->listings, folder);
    if (listing)
        return listing;
    index_put(arena, &g->listings, folder, listing = ARENA_NEW(arena, Listing));
    const char *path = render_kustomization_in(arena, folder);
    Documents documents = {0};
    Checkpoint mark = context_mark(g->ctx);
    if (path && document_read_file(g->ctx, path, NOWHERE, &documents) && documents.count > 0) {
        const Node *kustomization = documents.items[0];
        add_resolved(arena, &listing->parts, path);
        listing->is_component = text_equal(node_text(node_get(kustomization, "kind")), "Component");
        for (size_t i = 0; i < LENGTH(KEYS); i++)
            list_paths(arena, listing, node_get(kustomization, KEYS[i]),
                       text_after(KEYS[i], "patches") != NULL);
    }
    context_rewind(g->ctx, mark);
    return listing;
}

/* The folder whose kustomization lists the file as a patch, or null. */
static const char *patched_folder(Gathering *g, const char *path)
{
    Arena *arena = &g->ctx->arena;
    const char *resolved = path_resolved(arena, path), *folder = path_folder(arena, path);
    for (int depth = 0; resolved && depth <= DEEPEST_PATCH; depth++) {
        if (index_find(&listing_of(g, folder)->patches, resolved))
            return folder;
        bool is_relative_top = text_equal(folder, ".") || text_ends_with(folder, "..");
        folder = is_relative_top ? path_in(arena, folder, "..") : path_folder(arena, folder);
    }
    return NULL;
}

static void add_rendering(Gathering *g, Tool tool, const char *folder, const char *found_in)
{
    Rendering *rendering = ARENA_NEW(&g->ctx->arena, Rendering);
    *rendering = (Rendering){tool, folder};
    LIST_ADD(&g->ctx->arena, g->found, (Content){folder, {0}, rendering, found_in});
}

static void add_file(Gathering *g, NamedPath named, const char *found_in)
{
    Content content = {text_equal(named.path, "-") ? STANDARD_INPUT_NAME : named.path,
                       .found_in = found_in};
    if (document_read_file(g->ctx, named.path, named.asked, &content.documents))
        LIST_ADD(&g->ctx->arena, g->found, content);
    else
        g->is_sound = false;
}

static bool is_result_folder(Arena *arena, const char *folder)
{
    return access(path_in(arena, folder, "summary.json"), F_OK) == 0;
}

/* A link to a folder is not followed, so there is no cycle. */
static void search(Gathering *g, const char *folder, const char *top)
{
    static const char *const ENDINGS[] = {".yaml", ".yml", ".json"};
    Arena *arena = &g->ctx->arena;
    Tool tool = render_tool_of(arena, folder);
    if (tool != TOOL_NONE) {
        if (!listing_of(g, folder)->is_component)
            add_rendering(g, tool, folder, top);
        return;
    }
    Words names;
    if (!path_list(arena, folder, &names))
        g->is_sound =
            fail(g->ctx, ((Origin){folder, 0}), "cannot list this folder: %s", strerror(errno));
    Words folders = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (*names.items[i] == '.')
            continue;
        const char *path = path_in(arena, folder, names.items[i]);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            LIST_ADD(arena, folders, path);
        else if (text_index(strrchr(path, '.'), ENDINGS, LENGTH(ENDINGS)) >= 0 &&
                 stat(path, &status) == 0 && S_ISREG(status.st_mode))
            add_file(g, (NamedPath){path, {path, 0}}, top);
    }
    for (size_t i = 0; i < folders.count; i++)
        if (!is_result_folder(arena, folders.items[i]))
            search(g, folders.items[i], top);
}

static void add_kustomize_folder(Gathering *g, const char *folder, const char *named)
{
    if (listing_of(g, folder)->is_component)
        g->is_sound = fail(g->ctx, ((Origin){named, 0}),
                           "this belongs to a Kustomize component, which means nothing alone; name "
                           "the folder of an overlay that uses it");
    else
        add_rendering(g, TOOL_KUSTOMIZE, folder, NULL);
}

static void add_named(Gathering *g, NamedPath named)
{
    Arena *arena = &g->ctx->arena;
    const char *path = named.path, *folder = path_folder(arena, path);
    struct stat status;
    if (text_equal(path, "-") || stat(path, &status) != 0) {
        add_file(g, named, NULL);
        return;
    }
    if (S_ISDIR(status.st_mode)) {
        Tool tool = render_tool_of(arena, path);
        size_t before = g->found.count, errors = g->ctx->errors;
        if (tool == TOOL_KUSTOMIZE)
            add_kustomize_folder(g, path, path);
        else
            search(g, path, tool == TOOL_NONE ? path : NULL);
        if (g->found.count == before && g->ctx->errors == errors)
            g->is_sound =
                fail(g->ctx, ((Origin){path, 0}),
                     "this folder holds no .yaml, .yml or .json file; name one that does");
        return;
    }
    const char *patched = patched_folder(g, path), *name = path_name(path);
    if (patched) {
        assume(g->ctx, "%s is a patch, so %s is rendered as a whole", path,
               render_kustomization_in(arena, patched));
        add_kustomize_folder(g, patched, path);
    } else if (text_equal(render_kustomization_in(arena, folder), path_in(arena, folder, name))) {
        add_kustomize_folder(g, folder, path);
    } else if (text_equal(name, "Chart.yaml") && render_tool_of(arena, folder) == TOOL_HELM) {
        add_rendering(g, TOOL_HELM, folder, NULL);
    } else {
        add_file(g, named, NULL);
    }
}

/* Adds to `parts` all that the folder's kustomization is made of, at any depth. */
static void add_parts(Gathering *g, const char *folder, Index *seen, Words *parts)
{
    Words own = listing_of(g, folder)->parts;
    for (size_t i = 0; i < own.count; i++) {
        if (index_find(seen, own.items[i]))
            continue;
        index_put(&g->ctx->arena, seen, own.items[i], g);
        LIST_ADD(&g->ctx->arena, *parts, own.items[i]);
        add_parts(g, own.items[i], seen, parts);
    }
}

static Words parts_of(Gathering *g, const Rendering *rendering)
{
    Arena *arena = &g->ctx->arena;
    Words parts = {0};
    add_resolved(arena, &parts, rendering->folder);
    add_parts(g, rendering->folder, &(Index){0}, &parts);
    if (rendering->tool == TOOL_HELM)
        add_resolved(arena, &parts, path_in(arena, rendering->folder, "values.yaml"));
    for (size_t i = 0; i < rendering->values.count; i++)
        add_resolved(arena, &parts, rendering->values.items[i]);
    return parts;
}

/* Leaves out a second mention of a Kustomize folder, and the bases and files of those that stay. */
static void drop_parts(Gathering *g)
{
    Arena *arena = &g->ctx->arena;
    Index parts = {0};
    for (size_t i = 0; i < g->found.count; i++)
        if (g->found.items[i].rendering)
            add_parts(g, g->found.items[i].name, &parts, &(Words){0});
    size_t kept = 0;
    for (size_t i = 0; i < g->found.count; i++) {
        Content content = g->found.items[i];
        bool is_overlay = content.rendering && content.rendering->tool == TOOL_KUSTOMIZE;
        const char *path = is_overlay || parts.count ? path_resolved(arena, content.name) : NULL;
        if (path && index_find(&parts, path))
            continue;
        if (is_overlay && path)
            index_put(arena, &parts, path, g);
        g->found.items[kept++] = content;
    }
    g->found.count = kept;
}

static Rendering *named_chart(const Content *content)
{
    bool is_chart = content->rendering && content->rendering->tool == TOOL_HELM;
    return is_chart && !content->found_in ? (Rendering *)content->rendering : NULL;
}

static void hand_values_to_charts(Gathering *g, bool (*is_values)(const Node *))
{
    Rendering *chart = NULL;
    for (size_t i = 0; i < g->found.count && !chart; i++)
        chart = named_chart(&g->found.items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < g->found.count; i++) {
        Content content = g->found.items[i];
        chart = named_chart(&content) ? named_chart(&content) : chart;
        const Documents *documents = &content.documents;
        if (!chart || content.rendering || content.found_in || documents->count > 1 ||
            (documents->count == 1 && !is_values(documents->items[0])))
            g->found.items[kept++] = content;
        else if (text_equal(content.name, STANDARD_INPUT_NAME))
            g->is_sound = fail(g->ctx, ((Origin){content.name, 0}),
                               "a chart's values must be a file; save them, and name that");
        else
            LIST_ADD(&g->ctx->arena, chart->values, content.name);
    }
    g->found.count = kept;
}

static bool finish(Gathering *g, Contents *contents)
{
    drop_parts(g);
    for (size_t i = 0; i < g->found.count; i++) {
        Content content = g->found.items[i];
        Rendering *rendering = (Rendering *)content.rendering;
        if (rendering && !render(g->ctx, rendering)) {
            g->is_sound = false;
            continue;
        }
        if (rendering && rendering->tool == TOOL_HELM && rendering->values.count == 0)
            assume(g->ctx, "the chart %s has its default values; name any values files after it",
                   rendering->folder);
        if (rendering) {
            rendering->parts = parts_of(g, rendering);
            content = (Content){rendering->name, rendering->documents, rendering, content.found_in};
        }
        LIST_ADD(&g->ctx->arena, *contents, content);
    }
    return g->is_sound;
}

bool contents_gather(Context *ctx, NamedPaths paths, bool (*is_values)(const Node *),
                     Contents *contents)
{
    Gathering g = {ctx, .is_sound = true};
    for (size_t i = 0; i < paths.count; i++)
        add_named(&g, paths.items[i]);
    hand_values_to_charts(&g, is_values);
    return finish(&g, contents);
}

bool contents_of_folder(Context *ctx, const char *folder, Contents *contents)
{
    Gathering g = {ctx, .is_sound = true};
    search(&g, folder, folder);
    return finish(&g, contents);
}
