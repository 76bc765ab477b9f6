/* What pods serve, and how they warm up, share load and fail. Figures are worked out in the
 * comments; the cases that name an upstream report are shaped after it. */
#include "tests/support/shop.h"

/* Three pods serve 300 at their request and 600 at their limit, of 800 for 10 minutes. Demand is
 * 200 for the other 50. */
static void a_pod_serves_up_to_its_limit(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    timeline_of(ctx, WEB "--set maxReplicas=3");
    assert_near(score(ctx, "unserved_share"), 200.0 * 10 / 18000, 1e-6);
    assert_near(score(ctx, "overloaded_seconds"), 600, 0);
    timeline_of(ctx, WEB "--set maxReplicas=3 --set serves_up_to=100%");
    assert_near(score(ctx, "unserved_share"), 500.0 * 10 / 18000, 1e-6);
    timeline_of(ctx, WEB "--set maxReplicas=3 --set collapses_to=25%");
    assert_near(score(ctx, "unserved_share"), (800.0 - 150) * 10 / 18000, 1e-6);
}

/* Two pods of 500m serve 200 at their request, and 600 with a core more each, of 1000. */
static void a_pod_without_a_limit_finds_one_more_core(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 500m}"), RATE(50), 2, 2}, 1000, 1000);
    Table timeline = timeline_of(ctx, SHOP "--capacity 100");
    assert_near(score(ctx, "unserved_share"), 0.4, 1e-6);
    assert_near(timeline_at(&timeline, 600, "reading"), 500, 0);
}

/* Two pods that could serve 400 are asked for 1000 and serve 100, which is just their target. */
static void a_collapse_of_throughput_hides_the_overload_from_a_rate(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 250m}, limits: {cpu: 500m}"), RATE(50), 2, 30}, 100,
               1000);
    timeline_of(ctx, SHOP "--capacity 100 --set collapses_to=25%");
    assert_near(score(ctx, "peak_replicas"), 2, 0);
    timeline_of(ctx, SHOP "--capacity 100 --set collapses_to=25% --set connection_life=never");
    assert_near(score(ctx, "peak_replicas"), 2, 0);
    assert_refused(ctx, "hpasim run " SHOP "--capacity 100 --set collapses_to=0", "above 0");
}

static void a_rate_at_the_pods_counts_what_they_served(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 250m}, limits: {cpu: 500m}"), RATE(50), 2, 2}, 100,
               1000);
    Table timeline = timeline_of(ctx, SHOP "--capacity 100");
    assert_near(timeline_at(&timeline, 600, "reading"), 200, 0);
    timeline = timeline_of(ctx, SHOP "--capacity 100 --set metrics.http_requests.counts=offered");
    assert_near(timeline_at(&timeline, 600, "reading"), 500, 0);
}

/* kubernetes/kubernetes#71255: 1.52 cores against 80% of 250m take every deploy to the maximum. */
static void warm_up_that_outlasts_ready_is_read_as_load(void **state)
{
    Context *ctx = *state;
    write_shop(ctx,
               (Shop){APP("requests: {cpu: 250m}, limits: {cpu: 2}"), UTILIZATION("cpu", 80), 1, 3},
               0.02, 0.02);
#define JVM SHOP "--set 'events=[{at: 10m, deploy: {}}]' --set metrics.cpu.warming=1500m "
    Table timeline = timeline_of(ctx, JVM "--set 'pod={ready_after: 10s, warm_for: 90s}'");
    assert_near(timeline_at(&timeline, 645, "reading"), 6.08, 0);
    assert_near(score(ctx, "peak_replicas"), 3, 0);
    timeline_of(ctx, JVM "--set 'pod={ready_after: 100s, warm_for: 90s}'");
    assert_near(score(ctx, "peak_replicas"), 1, 0);
    assert_refused(ctx, "hpasim run " JVM, "give pod.warm_for");
}

/* cilium/cilium#12551: one pod at 100% and one at 0% make 50%, so the count stops at 2. */
static void one_long_connection_stops_the_count_at_two(void **state)
{
    Context *ctx = *state;
    write_shop(ctx,
               (Shop){APP("requests: {cpu: 1}, limits: {cpu: 1}"), UTILIZATION("cpu", 60), 1, 10},
               0.4, 2.5);
    Table timeline = timeline_of(ctx, SHOP "--set connection_life=never");
    assert_near(timeline_at(&timeline, 1800, "reading"), 0.5, 0);
    assert_near(score(ctx, "peak_replicas"), 2, 0);
    assert_near(score(ctx, "overloaded_seconds"), 35 * MINUTE, 0);
}

/* kubernetes/kubernetes#101887: three old pods at their limit use 600m, which is 30% of 10 pods. */
static void new_pods_get_nothing_from_clients_that_keep_their_connections(void **state)
{
    Context *ctx = *state;
    write_shop(
        ctx,
        (Shop){APP("requests: {cpu: 200m}, limits: {cpu: 200m}"), UTILIZATION("cpu", 30), 3, 40},
        0.15, 1.5);
    Table timeline = timeline_of(ctx, SHOP "--set connection_life=never");
    assert_near(timeline_at(&timeline, 2385, "replicas"), 10, 0);
    assert_near(score(ctx, "overloaded_seconds"), 35 * MINUTE, 0);
    assert_near(score(ctx, "unserved_share"), 0.9 * 35 / (0.15 * 5 + 1.5 * 35), 1e-6);
}

/* A second pod is Ready at 300 s. Of a load of 1.8, the first keeps 0.9 × (1 + e^(-t / 600 s)),
 * which is above its capacity of 1 for 600 × ln 9 = 1318 s. */
