/* Recorded metrics on their way to being demand, and the metrics that cannot get there. */
#include "tests/support/samples.h"

#define HPA(metrics)                                                                               \
    "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: "    \
    "{scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 50, "       \
    "metrics: [" metrics "]}}\n"
#define RESOURCE(name, target) "{type: Resource, resource: {name: " name ", target: {" target "}}}"
#define CPU RESOURCE("cpu", "type: Utilization, averageUtilization: 50")
#define MEMORY RESOURCE("memory", "type: AverageValue, averageValue: 400Mi")
#define CUSTOM(type, source, name)                                                                 \
    "{type: " type ", " source ": {metric: {name: " name "}, target: {type: AverageValue, "        \
    "averageValue: 100}}}"

static double final_replicas(Context *ctx, const char *arguments)
{
    Table timeline = timeline_of(ctx, arguments);
    return table_number(&timeline, timeline.rows - 1, "replicas");
}

static void recorded_cpu_loses_the_idle_part_of_the_pods_that_ran(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);

    /* Ten pods idle at 100m leave 1.5 cores, and at 80% of 500m each pod has 300m for those. */
    write_file("seen.csv", "seconds,cpu,replicas\n0,2.5,10\n1800,2.5,10\n");
    Table timeline =
        timeline_of(ctx, "web.yaml seen.csv --set metrics.cpu.idle=100m --set setpoint=80%");
    assert_near(timeline_at(&timeline, 0, "load"), 1.5, 1e-9);
    assert_near(timeline_at(&timeline, 3000, "replicas"), 5, 0);
}

static void recorded_memory_is_a_part_for_each_pod_and_a_part_that_follows_the_load(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("both.yaml", HPA(CPU ", " MEMORY));

    /* Ten pods held 330Mi each. Replayed as demand, that would take 9 pods of 400Mi. */
    write_file("flat.csv",
               "seconds,cpu,memory,replicas\n0,1,3460300800,10\n1800,1,3460300800,10\n");
    assert_near(final_replicas(ctx, "deployment.yaml both.yaml flat.csv"), 4, 0);

    write_file("alone.yaml", HPA(MEMORY));
    assert_near(final_replicas(ctx, "alone.yaml flat.csv --column memory --set setpoint=330Mi"), 10,
                0);

    /* 200Mi a pod and 2000Mi a core: one core takes ten pods of 400Mi. */
    assert_status(
        shell(ctx, "awk 'BEGIN {print \"seconds,cpu,memory,replicas\"; for (i = 0; i < 9; "
                   "i++) printf \"%%d,%%d,%%.0f,%%d\\n\", 600 * i, 1 + (i > 3), (200 * (20 + i) + "
                   "2000 * (1 + (i > 3))) * 2^20, 20 + i}' >rising.csv"),
        0);
    Table timeline = timeline_of(ctx, "deployment.yaml both.yaml rising.csv");
    assert_near(timeline_at(&timeline, 0, "replicas"), 10, 1);
}

static void a_backlog_becomes_arrivals_where_the_drain_is_known(void **state)
{
    Context *ctx = *state;
    write_file("queue.yaml", HPA(CUSTOM("External", "external", "backlog")));
    write_file("seen.csv", "seconds,backlog,replicas\n0,100,4\n60,700,4\n120,400,4\n180,400,4\n");
    Table timeline = timeline_of(ctx, "queue.yaml seen.csv --set metrics.backlog.drain_per_pod=5");
    assert_near(timeline_at(&timeline, 0, "load"), 20 + 10, 1e-9);
    assert_near(timeline_at(&timeline, 60, "load"), 20 - 5, 1e-9);

    write_file("empty.csv", "seconds,backlog,replicas\n0,0,4\n60,0,4\n120,0,4\n180,400,4\n");
    assert_refused(ctx, "hpasim run queue.yaml empty.csv --set metrics.backlog.drain_per_pod=5",
                   "hides what arrived");
}

