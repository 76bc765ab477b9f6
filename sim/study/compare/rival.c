#include "sim/study/compare/rival.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/cluster/read.h"

static const char *full_name(Arena *arena, const Source *source)
{
    return arena_printf(arena, "%s/%s", source->namespace ? source->namespace : "", source->name);
}

/* For each old source, the new one with its identity or name, or null. */
static const Source **successors_of(Arena *arena, const Sources *old, const Sources *new)
{
    Index identities = {0}, names = {0};
    for (size_t i = new->count; i-- > 0;) {
        index_put(arena, &identities, new->items[i].identity, &new->items[i]);
        index_put(arena, &names, new->items[i].name, &new->items[i]);
        index_put(arena, &names, full_name(arena, &new->items[i]), &new->items[i]);
    }
    const Source **successors = ARENA_ARRAY(arena, const Source *, old->count);
    for (size_t i = 0; i < old->count; i++) {
        const Source *source = &old->items[i], *found = index_find(&identities, source->identity);
        if (!found)
            found = index_find(&names, source->namespace ? full_name(arena, source) : source->name);
        if (!found)
            found = index_find(&names, arena_printf(arena, "/%s", source->name));
        successors[i] = old->count == 1 && new->count == 1 ? new->items : found;
    }
    return successors;
}

/* Successors stand whole: laid over the old Helm values, they would keep what they leave out. */
static Sources merged_sources(Arena *arena, const Sources *old, const Source **successors,
                              const Sources *new)
{
    Sources sources = {0};
    Index taken = {0};
    for (size_t i = 0; i < old->count + new->count; i++) {
        const Source *source = i >= old->count ? &new->items[i - old->count]
                               : successors[i] ? successors[i]
                                               : &old->items[i];
        if (!index_find(&taken, source->identity))
            LIST_ADD(arena, sources, *source);
        index_put(arena, &taken, source->identity, (void *)source);
    }
    return sources;
}

static const Catalog *merged(Context *ctx, const Catalog *old, const Catalog *new)
{
    Arena *arena = &ctx->arena;
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    const Source **successors = successors_of(arena, &old->sources, &new->sources);
    Index superseded = {0};
    for (size_t i = 0; i < old->sources.count; i++)
        index_put(arena, &superseded,
                  arena_printf(arena, "%p", (const void *)old->sources.items[i].document),
                  (void *)successors[i]);
    for (size_t i = 0; i < old->objects.count; i++) {
        const Node *root = old->objects.items[i].root;
        if (!index_find(&superseded, arena_printf(arena, "%p", (const void *)root)) &&
            !catalog_add_document(ctx, catalog, root))
            return NULL;
    }
    for (size_t i = 0; i < new->objects.count; i++)
        if (!catalog_add_document(ctx, catalog, new->objects.items[i].root))
            return NULL;
    catalog->sources = merged_sources(arena, &old->sources, successors, &new->sources);
    for (size_t i = 0; i < old->labelled.count; i++)
        LIST_ADD(&ctx->arena, catalog->labelled, old->labelled.items[i]);
    for (size_t i = 0; i < new->labelled.count; i++)
        LIST_ADD(&ctx->arena, catalog->labelled, new->labelled.items[i]);
    catalog->scenario = old->scenario;
    catalog->fallback = old->fallback;
    catalog->files = new->files;
    return catalog;
}

/* The trace and the capacity speak of the baseline's pods, also where the dialect
 * describes others. */
static void note_predecessors(Arena *arena, const Inputs *baseline, Inputs *rival)
{
    size_t count = rival->workload_count;
    WorkloadInput *workloads = arena_copy(arena, rival->workloads, count, sizeof *workloads);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < baseline->workload_count; j++)
            if (text_equal(workloads[i].name, baseline->workloads[j].name) ||
                (count == 1 && baseline->workload_count == 1))
                workloads[i].predecessor = &baseline->workloads[j].read;
    rival->workloads = workloads;
}

bool rival_load(Context *ctx, const Inputs *baseline, const Words *paths, Inputs *rival)
{
    Catalog *own = ARENA_NEW(&ctx->arena, Catalog);
    own->fallback = baseline->shared->fallback;
    own->label_rule = baseline->needs_labels ? LABELS_ALWAYS : LABELS_ON_SUCCESSORS;
    if (!catalog_add_files(ctx, own, paths) || !inputs_refuse_two_versions(ctx, own))
        return false;
    const Catalog *catalog = own->scenario ? own : merged(ctx, baseline->shared, own);
    if (!catalog || !inputs_from_catalog(ctx, catalog, rival))
        return false;
    rival->cache = baseline->cache;
    if (!own->scenario)
        note_predecessors(&ctx->arena, baseline, rival);
    return own->scenario || cluster_hand_over(ctx, baseline, rival);
}
