/* `explain` on things that went wrong: a count that fed itself, and a recording of an outage. */
#include "tests/support/studies.h"

#define HPA(kind, version, metric)                                                                 \
    "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {"   \
    "scaleTargetRef: {apiVersion: " version ", kind: " kind ", name: web}, minReplicas: 5, "       \
    "maxReplicas: 30, metrics: [" metric "]}}\n"

/* Idle pods read 450Mi of 1Gi, or 43%. Against 60%, and with a canary of 70%, that is 1.2. */
static Context *canary(void **state)
{
    copy_advice_cases(*state);
    assert_status(shell(*state, "mv canary/* ."), 0);
    return *state;
}

static void assert_only_cure(json_t *topic, const char *cure, double outcome)
{
    json_t *levers = json_at(topic, "unblock");
    assert_int_equal(json_array_size(levers), 2);
    assert_string_equal(text_at(levers, "1.set.0"), cure);
    assert_near(number_at(levers, "1.outcome"), outcome, 0);
    assert_contains(text_at(topic, "answer"), "runaway");
}

static void a_canary_that_feeds_the_count_is_named_with_its_cure(void **state)
{
    Context *ctx = canary(state);
    json_t *moment = result_of(ctx, 0, "hpasim explain scenario.yaml --at 60m");
    json_t *topic = json_at(moment, "topics.1");
    assert_string_equal(text_at(moment, "topics.0.kind"), "rollout");
    assert_int_equal(json_array_size(json_at(moment, "topics.0.unblock")), 1);
    assert_string_equal(text_at(topic, "runaway"), "canary");
    assert_near(number_at(topic, "replicas"), 30, 0);
    assert_only_cure(topic, "strategy.canary.dynamicStableScale=true", 5);

    json_t *story = result_of(ctx, 0, "hpasim explain scenario.yaml");
    assert_string_equal(text_at(story, "workloads.0.excess.0.cause"), "runaway");
    assert_contains(text_at(story, "workloads.0.summary"), "dynamicStableScale");
    assert_contains(shell(ctx, "hpasim validate scenario.yaml").out, "[canary-runaway]");
}

static void a_canary_whose_idle_pods_stay_under_the_target_is_no_runaway(void **state)
{
    Context *ctx = canary(state);
    const char *options = "scenario.yaml --set metrics.memory.idle=300Mi";
    assert_lacks(shell_ok(ctx, "hpasim explain %s", options).out, "runaway");
    assert_lacks(shell_ok(ctx, "hpasim validate %s", options).out, "runaway");
}

/* 700 requests at 70% of 100 a pod take 10. */
static void a_value_target_that_pods_cannot_lower_is_named_with_its_cure(void **state)
{
    write_file("web.yaml", HPA("Deployment", "apps/v1",
                               "{type: External, external: {metric: {name: rps}, target: {type: "
                               "Value, value: 500}}}"));
    write_file("load.csv", "seconds,rps\n0,400\n600,700\n1800,700\n");
    json_t *topic =
        json_at(result_of(*state, 0, "hpasim explain web.yaml load.csv --capacity 100 --at 30m"),
                "topics.0");
    assert_string_equal(text_at(topic, "runaway"), "value_target");
    assert_only_cure(topic, "metrics[0].external.target={type: AverageValue, averageValue: 70}",
                     10);

    /* A target above the load would pin the count at its minimum, which is no saving to offer. */
    json_t *tuned = result_of(*state, 0, "hpasim tune web.yaml load.csv --capacity 100 --budget 5");
    assert_string_equal(text_at(tuned, "search.keys.0"), "minReplicas");
    assert_contains(text_at(tuned, "cautions.0"), "Its Value target runs the count away");
}

/* With the old threshold of 500 for each pod, 2 pods would be left with the 700. */
static void the_cure_of_a_scaled_object_gives_each_pod_a_share_that_it_can_serve(void **state)
{
    write_file("web.yaml",
               "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: "
               "{scaleTargetRef: {name: web}, minReplicaCount: 2, triggers: [{type: prometheus, "
               "metricType: Value, metadata: {serverAddress: 'http://prometheus', query: rps, "
               "threshold: '500'}}]}}\n");
    write_file("load.csv", "seconds,rps\n0,400\n600,700\n1800,700\n");
    json_t *topic =
        json_at(result_of(*state, 0, "hpasim explain web.yaml load.csv --capacity 100 --at 30m"),
                "topics.0");
    assert_only_cure(topic, "triggers[0].metricType=AverageValue", 10);
    assert_string_equal(text_at(topic, "unblock.1.set.1"), "setpoint=70");
}