static void a_metric_that_cannot_react_judges_no_other_setting(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("queue.yaml", HPA(CUSTOM("External", "external", "backlog")));
    write_file("memory.yaml", HPA(MEMORY));
    write_file("rate.yaml", HPA(CUSTOM("External", "external", "requests")));
    assert_refused(ctx, "hpasim compare queue.yaml load.csv --vary maxReplicas=5,9",
                   "metrics.backlog.drain_per_pod");
    assert_refused(ctx, "hpasim tune queue.yaml load.csv --capacity 200", "drain_per_pod");
    assert_refused(ctx, "hpasim compare memory.yaml load.csv --vary maxReplicas=5,9", "--observed");
    assert_contains(shell(ctx, "hpasim run queue.yaml load.csv").err, "replayed as recorded");

    Outcome plain =
        shell(ctx, "hpasim compare rate.yaml load.csv --capacity 200 --vary maxReplicas=5,9");
    assert_status(plain, 0);
    assert_lacks(plain.err, "warning");
}

static void a_mean_is_moved_to_when_the_demand_was_there(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("mean.csv", "seconds,cpu\n0,1\n60,1\n120,3\n180,3\n");
    Table timeline = timeline_of(ctx, "web.yaml mean.csv --set trace.averaged_over=1m");
    assert_near(timeline_at(&timeline, 45, "load"), 1, 0);
    assert_near(timeline_at(&timeline, 60, "load"), 3, 0);
}

/* Demand is 1 core, and 5 from 150 to 180 s. Each of the two means that cover that shows 3. */
static void overlapping_means_give_back_much_of_a_short_peak(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("mean.csv", "seconds,cpu\n0,1\n30,1\n60,1\n90,1\n120,1\n150,1\n180,3\n210,3\n240,1\n"
                           "270,1\n300,1\n330,1\n");
    Table timeline = timeline_of(ctx, "web.yaml mean.csv --set trace.averaged_over=1m");
    double sum = 0;
    for (Seconds at = 0; at < 360; at += 30)
        sum += timeline_at(&timeline, at, "load");
    assert_near(sum, 16, 0.1);
    assert_near(timeline_at(&timeline, 150, "load"), 4.5, 0.5);
}

/* Demand is 1 core throughout. A new pod burns 1.3 cores where 1 was stated. */
static void the_error_of_a_warm_up_is_not_replayed_as_demand(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("seen.csv", "seconds,cpu,replicas\n0,1,4\n60,1,4\n120,2.3,5\n180,1,5\n240,1,5\n");
    Table timeline =
        timeline_of(ctx, "web.yaml seen.csv --set pod.warm_for=1m --set metrics.cpu.warming=1");
    assert_near(timeline_at(&timeline, 120, "load"), 1, 1e-6);
}

static void a_resource_metric_sums_the_containers(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file("flat.csv", "seconds,rps,bytes\n0,100,50\n1800,100,50\n");

    /* One core and 1.4, over half of 500m and 100m. */
    static const char *const ENTRIES[] = {"{column: rps, per_unit: 14m}",
                                          "{column: bytes, per_unit: 28m}"};
    for (size_t i = 0; i < LENGTH(ENTRIES); i++)
        assert_near(
            final_replicas(
                ctx,
                arena_printf(
                    &ctx->arena,
                    "web.yaml flat.csv --set 'template.metadata.labels={istio.io/rev: a}' --set "
                    "'metrics={cpu: {column: rps, per_unit: 10m}, istio-proxy/cpu: %s}'",
                    ENTRIES[i])),
            8, 0);
}

