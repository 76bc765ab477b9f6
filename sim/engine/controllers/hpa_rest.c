#include "sim/engine/controllers/hpa_rest.h"

/* A queue or a rule has a past of its own, and an alert looks at the readings themselves. */
static const double *sole_demand(const Workload *spec)
{
    const double *demand = NULL;
    for (size_t i = 0; i < spec->metric_count; i++) {
        const MetricModel *model = &spec->metrics[i];
        bool is_direct = model->kind == METER_PER_POD || model->kind == METER_TOTAL;
        if (!is_direct || (demand && model->demand && model->demand != demand))
            return NULL;
        demand = model->demand ? model->demand : demand;
    }
    return spec->autoscaler.alert ? NULL : demand;
}

HpaRest hpa_rest_new(const WorkloadRun *workload)
{
    const Workload *spec = workload->spec;
    HpaRest rest = {
        .lag = NEVER, .demand = sole_demand(spec), .least = INFINITY, .most = -INFINITY};
    Seconds delay = workload->run->scenario->sampling.delay;
    for (size_t i = 0; i < spec->metric_count; i++) {
        const MetricModel *model = &spec->metrics[i];
        Seconds lag = model->kind == METER_RULE ? 0 : delay + (model->average_over > 0);
        rest.lag = LESSER(rest.lag, lag);
    }
    return rest;
}
