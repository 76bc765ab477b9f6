/* Takes a recorded metric apart into demand, which can be replayed, and what the pods of that time
 * added to it. Each function needs the workload's observed replicas, and changes
 * nothing without. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Where `column` is the recorded CPU, the model follows what is left of it without the `idle`,
 * `starting` and `warming` of the pods that ran. */
void separate_cpu(const Draft *draft, const Column *column, MetricModel *model);

/* Recorded memory becomes the model's `idle`, unless that `is_stated`, and a part that follows the
 * load. False without observed replicas. */
bool separate_memory(const Draft *draft, const Column *column, bool is_stated, MetricModel *model);

/* A recorded backlog becomes the arrivals of a queue with the model's `drain_per_pod`. Reports at
 * `origin` where it cannot. */
bool separate_backlog(const Draft *draft, const Column *column, Origin origin, MetricModel *model);

/* Whether an Object or External metric is one that the pods have no effect on, such as a rate of
 * requests, as far as its name and query tell. */
bool is_plain_demand(const MetricNeed *need, const HpaMetric *metric, Seconds rate_window);

/* Pods at their limit serve less than is asked of them, often at a higher cost. Where they were,
 * the CPU's model follows the CPU that was recorded, if that is more than the served load accounts
 * for. */
void restore_saturated_cpu(const Draft *draft, MetricModel *model);
