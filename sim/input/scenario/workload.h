/* A workload from its entry in the scenario and its manifests. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Begins the draft of workload `index`. Once events are read too, end it with metrics_finish. */
bool workload_read(Context *ctx, const Inputs *inputs, const Scenario *scenario, size_t index,
                   Workload *workload, Draft *draft);
