/* Amending what a Kustomize folder renders, in that folder alone: its bases serve other overlays.
 *
 * The change goes into the overlay's own patch or manifest of the object, where it has one, or else
 * into a patch of it that is written in the kustomization. Where it has neither, or something later
 * overrules them, a new patch goes last in `patches`. */
#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/document/parse.h"
#include "sim/input/document/rewrite.h"
#include "sim/input/document/write.h"
#include "sim/input/patch/amendment.h"

#include <ctype.h>
#include <dirent.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where a change may go, in the order in which they are tried. */
typedef enum { INTO_OWN_FILE, INTO_INLINE_PATCH, INTO_NEW_PATCH, DESTINATION_COUNT } Destination;

typedef struct {
    Context *ctx;
    const Rendering *rendering;
    OpenFiles files;
    OpenFile *file; /* the kustomization's */
    const Node *kustomization;
    FileEdits edits;
} Overlay;

/* The object's name when the overlay's patches see it, which is before its prefix and suffix. */
static const char *name_within(const Overlay *overlay, const Node *object)
{
    const char *name = node_text(node_at(object, "metadata.name"));
    const char *prefix = node_text(node_get(overlay->kustomization, "namePrefix"));
    const char *suffix = node_text(node_get(overlay->kustomization, "nameSuffix"));
    name = !name ? "" : prefix && text_after(name, prefix) ? text_after(name, prefix) : name;
    size_t cut = suffix && text_ends_with(name, suffix) ? strlen(suffix) : 0;
    return arena_text(&overlay->ctx->arena, name, strlen(name) - cut);
}

/* The last document about the object in the files listed under `key`, or null. */
static Slot *listed_slot(Overlay *overlay, const char *key, const Node *object)
{
    const Node *items = node_get(overlay->kustomization, key);
    const char *name = name_within(overlay, object);
    for (size_t i = node_is(items, NODE_LIST) ? items->count : 0; i-- > 0;) {
        const Node *item = node_item(items, i), *target = node_at(item, "target.name");
        const char *path =
            field_path(&overlay->ctx->arena, item->text ? item : node_get(item, "path"));
        OpenFile *file = open_file(overlay->ctx, &overlay->files, path);
        for (size_t j = file ? file->slots.count : 0; j-- > 0;) {
            const Node *read = file->slots.items[j]->read;
            if (node_equal(node_get(read, "kind"), node_get(object, "kind")) &&
                text_equal(node_text(target ? target : node_at(read, "metadata.name")), name))
                return file->slots.items[j];
        }
    }
    return NULL;
}

static bool changes_version(const Amendment *amendment)
{
    return !node_equal(node_get(amendment->before, "apiVersion"),
                       node_get(amendment->after, "apiVersion"));
}

static bool amend_own_file(Overlay *overlay, const Amendment *amendment)
{
    ChangeStyle style = patch_style_of(amendment->read);
    Slot *slot = listed_slot(overlay, "patches", amendment->read);
    slot = slot ? slot : listed_slot(overlay, "patchesStrategicMerge", amendment->read);
    if (slot && changes_version(amendment))
        return false;
    if (!slot) {
        slot = listed_slot(overlay, "resources", amendment->read);
        style = (ChangeStyle){.merges_by_name = true};
    }
    if (slot)
        *slot->wanted = amended(&overlay->ctx->arena, amendment, *slot->wanted, style);
    return slot != NULL;
}

/* A JSON patch with these further operations. One that sets a path which the patch sets already
 * only changes the value there. */
static const Node *with_operations(Arena *arena, const Node *patch, const Node *operations)
{
    Node *result = node_copy(arena, patch);
    for (size_t i = 0; i < operations->count; i++) {
        const Node *operation = node_item(operations, i), *value = node_get(operation, "value");
        Node *earlier = NULL;
        for (size_t j = patch->count; j-- > 0 && value && !earlier;)
            if (node_get(node_item(patch, j), "value") &&
                node_equal(node_get(node_item(patch, j), "path"), node_get(operation, "path")))
                ((Entry *)result->entries)[j].value = earlier =
                    node_copy(arena, node_item(patch, j));
        if (earlier)
            node_put(arena, earlier, "value", value);
        else
            node_append(arena, result, operation);
    }
    return result;
}

/* The new text of an item of `patches` that is written inline and is about the object; or null. */
static const char *amended_inline(const Overlay *overlay, const Node *item,
                                  const Amendment *amendment)
{
    Context *ctx = overlay->ctx;
    const char *text = node_text(node_get(item, "patch"));
    Documents documents = {0};
    if (!text || !document_parse(ctx, text, NOWHERE, false, &documents) || documents.count != 1)
        return NULL;
    const Node *patch = documents.items[0], *target = node_get(item, "target");
    const char *name =
        node_text(target ? node_get(target, "name") : node_at(patch, "metadata.name"));
    if (!node_equal(node_get(target ? target : patch, "kind"), node_get(amendment->read, "kind")) ||
        (name && !text_equal(name, name_within(overlay, amendment->read))))
        return NULL;
    patch = patch->kind == NODE_LIST
                ? with_operations(&ctx->arena, patch, amendment_operations(&ctx->arena, amendment))
                : amended(&ctx->arena, amendment, patch, patch_style_of(amendment->read));
    return document_rewrite_one(ctx, text, patch);
}

