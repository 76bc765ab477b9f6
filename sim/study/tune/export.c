#include "sim/study/tune/export.h"

#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/input/cluster/nodepool.h"
#include "sim/input/cluster/read.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/write.h"
#include "sim/input/kubernetes/metadata.h"
#include "sim/input/label.h"

/* One document of tuned.yaml. */
typedef struct {
    const Node *original; /* as it was read */
    const Node *document; /* to write */
    Words workloads;
    bool needs_label, is_whole_file;
} Sheet;

typedef struct {
    LIST(Sheet *) sheets;
    Index by_place; /* the last sheet of each document, and under its identity of each autoscaler */
} Sheets;

/* `sheet`, which holds other autoscalers of the same document, with this one's edits too. A
 * component of Helm values exports only itself, and the others the whole document. */
static const Node *joined(Context *ctx, const Source *read, const Source *own, const Node *sheet)
{
    const Dialect *dialect = own->dialect;
    if (dialect->carry_over)
        return dialect->carry_over(ctx, read, own, sheet);
    if (read->top_layer)
        return node_layered(&ctx->arena, sheet, dialect->export(ctx, own));
    return node_changed(&ctx->arena, dialect->export(ctx, read), dialect->export(ctx, own), sheet,
                        (ChangeStyle){0});
}

/* Workloads share a sheet when they are different autoscalers of one document. */
static void add_sheet(Context *ctx, Sheets *sheets, const Inputs *inputs,
                      const WorkloadInput *workload)
{
    Arena *arena = &ctx->arena;
    const Source *own = &workload->source, *read = workload->read.dialect ? &workload->read : own;
    const Node *document = own->dialect->export(ctx, own);
    Origin origin = (read->top_layer ? read->top_layer : read->document)->origin;
    const char *name = node_text(node_at(read->document, "metadata.name"));
    const char *place = arena_printf(arena, "%s:%d %s", origin.file, origin.line, name ? name : "");
    const char *autoscaler = arena_printf(arena, "%s %s", place, own->identity);
    Sheet *sheet = index_find(&sheets->by_place, place),
          *twin = index_find(&sheets->by_place, autoscaler);
    if (twin && node_equal(twin->original, read->document) && !node_equal(twin->document, document))
        warn(ctx, "shared-autoscaler", read->document->origin,
             "several workloads take their autoscaler from here, and tuned.yaml has a different "
             "document for each; apply each to its own workload, not the whole file");
    if (sheet && !twin && node_equal(sheet->original, read->document)) {
        sheet->document = joined(ctx, read, own, sheet->document);
    } else {
        sheet = ARENA_NEW(arena, Sheet);
        *sheet = (Sheet){read->document, document, .needs_label = inputs->needs_labels};
        LIST_ADD(arena, sheets->sheets, sheet);
    }
    index_put(arena, &sheets->by_place, place, sheet);
    index_put(arena, &sheets->by_place, autoscaler, sheet);
    sheet->is_whole_file = document == own->document;
    LIST_ADD(arena, sheet->workloads, workload->name);
}

/* A label needs a scalar's comment, so it goes only into text that is written anew. */
static const char *text_of(Context *ctx, const Sheet *sheet)
{
    Words names = sheet->needs_label ? sheet->workloads : (Words){0};
    bool keeps_text = sheet->is_whole_file && names.count == 0 && !label_read(ctx, sheet->original);
    const char *text = keeps_text ? patch_text_of(ctx, sheet->original, sheet->document) : NULL;
    if (!text)
        return node_to_yaml(&ctx->arena, label_write(&ctx->arena, sheet->document, names));
    return text_ends_with(text, "\n") ? text : arena_printf(&ctx->arena, "%s\n", text);
}

/* Lists a setting that goes into no autoscaler or NodePool. */
static void note_if_elsewhere(Context *ctx, const Inputs *inputs, Setting setting, Export *export)
{
    Inputs edited = *inputs;
    Checkpoint mark = context_mark(ctx);
    bool is_set = inputs_set(ctx, &edited, setting.key, setting.value), is_patched = false;
    context_rewind(ctx, mark);
    if (nodepool_overrides(edited.scenario) != nodepool_overrides(inputs->scenario))
        return;
    for (size_t i = 0; is_set && i < inputs->workload_count; i++) {
        const WorkloadInput *old = &inputs->workloads[i], *new = &edited.workloads[i];
        if (new->source.document != old->source.document)
            return;
        is_patched |= new->target !=
                      old->target &&catalog_target(old->catalog, &inputs->resolved[i].translation);
    }
    LIST_ADD(&ctx->arena, export->elsewhere, setting);
    if (!is_patched)
        LIST_ADD(&ctx->arena, export->unpatched, setting);
}

