/* ScaledObjects and Rollouts as users write them, against what KEDA's and Argo's sources do. */
#include "tests/support/samples.h"

static void write_object(Context *ctx, const char *spec, double load)
{
    write_file("so.yaml",
               arena_printf(&ctx->arena,
                            "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: "
                            "{name: w}, spec: {scaleTargetRef: {name: w}, %s}}",
                            spec));
    write_file("load.csv", arena_printf(&ctx->arena, "seconds,load\n0,%g\n7200,%g\n", load, load));
}

static double replicas_at(Context *ctx, const char *options, Seconds seconds)
{
    Table timeline = timeline_of(ctx, arena_printf(&ctx->arena, "so.yaml load.csv %s", options));
    return timeline_at(&timeline, seconds, "replicas");
}

#define EVEN_KAFKA(more)                                                                           \
    "minReplicaCount: 1, triggers: [{type: kafka, metadata: {topic: t, "                           \
    "ensureEvenDistributionOfPartitions: 'true', " more "}}]"

static void kafka_can_keep_the_count_to_a_divisor_of_the_partitions(void **state)
{
    Context *ctx = *state;
    write_object(ctx, EVEN_KAFKA("lagThreshold: '100'"), 700);
    assert_near(replicas_at(ctx, "--set keda.partitions=12", 1800), 12, 0);
    assert_near(replicas_at(ctx, "--set keda.partitions=16", 1800), 8, 0);
    assert_refused(ctx, "hpasim run so.yaml load.csv", "keda.partitions=N");
    write_object(ctx, EVEN_KAFKA("lagThreshold: '10', allowIdleConsumers: 'true'"), 700);
    assert_near(replicas_at(ctx, "--set keda.partitions=12", 0), 12, 0);
}

static void datadogs_global_type_is_a_value_target(void **state)
{
    Context *ctx = *state;
    write_object(ctx,
                 "minReplicaCount: 2, maxReplicaCount: 50, triggers: [{type: datadog, metadata: "
                 "{type: global, queryValue: '200'}}]",
                 600);
    assert_near(replicas_at(ctx, "--set replicas=2", 1800), 50, 0);
    assert_near(replicas_at(ctx, "--set replicas=2 --set keda.release=2.17", 1800), 50, 0);
    /* From 2.18 on the 200 are per replica. */
    assert_near(replicas_at(ctx, "--set replicas=2 --set keda.release=2.20", 1800), 3, 0);
}

static void a_trigger_with_no_threshold_asks_for_its_column(void **state)
{
    static const char SPEC[] =
        "maxReplicaCount: 9, cooldownPeriod: 3600, triggers: [{type: external-push, metadata: "
        "{scalerAddress: a}}, {type: cron, metadata: {timezone: UTC, start: 0 1 * * *, "
        "end: 0 2 * * *, desiredReplicas: '1'}}]";
    Context *ctx = *state;
    write_object(ctx, SPEC, 0);
    Table timeline = timeline_of(ctx, "so.yaml load.csv");
    assert_near(timeline_at(&timeline, 3540, "replicas"), 0, 0);
    assert_near(timeline_at(&timeline, 9000, "replicas"), 1, 0);
    assert_near(timeline_at(&timeline, 10860, "replicas"), 0, 0);
    write_object(ctx, SPEC, 3);
    assert_refused(ctx, "hpasim run so.yaml load.csv", "metrics.external-push.column=");
    assert_near(replicas_at(ctx, "--set metrics.external-push.column=load", 1800), 3, 0);
}

