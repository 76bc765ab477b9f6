#include "sim/input/patch/amendment.h"

#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/document/rewrite.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

const Node *amended(Arena *arena, const Amendment *amendment, const Node *onto, ChangeStyle style)
{
    return node_changed(arena, amendment->before, amendment->after, onto, style);
}

static const char *pointer_to(Arena *arena, const char *parent, const char *key)
{
    char *step = ARENA_ARRAY(arena, char, 2 * strlen(key) + 1);
    for (char *end = step; *key; key++) {
        if (*key == '~' || *key == '/')
            end = stpcpy(end, *key == '~' ? "~0" : "~1");
        else
            *end++ = *key;
    }
    return arena_printf(arena, "%s/%s", parent, step);
}

/* Either side is null where it has nothing at `pointer`. */
static void add_operations(Arena *arena, Node *operations, const char *pointer, const Node *before,
                           const Node *after)
{
    if (node_equal(before, after))
        return;
    if (node_is(before, NODE_LIST) && node_is(after, NODE_LIST) && before->count == after->count) {
        for (size_t i = 0; i < after->count; i++)
            add_operations(arena, operations, arena_printf(arena, "%s/%zu", pointer, i),
                           node_item(before, i), node_item(after, i));
    } else if (node_is(before, NODE_MAP) && node_is(after, NODE_MAP)) {
        Words keys = node_keys(arena, node_layered(arena, before, after));
        for (size_t i = 0; i < keys.count; i++)
            add_operations(arena, operations, pointer_to(arena, pointer, keys.items[i]),
                           node_get(before, keys.items[i]), node_get(after, keys.items[i]));
    } else {
        Node *operation = node_new_map(arena, NOWHERE);
        node_put_text(arena, operation, "op", !after ? "remove" : before ? "replace" : "add");
        node_put_text(arena, operation, "path", pointer);
        node_put(arena, operation, "value", after);
        node_append(arena, operations, operation);
    }
}

const Node *amendment_operations(Arena *arena, const Amendment *amendment)
{
    Node *operations = node_new_list(arena, NOWHERE);
    add_operations(arena, operations, "", amendment->before, amendment->after);
    return operations;
}

ChangeStyle patch_style_of(const Node *object)
{
    const char *version = node_text(node_get(object, "apiVersion"));
    return (ChangeStyle){.keeps_nulls = true, .merges_by_name = !version || !strchr(version, '.')};
}

static const char *text_at(const Node *node, const char *path)
{
    const char *text = node_text(node_at(node, path));
    return text ? text : "";
}

const char *object_identity(Arena *arena, const Node *object)
{
    return arena_printf(arena, "%s/%s/%s", text_at(object, "kind"),
                        text_at(object, "metadata.namespace"), text_at(object, "metadata.name"));
}

Documents amended_documents(Arena *arena, const Rendering *rendering, Amendments amendments)
{
    Index positions = {0};
    Documents documents = rendering->documents;
    documents.items = arena_copy(arena, documents.items, documents.count, sizeof *documents.items);
    for (size_t i = 0; i < documents.count; i++)
        index_put(arena, &positions, object_identity(arena, documents.items[i]),
                  &documents.items[i]);
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const Node **document = index_find(&positions, object_identity(arena, amendment->read));
        if (document)
            *document = amended(arena, amendment, *document, (ChangeStyle){0});
        else
            amendment->obstacle = "it is rendered inside a List";
    }
    return documents;
}

/* A line alone is not enough, since JSON may have every object on one. */
static const char *place_of(Arena *arena, const Node *document, const char *kind)
{
    return arena_printf(arena, "%d %s/%s/%s", document->origin.line, kind,
                        text_at(document, "metadata.namespace"),
                        text_at(document, "metadata.name"));
}

/* `kind` is what a typed list says of its items. A list is copied, so that its items can change. */
static void add_slots(Arena *arena, OpenFile *file, const Node **wanted, const char *kind)
{
    const Node *read = *wanted;
    kind = node_get(read, "kind") ? text_at(read, "kind") : kind;
    bool is_list = text_ends_with(kind, "List") && node_is(node_get(read, "items"), NODE_LIST);
    if (!is_list && read->kind != NODE_LIST) {
        Slot *slot = ARENA_NEW(arena, Slot);
        *slot = (Slot){read, wanted};
        LIST_ADD(arena, file->slots, slot);
        index_put(arena, &file->by_place, place_of(arena, read, kind), slot);
        return;
    }
    Node *items = node_copy(arena, is_list ? node_get(read, "items") : read);
    Node *whole = is_list ? node_copy(arena, read) : items;
    if (is_list)
        node_put(arena, whole, "items", items);
    *wanted = whole;
    kind = is_list ? arena_text(arena, kind, strlen(kind) - strlen("List")) : "";
    for (size_t i = 0; i < items->count; i++)
        add_slots(arena, file, &((Entry *)items->entries)[i].value, kind);
}

static const char *read_bytes(Arena *arena, const char *path, size_t *length)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > MOST_YAML_BYTES)
        return NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return NULL;
    char *bytes = ARENA_ARRAY(arena, char, (size_t)status.st_size + 1);
    *length = fread(bytes, 1, (size_t)status.st_size, stream);
    fclose(stream);
    return *length == (size_t)status.st_size ? bytes : NULL;
}

OpenFile *open_file(Context *ctx, OpenFiles *files, const char *path)
{
    Arena *arena = &ctx->arena;
    const char *resolved = path ? path_resolved(arena, path) : NULL;
    OpenFile *file = resolved ? index_find(&files->by_path, resolved) : NULL;
    if (file || !resolved || text_after(path, "/dev/"))
        return file && file->text ? file : NULL;

    file = ARENA_NEW(arena, OpenFile);
    index_put(arena, &files->by_path, resolved, file);
    size_t length = 0;
    const char *text = read_bytes(arena, path, &length);
    Checkpoint mark = context_mark(ctx);
    bool is_read = text && document_read_bytes(ctx, path, text, length, &file->wanted);
    context_rewind(ctx, mark);
    if (!is_read)
        return NULL;
    file->path = path;
    file->text = text;
    for (size_t i = 0; i < file->wanted.count; i++)
        add_slots(arena, file, &file->wanted.items[i], "");
    LIST_ADD(arena, files->files, file);
    return file;
}

Slot *open_file_slot(Arena *arena, const OpenFile *file, const Node *document)
{
    return index_find(&file->by_place, place_of(arena, document, text_at(document, "kind")));
}

bool open_file_finish(Context *ctx, const OpenFile *file, FileEdits *edits)
{
    const char *text = document_rewrite(ctx, file->text, file->wanted);
    if (text && !text_equal(text, file->text))
        LIST_ADD(&ctx->arena, *edits, (FileEdit){file->path, file->text, text});
    return text != NULL;
}
