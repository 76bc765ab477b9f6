/* What one pod at 100% uses of a metric, which a utilization is measured against. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Stands in for the request of a pod that no manifest describes, where only shares matter. */
enum { NOMINAL_REQUEST = 1000 };

/* Sets `*request`, to NO_QUANTITY where there is none. Reports a request that the metric cannot do
 * without. `is_relative`: the demand is given in pods' worth, so any request would do. */
bool request_for_need(const Draft *draft, const MetricNeed *need, const HpaMetric *metric,
                      bool is_relative, Milli *request);
