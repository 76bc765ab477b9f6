#include "sim/study/tune/eliminate.h"

#include <string.h>

/* The next point is the best of POINTS_WEIGHED, by how many of POINTS_COUNTED it would settle. Both
 * are spread evenly among the points that are open. */
enum { POINTS_WEIGHED = 48, POINTS_COUNTED = 251, MOST_KNOBS_LISTED = 7 };

/* A place in the space of one workload's knobs. A height is a rung, counted in the knob's safer
 * direction where it has one. */
typedef struct {
    Rung of[MOST_KNOBS_LISTED];
} Heights;

typedef enum { RISKIER = -1, SAFER = 1 } Toward;

/* The search of one workload's knobs, while those of the others stay at `base`. */
typedef struct {
    TrialStore *store;
    Goal goal;
    Arena arena;
    KnobGroup group;
    Rung base[MOST_KNOBS];
    LIST(Heights) open;
    Trials judged;
    Trial *best;
} Elimination;

static const Knob *knob_of(const Elimination *search, size_t k)
{
    return &search->store->problem.space->knobs.items[search->group.knobs[k]];
}

/* Turns a rung into a height, and a height back into its rung. */
static Rung flipped(const Knob *knob, Rung rung)
{
    return knob->order == SAFER_BELOW ? (Rung)-rung : rung;
}

static Heights place_of(const Elimination *search, const Rung *point)
{
    Heights place = {0};
    for (size_t k = 0; k < search->group.count; k++)
        place.of[k] = flipped(knob_of(search, k), point[search->group.knobs[k]]);
    return place;
}

static void point_of(const Elimination *search, const Heights *place, Rung *point)
{
    memcpy(point, search->base, sizeof search->base);
    for (size_t k = 0; k < search->group.count; k++)
        point[search->group.knobs[k]] = flipped(knob_of(search, k), place->of[k]);
}

/* Lists every way to move at most `changes` of the knobs from the `k`th on. */
static void list_places(Elimination *search, Heights place, size_t k, int changes)
{
    if (k == search->group.count) {
        LIST_ADD(&search->arena, search->open, place);
        return;
    }
    const Knob *knob = knob_of(search, k);
    for (Rung rung = 0; rung < (Rung)knob->axis.values.count; rung++) {
        place.of[k] = flipped(knob, rung);
        if (rung == knob->home || changes > 0)
            list_places(search, place, k + 1, changes - (rung != knob->home));
    }
}

/* The knobs, as bits, in which two places must be equal for one to say anything of the other. */
static unsigned unordered_knobs(const Elimination *search, bool with_targets)
{
    unsigned bits = 0;
    for (size_t k = 0; k < search->group.count; k++)
        if (knob_of(search, k)->order == UNORDERED ||
            (with_targets && knob_of(search, k)->role == KNOB_TARGET))
            bits |= 1U << k;
    return bits;
}

/* Whether `other` is `from` itself, or lies on that side of it in every knob. */
static bool lies_beyond(const Heights *from, const Heights *other, Toward side, unsigned unordered)
{
    for (size_t k = 0; k < MOST_KNOBS_LISTED; k++) {
        int gap = side * (other->of[k] - from->of[k]);
        if (gap < 0 || (gap > 0 && (unordered >> k & 1)))
            return false;
    }
    return true;
}

static void close_places(Elimination *search, Heights from, Toward side, unsigned unordered)
{
    size_t kept = 0;
    for (size_t i = 0; i < search->open.count; i++)
        if (!lies_beyond(&from, &search->open.items[i], side, unordered))
            search->open.items[kept++] = search->open.items[i];
    search->open.count = kept;
}

/* A lower target runs more pods and reverses no less often, so reversals say nothing across
 * targets. A broken limit of any other kind rules out only the trial itself. */
static void close_by_limit(Elimination *search, Heights place, const Limit *limit)
{
    LimitKind kind = limit_kind(limit);
    if (kind != LIMIT_ON_OTHER)
        close_places(search, place, kind == LIMIT_ON_SIZE ? SAFER : RISKIER,
                     unordered_knobs(search, kind == LIMIT_ON_CHURN));
}

/* Headroom follows from the request and the targets alone. */
static void close_higher_targets(Elimination *search, Heights from)
{
    for (size_t k = 0; k < search->group.count; k++)
        if (knob_of(search, k)->role != KNOB_TARGET && knob_of(search, k)->order != UNORDERED)
            from.of[k] = MOST_RUNGS;
    close_places(search, from, RISKIER, unordered_knobs(search, false));
}

