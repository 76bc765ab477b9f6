#include "sim/input/kubernetes/pod.h"
#include "tests/support/documents.h"

static PodTemplate read_pod(Context *ctx, const char *spec)
{
    PodTemplate pod;
    const Node *template = yaml_document(ctx, arena_printf(&ctx->arena, "spec: {%s}", spec));
    assert_true(pod_template_read(ctx, template, &pod));
    return pod;
}

static void a_limit_alone_is_the_request_too(void **state)
{
    PodTemplate pod = read_pod(*state, "containers: [{name: a, resources: {limits: {cpu: 2}}}]");
    assert_int_equal(pod.containers[0].cpu_request, 2000);
    assert_int_equal(pod.containers[0].memory_request, NO_QUANTITY);
    assert_false(pod.has_probes);
}

static void sidecars_run_with_the_pod_and_init_steps_count_only_at_their_peak(void **state)
{
    PodTemplate pod = read_pod(
        *state,
        "overhead: {cpu: 10m}, initContainers: ["
        "{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m, memory: 1}}},"
        "{name: migrate, resources: {requests: {cpu: 2, memory: 2}}}],"
        "containers: [{name: app, resources: {requests: {cpu: 500m, memory: 8}}}]");
    assert_int_equal(pod.container_count, 2);
    assert_string_equal(pod.containers[1].name, "proxy");
    assert_int_equal(pod.scheduled_cpu, 100 + 2000 + 10);
    assert_int_equal(pod.scheduled_memory, 1000 + 8000);
}

static void the_slowest_container_sets_the_probe_delay_after_the_sidecars_start(void **state)
{
    PodTemplate pod = read_pod(
        *state,
        "initContainers: [{restartPolicy: Always, startupProbe: {initialDelaySeconds: 3}}],"
        "containers: [{readinessProbe: {initialDelaySeconds: 25}},"
        "{startupProbe: {initialDelaySeconds: 20},"
        " readinessProbe: {initialDelaySeconds: 5, periodSeconds: 4, successThreshold: 3}}]");
    assert_true(pod.has_probes);
    assert_int_equal(pod.probe_delay, 3 + 20 + 2 * 4);
}

static void requests_for_the_whole_pod_are_scheduled(void **state)
{
    PodTemplate pod = read_pod(*state, "resources: {requests: {cpu: 3}}, containers: [{name: a}]");
    assert_int_equal(pod.scheduled_cpu, 3000);
}

static void resources_that_the_server_would_refuse_are_errors(void **state)
{
    static const char *const CASES[][2] = {
        {"{requests: {cpu: 2}, limits: {cpu: 1}}", "the cpu request, 2, is above its limit, 1"},
        {"{requests: {memory: 1GB}}", "memory is \"1GB\"; give a quantity"},
        {"{requests: {cpus: 1}}", "no resource \"cpus\"; did you mean \"cpu\"?"},
        {"{limits: {a.io/gpu: 1, hugepages-2Mi: 4Mi, ephemeral-storage: 1Gi, memroy: 1Gi}}",
         "no resource \"memroy\""},
        {"{request: {cpu: 1}}", "did you mean \"requests\"?"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *text =
            arena_printf(&ctx->arena, "spec: {containers: [resources: %s]}", CASES[i][0]);
        assert_false(pod_template_read(ctx, yaml_document(ctx, text), &(PodTemplate){0}));
        assert_contains(diagnostics_text(ctx), CASES[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_limit_alone_is_the_request_too),
        TEST(sidecars_run_with_the_pod_and_init_steps_count_only_at_their_peak),
        TEST(the_slowest_container_sets_the_probe_delay_after_the_sidecars_start),
        TEST(requests_for_the_whole_pod_are_scheduled),
        TEST(resources_that_the_server_would_refuse_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
