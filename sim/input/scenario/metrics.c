#include "sim/input/scenario/metrics.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/document/edit.h"
#include "sim/input/document/field.h"
#include "sim/input/scenario/averaging.h"
#include "sim/input/scenario/demand.h"
#include "sim/input/scenario/keys.h"
#include "sim/input/scenario/pipeline.h"
#include "sim/input/scenario/queue.h"
#include "sim/input/scenario/rate_window.h"
#include "sim/input/scenario/separate.h"
#include "sim/input/scenario/units.h"

/* Keeps a pod's usage clear of overflow, and far above any real one. */
#define MOST_USAGE (INT64_MAX / 4)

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

/* One metric on its way to a model. */
typedef struct {
    const MetricNeed *need;
    const HpaMetric *metric; /* null for the legacy loop's */
    const Node *entry;       /* under `metrics:`; or null */
    const Column *column;    /* null for a constant */
    bool is_relative;        /* its per_unit follows from the capacity */
    bool is_separated;       /* its column was taken apart, with an assumption of its own */
    Milli request;
    MetricModel model;
} Binding;

static bool is_share_of_pod(const MetricNeed *need)
{
    return need->kind == NEED_CPU || need->kind == NEED_WORKERS;
}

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

static MetricModel default_model(const Draft *draft, const MetricNeed *need,
                                 const HpaMetric *metric)
{
    MetricModel model = need->model;
    model.per_unit = 1000;
    model.starting = NO_QUANTITY;
    if (model.cap <= 0)
        model.cap = NO_QUANTITY;
    if (need->kind == NEED_CPU) {
        model.cap = pod_limit(&draft->pod, NEED_CPU, metric ? metric->container : NULL);
    }
    return model;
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

static void report_binding(const Draft *draft, const Binding *binding)
{
    const MetricModel *model = &binding->model;
    Context *ctx = draft->ctx;
    if (!binding->column)
        return;
    if (node_get(binding->entry, "per_unit") || model->kind == METER_QUEUE ||
        (draft->is_recorded && binding->column == draft->load) || binding->is_separated)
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

/* A recorded utilization is in the metric's own unit already, whatever the scenario's column was.
 */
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
        "\"%s\" depends on the pods that ran, but is replayed as recorded%s; %s", name,
        is_refused ? ", so it cannot judge another setting" : "",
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
        binding->is_separated = separate_memory(draft, column, node_get(entry, "idle"), model);
        return binding->is_separated || node_get(entry, "idle") || report_open_loop(draft, binding);
    }
    return model->kind != METER_TOTAL || node_get(entry, "counts") ||
           is_plain_demand(binding->need, binding->metric,
                           rate_window(draft, binding->need).length) ||
           report_open_loop(draft, binding);
}

static bool make_model(const Draft *draft, Binding *binding)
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
        !convert_per_unit(draft, binding) ||
        !pipeline_read(draft, need, binding->metric, binding->entry, &binding->model) ||
        !close_loop(draft, binding))
        return false;
    report_binding(draft, binding);
    return true;
}

/* The load's usage is in one container. Where the HPA also watches another, that one is a sidecar.
 */
static bool is_idle_sidecar(const Draft *draft, const Translation *translation,
                            const MetricNeed *need)
{
    const HpaMetric *metric = draft_hpa_metric(translation, need);
    if (!metric || !metric->container || !need->alias ||
        node_entry(node_get(draft->input->settings, "metrics"), need->alias))
        return false;
    const char *first = draft->pod.container_count > 0 ? draft->pod.containers[0].name : NULL;
    if (text_equal(metric->container, first))
        return false;
    for (size_t i = 0; i < translation->need_count; i++) {
        const MetricNeed *other = &translation->needs[i];
        const char *container = draft_hpa_metric(translation, other)->container;
        if (other != need && other->kind == need->kind &&
            (first ? !container || text_equal(container, first) : other < need))
            return true;
    }
    return false;
}

