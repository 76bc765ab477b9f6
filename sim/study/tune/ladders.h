/* The keys that `tune` knows, and the round values that it tries for each. */
#pragma once

#include "sim/study/tune/ladder.h"

/* For one workload, in the common keys. Its dialect may not take them all. */
Ladders ladders_of(Context *ctx, const Baseline *baseline, size_t workload);
