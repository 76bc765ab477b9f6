#include "sim/study/tune/sample.h"

#include "models/common/alloc.h"
#include "models/common/sort.h"
#include "sim/study/tune/breed.h"

#include <gsl/gsl_qrng.h>
#include <math.h>
#include <string.h>

enum { LEAST_ROUND = 2, MOST_ROUND = 64, ROUNDS = 60, COVER_PERCENT = 20 };

/* Breeding reads the whole stock, so a bound on it keeps a long search linear. */
enum { MOST_STOCK = 2048 };

typedef struct {
    TrialStore *store;
    const Goal *goal;
    uint64_t seed;
    Population population;
    size_t judged; /* the trials after these are waiting */
    size_t round;  /* its number of trials */
    size_t end;    /* of the trials that the present stage may use */

    /* What the knobs outside the group stay at. */
    Rung base[MOST_KNOBS];
    gsl_qrng *sobol;
    double shifts[MOST_KNOBS_OF_A_GROUP];

    Rung offspring[MOST_ROUND][MOST_KNOBS];
    bool is_born[MOST_ROUND];
} SampledSearch;

static void judge_task(void *self, size_t index)
{
    SampledSearch *search = self;
    const Problem *problem = &search->store->problem;
    if (!executor_is_interrupted(problem->executor))
        trial_evaluate(problem, search->goal, search->population.best, true,
                       &search->store->trials[search->judged + index]);
    executor_advance(problem->executor, 1);
}

static int by_merit(const void *left, const void *right, void *trials)
{
    size_t i = *(const size_t *)left, j = *(const size_t *)right;
    double a = trial_merit((const Trial *)trials + i, 1),
           b = trial_merit((const Trial *)trials + j, 1);
    return a != b ? (a > b) - (a < b) : (i > j) - (i < j);
}

/* Judges the waiting trials, all against the same best. */
static void judge_waiting(SampledSearch *search)
{
    TrialStore *store = search->store;
    Population *population = &search->population;
    Positions *stock = &population->stock;
    executor_run(store->problem.executor, store->count - search->judged, judge_task, search);
    for (; search->judged < store->count; search->judged++) {
        Trial *trial = &store->trials[search->judged];
        if (trial->state == TRIAL_VOID)
            continue;
        if (!population->best || trial_beats(trial, population->best))
            population->best = trial;
        if (stock->count == MOST_STOCK) {
            sort_with(stock->items, stock->count, sizeof *stock->items, by_merit, store->trials);
            stock->count /= 2;
        }
        stock->items[stock->count++] = search->judged;
    }
}

static size_t rungs_of(const SampledSearch *search, size_t knob)
{
    return search->store->problem.space->knobs.items[knob].axis.values.count;
}

static bool may_go_on(const SampledSearch *search)
{
    return search->store->count < search->end &&
           !executor_is_interrupted(search->store->problem.executor);
}

/* Offers the point, and judges the round once that is full. */
static bool offer(SampledSearch *search, const Rung *point)
{
    TrialStore *store = search->store;
    bool is_new = store->count < search->end && store_add(store, point);
    if (store->count - search->judged >= search->round)
        judge_waiting(search);
    return is_new;
}

static double group_size(const SampledSearch *search)
{
    double size = 1;
    for (size_t k = 0; k < search->population.group.count; k++)
        size *= (double)rungs_of(search, search->population.group.knobs[k]);
    return size;
}

static void enumerate(SampledSearch *search)
{
    size_t size = (size_t)group_size(search);
    Rung point[MOST_KNOBS];
    memcpy(point, search->base, sizeof point);
    for (size_t index = 0; index < size && may_go_on(search); index++) {
        for (size_t k = 0, rest = index; k < search->population.group.count; k++) {
            size_t rungs = rungs_of(search, search->population.group.knobs[k]);
            point[search->population.group.knobs[k]] = (Rung)(rest % rungs);
            rest /= rungs;
        }
        offer(search, point);
    }
}

/* In many dimensions most good points leave most knobs alone, so with `keeps_some` each knob stays
 * where it was half of the time. False when the sequence finds nothing new. */
