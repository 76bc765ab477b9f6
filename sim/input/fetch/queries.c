#include "sim/input/fetch/queries.h"

#include "sim/base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Kubernetes cuts what precedes a pod's five random characters to this length. */
enum { LONGEST_POD_PREFIX = 58, LONGEST_HASH = 10 };
enum { USUAL_CONTAINERS = 2 };

/* A PromQL string, quotes included. */
static const char *quoted(Arena *arena, const char *text)
{
    char *literal = arena_alloc(arena, 4 * strlen(text) + 3, 1), *end = literal;
    *end++ = '"';
    for (; *text; text++) {
        if (iscntrl((unsigned char)*text)) {
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
            continue;
        }
        if (*text == '"' || *text == '\\')
            *end++ = '\\';
        *end++ = *text;
    }
    *end = '"';
    return literal;
}

/* A regular expression that matches only the first `length` bytes of the text. */
static const char *literally(Arena *arena, const char *text, size_t length)
{
    char *pattern = arena_alloc(arena, 2 * length + 1, 1), *end = pattern;
    for (size_t i = 0; i < length; i++) {
        if (strchr("\\.+*?()|[]{}^$", text[i]))
            *end++ = '\\';
        *end++ = text[i];
    }
    return pattern;
}

/* A Deployment's or a Rollout's pods are NAME-HASH-RANDOM, and a StatefulSet's NAME-ORDINAL. The
 * hash is spelled in hexadecimal digits, which keeps the pods of "web-admin" out of "web". */
#define POD_ENDING "-([0-9a-f]{5,10}-[a-z0-9]{5}|[0-9]+)"

/* The labels by which servers commonly tell clusters apart. Every sum keeps them, so that two
 * clusters show as two series rather than as twice the load. */
#define CLUSTER                                                                                    \
    "cluster, cluster_name, cluster_id, k8s_cluster, k8s_cluster_name, kubernetes_cluster"

/* cAdvisor also reports each pod's total and its sandbox, and a kubelet may be scraped twice; hence
 * the two matchers on `container`, and the inner `max`.
 *
 * VictoriaMetrics' rate() does not spread a short-lived series over the window, so old and new pods
 * would both count in full during a deploy. On Prometheus, this is the same as rate(). */
#define CONTAINERS "{%PODS,container!=\"\",container!=\"POD\"}"
#define CPU_TIME "container_cpu_usage_seconds_total" CONTAINERS
#define PER_SECOND(counter)                                                                        \
    "max by (pod, container, cpu, " CLUSTER ") (increase(" counter "[%WINDOWs]) / %WINDOW)"

/* cAdvisor stamps its samples, so those of a deleted pod linger for five minutes. A container
 * counts only if it also has a later sample. Such a query is run ahead of time, and looks back. */
#define WORKING_SET "container_memory_working_set_bytes" CONTAINERS
#define LIVE_MEMORY                                                                                \
    "max by (pod, container, " CLUSTER ") (last_over_time(" WORKING_SET                            \
    "[%LEADs] offset %LEADs) and count_over_time(" WORKING_SET "[%LEADs]))"

#define OF_PODS(total, by, expression) total " by (%OWNER" by CLUSTER ") (%<" expression "%>)"
#define BY_POD(total, expression) total " by (pod, " CLUSTER ") (" expression ")"
#define OWNED(expression, label, pattern)                                                          \
    "label_replace(" expression ", \"owner\", \"$1\", \"" label "\", \"" pattern "\")"
#define COUNT(metric, label)                                                                       \
    "max by (owner, " CLUSTER                                                                      \
    ") (" OWNED(metric "{%NAMESPACE," label "=~%NAMES}", label, "(.+)") ")"
#define OR " or on (owner) "

/* Argo's own namespace takes the label, unless the scrape honours the exporter's. */
#define ROLLOUT(metric)                                                                            \
    COUNT(metric, "name")                                                                          \
    OR "max by (owner, " CLUSTER                                                                   \
       ") (" OWNED(metric "{exported_%NAMESPACE,name=~%NAMES}", "name", "(.+)") ")"

/* Sidecars may be declared as init containers, and those are the ones that still run. */
#define RESOURCE(kind, resource)                                                                   \
    OF_PODS("avg", "container, ",                                                                  \
            "(kube_pod_container_resource_" kind "{%PODS,resource=\"" resource "\"} or "           \
            "kube_pod_init_container_resource_" kind "{%PODS,resource=\"" resource "\"}) and on "  \
            "(pod, container) " CPU_TIME)
#define PERIODS(which)                                                                             \
    OF_PODS("sum", "", PER_SECOND("container_cpu_cfs_" which "_total" CONTAINERS))

#define STARTED BY_POD("max", "kube_pod_container_state_started{%PODS}")

/* An HPA belongs to what it scales. Older exporters do not say, and then its name must.
 * `metric` ends in an open brace, and any matchers of its own. */
