/* Files of the test's folder, read as a command reads them. `paths` are parted by spaces, and each
 * function fails the test when it cannot read them. */
#pragma once

#include "sim/input/inputs.h"
#include "tests/support/testing.h"

Inputs inputs_of(Context *ctx, const char *paths);
const Scenario *scenario_of(Context *ctx, const char *paths);
