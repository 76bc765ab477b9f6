/* Pods of another size: what they serve and cost, alike in `run`, `compare` and `tune`. */

#include "tests/support/studies.h"

#include <gsl/gsl_rng.h>
#include <stdlib.h>

#define REQUEST "resources.requests.cpu"

static void write_web(Context *ctx, const char *path, const char *resources)
{
    write_cpu_hpa(
        ctx, path, "web", 60,
        arena_printf(&ctx->arena,
                     "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: "
                     "{template: {spec: {containers: [{name: app, resources: {%s}}]}}}}\n",
                     resources));
}

/* An hour at 1,440, which takes 20 pods that serve 120 at 60%. */
static Context *steady(void **state)
{
    write_web(*state, "web.yaml", "requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 1}");
    write_file("load.csv", "seconds,rps\n0,1440\n1800,1440\n");
    return *state;
}

static json_t *run_of(Context *ctx, const char *options)
{
    return json_at(result_of(ctx, 0, "hpasim run web.yaml load.csv --capacity 120 %s", options),
                   "workloads.0");
}

static void assert_scores_of_run(Context *ctx, const char *files, json_t *variant)
{
    const char *options = "", *key;
    json_t *value;
    json_object_foreach(json_at(variant, "settings"), key, value)
    {
        char *text = json_dumps(value, JSON_ENCODE_ANY);
        options = arena_printf(&ctx->arena, "%s --set '%s=%s'", options, key, text);
        free(text);
    }
    json_t *run = result_of(ctx, 0, "hpasim run %s %s", files, options);
    if (!json_equal(json_at(run, "workloads"), json_at(variant, "workloads")) ||
        (json_at(run, "cluster") &&
         number_at(run, "cluster.node_hours") != number_at(variant, "cluster.node_hours")))
        fail_msg("`run %s %s` has other scores", files, options);
}

static void cost_is_what_is_reserved(void **state)
{
    json_t *scores = run_of(steady(state), "");
    assert_near(number_at(scores, "core_hours"), 10, 1e-9);
    assert_near(number_at(scores, "gib_hours"), 10, 1e-9);
    assert_near(number_at(scores, "idle_core_hours"), 4, 1e-9);
    assert_near(number_at(scores, "reserved_cost"), 10 * 0.031611 + 10 * 0.004237, 1e-9);
    assert_null(json_at(scores, "cost"));
    assert_near(number_at(run_of(*state, "--price core=2,gib=1"), "cost"), 30, 1e-9);

    write_cpu_hpa(*state, "web.yaml", "web", 60, "");
    assert_true(json_is_null(json_at(run_of(*state, ""), "core_hours")));
}

static void what_a_pod_serves_follows_its_request_unless_the_user_says_otherwise(void **state)
{
    static const struct {
        const char *options;
        double pods;
    } CASES[] = {
        {"--set " REQUEST "=250m", 40},
        {"--set " REQUEST "=1", 10},
        {"small.yaml", 40},
        {"--set capacity=240 --set " REQUEST "=250m", 20},
        {"--set " REQUEST "=250m --set capacity=120", 20},

        /* A request costs 400m / 120, and 60% of 250m leaves 50m for requests: 15 of them. */
        {"--set " REQUEST "=250m --set metrics.cpu.idle=100m", 96},
    };
    Context *ctx = steady(state);
    write_web(ctx, "small.yaml", "requests: {cpu: 250m, memory: 512Mi}");
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_near(number_at(run_of(ctx, CASES[i].options), "pod_hours"), CASES[i].pods, 1e-9);
}

static void a_pods_price_follows_its_requests(void **state)
{
    json_t *scores = run_of(steady(state), "--set pod_price=1 --set " REQUEST
                                           "=250m --set resources.requests.memory=256Mi");
    assert_near(number_at(scores, "cost"), 40 * 0.5, 1e-9);
}

#define VALUES(cpu)                                                                                \
    "resources: {requests: {cpu: " cpu "}}\nautoscaling: {enabled: true, minReplicas: 2, "         \
    "maxReplicas: 100, targetCPUUtilizationPercentage: 60}\n"
