#include "sim/output/views/scan_row.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/base/timestamp.h"
#include "sim/output/json.h"
#include "sim/output/views/agreement.h"
#include "sim/output/views/tune.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *key, *before, *after;
} SIGNS[SIGN_COUNT] = {
    [SIGN_OVERLOADED] = {"overloaded", "its pods used more CPU than they request", "of the time"},
    [SIGN_AT_MAXIMUM] = {"at_maximum", "it was at maxReplicas", "of the time"},
    [SIGN_THROTTLED] = {"throttled", "its pods were throttled at their CPU limit", "of the time"},
    [SIGN_FLAPPING] = {"flapping", "its count reversed", "times an hour"},
};

static const char *as_sentence(Arena *arena, const char *clause)
{
    return arena_printf(arena, "%c%s.", toupper((unsigned char)*clause), clause + 1);
}

static json_t *needs_json(Arena *arena, const Observation *observation)
{
    json_t *needs = json_array();
    for (Sign sign = 0; sign < SIGN_COUNT; sign++) {
        double measure = observation->signs[sign];
        const char *text =
            arena_printf(arena, "%s %s %s", SIGNS[sign].before,
                         (sign == SIGN_FLAPPING ? format_number : format_percent)(arena, measure),
                         SIGNS[sign].after);
        if (sign_shows(observation, sign))
            json_array_append_new(needs, json_pack("{ss so ss}", "kind", SIGNS[sign].key, "measure",
                                                   json_of_number(measure), "text", text));
    }
    return needs;
}

static bool is_tuned(const Examination *examination)
{
    return !examination->failure;
}

/* The end of the search whose lifting would save most, and more than the answer does; or null. */
static const Bound *best_bound(const Tuning *tuning)
{
    const Bound *best = NULL;
    double least = tuning->choice.totals.of[tuning->cost];
    for (size_t i = 0; i < tuning->bounds.count; i++) {
        const Bound *bound = &tuning->bounds.items[i];
        if (bound->kind == BOUND_RANGE && bound->lifted.totals.of[tuning->cost] < least) {
            least = bound->lifted.totals.of[tuning->cost];
            best = bound;
        }
    }
    return best;
}

static double best_saving(const Tuning *tuning)
{
    const Bound *bound = best_bound(tuning);
    return bound ? tuning->baseline.totals.of[tuning->cost] - bound->lifted.totals.of[tuning->cost]
                 : tuning_saving(tuning, tuning->cost);
}

static const char *unvouched_answer(Arena *arena, const Tuning *tuning)
{
    return arena_printf(arena, "If the simulation were right: %s", tune_conclusion(arena, tuning));
}

/* Names the larger part of what may be saved: the answer, or what lifting a bound would add. */
static const char *possible_saving_text(Arena *arena, const Tuning *tuning)
{
    return best_saving(tuning) > 2 * tuning_saving(tuning, tuning->cost)
               ? tune_bound(arena, tuning, best_bound(tuning))
               : unvouched_answer(arena, tuning);
}

static const char *reason_for_doubt(Arena *arena, const Examination *examination)
{
    const Observation *observation = examination->observation;
    Words sentences = {0}, doubts = observation->doubts;
    if (is_starved(observation))
        LIST_ADD(arena, sentences, "It is short of pods: raise maxReplicas, or the CPU request.");
    if (sign_shows(observation, SIGN_THROTTLED))
        LIST_ADD(arena, sentences, "Throttling hides its demand: raise the CPU limit.");
    if (!examination->verdict.vouches)
        LIST_ADD(arena, sentences, verdict_sentence(arena, &examination->verdict));
    for (size_t i = 0; i < doubts.count; i++)
        LIST_ADD(arena, sentences, as_sentence(arena, doubts.items[i]));
    if (examination->failure)
        LIST_ADD(arena, sentences, as_sentence(arena, examination->failure));
    else if (!examination->tuning.qualifies)
        LIST_ADD(arena, sentences, tune_conclusion(arena, &examination->tuning));
    else if (best_bound(&examination->tuning) && !is_starved(observation))
        LIST_ADD(arena, sentences, possible_saving_text(arena, &examination->tuning));
    return text_join_by(arena, sentences, " ");
}

static const char *reason_of(Arena *arena, const Examination *examination)
{
    if (examination->finding == FINDING_SKIPPED)
        return as_sentence(arena, examination->failure);
    if (examination->finding == FINDING_UNSURE)
        return reason_for_doubt(arena, examination);
    return tune_conclusion(arena, &examination->tuning);
}

static void add_all(Arena *arena, Words *words, Words more)
{
    for (size_t i = 0; i < more.count; i++)
        LIST_ADD(arena, *words, more.items[i]);
}

static Words notes_of(Arena *arena, const Examination *examination)
{
    const Tuning *tuning = &examination->tuning;
    Words notes = {0};
    add_all(arena, &notes, examination->observation->notes);
    if (!is_tuned(examination))
        return notes;
    if (examination->finding == FINDING_UNSURE && tuning->qualifies &&
        tuning->choice.variant.setting_count > 0)
        LIST_ADD(arena, notes, unvouched_answer(arena, tuning));
    for (size_t i = 0; i < tuning->contributions.count; i++)
        LIST_ADD(arena, notes, tune_contribution(arena, tuning, &tuning->contributions.items[i]));
    for (size_t i = 0; i < tuning->bounds.count; i++)
        LIST_ADD(arena, notes, tune_bound(arena, tuning, &tuning->bounds.items[i]));
    add_all(arena, &notes, tune_cautions(arena, tuning));
    const char *validation = tune_validation(arena, tuning);
    if (validation)
        LIST_ADD(arena, notes, validation);
    return notes;
}

