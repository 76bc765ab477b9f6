#include "sim/input/scenario/binding.h"

#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/demand.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/pipeline.h"
#include "sim/input/scenario/queue.h"
#include "sim/input/scenario/rate_window.h"
#include "sim/input/scenario/separate.h"
#include "sim/input/scenario/units.h"

#include <gsl/gsl_statistics_double.h>

static const Key METRIC_ROWS[] = {
    {"column", "The demand that it follows.", KEY_TEXT},
    {"per_unit", "The metric's total for one unit of the column.", KEY_QUANTITY},
    {"idle", "What a Ready pod reports beyond its share.", AS_QUANTITY(MetricModel, idle)},
    {"starting", "What a running pod reports until Ready.", AS_QUANTITY(MetricModel, starting)},
    {"warming", "What a pod reports on top of its share for pod.warm_for.",
     AS_QUANTITY(MetricModel, warming)},
    {"every", "Between samples; 0s for one at each reading.",
     AS_DURATION(MetricModel, clock.every)},
    {"phase", "A moment at which a sample can first be read.",
     AS_DURATION(MetricModel, clock.phase)},
    {"delay", "How old it is by then.", AS_DURATION(MetricModel, clock.delay)},
    {"counts", "Whether a rate counts all load, or what the pods served.", ONE_OF(COUNTS_NAMES)},
    {"average_over", "The window of each sample.", AS_DURATION(MetricModel, average_over)},
    {"arrivals", "The column that feeds a simulated queue, per second.", KEY_TEXT},
    {"drain_per_pod", "What one pod takes from that queue, per second.",
     AS_NUMBER(MetricModel, drain_per_pod)},
    {"job_time", "How long one message takes, in place of drain_per_pod.", KEY_DURATION},
    {"concurrency", "How many a pod works on at a time.", AS_COUNT(MetricModel, jobs.concurrency),
     .least = 1},
    {"in_flight", "Whether the metric counts those too.",
     AS_BOOL(MetricModel, jobs.count_in_flight)},
};
const KeySet METRIC_KEYS = {"a metric", KEY_ROWS(METRIC_ROWS)};

static bool is_primary(const Draft *draft, const MetricNeed *need)
{
    return draft->primary && text_equal(need->model.name, draft->primary->model.name);
}

static bool refuse_no_column(const Draft *draft, const Binding *binding)
{
    const char *name = binding->model.name;
    const char *or_constant =
        binding->need->kind == NEED_MEMORY
            ? arena_printf(&draft->ctx->arena,
                           ", or give a pod's steady use with %smetrics.memory.idle=300Mi",
                           draft->set)
            : "";
    const char *owner = draft->inputs->workload_count > 1 ? draft->input->name : "";
    const char *setting = arena_printf(&draft->ctx->arena, "%s%smetrics.%s.column=COLUMN", owner,
                                       *owner ? ":" : "", name);
    return fail(draft->ctx, binding->need->origin,
                "the metric \"%s\" has no column in the trace; name the one that holds %s "
                "with --set %s%s",
                name, binding->need->counts_pods ? "the pods that it asks for" : "its total",
                text_quoted_for_shell(&draft->ctx->arena, setting), or_constant);
}

/* No load asks for no pods, whatever the target is. */
static bool is_all_zero(const Draft *draft, const Column *column)
{
    for (size_t row = 0; column && row < draft->scenario->trace->rows; row++)
        if (column->values[row] > 0)
            return false;
    return true;
}

static bool choose_column(const Draft *draft, Binding *binding)
{
    const MetricNeed *need = binding->need;
    const Column *own = trace_column(draft->scenario->trace, need->model.name);
    bool has_capacity = draft->workload->capacity > 0;
    binding->column = draft_column(draft, demand_entry_column(draft->input->settings, need));
    if (binding->column || need->kind == NEED_NOTHING)
        return true;
    if (need->counts_pods && !own && !(is_primary(draft, need) && is_all_zero(draft, draft->load)))
        return refuse_no_column(draft, binding);
    if (is_primary(draft, need) || (!own && is_share_of_pod(need) && has_capacity) ||
        (!own && node_get(binding->entry, "per_unit")))
        binding->column = draft->load;
    else
        binding->column = own;
    return binding->column || node_get(binding->entry, "idle") || refuse_no_column(draft, binding);
}

static bool read_per_unit(Context *ctx, const Node *entry, double *per_unit)
{
    const Node *node = node_get(entry, "per_unit");
    Milli whole;
    if (!node)
        return true;
    if (!field_quantity(ctx, entry, "per_unit", &whole))
        return false;

    /* A quantity finer than a thousandth is no use to the API, but a tenth of a millicore per
     * request is an ordinary cost. */
    double units = 0;
    bool is_finer = quantity_parse_exact(node->text, &units) && units * 1000 < (double)whole - 1e-9;
    *per_unit = is_finer ? units * 1000 : (double)whole;
    return true;
}

