/* What the recording shows directly is measured first: start-up from the Ready pods, sticky load
 * from the busiest pod, and the CPU's costs by regression. Only the rest is searched for. */
#include "sim/study/backtest/calibrate.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/study/backtest/calibrator.h"
#include "sim/study/backtest/fit_cpu.h"
#include "sim/study/backtest/fit_pods.h"
#include "sim/study/backtest/search.h"

#include <math.h>
#include <stdlib.h>

/* The lag is known only to a step of the trace, so a stated time that is so near is the better. */
static bool measure_start_up(Calibrator *calibrator)
{
    const Trace *trace = calibrator->scenario->trace;
    const Workload *workload = calibrated_workload(calibrator);
    Seconds time;
    calibrator->knows_start_up = node_at(calibrator->stated_settings, "pod.ready_after") != NULL;
    if (!fit_start_up(trace, workload, &time) ||
        (calibrator->knows_start_up && llabs(time - workload->pod.ready_after) < trace->step))
        return true;
    calibrator->knows_start_up = true;
    return calibrator_adopt(
        calibrator, calibrator_key(calibrator, "pod.ready_after"),
        duration_format(&calibrator->ctx->arena, GREATER(time, workload->pod.pending_for)),
        "how long the Ready pods lag the replicas");
}

static bool measure_stickiness(const Calibrator *calibrator)
{
    if (node_get(calibrator->stated_settings, "connection_life"))
        return true;
    Seconds life =
        fit_connection_life(calibrator->scenario->trace, calibrated_workload(calibrator));
    return life == 0 ||
           calibrator_adopt(calibrator, calibrator_key(calibrator, "connection_life"),
                            life == NEVER ? "never"
                                          : duration_format(&calibrator->ctx->arena, life),
                            "how long the busiest pod stays busier than the rest");
}

static bool adopt_warm_up(const Calibrator *calibrator, const CpuFit *fit, const char *basis)
{
    Arena *arena = &calibrator->ctx->arena;
    double limit = calibrated_workload(calibrator)->observed.cpu_limit;
    double warming = limit > 0 ? fmin(fit->warming, limit) : fit->warming;
    return warming == 0 || (calibrator_adopt(calibrator, calibrator_cpu_key(calibrator, "warming"),
                                             arena_printf(arena, "%.0fm", 1000 * warming), basis) &&
                            calibrator_adopt(calibrator, calibrator_key(calibrator, "pod.warm_for"),
                                             duration_format(arena, fit->warm_for), basis));
}

static bool measure_collapse(const Calibrator *calibrator, const CpuFit *fit)
{
    double share;
    return node_get(calibrator->stated_settings, "collapses_to") ||
           !fit_collapse(calibrator->scenario->trace, calibrated_workload(calibrator), fit,
                         &share) ||
           calibrator_adopt(calibrator, calibrator_key(calibrator, "collapses_to"),
                            arena_printf(&calibrator->ctx->arena, "%.0f%%", 100 * share),
                            "what pods served while they were at their CPU limit");
}

/* The cost takes the place of a stated capacity. */
static bool adopt_costs(const Calibrator *calibrator, const CpuFit *fit)
{
    Context *ctx = calibrator->ctx;
    Arena *arena = &ctx->arena;
    Inputs *inputs = calibrator->inputs;
    const Node *load = node_string(arena, (Origin){.file = "--calibrate"},
                                   calibrated_workload(calibrator)->load_name);
    const char *basis =
        arena_printf(arena, "regression of the CPU, which explains %s of its variance",
                     format_percent(arena, fmax(fit->explained, 0)));
    return calibration_set(ctx, inputs, calibrator_key(calibrator, "capacity"), "null") &&
           inputs_set(ctx, inputs, calibrator_key(calibrator, "load"), load) &&
           inputs_set(ctx, inputs, calibrator_cpu_key(calibrator, "column"), load) &&
           calibrator_adopt(calibrator, calibrator_cpu_key(calibrator, "per_unit"),
                            calibrator_cost_text(calibrator, fit->per_unit), basis) &&
           calibrator_adopt(calibrator, calibrator_cpu_key(calibrator, "idle"),
                            arena_printf(arena, "%.0fm", 1000 * fit->idle),
                            fit->idle > 0 ? "the same regression"
                                          : "too small to tell from the cost of the load");
}

