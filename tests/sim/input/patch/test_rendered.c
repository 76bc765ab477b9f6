/* Patches of what kustomize or helm renders. */
#include "tests/support/documents.h"
#include "tests/support/patches.h"
#include "tests/support/repository.h"

static void an_overlay_gets_the_change_and_its_base_stays(void **state)
{
    Context *ctx = *state;
    write_kustomize_folders(ctx);
    const char *base = shell(ctx, "cat base/*").out;
    assert_patched(ctx, "prod", "minReplicas=6 setpoint=60% resources.requests.cpu=150m");
    assert_contains(read_file(ctx, "prod/patches/hpa.yaml"),
                    "minReplicas: 6  # one for each zone\n");
    assert_yaml(
        ctx,
        node_get(yaml_document(ctx, read_file(ctx, "prod/patch-shop-deployment.yaml")), "spec"),
        "template: {spec: {containers: [{name: app, resources: {requests: {cpu: 150m}}}]}}");
    assert_patched(ctx, "staging", WINDOW "=60");
    assert_int_equal(assert_patched(ctx, "staging", WINDOW "=90").files.count, 1);
    assert_string_equal(
        read_file(ctx, "staging/kustomization.yaml"),
        "# Like the base\nresources: [../base]\npatches:\n  - path: patch-shop-hpa.yaml\n"
        "    target:\n      kind: HorizontalPodAutoscaler\n      name: shop\n");
    assert_string_equal(shell(ctx, "cat base/*").out, base);
    assert_string_equal(assert_patched(ctx, "base", "maxReplicas=9").files.items[0].path,
                        "base/hpa.yaml");
}

static void an_overlay_that_overrules_its_patch_gets_a_later_one_or_none(void **state)
{
#define OPERATION                                                                                  \
    "target: {kind: HorizontalPodAutoscaler, name: shop}, patch: '- {op: add, path: "              \
    "/spec/maxReplicas, value: 7}'"
    Context *ctx = *state;
    require_program(ctx, "kustomize");
    write_file("a/hpa.yaml", SHOP_HPA("name: shop"));
    write_file("a/kustomization.yaml", "resources: [hpa.yaml]\npatches: [{" OPERATION "}]\n");
    assert_patched(ctx, "a", "maxReplicas=20 " WINDOW "=60");
    assert_string_equal(read_file(ctx, "a/hpa.yaml"), SHOP_HPA("name: shop"));
    write_file("a/kustomization.yaml",
               "resources: [hpa.yaml]\npatchesJson6902: [{" OPERATION "}]\n");
    assert_left_out(ctx, "a", "maxReplicas=20", "the overlay does not render it");
}

static void a_patch_written_in_the_kustomization_changes_there(void **state)
{
#define INLINE(patch)                                                                              \
    "resources: [../base]\npatches:\n  - target: {kind: HorizontalPodAutoscaler}\n    patch: "     \
    "|-\n" patch
#define OPERATIONS(most)                                                                           \
    "      # The quota\n      - op: replace\n        path: /spec/maxReplicas\n        "            \
    "value: " most "\n"
#define MERGE(most)                                                                                \
    "      kind: HorizontalPodAutoscaler\n      metadata: {name: any}\n      spec:\n        "      \
    "maxReplicas: " most "\n"
    Context *ctx = *state;
    require_program(ctx, "kustomize");
    write_file("base/hpa.yaml", SHOP_HPA("name: shop"));
    write_file("base/kustomization.yaml", "resources: [hpa.yaml]\n");
    write_file("a/kustomization.yaml", INLINE(OPERATIONS("7")));
    assert_patched(ctx, "a", "maxReplicas=20 minReplicas=2");
    assert_string_equal(
        read_file(ctx, "a/kustomization.yaml"),
        INLINE(OPERATIONS(
            "20") "      - op: add\n        path: /spec/minReplicas\n        value: 2\n"));
    write_file("a/kustomization.yaml", INLINE(MERGE("7")));
    assert_patched(ctx, "a", "maxReplicas=20");
    assert_string_equal(read_file(ctx, "a/kustomization.yaml"), INLINE(MERGE("20")));
}

static void a_chart_gets_the_values_that_render_the_change(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    assert_patched(ctx, "chart prod.yaml",
                   "minReplicas=3 maxReplicas=25 setpoint=55% resources.requests.cpu=150m");
    assert_string_equal(
        read_file(ctx, "prod.yaml"),
        "# Production\nhpa:\n  enabled: true\n  most: 25  # the quota\n  least: 3\n  cpu: 55\n"
        "resources:\n  requests:\n    cpu: 150m\n");
    assert_left_out(ctx, "chart prod.yaml", "minReplicas=4 " WINDOW "=60",
                    "makes the chart render spec.behavior");
    Inputs inputs = inputs_of(ctx, "chart prod.yaml");
    assert_non_null(patch_obstacle(ctx, &inputs, WINDOW, node_integer(&ctx->arena, NOWHERE, 60)));
    assert_null(patch_obstacle(ctx, &inputs, "minReplicas", node_integer(&ctx->arena, NOWHERE, 5)));
}

static void a_value_that_also_sizes_a_fixed_workload_stays(void **state)
{
#define SIZED(name)                                                                                \
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " name "}, "                         \
    "spec: {replicas: {{ .Values.hpa.least }} }}\n"
    Context *ctx = *state;
    write_chart(ctx);
    write_file("chart/templates/deployment.yaml", SIZED("shop"));
    Inputs inputs = inputs_edited(ctx, "chart prod.yaml", "minReplicas=3");
    assert_contains(patch_of(ctx, &inputs).diff, "\n+  least: 3\n");
    write_file("chart/templates/database.yaml", SIZED("database"));
    assert_left_out(ctx, "chart prod.yaml", "minReplicas=3", "and changes nothing else");
}

static void a_placeholder_in_a_charts_values_is_no_obstacle(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    write_file("more.yaml", "workers: ${WORKERS:=4}\n");
    assert_patched(ctx, "chart prod.yaml more.yaml", "setpoint=55%");
    assert_string_equal(read_file(ctx, "more.yaml"), "workers: ${WORKERS:=4}\nhpa:\n  cpu: 55\n");
}

static void a_value_that_only_a_packed_subchart_states_is_found(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    write_file("all/Chart.yaml", "{apiVersion: v2, name: all, version: 1.0.0, dependencies: "
                                 "[{name: store-2, alias: shop, version: 1.0.0}]}\n");
    shell_ok(ctx, "sed -i s/shop/store-2/ chart/Chart.yaml && helm package chart -d all/charts");
    write_file("prod.yaml", "shop:\n  hpa: {enabled: true}\n");
    assert_patched(ctx, "all prod.yaml", "setpoint=55% resources.requests.cpu=150m");
    assert_yaml(ctx, yaml_document(ctx, read_file(ctx, "prod.yaml")),
                "shop: {hpa: {enabled: true, cpu: 55}, resources: {requests: {cpu: 150m}}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_overlay_gets_the_change_and_its_base_stays),
        TEST(an_overlay_that_overrules_its_patch_gets_a_later_one_or_none),
        TEST(a_patch_written_in_the_kustomization_changes_there),
        TEST(a_chart_gets_the_values_that_render_the_change),
        TEST(a_value_that_also_sizes_a_fixed_workload_stays),
        TEST(a_placeholder_in_a_charts_values_is_no_obstacle),
        TEST(a_value_that_only_a_packed_subchart_states_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
