/* Variants on the same load: each set of files, times each combination of the varied keys. */
#pragma once

#include "sim/study/measure.h"
#include "sim/study/values.h"

/* Up to this many variants are repeated at each phase. */
enum { MOST_PHASED_VARIANTS = 50 };

/* One set of files. */
typedef struct {
    const char *name; /* null when it is the only one */
    Inputs inputs;
    const Scenario *scenario;
} SweepSide;

typedef struct {
    /* The question. The first side, with no key set, is the baseline. */
    LIST(SweepSide) sides;
    LIST(Axis) axes;
    Score risk; /* SCORE_COUNT leaves the choice to sweep_run */

    /* The answer. The last axis turns fastest, and the sides slowest. */
    Measurement baseline;
    Measurement *variants;
    size_t count; /* fewer than `planned` after an interruption */
    size_t planned;
    size_t unchanged; /* the variant that is the baseline over again, or SIZE_MAX */
    size_t phases;
    Score cost;

    /* By rising cost. The baseline competes for it, and a variant that strands deploys does not. */
    Positions front;
    bool *is_on_front;
    bool is_baseline_on_front;
    Backchecks backchecks;
} Sweep;

/* Lists the variants, and refuses too many or an invalid one. Simulates nothing. */
bool sweep_plan(Context *ctx, Sweep *sweep);

bool sweep_run(Context *ctx, Executor *executor, Sweep *sweep);

/* The cheapest variant that costs less than the baseline at no more risk, ties considered. Failing
 * that, the safest that has less risk at no more cost. Failing that, null. One that strands deploys
 * never wins. */
const Measurement *sweep_winner(const Sweep *sweep);
