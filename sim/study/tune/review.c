#include "sim/study/tune/review.h"

#include "sim/study/tune/eliminate.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ATTEMPTS = 4, /* at finding a trial that holds, each of which may run every condition */
    MOST_TRIALS_OF_AN_ALTERNATIVE = 30,
    MOST_OTHER_TRIALS = 2 * MOST_KNOBS,
    MOST_ON_FRONTIER = 10,
    FEWEST_DAILY_REVERSALS_TO_CALM = 4,
};

/* A bound is named when lifting it would lower the aim by this share. */
static const double NOTABLE_SAVING = 0.02;

/* An alternative that cannot halve its score must still come down to this share of the answer's. */
static const double CLEARLY_LESS = 0.8;

typedef struct {
    Arena *arena;
    Arena scratch;
    TrialStore *store;
    const Problem *problem;
    const Goal *goal;
    Tuning *tuning;
    const Trial *answer; /* the choice; null for a baseline that lies outside the space */
    Trial *lower;        /* an alternative that is lower in the aim than the choice */
} Review;

static size_t alternative_budget(size_t search_budget)
{
    return LESSER(search_budget / 4, MOST_TRIALS_OF_AN_ALTERNATIVE);
}

size_t review_budget(size_t search_budget)
{
    return 4 * alternative_budget(search_budget) + MOST_OTHER_TRIALS;
}

static double total_of(const Review *review, Trial *trial, Condition condition, Score score)
{
    return trial_totals(review->problem, trial, condition).of[score];
}

static double chosen_total(const Review *review, Condition condition, Score score)
{
    return measurement_totals(&review->tuning->choice, condition).of[score];
}

static Neighbour neighbour_of(const Review *review, Trial *trial)
{
    const Problem *problem = review->problem;
    return (Neighbour){
        space_variant(review->arena, problem->space, problem->baseline->variant.inputs,
                      trial->point),
        trial_totals(problem, trial, AS_GIVEN),
        trial_breach(problem, review->goal, trial, true),
    };
}

/* The answer with one knob moved. Null when that is invalid. */
static Trial *answer_with(const Review *review, size_t knob, Rung rung)
{
    Rung point[MOST_KNOBS];
    memcpy(point, review->answer->point, sizeof point);
    point[knob] = rung;
    return store_try(review->store, review->goal, point);
}

static Setting setting_at(const Knob *knob, Rung rung)
{
    return (Setting){knob->axis.key, knob->axis.values.items[rung]};
}

static void add_contributions(const Review *review)
{
    const Space *space = review->problem->space;
    for (size_t i = 0; i < space->searched; i++) {
        const Knob *knob = &space->knobs.items[i];
        Rung rung = review->answer->point[i];
        Trial *without =
            rung != knob->home && knob->home != NO_RUNG ? answer_with(review, i, knob->home) : NULL;
        if (without)
            LIST_ADD(review->arena, review->tuning->contributions,
                     (Contribution){setting_at(knob, rung), neighbour_of(review, without)});
    }
}

static bool saves(const Review *review, const Trial *trial, double share)
{
    return trial->aim < chosen_total(review, SEARCHED_PART, review->goal->aim) * (1 - share);
}

/* The first of `ranked` that holds. */
static Trial *first_holding(const Review *review, Trials ranked, const Goal *goal)
{
    for (size_t i = 0, attempts = 0; i < ranked.count && attempts < MOST_ATTEMPTS; i++) {
        if (trial_breach(review->problem, goal, ranked.items[i], false).exists)
            continue;
        if (trial_holds(review->problem, goal, ranked.items[i]))
            return ranked.items[i];
        attempts++;
    }
    return NULL;
}

static void add_bound(const Review *review, BoundKind kind, Trial *trial)
{
    Neighbour lifted = neighbour_of(review, trial);
    Score aim = review->goal->aim;
    if (lifted.breach.exists && lifted.totals.of[aim] < review->tuning->choice.totals.of[aim])
        LIST_ADD(review->arena, review->tuning->bounds, (Bound){kind, .lifted = lifted});
}

static bool is_first_of_subject(const Goal *goal, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        if (limit_subject(&goal->limits[i]) == limit_subject(&goal->limits[limit]))
            return false;
    return true;
}

static bool breaks_only_a_further_check(const Review *review, Trial *trial)
{
    Breach breach = trial_breach(review->problem, review->goal, trial, false);
    return breach.exists && breach.condition != AS_GIVEN && breach.condition != SEARCHED_PART;
}

/* In a small space, all that is cheaper than the answer may have been stopped early. */
static void finish_nearest_stopped(const Review *review)
{
    const Trial *trials = review->store->trials, *nearest = NULL;
    for (const Trial *trial = trials; trial < trials + review->store->count; trial++)
        if (trial->state == TRIAL_STOPPED && (!nearest || trial->violation < nearest->violation))
            nearest = trial;
    if (nearest)
        store_try(review->store, review->goal, nearest->point);
}

