/* The events that act on a workload. Deploys and the cluster's events have their own readers. */
#pragma once

#include "sim/input/scenario/draft.h"
#include "sim/input/scenario/timetable.h"

/* Sets the scenario's events. An `apply` adds its file to the inputs, and its metrics to
 * a draft. */
bool events_read(Context *ctx, Inputs *inputs, const Timetable *timetable, Draft *drafts,
                 Scenario *scenario);
