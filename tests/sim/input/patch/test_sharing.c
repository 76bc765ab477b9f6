/* A change reaches its own workload, and no other that shares a document or a file with it. */
#include "tests/support/patches.h"
#include "tests/support/repository.h"

#define BLOCK "{enabled: true, maxReplicas: 9, targetCPUUtilizationPercentage: 80}"

/* s.yaml, with the workloads a, b and c. */
static void write_scenario(Context *ctx, const char *a, const char *b, const char *c)
{
    write_file("s.yaml", arena_printf(&ctx->arena,
                                      "workloads: [{name: a, manifests: [%s]}, "
                                      "{name: b, manifests: [%s]}, {name: c, manifests: [%s]}]",
                                      a, b, c));
}

static void paasta_instances_that_share_an_anchor_change_apart(void **state)
{
#define BASE                                                                                       \
    "# Ours\n_base: &base\n  env: {CONFIRM: y}\n  max_instances: 9\n  autoscaling: "               \
    "{metrics_providers: [{type: cpu, setpoint: 0.4}]}\n"
    write_file("shop/kubernetes-prod.yaml",
               BASE "main:\n  <<: *base\n  min_instances: 3  # zones\ncanary: {<<: *base}\n");
    assert_patched(*state, "shop/kubernetes-prod.yaml", "main:minReplicas=4 canary:maxReplicas=2");
    assert_string_equal(
        read_file(*state, "shop/kubernetes-prod.yaml"), BASE
        "main:\n  <<: *base\n  min_instances: 4  # zones\ncanary: {<<: *base, max_instances: 2}\n");
}

static void an_hpa_that_keda_owns_is_left_alone(void **state)
{
    write_file("hpa.yaml", SHOP_HPA("name: keda-hpa-shop, uid: x, "
                                    "ownerReferences: [{kind: ScaledObject, name: shop}]"));
    assert_left_out(*state, "hpa.yaml", "maxReplicas=9", "belongs to the ScaledObject shop");
}

static void a_shared_autoscaler_changes_for_all_or_for_none(void **state)
{
    Context *ctx = *state;
    write_file("hpa.yaml", SHOP_HPA("name: shop"));
    assert_status(shell(ctx, "ln -s hpa.yaml link.yaml"), 0);
    write_scenario(ctx, "hpa.yaml", "./hpa.yaml", "link.yaml");
    assert_left_out(ctx, "s.yaml", "a:maxReplicas=9", "a and b share this document");
    assert_left_out(ctx, "s.yaml", "a:maxReplicas=9 b:maxReplicas=9", "a and c share");
    assert_patched(ctx, "s.yaml", "maxReplicas=9");
}

static void a_shared_deployment_changes_for_all_or_for_none(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, "cp hpa.yaml b.yaml"), 0);
    write_scenario(ctx, "hpa.yaml, deployment.yaml", "b.yaml, deployment.yaml", "web.yaml");
    assert_left_out(ctx, "s.yaml", "a:setpoint=60% a:resources.requests.cpu=250m", "a and b share");
    assert_patched(ctx, "s.yaml", "resources.requests.cpu=250m");
}

/* a's Deployment is also c's, so a is left out, and b's target would then reach it alone. */
static void a_workload_that_is_left_out_keeps_what_it_shares(void **state)
{
    Context *ctx = *state;
    write_samples(ctx);
    assert_status(shell(ctx, "cp hpa.yaml c.yaml"), 0);
    write_scenario(ctx, "hpa.yaml, deployment.yaml", "hpa.yaml", "c.yaml, deployment.yaml");
    assert_left_out(ctx, "s.yaml", "a:setpoint=60% b:setpoint=60% a:resources.requests.cpu=250m",
                    "the change to b is left out");
}

static void values_that_lie_under_those_of_another_workload_stay(void **state)
{
    Context *ctx = *state;
    write_file("values.yaml", "autoscaling: " BLOCK "\n");
    write_file("eu.yaml", "autoscaling: {maxReplicas: 20}\n");
    write_file("us.yaml", "autoscaling: {maxReplicas: 30}\n");
    write_scenario(ctx, "values.yaml", "values.yaml, eu.yaml", "values.yaml, us.yaml");
    assert_left_out(ctx, "s.yaml", "a:setpoint=60%", "values.yaml also serves b");
    assert_patched(ctx, "s.yaml", "b:setpoint=60% c:setpoint=70%");
}

static void the_defaults_of_a_chart_that_another_workload_uses_stay(void **state)
{
    Context *ctx = *state;
    write_chart(ctx);
    assert_status(shell(ctx, "sed -i s/false/true/ chart/values.yaml"), 0);
    write_scenario(ctx, "chart", "chart, prod.yaml", "chart, prod.yaml");
    assert_left_out(ctx, "s.yaml", "a:setpoint=60%", "chart/values.yaml also serves b");
}

static void the_base_of_another_workloads_overlay_stays(void **state)
{
    Context *ctx = *state;
    write_kustomize_folders(ctx);
    write_scenario(ctx, "base", "staging", "./staging/");
    assert_left_out(ctx, "s.yaml", "a:setpoint=60%", "base/hpa.yaml also serves b");
    assert_int_equal(assert_patched(ctx, "s.yaml", "b:maxReplicas=9 c:maxReplicas=9").files.count,
                     2);
}

static void components_in_one_text_or_list_of_an_application_all_change(void **state)
{
    static const char *const SPECS[] = {
        "source: {helm: {values: '{api: {autoscaling: " BLOCK "}, web: {autoscaling: " BLOCK
        "}}'}}",
        "sources: [{helm: {valuesObject: {api: {autoscaling: " BLOCK "}, "
        "web: {autoscaling: " BLOCK "}}}}]",
        "source: {helm: {valuesObject: {api: {autoscaling: " BLOCK "}, "
        "web: {autoscaling: " BLOCK "}}, parameters: ["
        "{name: api.autoscaling.maxReplicas, value: '7'}, "
        "{name: web.autoscaling.maxReplicas, value: '8'}]}}",
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(SPECS); i++) {
        write_file("app.yaml", arena_printf(&ctx->arena,
                                            "{apiVersion: argoproj.io/v1alpha1, kind: Application, "
                                            "metadata: {name: shop}, spec: {%s}}\n",
                                            SPECS[i]));
        assert_patched(ctx, "app.yaml", "shop-api:maxReplicas=20 shop-web:maxReplicas=30");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(paasta_instances_that_share_an_anchor_change_apart),
        TEST(an_hpa_that_keda_owns_is_left_alone),
        TEST(a_shared_autoscaler_changes_for_all_or_for_none),
        TEST(a_shared_deployment_changes_for_all_or_for_none),
        TEST(a_workload_that_is_left_out_keeps_what_it_shares),
        TEST(values_that_lie_under_those_of_another_workload_stay),
        TEST(the_defaults_of_a_chart_that_another_workload_uses_stay),
        TEST(the_base_of_another_workloads_overlay_stays),
        TEST(components_in_one_text_or_list_of_an_application_all_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
