#include "sim/input/scenario/recorded.h"

#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/input/document/field.h"

typedef enum { OF_REQUEST, OF_LIMIT, OF_CORE } Reference;
typedef enum { UNIT_UNSTATED = -1, IN_PERCENT, IN_FRACTION } Unit;

const char *const RECORDED_REFERENCES[] = {"request", "limit", "core"};
const char *const RECORDED_UNITS[] = {"percent", "fraction"};

/* A column that peaks between 1 and the second of these could be a busy pod's fractions or an idle
 * one's percentages. Up to the first, the replicas may settle it. */
#define HIGHEST_FRACTION 1.5
#define LOWEST_PERCENT 5.0

/* This near its ceiling, a reading no longer follows the demand. */
#define SATURATED 0.98

static double peak_of(const Trace *trace, const double *values)
{
    double peak = 0;
    for (size_t row = 0; row < trace->rows; row++)
        peak = GREATER(peak, values[row]);
    return peak;
}

/* Warns of the rows in which `usage` reached `ceiling`, times `replicas` where those are given. */
static void warn_of_saturation(const Draft *draft, const double *usage, double ceiling,
                               const double *replicas)
{
    const Trace *trace = draft->scenario->trace;
    ceiling *= growth_of(draft->load);
    Seconds total = 0, stretch = 0, longest = 0, longest_from = 0;
    for (size_t row = 0; row < trace->rows; row++) {
        Seconds end = row + 1 < trace->rows ? trace->seconds[row + 1] : trace->duration;
        bool is_full =
            usage[row] > 0 && usage[row] >= SATURATED * ceiling * (replicas ? replicas[row] : 1);
        stretch = is_full ? stretch + end - trace->seconds[row] : 0;
        total += is_full ? end - trace->seconds[row] : 0;
        if (stretch > longest) {
            longest = stretch;
            longest_from = end - stretch;
        }
    }
    Arena *arena = &draft->ctx->arena;
    if (total > 0)
        warn(
            draft->ctx, "recorded-saturation", (Origin){.file = draft->load->file},
            "\"%s\" was saturated for %s (longest: %s from %s), so true demand was higher then and "
            "overload is understated; replay a request rate if you have one",
            draft->load->name, format_time_span(arena, (double)total),
            format_time_span(arena, (double)longest),
            trace_format_moment(arena, trace, longest_from));
}

void recorded_warn_of_throttling(const Draft *draft)
{
    const Workload *workload = draft->workload;
    Milli limit = pod_limit(&draft->deployed, NEED_CPU, NULL);
    if (limit != NO_QUANTITY)
        warn_of_saturation(draft, workload->load, (double)limit / 1000,
                           workload->observed_replicas);
}

/* An autoscaler does not add pods to those that are 1% busy. */
static bool was_scaled_out(const Draft *draft)
{
    const Node *setting = node_get(draft->input->settings, "recorded_replicas");
    const Trace *trace = draft->scenario->trace;
    const Column *replicas = trace_column(trace, node_text(setting));
    for (size_t row = 1; replicas && row < trace->rows; row++)
        if (replicas->values[row] > replicas->values[row - 1] && replicas->values[row - 1] > 0)
            return draft->resolved->translation.need_count == 1;
    return false;
}

/* What the column shows for 100%. */
static bool read_full_scale(const Draft *draft, double *full)
{
    const Column *column = draft->load;
    int unit = column->unit == COLUMN_PERCENT ? IN_PERCENT : UNIT_UNSTATED;
    if (!field_choice(draft->ctx, draft->input->settings, "recorded_unit", RECORDED_UNITS,
                      LENGTH(RECORDED_UNITS), &unit))
        return false;
    double peak = peak_of(draft->scenario->trace, column->values) / growth_of(column);
    bool suits_fraction = peak <= HIGHEST_FRACTION && was_scaled_out(draft);
    /* Dashboards export fractions under a heading of "CPU %". */
    bool is_doubtful = unit == UNIT_UNSTATED
                           ? peak > 1 && peak < LOWEST_PERCENT && !suits_fraction
                           : suits_fraction && !node_get(draft->input->settings, "recorded_unit");
    if (is_doubtful)
        return fail(draft->ctx, (Origin){.file = column->file},
                    "\"%s\" peaks at %.3g, which could be %.3g%% or %.0f%%; say which with "
                    "--recorded-unit percent or fraction",
                    column->name, peak, peak, 100 * peak);
    *full = unit == IN_PERCENT || (unit == UNIT_UNSTATED && peak >= LOWEST_PERCENT) ? 100 : 1;
    return true;
}

/* The load becomes `(column × weight − idle) × replicas / divisor`. Dividing last keeps whole
 * results whole. */
