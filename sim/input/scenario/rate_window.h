/* The window over which a custom metric's rate is taken, where the user's files state it. */
#pragma once

#include "sim/input/scenario/draft.h"

typedef struct {
    Seconds length;     /* 0 for a gauge */
    const char *source; /* such as "its query"; null when none is found */
} RateWindow;

/* From the need's own query, as in a KEDA trigger, or else from the prometheus-adapter rule among
 * the workload's files that serves its name. */
RateWindow rate_window(const Draft *draft, const MetricNeed *need);

/* A custom metric is taken for a rate unless its query, or without one its name, speaks of
 * a level. */
bool is_likely_rate(const MetricNeed *need);

/* The longest range, as in rate(x[2m]) or a subquery's [2m:15s], that a PromQL query averages over.
 * irate takes only the last two samples of its range, so it counts as none. */
Seconds promql_longest_range(Arena *arena, const char *query);
