#include "sim/input/document/edit.h"

#include "sim/base/limits.h"
#include "sim/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Keys with dots are looked for up to this length, which is above that of any label. */
enum { LONGEST_DOTTED_KEY = 511 };

const char *key_path_head(Arena *arena, const char *path)
{
    return arena_text(arena, path, strcspn(path, ".["));
}

const char *key_path_join(Arena *arena, const char *path, const char *key)
{
    if (!*path)
        return key;

    /* A study joins a path for every field of every variant, and printf would be much of
     * its time. */
    char *joined = arena_alloc(arena, strlen(path) + strlen(key) + 2, 1);
    stpcpy(stpcpy(stpcpy(joined, path), "."), key);
    return joined;
}

/* The first step of a path. */
typedef struct {
    const char *key; /* not terminated; null for an index */
    size_t length;
    size_t index;
    const Entry *entry; /* what it leads to; null when that does not exist */
    const char *rest;
} PathStep;

static const Entry *find_named(const Node *node, const char *key, size_t length)
{
    if (!node || length > LONGEST_DOTTED_KEY)
        return NULL;
    char name[LONGEST_DOTTED_KEY + 1];
    memcpy(name, key, length);
    name[length] = '\0';
    if (node->kind != NODE_LIST)
        return node_entry(node, name);
    for (size_t i = 0; i < node->count; i++)
        if (text_equal(node_text(node_get(node->entries[i].value, "name")), name))
            return &node->entries[i];
    return NULL;
}

static const char *parse_index(const Node *node, const char *path, PathStep *step)
{
    char *end = NULL;
    step->index = strtoul(path + 1, &end, 10);
    if (node && node->kind == NODE_LIST && step->index < node->count)
        step->entry = &node->entries[step->index];
    return isdigit((unsigned char)path[1]) && *end == ']' ? end + 1 : NULL;
}

static const char *parse_quoted(const Node *node, const char *path, PathStep *step)
{
    step->key = path + 1;
    step->length = strcspn(step->key, "\"");
    step->entry = find_named(node, step->key, step->length);
    return step->key[step->length] ? step->key + step->length + 1 : NULL;
}

/* The longest key that exists wins; failing any, the key ends at the first dot. */
static const char *parse_bare(const Node *node, const char *path, PathStep *step)
{
    step->key = path;
    step->length = strcspn(path, ".[");
    for (size_t end = step->length;; end += 1 + strcspn(path + end + 1, ".[")) {
        const Entry *entry = find_named(node, path, end);
        if (entry) {
            step->entry = entry;
            step->length = end;
        }
        if (!path[end])
            return step->length ? path + step->length : NULL;
    }
}

/* False when the path is malformed. */
static bool take_step(const Node *node, const char *path, PathStep *step)
{
    *step = (PathStep){0};
    const char *end = *path == '['   ? parse_index(node, path, step)
                      : *path == '"' ? parse_quoted(node, path, step)
                                     : parse_bare(node, path, step);
    if (!end)
        return false;
    step->rest = end + (*end == '.');
    return *end == '.' ? *step->rest != '\0' : *end == '[' || !*end;
}

const Node *node_at(const Node *root, const char *path)
{
    PathStep step;
    for (; root && *path; path = step.rest) {
        if (!take_step(root, path, &step) || !step.entry)
            return NULL;
        root = step.entry->value;
    }
    return node_is(root, NODE_NULL) ? NULL : root;
}

static const Node *without_entry(Arena *arena, const Node *node, const Entry *entry)
{
    Node *rest = (node->kind == NODE_MAP ? node_new_map : node_new_list)(arena, node->origin);
    for (size_t i = 0; i < node->count; i++)
        if (&node->entries[i] != entry)
            node_put_entry(arena, rest, node->entries[i]);
    return rest;
}

const Node *node_without(Arena *arena, const Node *map, const char *key)
{
    const Entry *entry = node_entry(map, key);
    return entry ? without_entry(arena, map, entry) : map;
}

typedef struct {
    Context *ctx;
    const char *path;
    const Node *value;
} Edit;

static bool refuse_name(const Edit *edit, const Node *list, const PathStep *step, const char *where)
{
    Arena *arena = &edit->ctx->arena;
    const char *key = arena_text(arena, step->key, step->length);
    Words names = {0};
    for (size_t i = 0; i < list->count; i++) {
        const char *name = node_text(node_get(node_item(list, i), "name"));
        if (name)
            LIST_ADD(arena, names, name);
    }
    if (!names.count)
        return fail(edit->ctx, edit->value->origin, "%s is a list; pick an item, as in %s[0]",
                    where, where);
    return fail(edit->ctx, edit->value->origin, "nothing in %s is named \"%s\"; %s", where, key,
                text_suggest(arena, key, names.items, names.count));
}

/* Whether `step`, which begins at `at` in the path, can be taken or made in `node`. */
static bool check_step(const Edit *edit, const Node *node, const PathStep *step, const char *at)
{
    if (step->entry || (step->key && node->kind == NODE_MAP))
        return true;
    Context *ctx = edit->ctx;
    size_t length = (size_t)(at - edit->path);
    const char *where =
        length ? arena_text(&ctx->arena, edit->path, length - (at[-1] == '.')) : "the document";
    if (node->kind != NODE_LIST)
        return fail(ctx, edit->value->origin, "%s is %s, not a %s; set it as a whole", where,
                    node_describe(&ctx->arena, node), step->key ? "map" : "list");
    if (step->key)
        return refuse_name(edit, node, step, where);
    return step->index == node->count ||
           fail(ctx, edit->value->origin,
                "%s has %zu item%s; use an index from 0 to %zu (a new one)", where, node->count,
                node->count == 1 ? "" : "s", node->count);
}

