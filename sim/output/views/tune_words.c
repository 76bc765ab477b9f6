/* What a tuning found, and how far to trust it, in sentences. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/views/tune.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/expectations.h"

#include <math.h>

/* An unserved share this many times the baseline's is worth a word. */
static const double DEEPER = 1.25;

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
            LIST_ADD(arena, clauses, breach_text(arena, tuning, limit, standing));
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

/* A service that flaps, starves or wastes is not just told to stay as it is. */
static const char *conclusion_of_keeping(Arena *arena, const Tuning *tuning)
{
    const char *text = arena_printf(
        arena,
        "Keep the configuration as it is. Of %s, none within the limits is clearly lower in %s.",
        format_count(arena, (double)tuning->tried, "candidate"),
        score_words(arena, tuning->goal.aim));
    Words sentences = {0};
    LIST_ADD(arena, sentences, text);
    Review review = tune_review(tuning, NULL);
    if (tuning->calmer && tune_flaps(tuning, &tuning->baseline))
        LIST_ADD(
            arena, sentences,
            arena_printf(arena, "But it flaps: %s gives %s. That %s.",
                         short_label(arena, &tuning->calmer->variant),
                         change_phrase(arena, tuning->calmer, &tuning->baseline, SCORE_REVERSALS),
                         review_effect(arena, &review, tuning->calmer)));
    for (size_t i = 0; i < tuning->bounds.count; i++)
        if (tuning->bounds.items[i].kind == BOUND_RANGE)
            LIST_ADD(arena, sentences, tune_bound(arena, tuning, &tuning->bounds.items[i]));
    if (sentences.count == 1 && tuning->bounds.count > 0)
        LIST_ADD(arena, sentences, tune_bound(arena, tuning, tuning->bounds.items));
    return text_join_by(arena, sentences, " ");
}

/* A saving is not the first thing to know of a service that is starved at its maximum. */
static const char *starvation_text(Arena *arena, const Tuning *tuning)
{
    for (size_t i = 0; i < tuning->bounds.count; i++) {
        const Bound *bound = &tuning->bounds.items[i];
        if (bound->kind == BOUND_RANGE && bound->knob->role == KNOB_MAXIMUM)
            return arena_printf(arena,
                                " It is short of pods at its maximum, which %s=%s would ease.",
                                bound->setting.key, value_text(arena, bound->setting.value));
    }
    return "";
}

/* Reversals within the free allowance break no limit, but many more than today's are news. */
static const char *churn_text(Arena *arena, const Tuning *tuning)
{
    double today = tuning->baseline.totals.of[SCORE_REVERSALS];
    double tuned = tuning->choice.totals.of[SCORE_REVERSALS];
    if (!tuning->calmer || tuned <= 2 * today)
        return "";
    return arena_printf(arena, " It reverses %s, against %s today.",
                        format_count(arena, tuned, "time"), format_number(arena, today));
}

const char *tune_conclusion(Arena *arena, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    Score aim = tuning->goal.aim;
    if (!tuning->qualifies)
        return conclusion_of_miss(arena, tuning);
    if (choice->variant.setting_count == 0)
        return conclusion_of_keeping(arena, tuning);
    Review review = tune_review(tuning, NULL);
    const char *aimed =
        aim == tuning->cost || aim == tuning->risk
            ? ""
            : arena_printf(arena, " That gives %s.", change_phrase(arena, choice, baseline, aim));
    return arena_printf(arena, "Set %s. It %s.%s%s%s%s", short_label(arena, &choice->variant),
                        review_effect(arena, &review, choice), aimed,
                        starvation_text(arena, tuning), churn_text(arena, tuning),
                        tuning_breach(tuning, baseline, AS_GIVEN).exists
                            ? " Today's configuration does not meet the requirements."
                            : "");
}

/* A capacity that the user stated describes today's pod, and goes stale with the change. */
static void caution_of_capacity(Arena *arena, const Tuning *tuning, Words *cautions)
{
    const Scenario *scenario = tuning->baseline.outline;
    const Inputs *inputs = tuning->baseline.variant.inputs;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        double before = scenario->workloads[i].capacity, after = tuning->capacity_after[i];
        if (after == before)
            continue;
        LIST_ADD(arena, *cautions,
                 arena_printf(arena,
                              "A pod of %s is taken to serve %s in place of %s, in step with its "
                              "CPU request; a load test should confirm that%s.",
                              scenario->workloads[i].name, format_number(arena, after),
                              format_number(arena, before),
                              node_get(inputs->workloads[i].settings, "capacity")
                                  ? ". Once your files have the new request, give the new capacity"
                                  : ""));
    }
}