/* Prices the limits by the trials that would save `share` or more. */
static void price_limits(Review *review, double share)
{
    const Goal *goal = review->goal;
    Trials cheaper = store_ranked(&review->scratch, review->store);
    while (cheaper.count > 0 && !saves(review, cheaper.items[cheaper.count - 1], share))
        cheaper.count--;

    Trial *unchecked = NULL;
    for (size_t i = 0; i < cheaper.count && !unchecked; i++)
        if (breaks_only_a_further_check(review, cheaper.items[i]))
            unchecked = cheaper.items[i];
    for (size_t i = 0; i < goal->limit_count; i++) {
        Goal relaxed = goal_without(goal, limit_subject(&goal->limits[i]));
        Trial *trial =
            is_first_of_subject(goal, i) ? first_holding(review, cheaper, &relaxed) : NULL;
        if (trial && trial != unchecked)
            add_bound(review, BOUND_LIMIT, trial);
    }
    if (unchecked)
        add_bound(review, BOUND_CHECKS, unchecked);

    /* Where each cheaper trial breaks several limits, the nearest still shows what is in the way.
     */
    if (review->tuning->bounds.count == 0 && cheaper.count > 0)
        add_bound(review, BOUND_LIMIT, cheaper.items[cheaper.count - 1]);
}

/* A higher maximum is for less overload. Every other bound is lifted for a saving. */
static bool gains(const Review *review, const Knob *knob, Trial *trial)
{
    if (!trial || knob->role != KNOB_MAXIMUM)
        return trial && saves(review, trial, NOTABLE_SAVING);
    return total_of(review, trial, AS_GIVEN, review->tuning->risk) <
           CLEARLY_LESS * review->tuning->choice.totals.of[review->tuning->risk];
}

/* Bisects for the farthest rung that holds. A bound beyond which nothing holds costs nothing. */
static void price_range(const Review *review, size_t index)
{
    const Knob *knob = &review->problem->space->knobs.items[index];
    Rung holding = 0, failing = (Rung)knob->axis.values.count, rung = (Rung)(failing - 1);
    while (failing - holding > 1) {
        Trial *trial = answer_with(review, index, rung);
        if (trial && !gains(review, knob, trial) && failing == (Rung)knob->axis.values.count)
            return;
        bool holds = trial && (knob->role == KNOB_MAXIMUM ||
                               trial_holds(review->problem, review->goal, trial));
        *(holds ? &holding : &failing) = rung;
        rung = (Rung)((holding + failing) / 2);
    }
    Trial *trial = holding > 0 ? answer_with(review, index, holding) : NULL;
    if (gains(review, knob, trial))
        LIST_ADD(
            review->arena, review->tuning->bounds,
            (Bound){BOUND_RANGE, knob, setting_at(knob, holding), neighbour_of(review, trial)});
}

/* Where halving the score is out of reach: of the trials that hold, the one that lowers it most. */
static Trial *lowest_holding(Review *review, Score score, Condition condition)
{
    Trials ranked = store_ranked(&review->scratch, review->store);
    Condition measured = condition == AS_GIVEN ? SEARCHED_PART : condition;
    Trial *lowest = NULL;
    double least = CLEARLY_LESS * chosen_total(review, measured, score);
    for (size_t i = 0; i < ranked.count; i++) {
        Trial *trial = ranked.items[i];
        if ((measured == SEARCHED_PART || trial->runs[measured]) &&
            !trial_breach(review->problem, review->goal, trial, false).exists &&
            total_of(review, trial, measured, score) < least) {
            least = total_of(review, trial, measured, score);
            lowest = trial;
        }
    }
    return lowest && trial_holds(review->problem, review->goal, lowest) ? lowest : NULL;
}

/* The cheapest that keeps every limit with half of the answer's `score` under `condition`. */
static const Measurement *alternative(Review *review, Score score, Condition condition)
{
    TrialStore *store = review->store;
    const Tuning *tuning = review->tuning;
    Goal goal = goal_tightened(review->goal, score, condition, tuning->choice.results);
    Trial *trial = NULL;
    if (tuning_eliminates(tuning)) {
        store->budget = LESSER(store->count + alternative_budget(tuning->budget), store->capacity);
        trial = eliminate(store, &goal);
        store->budget = store->capacity;
    }
    if (!trial || !trial_holds(review->problem, &goal, trial))
        trial = first_holding(review, store_ranked(&review->scratch, store), &goal);
    if (!trial)
        trial = lowest_holding(review, score, condition);
    if (!trial || total_of(review, trial, condition, score) >=
                      CLEARLY_LESS * chosen_total(review, condition, score))
        return NULL;
    Score aim = tuning->goal.aim;
    double lowest = review->lower ? total_of(review, review->lower, AS_GIVEN, aim)
                                  : chosen_total(review, AS_GIVEN, aim);
    if (total_of(review, trial, AS_GIVEN, aim) <
            lowest - NEAR_EQUAL * fmax(lowest, tuning->baseline.totals.of[aim]) &&
        trial_holds(review->problem, &tuning->goal, trial))
        review->lower = trial;
    Measurement found = trial_measurement(review->arena, review->problem, trial);
    return arena_copy(review->arena, &found, 1, sizeof found);
}

