#include "tests/support/worlds.h"

#include <math.h>

enum { ROWS = 120, REQUEST = 500, CAPACITY = 100 };

static int64_t one_of(uint64_t *seed, const int64_t *choices, size_t count)
{
    return choices[random_between(seed, 0, (int64_t)count - 1)];
}

static Seconds random_time(uint64_t *seed)
{
    static const int64_t TIMES[] = {0, 0, 1, 10, 15, 20, 30, 45, 60, 120, 300};
    return one_of(seed, TIMES, LENGTH(TIMES));
}

static MetricClock random_clock(uint64_t *seed)
{
    MetricClock clock = {.every = random_time(seed)};
    clock.phase = random_between(seed, 0, 59);
    clock.delay = random_time(seed);
    return clock;
}

static HpaRules random_rules(Arena *arena, uint64_t *seed)
{
    size_t count = (size_t)random_between(seed, 1, 3);
    HpaPolicy *policies = ARENA_ARRAY(arena, HpaPolicy, count);
    for (size_t i = 0; i < count; i++) {
        bool is_percent = random_between(seed, 0, 1);
        policies[i] = (HpaPolicy){is_percent ? HPA_POLICY_PERCENT : HPA_POLICY_PODS,
                                  (int32_t)random_between(seed, 1, is_percent ? 150 : 6),
                                  random_time(seed) + 1};
    }
    int64_t select = random_between(seed, 0, 10);
    return (HpaRules){.window = random_time(seed),
                      .select = select == 0 ? HPA_SELECT_DISABLED : (HpaSelect)(select % 2),
                      .policies = policies,
                      .policy_count = count,
                      .tolerance = random_between(seed, 0, 3) ? HPA_FROM_FLAG : 0.02};
}

HpaSpec *random_hpa(Arena *arena, uint64_t *seed)
{
    HpaMetric *metrics = ARENA_ARRAY(arena, HpaMetric, 2);
    metrics[0] = HPA_DEFAULT_METRIC;
    metrics[0].target = random_between(seed, 30, 90);
    metrics[1] = (HpaMetric){HPA_EXTERNAL, HPA_AVERAGE_VALUE, "queue",
                             .target = 1000 * random_between(seed, 50, 400)};

    HpaSpec *spec = ARENA_NEW(arena, HpaSpec);
    *spec = (HpaSpec){.min_replicas = (Count)random_between(seed, 1, 5),
                      .max_replicas = (Count)random_between(seed, 5, 80),
                      .metrics = metrics,
                      .metric_count = (size_t)random_between(seed, 1, 2),
                      .has_behavior = random_between(seed, 0, 2) > 0,
                      .up = HPA_DEFAULT_SCALE_UP,
                      .down = HPA_DEFAULT_SCALE_DOWN};
    if (spec->has_behavior) {
        spec->up = random_rules(arena, seed);
        spec->down = random_rules(arena, seed);
    }
    return spec;
}

static const Trace *random_trace(Arena *arena, uint64_t *seed)
{
    static const int64_t STEPS[] = {1, 7, 15, 60, 60, 60, 61, 300, 900};
    Seconds *seconds = ARENA_ARRAY(arena, Seconds, ROWS);
    double *values = ARENA_ARRAY(arena, double, ROWS), level = 500;
    for (size_t row = 0; row < ROWS; row++) {
        seconds[row] = row ? seconds[row - 1] + one_of(seed, STEPS, LENGTH(STEPS)) : 0;
        level = random_between(seed, 0, 9) ? level : (double)random_between(seed, 0, 3000);
        values[row] = floor(level * (double)random_between(seed, 90, 110) / 100);
    }
    Column column = {.name = "rps", .values = values};
    Trace trace = {.rows = ROWS,
                   .seconds = seconds,
                   .step = MINUTE,
                   .duration = seconds[ROWS - 1] + MINUTE,
                   .columns = arena_copy(arena, &column, 1, sizeof column),
                   .column_count = 1};
    return arena_copy(arena, &trace, 1, sizeof trace);
}

