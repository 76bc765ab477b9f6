/* What a tuning found, and the limits that a configuration breaks, in sentences. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/views/tune.h"

/* A workload that is overloaded for this share of the time is starved. */
static const double STARVED_SHARE = 0.05;

enum { MOST_BOUNDS_IN_HEADLINE = 2 };

static const char *const WHEN[CONDITION_COUNT] = {
    [AS_GIVEN] = "",
    [SECOND_PHASE] = "with the syncs a third of a period later, ",
    [THIRD_PHASE] = "with the syncs two thirds of a period later, ",
    [MORE_LOAD] = "with 20% more load, ",
    [SLOW_START] = "with pods that start half as fast, ",
    [SEARCHED_PART] = "on the searched part, ",
    [HELD_OUT_PART] = "on the held-out part, ",
};

static const char *breach_text(Arena *arena, const Tuning *tuning, const Limit *limit,
                               Standing standing)
{
    const Scenario *scenario = tuning->baseline.outline;
    Score score = limit->expectation.score;
    const char *owner =
        scenario->workload_count > 1 && standing.workload != NO_WORKLOAD
            ? arena_printf(arena, " of %s", scenario->workloads[standing.workload].name)
            : "";
    const char *value = score_format(arena, score, standing.value);
    if (limit->is_guard && score == SCORE_REVERSALS && !tune_flaps(tuning, &tuning->baseline) &&
        standing.bound > standing.usual)
        return arena_printf(arena,
                            "reversals%s is %s, above the %d an hour that are always allowed",
                            owner, value, FREE_REVERSALS_PER_HOUR);
    if (limit->is_guard)
        return arena_printf(arena, "%s%s is %s, above the baseline's %s", score_words(arena, score),
                            owner, value, score_format(arena, score, standing.usual));
    const char *text = arena_printf(arena, "%s%s is %s, against the requirement %s",
                                    SCORES[score].name, owner, value, limit->expectation.text);
    return standing.is_eased ? arena_printf(arena, "%s and the baseline's %s", text,
                                            score_format(arena, score, standing.usual))
                             : text;
}

Words tune_eased_requirements(Arena *arena, const Tuning *tuning, Condition condition)
{
    Words clauses = {0};
    for (size_t i = 0; i < tuning->goal.limit_count; i++) {
        const Limit *limit = &tuning->goal.limits[i];
        Standing standing =
            goal_standing(&tuning->goal, i, condition, &tuning->choice.results[condition]);
        if (limit_applies(limit, condition) && standing.is_eased &&
            standing.value > limit->expectation.bound * (1 + ALLOWANCE_PERCENT / 100.0))
            LIST_ADD(arena, clauses,
                     tune_breach(arena, tuning, (Breach){true, condition, i, standing}));
    }
    return clauses;
}

Words tune_breaches(Arena *arena, const Tuning *tuning, const Measurement *measurement,
                    Condition condition)
{
    Words breaches = {0};
    for (size_t i = 0; i < tuning->goal.limit_count; i++) {
        const Limit *limit = &tuning->goal.limits[i];
        Standing standing =
            goal_standing(&tuning->goal, i, condition, &measurement->results[condition]);
        bool is_judged = measurement == &tuning->choice || !limit_guards_saving(limit);
        if (is_judged && limit_applies(limit, condition) && standing.excess > 0)
            LIST_ADD(arena, breaches, breach_text(arena, tuning, limit, standing));
    }
    return breaches;
}

const char *tune_breach(Arena *arena, const Tuning *tuning, Breach breach)
{
    return arena_printf(
        arena, "%s%s", WHEN[breach.condition],
        breach_text(arena, tuning, &tuning->goal.limits[breach.limit], breach.standing));
}

static const char *conclusion_of_miss(Arena *arena, const Tuning *tuning)
{
    if (!tuning->miss.exists || tuning->tried == tuning->stranding)
        return "No candidate could be run to its end, so there is nothing to recommend.";
    Words breaches = tune_breaches(arena, tuning, &tuning->choice, tuning->miss.condition);
    const char *text = text_join_by(arena, breaches, "; ");
    return arena_printf(arena,
                        "Nothing qualifies among %s; the limit that binds is %s. The nearest miss "
                        "is %s, where %s%s.",
                        format_count(arena, (double)tuning->tried, "candidate"),
                        tuning->goal.limits[tuning->miss.limit].expectation.text,
                        short_label(arena, &tuning->choice.variant), WHEN[tuning->miss.condition],
                        text);
}

bool tune_flaps(const Tuning *tuning, const Measurement *measurement)
{
    const Scenario *scenario = tuning->baseline.outline;
    double hours = (double)condition_length(scenario, AS_GIVEN) / HOUR;
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (measurement->results->workloads[i].scores.of[SCORE_REVERSALS] >
            FREE_REVERSALS_PER_HOUR * hours)
            return true;
    return false;
}

bool tune_starves(const Tuning *tuning)
{
    const Scenario *scenario = tuning->baseline.outline;
    for (size_t i = 0; i < scenario->workload_count; i++)
        if (tuning->choice.results->workloads[i].scores.of[SCORE_OVERLOADED_SECONDS] >
            STARVED_SHARE * (double)condition_length(scenario, AS_GIVEN))
            return true;
    return false;
}

