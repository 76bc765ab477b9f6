/* Folders, charts, and the files that are not quite manifests. */
#include "tests/support/repository.h"

#define HPA                                                                                        \
    "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: shop}\nspec:\n  " \
    "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}\n"

static void assert_hpa(Context *ctx, const char *arguments, double least, double most,
                       double target)
{
    Outcome outcome = shell(ctx, "hpasim convert %s --json", arguments);
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "spec.minReplicas"), least, 0);
    assert_near(json_number_in(outcome.out, "spec.maxReplicas"), most, 0);
    assert_near(json_number_in(outcome.out, "spec.metrics.0.resource.target.averageUtilization"),
                target, 0);
}

static void a_kustomize_folder_is_rendered_however_it_is_named(void **state)
{
    static const char *const NAMES[] = {
        "prod",
        "prod/kustomization.yaml",
        "prod/patches/hpa.yaml",
        "base/hpa.yaml prod/patches/hpa.yaml",
        "prod/patches/hpa.yaml base/*.yaml prod/",
    };
    write_kustomize_folders(*state);
    for (size_t i = 0; i < LENGTH(NAMES); i++)
        assert_hpa(*state, NAMES[i], 4, 24, 45);
    assert_hpa(*state, "base/hpa.yaml", 1, 8, 45);
}

static void kubectl_stands_in_for_kustomize_and_a_missing_tool_is_named(void **state)
{
    Context *ctx = *state;
    write_kustomize_folders(ctx);
    write_chart(ctx);
    shell_ok(ctx, "mkdir bin && ln -s $(command -v hpasim) bin");
    assert_refused(ctx, "PATH=bin hpasim convert prod",
                   "neither kustomize nor kubectl is on the PATH");
    assert_refused(ctx, "PATH=bin hpasim convert chart prod.yaml",
                   "`helm template shop chart -f prod.yaml`");
    write_file("bin/kubectl", "#!/bin/sh\necho \"Error: asked to $*\" >&2; exit 1\n");
    assert_refused(ctx, "chmod +x bin/kubectl; PATH=bin hpasim convert prod",
                   "fails: asked to kustomize prod;");
}

static void a_chart_is_rendered_with_the_values_beside_it(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    write_file("$(more) values.yaml", "hpa: {cpu: 55}\n");
    assert_hpa(ctx, "chart prod.yaml", 1, 30, 70);
    assert_hpa(ctx, "prod.yaml chart '$(more) values.yaml'", 1, 30, 55);
    write_file("s.yaml", "workloads: [{manifests: [chart]}]\n");
    assert_hpa(ctx, "s.yaml prod.yaml", 1, 30, 70);
    write_file("chart/templates/bad.yaml", "{{ required \"set a tier\" .Values.tier }}\n");
    assert_refused(ctx, "hpasim convert chart", "set a tier");
}

static void validate_checks_each_version_in_a_folder_and_a_run_asks_which(void **state)
{
    Context *ctx = *state;
    write_kustomize_folders(ctx);
    write_file("plain/a/hpa.yml", HPA "  maxReplicas: 5\n");
    write_file("plain/b/hpa.yml", HPA "  minReplicas: 9\n  maxReplicas: 3\n");
    write_file("plain/ci.yaml", "jobs: {}\n");
    write_file("plain/values.yaml", "hpa: {maxReplicas: 3}\n");
    write_file("plain/.hidden/broken.yaml", "{");
    Outcome outcome = shell(ctx, "hpasim validate .");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "plain/b/hpa.yml:6: error");
    assert_contains(outcome.out, "plain/values.yaml:1: warning: this file has scaling settings");
    assert_contains(outcome.out, "3 valid autoscalers");
    assert_contains(shell(ctx, "hpasim convert plain").err, "here and in plain/a/hpa.yml");
    assert_hpa(ctx, "plain/a", 1, 5, 80);
    assert_refused(ctx, "mkdir empty; hpasim convert empty", "this folder holds no .yaml");
}

static void what_scales_and_is_not_checked_is_named_and_fails_strict(void **state)
{
    static const char *const CASES[][2] = {
        {"{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, metadata: {name: a}}", "ScaledJob a"},
        {"{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: a}}", "Service a"},
        {"{apiVersion: x/v1, kind: Widget, metadata: {name: a}, spec: {pool: {maxReplicas: 3}}}",
         "Widget a has scaling settings"},
        {"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", "name its folder"},
    };
    Context *ctx = *state;
    write_file("hpa.yaml", HPA "  minReplicas: 3\n  maxReplicas: 5\n");
    write_file("service.yaml", "{apiVersion: v1, kind: Service, metadata: {name: a}}");
    assert_status(shell(ctx, "hpasim validate --strict hpa.yaml service.yaml"), 0);
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("other.yaml", CASES[i][0]);
        Outcome outcome = shell(ctx, "hpasim validate --strict hpa.yaml other.yaml");
        assert_status(outcome, 1);
        assert_contains(outcome.out, CASES[i][1]);
        assert_status(shell(ctx, "hpasim validate hpa.yaml other.yaml"), 0);
        assert_contains(shell(ctx, "hpasim convert other.yaml").err, CASES[i][1]);
    }
    Outcome outcome = shell(ctx, "hpasim validate --strict service.yaml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "nothing was checked");
}

