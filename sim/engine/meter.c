#include "sim/engine/meter.h"

#include "sim/engine/meters/per_pod.h"
#include "sim/engine/meters/total.h"
#if __has_include("sim/engine/meters/queue.h")
#include "sim/engine/meters/queue.h"
#endif
#if __has_include("sim/engine/paasta/rule.h")
#include "sim/engine/paasta/rule.h"
#endif

static const MeterType *const METERS[] = {
    [METER_PER_POD] = &PER_POD_METER, [METER_TOTAL] = &TOTAL_METER,
#if __has_include("sim/engine/meters/queue.h")
    [METER_QUEUE] = &QUEUE_METER,
#endif
#if __has_include("sim/engine/paasta/rule.h")
    [METER_RULE] = &RULE_METER,
#endif
    [METER_SUPPLIED] = NULL,
};

Meter meter_start(WorkloadRun *workload, const MetricModel *model)
{
    const MeterType *type = METERS[model->kind];
    return (Meter){.type = type, .state = type ? type->start(workload, model) : NULL};
}
