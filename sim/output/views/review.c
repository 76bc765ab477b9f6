#include "sim/output/views/review.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/json.h"
#include "sim/output/views/diff.h"
#include "sim/output/views/sections.h"
#include "sim/scenario/reservation.h"
#include "sim/study/backtest/verdict.h"

#include <string.h>

/* The data past which variants, and a fleet's rows, have no timelines. */
enum { MOST_WHAT_IF_BYTES = 6000000, MOST_FLEET_BYTES = 11000000 };

/* The most YAML, and the longest diff, of one variant. */
enum { MOST_YAML_BYTES = 10000 };

static size_t count_vouched(const Review *review)
{
    const Backchecks *checks = review->backchecks;
    size_t vouched = 0;
    for (size_t i = 0; i < checks->count; i++)
        vouched += verdict_of(review->baseline->outline, checks->items[i].workload,
                              &checks->items[i].agreement)
                       .vouches;
    return vouched;
}

static SavingRange range_of(const Review *review, const Measurement *variant)
{
    const Measurement *baseline = review->baseline;
    return saving_range(1 - variant->totals.of[review->cost] / baseline->totals.of[review->cost],
                        count_vouched(review) == baseline->outline->workload_count);
}

json_t *review_range_json(const Review *review, const Measurement *variant)
{
    if (!(review->baseline->totals.of[review->cost] > 0))
        return json_null();
    SavingRange range = range_of(review, variant);
    return json_pack("{so so}", "least", json_of_number(range.least), "most",
                     json_of_number(range.most));
}

/* " (14.4%; likely 6% to 23%)", of a saving or of a further cost. */
static const char *share_and_range(Arena *arena, const Review *review, const Measurement *variant)
{
    double change =
        variant->totals.of[review->cost] / review->baseline->totals.of[review->cost] - 1;
    SavingRange range = range_of(review, variant);
    return arena_printf(arena, " (%s; likely %ld%% to %ld%%)", format_percent(arena, fabs(change)),
                        lround(100 * (change < 0 ? range.least : -range.most)),
                        lround(100 * (change < 0 ? range.most : -range.least)));
}

static const char *cost_effect(Arena *arena, const Review *review, const Measurement *variant)
{
    const Measurement *baseline = review->baseline;
    double own = variant->totals.of[review->cost], usual = baseline->totals.of[review->cost];
    bool is_money = SCORES[review->cost].unit == UNIT_MONEY;
    if (measurements_tie(variant, baseline, review->cost))
        return own == usual ? "costs the same" : "costs about the same";
    const char *amount = monthly_text(arena, baseline->outline, review->cost, fabs(own - usual));
    const char *share = usual > 0 ? share_and_range(arena, review, variant) : "";
    return arena_printf(arena, "%s %s%s",
                        own < usual ? "saves"
                        : is_money  ? "costs a further"
                                    : "uses a further",
                        amount, share);
}

/* Money is given for a month and risk for the run, so a sentence with both names the
 * run's length. */
static const char *scored_time(Arena *arena, const Review *review)
{
    const Scenario *scenario = review->baseline->outline;
    return format_time_span(arena, (double)(scenario->duration - scenario->warmup));
}

static const char *risk_effect(Arena *arena, const Review *review, const Measurement *variant)
{
    Score risk = review->risk;
    double own = variant->totals.of[risk], usual = review->baseline->totals.of[risk];
    const char *value = score_format(arena, risk, own);
    const char *state =
        risk == SCORE_OVERLOADED_SECONDS ? arena_printf(arena, "is overloaded for %s of the %s",
                                                        value, scored_time(arena, review))
        : risk == SCORE_REVERSALS
            ? arena_printf(arena, "has %s in the %s", format_count(arena, own, "reversal"),
                           scored_time(arena, review))
            : arena_printf(arena, "has %s at %s", score_words(arena, risk), value);
    if (risk == SCORE_OVERLOADED_SECONDS && own == 0)
        state = "is never overloaded";
    if (own == usual)
        return arena_printf(arena, "%s, as today", state);
    return arena_printf(arena, "%s, against %s today%s", state, score_format(arena, risk, usual),
                        measurements_tie(variant, review->baseline, risk) ? " (a tie)" : "");
}

const char *review_effect(Arena *arena, const Review *review, const Measurement *variant)
{
    return arena_printf(arena, "%s and %s", cost_effect(arena, review, variant),
                        risk_effect(arena, review, variant));
}

