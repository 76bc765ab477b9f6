#include "sim/input/fetch/usage.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/index.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"

#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <time.h>

enum {
    PROBE_POINTS = 25,
    PROBE_WINDOW = 10 * MINUTE,
    USUAL_INTERVAL = 30,
    SHORTEST_USUAL_WINDOW = 2 * MINUTE,
    /* A rate needs two samples. cAdvisor's are unevenly stamped, and a scrape may fail. */
    FEWEST_SCRAPES = 2,
    USUAL_SCRAPES = 4,
};

typedef struct {
    Context *ctx;
    Client *client;
    RangeRequest *request;
    Origin origin;
    Queries queries;
} Job;

static Seconds rounded_up(Seconds time, Seconds multiple)
{
    return (time + multiple - 1) / multiple * multiple;
}

/* Sets the usual time between cAdvisor's samples, or 0 where the probe meets none. */
static bool measure_interval(const Job *job, Selection selection, Seconds *interval)
{
    RangeRequest probe = *job->request;
    Seconds length = (Seconds)probe.points * probe.step;
    probe.step = rounded_up(length / PROBE_POINTS + 1, MINUTE);
    probe.start = rounded_up(probe.start, probe.step);
    probe.points = (size_t)(length / probe.step) + 1;
    probe.progress = NULL;
    selection.window = PROBE_WINDOW;
    Queries queries = {0};
    RangeResult result;
    queries_add(&job->ctx->arena, &selection, QUERIES_OF_SAMPLE_COUNT, &queries);
    if (!range_fetch(job->ctx, job->client, &probe, &queries, &result))
        return false;

    size_t count = 0;
    double *samples = result.columns.count ? result.columns.items[0].values : NULL;
    for (size_t i = 0; samples && i < probe.points; i++)
        if (samples[i] >= 1)
            samples[count++] = samples[i];
    /* Young pods have fewer samples, so the upper quartile of the counts is taken. */
    double usual = count ? gsl_stats_select(samples, 1, count, count * 3 / 4) : 0;
    *interval = count ? rounded_up(lround(PROBE_WINDOW / usual), 5) : 0;
    return true;
}

static bool choose_window(const Job *job, Selection *selection)
{
    Arena *arena = &job->ctx->arena;
    Seconds interval, step = job->request->step;
    if (!measure_interval(job, *selection, &interval))
        return false;
    Seconds safe =
        GREATER(rounded_up(USUAL_SCRAPES * interval, USUAL_INTERVAL), SHORTEST_USUAL_WINDOW);
    selection->lead = rounded_up(safe, step);
    if (selection->window == 0)
        selection->window = GREATER(safe, step);
    if (selection->window >= USUAL_SCRAPES * interval)
        return true;
    bool is_useless = selection->window <= FEWEST_SCRAPES * interval;
    report(job->ctx, is_useless ? SEVERITY_ERROR : SEVERITY_WARNING, "fetch-window", job->origin,
           "the server has a sample of CPU about every %s, so a window of %s %s dips that never "
           "happened; use --window %s",
           duration_format(arena, interval), duration_format(arena, selection->window),
           is_useless ? "would show" : "may show",
           duration_format(arena, USUAL_SCRAPES * interval));
    return !is_useless;
}

FetchedColumn *usage_column(const Usage *usage, const char *name)
{
    for (size_t i = 0; i < usage->columns.count; i++)
        if (text_equal(usage->columns.items[i].name, name))
            return &usage->columns.items[i];
    return NULL;
}

static void remove_column(Usage *usage, const char *name)
{
    size_t kept = 0;
    for (size_t i = 0; i < usage->columns.count; i++)
        if (!text_equal(usage->columns.items[i].name, name))
            usage->columns.items[kept++] = usage->columns.items[i];
    usage->columns.count = kept;
}

static bool has_column_of(const Usage *usage, const Query *query)
{
    for (size_t i = 0; i < usage->columns.count; i++)
        if (usage->columns.items[i].query == query)
            return true;
    return false;
}

