/* Which syncs an HPA can sleep through when nobody watches, and how it makes up for them. */
#pragma once

#include "sim/engine/controllers/hpa/state.h"

/* Call it once the controller has its meters and its state, and again after each edit. */
void sleep_prepare(HpaController *hpa, WorkloadRun *workload);

/* Before a sync at `now`: puts into the windows what the syncs since the last would have. `usage`
 * is what that sync reads of pods that are as they were, and outweighs all lower readings; or else
 * NO_QUANTITY. */
void sleep_end(HpaController *hpa, Seconds now, Milli usage);

/* After a sync and its change: sets the workload's `steady_until`, and perhaps begins to coast. */
void sleep_begin(HpaController *hpa, WorkloadRun *workload);

/* Whether every pod is Ready and reports the same, so that a reading tells the recommendation. */
static inline bool pods_are_alike(const WorkloadRun *workload)
{
    const PodCounts *pods = &workload->pods.all;
    return pods->settled == workload->replicas && pods->size == pods->settled && pods->size > 0;
}

/* What the sole metric calls for, where the last sync's pods are alike and each report `usage`. */
static inline Count count_for_usage(const HpaController *hpa, Milli usage)
{
    return hpa_count_for_usage(hpa->state.spec->metrics, hpa->readings->request, hpa->state.band,
                               hpa->decision.replicas, usage);
}
