/* Running tuned.yaml gives the scores that were promised, in whatever dialect it is. */
#include "tests/support/studies.h"

#define LOAD " --trace load.csv --capacity 100"
#define HEAD                                                                                       \
    "kind: HorizontalPodAutoscaler\nmetadata: {name: web}\nspec:\n"                                \
    "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}\n  maxReplicas: 100\n"

/* With one value each, these keys are all in the answer. */
#define BOUNDS " --search setpoint --search minReplicas=3 --search maxReplicas=70"
#define BEHAVIOR                                                                                   \
    " --search behavior.scaleDown.stabilizationWindowSeconds=120 --search "                        \
    "'behavior.scaleDown.policies=[{type: Percent, value: 50, periodSeconds: 60}]'"

/* Returns tuned.yaml. It is run after the files, as a user would. The load keeps falling, so that
 * the scale-down rules show in the scores. */
static const char *assert_search_kept(Context *ctx, const char *files, const char *options,
                                      const char *search)
{
    write_file("load.csv", "seconds,rps\n0,2000\n60,1500\n420,1100\n780,800\n1140,600\n4000,600\n");
    json_t *tuned = result_of(ctx, 0, "hpasim tune %s %s %s --budget 16 --no-charts -o out", files,
                              options, search);
    json_t *run = result_of(ctx, 0, "hpasim run %s out/tuned.yaml %s", files, options);
    assert_true(json_object_size(json_at(tuned, "best.settings")) > 0);
    assert_true(json_equal(json_at(tuned, "best.workloads"), json_at(run, "workloads")));
    return read_file(ctx, "out/tuned.yaml");
}

static const char *assert_promise_kept(Context *ctx, const char *files, const char *options)
{
    return assert_search_kept(ctx, files, options, "");
}

static void an_hpa_of_each_version_keeps_its_promise(void **state)
{
    static const char *const MANIFESTS[] = {
        "apiVersion: autoscaling/v1\n" HEAD "  targetCPUUtilizationPercentage: 30\n",
        "apiVersion: autoscaling/v2beta1\n" HEAD
        "  metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 30}}]\n",
        "apiVersion: autoscaling/v2beta2\n" HEAD
        "  metrics: [{type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, "
        "averageValue: 30}}}]\n",
        "apiVersion: autoscaling/v2\n" HEAD "  behavior: {scaleDown: {selectPolicy: Disabled}}\n"
        "  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, "
        "averageUtilization: 30}}}]\n",
    };
    for (size_t i = 0; i < LENGTH(MANIFESTS); i++) {
        write_file("web.yaml", MANIFESTS[i]);
        assert_contains(assert_promise_kept(*state, "web.yaml", LOAD),
                        "kind: HorizontalPodAutoscaler");
        assert_contains(assert_search_kept(*state, "web.yaml", LOAD, BOUNDS BEHAVIOR), "Percent");
    }
}

static void helm_values_keep_their_promise(void **state)
{
    write_file("values.yaml", "autoscaling: {enabled: false, minReplicas: 1, maxReplicas: 100}\n");
    write_file("prod.yaml", "autoscaling: {enabled: true, targetCPUUtilizationPercentage: 30}\n");
    assert_contains(assert_promise_kept(*state, "values.yaml prod.yaml", LOAD), "autoscaling:");
    assert_contains(assert_search_kept(*state, "values.yaml prod.yaml", LOAD, BOUNDS BEHAVIOR),
                    "Percent");
}

static void a_scaled_object_keeps_its_promise(void **state)
{
    write_file(
        "web.yaml",
        "apiVersion: keda.sh/v1alpha1\nkind: ScaledObject\nmetadata: {name: web}\n"
        "spec:\n  scaleTargetRef: {name: web}\n  triggers:\n    - type: prometheus\n"
        "      metadata: {serverAddress: 'http://prometheus', query: rps, threshold: '30'}\n");
    assert_contains(assert_promise_kept(*state, "web.yaml", LOAD), "kind: ScaledObject");
    assert_contains(assert_search_kept(*state, "web.yaml", LOAD, BOUNDS BEHAVIOR), "Percent");
}

