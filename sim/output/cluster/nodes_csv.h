/* nodes.csv: a row for each scan of the cluster. */
#pragma once

#include "sim/engine/observer.h"

#include <stdio.h>

/* Writes the header at once. The scenario has a cluster, and `file` outlives the run. */
Observer nodes_csv_observer(Arena *arena, FILE *file, const Scenario *scenario);
