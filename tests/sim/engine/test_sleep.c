/* An HPA that nobody watches sleeps through most syncs. On seeded random runs under noisy load, it
 * must come to the scores of one that makes them all. */
#include "sim/scenario/deploy.h"
#include "tests/support/worlds.h"

#include <math.h>

enum { RUNS = 2500, MOST_EVENTS = 12, RESETS = 40 };

typedef struct {
    Arena *arena;
    uint64_t seed;
    Count size; /* multiplies the load and every count of pods */
} Maker;

static int64_t roll(Maker *maker, int64_t least, int64_t most)
{
    return random_between(&maker->seed, least, most);
}

static bool one_in(Maker *maker, int64_t chances)
{
    return roll(maker, 1, chances) == 1;
}

#define PICK(maker, ...)                                                                           \
    ((int64_t[]){__VA_ARGS__})[roll(maker, 0, LENGTH(((int64_t[]){__VA_ARGS__})) - 1)]

/* A level that now and then jumps or falls to nothing, with noise on every sample. */
static const double *noisy_load(Maker *maker, const Trace *trace)
{
    double *load = ARENA_ARRAY(maker->arena, double, trace->rows), level = 800;
    int64_t noise = PICK(maker, 3, 15, 40, 80);
    for (size_t row = 0; row < trace->rows; row++) {
        if (one_in(maker, 12))
            level = one_in(maker, 8) ? 0 : (double)roll(maker, 100, 2500);
        load[row] = maker->size * level * (double)roll(maker, 100 - noise, 100 + noise) / 100;
    }
    return load;
}

static const Trace *regular_trace(Maker *maker, const Trace *uneven)
{
    Trace *trace = arena_copy(maker->arena, uneven, 1, sizeof *trace);
    Seconds *seconds = ARENA_ARRAY(maker->arena, Seconds, trace->rows);
    trace->step = PICK(maker, 10, 30, 60, 60, 60, 300);
    for (size_t row = 0; row < trace->rows; row++)
        seconds[row] = (Seconds)row * trace->step;
    trace->seconds = seconds;
    trace->duration = (Seconds)trace->rows * trace->step;
    return trace;
}

static void slow_the_way_down(Maker *maker, HpaRules *down)
{
    HpaPolicy *policies = ARENA_ARRAY(maker->arena, HpaPolicy, 2);
    policies[0] = (HpaPolicy){HPA_POLICY_PODS, (int32_t)roll(maker, 1, 2) * maker->size,
                              PICK(maker, 15, 60, 60, 70, 135, 400)};
    policies[1] =
        (HpaPolicy){HPA_POLICY_PERCENT, (int32_t)roll(maker, 1, 20), roll(maker, 15, 200)};
    int64_t first = roll(maker, 0, 1);
    down->policies = policies + first;
    down->policy_count = (size_t)roll(maker, 1, 2 - first);
}

/* Mostly the kind that can coast: one per-pod metric, and no scale-up window. */
static Autoscaler some_autoscaler(Maker *maker, const MetricLink *links)
{
    static const HpaMetric PER_POD[] = {
        {HPA_RESOURCE, HPA_UTILIZATION, "cpu"},
        {HPA_RESOURCE, HPA_AVERAGE_VALUE, "cpu"},
        {HPA_RESOURCE, HPA_UTILIZATION, "memory"},
        {HPA_PODS, HPA_AVERAGE_VALUE, "requests"},
    };
    HpaSpec *hpa = random_hpa(maker->arena, &maker->seed);
    HpaMetric *metrics = arena_copy(maker->arena, hpa->metrics, 2, sizeof *metrics);
    metrics[0] = PER_POD[PICK(maker, 0, 0, 0, 1, 2, 3)];
    metrics[0].target = roll(maker, 25, 120) * (metrics[0].target_type == HPA_UTILIZATION ? 1 : 5);
    metrics[1].target *= 2;
    hpa->metrics = metrics;
    hpa->metric_count = one_in(maker, 8) ? 2 : 1;
    hpa->max_replicas *= maker->size;
    if (hpa->has_behavior) {
        hpa->up = one_in(maker, 2) ? hpa->up : HPA_DEFAULT_SCALE_UP;
        hpa->down.window = PICK(maker, 0, 0, 10, 15, 60, 100, 300, 300, 900);
        hpa->down.tolerance = one_in(maker, 4) ? (double)roll(maker, 0, 40) / 100 : HPA_FROM_FLAG;
        if (!one_in(maker, 4))
            slow_the_way_down(maker, &hpa->down);
    }
    return (Autoscaler){.hpa = hpa,
                        .links = links,
                        .min_replicas = hpa->min_replicas,
                        .max_replicas = hpa->max_replicas};
}

