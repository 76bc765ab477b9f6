/* The sections of a scenario file. The rows of each stand with the code that reads it. */
#pragma once

#include "sim/input/document/key.h"

enum { SCENARIO_VERSION = 1 };

extern const KeySet SCENARIO_KEYS;           /* sim/input/build.c */
extern const KeySet SAMPLING_KEYS;           /* pipeline.c */
extern const KeySet WORKLOAD_KEYS, POD_KEYS; /* workload.c */
extern const KeySet METRIC_KEYS;             /* binding.c */
