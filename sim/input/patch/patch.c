#include "sim/input/patch/patch.h"

#include "sim/base/text.h"
#include "sim/input/document/rewrite.h"
#include "sim/input/patch/survey.h"

static bool is_object(const Node *document)
{
    return catalog_kind_of(document) == DOCUMENT_OBJECTS;
}

static bool is_from_cluster(const Node *document)
{
    return node_at(document, "metadata.uid") || node_at(document, "metadata.resourceVersion") ||
           node_at(document, "metadata.creationTimestamp") ||
           node_at(document, "metadata.managedFields");
}

/* A section pasted from a PaaSTA file is read as if under the key that it had there. */
static bool unwrap(Amendment *amendment, const Slot *slot)
{
    const Node *read = amendment->read;
    if (read->count != 1 || !node_equal(node_item(read, 0), slot->read) ||
        amendment->after->count != 1)
        return false;
    amendment->before = node_item(amendment->before, 0);
    amendment->after = node_item(amendment->after, 0);
    return true;
}

/* Null when the change is made in the open file; otherwise why not. */
static const char *amend_in_place(Context *ctx, OpenFiles *files, Amendment amendment)
{
    Arena *arena = &ctx->arena;
    OpenFile *file = open_file(ctx, files, amendment.read->origin.file);
    if (!file)
        return "only a file in plain UTF-8 can be edited";
    Slot *slot = open_file_slot(arena, file, amendment.read);
    bool is_as_read =
        slot && (is_object(amendment.read)
                     ? node_equal(node_get(slot->read, "spec"), node_get(amendment.read, "spec"))
                     : node_equal(slot->read, amendment.read) || unwrap(&amendment, slot));
    if (!is_as_read)
        return "the file has changed since it was read, or holds only a part of the config";
    ChangeStyle style = {.keeps_nulls = amendment.workload->read.top_layer == amendment.read};
    *slot->wanted = amended(arena, &amendment, *slot->wanted, style);
    return NULL;
}

static void amend_files(Context *ctx, const PatchSurvey *survey, Amendments amendments,
                        Patch *patch)
{
    Arena *arena = &ctx->arena;
    OpenFiles files = {0};
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        amendment->obstacle =
            survey_objection(arena, survey, amendment, amendment->read->origin.file);
        if (amendment->obstacle)
            continue;
        const char *obstacle = amend_in_place(ctx, &files, *amendment);
        if (is_object(amendment->read) && (obstacle || is_from_cluster(amendment->read)))
            LIST_ADD(arena, patch->commands, amendment_command(arena, amendment));
        else
            amendment->obstacle = obstacle;
    }
    for (size_t i = 0; i < files.files.count; i++) {
        const OpenFile *file = files.files.items[i];
        if (open_file_finish(ctx, file, &patch->files))
            continue;
        for (size_t j = 0; j < amendments.count; j++)
            if (!is_from_cluster(amendments.items[j]->read) &&
                open_file(ctx, &files, amendments.items[j]->read->origin.file) == file)
                amendments.items[j]->obstacle =
                    "this file cannot be edited in place; take the values from tuned.yaml";
    }
}

/* The amendments are all of one chart or overlay. */
static void amend_rendering(Context *ctx, const PatchSurvey *survey, Amendments amendments,
                            Patch *patch)
{
    const Rendering *rendering = amendments.items[0]->made_of->rendering;
    FileEdits edits = {0};
    (rendering->tool == TOOL_HELM ? chart_amend : overlay_amend)(ctx, rendering, amendments,
                                                                 &edits);
    for (size_t i = 0; i < edits.count; i++) {
        const char *objection =
            survey_objection(&ctx->arena, survey, amendments.items[0], edits.items[i].path);
        for (size_t j = 0; objection && j < amendments.count; j++)
            amendments.items[j]->obstacle = objection;
        LIST_ADD(&ctx->arena, patch->files, edits.items[i]);
    }
}

