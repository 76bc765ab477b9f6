/* The cases in tests/cases/world are made up, in the shape of real files and of public bug reports.
 * Each expected result comes from the report that is named, or from the arithmetic beside it. */
#include "tests/support/samples.h"

#define FOUR_CORES " --trace ../four-cores.csv --step 15s"
#define A_DAY                                                                                      \
    "hpasim trace --generate 1d --base 1000 --daily 40% --noise 3% --spike 12h,20m,2 -o load.csv"

/* Runs a command in a copy of the case's folder. */
static Outcome in_case(Context *ctx, const char *name, const char *command)
{
    return shell(ctx, "test -d world || cp -R '%s' world; cd world/%s && %s",
                 source_path(ctx, "tests/cases/world"), name, command);
}

/* The JSON of `hpasim run ARGUMENTS`, which must succeed. */
static const char *run_case(Context *ctx, const char *name, const char *arguments)
{
    Outcome outcome =
        in_case(ctx, name, arena_printf(&ctx->arena, "hpasim run %s --json", arguments));
    assert_status(outcome, 0);
    return outcome.out;
}

static double score(Context *ctx, const char *json, const char *name)
{
    return json_number_in(json, arena_printf(&ctx->arena, "workloads.0.%s", name));
}

static Table timeline_of_case(Context *ctx, const char *name, const char *arguments)
{
    run_case(ctx, name, arena_printf(&ctx->arena, "%s --no-charts -o ../../out", arguments));
    return table_read(ctx, "out/timeline.csv", ',');
}

static void each_case_reaches_its_count(void **state)
{
    static const struct {
        const char *name, *arguments;
        double peak;
    } CASES[] = {
        /* kubernetes/kubernetes#127169: the metric fails, so the count stays. */
        {"crashloop-blocks-metric",
         "scenario.yaml --set 'events=[{at: 5m, for: 25m, crash: 1}]' --set duration=30m", 3},
        /* 4 cores over half of 250m and the proxy's 100m. */
        {"injected-sidecar", "web.yaml" FOUR_CORES, 23},
        {"injected-sidecar", "explicit.yaml" FOUR_CORES, 23},
        /* istio/istio#35905: proxyMemory alone leaves the proxy no CPU request. */
        {"istio-annotation", "scenario.yaml", 5},
        /* 4 cores over half of 500m and the default of 100m. */
        {"limitrange", "app.yaml lr.yaml" FOUR_CORES, 14},
        {"limitrange", "explicit.yaml" FOUR_CORES, 14},
        /* 4 cores over half of the pod's 1. */
        {"pod-level-requests", "both.yaml" FOUR_CORES, 8},
        {"pod-level-requests", "only.yaml" FOUR_CORES, 8},
        /* 1 and 1.5 cores over 60% of 600m. */
        {"sidecar-entry-ignored", "scenario.yaml", 7},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        double peak = score(ctx, run_case(ctx, CASES[i].name, CASES[i].arguments), "peak_replicas");
        if (peak != CASES[i].peak)
            fail_msg("%s: %g replicas, not %g", CASES[i].name, peak, CASES[i].peak);
    }
}

static void a_missing_request_is_reported_unless_admission_gives_one(void **state)
{
    Context *ctx = *state;
    assert_contains(in_case(ctx, "istio-annotation", "hpasim validate app.yaml 2>&1").out,
                    "missing-request");
    assert_lacks(in_case(ctx, "limitrange", "hpasim validate app.yaml lr.yaml 2>&1").out,
                 "missing-request");
    assert_contains(in_case(ctx, "limitrange", "hpasim validate app.yaml other.yaml 2>&1").out,
                    "missing-request");
}

/* fluxcd/flux2#1842: 2.4 cores take 8 pods, and the manifest states 2. */
static void an_apply_and_a_deploy_each_reset_the_count(void **state)
{
    Context *ctx = *state;
    const char *json = run_case(ctx, "deploy-keeps-replicas", "scenario.yaml");
    assert_near(score(ctx, json, "peak_utilization"), 2.4, 1e-6);
    assert_contains(json, "sets the count back to 2");
    json = run_case(ctx, "deploy-keeps-replicas", "scenario.yaml --set duration=19m");
    assert_near(score(ctx, json, "peak_utilization"), 2.4, 1e-6);
}

