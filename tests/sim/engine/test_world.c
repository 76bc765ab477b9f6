/* Metrics and pods as they are in a real cluster. Figures are worked out in the comments; the cases
 * that name an upstream report are shaped after it. */
#include "tests/support/manifests.h"
#include "tests/support/samples.h"

#include <math.h>

#define WEB "web.yaml load.csv --capacity 100 "
#define SHOP "shop.yaml load.csv "
#define INSTANT "--set sampling.delay=0s --set metrics.cpu.average_over=0s "
#define RATE(target)                                                                               \
    "{type: Pods, pods: {metric: {name: http_requests}, target: {type: AverageValue, "             \
    "averageValue: " #target "}}}"
#define APP(resources) "{name: app, resources: {" resources "}}"

typedef struct {
    const char *containers, *metric;
    int least, most;
    const char *spec; /* more of the Deployment's, with a comma after; or null */
} Shop;

/* The load is `before` for five minutes and then `after`, for 40 minutes in all. */
static void write_shop(Context *ctx, Shop shop, double before, double after)
{
    Arena *arena = &ctx->arena;
    const char *fields = arena_printf(arena, "minReplicas: %d, maxReplicas: %d, metrics: [%s]",
                                      shop.least, shop.most, shop.metric);
    write_file("shop.yaml",
               arena_printf(arena,
                            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, "
                            "spec: {%s template: {spec: {containers: [%s]}}}}\n---\n%s",
                            shop.spec ? shop.spec : "", shop.containers,
                            hpa_text(ctx, "v2", fields)));
    const char *load = "seconds,load\n";
    for (int minute = 0; minute < 40; minute++)
        load = arena_printf(arena, "%s%d,%g\n", load, minute * MINUTE, minute < 5 ? before : after);
    write_file("load.csv", load);
}

static double score(Context *ctx, const char *name)
{
    return json_number_in(read_file(ctx, "out/summary.json"),
                          arena_printf(&ctx->arena, "workloads.0.%s", name));
}

static const char *summary(Context *ctx)
{
    return read_file(ctx, "out/summary.json");
}

/* Samples of the minute before 630 and 690 s can be read from 640 and 700 s. The first is half at
 * 50% and half at 200%. */
static void a_reading_holds_until_the_next_sample(void **state)
{
    write_samples(*state);
    Table timeline = timeline_of(*state, WEB "--set maxReplicas=4 --set "
                                             "'metrics.cpu={every: 1m, phase: 40s, delay: 10s}'");
    assert_near(timeline_at(&timeline, 630, "reading"), 0.5, 0);
    assert_near(timeline_at(&timeline, 645, "reading"), 1.25, 0);
    assert_near(timeline_at(&timeline, 690, "reading"), 1.25, 0);
    assert_near(timeline_at(&timeline, 705, "reading"), 2, 0);
}

/* The pods that are Ready at 630 s are set aside until a sample begins after that. The one read at
 * 675 s covers 615 to 675 s, so it is of the four old pods alone: 15 s at 200% and 45 s at 100%. */
static void a_cpu_sample_claims_the_time_since_the_one_before(void **state)
{
    write_samples(*state);
    Table timeline =
        timeline_of(*state, WEB "--set 'metrics.cpu={every: 1m, phase: 15s, delay: 0s}' "
                                "--set 'events=[{at: 10m, replicas: 8}]' --set maxReplicas=8");
    assert_near(timeline_at(&timeline, 675, "reading"), 1.25, 0);
}

static void the_default_pipelines_are_printed(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP("requests: {cpu: 1}"), UTILIZATION("cpu", 50) "," RATE(140), 2, 60},
               1000, 2500);
    timeline_of(ctx, SHOP "--capacity 200 --set metrics.http_requests.column=load");
    assert_contains(summary(ctx), "cpu is sampled every 15s, 7s late, and is averaged over 15s");
    assert_contains(summary(ctx), "http_requests is sampled every 30s, and is averaged over 1m");
    assert_contains(summary(ctx), "share the load evenly");
    timeline_of(ctx, SHOP
                "--capacity 200 --set metrics.http_requests.column=load --set sampling.delay=15s");
    assert_contains(summary(ctx), "http_requests is read 15s late, and is not averaged");
}

