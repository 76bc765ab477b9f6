/* What stands beside a tuning's answer: reasons for care, how it was found, and what is left
 * to do. */
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/output/views/tune.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/expectations.h"

#include <math.h>

/* An unserved share this many times the baseline's is worth a word. */
static const double DEEPER = 1.25;

/* A capacity that the user stated describes today's pod, and goes stale with the change. */
static void caution_of_new_size(Arena *arena, const Tuning *tuning, Words *cautions)
{
    const Scenario *scenario = tuning->baseline.outline;
    const Inputs *inputs = tuning->baseline.variant.inputs;
    for (size_t i = 0; i < scenario->workload_count; i++) {
        if (tuning->aftermaths[i].becomes_burstable)
            LIST_ADD(
                arena, *cautions,
                arena_printf(
                    arena,
                    "The requests of %s no longer equal its limits, so its QoS class "
                    "falls from Guaranteed to Burstable. To keep the class, lower the CPU limit "
                    "too, and check that with `hpasim compare`.",
                    scenario->workloads[i].name));
        double before = scenario->workloads[i].capacity, after = tuning->aftermaths[i].capacity;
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
    } STRESSES[] = {{MORE_LOAD, "a --scale that is 20% higher"},
                    {SLOW_START, "a longer pod.ready_after"}};
    for (size_t i = 0; i < LENGTH(STRESSES); i++) {
        Condition condition = STRESSES[i].condition;
        Words clauses = tune_eased_requirements(arena, tuning, condition);
        for (size_t j = 0; j < clauses.count; j++)
            LIST_ADD(arena, *cautions,
                     arena_printf(arena, "It has no margin: %s. To have one, tune with %s.",
                                  clauses.items[j], STRESSES[i].option));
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
    if (tuning->qualifies && tuning->given != tuning->wanted)
        LIST_ADD(arena, cautions,
                 arena_printf(arena, "No clearly %s answer holds every check, so this is the %s.",
                              ANSWER_NAMES[tuning->wanted],
                              tune_answer_name(tuning, tuning->given)));
    if (tuning->qualifies) {
        caution_of_new_size(arena, tuning, &cautions);
        caution_of_scores(arena, tuning, &cautions);
        caution_of_stress(arena, tuning, &cautions);
    } else {
        caution_of_maximum(arena, tuning, &cautions);
    }
    if (tuning->may_run_away)
        LIST_ADD(
            arena, cautions,
            "Its Value target runs the count away to the maximum whenever the metric is above "
            "it, at any setpoint. `hpasim explain --at TIME` gives an AverageValue target to set.");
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
    const char *bounds =
        tuning->space.is_cautious
            ? arena_printf(arena,
                           ", changing at most %d of a workload's settings and leaving scale-up as "
                           "fast as it is. --search opens any key",
                           MOST_CHANGES)
            : "";
    LIST_ADD(arena, notes,
             arena_printf(arena, "Tried %s over %s for the lowest %s%s.",
                          format_count(arena, (double)tuning->tried, "candidate"),
                          short_list(arena, keys, " and "), score_words(arena, tuning->goal.aim),
                          bounds));
    LIST_ADD(arena, notes, arena_printf(arena, "Limits: %s.", text_join_by(arena, limits, "; ")));
    if (tuning->baseline.outline->workload_count > 1 && !tuning->baseline.outline->cluster)
        LIST_ADD(arena, notes, "With --each, every workload gets an answer of its own.");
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
