#include "sim/input/live/observation.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "sim/input/document/edit.h"
#include "sim/input/kubernetes/pod.h"
#include "sim/input/live/pods.h"
#include "sim/input/scenario/rate_window.h"

#include <gsl/gsl_statistics_double.h>

/* Time for a change of configuration to roll out, and for the HPA's windows to forget the old. */
enum { SETTLING_TIME = 20 * MINUTE };

typedef struct {
    Context *ctx;
    Arena *scratch;
    const RangeRequest *request;
    const Usage *usage;
    const ScanTarget *target;
    const Translation *translation;
    const FetchedColumn *cpu, *replicas;
    Observation *observation;
    Usage *trace;
    Node *settings;
} Job;

static const char *trigger_column(Arena *arena, const MetricNeed *need)
{
    return arena_printf(arena, "metric.%s", need->model.name);
}

/* KEDA refuses a query that gives several series, so the sum changes none that works. */
WorkloadSelector observation_selector(Context *ctx, const ScanTarget *target)
{
    Arena *arena = &ctx->arena;
    WorkloadSelector selector = {target->object};
    const Translation *translation = &target->inputs.resolved->translation;
    for (size_t i = 0; i < translation->need_count; i++) {
        const char *promql = scan_target_query(ctx, target, &translation->needs[i]);
        if (promql)
            LIST_ADD(arena, selector.own,
                     (Query){trigger_column(arena, &translation->needs[i]),
                             arena_printf(arena, "sum(%s\n)", promql), .optional = true,
                             .may_be_refused = true, .is_users = true,
                             .window = promql_longest_range(arena, promql)});
    }
    return selector;
}

Observation observation_blocked(const char *obstacle)
{
    return (Observation){obstacle, .core_hours = NAN, .gib_hours = NAN, .idle_core_hours = NAN};
}

static const FetchedColumn *column_of(const Job *job, const char *name, const char *part)
{
    return usage_column(job->usage, part ? arena_printf(job->scratch, "%s.%s", name, part) : name);
}

static bool is_setting(const Job *job, const char *column)
{
    static const char *const SETTINGS[] = {"hpa_min", "hpa_max", "hpa_generation", "hpa_target.",
                                           "cpu_request."};
    for (size_t i = 0; i < LENGTH(SETTINGS); i++)
        if (text_after(column, SETTINGS[i]))
            return true;
    return text_after(column, "memory_request.") && column_of(job, "hpa_target", "memory");
}

/* Whether the server was recording settings of this kind then, such as any container's request. */
static bool has_siblings_at(const Job *job, const FetchedColumn *column, size_t point)
{
    for (size_t i = 0; i < job->usage->columns.count; i++) {
        const FetchedColumn *other = &job->usage->columns.items[i];
        if (other->query == column->query && !isnan(fetched_value(other, point)))
            return true;
    }
    return false;
}

/* The point since which a setting has had its last value, or has been absent; 0 for all along. */
static size_t steady_since(const Job *job, const FetchedColumn *column)
{
    size_t since = 0;
    double earlier = 0;
    bool has_earlier = false;
    for (size_t point = job->trace->first; point < job->trace->end; point += column->stride) {
        if (!has_siblings_at(job, column, point))
            continue;
        double value = fetched_value(column, point);
        if (has_earlier && (isnan(value) != isnan(earlier) || fabs(value - earlier) > 1e-6 * value))
            since = point;
        earlier = value;
        has_earlier = true;
    }
    return since;
}

