/* What turns the served load into a metric's reading. There is one type for each MeterKind. */
#pragma once

#include "sim/engine/world/sampler.h"
#include "sim/engine/world/serving.h"
#include "sim/scenario/score.h"

typedef struct Meter Meter;

typedef struct {
    size_t state_size;

    /* The workload's first pods exist, and it has stood so for ever. */
    void (*start)(Meter *meter, const Scenario *scenario);

    /* The demand or the pods may have changed. `after_sampling`: this second's sample was taken
     * before the change. Returns when that can first take a reading out of the quiet range. */
    Seconds (*note)(Meter *meter, Seconds now, bool after_sampling);

    /* Fills `total` or `usage` from the sample of `sampler.taken_at`. `usage` is in the order of
     * pods_describe(), and valid until the next call. It may clear `available`. */
    void (*read)(Meter *meter, Seconds now, Count replicas, HpaReading *reading);

    /* After a reading: until when the next stay in the quiet range, if nothing more changes. */
    Seconds (*steady_until)(const Meter *meter, Seconds now);

    /* Adds its scores as of `end`, and releases what is not in an arena. */
    void (*finish)(Meter *meter, Seconds end, Scores *scores);
} MeterType;

struct Meter {
    const MeterType *type;
    const MetricModel *model;
    const Serving *serving;
    Sampler sampler;
    Signal signal; /* of a per-pod metric: what a settled pod used */
    Milli usage;   /* and what it uses now */
    int outages;   /* in force */
    void *state;   /* the type's own, zeroed at first */
};

extern const MeterType PER_POD_METER, TOTAL_METER, QUEUE_METER, JOB_METER, RULE_METER;

/* PER_POD_METER's `note`. */
Seconds per_pod_note(Meter *meter, Seconds now, bool after_sampling);

/* Has a per-pod meter's signal keep its past for the readings of that much time. */
void per_pod_remember(Meter *meter, Seconds time);

/* meter_read and meter_watch for the settled pods alone, outside an outage. The last reading may be
 * read again, so where that is outside the range the watch ends at once. */
Milli per_pod_sample(Meter *meter, Seconds now);
Seconds per_pod_watch(Meter *meter, HpaRange range);

void meter_start(Meter *meter, Arena *arena, const Scenario *scenario, const Serving *serving,
                 const MetricModel *model);

/* There is no reading during an outage. `replicas` is spec.replicas, which a rule may divide by. */
static inline void meter_read(Meter *meter, Seconds now, Count replicas, HpaReading *reading)
{
    meter->sampler.taken_at = reading->taken_at = sampler_taken_at(&meter->sampler, now);
    meter->sampler.quiet = HPA_ANY_READING;
    reading->available = meter->outages == 0;
    if (reading->available)
        meter->type->read(meter, now, replicas, reading);
}

/* After a reading: says that only one outside `range` is news, and returns when the first such can
 * come if nothing changes. From then on the type's `note` tells of any that a change brings. */
static inline Seconds meter_watch(Meter *meter, Seconds now, HpaRange range)
{
    HpaRange *quiet = &meter->sampler.quiet;
    if (meter->outages > 0)
        return NEVER;
    *quiet = (HpaRange){GREATER(quiet->least, range.least), LESSER(quiet->most, range.most)};
    return meter->type->steady_until(meter, now);
}
