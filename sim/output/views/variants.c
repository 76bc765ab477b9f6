#include "sim/output/views/variants.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/output/chart/comparison.h"
#include "sim/output/json.h"
#include "sim/output/views/agreement.h"
#include "sim/study/values.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *change_text(Arena *arena, Score score, double value, double baseline)
{
    if (isnan(value) || isnan(baseline))
        return "";
    if (value == baseline)
        return "same";
    if (baseline == 0)
        return arena_printf(arena, "+%s", score_format(arena, score, value));
    double percent = 100 * (value / baseline - 1);
    if (percent >= 900)
        return arena_printf(arena, "%sx", format_number(arena, round(value / baseline)));
    return arena_printf(arena, "%+.*f%%", fabs(percent) < 0.1 ? 2 : fabs(percent) < 99.95, percent);
}

Cell change_cell(Arena *arena, const Measurement *variant, const Measurement *baseline, Score score)
{
    double value = variant->totals.of[score], usual = baseline->totals.of[score];
    if (measurements_tie(variant, baseline, score))
        return cell_of_number(arena, value == usual ? "same" : "tie", 0, STYLE_DIM);
    return cell_of_number(arena, change_text(arena, score, value, usual),
                          usual != 0 ? value / usual - 1 : value,
                          value < usual ? STYLE_GOOD : STYLE_WARN);
}

const char *change_phrase(Arena *arena, const Measurement *variant, const Measurement *baseline,
                          Score score)
{
    double value = variant->totals.of[score], usual = baseline->totals.of[score];
    if (value == usual)
        return arena_printf(arena, "%s unchanged at %s", score_words(arena, score),
                            score_format(arena, score, value));
    return arena_printf(arena, "%s %s against %s (%s)", score_words(arena, score),
                        score_format(arena, score, value), score_format(arena, score, usual),
                        change_cell(arena, variant, baseline, score).text);
}

const char *score_step(Arena *arena, Score score, double from, double to)
{
    return arena_printf(arena, "%s from %s to %s", score_words(arena, score),
                        score_format(arena, score, from), score_format(arena, score, to));
}

const char *monthly_text(Arena *arena, const Scenario *scenario, Score cost, double amount)
{
    return arena_printf(arena, "%s%s a month",
                        score_format(arena, cost, totals_per_month(scenario, amount)),
                        cost == SCORE_POD_HOURS ? " pod-hours" : "");
}

