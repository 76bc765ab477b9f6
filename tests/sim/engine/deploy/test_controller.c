#include "sim/base/text.h"
#include "tests/support/program.h"
#include "tests/support/table.h"

#define FLAT "seconds,rps\n0,600\n60,600\n"
#define RELEASE "{name: release, at: 10m, deploy: {}}"
#define ANALYSED "steps: [{setWeight: 20}, {analysis: {templates: [{templateName: checks}]}}]"

/* An hour of ten pods at 60%, each Ready 30 s after it is made. An analysis takes 10 minutes. */
static void prepare(Context *ctx, const char *kind, const char *spec, const char *events)
{
    static const char MANIFESTS[] =
        "{apiVersion: apps/v1, kind: %s, metadata: {name: web}, spec: {%s, template: {spec: "
        " {containers: [{name: web, resources: {requests: {cpu: 1}}}]}}}}\n---\n"
        "{apiVersion: argoproj.io/v1alpha1, kind: AnalysisTemplate, metadata: {name: checks}, "
        " spec: {metrics: [{interval: 1m, count: 11, failureLimit: 2}]}}\n---\n"
        "{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: "
        " {scaleTargetRef: {apiVersion: apps/v1, kind: %s, name: web}, maxReplicas: 40, "
        "  targetCPUUtilizationPercentage: 60}}\n";
    write_file("load.csv", FLAT);
    write_file("web.yaml", arena_printf(&ctx->arena, MANIFESTS, kind, spec, kind));
    write_file("scenario.yaml",
               arena_printf(&ctx->arena,
                            "{version: 1, trace: load.csv, duration: 1h, sampling: {ideal: true}, "
                            "workloads: [{name: web, manifests: [web.yaml], capacity: 100}], "
                            "events: [%s]}",
                            events));
}

static void prepare_canary(Context *ctx, const char *fields, const char *events)
{
    prepare(ctx, "Rollout", arena_printf(&ctx->arena, "strategy: {canary: {%s}}", fields), events);
}

static Outcome run(Context *ctx, const char *options)
{
    return shell_ok(ctx, "hpasim run scenario.yaml --json --no-charts -o out %s", options);
}

#define assert_score(outcome, path, expected)                                                      \
    assert_near(json_number_in((outcome).out, "workloads.0." path), expected, 1e-9)

/* The rows of events.csv with that event, as "SECONDS ...". */
static const char *times_of(Context *ctx, const char *event)
{
    Table events = table_read(ctx, "out/events.csv", ',');
    const char *text = "";
    for (size_t row = 0; row < events.rows; row++)
        if (text_equal(table_cell(&events, row, "event"), event))
            text = arena_printf(&ctx->arena, "%s%s%s", text, *text ? " " : "",
                                table_cell(&events, row, "seconds"));
    return text;
}

static void a_rolling_update_takes_two_waves_and_shows_in_the_timeline(void **state)
{
    prepare(*state, "Deployment", "minReadySeconds: 10", RELEASE);
    Outcome outcome = run(*state, "");
    assert_score(outcome, "rollout_seconds", 80);
    assert_score(outcome, "rollout_readiness_wait_seconds", 80);
    assert_score(outcome, "deploys.0.peak_pods", 13);
    assert_score(outcome, "pod_hours", 10 + 3 * 80 / 3600.0);
    Table timeline = table_read(*state, "out/timeline.csv", ',');
    assert_string_equal(table_cell(&timeline, 600 / 15, "stable"), "8");
    assert_string_equal(table_cell(&timeline, 600 / 15, "canary"), "5");
    assert_string_equal(table_cell(&timeline, 690 / 15, "stable"), "10");
}

static void recreate_serves_nothing_until_the_old_pods_are_gone_and_the_new_ready(void **state)
{
    prepare(*state, "Deployment", "strategy: {type: Recreate}", RELEASE);
    Outcome outcome = run(*state, "--set pod.stops_after=20s");
    assert_score(outcome, "rollout_seconds", 50);
    assert_score(outcome, "overloaded_seconds", 50);
    assert_score(outcome, "deploys.0.overloaded_seconds", 50);
}

/* 740 against 13 pods of 62 is within tolerance, so the HPA proposes all 13 where 12 would do. */
static void
the_surge_becomes_the_replicas_when_an_external_average_is_within_tolerance(void **state)
{
    prepare(*state, "Deployment", "replicas: 10", "{at: 10m, deploy: {}}");
    write_file("load.csv", "seconds,rps\n0,600\n600,740\n610,600\n");
    run(*state, "--set 'metrics=[{type: External, external: {metric: {name: rps}, "
                "target: {type: AverageValue, averageValue: 62}}}]' --set replicas=10");
    assert_contains(read_file(*state, "out/events.csv"), "600,,web,scale_up,10,13");
}

static void a_deploy_in_the_middle_of_another_takes_over(void **state)
{
    prepare(*state, "Deployment", "replicas: 10", RELEASE ", {at: 610s, deploy: {}}");
    Outcome outcome = run(*state, "");
    assert_contains(outcome.out, "\"result\": \"superseded\"");
    assert_score(outcome, "deploys.0.seconds", 10);
    assert_score(outcome, "deploys.1.seconds", 60);
    assert_score(outcome, "rollout_seconds", 70);
}