static void keep_since_last_change(const Job *job)
{
    Arena *arena = &job->ctx->arena;
    const RangeRequest *request = job->request;
    size_t since = 0;
    const char *what = NULL;
    for (size_t i = 0; i < job->usage->columns.count; i++) {
        const FetchedColumn *column = &job->usage->columns.items[i];
        size_t own = is_setting(job, column->name) ? steady_since(job, column) : 0;
        if (own > since)
            what = text_after(column->name, "hpa_") ? "HPA" : "requests";
        since = GREATER(since, own);
    }
    if (!what)
        return;
    char moment[TIMESTAMP_SIZE];
    timestamp_format(request->start + (Seconds)since * request->step, moment);
    job->trace->first =
        LESSER(since + (size_t)(SETTLING_TIME / request->step), job->trace->end - 1);
    LIST_ADD(arena, job->observation->notes,
             arena_printf(arena, "Its %s changed by %s, so only the time since then is used.", what,
                          moment));
}

/* A week shows the weekend. A user who asked for less has judged that to be enough. */
static void check_length(const Job *job)
{
    Arena *arena = &job->ctx->arena;
    Observation *observation = job->observation;
    Seconds enough =
        LESSER((Seconds)job->request->points * job->request->step / 2, 7 * (Seconds)DAY);
    if (observation->duration < enough)
        LIST_ADD(arena, observation->doubts,
                 arena_printf(
                     arena, "only %s is recorded under its present configuration, and it takes %s",
                     format_time_span(arena, (double)observation->duration),
                     format_time_span(arena, (double)enough)));
}

static void check_field(const Job *job, const FetchedColumn *column, const char *field,
                        double stated)
{
    Arena *arena = &job->ctx->arena;
    double last = NAN;
    for (size_t point = job->trace->end; column && isnan(last) && point > job->trace->first;)
        last = fetched_value(column, --point);
    if (!isnan(last) && last != stated)
        LIST_ADD(arena, job->observation->doubts,
                 arena_printf(arena,
                              "the HPA that was recorded had %s %g, where its manifest has %g",
                              field, last, stated));
}

static void check_drift(const Job *job)
{
    const HpaSpec *spec = job->translation->autoscaler.hpa;
    check_field(job, column_of(job, "hpa_min", NULL), "minReplicas", spec->min_replicas);
    check_field(job, column_of(job, "hpa_max", NULL), "maxReplicas", spec->max_replicas);
    for (size_t i = 0; i < spec->metric_count; i++) {
        const HpaMetric *metric = &spec->metrics[i];
        if (metric->source == HPA_RESOURCE && metric->target_type == HPA_UTILIZATION)
            check_field(job, column_of(job, "hpa_target", metric->name),
                        arena_printf(job->scratch, "a %s target of", metric->name),
                        (double)metric->target);
    }
}

/* Adds a column to the trace, unless it is there, and gives its name there. That begins with the
 * workload's, so that one scenario can hold several.  */
static const Node *keep_column(const Job *job, const FetchedColumn *column)
{
    if (!column)
        return NULL;
    /* A query's text depends on what else was fetched with it, and the trace must not. */
    Query *query = arena_copy(job->scratch, column->query, 1, sizeof *query);
    query->promql = NULL;
    FetchedColumn kept = *column;
    kept.query = query;
    kept.name = arena_printf(&job->ctx->arena, "%s.%s", job->target->name, column->name);
    if (!usage_column(job->trace, kept.name))
        LIST_ADD(job->scratch, job->trace->columns, kept);
    return node_string(&job->ctx->arena, NOWHERE, kept.name);
}

/* A metric's total as the HPA itself reported it. An average was divided by the pods. */
static const FetchedColumn *reported_total(const Job *job, const HpaMetric *metric)
{
    if (metric->target_type == HPA_VALUE)
        return column_of(job, "hpa_value", metric->name);
    const FetchedColumn *averages = column_of(job, "hpa_average", metric->name);
    const FetchedColumn *ready = column_of(job, "ready", NULL);
    const FetchedColumn *pods = metric->source == HPA_PODS && ready ? ready : job->replicas;
    if (!averages)
        return NULL;
    FetchedColumn *totals = arena_copy(job->scratch, averages, 1, sizeof *totals);
    totals->name = arena_printf(job->scratch, "hpa_total.%s", metric->name);
    totals->values = ARENA_ARRAY(job->scratch, double, job->request->points);
    totals->stride = 1;
    for (size_t point = 0; point < job->request->points; point++)
        totals->values[point] = fetched_value(averages, point) * fetched_value(pods, point);
    return totals;
}

