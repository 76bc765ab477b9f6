#include "sim/engine/first_count.h"

#include "sim/engine/keda/controller.h"
#include "sim/engine/workload.h"

static Count count_for_per_pod(const HpaMetric *metric, const MetricLink *link,
                               const MetricModel *model, double total)
{
    double allowed = (double)metric->target;
    if (metric->target_type == HPA_UTILIZATION)
        allowed *= (double)link->request / 100;
    double room = allowed - (double)model->idle;

    /* Idle usage above the target is met at no count. The HPA will climb, and the run shows it. */
    return room > 0 ? count_ceil(total / room) : 0;
}

static Count count_for_metric(const WorkloadRun *workload, const HpaMetric *metric,
                              const MetricLink *link)
{
    const MetricModel *model = &workload->spec->metrics[link->model];
    double total = (double)meter_milli(workload_total(workload, model));
    if (model->kind == METER_SUPPLIED)
        return 0;
    if (model->kind == METER_PER_POD)
        return count_for_per_pod(metric, link, model, total);
    if (model->kind == METER_QUEUE)
        return count_ceil(workload_demand(workload, model) / model->drain_per_pod);
    if (model->kind == METER_TOTAL && metric->target_type == HPA_AVERAGE_VALUE)
        return count_ceil(total / (double)metric->target);

    /* A Value target multiplies whatever count it finds, so only the load can suggest one. */
    Count needed = workload->spec->load ? pods_needed(workload->spec, workload->load) : NO_COUNT;
    return GREATER(needed, total > 0);
}

Count first_count(const WorkloadRun *workload)
{
    const Workload *spec = workload->spec;
    const Autoscaler *autoscaler = &spec->autoscaler;
    if (spec->followed_replicas)
        return count_ceil(spec->followed_replicas[0]);
    if (spec->replicas != NO_COUNT)
        return spec->replicas;
    if (!autoscaler->hpa)
        return autoscaler->legacy ? autoscaler->max_replicas : 1;

    Count count = autoscaler->hpa->min_replicas;
    for (size_t i = 0; i < autoscaler->hpa->metric_count; i++) {
        Count wanted =
            count_for_metric(workload, &autoscaler->hpa->metrics[i], &autoscaler->links[i]);
        count = GREATER(count, wanted);
    }
    count = LESSER(count, autoscaler->hpa->max_replicas);
    return autoscaler->keda ? keda_first_count(workload, count) : count;
}
