#include "sim/study/tune/tuning.h"

#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/checks/check.h"
#include "sim/study/tune/alternatives.h"
#include "sim/study/tune/behavior.h"
#include "sim/study/tune/eliminate.h"
#include "sim/study/tune/review.h"
#include "sim/study/tune/sample.h"

#include <math.h>
#include <string.h>

const char *const ANSWER_NAMES[ANSWER_COUNT] = {"cheapest", "calmer", "safer"};

/* The trials that making an answer simpler may add. */
enum { MOST_SIMPLIFICATIONS = 2 * MOST_KNOBS };

/* The whole trace settles between candidates that the searched part ranks this close. */
static const double CLOSE_RACE = 0.015;

static void warn_of_applies(Context *ctx, const Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline;
    for (size_t i = 0; i < tuning->space.searched; i++) {
        const Knob *knob = &tuning->space.knobs.items[i];
        size_t rung = knob->home == 0 ? 1 : 0;
        if (rung >= knob->axis.values.count)
            continue;
        Setting setting = {knob->axis.key, knob->axis.values.items[rung]};
        Variant variant = {baseline->variant.inputs, NULL, &setting, 1};
        variant_warn_of_applies(ctx, &variant, variant.inputs, baseline->outline);
    }
}

bool tuning_eliminates(const Tuning *tuning)
{
    return elimination_suits(&tuning->space, &tuning->goal, tuning->cost);
}

static size_t usual_budget(const Tuning *tuning)
{
    size_t groups = 0;
    for (size_t knob = 0; knob < tuning->space.searched; knob++)
        groups += space_group(&tuning->space, knob, &(KnobGroup){0});
    return tuning_eliminates(tuning) ? groups * ELIMINATION_BUDGET : SAMPLING_BUDGET;
}

static bool plan_space(Context *ctx, const Baseline *baseline, const TuneRequest *request,
                       Space *space)
{
    Checkpoint mark = context_mark(ctx);
    if (space_build(ctx, baseline, request->searched.items, request->searched.count, space))
        return true;
    if (!request->is_for_fleet || !space->is_cautious)
        return false;
    context_rewind(ctx, mark);
    assume(ctx, "there is no other CPU request to try for %s, so it gets the default search",
           baseline->scenario->workloads->name);
    return space_build(ctx, baseline, NULL, 0, space);
}

bool tuning_plan(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                 const TuneRequest *request, Tuning *tuning)
{
    *tuning = (Tuning){.baseline = {{inputs}, scenario}, .wanted = request->answer};
    Measurement *first = &tuning->baseline;
    if (!measure_all(ctx, &(Executor){.jobs = 1}, scenario, first, 1, 1))
        return false;
    tuning->cost = totals_cost_score(scenario, &first->totals);
    tuning->risk = totals_risk_score(&first->totals);
    Baseline baseline = {inputs, scenario, first->results};
    if (!goal_build(ctx, scenario, first->results, request->aim, request->requirements.items,
                    request->requirements.count, &tuning->goal) ||
        !plan_space(ctx, &baseline, request, &tuning->space))
        return false;
    tuning->budget = request->budget > 0 ? request->budget : usual_budget(tuning);
    warn_of_applies(ctx, tuning);
    return true;
}

bool tuning_has_holdout(const Tuning *tuning)
{
    return condition_split(tuning->baseline.outline) < tuning->baseline.outline->duration;
}

Score tuning_purpose(const Tuning *tuning)
{
    const Score purposes[ANSWER_COUNT] = {tuning->goal.aim, SCORE_REVERSALS,
                                          SCORE_OVERLOADED_SECONDS};
    return purposes[tuning->given];
}

double tuning_saving(const Tuning *tuning, Score score)
{
    return tuning->qualifies ? tuning->baseline.totals.of[score] - tuning->choice.totals.of[score]
                             : 0;
}

/* By how much a figure is above the best's, as a share of that or, in the default search, of
 * today's. NaN when all are 0. */
static double excess_share(const Problem *problem, Condition condition, Score score, double own,
                           double best)
{
    double today = problem->space->is_cautious
                       ? measurement_totals(problem->baseline, condition).of[score]
                       : 0;
    return (own - best) / fmax(best, today);
}

/* What a trial gives up against `best` on the whole trace, plus a charge for each setting that it
 * changes, since a change has to be worth its review. */
static double burden(const Problem *problem, const Goal *goal, Trial *trial, Trial *best)
{
    Scores own = trial_totals(problem, trial, AS_GIVEN),
           lowest = trial_totals(problem, best, AS_GIVEN);
    Score aim = goal->aim, tiebreak = goal->tiebreak;
    return fmax(excess_share(problem, AS_GIVEN, aim, own.of[aim], lowest.of[aim]),
                excess_share(problem, AS_GIVEN, tiebreak, own.of[tiebreak], lowest.of[tiebreak])) +
           NEAR_EQUAL * space_change(problem->space, trial->point);
}