static void a_rollback_in_mid_rollout_only_replaces_what_was_lost(void **state)
{
    prepare_canary(*state, ANALYSED, RELEASE ", {at: 15m, deploy: {rollback: true}}");
    assert_score(run(*state, ""), "deploys.1.seconds", 30);
}

static void a_canary_announces_its_steps(void **state)
{
    prepare_canary(*state, ANALYSED, RELEASE);
    Outcome outcome = run(*state, "");
    assert_string_equal(times_of(*state, "rollout_step"), "600 630 1230");
    assert_string_equal(times_of(*state, "rollout_completed"), "1290");
    assert_score(outcome, "rollout_wait_seconds", 90);
    assert_score(run(*state, "--set rollout.analysis_duration=1m"), "rollout_seconds", 150);
}

static void a_failing_analysis_aborts_past_its_failure_limit(void **state)
{
    prepare_canary(*state, ANALYSED, "{at: 10m, deploy: {analysis_result: failed}}");
    assert_contains(run(*state, "").out, "an analysis failed");
    assert_string_equal(times_of(*state, "rollout_aborted"), "750");
}

static void a_pause_with_no_end_is_stuck_until_someone_promotes(void **state)
{
    const char *steps = "steps: [{setWeight: 20}, {pause: {}}]";
    prepare_canary(*state, steps, RELEASE);
    Outcome outcome = run(*state, "");
    assert_contains(outcome.out, "\"result\": \"stuck\"");
    assert_contains(outcome.err, "step 2 of 2 (pause with no end) waits for someone to promote it");
    assert_contains(outcome.err, "rollout.promote_after");
    assert_score(run(*state, "--set rollout.promote_after=5m"), "rollout_seconds", 390);

    prepare_canary(*state, steps, RELEASE ", {at: 20m, promote: {}}, {at: 30m, abort: {}}");
    outcome = run(*state, "");
    assert_score(outcome, "rollout_seconds", 660);
    assert_contains(outcome.err, "no canary step to abort");
}

static void a_rollout_paused_by_hand_resumes_later(void **state)
{
    prepare(*state, "Deployment", "replicas: 10",
            RELEASE ", {at: 610s, for: 5m, pause_rollout: {}}");
    assert_score(run(*state, ""), "rollout_seconds", 340);
}

static void a_deploy_that_the_run_cuts_short_says_so(void **state)
{
    prepare_canary(*state, ANALYSED, "{at: 55m, deploy: {}}");
    Outcome outcome = run(*state, "");
    assert_contains(outcome.out, "\"result\": \"unfinished\"");
    assert_contains(outcome.err, "the run ends before the deploy");
}

/* The load rises at 15m, in the analysis, which runs from 630 to 1230; the promotion takes 60 s. */
static void a_pause_postpones_the_scale_up_and_is_labelled_hypothetical(void **state)
{
    prepare_canary(*state, ANALYSED, RELEASE);
    write_file("load.csv", "seconds,rps\n0,600\n900,720\n");
    assert_score(run(*state, ""), "scales_during_analysis", 1);
    assert_string_equal(times_of(*state, "scale_up"), "900");

    Outcome outcome = run(*state, "--set rollout.pause_hpa=analysis");
    assert_string_equal(times_of(*state, "scale_up"), "1230");
    assert_score(outcome, "scales_during_analysis", 0);
    assert_score(outcome, "rollout_shortfall", 2);

    outcome = run(*state, "--set rollout.pause_hpa=rollout");
    assert_string_equal(times_of(*state, "scale_up"), "1290");
    assert_score(outcome, "deploys.0.pause.seconds", 690);
    assert_score(outcome, "deploys.0.pause.catch_up_pods", 2);
    assert_score(outcome, "deploys.0.pause.catch_up_seconds", 30);
    assert_contains(shell(*state, "hpasim run scenario.yaml --set rollout.pause_hpa=rollout").out,
                    "hypothetical: the autoscaler could not scale for 11m 30s");
}

static void a_pause_of_scale_down_alone_lets_the_count_rise(void **state)
{
    prepare_canary(*state, ANALYSED, RELEASE);
    write_file("load.csv", "seconds,rps\n0,600\n690,720\n750,300\n");
    run(*state, "--set rollout.pause_hpa=analysis --set rollout.pause_direction=down");
    assert_string_equal(times_of(*state, "scale_up"), "690");
    assert_string_equal(times_of(*state, "scale_down"), "1230");
}

