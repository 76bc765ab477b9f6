#include "sim/study/tune/export.h"

#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/label.h"

#include <string.h>

typedef struct {
    const Dialect *dialect;
    const Node *original; /* as it was read */
    const Node *document; /* to write */
    Words workloads, identities;
    bool needs_label;
} Sheet;

typedef LIST(Sheet) Sheets;

/* `ours` with what `theirs` changed in `original`. */
static const Node *with_changes(Arena *arena, const Node *original, const Node *ours,
                                const Node *theirs)
{
    if (theirs == original || node_equal(theirs, original))
        return ours;
    if (!node_is(ours, NODE_MAP) || !node_is(theirs, NODE_MAP) || node_equal(ours, original))
        return theirs;
    Node *merged = node_copy(arena, ours);
    for (size_t i = 0; i < theirs->count; i++) {
        Entry entry = theirs->entries[i];
        entry.value = with_changes(arena, node_get(original, entry.key), node_get(ours, entry.key),
                                   entry.value);
        if (entry.value)
            node_put_entry(arena, merged, entry);
    }
    return merged;
}

static bool is_read_from(const Sheet *sheet, const Source *read)
{
    Origin own = sheet->original->origin, other = read->document->origin;
    return sheet->dialect == read->dialect && own.line == other.line &&
           text_equal(own.file, other.file) && node_equal(sheet->original, read->document);
}

/* Workloads share a sheet when they are different autoscalers of one document. */
static void add_sheet(Context *ctx, Sheets *sheets, const Inputs *inputs,
                      const WorkloadInput *workload)
{
    Arena *arena = &ctx->arena;
    const Source *own = &workload->source;
    const Source *read = source_find(&workload->catalog->sources, own->identity);
    read = read ? read : own;
    const Node *document = own->dialect->export(ctx, own);
    Sheet *sheet = NULL;
    for (size_t i = 0; i < sheets->count && !sheet; i++) {
        Sheet *other = &sheets->items[i];
        if (!is_read_from(other, read))
            continue;
        if (text_index(own->identity, other->identities.items, other->identities.count) < 0)
            sheet = node_get(read->document, "metadata") ? NULL : other;
        else if (!node_equal(other->document, document))
            warn(ctx, "shared-autoscaler", read->document->origin,
                 "several workloads take their autoscaler from here, and tuned.yaml has a "
                 "different document for each; apply each to its own workload, not the whole file");
    }
    if (sheet) {
        sheet->document =
            with_changes(arena, read->dialect->export(ctx, read), sheet->document, document);
    } else {
        LIST_ADD(
            arena, *sheets,
            (Sheet){own->dialect, read->document, document, .needs_label = inputs->needs_labels});
        sheet = &sheets->items[sheets->count - 1];
    }
    LIST_ADD(arena, sheet->workloads, workload->name);
    LIST_ADD(arena, sheet->identities, own->identity);
}

static bool edits_a_source(Context *scratch, const Inputs *inputs, const Setting *setting)
{
    Inputs edited = *inputs;
    if (!inputs_set(scratch, &edited, setting->key, setting->value))
        return false;
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (edited.workloads[i].source.document != inputs->workloads[i].source.document)
            return true;
    return false;
}

static bool add_variant(Context *ctx, const Variant *variant, Sheets *sheets, Export *export)
{
    Inputs inputs;
    if (!variant_apply(ctx, variant, &inputs))
        return false;
    for (size_t i = 0; i < inputs.workload_count; i++) {
        const Source *old = &variant->inputs->workloads[i].source,
                     *new = &inputs.workloads[i].source;
        if (!old->dialect)
            continue;
        add_sheet(ctx, sheets, &inputs, &inputs.workloads[i]);
        Revision revision = {inputs.workloads[i].name, old->document->origin.file,
                             old->dialect->export(ctx, old), new->dialect->export(ctx, new)};
        if (!node_equal(revision.before, revision.after))
            LIST_ADD(&ctx->arena, export->revisions, revision);
    }
    Context scratch = {0};
    for (size_t i = 0; i < variant->setting_count; i++)
        if (!edits_a_source(&scratch, variant->inputs, &variant->settings[i]))
            LIST_ADD(&ctx->arena, export->elsewhere, variant->settings[i]);
    context_free(&scratch);
    return true;
}

bool export_variants(Context *ctx, const Variant *variants, size_t count, Export *export)
{
    static const char SEPARATOR[] = "---\n";
    Sheets sheets = {0};
    *export = (Export){0};
    for (size_t i = 0; i < count; i++)
        if (!add_variant(ctx, &variants[i], &sheets, export))
            return false;

    const char **texts = ARENA_ARRAY(&ctx->arena, const char *, sheets.count);
    size_t size = 1;
    for (size_t i = 0; i < sheets.count; i++) {
        const Sheet *sheet = &sheets.items[i];
        Words names = sheet->needs_label ? sheet->workloads : (Words){0};
        texts[i] = node_to_yaml(&ctx->arena, label_write(&ctx->arena, sheet->document, names));
        size += strlen(texts[i]) + sizeof SEPARATOR;
    }
    char *end = ARENA_ARRAY(&ctx->arena, char, size);
    export->yaml = end;
    for (size_t i = 0; i < sheets.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? SEPARATOR : ""), texts[i]);
    return true;
}
