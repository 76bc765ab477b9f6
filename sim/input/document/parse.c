#include "sim/input/document/parse.h"

#include "models/common/alloc.h"
#include "sim/base/index.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/document/scalar.h"
#include "sim/input/document/syntax.h"

#include <ctype.h>
#include <string.h>

/* A node, and how large it would be with its aliases written out. */
typedef struct {
    const Node *node; /* null while it is still being read */
    size_t size;
    int height;
} Subtree;

typedef struct {
    Context *ctx;
    const char *text;
    Origin origin;
    bool numbered;
    yaml_parser_t parser;
    yaml_event_t event;
    size_t settled_line; /* the last that is known to be sound */

    Index anchors; /* the Subtree of each, by name */
    size_t aliased, nodes;
    bool has_taken_default;

    /* libyaml counts characters. This pair follows it through the bytes. */
    const char *cursor;
    size_t cursor_index;
} Parser;

static bool read_node(Parser *p, int depth, Subtree *tree);

static Origin origin_at(const Parser *p, size_t line)
{
    return p->numbered ? (Origin){p->origin.file, (int)line + 1} : p->origin;
}

static Origin here(const Parser *p)
{
    return origin_at(p, p->event.start_mark.line);
}

static bool advance(Parser *p)
{
    /* A plain scalar can swallow the lines after a mistake. */
    bool is_plain =
        p->event.type == YAML_SCALAR_EVENT && p->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    p->settled_line = (is_plain ? p->event.start_mark : p->event.end_mark).line;
    yaml_event_delete(&p->event);
    if (yaml_parser_parse(&p->parser, &p->event))
        return true;
    if (p->parser.error == YAML_MEMORY_ERROR)
        alloc_failed();
    size_t line = 0;
    const char *message =
        syntax_explain(&p->ctx->arena, &p->parser, p->text, p->settled_line, &line);
    return fail(p->ctx, origin_at(p, line), "%s", message);
}

/* The text from `mark` on. Marks are asked for in order. */
static const char *text_at(Parser *p, yaml_mark_t mark)
{
    for (; p->cursor_index < mark.index && *p->cursor; p->cursor_index++)
        text_next_character(&p->cursor);
    return p->cursor;
}

static const char *trailing_comment(Parser *p)
{
    yaml_scalar_style_t style = p->event.data.scalar.style;
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        return NULL;
    const char *after = text_at(p, p->event.end_mark);
    after += strspn(after, " \t,]}");
    return *after == '#' ? text_trimmed(&p->ctx->arena, after, strcspn(after, "\r\n")) : NULL;
}

static const char *with_default_taken(Parser *p, const char *text)
{
    Placeholder placeholder;
    if (*text != '$' || !placeholder_with_default(text, &placeholder))
        return text;
    bool is_number = isdigit((unsigned char)*placeholder.value);
    if (is_number && !p->has_taken_default && p->numbered)
        assume(p->ctx, "placeholders in %s take their defaults, as %s does on line %d",
               p->origin.file, text, here(p).line);
    p->has_taken_default |= is_number;
    return arena_printf(&p->ctx->arena, "%.*s%s", (int)(placeholder.rest - 1 - placeholder.value),
                        placeholder.value, placeholder.rest);
}

static bool read_scalar(Parser *p, Subtree *tree)
{
    const char *text = (const char *)p->event.data.scalar.value;
    const char *tag = (const char *)p->event.data.scalar.tag;
    if (strlen(text) != p->event.data.scalar.length)
        return fail(p->ctx, here(p), "this text holds a NUL character; remove it");

    bool typed = p->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (tag)
        typed = text_after(tag, "tag:yaml.org,2002:") && !text_equal(tag, YAML_STR_TAG);
    Arena *arena = &p->ctx->arena;
    text = with_default_taken(p, text);
    Node *node =
        typed ? scalar_plain(arena, here(p), text) : (Node *)node_string(arena, here(p), text);
    node->comment = trailing_comment(p);
    tree->node = node;
    return true;
}