static void a_longer_rate_window_reacts_later_and_overshoots(void **state)
{
    Context *ctx = *state;
    write_shop(ctx, (Shop){APP(""), RATE(140), 2, 60}, 1000, 2500);
    timeline_of(ctx, SHOP "--capacity 200 --set sampling.delay=15s");
    assert_near(score(ctx, "overloaded_seconds"), 45, 0);
    assert_near(score(ctx, "peak_replicas"), 18, 0);
    timeline_of(ctx, SHOP "--capacity 200");
    assert_true(score(ctx, "overloaded_seconds") > 45);
    timeline_of(
        ctx,
        SHOP "--capacity 200 --set sampling.delay=15s --set metrics.http_requests.average_over=5m");
    assert_near(score(ctx, "overloaded_seconds"), 150, 0);
    assert_near(score(ctx, "peak_replicas"), 27, 0);
}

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

static void write_worker(Context *ctx, const char *spec, const char *load)
{
    write_file("worker.yaml",
               arena_printf(&ctx->arena,
                            "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: "
                            "{name: worker}, spec: {scaleTargetRef: {name: worker}, %s}}",
                            spec));
    write_file("load.csv", load);
}

#define WORKER "worker.yaml load.csv --set duration=1h --set metrics.jobs.arrivals=load "

/* A message every 10 s that takes 95 s makes 9.5 in flight, which the SQS scaler counts. */
static void messages_in_flight_hold_their_workers(void **state)
{
    Context *ctx = *state;
    write_worker(ctx,
                 "minReplicaCount: 1, triggers: [{type: aws-sqs-queue, name: jobs, metadata: "
                 "{queueLength: '1'}}]",
                 "seconds,load\n0,0.1\n");
    static const char *const WAYS[] = {"--set metrics.jobs.job_time=95s",
                                       "--set metrics.jobs.drain_per_pod=0.0105"};
    for (size_t i = 0; i < LENGTH(WAYS); i++) {
        timeline_of(ctx, arena_printf(&ctx->arena, WORKER "%s", WAYS[i]));
        assert_near(score(ctx, "mean_replicas"), 10, 0);
        assert_near(score(ctx, "overloaded_seconds") + score(ctx, "killed_jobs"), 0, 0);
    }
    timeline_of(
        ctx, WORKER
        "--set metrics.jobs.job_time=95s --set 'triggers[0].metadata.scaleOnInFlight=\"false\"'");
    assert_true(score(ctx, "scale_downs") > 0 && score(ctx, "killed_jobs") > 0);

    /* Short jobs are a fluid: 0.1 a second for half a second each. */
    Table timeline = timeline_of(ctx, WORKER "--set metrics.jobs.job_time=500ms");
    assert_near(timeline_at(&timeline, 600, "reading"), 0.05, 0);
}

/* kedacore/keda#356. One job of 15 minutes arrives at 180 s, and that poll wakes a pod, which takes
 * it at 210. The last active poll was at 180, so the count is 0 at 420 and the job is killed at
 * 450, whose poll begins the same 270 s again. */
static void a_job_that_outlasts_the_cool_down_is_killed_for_ever(void **state)
{
    Context *ctx = *state;
    const char *load = "seconds,load\n0,0\n120,0.0166667\n180,0\n";
#define RABBIT(protocol)                                                                           \
    "cooldownPeriod: 240, triggers: [{type: rabbitmq, name: jobs, metadata: {protocol: " protocol  \
    ", mode: QueueLength, value: '1'}}]"
    write_worker(ctx, RABBIT("amqp"), load);
    timeline_of(ctx, WORKER "--set metrics.jobs.job_time=15m");
    assert_near(score(ctx, "killed_jobs"), floor((3600.0 - 450) / 270) + 1, 0);
    write_worker(ctx, RABBIT("http"), load);
    timeline_of(ctx, WORKER "--set metrics.jobs.job_time=15m");
    assert_near(score(ctx, "killed_jobs"), 0, 0);
    assert_near(score(ctx, "longest_wait_seconds"), 30, 0);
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
        TEST(a_reading_holds_until_the_next_sample),
        TEST(a_cpu_sample_claims_the_time_since_the_one_before),
        TEST(the_default_pipelines_are_printed),
        TEST(a_longer_rate_window_reacts_later_and_overshoots),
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
        TEST(an_event_repeats_until_the_end),
        TEST(an_applied_manifest_that_states_replicas_resets_the_count),
        TEST(from_1_36_a_manual_zero_stays),
        TEST(before_1_33_a_ratio_of_1_1_is_outside_the_tolerance),
        TEST(a_quota_keeps_out_the_pods_that_the_hpa_asks_for),
        TEST(workloads_of_one_namespace_share_its_quota),
        TEST(messages_in_flight_hold_their_workers),
        TEST(a_job_that_outlasts_the_cool_down_is_killed_for_ever),
        TEST(idle_cores_are_those_requested_and_not_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
