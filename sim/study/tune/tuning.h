/* From a baseline to a recommendation: the search, the choice of an answer, and what a reviewer
 * will ask of it. A function of its inputs: it prints nothing, and any number may run at once. */
#pragma once

#include "sim/study/tune/store.h"

/* Candidates for each workload in the default search, and for all of them in any other. */
enum { ELIMINATION_BUDGET = 200, SAMPLING_BUDGET = 2000 };

/* The answers that a tuning sets side by side. Each keeps every limit. */
typedef enum {
    ANSWER_CHEAPEST, /* or the lowest in another aim */
    ANSWER_CALMER,   /* with clearly fewer reversals than that */
    ANSWER_SAFER,    /* with clearly less overload */
    ANSWER_COUNT,
} AnswerKind;

extern const char *const ANSWER_NAMES[ANSWER_COUNT];

/* What the user asks. */
typedef struct {
    LIST(Expectation) requirements;
    LIST(Axis) searched; /* empty for the default search */
    Score aim;           /* SCORE_COUNT for cost */
    AnswerKind answer;   /* the one to recommend, where it is found */
    size_t budget;       /* 0 for the usual one */
    uint64_t seed;
    bool is_for_fleet;  /* then a workload whose pods cannot be resized gets the default search */
    bool runs_frontier; /* runs some ten further candidates under each condition, to fill it */
} TuneRequest;

/* A configuration near the answer, on the whole trace. */
typedef struct {
    Variant variant;
    Scores totals;
    Breach breach; /* its first, under any condition */
} Neighbour;

/* What one setting of the answer buys, as the answer without it shows. */
typedef struct {
    Setting setting;
    Neighbour without;
} Contribution;

typedef enum {
    BOUND_LIMIT,  /* a guard or a requirement */
    BOUND_CHECKS, /* the same, under the conditions other than the trace as given */
    BOUND_RANGE,  /* the end of what the default search tries for a key */
} BoundKind;

/* Something that holds the answer where it is, and the configuration to be had without it. */
typedef struct {
    BoundKind kind;
    const Knob *knob; /* BOUND_RANGE */
    Setting setting;  /* BOUND_RANGE: what is set on top of the answer */
    Neighbour lifted;
} Bound;

/* What the choice does to one workload that its scores do not show. */
typedef struct {
    /* How far the load can jump, as a share, before pods that stand at their target are short. NaN
     * where no target says how busy a pod is. */
    double headroom_before, headroom_after;
    double capacity;        /* what one of its pods then serves */
    bool becomes_burstable; /* its pods' QoS class is Guaranteed today */
} Aftermath;

typedef struct {
    Measurement baseline; /* this and the others are measured under every Condition */
    Goal goal;
    Space space;
    Score cost, risk;
    size_t budget;

    /* The recommendation or, when nothing qualifies, the nearest miss. It has no settings where the
     * baseline is as good as any. */
    Measurement choice;
    bool qualifies;
    Breach miss; /* when it does not */
    LIST(Contribution) contributions;
    LIST(Bound) bounds;
    LIST(Setting) edges; /* its settings that are at an end of their ladders */
    bool scales_up_slower;
    bool may_run_away; /* it has a Value target on a metric that pods may not lower */
    bool was_vetoed;   /* the held-out part ruled out a candidate that was better before it */

    /* The checks of `validate` that warn of the choice and not of the baseline. */
    Words new_warnings;

    const Aftermath *aftermaths; /* by workload */

    const Measurement *answers[ANSWER_COUNT]; /* null for one that was not found */
    AnswerKind wanted, given;                 /* the choice is the one given */

    /* What more or less risk would cost, the other limits kept. By rising cost. */
    LIST(Measurement) frontier;

    size_t tried, stopped;
    size_t stranding; /* of those tried, ruled out for a stuck or unfinished deploy */
    bool interrupted;
    Backchecks backchecks;
} Tuning;

/* Runs the baseline, and refuses a request that does not fit it. `inputs` are those that `scenario`
 * was built from, and must outlive the tuning. */
bool tuning_plan(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                 const TuneRequest *request, Tuning *tuning);

/* Advances the executor by the tuning's budget. */
bool tuning_run(Context *ctx, Executor *executor, const TuneRequest *request, Tuning *tuning);

/* In place of tuning_run, for an answer that an earlier search found: measures it and the baseline.
 * The settings must outlive the tuning. */
bool tuning_adopt(Context *ctx, const Setting *settings, size_t count, Tuning *tuning);

/* Whether its search is by elimination, which takes no seed; otherwise it is by sampling. */
bool tuning_eliminates(const Tuning *tuning);

bool tuning_has_holdout(const Tuning *tuning);

/* The limit that a measurement breaks by most under one condition, if any. */
static inline Breach tuning_breach(const Tuning *tuning, const Measurement *measurement,
                                   Condition condition)
{
    return goal_breach(&tuning->goal, condition, &measurement->results[condition]);
}

/* The same under the first condition that has one. */
Breach tuning_first_breach(const Tuning *tuning, const Measurement *measurement);

/* The score that the choice was taken for: the aim, or what a calmer or safer answer lowers. */
Score tuning_purpose(const Tuning *tuning);

/* By how much the choice lowers a score over the whole trace; 0 when nothing qualifies. */
double tuning_saving(const Tuning *tuning, Score score);