static const Bound *bound_on_maximum(const Tuning *tuning)
{
    for (size_t i = 0; i < tuning->bounds.count; i++) {
        const Bound *bound = &tuning->bounds.items[i];
        if (bound->kind == BOUND_RANGE && bound->knob->role == KNOB_MAXIMUM)
            return bound;
    }
    return NULL;
}

static const char *keeping_text(Arena *arena, const Tuning *tuning)
{
    const Scenario *scenario = tuning->baseline.outline;
    const char *finding =
        arena_printf(arena, "Of %s, none within the limits is clearly %s%s.",
                     format_count(arena, (double)tuning->tried, "candidate"),
                     tuning->goal.aim == tuning->cost ? "cheaper" : "lower in ",
                     tuning->goal.aim == tuning->cost ? "" : score_words(arena, tuning->goal.aim));
    if (tuning->may_run_away)
        return finding;
    if (!tune_starves(tuning))
        return arena_printf(arena, "Keep the configuration as it is. %s", finding);
    return arena_printf(
        arena, "It needs more pods: it is overloaded for %s of the %s. %s",
        format_time_span(arena, tuning->baseline.totals.of[SCORE_OVERLOADED_SECONDS]),
        format_time_span(arena, (double)condition_length(scenario, AS_GIVEN)), finding);
}

/* "--answer calmer sets minReplicas=6, which costs...". */
static const char *offer_text(Arena *arena, const Tuning *tuning, AnswerKind answer)
{
    Review review = tune_review(tuning, NULL);
    const Measurement *offer = tuning->answers[answer];
    return arena_printf(arena, "--answer %s sets %s, which %s.", ANSWER_NAMES[answer],
                        short_label(arena, &offer->variant), review_effect(arena, &review, offer));
}

/* A service that starves, flaps or wastes is not just told to stay as it is. */
static const char *conclusion_of_keeping(Arena *arena, const Tuning *tuning)
{
    const Measurement *calmer = tuning->answers[ANSWER_CALMER];
    Words sentences = {0};
    LIST_ADD(arena, sentences, keeping_text(arena, tuning));
    if (tune_starves(tuning)) {
        if (tuning->answers[ANSWER_SAFER] && !bound_on_maximum(tuning))
            LIST_ADD(arena, sentences, offer_text(arena, tuning, ANSWER_SAFER));
    } else if (calmer && tune_flaps(tuning, &tuning->baseline)) {
        LIST_ADD(arena, sentences,
                 arena_printf(
                     arena, "But it flaps, with %s where %s would do: %s",
                     format_count(arena, tuning->baseline.totals.of[SCORE_REVERSALS], "reversal"),
                     format_number(arena, calmer->totals.of[SCORE_REVERSALS]),
                     offer_text(arena, tuning, ANSWER_CALMER)));
    }
    for (size_t i = 0, told = 0; i < tuning->bounds.count && told < MOST_BOUNDS_IN_HEADLINE; i++) {
        if (tuning->bounds.items[i].kind != BOUND_RANGE)
            continue;
        LIST_ADD(arena, sentences, tune_bound(arena, tuning, &tuning->bounds.items[i]));
        told++;
    }
    if (sentences.count == 1 && tuning->bounds.count > 0 && !tune_starves(tuning))
        LIST_ADD(arena, sentences, tune_bound(arena, tuning, tuning->bounds.items));
    return text_join_by(arena, sentences, " ");
}

/* A saving is not the first thing to know of a service that is starved at its maximum. */
static const char *starvation_text(Arena *arena, const Tuning *tuning)
{
    const Bound *bound = bound_on_maximum(tuning);
    return bound
               ? arena_printf(arena, " It is short of pods at its maximum, which %s=%s would ease.",
                              bound->setting.key, value_text(arena, bound->setting.value))
               : "";
}

/* Whoever asked for right-sizing looks for the request first. */
static const char *kept_request_text(const Tuning *tuning)
{
    const Variant *choice = &tuning->choice.variant;
    bool is_searched = false;
    for (size_t i = 0; i < tuning->space.searched; i++) {
        const Knob *knob = &tuning->space.knobs.items[i];
        if (knob->role == KNOB_REQUEST && variant_sets(choice, knob->axis.key))
            return "";
        is_searched |= knob->role == KNOB_REQUEST;
    }
    return is_searched ? " No other CPU request does clearly better." : "";
}

static const char *finding_text(Arena *arena, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    Score aim = tuning_purpose(tuning);
    if (!tuning->qualifies)
        return conclusion_of_miss(arena, tuning);
    if (choice->variant.setting_count == 0)
        return conclusion_of_keeping(arena, tuning);
    Review review = tune_review(tuning, NULL);
    const char *aimed =
        aim == tuning->cost || aim == tuning->risk
            ? ""
            : arena_printf(arena, " That gives %s.", change_phrase(arena, choice, baseline, aim));
    return arena_printf(arena, "Set %s. It %s.%s%s%s%s%s", short_label(arena, &choice->variant),
                        review_effect(arena, &review, choice), aimed,
                        review_drawbacks(arena, &review, choice), starvation_text(arena, tuning),
                        kept_request_text(tuning),
                        tuning_breach(tuning, baseline, AS_GIVEN).exists
                            ? " Today's configuration does not meet the requirements."
                            : "");
}

const char *tune_conclusion(Arena *arena, const Tuning *tuning)
{
    const char *finding = finding_text(arena, tuning);
    return tuning->may_run_away
               ? arena_printf(arena, "Change its Value target to AverageValue first. %s", finding)
               : finding;
}
