/* An object's `metadata`: what the API server asks of it, and what the server itself adds. */
#pragma once

#include "sim/input/document/node.h"

/* Reports what the server would refuse in the metadata of `object`. */
bool metadata_check(Context *ctx, const Node *object);

/* Whether `text` is lower-case letters, digits and inner hyphens, at most 63 of them. */
bool metadata_is_label_name(const char *text);

/* Whether `text` can be the key of a label, or a resource's name: `[DOMAIN/]NAME`. */
bool metadata_is_qualified_name(Arena *arena, const char *text);

/* `object` as its author would write it: without status, or metadata that the server keeps. */
const Node *metadata_stripped(Arena *arena, const Node *object);

/* `object` with an annotation set, or removed when `value` is null. */
const Node *metadata_annotated(Arena *arena, const Node *object, const char *key,
                               const Node *value);