static bool amend_inline_patch(Overlay *overlay, const Amendment *amendment)
{
    Arena *arena = &overlay->ctx->arena;
    const Node **kustomization = &overlay->file->wanted.items[0];
    const Node *items = node_get(*kustomization, "patches");
    for (size_t i = node_is(items, NODE_LIST) ? items->count : 0; i-- > 0;) {
        const char *text = amended_inline(overlay, node_item(items, i), amendment);
        if (text) {
            *kustomization = node_with(overlay->ctx, *kustomization,
                                       arena_printf(arena, "patches[%zu].patch", i),
                                       node_string(arena, NOWHERE, text));
            return true;
        }
    }
    return false;
}

static const char *unused_file_name(const Overlay *overlay, const char *kind, const char *name)
{
    Arena *arena = &overlay->ctx->arena;
    char *stem = arena_printf(arena, "patch-%s-%s", name,
                              text_equal(kind, "HorizontalPodAutoscaler") ? "hpa" : kind);
    for (char *at = stem; *at; at++)
        *at = isalnum((unsigned char)*at) ? (char)tolower((unsigned char)*at) : '-';
    for (int number = 1;; number++) {
        const char *file = arena_printf(arena, number > 1 ? "%s-%d.yaml" : "%s.yaml", stem, number);
        const char *path = path_in(arena, overlay->rendering->folder, file);
        struct stat status;
        bool is_taken = lstat(path, &status) == 0;
        for (size_t i = 0; i < overlay->edits.count; i++)
            is_taken |= text_equal(overlay->edits.items[i].path, path);
        if (!is_taken)
            return file;
    }
}

static void add_patch(Overlay *overlay, const Amendment *amendment)
{
    Arena *arena = &overlay->ctx->arena;
    const Node *object = amendment->read, *kind = node_get(object, "kind");
    const char *name = name_within(overlay, object),
               *file = unused_file_name(overlay, kind->text, name);
    Node *head = node_new_map(arena, NOWHERE);
    node_put(arena, head, "apiVersion", node_get(object, "apiVersion"));
    node_put(arena, head, "kind", kind);
    node_put_text(arena, node_put_map(arena, head, "metadata"), "name", name);
    const Node *patch = changes_version(amendment)
                            ? amendment_operations(arena, amendment)
                            : amended(arena, amendment, head, patch_style_of(object));
    LIST_ADD(arena, overlay->edits,
             (FileEdit){path_in(arena, overlay->rendering->folder, file), NULL,
                        node_to_yaml(arena, patch)});

    Node *entry = node_new_map(arena, NOWHERE);
    node_put_text(arena, entry, "path", file);
    Node *target = node_put_map(arena, entry, "target");
    node_put(arena, target, "kind", kind);
    node_put_text(arena, target, "name", name);
    if (!node_get(overlay->kustomization, "namespace"))
        node_put(arena, target, "namespace", node_at(object, "metadata.namespace"));

    Node *kustomization = node_copy(arena, overlay->file->wanted.items[0]);
    Node *patches = node_copy(arena, field_items(arena, kustomization, "patches"));
    node_append(arena, patches, entry);
    node_put(arena, kustomization, "patches", patches);
    overlay->file->wanted.items[0] = kustomization;
}

/* Makes `copy` a folder of links to all that is in `real`. */
static bool link_entries(Arena *arena, const char *real, const char *copy)
{
    DIR *folder = mkdir(copy, S_IRWXU) == 0 ? opendir(real) : NULL;
    bool is_done = folder != NULL;
    for (const struct dirent *entry; is_done && (entry = readdir(folder));)
        if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
            is_done = symlink(path_in(arena, real, entry->d_name),
                              path_in(arena, copy, entry->d_name)) == 0;
    if (folder)
        closedir(folder);
    return is_done;
}

/* `copy` stands for `top`. Each link on the way to `path`, which is relative to both, gives way to
 * a folder of links, and the last to the text, so nothing is ever written through one. */
