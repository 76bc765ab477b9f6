/* Reads a validation's files. Where `run` stops at the first bad one, this goes on. */
#include "sim/input/document/field.h"
#include "sim/study/checks/collect.h"

static bool holds_workloads(const Catalog *catalog)
{
    for (size_t i = 0; i < catalog->objects.count; i++)
        if (catalog_is_workload(catalog->objects.items[i].kind) && *catalog->objects.items[i].name)
            return true;
    return catalog->sources.count > 0 || node_get(catalog->scenario, "workloads");
}

static bool can_read_manifests(Context *ctx, const Node *scenario)
{
    Checkpoint mark = context_mark(ctx);
    bool can_read = true;
    const Node *workloads = field_items(&ctx->arena, scenario, "workloads");
    for (size_t i = 0; i < node_count(workloads); i++) {
        const Node *paths = field_items(&ctx->arena, node_item(workloads, i), "manifests");
        NamedPaths named = {0};
        for (size_t j = 0; j < node_count(paths); j++)
            if (node_text(node_item(paths, j)))
                LIST_ADD(&ctx->arena, named,
                         (NamedPath){field_path(&ctx->arena, node_item(paths, j))});
        can_read &= catalog_add_paths(ctx, &(Catalog){0}, named);
    }
    context_rewind(ctx, mark);
    return can_read;
}

void validation_take(Validation *validation, const Catalog *catalog)
{
    Inputs loaded;
    size_t assumed = validation->assumptions.count;
    const Node *none = node_new_map(&validation->ctx->arena, NOWHERE);
    validation->inputs = (Inputs){.scenario = catalog->scenario ? catalog->scenario : none,
                                  .shared = catalog,
                                  .files = catalog->files};
    if (!holds_workloads(catalog))
        return;
    if (inputs_from_catalog(validation->ctx, catalog, &loaded))
        validation->inputs = loaded;
    else if (!can_read_manifests(validation->ctx, catalog->scenario))
        findings_collect_unreadable(validation);
    findings_collect(validation, NULL, NULL);

    /* What was assumed since says how a run would go, and there is none. */
    validation->assumptions.count = assumed;
}

void validation_load(Validation *validation, const Words *paths)
{
    Catalog *catalog = &validation->catalog;
    catalog->fallback = validation->era ? dialect_named("PaaSTA") : NULL;
    NamedPaths named = {0};
    for (size_t i = 0; i < paths->count; i++)
        LIST_ADD(&validation->ctx->arena, named, (NamedPath){paths->items[i], {paths->items[i]}});
    if (!catalog_add_paths(validation->ctx, catalog, named))
        findings_collect_unreadable(validation);
    findings_collect(validation, NULL, NULL);
    validation_take(validation, catalog);
}
