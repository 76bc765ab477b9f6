/* A comparison in words and as a table. */
#include "sim/output/views/compare.h"
#include "sim/base/format.h"
#include "sim/output/views/sections.h"

#include <math.h>

enum { MOST_PRINTED = 60, MOST_IN_REPORT = 100, MOST_DESCRIBED = 5 };

typedef struct {
    Score score;
    bool shows_change;
} ScoreColumn;

typedef LIST(ScoreColumn) ScoreColumns;

/* Shown where they apply and the variants differ in them. */
static const Score EXTRA_SCORES[] = {
    SCORE_NODE_HOURS,           SCORE_PENDING_POD_SECONDS, SCORE_EVICTIONS,
    SCORE_LONGEST_WAIT_SECONDS, SCORE_ROLLOUT_SECONDS,     SCORE_SCALES_DURING_ANALYSIS,
    SCORE_P99_LATENCY_SECONDS,  SCORE_ALERT_SECONDS,
};

static const Measurement *safest(const Sweep *sweep)
{
    const Positions *front = &sweep->front;
    return front->count ? &sweep->variants[front->items[front->count - 1]] : NULL;
}

static size_t count_stranding(const Sweep *sweep)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->count; i++)
        count += measurement_strands_deploys(&sweep->variants[i], &sweep->baseline);
    return count;
}

static bool all_tie(const Sweep *sweep)
{
    for (const Measurement *one = sweep->variants; one < sweep->variants + sweep->count; one++)
        if (!measurements_tie(one, &sweep->baseline, sweep->cost) ||
            !measurements_tie(one, &sweep->baseline, sweep->risk))
            return false;
    return true;
}

static const char *conclusion(Arena *arena, const Sweep *sweep, const Review *review)
{
    const Measurement *baseline = &sweep->baseline, *winner = sweep_winner(sweep);
    if (sweep->count == 0)
        return "No variant was run to its end.";
    bool are_all_sound = count_stranding(sweep) == 0;
    if (are_all_sound && all_tie(sweep))
        return arena_printf(arena, "Every variant ties with the baseline in %s and %s.",
                            score_words(arena, sweep->cost), score_words(arena, sweep->risk));
    if (winner) {
        bool is_cheaper = winner->totals.of[sweep->cost] < baseline->totals.of[sweep->cost] &&
                          !measurements_tie(winner, baseline, sweep->cost);
        return arena_printf(
            arena, "%s is %s. It %s.%s", short_label(arena, &winner->variant),
            is_cheaper ? "the cheapest with no more risk" : "the safest with no more cost",
            review_effect(arena, review, winner), review_drawbacks(arena, review, winner));
    }

    const char *none = are_all_sound ? "No variant is cheaper or safer than the baseline."
                                     : "No variant is cheaper or safer than the baseline without "
                                       "leaving more deploys stuck or unfinished.";
    const Measurement *other = safest(sweep);
    if (!other)
        return none;
    bool is_safer = other->totals.of[sweep->risk] < baseline->totals.of[sweep->risk] &&
                    !measurements_tie(other, baseline, sweep->risk);
    other = is_safer ? other : &sweep->variants[sweep->front.items[0]];
    const char *verdict = "No variant beats the baseline on both cost and risk.";
    if (!is_safer && (other->totals.of[sweep->cost] >= baseline->totals.of[sweep->cost] ||
                      measurements_tie(other, baseline, sweep->cost)))
        return none;
    return arena_printf(arena, "%s The %s, %s, %s.", verdict, is_safer ? "safest" : "cheapest",
                        short_label(arena, &other->variant), review_effect(arena, review, other));
}

static void add_column(Arena *arena, ScoreColumns *columns, Score score, bool shows_change)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->items[i].score == score)
            return;
    LIST_ADD(arena, *columns, (ScoreColumn){score, shows_change});
}

static bool differs(const Sweep *sweep, Score score)
{
    double usual = sweep->baseline.totals.of[score];
    for (size_t i = 0; i < sweep->count; i++)
        if (!isnan(sweep->variants[i].totals.of[score]) &&
            sweep->variants[i].totals.of[score] != usual)
            return true;
    return false;
}

static ScoreColumns choose_columns(Arena *arena, const Sweep *sweep)
{
    ScoreColumns columns = {0};
    add_column(arena, &columns, sweep->cost, true);
    add_column(arena, &columns, SCORE_POD_HOURS, false);
    add_column(arena, &columns, sweep->risk, true);
    add_column(arena, &columns, SCORE_REVERSALS, true);
    size_t usual = columns.count;
    for (size_t i = 0; i < LENGTH(EXTRA_SCORES); i++)
        if (differs(sweep, EXTRA_SCORES[i]))
            add_column(arena, &columns, EXTRA_SCORES[i], false);
    if (columns.count == usual && sweep->axes.count < 2 && differs(sweep, SCORE_UNSERVED_SHARE))
        add_column(arena, &columns, SCORE_UNSERVED_SHARE, false);
    return columns;
}

