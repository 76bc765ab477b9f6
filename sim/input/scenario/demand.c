#include "sim/input/scenario/demand.h"

#include "sim/base/text.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/recorded.h"

#include <gsl/gsl_statistics_double.h>

static const Node *column_of(const Node *entry)
{
    return node_get(entry, "column") ? node_get(entry, "column") : node_get(entry, "arrivals");
}

const Node *demand_entry_column(const Node *settings, const MetricNeed *need)
{
    const Entry *entry = draft_metric_entry(settings, need);
    return entry ? column_of(entry->value) : NULL;
}

/* A capacity speaks of the CPU request or the workers, wherever they stand among the metrics. */
static const MetricNeed *primary_need(const Translation *translation, const Node *settings)
{
    bool is_per_pod = node_get(settings, "capacity") || node_get(settings, "recorded_replicas");
    const MetricNeed *first = NULL;
    for (size_t i = 0; i < translation->need_count; i++) {
        const MetricNeed *need = &translation->needs[i];
        if (is_per_pod && (need->kind == NEED_CPU || need->kind == NEED_WORKERS))
            return need;
        bool is_constant = need->kind == NEED_NOTHING ||
                           (need->kind == NEED_MEMORY && draft_metric_entry(settings, need) &&
                            !demand_entry_column(settings, need) && translation->need_count > 1);
        if (!first && !is_constant)
            first = need;
    }
    return first;
}

const Node *demand_named_load(const Node *settings, const Translation *translation)
{
    if (node_get(settings, "load"))
        return node_get(settings, "load");
    const MetricNeed *primary = translation ? primary_need(translation, settings) : NULL;
    const Node *name = primary ? demand_entry_column(settings, primary) : NULL;

    /* A column that another metric has is not the primary one's: that gets the trace's own load. */
    for (size_t i = 0; primary && i < translation->need_count; i++)
        if (demand_entry_column(settings, &translation->needs[i]))
            return name;
    const Node *metrics = node_get(settings, "metrics");
    for (size_t i = 0; i < node_count(metrics) && !name; i++)
        name = column_of(node_item(metrics, i));
    return name;
}

static bool names_column(const Node *setting)
{
    for (size_t i = 0; node_is(setting, NODE_LIST) && i < setting->count; i++)
        if (node_get(node_item(setting, i), "column"))
            return true;
    return node_get(setting, "column") != NULL;
}

/* A column named as the metric holds its total. It is the load unless the user points elsewhere. */
static const Column *choose_load(const Draft *draft)
{
    const Node *settings = draft->input->settings;
    const Trace *trace = draft->scenario->trace;
    const Node *named = demand_named_load(settings, &draft->resolved->translation);
    if (named)
        return draft_column(draft, named);
    const Column *own = draft->primary ? trace_column(trace, draft->primary->model.name) : NULL;
    bool points_elsewhere =
        node_get(settings, "capacity") || names_column(draft->inputs->cache.setting);
    if (own && !(points_elsewhere && trace->load))
        return own;

    /* A trace's only column is the load, even when it was also asked for under its own name. */
    bool is_wanted = node_get(settings, "capacity") || draft->resolved->translation.need_count == 1;
    bool has_no_other = trace->column_count == 1 && draft->inputs->cache.unchosen.count == 0 &&
                        is_wanted && !draft->workload->followed_replicas &&
                        trace->columns->values != draft->workload->observed_replicas;
    return !trace->load && has_no_other ? trace->columns : trace->load;
}

static bool refuse_missing_load(const Draft *draft)
{
    const Words *others = &draft->inputs->cache.unchosen;
    const Node *setting = draft->inputs->cache.setting;
    const Node *file = node_text(setting) ? setting : node_get(setting, "file");
    Origin origin =
        node_text(file) ? (Origin){.file = field_path(&draft->ctx->arena, file)} : setting->origin;
    if (others->count == 0)
        return fail(draft->ctx, origin, "no column is left to be the load; name one with --column");
    return fail(draft->ctx, origin, "several columns could be the load; pick one with --column: %s",
                text_suggest(&draft->ctx->arena, "", others->items, others->count));
}

bool demand_check_column(const Draft *draft, const Column *column)
{
    return column->unit == COLUMN_PLAIN ||
           fail(draft->ctx, (Origin){.file = column->file},
                "\"%s\" is a utilization, which depends on the replicas that ran then; name their "
                "column, or give their number, with --recorded-replicas",
                column->name);
}

bool demand_may_be_cores(const Draft *draft)
{
    enum { FAR_MORE = 10 };
    static const char *const CORES[] = {"cpu", "core"};
    static const char *const COUNTS[] = {"rps", "qps", "rpm", "request", "reqs", "message"};
    const Column *load = draft->load;
    if (mentions_any(load->name, CORES, LENGTH(CORES)))
        return true;
    if (mentions_any(load->name, COUNTS, LENGTH(COUNTS)))
        return false;
    double mean = gsl_stats_mean(load->values, 1, draft->scenario->trace->rows) / growth_of(load);
    double held = (double)pod_request(&draft->deployed, NEED_CPU, NULL) / 1000 *
                  (double)draft->deployed_maximum;
    return held <= 0 || mean <= FAR_MORE * held;
}

static bool check_capacity(const Draft *draft)
{
    const Node *capacity = node_get(draft->input->settings, "capacity");
    return !capacity || draft->workload->capacity >= 1e-9 ||
           fail(draft->ctx, capacity->origin,
                "a pod that serves nothing can meet no load; give a capacity above 0");
}

bool demand_read(Draft *draft)
{
    Context *ctx = draft->ctx;
    Workload *workload = draft->workload;
    const Node *settings = draft->input->settings;
    if (!check_capacity(draft))
        return false;

    const Column *observed = draft_column(draft, node_get(settings, "observed"));
    if (!observed && draft->inputs->workload_count == 1)
        observed = draft->scenario->trace->replicas;
    workload->observed_replicas = observed ? observed->values : NULL;

    if (!workload->followed_replicas)
        draft->primary = primary_need(&draft->resolved->translation, settings);
    draft->load = choose_load(draft);
    if (!draft->load)
        return !(draft->primary || workload->capacity > 0) || refuse_missing_load(draft);
    workload->load = draft->load->values;
    workload->load_name = draft->load->name;
    if (node_get(settings, "recorded_replicas"))
        return recorded_to_demand(draft);
    const Node *stray =
        node_get(settings, node_get(settings, "recorded_as") ? "recorded_as" : "recorded_unit");
    if (stray)
        return fail(
            ctx, stray->origin,
            "this describes a recorded utilization; name its replicas with --recorded-replicas");

    /* An External metric may well be a percentage, and is replayed with a warning of its own. */
    return (draft->primary && draft->primary->model.kind == METER_TOTAL &&
            workload->capacity == 0) ||
           demand_check_column(draft, draft->load);
}
