/* The kubectl lines for objects from a cluster, and what is saved of those objects. */
#include "sim/base/text.h"
#include "sim/input/document/write.h"
#include "sim/input/live/kubectl.h"
#include "tests/support/documents.h"
#include "tests/support/patches.h"

static void a_dump_gets_lines_that_kubectl_takes(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "kubectl");
    write_file("hpa.yaml", SHOP_HPA("name: shop, namespace: a, uid: x"));
    write_file(
        "pods.yaml",
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: shop, uid: y1}\nspec: {template: "
        "{spec: {containers: [{name: app, image: i}, {name: envoy, image: e}]}}}");
    Inputs inputs =
        inputs_edited(ctx, "hpa.yaml pods.yaml", "maxReplicas=9 resources.requests.cpu=1");
    Patch patch = patch_of(ctx, &inputs);
    assert_int_equal(patch.commands.count, 2);
    assert_string_equal(patch.commands.items[0],
                        "kubectl patch horizontalpodautoscaler.v1.autoscaling/shop --namespace=a "
                        "--type=merge --patch '{\"spec\": {\"maxReplicas\": 9}}'");
    const char *options =
        text_after(patch.commands.items[1], "kubectl patch deployment.v1.apps/shop");
    Outcome outcome = shell(ctx, "kubectl patch --local -f pods.yaml -o yaml %s", options);
    assert_status(outcome, 0);
    assert_yaml(
        ctx, node_at(yaml_document(ctx, outcome.out), "spec.template.spec.containers"),
        "[{name: app, image: i, resources: {requests: {cpu: 1}}}, {name: envoy, image: e}]");
}

static void only_the_annotations_that_a_simulation_reads_are_saved(void **state)
{
    Context *ctx = *state;
    const Node *object = yaml_document(
        ctx, "{kind: Deployment, metadata: {annotations: {kapp.k14s.io/original: hunter2}}, spec: "
             "{template: {metadata: {annotations: {ad.datadoghq.com/db.instances: hunter2, "
             "sidecar.istio.io/proxyCPU: 250m}}}}}");
    const char *saved = node_to_yaml(&ctx->arena, object_without_secrets(&ctx->arena, object));
    assert_lacks(saved, "hunter2");
    assert_contains(saved, "sidecar.istio.io/proxyCPU: 250m");
}

static void a_triggers_secrets_are_neither_saved_nor_patched(void **state)
{
    Context *ctx = *state;
    const Node *object = yaml_document(
        ctx,
        "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: w, uid: x}, spec: "
        "{scaleTargetRef: {name: w}, triggers: [{type: rabbitmq, metadata: {queueLength: '20', "
        "host: 'amqp://me:hunter2@mq/a', password: hunter2}}]}}");
    const char *saved = node_to_yaml(&ctx->arena, object_without_secrets(&ctx->arena, object));
    assert_lacks(saved, "hunter2");
    assert_contains(saved, "amqp://***@mq/a");
    write_file("cluster.yaml", saved);
    Inputs inputs = inputs_edited(ctx, "cluster.yaml", "setpoint=30");
    assert_string_equal(
        patch_of(ctx, &inputs).commands.items[0],
        "kubectl patch scaledobject.v1alpha1.keda.sh/w --type=json --patch '[{\"op\": \"replace\", "
        "\"path\": \"/spec/triggers/0/metadata/queueLength\", \"value\": \"30\"}]'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_dump_gets_lines_that_kubectl_takes),
        TEST(only_the_annotations_that_a_simulation_reads_are_saved),
        TEST(a_triggers_secrets_are_neither_saved_nor_patched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