/* The terminal has a mark before each row, and the report words after it. */
static Cell standing_of(const Sweep *sweep, const Measurement *row, bool is_on_front, bool in_words)
{
    if (measurement_strands_deploys(row, &sweep->baseline))
        return (Cell){in_words ? "! deploys unfinished" : "!", STYLE_BAD};
    if (!in_words)
        return (Cell){is_on_front ? "*" : NULL, STYLE_GOOD};
    return (Cell){row == sweep_winner(sweep) ? "* best"
                  : is_on_front              ? "* on the front"
                                             : NULL,
                  STYLE_GOOD};
}

static void add_row(Table *table, const Sweep *sweep, const ScoreColumns *columns, size_t index,
                    Media media)
{
    Arena *arena = table->arena;
    bool is_apart = index == SIZE_MAX, is_baseline = is_apart || index == sweep->unchanged;
    const Measurement *row = is_apart ? &sweep->baseline : &sweep->variants[index];
    Style style = is_baseline ? STYLE_BOLD : STYLE_PLAIN;
    bool is_on_front = is_apart ? sweep->is_baseline_on_front : sweep->is_on_front[index];
    if (media == ON_TERMINAL)
        table_add_cell(table, standing_of(sweep, row, is_on_front, false));
    if (sweep->sides.count > 1)
        table_add(table, row->variant.name, style);
    for (size_t i = 0; i < sweep->axes.count; i++)
        table_add(table, is_apart ? "as given" : short_value(arena, row->variant.settings[i].value),
                  style);
    for (size_t i = 0; i < columns->count; i++) {
        Score score = columns->items[i].score;
        table_add_cell(table, cell_of_score(arena, score, row->totals.of[score], style));
        Cell change = is_baseline ? cell_of_number(arena, i == 0 ? "baseline" : NULL, 0, STYLE_DIM)
                                  : change_cell(arena, row, &sweep->baseline, score);
        if (columns->items[i].shows_change)
            table_add_cell(table, change);
    }
    if (media != ON_TERMINAL)
        table_add_cell(table, standing_of(sweep, row, is_on_front, true));
}

static Table scores_table(Arena *arena, const Sweep *sweep, size_t most, Media media)
{
    Table table = table_new(arena, "", NULL);
    ScoreColumns columns = choose_columns(arena, sweep);
    table.sorts = true;
    if (media == ON_TERMINAL)
        table_add_column(&table, "", 'l');
    if (sweep->sides.count > 1)
        table_add_column(&table, "files", 'l');
    for (size_t i = 0; i < sweep->axes.count; i++)
        table_add_column(&table, short_key(arena, sweep->axes.items[i].key), 'l');
    for (size_t i = 0; i < columns.count; i++) {
        table_add_heading(&table, cell_of_score_name(columns.items[i].score), 'r');
        if (columns.items[i].shows_change)
            table_add_column(&table, "Change", 'r');
    }
    if (media != ON_TERMINAL)
        table_add_column(&table, "", 'l');

    bool shows_all = sweep->count <= most;
    if (!shows_all || sweep->unchanged == SIZE_MAX)
        add_row(&table, sweep, &columns, SIZE_MAX, media);
    Positions front = positions_thinned(arena, sweep->front, most);
    for (size_t i = 0; i < (shows_all ? sweep->count : front.count); i++)
        add_row(&table, sweep, &columns, shows_all ? i : front.items[i], media);
    return table;
}

