#include "sim/input/scenario/rate_window.h"

#include "sim/base/duration.h"
#include "sim/base/text.h"
#include "sim/input/adapter.h"

#include <string.h>

Seconds promql_longest_range(Arena *arena, const char *query)
{
    Seconds longest = 0, range;
    const char *call = query;
    for (const char *at = strchr(query, '['); at; call = at, at = strchr(at + 1, '[')) {
        const char *instant = strstr(call, "irate(");
        if (!(instant && instant < at) &&
            duration_parse(text_trimmed(arena, at + 1, strcspn(at + 1, ":]")), &range) &&
            !strchr("0123456789", at[strcspn(at, ":]") - 1]))
            longest = GREATER(longest, range);
    }
    return longest;
}

bool is_likely_rate(const MetricNeed *need)
{
    static const char *const RATES[] = {"rate", "per_second", "rps", "qps"};
    static const char *const LEVELS[] = {
        "queue",  "backlog", "lag",       "depth",       "length",   "size",    "messages", "jobs",
        "active", "flight",  "concurren", "connections", "sessions", "pending", "bytes"};
    if (need->query)
        return mentions_any(need->query, RATES, LENGTH(RATES));
    return mentions_any(need->model.name, RATES, LENGTH(RATES)) ||
           !mentions_any(need->model.name, LEVELS, LENGTH(LEVELS));
}

typedef enum { MATCH_NONE, MATCH_ANY_SERIES, MATCH_NAMED } RuleMatch;

/* A rule exposes each series under `name.as`, in which ${1} stands for a part of the series' name.
 * The series are not at hand, so only one that the rule spells out can be checked. */
static RuleMatch match_rule(Arena *arena, const Node *rule, const char *metric)
{
    const char *as = node_text(node_at(rule, "name.as"));
    const char *series = node_text(node_get(rule, "seriesQuery"));
    const char *hole = as && *as ? strchr(as, '$') : "";
    if (!hole)
        return text_equal(as, metric) ? MATCH_NAMED : MATCH_NONE;
    size_t before = *hole ? (size_t)(hole - as) : 0;
    const char *after = hole + strspn(hole, "${}0123456789");
    if (!series || strlen(metric) <= before + strlen(after) || !text_ends_with(metric, after) ||
        (before > 0 && strncmp(metric, as, before) != 0))
        return MATCH_NONE;
    const char *stem = arena_text(arena, metric + before, strlen(metric) - before - strlen(after));
    if (strstr(series, stem))
        return MATCH_NAMED;
    return *series == '{' && !strstr(series, "__name__=\"") ? MATCH_ANY_SERIES : MATCH_NONE;
}

/* A rule for any series may serve gauges or counters, so it tells of a window only for a metric
 * that is likely a rate. */
static RateWindow window_in_rules(const Draft *draft, const MetricNeed *need, bool is_external)
{
    Arena *arena = &draft->ctx->arena;
    AdapterRules rules = adapter_rules(draft->ctx, draft->input->catalog, is_external);
    RateWindow general = {0};
    if (rules.has_defaults)
        general = (RateWindow){ADAPTER_DEFAULT_WINDOW, "prometheus-adapter's default rule"};
    for (size_t i = 0; i < rules.stated.count; i++) {
        const Node *rule = rules.stated.items[i];
        const char *query = node_text(node_get(rule, "metricsQuery"));
        RuleMatch match = query ? match_rule(arena, rule, need->model.name) : MATCH_NONE;
        if (match == MATCH_NONE)
            continue;
        RateWindow window = {promql_longest_range(arena, query), "its prometheus-adapter rule"};
        if (match == MATCH_NAMED)
            return window;
        if (!general.source && window.length > 0)
            general = window;
    }
    return is_likely_rate(need) ? general : (RateWindow){0};
}

RateWindow rate_window(const Draft *draft, const MetricNeed *need)
{
    const HpaMetric *metric = draft_hpa_metric(&draft->resolved->translation, need);
    if (!need->query)
        return window_in_rules(draft, need, metric && metric->source == HPA_EXTERNAL);
    Seconds own = promql_longest_range(&draft->ctx->arena, need->query);
    return (RateWindow){own, own > 0 ? "its query" : NULL};
}
