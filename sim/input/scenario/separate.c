#include "sim/input/scenario/separate.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/scenario/observed.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* While a queue is empty, its backlog does not tell how much arrived. */
#define MOSTLY_BUSY 0.8

/* Pods that all stay at their limit are asked for more than they use. This is a low guess at it. */
#define ASKED_AT_LIMIT 1.25

/* The model follows `values` in place of its column. */
static void follow(const Draft *draft, MetricModel *model, const double *values)
{
    if (model->demand.kind == DEMAND_LOAD)
        draft->workload->load = values;
    else
        model->demand.values = values;
}

/* The size of a warm-up is known only roughly, and its time to a step, so what is left without it
 * can be far off. Within that doubt, the demand runs straight from before it to after it. */
static void bridge_warm_ups(const Draft *draft, double cores, const double *warm, double *demand)
{
    const Trace *trace = draft->scenario->trace;
    const Workload *workload = draft->workload;
    Seconds runs = workload->pod.pending_for;
    const double *near =
        pods_aged(&draft->ctx->arena, trace, workload->observed_replicas, runs - trace->step,
                  runs + workload->pod.warm_for + trace->step, workload->observed.averaged_over);
    for (size_t before = 0, after = 1; after < trace->rows; after++) {
        if (near[after] > 0 && after + 1 < trace->rows)
            continue;
        for (size_t row = before + 1; row < after; row++) {
            double part = (double)(trace->seconds[row] - trace->seconds[before]) /
                          (double)(trace->seconds[after] - trace->seconds[before]);
            double straight = demand[before] + part * (demand[after] - demand[before]);
            double doubt = cores * (near[row] - warm[row] / 2);
            demand[row] = fmax(fmin(straight, demand[row] + doubt), demand[row] - doubt);
        }
        before = after;
    }
}

void separate_cpu(const Draft *draft, const Column *column, MetricModel *model)
{
    Arena *arena = &draft->ctx->arena;
    const Trace *trace = draft->scenario->trace;
    const Workload *workload = draft->workload;
    const Observed *observed = &workload->observed;
    const PodModel *pod = &workload->pod;
    bool is_converted = draft->is_recorded && column == draft->load;

    /* A recorded utilization has lost its idle part on the way to cores. */
    double idle = is_converted ? 0 : (double)model->idle,
           starting = (double)GREATER(model->starting, 0);
    if (!observed->cpu ||
        (column == draft->load ? observed->load != NULL : column->values != observed->cpu) ||
        idle + starting + (double)model->warming == 0)
        return;
    const double *unready = pods_aged(arena, trace, workload->observed_replicas, pod->pending_for,
                                      pod->ready_after, observed->averaged_over);
    const double *warm = pods_warming(arena, trace, workload, pod->warm_for);
    double *demand = ARENA_ARRAY(arena, double, trace->rows);
    for (size_t row = 0; row < trace->rows; row++) {
        double own = idle * observed->serving[row] + (is_converted ? 0 : starting * unready[row]) +
                     (double)model->warming * warm[row];
        demand[row] = fmax(observed->cpu[row] - growth_of(column) * own / 1000, 0);
    }
    if (model->warming > 0)
        bridge_warm_ups(draft, growth_of(column) * (double)model->warming / 1000, warm, demand);
    follow(draft, model, demand);
    assume(draft->ctx, "%sthe demand is \"%s\" less the idle and start-up CPU of the pods that ran",
           draft->prefix, column->name);
}

void restore_saturated_cpu(const Draft *draft, MetricModel *model)
{
    Arena *arena = &draft->ctx->arena;
    const Trace *trace = draft->scenario->trace;
    const Observed *observed = &draft->workload->observed;
    if (model->demand.kind != DEMAND_LOAD || !observed->load || !observed->cpu ||
        model->per_unit <= 0)
        return;
    const double *warm = NULL;
    double *demand = NULL;
    for (size_t row = 0, done = 0; row < trace->rows; row++) {
        if (!observed_is_saturated(observed, row))
            continue;
        if (!demand) {
            demand = arena_copy(arena, observed->load, trace->rows, sizeof *demand);
            warm = pods_warming(arena, trace, draft->workload, draft->workload->pod.warm_for);
        }

        /* A mean reaches the limit a whole window after the pod does. */
        size_t first =
            trace_row_at(trace, GREATER(trace->seconds[row] - observed->averaged_over, 0));
        double asked = observed_all_saturated(observed, row) ? ASKED_AT_LIMIT : 1;
        for (done = GREATER(done, first); done <= row; done++) {
            double own =
                (double)model->idle * observed->serving[done] + (double)model->warming * warm[done];
            double busy = 1000 * observed->cpu[done] - growth_of(draft->load) * own;
            demand[done] = fmax(demand[done], asked * busy / model->per_unit);
        }
    }
    if (!demand)
        return;
    model->demand = (Demand){DEMAND_OWN, draft->load->name, demand};
    assume(draft->ctx,
           "%swhere pods were at their CPU limit, the demand for CPU is what they used, and a "
           "quarter more where all were",
           draft->prefix);
}

/* The line through each pod's memory against each pod's load, if it rises beyond doubt. Otherwise
 * memory does not follow the load, and all of it is the pod's. */