static bool read_entry(const Draft *draft, Binding *binding)
{
    Context *ctx = draft->ctx;
    const Node *entry = binding->entry;
    MetricModel *model = &binding->model;
    if (!keys_read(ctx, entry, &METRIC_KEYS, model) ||
        !read_per_unit(ctx, entry, &model->per_unit) || !queue_read(draft, entry, model))
        return false;
    model->idle = LESSER(model->idle, MOST_USAGE);
    model->warming = LESSER(model->warming, MOST_USAGE);
    model->starting = LESSER(model->starting, MOST_USAGE);
    if (model->kind == METER_TOTAL || model->kind == METER_QUEUE) {
        model->base += model->idle;
        model->idle = 0;
    }
    return true;
}

Binding binding_new(const Draft *draft, const MetricNeed *need, const HpaMetric *metric)
{
    MetricModel model = need->model;
    model.per_unit = 1000;
    model.starting = NO_QUANTITY;
    if (need->kind == NEED_CPU)
        model.cap = pod_limit(&draft->pod, NEED_CPU, metric ? metric->container : NULL);
    else if (model.cap <= 0)
        model.cap = NO_QUANTITY;
    return (Binding){.need = need, .metric = metric, .model = model};
}

/* At its capacity a pod uses all of its request, idle usage included. */
static bool derive_per_unit(const Draft *draft, Binding *binding)
{
    Milli request = binding->request;
    if (binding->model.idle >= request)
        return fail(
            draft->ctx, binding->entry->origin,
            "an idle pod uses all of its request, which leaves it no capacity; lower `idle`, "
            "or give `per_unit`");
    binding->model.per_unit = (double)(request - binding->model.idle) / draft->workload->capacity;
    return true;
}

/* Cores, bytes and a queue's arrivals have one meaning. Any other metric has a unit of its own. */
static bool convert_per_unit(const Draft *draft, Binding *binding)
{
    bool is_stated = node_get(binding->entry, "per_unit") != NULL;
    if (!binding->column || binding->model.kind == METER_QUEUE ||
        !(is_stated || binding->need->kind == NEED_QUANTITY))
        return true;
    const HpaMetric *metric = binding->metric;
    Milli full =
        metric && metric->target_type == HPA_AVERAGE_VALUE ? metric->target : binding->request;
    return units_convert_per_unit(draft, binding->column, is_stated, full, &binding->model);
}

/* CPU follows its column as cores, unless a capacity or a cost says otherwise. A column that
 * plainly counts something else gets the cost that the recorded CPU shows. */
static void settle_cpu_cost(const Draft *draft, Binding *binding)
{
    const Observed *observed = &draft->workload->observed;
    const Column *column = binding->column;
    size_t rows = draft->scenario->trace->rows;
    if (binding->need->kind != NEED_CPU || !column || column != draft->load ||
        binding->is_relative || draft->is_recorded || node_get(binding->entry, "per_unit") ||
        demand_may_be_cores(draft))
        return;
    double cores = observed->cpu ? gsl_stats_mean(observed->cpu, 1, rows) : 0;
    double load = observed->load ? gsl_stats_mean(observed->load, 1, rows) : 0;
    if (cores <= 0 || load <= 0) {
        warn(draft->ctx, "load-not-cores", (Origin){.file = column->file},
             "\"%s\" is replayed as cores of CPU, and does not look like cores; say how much of it "
             "one pod serves with %s, or confirm it with %smetrics.cpu.per_unit=1",
             column->name, *draft->prefix ? "its `capacity`" : "--capacity N", draft->set);
        return;
    }
    binding->model.per_unit = 1000 * cores / load;
    binding->is_reported = true;
    assume(draft->ctx, "%seach unit of \"%s\" costs %sm of CPU, as recorded (metrics.cpu.per_unit)",
           draft->prefix, column->name, format_number(&draft->ctx->arena, binding->model.per_unit));
}

