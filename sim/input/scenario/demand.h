/* Which column is a workload's load, and which metric follows it. */
#pragma once

#include "sim/input/scenario/draft.h"

/* The column that a need's entry under `metrics:` names, or null. */
const Node *demand_entry_column(const Node *settings, const MetricNeed *need);

/* The column that the settings name as the load: `load`, else the first metric's. Null for none.
 * `translation` gives the order of the metrics; without it the settings' own order counts. */
const Node *demand_named_load(const Node *settings, const Translation *translation);

/* Sets the draft's `load` and `primary`, and the workload's load, capacity where given, and
 * observed replicas. */
bool demand_read(Draft *draft);

/* False where the load's name says that it counts requests, or it is far more cores than the
 * autoscaler's maximum could hold. */
bool demand_may_be_cores(const Draft *draft);

/* Reports a column that is plainly a utilization, which must not be replayed as demand. */
bool demand_check_column(const Draft *draft, const Column *column);
