/* A tuning as a page. */
#include "sim/output/views/tune.h"
#include "sim/output/views/diff.h"
#include "sim/output/views/sections.h"

#include <math.h>

static const bool ALWAYS_SHOWN[SCORE_COUNT] = {
    [SCORE_POD_HOURS] = true,           [SCORE_COST] = true,
    [SCORE_PEAK_REPLICAS] = true,       [SCORE_OVERLOADED_SECONDS] = true,
    [SCORE_UNSERVED_SHARE] = true,      [SCORE_LONGEST_OVERLOAD_SECONDS] = true,
    [SCORE_REVERSALS] = true,           [SCORE_LONGEST_WAIT_SECONDS] = true,
    [SCORE_P99_LATENCY_SECONDS] = true, [SCORE_NODE_HOURS] = true,
    [SCORE_CLUSTER_COST] = true,        [SCORE_CORE_HOURS] = true,
    [SCORE_IDLE_CORE_HOURS] = true,     [SCORE_EVICTIONS] = true,
    [SCORE_PENDING_POD_SECONDS] = true,
};

static const struct {
    Condition condition;
    const char *name;
} CHECKS[] = {
    {SEARCHED_PART, "searched part"},  {HELD_OUT_PART, "held-out part"},
    {MORE_LOAD, "20% more load"},      {SLOW_START, "pods start half as fast"},
    {SECOND_PHASE, "syncs 1/3 later"}, {THIRD_PHASE, "syncs 2/3 later"},
};

static bool is_shown(const Tuning *tuning, Score score)
{
    bool is_named = score == tuning->goal.aim || score == tuning->cost;
    for (size_t i = 0; i < tuning->goal.limit_count; i++)
        is_named |= tuning->goal.limits[i].expectation.score == score;
    return (is_named || ALWAYS_SHOWN[score]) && !isnan(tuning->baseline.totals.of[score]);
}

static Table scores_table(Arena *arena, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    Table table = table_new(arena, "", NULL);
    table_add_column(&table, "Whole trace", 'l');
    table_add_column(&table, "Baseline", 'r');
    bool differs = choice->variant.setting_count > 0;
    if (differs) {
        table_add_column(&table, tuning->qualifies ? "Tuned" : "Nearest miss", 'r');
        table_add_column(&table, "Change", 'r');
    }
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!is_shown(tuning, score))
            continue;
        Cell change = change_cell(arena, choice, baseline, score);
        table_add_cell(&table, cell_of_score_name(score));
        table_add(&table, score_format(arena, score, baseline->totals.of[score]), STYLE_PLAIN);
        if (!differs)
            continue;
        table_add(&table, score_format(arena, score, choice->totals.of[score]), STYLE_BOLD);
        table_add(&table, change.text, change.style);
    }
    return table;
}

/* A required share or mean is about the whole trace, so on a part it has no verdict. */
static Cell verdict_cell(Arena *arena, const Tuning *tuning, Condition condition)
{
    if (tuning_breach(tuning, &tuning->choice, condition).exists)
        return (Cell){"FAIL", STYLE_BAD};
    if (tune_eased_requirements(arena, tuning, condition).count > 0)
        return (Cell){"no worse than today", STYLE_WARN};
    for (size_t i = 0; i < tuning->goal.limit_count; i++)
        if (limit_subject(&tuning->goal.limits[i]) == SCORE_OVERLOADED_SECONDS &&
            limit_applies(&tuning->goal.limits[i], condition))
            return (Cell){"hold", STYLE_GOOD};
    return (Cell){"none on overload", STYLE_DIM};
}

static Table checks_table(Arena *arena, const Tuning *tuning)
{
    const Score scores[] = {tuning->cost, tuning->risk, SCORE_REVERSALS};
    size_t count = LENGTH(scores) - (tuning->risk == SCORE_REVERSALS);
    Table table = table_new(arena, "", NULL);
    table_add_column(&table, "Baseline -> tuned", 'l');
    for (size_t i = 0; i < count; i++)
        table_add_heading(&table, cell_of_score_name(scores[i]), 'r');
    table_add_column(&table, "Limits", 'l');
    for (size_t row = 0; row < LENGTH(CHECKS); row++) {
        Condition condition = CHECKS[row].condition;
        if (condition >= SEARCHED_PART && !tuning_has_holdout(tuning))
            continue;
        Scores before = measurement_totals(&tuning->baseline, condition);
        Scores after = measurement_totals(&tuning->choice, condition);
        table_add(&table, CHECKS[row].name, STYLE_PLAIN);
        for (size_t i = 0; i < count; i++)
            table_add(&table,
                      arena_printf(arena, "%s -> %s",
                                   score_format(arena, scores[i], before.of[scores[i]]),
                                   score_format(arena, scores[i], after.of[scores[i]])),
                      STYLE_PLAIN);
        Cell verdict = verdict_cell(arena, tuning, condition);
        table_add(&table, verdict.text, verdict.style);
    }
    return table;
}

static void section_trust(Page *page, const Tuning *tuning)
{
    Arena *arena = page_arena(page);
    page_section(page, "How far to trust it");
    page_table(page, checks_table(arena, tuning));
    page_note(
        page,
        arena_printf(
            arena,
            "On the whole trace each limit holds exactly. On these checks, a figure within %d%% of "
            "its limit is a tie, and so is %ds more at another timing.",
            ALLOWANCE_PERCENT, TIMING_ALLOWANCE_SECONDS));
}

