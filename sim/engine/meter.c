#include "sim/engine/meter.h"

#include "sim/engine/meters/per_pod.h"
#include "sim/engine/meters/queue.h"
#include "sim/engine/meters/total.h"
#include "sim/engine/paasta/rule.h"

static const MeterType *const METERS[] = {
    [METER_PER_POD] = &PER_POD_METER, [METER_TOTAL] = &TOTAL_METER, [METER_QUEUE] = &QUEUE_METER,
    [METER_RULE] = &RULE_METER,       [METER_SUPPLIED] = NULL,
};

Meter meter_start(WorkloadRun *workload, const MetricModel *model)
{
    const MeterType *type = METERS[model->kind];
    return (Meter){.type = type, .state = type ? type->start(workload, model) : NULL};
}