static void close_if_dear(Elimination *search, const Trial *trial)
{
    if (trial_qualifies(search->best) && !trial_is_clearly_lower(trial, search->best))
        close_places(search, place_of(search, trial->point), SAFER, unordered_knobs(search, false));
}

static void settle(Elimination *search, Trial *trial)
{
    Heights place = place_of(search, trial->point);
    trial_evaluate(&search->store->problem, &search->goal, search->best, false, trial);
    close_places(search, place, SAFER, ~0U);
    if (trial->lacks_headroom)
        close_higher_targets(search, place);
    if (trial->state == TRIAL_VOID)
        return;
    LIST_ADD(&search->arena, search->judged, trial);
    for (size_t i = 0; i < search->goal.limit_count; i++)
        if (trial->excess[i] > 0)
            close_by_limit(search, place, &search->goal.limits[i]);
    if (search->best && !trial_beats(trial, search->best)) {
        close_if_dear(search, trial);
        return;
    }
    search->best = trial;
    for (size_t i = 0; i < search->judged.count; i++)
        close_if_dear(search, search->judged.items[i]);
}

/* The `index`th of `count` open places that are evenly spread. */
static const Heights *spread_place(const Elimination *search, size_t index, size_t count)
{
    return &search->open.items[(2 * index + 1) * search->open.count / (2 * count)];
}

static Heights most_telling(const Elimination *search)
{
    const Heights *chosen = search->open.items;
    size_t weighed = LESSER(search->open.count, POINTS_WEIGHED), most = 0;
    size_t counted = LESSER(search->open.count, POINTS_COUNTED);
    unsigned unordered = unordered_knobs(search, false);
    for (size_t i = 0; i < weighed; i++) {
        const Heights *place = spread_place(search, i, weighed);
        size_t safer = 0, riskier = 0;
        for (size_t j = 0; j < counted; j++) {
            const Heights *other = spread_place(search, j, counted);
            safer += lies_beyond(place, other, SAFER, unordered);
            riskier += lies_beyond(place, other, RISKIER, unordered);
        }
        if (safer * riskier > most) {
            most = safer * riskier;
            chosen = place;
        }
    }
    return *chosen;
}

static bool is_beside_base(const Elimination *search, const Trial *trial)
{
    Rung point[MOST_KNOBS];
    Heights place = place_of(search, trial->point);
    point_of(search, &place, point);
    return store_find(search->store, point) == trial;
}

static void search_group(Elimination *search, size_t end)
{
    TrialStore *store = search->store;
    Executor *executor = store->problem.executor;
    list_places(search, (Heights){0}, 0, MOST_CHANGES);
    Trials known = store_ranked(&search->arena, store);
    for (size_t i = 0; i < known.count; i++)
        if (is_beside_base(search, known.items[i]))
            settle(search, known.items[i]);

    while (search->open.count > 0 && store->count < end && !executor_is_interrupted(executor)) {
        Rung point[MOST_KNOBS];
        Heights place = most_telling(search);
        point_of(search, &place, point);
        Trial *trial = store_add(store, point);
        if (trial) {
            settle(search, trial);
            executor_advance(executor, 1);
        } else {
            close_places(search, place, SAFER, ~0U);
        }
    }
}

bool elimination_suits(const Space *space, const Goal *goal, Score cost)
{
    KnobGroup group;
    for (size_t knob = 0; knob < space->searched; knob++)
        if (space_group(space, knob, &group) && group.count > MOST_KNOBS_LISTED)
            return false;
    return space->is_cautious && goal->aim == cost;
}

Trial *eliminate(TrialStore *store, const Goal *goal)
{
    const Space *space = store->problem.space;
    Elimination search = {store, *goal};
    space_start(space, search.base);
    Trial *best = store_try(store, goal, search.base);
    size_t turns = 0;
    for (size_t knob = 0; knob < space->searched; knob++)
        turns += space_group(space, knob, &search.group);

    for (size_t knob = 0; best && knob < space->searched; knob++) {
        if (!space_group(space, knob, &search.group))
            continue;

        /* While another workload breaks a limit, this one can aim only at its own. */
        bool all_hold = trial_holds(&store->problem, goal, best);
        search.goal.only_workload = all_hold ? NO_WORKLOAD : space->knobs.items[knob].group;
        search.open.count = search.judged.count = 0;
        search.best = NULL;
        size_t left = store->budget - LESSER(store->count, store->budget);
        search_group(&search, store->count + left / turns--);
        best = search.best ? search.best : best;
        memcpy(search.base, best->point, sizeof search.base);
    }
    arena_free(&search.arena);
    return best;
}