#define INSTANCE(cpus)                                                                             \
    "main:\n  cpus: " cpus " # override-cpu-setting (see ABC-1 for why)\n  mem: 512\n  "           \
    "min_instances: 2\n  max_instances: 100\n  autoscaling: {metrics_providers: [{type: cpu, "     \
    "setpoint: 0.6}]}\n"
#define PAASTA_FILE "shop/kubernetes-prod.yaml"

static void other_files_with_smaller_pods_need_more_of_them(void **state)
{
    static const char *const FILES[][2] = {{"web.yaml", "small.yaml"},
                                           {"values.yaml", "small-values.yaml"},
                                           {PAASTA_FILE, "small-instance.yaml"}};
    Context *ctx = steady(state);
    write_web(ctx, "small.yaml", "requests: {cpu: 250m}");
    write_file("values.yaml", "image: shop\n" VALUES("500m"));
    write_file("small-values.yaml", VALUES("250m"));
    write_file(PAASTA_FILE, INSTANCE("0.5"));
    write_file("small-instance.yaml", INSTANCE("0.25"));
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        json_t *compared = result_of(ctx, 0, "hpasim compare %s load.csv --capacity 120 --vs %s",
                                     FILES[i][0], FILES[i][1]);
        json_t *run =
            result_of(ctx, 0, "hpasim run %s %s load.csv --capacity 120 --set replicas=40",
                      FILES[i][0], FILES[i][1]);
        assert_near(number_at(run, "workloads.0.pod_hours"), 40, 1e-9);
        assert_near(number_at(run, "workloads.0.peak_utilization"), 0.6, 1e-9);
        assert_near(number_at(compared, "variants.1.workloads.0.peak_utilization"), 0.6, 1e-9);
    }
}

static void an_environments_values_describe_the_pod_that_runs(void **state)
{
    static const struct {
        const char *files;
        double pods;
    } CASES[] = {
        {"values.yaml prod.yaml", 20}, {"off.yaml values.yaml", 20},
        {"values.yaml size.yaml", 40}, {"values.yaml prod.yaml size.yaml", 80},
        {"s.yaml prod.yaml", 10},
    };
    Context *ctx = steady(state);
    write_file("values.yaml", VALUES("500m"));
    write_file("off.yaml", "resources: {requests: {cpu: 100m}}\nautoscaling: {enabled: false}\n");
    write_file("prod.yaml", "resources: {requests: {cpu: 1}}\nautoscaling: {minReplicas: 3}\n");
    write_file("size.yaml", "resources: {requests: {cpu: 250m}}\n");
    write_file("s.yaml", "workloads: [{name: web, manifests: [values.yaml]}]\n");
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_near(number_at(result_of(ctx, 0, "hpasim run %s --trace load.csv --capacity 120",
                                        CASES[i].files),
                              "workloads.0.pod_hours"),
                    CASES[i].pods, 1e-9);
}

/* A capacity of 120 a minute would take 720 pods, which only the higher maximum has room for. */
static void a_higher_maximum_does_not_unsettle_the_unit_of_the_capacity(void **state)
{
    static const char *const RAISED[] = {"--set maxReplicas=1000", "high.yaml"};
    Context *ctx = steady(state);
    write_file("load.csv", "seconds,requests per minute\n0,86400\n1800,86400\n");
    assert_status(shell(ctx, "sed 's/maxReplicas: 100/&0/' web.yaml > high.yaml"), 0);
    for (size_t i = 0; i < LENGTH(RAISED); i++)
        assert_near(number_at(run_of(ctx, RAISED[i]), "pod_hours"), 20, 1e-9);
}

