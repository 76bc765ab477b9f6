#include "sim/study/tune/trial.h"

#include "models/common/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A candidate that cannot qualify still shows the search where the limits lie, so it is stopped
 * only at about twice a bound. */
static const double HOPELESS_EXCESS = 0.7;

/* After the trace as given, those that most often break a limit come first. */
static const Condition CHECK_ORDER[CONDITION_COUNT] = {
    AS_GIVEN, SEARCHED_PART, HELD_OUT_PART, MORE_LOAD, SLOW_START, SECOND_PHASE, THIRD_PHASE,
};

/* Makes one trial's runs. Its scenario is built when the first of them is needed. */
typedef struct {
    const Problem *problem;
    Trial *trial;
    bool is_built;
    Sandbox sandbox;

    const Goal *stopping; /* whose limits may cut the run short; or null */
    Seconds stopped_at;
    RunResult stopped_result;
} Runner;

/* Without a held-out part, both parts are the whole trace. */
static Condition distinct(const Problem *problem, Condition condition)
{
    const Scenario *scenario = problem->baseline->outline;
    bool is_part = condition == SEARCHED_PART || condition == HELD_OUT_PART;
    return is_part && condition_split(scenario) == scenario->duration ? AS_GIVEN : condition;
}

const RunResult *trial_known_run(const Problem *problem, const Trial *trial, Condition condition)
{
    if (space_change(problem->space, trial->point) == 0)
        return &problem->baseline->results[condition];
    return trial->runs[distinct(problem, condition)];
}

static bool has_hope(void *self, const RunResult *so_far, Seconds now)
{
    Runner *runner = self;
    const Goal *goal = runner->stopping;
    if (executor_is_interrupted(runner->problem->executor))
        return false;
    for (size_t i = 0; goal && i < goal->limit_count; i++) {
        if (!limit_is_final(&goal->limits[i]))
            continue;
        Standing standing = goal_standing(goal, i, SEARCHED_PART, so_far);
        if (standing.excess > HOPELESS_EXCESS && !isnan(standing.value)) {
            runner->stopped_at = now;
            return false;
        }
    }
    return true;
}

static void copy_scores(RunResult *kept, const RunResult *result, size_t workload_count)
{
    kept->cluster = result->cluster;
    for (size_t i = 0; i < workload_count; i++)
        kept->workloads[i].scores = result->workloads[i].scores;
}

static bool build(Runner *runner)
{
    const Measurement *baseline = runner->problem->baseline;
    if (!runner->is_built) {
        Arena arena = {0};
        Variant variant = space_variant(&arena, runner->problem->space, baseline->variant.inputs,
                                        runner->trial->point);
        sandbox_build(&runner->sandbox, &variant, baseline->outline);
        arena_free(&arena);
        runner->is_built = true;
        runner->trial->lacks_headroom =
            runner->sandbox.scenario &&
            !space_keeps_headroom(runner->problem->space, runner->trial->point, baseline->outline,
                                  runner->sandbox.scenario);
    }
    return runner->sandbox.scenario && !runner->trial->lacks_headroom;
}

/* Null when the trial is invalid, or the run did not reach its end. */
static const RunResult *run(Runner *runner, Condition condition)
{
    Trial *trial = runner->trial;
    const RunResult *known = trial_known_run(runner->problem, trial, condition);
    if (known || !build(runner))
        return known;
    condition = distinct(runner->problem, condition);
    RunResult result = sandbox_run(&runner->sandbox, condition,
                                   &(RunOptions){.proceed = has_hope, .self = runner});
    if (result.stopped) {
        runner->stopped_result = result;
        return NULL;
    }

    /* Only a whole run counts, since the end of the searched part may cut any deploy short. */
    const Scenario *scenario = runner->sandbox.scenario;
    if (condition == AS_GIVEN)
        trial->unfinished_deploys = totals_unfinished_deploys(scenario, &result);
    RunResult *kept = trial->runs[condition] = alloc_zeroed(1, sizeof *kept);
    kept->workloads = alloc_zeroed(scenario->workload_count, sizeof *kept->workloads);
    copy_scores(kept, &result, scenario->workload_count);
    return kept;
}

static void sum_violation(const Goal *goal, Trial *trial)
{
    trial->violation = 0;
    for (size_t i = 0; i < goal->limit_count; i++)
        trial->violation += fmaxf(trial->excess[i], 0);
}

/* Returns whether a limit is broken for good. A stopped run is taken to go on as it began, and a
 * limit that the searched part cannot settle is estimated from it. */
static bool judge_searched_part(Runner *runner, const Goal *goal)
{
    Trial *trial = runner->trial;
    const Scenario *scenario = goal->scenario;
    const RunResult *result = run(runner, SEARCHED_PART);
    double stretch = 1;
    trial->state = result ? TRIAL_PARTIAL : runner->stopped_at > 0 ? TRIAL_STOPPED : TRIAL_VOID;
    if (trial->state == TRIAL_VOID)
        return true;
    if (!result) {
        result = &runner->stopped_result;
        stretch = (double)(condition_split(scenario) - scenario->warmup) /
                  (double)GREATER(runner->stopped_at - scenario->warmup, 1);
    }

    Scores totals = totals_of_run(result, scenario->workload_count);
    trial->aim = totals.of[goal->aim] * (SCORES[goal->aim].cumulative ? stretch : 1);
    trial->tiebreak = totals.of[goal->tiebreak] * stretch;
    trial->level = score_level(goal->aim, trial->aim);
    trial->tiebreak_level = score_level(goal->tiebreak, trial->tiebreak);
    if (isnan(trial->aim))
        trial->state = TRIAL_VOID;

    bool is_lost = false;
    for (size_t i = 0; i < goal->limit_count; i++) {
        const Limit *limit = &goal->limits[i];
        trial->excess[i] = (float)(goal_standing(goal, i, SEARCHED_PART, result).excess +
                                   (limit_is_final(limit) ? log(stretch) : 0));
        is_lost |= limit_applies(limit, SEARCHED_PART) && trial->excess[i] > 0;
    }
    sum_violation(goal, trial);
    return is_lost;
}