static void validate_follows_kedas_current_release(void **state)
{
    static const struct {
        const char *spec, *says;
        int status;
    } CASES[] = {
        {"fallback: {failureThreshold: 3, replicas: 4, behavior: scalingModifiers}, advanced: "
         "{scalingModifiers: {formula: 'a ?\? 4', target: '10'}}, triggers: [{type: prometheus, "
         "name: a, metadata: {threshold: '10'}}]",
         "0 errors", 0},
        {"triggers: [{type: cpu, metadata: {type: Utilization, value: '60'}}]", "since 2.18", 1},
        {"triggers: [{type: gcp-pubsub, metadata: {subscriptionSize: '5'}}]", "since 2.20", 1},
        {"cooldownPeriod: 45, triggers: [{type: redis, metadata: {}}]", "[cooldown-inert]", 0},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_object(ctx, arena_printf(&ctx->arena, "minReplicaCount: 1, %s", CASES[i].spec), 1);
        Outcome outcome = shell(ctx, "hpasim validate so.yaml");
        assert_status(outcome, CASES[i].status);
        assert_contains(outcome.out, CASES[i].says);
    }
    assert_contains(shell(ctx, "hpasim explain so.yaml load.csv --at 22m").out, "cooldownPeriod");
    assert_lacks(shell(ctx, "hpasim validate so.yaml --set minReplicaCount=0").out, "cooldown");
}

static void write_rollout(Context *ctx, const char *canary, const char *metric)
{
    write_file(
        "rollout.yaml",
        arena_printf(
            &ctx->arena,
            "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: "
            "{template: {spec: {containers: [{name: app, resources: {requests: {cpu: 1}}}]}}, "
            "strategy: {canary: {%s}}}}\n---\n"
            "{apiVersion: argoproj.io/v1alpha1, kind: AnalysisTemplate, metadata: {name: ok}, "
            "spec: {metrics: [{name: ok, interval: 1m, %s}]}}\n",
            canary, metric));
}

static double deploy_seconds(Context *ctx, const char *metric)
{
    write_rollout(ctx, "steps: [{analysis: {templates: [{templateName: ok}]}}]", metric);
    Outcome outcome = shell(ctx, "hpasim run scenario.yaml --json");
    assert_status(outcome, 0);
    return json_number_in(outcome.out, "workloads.0.deploys.0.seconds");
}

static void an_analysis_ends_with_enough_successes_in_a_row(void **state)
{
    Context *ctx = *state;
    write_file("load.csv", "seconds,load\n0,1\n3600,1\n");
    write_file("scenario.yaml", "trace: load.csv\nevents: [{at: 1m, deploy: {}}]\n"
                                "workloads: [{name: web, manifests: [rollout.yaml], replicas: 2}]");
    double at_once = deploy_seconds(ctx, "count: 1");
    assert_near(deploy_seconds(ctx, "count: 30, consecutiveSuccessLimit: 3"), at_once + 120, 0);
    assert_near(deploy_seconds(ctx, "consecutiveSuccessLimit: 3, failureLimit: -1"), at_once + 120,
                0);
}

static void a_key_that_keda_has_removed_is_refused_from_that_release_on(void **state)
{
    Context *ctx = *state;
    write_object(
        ctx,
        "minReplicaCount: 1, triggers: [{type: cpu, metadata: {type: AverageValue, value: '1'}}]",
        1);
    assert_status(shell(ctx, "hpasim validate so.yaml --set keda.release=2.17"), 0);
    assert_status(shell(ctx, "hpasim validate so.yaml --set keda.release=v2.18.1"), 1);
}

static void a_default_threshold_that_was_not_meant_is_named(void **state)
{
    Context *ctx = *state;
    write_object(ctx, "triggers: [{type: kafka, metadata: {topic: t, lagTreshold: '500'}}]", 1);
    assert_contains(shell(ctx, "hpasim convert so.yaml").err,
                    "default of 10; did you mean \"lagThreshold\"");
    write_object(ctx, "triggers: [{type: nsq, metadata: {depthThresholdFromEnv: DEPTH}}]", 1);
    assert_contains(shell(ctx, "hpasim convert so.yaml").err,
                    "error: the threshold is in the pods' environment");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(kafka_can_keep_the_count_to_a_divisor_of_the_partitions),
        TEST(datadogs_global_type_is_a_value_target),
        TEST(a_trigger_with_no_threshold_asks_for_its_column),
        TEST(validate_follows_kedas_current_release),
        TEST(an_analysis_ends_with_enough_successes_in_a_row),
        TEST(a_key_that_keda_has_removed_is_refused_from_that_release_on),
        TEST(a_default_threshold_that_was_not_meant_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
