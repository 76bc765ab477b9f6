#include "sim/engine/world/meter.h"

/* A supplied metric has nothing to measure: its controller fills in the reading. */
static void start(Meter *meter, const Scenario *scenario)
{
    (void)meter, (void)scenario;
}

static Seconds steady_until(const Meter *meter, Seconds now)
{
    (void)meter, (void)now;
    return NEVER;
}

static Seconds note(Meter *meter, Seconds now, bool after_sampling)
{
    (void)after_sampling;
    return steady_until(meter, now);
}

static void read_nothing(Meter *meter, Seconds now, Count replicas, HpaReading *reading)
{
    (void)meter, (void)now, (void)replicas;
    reading->available = false;
}

static void finish(Meter *meter, Seconds end, Scores *scores)
{
    (void)meter, (void)end, (void)scores;
}

static const MeterType SUPPLIED_METER = {1, start, note, read_nothing, steady_until, finish};

static const MeterType *const METERS[] = {
    [METER_PER_POD] = &PER_POD_METER,   [METER_TOTAL] = &TOTAL_METER,
    [METER_QUEUE] = &QUEUE_METER,       [METER_RULE] = &RULE_METER,
    [METER_SUPPLIED] = &SUPPLIED_METER,
};

void meter_start(Meter *meter, Arena *arena, const Scenario *scenario, const Serving *serving,
                 const MetricModel *model)
{
    *meter = (Meter){model->jobs.are_whole ? &JOB_METER : METERS[model->kind], model, serving,
                     sampler_new(model, scenario)};
    meter->state = ARENA_ARRAY(arena, char, meter->type->state_size);
    meter->type->start(meter, scenario);
}
