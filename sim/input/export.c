#include "sim/input/export.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/document/write.h"
#include "sim/input/label.h"
#include "sim/input/scenario/keys.h"

typedef struct {
    Context *ctx;
    const char *directory; /* absolute, ending in a slash */
} Relocation;

/* A file that shares only the root with the directory keeps its absolute path. */
static const char *relative(const Relocation *move, const char *path)
{
    Arena *arena = &move->ctx->arena;
    const char *directory = move->directory;
    path = path_resolved_or_same(arena, path);
    size_t shared = 0;
    for (size_t i = 0; directory[i] && directory[i] == path[i]; i++)
        shared = directory[i] == '/' ? i + 1 : shared;
    if (shared <= 1)
        return path;
    path += shared;
    for (const char *rest = directory + shared; *rest; rest++)
        if (*rest == '/')
            path = arena_printf(arena, "../%s", path);
    return path;
}

/* Moves a path, a list of them, or the paths under `key` in a map or a list of maps. */
static const Node *moved(const Relocation *move, const Node *node, const char *key)
{
    Arena *arena = &move->ctx->arena;
    if (node_text(node))
        return node_string(arena, node->origin, relative(move, field_path(arena, node)));
    if (node_is(node, NODE_MAP)) {
        Node *copy = node_copy(arena, node);
        node_put(arena, copy, key, moved(move, node_get(node, key), key));
        return copy;
    }
    if (!node_is(node, NODE_LIST))
        return NULL;
    Node *list = node_new_list(arena, node->origin);
    for (size_t i = 0; i < node->count; i++)
        node_append(arena, list, moved(move, node_item(node, i), key));
    return list;
}

static const Node *manifests_of(const Relocation *move, const Inputs *inputs,
                                const WorkloadInput *workload, const char *edited_file)
{
    Arena *arena = &move->ctx->arena;
    Node *paths =
        node_copy(arena, moved(move, field_items(arena, workload->settings, "manifests"), "file"));
    const Node *scenario = inputs->shared->scenario;
    for (size_t i = 0; i < inputs->shared->files.count; i++) {
        const char *file = inputs->shared->files.items[i];
        if (!scenario || !text_equal(file, scenario->origin.file))
            node_append(arena, paths, node_string(arena, NOWHERE, relative(move, file)));
    }
    if (edited_file)
        node_append(arena, paths, node_string(arena, NOWHERE, edited_file));
    return paths;
}

static const char *edited_documents(Context *ctx, const Inputs *inputs,
                                    const WorkloadInput *workload)
{
    const Source *source = &workload->source;
    const Source *original = workload->read.dialect ? &workload->read : NULL;
    const Object *object =
        catalog_find(workload->catalog, node_text(node_get(workload->target, "kind")),
                     workload->namespace, node_text(node_at(workload->target, "metadata.name")));
    bool is_target_edited = workload->target && !(object && object->root == workload->target);

    const char *text = "";
    Words names = {0};
    if (inputs->needs_labels)
        LIST_ADD(&ctx->arena, names, workload->name);
    if (original && !node_equal(original->document, source->document))
        text = arena_printf(
            &ctx->arena, "---\n%s",
            node_to_yaml(&ctx->arena,
                         label_write(&ctx->arena, source->dialect->export(ctx, source), names)));
    if (is_target_edited)
        text = arena_printf(&ctx->arena, "%s---\n%s", text,
                            node_to_yaml(&ctx->arena, workload->target));
    return text;
}

static const Node *export_workload(const Relocation *move, const Inputs *inputs,
                                   const WorkloadInput *workload, const char *edited_file)
{
    Arena *arena = &move->ctx->arena;
    Node *entry = node_new_map(arena, NOWHERE);
    node_put(arena, entry, "name", node_string(arena, NOWHERE, workload->name));
    node_put(arena, entry, "manifests", manifests_of(move, inputs, workload, edited_file));
    for (size_t i = 0; i < workload->settings->count; i++)
        if (!node_entry(entry, workload->settings->entries[i].key))
            node_put_entry(arena, entry, workload->settings->entries[i]);
    return entry;
}

static Relocation relocation_to(Context *ctx, const char *directory)
{
    return (Relocation){ctx,
                        path_in(&ctx->arena, path_resolved_or_same(&ctx->arena, directory), "")};
}

const Node *inputs_manifest_paths(Context *ctx, const Inputs *inputs, const WorkloadInput *workload,
                                  const char *directory)
{
    Relocation move = relocation_to(ctx, directory);
    return manifests_of(&move, inputs, workload, NULL);
}

const Node *inputs_export(Context *ctx, const Inputs *inputs, const char *directory,
                          const char *edited_file, const char **edited)
{
    static const struct {
        const char *key, *path_key;
    } PATHS[] = {{"trace", "file"},
                 {"events", "apply"},
                 {"cluster", "manifests"},
                 {"cluster", "instance_types"}};

    Arena *arena = &ctx->arena;
    Relocation move = relocation_to(ctx, directory);
    Node *workloads = node_new_list(arena, NOWHERE);
    Words texts = {0};
    for (size_t i = 0; i < inputs->workload_count; i++) {
        const char *own = edited_documents(ctx, inputs, &inputs->workloads[i]);
        LIST_ADD(arena, texts, own);
        node_append(
            arena, workloads,
            export_workload(&move, inputs, &inputs->workloads[i], *own ? edited_file : NULL));
    }

    *edited = text_join_by(arena, texts, "");

    Node *scenario = node_new_map(arena, NOWHERE);
    node_put(arena, scenario, "version", node_integer(arena, NOWHERE, SCENARIO_VERSION));
    for (size_t i = 0; i < SCENARIO_KEYS.count; i++) {
        const char *key = SCENARIO_KEYS.keys[i].name;
        node_put(arena, scenario, key,
                 text_equal(key, "workloads") ? workloads : node_get(inputs->scenario, key));
    }
    for (size_t i = 0; i < LENGTH(PATHS); i++)
        node_put(arena, scenario, PATHS[i].key,
                 moved(&move, node_get(scenario, PATHS[i].key), PATHS[i].path_key));
    return scenario;
}
