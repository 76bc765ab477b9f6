#include "tests/support/manifests.h"
#include "tests/support/program.h"

#include <string.h>

#define INSTANCE(name, section)                                                                    \
    name ": {min_instances: 2, max_instances: 9, autoscaling: {" section "}}\n"
#define FLAT "metrics_provider: uwsgi, setpoint: 0.4"
#define LISTED(setpoint) "metrics_providers: [{type: uwsgi, setpoint: " #setpoint "}]"

static void an_old_manifest_comes_out_as_v2_with_defaults_and_overrides(void **state)
{
    Context *ctx = *state;
    write_file("a.yaml", hpa_text(ctx, "v1", "maxReplicas: 9"));
    const char *expected = hpa_text(
        ctx, "v2", "minReplicas: 1, maxReplicas: 9, metrics: [" UTILIZATION("cpu", 60) "]");
    Outcome yaml = shell_ok(ctx, "hpasim convert - --set setpoint=60%% < a.yaml");
    assert_yaml(ctx, yaml_document(ctx, yaml.out), expected);
    Outcome json = shell_ok(ctx, "hpasim convert a.yaml --set setpoint=0.6 --json");
    json_decref(parse_json(json.out));
    assert_yaml(ctx, yaml_document(ctx, json.out), expected);
}

static void several_come_out_as_a_list_that_is_equivalent_to_them(void **state)
{
    Context *ctx = *state;
    write_file("shop/kubernetes-prod.yaml",
               INSTANCE("main", FLAT) INSTANCE("canary", "setpoint: 0.5") "batch: {instances: 2}");
    Outcome list = shell_ok(ctx, "hpasim convert shop/*.yaml | tee list.yaml");
    assert_int_equal(node_count(node_get(yaml_document(ctx, list.out), "items")), 2);
    assert_contains(list.err, "batch has no HPA");
    assert_contains(shell_ok(ctx, "hpasim convert shop/*.yaml --vs list.yaml").out,
                    "Equivalent: 2 workloads");
}

static void an_older_version_says_what_it_loses(void **state)
{
    Context *ctx = *state;
    write_file(
        "a.yaml",
        hpa_text(ctx, "v2",
                 "maxReplicas: 9, behavior: {scaleUp: {tolerance: 0}}, metrics: [" UTILIZATION(
                     "memory", 60) "]"));
    Outcome outcome =
        shell_ok(ctx, "hpasim convert a.yaml --api-version autoscaling/v1 > old.yaml");
    assert_contains(outcome.err, "behavior.scaleUp.tolerance is lost");
    assert_contains(outcome.err, "no field for a target on memory");
    assert_contains(outcome.err, "no field for behavior");
    outcome = shell(ctx, "hpasim convert a.yaml --vs old.yaml --json");
    assert_status(outcome, 1);
    assert_yaml(ctx, node_at(yaml_document(ctx, outcome.out), "differences[0].field"),
                "behavior.scaleUp.tolerance");
    assert_null(node_at(yaml_document(ctx, outcome.out), "differences[1]"));
}

static void a_paasta_file_is_rewritten_whole_with_every_override(void **state)
{
    Context *ctx = *state;
    write_file("a.yaml", INSTANCE("main", FLAT) INSTANCE("canary", FLAT));
    Outcome outcome = shell_ok(ctx, "hpasim convert a.yaml --to paasta --set canary:setpoint=0.7");
    assert_yaml(ctx, yaml_document(ctx, outcome.out),
                INSTANCE("main", LISTED(0.4)) INSTANCE("canary", LISTED(0.7)));
}

static void each_side_can_be_read_in_its_own_era(void **state)
{
    write_file("a.yaml", INSTANCE("main", FLAT));
    Outcome outcome =
        shell(*state, "hpasim convert a.yaml --paasta legacy --vs a.yaml --vs-paasta 2024");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "autoscaler: PaaSTA's own loop -> an HPA");
    assert_lacks(outcome.out, "setpoint:");
}