static void inline_values_are_judged_and_doubtful_ones_are_not_checked(void **state)
{
    Context *ctx = *state;
    write_file(
        "release.yaml",
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop}\n"
        "spec:\n  values:\n    autoscaling: {enabled: true, minReplicas: 9, maxReplicas: 3}\n");
    Outcome outcome = shell(ctx, "hpasim validate release.yaml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "release.yaml:6: error: minReplicas, 9, is above maxReplicas, 3");

    write_samples(ctx);
    write_file("values.yaml", "replicaCount: 2\nhpa: {enabled: true, maxReplicas: 7, cpu: 70}\n");
    assert_refused(ctx, "hpasim run values.yaml load.csv --capacity 100",
                   "only the chart can tell");
    assert_refused(ctx, "hpasim convert values.yaml", "only the chart can tell");
    outcome = shell(ctx, "hpasim validate --strict values.yaml");
    assert_status(outcome, 1);
    assert_contains(outcome.out, "[not-checked]");
}

static void a_misspelt_kind_is_named(void **state)
{
    static const char *const CASES[][3] = {
        {"karpenter.sh/v1", "Nodepool", "did you mean \"NodePool\"?"},
        {"policy/v1", "PodDisruptionBuget", "did you mean \"PodDisruptionBudget\"?"},
        {"v1", "LimitRanges", "did you mean \"LimitRange\"?"},
        {"karpenter.sh/v1", "NodeClaim"},
        {"example.com/v1", "Rollouts"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("other.yaml",
                   arena_printf(&ctx->arena, "apiVersion: %s\nkind: %s\nmetadata: {name: a}\n",
                                CASES[i][0], CASES[i][1]));
        write_file("hpa.yaml", HPA "  minReplicas: 2\n  maxReplicas: 5\n");
        Outcome outcome = shell(ctx, "hpasim validate --strict hpa.yaml other.yaml");
        assert_status(outcome, CASES[i][2] ? 1 : 0);
        assert_contains(outcome.out, CASES[i][2] ? CASES[i][2] : "0 warnings");
    }
}

static void a_placeholder_takes_its_default_or_is_named(void **state)
{
    static const char *const UNFILLED[] = {"${LOW}", "$LOW", "$(LOW)", "'{{ low }}'", "__LOW__"};
    Context *ctx = *state;
    write_file("hpa.yaml", HPA "  minReplicas: ${LOW:=2}\n  maxReplicas: ${HIGH:-12}\n");
    assert_hpa(ctx, "hpa.yaml", 2, 12, 80);
    for (size_t i = 0; i < LENGTH(UNFILLED); i++) {
        write_file(
            "hpa.yaml",
            arena_printf(&ctx->arena, HPA "  maxReplicas: 5\n  minReplicas: %s\n", UNFILLED[i]));
        assert_refused(ctx, "hpasim validate hpa.yaml",
                       "hpa.yaml:7: error: minReplicas is the placeholder");
        assert_refused(ctx, "hpasim convert hpa.yaml", "envsubst");
        assert_hpa(ctx, "hpa.yaml --set minReplicas=3", 3, 5, 80);
    }
    write_file("hpa.yaml", "spec: {minReplicas: ${LOW}}\n");
    assert_refused(ctx, "hpasim validate hpa.yaml", "a placeholder such as ${VAR}");
}

static void what_kubectl_prints_for_people_is_named(void **state)
{
    write_file("describe.txt",
               "Name:                shop\nMetrics:             ( current / target )\n"
               "  resource cpu on pods  (as a percentage of request):  35% (70m) / 55%\n");
    assert_refused(*state, "hpasim validate describe.txt", "`kubectl describe`");
    write_file("get.txt", "NAME   REFERENCE         TARGETS        MINPODS\nshop   Deployment/shop "
                          "  cpu: 35%/55%   3\n");
    assert_refused(*state, "hpasim validate get.txt", "add -o yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_kustomize_folder_is_rendered_however_it_is_named),
        TEST(kubectl_stands_in_for_kustomize_and_a_missing_tool_is_named),
        TEST(a_chart_is_rendered_with_the_values_beside_it),
        TEST(validate_checks_each_version_in_a_folder_and_a_run_asks_which),
        TEST(what_scales_and_is_not_checked_is_named_and_fails_strict),
        TEST(inline_values_are_judged_and_doubtful_ones_are_not_checked),
        TEST(a_misspelt_kind_is_named),
        TEST(a_placeholder_takes_its_default_or_is_named),
        TEST(what_kubectl_prints_for_people_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
