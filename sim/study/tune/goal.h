/* What `tune` is after: the score to minimize, and the limits that an answer must keep. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/study/condition.h"

enum { MOST_REQUIREMENTS = 16, MOST_GUARDS = 7, MOST_LIMITS = MOST_REQUIREMENTS + MOST_GUARDS };

/* However calm the baseline is, this many reversals an hour are allowed. */
enum { FREE_REVERSALS_PER_HOUR = 2 };

/* Under every condition but the trace as given, a figure this close to its bound is a tie. Another
 * timing moves a reaction by up to one sync, so there a time that much longer is a tie too. */
enum { ALLOWANCE_PERCENT = 5, TIMING_ALLOWANCE_SECONDS = 15 };

/* One of the user's requirements, or a guard: no workload may be worse than in the baseline. */
typedef struct {
    Expectation expectation; /* a guard has no bound of its own */
    bool is_guard;

    /* With a `share` above 0, the guard is for one condition. Its bound there is that share of the
     * figure in `reference`, which is by Condition, or with null in the baseline. */
    double share;
    Condition condition;
    const RunResult *reference;
} Limit;

typedef struct {
    const Scenario *scenario;
    const RunResult *baseline; /* by Condition */
    Score aim, tiebreak;
    Limit limits[MOST_LIMITS];
    size_t limit_count;
    size_t only_workload; /* the limits of the others are passed over; or NO_WORKLOAD */
} Goal;

/* `aim` is SCORE_COUNT for cost. Guards the length and depth of overload, reversals and what queues
 * suffer, unless a requirement speaks of them, and a saving on the held-out part. Refuses a score
 * that the baseline does not have, of which it reads only the run as given. */
bool goal_build(Context *ctx, const Scenario *scenario, const RunResult *baseline, Score aim,
                const Expectation *requirements, size_t count, Goal *goal);

/* Whether it is the guard that the saving must last into the held-out part. That says nothing
 * against a configuration that is meant to cost more. */
static inline bool limit_guards_saving(const Limit *limit)
{
    return limit->share > 0 && !limit->reference;
}

/* The goal without that guard. */
Goal goal_at_any_cost(const Goal *goal);

/* The goal with one more limit: under `condition`, at most half of the `score` in `results`. */
Goal goal_tightened(const Goal *goal, Score score, Condition condition, const RunResult *results);

/* What a limit is about. The several measures of overload are one subject, its first score. */
Score limit_subject(const Limit *limit);

/* The goal without its limits on one subject. */
Goal goal_without(const Goal *goal, Score subject);

/* What a limit keeps down. One that keeps a score up is of the other kind. */
typedef enum { LIMIT_ON_SHORTAGE, LIMIT_ON_CHURN, LIMIT_ON_SIZE, LIMIT_ON_OTHER } LimitKind;

LimitKind limit_kind(const Limit *limit);

/* A guard is judged under every condition. A requirement is judged at each timing, on the parts of
 * the trace if it limits a sum, and under stress if it limits shortage or churn. Where the baseline
 * breaks it under that stress, the baseline's figure is the bound. */
bool limit_applies(const Limit *limit, Condition condition);

/* Whether a run that has broken the limit part of the way must end by breaking it. */
bool limit_is_final(const Limit *limit);

/* How a run stands against one limit, where it stands worst. */
typedef struct {
    size_t workload; /* NO_WORKLOAD for the cluster */
    double value, bound;
    double usual;  /* the baseline's value under the same condition */
    bool is_eased; /* the baseline breaks this requirement under stress, and so sets the bound */

    /* Above 0 when the limit is broken, and then summed over the workloads. Roughly the logarithm
     * of value over bound, so that limits in different units compare. */
    double excess;
} Standing;

Standing goal_standing(const Goal *goal, size_t limit, Condition condition,
                       const RunResult *result);

/* A limit that is broken under some condition. Zeroed, it says that none is. */
typedef struct {
    bool exists;
    Condition condition;
    size_t limit;
    Standing standing;
} Breach;

/* Of the limits that apply under `condition`, the one that `result` breaks by most. */
Breach goal_breach(const Goal *goal, Condition condition, const RunResult *result);

/* A score on the scale of `excess`. */
double score_level(Score score, double value);
