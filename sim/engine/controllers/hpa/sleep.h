/* Which syncs an HPA can sleep through when nobody watches, and how it makes up for them. */
#pragma once

#include "sim/engine/controllers/hpa/state.h"

/* Call it once the controller has its meters and its state, and again after each edit. */
void sleep_prepare(HpaController *hpa, WorkloadRun *workload);

/* After a sync and its change: sets the workload's `steady_until`, and perhaps begins to coast. */
void sleep_begin(HpaController *hpa, WorkloadRun *workload);

/* Before a sync at `now`: puts into the windows what the syncs since the last would have. */
void sleep_end(HpaController *hpa, Seconds now);

/* Makes the sync at the end of a coast, for which the workload is as it was, and sleeps on. */
void sleep_sync_coasting(HpaController *hpa, WorkloadRun *workload, Seconds now);
