/* A pass walks the text's outline beside what it reads as and what is wanted, and lists the
 * splices that close the gap. The first pass changes values only where they are written. That may
 * also change their aliases, so the text is read again, and later passes spell out any alias or
 * merged key that is not as wanted. */
#include "sim/input/document/rewrite.h"

#include "sim/base/text.h"
#include "sim/input/document/outline.h"
#include "sim/input/document/scalar.h"
#include "sim/input/document/write.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 2, MOST_PASSES = 6 };

typedef struct {
    size_t start, end;
    const char *text; /* with plain newlines */
    size_t order;
} Splice;

typedef struct {
    Arena *arena;
    const char *text;
    bool is_json, leaves_aliases;
    LIST(Splice) splices;
} Pass;

/* What stands around a value. */
typedef struct {
    const Extent *key; /* null for an item, or the root */
    bool in_flow;
} Surround;

static void rewrite(Pass *pass, const Extent *extent, Surround around, const Node *old,
                    const Node *new);

static void splice(Pass *pass, size_t start, size_t end, const char *text)
{
    Splice added = {start, end, text, pass->splices.count};
    LIST_ADD(pass->arena, pass->splices, added);
}

static size_t line_start(const Pass *pass, size_t at)
{
    while (at > 0 && pass->text[at - 1] != '\n')
        at--;
    return at;
}

static size_t line_end(const Pass *pass, size_t at)
{
    return at + strcspn(pass->text + at, "\r\n");
}

static int column_of(const Pass *pass, size_t at)
{
    return (int)(at - line_start(pass, at));
}

/* Where the line begins, if only `allowed` characters come before `at` on it; else SIZE_MAX. */
static size_t own_line(const Pass *pass, size_t at, const char *allowed)
{
    while (at > 0 && strchr(allowed, pass->text[at - 1]))
        at--;
    return at == 0 || pass->text[at - 1] == '\n' ? at : SIZE_MAX;
}

/* `text` without its last newline, and with each line but the first moved `column` to the right. */
static const char *indented(Arena *arena, const char *text, int column)
{
    size_t lines = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        lines++;
    char *result = ARENA_ARRAY(arena, char, strlen(text) + lines * (size_t)column + 1);
    for (char *to = result; *text && (*text != '\n' || text[1]); text++) {
        *to++ = *text;
        if (*text == '\n' && text[1] != '\n')
            to = (char *)memset(to, ' ', (size_t)column) + column;
    }
    return result;
}

static const char *as_block(const Pass *pass, const Node *node, int column)
{
    return indented(pass->arena, node_to_yaml(pass->arena, node), column);
}

/* Inside brackets more needs quotes, so the value is written there and the brackets taken off. */
static const char *as_flow(const Pass *pass, const char *key, const Node *value)
{
    Node *holder = (key ? node_new_map : node_new_list)(pass->arena, NOWHERE);
    node_put(pass->arena, holder, key, value);
    const char *text = (pass->is_json ? node_to_json_text : node_to_flow)(pass->arena, holder);
    return arena_text(pass->arena, text + 1, strlen(text) - 2);
}

/* A scalar in the style of the one that it replaces, as far as that can hold it. */
static const char *as_scalar(const Pass *pass, const Extent *extent, Surround around,
                             const Node *new)
{
    Arena *arena = pass->arena;
    const char *text = new->text;
    Placeholder placeholder;
    if (extent->text && text && placeholder_with_default(extent->text, &placeholder) &&
        !strpbrk(text, " \t\r\n\"'\\{}#") && text_ends_with(text, placeholder.rest) &&
        extent->style != '|')
        return arena_printf(arena, "%.1s%.*s%.*s}%s%.1s", &extent->style,
                            (int)(placeholder.value - extent->text), extent->text,
                            (int)(strlen(text) - strlen(placeholder.rest)), text, placeholder.rest,
                            &extent->style);
    if (new->kind == NODE_STRING && extent->style == '|' && around.key &&*text > ' ')
        return indented(arena,
                        arena_printf(arena, "|%s\n%s", text_ends_with(text, "\n") ? "" : "-", text),
                        column_of(pass, around.key->start) + INDENT);
    if (new->kind == NODE_STRING && extent->style == '\'' && !strpbrk(text, "'\r\n"))
        return arena_printf(arena, "'%s'", text);
    if (new->kind == NODE_STRING && extent->style == '"')
        return node_to_json_text(arena, new);
    return around.in_flow ? as_flow(pass, NULL, new) : node_to_flow(arena, new);
}