const char *review_drawbacks(Arena *arena, const Review *review, const Measurement *variant)
{
    static const struct {
        Score score;
        double least; /* a smaller rise is no news */
    } RISKS[] = {{SCORE_UNSERVED_SHARE, 1e-4},
                 {SCORE_LONGEST_WAIT_SECONDS, 15},
                 {SCORE_KILLED_JOBS, 1},
                 {SCORE_EVICTIONS, 10},
                 {SCORE_REVERSALS, 10}};
    Words rises = {0};
    for (size_t i = 0; i < LENGTH(RISKS); i++) {
        Score score = RISKS[i].score;
        double own = variant->totals.of[score], usual = review->baseline->totals.of[score];
        if (score != review->risk && own > 2 * usual && own - usual >= RISKS[i].least &&
            !measurements_tie(variant, review->baseline, score))
            LIST_ADD(arena, rises, score_step(arena, score, usual, own));
    }
    return rises.count == 0 ? ""
                            : arena_printf(arena, " But it takes %s.",
                                           text_join(arena, rises.items, rises.count, " and "));
}

const char *review_changes(Arena *arena, const Review *review, const Measurement *variant)
{
    return arena_printf(arena, "%s %s, %s %s", score_words(arena, review->cost),
                        change_cell(arena, variant, review->baseline, review->cost).text,
                        score_words(arena, review->risk),
                        change_cell(arena, variant, review->baseline, review->risk).text);
}

static bool is_baseline(const Review *review, const Measurement *variant)
{
    const Variant *own = &variant->variant;
    return own->setting_count == 0 && own->inputs == review->baseline->variant.inputs;
}

static const char *unit_remark(const Review *review)
{
    Prices prices = review->baseline->outline->prices, usual = DEFAULT_PRICES;
    bool is_default =
        review->cost == SCORE_RESERVED_COST && prices.core == usual.core && prices.gib == usual.gib;
    return is_default ? "US dollars, at default prices" : NULL;
}

static void add_money_figure(Page *page, const Review *review, const Measurement *variant)
{
    Arena *arena = page_arena(page);
    const Measurement *baseline = review->baseline;
    Score cost = review->cost;
    double usual = totals_per_month(baseline->outline, baseline->totals.of[cost]);
    double own = totals_per_month(baseline->outline, variant->totals.of[cost]);
    bool is_money = SCORES[cost].unit == UNIT_MONEY;
    const char *unit = unit_remark(review);
    if (is_baseline(review, variant)) {
        page_figure(page, is_money ? "Cost a month today" : "Pod-hours a month today",
                    cell_of_score(arena, cost, own, STYLE_PLAIN), unit);
        return;
    }
    Style style = change_cell(arena, variant, baseline, cost).style;
    page_figure(
        page,
        own <= usual ? (is_money ? "Saving a month" : "Pod-hours saved a month")
                     : (is_money ? "Extra cost a month" : "Extra pod-hours a month"),
        cell_of_score(arena, cost, fabs(usual - own), style == STYLE_DIM ? STYLE_PLAIN : style),
        arena_printf(arena, "from %s to %s%s%s", score_format(arena, cost, usual),
                     score_format(arena, cost, own), unit ? " " : "", unit ? unit : ""));
}

void review_figures(Page *page, const Review *review, const Measurement *variant)
{
    Arena *arena = page_arena(page);
    const Score scores[] = {review->risk, SCORE_UNSERVED_SHARE, SCORE_REVERSALS};
    add_money_figure(page, review, variant);
    for (size_t i = 0; i < LENGTH(scores); i++) {
        Score score = scores[i];
        double own = variant->totals.of[score], usual = review->baseline->totals.of[score];
        if (isnan(own) || (i > 0 && score == review->risk))
            continue;
        Style style = change_cell(arena, variant, review->baseline, score).style;
        const char *remark =
            is_baseline(review, variant) ? "today"
            : own == usual               ? "as today"
                           : arena_printf(arena, "%s today%s", score_format(arena, score, usual),
                                          style == STYLE_DIM ? "; a tie" : "");
        page_figure(page, SCORES[score].label,
                    cell_of_score(arena, score, own, style == STYLE_DIM ? STYLE_PLAIN : style),
                    remark);
    }
}

void review_trust_figure(Page *page, const Review *review)
{
    const Scenario *scenario = review->baseline->outline;
    const Backchecks *checks = review->backchecks;
    size_t vouched = count_vouched(review);
    double least = 1;
    for (size_t i = 0; i < checks->count; i++)
        least = fmin(least, checks->items[i].agreement.within_one_share);
    if (checks->count == 0) {
        page_figure(page, "Backtest", (Cell){"None", STYLE_WARN},
                    "the trace has no observed replicas to check against");
        return;
    }
    Cell verdict = vouched == scenario->workload_count
                       ? (Cell){"Passed", STYLE_GOOD}
                       : (Cell){vouched == checks->count ? "Partial" : "In doubt", STYLE_WARN};
    page_figure(page, "Backtest", verdict,
                arena_printf(page_arena(page), "within one replica of the cluster %s of the time",
                             format_percent(page_arena(page), least)));
}

