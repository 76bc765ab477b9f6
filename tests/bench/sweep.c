/* The time and memory of a search. Takes the files and options of `hpasim run`, such as
 * tests/bench/month/scenario.yaml with a month of load, and tunes with one thread and then with
 * two.
 * --grid runs a comparison of as many variants instead, each over the whole trace. */
#include "sim/study/compare/sweep.h"
#include "sim/cli/parse.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/study/tune/tuning.h"

#include <omp.h>
#include <sys/resource.h>
#include <time.h>

enum { GRID_SETPOINTS = 50 };

static const Option OPTIONS[] = {
    {"budget", "N", "candidates (default: 2000)"}, {"grid", NULL, "compare, not tune"}, {0}};
static const Command BENCHMARK = {.name = "sweep",
                                  .options = {OPTIONS, SCENARIO_OPTIONS, TRACE_OPTIONS}};

typedef size_t Work(Context *ctx, Executor *executor, const SweepSide *side, size_t budget);

static size_t tune(Context *ctx, Executor *executor, const SweepSide *side, size_t budget)
{
    TuneRequest request = {.aim = SCORE_COUNT, .budget = budget};
    Tuning tuning;
    bool ok = tuning_plan(ctx, &side->inputs, side->scenario, &request, &tuning) &&
              tuning_run(ctx, executor, &request, &tuning);
    return ok ? tuning.tried : 0;
}

static size_t compare(Context *ctx, Executor *executor, const SweepSide *side, size_t budget)
{
    Axis axes[] = {{"setpoint"}, {"behavior.scaleDown.stabilizationWindowSeconds"}};
    size_t windows = GREATER(budget / GRID_SETPOINTS, 1);
    SweepSide own = *side;
    Sweep sweep = {.sides = {&own, 1}, .axes = {axes, LENGTH(axes)}, .risk = SCORE_COUNT};
    bool ok = axis_read(ctx, "41%..90%", &axes[0]) &&
              axis_read(ctx, arena_printf(&ctx->arena, "15..%zu:15", 15 * windows), &axes[1]) &&
              sweep_plan(ctx, &sweep) && sweep_run(ctx, executor, &sweep);
    return ok ? sweep.count : 0;
}

static void measure(Context *ctx, Work *work, const SweepSide *side, size_t budget)
{
    for (int jobs = 1; jobs <= 2; jobs++) {
        Context own = {0};
        double began = omp_get_wtime();
        clock_t ticks = clock();
        size_t count = work(&own, &(Executor){jobs}, side, budget);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("%d thread(s): %zu candidates in %.2f s, %.2f s of CPU, peak memory %.1f MB\n", jobs,
               count, omp_get_wtime() - began, (double)(clock() - ticks) / CLOCKS_PER_SEC,
               (double)usage.ru_maxrss / 1024);
        context_absorb(ctx, &own, SEVERITY_ERROR);
        context_free(&own);
    }
}

int main(int argc, char **argv)
{
    Context ctx = {0};
    Arguments arguments;
    SweepSide side = {0};
    int64_t budget = SAMPLING_BUDGET;
    if (arguments_parse(&ctx, &BENCHMARK, argc, argv, &arguments) &&
        argument_integer(&ctx, &arguments, "budget", 1, MOST_BUDGET, &budget) &&
        simulate_load(&ctx, &arguments, &arguments.files, &side.inputs))
        side.scenario = scenario_build(&ctx, &side.inputs);
    if (side.scenario)
        measure(&ctx, argument_given(&arguments, "grid") ? compare : tune, &side, (size_t)budget);
    bool ok = ctx.errors == 0;
    print_diagnostics(&ctx);
    context_free(&ctx);
    return ok ? EXIT_DONE : EXIT_ERROR;
}