static void judge_further(Runner *runner, const Goal *goal)
{
    Trial *trial = runner->trial;
    for (size_t i = 0; i < goal->limit_count; i++)
        if (!limit_applies(&goal->limits[i], SEARCHED_PART))
            trial->excess[i] = -1;
    trial->state = TRIAL_CHECKED;
    for (size_t turn = 0; turn < CONDITION_COUNT && (turn == 0 || trial->violation == 0); turn++) {
        Condition condition = CHECK_ORDER[turn];
        const RunResult *result = run(runner, condition);
        if (!result || trial_strands_deploys(runner->problem, trial)) {
            trial->state = TRIAL_VOID;
            return;
        }
        for (size_t i = 0; i < goal->limit_count; i++)
            if (limit_applies(&goal->limits[i], condition))
                trial->excess[i] = fmaxf(trial->excess[i],
                                         (float)goal_standing(goal, i, condition, result).excess);
        sum_violation(goal, trial);
    }
}

void trial_evaluate(const Problem *problem, const Goal *goal, const Trial *best, bool may_stop,
                    Trial *trial)
{
    bool has_rival = best && trial_qualifies(best);
    Runner runner = {problem, trial, .stopping = may_stop && has_rival ? goal : NULL};
    bool is_lost = judge_searched_part(&runner, goal);
    runner.stopping = NULL;
    if (trial_strands_deploys(problem, trial))
        trial->state = TRIAL_VOID;
    if (trial->state == TRIAL_PARTIAL && (!has_rival || (!is_lost && trial_is_lower(trial, best))))
        judge_further(&runner, goal);
    sandbox_free(&runner.sandbox);
}

Scores trial_totals(const Problem *problem, Trial *trial, Condition condition)
{
    Runner runner = {problem, trial};
    const RunResult *result = run(&runner, condition);
    sandbox_free(&runner.sandbox);
    return result ? totals_of_run(result, problem->baseline->outline->workload_count)
                  : scores_unknown();
}

Breach trial_breach(const Problem *problem, const Goal *goal, Trial *trial, bool runs_all)
{
    Runner runner = {problem, trial};
    Breach breach = {0};
    for (size_t turn = 0; turn < CONDITION_COUNT && !breach.exists; turn++) {
        Condition condition = CHECK_ORDER[turn];
        const RunResult *result =
            runs_all ? run(&runner, condition) : trial_known_run(problem, trial, condition);
        if (result)
            breach = goal_breach(goal, condition, result);
    }
    sandbox_free(&runner.sandbox);
    return breach;
}

bool trial_is_fully_run(const Problem *problem, const Trial *trial)
{
    for (Condition condition = 0; condition < CONDITION_COUNT; condition++)
        if (!trial_known_run(problem, trial, condition))
            return false;
    return true;
}

bool trial_holds(const Problem *problem, const Goal *goal, Trial *trial)
{
    return !trial_breach(problem, goal, trial, false).exists &&
           !trial_breach(problem, goal, trial, true).exists && trial_is_fully_run(problem, trial) &&
           !trial_strands_deploys(problem, trial);
}

Trial *trials_first_holding(const Problem *problem, const Goal *goal, Trials trials)
{
    enum { MOST_ATTEMPTS = 6 };
    for (size_t i = 0, attempts = 0; i < trials.count && attempts < MOST_ATTEMPTS; i++) {
        if (trial_breach(problem, goal, trials.items[i], false).exists)
            continue;
        if (trial_holds(problem, goal, trials.items[i]))
            return trials.items[i];
        attempts++;
    }
    return NULL;
}

Measurement trial_measurement(Arena *arena, const Problem *problem, Trial *trial)
{
    const Measurement *baseline = problem->baseline;
    if (space_change(problem->space, trial->point) == 0)
        return *baseline;
    Measurement measurement = {
        space_variant(arena, problem->space, baseline->variant.inputs, trial->point),
        baseline->outline};
    measurement_allocate(arena, &measurement, CONDITION_COUNT);
    Runner runner = {problem, trial};
    for (Condition condition = 0; condition < CONDITION_COUNT; condition++) {
        const RunResult *result = run(&runner, condition);
        if (result)
            copy_scores(&measurement.results[condition], result, baseline->outline->workload_count);
    }
    sandbox_free(&runner.sandbox);
    measurement.unfinished_deploys = trial->unfinished_deploys;
    measurement_summarize(&measurement, PHASE_COUNT);
    return measurement;
}

void trial_free(Trial *trial)
{
    for (Condition condition = 0; condition < CONDITION_COUNT; condition++) {
        if (trial->runs[condition])
            free(trial->runs[condition]->workloads);
        free(trial->runs[condition]);
    }
}
