/* The columns that say what the real cluster did, beside its replicas. */
#pragma once

#include "sim/input/scenario/draft.h"

/* A workload's key that names such a column, and the name that is looked for without it. */
typedef struct {
    const char *key, *usual;
    bool counts_pods;
} ObservedColumn;

enum { OBSERVED_READY, OBSERVED_CPU, OBSERVED_BUSIEST_CPU, OBSERVED_COLUMN_COUNT };
extern const ObservedColumn OBSERVED_COLUMNS[OBSERVED_COLUMN_COUNT];

/* Fills the workload's `observed`, once its load and observed replicas are set. */
void observed_read(Draft *draft);

/* For each row, the mean of the observed pods that had run for less than `warm_for`. */
const double *pods_warming(Arena *arena, const Trace *trace, const Workload *workload,
                           Seconds warm_for);
