#include "sim/input/patch/survey.h"

#include "sim/base/text.h"
#include "sim/input/document/scalar.h"

#include <string.h>

typedef LIST(const FileSet *) FileSets;

static bool changes_anything(const Amendment *amendment)
{
    return !node_equal(amendment->before, amendment->after);
}

static bool has_object_for_autoscaler(const WorkloadInput *workload)
{
    return workload->read.dialect && catalog_kind_of(workload->read.document) == DOCUMENT_OBJECTS;
}

/* An object is compared in its exported form, which keeps to the API version that it came in. */
static Amendment of_autoscaler(Context *ctx, const WorkloadInput *workload)
{
    const Source *read = &workload->read, *own = &workload->source;
    const Dialect *dialect = own->dialect;
    Amendment amendment = {workload, read->top_layer ? read->top_layer : read->document,
                           read->document, own->document, read->identity};
    if (own->document != read->document && has_object_for_autoscaler(workload)) {
        amendment.before = dialect->export(ctx, read);
        amendment.after = dialect->export(ctx, own);
    }
    if (dialect->dropped && changes_anything(&amendment))
        amendment.obstacle = dialect->dropped(ctx, read, own);
    return amendment;
}

/* The pods' manifest as the files have it. Null where they have none, and overrides of the pods
 * only describe them. */
static const Node *target_as_read(Context *ctx, const WorkloadInput *workload)
{
    const Node *target = workload->target;
    Translation translation = {0};
    if (!target && has_object_for_autoscaler(workload) &&
        workload->read.dialect->translate(ctx, &workload->read, workload->settings, &translation))
        return translation.target ? NULL : catalog_target(workload->catalog, &translation);
    const char *namespace = node_text(node_at(target, "metadata.namespace"));
    const Object *object = catalog_find(workload->catalog, node_text(node_get(target, "kind")),
                                        namespace ? namespace : workload->namespace,
                                        node_text(node_at(target, "metadata.name")));
    return object ? object->root : NULL;
}

static void add_amendment(Arena *arena, Amendments *amendments, Amendment amendment)
{
    const Node *owner = catalog_owner_of(amendment.read);
    if (owner)
        amendment.obstacle = arena_printf(
            arena, "its %s belongs to the %s %s, which would undo a change; give that instead",
            node_text(node_get(amendment.read, "kind")), node_text(node_get(owner, "kind")),
            node_text(node_get(owner, "name")));
    Amendment *kept = arena_copy(arena, &amendment, 1, sizeof amendment);
    LIST_ADD(arena, *amendments, kept);
}

static Amendment of_object(Arena *arena, const WorkloadInput *workload, const Node *read,
                           const Node *wanted)
{
    return (Amendment){workload, read, read, wanted, object_identity(arena, read)};
}

/* `object` with what `other` has at `path`, or has not. */
static const Node *with_part_of(Context *ctx, const Node *object, const Node *other,
                                const char *path)
{
    const Node *part = node_at(other, path);
    return node_with(ctx, object, path, part ? part : node_null(&ctx->arena, NOWHERE));
}

/* An edited Rollout has a copy of the pods that its workloadRef names, which goes back there. */
static void add_pods(Context *ctx, Amendments *amendments, const WorkloadInput *workload,
                     const Node *read)
{
    Arena *arena = &ctx->arena;
    const Node *wanted = workload->target ? workload->target : read;
    const Node *holder = catalog_template_holder(workload->catalog, read);
    if (holder != read) {
        const Node *pods = catalog_template_holder(workload->catalog, wanted);
        add_amendment(
            arena, amendments,
            of_object(arena, workload, holder, with_part_of(ctx, holder, pods, "spec.template")));
        wanted = with_part_of(ctx, wanted, read, "spec.template");
        wanted = with_part_of(ctx, wanted, read, "spec.workloadRef");
    }
    add_amendment(arena, amendments, of_object(arena, workload, read, wanted));
}

Amendments workload_amendments(Context *ctx, const WorkloadInput *workload)
{
    Arena *arena = &ctx->arena;
    Amendments amendments = {0};
    if (workload->read.dialect)
        add_amendment(arena, &amendments, of_autoscaler(ctx, workload));
    const Node *target = target_as_read(ctx, workload);
    if (target)
        add_pods(ctx, &amendments, workload, target);
    return amendments;
}

/* The layers of Helm values that lie under the document, and then its own file. */
static Words files_under(Arena *arena, const Amendment *amendment)
{
    const WorkloadInput *workload = amendment->workload;
    const char *file = amendment->read->origin.file;
    const char *own = path_resolved_or_same(arena, file ? file : "");
    Words layers = workload->catalog->layers, files = {0};
    for (size_t i = 0; amendment->read == workload->read.top_layer && i < layers.count; i++) {
        const char *layer = path_resolved_or_same(arena, layers.items[i]);
        if (!text_equal(layer, own))
            LIST_ADD(arena, files, layer);
    }
    LIST_ADD(arena, files, own);
    return files;
}