static void the_whole_run_names_a_start_up_spiral(void **state)
{
    const char *path = source_path(*state, "scenarios/startup-spiral/scenario.yaml");
    Outcome outcome = shell(*state, "hpasim explain %s --json", path);
    assert_contains(outcome.out, "runaway: the CPU that new pods burn");
    assert_contains(outcome.out, "\"cause\": \"runaway\"");
    assert_lacks(shell_ok(*state, "hpasim explain %s --set sampling.cpu_window=2m", path).out,
                 "runaway");
}

/* A pod runs after 5 s and is Ready after 10, but burns 1.5 cores until 95. */
static void a_pod_that_warms_after_it_is_ready_is_offered_a_later_probe(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 80, "");
    write_file("load.csv", "seconds,cpu\n0,0.1\n900,0.1\n");
    write_file("s.yaml",
               "trace: load.csv\nevents: [{at: 10m, deploy: {}}]\nworkloads: [{name: web, "
               "manifests: [web.yaml], pod: {ready_after: 10s, warm_for: 90s}, metrics: "
               "{cpu: {warming: 1500m}}}]\n");
    Outcome outcome =
        shell(*state, "hpasim explain s.yaml --set resources.requests.cpu=250m --at 11m30s");
    assert_contains(outcome.out, "runaway");
    assert_contains(outcome.out, "--set pod.ready_after=1m35s");
    assert_lacks(outcome.out, "--set sampling");
    assert_lacks(outcome.out, "--set maxReplicas");
}

/* 1,200 calls for 24 pods of a core, and the pool has room for 16. */
static void a_higher_maximum_is_offered_with_the_pods_that_would_find_no_node(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 50, "");
    write_file("load.csv", "seconds,rps\n0,1200\n1800,1200\n");
    write_file("s.yaml",
               "trace: load.csv\nworkloads: [{name: web, manifests: [web.yaml], capacity: "
               "100}]\ncluster: {pools: [{name: g, min: 2, max: 2, cpu: 8, memory: 64Gi}]}\n");
    json_t *result = result_of(*state, 0,
                               "hpasim explain s.yaml --set resources.requests.cpu=1 --set "
                               "maxReplicas=10 --at 20m --about web");
    assert_string_equal(text_at(result, "topics.0.unblock.1.set.0"), "maxReplicas=24");
    assert_contains(text_at(result, "topics.0.unblock.1.text"), "8 pods left without a node");
}

/* The load triples at 14:00. The count is 20 a minute later, and 7 are Ready until 14:20. */
static Context *incident(void **state)
{
    copy_advice_cases(*state);
    return *state;
}

#define EXPLAIN "hpasim explain web.yaml --trace incident.csv"

static void a_post_mortem_starts_from_what_ran(void **state)
{
    Context *ctx = incident(state);
    Outcome outcome = shell(ctx, EXPLAIN " --at '2026-12-20 14:05' | head -6");
    assert_contains(outcome.out, "7 of 20 pods Ready");
    assert_contains(outcome.out, "it takes 12, so it was 5 short");

    json_t *topic = json_at(result_of(ctx, 0, EXPLAIN " --at 65m"), "recorded.0");
    assert_string_equal(text_at(topic, "reason"), "pods_not_ready");
    assert_in_range(number_at(topic, "parted_at"), 60 * MINUTE, 64 * MINUTE);
    assert_string_equal(text_at(result_of(ctx, 0, EXPLAIN " --at 30m"), "recorded.0.reason"),
                        "none");

    const char *summary = text_at(result_of(ctx, 0, EXPLAIN), "workloads.0.summary");
    assert_contains(summary, "In the recording, web had as few as 7 of 20 pods Ready for 19m");
    assert_contains(summary, "The simulation parts from the recording at 2026-12-20 14:0");

    /* 13 pods were missing for about 19 minutes of the 121. */
    Outcome backtest = shell(ctx, "hpasim backtest web.yaml --trace incident.csv");
    assert_contains(backtest.out, "cannot vouch");
    assert_contains(backtest.out, "Ready pods were off by 2.0");
}

