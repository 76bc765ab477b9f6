/* What one pod can serve, at its CPU request and beyond. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Once the workload's models are settled: infers a `capacity` and a `serves_up_to` that were not
 * given, and from those decides which metrics count only the load that is served. */
void capacity_finish(const Draft *draft);
