#include "sim/study/tune/review.h"

#include <math.h>
#include <string.h>

enum { MOST_ON_FRONTIER = 10 };

/* A bound is named when lifting it would lower the aim by this share. */
static const double NOTABLE_SAVING = 0.02;

/* A limit is priced by a candidate that breaks it by no more than this: about three times over. */
static const double NEAR_EXCESS = 1.1;

typedef struct {
    Arena *arena;
    Arena scratch;
    TrialStore *store;
    const Problem *problem;
    const Goal *goal;
    Tuning *tuning;
    const Trial *answer; /* the choice; null for a baseline that lies outside the space */
} Reviewer;

static double total_of(const Reviewer *reviewer, Trial *trial, Condition condition, Score score)
{
    return trial_totals(reviewer->problem, trial, condition).of[score];
}

static Neighbour neighbour_of(const Reviewer *reviewer, Trial *trial)
{
    const Problem *problem = reviewer->problem;
    return (Neighbour){
        space_variant(reviewer->arena, problem->space, problem->baseline->variant.inputs,
                      trial->point),
        trial_totals(problem, trial, AS_GIVEN),
        trial_breach(problem, reviewer->goal, trial, true),
    };
}

/* The answer with one knob moved. Null when that is invalid. */
static Trial *answer_with(const Reviewer *reviewer, size_t knob, Rung rung)
{
    Rung point[MOST_KNOBS];
    memcpy(point, reviewer->answer->point, sizeof point);
    point[knob] = rung;
    return store_try(reviewer->store, reviewer->goal, point);
}

static Setting setting_at(const Knob *knob, Rung rung)
{
    return (Setting){knob->axis.key, knob->axis.values.items[rung]};
}

static void add_contributions(const Reviewer *reviewer)
{
    const Space *space = reviewer->problem->space;
    for (size_t i = 0; i < space->searched; i++) {
        const Knob *knob = &space->knobs.items[i];
        Rung rung = reviewer->answer->point[i];
        Trial *without = rung != knob->home && knob->home != NO_RUNG
                             ? answer_with(reviewer, i, knob->home)
                             : NULL;
        if (without)
            LIST_ADD(reviewer->arena, reviewer->tuning->contributions,
                     (Contribution){setting_at(knob, rung), neighbour_of(reviewer, without)});
    }
}

static bool saves(const Reviewer *reviewer, const Trial *trial, double share)
{
    Scores chosen = measurement_totals(&reviewer->tuning->choice, SEARCHED_PART);
    return trial->aim < chosen.of[reviewer->goal->aim] * (1 - share);
}

static void add_bound(const Reviewer *reviewer, BoundKind kind, Trial *trial)
{
    Neighbour lifted = neighbour_of(reviewer, trial);
    Score aim = reviewer->goal->aim;
    if (lifted.breach.exists && lifted.totals.of[aim] < reviewer->tuning->choice.totals.of[aim])
        LIST_ADD(reviewer->arena, reviewer->tuning->bounds, (Bound){kind, .lifted = lifted});
}

static bool is_first_of_subject(const Goal *goal, size_t limit)
{
    for (size_t i = 0; i < limit; i++)
        if (limit_subject(&goal->limits[i]) == limit_subject(&goal->limits[limit]))
            return false;
    return true;
}

static bool breaks_only_a_further_check(const Reviewer *reviewer, Trial *trial)
{
    Breach breach = trial_breach(reviewer->problem, reviewer->goal, trial, false);
    return breach.exists && breach.condition != AS_GIVEN && breach.condition != SEARCHED_PART;
}

/* In a small space, all that is cheaper than the answer may have been stopped early. */
static void finish_nearest_stopped(const Reviewer *reviewer)
{
    const Trial *trials = reviewer->store->trials, *nearest = NULL;
    for (const Trial *trial = trials; trial < trials + reviewer->store->count; trial++)
        if (trial->state == TRIAL_STOPPED && (!nearest || trial->violation < nearest->violation))
            nearest = trial;
    if (nearest)
        store_try(reviewer->store, reviewer->goal, nearest->point);
}