static void two_folders_are_paired_through_renamed_files_and_differ_by_what_is_left(void **state)
{
    Context *ctx = *state;
    write_file("old/shop/kubernetes-prod.yaml", INSTANCE("main", FLAT));
    write_file("new/shop/eks-prod.yaml", INSTANCE("main", LISTED(0.4)));
    write_file("old/cart/kubernetes-prod.yaml", INSTANCE("main", LISTED(0.5)));
    write_file("new/cart/kubernetes-prod.yaml", INSTANCE("main", LISTED(0.5)));
    write_file("new/cart/deploy.yaml", "pipeline: [{step: itest}]\n");
    write_file("new/cart/smartstack.yaml", "main: {proxy_port: 20001}\n");
    write_file("new/.git/junk.yaml", "{{");
    write_file("old/web.yaml", hpa_text(ctx, "v1", "maxReplicas: 9"));
    write_file("new/web/hpa.yml", hpa_text(ctx, "v2", "maxReplicas: 9"));
    assert_contains(shell_ok(ctx, "hpasim convert old --vs new/").out, "Equivalent: 3 workloads");

    write_file("new/cart/kubernetes-prod.yaml",
               INSTANCE("main", LISTED(0.6)) INSTANCE("extra", LISTED(0.6)));
    Outcome outcome = shell(ctx, "hpasim convert old --vs new");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "main  old/cart/kubernetes-prod.yaml -> "
                                 "new/cart/kubernetes-prod.yaml\n  uwsgi.setpoint: 0.5 -> 0.6");
    assert_contains(outcome.out, "only the second side has it");
    assert_contains(outcome.out, "2 differences in 2 of 4 workloads");
}

static void in_a_folder_no_file_hides_another_and_requests_come_from_beside(void **state)
{
    Context *ctx = *state;
    write_file("old/a.yaml", hpa_text(ctx, "v2", "maxReplicas: 1"));
    write_file("old/b.yaml", hpa_text(ctx, "v2", "maxReplicas: 2"));
    write_file("old/pods.yaml", "{kind: Deployment, metadata: {name: web}, spec: {template: {spec: "
                                "{containers: [resources: {requests: {cpu: 1}}]}}}}");
    Outcome outcome =
        shell(ctx, "cp -r old new && sed -i 's/: 1}/: 3}/' new/* && hpasim convert old --vs new");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "maxReplicas: 1 -> 3");
    assert_contains(outcome.out, "cpu.request: 1 -> 3");
}

static void in_a_folder_a_limitrange_gives_the_requests_that_a_pod_leaves_out(void **state)
{
    Context *ctx = *state;
    write_file("old/hpa.yaml", hpa_text(ctx, "v2", "maxReplicas: 5"));
    write_file("old/pods.yaml", "{kind: Deployment, metadata: {name: web}, spec: {template: {spec: "
                                "{containers: [name: app]}}}}");
    write_file("old/range.yaml",
               "{apiVersion: v1, kind: LimitRange, metadata: {name: usual}, spec: "
               "{limits: [{type: Container, defaultRequest: {cpu: 1}}]}}");
    Outcome outcome = shell(
        ctx,
        "cp -r old new && sed -i 's/: 1}/: 3}/' new/range.yaml && hpasim convert old --vs new");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "cpu.request: 1 -> 3");
}

static void in_a_folder_each_environments_values_lie_on_the_charts(void **state)
{
    write_file("old/values.yaml",
               "autoscaling: {enabled: true, maxReplicas: 5, targetCPUUtilizationPercentage: 80}");
    write_file("old/prod.yaml", "autoscaling: {maxReplicas: 20}");
    Outcome outcome =
        shell(*state, "cp -r old new && sed -i s/20/30/ new/* && hpasim convert old --vs new");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "old/prod.yaml -> new/prod.yaml\n  maxReplicas: 20 -> 30");
}