static bool multiply(Draft *draft, double weight, double idle, double divisor, const char **by)
{
    Arena *arena = &draft->ctx->arena;
    const Node *setting = node_get(draft->input->settings, "recorded_replicas");
    const Column *replicas = NULL;
    double fixed = 0;
    if (!node_text(setting) || !number_parse(setting->text, &fixed))
        replicas = draft_column(draft, setting);
    if (!replicas && fixed <= 0)
        return fail(draft->ctx, setting->origin,
                    "%s cannot be the recorded replicas; name a column, or give a number above 0",
                    node_describe(arena, setting));
    if (replicas == draft->load)
        return fail(draft->ctx, setting->origin,
                    "\"%s\" is both the load and its replicas; name the load with --column",
                    setting->text);

    size_t rows = draft->scenario->trace->rows;
    double *demand = ARENA_ARRAY(arena, double, rows);
    for (size_t row = 0; row < rows; row++) {
        double busy = draft->load->values[row] * weight - idle * growth_of(draft->load);
        demand[row] = GREATER(busy, 0) * (replicas ? replicas->values[row] : fixed) / divisor;
    }
    draft->workload->load = demand;
    draft->is_recorded = true;
    if (replicas && !node_get(draft->input->settings, "observed"))
        draft->workload->observed_replicas = replicas->values;
    *by = replicas ? arena_printf(arena, "\"%s\"", replicas->name)
                   : format_count(arena, fixed, "replica");
    return true;
}

/* A per-pod average of anything else, such as requests per second, times the pods is its total. */
static bool convert_average(Draft *draft, Milli idle)
{
    const char *by;
    if (!multiply(draft, 1, (double)idle / 1000, 1, &by))
        return false;
    assume(draft->ctx, "%s\"%s\" is a per-pod average; times %s it is the demand", draft->prefix,
           draft->load->name, by);
    return true;
}

/* In the unit of `request`, what 100% of the recorded utilization stands for. */
static bool read_reference(const Draft *draft, Milli request, Milli limit, Milli *reference,
                           const char **name)
{
    const Node *settings = draft->input->settings;
    int choice = OF_REQUEST;
    if (!field_choice(draft->ctx, settings, "recorded_as", RECORDED_REFERENCES,
                      LENGTH(RECORDED_REFERENCES), &choice))
        return false;
    *reference = choice == OF_REQUEST ? request : choice == OF_LIMIT ? limit : 1000;
    *name = choice == OF_CORE ? "a core" : choice == OF_LIMIT ? "the limit" : "the request";
    if (choice == OF_REQUEST || (*reference > 0 && request > 0))
        return true;
    return fail(draft->ctx, node_get(settings, "recorded_as")->origin,
                "a share of %s needs the pod's %s, which the files do not give; add its Deployment",
                *name, choice == OF_LIMIT ? "request and limit" : "CPU request");
}

/* CPU becomes cores, so that another request can be tried on it. The rest count in full pods. */
static bool convert_utilization(Draft *draft, NeedKind kind, const char *container, Milli idle)
{
    bool is_resource = kind == NEED_CPU || kind == NEED_MEMORY;
    Milli request = is_resource ? pod_request(&draft->deployed, kind, container) : NO_QUANTITY;
    Milli limit = is_resource ? pod_limit(&draft->deployed, kind, container) : NO_QUANTITY,
          reference;
    const char *reference_name, *by;
    double full;
    if (!read_full_scale(draft, &full) ||
        !read_reference(draft, request, limit, &reference, &reference_name))
        return false;
    if (request <= 0)
        request = reference = 1000;
    double unit = kind == NEED_CPU ? 1000 : (double)request;
    if (!multiply(draft, (double)reference, full * (double)idle, full * unit, &by))
        return false;

    if (draft->workload->capacity > 0)
        warn(draft->ctx, "capacity-unused", node_get(draft->input->settings, "capacity")->origin,
             "a recorded utilization sets its own capacity, so this one is not used; remove it");
    Milli simulated = is_resource ? pod_request(&draft->pod, kind, container) : NO_QUANTITY;
    draft->workload->capacity =
        (double)GREATER((simulated > 0 ? simulated : request) - idle, 1) / unit;
    draft->workload->load_name = kind == NEED_CPU ? "cores" : "fully busy pods";
    assume(draft->ctx, "%s\"%s\" is each pod's use of %s, %s; times %s it is the demand, in %s",
           draft->prefix, draft->load->name, kind == NEED_WORKERS ? "its workers" : reference_name,
           full > 1 ? "in percent" : "as a fraction of 1", by, draft->workload->load_name);

    /* With no limit known, readings that never pass 100% suggest that they could not. */
    const double *values = draft->load->values;
    if (limit > 0)
        warn_of_saturation(draft, values, full * (double)limit / (double)reference, NULL);
    else if (peak_of(draft->scenario->trace, values) <= full * growth_of(draft->load))
        warn_of_saturation(draft, values, full, NULL);
    return true;
}

bool recorded_to_demand(Draft *draft)
{
    const MetricNeed *need = draft->primary;
    const HpaMetric *metric = need ? draft_hpa_metric(&draft->resolved->translation, need) : NULL;
    const Entry *entry = need ? draft_metric_entry(draft->input->settings, need) : NULL;
    Milli idle = 0;
    if (entry && node_is(entry->value, NODE_MAP) &&
        !field_quantity(draft->ctx, entry->value, "idle", &idle))
        return false;
    if (need && need->kind == NEED_QUANTITY)
        return convert_average(draft, idle);
    return convert_utilization(draft, need ? need->kind : NEED_CPU,
                               metric ? metric->container : NULL, idle);
}
