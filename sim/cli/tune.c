#include "sim/cli/commands.h"

#include "sim/base/text.h"
#include "sim/cli/changes.h"
#include "sim/cli/chart_options.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/study.h"
#include "sim/cli/trace_options.h"
#include "sim/output/views/fleet.h"

#include <stdlib.h>
#include <string.h>

static const Option TUNE_OPTIONS[] = {
    {"require", "'SCORE<=VALUE'",
     "a limit that must hold on the whole trace; without one on them, overload may not exceed the "
     "baseline's, nor reversals the baseline's or two an hour",
     .repeats = true},
    {"minimize", "SCORE", "aim for the lowest of this score (default: cost)"},
    {"answer", "calmer|safer",
     "recommend, in place of the cheapest answer, the one with half its reversals or half its time "
     "overloaded"},
    {"search", "KEY[=A,B,C]",
     "search only the keys named, over their whole range or the values listed; `requests` sizes "
     "the pods together with the target and the bounds",
     .repeats = true},
    {"budget", "N",
     "try at most this many candidates (default: 200 a workload; 2000 with --search or "
     "--minimize)"},
    {"seed", "N", "with --search or --minimize, search along another path (default: 0)"},
    {"each", NULL, "tune every workload alone, and rank the savings"},
    {"shard", "I/N", "with --each, take the Ith of N shares of the workloads, counted from 0 or 1"},
    WRITE_OPTION,
    {0},
};

typedef struct {
    Study study;
    Inputs inputs;
    const Scenario *scenario;
    TuneRequest request;
    Export export;
} TuneJob;

static bool read_searched(Context *ctx, const char *text, TuneRequest *request)
{
    Arena *arena = &ctx->arena;
    Axis axis;
    if (strchr(text, '=')) {
        if (!study_read_axis(ctx, "search", text, &axis))
            return false;
        LIST_ADD(arena, request->searched, axis);
        return true;
    }
    Origin origin = {.file = arena_printf(arena, "--search %s", text)};
    Words keys = text_split(arena, text, ',');
    for (size_t i = 0; i < keys.count; i++) {
        if (!*keys.items[i])
            return fail(ctx, origin, "a key is empty; write --search setpoint,minReplicas");
        LIST_ADD(arena, request->searched, (Axis){keys.items[i], origin});
    }
    return true;
}

static bool read_requirement(TuneJob *job, const char *text)
{
    Context *ctx = job->study.ctx;
    Origin origin = {.file = arena_printf(&ctx->arena, "--require %s", text)};
    Expectation requirement;
    if (!expectation_parse(ctx, text, origin, job->scenario->cluster, &requirement) ||
        !inputs_settle_name(ctx, &job->inputs, &requirement.workload, origin))
        return false;
    LIST_ADD(&ctx->arena, job->request.requirements, requirement);
    return true;
}

/* Gives the NAME of "NAME:KEY" its workload's own spelling. A wrong one is reported later. */
static void settle_owner(TuneJob *job, Axis *axis)
{
    Context *ctx = job->study.ctx;
    const char *colon = strchr(axis->key, ':');
    const char *name =
        colon ? arena_text(&ctx->arena, axis->key, (size_t)(colon - axis->key)) : NULL;
    Checkpoint mark = context_mark(ctx);
    if (name && inputs_settle_name(ctx, &job->inputs, &name, axis->origin))
        axis->key = arena_printf(&ctx->arena, "%s%s", name, colon);
    context_rewind(ctx, mark);
}

static bool read_answer(Context *ctx, const Arguments *arguments, AnswerKind *answer)
{
    const char *name = argument_value(arguments, "answer");
    int found = name ? text_index(name, ANSWER_NAMES, ANSWER_COUNT) : ANSWER_CHEAPEST;
    if (found < 0)
        return fail(ctx, argument_origin(&ctx->arena, "answer"), "there is no answer \"%s\"; %s",
                    name, text_suggest(&ctx->arena, name, ANSWER_NAMES, ANSWER_COUNT));
    *answer = (AnswerKind)found;
    return true;
}

