#include "sim/input/document/key.h"

#include "sim/base/text.h"
#include "sim/input/document/field.h"

const Key *keys_at(const KeySet *keys, size_t index)
{
    for (; keys && index >= keys->count; keys = keys->also)
        index -= keys->count;
    return keys ? &keys->keys[index] : NULL;
}

bool keys_contain(const KeySet *keys, const char *name)
{
    const Key *key;
    for (size_t i = 0; (key = keys_at(keys, i)); i++)
        if (text_equal(key->name, name))
            return true;
    return false;
}

bool keys_check(Context *ctx, const Node *map, const KeySet *keys)
{
    if (!map)
        return true;
    const Key *key;
    Words names = {0};
    for (size_t i = 0; (key = keys_at(keys, i)); i++)
        LIST_ADD(&ctx->arena, names, key->name);
    if (!field_check_keys(ctx, map, keys->where, names.items, names.count))
        return false;

    for (size_t i = 0; (key = keys_at(keys, i)); i++) {
        if (key->missing && !field_require(ctx, map, key->name, key->missing))
            return false;

        /* An empty list or map has its items commented out, but an empty setting is a slip. */
        const Entry *entry = node_entry(map, key->name);
        bool is_setting = key->type != KEY_SECTION && key->type != KEY_MAP && !key->shapes;
        if (entry && entry->value->kind == NODE_NULL && is_setting)
            warn(ctx, "empty-setting", entry->origin,
                 "%s has no value, so its default is used; give one, or remove the key", key->name);
    }
    return true;
}

static bool read_duration(Context *ctx, const Node *map, const Key *key, Seconds *value)
{
    return field_duration(ctx, map, key->name, value) &&
           (*value >= key->least ||
            fail(ctx, node_get(map, key->name)->origin, "%s is %lld; make it %ds or more",
                 key->name, (long long)*value, key->least));
}

static bool read_choice(Context *ctx, const Node *map, const Key *key, unsigned *value)
{
    unsigned first = 0;
    while (!key->choices[first])
        first++;
    int chosen = 0;
    if (!field_choice(ctx, map, key->name, key->choices + first, key->choice_count - first,
                      &chosen))
        return false;
    *value = first + (unsigned)chosen;
    return true;
}

bool key_read(Context *ctx, const Node *map, const Key *key, void *target)
{
    const char *name = key->name, *text = NULL;
    if (!key->place || !node_get(map, name))
        return true;
    void *member = (char *)target + key->place - 1;
    switch (key->type) {
    case KEY_TEXT:
        return field_text(ctx, map, name, (const char **)member);
    case KEY_NODE:
        *(const Node **)member = node_get(map, name);
        return field_text(ctx, map, name, &text);
    case KEY_BOOL:
        return field_bool(ctx, map, name, member);
    case KEY_COUNT:
        return field_count(ctx, map, name, key->least, key->most ? key->most : INT32_MAX, member);
    case KEY_NUMBER:
        return field_number(ctx, map, name, member);
    case KEY_SHARE:
        return field_share(ctx, map, name, member);
    case KEY_QUANTITY:
        return field_quantity(ctx, map, name, member);
    case KEY_DURATION:
        return read_duration(ctx, map, key, member);
    case KEY_CHOICE:
        return read_choice(ctx, map, key, member);
    default:
        return true;
    }
}

bool keys_read(Context *ctx, const Node *map, const KeySet *keys, void *target)
{
    const Key *key;
    if (!keys_check(ctx, map, keys))
        return false;
    for (size_t i = 0; (key = keys_at(keys, i)); i++)
        /* A text that its reader takes from the document is checked here all the same. */
        if (!key_read(ctx, map, key, target) ||
            (key->type == KEY_TEXT && !key->shapes &&
             !field_text(ctx, map, key->name, &(const char *){NULL})))
            return false;
    return true;
}
