#include "sim/input/patch/patch.h"

#include "sim/base/process.h"
#include "sim/base/text.h"
#include "sim/input/document/rewrite.h"
#include "sim/input/document/scalar.h"
#include "sim/input/document/write.h"
#include "sim/input/patch/amendment.h"

#include <ctype.h>
#include <string.h>

typedef LIST(Amendment) AmendmentList;

static bool is_object(const Node *document)
{
    return catalog_kind_of(document) == DOCUMENT_OBJECTS;
}

static bool changes_anything(const Amendment *amendment)
{
    return !node_equal(amendment->before, amendment->after);
}

/* An object is compared in its exported form, which keeps to the API version that it came in. */
static Amendment of_autoscaler(Context *ctx, const WorkloadInput *workload)
{
    const Source *read = &workload->read, *own = &workload->source;
    const Dialect *dialect = own->dialect;
    Amendment amendment = {workload, read->top_layer ? read->top_layer : read->document,
                           read->document, own->document};
    if (own->document != read->document && is_object(read->document)) {
        amendment.before = dialect->export(ctx, read);
        amendment.after = dialect->export(ctx, own);
    }
    if (dialect->dropped && changes_anything(&amendment))
        amendment.obstacle = dialect->dropped(ctx, read, own);
    return amendment;
}

/* Overrides of pods whose manifest is not among the files only describe them. */
static const Object *object_of_target(const WorkloadInput *workload)
{
    const char *namespace = node_text(node_at(workload->target, "metadata.namespace"));
    return catalog_find(workload->catalog, node_text(node_get(workload->target, "kind")),
                        namespace ? namespace : workload->namespace,
                        node_text(node_at(workload->target, "metadata.name")));
}

/* A placeholder in `before` that `after` has a value in place of; or null. */
static const Node *filled_placeholder(const Node *before, const Node *after)
{
    if (!before || node_equal(before, after))
        return NULL;
    if (before->text)
        return placeholder_is_in(before->text) && !strchr(before->text, '\n') ? before : NULL;
    const Node *found = NULL;
    for (size_t i = 0; i < before->count && !found; i++) {
        const char *key = before->entries[i].key;
        found = filled_placeholder(node_item(before, i),
                                   key ? node_get(after, key) : node_item(after, i));
    }
    return found;
}

/* Two workloads of a scenario may have one document, which can then change only alike for both. */
static void add_amendment(Arena *arena, AmendmentList *list, Index *seen, Amendment amendment,
                          const char *identity)
{
    Origin origin = amendment.read->origin;
    const char *key = arena_printf(arena, "%s:%d %s", origin.file, origin.line, identity);
    Amendment *other = index_find(seen, key);
    const Node *owner = catalog_owner_of(amendment.read);
    if (owner)
        amendment.obstacle = arena_printf(
            arena, "its %s belongs to the %s %s, which would undo a change; give that instead",
            node_text(node_get(amendment.read, "kind")), node_text(node_get(owner, "kind")),
            node_text(node_get(owner, "name")));
    if (other && !node_equal(other->after, amendment.after))
        other->obstacle = amendment.obstacle =
            arena_printf(arena, "%s and %s share this document, and need different ones",
                         other->workload->name, amendment.workload->name);
    list->items[list->count] = amendment;
    index_put(arena, seen, key, &list->items[list->count++]);
}

static Amendments list_amendments(Context *ctx, const WorkloadInput *workloads, size_t count)
{
    Arena *arena = &ctx->arena;
    AmendmentList all = {ARENA_ARRAY(arena, Amendment, 2 * count)};
    Index seen = {0};
    for (size_t i = 0; i < count; i++) {
        const WorkloadInput *workload = &workloads[i];
        if (workload->read.dialect)
            add_amendment(arena, &all, &seen, of_autoscaler(ctx, workload),
                          workload->read.identity);
        const Object *object = object_of_target(workload);
        if (object)
            add_amendment(arena, &all, &seen,
                          (Amendment){workload, object->root, object->root, workload->target},
                          object_identity(arena, object->root));
    }
    Amendments changed = {0};
    for (size_t i = 0; i < all.count; i++)
        if (changes_anything(&all.items[i]))
            LIST_ADD(arena, changed, &all.items[i]);
    return changed;
}

static bool is_from_cluster(const Node *document)
{
    return node_at(document, "metadata.uid") || node_at(document, "metadata.resourceVersion") ||
           node_at(document, "metadata.creationTimestamp") ||
           node_at(document, "metadata.managedFields");
}

static bool holds_list(const Node *node)
{
    bool found = node->kind == NODE_LIST;
    for (size_t i = 0; i < node->count && !found; i++)
        found = holds_list(node_item(node, i));
    return found;
}

