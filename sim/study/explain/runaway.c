#include "sim/study/explain/runaway.h"

#include "sim/scenario/autoscaler.h"
#include "sim/scenario/deploy.h"
#include "sim/study/checks/steady.h"

const RunawayWords RUNAWAYS[] = {
    [RUNAWAY_VALUE] = {"value_target",
                       "a Value target multiplies the count at every sync, and more pods do not "
                       "lower the metric",
                       "an AverageValue target, which shares the metric out among the pods"},
    [RUNAWAY_CANARY] = {"canary",
                        "the HPA counts the canary's pods too, and its answer becomes the size of "
                        "the stable set, which the canary then follows",
                        "dynamicStableScale, which shrinks the stable set as the canary grows"},
    [RUNAWAY_START_UP] = {"start_up",
                          "the CPU that new pods burn in starting is read as load, and calls for "
                          "the next batch",
                          "a readiness probe, or else a scale-up window, that outlasts the burn"},
};

static bool keeps_stable_at_full_size(const DeployPlan *plan)
{
    for (size_t i = 0; plan && i < plan->action_count; i++) {
        const Strategy *strategy = plan->actions[i].strategy;
        if (plan->actions[i].kind == ACTION_DEPLOY && strategy->canary.routing.enabled &&
            !strategy->canary.routing.dynamic_stable_scale)
            return true;
    }
    return false;
}

/* The first group of pods is those past every effect of starting. */
SettledPod settled_pod(const HpaView *view, size_t index)
{
    const HpaReading *reading = &view->readings[index];
    bool is_read = reading->available && reading->usage && view->group_count > 0;
    return (SettledPod){is_read ? reading->usage[0] : NO_QUANTITY, reading->request};
}

int64_t runaway_settled_level(const ScalingDecision *scaling)
{
    const HpaDecision *decision = scaling->decision;
    const HpaSpec *spec = scaling->autoscaler->hpa;
    if (decision->desired <= decision->current || scaling->settled.usage == NO_QUANTITY)
        return NO_QUANTITY;
    const HpaMetric *metric = &spec->metrics[decision->metric];
    const MetricModel *model =
        autoscaler_metric(scaling->workload, scaling->autoscaler, decision->metric);
    if (!hpa_metric_is_cpu(metric) || (model->starting == NO_QUANTITY && model->warming == 0))
        return NO_QUANTITY;
    SteadyMetric steady = {spec, scaling->flags, metric, scaling->settled.request};
    HpaProposal settled = steady_proposal(&steady, 1, scaling->settled.usage);
    bool is_inflated = decision->proposals[decision->metric].ratio >
                       settled.ratio * hpa_band(spec, scaling->flags).high;
    return is_inflated ? settled.value : NO_QUANTITY;
}

Runaway runaway_of(const ScalingDecision *scaling)
{
    const Workload *workload = scaling->workload;
    const Autoscaler *autoscaler = scaling->autoscaler;
    const HpaDecision *decision = scaling->decision;
    if (decision->desired == NO_COUNT || decision->desired <= decision->current)
        return RUNAWAY_NONE;
    const HpaMetric *metric = &autoscaler->hpa->metrics[decision->metric];
    const MetricModel *model = autoscaler_metric(workload, autoscaler, decision->metric);
    int64_t settled = runaway_settled_level(scaling);
    if (settled != NO_QUANTITY && settled <= metric->target)
        return RUNAWAY_START_UP;
    if (metric->target_type == HPA_VALUE && model->kind == METER_TOTAL)
        return RUNAWAY_VALUE;
    if (model->kind != METER_PER_POD || !keeps_stable_at_full_size(workload->deploys))
        return RUNAWAY_NONE;

    /* Load thins out over more pods and idle usage does not, so only that can feed the count. */
    double allowed = (double)metric->target;
    if (metric->target_type == HPA_UTILIZATION)
        allowed *= (double)autoscaler->links[decision->metric].request / 100;
    Count counted = decision->proposals[decision->metric].counted;
    bool feeds_itself = (double)model->idle / allowed * counted > decision->current;
    return counted > decision->current && feeds_itself ? RUNAWAY_CANARY : RUNAWAY_NONE;
}