static void compare_ranks_sizes_by_what_they_reserve_and_agrees_with_run(void **state)
{
    Context *ctx = *state;
    copy_advice_cases(ctx);
    generate_load(ctx, "3d --base 3 --daily 50% --noise 15% --column cpu");
    json_t *result =
        result_of(ctx, 0, "hpasim compare web.yaml load.csv --vary " REQUEST "=250m,1000m");

    /* Three cores for 72 hours take 360 core-hours at 60%, and the window holds on to some more. */
    for (size_t i = 0; i < 2; i++) {
        json_t *variant = json_array_get(json_at(result, "variants"), i);
        double cores = number_at(variant, "workloads.0.core_hours");
        assert_scores_of_run(ctx, "web.yaml load.csv", variant);
        assert_in_range(cores, 360, 450);
        assert_near(number_at(variant, "workloads.0.gib_hours"), i ? cores / 2 : 2 * cores, 1e-6);
        assert_near(number_at(variant, "workloads.0.overloaded_seconds"), 0, 0);
    }
    assert_string_equal(text_at(result, "cost"), "reserved_cost");
    assert_true(json_is_true(json_at(result, "variants.1.pareto")));
    assert_true(json_is_false(json_at(result, "variants.0.pareto")));
}

/* Two pods of 2 cores stand at the minimum, with 0.3 cores of work between them. */
static Context *idle(void **state)
{
    write_web(*state, "web.yaml", "requests: {cpu: 2, memory: 512Mi}");
    write_file("load.csv", "seconds,cpu\n0,0.3\n1800,0.3\n");
    return *state;
}

static void an_idle_service_is_not_just_told_to_keep_its_pods(void **state)
{
    json_t *result = result_of(idle(state), 0, "hpasim tune web.yaml load.csv");
    assert_string_equal(text_at(result, "best.label"), "baseline");
    assert_string_equal(text_at(result, "bounds.0.name"), REQUEST);
    assert_near(number_at(result, "bounds.0.monthly_saving"), 2 * 1.75 * 0.031611 * 730, 1e-6);
}

static void smaller_pods_get_a_maximum_that_serves_the_same_peak(void **state)
{
    json_t *result = result_of(idle(state), 0, "hpasim tune web.yaml load.csv --search requests");
    assert_string_equal(text_at(result, "best.label"), REQUEST "=250m maxReplicas=800");
    assert_contains(text_at(result, "contributions.0.text"), "with maxReplicas=800");
}

/* The load never lifts the count off its minimum, so no score shows that a target of 1200m would
 * leave a pod of 250m overloaded five times over before another came. */
static void a_target_that_is_an_amount_stays_within_eighty_percent_of_a_smaller_pod(void **state)
{
    static const char COMMAND[] = "hpasim tune web.yaml load.csv --set 'metrics[0].resource.target="
                                  "{type: AverageValue, averageValue: 1200m}'";
    json_t *result = result_of(idle(state), 0, "%s --search requests", COMMAND);
    assert_contains(text_at(result, "best.label"), REQUEST "=400m");
    assert_true(number_at(result, "headroom.0.after") >= 0.25);
    assert_contains(text_at(result_of(*state, 0, "%s", COMMAND), "bounds.0.text"),
                    REQUEST "=1500m");
}

static void a_pod_that_loses_its_guaranteed_class_is_named(void **state)
{
    static const char COMMAND[] = "hpasim tune web.yaml load.csv --search requests --budget 20";
    Context *ctx = idle(state);
    assert_lacks(shell_ok(ctx, COMMAND).out, "Burstable");
    write_web(ctx, "web.yaml", "limits: {cpu: 2, memory: 512Mi}");
    assert_contains(text_at(result_of(ctx, 0, COMMAND), "cautions.0"), "Guaranteed to Burstable");
}

static void a_workload_without_a_request_does_not_stop_a_fleets_right_sizing(void **state)
{
    Context *ctx = steady(state);
    write_cpu_hpa(ctx, "bare.yaml", "bare", 60, "");
    json_t *result = result_of(ctx, 0,
                               "hpasim tune web.yaml bare.yaml load.csv --capacity 120 "
                               "--each --search requests --budget 30");
    assert_string_equal(text_at(result, "workloads.0.name"), "bare");
    assert_string_equal(text_at(result, "workloads.0.best.label"), "setpoint=80%");
    assert_string_equal(text_at(result, "workloads.1.search.keys.2"), REQUEST);
}