static void fit_memory(const double *load, double *memory, size_t count, double *own,
                       double *per_unit)
{
    double variance, unused;
    if (count > 2 &&
        gsl_fit_linear(load, 1, memory, 1, count, own, per_unit, &unused, &unused, &variance,
                       &unused) == 0 &&
        *own >= 0 && *per_unit > 3 * sqrt(variance))
        return;
    *own = gsl_stats_mean(memory, 1, count);
    *per_unit = 0;
}

bool separate_memory(const Draft *draft, const Column *column, bool is_stated, MetricModel *model)
{
    Arena *arena = &draft->ctx->arena;
    const Workload *workload = draft->workload;
    const double *pods = workload->observed_replicas;
    size_t rows = draft->scenario->trace->rows, count = 0;
    bool has_other_load = workload->load && column != draft->load;
    if (!pods)
        return false;
    double *memory = ARENA_ARRAY(arena, double, rows), *load = ARENA_ARRAY(arena, double, rows);
    for (size_t row = 0; row < rows; row++) {
        if (pods[row] > 0) {
            load[count] =
                has_other_load ? workload->load[row] / growth_of(draft->load) / pods[row] : 0;
            memory[count++] = column->values[row] / growth_of(column) / pods[row];
        }
    }
    if (count == 0)
        return false;

    double own = (double)model->idle / 1000, per_unit = 0;
    if (has_other_load && !is_stated) {
        fit_memory(load, memory, count, &own, &per_unit);
        model->demand = (Demand){per_unit > 0 ? DEMAND_LOAD : DEMAND_NONE, draft->load->name};
        model->per_unit = 1000 * per_unit;
    } else {
        own = is_stated ? own : gsl_stats_min(memory, 1, count);
        for (size_t row = 0; row < rows; row++)
            memory[row] = fmax(column->values[row] - growth_of(column) * own * pods[row], 0);
        follow(draft, model, memory);
    }

    /* What each pod holds is the same at any count, so the first sample calls for none. */
    if (column == draft->load && workload->replicas == NO_COUNT && pods[0] >= 1) {
        draft->workload->replicas = count_ceil(round(pods[0]));
        if (draft->inputs->workload_count == 1)
            context_retract(draft->ctx, "first-count");
    }
    model->idle = (Milli)fmin(1000 * own, (double)(INT64_MAX / 4));
    assume(draft->ctx, "%seach pod holds %.0fMi of \"%s\" however many there are, and %s",
           draft->prefix, own / (1 << 20), column->name,
           model->demand.kind == DEMAND_NONE ? "none follows the load"
                                             : "the rest follows the load");
    return true;
}

bool separate_backlog(const Draft *draft, const Column *column, Origin origin, MetricModel *model)
{
    const Trace *trace = draft->scenario->trace;
    const double *pods = draft->workload->observed.serving, *backlog = column->values;
    if (!pods)
        return fail(draft->ctx, origin,
                    "the arrivals behind \"%s\" follow from the pods that drained it; name their "
                    "column with --observed, or name the arrivals with `arrivals`",
                    column->name);
    double *arrivals = ARENA_ARRAY(&draft->ctx->arena, double, trace->rows), all = 0, busy = 0;
    for (size_t row = 0; row + 1 < trace->rows; row++) {
        double seconds = (double)(trace->seconds[row + 1] - trace->seconds[row]);
        double drain = growth_of(column) * model->drain_per_pod * pods[row];
        bool is_empty = backlog[row] == 0 && backlog[row + 1] == 0;
        arrivals[row] = is_empty ? fmin(row > 0 ? arrivals[row - 1] : 0, drain)
                                 : fmax((backlog[row + 1] - backlog[row]) / seconds + drain, 0);
        arrivals[row + 1] = arrivals[row];
        all += pods[row] * seconds;
        busy += is_empty ? 0 : pods[row] * seconds;
    }
    if (busy < MOSTLY_BUSY * all)
        return fail(draft->ctx, origin,
                    "\"%s\" is empty for %s of the pods' time, which hides what arrived then; name "
                    "a column of arrivals per second with `arrivals`",
                    column->name, format_percent(&draft->ctx->arena, 1 - busy / all));
    follow(draft, model, arrivals);
    if (model->demand.kind == DEMAND_LOAD)
        draft->workload->load_name = "arrivals";
    assume(draft->ctx,
           "%sthe arrivals are the growth of \"%s\" plus what the pods that ran drained",
           draft->prefix, column->name);
    return true;
}

bool is_plain_demand(const MetricNeed *need, const HpaMetric *metric, Seconds rate_window)
{
    static const char *const RATES[] = {"per_second", "per-second", "persecond", "rps", "qps"};
    static const char *const EFFECTS[] = {"queue",  "backlog",  "_lag",     "pending", "waiting",
                                          "latenc", "duration", "quantile", "util",    "percent",
                                          "cpu",    "memory",   "busy",     "flight",  "error"};
    static const char *const CAUSES[] = {"request", "traffic", "throughput", "arrival"};
    const char *const names[] = {need->model.name, metric ? metric->name : NULL, need->query};
    bool is_rate = false, is_effect = false, is_cause = rate_window > 0;
    for (size_t i = 0; i < LENGTH(names); i++) {
        is_rate |= mentions_any(names[i], RATES, LENGTH(RATES));
        is_effect |= mentions_any(names[i], EFFECTS, LENGTH(EFFECTS));
        is_cause |= mentions_any(names[i], CAUSES, LENGTH(CAUSES));
    }
    return is_rate || (is_cause && !is_effect);
}