static Words notes_on(Arena *arena, const Sweep *sweep, size_t most)
{
    const Measurement *baseline = &sweep->baseline;
    Words notes = {0};
    if (sweep->count < sweep->planned)
        LIST_ADD(arena, notes,
                 arena_printf(arena,
                              "Interrupted: these are the %zu of %zu variants that were done.",
                              sweep->count, sweep->planned));
    LIST_ADD(arena, notes,
             arena_printf(arena,
                          "* marks the Pareto front: no variant is lower in both %s and %s.%s",
                          score_words(arena, sweep->cost), score_words(arena, sweep->risk),
                          sweep->count > most ? " Only the front is listed; compare.csv (-o DIR) "
                                                "and --json have every variant."
                                              : ""));
    size_t stranding = count_stranding(sweep);
    if (stranding > 0)
        LIST_ADD(
            arena, notes,
            arena_printf(arena,
                         "! marks more deploys stuck or unfinished than in the baseline (%s). "
                         "The scores leave out the rest of those deploys, so such a variant is "
                         "never on the front or named best.",
                         format_count(arena, (double)stranding, "variant")));
    if (sweep->phases > 1)
        LIST_ADD(arena, notes,
                 arena_printf(arena,
                              "A tie is a difference no larger than the timing of the syncs alone "
                              "makes. Over three timings, the baseline's %s moves by %s.",
                              score_words(arena, sweep->risk),
                              score_format(arena, sweep->risk, baseline->spread.of[sweep->risk])));
    else
        LIST_ADD(arena, notes,
                 arena_printf(arena,
                              "Small differences may be luck in the timing of the syncs. Compare "
                              "%d variants or fewer to have ties marked.",
                              MOST_PHASED_VARIANTS));
    if (baseline->outline->workload_count > 1)
        LIST_ADD(
            arena, notes,
            "Hours, seconds and counts are summed over the workloads, and a share is the worst "
            "one's. compare.csv and --json have each workload.");
    backchecks_describe(arena, baseline->outline, &sweep->backchecks, &notes);
    return notes;
}

/* The variant that is the winner but for one key, which it has as today; or null. */
static const Measurement *winner_without(const Sweep *sweep, const Variant *winner, size_t key)
{
    const Variant *today = &sweep->variants[sweep->unchanged].variant;
    for (const Measurement *one = sweep->variants; one < sweep->variants + sweep->count; one++) {
        bool matches = one->variant.inputs == winner->inputs;
        for (size_t i = 0; i < sweep->axes.count; i++)
            matches &=
                one->variant.settings[i].value == (i == key ? today : winner)->settings[i].value;
        if (matches)
            return one;
    }
    return NULL;
}

/* Where the winner changes several keys, and the grid holds today's value of each. */
static void section_contributions(Page *page, const Sweep *sweep, const Review *review)
{
    Arena *arena = page_arena(page);
    const Measurement *winner = sweep_winner(sweep);
    Words sentences = {0};
    for (size_t i = 0; winner && sweep->unchanged != SIZE_MAX && i < sweep->axes.count; i++) {
        const Measurement *without = winner_without(sweep, &winner->variant, i);
        if (!without || without == winner)
            continue;
        double saving = without->totals.of[review->cost] - winner->totals.of[review->cost];
        Variant alone = {.settings = &winner->variant.settings[i], .setting_count = 1};
        LIST_ADD(arena, sentences,
                 arena_printf(arena, "%s %s %s, and takes %s from %s to %s.",
                              short_label(arena, &alone), saving >= 0 ? "saves" : "costs",
                              monthly_text(arena, winner->outline, review->cost, fabs(saving)),
                              score_words(arena, review->risk),
                              score_format(arena, review->risk, without->totals.of[review->risk]),
                              score_format(arena, review->risk, winner->totals.of[review->risk])));
    }
    page_section(page, "What each setting buys");
    if (sentences.count > 1)
        page_list(page, sentences);
}

Page *compare_page(Context *ctx, const Sweep *sweep, const Replays *replays,
                   const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    const Scenario *scenario = sweep->baseline.outline;
    const char *work = arena_printf(arena, "Comparison of %s",
                                    format_count(arena, (double)sweep->count, "variant"));
    Page *page = page_new(ctx, title_of(arena, work, scenario), charts);
    const Measurement *winner = sweep_winner(sweep);
    Review review = {&sweep->baseline, sweep->cost, sweep->risk, &sweep->backchecks, replays};
    page_conclusion(page, winner ? STYLE_GOOD : STYLE_PLAIN, conclusion(arena, sweep, &review));
    review_figures(page, &review, winner ? winner : &sweep->baseline);
    review_trust_figure(page, &review);
    add_scaled_loads(page, scenario);
    section_contributions(page, sweep, &review);
    if (sweep->count > 0 && replays->count > 0)
        compare_add_what_if(page, sweep, &review);
    page_section(page, "Scores");
    page_show(page, ON_TERMINAL);
    page_table(page, scores_table(arena, sweep, MOST_PRINTED, ON_TERMINAL));
    page_list(page, notes_on(arena, sweep, MOST_PRINTED));
    page_show(page, IN_REPORT);
    page_table(page, scores_table(arena, sweep, MOST_IN_REPORT, IN_REPORT));
    page_list(page, notes_on(arena, sweep, MOST_IN_REPORT));
    if (sweep->count > 0 && page_draws(page))
        compare_add_charts(page, sweep, &review);

    size_t indexes[MOST_DESCRIBED];
    for (size_t i = 0; i < MOST_DESCRIBED; i++)
        indexes[i] = i;
    section_configuration(page, scenario, indexes,
                          LESSER(scenario->workload_count, MOST_DESCRIBED));
    return page;
}
