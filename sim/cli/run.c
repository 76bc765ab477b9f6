#include "sim/cli/run.h"

#include "sim/base/text.h"
#include "sim/cli/chart_options.h"
#include "sim/cli/ci_options.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/output/cluster/nodes_csv.h"
#include "sim/output/folder.h"
#include "sim/output/json.h"
#include "sim/output/report/run.h"
#include "sim/output/summary.h"
#include "sim/output/timeline.h"

#include <unistd.h>

typedef struct {
    Context *ctx;
    const Arguments *arguments;
    Inputs inputs;
    const Scenario *scenario;
    ChartOptions charts;
    Folder *folder; /* this and the history are null without -o */
    History *history;
    LIST(Observer) observers;
    RunResult result;
} Job;

static bool stream_to(Job *job, const char *name,
                      Observer (*observer_of)(Arena *, FILE *, const Scenario *))
{
    FILE *file = folder_create(job->folder, name);
    if (file)
        LIST_ADD(&job->ctx->arena, job->observers,
                 observer_of(&job->ctx->arena, file, job->scenario));
    return file != NULL;
}

static bool open_files(Job *job, const char *path)
{
    job->history = history_new(job->scenario);
    LIST_ADD(&job->ctx->arena, job->observers, history_observer(job->history));
    job->folder = folder_open(job->ctx, path, &job->inputs.files);
    return job->folder && stream_to(job, "timeline.csv", timeline_observer) &&
           stream_to(job, "events.csv", events_observer) &&
           (!job->scenario->cluster || stream_to(job, "nodes.csv", nodes_csv_observer));
}

/* Earlier results are the user's to delete, but must not pass for this run's. */
static void warn_of_leftovers(const Job *job, const Words *written)
{
    static const char *const NAMES[] = {"timeline.svg", "timeline.png", "timeline.pdf",
                                        "nodes.csv"};
    for (size_t i = 0; i < LENGTH(NAMES); i++) {
        const char *path = folder_path(job->folder, NAMES[i]);
        if (text_index(NAMES[i], written->items, written->count) < 0 && access(path, F_OK) == 0)
            warn(job->ctx, "earlier-result", (Origin){.file = path},
                 "this is left from an earlier run, and does not show this one");
    }
}

static bool finish_files(Job *job, Words *written)
{
    history_finish(job->history);
    FILE *summary = folder_create(job->folder, "summary.json");
    if (!summary || !report_run(job->ctx, job->folder, job->history, &job->result, &job->charts,
                                job->arguments->command_line))
        return false;
    json_write(summary, summary_json(job->ctx, job->scenario, &job->result));
    return folder_commit(job->folder, written);
}

static bool simulate(Job *job)
{
    RunOptions options = {.observers = job->observers.items,
                          .observer_count = job->observers.count};
    job->result = engine_run(job->ctx, job->scenario, &options);
    return !job->result.stopped;
}

static bool meets_expectations(const Job *job)
{
    for (size_t i = 0; i < job->scenario->expectation_count; i++) {
        const Expectation *expectation = &job->scenario->expectations[i];
        size_t workload;
        if (!expectation_holds(expectation,
                               result_value(job->scenario, &job->result, expectation, &workload)))
            return false;
    }
    return true;
}

static void print_result(const Job *job, const Terminal *terminal, const Sketch *sketch)
{
    json_t *summary = sketch ? NULL : summary_json(job->ctx, job->scenario, &job->result);
    print_diagnostics(job->ctx);
    if (!sketch) {
        json_write(stdout, summary);
        return;
    }
    summary_print(terminal, job->scenario, &job->result, sketch);
    print_assumptions(terminal, job->ctx);
    summary_print_expectations(terminal, job->scenario, &job->result);
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    Job job = {.ctx = ctx, .arguments = arguments};
    if (!simulate_load(ctx, arguments, &arguments->files, &job.inputs))
        return EXIT_ERROR;
    job.scenario = scenario_build(ctx, &job.inputs);
    if (!job.scenario || !chart_options_read(ctx, arguments, job.scenario, &job.charts))
        return EXIT_ERROR;

    Terminal terminal = terminal_on(&ctx->arena, stdout);
    Sketch *sketch = argument_given(arguments, "json") ? NULL : sketch_new(&terminal, job.scenario);
    if (sketch)
        LIST_ADD(&ctx->arena, job.observers, sketch_observer(sketch));

    const char *path = argument_value(arguments, "output");
    Words written = {0};
    bool ok = (!path || open_files(&job, path)) && simulate(&job) &&
              (!path || finish_files(&job, &written));
    folder_discard(job.folder);
    history_free(job.history);
    if (!ok)
        return EXIT_ERROR;
    print_result(&job, &terminal, sketch);
    if (path) {
        print_written(ctx, path, &written);
        warn_of_leftovers(&job, &written);
    }
    if (!ci_report_run(ctx, arguments, &job.inputs.files, job.scenario, &job.result))
        return EXIT_ERROR;
    return meets_expectations(&job) ? EXIT_DONE : EXIT_NO;
}

const Command RUN_COMMAND = {
    .name = "run",
    .usage = "FILE... [--trace FILE] [--column NAME] [--capacity N] [--set KEY=VALUE]... [-o DIR]",
    .summary = "replay a trace through an autoscaler, and score the result",
    .description = "Replays recorded load through the autoscaler in the files, and prints what it "
                   "would have cost and when it would have been short. FILE is a scenario, or any "
                   "mix of manifests, Helm values and PaaSTA configs; - is standard input. Exits 1 "
                   "when an expectation of the scenario is not met.",
    .examples =
        "# One pod serves 120 requests a second at 100% of its CPU request\n"
        "hpasim run web.yaml --trace load.csv --column rps --capacity 120 -o out\n"
        "# A CPU percentage, recorded beside the replicas that ran then\n"
        "hpasim run web.yaml --trace cpu.csv --column 'CPU %' --recorded-replicas pods\n"
        "# A scenario, with a longer scale-down window\n"
        "hpasim run scenario.yaml --set behavior.scaleDown.stabilizationWindowSeconds=900\n",
    .options = {SCENARIO_OPTIONS, RESULT_OPTIONS, TRACE_OPTIONS, CHART_OPTIONS, CI_OPTIONS},
    .run = run,
};
