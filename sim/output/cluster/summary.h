/* The cluster's part of a run's summary: its pools, the waits for nodes, and why nodes stayed. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/output/terminal.h"

#include <jansson.h>

/* What follows the table of the cluster's scores. */
void cluster_print_summary(const Terminal *terminal, const Scenario *scenario,
                           const RunResult *result);

/* The same, added to the object that holds those scores. */
void cluster_add_json(json_t *cluster, const Scenario *scenario, const RunResult *result);
