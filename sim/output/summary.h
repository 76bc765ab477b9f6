/* A run's result on one screen, and as summary.json. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/output/terminal.h"

#include <jansson.h>

/* The text charts, gathered while the run goes. */
typedef struct Sketch Sketch;

Sketch *sketch_new(const Terminal *terminal, const Scenario *scenario);
Observer sketch_observer(Sketch *sketch);

/* The scores and the charts. */
void summary_print(const Terminal *terminal, const Scenario *scenario, const RunResult *result,
                   const Sketch *sketch);

/* Each expectation, met or not, with the value that it was judged on. */
void summary_print_expectations(const Terminal *terminal, const Scenario *scenario,
                                const RunResult *result);

/* A new reference, with the assumptions and warnings that `ctx` holds. */
json_t *summary_json(const Context *ctx, const Scenario *scenario, const RunResult *result);
