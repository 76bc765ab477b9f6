/* What `tune` is after: the score to minimize, and the limits that an answer must keep. */
#pragma once

#include "sim/engine/engine.h"

enum { MOST_REQUIREMENTS = 16, MOST_GUARDS = 3, MOST_LIMITS = MOST_REQUIREMENTS + MOST_GUARDS };

/* One of the user's requirements, or a guard: no workload may be worse than in the baseline. */
typedef struct {
    Expectation expectation; /* a guard has no bound of its own */
    bool is_guard;
} Limit;

typedef struct {
    Score aim, tiebreak;
    Limit limits[MOST_LIMITS];
    size_t limit_count;
} Goal;

/* `aim` is SCORE_COUNT for cost. Guards overload, reversals and the wait in a queue, unless a
 * requirement speaks of them. Refuses a score that the baseline's `result` does not have. */
bool goal_build(Context *ctx, const Scenario *scenario, const RunResult *result, Score aim,
                const Expectation *requirements, size_t count, Goal *goal);

/* How a run stands against one limit, where it stands worst. */
typedef struct {
    size_t workload; /* NO_WORKLOAD for the cluster */
    double value, bound;

    /* Above 0 when the limit is broken, and then summed over the workloads. Roughly the logarithm
     * of value over bound, so that limits in different units compare. */
    double excess;
} Standing;

/* `baseline` is its result under the same conditions as `result`. */
Standing goal_standing(const Goal *goal, size_t limit, const Scenario *scenario,
                       const RunResult *result, const RunResult *baseline);

bool goal_is_met(const Goal *goal, const Scenario *scenario, const RunResult *result,
                 const RunResult *baseline);

/* Whether a run that has broken the limit part of the way must end by breaking it. */
bool limit_is_final(const Limit *limit);

/* A score on the scale of `excess`. */
double score_level(Score score, double value);
