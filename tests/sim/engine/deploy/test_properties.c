/* Random deploys under a random load, through the whole engine, with and without a cluster. */
#include "sim/engine/deploy/outcome.h"
#include "sim/engine/workload.h"
#include "tests/support/inputs.h"

#include <math.h>

enum { TRIALS = 120, LAST_DEPLOY = 40 * MINUTE, LAST_CHANGE = HOUR };

static const char *const STRATEGIES[][2] = {
    {"Deployment", "{}"},
    {"Deployment", "{type: Recreate}"},
    {"Deployment", "{rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}"},
    {"Deployment", "{rollingUpdate: {maxSurge: 0, maxUnavailable: 30%}}"},
    {"Rollout", "{canary: {steps: [{setWeight: 15}, {analysis: {}}, {setWeight: 60}]}}"},
    {"Rollout", "{canary: {maxSurge: 0, steps: [{setWeight: 50}, {pause: {}}]}}"},
    {"Rollout", "{canary: {trafficRouting: {}, steps: [{setWeight: 30}, {analysis: {}}]}}"},
    {"Rollout", "{canary: {trafficRouting: {}, dynamicStableScale: true, "
                "steps: [{setWeight: 70}, {pause: {duration: 90}}, {setWeight: 20}]}}"},
};

static int pick(uint64_t *seed, int least, int most)
{
    return (int)random_between(seed, least, most);
}

static void write_inputs(Arena *arena, uint64_t *seed)
{
    const char *const *strategy = STRATEGIES[pick(seed, 0, LENGTH(STRATEGIES) - 1)];
    write_file("web.yaml",
               arena_printf(arena,
                            "{kind: %s, metadata: {name: web}, spec: {minReadySeconds: %d, "
                            "strategy: %s, template: {spec: {containers: "
                            "[{name: a, resources: {requests: {cpu: 1}}}]}}}}\n---\n"
                            "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: "
                            "{name: web}, spec: {maxReplicas: 30, scaleTargetRef: "
                            "{apiVersion: apps/v1, kind: %s, name: web}}}",
                            strategy[0], pick(seed, 0, 20), strategy[1], strategy[0]));
    const char *trace = "seconds,rps\n";
    for (int at = 0; at < LAST_CHANGE; at += 5 * MINUTE)
        trace = arena_printf(arena, "%s%d,%d\n", trace, at, pick(seed, 100, 1500));
    write_file("load.csv", trace);
}

static const Scenario *random_deploys(Context *ctx, uint64_t seed)
{
    Arena *arena = &ctx->arena;
    write_inputs(arena, &seed);
    const char *events = arena_printf(arena, "{at: %d, replicas: 7}", pick(&seed, 0, 60) * 15);
    for (int count = pick(&seed, 1, 3); count > 0; count--)
        events =
            arena_printf(arena, "%s, {at: %d, deploy: {}}", events, pick(&seed, 1, LAST_DEPLOY));
    const char *cluster = "";
    if (pick(&seed, 0, 1))
        cluster = arena_printf(arena,
                               "cluster: {pools: [{name: a, min: 1, max: %d, cpu: 3, memory: 8Gi, "
                               "ready_after: 2m}]}",
                               pick(&seed, 0, 2) ? 30 : 5);
    const char *when = PAUSE_WHEN_NAMES[pick(&seed, 0, PAUSE_WHEN_COUNT - 1)];
    write_file(
        "scenario.yaml",
        arena_printf(arena,
                     "{version: 1, trace: load.csv, duration: 3h, workloads: [{name: web, "
                     "manifests: [web.yaml], capacity: 100, pod: {stops_after: %d}, rollout: "
                     "{pause_hpa: %s, analysis_duration: 5m}}], events: [%s], %s}",
                     pick(&seed, 0, 1) * 20, when, events, cluster));
    return scenario_of(ctx, "scenario.yaml");
}

static RunResult run_with(Context *ctx, const Scenario *scenario, Observer observer)
{
    return engine_run(ctx, scenario, &(RunOptions){&observer, 1});
}

static void assert_same_scores(const RunResult *a, const RunResult *b, Score end, uint64_t seed)
{
    for (Score score = 0; score < end; score++) {
        double left = a->workloads->scores.of[score], right = b->workloads->scores.of[score];
        if (isnan(left) != isnan(right) || fabs(left - right) > 1e-9)
            fail_msg("seed %d: %s is %g and %g", (int)seed, SCORES[score].name, left, right);
    }
}

static void check_pods(void *self, const Run *run, Seconds now)
{
    (void)self, (void)now;
    const Rollout *rollout = run_workload(run, 0).rollout;
    Count sizes = 0;
    for (size_t i = 0; i < rollout->set_count; i++)
        sizes += rollout->sets[i].size;
    assert_int_equal(run->workloads->pods.all.size, sizes);
    if (rollout->strategy->kind != STRATEGY_CANARY)
        assert_true(sizes <= strategy_bounds(rollout->strategy, rollout->replicas).most_pods);
}

static void watching_changes_no_score_and_the_pods_follow_the_sets(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Context ctx = {0};
        const Scenario *scenario = random_deploys(&ctx, seed);
        RunResult unwatched = engine_run(&ctx, scenario, NULL);
        RunResult watched = run_with(&ctx, scenario, (Observer){.inspect = check_pods});
        assert_same_scores(&unwatched, &watched, FIRST_CLUSTER_SCORE, seed);
        context_free(&ctx);
    }
}

static void every_deploy_ends_or_is_stuck_with_a_cause(void **state)
{
    (void)state;
    int results[DEPLOY_RESULT_COUNT] = {0};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Context ctx = {0};
        const Scenario *scenario = random_deploys(&ctx, seed);
        const DeployOutcome *outcome = engine_run(&ctx, scenario, NULL).workloads->deploys;
        assert_int_equal(outcome->count, scenario->workloads->deploys->action_count);
        for (size_t i = 0; i < outcome->count; i++) {
            const DeployRecord *record = &outcome->records[i];
            results[record->result]++;
            assert_true(record->node_wait + record->readiness_wait <=
                        record->ended - record->action->at);
            if (record->result == DEPLOY_STUCK)
                assert_contains(diagnostics_text(&ctx), record->cause);
        }
        context_free(&ctx);
    }
    assert_int_equal(results[DEPLOY_UNFINISHED], 0);
    assert_true(results[DEPLOY_COMPLETED] && results[DEPLOY_SUPERSEDED] && results[DEPLOY_STUCK]);
}

static void until_its_first_deploy_a_run_is_as_one_without(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        Context ctx = {0};
        Scenario with = *random_deploys(&ctx, seed);
        with.duration = with.workloads->deploys->actions[0].at;
        Scenario without = with;
        Workload plain = *with.workloads;
        plain.deploys = NULL;
        without.workloads = &plain;
        RunResult a = engine_run(&ctx, &with, NULL), b = engine_run(&ctx, &without, NULL);
        assert_same_scores(&a, &b, SCORE_ROLLOUT_SECONDS, seed);
        context_free(&ctx);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(watching_changes_no_score_and_the_pods_follow_the_sets),
        TEST(every_deploy_ends_or_is_stuck_with_a_cause),
        TEST(until_its_first_deploy_a_run_is_as_one_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
