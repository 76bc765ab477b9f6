#include "sim/cli/commands.h"

#include "sim/base/text.h"
#include "sim/cli/chart_options.h"
#include "sim/cli/print.h"
#include "sim/cli/simulate.h"
#include "sim/cli/study.h"
#include "sim/cli/trace_options.h"
#include "sim/output/views/compare.h"
#include "sim/study/compare/rival.h"

static const Option COMPARE_OPTIONS[] = {
    {"vary", "KEY=A,B,C",
     "try each value of a key, or of a range such as 40%..80%:5%; several --vary multiply",
     .repeats = true},
    {"vs", "FILE...", "another variant: these files in the place of their counterparts",
     .repeats = true},
    {"risk", "SCORE", "the score to set against cost (default: overloaded_seconds)"},
    {0},
};

static bool add_side(Context *ctx, Sweep *sweep, SweepSide side, Words *files)
{
    side.inputs.needs_closed_loop = true;
    side.scenario = scenario_build(ctx, &side.inputs);
    for (size_t i = 0; i < side.inputs.files.count; i++)
        LIST_ADD(&ctx->arena, *files, side.inputs.files.items[i]);
    LIST_ADD(&ctx->arena, sweep->sides, side);
    return side.scenario != NULL;
}

static const char *name_of(Arena *arena, const Words *paths)
{
    return text_join(arena, paths->items, paths->count, ", ");
}

/* `files` collects every path that is read. */
static bool read_sides(Context *ctx, const Arguments *arguments, Sweep *sweep, Words *files)
{
    SweepSide side = {0};
    if (!simulate_load(ctx, arguments, &arguments->files, &side.inputs))
        return false;
    if (argument_given(arguments, "vs"))
        side.name = name_of(&ctx->arena, &side.inputs.shared->files);
    if (!add_side(ctx, sweep, side, files))
        return false;
    for (size_t i = 0; i < arguments->given.count; i++) {
        const Argument *argument = &arguments->given.items[i];
        if (!text_equal(argument->option->name, "vs"))
            continue;
        side = (SweepSide){name_of(&ctx->arena, &argument->files)};
        if (!rival_load(ctx, &sweep->sides.items[0].inputs, &argument->files, &side.inputs) ||
            !simulate_apply(ctx, arguments, &side.inputs) || !add_side(ctx, sweep, side, files))
            return false;
    }
    return true;
}

static bool read_question(Context *ctx, const Arguments *arguments, Sweep *sweep, Words *files)
{
    Words varied = argument_values(&ctx->arena, arguments, "vary");
    if (varied.count == 0 && !argument_given(arguments, "vs"))
        return fail(ctx, NOWHERE,
                    "there is nothing to compare; add --vary setpoint=50%%,60%%,70%% or --vs FILE");
    for (size_t i = 0; i < varied.count; i++) {
        Axis axis;
        if (!study_read_axis(ctx, "vary", varied.items[i], &axis))
            return false;
        LIST_ADD(&ctx->arena, sweep->axes, axis);
    }
    const char *risk = argument_value(arguments, "risk");
    sweep->risk = SCORE_COUNT;
    return (!risk ||
            score_find(ctx, risk, false, argument_origin(&ctx->arena, "risk"), &sweep->risk)) &&
           read_sides(ctx, arguments, sweep, files);
}

static bool answer(const Study *study, const Sweep *sweep)
{
    if (study->folder) {
        FILE *csv = folder_create(study->folder, "compare.csv");
        if (!csv)
            return false;
        compare_write_csv(csv, sweep);
    }
    Replays replays = study->folder
                          ? replays_of_sweep(&study->ctx->arena, sweep, study_draws(study))
                          : (Replays){0};
    Page *page = compare_page(study->ctx, sweep, &replays, study_charts(study));
    replays_free(&replays);
    return study_answer(study, page, wants_json(study->arguments) ? compare_json(sweep) : NULL);
}

static ExitStatus run(Context *ctx, const Arguments *arguments)
{
    Study study = {ctx, arguments};
    Sweep sweep = {0};
    Words files = {0};
    if (!read_question(ctx, arguments, &sweep, &files) || !sweep_plan(ctx, &sweep) ||
        !study_start(&study, sweep.baseline.outline, &files))
        return EXIT_ERROR;
    bool ok = sweep_run(ctx, &study.executor, &sweep);
    study_stop(&study);
    ok = ok && answer(&study, &sweep);
    folder_discard(study.folder);
    return ok ? EXIT_DONE : EXIT_ERROR;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .usage = "FILE... [--vary KEY=A,B,C]... [--vs FILE...]... [-o DIR]",
    .summary = "run variants on the same load, and set cost against risk",
    .description =
        "Runs each variant on the same load, and shows how it differs from the baseline: the files "
        "as given. KEY is whatever --set takes. Files after --vs may be in another dialect, and "
        "need hold only what differs. The options apply to every variant.",
    .examples = "# Nine setpoints\n"
                "hpasim compare web.yaml --trace load.csv --capacity 120 --vary "
                "setpoint=40%..80%:5%\n"
                "# A grid of two keys, with heat maps\n"
                "hpasim compare scenario.yaml --vary setpoint=50%,60%,70% \\\n"
                "    --vary behavior.scaleDown.stabilizationWindowSeconds=60,300,900 -o out\n"
                "# Today's HPA against a proposed one\n"
                "hpasim compare scenario.yaml --vs proposed.yaml\n",
    .options = {COMPARE_OPTIONS, STUDY_OPTIONS, SCENARIO_OPTIONS, RESULT_OPTIONS, TRACE_OPTIONS,
                CHART_OPTIONS},
    .run = run,
};
