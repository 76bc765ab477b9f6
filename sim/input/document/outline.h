/* Where each part of a YAML text lies, in bytes; serves rewrite.c. Unlike a Node, an extent keeps
 * aliases and merge keys as they were written. */
#pragma once

#include "sim/base/arena.h"

#include <stdbool.h>

typedef enum { EXTENT_SCALAR, EXTENT_ALIAS, EXTENT_LIST, EXTENT_MAP } ExtentKind;

typedef struct Extent Extent;
typedef LIST(Extent) Extents;

struct Extent {
    ExtentKind kind;
    size_t start, end;  /* with any anchor and tag, and without the blanks and comments after it */
    const char *anchor; /* or null */
    const char *text;   /* of a scalar */
    char style;         /* its quote, '|' for a block scalar, '[' for a flow collection; or 0 */
    Extents children;   /* a list's items, or a map's keys and values in turn */
};

/* An extent for each document that is not empty. `text` has been read without error already, which
 * bounds its depth. False where only its mended form is YAML, as with some JSON. */
bool outline_read(Arena *arena, const char *text, Extents *documents);
