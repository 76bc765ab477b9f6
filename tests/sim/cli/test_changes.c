/* From `tune` to the user's own files. */
#include "tests/support/repository.h"

#define LOAD " --trace load.csv --capacity 100"
#define TUNE "hpasim tune %s" LOAD " --budget 20 --no-charts "

/* Steady load, on which the low targets of the samples waste pods. */
static void write_load(void)
{
    write_file("load.csv", "seconds,rps\n0,600\n3600,600\n7200,600\n");
}

static double pod_hours_of(Context *ctx, const char *files)
{
    return score_of_run(ctx, "pod_hours", arena_printf(&ctx->arena, "%s" LOAD, files));
}

/* Runs `command`, which must merge the change, and sees that the files then cost as promised. */
static void assert_promise_merged(Context *ctx, const char *files, const char *options,
                                  const char *command)
{
    double before = pod_hours_of(ctx, files);
    assert_status(shell(ctx, TUNE "-o out %s && %s", files, options, command), 0);
    double promised =
        json_number_in(read_file(ctx, "out/summary.json"), "best.workloads.0.pod_hours");
    assert_true(promised < before);
    assert_near(pod_hours_of(ctx, files), promised, 0);
}

static void git_applies_the_patch_of_an_overlay(void **state)
{
    require_program(*state, "git");
    write_kustomize_folders(*state);
    write_load();
    assert_promise_merged(*state, "prod", "", "git apply out/tuned.patch");
}

static void a_chart_is_tuned_only_in_what_its_values_can_set(void **state)
{
    write_chart(*state);
    write_load();
    write_file("low.yaml", "hpa: {cpu: 30}\n");
    assert_promise_merged(*state, "chart prod.yaml low.yaml", "--write", "true");
    assert_contains(read_file(*state, "out/summary.json"), "makes the chart render spec.behavior");
}

static void values_without_their_chart_get_no_first_behavior(void **state)
{
    write_load();
    write_file(
        "values.yaml",
        "autoscaling: {enabled: true, maxReplicas: 40, targetCPUUtilizationPercentage: 30}\n");
    assert_promise_merged(*state, "values.yaml", "--write", "true");
    assert_contains(read_file(*state, "out/summary.json"), "many charts drop one");
}

static void write_changes_only_the_tuned_values_and_keeps_the_mode(void **state)
{
#define SERVICE(setpoint)                                                                          \
    "# Owned by shop.\n_base: &base\n  env: {CONFIRM: y}\nmain:\n  <<: *base\n  min_instances: 3 " \
    " # one for each zone\n  max_instances: 40\n  autoscaling: {metrics_providers: [{type: cpu, "  \
    "setpoint: " setpoint "}]}\ncanary: {<<: *base, instances: 1}\n"
    static const char PATH[] = "shop/kubernetes-prod.yaml";
    Context *ctx = *state;
    write_load();
    write_file(PATH, SERVICE("0.25"));
    assert_status(
        shell(ctx, "chmod 640 shop/*; " TUNE "--workload main --search setpoint=0.5 -o out", PATH),
        0);
    assert_string_equal(read_file(ctx, PATH), SERVICE("0.25"));
    assert_string_equal(read_file(ctx, "out/tuned.yaml"), SERVICE("0.5"));
    assert_contains(shell(ctx, TUNE "--workload main --search setpoint=0.5 --write", PATH).err,
                    "Changed shop/");
    assert_string_equal(read_file(ctx, PATH), SERVICE("0.5"));
    assert_string_equal(shell(ctx, "stat -c %%a shop/*; ls -A shop").out,
                        "640\nkubernetes-prod.yaml\n");
}

static void one_patch_holds_a_whole_fleet(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "git");
    write_samples(ctx);
    write_load();
    assert_status(shell(ctx,
                        "(cat hpa.yaml; echo ---; sed s/web/api/ hpa.yaml) > both.yaml; " TUNE
                        "--each --search setpoint=60%% -o out && git apply out/tuned.patch",
                        "both.yaml"),
                  0);
    assert_string_equal(shell(ctx, "grep -c 'Utilization: 60' both.yaml").out, "2\n");
}

static void an_hpa_that_keda_owns_is_not_edited_and_stops_no_other(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    write_load();
    write_file("owned.yaml", "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\n"
                             "metadata: {name: keda-hpa-api, uid: u, ownerReferences: [{kind: "
                             "ScaledObject, name: api}]}\n"
                             "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "
                             "api}, maxReplicas: 40, "
                             "targetCPUUtilizationPercentage: 30}\n");
    const char *owned = read_file(ctx, "owned.yaml");
    Outcome outcome = shell(ctx, TUNE "--each --write -o out", "web.yaml owned.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "belongs to the ScaledObject api");
    assert_contains(outcome.err, "Changed web.yaml\n");
    assert_string_equal(read_file(ctx, "owned.yaml"), owned);
    assert_lacks(shell(ctx, "cat out/tuned.*").out, "keda-hpa-api");
}

static void a_workload_that_was_not_simulated_keeps_the_file_that_it_shares(void **state)
{
    write_samples(*state);
    write_load();
    write_file("s.yaml",
               "workloads: [{name: a, manifests: [web.yaml]}, {name: b, manifests: [web.yaml]}]");
    const char *before = read_file(*state, "web.yaml");
    assert_contains(shell(*state, TUNE "--workload a --search setpoint=60%% --write", "s.yaml").err,
                    "a and b share this document");
    assert_string_equal(read_file(*state, "web.yaml"), before);
}

static void tuned_yaml_holds_every_component_of_an_application(void **state)
{
#define COMPONENT(name)                                                                            \
    name ": {autoscaling: {enabled: true, maxReplicas: 40, "                                       \
         "targetCPUUtilizationPercentage: 30}}"
    write_load();
    write_file(
        "app.yaml",
        "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, "
        "spec: {source: {helm: {values: '{" COMPONENT("api") ", " COMPONENT("web") "}'}}}}\n");
    assert_status(shell(*state, TUNE "--each --search setpoint=60%% -o out", "app.yaml"), 0);
    assert_string_equal(shell(*state, "grep -o 'Percentage: ..' out/tuned.yaml").out,
                        "Percentage: 60\nPercentage: 60\n");
}

static void piped_manifests_get_kubectl_lines(void **state)
{
    write_samples(*state);
    write_load();
    Outcome outcome = shell(*state, TUNE "--search setpoint=60%% -o out < web.yaml", "-");
    assert_contains(outcome.out, "kubectl patch horizontalpodautoscaler.v2.autoscaling/web");
    assert_contains(read_file(*state, "out/tuned.sh"), "\"averageUtilization\": 60");
    assert_lacks(shell(*state, "ls out").out, "tuned.patch");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(git_applies_the_patch_of_an_overlay),
        TEST(a_chart_is_tuned_only_in_what_its_values_can_set),
        TEST(values_without_their_chart_get_no_first_behavior),
        TEST(write_changes_only_the_tuned_values_and_keeps_the_mode),
        TEST(one_patch_holds_a_whole_fleet),
        TEST(an_hpa_that_keda_owns_is_not_edited_and_stops_no_other),
        TEST(a_workload_that_was_not_simulated_keeps_the_file_that_it_shares),
        TEST(tuned_yaml_holds_every_component_of_an_application),
        TEST(piped_manifests_get_kubectl_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
