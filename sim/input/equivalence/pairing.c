/* Finds each config's counterpart. The keys are tried from the surest to the loosest, and a key
 * pairs two configs only where each is alone on its side in having it. */
#include "sim/base/index.h"
#include "sim/input/equivalence/config.h"

#include <string.h>

/* Null for a config that does not take part. */
typedef const char *(*PairKey)(Arena *arena, const Config *config);

static const char *in_namespace(Arena *arena, const Config *config, const char *name)
{
    const char *namespace = config->translation.target_namespace;
    return name ? arena_printf(arena, "%s\n%s", namespace ? namespace : "", name) : NULL;
}

static const char *by_object(Arena *arena, const Config *config)
{
    return in_namespace(arena, config,
                        node_text(node_at(config->source.document, "metadata.name")));
}

static const char *by_identity(Arena *arena, const Config *config)
{
    (void)arena;
    return config->source.identity;
}

static const char *by_file_and_identity(Arena *arena, const Config *config)
{
    return arena_printf(arena, "%s\n%s", config->place, config->source.identity);
}

static const char *by_name(Arena *arena, const Config *config)
{
    (void)arena;
    return config->source.name;
}

static const char *by_namespace_and_name(Arena *arena, const Config *config)
{
    return in_namespace(arena, config, config->source.name);
}

static const char *by_file_and_name(Arena *arena, const Config *config)
{
    return arena_printf(arena, "%s\n%s", config->place, by_namespace_and_name(arena, config));
}

static const char *by_folder_and_name(Arena *arena, const Config *config)
{
    const char *slash = strrchr(config->place, '/');
    return arena_printf(arena, "%.*s\n%s", slash ? (int)(slash - config->place) : 0, config->place,
                        by_namespace_and_name(arena, config));
}

/* PaaSTA's instance `main` of the service `shop` is the Deployment `shop-main`. */
static const char *by_target(Arena *arena, const Config *config)
{
    (void)arena;
    return config->translation.target_name;
}

/* The name that Helm or PaaSTA gives an object is unknown here. As a last resort, two configs that
 * are each alone in the same file are counterparts. */
static const char *by_file(Arena *arena, const Config *config)
{
    (void)arena;
    return config->place;
}

static const PairKey KEYS[] = {
    by_file_and_identity,
    by_file_and_name,
    by_identity,
    by_folder_and_name,
    by_object,
    by_namespace_and_name,
    by_name,
    by_target,
    by_file,
};

typedef struct {
    const Configs *configs;
    const Config **counterparts;
} Side;

typedef LIST(size_t) Positions;

/* The positions of the configs that have each key. */
static Index index_side(Arena *arena, const Side *side, PairKey key_of)
{
    Index index = {0};
    for (size_t i = 0; i < side->configs->count; i++) {
        /* Only a config that was alone in its file from the start goes by the file. */
        bool takes_part = !side->counterparts[i] || key_of == by_file;
        const char *key = takes_part ? key_of(arena, &side->configs->items[i]) : NULL;
        if (!key)
            continue;
        Positions *positions = index_find_or_add(arena, &index, key, sizeof *positions);
        LIST_ADD(arena, *positions, i);
    }
    return index;
}

static void pair_by(Arena *arena, const Side *a, const Side *b, PairKey key_of)
{
    Index in_a = index_side(arena, a, key_of), in_b = index_side(arena, b, key_of);
    for (size_t k = 0; k < in_a.capacity; k++) {
        const Positions *ours = in_a.entries[k].value;
        const Positions *theirs = ours ? index_find(&in_b, in_a.entries[k].key) : NULL;
        if (!theirs || ours->count > 1 || theirs->count > 1)
            continue;
        size_t i = ours->items[0], j = theirs->items[0];
        const Config *first = &a->configs->items[i], *second = &b->configs->items[j];
        bool is_renamed =
            key_of == by_file && *first->place && first->source.dialect == second->source.dialect;
        if (!a->counterparts[i] && !b->counterparts[j] && !is_renamed) {
            a->counterparts[i] = second;
            b->counterparts[j] = first;
        }
    }
}

/* Manifests state no autoscaler for a workload of fixed size, so it is not missing from them. */
static bool could_be_among(const Config *config, const Configs *others)
{
    bool could = config_is_scaled(config) || others->count == 0;
    for (size_t i = 0; i < others->count && !could; i++)
        could = others->items[i].source.dialect == config->source.dialect;
    return could;
}

ConfigPairs configs_pair(Arena *arena, const Configs *a, const Configs *b)
{
    Side first = {a, ARENA_ARRAY(arena, const Config *, a->count)};
    Side second = {b, ARENA_ARRAY(arena, const Config *, b->count)};
    for (size_t i = 0; i < LENGTH(KEYS); i++)
        pair_by(arena, &first, &second, KEYS[i]);

    ConfigPairs pairs = {0};
    for (size_t i = 0; i < a->count; i++)
        if (first.counterparts[i] || could_be_among(&a->items[i], b))
            LIST_ADD(arena, pairs, (ConfigPair){&a->items[i], first.counterparts[i]});
    for (size_t i = 0; i < b->count; i++)
        if (!second.counterparts[i] && could_be_among(&b->items[i], a))
            LIST_ADD(arena, pairs, (ConfigPair){NULL, &b->items[i]});
    return pairs;
}