static size_t after_colon(const Pass *pass, const Extent *key)
{
    size_t at = key->end + strspn(pass->text + key->end, " \t");
    return at + (pass->text[at] == ':');
}

/* Writes the value anew. Its anchor stays, for the aliases that a later pass may spell out. */
static void replace(Pass *pass, const Extent *extent, Surround around, const Node *new)
{
    Arena *arena = pass->arena;
    const char *anchor = extent->anchor ? arena_printf(arena, "&%s ", extent->anchor) : "";
    bool was_block = extent->children.count > 0 && !extent->style;
    bool is_block = new->count > 0 && !around.in_flow && !pass->is_json &&
                    (extent->style != '[' || extent->children.count == 0);
    if (!is_block) {
        const char *text =
            new->count > 0 ? as_flow(pass, NULL, new) : as_scalar(pass, extent, around, new);
        bool moves_up = around.key && was_block, was_empty = extent->start == extent->end;
        splice(pass, moves_up ? after_colon(pass, around.key) : extent->start, extent->end,
               arena_printf(arena, "%s%s%s", moves_up || was_empty ? " " : "", anchor, text));
    } else if (around.key) {
        /* What followed a one-line value on its line, such as a comment, stays on that line. */
        int column = column_of(pass, around.key->start) + INDENT;
        size_t end = was_block ? extent->end : line_end(pass, extent->end);
        splice(pass, after_colon(pass, around.key), end,
               arena_printf(arena, "%s%s%.*s\n%*s%s", extent->anchor ? " &" : "",
                            extent->anchor ? extent->anchor : "", (int)(end - extent->end),
                            pass->text + extent->end, column, "", as_block(pass, new, column)));
    } else {
        int column = column_of(pass, extent->start);
        splice(pass, extent->start, extent->end,
               extent->anchor ? arena_printf(arena, "&%s\n%*s%s", extent->anchor, column, "",
                                             as_block(pass, new, column))
                              : as_block(pass, new, column));
    }
}

/* Adds an entry, or with a null key an item, after the last. `column` is that of a block's own. */
static void append(Pass *pass, const Extent *extent, const char *key, const Node *value, int column)
{
    Arena *arena = pass->arena;
    const Extent *last = &extent->children.items[extent->children.count - 1];
    if (extent->style) {
        size_t start = (key ? last - 1 : last)->start, line = own_line(pass, start, " \t");
        const char *gap = line == SIZE_MAX ? " "
                                           : arena_printf(arena, "\n%.*s", (int)(start - line),
                                                          pass->text + line);
        splice(pass, last->end, last->end,
               arena_printf(arena, ",%s%s", gap, as_flow(pass, key, value)));
        return;
    }
    Node *holder = (key ? node_new_map : node_new_list)(arena, NOWHERE);
    node_put(arena, holder, key, value);
    size_t end = line_end(pass, last->end);
    splice(pass, end, end,
           arena_printf(arena, "\n%*s%s", column, "", as_block(pass, holder, column)));
}

/* Removes whole lines, from the one that begins at `line` through the one that `end` is on. */
static void remove_lines(Pass *pass, size_t line, size_t end)
{
    size_t stop = line_end(pass, end);
    if (line == 0)
        stop += strspn(pass->text + stop, "\r") + (pass->text[stop] != '\0');
    else
        line -= line > 1 && pass->text[line - 2] == '\r' ? 2 : 1;
    splice(pass, line, stop, "");
}

static bool is_merge_key(const Extent *key)
{
    return !key->style && text_equal(key->text, "<<");
}

/* Removes the entry whose key is child `at`. Within braces a comma goes with it: the one after it,
 * or the one before where it comes after the last key that stays. */