/* One pod takes half of 600, while the average over all eleven is a calm 55%. */
static void under_routing_an_overloaded_canary_is_scored_though_the_hpa_sees_nothing(void **state)
{
    prepare_canary(*state,
                   "trafficRouting: {nginx: {}}, steps: [{setCanaryScale: {replicas: 1}}, "
                   "{setWeight: 50}, {pause: {duration: 299}}]",
                   RELEASE);
    Outcome outcome = run(*state, "");
    assert_score(outcome, "scale_ups", 0);
    assert_score(outcome, "overloaded_seconds", 330);
    assert_score(outcome, "deploys.0.canary.overloaded_seconds", 330);
    assert_score(outcome, "deploys.0.canary.peak_utilization", 3);
    assert_score(outcome, "deploys.0.stable.overloaded_seconds", 0);
    assert_score(outcome, "deploys.0.peak_pods", 20);
}

static void a_rollout_takes_its_pods_from_its_workload_ref(void **state)
{
    prepare(*state, "Deployment", "strategy: {type: Recreate}", RELEASE);
    write_file("rollout.yaml",
               "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: "
               "{workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web}, "
               "strategy: {canary: {" ANALYSED "}}}}");
    Outcome outcome = run(*state, "rollout.yaml --set scaleTargetRef.kind=Rollout");
    assert_score(outcome, "rollout_seconds", 690);
    assert_score(outcome, "deploys.0.first_replicas", 10);
}

static void a_mistake_in_an_event_or_a_setting_is_named(void **state)
{
    static const char *const CASES[][3] = {
        {"{at: 1m, deploy: true}", "", "write `deploy: {}`"},
        {"{at: 1m, deploy: {rolback: true}}", "", "did you mean \"rollback\""},
        {"{at: 1m, deploy: {rollback: true}}", "", "no earlier deploy"},
        {"{at: 1m, for: 1m, deploy: {}}", "", "remove `for`"},
        {"{at: 1m, deploy: {analysis_result: failed, analysis_step: 1}}", "", "analysis_step is 1"},
        {"{at: 1m, workload: wbe, deploy: {}}", "", "no workload \"wbe\""},
        {RELEASE, "--set rollout.pause_hpa=always", "pause_hpa is \"always\""},
        {RELEASE, "--set strategy.canary.maxSurge=0 --set strategy.canary.maxUnavailable=0",
         "both 0"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        prepare_canary(*state, ANALYSED, CASES[i][0]);
        Outcome outcome = shell(*state, "hpasim run scenario.yaml %s", CASES[i][1]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, CASES[i][2]);
    }
}

static void a_pause_that_can_never_begin_gets_a_warning(void **state)
{
    prepare(*state, "Deployment", "replicas: 10", RELEASE);
    assert_contains(run(*state, "--set rollout.pause_hpa=analysis").err, "has no analysis");
    prepare(*state, "Deployment", "replicas: 10", "");
    Outcome outcome = run(*state, "--set rollout.pause_hpa=rollout");
    assert_contains(outcome.err, "nothing is deployed");
    assert_lacks(outcome.out, "rollout_seconds");
}

static void a_deploy_that_the_run_cuts_short_says_what_it_waits_for(void **state)
{
    static const char *const CASES[][3] = {
        {"steps: [{pause: {duration: 2h}}]", "", "its pause to end"},
        {ANALYSED, "--set duration=15m", "its analysis to end"},
        {"steps: [{pause: {duration: 2h}}]", "--set 'events[1]={at: 20m, pause_rollout: {}}'",
         "someone to resume it"},
        {"trafficRouting: {nginx: {stableIngress: i}}, canaryService: c, stableService: s, "
         "steps: [{setCanaryScale: {weight: 50}}]",
         "--set pod.ready_after=2h", "setCanaryScale weight 50"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        prepare_canary(ctx, CASES[i][0], RELEASE);
        assert_contains(run(ctx, CASES[i][1]).out, CASES[i][2]);
    }
    prepare(ctx, "Deployment", "strategy: {type: Recreate}", RELEASE);
    assert_contains(run(ctx, "--set pod.stops_after=2h").out, "of the old version to stop");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rolling_update_takes_two_waves_and_shows_in_the_timeline),
        TEST(recreate_serves_nothing_until_the_old_pods_are_gone_and_the_new_ready),
        TEST(the_surge_becomes_the_replicas_when_an_external_average_is_within_tolerance),
        TEST(a_deploy_in_the_middle_of_another_takes_over),
        TEST(a_rollback_in_mid_rollout_only_replaces_what_was_lost),
        TEST(a_canary_announces_its_steps),
        TEST(a_failing_analysis_aborts_past_its_failure_limit),
        TEST(a_pause_with_no_end_is_stuck_until_someone_promotes),
        TEST(a_rollout_paused_by_hand_resumes_later),
        TEST(a_deploy_that_the_run_cuts_short_says_so),
        TEST(a_pause_postpones_the_scale_up_and_is_labelled_hypothetical),
        TEST(a_pause_of_scale_down_alone_lets_the_count_rise),
        TEST(under_routing_an_overloaded_canary_is_scored_though_the_hpa_sees_nothing),
        TEST(a_rollout_takes_its_pods_from_its_workload_ref),
        TEST(a_mistake_in_an_event_or_a_setting_is_named),
        TEST(a_pause_that_can_never_begin_gets_a_warning),
        TEST(a_deploy_that_the_run_cuts_short_says_what_it_waits_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