const char *score_words(Arena *arena, Score score)
{
    const char *label = SCORES[score].label;
    bool is_symbol = strpbrk(label + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != NULL; /* as in GiB-hours */
    return is_symbol ? label
                     : arena_printf(arena, "%c%s", tolower((unsigned char)*label), label + 1);
}

const char *short_key(Arena *arena, const char *key)
{
    static const char *const CUTS[][2] = {
        {"behavior.", ""},
        {"stabilizationWindowSeconds", "window"},
        {"cluster.autoscaler.", ""},
    };
    for (size_t i = 0; i < LENGTH(CUTS); i++) {
        const char *found = strstr(key, CUTS[i][0]);
        if (found)
            key = arena_printf(arena, "%.*s%s%s", (int)(found - key), key, CUTS[i][1],
                               found + strlen(CUTS[i][0]));
    }
    return key;
}

const char *short_value(Arena *arena, const Node *value)
{
    Words paces = {0};
    for (size_t i = 0; node_is(value, NODE_LIST) && i < value->count; i++) {
        const Node *policy = node_item(value, i);
        const char *amount = node_text(node_get(policy, "value"));
        const char *period = node_text(node_get(policy, "periodSeconds"));
        if (!amount || !period)
            return value_text(arena, value);
        bool is_share = text_equal(node_text(node_get(policy, "type")), "Percent");
        const char *unit = is_share ? "%" : text_equal(amount, "1") ? " pod" : " pods";
        LIST_ADD(arena, paces, arena_printf(arena, "%s%s/%ss", amount, unit, period));
    }
    return paces.count ? text_join(arena, paces.items, paces.count, " or ")
                       : value_text(arena, value);
}

const char *short_list(Arena *arena, Words words, const char *last)
{
    enum { MOST_IN_FULL = 6, NAMED_OF_MORE = 3 };
    if (words.count <= MOST_IN_FULL)
        return text_join(arena, words.items, words.count, last);
    return arena_printf(arena, "%s and %zu more",
                        text_join(arena, words.items, NAMED_OF_MORE, ", "),
                        words.count - NAMED_OF_MORE);
}

const char *short_label(Arena *arena, const Variant *variant)
{
    Words words = {0};
    if (variant->name)
        LIST_ADD(arena, words, variant->name);
    for (size_t i = 0; i < variant->setting_count; i++)
        LIST_ADD(arena, words,
                 arena_printf(arena, "%s=%s", short_key(arena, variant->settings[i].key),
                              short_value(arena, variant->settings[i].value)));
    return words.count ? short_list(arena, words, ", ") : "baseline";
}

const char *title_of(Arena *arena, const char *work, const Scenario *scenario)
{
    const char *subject = scenario->workload_count == 1
                              ? scenario->workloads[0].name
                              : format_count(arena, (double)scenario->workload_count, "workload");
    return arena_printf(arena, "%s of %s over %s", work, subject,
                        format_time_span(arena, (double)(scenario->duration - scenario->warmup)));
}

void backchecks_describe(Arena *arena, const Scenario *scenario, const Backchecks *checks,
                         Words *sentences)
{
    for (size_t i = 0; i < checks->count; i++) {
        const Backcheck *check = &checks->items[i];
        Verdict verdict = verdict_of(scenario, check->workload, &check->agreement);
        LIST_ADD(arena, *sentences,
                 arena_printf(arena, "Backtest: the baseline of %s is %s.%s%s",
                              scenario->workloads[check->workload].name,
                              agreement_sentence(arena, &check->agreement),
                              verdict.vouches ? "" : " ",
                              verdict.vouches ? "" : verdict_sentence(arena, &verdict)));
    }
}

json_t *settings_json(const Variant *variant)
{
    json_t *settings = json_object();
    Arena arena = {0};
    for (size_t i = 0; i < variant->setting_count; i++)
        json_object_set_new(settings, text_printable(&arena, variant->settings[i].key),
                            node_to_json(variant->settings[i].value));
    arena_free(&arena);
    return settings;
}

json_t *measurement_json(const Measurement *measurement, bool has_phases)
{
    const Variant *variant = &measurement->variant;
    Arena arena = {0};
    json_t *document = json_pack("{soso}", "label", json_of_text(variant_label(&arena, variant)),
                                 "settings", settings_json(variant));
    arena_free(&arena);
    json_object_update_new(document, json_of_result(measurement->outline, measurement->results));
    json_object_set_new(document, "unfinished_deploys",
                        json_integer((json_int_t)measurement->unfinished_deploys));
    if (!has_phases)
        return document;

    /* The cluster's scores come last, so `cost` is the nodes' where they have one. */
    json_t *spread = json_object();
    for (int score = 0; score < SCORE_COUNT; score++)
        if (!isnan(measurement->spread.of[score]))
            json_object_set_new(spread, SCORES[score].name,
                                json_of_number(measurement->spread.of[score]));
    json_object_set_new(document, "phase_spread", spread);
    return document;
}

json_t *backchecks_json(const Scenario *scenario, const Backchecks *checks)
{
    json_t *list = json_array();
    for (size_t i = 0; i < checks->count; i++) {
        const Backcheck *check = &checks->items[i];
        json_t *item =
            json_pack("{so}", "name", json_of_text(scenario->workloads[check->workload].name));
        json_object_update_new(item, agreement_json(scenario, check->workload, &check->agreement));
        json_array_append_new(list, item);
    }
    return list;
}

void add_timelines(Page *page, const char *title, const Replays *replays, const char *const *labels)
{
    if (!page_draws(page) || replays->featured == 0)
        return;
    const Scenario *baseline = replays->items[0].history->scenario;
    if (baseline->workload_count > 1)
        title = arena_printf(page_arena(page), "%s: %s",
                             baseline->workloads[replays->workload].name, title);

    size_t count = LESSER(replays->featured, CHART_MOST_MULTIPLES);
    ChartRun runs[CHART_MOST_MULTIPLES];
    for (size_t i = 0; i < count; i++)
        runs[i] = (ChartRun){labels[i], replays->items[i].history, replays->workload};
    /* On screen, the what-if controls and a fleet's rows already set one variant beside the
     * baseline. */
    (count > 2 ? page_chart : page_close_up)(
        page, "overlay",
        chart_overlay(title, runs, LESSER(count, CHART_MOST_OVERLAID), page_window(page)));
    if (count > 2)
        page_chart(page, "variants",
                   chart_multiples("Ready pods against those needed, variant by variant", runs,
                                   count, page_window(page), true));
}
