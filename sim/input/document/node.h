/* The tree that YAML and JSON become. Nodes are constant and may be shared, so an edit builds a
 * new path to the root and leaves the old tree whole. Queries accept null and give null. */
#pragma once

#include "sim/base/context.h"

/* Plain scalars are typed as YAML 1.1 types them, like kubectl and PaaSTA do. */
typedef enum {
    NODE_NULL,
    NODE_BOOL,
    NODE_INTEGER,
    NODE_FLOAT,
    NODE_STRING,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

typedef struct Node Node;

/* An item of a list (with no key) or an entry of a map. */
typedef struct {
    const char *key;
    Origin origin; /* of the key, or of the item */
    const Node *value;
} Entry;

struct Node {
    NodeKind kind;
    Origin origin;
    const char *text;     /* of a scalar, as written; otherwise null */
    double number;        /* of an integer or a float; 1 or 0 for a bool */
    const char *comment;  /* what follows a scalar on its line, from "#" on; or null */
    const Entry *entries; /* in the file's order, merge keys resolved */
    size_t count;
    size_t capacity;       /* of `entries`; node.c's own */
    const uint32_t *slots; /* a large map's hash table; node.c's own */
};

/* The value of `key` in a map. Null when it is absent or YAML's null. */
const Node *node_get(const Node *map, const char *key);

/* The entry for `key`, even one whose value is null; for its line, or to tell null from absent. */
const Entry *node_entry(const Node *map, const char *key);

/* As node_get, down a path such as "spec.metrics[0].type". See edit.h for the syntax. */
const Node *node_at(const Node *root, const char *path);

/* The number of entries of a list or map, and the value of one. 0 for anything else. */
size_t node_count(const Node *node);
const Node *node_item(const Node *node, size_t index);

/* A scalar's text. Null for null, a list or a map. */
const char *node_text(const Node *node);

bool node_is(const Node *node, NodeKind kind);

/* Whether two trees hold the same data, whatever the order of keys or spelling of numbers. */
bool node_equal(const Node *a, const Node *b);

/* A value as a message names it: `"ten"`, `12`, `a list`, `nothing`. */
const char *node_describe(Arena *arena, const Node *node);

/* The keys of a map, in order. */
Words node_keys(Arena *arena, const Node *map);

const Node *node_null(Arena *arena, Origin origin);
const Node *node_string(Arena *arena, Origin origin, const char *text);
const Node *node_integer(Arena *arena, Origin origin, int64_t value);
const Node *node_float(Arena *arena, Origin origin, double value);
const Node *node_bool(Arena *arena, Origin origin, bool value);

/* Empty containers, which node_put and node_append fill in place while their maker holds them. */
Node *node_new_map(Arena *arena, Origin origin);
Node *node_new_list(Arena *arena, Origin origin);

/* The same node, sharing its children, for its maker to change. */
Node *node_copy(Arena *arena, const Node *node);

/* Adds or replaces `key`, which is not copied. A null `value` does nothing, so optional fields
 * need no test. The entry takes the value's origin, unless node_put_entry gives another. In a list,
 * the key is null and the value is appended. */
void node_put(Arena *arena, Node *map, const char *key, const Node *value);
void node_put_entry(Arena *arena, Node *map, Entry entry);
void node_append(Arena *arena, Node *list, const Node *value);
