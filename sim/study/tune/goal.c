#include "sim/study/tune/goal.h"

#include "sim/base/text.h"
#include "sim/scenario/autoscaler.h"
#include "sim/study/totals.h"

#include <math.h>

/* The least amount of each unit that matters. It keeps a bound of 0 on the logarithmic scale. */
static const double GRAINS[] = {
    [UNIT_COUNT] = 1,    [UNIT_AMOUNT] = 1e-3, [UNIT_SECONDS] = 15,
    [UNIT_SHARE] = 1e-5, [UNIT_MONEY] = 1e-3,
};

/* Overload is limited in time and in the demand that it leaves unserved. With time alone, it could
 * move from a quiet night to the day's peak. */
static const Score GUARDED[] = {SCORE_OVERLOADED_SECONDS, SCORE_UNSERVED_SHARE, SCORE_REVERSALS,
                                SCORE_LONGEST_WAIT_SECONDS, SCORE_KILLED_JOBS};

static const double LEAST_EXCESS = 1e-6, UNKNOWN_EXCESS = 10;

/* A score of 0 under a bound of 0 is a wide plateau, not a point on the limit. */
static const double ROOM_AT_ZERO = 0.5;

/* A bound on the longest overload or on utilization leaves room for any amount of overload, so it
 * is a subject of its own. */
Score limit_subject(const Limit *limit)
{
    Score score = limit->expectation.score;
    bool bounds_overload = score == SCORE_UNSERVED_SHARE || score == SCORE_UNDER_ACCURACY ||
                           score == SCORE_UNDER_TIMESHARE;
    return bounds_overload ? SCORE_OVERLOADED_SECONDS : score;
}

/* A requirement takes the place of the guards on its subject. */
static bool covers(const Goal *goal, const Limit *limit, const char *workload)
{
    const Expectation *own = &limit->expectation;
    if (!limit->is_guard || limit->share > 0)
        return !own->workload || text_equal(own->workload, workload);
    for (const Limit *other = goal->limits; other < goal->limits + goal->limit_count; other++)
        if (!other->is_guard && limit_subject(other) == limit_subject(limit) &&
            covers(goal, other, workload))
            return false;
    return true;
}

static void add_guard(Arena *arena, Score score, Goal *goal)
{
    const char *text = arena_printf(arena, "%s <= the baseline's", SCORES[score].name);
    if (score == SCORE_REVERSALS)
        text = arena_printf(arena, "%s, or %d an hour", text, FREE_REVERSALS_PER_HOUR);
    Limit guard = {{.text = text, .score = score, .comparison = AT_MOST}, true};
    for (size_t i = 0; i < goal->scenario->workload_count; i++) {
        if (covers(goal, &guard, goal->scenario->workloads[i].name)) {
            goal->limits[goal->limit_count++] = guard;
            return;
        }
    }
}

static bool check_capacities(Context *ctx, const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->workload_count; i++) {
        const Workload *workload = &scenario->workloads[i];
        if (autoscaler_exists(&workload->autoscaler) && workload->capacity <= 0)
            return fail(ctx, NOWHERE,
                        "what one pod of %s can serve is unknown, so no setting would ever look "
                        "overloaded; give it with --capacity, or as `capacity` in the scenario",
                        workload->name);
    }
    return true;
}

static bool refuse_absent(Context *ctx, Score score, Origin origin)
{
    return fail(ctx, origin, "this scenario has no %s (%s); use a score that `hpasim run` shows",
                SCORES[score].name, SCORES[score].meaning);
}