static bool read_request(TuneJob *job)
{
    Context *ctx = job->study.ctx;
    const Arguments *arguments = job->study.arguments;
    const char *aim = argument_value(arguments, "minimize");
    int64_t budget = 0, seed = 0;
    job->request.aim = SCORE_COUNT;
    if (!argument_integer(ctx, arguments, "budget", 1, MOST_BUDGET, &budget) ||
        !argument_integer(ctx, arguments, "seed", 0, UINT32_MAX, &seed) ||
        !read_answer(ctx, arguments, &job->request.answer) ||
        (aim && !score_find(ctx, aim, job->scenario->cluster,
                            argument_origin(&ctx->arena, "minimize"), &job->request.aim)))
        return false;
    job->request.budget = (size_t)budget;
    job->request.runs_frontier =
        argument_given(arguments, "json") || argument_given(arguments, "output");
    job->request.seed = (uint64_t)seed;

    Words required = argument_values(&ctx->arena, arguments, "require");
    for (size_t i = 0; i < required.count; i++)
        if (!read_requirement(job, required.items[i]))
            return false;
    Words searched = argument_values(&ctx->arena, arguments, "search");
    for (size_t i = 0; i < searched.count; i++)
        if (!read_searched(ctx, searched.items[i], &job->request))
            return false;
    for (size_t i = 0; i < job->request.searched.count; i++)
        settle_owner(job, &job->request.searched.items[i]);
    return true;
}

static bool read_shard(Context *ctx, const Arguments *arguments, Shard *shard)
{
    if (argument_given(arguments, "shard") && !argument_given(arguments, "each"))
        return fail(ctx, argument_origin(&ctx->arena, "shard"),
                    "a shard is a share of a fleet's workloads; add --each");
    return study_read_shard(ctx, arguments, shard);
}

/* Makes the patch of the chosen variants, and saves their documents. */
static bool export_choices(TuneJob *job, const Variant *choices, size_t count)
{
    if (!export_variants(job->study.ctx, choices, count, EXPORT_PATCH, &job->export))
        return false;
    if (!job->study.folder || !job->export.yaml || !*job->export.yaml)
        return true;
    FILE *file = folder_create(job->study.folder, "tuned.yaml");
    if (file)
        fputs(job->export.yaml, file);
    return file != NULL;
}

static bool write_savings(Folder *folder, const Fleet *fleet)
{
    FILE *file = folder_create(folder, "savings.csv");
    if (file)
        fleet_write_csv(file, fleet);
    return file != NULL;
}

static ExitStatus deliver(const TuneJob *job, Page *page, json_t *json, bool qualifies)
{
    page_show(page, ON_TERMINAL);
    const Study *study = &job->study;
    if (!changes_deliver(study->ctx, study->arguments, study->folder, &job->export.patch, page,
                         json)) {
        json_decref(json);
        return EXIT_ERROR;
    }
    if (!study_answer(study, page, json))
        return EXIT_ERROR;
    changes_sign_off(&study->ctx->arena, study->arguments, study->folder, &job->export.patch);
    return qualifies ? EXIT_DONE : EXIT_NO;
}

static ExitStatus tune_together(TuneJob *job)
{
    Study *study = &job->study;
    Context *ctx = study->ctx;
    Tuning tuning;
    if (!tuning_plan(ctx, &job->inputs, job->scenario, &job->request, &tuning) ||
        !study_start(study, job->scenario, &job->inputs.files))
        return EXIT_ERROR;
    study->executor.expected = tuning.budget;
    bool ok = tuning_run(ctx, &study->executor, &job->request, &tuning);
    study_stop(study);
    if (!ok || !export_choices(job, &tuning.choice.variant, tuning.qualifies))
        return EXIT_ERROR;
    Replays replays =
        study->folder ? replays_of_tuning(&ctx->arena, &tuning, study_draws(study)) : (Replays){0};
    Page *page = tune_page(ctx, &tuning, &job->export, &replays, study_charts(study));
    replays_free(&replays);
    return deliver(job, page, tune_json(&tuning), tuning.qualifies);
}