/* Whether the searched part leaves it too close to `best` to settle between them. */
static bool is_contender(const Problem *problem, const Goal *goal, Trial *trial, const Trial *best)
{
    bool is_simpler =
        space_change(problem->space, trial->point) < space_change(problem->space, best->point);
    return trial->state >= (is_simpler ? TRIAL_PARTIAL : TRIAL_CHECKED) &&
           !(excess_share(problem, SEARCHED_PART, goal->aim, trial->aim, best->aim) > CLOSE_RACE) &&
           !trial_breach(problem, goal, trial, false).exists;
}

/* Of `from` and the contenders that hold, the one of least burden. */
static Trial *simplest_known(TrialStore *store, const Goal *goal, Trial *best, Trial *from)
{
    const Problem *problem = &store->problem;
    for (Trial *trial = store->trials; trial < store->trials + store->count; trial++)
        if (is_contender(problem, goal, trial, best) &&
            burden(problem, goal, trial, best) < burden(problem, goal, from, best) &&
            trial_holds(problem, goal, trial))
            from = trial;
    return from;
}

/* Tries each change of the answer undone, and each lessened, for as long as that helps. */
static Trial *simplified(TrialStore *store, const Goal *goal, Trial *best)
{
    const Space *space = store->problem.space;
    Trial *answer = simplest_known(store, goal, best, best);
    for (const Trial *from = NULL; from != answer;) {
        from = answer;
        for (size_t knob = 0; knob < space->searched; knob++) {
            Rung point[MOST_KNOBS], own = from->point[knob], start = space->knobs.items[knob].start;
            memcpy(point, from->point, sizeof point);
            point[knob] = start;
            store_try(store, goal, point);
            point[knob] = (Rung)(own + (start > own) - (start < own));
            store_try(store, goal, point);
        }
        answer = simplest_known(store, goal, best, answer);
    }
    return answer;
}

/* Whether the choice is clearly lower than the baseline in `score`, over the whole trace. */
static bool gains_in(const Tuning *tuning, Score score)
{
    return tuning->choice.totals.of[score] * (1 + NEAR_EQUAL) < tuning->baseline.totals.of[score] &&
           !measurements_tie(&tuning->choice, &tuning->baseline, score);
}

static bool gains_on_baseline(const Tuning *tuning)
{
    Score aim = tuning->goal.aim;
    return gains_in(tuning, aim) ||
           (tuning->choice.totals.of[aim] <= tuning->baseline.totals.of[aim] &&
            gains_in(tuning, tuning->goal.tiebreak));
}

Breach tuning_first_breach(const Tuning *tuning, const Measurement *measurement)
{
    Breach breach = {0};
    for (Condition condition = 0; condition < CONDITION_COUNT && !breach.exists; condition++)
        breach = tuning_breach(tuning, measurement, condition);
    return breach;
}

/* Sets the choice, and returns its trial. That is null for a baseline that lies outside
 * the space. */
static Trial *choose(Arena *arena, TrialStore *store, Trial *best, Tuning *tuning)
{
    bool baseline_holds = !tuning_first_breach(tuning, &tuning->baseline).exists;
    bool best_holds = best && trial_holds(&store->problem, &tuning->goal, best);
    Trial *answer = best_holds ? simplified(store, &tuning->goal, best) : best;
    tuning->qualifies = baseline_holds || best_holds;
    tuning->choice = answer ? trial_measurement(arena, &store->problem, answer) : tuning->baseline;
    if (baseline_holds && !(best_holds && gains_on_baseline(tuning))) {
        Rung start[MOST_KNOBS];
        space_start(&tuning->space, start);
        tuning->choice = tuning->baseline;
        answer = space_change(&tuning->space, start) == 0 ? store_try(store, &tuning->goal, start)
                                                          : NULL;
    }
    tuning->miss = tuning_first_breach(tuning, &tuning->choice);
    return answer;
}

/* Candidates are ranked on part of the trace, so over the whole of it an alternative may be lower
 * in the aim than the choice. It then becomes the choice. */
static bool promote(Arena *arena, TrialStore *store, Trial *trial, Tuning *tuning)
{
    Score aim = tuning->goal.aim;
    Measurement chosen = tuning->choice;
    double margin = NEAR_EQUAL * fmax(chosen.totals.of[aim], tuning->baseline.totals.of[aim]);
    if (!trial ||
        !(trial_totals(&store->problem, trial, AS_GIVEN).of[aim] <
          chosen.totals.of[aim] - margin) ||
        !trial_holds(&store->problem, &tuning->goal, trial))
        return false;
    tuning->choice = trial_measurement(arena, &store->problem, trial);
    if (tuning_first_breach(tuning, &tuning->baseline).exists || gains_on_baseline(tuning))
        return true;
    tuning->choice = chosen;
    return false;
}