static void section_contributions(Page *page, const Tuning *tuning)
{
    Arena *arena = page_arena(page);
    Words sentences = {0};
    for (size_t i = 0; i < tuning->contributions.count; i++)
        LIST_ADD(arena, sentences,
                 tune_contribution(arena, tuning, &tuning->contributions.items[i]));
    page_section(page, "What each setting buys");
    page_list(page, sentences);
    if (sentences.count > 1)
        page_note(page,
                  "Each is weighed with the others in place, so the figures need not add up.");
}

static void section_bounds(Page *page, const Tuning *tuning)
{
    Arena *arena = page_arena(page);
    Words sentences = {0};
    for (size_t i = 0; i < tuning->bounds.count; i++)
        LIST_ADD(arena, sentences, tune_bound(arena, tuning, &tuning->bounds.items[i]));
    page_section(page, tuning->choice.variant.setting_count > 0 ? "What the limits cost"
                                                                : "What stood in the way");
    page_list(page, sentences);
}

const char *tune_answer_name(const Tuning *tuning, AnswerKind answer)
{
    bool is_lowest = answer == ANSWER_CHEAPEST && tuning->goal.aim != tuning->cost;
    return is_lowest ? "best" : ANSWER_NAMES[answer];
}

static void section_alternatives(Page *page, const Tuning *tuning)
{
    Arena *arena = page_arena(page);
    const Measurement *const *answers = tuning->answers;
    const Score scores[] = {SCORE_OVERLOADED_SECONDS, SCORE_REVERSALS};
    if (!answers[ANSWER_CALMER] && !answers[ANSWER_SAFER])
        return;
    Table table = table_new(arena, "", NULL);
    table_add_column(&table, "Answer", 'l');
    table_add_column(&table, tuning->cost == SCORE_POD_HOURS ? "Pod-hours a month" : "Cost a month",
                     'r');
    table_add_column(&table, "Change", 'r');
    for (size_t i = 0; i < LENGTH(scores); i++)
        table_add_heading(&table, cell_of_score_name(scores[i]), 'r');
    table_add_column(&table, "Settings", 'l');
    for (AnswerKind row = 0; row < ANSWER_COUNT; row++) {
        if (!answers[row])
            continue;
        const double *own = answers[row]->totals.of;
        Cell change = change_cell(arena, answers[row], &tuning->baseline, tuning->cost);
        table_add(&table, tune_answer_name(tuning, row),
                  row == tuning->given ? STYLE_BOLD : STYLE_PLAIN);
        table_add(&table,
                  score_format(arena, tuning->cost,
                               totals_per_month(tuning->baseline.outline, own[tuning->cost])),
                  STYLE_PLAIN);
        table_add(&table, change.text, change.style);
        for (size_t i = 0; i < LENGTH(scores); i++)
            table_add(&table, score_format(arena, scores[i], own[scores[i]]), STYLE_PLAIN);
        table_add(&table, short_label(arena, &answers[row]->variant), STYLE_PLAIN);
    }
    page_section(page, "Other answers that hold every check");
    page_table(page, table);
    bool is_safer_under_stress =
        answers[ANSWER_SAFER] && answers[ANSWER_CHEAPEST]->totals.of[SCORE_OVERLOADED_SECONDS] == 0;
    page_note(page, arena_printf(arena, "%sTo take one, give its name to --answer.",
                                 is_safer_under_stress
                                     ? "The safer one is overloaded less with 20% more load. "
                                     : ""));
}

void section_change(Page *page, const Export *export, Media media, bool is_saved)
{
    page_section(page, "The change");
    page_show(page, media);
    const Patch *patch = &export->patch;
    bool is_whole = *patch->diff && patch->left_out.count == 0 && patch->commands.count == 0;
    page_code(page, "diff",
              is_whole ? patch->diff : diff_text(page_arena(page), export, "tuned.yaml"));
    page_code(page, "sh", lines_text(page_arena(page), patch->commands));
    page_show(page, EVERYWHERE);
    page_paragraph(page, tune_unpatched(page_arena(page), export));
    if (is_saved)
        page_paragraph(page, tune_elsewhere(page_arena(page), export));
}

Review tune_review(const Tuning *tuning, const Replays *replays)
{
    return (Review){&tuning->baseline, tuning->cost, tuning->risk, &tuning->backchecks, replays};
}

void tune_add_evidence(Page *page, const Tuning *tuning)
{
    Arena *arena = page_arena(page);
    section_contributions(page, tuning);
    if (tuning->qualifies && tuning->choice.variant.setting_count > 0)
        section_trust(page, tuning);
    page_section(page, "Take care");
    page_list(page, tune_cautions(arena, tuning));
    page_section(page, "Room for a sudden rise");
    page_list(page, tune_headroom(arena, tuning));
    section_alternatives(page, tuning);
    section_bounds(page, tuning);
}

Page *tune_page(Context *ctx, const Tuning *tuning, const Export *export, const Replays *replays,
                const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    Page *page = page_new(ctx, title_of(arena, "Tuning", tuning->baseline.outline), charts);
    Review review = tune_review(tuning, replays);
    Style style =
        tune_cautions(arena, tuning).count > 0 || tune_starves(tuning) ? STYLE_WARN : STYLE_GOOD;
    page_conclusion(page, tuning->qualifies ? style : STYLE_BAD, tune_conclusion(arena, tuning));
    review_figures(page, &review, tuning->qualifies ? &tuning->choice : &tuning->baseline);
    review_trust_figure(page, &review);
    add_scaled_loads(page, tuning->baseline.outline);
    section_change(page, export, EVERYWHERE, charts != NULL);
    page_section(page, "Scores");
    page_table(page, scores_table(arena, tuning));
    tune_add_evidence(page, tuning);
    tune_add_frontier(page, tuning, replays);
    page_section(page, "Notes");
    page_list(page, tune_notes(arena, tuning));
    return page;
}