static void paasta_keeps_its_promise_in_each_era(void **state)
{
    static const char *const CASES[][3] = {
        {"{setpoint: 0.3}", LOAD " --paasta legacy", BOUNDS},
        {"{metrics_provider: uwsgi, setpoint: 0.3}", LOAD " --paasta 2020", BOUNDS},
        {"{metrics_providers: [{type: uwsgi, setpoint: 0.3}]}", LOAD,
         BOUNDS BEHAVIOR " --search moving_average_window_seconds=300"},
        {"{metrics_providers: [{type: cpu, setpoint: 0.3}]}", LOAD, BOUNDS BEHAVIOR},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("shop/kubernetes-prod.yaml",
                   arena_printf(&ctx->arena,
                                "main: {cpus: 1, min_instances: 2, max_instances: 80, "
                                "autoscaling: %s}\n",
                                CASES[i][0]));
        assert_contains(assert_promise_kept(ctx, "shop/kubernetes-prod.yaml", CASES[i][1]),
                        "max_instances");
        assert_contains(
            assert_search_kept(ctx, "shop/kubernetes-prod.yaml", CASES[i][1], CASES[i][2]),
            "max_instances: 70");
    }
}

static void instances_of_one_file_are_tuned_into_one_document(void **state)
{
    write_file("shop/kubernetes-prod.yaml",
               "main: {min_instances: 2, max_instances: 80, autoscaling: {metrics_providers: "
               "[{type: cpu, setpoint: 0.3}]}}\n"
               "batch: {min_instances: 2, max_instances: 80, autoscaling: {metrics_providers: "
               "[{type: cpu, setpoint: 0.2}]}}\n");
    const char *yaml = assert_promise_kept(*state, "shop/kubernetes-prod.yaml", LOAD);
    assert_lacks(yaml, "---");
    assert_lacks(yaml, "setpoint: 0.2\n");
}

static void write_pair(Context *ctx, const char *first, const char *second)
{
    write_file("pair.yaml", arena_printf(&ctx->arena,
                                         "version: 1\ntrace: load.csv\nworkloads:\n"
                                         "- {name: a, manifests: [%s], capacity: 100}\n"
                                         "- {name: 'b, #2', manifests: [%s], capacity: 300}\n",
                                         first, second));
}

static void each_workloads_helm_values_reach_it_alone(void **state)
{
    static const char VALUES[] =
        "autoscaling: {enabled: true, maxReplicas: 80, targetCPUUtilizationPercentage: 30}\n";
    Context *ctx = *state;
    write_file("a/values.yaml", VALUES);
    write_file("b/values.yaml", VALUES);
    write_pair(ctx, "a/values.yaml", "b/values.yaml");
    assert_contains(assert_promise_kept(ctx, "pair.yaml", "--set a:maxReplicas=25"),
                    "# hpasim workloads: [a]");

    json_t *tuned = result_of(ctx, 0, "cat out/summary.json #");
    json_t *compared = result_of(ctx, 0, "hpasim compare pair.yaml --vs out/tuned.yaml");
    json_t *run = result_of(ctx, 0, "hpasim run pair.yaml out/tuned.yaml");
    assert_status(shell(ctx, "hpasim init pair.yaml out/tuned.yaml -o run"), 0);
    json_t *again = result_of(ctx, 0, "hpasim run run/scenario.yaml");
    assert_true(
        json_equal(json_at(tuned, "best.workloads"), json_at(compared, "variants.1.workloads")));
    assert_true(json_equal(json_at(run, "workloads"), json_at(again, "workloads")));
}

static void components_of_one_values_file_keep_their_promise(void **state)
{
    write_file("values.yaml", "api: {autoscaling: {enabled: true, maxReplicas: 80, "
                              "targetCPUUtilizationPercentage: 30}}\n"
                              "web: {autoscaling: {enabled: true, maxReplicas: 80, "
                              "targetCPUUtilizationPercentage: 20}}\n");
    assert_lacks(assert_promise_kept(*state, "values.yaml", LOAD), "hpasim workloads");
}