bool goal_build(Context *ctx, const Scenario *scenario, const RunResult *baseline, Score aim,
                const Expectation *requirements, size_t count, Goal *goal)
{
    Scores totals = totals_of_run(baseline, scenario->workload_count);
    Score cost = totals_cost_score(scenario, &totals);
    *goal = (Goal){scenario, baseline, aim == SCORE_COUNT ? cost : aim, cost,
                   .only_workload = NO_WORKLOAD};

    /* Nodes come in steps, so many candidates cost the same, and what the pods cost parts them. */
    if (goal->aim == SCORE_CLUSTER_COST)
        goal->tiebreak = totals_pod_cost_score(scenario);
    if (!check_capacities(ctx, scenario))
        return false;
    if (isnan(totals.of[goal->aim]))
        return refuse_absent(ctx, goal->aim, (Origin){.file = "--minimize"});
    if (count > MOST_REQUIREMENTS)
        return fail(ctx, requirements[MOST_REQUIREMENTS].origin,
                    "this is past the limit of %d requirements; leave some out", MOST_REQUIREMENTS);

    for (size_t i = 0; i < count; i++) {
        goal->limits[goal->limit_count++] = (Limit){requirements[i]};
        if (isnan(goal_standing(goal, i, AS_GIVEN, baseline).value))
            return refuse_absent(ctx, requirements[i].score, requirements[i].origin);
    }
    for (size_t i = 0; i < LENGTH(GUARDED); i++)
        if (!isnan(totals.of[GUARDED[i]]))
            add_guard(&ctx->arena, GUARDED[i], goal);

    /* With a requirement, the baseline may be no option, and then there is no saving to keep. */
    if (count == 0 && goal->aim == totals_pod_cost_score(scenario) &&
        condition_split(scenario) < scenario->duration) {
        const char *text = arena_printf(&ctx->arena, "%s <= the baseline's on the held-out part",
                                        SCORES[goal->aim].name);
        goal->limits[goal->limit_count++] = (Limit){
            {.text = text, .score = goal->aim, .comparison = AT_MOST}, true, 1, HELD_OUT_PART};
    }
    return true;
}

Goal goal_at_any_cost(const Goal *goal)
{
    Goal relaxed = *goal;
    relaxed.limit_count = 0;
    for (size_t i = 0; i < goal->limit_count; i++)
        if (!limit_guards_saving(&goal->limits[i]))
            relaxed.limits[relaxed.limit_count++] = goal->limits[i];
    return relaxed;
}

Goal goal_tightened(const Goal *goal, Score score, Condition condition, const RunResult *results)
{
    Goal tightened = *goal;
    tightened.limits[tightened.limit_count++] =
        (Limit){{.score = score, .comparison = AT_MOST}, true, 0.5, condition, results};
    return tightened;
}

Goal goal_without(const Goal *goal, Score subject)
{
    Goal relaxed = *goal;
    relaxed.limit_count = 0;
    for (size_t i = 0; i < goal->limit_count; i++)
        if (limit_subject(&goal->limits[i]) != subject)
            relaxed.limits[relaxed.limit_count++] = goal->limits[i];
    return relaxed;
}

static bool is_ceiling(const Expectation *expectation)
{
    return expectation->comparison == AT_MOST || expectation->comparison == BELOW;
}

static bool is_stress(Condition condition)
{
    return condition == MORE_LOAD || condition == SLOW_START;
}

LimitKind limit_kind(const Limit *limit)
{
    if (!is_ceiling(&limit->expectation))
        return LIMIT_ON_OTHER;
    switch (limit_subject(limit)) {
    case SCORE_OVERLOADED_SECONDS:
    case SCORE_LONGEST_OVERLOAD_SECONDS:
    case SCORE_PEAK_UTILIZATION:
    case SCORE_P99_UTILIZATION:
    case SCORE_LONGEST_WAIT_SECONDS:
    case SCORE_MEAN_LATENCY_SECONDS:
    case SCORE_P99_LATENCY_SECONDS:
        return LIMIT_ON_SHORTAGE;
    case SCORE_REVERSALS:
    case SCORE_SCALE_UPS:
    case SCORE_SCALE_DOWNS:
    case SCORE_KILLED_JOBS:
        return LIMIT_ON_CHURN;
    case SCORE_POD_HOURS:
    case SCORE_CORE_HOURS:
    case SCORE_RESERVED_COST:
    case SCORE_COST:
    case SCORE_MEAN_REPLICAS:
    case SCORE_PEAK_REPLICAS:
    case SCORE_AT_MAX_SECONDS:
        return LIMIT_ON_SIZE;
    default:
        return LIMIT_ON_OTHER;
    }
}

bool limit_is_final(const Limit *limit)
{
    return SCORES[limit->expectation.score].cumulative && is_ceiling(&limit->expectation);
}

bool limit_applies(const Limit *limit, Condition condition)
{
    if (limit->share > 0)
        return condition == limit->condition ||
               (condition == SEARCHED_PART && limit->condition == AS_GIVEN);
    if (limit->is_guard || condition == AS_GIVEN)
        return true;
    if (condition == SEARCHED_PART || condition == HELD_OUT_PART)
        return limit_is_final(limit);
    if (is_stress(condition))
        return limit_kind(limit) == LIMIT_ON_SHORTAGE || limit_kind(limit) == LIMIT_ON_CHURN;
    Comparison comparison = limit->expectation.comparison;
    return comparison != EQUAL_TO && comparison != OTHER_THAN;
}

