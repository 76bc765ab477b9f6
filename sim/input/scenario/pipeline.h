/* How each metric gets to the autoscaler: its clock, its window, and what it counts. */
#pragma once

#include "sim/input/scenario/draft.h"

/* The scenario's `sampling`, which may be null. */
bool sampling_read(Context *ctx, const Node *map, Sampling *sampling);

/* Sets what the metric's entry leaves out, after its real pipeline, and says what it assumed. The
 * model's kind and demand are settled. `metric` is null for PaaSTA's own loop. */
bool pipeline_read(const Draft *draft, const MetricNeed *need, const HpaMetric *metric,
                   const Node *entry, MetricModel *model);

extern const char *const COUNTS_NAMES[2];
