/* A tuning as tables, and on the terminal. */
#include "sim/base/format.h"
#include "sim/output/study/diff.h"
#include "sim/output/study/tune.h"

#include <math.h>

static const bool ALWAYS_SHOWN[SCORE_COUNT] = {
    [SCORE_POD_HOURS] = true,           [SCORE_COST] = true,
    [SCORE_PEAK_REPLICAS] = true,       [SCORE_OVERLOADED_SECONDS] = true,
    [SCORE_UNSERVED_SHARE] = true,      [SCORE_LONGEST_OVERLOAD_SECONDS] = true,
    [SCORE_REVERSALS] = true,           [SCORE_LONGEST_WAIT_SECONDS] = true,
    [SCORE_P99_LATENCY_SECONDS] = true, [SCORE_NODE_HOURS] = true,
    [SCORE_CLUSTER_COST] = true,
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
    bool is_named = score == tuning->goal.aim;
    for (size_t i = 0; i < tuning->goal.limit_count; i++)
        is_named |= tuning->goal.limits[i].expectation.score == score;
    return (is_named || ALWAYS_SHOWN[score]) && !isnan(tuning->baseline.totals.of[score]);
}

Table tune_scores_table(Arena *arena, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    Table table = table_new(arena);
    table_add_column(&table, "whole trace", 'l');
    table_add_column(&table, "baseline", 'r');
    table_add_column(&table, tuning->qualifies ? "tuned" : "nearest miss", 'r');
    table_add_column(&table, "change", 'r');
    for (Score score = 0; score < SCORE_COUNT; score++) {
        if (!is_shown(tuning, score))
            continue;
        Cell change = change_cell(arena, choice, baseline, score);
        cells_add(&table.cells, score_heading(score), STYLE_PLAIN);
        cells_add(&table.cells, score_format(arena, score, baseline->totals.of[score]),
                  STYLE_PLAIN);
        cells_add(&table.cells, score_format(arena, score, choice->totals.of[score]), STYLE_BOLD);
        cells_add(&table.cells, change.text, change.style);
    }
    return table;
}

Table tune_checks_table(Arena *arena, const Tuning *tuning)
{
    const Score scores[] = {tuning->cost, tuning->risk, SCORE_REVERSALS};
    size_t count = LENGTH(scores) - (tuning->risk == SCORE_REVERSALS);
    Table table = table_new(arena);
    table_add_column(&table, "baseline -> tuned", 'l');
    for (size_t i = 0; i < count; i++)
        table_add_column(&table, score_heading(scores[i]), 'r');
    table_add_column(&table, "limits", 'l');
    for (size_t row = 0; row < LENGTH(CHECKS); row++) {
        Condition condition = CHECKS[row].condition;
        if (condition >= SEARCHED_PART && !tuning_has_holdout(tuning))
            continue;
        Scores before = measurement_totals(&tuning->baseline, condition);
        Scores after = measurement_totals(&tuning->choice, condition);
        cells_add(&table.cells, CHECKS[row].name, STYLE_PLAIN);
        for (size_t i = 0; i < count; i++)
            cells_add(&table.cells,
                      arena_printf(arena, "%s -> %s",
                                   score_format(arena, scores[i], before.of[scores[i]]),
                                   score_format(arena, scores[i], after.of[scores[i]])),
                      STYLE_PLAIN);
        bool holds = tuning_holds(tuning, &tuning->choice, condition);
        cells_add(&table.cells, holds ? "hold" : "FAIL", holds ? STYLE_GOOD : STYLE_BAD);
    }
    return table;
}

Table tune_frontier_table(Arena *arena, const Tuning *tuning)
{
    const Score scores[] = {tuning->cost, tuning->risk, SCORE_REVERSALS};
    size_t count = LENGTH(scores) - (tuning->risk == SCORE_REVERSALS);
    Table table = table_new(arena);
    for (size_t i = 0; i < count; i++)
        table_add_column(&table, score_heading(scores[i]), 'r');
    table_add_column(&table, "limits", 'l');
    table_add_column(&table, "settings", 'l');
    for (size_t row = 0; row < tuning->frontier.count; row++) {
        const Measurement *point = &tuning->frontier.items[row];
        Style style = point->results == tuning->choice.results ? STYLE_BOLD : STYLE_PLAIN;
        for (size_t i = 0; i < count; i++)
            cells_add(&table.cells, score_format(arena, scores[i], point->totals.of[scores[i]]),
                      style);
        cells_add(&table.cells, tuning_holds(tuning, point, AS_GIVEN) ? "hold" : "fail", style);
        cells_add(&table.cells, short_label(arena, &point->variant), style);
    }
    return table;
}

static void print_table(const Terminal *terminal, Table table)
{
    terminal_print(terminal, STYLE_PLAIN, "\n");
    table_print(terminal, &table);
}

void tune_print(const Terminal *terminal, const Tuning *tuning, const Export *export)
{
    Arena *arena = terminal->arena;
    const Scenario *scenario = tuning->baseline.outline;
    terminal_print(terminal, STYLE_BOLD, "Tuning of %s over %s\n\n", subject_of(arena, scenario),
                   format_time_span(arena, (double)(scenario->duration - scenario->warmup)));
    terminal_wrap(terminal, "", tune_conclusion(arena, tuning));
    if (export->revisions.count > 0) {
        terminal_print(terminal, STYLE_PLAIN, "\n");
        diff_print(terminal, export);
    }
    if (tune_elsewhere(arena, export))
        terminal_wrap(terminal, "", tune_elsewhere(arena, export));
    print_table(terminal, tune_scores_table(arena, tuning));
    if (tuning->qualifies)
        print_table(terminal, tune_checks_table(arena, tuning));
    list_print(terminal, "Take care", tune_cautions(arena, tuning));
    list_print(terminal, "Notes", tune_notes(arena, tuning));
}