static bool write_copy(Arena *arena, const char *top, const char *copy, const char *path,
                       const char *text)
{
    struct stat status;
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        const char *inner = arena_text(arena, path, (size_t)(slash - path));
        const char *folder = path_in(arena, copy, inner);
        if (lstat(folder, &status) != 0 ||
            (S_ISLNK(status.st_mode) &&
             (unlink(folder) != 0 || !link_entries(arena, path_in(arena, top, inner), folder))))
            return false;
    }
    unlink(path_in(arena, copy, path));
    FILE *file = fopen(path_in(arena, copy, path), "wx");
    bool is_written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && is_written;
}

/* The folder as far above the overlay as its longest "../.." leads. */
static const char *top_of(Arena *arena, const Overlay *overlay, const char *folder)
{
    size_t most = 0;
    for (const char *at = overlay->file->text; (at = strstr(at, ".."));) {
        size_t length = strspn(at, "./");
        most = GREATER(most, (length + 1) / strlen("../"));
        at += length;
    }
    for (; most > 0; most--)
        folder = path_folder(arena, folder);
    return folder;
}

static bool render_copy(Overlay *overlay, const char *copy, Documents *documents)
{
    Arena *arena = &overlay->ctx->arena;
    const char *named = overlay->rendering->folder, *folder = path_resolved(arena, named);
    const char *top = folder ? top_of(arena, overlay, folder) : NULL;
    if (!top || !link_entries(arena, top, copy))
        return false;
    const char *inner = text_after(path_in(arena, folder, ""), path_in(arena, top, ""));
    for (size_t i = 0; i < overlay->edits.count; i++) {
        const FileEdit *edit = &overlay->edits.items[i];
        const char *own = text_after(edit->path, path_in(arena, named, ""));
        if (!own || *own == '/' || strstr(own, "..") ||
            !write_copy(arena, top, copy, arena_printf(arena, "%s%s", inner, own), edit->after))
            return false;
    }
    return render_stand_in(overlay->ctx, overlay->rendering, path_in(arena, copy, inner),
                           documents);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

/* Renders the edits in a temporary folder of links, which signals wait for the removal of. */
static bool renders_as(Overlay *overlay, Documents expected)
{
    enum { OPEN_FOLDERS = 16 };
    Arena *arena = &overlay->ctx->arena;
    const char *parent = getenv("TMPDIR");
    char *scratch = arena_printf(arena, "%s/hpasim-XXXXXX", parent && *parent ? parent : "/tmp");
    sigset_t all, earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    Documents rendered = {0};
    bool is_made = mkdtemp(scratch) != NULL;
    bool is_same = is_made && render_copy(overlay, path_in(arena, scratch, "copy"), &rendered) &&
                   rendered.count == expected.count;
    if (is_made)
        nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    for (size_t i = 0; is_same && i < rendered.count; i++)
        is_same = node_equal(rendered.items[i], expected.items[i]);
    return is_same;
}

static bool attempt(Overlay *overlay, Amendments amendments, Destination first)
{
    Context *ctx = overlay->ctx;
    const char *path = render_kustomization_in(&ctx->arena, overlay->rendering->folder);
    overlay->file = open_file(ctx, &overlay->files, path);
    if (!overlay->file || overlay->file->wanted.count != 1)
        return false;
    overlay->kustomization = overlay->file->wanted.items[0];
    for (size_t i = 0; i < amendments.count; i++)
        if (!(first <= INTO_OWN_FILE && amend_own_file(overlay, amendments.items[i])) &&
            !(first <= INTO_INLINE_PATCH && amend_inline_patch(overlay, amendments.items[i])))
            add_patch(overlay, amendments.items[i]);
    for (size_t i = 0; i < overlay->files.files.count; i++)
        if (!open_file_finish(ctx, overlay->files.files.items[i], &overlay->edits))
            return false;
    return renders_as(overlay, amended_documents(&ctx->arena, overlay->rendering, amendments));
}

static bool can_amend(Context *ctx, const Rendering *rendering, Amendments amendments,
                      FileEdits *edits)
{
    for (Destination first = 0; first < DESTINATION_COUNT; first++) {
        Overlay overlay = {ctx, rendering};
        if (attempt(&overlay, amendments, first)) {
            *edits = overlay.edits;
            return true;
        }
    }
    return false;
}

void overlay_amend(Context *ctx, const Rendering *rendering, Amendments amendments,
                   FileEdits *edits)
{
    static const char OBSTACLE[] = "the overlay does not render it when patched, as when its "
                                   "replacements or patchesJson6902 set the same field";
    if (can_amend(ctx, rendering, amendments, edits))
        return;
    size_t blamed = 0;
    for (size_t i = 0; i < amendments.count && amendments.count > 1; i++) {
        if (!can_amend(ctx, rendering, (Amendments){&amendments.items[i], 1}, &(FileEdits){0})) {
            amendments.items[i]->obstacle = OBSTACLE;
            blamed++;
        }
    }
    for (size_t i = 0; i < amendments.count && blamed == 0; i++)
        amendments.items[i]->obstacle = OBSTACLE;
}