static const FetchedColumn *column_for(const Job *job, const MetricNeed *need,
                                       const HpaMetric *metric)
{
    if (need->kind == NEED_CPU || need->kind == NEED_MEMORY)
        return column_of(job, need->kind == NEED_CPU ? "cpu" : "memory",
                         metric->source == HPA_CONTAINER_RESOURCE ? metric->container : NULL);
    const FetchedColumn *queried = column_of(job, trigger_column(job->scratch, need), NULL);
    return queried ? queried : reported_total(job, metric);
}

static void bind_metrics(const Job *job)
{
    Arena *arena = &job->ctx->arena;
    Node *metrics = node_put_map(arena, job->settings, "metrics");
    for (size_t i = 0; i < job->translation->need_count; i++) {
        const MetricNeed *need = &job->translation->needs[i];
        if (need->kind == NEED_NOTHING)
            continue;
        const Node *column =
            keep_column(job, column_for(job, need, &job->translation->autoscaler.hpa->metrics[i]));
        if (!column)
            job->observation->obstacle = arena_printf(
                arena,
                "the server has no data for its metric \"%s\"; get that with `hpasim fetch "
                "--query` or from where it is kept, and tune this workload by itself",
                need->model.name);
        node_put(arena, node_put_map(arena, metrics, need->model.name), "column", column);
        if (need->kind == NEED_CPU && !node_get(job->settings, "load"))
            node_put(arena, job->settings, "load", column);
    }
}

static double median_of(const Job *job, const FetchedColumn *column)
{
    double *known = ARENA_ARRAY(job->scratch, double, job->trace->end);
    size_t count = 0;
    for (size_t point = job->trace->first; column && point < job->trace->end;
         point += column->stride)
        if (!isnan(fetched_value(column, point)))
            known[count++] = fetched_value(column, point);
    return count > 0 ? round(gsl_stats_median(known, 1, count)) : NAN;
}

/* The server counts from when a pod runs, and a scenario from when it gets a node. */
static void bind_start_up(const Job *job)
{
    Arena *arena = &job->ctx->arena;
    double pending = median_of(job, column_of(job, "pending_for", NULL));
    double starting = median_of(job, column_of(job, "ready_after", NULL));
    if (isnan(pending) || isnan(starting))
        return;
    Node *pod = node_put_map(arena, job->settings, "pod");
    node_put_text(arena, pod, "pending_for", duration_format(arena, (Seconds)pending));
    node_put_text(arena, pod, "ready_after", duration_format(arena, (Seconds)(pending + starting)));
}

static void bind_columns(const Job *job)
{
    static const char *const OBSERVED[][2] = {{"observed_cpu", "cpu"},
                                              {"observed", "replicas"},
                                              {"observed_ready", "ready"},
                                              {"observed_busiest_cpu", "busiest_pod_cpu"}};
    for (size_t i = 0; i < LENGTH(OBSERVED); i++)
        node_put(&job->ctx->arena, job->settings, OBSERVED[i][0],
                 keep_column(job, column_of(job, OBSERVED[i][1], NULL)));
    bind_metrics(job);
    bind_start_up(job);
}

static PodTemplate pod_as_run(const Job *job)
{
    const Node *manifest = job->observation->model.manifest;
    const Node *template =
        manifest ? node_at(manifest, "spec.template") : job->target->inputs.resolved->template;
    Checkpoint mark = context_mark(job->ctx);
    PodTemplate pod;
    bool is_read = template && pod_template_read(job->ctx, template, &pod);
    context_rewind(job->ctx, mark);
    return is_read ? pod : (PodTemplate){0};
}

