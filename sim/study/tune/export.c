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
} TunedDocument;

typedef struct {
    LIST(TunedDocument *) documents;
    Index by_place; /* the latest of them by where it was read, and by each autoscaler in it */
    LIST(WorkloadInput) workloads;
} TunedFile;

/* `tuned`, which holds other autoscalers of the same document, with this one's edits too. A
 * component of Helm values exports only itself, and the others the whole document. */
static const Node *joined(Context *ctx, const Source *read, const Source *own, const Node *tuned)
{
    const Dialect *dialect = own->dialect;
    if (dialect->carry_over)
        return dialect->carry_over(ctx, read, own, tuned);
    if (read->top_layer)
        return node_layered(&ctx->arena, tuned, dialect->export(ctx, own));
    return node_changed(&ctx->arena, dialect->export(ctx, read), dialect->export(ctx, own), tuned,
                        (ChangeStyle){0});
}

/* Workloads share a document of tuned.yaml when they are different autoscalers of one document. */
static void add_document(Context *ctx, TunedFile *file, const Inputs *inputs,
                         const WorkloadInput *workload)
{
    Arena *arena = &ctx->arena;
    const Source *own = &workload->source, *read = workload->read.dialect ? &workload->read : own;
    const Node *document = own->dialect->export(ctx, own);
    Origin origin = (read->top_layer ? read->top_layer : read->document)->origin;
    const char *name = node_text(node_at(read->document, "metadata.name"));
    const char *place = arena_printf(arena, "%s:%d %s", origin.file, origin.line, name ? name : "");
    const char *autoscaler = arena_printf(arena, "%s %s", place, own->identity);
    TunedDocument *tuned = index_find(&file->by_place, place),
                  *twin = index_find(&file->by_place, autoscaler);
    if (twin && node_equal(twin->original, read->document) && !node_equal(twin->document, document))
        warn(ctx, "shared-autoscaler", read->document->origin,
             "several workloads take their autoscaler from here, and tuned.yaml has a different "
             "document for each; apply each to its own workload, not the whole file");
    if (tuned && !twin && node_equal(tuned->original, read->document)) {
        tuned->document = joined(ctx, read, own, tuned->document);
    } else {
        tuned = ARENA_NEW(arena, TunedDocument);
        *tuned = (TunedDocument){read->document, document, .needs_label = inputs->needs_labels};
        LIST_ADD(arena, file->documents, tuned);
    }
    index_put(arena, &file->by_place, place, tuned);
    index_put(arena, &file->by_place, autoscaler, tuned);
    tuned->is_whole_file = document == own->document;
    LIST_ADD(arena, tuned->workloads, workload->name);
}

/* A label needs a scalar's comment, so it goes only into text that is written anew. */
static const char *text_of(Context *ctx, const TunedDocument *tuned)
{
    Words names = tuned->needs_label ? tuned->workloads : (Words){0};
    bool keeps_text = tuned->is_whole_file && names.count == 0 && !label_read(ctx, tuned->original);
    const char *text = keeps_text ? patch_text_of(ctx, tuned->original, tuned->document) : NULL;
    if (!text)
        return node_to_yaml(&ctx->arena, label_write(&ctx->arena, tuned->document, names));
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
                         TunedFile *file, Export *export)
{
    const char *name = arena_printf(arena, "NodePool %s", new->name);
    if (node_equal(new->read, new->edited) || index_find(&file->by_place, name))
        return;
    TunedDocument *tuned = ARENA_NEW(arena, TunedDocument);
    *tuned = (TunedDocument){new->read, metadata_stripped(arena, new->edited)};
    tuned->is_whole_file = node_equal(tuned->document, new->edited);
    LIST_ADD(arena, file->documents, tuned);
    index_put(arena, &file->by_place, name, tuned);
    LIST_ADD(arena, file->workloads,
             (WorkloadInput){name, .target = new->edited, .catalog = new->catalog});
    if (!node_equal(old->edited, new->edited))
        LIST_ADD(arena, export->revisions,
                 (Revision){name, new->read->origin.file, metadata_stripped(arena, old->edited),
                            tuned->document});
}

static bool add_nodepools(Context *ctx, const Inputs *before, const Inputs *after, TunedFile *file,
                          Export *export)
{
    EditedNodePools old, new;
    if (!nodepool_overrides(after->scenario))
        return true;
    if (!cluster_nodepools(ctx, before, &old) || !cluster_nodepools(ctx, after, &new))
        return false;
    for (size_t i = 0; i < LESSER(old.count, new.count); i++)
        add_nodepool(&ctx->arena, &old.items[i], &new.items[i], file, export);
    return true;
}

/* A file of many instances is cut down to those that differ from the `other`'s. */
static const Node *changed_part(Arena *arena, const Node *document, const Node *other)
{
    if (node_get(document, "kind"))
        return document;
    Node *part = node_new_map(arena, document->origin);
    for (size_t i = 0; i < document->count; i++) {
        const Entry *entry = &document->entries[i];
        if (!node_equal(entry->value, node_get(other, entry->key)))
            node_put(arena, part, entry->key, entry->value);
    }
    return part;
}

static bool add_variant(Context *ctx, const Variant *variant, TunedFile *file, Export *export)
{
    Inputs inputs;
    if (!variant_apply(ctx, variant, &inputs))
        return false;
    for (size_t i = 0; i < inputs.workload_count; i++) {
        const Source *old = &variant->inputs->workloads[i].source,
                     *new = &inputs.workloads[i].source;
        LIST_ADD(&ctx->arena, file->workloads, inputs.workloads[i]);
        if (!old->dialect || catalog_owner_of(old->document))
            continue;
        add_document(ctx, file, &inputs, &inputs.workloads[i]);
        const Node *before = old->dialect->export(ctx, old),
                   *after = new->dialect->export(ctx, new);
        if (!node_equal(before, after))
            LIST_ADD(&ctx->arena, export->revisions,
                     (Revision){inputs.workloads[i].name, old->document->origin.file,
                                changed_part(&ctx->arena, before, after),
                                changed_part(&ctx->arena, after, before)});
    }
    for (size_t i = 0; i < variant->setting_count; i++)
        note_if_elsewhere(ctx, variant->inputs, variant->settings[i], export);
    return add_nodepools(ctx, variant->inputs, &inputs, file, export);
}

/* A workload that was not simulated may still share a file with one that was. */
static void add_bystanders(Arena *arena, const Inputs *inputs, TunedFile *file)
{
    Index names = {0};
    for (size_t i = 0; i < file->workloads.count; i++)
        index_put(arena, &names, file->workloads.items[i].name, file);
    for (size_t i = 0; i < inputs->declared_count; i++)
        if (!index_find(&names, inputs->declared[i].name))
            LIST_ADD(arena, file->workloads, inputs->declared[i]);
}

bool export_variants(Context *ctx, const Variant *variants, size_t count, ExportDepth depth,
                     Export *export)
{
    TunedFile file = {0};
    *export = (Export){0};
    for (size_t i = 0; i < count; i++)
        if (!add_variant(ctx, &variants[i], &file, export))
            return false;
    if (depth == EXPORT_REVISIONS)
        return true;

    Words texts = {0};
    for (size_t i = 0; i < file.documents.count; i++)
        LIST_ADD(&ctx->arena, texts, text_of(ctx, file.documents.items[i]));
    export->yaml = text_join_by(&ctx->arena, texts, "---\n");
    if (depth == EXPORT_YAML)
        return true;

    if (count > 0)
        add_bystanders(&ctx->arena, variants[0].inputs, &file);
    return patch_make(ctx, file.workloads.items, file.workloads.count, &export->patch);
}