static void a_pod_keeps_the_cpu_that_it_starts_and_idles_on(void **state)
{
    static const char *const CASES[][2] = {
        {"metrics.cpu.starting=700m", REQUEST "=750m"},
        {"metrics.cpu.idle=300m", REQUEST "=600m"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_contains(
            text_at(result_of(idle(state), 0,
                              "hpasim tune web.yaml load.csv --search requests --set %s",
                              CASES[i][0]),
                    "best.label"),
            CASES[i][1]);
}

/* A node of 4 cores holds one pod of 2.1, and wastes the rest. 4.8 cores of work take 3 such pods
 * at 80%, on 3 nodes, or 3 pods of 2 cores on 2 nodes. */
static void with_a_cluster_the_pods_that_pack_best_win(void **state)
{
    Context *ctx = *state;
    write_web(ctx, "web.yaml", "requests: {cpu: 2100m}");
    write_file("load.csv", "seconds,cpu\n0,4.8\n7200,4.8\n");
    write_file("s.yaml",
               "trace: load.csv\nwarmup: 2h\nworkloads: [{name: web, manifests: [web.yaml]}]\n"
               "cluster: {pools: [{name: g, min: 1, max: 30, cpu: 4, memory: 64Gi, price: 1}]}\n");
    json_t *result = result_of(ctx, 0, "hpasim tune s.yaml --set setpoint=80%% --search requests");
    assert_near(number_at(result, "baseline.cluster.cost"), 3 * 2, 1e-9);
    assert_near(number_at(result, "best.cluster.cost"), 2 * 2, 1e-9);
}

/* Half the request serves half the load, which saves 2.7% of the nodes. But 40 such pods serve
 * 2,400, and the spike of 20 minutes brings 2,800. */
static void halving_the_request_does_not_halve_the_nodes(void **state)
{
    Context *ctx = *state;
    copy_advice_cases(ctx);
    generate_load(ctx, "1d --base 1000 --daily 40% --noise 3% --spike 12h,20m,2");
    write_file("s.yaml", "trace: load.csv\nworkloads: [{name: web, manifests: [plain.yaml], "
                         "capacity: 120}]\ncluster: {pools: [{name: g, min: 1, max: 30, nodes: 3, "
                         "cpu: 4, memory: 64Gi, price: 0.2}]}\n");
    static const char *const SEARCHED[] = {"250m,500m", "250m"};
    for (size_t i = 0; i < LENGTH(SEARCHED); i++) {
        json_t *result = result_of(ctx, 0,
                                   "hpasim tune s.yaml --search " REQUEST
                                   "=%s --require 'overloaded_seconds<=10m'",
                                   SEARCHED[i]);
        double month = number_at(result, "baseline.cluster.cost") * 730 / 24;
        assert_string_equal(text_at(result, "best.label"), "baseline");
        assert_near(number_at(result, "bounds.0.monthly_saving") / month, 0.027, 0.005);
        assert_contains(text_at(result, "bounds.0.unmet"), "overloaded_seconds is 20m");
    }
}

/* Two pods of 2 cores have 0.3 cores of work between them, as in `idle`. */
static void smaller_pods_keep_their_promise_in_values_and_in_paasta(void **state)
{
    static const char *const FILES[][2] = {{"values.yaml", "cpu: 250m"},
                                           {PAASTA_FILE, "cpus: 0.25 # override-cpu-setting"}};
    static const char LOAD[] = "load.csv --capacity 1000 --set replicas=2";
    Context *ctx = *state;
    write_file("load.csv", "seconds,rps\n0,150\n1800,150\n");
    write_file("values.yaml", "image: shop\n" VALUES("2"));
    write_file(PAASTA_FILE, INSTANCE("2"));
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        json_t *tuned = result_of(ctx, 0, "hpasim tune %s %s --search requests --no-charts -o out",
                                  FILES[i][0], LOAD);
        json_t *run = result_of(ctx, 0, "hpasim run %s out/tuned.yaml %s", FILES[i][0], LOAD);
        assert_contains(read_file(ctx, "out/tuned.patch"), FILES[i][1]);
        assert_true(json_equal(json_at(tuned, "best.workloads"), json_at(run, "workloads")));
    }
}

static void any_variant_has_the_scores_of_run(void **state)
{
    static const char *const WORLDS[] = {
        "web.yaml load.csv --capacity 120",
        "web.yaml load.csv --set metrics.cpu.per_unit=4m --set metrics.cpu.idle=40m",
        "web.yaml load.csv --scale 0.004",
        "web.yaml busy.csv --recorded-replicas 12",
        "s.yaml",
        "shop/kubernetes-prod.yaml load.csv --capacity 120",
    };
    static const char *const AXES[] = {
        "resources.requests.cpu=200m,750m",
        "setpoint=45%,75%",
        "minReplicas=1,9",
        "resources.limits.cpu=800m,2",
        "metrics.cpu.idle=0,60m",
        "pod.ready_after=10s,2m",
        "resources.requests.memory=1Gi,2Gi",
        "behavior.scaleDown.stabilizationWindowSeconds=0,900",
        "overload_at=80%,120%",
    };
    Context *ctx = steady(state);
    generate_load(ctx, "3h --step 1m --base 900 --noise 20% --spike 1h,10m,2 --seed 1");
    write_file(PAASTA_FILE, INSTANCE("0.5"));
    write_file("busy.csv", "seconds,cpu %\n0,40\n600,85\n1800,30\n3000,60\n");
    write_file("s.yaml",
               "trace: load.csv\nworkloads: [{name: web, manifests: [web.yaml], capacity: 120, "
               "pod_price: 0.04}]\ncluster: {pools: [{name: g, min: 1, max: 30, cpu: 4, memory: "
               "16Gi}]}\n");
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    for (size_t round = 0; round < 2 * LENGTH(WORLDS); round++) {
        const char *world = WORLDS[round % LENGTH(WORLDS)];
        size_t second = 2 + gsl_rng_uniform_int(random, LENGTH(AXES) - 2);
        const char *first = AXES[round / LENGTH(WORLDS)];
        json_t *compared =
            result_of(ctx, 0, "hpasim compare %s --vary %s --vary %s", world, first, AXES[second]);
        for (size_t i = 0; i < 4; i++)
            assert_scores_of_run(ctx, world, json_array_get(json_at(compared, "variants"), i));

        json_t *tuned = result_of(ctx, 0, "hpasim tune %s --budget 20 %s", world,
                                  round < LENGTH(WORLDS) ? "--search requests" : "");
        assert_scores_of_run(ctx, world, json_at(tuned, "best"));
        for (size_t i = 0; i < json_array_size(json_at(tuned, "frontier")); i++)
            assert_scores_of_run(ctx, world, json_array_get(json_at(tuned, "frontier"), i));
    }
    gsl_rng_free(random);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cost_is_what_is_reserved),
        TEST(what_a_pod_serves_follows_its_request_unless_the_user_says_otherwise),
        TEST(a_pods_price_follows_its_requests),
        TEST(other_files_with_smaller_pods_need_more_of_them),
        TEST(an_environments_values_describe_the_pod_that_runs),
        TEST(a_higher_maximum_does_not_unsettle_the_unit_of_the_capacity),
        TEST(compare_ranks_sizes_by_what_they_reserve_and_agrees_with_run),
        TEST(an_idle_service_is_not_just_told_to_keep_its_pods),
        TEST(smaller_pods_get_a_maximum_that_serves_the_same_peak),
        TEST(a_target_that_is_an_amount_stays_within_eighty_percent_of_a_smaller_pod),
        TEST(a_pod_that_loses_its_guaranteed_class_is_named),
        TEST(a_workload_without_a_request_does_not_stop_a_fleets_right_sizing),
        TEST(a_pod_keeps_the_cpu_that_it_starts_and_idles_on),
        TEST(with_a_cluster_the_pods_that_pack_best_win),
        TEST(halving_the_request_does_not_halve_the_nodes),
        TEST(smaller_pods_keep_their_promise_in_values_and_in_paasta),
        TEST(any_variant_has_the_scores_of_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
