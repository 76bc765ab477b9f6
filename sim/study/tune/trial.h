/* A candidate that has been tried. It is simulated under no more conditions than its verdict needs,
 * and keeps each run, so that it can be judged again against another goal. */
#pragma once

#include "sim/study/measure.h"
#include "sim/study/tune/goal.h"
#include "sim/study/tune/space.h"

/* Aims this close, as a share, are as good as equal. */
#define NEAR_EQUAL 0.005

/* A risk is worth a word when it comes down to this share of another. */
#define CLEARLY_LESS 0.8

/* What all the trials of a search share. */
typedef struct {
    const Space *space;
    const Measurement *baseline; /* under every Condition */
    Executor *executor;
} Problem;

typedef enum {
    TRIAL_VOID,    /* invalid, interrupted, or stranding a deploy: its figures mean nothing */
    TRIAL_STOPPED, /* given up part of the way: its figures are estimates */
    TRIAL_PARTIAL, /* run on the searched part, and no contender there */
    TRIAL_CHECKED, /* judged on the whole trace too, and then until a condition broke a limit */
} TrialState;

typedef struct {
    Rung point[MOST_KNOBS];
    RunResult *runs[CONDITION_COUNT]; /* those made so far; trial_free releases them */
    size_t unfinished_deploys;
    bool lacks_headroom; /* which makes it invalid */

    /* The verdict of the last trial_evaluate. */
    TrialState state;
    double aim, tiebreak;         /* on the searched part */
    double level, tiebreak_level; /* the same on the scale of `excess` */
    float excess[MOST_LIMITS];    /* the worst under any condition, as Standing has it */
    double violation;             /* the sum of those above 0 */
} Trial;

/* Gives the trial, whose point is set, its verdict. `best` is the best so far, or null. With
 * `may_stop`, a run that is far past a limit is cut short. Any number of calls may go at once. */
void trial_evaluate(const Problem *problem, const Goal *goal, const Trial *best, bool may_stop,
                    Trial *trial);

/* The run under one condition; null when it has not been made. */
const RunResult *trial_known_run(const Problem *problem, const Trial *trial, Condition condition);

/* Of the run under one condition, which is made now if need be. Unknown for an invalid trial. */
Scores trial_totals(const Problem *problem, Trial *trial, Condition condition);

/* The first broken limit, under the conditions run so far or, with `runs_all`, under any. */
Breach trial_breach(const Problem *problem, const Goal *goal, Trial *trial, bool runs_all);

/* Whether it has been run to the end under every condition. */
bool trial_is_fully_run(const Problem *problem, const Trial *trial);

/* Whether it is valid, strands no deploy, and keeps every limit under every condition. */
bool trial_holds(const Problem *problem, const Goal *goal, Trial *trial);

typedef LIST(Trial *) Trials;

/* The first that holds, or null. It gives up after a few that had to be run to be ruled out. */
Trial *trials_first_holding(const Problem *problem, const Goal *goal, Trials trials);

/* Under every condition, in memory that outlives the trial. The trial must be valid. */
Measurement trial_measurement(Arena *arena, const Problem *problem, Trial *trial);

void trial_free(Trial *trial);

static inline bool trial_strands_deploys(const Problem *problem, const Trial *trial)
{
    return trial->unfinished_deploys > problem->baseline->unfinished_deploys;
}

static inline bool trial_qualifies(const Trial *trial)
{
    return trial->state == TRIAL_CHECKED && trial->violation == 0;
}

/* Whether `a` is lower in the aim, or else in the tie-break. */
static inline bool trial_is_lower(const Trial *a, const Trial *b)
{
    return a->aim != b->aim ? a->aim < b->aim : a->tiebreak < b->tiebreak;
}

/* Whether `a` is lower by enough to matter. */
static inline bool trial_is_clearly_lower(const Trial *a, const Trial *b)
{
    return a->aim * (1 + NEAR_EQUAL) < b->aim ||
           (a->aim <= b->aim && a->tiebreak * (1 + NEAR_EQUAL) < b->tiebreak);
}

/* Whether `a` is the better answer: checked, then nearer to the limits, then lower. */
static inline bool trial_beats(const Trial *a, const Trial *b)
{
    if (a->state != TRIAL_CHECKED || b->state != TRIAL_CHECKED)
        return a->state > b->state;
    return a->violation != b->violation ? a->violation < b->violation : trial_is_lower(a, b);
}