static void amend_all(Context *ctx, const PatchSurvey *survey, Patch *patch)
{
    Arena *arena = &ctx->arena;
    Amendments plain = {0};
    LIST(Amendments *) batches = {0};
    Index by_name = {0};
    for (size_t i = 0; i < survey->amendments.count; i++) {
        Amendment *amendment = survey->amendments.items[i];
        const FileSet *set = amendment->made_of;
        Amendments *list =
            set->rendering ? index_find_or_add(arena, &by_name, set->name, sizeof *list) : &plain;
        if (set->rendering && list->count == 0)
            LIST_ADD(arena, batches, list);
        LIST_ADD(arena, *list, amendment);
    }
    amend_files(ctx, survey, plain, patch);
    for (size_t i = 0; i < batches.count; i++)
        amend_rendering(ctx, survey, *batches.items[i], patch);
}

/* The workloads that are left out, each with the first of its amendments that met an obstacle. */
typedef struct {
    Amendments amendments;
    Index by_name;
} LeftOut;

/* A workload goes whole, since a new target is not safe without the request that it was chosen
 * with. False when no amendment has an obstacle. */
static bool leave_out(Arena *arena, Amendments amendments, LeftOut *left_out)
{
    size_t before = left_out->amendments.count;
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        if (amendment->obstacle && !index_find(&left_out->by_name, amendment->workload->name)) {
            index_put(arena, &left_out->by_name, amendment->workload->name, amendment);
            LIST_ADD(arena, left_out->amendments, amendment);
        }
    }
    return left_out->amendments.count > before;
}

/* False when it has left out another workload, which may stand in the way of yet others. */
static bool try_patch(Context *ctx, const WorkloadInput *workloads, size_t count, LeftOut *left_out,
                      Patch *patch)
{
    PatchSurvey survey = survey_take(ctx, workloads, count, &left_out->by_name);
    if (leave_out(&ctx->arena, survey.amendments, left_out))
        return false;
    *patch = (Patch){.diff = ""};
    amend_all(ctx, &survey, patch);
    return !leave_out(&ctx->arena, survey.amendments, left_out);
}

bool patch_make(Context *ctx, const WorkloadInput *workloads, size_t count, Patch *patch)
{
    Checkpoint mark = context_mark(ctx);
    LeftOut left_out = {0};
    while (!try_patch(ctx, workloads, count, &left_out, patch))
        continue;
    context_rewind(ctx, mark);

    for (size_t i = 0; i < left_out.amendments.count; i++) {
        const Amendment *amendment = left_out.amendments.items[i];
        LIST_ADD(&ctx->arena, patch->left_out, amendment->workload->name);
        warn(ctx, "not-in-patch", amendment->read->origin,
             "the change to %s is left out of the patch: %s", amendment->workload->name,
             amendment->obstacle);
    }
    return patch_write_diff(ctx, patch);
}

static const char *obstacle_to(Context *ctx, const WorkloadInput *workload)
{
    Amendments amendments = workload_amendments(ctx, workload);
    for (size_t i = 0; i < amendments.count; i++) {
        Amendment *amendment = amendments.items[i];
        const Rendering *rendering = catalog_rendering_of(workload->catalog, amendment->read);
        if (node_equal(amendment->before, amendment->after))
            continue;
        if (!amendment->obstacle && rendering && rendering->tool == TOOL_HELM)
            chart_amend(ctx, rendering, (Amendments){&amendment, 1}, &(FileEdits){0});
        if (amendment->obstacle)
            return amendment->obstacle;
    }
    return NULL;
}

const char *patch_obstacle(Context *ctx, const Inputs *inputs, const char *key, const Node *value)
{
    Checkpoint mark = context_mark(ctx);
    Inputs edited = *inputs;
    const char *obstacle = NULL;
    bool is_set = inputs_set(ctx, &edited, key, value);
    for (size_t i = 0; is_set && i < edited.workload_count && !obstacle; i++) {
        const WorkloadInput *old = &inputs->workloads[i], *new = &edited.workloads[i];
        if (new->source.document != old->source.document || new->target != old->target)
            obstacle = obstacle_to(ctx, new);
    }
    context_rewind(ctx, mark);
    return obstacle;
}

const char *patch_text_of(Context *ctx, const Node *read, const Node *wanted)
{
    OpenFile *file = open_file(ctx, &(OpenFiles){0}, read->origin.file);
    bool is_whole = file && file->wanted.count == 1 && node_equal(file->wanted.items[0], read);
    return is_whole ? document_rewrite_one(ctx, file->text, wanted) : NULL;
}