static void vary_metric(Maker *maker, MetricModel *cpu, PodModel *pod)
{
    int64_t sampling = roll(maker, 0, 3);
    if (sampling == 0) {
        cpu->clock = (MetricClock){0};
        cpu->average_over = 0;
        if (one_in(maker, 2))
            cpu->claimed_window = pod->pending_for = pod->ready_after = 0;
    } else if (sampling == 1) {
        cpu->clock = (MetricClock){.every = 15, .phase = roll(maker, 0, 14), .delay = 7};
        cpu->average_over = cpu->claimed_window = 15;
    }
    cpu->starting = PICK(maker, NO_QUANTITY, NO_QUANTITY, 30, 800);
    cpu->idle = PICK(maker, 0, 0, 20);
    cpu->counts_served = one_in(maker, 8);
    if (one_in(maker, 6)) {
        cpu->warming = roll(maker, 0, 400);
        pod->warm_for = roll(maker, 1, 200);
    }
}

static const DeployPlan *some_deploys(Maker *maker, Seconds duration)
{
    DeployAction action = {.at = roll(maker, 0, duration / 2),
                           .kind = ACTION_DEPLOY,
                           .version = 1,
                           .strategy = &STRATEGY_DEFAULT};
    DeployPlan plan = {.strategy = &STRATEGY_DEFAULT,
                       .actions = arena_copy(maker->arena, &action, 1, sizeof action),
                       .action_count = 1,
                       .pause_when = one_in(maker, 2) ? PAUSE_IN_ROLLOUT : PAUSE_NEVER,
                       .pause = one_in(maker, 2) ? PAUSE_DOWN : PAUSE_BOTH};
    return arena_copy(maker->arena, &plan, 1, sizeof plan);
}

static const Workload *some_workload(Maker *maker, const Scenario *scenario)
{
    Workload *workload = arena_copy(maker->arena, scenario->workloads, 1, sizeof *workload);
    MetricModel *metrics = arena_copy(maker->arena, workload->metrics, 2, sizeof *metrics);
    Container container = {.cpu_request = workload->autoscaler.links->request};
    workload->pod.containers = arena_copy(maker->arena, &container, 1, sizeof container);
    workload->pod.container_count = 1;
    vary_metric(maker, metrics, &workload->pod);
    workload->metrics = metrics;
    workload->load = noisy_load(maker, scenario->trace);
    workload->autoscaler = some_autoscaler(maker, workload->autoscaler.links);
    workload->connection_life = one_in(maker, 10) ? PICK(maker, 200, NEVER) : 0;
    if (one_in(maker, 10)) {
        *(one_in(maker, 2) ? &workload->pod.unready_above : &workload->pod.crash_above) = 1.5;
        workload->pod.fails_after = workload->pod.recovers_after = 30;
    }
    if (one_in(maker, 10)) {
        Quota quota = {.hard[QUOTA_PODS] = roll(maker, 5, 30) * maker->size,
                       .per_pod[QUOTA_PODS] = 1};
        workload->quota = arena_copy(maker->arena, &quota, 1, sizeof quota);
    }
    if (one_in(maker, 8))
        workload->deploys = some_deploys(maker, scenario->duration);
    return workload;
}