/* The cost is fitted whatever today's autoscaler reads, since tomorrow's may read CPU. */
static bool measure_cpu(Calibrator *calibrator)
{
    const Trace *trace = calibrator->scenario->trace;
    const Workload *workload = calibrated_workload(calibrator);
    CpuFit fit = {0};
    if (!workload->observed.cpu)
        return true;
    if (!workload->observed.load)
        return !fit_warm_up(trace, workload, workload->observed.cpu, &fit) ||
               adopt_warm_up(calibrator, &fit, "how the CPU rises as pods start, and falls again");
    if (workload->pod.container_count == 0)
        return true;

    calibrator->knows_cost = fit_cpu(trace, workload, &fit);
    if (!calibrator->knows_cost) {
        warn(calibrator->ctx, "cpu-not-fitted", NOWHERE,
             "the recorded CPU does not rise with the load, so no cost is fitted to it; name "
             "another column with --observed-cpu");
        return true;
    }
    return adopt_costs(calibrator, &fit) &&
           adopt_warm_up(calibrator, &fit, "the same regression") &&
           measure_collapse(calibrator, &fit);
}

/* Whether the pod is sized as a JVM usually is: its CPU limit is several times what it requests or
 * ever used, and no memory limit is too small for such a runtime. */
static bool is_sized_for_a_burst(const Trace *trace, const Workload *workload)
{
    enum { HEADROOM = 4 };
    static const Milli SMALL_MEMORY = 1000 * ((Milli)128 << 20);
    const Observed *observed = &workload->observed;
    const Container *app = workload->pod.containers;
    double most = (double)app->cpu_request / 1000;
    for (size_t row = 0; row < trace->rows; row++)
        most = fmax(most, observed->cpu[row] / fmax(observed->serving[row], 1));
    return observed->cpu_limit >= HEADROOM * most &&
           (app->memory_limit == NO_QUANTITY || app->memory_limit > SMALL_MEMORY);
}

/* A recording in which no pod started cannot show a warm-up, and to leave it out is a guess too.
 * The worse case is taken where it would matter most: no probe keeps a starting pod's CPU from the
 * HPA, and the limit leaves room for a burst that the load never needed. */
static bool presume_warm_up(const Calibrator *calibrator)
{
    static const CpuFit SLOW_RUNTIME = {.warming = 1, .warm_for = MINUTE};
    const Trace *trace = calibrator->scenario->trace;
    const Workload *workload = calibrated_workload(calibrator);
    if (!workload->observed.cpu || workload->observed.cpu_limit == 0 ||
        !(calibrator->knows_cost || calibrated_cpu(calibrator)) ||
        node_at(calibrator->stated_settings, "pod.warm_for") || pods_started(trace, workload) > 0 ||
        calibrator->pod.has_probes || !is_sized_for_a_burst(trace, workload))
        return true;
    warn(calibrator->ctx, "warm-up-presumed", NOWHERE,
         "no pod started in this recording, the pod has no readiness probe, and its CPU limit is "
         "far above its use, so new pods are presumed to burn CPU for a minute, as a JVM does; "
         "record a scale-up to measure that, or rule it out with --set %s=0s",
         calibrator_key(calibrator, "pod.warm_for"));
    calibrator->calibration->presumes_warm_up = true;
    return adopt_warm_up(calibrator, &SLOW_RUNTIME, "presumed, since no pod started");
}

/* Its faults were reported when the scenario was built. */
static PodTemplate read_pod(Context *ctx, const Node *template)
{
    PodTemplate pod;
    Checkpoint mark = context_mark(ctx);
    bool is_read = template && pod_template_read(ctx, template, &pod);
    context_rewind(ctx, mark);
    return is_read ? pod : (PodTemplate){0};
}

bool calibrate(Context *ctx, Inputs *inputs, const Scenario *scenario, size_t workload,
               Calibration *calibration)
{
    const char *name = scenario->workloads[workload].name;
    Calibrator calibrator = {
        .ctx = ctx,
        .inputs = inputs,
        .scenario = scenario,
        .index = workload,
        .stated = inputs->scenario,
        .stated_settings = inputs->workloads[workload].settings,
        .prefix = scenario->workload_count > 1 ? arena_printf(&ctx->arena, "%s:", name) : "",
        .pod = read_pod(ctx, inputs->resolved[workload].template),
        .calibration = calibration,
    };
    return measure_start_up(&calibrator) && calibrator_rebuild(&calibrator) &&
           measure_stickiness(&calibrator) && measure_cpu(&calibrator) &&
           presume_warm_up(&calibrator) && calibrator_rebuild(&calibrator) &&
           search_unmeasured(&calibrator);
}