static ChartRun run_of(const Review *review, const Replay *replay, const char *label)
{
    return (ChartRun){label, replay->history, review->replays->workload};
}

void review_chart(Page *page, const Review *review, const Replay *replay, const char *label,
                  bool in_full)
{
    if (!page_draws(page))
        return;
    if (!replay->history ||
        page_chart_bytes(page) > (in_full ? MOST_WHAT_IF_BYTES : MOST_FLEET_BYTES)) {
        page_note(page, "Its timeline is left out, to keep the report small. `hpasim run` with "
                        "these settings draws it.");
        return;
    }
    const Replay *first = review->replays->items;
    ChartRun baseline = run_of(review, first, "today"),
             own = replay == first ? baseline : run_of(review, replay, label);
    const char *name = first->history->scenario->workloads[own.workload].name;
    const char *title = arena_printf(
        page_arena(page), replay == first ? "%s as it is today" : "%s, with the change and without",
        name);
    page_chart(page, NULL, chart_variant(title, baseline, own, page_window(page), in_full));
}

void review_change(Page *page, const Replay *replay, bool in_full)
{
    Arena *arena = page_arena(page);
    const Export *export = &replay->export;
    const char *diff = diff_text(arena, export, "with the change");
    Words options = {0};
    for (size_t i = 0; i < export->elsewhere.count; i++)
        LIST_ADD(arena, options,
                 arena_printf(arena, "%s=%s", export->elsewhere.items[i].key,
                              value_text(arena, export->elsewhere.items[i].value)));

    page_section(page, "The change");
    if (strlen(diff) <= MOST_YAML_BYTES)
        page_code(page, "diff", diff);
    else
        page_note(page, "The diff is too long to be shown for each variant.");
    if (options.count > 0)
        page_paragraph(page, arena_printf(arena, "Outside the autoscaler: %s.",
                                          text_join(arena, options.items, options.count, " and ")));
    if (in_full && export->yaml && strlen(export->yaml) <= MOST_YAML_BYTES) {
        page_section(page, export->revisions.count > 0 ? "The YAML to copy"
                                                       : "The autoscaler, as it is in its files");
        page_code(page, "yaml", arena_printf(arena, "%s", export->yaml));
    }
}

Page *review_part(Page *page, const Review *review, const Replay *replay, Cell verdict)
{
    Arena *arena = page_arena(page);
    const Replay *first = review->replays->items;
    const Measurement *variant = replay->measurement;
    const char *effect = replay == first
                             ? "This is the configuration as it is today."
                             : arena_printf(arena, "%s %s.", short_label(arena, &variant->variant),
                                            review_effect(arena, review, variant));
    Page *part = page_part(page);
    page_conclusion(part, verdict.style,
                    arena_printf(arena, "%s %s", effect, verdict.text ? verdict.text : ""));
    review_figures(part, review, variant);
    review_chart(part, review, replay, "changed", true);
    review_change(part, replay, true);
    if (replay->history) {
        ChartRun baseline = run_of(review, first, "today");
        section_overload(part, replay == first ? NULL : &baseline,
                         run_of(review, replay, "changed"));
    }
    return part;
}

void section_what_if(Page *page, WhatIf what_if, size_t total)
{
    Arena *arena = page_arena(page);
    Words lacking = {0};
    for (size_t i = 0; i < what_if.choices.count && page_draws(page); i++) {
        const PageChoice *choice = &what_if.choices.items[i];
        Words values = {0};
        for (size_t k = 0; k < what_if.controls.count; k++)
            LIST_ADD(arena, values, what_if.controls.items[k].values.items[choice->positions[k]]);
        if (!page_has_chart(choice->part))
            LIST_ADD(
                arena, lacking,
                arena_printf(arena, "(%s)", text_join(arena, values.items, values.count, ", ")));
    }
    what_if.otherwise = "This combination was not run to its end.";
    page_section(page, "What if");
    page_show(page, IN_HTML);
    page_what_if(page, what_if);
    if (what_if.choices.count < total)
        page_note(page, arena_printf(arena,
                                     "The control has %zu of the %zu variants, from the Pareto "
                                     "front. compare.csv has the scores of the rest.",
                                     what_if.choices.count, total));
    if (lacking.count > 0)
        page_note(page, arena_printf(arena, "To keep the report small, %s no timeline: %s.",
                                     lacking.count == 1
                                         ? "one variant has"
                                         : arena_printf(arena, "%zu variants have", lacking.count),
                                     text_join(arena, lacking.items, lacking.count, " and ")));
}
