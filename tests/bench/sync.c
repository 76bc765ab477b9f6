/* The cost of a sync. Takes the files and options of `hpasim run`, and makes the run once with the
 * scorer alone: as a sweep does or, with --every-sync, stepping through each sync as `run` does.
 * scripts/benchmark has callgrind count the instructions of measured_run. */
#include "sim/cli/parse.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/engine/engine.h"

#include <inttypes.h>

static const Option OPTIONS[] = {{"every-sync", NULL, "skip no sync"}, {0}};
static const Command BENCHMARK = {.name = "sync",
                                  .options = {OPTIONS, SCENARIO_OPTIONS, TRACE_OPTIONS}};

__attribute__((noinline)) static double measured_run(Context *ctx, const Scenario *scenario,
                                                     bool every_sync)
{
    Observer idle = {0};
    RunOptions options = {.observers = &idle, .observer_count = every_sync};
    return engine_run(ctx, scenario, &options).workloads->scores.of[SCORE_POD_HOURS];
}

int main(int argc, char **argv)
{
    Context ctx = {0};
    Arguments arguments;
    Inputs inputs;
    const Scenario *scenario = NULL;
    if (arguments_parse(&ctx, &BENCHMARK, argc, argv, &arguments) &&
        simulate_load(&ctx, &arguments, &arguments.files, &inputs))
        scenario = scenario_build(&ctx, &inputs);
    if (scenario)
        printf("%" PRId64 " syncs, %.0f pod-hours\n",
               scenario->duration / scenario->flags.sync_period,
               measured_run(&ctx, scenario, argument_given(&arguments, "every-sync")));
    print_diagnostics(&ctx);
    context_free(&ctx);
    return scenario ? EXIT_DONE : EXIT_ERROR;
}