/* The real count stays at 7 until 14:20, where 6 cores take 12 pods of 500m. */
static void a_post_mortem_tells_of_an_autoscaler_that_did_not_act(void **state)
{
    Context *ctx = incident(state);
    assert_status(shell(ctx, "sed 's/,20,7$/,7,7/' incident.csv >new && mv new incident.csv"), 0);
    json_t *topic = json_at(result_of(ctx, 0, EXPLAIN " --at 14:05"), "recorded.0");
    assert_string_equal(text_at(topic, "reason"), "too_few_pods");
    assert_contains(text_at(topic, "answer"), "was short of pods for 20m, from 14:00:00");
    const char *summary = text_at(result_of(ctx, 0, EXPLAIN), "workloads.0.summary");
    assert_contains(summary, "In the recording, web was up to 5 pods short for 20m");
    assert_contains(summary, "with 20 of 20 pods Ready where the recording has 7 of 7");
}

static void counts_under_other_names_are_not_passed_over_in_silence(void **state)
{
    Context *ctx = incident(state);
    assert_status(
        shell(ctx, "sed -i '1s/replicas,ready/spec_replicas,ready_replicas/' incident.csv"), 0);
    assert_contains(shell_ok(ctx, EXPLAIN).err, "\"spec_replicas\" and \"ready_replicas\"");
    assert_contains(shell_ok(ctx, EXPLAIN " --observed spec_replicas").err,
                    "trace's \"ready_replicas\";");
    Outcome told =
        shell_ok(ctx, EXPLAIN " --observed spec_replicas --observed-ready ready_replicas");
    assert_string_equal(told.err, "");
    assert_contains(told.out, "7 of 20 pods Ready");
}

static void a_moment_may_be_a_time_of_day_in_the_traces_zone(void **state)
{
    static const char *const SAME[] = {
        "--at 14:05",
        "--at '2:05 PM'",
        "--at 15:05 --timezone Europe/Berlin",
        "--at '2026-12-20 09:05' --timezone America/New_York",
        "--at 2026-12-20T14:05:00Z --timezone Europe/Berlin",
    };
    Context *ctx = incident(state);
    for (size_t i = 0; i < LENGTH(SAME); i++)
        assert_near(number_at(result_of(ctx, 0, EXPLAIN " %s", SAME[i]), "seconds"), 65 * MINUTE,
                    0);
    assert_contains(shell(ctx, EXPLAIN " %s", SAME[2]).out,
                    "At 2026-12-20 15:05:00, Europe/Berlin");
    assert_usage_refused(ctx, EXPLAIN " --at 09:00", "is not in the trace");
}

/* Berlin's clocks went back from 03:00 to 02:00 that night. */
static void a_time_that_comes_twice_is_refused(void **state)
{
    Context *ctx = incident(state);
    write_file("incident.csv", "time,cpu\n2026-10-24T00:00:00Z,2\n2026-10-25T00:00:00Z,2\n");
    assert_usage_refused(ctx, EXPLAIN " --at 14:05", "add the day, as in '2026-10-24 14:05:00'");
    assert_usage_refused(ctx, EXPLAIN " --at '2026-10-25 02:30' --timezone Europe/Berlin", "twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_canary_that_feeds_the_count_is_named_with_its_cure),
        TEST(a_canary_whose_idle_pods_stay_under_the_target_is_no_runaway),
        TEST(a_value_target_that_pods_cannot_lower_is_named_with_its_cure),
        TEST(the_cure_of_a_scaled_object_gives_each_pod_a_share_that_it_can_serve),
        TEST(the_whole_run_names_a_start_up_spiral),
        TEST(a_pod_that_warms_after_it_is_ready_is_offered_a_later_probe),
        TEST(a_higher_maximum_is_offered_with_the_pods_that_would_find_no_node),
        TEST(a_post_mortem_starts_from_what_ran),
        TEST(a_post_mortem_tells_of_an_autoscaler_that_did_not_act),
        TEST(counts_under_other_names_are_not_passed_over_in_silence),
        TEST(a_moment_may_be_a_time_of_day_in_the_traces_zone),
        TEST(a_time_that_comes_twice_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
