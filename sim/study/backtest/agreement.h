/* How closely a simulated workload follows the replicas that the real cluster ran. */
#pragma once

#include "sim/engine/engine.h"

enum { MOST_DISAGREEMENTS = 5 };

/* An unbroken stretch in which the counts differed by one, or by more, and its worst moment. */
typedef struct {
    Seconds from, until, worst_at;
    Count simulated, observed;
} Disagreement;

/* Over the scored part of the run, weighted by time. */
typedef struct {
    double equal_share, within_one_share;
    double mean_error; /* in replicas, whichever way */
    double bias;       /* simulated less observed */
    double mean_observed;
    double half_errors[2]; /* what each of two interleaved halves of the run adds to mean_error */
    double half_biases[2]; /* and to the bias */
    double ready_error, ready_bias; /* the same for Ready pods; NaN where none were observed */
    Disagreement largest[MOST_DISAGREEMENTS];
    size_t disagreement_count;
} Agreement;

/* The scenario with each workload that has observed replicas, and no stated count, starting at the
 * first of them. */
const Scenario *agreement_start_as_observed(Arena *arena, const Scenario *scenario);

/* Runs the scenario and measures `workload`, which has observed replicas. False when the run
 * failed. */
bool agreement_measure(Context *ctx, const Scenario *scenario, size_t workload,
                       Agreement *agreement);

/* The same, with the run's result. `beside` observes the run too, unless it is null. */
RunResult agreement_run(Context *ctx, const Scenario *scenario, size_t workload,
                        const Observer *beside, Agreement *agreement);
