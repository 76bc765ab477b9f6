#include "sim/study/tune/alternatives.h"

#include "sim/study/tune/eliminate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELIMINATED = 30, TRIALS_OF_A_BISECTION = 6, FEWEST_DAILY_REVERSALS_TO_CALM = 4 };

/* The search for one alternative. */
typedef struct {
    TrialStore *store;
    const Problem *problem;
    const Measurement *cheapest;
    Score score;         /* to halve, */
    Condition condition; /* under this condition */
    Condition quick;     /* the shortest run that tells of that */
    Goal usual, halved;
    Arena arena;
} Halving;

static size_t elimination_budget(const Tuning *tuning)
{
    return LESSER(tuning->budget / 4, MOST_ELIMINATED);
}

/* For both, and for both again where one of them has turned out to be the cheapest. */
size_t alternatives_budget(const Tuning *tuning)
{
    return 4 * (TRIALS_OF_A_BISECTION * tuning->space.searched + elimination_budget(tuning));
}

static double total_of(const Halving *halving, Trial *trial, Condition condition)
{
    return trial_totals(halving->problem, trial, condition).of[halving->score];
}

static double clearly_less(const Halving *halving, Condition condition)
{
    return CLEARLY_LESS * measurement_totals(halving->cheapest, condition).of[halving->score];
}

/* The trial at that point, if it keeps the limits as far as a quick run shows. */
static Trial *promising(const Halving *halving, const Goal *goal, const Rung *point)
{
    Trial *trial = store_try(halving->store, &halving->usual, point);
    if (trial)
        total_of(halving, trial, halving->quick);
    return trial && !trial_breach(halving->problem, goal, trial, false).exists ? trial : NULL;
}

/* Bisects one knob from `from` toward its safer end, for the first rung that is promising. */
static Trial *back_off(const Halving *halving, const Goal *goal, const Rung *from, size_t index)
{
    const Knob *knob = &halving->problem->space->knobs.items[index];
    Trial *found = NULL;
    Rung point[MOST_KNOBS];
    memcpy(point, from, sizeof point);
    int near = from[index], far = knob->order == SAFER_ABOVE ? (int)knob->axis.values.count : -1;
    while (knob->order != UNORDERED && abs(far - near) > 1) {
        point[index] = (Rung)((near + far) / 2);
        Trial *trial = promising(halving, goal, point);
        if (trial) {
            found = trial;
            far = point[index];
        } else {
            near = point[index];
        }
    }
    return found;
}

/* Tries the points that are safer than `from` in one knob of each workload. */
static void explore_nearby(const Halving *halving, const Rung *from)
{
    const Space *space = halving->problem->space;
    Rung base[MOST_KNOBS];
    memcpy(base, from, sizeof base);
    KnobGroup group;
    for (size_t first = 0; first < space->searched; first++) {
        if (!space_group(space, first, &group))
            continue;
        Goal goal = halving->halved;
        goal.only_workload = space->knobs.items[first].group;
        if (promising(halving, &goal, base))
            continue;
        const Trial *best = NULL;
        for (size_t k = 0; k < group.count; k++) {
            const Trial *trial = back_off(halving, &goal, base, group.knobs[k]);
            if (trial && (!best || trial_is_lower(trial, best)))
                best = trial;
        }
        if (best)
            memcpy(base, best->point, sizeof base);
    }
}

/* Adds trials to the store. Most alternatives are one setting away from the cheapest answer, where
 * an elimination, which starts from the middle of the space, would not get with so few trials. */
static void explore(const Halving *halving, const Tuning *tuning, const Trial *cheapest)
{
    TrialStore *store = halving->store;
    size_t budget = store->budget;
    Rung start[MOST_KNOBS];
    space_start(&tuning->space, start);
    explore_nearby(halving, cheapest ? cheapest->point : start);
    if (!tuning_eliminates(tuning))
        return;
    store->budget = LESSER(store->count + elimination_budget(tuning), budget);
    eliminate(store, &halving->halved);
    store->budget = budget;
}

/* Where halving the score is out of reach: of the trials that hold, the one that lowers it most. */
static Trial *lowest_holding(Halving *halving)
{
    Trials ranked = store_ranked(&halving->arena, halving->store);
    Trial *lowest = NULL;
    double least = clearly_less(halving, halving->quick);
    for (size_t i = 0; i < ranked.count; i++) {
        Trial *trial = ranked.items[i];
        if (trial_known_run(halving->problem, trial, halving->quick) &&
            !trial_breach(halving->problem, &halving->usual, trial, false).exists &&
            total_of(halving, trial, halving->quick) < least) {
            least = total_of(halving, trial, halving->quick);
            lowest = trial;
        }
    }
    return lowest && trial_holds(halving->problem, &halving->usual, lowest) ? lowest : NULL;
}

/* False when the cheapest answer leaves too little to lower. */
static bool choose_score(Halving *halving, AnswerKind answer)
{
    const double *own = halving->cheapest->totals.of;
    double days = (double)condition_length(halving->usual.scenario, AS_GIVEN) / DAY;
    halving->score = answer == ANSWER_CALMER ? SCORE_REVERSALS : SCORE_OVERLOADED_SECONDS;

    /* An answer that is never overloaded may still be with more load. */
    halving->condition = answer == ANSWER_SAFER && own[halving->score] == 0 ? MORE_LOAD : AS_GIVEN;
    halving->quick = halving->condition == AS_GIVEN ? SEARCHED_PART : halving->condition;
    return answer == ANSWER_CALMER
               ? own[halving->score] >= FEWEST_DAILY_REVERSALS_TO_CALM * fmax(days, 1)
               : clearly_less(halving, halving->condition) > 0;
}

Trial *alternative_find(TrialStore *store, const Tuning *tuning, const Trial *cheapest,
                        AnswerKind answer)
{
    Halving halving = {store, &store->problem, &tuning->choice,
                       .usual = goal_at_any_cost(&tuning->goal)};
    if (!choose_score(&halving, answer))
        return NULL;
    halving.halved =
        goal_tightened(&halving.usual, halving.score, halving.condition, tuning->choice.results);
    explore(&halving, tuning, cheapest);
    Trial *trial =
        trials_first_holding(halving.problem, &halving.halved, store_ranked(&halving.arena, store));
    if (!trial)
        trial = lowest_holding(&halving);
    arena_free(&halving.arena);
    return trial && total_of(&halving, trial, halving.condition) <
                        clearly_less(&halving, halving.condition)
               ? trial
               : NULL;
}