Trial *review_alternatives(Arena *arena, TrialStore *store, Tuning *tuning)
{
    Goal goal = goal_at_any_cost(&tuning->goal);
    Review review = {arena, {0}, store, &store->problem, &goal, tuning};
    const double *own = tuning->choice.totals.of;
    double days = (double)condition_length(tuning->goal.scenario, AS_GIVEN) / DAY;
    tuning->calmer = own[SCORE_REVERSALS] >= FEWEST_DAILY_REVERSALS_TO_CALM * fmax(days, 1)
                         ? alternative(&review, SCORE_REVERSALS, AS_GIVEN)
                         : NULL;

    /* An answer that is never overloaded may still be with more load. */
    Condition condition = own[SCORE_OVERLOADED_SECONDS] > 0 ? AS_GIVEN : MORE_LOAD;
    tuning->safer = chosen_total(&review, condition, SCORE_OVERLOADED_SECONDS) > 0
                        ? alternative(&review, SCORE_OVERLOADED_SECONDS, condition)
                        : NULL;
    arena_free(&review.scratch);
    return review.lower;
}

void review_answer(Arena *arena, TrialStore *store, const Trial *answer, Tuning *tuning)
{
    Review review = {arena, {0}, store, &store->problem, &tuning->goal, tuning, answer};
    if (answer)
        add_contributions(&review);
    finish_nearest_stopped(&review);
    price_limits(&review, NOTABLE_SAVING);

    /* An answer to keep what is there owes a reason, however small the saving that it forgoes. */
    if (tuning->bounds.count == 0 && tuning->choice.variant.setting_count == 0)
        price_limits(&review, NEAR_EQUAL);
    for (size_t knob = tuning->space.searched; answer && knob < tuning->space.knobs.count; knob++)
        price_range(&review, knob);
    arena_free(&review.scratch);
}

/* The front of the searched part, measured on the whole trace and sifted again with the choice. */
void review_frontier(Arena *arena, TrialStore *store, bool may_run, Tuning *tuning)
{
    Review review = {arena, {0}, store, &store->problem, &tuning->goal, tuning};
    Arena *scratch = &review.scratch;
    Goal others = goal_at_any_cost(&tuning->goal);
    others = goal_without(&others, tuning->risk);
    Trials ranked = store_ranked(scratch, store);
    Tradeoff *points = ARENA_ARRAY(scratch, Tradeoff, ranked.count + 1);
    for (size_t i = 0; i < ranked.count; i++) {
        Trial *trial = ranked.items[i];
        bool counts = space_is_searched(&tuning->space, trial->point) &&
                      (may_run || trial_is_fully_run(review.problem, trial)) &&
                      !trial_breach(review.problem, &others, trial, false).exists;
        points[i] =
            (Tradeoff){total_of(&review, trial, SEARCHED_PART, tuning->cost),
                       counts ? total_of(&review, trial, SEARCHED_PART, tuning->risk) : NAN};
    }
    size_t most = LESSER(GREATER(tuning->tried / 10, 3), MOST_ON_FRONTIER);
    Positions front = positions_thinned(scratch, pareto_front(scratch, points, ranked.count), most);

    Measurement *measured = ARENA_ARRAY(scratch, Measurement, front.count + 1);
    for (size_t i = 0; i <= front.count; i++) {
        measured[i] =
            i == 0 ? tuning->choice
                   : trial_measurement(arena, review.problem, ranked.items[front.items[i - 1]]);
        const double *own = measured[i].totals.of;
        bool counts = !measurement_strands_deploys(&measured[i], &tuning->baseline);
        points[i] = (Tradeoff){own[tuning->cost], counts ? own[tuning->risk] : NAN};
    }
    front = pareto_front(scratch, points, front.count + 1);
    for (size_t i = 0; i < front.count; i++)
        if (i == 0 || points[front.items[i]].cost > points[front.items[i - 1]].cost)
            LIST_ADD(arena, tuning->frontier, measured[front.items[i]]);
    arena_free(scratch);
}
