/* Reads the trace, keeping only the columns that the workloads use. */
#pragma once

#include "sim/input/inputs.h"

/* The inputs are resolved. Uses their cache where it serves, and renews it otherwise. */
const Trace *columns_read(Context *ctx, Inputs *inputs);