static json_t *money_json(double amount)
{
    return json_of_number(round(amount * 100) / 100);
}

/* A cost in pod-hours is no money. */
static double monthly_money(const Tuning *tuning, double amount)
{
    return SCORES[tuning->cost].unit == UNIT_MONEY
               ? totals_per_month(tuning->baseline.outline, amount)
               : NAN;
}

static json_t *saving_json(const Examination *examination)
{
    const Tuning *tuning = &examination->tuning;
    bool changes = examination->finding == FINDING_CHANGE;
    double cost = tuning->baseline.totals.of[tuning->cost];
    double saving = changes ? tuning_saving(tuning, tuning->cost) : 0;
    json_t *range = json_null();
    if (changes) {
        SavingRange shares = saving_range(saving / cost, true);
        range =
            json_pack("{so so}", "least", money_json(monthly_money(tuning, shares.least * cost)),
                      "most", money_json(monthly_money(tuning, shares.most * cost)));
    }
    return json_pack("{so so so so}", "monthly_saving",
                     money_json(changes ? monthly_money(tuning, saving) : 0),
                     "monthly_saving_range", range, "possible_monthly_saving",
                     money_json(is_tuned(examination) && !is_starved(examination->observation)
                                    ? monthly_money(tuning, best_saving(tuning))
                                    : NAN),
                     "settings", changes ? settings_json(&tuning->choice.variant) : json_object());
}

static json_t *moment_json(const Observation *observation, Seconds offset)
{
    char text[TIMESTAMP_SIZE];
    timestamp_format(observation->start + offset, text);
    return observation->duration > 0 ? json_string(text) : json_null();
}

static json_t *recording_json(const Observation *observation, Prices prices)
{
    double hours = (double)observation->duration / HOUR;
    double cost = fmax(observation->core_hours * prices.core, 0) +
                  fmax(observation->gib_hours * prices.gib, 0);
    return json_pack("{so so so so so so}", "from", moment_json(observation, 0), "to",
                     moment_json(observation, observation->duration), "core_hours",
                     json_of_number(observation->core_hours), "idle_core_hours",
                     json_of_number(observation->idle_core_hours), "idle_cores",
                     json_of_number(observation->idle_core_hours / hours), "monthly_cost",
                     money_json(cost > 0 ? cost / hours * HOURS_OF_A_MONTH : NAN));
}

static json_t *evidence_json(Examination *examination)
{
    Arena *arena = &examination->ctx.arena;
    bool is_simulated = examination->finding != FINDING_SKIPPED;
    json_t *fitted = json_object();
    for (size_t i = 0; is_simulated && i < examination->calibration.fitted.count; i++)
        json_object_set_new(fitted, examination->calibration.fitted.items[i].key,
                            json_of_text(examination->calibration.fitted.items[i].value));
    return json_pack(
        "{so so sb so so}", "backtest",
        is_simulated ? agreement_json(examination->scenario, 0, &examination->agreement)
                     : json_null(),
        "fitted", fitted, "tuned", is_tuned(examination), "scenario",
        json_of_text(is_simulated ? model_scenario_file(arena, examination->target) : NULL),
        "notes", json_of_words(notes_of(arena, examination)));
}

json_t *scan_row(Examination *examination, Prices prices)
{
    Arena *arena = &examination->ctx.arena;
    json_t *row = json_pack("{so ss so so}", "name", json_of_text(examination->target->name),
                            "verdict", FINDING_KEYS[examination->finding], "reason",
                            json_of_text(reason_of(arena, examination)), "needs_more",
                            needs_json(arena, examination->observation));
    json_object_update_new(row, saving_json(examination));
    json_object_update_new(row, recording_json(examination->observation, prices));
    json_object_update_new(row, evidence_json(examination));
    json_object_del(json_enveloped(&examination->ctx, row), "version");
    return row;
}

double scan_row_number(const Node *row, const char *path)
{
    const Node *node = node_at(row, path);
    return node_is(node, NODE_INTEGER) || node_is(node, NODE_FLOAT) ? node->number : NAN;
}

Seconds scan_row_tuned_for(const Node *row)
{
    const char *from = node_text(node_get(row, "from")), *to = node_text(node_get(row, "to"));
    double start, end;
    return text_equal(node_text(node_get(row, "tuned")), "true") && from && to &&
                   timestamp_parse(from, &start) && timestamp_parse(to, &end)
               ? (Seconds)(end - start)
               : 0;
}

Finding scan_row_finding(const Node *row)
{
    const char *verdict = node_text(node_get(row, "verdict"));
    int finding = verdict ? text_index(verdict, FINDING_KEYS, FINDING_COUNT) : -1;
    return finding < 0 ? FINDING_COUNT : (Finding)finding;
}

int scan_rows_compare(const Node *a, const Node *b)
{
    static const char *const KEYS[] = {"monthly_saving", "possible_monthly_saving", "idle_cores"};
    for (size_t i = 0; i < LENGTH(KEYS); i++) {
        double gap = fmax(scan_row_number(b, KEYS[i]), 0) - fmax(scan_row_number(a, KEYS[i]), 0);
        if (gap != 0)
            return gap > 0 ? 1 : -1;
    }
    return strcmp(node_get(a, "name")->text, node_get(b, "name")->text);
}
