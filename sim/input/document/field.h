/* Typed values out of a map, for the files whose spelling is ours.
 *
 * Each function leaves `*value` alone and gives true when `key` is absent or `map` is null, so the
 * caller sets defaults first. A wrong value is reported with its line and what would be right.
 * A quoted number is as good as a plain one. */
#pragma once

#include "sim/input/document/node.h"

/* Reports a `map` that is no map, and each key not in `known`, naming the nearest. `where` names
 * the map in messages ("pod"). */
bool field_check_keys(Context *ctx, const Node *map, const char *where, const char *const *known,
                      size_t count);

/* Reports that `map` lacks `key`; `remedy` ends the message. */
bool field_require(Context *ctx, const Node *map, const char *key, const char *remedy);

bool field_text(Context *ctx, const Node *map, const char *key, const char **value);
bool field_bool(Context *ctx, const Node *map, const char *key, bool *value);

/* A whole number from `least` to `most`. */
bool field_count(Context *ctx, const Node *map, const char *key, Count least, Count most,
                 Count *value);

/* These take no negative value. */
bool field_number(Context *ctx, const Node *map, const char *key, double *value);
bool field_share(Context *ctx, const Node *map, const char *key, double *value);
bool field_quantity(Context *ctx, const Node *map, const char *key, Milli *value);
bool field_duration(Context *ctx, const Node *map, const char *key, Seconds *value);

/* The position of the text among `choices`. */
bool field_choice(Context *ctx, const Node *map, const char *key, const char *const *choices,
                  size_t count, int *value);

/* The items under `key` as a list: empty when absent, and of one item when that is no list. */
const Node *field_items(Arena *arena, const Node *map, const char *key);

/* A scalar as a path from the working directory. One written in a file is relative to the file. */
const char *field_path(Arena *arena, const Node *scalar);
