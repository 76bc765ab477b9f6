/* Changing a tree without touching the original.
 *
 * A path is keys joined by dots. In a list, `[2]` is an index, and a key picks the item whose
 * `name` it is ("events.release.at"). A key that itself holds dots is found as it stands where it
 * exists, and can be quoted where it does not (`metrics."queue.depth".column`). */
#pragma once

#include "sim/input/document/node.h"

/* The first key of a path, and the path of `key` under `path`, which may be empty. */
const char *key_path_head(Arena *arena, const char *path);
const char *key_path_join(Arena *arena, const char *path, const char *key);

/* `root` (null for an empty map) with `value` at `path`, making the maps on the way. An index may
 * be one past the end. A NODE_NULL removes the entry. What is made takes the value's origin.
 * Null on failure, reported at the value. */
const Node *node_with(Context *ctx, const Node *root, const char *path, const Node *value);

/* `over` laid on `under`: maps merge at every depth, anything else replaces, a null deletes. */
const Node *node_merged(Arena *arena, const Node *under, const Node *over);

/* The same, but a null stays, as when Helm lays one values file on another. */
const Node *node_layered(Arena *arena, const Node *under, const Node *over);

/* How node_changed writes a change. */
typedef struct {
    bool keeps_nulls;    /* a removed key becomes a null, as in a patch or a layer of values */
    bool merges_by_name; /* containers pair up by name, as in a strategic merge patch */
} ChangeStyle;

/* `onto` with what differs between `before` and `after`, and all else as it is. A null `onto`
 * gives the difference alone. */
const Node *node_changed(Arena *arena, const Node *before, const Node *after, const Node *onto,
                         ChangeStyle style);

/* The map without `key`. */
const Node *node_without(Arena *arena, const Node *map, const char *key);

/* Shorthands for filling a map with values that share its origin. node_put_map adds an empty map,
 * and gives it to be filled. */
void node_put_text(Arena *arena, Node *map, const char *key, const char *text);
Node *node_put_map(Arena *arena, Node *map, const char *key);
