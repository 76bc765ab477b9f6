#include "sim/cli/commands.h"

#include "sim/cli/chart_options.h"
#include "sim/cli/destination.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/input/document/write.h"
#include "sim/input/export.h"
#include "sim/output/views/backtest.h"

#define EDITED_FILE "calibrated-overrides.yaml"

static const Option OPTIONS[] = {
    {"calibrate", NULL,
     "fit the cost of the load, warm-up, start-up and sampling, and with -o write the "
     "scenario"},
    {"observed-cpu", "COLUMN", "total cores, or a percentage (default: cpu)"},
    {"observed-ready", "COLUMN", "the Ready pods (default: ready)"},
    {0},
};

static bool find_observed(Context *ctx, const Scenario *scenario, size_t *workload)
{
    size_t count = 0;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        if (scenario->workloads[i].observed_replicas) {
            *workload = i;
            count++;
        }
    }
    if (count == 0)
        return fail(ctx, NOWHERE,
                    "there is nothing to compare with; name the column of the replicas that the "
                    "cluster ran with --observed");
    return count == 1 || fail(ctx, NOWHERE,
                              "several workloads have observed replicas; pick one with --workload, "
                              "or use --set NAME:observed=COLUMN");
}

static bool build(Context *ctx, Inputs *inputs, Backtest *backtest)
{
    const Scenario *scenario = scenario_build(ctx, inputs);
    if (!scenario || !find_observed(ctx, scenario, &backtest->workload))
        return false;
    backtest->scenario = agreement_start_as_observed(&ctx->arena, scenario);
    if (backtest->scenario->workloads[backtest->workload].replicas !=
        scenario->workloads[backtest->workload].replicas) {
        context_retract(ctx, "first-count");
        assume(ctx, "the run starts with the replicas first observed (replicas)");
    }
    return true;
}

static bool recalibrate(Context *ctx, Inputs *inputs, Backtest *backtest)
{
    if (!agreement_measure(ctx, backtest->scenario, backtest->workload, &backtest->uncalibrated) ||
        !calibrate(ctx, inputs, backtest->scenario, backtest->workload, &backtest->calibration))
        return false;
    backtest->is_calibrated = true;
    context_retract(ctx, NULL);
    return build(ctx, inputs, backtest);
}

static bool write_scenario(Context *ctx, Folder *folder, const char *path, const Inputs *inputs,
                           const Calibration *calibration)
{
    const char *edited;
    const Node *document = inputs_export(ctx, inputs, path, EDITED_FILE, &edited);
    FILE *file = folder_create(folder, "calibrated.yaml");
    if (!file)
        return false;
    fputs("# Fitted to a recording by `hpasim backtest --calibrate`.\n", file);
    if (calibration->presumes_warm_up)
        fputs("# The warm-up (`warming`, `warm_for`) is presumed, not measured: "
              "no pod started in the\n"
              "# recording. Remove it if the service starts without a burst of CPU.\n",
              file);
    fputs(node_to_yaml(&ctx->arena, document), file);
    file = *edited ? folder_create(folder, EDITED_FILE) : NULL;
    if (file)
        fputs(edited, file);
    return file || !*edited;
}

static bool measure(Context *ctx, Backtest *backtest)
{
    backtest->history = history_new(backtest->scenario);
    history_keep_only(backtest->history, &backtest->workload, 1);
    Observer observer = history_observer(backtest->history);
    backtest->result =
        agreement_run(ctx, backtest->scenario, backtest->workload, &observer, &backtest->agreement);
    history_finish(backtest->history);
    return !backtest->result.stopped;
}

static bool write_csv(Folder *folder, const Backtest *backtest)
{
    FILE *file = folder_create(folder, "backtest.csv");
    if (file)
        backtest_write_csv(file, backtest);
    return file != NULL;
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    Inputs inputs;
    Backtest backtest = {0};
    ChartOptions charts;
    if (!simulate_load(ctx, arguments, &arguments->files, &inputs) ||
        !build(ctx, &inputs, &backtest) ||
        !chart_options_read(ctx, arguments, backtest.scenario, &charts))
        return EXIT_ERROR;
    const char *path = argument_value(arguments, "output");
    Folder *folder = path ? destination_folder(ctx, arguments, &inputs.files) : NULL;
    if (path && !folder)
        return EXIT_ERROR;

    bool calibrates = argument_given(arguments, "calibrate");
    bool ok = (!calibrates || recalibrate(ctx, &inputs, &backtest)) && measure(ctx, &backtest);
    if (ok && folder)
        ok = (!calibrates || write_scenario(ctx, folder, path, &inputs, &backtest.calibration)) &&
             write_csv(folder, &backtest);
    ok = ok && print_answer(ctx, arguments,
                            (Answer){backtest_page(ctx, &backtest, folder ? &charts : NULL),
                                     backtest_json(&backtest), folder, "backtest.json", true});
    folder_discard(folder);
    history_free(backtest.history);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command BACKTEST_COMMAND = {
    .name = "backtest",
    .usage = "FILE... --observed COLUMN [--calibrate] [-o DIR]",
    .summary = "check the simulation against what the cluster really did",
    .description = "Simulates the autoscaler that ran, on the load that it met, and compares the "
                   "replicas with those observed: the share of time equal and within one, the mean "
                   "error, and the largest disagreements. Says whether the recording can vouch for "
                   "a prediction. Do this before you trust a comparison.",
    .examples =
        "# A trace from `hpasim fetch --workload` has the replicas already\n"
        "hpasim backtest web.yaml --trace web.csv -o out\n"
        "# Fit the pod's costs and timings, then tune with them\n"
        "hpasim backtest web.yaml --trace web.csv --column rps --observed pods --calibrate -o fit\n"
        "hpasim tune fit/calibrated.yaml\n",
    .options = {OPTIONS, SCENARIO_OPTIONS, RESULT_OPTIONS, TRACE_OPTIONS, CHART_OPTIONS},
    .run = run,
};
