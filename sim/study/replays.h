/* A study keeps only scores, and a run only so many tracks. This runs them again for charts. */
#pragma once

#include "sim/study/compare/sweep.h"
#include "sim/study/history/history.h"
#include "sim/study/tune/export.h"
#include "sim/study/tune/tuning.h"

/* Up to this many variants of a sweep are all replayed. Of more, only the Pareto front is. */
enum { MOST_REPLAYS = 200 };

typedef struct {
    const Measurement *measurement;
    Export export;    /* empty where it cannot be written */
    History *history; /* null where it was not recorded. It lacks the metrics' readings */
    Context ctx;      /* holds its scenario and its export */
} Replay;

/* The baseline comes first, and the rest by importance. Histories are recorded in that order, as
 * far as memory allows, each with tracks for the one workload whose pod-hours differ most. Zeroed,
 * there are none. */
typedef struct {
    Replay *items;
    size_t count;
    size_t featured; /* the first few, which suit one picture. They always have histories, or none
                        has */
    size_t workload;
} Replays;

/* Featured are the baseline, the winner, and all of a few variants or else a spread of
 * the front. */
Replays replays_of_sweep(Arena *arena, const Sweep *sweep, bool with_histories);

/* The baseline and, if it differs, the choice. Both are featured, and neither has its YAML. */
Replays replays_of_choice(Arena *arena, const Tuning *tuning, bool with_histories);

/* Those, and then the calmer and the safer answer and the frontier. */
Replays replays_of_tuning(Arena *arena, const Tuning *tuning, bool with_histories);

/* Null when the measurement was not replayed. */
const Replay *replays_find(const Replays *replays, const Measurement *measurement);

void replays_free(Replays *replays);

/* Takes over a finished history, and gives one that has tracks for the `most` workloads that rank
 * highest: the same, unless it lacks some. */
History *replay_most_troubled(Context *ctx, History *history, size_t most);