#define HPA_OF(metric)                                                                             \
    "max by (horizontalpodautoscaler, metric_name, " CLUSTER                                       \
    ") (kube_horizontalpodautoscaler_" metric "%NAMESPACE})"
#define HPA_TARGET                                                                                 \
    "max by (horizontalpodautoscaler, scaletargetref_name, " CLUSTER                               \
    ") (kube_horizontalpodautoscaler_info{%NAMESPACE})"
#define HPA(metric)                                                                                \
    "max by (owner, metric_name, " CLUSTER                                                         \
    ") (" OWNED(HPA_OF(metric) " * on (horizontalpodautoscaler, " CLUSTER                          \
                               ") group_left (scaletargetref_name) " HPA_TARGET,                   \
                "scaletargetref_name",                                                             \
                "(.+)") " or on (horizontalpodautoscaler) " OWNED(HPA_OF(metric),                  \
                                                                  "horizontalpodautoscaler",       \
                                                                  "(?:keda-hpa-)?(.+)") ")"

static const Query USAGE[] = {
    {"cpu", OF_PODS("sum", "", PER_SECOND(CPU_TIME)), "cAdvisor", .idles_at_zero = true},
    {"memory", OF_PODS("sum", "", LIVE_MEMORY), "cAdvisor", .optional = true,
     .idles_at_zero = true},
    {"replicas",
     ROLLOUT("rollout_info_replicas_desired")
         OR COUNT("kube_deployment_spec_replicas", "deployment")
             OR COUNT("kube_deployment_status_replicas", "deployment")
                 OR COUNT("kube_statefulset_replicas", "statefulset"),
     "kube-state-metrics", .optional = true},
    {"ready",
     ROLLOUT("rollout_info_replicas_available")
         OR COUNT("kube_deployment_status_replicas_ready", "deployment")
             OR COUNT("kube_deployment_status_replicas_available", "deployment")
                 OR COUNT("kube_statefulset_status_replicas_ready", "statefulset"),
     .optional = true},
};

static const Query PODS = {"pods", OF_PODS("count", "", BY_POD("count", LIVE_MEMORY)),
                           .optional = true, .idles_at_zero = true};

static const Query DETAILS[] = {
    {"cpu", OF_PODS("sum", "container, ", PER_SECOND(CPU_TIME)), .split = "container",
     .idles_at_zero = true},
    {"memory", OF_PODS("sum", "container, ", LIVE_MEMORY), .split = "container",
     .idles_at_zero = true},
    {"busiest_pod_cpu", OF_PODS("max", "", BY_POD("sum", PER_SECOND(CPU_TIME))),
     .idles_at_zero = true},
    {"throttled", PERIODS("throttled_periods") " / " PERIODS("periods")},
    {"hpa_desired", HPA("status_desired_replicas{")},
    {"hpa_average", HPA("status_target_metric{metric_target_type=\"average\","),
     .split = "metric_name"},
    {"hpa_value", HPA("status_target_metric{metric_target_type=\"value\","),
     .split = "metric_name"},
    {"hpa_generation", HPA("metadata_generation{"), .is_slow = true},
    {"hpa_min", HPA("spec_min_replicas{"), .is_slow = true},
    {"hpa_max", HPA("spec_max_replicas{"), .is_slow = true},
    {"hpa_target", HPA("spec_target_metric{"), .split = "metric_name", .is_slow = true},
    {"cpu_request", RESOURCE("requests", "cpu"), .split = "container", .is_slow = true},
    {"cpu_limit", RESOURCE("limits", "cpu"), .split = "container", .is_slow = true},
    {"memory_request", RESOURCE("requests", "memory"), .split = "container", .is_slow = true},
    /* The median passes over pods that restarted, or lost their readiness for a while. */
    {"pending_for",
     "quantile by (%OWNER" CLUSTER ") (0.5, %<" STARTED
     " - " BY_POD("max", "kube_pod_status_scheduled_time{%PODS}") " >= 0%>)",
     .is_slow = true},
    {"ready_after",
     "quantile by (%OWNER" CLUSTER
     ") (0.5, %<" BY_POD("max", "kube_pod_status_ready_time{%PODS}") " - " STARTED " >= 0%>)",
     .is_slow = true},
};

static const Query SAMPLE_COUNT = {"samples", "max(count_over_time(" CPU_TIME "[%WINDOWs]))"};

/* The pods of a workload whose name is cut short in theirs, or was given; otherwise null. */
static const char *unusual_pods(Arena *arena, const WorkloadSelector *workload)
{
    size_t length = strlen(workload->name);
    if (workload->pods || length + LONGEST_HASH + 2 <= LONGEST_POD_PREFIX)
        return workload->pods;
    return arena_printf(arena, "%s(-[0-9a-f]*-?)?[a-z0-9]{5}|%s-[0-9]+",
                        literally(arena, workload->name, LESSER(length, LONGEST_POD_PREFIX)),
                        literally(arena, workload->name, length));
}

