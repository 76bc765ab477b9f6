/* Amending what a Helm chart renders, through its last values file.
 *
 * Only the templates know which value makes which field, so helm is asked. For each field that is
 * not yet as wanted, the values that could be behind it are tried in order of likelihood. One is
 * kept if the chart then renders that field as wanted, and nothing else in any autoscaler or
 * workload has moved. */
#include "sim/base/text.h"
#include "sim/input/document/rewrite.h"
#include "sim/input/files/subcharts.h"
#include "sim/input/patch/amendment.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each try runs helm once. */
enum { MOST_TRIES_FOR_A_FIELD = 6 };

/* A part of a rendered object that is not as wanted. */
typedef struct Mismatch {
    const Node *object;
    const char *path;              /* the object's identity, then the way to the part */
    const char *key;               /* the last on the way */
    const Node *rendered, *wanted; /* null where absent */
    const struct Mismatch *parent;
} Mismatch;

typedef LIST(const Mismatch *) Mismatches;

typedef struct {
    Context *ctx;
    const Rendering *rendering;
    Documents wanted;
    const Node *values;          /* all the layers in one */
    const Node *layer;           /* the last */
    const char *original, *text; /* of the last, as it was and as it is to be */
    Mismatches mismatches;
} Search;

/* A place in the values that might make a field. */
typedef struct {
    const char *path;
    int likelihood;
    size_t order;
} Guess;

typedef LIST(Guess) Guesses;

static bool is_autoscaled(const Search *search, const Node *object)
{
    for (size_t i = 0; i < search->wanted.count; i++) {
        const Node *target = node_at(search->wanted.items[i], "spec.scaleTargetRef.name");
        if (target && node_equal(target, node_at(object, "metadata.name")))
            return true;
    }
    return false;
}

/* Charts put checksums of their values on the pods, and some start a workload at minReplicas. */
static bool may_move(const Search *search, const Mismatch *part)
{
    return text_ends_with(part->path, " spec.template.metadata") ||
           (text_ends_with(part->path, " spec.replicas") && is_autoscaled(search, part->object));
}

static void compare(const Search *search, Mismatch part, Mismatches *found)
{
    Arena *arena = &search->ctx->arena;
    const Node *rendered = part.rendered, *wanted = part.wanted;
    if (node_equal(rendered, wanted) || may_move(search, &part))
        return;
    const Mismatch *own = arena_copy(arena, &part, 1, sizeof part);
    bool are_maps = node_is(rendered, NODE_MAP) && node_is(wanted, NODE_MAP);
    if (!are_maps && !(node_is(rendered, NODE_LIST) && node_is(wanted, NODE_LIST) &&
                       node_count(rendered) == node_count(wanted))) {
        LIST_ADD(arena, *found, own);
        return;
    }
    const Node *both = are_maps ? node_merged(arena, rendered, wanted) : wanted;
    for (size_t i = 0; i < node_count(both); i++) {
        const char *key = both->entries[i].key;
        compare(search,
                key ? (Mismatch){part.object, arena_printf(arena, "%s.%s", part.path, key), key,
                                 node_get(rendered, key), node_get(wanted, key), own}
                    : (Mismatch){part.object, arena_printf(arena, "%s[%zu]", part.path, i),
                                 part.key, node_item(rendered, i), node_item(wanted, i), own},
                found);
    }
}

static Mismatches mismatches_in(const Search *search, Documents rendered)
{
    Arena *arena = &search->ctx->arena;
    Index objects = {0};
    for (size_t i = 0; i < rendered.count; i++)
        index_put(arena, &objects, object_identity(arena, rendered.items[i]),
                  (void *)rendered.items[i]);
    Mismatches found = {0};
    for (size_t i = 0; i < search->wanted.count; i++) {
        const Node *object = search->wanted.items[i];
        const char *identity = object_identity(arena, object);
        if (dialect_of(object) || catalog_is_workload(node_text(node_get(object, "kind"))))
            compare(search,
                    (Mismatch){object, arena_printf(arena, "%s spec", identity), "spec",
                               node_get(index_find(&objects, identity), "spec"),
                               node_get(object, "spec")},
                    &found);
    }
    return found;
}