/* Adds another container's usage to the pod's. Two columns become one series of their sum. */
static void add_usage(const Draft *draft, MetricModel *sum, const MetricModel *part)
{
    const double *ours = demand_values(draft->workload, &sum->demand);
    const double *theirs = demand_values(draft->workload, &part->demand);
    sum->idle = LESSER(sum->idle + part->idle, MOST_USAGE);
    sum->warming = LESSER(sum->warming + LESSER(part->warming, MOST_USAGE), MOST_USAGE);
    sum->cap = sum->cap > 0 && part->cap > 0
                   ? LESSER(sum->cap, MOST_USAGE) + LESSER(part->cap, MOST_USAGE)
                   : NO_QUANTITY;
    if (!theirs || ours == theirs) {
        sum->per_unit += theirs ? part->per_unit : 0;
        return;
    }
    size_t rows = draft->scenario->trace->rows;
    double *total = ARENA_ARRAY(&draft->ctx->arena, double, rows);
    for (size_t row = 0; row < rows; row++)
        total[row] = ((ours ? sum->per_unit * ours[row] : 0) + part->per_unit * theirs[row]) / 1000;
    sum->demand = (Demand){DEMAND_OWN, part->demand.name, total};
    sum->per_unit = 1000;
}

/* A Resource metric sums the containers, so it takes in each entry such as `istio-proxy/cpu`. */
static bool add_containers(Draft *draft, Binding *whole)
{
    Arena *arena = &draft->ctx->arena;
    NeedKind kind = whole->need->kind;
    if ((kind != NEED_CPU && kind != NEED_MEMORY) || !whole->metric || whole->metric->container)
        return true;
    for (size_t i = 1; i < draft->pod.container_count; i++) {
        HpaMetric metric = {.container = draft->pod.containers[i].name, .target_type = HPA_VALUE};
        MetricNeed need = *whole->need;
        need.alias = arena_printf(arena, "%s/%s", metric.container, need.model.name);
        Binding part = {&need, &metric,
                        node_get(node_get(draft->input->settings, "metrics"), need.alias)};
        if (!part.entry)
            continue;
        need.model.name = need.alias;
        part.model = default_model(draft, &need, &metric);
        if (!make_model(draft, &part))
            return false;
        add_usage(draft, &whole->model, &part.model);
        LIST_ADD(arena, draft->summed, need.alias);
    }
    return true;
}

static bool bind_need(Draft *draft, const Translation *translation, const MetricNeed *need,
                      MetricLink *link)
{
    const Entry *entry = draft_metric_entry(draft->input->settings, need);
    Binding binding = {.need = need, .metric = draft_hpa_metric(translation, need)};
    binding.model = default_model(draft, need, binding.metric);
    if (is_idle_sidecar(draft, translation, need)) {
        binding.model.name = need->alias;
        assume(draft->ctx, "%scontainer %s uses no %s; describe it under metrics as \"%s\"",
               draft->prefix, binding.metric->container, need->model.name, need->alias);
        if (!request_for_need(draft, need, binding.metric, true, &binding.request))
            return false;
    } else {
        binding.entry = entry && entry->value->kind != NODE_NULL ? entry->value : NULL;
        binding.model.name = entry ? entry->key : need->model.name;
        if (!make_model(draft, &binding) || !add_containers(draft, &binding))
            return false;
    }

    *link = (MetricLink){.request = binding.request};
    for (const MetricModel *models = draft->models.items; link->model < draft->models.count;
         link->model++)
        if (text_equal(models[link->model].name, binding.model.name) &&
            models[link->model].kind == binding.model.kind &&
            models[link->model].rule == binding.model.rule)
            return true;
    LIST_ADD(&draft->ctx->arena, draft->models, binding.model);
    LIST_ADD(&draft->ctx->arena, draft->requests,
             is_share_of_pod(need) ? binding.request : NO_QUANTITY);
    return true;
}