static void remove_entry(Pass *pass, const Extent *map, size_t at, size_t last_kept)
{
    const Extent *key = &map->children.items[at], *value = key + 1;
    if (!map->style)
        remove_lines(pass, line_start(pass, key->start), value->end);
    else if (at < last_kept)
        splice(pass, key->start, value[1].start, "");
    else
        splice(pass, key[-1].end, value->end, "");
}

/* The child that is the last key to stay, or SIZE_MAX. */
static size_t last_kept_key(const Extent *map, const Node *new)
{
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < map->children.count; i += 2)
        if (is_merge_key(&map->children.items[i]) || node_entry(new, map->children.items[i].text))
            last = i;
    return last;
}

/* Whether each key that goes can be cut out of the rest. `own` gets the keys written in the map. */
static bool can_keep_map(const Pass *pass, const Extent *extent, const Node *old, const Node *new,
                         Node *own)
{
    for (size_t i = 0; i < extent->children.count; i += 2) {
        const Extent *key = &extent->children.items[i];
        if (is_merge_key(key))
            continue;
        if (!node_entry(old, key->text))
            return false;
        node_put(pass->arena, own, key->text, old);
        if (!node_entry(new, key->text) && !extent->style &&
            own_line(pass, key->start, " ") == SIZE_MAX)
            return false;
    }
    for (size_t i = 0; i < old->count && !pass->leaves_aliases; i++)
        if (!node_entry(new, old->entries[i].key) && !node_entry(own, old->entries[i].key))
            return false;
    return true;
}

static void rewrite_map(Pass *pass, const Extent *extent, Surround around, const Node *old,
                        const Node *new)
{
    Node *own = node_new_map(pass->arena, NOWHERE);
    size_t last_kept = last_kept_key(extent, new);
    if (!can_keep_map(pass, extent, old, new, own) || (extent->style && last_kept == SIZE_MAX)) {
        replace(pass, extent, around, new);
        return;
    }
    bool merges = own->count < extent->children.count / 2;
    for (size_t i = 0; i < extent->children.count; i += 2) {
        const Extent *key = &extent->children.items[i], *value = key + 1;
        const Entry *wanted = node_entry(new, key->text);
        if (wanted && !is_merge_key(key))
            rewrite(pass, value, (Surround){key, extent->style != 0},
                    node_entry(old, key->text)->value, wanted->value);
        else if (!is_merge_key(key))
            remove_entry(pass, extent, i, last_kept);
    }
    int column = extent->style ? 0 : column_of(pass, extent->children.items[0].start);
    for (size_t i = 0; i < new->count && !(merges && pass->leaves_aliases); i++) {
        const Entry *wanted = &new->entries[i], *merged = node_entry(old, wanted->key);
        if (!node_entry(own, wanted->key) && !(merged && node_equal(merged->value, wanted->value)))
            append(pass, extent, wanted->key, wanted->value, column);
    }
}

/* The column of the dash before a block list's item; -1 unless both begin one line. */
static int dash_column(const Pass *pass, const Extent *item)
{
    size_t line = own_line(pass, item->start, " -");
    if (line == SIZE_MAX)
        return -1;
    size_t dash = line + strspn(pass->text + line, " ");
    bool is_alone =
        dash < item->start && dash + 1 + strspn(pass->text + dash + 1, " ") == item->start;
    return is_alone ? (int)(dash - line) : -1;
}

static void rewrite_list(Pass *pass, const Extent *extent, Surround around, const Node *old,
                         const Node *new)
{
    const Extent *items = extent->children.items;
    size_t shared = LESSER(old->count, new->count);
    int column = extent->style ? 0 : dash_column(pass, &items[LESSER(shared, old->count - 1)]);
    if (old->count != new->count && (column < 0 || (extent->style && new->count < old->count))) {
        replace(pass, extent, around, new);
        return;
    }
    for (size_t i = 0; i < shared; i++)
        rewrite(pass, &items[i], (Surround){NULL, extent->style != 0}, node_item(old, i),
                node_item(new, i));
    if (shared < old->count)
        remove_lines(pass, line_start(pass, items[shared].start), extent->end);
    for (size_t i = shared; i < new->count; i++)
        append(pass, extent, NULL, node_item(new, i), column);
}

