#include "sim/input/document/field.h"

#include "sim/base/duration.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/scalar.h"

#include <math.h>
#include <string.h>

static bool refuse(Context *ctx, const char *key, const Node *value, const char *wanted)
{
    return fail(ctx, value->origin, "%s is %s; give %s", key, node_describe(&ctx->arena, value),
                wanted);
}

bool field_check_keys(Context *ctx, const Node *map, const char *where, const char *const *known,
                      size_t count)
{
    if (!map || map->kind == NODE_NULL)
        return true;
    if (map->kind != NODE_MAP)
        return refuse(ctx, where, map,
                      arena_printf(&ctx->arena, "a map with keys such as %s",
                                   text_join(&ctx->arena, known, LESSER(count, 3), " and ")));
    bool all_known = true;
    for (size_t i = 0; i < map->count; i++) {
        const Entry *entry = &map->entries[i];
        if (text_index(entry->key, known, count) < 0)
            all_known = fail(ctx, entry->origin, "unknown key \"%s\" in %s; %s", entry->key, where,
                             text_suggest(&ctx->arena, entry->key, known, count));
    }
    return all_known;
}

bool field_require(Context *ctx, const Node *map, const char *key, const char *remedy)
{
    return node_get(map, key) ||
           fail(ctx, map ? map->origin : NOWHERE, "%s is missing; %s", key, remedy);
}

bool field_text(Context *ctx, const Node *map, const char *key, const char **value)
{
    const Node *node = node_get(map, key);
    if (node && !node->text)
        return refuse(ctx, key, node, "one value");
    *value = node ? node->text : *value;
    return true;
}

bool field_bool(Context *ctx, const Node *map, const char *key, bool *value)
{
    const Node *node = node_get(map, key);
    if (!node)
        return true;
    double number = 0;
    if (!node->text || scalar_kind(node->text, &number) != NODE_BOOL)
        return refuse(ctx, key, node, "true or false");
    *value = number != 0;
    return true;
}

/* Decimal comes first, so that 010 is ten in a file of ours; then YAML's 1_000 and 0x10. */
static bool read_number(const Node *node, double *number)
{
    if (node->text && number_parse(node->text, number))
        return true;
    *number = node->number;
    return (node->kind == NODE_INTEGER || node->kind == NODE_FLOAT) && isfinite(*number);
}

bool field_count(Context *ctx, const Node *map, const char *key, Count least, Count most,
                 Count *value)
{
    const Node *node = node_get(map, key);
    if (!node)
        return true;
    double number = 0;
    if (read_number(node, &number) && number == floor(number) && number >= least &&
        number <= most) {
        *value = (Count)number;
        return true;
    }
    return refuse(ctx, key, node,
                  most == INT32_MAX && !(number > most)
                      ? arena_printf(&ctx->arena, "a whole number, %d or more", least)
                      : arena_printf(&ctx->arena, "a whole number from %d to %d", least, most));
}

bool field_number(Context *ctx, const Node *map, const char *key, double *value)
{
    const Node *node = node_get(map, key);
    double number = 0;
    if (node && !(read_number(node, &number) && number >= 0))
        return refuse(ctx, key, node, "a number, 0 or more");
    *value = node ? number : *value;
    return true;
}

bool field_share(Context *ctx, const Node *map, const char *key, double *value)
{
    const Node *node = node_get(map, key);
    double share = 0;
    if (node && !(node->text && share_parse(node->text, &share) && share >= 0))
        return refuse(ctx, key, node, "a share such as 60% or 0.6");
    *value = node ? share : *value;
    return true;
}

bool field_quantity(Context *ctx, const Node *map, const char *key, Milli *value)
{
    const Node *node = node_get(map, key);
    Milli quantity = 0;
    if (node && !(node->text && quantity_parse(node->text, &quantity) && quantity >= 0))
        return refuse(ctx, key, node, "a quantity such as 250m, 2 or 512Mi");
    *value = node ? quantity : *value;
    return true;
}

bool field_duration(Context *ctx, const Node *map, const char *key, Seconds *value)
{
    const Node *node = node_get(map, key);
    Seconds seconds = 0;
    if (node && !(node->text && duration_parse(node->text, &seconds)))
        return refuse(ctx, key, node, "a duration in whole seconds, such as 90s, 5m or 1h30m");
    *value = node ? seconds : *value;
    return true;
}

bool field_choice(Context *ctx, const Node *map, const char *key, const char *const *choices,
                  size_t count, int *value)
{
    const Node *node = node_get(map, key);
    if (!node)
        return true;
    const char *text = node->text ? node->text : "";
    int position = text_index(text, choices, count);
    if (position < 0)
        return fail(ctx, node->origin, "%s is %s; %s", key, node_describe(&ctx->arena, node),
                    text_suggest(&ctx->arena, text, choices, count));
    *value = position;
    return true;
}

const Node *field_items(Arena *arena, const Node *map, const char *key)
{
    const Node *value = node_get(map, key);
    if (node_is(value, NODE_LIST))
        return value;
    Node *list = node_new_list(arena, value ? value->origin : map ? map->origin : NOWHERE);
    node_append(arena, list, value);
    return list;
}

const char *field_path(Arena *arena, const Node *scalar)
{
    const char *path = node_text(scalar);
    if (!path || *path == '/' || text_equal(path, "-") || !scalar->origin.line)
        return path;
    const char *file = scalar->origin.file, *slash = strrchr(file, '/');
    return slash ? arena_printf(arena, "%.*s/%s", (int)(slash - file), file, path) : path;
}
