/* Looks for the best point of any space, for any aim, in a given number of trials.
 *
 * A Sobol sequence covers the space first. Then each round takes good trials as parents, varies
 * them, and tries the variations that a local model of the results expects most of. Candidates are
 * chosen a round at a time and from the seed alone, so the threads have no say in the outcome. */
#pragma once

#include "sim/study/tune/store.h"

/* Fills an empty store, and returns its best trial by trial_beats; null when none was valid. An
 * interruption ends the search with the trials so far. */
Trial *search_by_sampling(TrialStore *store, const Goal *goal, uint64_t seed);