/* `sets` holds each by its name, and a rendering's also by that, since it may have many files. */
static const FileSet *file_set_of(Arena *arena, PatchSurvey *survey, Index *sets,
                                  const Amendment *amendment)
{
    const Rendering *rendering =
        catalog_rendering_of(amendment->workload->catalog, amendment->read);
    FileSet *set = rendering ? index_find(sets, rendering->name) : NULL;
    if (set)
        return set;
    Words files = rendering ? rendering->parts : files_under(arena, amendment);
    const char *name = text_join_by(arena, files, "\n");
    set = index_find_or_add(arena, sets, name, sizeof *set);
    if (rendering)
        index_put(arena, sets, rendering->name, set);
    if (set->name)
        return set;
    *set = (FileSet){name, rendering, amendment->workload};
    for (size_t i = 0; i < files.count; i++) {
        FileSets *users = index_find_or_add(arena, &survey->users, files.items[i], sizeof *users);
        LIST_ADD(arena, *users, set);
    }
    return set;
}

/* A placeholder in `before` that `after` has a value in place of; or null. */
static const Node *filled_placeholder(const Node *before, const Node *after)
{
    if (!before || node_equal(before, after))
        return NULL;
    if (before->text)
        return placeholder_is_in(before->text) && !strchr(before->text, '\n') ? before : NULL;
    const Node *found = NULL;
    for (size_t i = 0; i < before->count && !found; i++) {
        const char *key = before->entries[i].key;
        found = filled_placeholder(node_item(before, i),
                                   key ? node_get(after, key) : node_item(after, i));
    }
    return found;
}

/* Workloads that have one autoscaler or Deployment can change it only alike, and then once. */
static void add_shared(Arena *arena, PatchSurvey *survey, Amendments sharers)
{
    const Amendment *first = sharers.items[0], *dissenter = NULL;
    for (size_t i = 1; i < sharers.count && !dissenter; i++)
        dissenter = node_equal(sharers.items[i]->after, first->after) ? NULL : sharers.items[i];
    for (size_t i = 0; i < sharers.count; i++) {
        Amendment *amendment = sharers.items[i];
        if (!changes_anything(amendment))
            continue;
        const Node *placeholder = filled_placeholder(amendment->before, amendment->after);
        if (placeholder)
            amendment->obstacle =
                arena_printf(arena, "it would replace %s; take the values from tuned.yaml",
                             node_describe(arena, placeholder));
        else if (dissenter && !amendment->obstacle)
            amendment->obstacle =
                arena_printf(arena, "%s and %s share this document, and need different ones",
                             first->workload->name, dissenter->workload->name);
        if (amendment == first || amendment->obstacle)
            LIST_ADD(arena, survey->amendments, amendment);
    }
}

static const char *place_of(Arena *arena, const Amendment *amendment, const char *identity)
{
    return arena_printf(arena, "%s:%d %s", amendment->made_of->name, amendment->read->origin.line,
                        identity);
}

/* Autoscalers that lie in one text or list of a document would each write all of it, so each
 * starts from what the one before has left. */
static void chain(Context *ctx, Amendments amendments)
{
    Arena *arena = &ctx->arena;
    Index latest = {0};
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const WorkloadInput *workload = amendment->workload;
        if (amendment->read != workload->read.document || !workload->read.dialect->carry_over)
            continue;
        const char *place = place_of(arena, amendment, object_identity(arena, amendment->read));
        const Amendment *earlier = index_find(&latest, place);
        if (earlier) {
            amendment->before = earlier->after;
            amendment->after = workload->read.dialect->carry_over(
                ctx, &workload->read, &workload->source, earlier->after);
        }
        index_put(arena, &latest, place, amendment);
    }
}

PatchSurvey survey_take(Context *ctx, const WorkloadInput *workloads, size_t count,
                        const Index *left_out)
{
    Arena *arena = &ctx->arena;
    PatchSurvey survey = {0};
    Index sets = {0}, by_place = {0};
    LIST(Amendments *) places = {0};
    for (size_t i = 0; i < count; i++) {
        Amendments own = workload_amendments(ctx, &workloads[i]);
        for (size_t j = 0; j < own.count; j++) {
            Amendment *amendment = own.items[j];
            amendment->made_of = file_set_of(arena, &survey, &sets, amendment);
            if (index_find(left_out, workloads[i].name))
                amendment->after = amendment->before;
            Amendments *sharers = index_find_or_add(
                arena, &by_place, place_of(arena, amendment, amendment->identity), sizeof *sharers);
            if (sharers->count == 0)
                LIST_ADD(arena, places, sharers);
            LIST_ADD(arena, *sharers, amendment);
        }
    }
    for (size_t i = 0; i < places.count; i++)
        add_shared(arena, &survey, *places.items[i]);
    chain(ctx, survey.amendments);
    return survey;
}

const char *survey_objection(Arena *arena, const PatchSurvey *survey, const Amendment *amendment,
                             const char *path)
{
    const FileSets *users =
        index_find(&survey->users, path_resolved_or_same(arena, path ? path : ""));
    for (size_t i = 0; users && i < users->count; i++)
        if (users->items[i] != amendment->made_of)
            return arena_printf(arena,
                                "%s also serves %s; give %s a values file or an overlay of its own",
                                path, users->items[i]->user->name, amendment->workload->name);
    return NULL;
}