static void load_evens_out_as_connections_end(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 1}"), UTILIZATION("cpu", 60), 1, 2}, 1.8, 1.8);
    timeline_of(ctx, SHOP "--set connection_life=10m --set replicas=1 --set pod.ready_after=5m");
    assert_near(score(ctx, "overloaded_seconds"), 300 + 1318, 30);
}

/* 200 on the two that are left is 100% each. The HPA counts the other two at 0, which makes 50%. */
static void unready_pods_leave_their_load_to_the_rest(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    Table timeline =
        timeline_of(ctx, WEB INSTANT "--set duration=10m --set overload_at=90% "
                                     "--set 'events=[{at: 2m, for: 3m, unready: 50%}]'");
    assert_near(timeline_at(&timeline, 120, "ready"), 2, 0);
    assert_near(timeline_at(&timeline, 120, "reading"), 0.5, 0);
    assert_near(timeline_at(&timeline, 300, "ready"), 4, 0);
    assert_near(score(ctx, "overloaded_seconds"), 180, 0);
    assert_contains(read_file(ctx, "out/events.csv"), "2 pods lost readiness");
}

/* It has no sample while it is down, and takes its 25 s to start again. */
static void a_crashed_pod_starts_anew(void **state)
{
    write_samples(*state);
    Table timeline =
        timeline_of(*state, WEB INSTANT "--set 'events=[{at: 2m, for: 3m, crash: 1}]'");
    assert_near(timeline_at(&timeline, 120, "reading"), 0.66, 0);
    assert_near(timeline_at(&timeline, 120, "desired"), 4, 0);
    assert_near(timeline_at(&timeline, 315, "ready"), 3, 0);
    assert_near(timeline_at(&timeline, 330, "ready"), 4, 0);
}

/* kubernetes/kubernetes#127169, mended in 1.33. */
static void a_crashed_container_beside_a_sidecar_blocks_its_metric(void **state)
{
    Context *ctx = *state;
    write_shop(
        ctx,
        (Shop){APP("requests: {cpu: 1}") ", {name: proxy, resources: {requests: {cpu: 100m}}}",
               "{type: ContainerResource, containerResource: {name: cpu, container: app, "
               "target: {type: Utilization, averageUtilization: 50}}}",
               3, 20},
        1.5, 6);
#define CRASH SHOP "--set 'events=[{at: 4m, for: 25m, crash: 1}]' "
    Table timeline = timeline_of(ctx, CRASH);
    assert_near(timeline_at(&timeline, 1500, "replicas"), 3, 0);
    assert_contains(summary(ctx), "as it does before Kubernetes 1.33");
    timeline = timeline_of(ctx, CRASH "--kubernetes 1.33");
    assert_true(timeline_at(&timeline, 1500, "replicas") >= 12);
}

/* kubernetes/kubernetes#64088: at three times their limit, the pods bear it for three probes, and
 * are back after one. */
static void overloaded_pods_fail_their_probes_if_asked(void **state)
{
    Context *ctx = *state;
    write_shop(ctx,
               (Shop){APP("requests: {cpu: 1}, limits: {cpu: 1}"), UTILIZATION("cpu", 60), 3, 3},
               1.5, 9);
    Table timeline = timeline_of(ctx, SHOP "--set pod.unready_above=150%");
    assert_near(timeline_at(&timeline, 315, "ready"), 3, 0);
    assert_near(timeline_at(&timeline, 330, "ready"), 0, 0);
    assert_near(timeline_at(&timeline, 345, "ready"), 3, 0);

    /* Of the 2,100 s, 520 go without a pod. In the rest, 3 of the 9 cores are served. */
    assert_near(score(ctx, "unserved_share"), (9.0 * 520 + 6 * 1580) / (1.5 * 300 + 9 * 2100),
                1e-6);

    /* A crash takes 10 s of back-off and 25 s of start-up, and the next takes 20 and 25. */
    timeline = timeline_of(ctx, SHOP "--set pod.crash_above=150%");
    assert_near(timeline_at(&timeline, 360, "ready"), 0, 0);
    assert_near(timeline_at(&timeline, 375, "ready"), 3, 0);
    assert_near(timeline_at(&timeline, 435, "ready"), 0, 0);
    assert_near(timeline_at(&timeline, 450, "ready"), 3, 0);
}

/* Four pods of 500m use 1 of their 2 cores. */
static void idle_cores_are_those_requested_and_not_used(void **state)
{
    write_samples(*state);
    timeline_of(*state, WEB "--set duration=6m");
    assert_near(score(*state, "core_hours"), 0.2, 1e-9);
    assert_near(score(*state, "idle_core_hours"), 0.1, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_pod_serves_up_to_its_limit),
        TEST(a_pod_without_a_limit_finds_one_more_core),
        TEST(a_collapse_of_throughput_hides_the_overload_from_a_rate),
        TEST(a_rate_at_the_pods_counts_what_they_served),
        TEST(warm_up_that_outlasts_ready_is_read_as_load),
        TEST(one_long_connection_stops_the_count_at_two),
        TEST(new_pods_get_nothing_from_clients_that_keep_their_connections),
        TEST(load_evens_out_as_connections_end),
        TEST(unready_pods_leave_their_load_to_the_rest),
        TEST(a_crashed_pod_starts_anew),
        TEST(a_crashed_container_beside_a_sidecar_blocks_its_metric),
        TEST(overloaded_pods_fail_their_probes_if_asked),
        TEST(idle_cores_are_those_requested_and_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