static void caution_of_scores(Arena *arena, const Tuning *tuning, Words *cautions)
{
    const Measurement *baseline = &tuning->baseline, *choice = &tuning->choice;
    const Scenario *scenario = baseline->outline;
    Score aim = tuning->goal.aim;
    if (tuning_has_holdout(tuning) && choice->totals.of[aim] < baseline->totals.of[aim] &&
        measurement_totals(choice, HELD_OUT_PART).of[aim] >
            measurement_totals(baseline, HELD_OUT_PART).of[aim])
        LIST_ADD(arena, *cautions,
                 arena_printf(arena, "On the held-out part its %s is higher than the baseline's.",
                              score_words(arena, aim)));
    if (choice->totals.of[SCORE_UNSERVED_SHARE] >
            DEEPER * baseline->totals.of[SCORE_UNSERVED_SHARE] &&
        !measurements_tie(choice, baseline, SCORE_UNSERVED_SHARE))
        LIST_ADD(arena, *cautions,
                 arena_printf(arena,
                              "It leaves more demand unserved: %s. --require can bound that.",
                              change_phrase(arena, choice, baseline, SCORE_UNSERVED_SHARE)));
    ExpectationResults expected = expectations_judge(arena, scenario, choice->results);
    for (size_t i = 0; i < expected.count; i++) {
        if (!expected.items[i].is_met)
            LIST_ADD(arena, *cautions,
                     arena_printf(arena,
                                  "It does not meet the scenario's expectation %s, which "
                                  "binds the search only when given with --require.",
                                  expected.items[i].expectation->text));
    }
}

static void caution_of_stress(Arena *arena, const Tuning *tuning, Words *cautions)
{
    static const struct {
        Condition condition;
        const char *option;
    } STRESSES[] = {{MORE_LOAD, "--scale 1.2"}, {SLOW_START, "a longer pod.ready_after"}};
    for (size_t i = 0; i < LENGTH(STRESSES); i++) {
        Condition condition = STRESSES[i].condition;
        Words clauses = tune_eased_requirements(arena, tuning, condition);
        for (size_t j = 0; j < clauses.count; j++)
            LIST_ADD(arena, *cautions,
                     arena_printf(arena, "It has no margin: %s%s. To have one, tune with %s.",
                                  WHEN[condition], clauses.items[j], STRESSES[i].option));
    }
}

static void caution_of_maximum(Arena *arena, const Tuning *tuning, Words *cautions)
{
    const Scenario *scenario = tuning->baseline.outline;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const Workload *workload = &scenario->workloads[i];
        Count most = workload->autoscaler.max_replicas;
        double peak = 0;
        for (size_t row = 0; workload->load && row < scenario->trace->rows &&
                             scenario->trace->seconds[row] < scenario->duration;
             row++)
            peak = fmax(peak, workload->load[row]);
        Count needed = pods_needed(workload, peak);
        if (needed > most)
            LIST_ADD(arena, *cautions,
                     arena_printf(arena,
                                  "The peak load of %s needs %d pods, and its maximum is %d; raise "
                                  "maxReplicas with --set, or name it in --search.",
                                  workload->name, needed, most));
    }
}

Words tune_cautions(Arena *arena, const Tuning *tuning)
{
    Words cautions = {0};
    if (tuning->interrupted)
        LIST_ADD(arena, cautions, "Interrupted: this is the best of the candidates tried so far.");
    if (tuning->qualifies) {
        caution_of_capacity(arena, tuning, &cautions);
        caution_of_scores(arena, tuning, &cautions);
        caution_of_stress(arena, tuning, &cautions);
    } else {
        caution_of_maximum(arena, tuning, &cautions);
    }
    if (tuning->may_run_away)
        LIST_ADD(
            arena, cautions,
            "Its Value target runs the count away to the maximum whenever the metric is above "
            "it, at any setpoint. Change it to AverageValue first; `hpasim explain` says how.");
    if (tuning->stranding > 0)
        LIST_ADD(arena, cautions,
                 arena_printf(arena,
                              "Ruled out %s for leaving more deploys stuck or unfinished than the "
                              "baseline does.",
                              format_count(arena, (double)tuning->stranding, "candidate")));
    if (tuning->qualifies && tuning->scales_up_slower)
        LIST_ADD(
            arena, cautions,
            "It scales up more slowly, which a steeper surge than any in the trace would show. "
            "Without --search, scale-up is left alone.");
    const Limit *binding = &tuning->goal.limits[tuning->miss.limit];
    if (tuning->miss.exists && binding->is_guard)
        LIST_ADD(arena, cautions,
                 arena_printf(arena, "A --require on %s takes the place of the baseline's figure.",
                              SCORES[binding->expectation.score].name));
    for (size_t i = 0; i < tuning->edges.count; i++) {
        Setting setting = tuning->edges.items[i];
        LIST_ADD(arena, cautions,
                 arena_printf(arena, "%s=%s is at the edge of the search.",
                              short_key(arena, setting.key), short_value(arena, setting.value)));
    }
    return cautions;
}

