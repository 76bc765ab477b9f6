/* A scan's rows as its result: the ranking, the patch, the scenarios and the report. */
#include "sim/base/text.h"
#include "sim/cli/changes.h"
#include "sim/cli/scan/scan.h"
#include "sim/input/document/write.h"
#include "sim/output/views/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static bool write_text(Folder *folder, const char *name, const char *heading, const char *text)
{
    FILE *file = folder_create(folder, name);
    if (file)
        fprintf(file, "# %s\n%s", heading, text);
    return file && folder_close(folder, file);
}

static const char *scenario_text(const Scan *scan, const Modelled *workloads, size_t count,
                                 bool is_in_subfolder)
{
    Arena *arena = &scan->study.ctx->arena;
    ScenarioPlace place = {argument_value(scan->study.arguments, "output"), is_in_subfolder,
                           scan->objects ? SCAN_OBJECTS : NULL};
    return node_to_yaml(arena, model_scenario(scan->study.ctx, workloads, count, place));
}

bool scan_write_model(const Scan *scan, Folder *folder, Modelled workload)
{
    Arena *arena = &scan->study.ctx->arena;
    const Node *manifest = workload.model->manifest;
    return write_text(folder, model_scenario_file(arena, workload.target),
                      "Written by `hpasim scan`, and fitted to the recording.",
                      scenario_text(scan, &workload, 1, true)) &&
           (!manifest || write_text(folder, model_manifest_file(arena, workload.target),
                                    "Written by `hpasim scan`: the pods as they ran. Do not apply.",
                                    node_to_yaml(arena, manifest)));
}

static const char *trace_path(Arena *arena, const ScanEntry *entry)
{
    return arena_printf(arena, "%s/%s", entry->folder, model_trace_file(arena, entry->target));
}

/* What the search's own runs warned of is in the row already. */
static bool list_entry(const Scan *scan, FleetRows *listing, const ScanEntry *entry,
                       const WorkloadModel *model)
{
    Context *ctx = scan->study.ctx;
    if (scan_row_tuned_for(entry->row) == 0) {
        scan_page_list(listing, entry->row, NULL, NULL);
        return true;
    }
    Context own = {0};
    Tuning tuning;
    bool ok = examination_recall(&own, entry->target, model, trace_path(&own.arena, entry),
                                 node_get(entry->row, "settings"), &tuning);
    if (ok) {
        Replays replays = replays_of_choice(&own.arena, &tuning, study_draws(&scan->study));
        scan_page_list(listing, entry->row, &tuning, &replays);
        replays_free(&replays);
    }
    context_absorb(ctx, &own, SEVERITY_ERROR);
    context_free(&own);
    return ok;
}

static bool copy_trace(Context *ctx, Folder *folder, const ScanEntry *entry)
{
    const char *path = trace_path(&ctx->arena, entry);
    FILE *from = fopen(path, "re");
    if (!from)
        return fail(ctx, (Origin){.file = path}, "cannot read (%s); scan this shard again",
                    strerror(errno));
    FILE *to = folder_create(folder, model_trace_file(&ctx->arena, entry->target));
    char bytes[BUFSIZ];
    for (size_t count; to && (count = fread(bytes, 1, sizeof bytes, from)) > 0;)
        fwrite(bytes, 1, count, to);
    fclose(from);
    return to && folder_close(folder, to);
}

