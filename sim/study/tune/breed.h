/* Makes a new candidate from the good ones so far. It varies a parent, and picks the variation that
 * a surrogate expects most of: a Gaussian process regression of the aim and of each limit's excess,
 * on the trials nearest to the parent. That only picks what to simulate next. */
#pragma once

#include "sim/study/tune/store.h"

/* What the next trials are bred from. */
typedef struct {
    const TrialStore *store;
    size_t limit_count;
    KnobGroup group; /* the knobs being searched now */
    Positions stock; /* judged trials */
    Trial *best;
} Population;

/* Lower is better: the aim, with `penalty` on each unit of violation. */
static inline double trial_merit(const Trial *trial, double penalty)
{
    return trial->level + 0.02 * trial->tiebreak_level + penalty * trial->violation;
}

/* Sets `point` to an untried one. False when it found none. The same population and `seed` give the
 * same point, and any number of calls may go at once. */
bool breed(const Population *population, uint64_t seed, Rung *point);
