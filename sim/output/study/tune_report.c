/* The files of a tuning: tuned.yaml, the report and its charts. */
#include "sim/output/chart/scores.h"
#include "sim/output/study/diff.h"
#include "sim/output/study/tune.h"

#include <unistd.h>

static const char TUNED[] = "tuned.yaml";

bool tune_write_yaml(Context *ctx, Folder *folder, const Export *export)
{
    if (!export->yaml || !*export->yaml) {
        const char *path = folder_path(folder, TUNED);
        if (access(path, F_OK) == 0)
            warn(ctx, "stale-result", (Origin){.file = path},
                 "this is left from an earlier run, and is not what this one found; do not apply "
                 "it");
        return true;
    }
    FILE *file = folder_create(folder, TUNED);
    if (file)
        fputs(export->yaml, file);
    return file != NULL;
}

static const char *finding(Arena *arena, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    if (!tuning->qualifies)
        return "No candidate meets the requirements";
    if (choice->variant.setting_count == 0)
        return "No candidate within the limits clearly beats the baseline";
    return arena_printf(
        arena, "Tuned against the baseline: %s %s, %s %s", score_heading(tuning->cost),
        change_cell(arena, choice, baseline, tuning->cost).text, score_heading(tuning->risk),
        change_cell(arena, choice, baseline, tuning->risk).text);
}

static PlotDot dot_of(const Tuning *tuning, const Measurement *measurement, const char *role)
{
    return (PlotDot){measurement->totals.of[tuning->cost], measurement->totals.of[tuning->risk],
                     .role = role};
}

static void draw_tradeoff(Arena *arena, Page *page, const Tuning *tuning, const char *role)
{
    LIST(PlotDot) dots = {0};
    LIST_ADD(arena, dots, dot_of(tuning, &tuning->baseline, "baseline"));
    if (tuning->choice.variant.setting_count > 0)
        LIST_ADD(arena, dots, dot_of(tuning, &tuning->choice, role));
    size_t choice = dots.count - 1;
    for (size_t i = 0; i < tuning->frontier.count; i++) {
        const Measurement *point = &tuning->frontier.items[i];
        bool is_choice = point->results == tuning->choice.results;
        if (!is_choice)
            LIST_ADD(arena, dots, dot_of(tuning, point, NULL));
        dots.items[is_choice ? choice : dots.count - 1].on_front = true;
    }
    page_chart(page, "tradeoff",
               chart_tradeoff((PlotHeading){finding(arena, tuning)}, tuning->cost, tuning->risk,
                              dots.items, dots.count));
}

static void add_table(Page *page, Table table)
{
    table_to_page(page, &table);
}

static void add_charts(Context *ctx, Page *page, const Tuning *tuning, ChartWindow window)
{
    Arena *arena = &ctx->arena;
    const Measurement *variants[] = {&tuning->baseline, &tuning->choice};
    const char *labels[] = {"baseline", tuning->qualifies ? "tuned" : "nearest miss"};
    if (page_draws(page)) {
        page_section(page, "Over time");
        page_timelines(ctx, page, finding(arena, tuning), variants, labels,
                       tuning->choice.variant.setting_count > 0 ? 2 : 1, window);
    }
    page_detail_section(page, "What more or less risk would cost");
    if (page_draws(page))
        draw_tradeoff(arena, page, tuning, labels[1]);
    add_table(page, tune_frontier_table(arena, tuning));
}

bool tune_write(Context *ctx, Folder *folder, const Tuning *tuning, const Export *export,
                const ChartOptions *options, const char *command_line)
{
    Arena *arena = &ctx->arena;
    if (!tune_write_yaml(ctx, folder, export))
        return false;
    Page *page =
        page_new(ctx, folder, options,
                 arena_printf(arena, "Tuning of %s", subject_of(arena, tuning->baseline.outline)));
    Words cautions = tune_cautions(arena, tuning);
    Style style = cautions.count > 0 ? STYLE_WARN : STYLE_GOOD;
    page_conclusion(page, tuning->qualifies ? style : STYLE_BAD, tune_conclusion(arena, tuning));
    page_section(page, "Scores");
    add_table(page, tune_scores_table(arena, tuning));
    tune_page_change(arena, page, export);
    page_section(page, "How far to trust it");
    if (tuning->qualifies)
        add_table(page, tune_checks_table(arena, tuning));
    Words notes = tune_notes(arena, tuning);
    for (size_t i = 0; i < notes.count; i++)
        LIST_ADD(arena, cautions, notes.items[i]);
    page_list(page, cautions.items, cautions.count);
    add_charts(ctx, page, tuning, options->window);
    page_closing(page, command_line);
    return page_write(page) &&
           write_summary_json(folder, json_with_diagnostics(tune_json(tuning), ctx));
}

void tune_page_change(Arena *arena, Page *page, const Export *export)
{
    const char *elsewhere = tune_elsewhere(arena, export);
    if (export->revisions.count > 0 || elsewhere)
        page_section(page, "The change");
    if (export->revisions.count > 0)
        page_code(page, "diff", diff_text(arena, export));
    if (elsewhere)
        page_paragraph(page, elsewhere);
}
