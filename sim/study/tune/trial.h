/* A candidate that has been tried: all that the search knows of it. */
#pragma once

#include "sim/study/tune/goal.h"
#include "sim/study/tune/space.h"

typedef enum {
    TRIAL_VOID,    /* invalid, interrupted, or stranding a deploy: its figures mean nothing */
    TRIAL_STOPPED, /* given up part of the way: its figures are estimates */
    TRIAL_PARTIAL, /* run on the searched part, and no contender there */
    TRIAL_CHECKED, /* its limits were judged on the whole trace too */
} TrialState;

typedef struct {
    Rung point[MOST_KNOBS];
    TrialState state;
    bool is_vetoed;               /* it kept every limit until the held-out part */
    bool strands_deploys;         /* it leaves more stuck or unfinished than the baseline */
    double aim, tiebreak, risk;   /* on the searched part */
    double level, tiebreak_level; /* the first two on the scale of `excess` */
    float excess[MOST_LIMITS];    /* as Standing has it */
    double violation;             /* the sum of those above 0 */
} Trial;

static inline bool trial_qualifies(const Trial *trial)
{
    return trial->state == TRIAL_CHECKED && trial->violation == 0;
}

/* Whether `a` is the better answer: checked, then nearer to the limits, then lower in the aim. */
static inline bool trial_beats(const Trial *a, const Trial *b)
{
    if (a->state != TRIAL_CHECKED || b->state != TRIAL_CHECKED)
        return a->state > b->state;
    if (a->violation != b->violation)
        return a->violation < b->violation;
    return a->aim != b->aim ? a->aim < b->aim : a->tiebreak < b->tiebreak;
}
