/* Which syncs of an HPA need not be made, because they would decide as the last one did.
 *
 * That holds while nothing changes, and while a change of demand has yet to reach the readings. It
 * also holds for any demand between two at which these same pods were found to be the right number,
 * since a proposal never falls as demand rises. */
#pragma once

#include "sim/engine/workload.h"

#include <math.h>

typedef struct {
    Seconds until; /* no sync before this can differ from the last */

    uint64_t revision; /* of the workload, as last noticed */
    size_t row;
    Seconds lag; /* from a change of demand until a reading can show it */

    const double *demand; /* by row, where one column alone moves every reading; else null */
    double least, most;   /* of it, that called for the present count */
    bool is_content;      /* the last sync called for that count too */
} HpaRest;

HpaRest hpa_rest_new(const WorkloadRun *workload);

/* After a sync. `until` is the model's own word, or `now` when the readings were still moving. */
static inline void hpa_rest_begin(HpaRest *rest, const WorkloadRun *workload,
                                  const HpaDecision *decision, Seconds now, Seconds until)
{
    const PodCounts *pods = &workload->pods.all;
    rest->until = until;
    rest->is_content = until > now && rest->demand && decision->desired == decision->current &&
                       pods->settled == decision->current && pods->size == decision->current;
    if (rest->is_content) {
        rest->least = LESSER(rest->least, rest->demand[workload->row]);
        rest->most = GREATER(rest->most, rest->demand[workload->row]);
    }
}

/* Cuts the rest short for whatever changed. True when that was more than the demand. */
static inline bool hpa_rest_notice(HpaRest *rest, const WorkloadRun *workload, Seconds now)
{
    bool is_demand_alone = workload->revision - rest->revision == workload->row - rest->row;
    rest->revision = workload->revision;
    rest->row = workload->row;
    if (!is_demand_alone) {
        rest->until = now;
        rest->least = INFINITY;
        rest->most = -INFINITY;
    } else if (!rest->is_content || rest->demand[rest->row] < rest->least ||
               rest->demand[rest->row] > rest->most) {
        rest->until = LESSER(rest->until, now + rest->lag);
    }
    return !is_demand_alone;
}