static void note_absence(const Job *job, const Query *query, const char *subject, Usage *usage)
{
    Arena *arena = &job->ctx->arena;
    const Words *warnings = &usage->warnings;
    if (query->optional && query->source)
        warn(job->ctx, "fetch-absent", job->origin,
             "the server has none of %s's series for \"%s\", so the trace of %s lacks that column",
             query->source, query->column, subject);
    if (query->optional || usage->problem)
        return;
    /* The server's warning may be the cause, and is not shown beside an error. */
    usage->problem = arena_printf(
        arena, "the server has no data in this period for %s; check the %s%s%s",
        query->is_users ? query->promql : arena_printf(arena, "the CPU of %s", subject),
        !query->is_users ? "namespace, the name and the period, or give the pods' names with --pods"
        : strstr(query->promql, "\"$") ? "query, which still has a dashboard's $variable in it"
                                       : "query and the period",
        warnings->count ? ". Prometheus warned: " : "",
        warnings->count ? warnings->items[warnings->count - 1] : "");
}

/* A Rollout with a workloadRef leaves its Deployment at 0 replicas while its own pods run. */
static bool replicas_miss_the_pods(const Job *job, const Usage *usage)
{
    const FetchedColumn *replicas = usage_column(usage, "replicas"),
                        *cpu = usage_column(usage, "cpu");
    if (!replicas || !cpu)
        return false;
    /* After a true scale to zero, the last pods are in the window for a while. */
    Seconds longest = 2 * cpu->query->window + 5 * (Seconds)MINUTE, stretch = 0;
    size_t busy = 0, missed = 0;
    for (size_t point = 0; point < job->request->points && stretch <= longest; point++) {
        bool is_missed = replicas->values[point] == 0 && cpu->values[point] > 0;
        stretch = is_missed ? stretch + job->request->step : 0;
        busy += cpu->values[point] > 0;
        missed += is_missed;
    }
    return stretch > longest || (missed > 0 && missed == busy);
}

static void count_pods_as_replicas(const Job *job, const char *subject, Usage *usage)
{
    const FetchedColumn *pods = usage_column(usage, "pods");
    FetchedColumn *replicas = usage_column(usage, "replicas");
    if (pods && replicas)
        *replicas = (FetchedColumn){pods->query, pods->owner, "replicas", pods->values, 1};
    else
        remove_column(usage, "replicas");
    remove_column(usage, "ready");
    warn(job->ctx, "fetch-replicas", job->origin,
         "%s has pods while its Deployment is at 0, as under an Argo Rollout, so \"replicas\" %s; "
         "scrape Argo Rollouts' metrics for the true count",
         subject, pods ? "counts the pods that ran" : "is left out");
}

/* A workload that was scaled to zero used nothing, which is not the same as not knowing. */
static void fill_idle_stretches(const Usage *usage, size_t points)
{
    const FetchedColumn *replicas = usage_column(usage, "replicas");
    for (size_t i = 0; i < usage->columns.count && replicas; i++) {
        FetchedColumn column = usage->columns.items[i];
        for (size_t point = 0; point < points && column.query->idles_at_zero; point++)
            if (replicas->values[point] == 0 && isnan(column.values[point]))
                column.values[point] = 0;
    }
}

static void find_extent(const Job *job, const char *subject, Usage *usage)
{
    const RangeRequest *request = job->request;
    const double *values = usage->columns.items[0].values;
    while (isnan(values[usage->first]))
        usage->first++;
    for (usage->end = request->points; isnan(values[usage->end - 1]);)
        usage->end--;

    Seconds covered = (Seconds)(usage->end - usage->first) * request->step;
    Seconds asked = (Seconds)request->points * request->step;
    char start[TIMESTAMP_SIZE];
    timestamp_format(request->start + (Seconds)usage->first * request->step, start);
    if (asked - covered > GREATER(5 * (Seconds)MINUTE, 2 * request->step))
        warn(job->ctx, "fetch-short", job->origin,
             "the server has only %s of the %s asked for, from %s%s%s",
             format_time_span(&job->ctx->arena, (double)covered),
             format_time_span(&job->ctx->arena, (double)asked), start, subject ? ", for " : "",
             subject ? subject : "");
}

