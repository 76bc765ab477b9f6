#include "sim/base/text.h"
#include "sim/cli/changes.h"
#include "sim/cli/commands.h"
#include "sim/cli/scan/scan.h"
#include "sim/cli/simulate.h"
#include "sim/input/document/read.h"
#include "sim/input/document/write.h"
#include "sim/input/live/kubectl.h"
#include "sim/output/views/scan_row.h"

#include <string.h>
#include <unistd.h>

static const Option OPTIONS[] = {
    {"namespace", "NAME", "only this namespace; may be repeated", 'n', .repeats = true},
    {"context", "NAME", "kubectl's context, where no file is named"},
    {"set", "KEY=VALUE",
     "a key of the scenario that the cluster cannot tell, as in "
     "shop/mail:metrics.jobs.drain_per_pod=5",
     .repeats = true},
    {"price", "core=N,gib=N", "what a requested core and GiB cost for an hour"},
    {"search", "requests", "size each workload's pods too, together with its target and bounds"},
    {"shard", "I/N", "take the Ith of N shares of the workloads, counted from 0 or 1"},
    {"merge", "DIR...", "make one result of the shards in these folders, and ask no server",
     .repeats = true},
    WRITE_OPTION,
    {"no-charts", NULL, "draw no charts; the report then has no pictures"},
    {0},
};

static Words shard_folders(Arena *arena, const Arguments *arguments)
{
    Words folders = {0};
    for (size_t i = 0; i < arguments->given.count; i++) {
        const Argument *given = &arguments->given.items[i];
        for (size_t j = 0; text_equal(given->option->name, "merge") && j < given->files.count; j++)
            LIST_ADD(arena, folders, given->files.items[j]);
    }
    return folders;
}

/* The cluster's objects: as kubectl gives them now or, for a merge, as a shard saw them. */
static const Node *cluster_objects(Context *ctx, const Arguments *arguments, Words shards)
{
    if (shards.count == 0)
        return kubectl_objects(ctx, argument_value(arguments, "context"),
                               argument_values(&ctx->arena, arguments, "namespace"));
    const char *path = arena_printf(&ctx->arena, "%s/" SCAN_OBJECTS, shards.items[0]);
    Documents documents = {0};
    if (access(path, F_OK) != 0)
        fail(ctx, (Origin){.file = shards.items[0]},
             "this is no scan of a live cluster; name the files that the shards were given, "
             "before --merge");
    else if (document_read_file(ctx, path, NOWHERE, &documents) && documents.count == 0)
        fail(ctx, (Origin){.file = path}, "this is empty; scan this shard again");
    return documents.count > 0 ? documents.items[0] : NULL;
}

/* The objects are read from the text that is saved, so that messages give its lines. */
static bool load_cluster(Scan *scan, Words shards, Inputs *inputs)
{
    Context *ctx = scan->study.ctx;
    const Node *objects = cluster_objects(ctx, scan->study.arguments, shards);
    if (!objects)
        return false;
    Words namespaces = argument_values(&ctx->arena, scan->study.arguments, "namespace");
    if (node_count(node_get(objects, "items")) == 0)
        return fail(ctx, NOWHERE,
                    "kubectl finds no workloads in %s; check --context and --namespace",
                    namespaces.count > 0
                        ? text_join(&ctx->arena, namespaces.items, namespaces.count, " or ")
                        : "the cluster");
    scan->context = node_text(node_at(objects, "metadata.context"));
    scan->objects = node_to_yaml(&ctx->arena, objects);
    Catalog *catalog = ARENA_NEW(&ctx->arena, Catalog);
    Documents documents = {0};
    return document_read_bytes(ctx, SCAN_OBJECTS, scan->objects, strlen(scan->objects),
                               &documents) &&
           catalog_add_document(ctx, catalog, documents.items[0]) &&
           inputs_from_catalog(ctx, catalog, inputs);
}

static bool load(Scan *scan, Words shards, Inputs *inputs)
{
    Context *ctx = scan->study.ctx;
    const Arguments *arguments = scan->study.arguments;
    if (arguments->files.count > 0 && argument_given(arguments, "context"))
        return fail(ctx, argument_origin(&ctx->arena, "context"),
                    "kubectl is not asked where files are named; drop one or the other");
    if (!(arguments->files.count > 0 ? inputs_load(ctx, &arguments->files, inputs)
                                     : load_cluster(scan, shards, inputs)))
        return false;
    const WorkloadInput *read = inputs->workloads;
    if (!simulate_apply(ctx, arguments, inputs))
        return false;
    for (size_t i = 0; i < inputs->workload_count; i++)
        if (inputs->workloads[i].source.document != read[i].source.document ||
            inputs->workloads[i].target != read[i].target)
            return fail(ctx, argument_origin(&ctx->arena, "set"),
                        "scan checks the configuration that ran, so it cannot be overridden; try "
                        "another with compare, on the scenario that -o writes");
    scan->inputs = inputs->files;
    return inputs_read_prices(ctx, inputs, &scan->prices);
}

