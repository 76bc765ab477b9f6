#include "sim/input/label.h"

#include "sim/base/text.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"

#include <string.h>

static const char MARK[] = "# hpasim workloads: ";

static const char *mark_in(const Node *node)
{
    return node->comment ? strstr(node->comment, MARK) : NULL;
}

static const char *first_mark(const Node *node)
{
    const char *mark = node ? mark_in(node) : NULL;
    for (size_t i = 0; node && i < node_count(node) && !mark; i++)
        mark = first_mark(node->entries[i].value);
    return mark;
}

const Node *label_read(Context *ctx, const Node *document)
{
    const char *mark = first_mark(document);
    if (!mark)
        return NULL;
    Checkpoint before = context_mark(ctx);
    const Node *names = document_read_value(ctx, mark + strlen(MARK), document->origin);
    context_rewind(ctx, before);
    return node_is(names, NODE_LIST) && names->count > 0 ? names : NULL;
}

/* Drops each label, and leaves `*label` after the first scalar's own comment. */
static const Node *relabelled(Arena *arena, const Node *node, const char **label)
{
    if (!node || (!*label && !first_mark(node)))
        return node;
    Node *copy = node_copy(arena, node);
    const char *mark = mark_in(node);
    if (mark)
        copy->comment = mark > node->comment
                            ? text_trimmed(arena, node->comment, (size_t)(mark - node->comment))
                            : NULL;
    if (*label && node_text(node)) {
        copy->comment =
            copy->comment ? arena_printf(arena, "%s  %s", copy->comment, *label) : *label;
        *label = NULL;
    }
    for (size_t i = 0; i < node_count(node); i++)
        ((Entry *)copy->entries)[i].value = relabelled(arena, node->entries[i].value, label);
    return copy;
}

const Node *label_write(Arena *arena, const Node *document, Words names)
{
    Node *list = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < names.count; i++)
        node_append(arena, list, node_string(arena, NOWHERE, names.items[i]));
    const char *label =
        names.count > 0 ? arena_printf(arena, "%s%s", MARK, node_to_flow(arena, list)) : NULL;
    return relabelled(arena, document, &label);
}

/* Adds `word` to the set, and says whether it was there. */
static bool is_repeat(Arena *arena, Index *seen, const char *word)
{
    bool was_seen = index_find(seen, word) != NULL;
    index_put(arena, seen, word, (void *)word);
    return was_seen;
}

/* Helm values and PaaSTA files do not name their service, so any two of them may be confused. */
bool labels_are_needed(Arena *arena, const WorkloadInput *workloads, size_t count)
{
    Index names = {0}, identities = {0};
    const Node *nameless = NULL;
    for (size_t i = 0; i < count; i++) {
        const Source *source = &workloads[i].source;
        if (!source->dialect)
            continue;
        const char *name = source->namespace
                               ? arena_printf(arena, "%s/%s", source->namespace, source->name)
                               : source->name;
        if (is_repeat(arena, &names, name) || is_repeat(arena, &identities, source->identity))
            return true;
        if (node_get(source->document, "metadata"))
            continue;
        if (nameless && nameless != source->document)
            return true;
        nameless = source->document;
    }
    return false;
}

static bool names_workload(const LabelledDocument *labelled, const WorkloadInput *workload)
{
    for (size_t i = 0; i < labelled->names->count; i++)
        if (text_equal(node_text(node_item(labelled->names, i)), workload->name))
            return true;
    return false;
}

static bool apply(Context *ctx, const LabelledDocument *labelled, WorkloadInput *workload)
{
    Source *own = &workload->source;
    Sources sources = {0};
    if (own->dialect)
        LIST_ADD(&ctx->arena, sources, *own);
    if (!labelled->dialect->find(ctx, labelled->document, &sources))
        return false;
    const Source *successor = own->dialect ? source_find(&sources, own->identity) : NULL;
    if (successor && successor->document != own->document)
        *own = *successor;
    else
        warn(ctx, "autoscaler-unused", labelled->document->origin,
             "this document is labelled for %s but does not state its autoscaler, so it is left "
             "out; correct or remove the \"hpasim workloads\" comment",
             workload->name);
    return true;
}

static void warn_of_unknown_names(Context *ctx, const Catalog *catalog, const Index *known)
{
    for (size_t i = 0; i < catalog->labelled.count; i++) {
        const LabelledDocument *labelled = &catalog->labelled.items[i];
        bool is_known = false;
        for (size_t j = 0; j < labelled->names->count; j++) {
            const char *name = node_text(node_item(labelled->names, j));
            is_known |= name && index_find(known, name);
        }
        if (!is_known)
            warn(ctx, "autoscaler-unused", labelled->document->origin,
                 "this document is labelled for %s, and no workload has such a name, so it is left "
                 "out; give the files that were tuned, or remove the \"hpasim workloads\" comment",
                 node_to_flow(&ctx->arena, labelled->names));
    }
}

bool labels_apply(Context *ctx, WorkloadInput *workloads, size_t count)
{
    /* A lone document for a lone workload has been copied there, whatever it was once called. */
    if (count == 1 && workloads->catalog->labelled.count == 1)
        return apply(ctx, workloads->catalog->labelled.items, workloads);
    Index known = {0};
    for (size_t i = 0; i < count; i++)
        index_put(&ctx->arena, &known, workloads[i].name, &workloads[i]);
    for (size_t i = 0; i < count; i++) {
        const Catalog *catalog = workloads[i].catalog;
        for (size_t j = 0; j < catalog->labelled.count; j++)
            if (names_workload(&catalog->labelled.items[j], &workloads[i]) &&
                !apply(ctx, &catalog->labelled.items[j], &workloads[i]))
                return false;
        if (i == 0 || catalog != workloads[i - 1].catalog)
            warn_of_unknown_names(ctx, catalog, &known);
    }
    return true;
}
