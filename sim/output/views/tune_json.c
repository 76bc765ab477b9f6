/* A tuning as JSON. */
#include "sim/output/json.h"
#include "sim/output/views/review.h"
#include "sim/output/views/tune.h"

static json_t *with_verdict(json_t *document, const Tuning *tuning, const Measurement *measurement,
                            Condition condition)
{
    Arena arena = {0};
    Words breaches = tune_breaches(&arena, tuning, measurement, condition);
    json_object_set_new(document, "holds", json_boolean(breaches.count == 0));
    json_object_set_new(document, "unmet", json_of_words(breaches));
    arena_free(&arena);
    return document;
}

static json_t *condition_json(const Tuning *tuning, const Measurement *measurement,
                              Condition condition)
{
    return with_verdict(json_of_result(measurement->outline, &measurement->results[condition]),
                        tuning, measurement, condition);
}

static json_t *variant_json(const Tuning *tuning, const Measurement *measurement)
{
    json_t *document =
        with_verdict(measurement_json(measurement, true), tuning, measurement, AS_GIVEN);
    json_object_set_new(document, "holdout",
                        tuning_has_holdout(tuning)
                            ? condition_json(tuning, measurement, HELD_OUT_PART)
                            : json_null());
    json_object_set_new(document, "stress",
                        json_pack("{soso}", "more_load",
                                  condition_json(tuning, measurement, MORE_LOAD), "slow_start",
                                  condition_json(tuning, measurement, SLOW_START)));
    return document;
}

static json_t *search_json(Arena *arena, const Tuning *tuning)
{
    Words keys = {0}, limits = {0}, edges = {0};
    for (size_t i = 0; i < tuning->space.searched; i++)
        LIST_ADD(arena, keys, tuning->space.knobs.items[i].axis.key);
    for (size_t i = 0; i < tuning->goal.limit_count; i++)
        LIST_ADD(arena, limits, tuning->goal.limits[i].expectation.text);
    for (size_t i = 0; i < tuning->edges.count; i++)
        LIST_ADD(arena, edges, tuning->edges.items[i].key);
    double split = (double)condition_split(tuning->baseline.outline);
    return json_pack("{ss ss sf si so so sI sI so sb so}", "minimize",
                     SCORES[tuning->goal.aim].name, "cost", SCORES[tuning->cost].name, "allowance",
                     ALLOWANCE_PERCENT / 100.0, "timing_allowance_seconds",
                     TIMING_ALLOWANCE_SECONDS, "keys", json_of_words(keys), "limits",
                     json_of_words(limits), "candidates", (json_int_t)tuning->tried,
                     "stopped_early", (json_int_t)tuning->stopped, "holdout_from",
                     tuning_has_holdout(tuning) ? json_of_number(split) : json_null(),
                     "holdout_vetoed", tuning->was_vetoed, "on_edge", json_of_words(edges));
}

static json_t *monthly_json(const Tuning *tuning, double cost)
{
    return json_of_number(totals_per_month(tuning->baseline.outline, cost));
}

/* `saving` is that of the answer's setting, or that to be had beyond the bound. */
static json_t *neighbour_json(Arena *arena, const Tuning *tuning, const Neighbour *neighbour,
                              double saving, const char *text)
{
    const char *unmet =
        neighbour->breach.exists ? tune_breach(arena, tuning, neighbour->breach) : NULL;
    return json_pack("{so so so}", "monthly_saving", monthly_json(tuning, saving), "unmet",
                     json_of_text(unmet), "text", json_of_text(text));
}

static json_t *contributions_json(Arena *arena, const Tuning *tuning)
{
    json_t *list = json_array();
    for (size_t i = 0; i < tuning->contributions.count; i++) {
        const Contribution *one = &tuning->contributions.items[i];
        double saving =
            one->without.totals.of[tuning->cost] - tuning->choice.totals.of[tuning->cost];
        json_t *item = json_pack("{so}", "key", json_of_text(one->setting.key));
        json_object_update_new(item, neighbour_json(arena, tuning, &one->without, saving,
                                                    tune_contribution(arena, tuning, one)));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *bounds_json(Arena *arena, const Tuning *tuning)
{
    static const char *const KINDS[] = {
        [BOUND_LIMIT] = "limit", [BOUND_CHECKS] = "checks", [BOUND_RANGE] = "range"};
    json_t *list = json_array();
    for (size_t i = 0; i < tuning->bounds.count; i++) {
        const Bound *bound = &tuning->bounds.items[i];
        const char *name = bound->kind == BOUND_RANGE
                               ? bound->setting.key
                               : tuning->goal.limits[bound->lifted.breach.limit].expectation.text;
        double saving =
            tuning->choice.totals.of[tuning->cost] - bound->lifted.totals.of[tuning->cost];
        json_t *item =
            json_pack("{ss so so}", "kind", KINDS[bound->kind], "name", json_of_text(name),
                      "settings", settings_json(&bound->lifted.variant));
        json_object_update_new(item, neighbour_json(arena, tuning, &bound->lifted, saving,
                                                    tune_bound(arena, tuning, bound)));
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *headroom_json(const Tuning *tuning)
{
    const Scenario *scenario = tuning->baseline.outline;
    json_t *list = json_array();
    for (size_t i = 0; i < scenario->workload_count; i++)
        json_array_append_new(
            list, json_pack("{so so so}", "name", json_of_text(scenario->workloads[i].name),
                            "before", json_of_number(tuning->aftermaths[i].headroom_before),
                            "after", json_of_number(tuning->aftermaths[i].headroom_after)));
    return list;
}

static json_t *answer_json(const Tuning *tuning, AnswerKind answer)
{
    return tuning->answers[answer] ? variant_json(tuning, tuning->answers[answer]) : json_null();
}

static json_t *review_json(Arena *arena, const Tuning *tuning)
{
    Review review = {&tuning->baseline, tuning->cost, .backchecks = &tuning->backchecks};
    return json_pack(
        "{so so so so so so so ss}", "saving_range", review_range_json(&review, &tuning->choice),
        "monthly_saving", monthly_json(tuning, tuning_saving(tuning, tuning->cost)),
        "contributions", contributions_json(arena, tuning), "bounds", bounds_json(arena, tuning),
        "headroom", headroom_json(tuning), "calmer", answer_json(tuning, ANSWER_CALMER), "safer",
        answer_json(tuning, ANSWER_SAFER), "answer", ANSWER_NAMES[tuning->given]);
}

json_t *tune_json(const Tuning *tuning)
{
    Arena arena = {0};
    json_t *choice = variant_json(tuning, &tuning->choice), *frontier = json_array();
    for (size_t i = 0; i < tuning->frontier.count; i++)
        json_array_append_new(frontier, variant_json(tuning, &tuning->frontier.items[i]));
    json_t *document =
        json_pack("{so so so so so sb so}", "best", tuning->qualifies ? choice : json_null(),
                  "baseline", variant_json(tuning, &tuning->baseline), "frontier", frontier,
                  "search", search_json(&arena, tuning), "cautions",
                  json_of_words(tune_cautions(&arena, tuning)), "interrupted", tuning->interrupted,
                  "backtest", backchecks_json(tuning->baseline.outline, &tuning->backchecks));
    json_object_update_new(document, review_json(&arena, tuning));
    if (!tuning->qualifies) {
        json_object_set_new(document, "nearest_miss", choice);
        json_object_set_new(document, "binding",
                            json_of_text(tuning->goal.limits[tuning->miss.limit].expectation.text));
    }
    arena_free(&arena);
    return document;
}