double score_level(Score score, double value)
{
    return log(fmax(value, 0) + GRAINS[SCORES[score].unit]);
}

static double excess_over(const Expectation *expectation, double value)
{
    if (isnan(value))
        return UNKNOWN_EXCESS;
    double cushion = fabs(expectation->bound) / 10;
    double above = score_level(expectation->score, value + cushion) -
                   score_level(expectation->score, expectation->bound + cushion);
    double distance = value == 0 && expectation->bound == 0 ? ROOM_AT_ZERO : fabs(above);
    return expectation_holds(expectation, value) ? -distance : fmax(distance, LEAST_EXCESS);
}

/* A bound with room for a tie. One of 0 gets none. */
static double with_allowance(const Limit *limit, Condition condition, double bound)
{
    if (condition == AS_GIVEN)
        return bound;
    double room = bound * ALLOWANCE_PERCENT / 100;
    if (!is_ceiling(&limit->expectation))
        return bound - room;
    bool is_time = limit_is_final(limit) && SCORES[limit->expectation.score].unit == UNIT_SECONDS;
    if (condition < PHASE_COUNT && is_time && bound > 0)
        room = fmax(room, TIMING_ALLOWANCE_SECONDS);
    return bound + room;
}

static double guard_bound(const Goal *goal, const Limit *limit, Condition condition,
                          size_t workload)
{
    Score score = limit->expectation.score;
    const RunResult *reference = limit->reference ? limit->reference : goal->baseline;
    double bound = reference[condition].workloads[workload].scores.of[score];
    if (limit->share > 0)
        return limit_applies(limit, condition) ? bound * limit->share : INFINITY;
    bound = with_allowance(limit, condition, bound);
    double hours = (double)condition_length(goal->scenario, condition) / HOUR;
    return score == SCORE_REVERSALS ? fmax(bound, floor(FREE_REVERSALS_PER_HOUR * hours)) : bound;
}

/* Of one workload, or with NO_WORKLOAD of the cluster. */
static Standing standing_of(const Goal *goal, const Limit *limit, Condition condition,
                            const RunResult *result, size_t workload)
{
    const RunResult *baseline = &goal->baseline[condition];
    Expectation expectation = limit->expectation;
    Score score = expectation.score;
    Standing own = {workload, result->cluster.of[score], .usual = baseline->cluster.of[score]};
    if (workload != NO_WORKLOAD) {
        own.value = result->workloads[workload].scores.of[score];
        own.usual = baseline->workloads[workload].scores.of[score];
    }
    own.is_eased = !limit->is_guard && is_stress(condition) && own.usual > expectation.bound;
    own.bound = expectation.bound =
        limit->is_guard
            ? guard_bound(goal, limit, condition, workload)
            : with_allowance(limit, condition, own.is_eased ? own.usual : expectation.bound);
    own.excess = isinf(own.bound) ? -1 : excess_over(&expectation, own.value);
    return own;
}

Standing goal_standing(const Goal *goal, size_t limit, Condition condition, const RunResult *result)
{
    const Limit *own = &goal->limits[limit];
    if (score_is_clusters(own->expectation.score))
        return standing_of(goal, own, condition, result, NO_WORKLOAD);

    Standing worst = {NO_WORKLOAD, NAN, own->expectation.bound, NAN, .excess = -INFINITY};
    double sum = 0;
    for (size_t i = 0; i < goal->scenario->workload_count; i++) {
        if ((goal->only_workload != NO_WORKLOAD && goal->only_workload != i) ||
            !covers(goal, own, goal->scenario->workloads[i].name))
            continue;
        Standing standing = standing_of(goal, own, condition, result, i);
        if (isnan(standing.usual))
            continue;
        sum += fmax(standing.excess, 0);
        if (standing.excess > worst.excess)
            worst = standing;
    }
    if (worst.workload == NO_WORKLOAD)
        worst.excess = -1;
    else if (sum > 0)
        worst.excess = sum;
    return worst;
}

Breach goal_breach(const Goal *goal, Condition condition, const RunResult *result)
{
    Breach worst = {0};
    for (size_t i = 0; i < goal->limit_count; i++) {
        if (!limit_applies(&goal->limits[i], condition))
            continue;
        Standing standing = goal_standing(goal, i, condition, result);
        if (standing.excess > worst.standing.excess)
            worst = (Breach){true, condition, i, standing};
    }
    return worst;
}
