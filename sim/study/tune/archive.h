/* The trials of a search so far, and which points they have been to. */
#pragma once

#include "sim/study/totals.h"
#include "sim/study/tune/search.h"

typedef struct {
    const SearchPlan *plan;
    Trials trials;
    size_t judged; /* the trials after these are waiting */

    /* The knobs being searched now, and the judged trials that the next ones are bred from. */
    size_t knobs[MOST_KNOBS_OF_A_GROUP], knob_count;
    Positions stock;

    uint32_t *slots; /* a hash table of trials, each as its position plus one */
    size_t slot_count;
} Archive;

Archive archive_new(Arena *arena, const SearchPlan *plan);

bool archive_has(const Archive *archive, const Rung *point);

/* Makes the point wait for archive_judge. False when it is known, or the budget is spent. */
bool archive_offer(Archive *archive, const Rung *point);

/* Judges the waiting trials, all against the same best. */
void archive_judge(Archive *archive);

/* Lower is better: the aim, with `penalty` on each unit of violation. */
static inline double trial_merit(const Trial *trial, double penalty)
{
    return trial->level + 0.02 * trial->tiebreak_level + penalty * trial->violation;
}