static ExitStatus answer_fleet(TuneJob *job, const Fleet *fleet)
{
    Study *study = &job->study;
    Context *ctx = study->ctx;
    Variant *choices = ARENA_ARRAY(&ctx->arena, Variant, fleet->count);
    size_t qualified = 0;
    for (size_t i = 0; i < fleet->count; i++)
        if (fleet->members[i]->tuning.qualifies)
            choices[qualified++] = fleet->members[i]->tuning.choice.variant;
    if (!export_choices(job, choices, qualified) ||
        (study->folder && !write_savings(study->folder, fleet)))
        return EXIT_ERROR;
    Page *page = fleet_page(ctx, fleet, &job->export, replays_of_choice, study_charts(study));
    return deliver(job, page, fleet_json(fleet), qualified == fleet->count);
}

static ExitStatus tune_each(TuneJob *job, Shard shard)
{
    Study *study = &job->study;
    Fleet fleet;
    if (!fleet_plan(study->ctx, &job->inputs, job->scenario, &job->request, shard, &fleet) ||
        !study_start(study, job->scenario, &job->inputs.files))
        return EXIT_ERROR;
    bool ok = fleet_run(study->ctx, &study->executor, &fleet);
    study_stop(study);
    ExitStatus status = ok ? answer_fleet(job, &fleet) : EXIT_ERROR;
    fleet_free(&fleet);
    return status;
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    TuneJob job = {.study = {ctx, arguments}};
    Shard shard;
    if (!read_shard(ctx, arguments, &shard) ||
        !simulate_load(ctx, arguments, &arguments->files, &job.inputs))
        return EXIT_ERROR;
    job.inputs.needs_closed_loop = true;
    job.scenario = scenario_build(ctx, &job.inputs);
    if (!job.scenario || !read_request(&job))
        return EXIT_ERROR;

    ExitStatus status =
        argument_given(arguments, "each") ? tune_each(&job, shard) : tune_together(&job);
    folder_discard(job.study.folder);
    return status;
}

const Command TUNE_COMMAND = {
    .name = "tune",
    .usage = "FILE... [--require 'SCORE<=VALUE']... [--search KEY]... [--each] [-o DIR]",
    .summary = "find the cheapest configuration that meets the requirements",
    .description =
        "Searches the setpoint, minReplicas and the scale-down rules for the lowest cost, changing "
        "at most three settings. The answer is no more overloaded than today on the whole trace, "
        "on a held-out part, at other timings, with 20% more load and with slower pods. With -o it "
        "writes tuned.patch, a change to your own files for `git apply`, and tuned.yaml; --write "
        "makes the change at once. Ctrl-C gives the best so far. Exits 1 "
        "when nothing qualifies.",
    .examples = "# Cheaper, with no more overload or flapping than today\n"
                "hpasim tune web.yaml --trace load.csv --capacity 120 -o out\n"
                "# Half the flapping, at the least cost\n"
                "hpasim tune scenario.yaml --answer calmer --write\n"
                "# The size of the pods, together with the target\n"
                "hpasim tune scenario.yaml --search requests\n"
                "# Only the scale-down rules, for at most five minutes of overload\n"
                "hpasim tune scenario.yaml --search behavior.scaleDown --require "
                "'overloaded_seconds<=5m'\n"
                "# As safe as 9,000 pod-hours can buy\n"
                "hpasim tune scenario.yaml --minimize overloaded_seconds --require "
                "'pod_hours<=9000'\n"
                "# The second of eight shares of a fleet\n"
                "hpasim tune fleet.yaml --each --shard 2/8 --json\n",
    .options = {TUNE_OPTIONS, STUDY_OPTIONS, SCENARIO_OPTIONS, RESULT_OPTIONS, TRACE_OPTIONS,
                CHART_OPTIONS},
    .run = run,
};