static void add_up(const Job *job)
{
    Observation *observation = job->observation;
    const HpaSpec *spec = job->translation->autoscaler.hpa;
    const FetchedColumn *throttled = column_of(job, "throttled", NULL);
    PodTemplate pod = pod_as_run(job);
    double cores = pod.scheduled_cpu > 0 ? (double)pod.scheduled_cpu / 1000 : NAN;
    double gib = pod.scheduled_memory > 0 ? (double)pod.scheduled_memory / 1000 / (1 << 30) : NAN;
    double pods = 0, idle = 0, known = 0, earlier = NAN, direction = 0, counts[SIGN_COUNT] = {0};
    for (size_t point = job->trace->first; point < job->trace->end; point++) {
        double replicas = fetched_value(job->replicas, point),
               used = fetched_value(job->cpu, point);
        if (isnan(replicas) || isnan(used))
            continue;
        known++;
        pods += replicas;
        idle += fmax(replicas * cores - used, 0);
        counts[SIGN_OVERLOADED] += used > replicas * cores;
        counts[SIGN_AT_MAXIMUM] +=
            spec && spec->min_replicas < spec->max_replicas && replicas >= spec->max_replicas;
        counts[SIGN_THROTTLED] += throttled && fetched_value(throttled, point) > 0.5;
        counts[SIGN_FLAPPING] += (replicas - earlier) * direction < 0;
        direction = fabs(replicas - earlier) > 0 ? replicas - earlier : direction;
        earlier = replicas;
    }
    /* A gap in the recording counts as the mean of the rest. */
    double hours = (double)observation->duration / HOUR, weight = hours / GREATER(known, 1);
    observation->core_hours = pods * cores * weight;
    observation->gib_hours = pods * gib * weight;
    observation->idle_core_hours = isnan(cores) ? NAN : idle * weight;
    for (size_t i = 0; i < SIGN_COUNT; i++)
        observation->signs[i] = counts[i] / (i == SIGN_FLAPPING ? hours : GREATER(known, 1));
}

static const char *why_absent(Arena *arena, const Usage *usage, const ScanTarget *target)
{
    if (!usage->problem)
        return "the server has its CPU but not its replicas; install kube-state-metrics, or check "
               "that it is scraped";
    return arena_printf(arena, "the server has no CPU of its pods in the namespace %s; %s",
                        target->namespace,
                        target->inputs.workloads->namespace
                            ? "check that it ran in this period, and that cAdvisor is scraped"
                            : "if it runs in another, name that with --namespace");
}

Observation observe(Context *ctx, Arena *scratch, const RangeRequest *request, const Usage *usage,
                    const ScanTarget *target, Usage *trace)
{
    Arena *arena = &ctx->arena;
    Observation observation = {0};
    Job job = {ctx,
               scratch,
               request,
               usage,
               target,
               .translation = &target->inputs.resolved->translation,
               .cpu = usage_column(usage, "cpu"),
               .replicas = usage_column(usage, "replicas"),
               .observation = &observation,
               .trace = trace,
               .settings = node_new_map(arena, NOWHERE)};
    if (usage->problem || !job.replicas)
        return observation_blocked(why_absent(arena, usage, target));
    *trace = (Usage){.first = usage->first, .end = usage->end, .warnings = usage->warnings};
    keep_since_last_change(&job);
    observation.start = request->start + (Seconds)trace->first * request->step;
    observation.duration = (Seconds)(trace->end - trace->first) * request->step;
    observation.model.manifest = pods_as_run(arena, usage, target, &observation.notes);
    add_up(&job);
    if (!job.translation->autoscaler.hpa) {
        observation.obstacle = "no HPA or ScaledObject scales it, so there is nothing to tune";
        return observation;
    }
    check_length(&job);
    check_drift(&job);
    bind_columns(&job);
    observation.model.scenario = target->inputs.scenario;
    observation.model.settings =
        node_merged(arena, job.settings, target->inputs.workloads->settings);
    return observation;
}
