/* Finding each workload's documents among the files; serves inputs.c. */
#pragma once

#include "sim/input/inputs.h"

/* Fills in the workloads and files of inputs that have their scenario and shared catalog. */
bool workloads_list(Context *ctx, Inputs *inputs);
