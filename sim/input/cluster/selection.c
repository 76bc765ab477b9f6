#include "sim/input/cluster/selection.h"

#include "sim/input/document/edit.h"

static const Node *labels_of(const ClusterReading *reading, size_t kind)
{
    return node_get(node_get(reading->kind_notes.items[kind].template, "metadata"), "labels");
}

static const char *pair_key(Arena *arena, const Entry *label)
{
    return arena_printf(arena, "%s=%s", label->key, label->value->text ? label->value->text : "");
}

LabelIndex label_index(const ClusterReading *reading)
{
    Arena *arena = &reading->ctx->arena;
    LabelIndex index = {reading, node_new_map(arena, NOWHERE), node_new_list(arena, NOWHERE)};
    for (size_t kind = 0; kind < reading->kinds.count; kind++) {
        const Node *labels = labels_of(reading, kind);
        if (reading->kind_notes.items[kind].template)
            node_append(arena, index.all, node_integer(arena, NOWHERE, (int64_t)kind));
        for (size_t i = 0; labels && labels->kind == NODE_MAP && i < labels->count; i++)
            kind_file_under(arena, index.by_pair, pair_key(arena, &labels->entries[i]), kind);
    }
    return index;
}

/* The shortest list that holds every kind that the selector could select; may be null. */
static const Node *candidates(Arena *arena, const LabelIndex *index, const Node *selector)
{
    const Node *pairs = node_get(selector, "matchLabels"), *fewest = index->all;
    for (size_t i = 0; pairs && pairs->kind == NODE_MAP && i < pairs->count; i++) {
        const Node *kinds = node_get(index->by_pair, pair_key(arena, &pairs->entries[i]));
        fewest = node_count(kinds) < node_count(fewest) ? kinds : fewest;
    }
    return fewest;
}

static bool term_reaches(const Node *term, const char *own, const char *other)
{
    const Node *namespaces = node_get(term, "namespaces");
    if (node_get(term, "namespaceSelector"))
        return true;
    for (size_t i = 0; i < node_count(namespaces); i++)
        if (namespaces_match(node_text(node_item(namespaces, i)), other))
            return true;
    return node_count(namespaces) == 0 && namespaces_match(own, other);
}

KindList kinds_matching(const LabelIndex *index, const Node *selector)
{
    Arena *arena = &index->reading->ctx->arena;
    const Node *kinds = candidates(arena, index, selector);
    KindList matching = {0};
    for (size_t i = 0; i < node_count(kinds); i++)
        if (labels_selected(labels_of(index->reading, kind_at(kinds, i)), selector))
            LIST_ADD(arena, matching, kind_at(kinds, i));
    return matching;
}

/* Whether `other` has the same value as `own`, or another, for each key that `own` has. */
static bool keys_agree(const Node *keys, const Node *own, const Node *other, bool same)
{
    for (size_t i = 0; i < node_count(keys); i++) {
        const char *key = node_text(node_item(keys, i));
        const char *value = key ? node_text(node_get(own, key)) : NULL;
        if (value && text_equal(value, node_text(node_get(other, key))) != same)
            return false;
    }
    return true;
}

bool kinds_selected(const LabelIndex *index, size_t kind, const Node *term, KindSet *selected)
{
    const ClusterReading *reading = index->reading;
    const KindNotes *notes = reading->kind_notes.items;
    const Node *selector = node_get(term, "labelSelector"), *own = labels_of(reading, kind);
    if (!labels_check_expressions(reading->ctx, node_get(selector, "matchExpressions")))
        return false;
    KindList kinds = kinds_matching(index, selector);
    size_t kept = 0;
    for (size_t i = 0; i < kinds.count; i++) {
        size_t other = kinds.items[i];
        if (term_reaches(term, notes[kind].namespace, notes[other].namespace) &&
            keys_agree(node_get(term, "matchLabelKeys"), own, labels_of(reading, other), true) &&
            keys_agree(node_get(term, "mismatchLabelKeys"), own, labels_of(reading, other), false))
            kinds.items[kept++] = other;
    }
    *selected = (KindSet){kinds.items, kept};
    return true;
}

bool term_names_revision(const Node *term)
{
    static const char *const HASHES[] = {"pod-template-hash", "rollouts-pod-template-hash",
                                         "controller-revision-hash"};
    const Node *keys = node_get(term, "matchLabelKeys");
    for (size_t i = 0; i < node_count(keys); i++)
        if (node_text(node_item(keys, i)) &&
            text_index(node_item(keys, i)->text, HASHES, LENGTH(HASHES)) >= 0)
            return true;
    return false;
}