static void misuse_and_bad_input_print_one_error_and_no_result(void **state)
{
    static const struct {
        const char *arguments, *message;
        int status;
    } CASES[] = {
        {"", "no file is named", 2},
        {"bad.yaml", "maxReplicas is 0", 1},
        {"a.yaml --vs bad.yaml", "maxReplicas is 0", 2},
        {"a.yaml --api-version v3", "use autoscaling/v1", 2},
        {"a.yaml --to paasta", "only a PaaSTA file", 2},
        {"a.yaml --vs a.yaml --to hpa", "drop --to", 2},
        {"a.yaml --set maxReplica=3", "did you mean \"maxReplicas\"?", 2},
        {"empty", "this folder holds no", 2},
        {"empty --vs empty", "neither side holds an autoscaler", 2},
    };
    Context *ctx = *state;
    write_file("a.yaml", hpa_text(ctx, "v2", "maxReplicas: 9"));
    write_file("bad.yaml", hpa_text(ctx, "v2", "maxReplicas: 0"));
    write_file("empty/README", "");
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        Outcome outcome = shell(ctx, "hpasim convert %s", CASES[i].arguments);
        assert_status(outcome, CASES[i].status);
        assert_contains(outcome.err, CASES[i].message);
        assert_string_equal(strchr(outcome.err, '\n'), "\n");
        assert_string_equal(outcome.out, "");
    }
}

/* Unstated, the threshold is 0.8 in 2024, which is 1.6 times this setpoint, and the setpoint in
 * 2026. */
static void a_default_alert_that_moves_with_a_migration_gets_a_warning(void **state)
{
    Context *ctx = *state;
    write_file("old.yaml",
               "main: {max_instances: 9, autoscaling: {metrics_provider: uwsgi, setpoint: 0.5}}");
    write_file("new.yaml", "main: {max_instances: 9, autoscaling: {metrics_providers: [{type: "
                           "uwsgi, setpoint: 0.5}]}}");
    Outcome outcome = shell(ctx, "hpasim convert old.yaml --vs new.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "fires at 1 times the target, where it fired at 1.6");
    assert_lacks(shell_ok(ctx, "hpasim convert new.yaml --vs new.yaml").err, "alert");
}

static void a_paasta_file_is_rewritten_in_its_own_text(void **state)
{
#define SERVICE(section)                                                                           \
    "# Owned by shop.\n_base: &base\n  env: {CONFIRM: y, REGION: n}\n  autoscaling:\n" section     \
    "main:\n  <<: *base\n  min_instances: 3  # one for each zone\n  max_instances: 40\ncanary: "   \
    "{instances: 1}\n"
    write_file("shop/kubernetes-prod.yaml",
               SERVICE("    metrics_provider: cpu\n    setpoint: 0.4  # measured\n"));
    assert_string_equal(
        shell(*state, "hpasim convert shop/kubernetes-prod.yaml --to paasta").out,
        SERVICE("    metrics_providers:\n      - type: cpu\n        setpoint: 0.4  # measured\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_paasta_file_is_rewritten_in_its_own_text),
        TEST(an_old_manifest_comes_out_as_v2_with_defaults_and_overrides),
        TEST(several_come_out_as_a_list_that_is_equivalent_to_them),
        TEST(an_older_version_says_what_it_loses),
        TEST(a_paasta_file_is_rewritten_whole_with_every_override),
        TEST(each_side_can_be_read_in_its_own_era),
        TEST(two_folders_are_paired_through_renamed_files_and_differ_by_what_is_left),
        TEST(in_a_folder_no_file_hides_another_and_requests_come_from_beside),
        TEST(in_a_folder_a_limitrange_gives_the_requests_that_a_pod_leaves_out),
        TEST(in_a_folder_each_environments_values_lie_on_the_charts),
        TEST(misuse_and_bad_input_print_one_error_and_no_result),
        TEST(a_default_alert_that_moves_with_a_migration_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
