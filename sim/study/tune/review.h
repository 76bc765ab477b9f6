/* What a reviewer asks of an answer: what each setting buys, what each bound costs, and what else
 * could be had. Each figure comes from a trial, and most of those the search has made already. */
#pragma once

#include "sim/study/tune/tuning.h"

/* The trials that a review may add to the store. */
enum { REVIEW_BUDGET = 2 * MOST_KNOBS };

/* Fills in the tuning's contributions and bounds. `answer` is the trial of its choice, or null for
 * a baseline that lies outside the space. */
void review_answer(Arena *arena, TrialStore *store, const Trial *answer, Tuning *tuning);

/* Fills in the tuning's frontier. Unless it `may_run` more, that is the front of the trials which
 * have been run under every condition. */
void review_frontier(Arena *arena, TrialStore *store, bool may_run, Tuning *tuning);
