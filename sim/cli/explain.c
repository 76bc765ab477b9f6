#include "sim/cli/commands.h"

#include "sim/cli/destination.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/trace_options.h"
#include "sim/input/document/field.h"
#include "sim/output/views/explain.h"
#include "sim/study/explain/recorded.h"

static const Option OPTIONS[] = {
    {"at", "TIME",
     "the moment to explain: a date, a time of day, or a duration from the start such as 2h30m"},
    {"about", "NAME", "explain only this workload, pool or node; the rest is still simulated"},
    {"observed-ready", "COLUMN", "the pods that were Ready, beside --observed (default: ready)"},
    {0},
};

typedef struct {
    Context *ctx;
    const Arguments *arguments;
    Inputs inputs;
    const Scenario *scenario;
    const Node *about;
    Explanation explanation; /* with --at; else the story */
    Story story;
} ExplainJob;

/* Someone who gives the trace's time zone thinks in it, so moments are read and told in it too. */
static bool adopt_zone(ExplainJob *job)
{
    Context *ctx = job->ctx;
    const Node *files = field_items(&ctx->arena, job->inputs.scenario, "trace");
    const Node *name = node_count(files) > 0 ? node_get(node_item(files, 0), "timezone") : NULL;
    if (!name || !job->scenario->trace->dated)
        return true;
    Scenario *scenario = arena_copy(&ctx->arena, job->scenario, 1, sizeof *scenario);
    Trace *trace = arena_copy(&ctx->arena, scenario->trace, 1, sizeof *trace);
    trace->zone = zone_load(ctx, name->text, name->origin);
    trace->zone_name = name->text;
    scenario->trace = trace;
    job->scenario = scenario;
    return trace->zone != NULL;
}

static bool read_moment(const ExplainJob *job, const char *text, Seconds *at)
{
    Context *ctx = job->ctx;
    const Trace *trace = job->scenario->trace;
    Origin origin = argument_origin(&ctx->arena, "at");
    if (!trace_parse_moment(ctx, trace, text, origin, at))
        return false;
    return (*at >= 0 && *at < job->scenario->duration) ||
           fail(ctx, origin, "%s is outside the run; give a time from %s to %s", text,
                trace_format_moment(&ctx->arena, trace, 0),
                trace_format_moment(&ctx->arena, trace, job->scenario->duration - 1));
}

static bool find_answer(ExplainJob *job)
{
    const char *moment = argument_value(job->arguments, "at");
    Seconds at;
    const char *about = node_text(job->about);

    /* At a moment the subject may also be a pool or a node. */
    Checkpoint mark = context_mark(job->ctx);
    Origin origin = job->about ? job->about->origin : NOWHERE;
    bool is_workload = inputs_settle_name(job->ctx, &job->inputs, &about, origin);
    job->about = node_string(&job->ctx->arena, origin, about);
    if (!moment)
        return is_workload && explain_run(job->ctx, job->scenario, about, &job->story);
    context_rewind(job->ctx, mark);
    if (!read_moment(job, moment, &at) ||
        !explain_moment(job->ctx, &job->inputs, job->scenario, at, job->about, &job->explanation))
        return false;
    explain_recording(job->ctx, job->scenario, about, &job->explanation);
    return true;
}

static Answer answer_of(const ExplainJob *job)
{
    const Trace *trace = job->scenario->trace;
    if (argument_given(job->arguments, "at"))
        return (Answer){moment_page(job->ctx, trace, &job->explanation),
                        moment_json(trace, &job->explanation)};
    return (Answer){story_page(job->ctx, trace, &job->story), story_json(trace, &job->story)};
}

static ExitStatus explain(Context *ctx, const Arguments *arguments)
{
    ExplainJob job = {.ctx = ctx, .arguments = arguments};
    const char *about = argument_value(arguments, "about");
    if (about)
        job.about = node_string(&ctx->arena, argument_origin(&ctx->arena, "about"), about);
    if (!simulate_load(ctx, arguments, &arguments->files, &job.inputs))
        return EXIT_ERROR;
    job.scenario = scenario_build(ctx, &job.inputs);
    if (!job.scenario || !adopt_zone(&job) || !find_answer(&job))
        return EXIT_ERROR;
    warn_of_unread_counts(ctx, job.scenario);

    /* An explanation goes beside the results of the run that it explains. */
    const char *path = argument_value(arguments, "output");
    FolderRules rules = destination_rules(arguments, OUTPUT_RESULT, &job.inputs.files);
    rules.keeps_earlier = true;
    Folder *folder = path ? folder_new(ctx, path, rules) : NULL;
    if (path && !folder)
        return EXIT_ERROR;
    Answer answer = answer_of(&job);
    page_count_assumptions(answer.page);
    answer.folder = folder;
    answer.json_file = "explain.json";
    return print_answer(ctx, arguments, answer) ? EXIT_DONE : EXIT_ERROR;
}

const Command EXPLAIN_COMMAND = {
    .name = "explain",
    .usage = "FILE... [--at TIME] [--about NAME]",
    .summary = "say why the count is what it is, and what would change it",
    .description = "With --at, works through the decision in force at that moment: the HPA's, "
                   "KEDA's or PaaSTA's, and any rollout, waiting pod or node that stays. It then "
                   "gives the time, the load and the settings that would change it, each tried on "
                   "the simulation first. Without --at, tells the run's worst episodes and where "
                   "its excess pod-hours went.",
    .examples = "# What happened, and what did the spare pods cost?\n"
                "hpasim explain scenario.yaml\n"
                "# Why is it not scaling down?\n"
                "hpasim explain web.yaml --trace load.csv --capacity 120 --at '2026-01-07 03:00'\n"
                "# Why does this node stay?\n"
                "hpasim explain scenario.yaml --at 2h30m --about general-4\n",
    .options = {OPTIONS, SCENARIO_OPTIONS, RESULT_OPTIONS, TRACE_OPTIONS},
    .run = explain,
};