static void report_binding(const Draft *draft, const Binding *binding)
{
    const MetricModel *model = &binding->model;
    Context *ctx = draft->ctx;
    if (!binding->column)
        return;
    if (node_get(binding->entry, "per_unit") || model->kind == METER_QUEUE ||
        (draft->is_recorded && binding->column == draft->load) || binding->is_reported)
        return;

    static const char *const UNITS[] = {[NEED_CPU] = ", in cores",
                                        [NEED_MEMORY] = ", in bytes",
                                        [NEED_WORKERS] = ", in fully busy pods",
                                        [NEED_QUANTITY] = "",
                                        [NEED_NOTHING] = ""};
    if (binding->is_relative)
        assume(ctx, "%s%s reads 100%% when a pod serves %s of \"%s\", and follows the load",
               draft->prefix, model->name, format_number(&ctx->arena, draft->workload->capacity),
               binding->column->name);
    else
        assume(ctx, "%s\"%s\" is the whole workload's %s%s%s", draft->prefix, binding->column->name,
               model->name, UNITS[binding->need->kind],
               is_share_of_pod(binding->need) ? " (for another unit, give --capacity)" : "");
}

/* A recorded utilization is already in the metric's own unit. */
static void drop_per_unit(const Draft *draft, Binding *binding)
{
    const Node *per_unit = node_get(binding->entry, "per_unit");
    if (!per_unit || !draft->is_recorded || !is_primary(draft, binding->need))
        return;
    warn(draft->ctx, "per-unit-unused", per_unit->origin,
         "the load is a recorded utilization, so per_unit is not used; remove it");
    binding->entry =
        node_with(draft->ctx, binding->entry, "per_unit", node_null(&draft->ctx->arena, NOWHERE));
}

/* A run may replay such a metric to see what was decided, but no other setting can be judged so. */
static bool report_open_loop(const Draft *draft, const Binding *binding)
{
    const char *name = binding->model.name;
    bool is_refused = draft->inputs->needs_closed_loop;
    report(
        draft->ctx, is_refused ? SEVERITY_ERROR : SEVERITY_WARNING, "open-loop-metric",
        binding->need->origin,
        "\"%s\" depends on the pods that ran, but is replayed as recorded, so it cannot judge "
        "another setting; %s",
        name,
        binding->need->kind == NEED_MEMORY
            ? "name those pods' column with --observed, or give metrics.memory.idle"
            : arena_printf(&draft->ctx->arena,
                           "for a queue, give metrics.%s.drain_per_pod with its `arrivals` or with "
                           "--observed, and for plain demand `counts: offered`",
                           name));
    return !is_refused;
}

/* Only demand is replayed, so what the recorded pods added to the column is taken out. */
static bool close_loop(const Draft *draft, Binding *binding)
{
    MetricModel *model = &binding->model;
    const Node *entry = binding->entry;
    const Column *column = binding->column;
    if (!column || binding->is_relative)
        return true;
    if (binding->need->kind == NEED_CPU)
        separate_cpu(draft, column, model);
    if (model->kind == METER_QUEUE && !node_get(entry, "arrivals"))
        return separate_backlog(draft, column, entry->origin, model);
    if (binding->need->kind == NEED_MEMORY && !node_get(entry, "per_unit") &&
        !(draft->is_recorded && column == draft->load)) {
        binding->is_reported = separate_memory(draft, column, node_get(entry, "idle"), model);
        return binding->is_reported || node_get(entry, "idle") || report_open_loop(draft, binding);
    }
    return model->kind != METER_TOTAL || node_get(entry, "counts") ||
           is_plain_demand(binding->need, binding->metric,
                           rate_window(draft, binding->need).length) ||
           report_open_loop(draft, binding);
}

bool binding_read(const Draft *draft, Binding *binding)
{
    const MetricNeed *need = binding->need;
    drop_per_unit(draft, binding);
    if (!read_entry(draft, binding) || !choose_column(draft, binding))
        return false;

    bool follows_load = binding->column && binding->column == draft->load;
    if (binding->column && !follows_load && binding->model.kind != METER_TOTAL &&
        !demand_check_column(draft, binding->column))
        return false;
    if (binding->column)
        binding->model.demand =
            follows_load ? (Demand){DEMAND_LOAD, binding->column->name}
                         : (Demand){DEMAND_OWN, binding->column->name, binding->column->values};
    binding->is_relative =
        follows_load && draft->workload->capacity > 0 && !node_get(binding->entry, "per_unit") &&
        (is_share_of_pod(need) || (need->kind == NEED_MEMORY && is_primary(draft, need)));

    if (!request_for_need(draft, need, binding->metric, binding->is_relative, &binding->request) ||
        (binding->is_relative && binding->request > 0 && !derive_per_unit(draft, binding)) ||
        !convert_per_unit(draft, binding))
        return false;
    settle_cpu_cost(draft, binding);
    if (!pipeline_read(draft, need, binding->metric, binding->entry, &binding->model) ||
        !close_loop(draft, binding))
        return false;
    report_binding(draft, binding);
    return true;
}