/* `subject` is null for the user's queries alone. */
static void finish(const Job *job, const char *name, const char *subject, Usage *usage)
{
    for (size_t i = 0; i < job->queries.count && !usage->problem; i++) {
        const Query *query = &job->queries.items[i];
        if ((!query->owner || text_equal(query->owner, name)) && !has_column_of(usage, query))
            note_absence(job, query, subject, usage);
    }
    if (usage->problem)
        return;
    if (subject && replicas_miss_the_pods(job, usage))
        count_pods_as_replicas(job, subject, usage);
    fill_idle_stretches(usage, job->request->points);
    find_extent(job, subject, usage);
}

const Usage *usage_of_queries(Context *ctx, Client *client, RangeRequest *request,
                              const Queries *queries)
{
    Job job = {ctx, client, request, {client_address(client)}, *queries};
    Usage *usage = ARENA_NEW(&ctx->arena, Usage);
    RangeResult result;
    if (!range_fetch(ctx, client, request, queries, &result))
        return NULL;
    usage->warnings = result.warnings;
    for (size_t i = 0; i < result.columns.count; i++)
        LIST_ADD(&ctx->arena, usage->columns, result.columns.items[i]);
    finish(&job, NULL, NULL, usage);
    return usage;
}

static bool fetch_into(const Job *job, const Queries *queries, const Index *by_name)
{
    RangeResult result;
    if (!range_fetch(job->ctx, job->client, job->request, queries, &result))
        return false;
    for (size_t i = 0; i < result.columns.count; i++) {
        Usage *usage = index_find(by_name, result.columns.items[i].owner);
        if (usage)
            LIST_ADD(&job->ctx->arena, usage->columns, result.columns.items[i]);
    }
    for (size_t i = 0; i < by_name->capacity && result.warnings.count > 0; i++)
        if (by_name->entries[i].key)
            ((Usage *)by_name->entries[i].value)->warnings = result.warnings;
    return true;
}

/* Only a later sample shows that a pod still ran at a moment, so the last minutes are left out. */
static bool leave_out_the_present(const Job *job, Seconds lead)
{
    RangeRequest *request = job->request;
    Seconds known = time(NULL) - LESSER(lead, 5 * (Seconds)MINUTE) / 2 - request->start;
    request->points = LESSER(request->points, (size_t)GREATER(known / request->step + 1, 0));
    return request->points > 0 ||
           fail(job->ctx, job->origin, "the server has no data yet for this period; begin earlier");
}

const Usage *usage_fetch(Context *ctx, Client *client, RangeRequest *request, Selection selection,
                         bool detailed)
{
    Arena *arena = &ctx->arena;
    Job job = {ctx, client, request, {client_address(client)}};
    Usage *usages = ARENA_ARRAY(arena, Usage, selection.count);
    Index by_name = {0};
    if (!choose_window(&job, &selection) || !leave_out_the_present(&job, selection.lead))
        return NULL;
    for (size_t i = 0; i < selection.count; i++) {
        const WorkloadSelector *workload = &selection.workloads[i];
        index_put(arena, &by_name, workload->name, &usages[i]);
        for (size_t j = 0; j < workload->own.count; j++) {
            Query query = workload->own.items[j];
            query.owner = workload->name;
            LIST_ADD(arena, job.queries, query);
        }
    }
    queries_add(arena, &selection, QUERIES_OF_USAGE, &job.queries);
    if (detailed) {
        queries_add(arena, &selection, QUERIES_OF_PODS, &job.queries);
        queries_add(arena, &selection, QUERIES_OF_DETAIL, &job.queries);
    }
    if (!fetch_into(&job, &job.queries, &by_name))
        return NULL;

    Queries pods = {0};
    for (size_t i = 0; i < selection.count && !detailed && pods.count == 0; i++)
        if (replicas_miss_the_pods(&job, &usages[i]))
            queries_add(arena, &selection, QUERIES_OF_PODS, &pods);
    if (pods.count > 0 && !fetch_into(&job, &pods, &by_name))
        return NULL;
    for (size_t i = 0; i < selection.count; i++) {
        const char *name = selection.workloads[i].name;
        finish(&job, name, arena_printf(arena, "%s/%s", selection.namespace, name), &usages[i]);
        if (pods.count > 0)
            remove_column(&usages[i], "pods");
    }
    return usages;
}
