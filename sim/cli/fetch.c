#include "sim/cli/commands.h"

#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/cli/destination.h"
#include "sim/cli/print.h"
#include "sim/cli/prometheus.h"
#include "sim/output/fetched.h"

#include <string.h>

/* The most that a workload has without --detailed, and roughly with it. */
enum { USUAL_COLUMNS = 4, DETAILED_COLUMNS = 12 };

static const Option OPTIONS[] = {
    {"workload", "NAMESPACE/NAME",
     "the CPU, memory and replicas of a Deployment, StatefulSet or Rollout; may be repeated",
     .repeats = true},
    {"detailed", NULL, "also its containers, requests, throttling, start-up times and HPA"},
    {"pods", "REGEX", "a workload's pods, where their names are not the usual ones"},
    {"query", "[NAME=]PROMQL", "a column of your own (default name: load); may be repeated",
     .repeats = true},
    {"sum", NULL, "add up the series of a query that gives several"},
    {"output", "PATH", "where the trace goes (default: standard output); a folder for several",
     'o'},
    FORCE_OPTION,
    {0},
};

typedef struct {
    const char *name;
    LIST(WorkloadSelector) workloads;
} Namespace;

typedef struct {
    Context *ctx;
    const Arguments *arguments;
    Server server;
    RangeRequest request;
    Selection selection; /* what all namespaces have in common */
    Words inputs;
    Queries own;
    LIST(Namespace) namespaces;
    size_t workload_count;
    Client *client;
} Job;

static bool read_queries(Job *job)
{
    Context *ctx = job->ctx;
    Words own = argument_values(&ctx->arena, job->arguments, "query");
    Words columns = text_split(
        &ctx->arena,
        argument_given(job->arguments, "workload") ? "time,cpu,memory,replicas,ready" : "time",
        ',');
    Origin origin = argument_origin(&ctx->arena, "query");
    for (size_t i = 0; i < own.count; i++) {
        Query query = query_from_text(&ctx->arena, own.items[i]);
        if (strstr(query.promql, "_total") && !strchr(query.promql, '['))
            warn(ctx, "fetch-counter", origin,
                 "the query for \"%s\" takes no rate of what looks like a counter", query.column);
        if (text_index(query.column, columns.items, columns.count) >= 0)
            return fail(ctx, origin, "two columns would be called \"%s\"; write NAME=PROMQL",
                        query.column);
        LIST_ADD(&ctx->arena, columns, query.column);
        LIST_ADD(&ctx->arena, job->own, query);
    }
    return true;
}

static bool add_workload(Job *job, const char *text)
{
    Arena *arena = &job->ctx->arena;
    Words parts = text_split(arena, text, '/');
    if (parts.count != 2 || !*parts.items[0] || *parts.items[0] == '.' || !*parts.items[1])
        return fail(job->ctx, argument_origin(arena, "workload"),
                    "\"%s\" is not NAMESPACE/NAME, such as default/web", text);
    size_t at = 0;
    while (at < job->namespaces.count &&
           !text_equal(job->namespaces.items[at].name, parts.items[0]))
        at++;
    if (at == job->namespaces.count)
        LIST_ADD(arena, job->namespaces, (Namespace){parts.items[0]});
    Namespace *namespace = &job->namespaces.items[at];
    for (size_t i = 0; i < namespace->workloads.count; i++)
        if (text_equal(namespace->workloads.items[i].name, parts.items[1]))
            return true;
    LIST_ADD(arena, namespace->workloads,
             (WorkloadSelector){parts.items[1], argument_value(job->arguments, "pods"), job->own});
    job->workload_count++;
    return true;
}

static bool read_workloads(Job *job)
{
    static const char *const OF_WORKLOADS[] = {"pods", "window", "label", "detailed"};
    Context *ctx = job->ctx;
    const Arguments *arguments = job->arguments;
    Words named = argument_values(&ctx->arena, arguments, "workload");
    for (size_t i = 0; i < named.count; i++)
        if (!add_workload(job, named.items[i]))
            return false;
    for (size_t i = 0; i < LENGTH(OF_WORKLOADS) && named.count == 0; i++)
        if (argument_given(arguments, OF_WORKLOADS[i]))
            return fail(ctx, NOWHERE, "--pods, --window, --label and --detailed need --workload");
    if (named.count + job->own.count == 0)
        return fail(ctx, NOWHERE, "say what to fetch, with --workload NAMESPACE/NAME or --query");
    if (job->workload_count > 1 && (job->own.count > 0 || argument_given(arguments, "pods")))
        return fail(ctx, NOWHERE,
                    "--query and --pods go with one --workload; fetch that one apart");

    size_t most = 0,
           each = argument_given(arguments, "detailed") ? DETAILED_COLUMNS : USUAL_COLUMNS;
    for (size_t i = 0; i < job->namespaces.count; i++)
        most = GREATER(most, job->namespaces.items[i].workloads.count);
    return job->request.points * (job->own.count + most * each) <= MOST_SAMPLES ||
           fail(ctx, NOWHERE, "that is more than the limit of %s samples; lengthen --step",
                format_number(&ctx->arena, MOST_SAMPLES));
}

static const Usage *fetch_namespace(Context *ctx, Job *job, const Namespace *namespace)
{
    Selection selection = job->selection;
    selection.namespace = namespace->name;
    selection.workloads = namespace->workloads.items;
    selection.count = namespace->workloads.count;
    const Usage *usages = usage_fetch(ctx, job->client, &job->request, selection,
                                      argument_given(job->arguments, "detailed"));
    prometheus_end_progress();
    return usages;
}

