#include "sim/study/tune/eliminate.h"

#include <string.h>

/* The next point is the best of POINTS_WEIGHED, by how many of POINTS_COUNTED it would settle. Both
 * are spread evenly among the points that are open. */
enum { POINTS_WEIGHED = 48, POINTS_COUNTED = 251, MOST_KNOBS_LISTED = 7 };

/* A point of one workload's knobs. Each is counted in its safer direction, where it has one. */
typedef struct {
    Rung heights[MOST_KNOBS_LISTED];
} Place;

typedef enum { RISKIER = -1, SAFER = 1 } Side;

/* The search of one workload's knobs, while those of the others stay at `base`. */
typedef struct {
    TrialStore *store;
    Goal goal;
    Arena arena;
    KnobGroup group;
    Rung base[MOST_KNOBS];
    LIST(Place) open;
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

static Place place_of(const Elimination *search, const Rung *point)
{
    Place place = {0};
    for (size_t k = 0; k < search->group.count; k++)
        place.heights[k] = flipped(knob_of(search, k), point[search->group.knobs[k]]);
    return place;
}

static void point_of(const Elimination *search, const Place *place, Rung *point)
{
    memcpy(point, search->base, sizeof search->base);
    for (size_t k = 0; k < search->group.count; k++)
        point[search->group.knobs[k]] = flipped(knob_of(search, k), place->heights[k]);
}

/* Lists every way to move at most `changes` of the knobs from the `k`th on. */
static void list_places(Elimination *search, Place place, size_t k, int changes)
{
    if (k == search->group.count) {
        LIST_ADD(&search->arena, search->open, place);
        return;
    }
    const Knob *knob = knob_of(search, k);
    for (Rung rung = 0; rung < (Rung)knob->axis.values.count; rung++) {
        place.heights[k] = flipped(knob, rung);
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
static bool lies_beyond(const Place *from, const Place *other, Side side, unsigned unordered)
{
    for (size_t k = 0; k < MOST_KNOBS_LISTED; k++) {
        int gap = side * (other->heights[k] - from->heights[k]);
        if (gap < 0 || (gap > 0 && (unordered >> k & 1)))
            return false;
    }
    return true;
}

static void close_places(Elimination *search, Place from, Side side, unsigned unordered)
{
    size_t kept = 0;
    for (size_t i = 0; i < search->open.count; i++)
        if (!lies_beyond(&from, &search->open.items[i], side, unordered))
            search->open.items[kept++] = search->open.items[i];
    search->open.count = kept;
}

/* A lower target runs more pods and reverses no less often, so reversals say nothing across
 * targets. A broken limit of any other kind rules out only the trial itself. */
static void close_by_limit(Elimination *search, Place place, const Limit *limit)
{
    LimitKind kind = limit_kind(limit);
    if (kind != LIMIT_ON_OTHER)
        close_places(search, place, kind == LIMIT_ON_SIZE ? SAFER : RISKIER,
                     unordered_knobs(search, kind == LIMIT_ON_CHURN));
}

/* Headroom follows from the request and the targets alone. */
static void close_higher_targets(Elimination *search, Place from)
{
    for (size_t k = 0; k < search->group.count; k++)
        if (knob_of(search, k)->role != KNOB_TARGET && knob_of(search, k)->order != UNORDERED)
            from.heights[k] = MOST_RUNGS;
    close_places(search, from, RISKIER, unordered_knobs(search, false));
}

static void close_if_dear(Elimination *search, const Trial *trial)
{
    if (trial_qualifies(search->best) && !trial_is_clearly_lower(trial, search->best))
        close_places(search, place_of(search, trial->point), SAFER, unordered_knobs(search, false));
}

static void settle(Elimination *search, Trial *trial)
{
    Place place = place_of(search, trial->point);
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
static const Place *spread_place(const Elimination *search, size_t index, size_t count)
{
    return &search->open.items[(2 * index + 1) * search->open.count / (2 * count)];
}

static Place most_telling(const Elimination *search)
{
    const Place *chosen = search->open.items;
    size_t weighed = LESSER(search->open.count, POINTS_WEIGHED), most = 0;
    size_t counted = LESSER(search->open.count, POINTS_COUNTED);
    unsigned unordered = unordered_knobs(search, false);
    for (size_t i = 0; i < weighed; i++) {
        const Place *place = spread_place(search, i, weighed);
        size_t safer = 0, riskier = 0;
        for (size_t j = 0; j < counted; j++) {
            const Place *other = spread_place(search, j, counted);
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
    Place place = place_of(search, trial->point);
    point_of(search, &place, point);
    return store_find(search->store, point) == trial;
}

static void search_group(Elimination *search, size_t end)
{
    TrialStore *store = search->store;
    Executor *executor = store->problem.executor;
    list_places(search, (Place){0}, 0, MOST_CHANGES);
    Trials known = store_ranked(&search->arena, store);
    for (size_t i = 0; i < known.count; i++)
        if (is_beside_base(search, known.items[i]))
            settle(search, known.items[i]);

    while (search->open.count > 0 && store->count < end && !executor_is_interrupted(executor)) {
        Rung point[MOST_KNOBS];
        Place place = most_telling(search);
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