static void a_rate_is_averaged_as_its_query_or_adapter_rule_says(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_file(
        "keda.yaml",
        "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: "
        "{scaleTargetRef: {name: web}, triggers: [{type: prometheus, metadata: {serverAddress: "
        "x, threshold: '100', query: 'sum(rate(hits{code=~\"[23]..\"}[2m]))'}}]}}\n");
    Outcome outcome = shell(ctx, "hpasim run keda.yaml load.csv 2>&1");
    assert_contains(outcome.out, "averaged over 2m");
    assert_lacks(outcome.out, "warning");

    write_file("pods.yaml", HPA(CUSTOM("Pods", "pods", "hits_per_second")));
    write_file("adapter.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: adapter}\ndata:\n"
                               "  config.yaml: |\n    rules:\n"
                               "    - seriesQuery: 'misses_total{pod!=\"\"}'\n"
                               "      name: {matches: '^(.*)_total$', as: '${1}_per_second'}\n"
                               "      metricsQuery: 'sum(rate(<<.Series>>[3m]))'\n"
                               "    - seriesQuery: 'hits_total{pod!=\"\"}'\n"
                               "      name: {matches: '^(.*)_total$', as: '${1}_per_second'}\n"
                               "      metricsQuery: 'sum(rate(<<.Series>>[5m]))'\n");
    assert_contains(shell(ctx, "hpasim run pods.yaml adapter.yaml load.csv").out,
                    "averaged over 5m");
}

static void adapter_rules_are_read_from_the_values_of_its_chart(void **state)
{
#define HITS_RULE                                                                                  \
    "custom: [{seriesQuery: hits_total, name: {as: hits_per_second}, metricsQuery: "               \
    "'rate(x[3m])'}]"
    static const char *const CASES[][2] = {
        {"rules: {" HITS_RULE "}", "averaged over 3m"},
        {"{prometheus: {url: x}, rules: {default: true}}", "averaged over 5m"},
        {"{prometheus: {url: x}, rules: {default: false}}", "averaged over 1m"},
        {"rules: {existing: mine, " HITS_RULE "}", "averaged over 1m"},
        {"{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a}, spec: "
         "{values: {rules: {" HITS_RULE "}}}}",
         "averaged over 3m"},
        {"{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: "
         "{source: {helm: {values: \"rules: {" HITS_RULE "}\"}}}}",
         "averaged over 3m"},
    };
    Context *ctx = *state;
    write_samples(ctx);
    write_file("pods.yaml", HPA(CUSTOM("Pods", "pods", "hits_per_second")));
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("values.yaml", CASES[i][0]);
        Outcome outcome = shell(ctx, "hpasim run pods.yaml values.yaml load.csv --json");
        assert_contains(outcome.out, CASES[i][1]);
        assert_lacks(outcome.err, "warning");
    }
    write_file("values.yaml", CASES[1][0]);
    write_file("pods.yaml", HPA(CUSTOM("Pods", "pods", "active_sessions")));
    assert_contains(shell(ctx, "hpasim run pods.yaml values.yaml load.csv --json").out,
                    "is not averaged");
}

/* 400 requests took 2 cores, which at half of 500m is 8 pods. */
static void requests_are_not_taken_for_cores(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_contains(shell(ctx, "hpasim run web.yaml load.csv").err, "--capacity N");
    write_file("seen.csv", "seconds,load\n0,400\n1800,400\n");
    assert_contains(shell(ctx, "hpasim run web.yaml seen.csv").err, "does not look like cores");
    assert_near(final_replicas(ctx, "web.yaml seen.csv --set metrics.cpu.per_unit=1"), 50, 0);
    write_file("seen.csv", "seconds,load,cpu,replicas\n0,400,2,5\n1800,400,2,5\n");
    assert_near(final_replicas(ctx, "web.yaml seen.csv --column load"), 8, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(recorded_cpu_loses_the_idle_part_of_the_pods_that_ran),
        TEST(recorded_memory_is_a_part_for_each_pod_and_a_part_that_follows_the_load),
        TEST(a_backlog_becomes_arrivals_where_the_drain_is_known),
        TEST(a_metric_that_cannot_react_judges_no_other_setting),
        TEST(a_mean_is_moved_to_when_the_demand_was_there),
        TEST(overlapping_means_give_back_much_of_a_short_peak),
        TEST(the_error_of_a_warm_up_is_not_replayed_as_demand),
        TEST(a_resource_metric_sums_the_containers),
        TEST(a_rate_is_averaged_as_its_query_or_adapter_rule_says),
        TEST(adapter_rules_are_read_from_the_values_of_its_chart),
        TEST(requests_are_not_taken_for_cores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
