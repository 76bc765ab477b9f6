/* What more or less risk would cost: a tuning's frontier as a control, a picture and a table. */
#include "sim/output/chart/scores.h"
#include "sim/output/views/tune.h"

/* Null for a point that is only on the frontier. */
static const char *role_of(const Tuning *tuning, const Measurement *point)
{
    if (point->variant.setting_count == 0)
        return "today";
    if (point->results == tuning->choice.results)
        return tuning->qualifies ? "tuned" : "nearest miss";
    for (AnswerKind answer = 0; answer < ANSWER_COUNT; answer++)
        if (tuning->answers[answer] && point->results == tuning->answers[answer]->results)
            return tune_answer_name(tuning, answer);
    return NULL;
}

static Cell verdict_on(Arena *arena, const Tuning *tuning, const Measurement *point)
{
    Breach breach = tuning_first_breach(tuning, point);
    if (breach.exists)
        return (Cell){
            arena_printf(arena, "It fails a check: %s.", tune_breach(arena, tuning, breach)),
            STYLE_BAD};
    return point->variant.setting_count == 0 ? (Cell){0}
                                             : (Cell){"It holds every check.", STYLE_GOOD};
}

/* The cost stands in for a name, since the points differ in several settings. */
static const char *label_of(Arena *arena, const Tuning *tuning, const Measurement *point)
{
    const char *role = role_of(tuning, point);
    return role ? role
                : change_text(arena, tuning->cost, point->totals.of[tuning->cost],
                              tuning->baseline.totals.of[tuning->cost]);
}

static void add_what_if(Page *page, const Tuning *tuning, const Replays *replays)
{
    Arena *arena = page_arena(page);
    Review review = tune_review(tuning, replays);
    size_t count = replays->count, *places = ARENA_ARRAY(arena, size_t, count);
    PageControl control = {"Along the frontier, by cost:",
                           {ARENA_ARRAY(arena, const char *, count), count}};
    WhatIf what_if = {0};
    for (size_t turn = 0; turn < count; turn++) {
        size_t i = turn < replays->featured ? replays->featured - 1 - turn : turn;
        const Measurement *point = replays->items[i].measurement;
        for (size_t k = 0; k < count; k++) {
            double more = point->totals.of[tuning->cost] -
                          replays->items[k].measurement->totals.of[tuning->cost];
            places[i] += more > 0 || (!(more < 0) && k < i);
        }
        control.values.items[places[i]] = label_of(arena, tuning, point);
        PageChoice choice = {&places[i], review_part(page, &review, &replays->items[i],
                                                     verdict_on(arena, tuning, point))};
        LIST_ADD(arena, what_if.choices, choice);
    }
    LIST_ADD(arena, what_if.controls, control);
    section_what_if(page, what_if, count);
}

static const char *finding(Arena *arena, const Tuning *tuning)
{
    if (!tuning->qualifies)
        return "No candidate meets the requirements";
    if (tuning->choice.variant.setting_count == 0)
        return "No candidate within the limits clearly beats the baseline";
    Review review = tune_review(tuning, NULL);
    return arena_printf(arena, "Tuned against the baseline: %s",
                        review_changes(arena, &review, &tuning->choice));
}

static PlotDot dot_of(Arena *arena, const Tuning *tuning, const Measurement *point,
                      const char *role)
{
    return (PlotDot){point->totals.of[tuning->cost], point->totals.of[tuning->risk],
                     point->variant.setting_count ? short_label(arena, &point->variant) : NULL,
                     .role = role, .brief = label_of(arena, tuning, point)};
}

static void draw_tradeoff(Page *page, const Tuning *tuning, const char *role)
{
    Arena *arena = page_arena(page);
    LIST(PlotDot) dots = {0};
    LIST_ADD(arena, dots, dot_of(arena, tuning, &tuning->baseline, "baseline"));
    if (tuning->choice.variant.setting_count > 0)
        LIST_ADD(arena, dots, dot_of(arena, tuning, &tuning->choice, role));
    size_t choice = dots.count - 1;
    for (size_t i = 0; i < tuning->frontier.count; i++) {
        const Measurement *point = &tuning->frontier.items[i];
        bool is_choice = point->results == tuning->choice.results;
        if (!is_choice)
            LIST_ADD(arena, dots, dot_of(arena, tuning, point, NULL));
        dots.items[is_choice ? choice : dots.count - 1].on_front = true;
    }
    page_chart(page, "tradeoff",
               chart_tradeoff((PlotHeading){finding(arena, tuning)}, tuning->cost, tuning->risk,
                              dots.items, dots.count));
}

static Table frontier_table(Arena *arena, const Tuning *tuning)
{
    const Score scores[] = {tuning->cost, tuning->risk, SCORE_REVERSALS};
    size_t count = LENGTH(scores) - (tuning->risk == SCORE_REVERSALS);
    Table table = table_new(arena, "lr", (const char *[]){"Settings", "Change in cost"});
    table.sorts = true;
    for (size_t i = 0; i < count; i++)
        table_add_heading(&table, cell_of_score_name(scores[i]), 'r');
    table_add_column(&table, "Checks", 'l');
    for (size_t row = 0; row < tuning->frontier.count; row++) {
        const Measurement *point = &tuning->frontier.items[row];
        Style style = point->results == tuning->choice.results ? STYLE_BOLD : STYLE_PLAIN;
        bool fails = tuning_first_breach(tuning, point).exists;
        table_add(&table, short_label(arena, &point->variant), style);
        table_add_cell(&table, change_cell(arena, point, &tuning->baseline, tuning->cost));
        for (size_t i = 0; i < count; i++)
            table_add_cell(&table,
                           cell_of_score(arena, scores[i], point->totals.of[scores[i]], style));
        table_add(&table, fails ? "fail" : "hold", fails ? STYLE_BAD : STYLE_GOOD);
    }
    return table;
}

void tune_add_frontier(Page *page, const Tuning *tuning, const Replays *replays)
{
    Arena *arena = page_arena(page);
    const char *labels[] = {"baseline", tuning->qualifies ? "tuned" : "nearest miss"};
    if (replays->count > 0)
        add_what_if(page, tuning, replays);
    page_section(page, "Over time");
    add_timelines(page, finding(arena, tuning), replays, labels);
    page_detail_section(page, "What more or less risk would cost", IN_REPORT);
    if (page_draws(page))
        draw_tradeoff(page, tuning, labels[1]);
    page_table(page, frontier_table(arena, tuning));
}