static bool offer_from_sobol(SampledSearch *search, bool keeps_some)
{
    for (int attempt = 0; attempt < 100; attempt++) {
        double shares[MOST_KNOBS_OF_A_GROUP];
        Rung point[MOST_KNOBS];
        memcpy(point, search->base, sizeof point);
        gsl_qrng_get(search->sobol, shares);
        for (size_t k = 0; k < search->population.group.count; k++) {
            size_t knob = search->population.group.knobs[k];
            double share = fmod(shares[k] + search->shifts[k], 1) * (keeps_some && k > 0 ? 2 : 1);
            if (share < 1)
                point[knob] = (Rung)(share * (double)rungs_of(search, knob));
        }
        if (offer(search, point))
            return true;
    }
    return false;
}

/* The first knob is the setpoint, whose ladder alone holds the answer that is hardest to beat. */
static void cover(SampledSearch *search, size_t count)
{
    TrialStore *store = search->store;
    size_t end = store->count + count, first = search->population.group.knobs[0];
    Rung point[MOST_KNOBS];
    memcpy(point, search->base, sizeof point);
    for (size_t rung = 0; 3 * rungs_of(search, first) <= count && rung < rungs_of(search, first);
         rung++) {
        point[first] = (Rung)rung;
        offer(search, point);
    }
    while (store->count < end && may_go_on(search))
        if (!offer_from_sobol(search, search->population.group.count > 3 && store->count % 3 > 0))
            break;
    judge_waiting(search);
}

static void breed_task(void *self, size_t index)
{
    SampledSearch *search = self;
    const TrialStore *store = search->store;
    uint64_t seed = search->seed * MOST_BUDGET + store->count + index + 1;
    search->is_born[index] = breed(&search->population, seed, search->offspring[index]);
}

static void refine(SampledSearch *search)
{
    TrialStore *store = search->store;
    while (may_go_on(search)) {
        size_t before = store->count, count = LESSER(search->round, search->end - before);
        executor_run(store->problem.executor, count, breed_task, search);
        for (size_t i = 0; i < count; i++)
            if (search->is_born[i])
                store_add(store, search->offspring[i]);
        if (store->count == before && !offer_from_sobol(search, false))
            return;
        judge_waiting(search);
    }
}

static void search_group(SampledSearch *search)
{
    TrialStore *store = search->store;
    size_t budget = search->end - LESSER(store->count, search->end);
    search->round = GREATER(LEAST_ROUND, LESSER(budget / ROUNDS, MOST_ROUND));
    if (group_size(search) <= (double)budget + 1) {
        enumerate(search);
        judge_waiting(search);
        return;
    }
    search->sobol = gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)search->population.group.count);
    if (!search->sobol)
        alloc_failed();
    for (size_t k = 0; k < search->population.group.count; k++)
        search->shifts[k] = fmod((double)search->seed * sqrt(2.5 + (double)k * 1.7), 1);
    cover(search, budget * COVER_PERCENT / 100);
    refine(search);
    gsl_qrng_free(search->sobol);
}

/* Gives the selected group one of the `turns` that are left, beside the best settings so far. */
static void take_turn(SampledSearch *search, size_t turns)
{
    TrialStore *store = search->store;
    Population *population = &search->population;
    search->end = store->count + (store->budget - store->count) / turns;
    population->stock.count = 0;
    if (population->best) {
        memcpy(search->base, population->best->point, sizeof search->base);
        population->stock.items[population->stock.count++] =
            (size_t)(population->best - store->trials);
    }
    search_group(search);
}

Trial *search_by_sampling(TrialStore *store, const Goal *goal, uint64_t seed)
{
    const Space *space = store->problem.space;
    Arena arena = {0};
    SampledSearch *search = ARENA_NEW(&arena, SampledSearch);
    *search = (SampledSearch){store, goal, seed, {store, goal->limit_count}};
    Population *population = &search->population;
    population->stock.items = ARENA_ARRAY(&arena, size_t, MOST_STOCK);
    size_t turns = 0;
    for (size_t knob = 0; knob < space->searched; knob++)
        turns += space_group(space, knob, &population->group);
    space_start(space, search->base);
    store_add(store, search->base);
    judge_waiting(search);

    /* While one workload breaks a limit, the others can aim only at theirs, so all go again. */
    if (turns > 1 && !(population->best && trial_qualifies(population->best)))
        turns *= 2;
    for (size_t knob = 0; turns > 0; knob = (knob + 1) % space->searched)
        if (space_group(space, knob, &population->group))
            take_turn(search, turns--);
    Trial *best = population->best;
    arena_free(&arena);
    return best;
}