/* The resource is named with its version, so that the patch is read in that version's spelling. */
static const char *kubectl_line(Arena *arena, const Amendment *amendment)
{
    const Node *object = amendment->after;
    const char *version = node_text(node_get(object, "apiVersion"));
    const char *slash = version ? strchr(version, '/') : NULL;
    char *resource = arena_printf(arena, "%s", node_text(node_get(amendment->read, "kind")));
    for (char *at = resource; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (slash)
        resource =
            arena_printf(arena, "%s.%s.%.*s", resource, slash + 1, (int)(slash - version), version);

    ChangeStyle style = patch_style_of(object);
    style.merges_by_name &= catalog_is_workload(node_text(node_get(object, "kind")));
    const Node *change = node_without(arena, amended(arena, amendment, NULL, style), "apiVersion");
    const char *name = node_text(node_at(object, "metadata.name"));
    const char *namespace = node_text(node_at(object, "metadata.namespace"));
    Words command = process_command(arena, "kubectl", "patch",
                                    arena_printf(arena, "%s/%s", resource, name ? name : ""), NULL);
    if (namespace && *namespace)
        LIST_ADD(arena, command, arena_printf(arena, "--namespace=%s", namespace));
    /* A merge patch replaces a list whole. A custom resource's containers and triggers hold
     * secrets, which a scan has taken out and which no script should repeat. */
    bool is_by_value = !patch_style_of(object).merges_by_name && holds_list(change);
    LIST_ADD(arena, command,
             is_by_value            ? "--type=json"
             : style.merges_by_name ? "--type=strategic"
                                    : "--type=merge");
    LIST_ADD(arena, command, "--patch");
    LIST_ADD(
        arena, command,
        node_to_json_text(arena, is_by_value ? amendment_operations(arena, amendment) : change));
    return process_command_line(arena, command);
}

/* A section pasted from a PaaSTA file is read as if under the key that it had there. */
static bool unwrap(Amendment *amendment, const Slot *slot)
{
    const Node *read = amendment->read;
    if (read->count != 1 || !node_equal(node_item(read, 0), slot->read) ||
        amendment->after->count != 1)
        return false;
    amendment->before = node_item(amendment->before, 0);
    amendment->after = node_item(amendment->after, 0);
    return true;
}

/* Null when the change is made in the open file; otherwise why not. */
static const char *amend_in_place(Context *ctx, OpenFiles *files, Amendment amendment)
{
    Arena *arena = &ctx->arena;
    OpenFile *file = open_file(ctx, files, amendment.read->origin.file);
    if (!file)
        return "only a file in plain UTF-8 can be edited";
    Slot *slot = open_file_slot(arena, file, amendment.read);
    bool is_as_read =
        slot && (is_object(amendment.read)
                     ? node_equal(node_get(slot->read, "spec"), node_get(amendment.read, "spec"))
                     : node_equal(slot->read, amendment.read) || unwrap(&amendment, slot));
    if (!is_as_read)
        return "the file has changed since it was read, or holds only a part of the config";
    ChangeStyle style = {.keeps_nulls = amendment.workload->read.top_layer == amendment.read};
    *slot->wanted = amended(arena, &amendment, *slot->wanted, style);
    return NULL;
}

static void amend_files(Context *ctx, Amendments amendments, Patch *patch)
{
    Arena *arena = &ctx->arena;
    OpenFiles files = {0};
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const char *obstacle = amend_in_place(ctx, &files, *amendment);
        if (is_object(amendment->read) && (obstacle || is_from_cluster(amendment->read)))
            LIST_ADD(arena, patch->commands, kubectl_line(arena, amendment));
        else
            amendment->obstacle = obstacle;
    }
    for (size_t i = 0; i < files.files.count; i++) {
        const OpenFile *file = files.files.items[i];
        if (open_file_finish(ctx, file, &patch->files))
            continue;
        for (size_t j = 0; j < amendments.count; j++)
            if (!is_from_cluster(amendments.items[j]->read) &&
                open_file(ctx, &files, amendments.items[j]->read->origin.file) == file)
                amendments.items[j]->obstacle = "the file's layout defeats an edit in place";
    }
}

typedef struct {
    const Rendering *rendering;
    Amendments amendments;
} Batch;

static void amend_rendering(Context *ctx, const Batch *batch, Patch *patch)
{
    FileEdits edits = {0};
    (batch->rendering->tool == TOOL_HELM ? chart_amend : overlay_amend)(ctx, batch->rendering,
                                                                        batch->amendments, &edits);
    for (size_t i = 0; i < edits.count; i++) {
        const char *path = path_resolved(&ctx->arena, edits.items[i].path);
        for (size_t j = 0; path && j < patch->files.count; j++)
            if (text_equal(path, path_resolved(&ctx->arena, patch->files.items[j].path)))
                batch->amendments.items[0]->obstacle = arena_printf(
                    &ctx->arena, "%s also serves another workload", edits.items[i].path);
        LIST_ADD(&ctx->arena, patch->files, edits.items[i]);
    }
}

