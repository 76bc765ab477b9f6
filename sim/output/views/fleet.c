#include "sim/output/views/fleet.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/csv.h"
#include "sim/output/json.h"
#include "sim/output/views/fleet_rows.h"

#include <math.h>

/* The diffs and cautions of a larger fleet are left to the report. */
enum { MOST_PRINTED_IN_FULL = 5 };

static const char *verdict_of(const Tuning *tuning)
{
    if (!tuning->qualifies)
        return "nothing qualifies";
    return tuning->choice.variant.setting_count > 0 ? "tuned" : "keep";
}

/* What the workload would gain beyond the default search, or from a calmer answer. */
static const char *hints_of(Arena *arena, const Tuning *tuning)
{
    static const char *const HINTS[] = {[KNOB_OTHER] = "another setting",
                                        [KNOB_TARGET] = "a higher target",
                                        [KNOB_MINIMUM] = "a lower minimum",
                                        [KNOB_MAXIMUM] = "a higher maximum",
                                        [KNOB_REQUEST] = "smaller pods"};
    Words hints = {0};
    for (size_t i = 0; i < tuning->bounds.count; i++)
        if (tuning->bounds.items[i].kind == BOUND_RANGE)
            LIST_ADD(arena, hints, HINTS[tuning->bounds.items[i].knob->role]);
    if (tuning->given != ANSWER_CALMER && tuning->answers[ANSWER_CALMER] &&
        tune_flaps(tuning, &tuning->choice))
        LIST_ADD(arena, hints, "a calmer answer");
    return hints.count ? text_join(arena, hints.items, hints.count, ", ") : "";
}

/* A cost that every member has. */
static Score cost_of(const Fleet *fleet)
{
    Score score = fleet->ranked_by;
    if (score == SCORE_POD_HOURS || SCORES[score].unit == UNIT_MONEY)
        return score;
    for (size_t i = 1; i < fleet->count; i++)
        if (fleet->members[i]->tuning.cost != fleet->members[0]->tuning.cost)
            return SCORE_POD_HOURS;
    return fleet->count ? fleet->members[0]->tuning.cost : SCORE_POD_HOURS;
}

static const char *conclusion(Arena *arena, const Fleet *fleet)
{
    Score score = fleet->ranked_by;
    double total = 0, saved = 0;
    size_t changed = 0, missed = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        const Tuning *tuning = &fleet->members[i]->tuning;
        total += tuning->baseline.totals.of[score];
        saved += tuning_saving(tuning, score);
        changed += tuning->qualifies && tuning->choice.variant.setting_count > 0;
        missed += !tuning->qualifies;
    }
    if (fleet->planned == 0)
        return "No workload falls to this shard.";
    const char *subject = arena_printf(arena, "Changing %zu of %s", changed,
                                       format_count(arena, (double)fleet->count, "workload"));
    const char *text = arena_printf(arena, "%s takes their summed %s from %s to %s (%s).", subject,
                                    score_words(arena, score), score_format(arena, score, total),
                                    score_format(arena, score, total - saved),
                                    change_text(arena, score, total - saved, total));
    if (changed == 0)
        text = "No workload has a change to make.";
    else if (saved > 0 && score == cost_of(fleet))
        text = arena_printf(
            arena, "%s saves %s (%s).", subject,
            monthly_text(arena, fleet->members[0]->tuning.baseline.outline, score, saved),
            format_percent(arena, saved / total));
    if (missed > 0)
        text = arena_printf(arena, "%s For %zu, nothing qualifies.", text, missed);
    if (fleet->count < fleet->planned)
        text = arena_printf(arena, "%s Interrupted, with %zu left untuned.", text,
                            fleet->planned - fleet->count);
    return text;
}

static Table savings_table(Arena *arena, const Fleet *fleet)
{
    Score score = fleet->ranked_by;
    Table table = table_new(arena, "", NULL);
    table_add_column(&table, "workload", 'l');
    table_add_heading(&table, cell_of_score_name(score), 'r');
    table_add_column(&table, "saving", 'r');
    table_add_column(&table, "change", 'r');
    table_add_column(&table, "held out", 'r');
    table_add_column(&table, "verdict", 'l');
    table_add_column(&table, "also consider", 'l');
    for (size_t i = 0; i < fleet->count; i++) {
        const Tuning *tuning = &fleet->members[i]->tuning;
        const Measurement *before = &tuning->baseline;
        const Measurement *after = tuning->qualifies ? &tuning->choice : before;
        const char *texts[] = {
            fleet->members[i]->name,
            score_format(arena, score, before->totals.of[score]),
            score_format(arena, score, tuning_saving(tuning, score)),
            change_cell(arena, after, before, score).text,
            tuning_has_holdout(tuning)
                ? change_text(arena, score, measurement_totals(after, HELD_OUT_PART).of[score],
                              measurement_totals(before, HELD_OUT_PART).of[score])
                : "none",
        };
        table_add_all(&table, texts, LENGTH(texts));
        table_add(&table, verdict_of(tuning), tuning->qualifies ? STYLE_PLAIN : STYLE_BAD);
        table_add(&table, hints_of(arena, tuning), STYLE_WARN);
    }
    return table;
}