/* argoproj/argo-cd#5105: an hour holds 19 syncs, from 3m on. */
static void a_sync_resets_the_count_every_three_minutes(void **state)
{
    Context *ctx = *state;
    timeline_of_case(ctx, "sync-every-3m", "scenario.yaml");
    assert_string_equal(shell(ctx, "grep -c set_replicas out/events.csv").out, "19\n");
}

/* kubernetes/enhancements, KEP 2021. */
static void a_manual_zero_stays_from_1_36(void **state)
{
    Context *ctx = *state;
    Table timeline = timeline_of_case(ctx, "manual-zero", "scenario.yaml --kubernetes 1.36");
    assert_near(timeline_at(&timeline, 1800, "replicas"), 0, 0);
    timeline = timeline_of_case(ctx, "manual-zero", "scenario.yaml --kubernetes 1.34");
    assert_near(timeline_at(&timeline, 615, "replicas"), 4, 0);
}

/* prometheus-adapter's default rules take a rate over five minutes. */
static void a_long_rate_window_is_late_and_overshoots(void **state)
{
    Context *ctx = *state;
#define STEP "pods.yaml --trace step.csv --capacity 200 --set metrics.http_requests.average_over="
    const char *json = run_case(ctx, "metric-timing", STEP "5m");
    assert_near(score(ctx, json, "overloaded_seconds"), 150, 0);
    assert_near(score(ctx, json, "peak_replicas"), 27, 0);
    assert_near(score(ctx, run_case(ctx, "metric-timing", STEP "0s"), "peak_replicas"), 18, 0);
}

/* kubernetes/kubernetes#101887: three pods use 600m, which over 30% of 200m is 10. In
 * cilium/cilium#12551, one pod at 100% and one at 0% make 50%. Both are short from 5m to
 * the end. */
static void kept_connections_leave_the_old_pods_overloaded(void **state)
{
    static const struct {
        const char *name;
        double peak;
    } CASES[] = {{"new-pods-get-nothing", 10}, {"sticky-grpc", 2}};
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        assert_contains(run_case(ctx, CASES[i].name, "scenario.yaml"), "share the load evenly");
        const char *json =
            run_case(ctx, CASES[i].name, "scenario.yaml --set connection_life=never");
        assert_near(score(ctx, json, "peak_replicas"), CASES[i].peak, 0);
        assert_near(score(ctx, json, "overloaded_seconds"), 35 * MINUTE, 0);
    }
}

/* kubernetes/kubernetes#64088: the three pods have borne three times their limit for 30 s. */
static void overloaded_pods_lose_readiness_and_recover_later(void **state)
{
    Context *ctx = *state;
    const char *json = run_case(ctx, "unready-under-load", "scenario.yaml");
    double borne = score(ctx, json, "overloaded_seconds");
    Table timeline =
        timeline_of_case(ctx, "unready-under-load", "scenario.yaml --set pod.unready_above=150%");
    assert_near(timeline_at(&timeline, 330, "ready"), 0, 0);
    assert_true(score(ctx, read_file(ctx, "out/summary.json"), "overloaded_seconds") > borne);
}

/* kubernetes/kubernetes#71255: 1.5 cores for 90 s against 80% of 250m reach the maximum. */
static void a_warm_up_after_ready_runs_away_and_a_later_probe_is_advised(void **state)
{
    Context *ctx = *state;
#define JVM "scenario.yaml --set pod.warm_for=90s --set metrics.cpu.warming=1500m"
    assert_near(score(ctx, run_case(ctx, "warm-up-after-ready", JVM), "peak_replicas"), 3, 0);
    Outcome outcome = in_case(ctx, "warm-up-after-ready", "hpasim explain " JVM " --at 11m --json");
    assert_contains(outcome.out, "readiness probe");
    assert_contains(outcome.out, "pod.ready_after=1m35s");
    assert_lacks(outcome.out, "cpu_window=");
}

/* kedacore/keda#356: the queue reads 0 once the one job of 15 minutes is taken. */
static void a_long_job_is_killed_and_never_done(void **state)
{
    Context *ctx = *state;
    const char *json = run_case(ctx, "long-job-killed", "scenario.yaml");
    assert_true(score(ctx, json, "killed_jobs") > 1);
    assert_near(score(ctx, json, "killed_jobs"), score(ctx, json, "scale_downs"), 0);
    assert_near(score(ctx, json, "unserved_share"), 1, 0.001);
}

