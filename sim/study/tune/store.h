/* The trials of a search so far, and which points they have been to. */
#pragma once

#include "sim/study/tune/trial.h"

enum { MOST_BUDGET = 200000 };

typedef struct {
    Problem problem;
    Trial *trials;
    size_t count;
    size_t budget; /* no trial is added past this; it may be raised up to the capacity */
    size_t capacity;

    uint32_t *slots; /* a hash table of trials, each as its position plus one */
    size_t slot_count;
} TrialStore;

/* Release it with store_free, before the arena. */
TrialStore store_new(Arena *arena, Problem problem, size_t budget, size_t capacity);
void store_free(TrialStore *store);

/* The trial at that point, or null. */
Trial *store_find(const TrialStore *store, const Rung *point);

/* A new trial, not yet judged. Null when the point is known or not allowed, or the budget
 * is spent. */
Trial *store_add(TrialStore *store, const Rung *point);

/* The trial at that point, added and run on the searched part if it is new. Null when it cannot be
 * added, or is invalid. */
Trial *store_try(TrialStore *store, const Goal *goal, const Rung *point);

/* The valid trials, lowest in the aim first. */
Trials store_ranked(Arena *arena, const TrialStore *store);
