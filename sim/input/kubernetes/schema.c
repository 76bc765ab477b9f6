#include "sim/input/kubernetes/schema.h"

#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/canonical.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    Context *ctx;
    const SchemaField *root;
    const char *root_path;
} Reader;

static const Node *read_object(const Reader *reader, const Node *object, const SchemaField *fields,
                               const char *path);

static const SchemaField *find_field(const SchemaField *fields, const char *name,
                                     int (*compare)(const char *, const char *))
{
    for (; fields->name; fields++)
        if (compare(fields->name, name) == 0)
            return fields;
    return NULL;
}

/* Adds the path of each object under `fields` that has a field `name`. */
static void find_homes(Arena *arena, const SchemaField *fields, const char *path, const char *name,
                       Words *homes)
{
    for (const SchemaField *field = fields; field->name; field++) {
        if (field->type != SCHEMA_FOREIGN && text_equal(field->name, name))
            LIST_ADD(arena, *homes, *path ? path : "the top level");
        if (field->fields)
            find_homes(arena, field->fields,
                       arena_printf(arena, "%s%s", key_path_join(arena, path, field->name),
                                    field->is_list ? "[]" : ""),
                       name, homes);
    }
}

static const char *remedy_for_unknown(const Reader *reader, const SchemaField *fields,
                                      const char *name)
{
    Arena *arena = &reader->ctx->arena;
    Words known = {0}, homes = {0};
    for (const SchemaField *field = fields; field->name; field++) {
        if (field->type != SCHEMA_FOREIGN)
            LIST_ADD(arena, known, field->name);
        else if (text_equal(field->name, name))
            return field->hint;
    }
    find_homes(arena, reader->root, reader->root_path, name, &homes);
    if (homes.count == 1 || homes.count == 2)
        return arena_printf(arena, "it belongs in %s",
                            text_join(arena, homes.items, homes.count, " or "));
    return text_suggest(arena, name, known.items, known.count);
}

/* The field of that name, or null once it is reported as unknown. */
static const SchemaField *known_field(const Reader *reader, Origin origin,
                                      const SchemaField *fields, const char *path, const char *name)
{
    const SchemaField *field = find_field(fields, name, strcmp);
    if (field && field->type != SCHEMA_FOREIGN)
        return field;
    fail(reader->ctx, origin, "unknown field \"%s\" %s%s; %s", name,
         *path ? "in " : "at the top level", path, remedy_for_unknown(reader, fields, name));
    return NULL;
}

/* kubectl sends 10.0 as 10. */
static bool is_int32(const Node *value)
{
    return (value->kind == NODE_INTEGER || value->kind == NODE_FLOAT) &&
           value->number == floor(value->number) && value->number >= INT32_MIN &&
           value->number <= INT32_MAX;
}

static bool has_type(Arena *arena, const SchemaField *field, const Node *value)
{
    switch (field->type) {
    case SCHEMA_TEXT:
    case SCHEMA_SEGMENT:
    case SCHEMA_CHOICE:
        return value->kind == NODE_STRING;
    case SCHEMA_INTEGER:
        return is_int32(value);
    case SCHEMA_QUANTITY:
        return canonical_quantity(arena, value) != NULL;
    case SCHEMA_LABELS:
    case SCHEMA_OBJECT:
        return value->kind == NODE_MAP;
    default:
        return true;
    }
}

static const char *wanted_integer(Arena *arena, const SchemaField *field, const Node *value)
{
    if (field->most || (value && value->number > INT32_MAX))
        return arena_printf(arena, "give a whole number from %d to %d", field->least,
                            field->most ? field->most : INT32_MAX);
    return arena_printf(arena, "give a whole number, %d or more", field->least);
}