static void instances_of_one_name_in_two_services_are_told_apart(void **state)
{
    static const char FILES[] = "a/kubernetes-prod.yaml b/kubernetes-prod.yaml";
    Context *ctx = *state;
    write_file("a/kubernetes-prod.yaml",
               "main: {min_instances: 2, max_instances: 80, autoscaling: {setpoint: 0.3}}\n");
    write_file("b/kubernetes-prod.yaml",
               "main: {min_instances: 9, max_instances: 30, autoscaling: {setpoint: 0.2}}\n");
    assert_contains(assert_promise_kept(ctx, FILES, LOAD), "[b.main]");
    assert_contains(shell(ctx, "hpasim run a/kubernetes-prod.yaml out/tuned.yaml" LOAD).err,
                    "is labelled for [b.main]");
    write_pair(ctx, "a/kubernetes-prod.yaml", "b/kubernetes-prod.yaml");
    assert_promise_kept(ctx, "pair.yaml", "");
    json_t *tuned = result_of(
        ctx, 0, "hpasim tune pair.yaml --workload 'b, #2' --budget 20 --no-charts -o one");
    json_t *before = result_of(ctx, 0, "hpasim run pair.yaml");
    json_t *after = result_of(ctx, 0, "hpasim run one/tuned.yaml pair.yaml");
    assert_true(json_equal(json_at(after, "workloads.0"), json_at(before, "workloads.0")));
    assert_true(json_equal(json_at(after, "workloads.1"), json_at(tuned, "best.workloads.0")));
}

static void one_hpa_file_for_two_workloads_gives_a_document_for_each(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 30, "");
    write_pair(*state, "web.yaml", "web.yaml");
    assert_promise_kept(*state, "pair.yaml", "--set a:maxReplicas=25");
    assert_contains(read_file(*state, "out/summary.json"), "apply each to its own workload");
}

static void a_scenario_with_a_cluster_keeps_its_promise(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 30, "");
    write_file(
        "scenario.yaml",
        "version: 1\ntrace: load.csv\nduration: 1h\n"
        "workloads: [{name: web, manifests: [web.yaml], capacity: 100}]\n"
        "cluster: {pools: [{name: a, min: 1, max: 20, cpu: 8, memory: 32Gi, price: 0.5}]}\n");
    assert_promise_kept(*state, "scenario.yaml", "--set resources.requests.cpu=1");
    assert_contains(read_file(*state, "out/summary.json"), "\"minimize\": \"cost\"");
}

static void a_key_that_tuned_yaml_cannot_hold_is_given_as_an_option(void **state)
{
    write_cpu_hpa(*state, "web.yaml", "web", 30, "");
    write_file("load.csv", "seconds,rps\n0,1200\n600,100\n1200,100\n");
    Outcome outcome =
        shell(*state, "hpasim tune web.yaml" LOAD
                      " --search controller.downscale-stabilization=1m,5m --no-charts -o out");
    assert_contains(outcome.out, "No manifest holds controller.downscale-stabilization=1m");
    assert_contains(outcome.out, "'controller.downscale-stabilization=1m'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_hpa_of_each_version_keeps_its_promise),
        TEST(helm_values_keep_their_promise),
        TEST(a_scaled_object_keeps_its_promise),
        TEST(paasta_keeps_its_promise_in_each_era),
        TEST(instances_of_one_file_are_tuned_into_one_document),
        TEST(each_workloads_helm_values_reach_it_alone),
        TEST(components_of_one_values_file_keep_their_promise),
        TEST(instances_of_one_name_in_two_services_are_told_apart),
        TEST(one_hpa_file_for_two_workloads_gives_a_document_for_each),
        TEST(a_scenario_with_a_cluster_keeps_its_promise),
        TEST(a_key_that_tuned_yaml_cannot_hold_is_given_as_an_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