/* To the patch, an edited NodePool is like a workload that has an edited manifest and no
 * autoscaler. */
static void add_nodepool(Arena *arena, const EditedNodePool *old, const EditedNodePool *new,
                         Sheets *sheets, Export *export)
{
    const char *name = arena_printf(arena, "NodePool %s", new->name);
    if (node_equal(new->read, new->edited) || index_find(&sheets->by_place, name))
        return;
    Sheet *sheet = ARENA_NEW(arena, Sheet);
    *sheet = (Sheet){new->read, metadata_stripped(arena, new->edited)};
    sheet->is_whole_file = node_equal(sheet->document, new->edited);
    LIST_ADD(arena, sheets->sheets, sheet);
    index_put(arena, &sheets->by_place, name, sheet);
    LIST_ADD(arena, export->workloads,
             (WorkloadInput){name, .target = new->edited, .catalog = new->catalog});
    if (!node_equal(old->edited, new->edited))
        LIST_ADD(arena, export->revisions,
                 (Revision){name, new->read->origin.file, metadata_stripped(arena, old->edited),
                            sheet->document});
}

static bool add_nodepools(Context *ctx, const Inputs *before, const Inputs *after, Sheets *sheets,
                          Export *export)
{
    EditedNodePools old, new;
    if (!nodepool_overrides(after->scenario))
        return true;
    if (!cluster_nodepools(ctx, before, &old) || !cluster_nodepools(ctx, after, &new))
        return false;
    for (size_t i = 0; i < LESSER(old.count, new.count); i++)
        add_nodepool(&ctx->arena, &old.items[i], &new.items[i], sheets, export);
    return true;
}

static bool add_variant(Context *ctx, const Variant *variant, Sheets *sheets, Export *export)
{
    Inputs inputs;
    if (!variant_apply(ctx, variant, &inputs))
        return false;
    for (size_t i = 0; i < inputs.workload_count; i++) {
        const Source *old = &variant->inputs->workloads[i].source,
                     *new = &inputs.workloads[i].source;
        LIST_ADD(&ctx->arena, export->workloads, inputs.workloads[i]);
        if (!old->dialect || catalog_owner_of(old->document))
            continue;
        add_sheet(ctx, sheets, &inputs, &inputs.workloads[i]);
        Revision revision = {inputs.workloads[i].name, old->document->origin.file,
                             old->dialect->export(ctx, old), new->dialect->export(ctx, new)};
        if (!node_equal(revision.before, revision.after))
            LIST_ADD(&ctx->arena, export->revisions, revision);
    }
    for (size_t i = 0; i < variant->setting_count; i++)
        note_if_elsewhere(ctx, variant->inputs, variant->settings[i], export);
    return add_nodepools(ctx, variant->inputs, &inputs, sheets, export);
}

bool export_variants(Context *ctx, const Variant *variants, size_t count, Export *export)
{
    Sheets sheets = {0};
    *export = (Export){0};
    for (size_t i = 0; i < count; i++)
        if (!add_variant(ctx, &variants[i], &sheets, export))
            return false;

    Words texts = {0};
    for (size_t i = 0; i < sheets.sheets.count; i++)
        LIST_ADD(&ctx->arena, texts, text_of(ctx, sheets.sheets.items[i]));
    export->yaml = text_join_by(&ctx->arena, texts, "---\n");
    return true;
}

/* A workload that was not simulated may still share a file with one that was. */
static void add_bystanders(Arena *arena, const Inputs *inputs, Export *export)
{
    Index names = {0};
    for (size_t i = 0; i < export->workloads.count; i++)
        index_put(arena, &names, export->workloads.items[i].name, export);
    for (size_t i = 0; i < inputs->declared_count; i++)
        if (!index_find(&names, inputs->declared[i].name))
            LIST_ADD(arena, export->workloads, inputs->declared[i]);
}

bool export_patch(Context *ctx, const Inputs *inputs, Export *export)
{
    if (export->workloads.count > 0)
        add_bystanders(&ctx->arena, inputs, export);
    return patch_make(ctx, export->workloads.items, export->workloads.count, &export->patch);
}