static const char *split_note(Arena *arena, const Tuning *tuning)
{
    const Scenario *scenario = tuning->baseline.outline;
    Seconds split = condition_split(scenario);
    if (!tuning_has_holdout(tuning))
        return "The trace is under four days long, so no part of it was held out, and the answer "
               "may fit this trace better than the next.";
    return arena_printf(
        arena, "Candidates were ranked on the first %s; the last %s were held out.%s",
        format_time_span(arena, (double)(split - scenario->warmup)),
        format_time_span(arena, (double)(scenario->duration - split)),
        tuning->was_vetoed ? " Some that ranked higher broke a limit only once that "
                             "part was included, so it had a say in the choice."
                           : "");
}

const char *tune_validation(Arena *arena, const Tuning *tuning)
{
    Words names = tuning->new_warnings;
    if (!tuning->qualifies || names.count == 0)
        return NULL;
    return arena_printf(
        arena,
        "After the change `hpasim validate` warns of %s, whose effect is in these "
        "scores. Where CI runs it with --strict, add the annotation hpasim/ignore: %s.",
        text_join(arena, names.items, names.count, " and "), text_join_by(arena, names, ","));
}

Words tune_notes(Arena *arena, const Tuning *tuning)
{
    Words notes = {0}, limits = {0}, keys = {0};
    for (size_t i = 0; i < tuning->goal.limit_count; i++)
        LIST_ADD(arena, limits, tuning->goal.limits[i].expectation.text);
    for (size_t i = 0; i < tuning->space.searched; i++)
        LIST_ADD(arena, keys, short_key(arena, tuning->space.knobs.items[i].axis.key));
    LIST_ADD(arena, notes,
             arena_printf(arena, "Tried %s over %s for the lowest %s, with %s.",
                          format_count(arena, (double)tuning->tried, "candidate"),
                          text_join(arena, keys.items, keys.count, " and "),
                          score_words(arena, tuning->goal.aim),
                          text_join(arena, limits.items, limits.count, " and ")));
    if (tuning->space.is_cautious)
        LIST_ADD(arena, notes,
                 arena_printf(arena,
                              "The search changes at most %d settings, leaves scale-up as fast as "
                              "it is, and tries no window shorter than the trace's step. --search "
                              "opens any key.",
                              MOST_CHANGES));
    LIST_ADD(arena, notes, split_note(arena, tuning));
    const char *validation = tune_validation(arena, tuning);
    if (validation)
        LIST_ADD(arena, notes, validation);
    backchecks_describe(arena, tuning->baseline.outline, &tuning->backchecks, &notes);
    return notes;
}

static Words assignments(Arena *arena, const Setting *settings, size_t count, const char *before,
                         const char *after)
{
    Words words = {0};
    for (size_t i = 0; i < count; i++)
        LIST_ADD(arena, words,
                 arena_printf(arena, "%s%s=%s%s", before, settings[i].key,
                              value_text(arena, settings[i].value), after));
    return words;
}

const char *tune_unpatched(Arena *arena, const Export *export)
{
    Words words = assignments(arena, export->unpatched.items, export->unpatched.count, "", "");
    if (words.count == 0)
        return NULL;
    return arena_printf(arena, "No manifest holds %s, so change that yourself.",
                        text_join(arena, words.items, words.count, " and "));
}

const char *tune_elsewhere(Arena *arena, const Export *export)
{
    Words options =
        assignments(arena, export->elsewhere.items, export->elsewhere.count, "--set '", "'");
    if (options.count == 0)
        return NULL;
    return arena_printf(
        arena, "tuned.yaml holds only autoscalers. To get these scores from it, also give %s.",
        text_join(arena, options.items, options.count, " and "));
}
