/* The replicas that a workload starts with. */
#pragma once

#include "sim/engine/run.h"

/* The scenario's count, or else the one at which the first sample would leave the HPA at rest. */
Count first_count(const WorkloadRun *workload);