static bool mentions_scaling(const char *key)
{
    return strcasestr(key, "scal") || strcasestr(key, "hpa") || strcasestr(key, "keda");
}

/* What a key on the way to a value says for it, as a component's name does. */
static int credit_of(const Mismatch *part, const char *key)
{
    const char *name = node_text(node_at(part->object, "metadata.name"));
    return (name && *key && strcasestr(name, key) ? 3 : 0) +
           (dialect_of(part->object) ? 2 * mentions_scaling(key) : strstr(part->path, key) != NULL);
}

static void add_guess(Arena *arena, Guesses *guesses, const char *path, int likelihood)
{
    Guess guess = {path, likelihood, guesses->count};
    LIST_ADD(arena, *guesses, guess);
}

/* A guess is a value that equals what is rendered, or one with the field's own key, which a block
 * of scaling settings may not have yet. */
static void add_guesses(Arena *arena, const Mismatch *part, const Node *node, const char *path,
                        int credit, Guesses *guesses)
{
    for (size_t i = 0; i < node->count; i++) {
        const char *key = node->entries[i].key;
        const Node *value = node_item(node, i);
        if (key && strchr(key, '"'))
            continue;
        const char *inner = key ? arena_printf(arena, "%s%s\"%s\"", path, *path ? "." : "", key)
                                : arena_printf(arena, "%s[%zu]", path, i);
        int own = credit + (key ? credit_of(part, key) : 0);
        bool is_namesake = key && strcasecmp(key, part->key) == 0;
        bool is_equal = node_equal(value, part->rendered) ||
                        (value->text && text_equal(value->text, node_text(part->rendered)));
        if (is_equal || is_namesake)
            add_guess(arena, guesses, inner,
                      own + 4 * is_equal + 3 * is_namesake +
                          (key && strncasecmp(key, part->key, 3) == 0));
        if (key && value->kind == NODE_MAP && mentions_scaling(key) && dialect_of(part->object) &&
            !node_entry(value, part->key) && !part->parent->parent)
            add_guess(arena, guesses, arena_printf(arena, "%s.\"%s\"", inner, part->key), own);
        add_guesses(arena, part, value, inner, own, guesses);
    }
}

static int by_likelihood(const void *a, const void *b)
{
    const Guess *left = a, *right = b;
    if (left->likelihood != right->likelihood)
        return right->likelihood - left->likelihood;
    return left->order < right->order ? -1 : 1;
}

/* Whether the part is now as wanted, with no mismatch that was not there before. */
static bool is_progress(const Search *search, const Mismatch *part, Mismatches now)
{
    for (size_t i = 0; i < now.count; i++) {
        bool is_old = false;
        for (size_t j = 0; j < search->mismatches.count && !is_old; j++) {
            const Mismatch *old = search->mismatches.items[j];
            is_old = text_equal(old->path, now.items[i]->path) &&
                     node_equal(old->rendered, now.items[i]->rendered);
        }
        const char *rest = text_after(now.items[i]->path, part->path);
        if (!is_old || (rest && strchr(".[", *rest)))
            return false;
    }
    return true;
}

static bool try_guess(Search *search, const Mismatch *part, const char *path)
{
    Context *ctx = search->ctx;
    Arena *arena = &ctx->arena;
    const Node *values = node_with(ctx, search->values, path,
                                   part->wanted ? part->wanted : node_null(arena, NOWHERE));
    if (!values || node_equal(values, search->values))
        return false;
    const Node *layer = node_changed(arena, search->values, values, search->layer,
                                     (ChangeStyle){.keeps_nulls = true});
    const char *text = document_rewrite_one(ctx, search->original, layer);
    Documents rendered = {0};
    if (!text || !render_with_values(ctx, search->rendering, text, &rendered))
        return false;
    Mismatches now = mismatches_in(search, rendered);
    if (!is_progress(search, part, now))
        return false;
    search->values = values;
    search->layer = layer;
    search->text = text;
    search->mismatches = now;
    return true;
}

