/* Fetching and examining a scan's workloads part by part, and resuming after the last part. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/cli/destination.h"
#include "sim/cli/scan/scan.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"
#include "sim/output/fetched.h"
#include "sim/output/json.h"
#include "sim/output/views/scan_row.h"

#include <ftw.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define PARTS ".unfinished"

/* A part takes namespaces until it has this many workloads for each thread. */
enum { WORKLOADS_A_THREAD = 2 };

typedef struct {
    Scan *scan;
    Server server;
    RangeRequest request;
    Selection selection; /* what all namespaces have in common */
    Client *client;
    double fingerprint;
    size_t parts; /* saved so far */
} ScanJob;

/* A workload that has been fetched, and waits to be examined. */
typedef struct {
    ScanEntry *entry;
    Observation observation;
    const char *trace_path;
    json_t *row; /* null when the scan was interrupted first */
} Task;

typedef struct {
    ScanJob *job;
    Context ctx; /* holds the observations */
    Folder *folder;
    const char *path;
    LIST(Task) tasks;
} ScanPart;

static const char *parts_path(const Scan *scan)
{
    const char *output = argument_value(scan->study.arguments, "output");
    return output ? arena_printf(&scan->study.ctx->arena, "%s/" PARTS, output) : NULL;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scan_forget_parts(const Scan *scan)
{
    const char *path = parts_path(scan);
    if (path)
        nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static uLong with_text(uLong sum, const char *text)
{
    return text ? crc32_z(sum, (const Bytef *)text, strlen(text) + 1) : sum;
}

/* Tells whether saved parts answer the same question, however the server was asked. */
static double fingerprint_of(const Scan *scan)
{
    static const char *const NEUTRAL[] = {"timeout", "retries", "parallel",  "jobs",       "json",
                                          "force",   "output",  "no-charts", "token-file", "write"};
    const Arguments *arguments = scan->study.arguments;
    Arena arena = {0};
    uLong sum = with_text(0, HPASIM_VERSION);
    for (size_t i = 0; i < arguments->given.count; i++) {
        const Argument *given = &arguments->given.items[i];
        if (text_index(given->option->name, NEUTRAL, LENGTH(NEUTRAL)) < 0)
            sum = with_text(with_text(sum, given->option->name), given->value);
    }
    for (size_t i = 0; i < scan->count; i++) {
        const ScanTarget *target = scan->entries[i].target;
        const Node *document = target->inputs.workloads->source.document;
        const Node *spec = node_get(document, "spec") ? node_get(document, "spec") : document;
        sum = with_text(with_text(sum, target->name), spec ? node_to_flow(&arena, spec) : NULL);
    }
    arena_free(&arena);
    return (double)sum;
}

/* A period that is counted back from now stays as the first part had it, for up to a day. */
static bool resume(ScanJob *job)
{
    Scan *scan = job->scan;
    Context *ctx = scan->study.ctx;
    size_t taken = 0;
    for (const char *parts = parts_path(scan); parts; job->parts++) {
        const char *folder = arena_printf(&ctx->arena, "%s/%zu", parts, job->parts);
        const char *path = arena_printf(&ctx->arena, "%s/" SCAN_SUMMARY, folder);
        Documents documents = {0};
        if (access(path, F_OK) != 0)
            break;
        if (!document_read_file(ctx, path, NOWHERE, &documents))
            return false;
        const Node *summary = documents.count > 0 ? documents.items[0] : NULL;
        double start = scan_row_number(summary, "start");
        if (!(scan_row_number(summary, "fingerprint") == job->fingerprint &&
              fabs(start - (double)job->request.start) < DAY))
            break;
        if (!scan_take_rows(scan, node_get(summary, "workloads"), folder))
            return false;
        job->request.start = (Seconds)start;
        taken += node_count(node_get(summary, "workloads"));
    }
    if (job->parts == 0)
        scan_forget_parts(scan);
    else
        fprintf(stderr, "Going on with an unfinished scan: %zu of %zu workloads are done\n", taken,
                scan->count);
    return true;
}

/* Without -o the traces are staged in a folder that is never committed. */
static bool open_part(ScanPart *part)
{
    const Scan *scan = part->job->scan;
    Context *ctx = scan->study.ctx;
    const char *temporary = getenv("TMPDIR");
    part->path = parts_path(scan)
                     ? arena_printf(&ctx->arena, "%s/%zu", parts_path(scan), part->job->parts)
                     : NULL;
    part->folder = folder_new(ctx,
                              part->path                ? part->path
                              : temporary && *temporary ? temporary
                                                        : "/tmp",
                              (FolderRules){OUTPUT_RESULT, .force = true});
    return part->folder != NULL;
}

static bool add_observed(ScanPart *part, Arena *scratch, ScanEntry *entry, const Usage *usage)
{
    const RangeRequest *request = &part->job->request;
    Usage trace;
    Task task = {entry, observe(&part->ctx, scratch, request, usage, entry->target, &trace)};
    if (!task.observation.obstacle) {
        const char *name = model_trace_file(scratch, entry->target);
        FILE *file = folder_create(part->folder, name);
        if (!file)
            return false;
        fetched_write_csv(scratch, file, request, &trace);
        if (!folder_close(part->folder, file))
            return false;
        task.trace_path = folder_staged_path(part->folder, name);
    }
    LIST_ADD(&part->ctx.arena, part->tasks, task);
    return true;
}

/* What `fetch` says of one workload's columns is in that workload's row here. */
static void pass_on(Context *ctx, const Context *from)
{
    for (size_t i = 0; i < from->diagnostics.count; i++) {
        const Diagnostic *found = &from->diagnostics.items[i];
        if (!text_equal(found->check, "fetch-absent") && !text_equal(found->check, "fetch-short"))
            report_again(ctx, found);
    }
}

/* Fetches the entries from `*next` on that share its namespace, in memory of their own. */
static bool add_namespace(ScanPart *part, size_t *next)
{
    ScanJob *job = part->job;
    Scan *scan = job->scan;
    Context own = {0};
    Selection selection = job->selection;
    LIST(WorkloadSelector) selectors = {0};
    LIST(ScanEntry *) asked = {0};
    selection.namespace = scan->entries[*next].target->namespace;
    for (; *next < scan->count; ++*next) {
        ScanEntry *entry = &scan->entries[*next];
        if (!text_equal(entry->target->namespace, selection.namespace))
            break;
        if (entry->row)
            continue;
        if (entry->target->obstacle) {
            LIST_ADD(&part->ctx.arena, part->tasks,
                     (Task){entry, observation_blocked(entry->target->obstacle)});
            continue;
        }
        LIST_ADD(&own.arena, selectors, observation_selector(&own, entry->target));
        LIST_ADD(&own.arena, asked, entry);
    }
    selection.workloads = selectors.items;
    selection.count = selectors.count;
    if (asked.count > 0)
        fprintf(stderr, "Fetching %s in %s (%zu of %zu)\n",
                format_count(&own.arena, (double)asked.count, "workload"),
                text_printable(&own.arena, selection.namespace), *next, scan->count);
    const Usage *usages =
        asked.count > 0 ? usage_fetch(&own, job->client, &job->request, selection, true) : NULL;
    prometheus_end_progress();
    bool ok = usages || asked.count == 0;
    for (size_t i = 0; ok && i < asked.count; i++)
        ok = add_observed(part, &own.arena, asked.items[i], &usages[i]);
    pass_on(scan->study.ctx, &own);
    context_free(&own);
    return ok;
}

/* Only the row and the model outlive an examination, whose trace and trials are large. */
static void examine_one(void *self, size_t index)
{
    ScanPart *part = self;
    Scan *scan = part->job->scan;
    Task *task = &part->tasks.items[index];
    Executor *executor = &scan->study.executor;
    if (executor_is_interrupted(executor))
        return;
    Examination examination = {.target = task->entry->target,
                               .observation = &task->observation,
                               .sizes_pods = scan->sizes_pods};
    examine(&examination, task->trace_path, executor);
    if (!executor_is_interrupted(executor))
        task->row = scan_row(&examination, scan->prices);
    if (task->row && examination.finding != FINDING_SKIPPED) {
#pragma omp critical(scan_model)
        task->observation.model = model_copy(&part->ctx, &examination.model);
    }
    context_free(&examination.ctx);
    executor_advance(executor, 1);
}

static bool save_part(ScanPart *part, json_t *summary)
{
    Scan *scan = part->job->scan;
    for (size_t i = 0; i < part->tasks.count; i++) {
        const Task *task = &part->tasks.items[i];
        if (json_is_string(json_object_get(task->row, "scenario")) &&
            !scan_write_model(scan, part->folder,
                              (Modelled){task->entry->target, &task->observation.model}))
            return false;
    }
    FILE *file = folder_create(part->folder, SCAN_SUMMARY);
    if (file)
        json_write(file, json_incref(summary));
    part->job->parts++;
    return file && folder_commit(part->folder, NULL);
}

/* The rows are read back from their text, so that they are the same as a merge would find. */
static bool take_summary(ScanPart *part, json_t *summary)
{
    Context *ctx = part->job->scan->study.ctx;
    char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    json_write(memory, json_incref(summary));
    fclose(memory);
    Documents documents = {0};
    return document_read_bytes(ctx, SCAN_SUMMARY, arena_adopt(&ctx->arena, text), length,
                               &documents) &&
           scan_take_rows(part->job->scan, node_get(documents.items[0], "workloads"), part->path);
}

static bool finish_part(ScanPart *part)
{
    ScanJob *job = part->job;
    Study *study = &job->scan->study;
    study_begin_work();
    executor_run(&study->executor, part->tasks.count, examine_one, part);
    bool is_interrupted = executor_is_interrupted(&study->executor);
    study_stop(study);

    json_t *rows = json_array();
    for (size_t i = 0; i < part->tasks.count; i++)
        if (part->tasks.items[i].row)
            json_array_append_new(rows, part->tasks.items[i].row);
    json_t *summary = json_pack("{sf sI so}", "fingerprint", job->fingerprint, "start",
                                (json_int_t)job->request.start, "workloads", rows);
    bool ok = json_array_size(rows) == 0 ||
              ((!part->path || save_part(part, summary)) && take_summary(part, summary));
    json_decref(summary);
    return ok && (!is_interrupted || fail(study->ctx, NOWHERE, "the scan was interrupted"));
}

/* What was fetched before the server failed is examined and kept all the same. */
static bool scan_part(ScanJob *job, size_t *next)
{
    const Executor *executor = &job->scan->study.executor;
    size_t threads = (size_t)(executor->jobs > 0 ? executor->jobs : omp_get_max_threads());
    ScanPart part = {job};
    bool ok = open_part(&part);
    while (ok && *next < job->scan->count && part.tasks.count < WORKLOADS_A_THREAD * threads)
        ok = add_namespace(&part, next);
    if (part.folder && (ok || part.path))
        ok = finish_part(&part) && ok;
    folder_discard(part.folder);
    context_free(&part.ctx);
    return ok;
}

static bool say_how_to_go_on(const Scan *scan)
{
    size_t done = 0;
    for (size_t i = 0; i < scan->count; i++)
        done += scan->entries[i].row != NULL;
    if (done == 0)
        return false;
    return parts_path(scan)
               ? fail(scan->study.ctx, NOWHERE,
                      "%zu of %zu workloads are done and kept; run the same command to go on", done,
                      scan->count)
               : fail(scan->study.ctx, NOWHERE,
                      "nothing is kept without -o; with it, a scan goes on where it stopped");
}

bool scan_examine(Scan *scan)
{
    Context *ctx = scan->study.ctx;
    ScanJob job = {scan, .fingerprint = fingerprint_of(scan)};
    Words files;
    if (!prometheus_options_read(ctx, scan->study.arguments, 14 * (Seconds)DAY, &job.server,
                                 &job.request, &job.selection, &files))
        return false;
    /* A log gets a line for each namespace, and not for each of thousands of requests. */
    if (!isatty(STDERR_FILENO))
        job.request.progress = NULL;
    for (size_t i = 0; i < files.count; i++)
        LIST_ADD(&ctx->arena, scan->inputs, files.items[i]);
    if (!study_open(&scan->study, NULL, &scan->inputs) ||
        (scan->study.folder && !folder_may_write(scan->study.folder, SCAN_SUMMARY)) ||
        !resume(&job) ||
        !(job.client = client_open(ctx, &job.server, argument_origin(&ctx->arena, "prometheus"))))
        return false;

    /* The report ends with the command line, which may hold a password or a header's token. */
    Arguments *shown = arena_copy(&ctx->arena, scan->study.arguments, 1, sizeof *shown);
    shown->command_line = client_masked(job.client, shown->command_line);
    scan->study.arguments = shown;

    bool ok = true;
    for (size_t i = 0; i < scan->count; i++)
        scan->study.executor.expected += !scan->entries[i].row;
    for (size_t next = 0; ok && next < scan->count;)
        ok = scan_part(&job, &next);
    client_close(job.client);
    return ok || say_how_to_go_on(scan);
}
