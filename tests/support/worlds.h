/* Seeded random scenarios of one HPA, built in memory, for property tests of the engine. */
#pragma once

#include "sim/engine/engine.h"
#include "tests/support/testing.h"

HpaSpec *random_hpa(Arena *arena, uint64_t *seed);

/* A few hours of uneven, spiky load, with random pods, sampling, warm-up and events. */
Scenario *random_scenario(Arena *arena, uint64_t *seed);