static void rewrite(Pass *pass, const Extent *extent, Surround around, const Node *old,
                    const Node *new)
{
    if (node_equal(old, new) || (extent->kind == EXTENT_ALIAS && pass->leaves_aliases))
        return;
    if (old->kind != new->kind || new->count == 0 || extent->children.count == 0)
        replace(pass, extent, around, new);
    else if (extent->kind == EXTENT_MAP)
        rewrite_map(pass, extent, around, old, new);
    else
        rewrite_list(pass, extent, around, old, new);
}

static int by_place(const void *a, const void *b)
{
    const Splice *left = a, *right = b;
    if (left->start != right->start)
        return left->start < right->start ? -1 : 1;
    return left->order < right->order ? -1 : 1;
}

/* How the line at this place ends, or if it is the last and has no end, the one before it. */
static const char *newline_at(const Pass *pass, size_t at)
{
    size_t end = line_end(pass, at), start = line_start(pass, at);
    if (!pass->text[end] && start > 1)
        end = start - 2;
    return pass->text[end] == '\r' ? "\r\n" : "\n";
}

static const char *spliced(Pass *pass)
{
    const char *text = pass->text;
    size_t size = strlen(text) + 1, from = 0;
    for (size_t i = 0; i < pass->splices.count; i++)
        size += 2 * strlen(pass->splices.items[i].text);
    if (pass->splices.items)
        qsort(pass->splices.items, pass->splices.count, sizeof(Splice), by_place);
    char *result = ARENA_ARRAY(pass->arena, char, size), *to = result;
    for (size_t i = 0; i < pass->splices.count; i++) {
        const Splice *next = &pass->splices.items[i];
        for (; from < next->start; from++)
            *to++ = text[from];
        for (const char *at = next->text; *at; at++)
            to = *at == '\n' ? stpcpy(to, newline_at(pass, next->start)) : (*to = *at, to + 1);
        from = GREATER(from, next->end);
    }
    memcpy(to, text + from, strlen(text + from) + 1);
    return result;
}

static bool read_quietly(Context *ctx, const char *text, Documents *documents)
{
    Checkpoint mark = context_mark(ctx);
    bool is_read = document_read_bytes(ctx, "", text, strlen(text), documents);
    context_rewind(ctx, mark);
    return is_read;
}

static bool all_equal(Documents a, Documents b)
{
    for (size_t i = 0; i < a.count; i++)
        if (!node_equal(a.items[i], b.items[i]))
            return false;
    return true;
}

static bool is_json(const Extent *root)
{
    while (root->kind == EXTENT_LIST && root->style && root->children.count > 0)
        root = root->children.items;
    return root->style == '[' && root->children.count > 0 && root->children.items->style == '"';
}

const char *document_rewrite(Context *ctx, const char *text, Documents wanted)
{
    const char *mark = text_after(text, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    text += strlen(mark);
    for (int passes = 0; passes < MOST_PASSES; passes++) {
        Documents read = {0};
        Extents extents = {0};
        if (!read_quietly(ctx, text, &read) || read.count != wanted.count)
            return NULL;
        if (all_equal(read, wanted))
            return arena_printf(&ctx->arena, "%s%s", mark, text);
        if (!outline_read(&ctx->arena, text, &extents) || extents.count != read.count)
            return NULL;
        Pass pass = {&ctx->arena, text, .leaves_aliases = passes == 0};
        for (size_t i = 0; i < extents.count; i++) {
            pass.is_json = is_json(&extents.items[i]);
            rewrite(&pass, &extents.items[i], (Surround){0}, read.items[i], wanted.items[i]);
        }
        text = spliced(&pass);
    }
    return NULL;
}

const char *document_rewrite_one(Context *ctx, const char *text, const Node *wanted)
{
    Documents read = {0};
    if (read_quietly(ctx, text, &read) && read.count == 0)
        text = arena_printf(&ctx->arena, "%s%s%s", text,
                            !*text || text_ends_with(text, "\n") ? "" : "\n",
                            node_to_yaml(&ctx->arena, wanted));
    return document_rewrite(ctx, text, (Documents){&wanted, 1, 1});
}