/* What stands for each %WORD of a template. A word comes before any that it begins with. */
enum { NAMESPACE, NAMES, PODS_MATCHED, OWNER, OPEN_OWNER, CLOSE_OWNER, WINDOW, LEAD, WORD_COUNT };
static const char *const WORDS[WORD_COUNT] = {"%NAMESPACE", "%NAMES", "%PODS",   "%OWNER",
                                              "%<",         "%>",     "%WINDOW", "%LEAD"};

static void fill_in_workloads(Arena *arena, const Selection *selection, const char **values)
{
    Words names = {0}, usual = {0}, pods = {0};
    const char *open = "label_replace(";
    const char *close = ", \"owner\", \"$1\", \"pod\", \"(.+?)" POD_ENDING "\")";
    for (size_t i = 0; i < selection->count; i++) {
        const WorkloadSelector *workload = &selection->workloads[i];
        const char *name = literally(arena, workload->name, strlen(workload->name));
        const char *unusual = unusual_pods(arena, workload);
        LIST_ADD(arena, names, name);
        if (!unusual) {
            LIST_ADD(arena, usual, name);
            continue;
        }
        LIST_ADD(arena, pods, unusual);
        open = arena_printf(arena, "label_replace(%s", open);
        close = arena_printf(arena, "%s, \"owner\", %s, \"pod\", %s)", close,
                             quoted(arena, workload->name), quoted(arena, unusual));
    }
    if (usual.count > 0)
        LIST_ADD(arena, pods,
                 arena_printf(arena, "(%s)" POD_ENDING, text_join_by(arena, usual, "|")));
    bool is_alone = selection->count == 1;
    values[NAMES] = quoted(arena, text_join_by(arena, names, "|"));
    values[PODS_MATCHED] = arena_printf(arena, "%s,pod=~%s", values[NAMESPACE],
                                        quoted(arena, text_join_by(arena, pods, "|")));
    values[OWNER] = is_alone ? "" : "owner, ";
    values[OPEN_OWNER] = is_alone ? "" : open;
    values[CLOSE_OWNER] = is_alone ? "" : close;
}

static void fill_in(Arena *arena, const Selection *selection, const char *values[WORD_COUNT])
{
    values[NAMESPACE] = arena_printf(arena, "namespace=%s", quoted(arena, selection->namespace));
    for (size_t i = 0; i < selection->labels.count; i++) {
        const char *label = selection->labels.items[i];
        int length = (int)strcspn(label, "=");
        values[NAMESPACE] = arena_printf(arena, "%s,%.*s=%s", values[NAMESPACE], length, label,
                                         quoted(arena, label + length + 1));
    }
    fill_in_workloads(arena, selection, values);
    values[WINDOW] = arena_printf(arena, "%" PRId64, selection->window);
    values[LEAD] = arena_printf(arena, "%" PRId64, selection->lead);
}

static Query instantiate(Arena *arena, const Selection *selection, const char *const *values,
                         Query query)
{
    const char *rest = query.promql, *text = "";
    query.lead = strstr(rest, WORDS[LEAD]) ? selection->lead : 0;
    query.window = strstr(rest, WORDS[WINDOW]) ? selection->window : 0;
    query.series = selection->count * (query.split ? USUAL_CONTAINERS : 1);
    query.owner =
        selection->count == 1 && strstr(rest, WORDS[OWNER]) ? selection->workloads->name : NULL;
    for (const char *mark; (mark = strchr(rest, '%'));) {
        size_t word = 0;
        while (word + 1 < WORD_COUNT && !text_after(mark, WORDS[word]))
            word++;
        text = arena_printf(arena, "%s%.*s%s", text, (int)(mark - rest), rest, values[word]);
        rest = mark + strlen(WORDS[word]);
    }
    query.promql = arena_printf(arena, "%s%s", text, rest);
    return query;
}

void queries_add(Arena *arena, const Selection *selection, QuerySet set, Queries *queries)
{
    static const struct {
        const Query *rows;
        size_t count;
    } SETS[] = {
        [QUERIES_OF_USAGE] = {USAGE, LENGTH(USAGE)},
        [QUERIES_OF_PODS] = {&PODS, 1},
        [QUERIES_OF_DETAIL] = {DETAILS, LENGTH(DETAILS)},
        [QUERIES_OF_SAMPLE_COUNT] = {&SAMPLE_COUNT, 1},
    };
    const char *values[WORD_COUNT];
    fill_in(arena, selection, values);
    for (size_t i = 0; i < SETS[set].count; i++) {
        Query query = instantiate(arena, selection, values, SETS[set].rows[i]);
        query.may_be_refused = set == QUERIES_OF_DETAIL;
        query.optional |= query.may_be_refused;
        LIST_ADD(arena, *queries, query);
    }
}

Query query_from_text(Arena *arena, const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_-.", text[length])))
        length++;
    if (length == 0 || text[length] != '=' || text[length + 1] == '=')
        return (Query){"load", text, .is_users = true};
    return (Query){arena_text(arena, text, length), text + length + 1, .is_users = true};
}
