/* Checking an object against a table of its fields, as strictly as `kubectl apply` has it done. */
#pragma once

#include "sim/input/document/node.h"

typedef enum {
    SCHEMA_ANY,
    SCHEMA_TEXT,
    SCHEMA_SEGMENT,  /* text that goes into a URL's path, so without "/" or "%" */
    SCHEMA_CHOICE,   /* one of `choices` */
    SCHEMA_INTEGER,  /* from `least` to `most`; a `most` of 0 is the end of 32 bits */
    SCHEMA_QUANTITY, /* at least `least` thousandths */
    SCHEMA_LABELS,   /* a map of texts */
    SCHEMA_OBJECT,   /* with `fields` */
    SCHEMA_FOREIGN,  /* no field here, though people write it: `hint` says what to do */
} SchemaType;

typedef struct SchemaField SchemaField;

struct SchemaField {
    const char *name; /* null ends a table */
    SchemaType type;
    bool required;
    bool is_list; /* of the type */
    int32_t least, most;
    const SchemaField *fields;
    const char *const *choices;
    size_t choice_count;
    const char *hint; /* an example, or what to do instead */
};

/* `object` as the server keeps it: fields in the table's order, no nulls, canonical quantities.
 * Null when any is unknown, missing, or of the wrong type or range; each such is reported.
 * `path` names the object in messages, and is empty for a whole document. */
const Node *schema_read(Context *ctx, const Node *object, const SchemaField *fields,
                        const char *path);

/* `object` as Go's lenient JSON decoder sees it: keys match in any case, and unknown ones are
 * dropped and added to `unknown`. Null when a value has the wrong type. Reports nothing. */
const Node *schema_decode(Arena *arena, const Node *object, const SchemaField *fields,
                          Words *unknown);

/* Reports at `origin` the first key of `key_path` ("behavior.scaleUp.policies[0].value") that the
 * table lacks. */
bool schema_check_path(Context *ctx, Origin origin, const SchemaField *fields, const char *path,
                       const char *key_path);