static bool list_entries(Scan *scan, const Inputs *inputs)
{
    Context *ctx = scan->study.ctx;
    Shard shard;
    Words namespaces = argument_values(&ctx->arena, scan->study.arguments, "namespace");
    ScanTargets targets = scan_targets(ctx, inputs, namespaces);
    if (!study_read_shard(ctx, scan->study.arguments, &shard))
        return false;
    if (targets.count == 0)
        return fail(ctx, argument_origin(&ctx->arena, "namespace"),
                    "the files have no workload in %s; check the name",
                    text_join(&ctx->arena, namespaces.items, namespaces.count, " or "));

    /* A shard takes neighbours, so that few namespaces are fetched by more than one. */
    size_t turn = (shard.index + shard.count - 1) % shard.count;
    size_t first = turn * targets.count / shard.count;
    scan->count = (turn + 1) * targets.count / shard.count - first;
    scan->entries = ARENA_ARRAY(&ctx->arena, ScanEntry, scan->count);
    for (size_t i = 0; i < scan->count; i++) {
        scan->entries[i].target = &targets.items[first + i];
        index_put(&ctx->arena, &scan->by_name, scan->entries[i].target->name, &scan->entries[i]);
    }
    return true;
}

bool scan_take_rows(Scan *scan, const Node *rows, const char *folder)
{
    for (size_t i = 0; i < node_count(rows); i++) {
        const Node *row = node_item(rows, i);
        const char *name = node_text(node_get(row, "name"));
        if (!name || scan_row_finding(row) == FINDING_COUNT)
            return fail(scan->study.ctx, row->origin, "this is no result of scan; name its folder");
        ScanEntry *entry = index_find(&scan->by_name, name);
        if (!entry || entry->row)
            return fail(scan->study.ctx, row->origin,
                        entry ? "%s is in two of the shards; name each shard of one scan once"
                              : "%s is not among the workloads; give the merge the same files and "
                                "--namespace as the shards",
                        name);
        *entry = (ScanEntry){entry->target, row, folder};
    }
    return true;
}

static bool merge_shards(Scan *scan, Words shards)
{
    Context *ctx = scan->study.ctx;
    for (size_t i = 0; i < shards.count; i++) {
        const char *path = arena_printf(&ctx->arena, "%s/" SCAN_SUMMARY, shards.items[i]);
        Documents summary = {0};
        LIST_ADD(&ctx->arena, scan->inputs, path);
        if (!document_read_file(ctx, path, argument_origin(&ctx->arena, "merge"), &summary) ||
            (summary.count > 0 &&
             !scan_take_rows(scan, node_get(summary.items[0], "workloads"), shards.items[i])))
            return false;
    }
    for (size_t i = 0; i < scan->count; i++)
        if (!scan->entries[i].row)
            return fail(ctx, argument_origin(&ctx->arena, "merge"),
                        "no shard has %s; name the folders of all the shards",
                        scan->entries[i].target->name);
    return study_open(&scan->study, NULL, &scan->inputs);
}

/* The report ends with the command line, where a server's login must not stand. */
static bool check_merge_usage(Context *ctx, const Arguments *arguments)
{
    Origin origin = argument_origin(&ctx->arena, "merge");
    for (const Option *option = PROMETHEUS_OPTIONS; option->name; option++)
        if (argument_given(arguments, option->name))
            return fail(ctx, origin, "a merge asks no server; drop --%s", option->name);
    return !argument_given(arguments, "shard") ||
           fail(ctx, origin, "a merge is of all shards; drop --shard");
}

static bool read_search(Scan *scan)
{
    Context *ctx = scan->study.ctx;
    const char *search = argument_value(scan->study.arguments, "search");
    scan->sizes_pods = search != NULL;
    return !search || text_equal(search, SEARCH_REQUESTS) ||
           fail(ctx, argument_origin(&ctx->arena, "search"),
                "a scan takes only --search requests; search other keys with tune, on the "
                "scenario that -o writes");
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    Scan scan = {.study = {ctx, arguments}};
    Words shards = shard_folders(&ctx->arena, arguments);
    Inputs inputs;
    if (shards.count > 0 && !check_merge_usage(ctx, arguments))
        return EXIT_ERROR;
    bool ok = read_search(&scan) && load(&scan, shards, &inputs) && list_entries(&scan, &inputs) &&
              (shards.count > 0 ? merge_shards(&scan, shards) : scan_examine(&scan)) &&
              scan_answer(&scan);
    folder_discard(scan.study.folder);
    if (ok && shards.count == 0)
        scan_forget_parts(&scan);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command SCAN_COMMAND = {
    .name = "scan",
    .usage = "[FILE...] --prometheus URL [--namespace NAME] [--last 14d] [-o DIR]",
    .summary = "rank a cluster's workloads by what a change would save",
    .description =
        "Finds the workloads in the files or folders, or with none through `kubectl get`. Fetches "
        "what each used and ran, fits its model, checks that against the cluster, and tunes it. "
        "A change is recommended only where the recording vouches for it. With -o it writes a "
        "report, one patch for all the changes, and scenarios for the other commands; a scan that "
        "was cut short then goes on where it stopped. Nothing in the cluster is changed.",
    .examples = "# The current context, over the last two weeks\n"
                "hpasim scan --prometheus http://localhost:9090 -o scan\n"
                "# One namespace of a GitOps repository\n"
                "hpasim scan overlays/prod --namespace shop --prometheus http://localhost:9090 -o "
                "scan\n"
                "# In four shares, and then one report\n"
                "parallel hpasim scan --prometheus http://localhost:9090 --shard {}/4 -o part{} "
                "::: 1 2 3 4\n"
                "hpasim scan --merge part1 part2 part3 part4 -o scan\n",
    .options = {OPTIONS, PROMETHEUS_OPTIONS, STUDY_OPTIONS, RESULT_OPTIONS},
    .run = run,
};
