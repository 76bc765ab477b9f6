#include "sim/input/dialects/dialect.h"

#include "sim/base/text.h"
#include "sim/input/dialects/helm/dialect.h"
#include "sim/input/dialects/hpa/dialect.h"
#include "sim/input/dialects/keda/dialect.h"
#include "sim/input/dialects/paasta/dialect.h"

/* PaaSTA comes before Helm: both have an `autoscaling` key, and PaaSTA's test is the stricter. */
static const Dialect *const DIALECTS[] = {
    &HPA_DIALECT, &KEDA_DIALECT, &RELEASE_DIALECT, &PAASTA_DIALECT, &HELM_DIALECT, NULL,
};

const Dialect *dialect_of(const Node *document)
{
    const Dialect *const *dialect = DIALECTS;
    while (*dialect && !(*dialect)->matches(document))
        dialect++;
    return *dialect;
}

const Dialect *dialect_named(const char *name)
{
    const Dialect *const *dialect = DIALECTS;
    while (*dialect && !text_equal((*dialect)->name, name))
        dialect++;
    return *dialect;
}

const char *dialect_own_key(Context *ctx, const Source *source, const char *common_key)
{
    Words keys = source->dialect->keys(ctx, source);
    for (const KeySpelling *row = source->dialect->spellings; row->own; row++) {
        const char *rest = row->is_alias ? NULL : text_after(common_key, row->common);
        const char *own = rest ? arena_printf(&ctx->arena, "%s%s", row->own, rest) : NULL;
        if (own && text_index(own, keys.items, keys.count) >= 0)
            return own;
    }
    return common_key;
}

const char *dialect_common_key(Arena *arena, const Source *source, const char *own_key)
{
    const char *key = own_key;
    for (const KeySpelling *row = source->dialect->spellings; row->own; row++)
        if (text_after(key, row->own))
            key = arena_printf(arena, "%s%s", row->common, text_after(key, row->own));
    return key;
}

Source *source_find(const Sources *sources, const char *identity)
{
    for (size_t i = 0; i < sources->count; i++)
        if (text_equal(sources->items[i].identity, identity))
            return &sources->items[i];
    return NULL;
}

Source source_succeeding(Arena *arena, const Source *earlier, Source later)
{
    later.deployed = arena_copy(arena, source_as_deployed(earlier), 1, sizeof *earlier);
    return later;
}

void source_add(Arena *arena, Sources *sources, Source source)
{
    Source *earlier = source_find(sources, source.identity);
    if (earlier)
        *earlier = source_succeeding(arena, earlier, source);
    else
        LIST_ADD(arena, *sources, source);
}