/* What would be right in place of `value`, which is null for a missing one. */
static const char *remedy_for_value(Arena *arena, const SchemaField *field, const Node *value)
{
    const char *text = value ? value->text : NULL, *remedy = "give text";
    double number = 0;
    if (field->type == SCHEMA_INTEGER && text && value->kind == NODE_STRING &&
        number_parse(text, &number))
        return "write it without quotes";
    if (field->type == SCHEMA_CHOICE)
        remedy = text_suggest(arena, text ? text : "", field->choices, field->choice_count);
    else if (field->type == SCHEMA_INTEGER)
        remedy = wanted_integer(arena, field, value);
    else if (field->type == SCHEMA_QUANTITY)
        remedy = field->least ? "give a quantity above 0" : "give a quantity, 0 or more";
    else if (field->type == SCHEMA_OBJECT || field->type == SCHEMA_LABELS)
        remedy = "give a map";
    else if (text && value->kind != NODE_STRING)
        return "put it in quotes";
    else if (text && *text)
        return "a name cannot be \".\" or \"..\", or hold \"/\" or \"%\"";
    return field->hint ? arena_printf(arena, "%s, %s", remedy, field->hint) : remedy;
}

static bool is_in_range(Arena *arena, const SchemaField *field, const Node *value)
{
    Milli quantity = 0;
    switch (field->type) {
    case SCHEMA_TEXT:
        return *value->text || !field->required;
    case SCHEMA_SEGMENT:
        return *value->text && !strpbrk(value->text, "/%") && !text_equal(value->text, ".") &&
               !text_equal(value->text, "..");
    case SCHEMA_CHOICE:
        return text_index(value->text, field->choices, field->choice_count) >= 0;
    case SCHEMA_INTEGER:
        return value->number >= field->least && (!field->most || value->number <= field->most);
    case SCHEMA_QUANTITY:
        return quantity_parse(canonical_quantity(arena, value), &quantity) &&
               quantity >= field->least;
    default:
        return true;
    }
}

static const Node *read_labels(Context *ctx, const Node *labels, const char *path)
{
    bool valid = true;
    for (size_t i = 0; i < labels->count; i++) {
        const Entry *label = &labels->entries[i];
        if (label->value->kind != NODE_STRING && label->value->kind != NODE_NULL)
            valid = fail(ctx, label->origin, "%s in %s is %s; put it in quotes", label->key, path,
                         node_describe(&ctx->arena, label->value));
    }
    return valid ? labels : NULL;
}

static const Node *read_value(const Reader *reader, const SchemaField *field, const Node *value,
                              const char *path)
{
    Arena *arena = &reader->ctx->arena;
    if (!has_type(arena, field, value) || !is_in_range(arena, field, value)) {
        fail(reader->ctx, value->origin, "%s is %s; %s", path, node_describe(arena, value),
             remedy_for_value(arena, field, value));
        return NULL;
    }
    switch (field->type) {
    case SCHEMA_INTEGER:
        return node_integer(arena, value->origin, (int64_t)value->number);
    case SCHEMA_QUANTITY:
        return node_string(arena, value->origin, canonical_quantity(arena, value));
    case SCHEMA_LABELS:
        return read_labels(reader->ctx, value, path);
    case SCHEMA_OBJECT:
        return read_object(reader, value, field->fields, path);
    default:
        return value;
    }
}

static const Node *read_list(const Reader *reader, const SchemaField *field, const Node *list,
                             const char *path)
{
    Arena *arena = &reader->ctx->arena;
    if (list->kind != NODE_LIST) {
        fail(reader->ctx, list->origin, "%s is %s; give a list, each item after \"- \"", path,
             node_describe(arena, list));
        return NULL;
    }
    Node *kept = node_new_list(arena, list->origin);
    for (size_t i = 0; i < list->count; i++)
        node_append(
            arena, kept,
            read_value(reader, field, node_item(list, i), arena_printf(arena, "%s[%zu]", path, i)));
    return kept->count == list->count ? kept : NULL;
}