static Autoscaler random_autoscaler(Arena *arena, uint64_t *seed)
{
    static const MetricLink LINKS[] = {{0, REQUEST}, {1, NO_QUANTITY}};
    const HpaSpec *hpa = random_hpa(arena, seed);
    return (Autoscaler){.hpa = hpa,
                        .links = LINKS,
                        .min_replicas = hpa->min_replicas,
                        .max_replicas = hpa->max_replicas};
}

static const Workload *random_workload(Arena *arena, uint64_t *seed, const double *load)
{
    MetricModel *metrics = ARENA_ARRAY(arena, MetricModel, 2);
    metrics[0] = (MetricModel){.name = "cpu",
                               .kind = METER_PER_POD,
                               .demand = {DEMAND_LOAD, "rps"},
                               .clock = random_clock(seed),
                               .per_unit = (double)REQUEST / CAPACITY,
                               .starting = random_between(seed, 0, 1) ? 800 : NO_QUANTITY,
                               .cap = random_between(seed, 0, 1) ? 700 : NO_QUANTITY,
                               .claimed_window = random_time(seed),
                               .average_over = random_time(seed)};
    metrics[1] = (MetricModel){.name = "queue",
                               .kind = random_between(seed, 0, 1) ? METER_TOTAL : METER_QUEUE,
                               .demand = {DEMAND_LOAD, "rps"},
                               .clock = random_clock(seed),
                               .per_unit = 1000,
                               .average_over = random_time(seed),
                               .drain_per_pod = CAPACITY};
    Seconds pending_for = random_time(seed) / 4;
    Workload workload = {
        .name = "web",
        .autoscaler = random_autoscaler(arena, seed),
        .pod = {.pending_for = pending_for, .ready_after = pending_for + random_time(seed)},
        .metrics = metrics,
        .metric_count = 2,
        .replicas = NO_COUNT,
        .load = load,
        .capacity = CAPACITY,
        .overload_at = 1,
        .pod_price = 0.5};
    return arena_copy(arena, &workload, 1, sizeof workload);
}

static void add_random_events(Arena *arena, uint64_t *seed, Scenario *scenario)
{
    static const EventKind ORDER[] = {EVENT_REPLICAS, EVENT_OUTAGE_BEGINS, EVENT_OUTAGE_ENDS,
                                      EVENT_APPLY,    EVENT_PAUSE_BEGINS,  EVENT_PAUSE_ENDS,
                                      EVENT_RESTART};
    Autoscaler applied = random_autoscaler(arena, seed);
    Event *events = ARENA_ARRAY(arena, Event, LENGTH(ORDER));
    Seconds at = 0;
    for (size_t i = 0; i < LENGTH(ORDER); i++) {
        at += random_between(seed, 0, HOUR);
        events[i] = (Event){.at = at,
                            .kind = ORDER[i],
                            .replicas = (Count)random_between(seed, 1, 100),
                            .autoscaler = arena_copy(arena, &applied, 1, sizeof applied),
                            .pause = PAUSE_BOTH};
    }
    scenario->events = events;
    scenario->event_count = (size_t)random_between(seed, 1, LENGTH(ORDER));
}

Scenario *random_scenario(Arena *arena, uint64_t *seed)
{
    Scenario *scenario = ARENA_NEW(arena, Scenario);
    scenario->trace = random_trace(arena, seed);
    scenario->load_factor = 1;
    scenario->duration = scenario->trace->duration;
    scenario->warmup = random_time(seed);
    scenario->phase = random_between(seed, 0, 1) * random_between(seed, 0, 14);
    scenario->flags = HPA_DEFAULT_FLAGS;
    scenario->workloads = random_workload(arena, seed, scenario->trace->columns->values);
    scenario->workload_count = 1;
    if (random_between(seed, 0, 1))
        add_random_events(arena, seed, scenario);
    return scenario;
}