/* Most trials have been run only on the searched part. That is held to the whole trace's bounds. */
static bool is_far_past_a_limit(const Reviewer *reviewer, const Trial *trial)
{
    const RunResult *part = trial_known_run(reviewer->problem, trial, SEARCHED_PART);
    return goal_breach(reviewer->goal, AS_GIVEN, part).standing.excess > NEAR_EXCESS;
}

/* The trials that would save `share` or more, in the order in which they tell a limit's price.
 * Nobody would take a saving that comes from hours of overload, so those near the limits come
 * first, from the cheapest on. The rest follow from the dearest, which is the least far out. */
static Trials cheaper_trials(Reviewer *reviewer, double share)
{
    Trials ranked = store_ranked(&reviewer->scratch, reviewer->store), ordered = {0};
    while (ranked.count > 0 && !saves(reviewer, ranked.items[ranked.count - 1], share))
        ranked.count--;
    for (size_t i = 0; i < ranked.count; i++)
        if (!is_far_past_a_limit(reviewer, ranked.items[i]))
            LIST_ADD(&reviewer->scratch, ordered, ranked.items[i]);
    for (size_t i = ranked.count; i-- > 0;)
        if (is_far_past_a_limit(reviewer, ranked.items[i]))
            LIST_ADD(&reviewer->scratch, ordered, ranked.items[i]);
    return ordered;
}

static void price_limits(Reviewer *reviewer, double share)
{
    const Goal *goal = reviewer->goal;
    Trials cheaper = cheaper_trials(reviewer, share);

    Trials failing_a_check = {0}, others = {0};
    for (size_t i = 0; i < cheaper.count; i++) {
        Trials *list =
            breaks_only_a_further_check(reviewer, cheaper.items[i]) ? &failing_a_check : &others;
        LIST_ADD(&reviewer->scratch, *list, cheaper.items[i]);
    }
    for (size_t i = 0; i < goal->limit_count; i++) {
        Goal relaxed = goal_without(goal, limit_subject(&goal->limits[i]));
        Trial *trial = is_first_of_subject(goal, i)
                           ? trials_first_holding(reviewer->problem, &relaxed, others)
                           : NULL;
        if (trial)
            add_bound(reviewer, BOUND_LIMIT, trial);
    }
    if (failing_a_check.count > 0)
        add_bound(reviewer, BOUND_CHECKS, failing_a_check.items[0]);

    /* Where each cheaper trial breaks several limits, one still shows what is in the way. */
    if (reviewer->tuning->bounds.count == 0 && cheaper.count > 0)
        add_bound(reviewer, BOUND_LIMIT, cheaper.items[0]);
}

static void add_range(const Reviewer *reviewer, const Knob *knob, Rung rung, Trial *trial)
{
    LIST_ADD(reviewer->arena, reviewer->tuning->bounds,
             (Bound){BOUND_RANGE, knob, setting_at(knob, rung), neighbour_of(reviewer, trial)});
}

static bool eases_shortage(const Reviewer *reviewer, Trial *trial)
{
    const Score scores[] = {SCORE_OVERLOADED_SECONDS, SCORE_UNSERVED_SHARE};
    for (size_t i = 0; i < LENGTH(scores); i++)
        if (total_of(reviewer, trial, AS_GIVEN, scores[i]) <
            CLEARLY_LESS * reviewer->tuning->choice.totals.of[scores[i]])
            return true;
    return false;
}

/* A higher maximum is for less shortage. The one named is the lowest that the count would not
 * pass. */