static bool check_required(Context *ctx, const Node *object, const SchemaField *fields,
                           const char *path)
{
    Arena *arena = &ctx->arena;
    Words missing = {0};
    const SchemaField *last = NULL;
    for (const SchemaField *field = fields; field->name; field++) {
        if (field->required && !node_get(object, field->name)) {
            LIST_ADD(arena, missing, field->name);
            last = field;
        }
    }
    if (!last)
        return true;
    return fail(ctx, object->origin, "%s lacks %s; %s", *path ? path : "the document",
                text_join(arena, missing.items, missing.count, " and "),
                missing.count > 1 ? "add them" : remedy_for_value(arena, last, NULL));
}

static const Node *read_object(const Reader *reader, const Node *object, const SchemaField *fields,
                               const char *path)
{
    Arena *arena = &reader->ctx->arena;
    bool valid = true;
    for (size_t i = 0; i < object->count; i++)
        if (!known_field(reader, object->entries[i].origin, fields, path, object->entries[i].key))
            valid = false;
    /* A misspelt field is one mistake, not an unknown field and a missing one. */
    valid = valid && check_required(reader->ctx, object, fields, path);

    Node *kept = node_new_map(arena, object->origin);
    for (const SchemaField *field = fields; field->name; field++) {
        const Entry *entry = node_entry(object, field->name);
        if (!entry || entry->value->kind == NODE_NULL || field->type == SCHEMA_FOREIGN)
            continue;
        const Node *value = (field->is_list ? read_list : read_value)(
            reader, field, entry->value, key_path_join(arena, path, field->name));
        if (value)
            node_put_entry(arena, kept, (Entry){field->name, entry->origin, value});
        valid = valid && value;
    }
    return valid ? kept : NULL;
}

const Node *schema_read(Context *ctx, const Node *object, const SchemaField *fields,
                        const char *path)
{
    return read_value(&(Reader){ctx, fields, path},
                      &(SchemaField){.type = SCHEMA_OBJECT, .fields = fields}, object, path);
}

static const Node *decode_value(Arena *arena, const SchemaField *field, const Node *value,
                                Words *unknown)
{
    if (field->type == SCHEMA_OBJECT)
        return schema_decode(arena, value, field->fields, unknown);
    return has_type(arena, field, value) ? value : NULL;
}

static const Node *decode_list(Arena *arena, const SchemaField *field, const Node *list,
                               Words *unknown)
{
    Node *decoded = node_new_list(arena, list->origin);
    for (size_t i = 0; i < list->count; i++)
        node_append(arena, decoded, decode_value(arena, field, node_item(list, i), unknown));
    return list->kind == NODE_LIST && decoded->count == list->count ? decoded : NULL;
}

const Node *schema_decode(Arena *arena, const Node *object, const SchemaField *fields,
                          Words *unknown)
{
    if (object->kind != NODE_MAP)
        return NULL;
    Node *decoded = node_new_map(arena, object->origin);
    for (size_t i = 0; i < object->count; i++) {
        const Entry *entry = &object->entries[i];
        const SchemaField *field = find_field(fields, entry->key, strcasecmp);
        if (!field || field->type == SCHEMA_FOREIGN) {
            LIST_ADD(arena, *unknown, entry->key);
        } else if (entry->value->kind != NODE_NULL) {
            const Node *value =
                (field->is_list ? decode_list : decode_value)(arena, field, entry->value, unknown);
            if (!value)
                return NULL;
            node_put(arena, decoded, field->name, value);
        }
    }
    return decoded;
}

bool schema_check_path(Context *ctx, Origin origin, const SchemaField *fields, const char *path,
                       const char *key_path)
{
    Arena *arena = &ctx->arena;
    Reader reader = {ctx, fields, path};
    Words steps = text_split(arena, key_path, '.');
    for (size_t i = 0; fields && i < steps.count; i++) {
        const char *step = steps.items[i], *name = arena_text(arena, step, strcspn(step, "["));
        const SchemaField *field = known_field(&reader, origin, fields, path, name);
        if (!field)
            return false;
        path = key_path_join(arena, path, step);
        if (field->is_list && !strchr(step, '[') && i + 1 < steps.count)
            return fail(ctx, origin, "%s is a list; pick an item, as in %s[0]", path, name);
        fields = field->fields;
    }
    return true;
}