/* Sets the answers beside the choice, makes the wanted one the choice, and returns its trial. */
static Trial *weigh_answers(Arena *arena, TrialStore *store, Trial *cheapest, Tuning *tuning)
{
    Trial *trials[ANSWER_COUNT] = {cheapest};
    for (AnswerKind answer = ANSWER_CALMER; answer < ANSWER_COUNT; answer++) {
        trials[answer] = alternative_find(store, tuning, trials[ANSWER_CHEAPEST], answer);
        if (promote(arena, store, trials[answer], tuning))
            return weigh_answers(arena, store, trials[answer], tuning);
    }
    for (AnswerKind answer = 0; answer < ANSWER_COUNT; answer++) {
        if (answer != ANSWER_CHEAPEST && !trials[answer])
            continue;
        Measurement found = answer == ANSWER_CHEAPEST
                                ? tuning->choice
                                : trial_measurement(arena, &store->problem, trials[answer]);
        tuning->answers[answer] = arena_copy(arena, &found, 1, sizeof found);
    }
    if (tuning->wanted != ANSWER_CHEAPEST && trials[tuning->wanted]) {
        tuning->given = tuning->wanted;
        tuning->choice = *tuning->answers[tuning->given];
        tuning->goal = goal_at_any_cost(&tuning->goal);
    }
    return trials[tuning->given];
}

static void count_trials(const TrialStore *store, Tuning *tuning)
{
    for (const Trial *trial = store->trials; trial < store->trials + store->count; trial++) {
        bool strands = trial_strands_deploys(&store->problem, trial);
        tuning->tried += trial->state != TRIAL_VOID || strands;
        tuning->stranding += strands;
        tuning->stopped += trial->state == TRIAL_STOPPED;
    }
}

static void note_veto(TrialStore *store, const Trial *answer, Tuning *tuning)
{
    for (Trial *trial = store->trials; trial < store->trials + store->count; trial++) {
        if (!trial->runs[SEARCHED_PART] || !trial_is_clearly_lower(trial, answer) ||
            goal_breach(&tuning->goal, SEARCHED_PART, trial->runs[SEARCHED_PART]).exists)
            continue;
        Breach breach = trial_breach(&store->problem, &tuning->goal, trial, false);
        tuning->was_vetoed |=
            breach.exists && (breach.condition == AS_GIVEN || breach.condition == HELD_OUT_PART);
    }
}

/* The ends of a default ladder are there on purpose, and are priced as bounds instead. */
static void note_edges(Arena *arena, const Trial *answer, Tuning *tuning)
{
    for (size_t i = 0; i < tuning->space.searched && !tuning->space.is_cautious; i++) {
        const Knob *knob = &tuning->space.knobs.items[i];
        size_t rung = (size_t)answer->point[i], rungs = knob->axis.values.count;
        if (answer->point[i] != knob->home && rungs > 1 && (rung == 0 || rung + 1 == rungs))
            LIST_ADD(arena, tuning->edges,
                     (Setting){knob->axis.key, knob->axis.values.items[rung]});
    }
}

static bool is_guaranteed(const PodModel *pod)
{
    for (const Container *own = pod->containers; own < pod->containers + pod->container_count;
         own++)
        if (own->cpu_limit <= 0 || own->cpu_request != own->cpu_limit || own->memory_limit <= 0 ||
            own->memory_request != own->memory_limit)
            return false;
    return pod->container_count > 0;
}

static void note_aftermaths(Arena *arena, const Scenario *chosen, Tuning *tuning)
{
    const Scenario *baseline = tuning->baseline.outline;
    size_t count = baseline->workload_count;
    Aftermath *aftermaths = ARENA_ARRAY(arena, Aftermath, count);
    for (size_t i = 0; i < count; i++) {
        const Workload *old = &baseline->workloads[i], *new = &chosen->workloads[i];
        aftermaths[i] = (Aftermath){
            .headroom_before = autoscaler_headroom(old, &baseline->flags),
            .headroom_after = autoscaler_headroom(new, &chosen->flags),
            .capacity = new->capacity,
            .becomes_burstable = is_guaranteed(&old->pod) && !is_guaranteed(&new->pod),
        };
    }
    tuning->aftermaths = aftermaths;
    tuning->scales_up_slower = behavior_slows_scale_up(baseline, chosen);
}

