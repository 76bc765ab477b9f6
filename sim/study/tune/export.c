#include "sim/study/tune/export.h"

#include "sim/base/text.h"
#include "sim/input/document/write.h"

#include <string.h>

typedef struct {
    Origin origin; /* of the document as it was read */
    Source source;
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

static void add_sheet(Arena *arena, Sheets *sheets, const WorkloadInput *workload)
{
    const Source *own = &workload->source;
    const Source *read = source_find(&workload->catalog->sources, own->identity);
    const Node *original = (read ? read : own)->document;
    for (size_t i = 0; i < sheets->count && !node_get(original, "kind"); i++) {
        Sheet *sheet = &sheets->items[i];
        if (sheet->source.dialect == own->dialect && sheet->origin.line == original->origin.line &&
            text_equal(sheet->origin.file, original->origin.file)) {
            sheet->source.document =
                with_changes(arena, original, sheet->source.document, own->document);
            return;
        }
    }
    LIST_ADD(arena, *sheets, (Sheet){original->origin, *own});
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
        add_sheet(&ctx->arena, sheets, &inputs.workloads[i]);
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
        const Source *source = &sheets.items[i].source;
        texts[i] = node_to_yaml(&ctx->arena, source->dialect->export(ctx, source));
        size += strlen(texts[i]) + sizeof SEPARATOR;
    }
    char *end = ARENA_ARRAY(&ctx->arena, char, size);
    export->yaml = end;
    for (size_t i = 0; i < sheets.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? SEPARATOR : ""), texts[i]);
    return true;
}