/* Each member's conclusion, or with `misses_only` those that found nothing. */
static Words findings(Arena *arena, const Fleet *fleet, bool misses_only)
{
    Words all = {0};
    for (size_t i = 0; i < fleet->count; i++) {
        const Tuning *tuning = &fleet->members[i]->tuning;
        if (misses_only && tuning->qualifies)
            continue;
        const char *text =
            arena_printf(arena, "%s: %s", fleet->members[i]->name, tune_conclusion(arena, tuning));
        Words cautions = tune_cautions(arena, tuning);
        for (size_t j = 0; j < tuning->bounds.count && tuning->choice.variant.setting_count > 0;
             j++)
            if (tuning->bounds.items[j].kind == BOUND_RANGE)
                LIST_ADD(arena, cautions, tune_bound(arena, tuning, &tuning->bounds.items[j]));
        backchecks_describe(arena, tuning->baseline.outline, &tuning->backchecks, &cautions);
        for (size_t j = 0; j < cautions.count; j++)
            text = arena_printf(arena, "%s %s", text, cautions.items[j]);
        LIST_ADD(arena, all, text);
    }
    if (fleet->count > 0 && !tuning_has_holdout(&fleet->members[0]->tuning))
        LIST_ADD(arena, all, "The trace is under four days long, so no part of it was held out.");
    return all;
}

static void add_listing(Page *page, const Fleet *fleet, Replayer replay)
{
    Arena *arena = page_arena(page);
    FleetRows rows = fleet_rows_new(page, cost_of(fleet));
    Replays first = {0};
    for (size_t i = 0; i < fleet->count; i++) {
        const Tuning *tuning = &fleet->members[i]->tuning;
        bool recommends = tuning->qualifies && tuning->choice.variant.setting_count > 0;
        Replays replays = replay(arena, tuning, page_draws(page));
        Cell verdict = {verdict_of(tuning), !tuning->qualifies ? STYLE_BAD
                                            : recommends       ? STYLE_GOOD
                                                               : STYLE_PLAIN};
        fleet_rows_add(&rows, &(FleetRow){fleet->members[i]->name, verdict, hints_of(arena, tuning),
                                          tune_conclusion(arena, tuning), tune_notes(arena, tuning),
                                          tuning, &replays, recommends});
        if (i == 0 && recommends)
            first = replays;
        else
            replays_free(&replays);
    }
    fleet_rows_place(&rows);
    if (first.count > 0)
        add_timelines(page,
                      arena_printf(arena, "%s has the largest saving", fleet->members[0]->name),
                      &first, (const char *[]){"baseline", "tuned"});
    replays_free(&first);
}

Page *fleet_page(Context *ctx, const Fleet *fleet, const Export *export, Replayer replay,
                 const ChartOptions *charts)
{
    Arena *arena = &ctx->arena;
    bool is_brief = fleet->count > MOST_PRINTED_IN_FULL;
    Page *page = page_new(ctx,
                          arena_printf(arena, "Tuning of %s, each alone",
                                       format_count(arena, (double)fleet->count, "workload")),
                          charts);
    page_conclusion(page, STYLE_PLAIN, conclusion(arena, fleet));
    page_show(page, ON_TERMINAL);
    page_table(page, savings_table(arena, fleet));
    if (charts)
        add_listing(page, fleet, replay);

    /* In report.html these are in each workload's row. */
    Media in_full = is_brief ? IN_MARKDOWN : ON_TERMINAL | IN_MARKDOWN;
    section_change(page, export, in_full, charts != NULL);
    page_detail_section(page, "Workload by workload", ON_TERMINAL | IN_MARKDOWN);
    page_show(page, in_full);
    page_list(page, findings(arena, fleet, false));
    if (is_brief) {
        page_show(page, ON_TERMINAL);
        page_list(page, findings(arena, fleet, true));
        page_note(page, "The report (-o DIR) and --json have each one's settings and cautions.");
    }
    return page;
}

json_t *fleet_json(const Fleet *fleet)
{
    json_t *members = json_array();
    for (size_t i = 0; i < fleet->count; i++) {
        const Member *member = fleet->members[i];
        json_t *item = json_pack("{soso}", "name", json_of_text(member->name), "saving",
                                 json_of_number(tuning_saving(&member->tuning, fleet->ranked_by)));
        json_object_update_new(item, tune_json(&member->tuning));
        json_array_append_new(members, item);
    }
    return json_pack("{so ss sb}", "workloads", members, "ranked_by", SCORES[fleet->ranked_by].name,
                     "interrupted", fleet->interrupted);
}

void fleet_write_csv(FILE *file, const Fleet *fleet)
{
    Arena scratch = {0}, *arena = &scratch;
    static const char *const HEADER[] = {"workload",   "score",    "baseline",
                                         "tuned",      "saving",   "verdict",
                                         "fails_with", "settings", "monthly_saving"};
    CsvWriter csv = {.file = file};
    for (size_t i = 0; i < LENGTH(HEADER); i++)
        csv_put_word(&csv, HEADER[i]);
    csv_end_row(&csv);
    for (size_t i = 0; i < fleet->count; i++) {
        const Tuning *tuning = &fleet->members[i]->tuning;
        const Variant *variant = &tuning->choice.variant;
        csv_put_text(&csv, fleet->members[i]->name);
        csv_put_word(&csv, SCORES[fleet->ranked_by].name);
        csv_put_number(&csv, tuning->baseline.totals.of[fleet->ranked_by]);
        csv_put_number(&csv, tuning->qualifies ? tuning->choice.totals.of[fleet->ranked_by] : NAN);
        csv_put_number(&csv, tuning_saving(tuning, fleet->ranked_by));
        csv_put_word(&csv, verdict_of(tuning));
        csv_put_text(&csv, ""); /* An answer fails no check, but the column is released. */
        csv_put_text(
            &csv, tuning->qualifies && variant->setting_count ? variant_label(arena, variant) : "");
        csv_put_number(
            &csv, totals_per_month(tuning->baseline.outline, tuning_saving(tuning, tuning->cost)));
        csv_end_row(&csv);
    }
    arena_free(arena);
}