static void amend_all(Context *ctx, Amendments amendments, Patch *patch)
{
    Arena *arena = &ctx->arena;
    Amendments plain = {0};
    LIST(Batch *) batches = {0};
    Index by_name = {0};
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const Rendering *rendering =
            catalog_rendering_of(amendment->workload->catalog, amendment->read);
        Batch *batch = rendering ? index_find(&by_name, rendering->name) : NULL;
        if (rendering && !batch) {
            batch = ARENA_NEW(arena, Batch);
            batch->rendering = rendering;
            index_put(arena, &by_name, rendering->name, batch);
            LIST_ADD(arena, batches, batch);
        }
        Amendments *list = batch ? &batch->amendments : &plain;
        LIST_ADD(arena, *list, amendment);
    }
    amend_files(ctx, plain, patch);
    for (size_t i = 0; i < batches.count; i++)
        amend_rendering(ctx, batches.items[i], patch);
}

/* Moves to `blocked` the first amendment with an obstacle of each workload, and drops its others:
 * a new target is not safe without the new request that it was chosen with. */
static bool set_aside(Arena *arena, Amendments *amendments, Amendments *blocked)
{
    Index names = {0};
    for (size_t i = 0; i < amendments->count; i++) {
        Amendment *amendment = amendments->items[i];
        if (amendment->obstacle && !index_find(&names, amendment->workload->name)) {
            index_put(arena, &names, amendment->workload->name, amendment);
            LIST_ADD(arena, *blocked, amendment);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < amendments->count; i++)
        if (!index_find(&names, amendments->items[i]->workload->name))
            amendments->items[kept++] = amendments->items[i];
    amendments->count = kept;
    return names.count > 0;
}

bool patch_make(Context *ctx, const WorkloadInput *workloads, size_t count, Patch *patch)
{
    Checkpoint mark = context_mark(ctx);
    Amendments amendments = list_amendments(ctx, workloads, count), blocked = {0};
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const Node *placeholder = filled_placeholder(amendment->before, amendment->after);
        if (placeholder)
            amendment->obstacle =
                arena_printf(&ctx->arena, "it would replace %s; take the values from tuned.yaml",
                             node_describe(&ctx->arena, placeholder));
    }
    set_aside(&ctx->arena, &amendments, &blocked);
    do {
        *patch = (Patch){.diff = ""};
        amend_all(ctx, amendments, patch);
    } while (set_aside(&ctx->arena, &amendments, &blocked));
    context_rewind(ctx, mark);

    for (size_t i = 0; i < blocked.count; i++) {
        const Amendment *amendment = blocked.items[i];
        LIST_ADD(&ctx->arena, patch->left_out, amendment->workload->name);
        warn(ctx, "not-in-patch", amendment->read->origin,
             "the change to %s is left out of the patch: %s", amendment->workload->name,
             amendment->obstacle);
    }
    return patch->files.count == 0 || patch_write_diff(ctx, patch);
}

static const char *obstacle_to(Context *ctx, const WorkloadInput *workload)
{
    Amendments amendments = list_amendments(ctx, workload, 1);
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const Rendering *rendering = catalog_rendering_of(workload->catalog, amendment->read);
        if (!amendment->obstacle && rendering && rendering->tool == TOOL_HELM)
            chart_amend(ctx, rendering, (Amendments){&amendment, 1}, &(FileEdits){0});
        if (amendment->obstacle)
            return amendment->obstacle;
    }
    return NULL;
}

const char *patch_obstacle(Context *ctx, const Inputs *inputs, const char *key, const Node *value)
{
    Checkpoint mark = context_mark(ctx);
    Inputs edited = *inputs;
    const char *obstacle = NULL;
    bool is_set = inputs_set(ctx, &edited, key, value);
    for (size_t i = 0; is_set && i < edited.workload_count && !obstacle; i++) {
        const WorkloadInput *old = &inputs->workloads[i], *new = &edited.workloads[i];
        if (new->source.document != old->source.document || new->target != old->target)
            obstacle = obstacle_to(ctx, new);
    }
    context_rewind(ctx, mark);
    return obstacle;
}

const char *patch_text_of(Context *ctx, const Node *read, const Node *wanted)
{
    OpenFile *file = open_file(ctx, &(OpenFiles){0}, read->origin.file);
    bool is_whole = file && file->wanted.count == 1 && node_equal(file->wanted.items[0], read);
    return is_whole ? document_rewrite_one(ctx, file->text, wanted) : NULL;
}