static bool check_depth(Parser *p, int depth)
{
    return depth <= MOST_YAML_DEPTH ||
           fail(p->ctx, here(p), "nested more than %d levels deep, which is the limit",
                MOST_YAML_DEPTH);
}

static bool read_alias(Parser *p, int depth, Subtree *tree)
{
    const char *name = (const char *)p->event.data.alias.anchor;
    const Subtree *anchored = index_find(&p->anchors, name);
    if (!anchored)
        return fail(p->ctx, here(p), "the alias *%s has no anchor; put &%s earlier in the document",
                    name, name);
    *tree = *anchored;
    if (!tree->node)
        return fail(p->ctx, here(p),
                    "the alias *%s is inside its own anchor, which makes a cycle; remove it", name);
    p->aliased += tree->size;
    if (p->aliased > MOST_ALIASED_NODES)
        return fail(p->ctx, here(p), "aliases expand to more than %d nodes, which is the limit",
                    MOST_ALIASED_NODES);
    return check_depth(p, depth + tree->height);
}

/* Reads the node that the current event begins, as a child of `parent`. */
static const Node *read_child(Parser *p, int depth, Subtree *parent)
{
    Subtree child;
    if (!read_node(p, depth + 1, &child))
        return NULL;
    parent->size += child.size;
    parent->height = GREATER(parent->height, child.height + 1);
    return child.node;
}

static bool read_list(Parser *p, int depth, Subtree *tree)
{
    Node *list = node_new_list(&p->ctx->arena, here(p));
    while (advance(p)) {
        if (p->event.type == YAML_SEQUENCE_END_EVENT) {
            tree->node = list;
            return true;
        }
        const Node *item = read_child(p, depth, tree);
        if (!item)
            return false;
        node_append(&p->ctx->arena, list, item);
    }
    return false;
}

/* Adds to `merged` the entries of a map, or of a list of maps, that it does not have yet. */
static bool merge(Parser *p, Node *merged, const Entry *entry)
{
    bool several = entry->value->kind == NODE_LIST;
    for (size_t i = 0; i < (several ? entry->value->count : 1); i++) {
        const Node *map = several ? node_item(entry->value, i) : entry->value;
        if (map->kind != NODE_MAP)
            return fail(p->ctx, entry->origin, "<< merges maps, but this is %s; write <<: *anchor",
                        node_describe(&p->ctx->arena, map));
        for (size_t j = 0; j < map->count; j++)
            if (!node_entry(merged, map->entries[j].key))
                node_put_entry(&p->ctx->arena, merged, map->entries[j]);
    }
    return true;
}

static bool read_entry(Parser *p, int depth, bool is_plain, Subtree *tree, Entry *entry)
{
    entry->origin = here(p);
    if (p->event.type == YAML_MAPPING_START_EVENT) {
        const char *at = text_at(p, p->event.start_mark);
        if (at > p->text && at[-1] == '{' && at[0] == '{')
            return fail(p->ctx, entry->origin, "%s", UNRENDERED_TEMPLATE);
    }
    const Node *key = read_child(p, depth, tree);
    if (!key)
        return false;
    if (key->kind == NODE_LIST || key->kind == NODE_MAP)
        return fail(p->ctx, entry->origin, "this key is %s; a key must be text",
                    node_describe(&p->ctx->arena, key));
    entry->key = key->text ? key->text : "null";
    if (is_plain && text_after(entry->key, NO_BREAK_SPACE))
        return fail(p->ctx, entry->origin, "%s", STRAY_NO_BREAK_SPACE);
    entry->value = advance(p) ? read_child(p, depth, tree) : NULL;
    return entry->value != NULL;
}

