/* Demand out of what pods were recorded to use. A utilization depends on how many pods shared the
 * load, so it becomes demand only when multiplied by the replicas that ran then. */
#pragma once

#include "sim/input/scenario/draft.h"

/* The values of `recorded_as` and `recorded_unit`. */
extern const char *const RECORDED_REFERENCES[3], *const RECORDED_UNITS[2];

/* Replaces the workload's load, by its `recorded_replicas`, `recorded_as` and `recorded_unit`, and
 * sets the capacity to match. Warns of stretches where the pods were saturated. */
bool recorded_to_demand(Draft *draft);

/* The same warning for a load of CPU cores, for a workload with observed replicas. */
void recorded_warn_of_throttling(const Draft *draft);