static ExitStatus fetch_to_file(Job *job)
{
    Context *ctx = job->ctx;
    Destination destination;
    if (!destination_open(ctx, job->arguments, OUTPUT_FETCHED_TRACE, &job->inputs, &destination))
        return EXIT_ERROR;
    const Usage *usage = NULL;
    if (destination_may_write(&destination))
        usage = job->workload_count > 0
                    ? fetch_namespace(ctx, job, job->namespaces.items)
                    : usage_of_queries(ctx, job->client, &job->request, &job->own);
    prometheus_end_progress();
    bool done = usage && (!usage->problem ||
                          fail(ctx, (Origin){client_address(job->client)}, "%s", usage->problem));
    if (done)
        fetched_write_csv(&ctx->arena, destination.file, &job->request, usage);
    return destination_close(ctx, &destination, done) ? EXIT_DONE : EXIT_ERROR;
}

static const char *file_of(Arena *arena, const Namespace *namespace, size_t index)
{
    return arena_printf(arena, "%s/%s.csv", namespace->name,
                        namespace->workloads.items[index].name);
}

/* Each namespace has a context of its own, so that only one is in memory at a time. */
static bool write_namespace(Job *job, const Namespace *namespace, Folder *folder, Words *problems)
{
    Context own = {0};
    const Usage *usages = fetch_namespace(&own, job, namespace);
    bool done = usages != NULL;
    for (size_t i = 0; done && i < namespace->workloads.count; i++) {
        if (usages[i].problem) {
            LIST_ADD(&job->ctx->arena, *problems,
                     arena_printf(&job->ctx->arena, "%s", usages[i].problem));
            continue;
        }
        FILE *file = folder_create(folder, file_of(&own.arena, namespace, i));
        if (file)
            fetched_write_csv(&own.arena, file, &job->request, &usages[i]);
        done = file && folder_close(folder, file);
    }
    context_absorb(job->ctx, &own, SEVERITY_WARNING);
    context_free(&own);
    return done;
}

static ExitStatus fetch_to_folder(Job *job, const char *path)
{
    Context *ctx = job->ctx;
    if (!path || text_equal(path, "-")) {
        fail(ctx, NOWHERE, "each workload gets a file of its own; name a folder for them with -o");
        return EXIT_ERROR;
    }
    Folder *folder = folder_new(
        ctx, path, destination_rules(job->arguments, OUTPUT_FETCHED_TRACE, &job->inputs));
    const Namespace *first = job->namespaces.items, *end = first + job->namespaces.count;
    Words problems = {0}, written = {0};
    bool done = folder != NULL;
    for (const Namespace *each = first; done && each < end; each++)
        for (size_t i = 0; done && i < each->workloads.count; i++)
            done = folder_may_write(folder, file_of(&ctx->arena, each, i));
    for (const Namespace *each = first; done && each < end; each++)
        done = write_namespace(job, each, folder, &problems);

    bool found_any = problems.count < job->workload_count;
    for (size_t i = 0; i < problems.count; i++)
        report(ctx, found_any ? SEVERITY_WARNING : SEVERITY_ERROR, "fetch-absent",
               (Origin){client_address(job->client)}, "%s", problems.items[i]);
    done = done && found_any && folder_commit(folder, &written);
    folder_discard(folder);
    if (done)
        print_written(ctx, path, &written);
    return !done ? EXIT_ERROR : problems.count > 0 ? EXIT_NO : EXIT_DONE;
}

static ExitStatus run_fetch(Context *ctx, const Arguments *arguments)
{
    Job job = {ctx, arguments};
    if (arguments->files.count > 0) {
        fail(ctx, NOWHERE, "name the server with --prometheus URL, and the file to write with -o");
        return EXIT_ERROR;
    }
    if (!prometheus_options_read(ctx, arguments, 0, &job.server, &job.request, &job.selection,
                                 &job.inputs) ||
        !read_queries(&job) || !read_workloads(&job) ||
        !(job.client = client_open(ctx, &job.server, argument_origin(&ctx->arena, "prometheus"))))
        return EXIT_ERROR;
    const char *path = argument_value(arguments, "output");
    bool is_folder =
        job.workload_count > 1 || (job.workload_count == 1 && path && text_ends_with(path, "/"));
    ExitStatus status = is_folder ? fetch_to_folder(&job, path) : fetch_to_file(&job);
    client_close(job.client);
    return status;
}

const Command FETCH_COMMAND = {
    .name = "fetch",
    .usage = "--prometheus URL (--workload NAMESPACE/NAME | --query PROMQL) --last DURATION",
    .summary = "get a trace from a Prometheus server",
    .description =
        "Asks for the period in pages, and writes one CSV file that run and backtest take "
        "as it is; for several workloads, a file each. A token is never printed, and never sent on "
        "to another host.",
    .examples = "# Two weeks of a Deployment, then a replay of them\n"
                "hpasim fetch --prometheus http://localhost:9090 --workload shop/web --last 14d -o "
                "web.csv\n"
                "hpasim run web.yaml --trace web.csv\n"
                "# A request rate\n"
                "hpasim fetch --prometheus http://localhost:9090 --last 7d -o rps.csv \\\n"
                "    --query 'sum(rate(http_requests_total{service=\"web\"}[2m]))'\n",
    .options = {OPTIONS, PROMETHEUS_OPTIONS},
    .run = run_fetch,
};