static void price_maximum(const Reviewer *reviewer, size_t index)
{
    const Knob *knob = &reviewer->problem->space->knobs.items[index];
    Rung rung = (Rung)(knob->axis.values.count - 1);
    Trial *trial = answer_with(reviewer, index, rung);
    if (!trial || !eases_shortage(reviewer, trial))
        return;
    const RunResult *result = trial_known_run(reviewer->problem, trial, AS_GIVEN);
    double peak = result->workloads[knob->group].scores.of[SCORE_PEAK_REPLICAS];
    while (rung > 1 && knob->axis.values.items[rung - 1]->number >= peak)
        rung--;
    trial = answer_with(reviewer, index, rung);
    if (trial)
        add_range(reviewer, knob, rung, trial);
}

/* Any other bound is lifted for a saving. This bisects for the farthest rung that holds. */
static void price_range(const Reviewer *reviewer, size_t index)
{
    const Knob *knob = &reviewer->problem->space->knobs.items[index];
    Rung holding = 0, failing = (Rung)knob->axis.values.count, rung = (Rung)(failing - 1);
    Trial *trial = answer_with(reviewer, index, rung);
    if (trial && !saves(reviewer, trial, NOTABLE_SAVING))
        return;
    for (; failing - holding > 1; rung = (Rung)((holding + failing) / 2)) {
        trial = answer_with(reviewer, index, rung);
        if (trial && trial_holds(reviewer->problem, reviewer->goal, trial))
            holding = rung;
        else
            failing = rung;
    }
    trial = holding > 0 ? answer_with(reviewer, index, holding) : NULL;
    if (trial && saves(reviewer, trial, NOTABLE_SAVING))
        add_range(reviewer, knob, holding, trial);
}

void review_answer(Arena *arena, TrialStore *store, const Trial *answer, Tuning *tuning)
{
    Reviewer reviewer = {arena, {0}, store, &store->problem, &tuning->goal, tuning, answer};
    if (answer)
        add_contributions(&reviewer);
    finish_nearest_stopped(&reviewer);
    price_limits(&reviewer, NOTABLE_SAVING);

    /* An answer to keep what is there owes a reason, however small the saving that it forgoes. */
    if (tuning->bounds.count == 0 && tuning->choice.variant.setting_count == 0)
        price_limits(&reviewer, NEAR_EQUAL);
    for (size_t knob = tuning->space.searched; answer && knob < tuning->space.knobs.count; knob++) {
        if (tuning->space.knobs.items[knob].role == KNOB_MAXIMUM)
            price_maximum(&reviewer, knob);
        else
            price_range(&reviewer, knob);
    }
    arena_free(&reviewer.scratch);
}

/* The front of the searched part, measured on the whole trace and sifted again with the choice. */
void review_frontier(Arena *arena, TrialStore *store, bool may_run, Tuning *tuning)
{
    Reviewer reviewer = {arena, {0}, store, &store->problem, &tuning->goal, tuning};
    Arena *scratch = &reviewer.scratch;
    Goal others = goal_at_any_cost(&tuning->goal);
    others = goal_without(&others, tuning->risk);
    Trials ranked = store_ranked(scratch, store);
    Tradeoff *points = ARENA_ARRAY(scratch, Tradeoff, ranked.count + 1);
    for (size_t i = 0; i < ranked.count; i++) {
        Trial *trial = ranked.items[i];
        bool counts = space_is_searched(&tuning->space, trial->point) &&
                      (may_run || trial_is_fully_run(reviewer.problem, trial)) &&
                      !trial_breach(reviewer.problem, &others, trial, false).exists;
        points[i] =
            (Tradeoff){total_of(&reviewer, trial, SEARCHED_PART, tuning->cost),
                       counts ? total_of(&reviewer, trial, SEARCHED_PART, tuning->risk) : NAN};
    }
    size_t most = LESSER(GREATER(tuning->tried / 10, 3), MOST_ON_FRONTIER);
    Positions front = positions_thinned(scratch, pareto_front(scratch, points, ranked.count), most);

    Measurement *measured = ARENA_ARRAY(scratch, Measurement, front.count + 1);
    for (size_t i = 0; i <= front.count; i++) {
        measured[i] =
            i == 0 ? tuning->choice
                   : trial_measurement(arena, reviewer.problem, ranked.items[front.items[i - 1]]);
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
