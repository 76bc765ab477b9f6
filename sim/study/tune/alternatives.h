/* The calmer and the safer answer: the cheapest that keep every limit with half of the cheapest
 * answer's reversals, or half of its time overloaded. They may cost more than today. */
#pragma once

#include "sim/study/tune/tuning.h"

/* The trials that looking for both may add to the store. */
size_t alternatives_budget(const Tuning *tuning);

/* `cheapest` is the trial of the tuning's choice, or null for a baseline that lies outside the
 * space. Where no trial halves the score, it is the one that comes nearest. Null when none lowers
 * it clearly, or there is too little to lower. */
Trial *alternative_find(TrialStore *store, const Tuning *tuning, const Trial *cheapest,
                        AnswerKind answer);
