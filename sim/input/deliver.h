/* Gives labelled documents to the workloads that they name. */
#pragma once

#include "sim/input/inputs.h"

/* Whether a document written for one of the workloads could be taken for another's. */
bool workloads_are_confusable(Arena *arena, const WorkloadInput *workloads, size_t count);

/* Lays what each workload's catalog has held back over its source, where the label names it. Warns
 * of a document that reaches no workload. */
bool deliver_held(Context *ctx, WorkloadInput *workloads, size_t count);