/* What the load costs in CPU tells what a pod can serve, also where no autoscaler reads CPU. */
static bool bind_unread_cpu(Draft *draft)
{
    static const MetricNeed CPU = {NEED_CPU, .model = {"cpu", METER_PER_POD}};
    const Node *entry = node_get(node_get(draft->input->settings, "metrics"), "cpu");
    for (size_t i = 0; i < draft->models.count; i++)
        if (text_equal(draft->models.items[i].name, "cpu"))
            return true;
    if (!node_get(entry, "per_unit") || pod_request(&draft->pod, NEED_CPU, NULL) <= 0)
        return true;
    return bind_need(draft, &(Translation){0}, &CPU, &(MetricLink){0});
}

bool metrics_bind(Draft *draft, const Translation *translation, Autoscaler *autoscaler)
{
    const Node *metrics = node_get(draft->input->settings, "metrics");
    if (metrics && !node_is(metrics, NODE_MAP))
        return fail(draft->ctx, metrics->origin,
                    "a workload's `metrics` is a map by name, as in `cpu: {column: rps}`");

    MetricLink *links = ARENA_ARRAY(&draft->ctx->arena, MetricLink, translation->need_count);
    *autoscaler = translation->autoscaler;
    autoscaler->links = links;
    for (size_t i = 0; i < translation->need_count; i++)
        if (!bind_need(draft, translation, &translation->needs[i], &links[i]))
            return false;
    return bind_unread_cpu(draft);
}

static void infer_capacity(const Draft *draft)
{
    Workload *workload = draft->workload;
    for (size_t i = 0; i < draft->models.count && workload->capacity == 0; i++) {
        const MetricModel *model = &draft->models.items[i];
        Milli room = draft->requests.items[i] - model->idle;
        bool is_queue = model->kind == METER_QUEUE;
        if (model->demand.kind != DEMAND_LOAD || !(is_queue || (room > 0 && model->per_unit > 0)))
            continue;
        workload->capacity = is_queue ? model->drain_per_pod : (double)room / model->per_unit;
        assume(draft->ctx, "%sa pod serves %s of \"%s\" at 100%% of %s", draft->prefix,
               format_number(&draft->ctx->arena, workload->capacity), workload->load_name,
               is_queue ? "its drain rate" : model->name);
    }
    if (workload->capacity == 0 && workload->load)
        assume(draft->ctx, "%swhat a pod serves is unknown, so overload is not scored (--capacity)",
               draft->prefix);
}

static void warn_of_unread_entries(const Draft *draft)
{
    Words names = {0};
    for (size_t i = 0; i < draft->models.count; i++)
        LIST_ADD(&draft->ctx->arena, names, draft->models.items[i].name);
    const Node *metrics = node_get(draft->input->settings, "metrics");
    for (size_t i = 0; i < node_count(metrics) && names.count > 0; i++) {
        const Entry *entry = &metrics->entries[i];
        if (text_index(entry->key, names.items, names.count) < 0 &&
            text_index(entry->key, draft->summed.items, draft->summed.count) < 0)
            warn(draft->ctx, "metric-unused", entry->origin,
                 "the autoscaler reads no metric \"%s\", so this entry changes nothing; %s",
                 entry->key,
                 text_suggest(&draft->ctx->arena, entry->key, names.items, names.count));
    }
}

void metrics_finish(Draft *draft)
{
    draft->workload->metrics = draft->models.items;
    draft->workload->metric_count = draft->models.count;
    infer_capacity(draft);
    pipeline_limit_serving(draft);
    warn_of_unread_entries(draft);
    for (size_t i = 0; i < draft->models.count; i++)
        if (text_equal(draft->models.items[i].name, "cpu"))
            restore_saturated_cpu(draft, &draft->models.items[i]);
    undo_averaging(draft);
}
