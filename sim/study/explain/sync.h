/* One sync of an HPA, made again on a copy of its state, for the files that put it in words. */
#pragma once

#include "sim/study/explain/runaway.h"
#include "sim/study/explain/topic.h"

typedef struct {
    const Scene *scene;
    size_t workload;
    const Autoscaler *autoscaler;
    const HpaSpec *spec;
    const HpaView *view;
    HpaState state; /* after the sync */
    HpaDecision decision;
    Hold hold;
    Runaway runaway;
    const HpaProposal *outvoted; /* of a metric that would let an unmoved count fall; or null */

    /* Where the start-up of new pods inflates the deciding metric, what the older ones read. */
    int64_t settled_level; /* else NO_QUANTITY */
} Sync;

/* How demand shows in the spec's metric at `index`. */
static inline const MetricModel *sync_model(const Sync *sync, size_t index)
{
    const Workload *workload = &sync->scene->scenario->workloads[sync->workload];
    return &workload->metrics[sync->autoscaler->links[index].model];
}

/* A PaaSTA rule hides the setpoint in its query. This turns a value of such a metric back into the
 * setpoint's unit. */
double sync_rule_level(const Sync *sync, size_t index, int64_t level);

/* A value in the unit of that metric's target, as the user would write it. */
const char *sync_level(const Sync *sync, size_t index, int64_t level);

/* The settings that might let the count move in the topic's direction. */
void sync_add_candidates(const Sync *sync, Topic *topic);

/* The working: each metric, the window, the limit and the bounds. */
void sync_add_steps(const Sync *sync, Topic *topic);