/* An event that lasts is over before the next begins. */
static void add_events(Maker *maker, Scenario *scenario)
{
    static const EventKind KINDS[][2] = {
        {EVENT_REPLICAS, EVENT_REPLICAS},       {EVENT_OUTAGE_BEGINS, EVENT_OUTAGE_ENDS},
        {EVENT_PAUSE_BEGINS, EVENT_PAUSE_ENDS}, {EVENT_UNREADY, EVENT_RECOVERY},
        {EVENT_CRASH, EVENT_RECOVERY},          {EVENT_APPLY, EVENT_RESTART},
        {EVENT_RESTART, EVENT_APPLY},
    };
    Event *events = ARENA_ARRAY(maker->arena, Event, MOST_EVENTS);
    scenario->events = events;
    scenario->event_count = one_in(maker, 2) ? 0 : 2 * (size_t)roll(maker, 1, MOST_EVENTS / 2);
    Seconds at = 0, unit = PICK(maker, 1, 15);
    for (Event *event = events; event < events + scenario->event_count; event += 2) {
        const EventKind *kinds = KINDS[roll(maker, 0, LENGTH(KINDS) - 1)];
        Autoscaler applied = some_autoscaler(maker, scenario->workloads->autoscaler.links);
        at += roll(maker, 0, scenario->duration / 4 / unit) * unit;
        event[0] = (Event){.at = at,
                           .kind = kinds[0],
                           .replicas = (Count)roll(maker, 0, 20) * maker->size,
                           .until = at + roll(maker, 1, 600 / unit) * unit,
                           .autoscaler = arena_copy(maker->arena, &applied, 1, sizeof applied),
                           .pause = one_in(maker, 2) ? PAUSE_DOWN : PAUSE_BOTH};
        event[1] = event[0];
        event[1].at = at = event->until;
        event[1].kind = kinds[1];
        event[1].replicas = (Count)roll(maker, 1, 40) * maker->size;
    }
}

/* As when a pipeline keeps applying a manifest that states `replicas`. */
static void keep_resetting_the_count(Maker *maker, Scenario *scenario)
{
    Event *events = ARENA_ARRAY(maker->arena, Event, RESETS);
    for (Seconds i = 0; i < RESETS; i++)
        events[i] = (Event){.at = i * scenario->duration / RESETS,
                            .kind = EVENT_REPLICAS,
                            .replicas = (Count)roll(maker, 1, 60) * maker->size};
    scenario->events = events;
    scenario->event_count = RESETS;
}

static const Scenario *some_scenario(Arena *arena, uint64_t seed)
{
    Maker *maker = &(Maker){arena, seed};
    maker->size = (Count)PICK(maker, 1, 1, 1, 30);
    Scenario *scenario = random_scenario(arena, &maker->seed);
    if (!one_in(maker, 3))
        scenario->trace = regular_trace(maker, scenario->trace);
    scenario->duration = scenario->trace->duration;
    scenario->flags.sync_period = PICK(maker, 15, 15, 15, 10, 45);
    scenario->flags.downscale_stabilization = PICK(maker, 300, 300, 60, 0);
    scenario->flags.cpu_initialization_period = PICK(maker, 300, 300, 20);
    scenario->flags.release = (int)PICK(maker, 0, 0, 25, 31);
    scenario->workloads = some_workload(maker, scenario);
    if (one_in(maker, 6))
        keep_resetting_the_count(maker, scenario);
    else
        add_events(maker, scenario);
    return scenario;
}

static void sleeping_through_syncs_changes_no_score(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        Context ctx = {0};
        const Scenario *scenario = some_scenario(&ctx.arena, seed);
        RunResult awake = engine_run(&ctx, scenario, &(RunOptions){&(Observer){0}, 1});
        RunResult asleep = engine_run(&ctx, scenario, NULL);
        for (Score score = 0; score < SCORE_COUNT; score++) {
            double a = awake.workloads->scores.of[score], b = asleep.workloads->scores.of[score];
            if (a != b && !(isnan(a) && isnan(b)))
                fail_msg("seed %d: %s is %.17g, but %.17g", (int)seed, SCORES[score].name, a, b);
        }
        context_free(&ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sleeping_through_syncs_changes_no_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