static bool add_entry(Parser *p, Node *map, Entry entry)
{
    const Entry *earlier = node_entry(map, entry.key);
    if (!earlier) {
        node_put_entry(&p->ctx->arena, map, entry);
        return true;
    }
    const char *lines = arena_printf(&p->ctx->arena, " on lines %d and %d", earlier->origin.line,
                                     entry.origin.line);
    bool begins_object = text_equal(entry.key, "apiVersion") && node_entry(map, "metadata");
    report(p->ctx, SEVERITY_ERROR, "duplicate-key", entry.origin, "duplicate key \"%s\"%s; %s",
           entry.key, p->numbered ? lines : "",
           begins_object ? "put a line of --- between two objects" : "keep one of them");
    return false;
}

static bool read_map(Parser *p, int depth, Subtree *tree)
{
    Arena *arena = &p->ctx->arena;
    Node *map = node_new_map(arena, here(p)), *merged = NULL;
    while (advance(p)) {
        if (p->event.type == YAML_MAPPING_END_EVENT) {
            for (size_t i = 0; merged && i < map->count; i++)
                node_put_entry(arena, merged, map->entries[i]);
            tree->node = merged ? merged : map;
            return true;
        }
        bool plain = p->event.type == YAML_SCALAR_EVENT && p->event.data.scalar.plain_implicit;
        Entry entry;
        if (!read_entry(p, depth, plain, tree, &entry))
            return false;
        bool merges = plain && text_equal(entry.key, "<<");
        if (merges && !merged)
            merged = node_new_map(arena, map->origin);
        if (!(merges ? merge(p, merged, &entry) : add_entry(p, map, entry)))
            return false;
    }
    return false;
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

/* `depth` counts the lists and maps around the node. */
static bool read_node(Parser *p, int depth, Subtree *tree)
{
    yaml_event_type_t type = p->event.type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(p, depth, tree);

    if (++p->nodes > MOST_YAML_NODES)
        return fail(p->ctx, here(p),
                    "more than %d million keys and values, which is the limit; keep only the "
                    "objects needed",
                    MOST_YAML_NODES / 1000000);
    Arena *arena = &p->ctx->arena;
    *tree = (Subtree){.size = 1, .height = type != YAML_SCALAR_EVENT};
    const char *anchor = anchor_of(&p->event);
    Subtree *anchored = anchor ? ARENA_NEW(arena, Subtree) : NULL;
    if (anchor)
        index_put(arena, &p->anchors, arena_text(arena, anchor, strlen(anchor)), anchored);
    bool done = type == YAML_SCALAR_EVENT
                    ? read_scalar(p, tree)
                    : check_depth(p, depth + 1) &&
                          (type == YAML_MAPPING_START_EVENT ? read_map : read_list)(p, depth, tree);
    if (anchored)
        *anchored = *tree;
    return done;
}

static bool read_stream(Parser *p, Documents *documents)
{
    while (advance(p)) {
        if (p->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (p->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        p->anchors = (Index){0};
        Subtree root;
        if (!advance(p) || !read_node(p, 0, &root))
            return false;
        if (!node_is(root.node, NODE_NULL))
            LIST_ADD(&p->ctx->arena, *documents, root.node);
    }
    return false;
}

bool document_parse(Context *ctx, const char *text, Origin origin, bool numbered,
                    Documents *documents)
{
    if (numbered && syntax_kubectl_output(text))
        return fail(ctx, origin, "%s", syntax_kubectl_output(text));
    Parser p = {.ctx = ctx, .text = text, .origin = origin, .numbered = numbered, .cursor = text};
    if (!yaml_parser_initialize(&p.parser))
        alloc_failed();
    yaml_parser_set_encoding(&p.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&p.parser, (const unsigned char *)text, strlen(text));
    size_t before = documents->count;
    bool done = read_stream(&p, documents);
    if (!done)
        documents->count = before;
    yaml_event_delete(&p.event);
    yaml_parser_delete(&p.parser);
    return done;
}
