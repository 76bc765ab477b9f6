/* What every entry of `events` has, whichever reader it belongs to. */
#pragma once

#include "sim/input/inputs.h"

/* Reports keys other than `name`, `at`, `for`, `workload` and those in `own`. */
bool event_check_keys(Context *ctx, const Node *event, const char *const *own, size_t count);

/* Reads `at`, and `for` into `*until` (NEVER without it). With a null `until`, `for` is an error.
 * An event past the end of the run gets a warning. The scenario's trace and duration are set. */
bool event_read_time(Context *ctx, const Scenario *scenario, const Node *event, Seconds *at,
                     Seconds *until);

/* Reads `workload`, which may be left out when there is only one. */
bool event_read_workload(Context *ctx, const Inputs *inputs, const Node *event, size_t *workload);