/* A template may copy the field, or any map or list around it. */
static bool mend(Search *search, const Mismatch *field)
{
    for (const Mismatch *part = field; part->parent; part = part->parent) {
        Guesses guesses = {0};
        add_guesses(&search->ctx->arena, part, search->values, "", 0, &guesses);
        if (guesses.items)
            qsort(guesses.items, guesses.count, sizeof *guesses.items, by_likelihood);
        for (size_t i = 0; i < LESSER(guesses.count, MOST_TRIES_FOR_A_FIELD); i++)
            if (try_guess(search, part, guesses.items[i].path))
                return true;
    }
    return false;
}

static const Node *values_in(Context *ctx, const char *path)
{
    Documents documents = {0};
    document_read_file(ctx, path, NOWHERE, &documents);
    bool is_map = documents.count > 0 && documents.items[0]->kind == NODE_MAP;
    return is_map ? documents.items[0] : node_new_map(&ctx->arena, NOWHERE);
}

/* Blames the amendments of one object, or with null all of them. */
static void blame(Arena *arena, Amendments amendments, const Node *object, const char *obstacle)
{
    bool is_blamed = false;
    for (size_t i = 0; i < amendments.count; i++) {
        if (!object || text_equal(object_identity(arena, amendments.items[i]->read),
                                  object_identity(arena, object))) {
            amendments.items[i]->obstacle = obstacle;
            is_blamed = true;
        }
    }
    if (object && !is_blamed)
        blame(arena, amendments, NULL, obstacle);
}

/* A subchart's objects have its name in theirs, so the others need not be asked for. */
static const Node *defaults_of_subcharts(Context *ctx, const Rendering *rendering,
                                         Amendments amendments)
{
    Node *defaults = node_new_map(&ctx->arena, NOWHERE);
    Subcharts subcharts = subcharts_of(ctx, rendering->folder);
    for (size_t i = 0; i < subcharts.count; i++) {
        const Subchart *subchart = &subcharts.items[i];
        bool is_amended = false;
        for (size_t j = 0; j < amendments.count && !is_amended; j++)
            is_amended = strstr(amendments.items[j]->identity, subchart->key) != NULL;
        if (is_amended)
            node_put(&ctx->arena, defaults, subchart->key,
                     render_default_values(ctx, subchart->path));
    }
    return defaults;
}

/* Sets the search's values and layer, and gives the path of the layer. */
static const char *read_layers(Search *search, Amendments amendments)
{
    Context *ctx = search->ctx;
    const Rendering *rendering = search->rendering;
    const char *path = path_in(&ctx->arena, rendering->folder, "values.yaml");
    search->layer = values_in(ctx, path);
    search->values =
        node_layered(&ctx->arena, defaults_of_subcharts(ctx, rendering, amendments), search->layer);
    for (size_t i = 0; i < rendering->values.count; i++) {
        path = rendering->values.items[i];
        search->layer = values_in(ctx, path);
        search->values = node_merged(&ctx->arena, search->values, search->layer);
    }
    return path;
}

void chart_amend(Context *ctx, const Rendering *rendering, Amendments amendments, FileEdits *edits)
{
    Arena *arena = &ctx->arena;
    Search search = {ctx, rendering, amended_documents(arena, rendering, amendments)};
    const char *path = read_layers(&search, amendments);
    const OpenFile *file = open_file(ctx, &(OpenFiles){0}, path);
    if (!file || !document_rewrite_one(ctx, file->text, search.layer)) {
        blame(arena, amendments, NULL, arena_printf(arena, "%s cannot be edited in place", path));
        return;
    }
    search.original = file->text;
    search.mismatches = mismatches_in(&search, rendering->documents);
    while (search.mismatches.count > 0) {
        const Mismatch *field = search.mismatches.items[0];
        if (mend(&search, field))
            continue;
        blame(arena, amendments, field->object,
              arena_printf(
                  arena,
                  "no value was found that makes the chart render %s, and changes nothing else",
                  strrchr(field->path, ' ') + 1));
        return;
    }
    if (search.text)
        LIST_ADD(arena, *edits, (FileEdit){path, file->text, search.text});
}