static const Node *place(const Edit *edit, const Node *node, const char *at, int depth)
{
    Arena *arena = &edit->ctx->arena;
    Origin origin = edit->value->origin;
    PathStep step;
    if (depth > MOST_YAML_DEPTH || !take_step(node, at, &step)) {
        fail(edit->ctx, origin, "\"%s\" is not a path; write one as in policies[0].value",
             edit->path);
        return NULL;
    }
    if (!node || node->kind == NODE_NULL)
        node = (step.key ? node_new_map : node_new_list)(arena, origin);
    if (!check_step(edit, node, &step, at))
        return NULL;

    if (edit->value->kind == NODE_NULL) {
        if (!step.entry || (*step.rest && step.entry->value->kind == NODE_NULL))
            return node;
        if (!*step.rest)
            return without_entry(arena, node, step.entry);
    }
    const Node *child = step.entry ? step.entry->value : NULL;
    child = *step.rest ? place(edit, child, step.rest, depth + 1) : edit->value;
    if (!child)
        return NULL;

    Node *copy = node_copy(arena, node);
    if (step.entry) {
        Entry *entry = (Entry *)&copy->entries[step.entry - node->entries];
        *entry = (Entry){entry->key, *step.rest ? entry->origin : origin, child};
    } else if (step.key) {
        node_put(arena, copy, arena_text(arena, step.key, step.length), child);
    } else {
        node_append(arena, copy, child);
    }
    return copy;
}

const Node *node_with(Context *ctx, const Node *root, const char *path, const Node *value)
{
    return place(&(Edit){ctx, path, value}, root, path, 1);
}

const Node *node_merged(Arena *arena, const Node *under, const Node *over)
{
    if (!node_is(under, NODE_MAP) || !node_is(over, NODE_MAP))
        return over ? over : under;

    Node *merged = node_new_map(arena, under->origin);
    for (size_t i = 0; i < under->count; i++) {
        Entry entry = under->entries[i];
        const Entry *later = node_entry(over, entry.key);
        if (later && later->value->kind == NODE_NULL)
            continue;
        if (later)
            entry =
                (Entry){entry.key, later->origin, node_merged(arena, entry.value, later->value)};
        node_put_entry(arena, merged, entry);
    }
    for (size_t i = 0; i < over->count; i++)
        if (over->entries[i].value->kind != NODE_NULL && !node_entry(under, over->entries[i].key))
            node_put_entry(arena, merged, over->entries[i]);
    return merged;
}

const Node *node_layered(Arena *arena, const Node *under, const Node *over)
{
    if (!node_is(under, NODE_MAP) || !node_is(over, NODE_MAP))
        return over;
    Node *layered = node_copy(arena, under);
    for (size_t i = 0; i < over->count; i++) {
        Entry entry = over->entries[i];
        entry.value = node_layered(arena, node_get(under, entry.key), entry.value);
        node_put_entry(arena, layered, entry);
    }
    return layered;
}

static const Node *changed_containers(Arena *arena, const Node *before, const Node *after,
                                      const Node *onto, ChangeStyle style)
{
    Node *list = node_is(onto, NODE_LIST) ? node_copy(arena, onto) : node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < after->count; i++) {
        const Node *name = node_get(node_item(after, i), "name");
        if (!node_text(name) || node_equal(node_item(before, i), node_item(after, i)))
            continue;
        if (!find_named(list, name->text, strlen(name->text))) {
            Node *added = node_new_map(arena, NOWHERE);
            node_put(arena, added, "name", name);
            node_append(arena, list, added);
        }
        Entry *own = (Entry *)find_named(list, name->text, strlen(name->text));
        if (own)
            own->value =
                node_changed(arena, node_item(before, i), node_item(after, i), own->value, style);
    }
    return list;
}

const Node *node_changed(Arena *arena, const Node *before, const Node *after, const Node *onto,
                         ChangeStyle style)
{
    if (onto && node_equal(before, after))
        return onto;
    if (!before || before->kind != NODE_MAP || after->kind != NODE_MAP)
        return after;
    Node *map =
        node_is(onto, NODE_MAP) ? node_copy(arena, onto) : node_new_map(arena, after->origin);
    for (size_t i = 0; i < after->count; i++) {
        Entry entry = after->entries[i];
        const Entry *old = node_entry(before, entry.key);
        if (old && node_equal(old->value, entry.value))
            continue;
        bool is_named =
            style.merges_by_name && node_is(entry.value, NODE_LIST) &&
            (text_equal(entry.key, "containers") || text_equal(entry.key, "initContainers"));
        entry.value = (is_named ? changed_containers : node_changed)(
            arena, old ? old->value : NULL, entry.value, node_get(onto, entry.key), style);
        node_put_entry(arena, map, entry);
    }
    const Node *changed = map;
    for (size_t i = 0; i < before->count; i++) {
        const char *key = before->entries[i].key;
        if (!node_entry(after, key) && style.keeps_nulls)
            node_put(arena, map, key, node_null(arena, after->origin));
        else if (!node_entry(after, key))
            changed = node_without(arena, changed, key);
    }
    return changed;
}

void node_put_text(Arena *arena, Node *map, const char *key, const char *text)
{
    node_put(arena, map, key, node_string(arena, map->origin, text));
}

Node *node_put_map(Arena *arena, Node *map, const char *key)
{
    Node *inner = node_new_map(arena, map->origin);
    node_put(arena, map, key, inner);
    return inner;
}