/* A message every 10 s that takes 95 s makes 9.5 in flight, which the SQS scaler counts. */
static void messages_in_flight_keep_ten_pods(void **state)
{
    Context *ctx = *state;
    const char *json = run_case(ctx, "queue-in-flight", "scenario.yaml");
    assert_near(score(ctx, json, "mean_replicas"), 10, 0);
    assert_near(score(ctx, json, "scale_ups") + score(ctx, json, "scale_downs"), 0, 0);
    assert_near(score(ctx, json, "overloaded_seconds"), 0, 0);
}

static void a_recorded_backlog_judges_no_other_setpoint(void **state)
{
    Context *ctx = *state;
    assert_status(
        in_case(ctx, "open-loop-queue",
                "printf 'seconds,rps,backlog\\n0,1000,20000\\n60,1100,26000\\n' >rec.csv"),
        0);
    assert_contains(run_case(ctx, "open-loop-queue", "rec.yaml --set setpoint=8000"),
                    "cannot judge another setting");
    static const char *const STUDIES[] = {"hpasim compare rec.yaml --vary setpoint=8000",
                                          "hpasim tune rec.yaml"};
    for (size_t i = 0; i < LENGTH(STUDIES); i++) {
        Outcome outcome = in_case(ctx, "open-loop-queue", STUDIES[i]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "drain_per_pod");
    }

    in_case(ctx, "open-loop-queue", A_DAY);
    const char *json = run_case(ctx, "open-loop-queue", "true.yaml --set setpoint=8000");
    assert_near(score(ctx, json, "pod_hours"), 207, 0.5);

    /* The case's 35,145 s are those of a backlog that is read 15 s late, and not every 30 s. */
    json =
        run_case(ctx, "open-loop-queue", "true.yaml --set setpoint=8000 --set sampling.delay=15s");
    assert_near(score(ctx, json, "overloaded_seconds"), 35145, 0);
}

/* Each pod holds 330Mi however many there are, and 3 cores at 90% of 500m take 7. */
static void recorded_memory_does_not_hold_the_pods_that_ran(void **state)
{
    Context *ctx = *state;
    in_case(ctx, "recorded-memory",
            "printf 'seconds,cpu,memory,replicas\\n0,3,3460300800,10\\n3600,3,3460300800,10\\n' "
            ">seen.csv");
    const char *json =
        run_case(ctx, "recorded-memory", "web.yaml --trace seen.csv --set cpu.setpoint=90%");
    assert_near(score(ctx, json, "peak_replicas"), 7, 0);
}

/* A quota of 4 cores admits 8 pods of 500m. */
static void a_quota_admits_eight_of_the_fourteen_pods(void **state)
{
    Table timeline = timeline_of_case(*state, "resource-quota", "web.yaml quota.yaml" FOUR_CORES);
    assert_near(timeline_at(&timeline, 1800, "replicas"), 14, 0);
    assert_near(timeline_at(&timeline, 1800, "ready"), 8, 0);
}

static void the_order_of_containers_changes_nothing(void **state)
{
    Context *ctx = *state;
    in_case(ctx, "sidecar-first", A_DAY);
    static const char *const FILES[] = {"first.yaml", "last.yaml"};
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        const char *json =
            run_case(ctx, "sidecar-first",
                     arena_printf(&ctx->arena, "%s load.csv --capacity 120", FILES[i]));
        assert_near(score(ctx, json, "pod_hours"), 353, 0.5);
        assert_near(score(ctx, json, "overloaded_seconds"), 60, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_case_reaches_its_count),
        TEST(a_missing_request_is_reported_unless_admission_gives_one),
        TEST(an_apply_and_a_deploy_each_reset_the_count),
        TEST(a_sync_resets_the_count_every_three_minutes),
        TEST(a_manual_zero_stays_from_1_36),
        TEST(a_long_rate_window_is_late_and_overshoots),
        TEST(kept_connections_leave_the_old_pods_overloaded),
        TEST(overloaded_pods_lose_readiness_and_recover_later),
        TEST(a_warm_up_after_ready_runs_away_and_a_later_probe_is_advised),
        TEST(a_long_job_is_killed_and_never_done),
        TEST(messages_in_flight_keep_ten_pods),
        TEST(a_recorded_backlog_judges_no_other_setpoint),
        TEST(recorded_memory_does_not_hold_the_pods_that_ran),
        TEST(a_quota_admits_eight_of_the_fourteen_pods),
        TEST(the_order_of_containers_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
