/* The pod that a cluster really runs, and what the HPA measures against it. Each count is the cores
 * used over half of the pod's request, rounded up. */
#include "tests/support/samples.h"

#define APP "{name: server, resources: {requests: {cpu: 250m}}}"
#define ISTIO "labels: {sidecar.istio.io/inject: 'true'}"
#define NAMESPACE(metadata)                                                                        \
    "{apiVersion: v1, kind: Namespace, metadata: {name: shop, " metadata "}}"
#define RANGE(place, item)                                                                         \
    "{apiVersion: v1, kind: LimitRange, metadata: {name: r, namespace: " place "}, "               \
    "spec: {limits: [{type: Container, " item "}]}}"

typedef struct {
    const char *metadata, *spec, *beside;
    double replicas; /* 1, where the run starts, when the metric fails */
} Case;

static void write_case(Context *ctx, const Case *each)
{
    write_samples(ctx);
    write_file("cores.csv", "seconds,cpu\n0,4\n60,4\n");
    write_file("pod.yaml",
               arena_printf(&ctx->arena,
                            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, "
                            "namespace: shop}, spec: {template: {metadata: {%s}, spec: {%s}}}}\n"
                            "---\n%s\n",
                            each->metadata, each->spec, each->beside ? each->beside : ""));
}

static double replicas_with(Context *ctx, const char *options)
{
    return score_of_run(ctx, "peak_replicas",
                        arena_printf(&ctx->arena, "hpa.yaml pod.yaml cores.csv %s", options));
}

static void check_cases(Context *ctx, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_case(ctx, &cases[i]);
        double replicas = replicas_with(ctx, "");
        if (replicas != cases[i].replicas)
            fail_msg("case %zu: %g replicas, not %g", i, replicas, cases[i].replicas);
    }
}

static void an_injected_proxy_adds_its_request(void **state)
{
    static const Case CASES[] = {
        {"", "containers: [" APP "]", NULL, 32},
        {ISTIO, "containers: [" APP "]", NULL, 23},
        {ISTIO, "hostNetwork: true, containers: [" APP "]", NULL, 32},
        {ISTIO, "containers: [" APP ", {name: istio-proxy, resources: {requests: {cpu: 250m}}}]",
         NULL, 16},
        {ISTIO ", annotations: {sidecar.istio.io/proxyCPU: 150m}", "containers: [" APP "]", NULL,
         20},
        {ISTIO ", annotations: {sidecar.istio.io/proxyMemory: 256Mi}", "containers: [" APP "]",
         NULL, 1},
        {ISTIO, "containers: [" APP "]", NAMESPACE("labels: {istio-injection: disabled}"), 32},
        {"", "containers: [" APP "]", NAMESPACE("labels: {istio-injection: enabled}"), 23},
        {"annotations: {sidecar.istio.io/inject: 'false'}", "containers: [" APP "]",
         NAMESPACE("labels: {istio.io/rev: stable}"), 32},
        {ISTIO, "containers: [" APP ", {name: istio-proxy, image: auto}]", NULL, 23},
        {ISTIO ", annotations: {sidecar.istio.io/proxyCPU: 250m}",
         "containers: [" APP ", {name: istio-proxy, image: auto}]", NULL, 16},
        {"annotations: {linkerd.io/inject: enabled}", "containers: [" APP "]",
         NAMESPACE("annotations: {linkerd.io/inject: 'yes'}"), 32},
        {"annotations: {linkerd.io/inject: enabled}", "containers: [" APP "]", NULL, 1},
        {"annotations: {linkerd.io/inject: enabled}", "containers: [" APP "]",
         NAMESPACE("labels: {config.linkerd.io/admission-webhooks: disabled}"), 32},
        {ISTIO ", annotations: {linkerd.io/inject: enabled}", "containers: [" APP "]", NULL, 23},
        {"", "containers: [" APP "]",
         NAMESPACE("annotations: {linkerd.io/inject: enabled, "
                   "config.linkerd.io/proxy-cpu-request: 250m}"),
         16},
    };
    Context *ctx = *state;
    check_cases(ctx, CASES, LENGTH(CASES));
    write_case(ctx, &CASES[1]);
    shell_ok(ctx, "sed s/shop/kube-system/ pod.yaml >moved && mv moved pod.yaml");
    assert_near(replicas_with(ctx, ""), 32, 0);
}

static void a_limit_range_of_the_namespace_fills_in_what_is_missing(void **state)
{
    static const Case CASES[] = {
        {"", "containers: [" APP ", {name: logs}]", RANGE("other", "default: {cpu: 150m}"), 1},
        {"", "containers: [" APP ", {name: logs}]", RANGE("shop", "default: {memory: 1Gi}"), 1},
        {"", "containers: [" APP ", {name: logs}]", RANGE("shop", "max: {cpu: 750m}"), 8},
        {"", "containers: [" APP ", {name: logs, resources: {limits: {cpu: 250m}}}]",
         RANGE("shop", "defaultRequest: {cpu: 150m}"), 16},
        {"", "containers: [" APP ", {name: logs}]", RANGE("shop", "defaultRequest: {cpu: 150m}"),
         20},
    };
    Context *ctx = *state;
    check_cases(ctx, CASES, LENGTH(CASES));
    assert_lacks(shell_ok(ctx, "hpasim validate hpa.yaml pod.yaml 2>&1").out, "missing-request");
    write_case(ctx, &CASES[0]);
    assert_contains(shell(ctx, "hpasim validate hpa.yaml pod.yaml 2>&1").out, "missing-request");
}

static void a_request_for_the_whole_pod_replaces_the_containers(void **state)
{
    static const Case CASES[] = {
        {"", "resources: {requests: {cpu: 1}}, containers: [" APP "]", NULL, 8},
        {"", "resources: {requests: {cpu: 1}}, containers: [{name: server}]", NULL, 8},
        {"", "resources: {requests: {memory: 1Gi}}, containers: [" APP ", {name: logs}]", NULL, 32},
    };
    Context *ctx = *state;
    check_cases(ctx, CASES, LENGTH(CASES));
    write_case(ctx, &CASES[0]);
    assert_near(replicas_with(ctx, "--kubernetes 1.33"), 32, 0);
    assert_lacks(shell_ok(ctx, "hpasim validate hpa.yaml pod.yaml 2>&1").out, "other containers");
}

/* Under the other container's limit of 100m, no pod could read 50% and the HPA would never act. */
static void the_application_does_the_work_wherever_it_is_listed(void **state)
{
    static const Case CASES[] = {
        {"", "containers: [{name: istio-proxy, resources: {limits: {cpu: 100m}}}, " APP "]", NULL,
         23},
        {"", "containers: [{name: helper, resources: {limits: {cpu: 100m}}}, " APP "]", NULL, 23},
    };
    Context *ctx = *state;
    check_cases(ctx, CASES, LENGTH(CASES));
    assert_near(replicas_with(ctx, "--set resources.requests.cpu=400m"), 16, 0);
    assert_near(replicas_with(ctx, "--set resources.requests.cpu=90m"), 43, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_injected_proxy_adds_its_request),
        TEST(a_limit_range_of_the_namespace_fills_in_what_is_missing),
        TEST(a_request_for_the_whole_pod_replaces_the_containers),
        TEST(the_application_does_the_work_wherever_it_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
