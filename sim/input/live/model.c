#include "sim/input/live/model.h"

#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"
#include "sim/input/export.h"
#include "sim/input/scenario/keys.h"

#include <unistd.h>

const char *model_trace_file(Arena *arena, const ScanTarget *target)
{
    return arena_printf(arena, "traces/%s.csv", target->file_stem);
}

const char *model_scenario_file(Arena *arena, const ScanTarget *target)
{
    return arena_printf(arena, "workloads/%s.yaml", target->file_stem);
}

const char *model_manifest_file(Arena *arena, const ScanTarget *target)
{
    return arena_printf(arena, "pods/%s.yaml", target->file_stem);
}

/* The catalog with `manifest` as the workload's own. Its pods were admitted already, so only the
 * objects that act on a running workload come along. */
static const Catalog *with_manifest(Context *ctx, const Catalog *catalog, const Node *manifest)
{
    static const char *const KINDS[] = {"ResourceQuota", "ConfigMap"};
    Catalog *own = ARENA_NEW(&ctx->arena, Catalog);
    bool ok = catalog_add_document(ctx, own, manifest);
    for (size_t i = 0; i < LENGTH(KINDS); i++) {
        const Object *object;
        for (size_t j = 0; ok && (object = catalog_of_kind(catalog, KINDS[i], j)); j++)
            ok = catalog_add_document(ctx, own, object->root);
    }
    own->sources = catalog->sources;
    own->renderings = catalog->renderings;
    return ok ? own : NULL;
}

/* Nothing that a scan writes is a counter, however it happens to rise. */
static const Node *trace_setting(Arena *arena, const char *path)
{
    Node *setting = node_new_map(arena, NOWHERE);
    node_put_text(arena, setting, "file", path);
    node_put_text(arena, setting, "read_as", "gauge");
    return setting;
}

bool model_inputs(Context *ctx, const ScanTarget *target, const WorkloadModel *model,
                  const char *trace_path, Inputs *inputs)
{
    Arena *arena = &ctx->arena;
    WorkloadInput *workload = arena_copy(arena, target->inputs.workloads, 1, sizeof *workload);
    Node *scenario = node_copy(arena, model->scenario);
    node_put(arena, scenario, "trace", trace_setting(arena, trace_path));
    workload->settings = model->settings;
    if (model->manifest)
        workload->catalog = with_manifest(ctx, workload->catalog, model->manifest);
    *inputs = target->inputs;
    inputs->scenario = scenario;
    inputs->workloads = workload;
    return workload->catalog != NULL;
}

WorkloadModel model_copy(Context *ctx, const WorkloadModel *model)
{
    return (WorkloadModel){
        document_read_value(ctx, node_to_flow(&ctx->arena, model->scenario), NOWHERE),
        document_read_value(ctx, node_to_flow(&ctx->arena, model->settings), NOWHERE),
        model->manifest};
}

static const Node *path_within(Arena *arena, ScenarioPlace place, const char *path)
{
    bool goes_up = place.is_in_subfolder && *path != '/';
    return node_string(arena, NOWHERE, goes_up ? arena_printf(arena, "../%s", path) : path);
}

static const Node *manifests_of(Context *ctx, Modelled workload, ScenarioPlace place)
{
    Arena *arena = &ctx->arena;
    const Inputs *inputs = &workload.target->inputs;
    const Node *files = inputs_manifest_paths(ctx, inputs, inputs->workloads, place.folder);
    Node *paths = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < files->count; i++)
        node_append(arena, paths, path_within(arena, place, node_item(files, i)->text));
    if (place.own_manifests)
        node_append(arena, paths, path_within(arena, place, place.own_manifests));
    if (workload.model->manifest)
        node_append(arena, paths,
                    path_within(arena, place, model_manifest_file(arena, workload.target)));
    return paths;
}

const Node *model_scenario(Context *ctx, const Modelled *workloads, size_t count,
                           ScenarioPlace place)
{
    Arena *arena = &ctx->arena;
    Node *traces = node_new_list(arena, NOWHERE), *entries = node_new_list(arena, NOWHERE);
    for (size_t i = 0; i < count; i++) {
        const ScanTarget *target = workloads[i].target;
        const char *trace = path_within(arena, place, model_trace_file(arena, target))->text;
        node_append(arena, traces, trace_setting(arena, trace));

        Node *entry = node_new_map(arena, NOWHERE);
        node_put_text(arena, entry, "name", target->name);
        node_put(arena, entry, "manifests", manifests_of(ctx, workloads[i], place));
        const Node *settings = workloads[i].model->settings;
        for (size_t j = 0; j < settings->count; j++)
            if (!node_entry(entry, settings->entries[j].key))
                node_put_entry(arena, entry, settings->entries[j]);
        node_append(arena, entries, entry);
    }
    Node *scenario = node_new_map(arena, NOWHERE);
    node_put(arena, scenario, "version", node_integer(arena, NOWHERE, SCENARIO_VERSION));
    scenario = node_copy(arena, node_merged(arena, scenario, workloads->model->scenario));
    node_put(arena, scenario, "trace", count == 1 ? node_item(traces, 0) : traces);
    node_put(arena, scenario, "workloads", entries);
    return scenario;
}

static const Node *read_kept(Context *ctx, const char *path)
{
    Documents documents = {0};
    if (!document_read_file(ctx, path, NOWHERE, &documents))
        return NULL;
    if (documents.count == 1)
        return documents.items[0];
    fail(ctx, (Origin){.file = path}, "this is not what scan wrote; scan this shard again");
    return NULL;
}

bool model_read(Context *ctx, const char *folder, const ScanTarget *target, WorkloadModel *model)
{
    Arena *arena = &ctx->arena;
    const char *path = path_in(arena, folder, model_scenario_file(arena, target));
    const char *pods = path_in(arena, folder, model_manifest_file(arena, target));
    const Node *scenario = read_kept(ctx, path);
    if (!scenario)
        return false;
    *model = (WorkloadModel){.settings = node_at(scenario, "workloads[0]")};
    if (!node_is(model->settings, NODE_MAP))
        return fail(ctx, scenario->origin, "this holds no workload; scan this shard again");
    model->scenario = node_without(arena, node_without(arena, scenario, "trace"), "workloads");
    return access(pods, F_OK) != 0 || (model->manifest = read_kept(ctx, pods));
}
