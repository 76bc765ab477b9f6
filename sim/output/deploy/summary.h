/* What became of a workload's deploys, for the summary on the terminal and for its JSON. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/output/terminal.h"

#include <jansson.h>

/* For a workload whose result has `deploys`. Where the run has many, each gets one line. */
void deploy_print_summary(const Terminal *terminal, const Scenario *scenario,
                          const RunResult *result, size_t workload);

/* Adds "deploys" to the workload's object. */
void deploy_add_json(json_t *object, const Scenario *scenario, const RunResult *result,
                     size_t workload);