/* Copies each workload's files from its part into the result, and lists it in the report. */
static bool save_entries(const Scan *scan, Page *page)
{
    Context *ctx = scan->study.ctx;
    Folder *folder = scan->study.folder;
    FleetRows listing = fleet_rows_new(page, SCORE_RESERVED_COST);
    LIST(Modelled) whole = {0};
    /* One scenario has one period, which a workload with a short recording would cut for all. */
    Seconds longest = 0;
    for (size_t i = 0; i < scan->count; i++)
        longest = GREATER(longest, scan_row_tuned_for(scan->entries[i].row));
    for (const ScanEntry *entry = scan->entries; entry < scan->entries + scan->count; entry++) {
        WorkloadModel *model = ARENA_NEW(&ctx->arena, WorkloadModel);
        Modelled workload = {entry->target, model};
        if (node_get(entry->row, "scenario") &&
            !(model_read(ctx, entry->folder, entry->target, model) &&
              scan_write_model(scan, folder, workload) && copy_trace(ctx, folder, entry)))
            return false;
        if (!list_entry(scan, &listing, entry, model))
            return false;
        if (2 * scan_row_tuned_for(entry->row) > longest)
            LIST_ADD(&ctx->arena, whole, workload);
    }
    fleet_rows_place(&listing);
    return whole.count == 0 ||
           write_text(folder, "scenario.yaml",
                      "Written by `hpasim scan`: the tuned workloads, over the time that they "
                      "share.\n# Each has a scenario of its own in workloads/.",
                      scenario_text(scan, whole.items, whole.count, false));
}

static bool make_patch(const Scan *scan, Patch *patch)
{
    Context *ctx = scan->study.ctx;
    WorkloadInput *workloads = ARENA_ARRAY(&ctx->arena, WorkloadInput, scan->count);
    Checkpoint mark = context_mark(ctx);
    for (size_t i = 0; i < scan->count; i++) {
        const Node *settings = node_get(scan->entries[i].row, "settings");
        Inputs inputs = scan->entries[i].target->inputs;
        for (size_t j = 0; j < node_count(settings); j++)
            if (!inputs_set(ctx, &inputs, settings->entries[j].key, settings->entries[j].value))
                return false;
        workloads[i] = *inputs.workloads;
    }
    context_rewind(ctx, mark);
    if (!patch_make(ctx, workloads, scan->count, patch))
        return false;
    /* The lines must change the cluster that was scanned, whichever is current when they run. */
    for (size_t i = 0; scan->context && i < patch->commands.count; i++)
        patch->commands.items[i] =
            arena_printf(&ctx->arena, "%s --context=%s", patch->commands.items[i],
                         text_quoted_for_shell(&ctx->arena, scan->context));
    return true;
}

static bool save_files(const Scan *scan, const Node *rows)
{
    Folder *folder = scan->study.folder;
    FILE *file = folder_create(folder, "workloads.csv");
    if (file)
        scan_write_csv(&scan->study.ctx->arena, file, rows);
    return file &&
           (!scan->objects ||
            write_text(folder, SCAN_OBJECTS,
                       "Written by `hpasim scan`: what kubectl gave, less environments, arguments "
                       "and volumes. Do not apply.",
                       scan->objects));
}

static int by_rank(const void *left, const void *right)
{
    return scan_rows_compare(((const ScanEntry *)left)->row, ((const ScanEntry *)right)->row);
}

bool scan_answer(Scan *scan)
{
    Context *ctx = scan->study.ctx;
    qsort(scan->entries, scan->count, sizeof *scan->entries, by_rank);
    Node *rows = node_new_list(&ctx->arena, NOWHERE);
    for (size_t i = 0; i < scan->count; i++)
        node_append(&ctx->arena, rows, scan->entries[i].row);

    Patch patch;
    Page *page = scan_page(ctx, rows, study_charts(&scan->study));
    if (!make_patch(scan, &patch) ||
        (scan->study.folder && !(save_entries(scan, page) && save_files(scan, rows))))
        return false;
    scan_page_finish(page, rows, &patch);
    json_t *json = scan_json(rows);
    const Study *study = &scan->study;
    if (!changes_deliver(ctx, study->arguments, study->folder, &patch, page, json)) {
        json_decref(json);
        return false;
    }
    if (!study_answer(study, page, json))
        return false;
    changes_sign_off(&ctx->arena, study->arguments, study->folder, &patch);
    return true;
}