static void note_warnings(Context *ctx, const Sandbox *chosen, Tuning *tuning)
{
    const Measurement *baseline = &tuning->baseline;
    for (size_t i = 0; i < baseline->outline->workload_count; i++) {
        Words old = checks_that_warn(ctx, baseline->variant.inputs, &baseline->outline->flags, i);
        Words new = checks_that_warn(ctx, &chosen->inputs, &chosen->scenario->flags, i);
        Words *all = &tuning->new_warnings;
        tuning->may_run_away |= text_index(CHECK_VALUE_RUNAWAY, new.items, new.count) >= 0;
        for (size_t j = 0; j < new.count; j++)
            if (text_index(new.items[j], old.items, old.count) < 0 &&
                text_index(new.items[j], all->items, all->count) < 0)
                LIST_ADD(&ctx->arena, *all, new.items[j]);
    }
}

/* Says what the choice itself warns of, in being built and in running. */
static bool inspect_choice(Context *ctx, Executor *executor, Tuning *tuning)
{
    Measurement again = tuning->choice;
    Sandbox sandbox;
    bool is_valid = sandbox_build(&sandbox, &again.variant, again.outline);
    note_aftermaths(&ctx->arena, is_valid ? sandbox.scenario : again.outline, tuning);
    if (is_valid)
        note_warnings(ctx, &sandbox, tuning);
    sandbox_free(&sandbox);
    return again.variant.setting_count == 0 ||
           (variant_check(ctx, &again.variant, again.outline) &&
            measure_all(ctx, executor, again.outline, &again, 1, 1));
}

static Trial *search(TrialStore *store, const TuneRequest *request, const Tuning *tuning)
{
    Trial *best = tuning_eliminates(tuning)
                      ? eliminate(store, &tuning->goal)
                      : search_by_sampling(store, &tuning->goal, request->seed);
    executor_advance(store->problem.executor, tuning->budget - store->count);
    return best;
}

static bool measure_baseline(Context *ctx, Executor *executor, Tuning *tuning)
{
    Checkpoint mark = context_mark(ctx);
    if (!measure_all(ctx, executor, tuning->baseline.outline, &tuning->baseline, 1,
                     CONDITION_COUNT))
        return false;
    context_rewind(ctx, mark);
    tuning->goal.baseline = tuning->baseline.results;
    return true;
}

bool tuning_adopt(Context *ctx, const Setting *settings, size_t count, Tuning *tuning)
{
    Executor executor = {0};
    if (!measure_baseline(ctx, &executor, tuning))
        return false;
    const Scenario *baseline = tuning->baseline.outline;
    tuning->choice = tuning->baseline;
    tuning->choice.variant.settings = settings;
    tuning->choice.variant.setting_count = count;
    if (count > 0 && !measure_all(ctx, &executor, baseline, &tuning->choice, 1, CONDITION_COUNT))
        return false;
    tuning->miss = tuning_first_breach(tuning, &tuning->choice);
    tuning->qualifies = !tuning->miss.exists;
    tuning->backchecks = measure_backchecks(ctx, baseline);
    return inspect_choice(ctx, &executor, tuning);
}

bool tuning_run(Context *ctx, Executor *executor, const TuneRequest *request, Tuning *tuning)
{
    /* What comes before and after the search is short, and no interruption stops it. */
    Executor steady = {.jobs = executor->jobs};
    if (!measure_baseline(ctx, &steady, tuning))
        return false;

    Arena scratch = {0};
    TrialStore store = store_new(
        &scratch, (Problem){&tuning->space, &tuning->baseline, executor}, tuning->budget,
        tuning->budget + MOST_SIMPLIFICATIONS + alternatives_budget(tuning) + REVIEW_BUDGET);
    Trial *best = search(&store, request, tuning);
    tuning->interrupted = executor_is_interrupted(executor);
    count_trials(&store, tuning);

    store.problem.executor = &steady;
    store.budget = store.count + MOST_SIMPLIFICATIONS;
    Trial *answer = choose(&ctx->arena, &store, best, tuning);
    store.budget = store.capacity - REVIEW_BUDGET;
    bool is_reviewed = tuning->qualifies && !tuning->interrupted;
    if (is_reviewed)
        answer = weigh_answers(&ctx->arena, &store, answer, tuning);
    store.budget = store.capacity;
    if (answer) {
        note_veto(&store, answer, tuning);
        note_edges(&ctx->arena, answer, tuning);
    }
    if (is_reviewed)
        review_answer(&ctx->arena, &store, answer, tuning);
    review_frontier(&ctx->arena, &store, request->runs_frontier, tuning);
    store_free(&store);
    arena_free(&scratch);

    tuning->backchecks = measure_backchecks(ctx, tuning->baseline.outline);
    return inspect_choice(ctx, &steady, tuning);
}
