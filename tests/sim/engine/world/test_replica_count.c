/* What sets or holds the count beside the metrics: events, the Kubernetes release and quotas.
 * Figures are worked out in the comments; the cases that name an upstream report are shaped
 * after it. */
#include "tests/support/shop.h"

/* argoproj/argo-cd#5105 */
static void an_event_repeats_until_the_end(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    timeline_of(ctx, WEB "--set 'events=[{at: 3m, every: 3m, replicas: 1}]'");
    assert_string_equal(shell(ctx, "grep -c set_replicas out/events.csv").out, "19\n");
    assert_refused(ctx, "hpasim run " WEB "--set 'events=[{at: 0, every: 1m, for: 2m, crash: 1}]'",
                   "before it is over");
    assert_refused(ctx,
                   "hpasim run " WEB
                   "--set duration=30d --set 'events=[{at: 0, every: 1s, replicas: 1}]'",
                   "1,000,000 events");
}

/* fluxcd/flux2#1842: 2.4 cores take 8 pods, and the manifest says 2. The HPA then jumps to its
 * minimum. */
static void an_applied_manifest_that_states_replicas_resets_the_count(void **state)
{
    Context *ctx = *state;
    write_shop(ctx,
               (Shop){APP("requests: {cpu: 500m}"), UTILIZATION("cpu", 60), 4, 16, "replicas: 2,"},
               2.4, 2.4);
    static const char *const EVENTS[] = {"apply: shop.yaml", "deploy: {}",
                                         "deploy: {keep_replicas: true}"};
    for (size_t i = 0; i < LENGTH(EVENTS); i++) {
        Table timeline = timeline_of(
            ctx, arena_printf(&ctx->arena, SHOP "--set 'events=[{at: 10m, %s}]'", EVENTS[i]));
        assert_near(timeline_at(&timeline, 585, "replicas"), 8, 0);
        assert_near(timeline_at(&timeline, 600, "replicas"), i < 2 ? 4 : 8, 0);
    }
}

static void from_1_36_a_manual_zero_stays(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP(""), EXTERNAL("{name: jobs}", 1), 0, 20}, 4, 4);
#define ZEROED SHOP "--set 'events=[{at: 10m, replicas: 0}]' "
    Table timeline = timeline_of(ctx, ZEROED);
    assert_near(timeline_at(&timeline, 600, "replicas"), 4, 0);
    timeline = timeline_of(ctx, ZEROED "--kubernetes 1.36");
    assert_near(timeline_at(&timeline, 2385, "replicas"), 0, 0);

    /* It still leaves a zero of its own making. */
    write_shop(ctx, (Shop){APP(""), EXTERNAL("{name: jobs}", 1), 0, 20}, 0, 4);
    timeline = timeline_of(
        ctx,
        SHOP "--kubernetes v1.36.2 --set replicas=2 --set controller.downscale-stabilization=1m");
    assert_near(timeline_at(&timeline, 285, "replicas"), 0, 0);
    assert_near(timeline_at(&timeline, 2385, "replicas"), 4, 0);
    assert_refused(ctx, "hpasim run " SHOP "--kubernetes latest", "no Kubernetes release");
}

/* 55% against 50% is a ratio of 1.1, and 1.1 - 1 is more than 0.1 in floating point. */
static void before_1_33_a_ratio_of_1_1_is_outside_the_tolerance(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 1}"), UTILIZATION("cpu", 50), 1, 20}, 2.2, 2.2);
    Table timeline = timeline_of(ctx, SHOP "--set replicas=4");
    assert_near(timeline_at(&timeline, 0, "desired"), 4, 0);
    timeline = timeline_of(ctx, SHOP "--set replicas=4 --set kubernetes=1.30");
    assert_near(timeline_at(&timeline, 0, "desired"), 5, 0);
}

#define QUOTA(hard)                                                                                \
    "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {" hard "}}}"

/* 4 cores admit 8 pods of 500m. At 100% against 60%, the HPA asks for 14. */
static void a_quota_keeps_out_the_pods_that_the_hpa_asks_for(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 500m}"), UTILIZATION("cpu", 60), 3, 60}, 4, 4);
    write_file("quota.yaml", QUOTA("requests.cpu: '4', pods: 20"));
    Table timeline = timeline_of(ctx, SHOP "quota.yaml");
    assert_near(timeline_at(&timeline, 600, "replicas"), 14, 0);
    assert_near(timeline_at(&timeline, 600, "ready"), 8, 0);
    assert_near(score(ctx, "pod_hours"), 8 * 40 / 60.0, 1e-4);
    assert_string_equal(table_cell(&timeline, 40, "held_by"), "quota");
    assert_contains(summary(ctx), "refused up to 6 pods");
    write_file("quota.yaml", QUOTA("limits.cpu: '4'"));
    assert_refused(ctx, "hpasim run " SHOP "quota.yaml", "every pod is refused");
}

/* Of 10 pods, `a` holds 8 until 300 s, and `b` wants 6 throughout. */
static void workloads_of_one_namespace_share_its_quota(void **state)
{
    Context *ctx = *state;
    write_file(
        "all.yaml",
        "{kind: Deployment, metadata: {name: a}, spec: {replicas: 8}}\n---\n"
        "{kind: Deployment, metadata: {name: b}, spec: {replicas: 6}}\n---\n" QUOTA("pods: 10"));
    write_file("load.csv", "seconds,load\n0,1\n");
    write_file("scenario.yaml",
               "{version: 1, trace: load.csv, duration: 10m, events: [{at: 5m, workload: a, "
               "replicas: 1}], "
               "workloads: [{name: a, manifests: [all.yaml]}, {name: b, manifests: [all.yaml]}]}");
    Outcome outcome = shell(ctx, "hpasim run scenario.yaml --json");
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "workloads.1.pod_hours"), (2 * 300 + 6 * 300) / 3600.0,
                1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_event_repeats_until_the_end),
        TEST(an_applied_manifest_that_states_replicas_resets_the_count),
        TEST(from_1_36_a_manual_zero_stays),
        TEST(before_1_33_a_ratio_of_1_1_is_outside_the_tolerance),
        TEST(a_quota_keeps_out_the_pods_that_the_hpa_asks_for),
        TEST(workloads_of_one_namespace_share_its_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
