#include "sim/input/equivalence/difference.h"
#include "tests/support/documents.h"
#include "tests/support/manifests.h"

#define PODS(value) "{type: Pods, value: " #value ", periodSeconds: 60}"
#define PERCENT "{type: Percent, value: 10, periodSeconds: 60}"
#define DOWN(rules) "behavior: {scaleDown: {" rules "}}"
#define KEDA(spec, triggers)                                                                       \
    "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: a}, spec: "               \
    "{scaleTargetRef: {name: a}, " spec ", triggers: [" triggers "]}}"
#define REDIS(metadata) "{type: redis, metadata: {" metadata "}}"
#define CRON(start)                                                                                \
    "{type: cron, metadata: {timezone: UTC, start: '" start                                        \
    "', end: 0 18 * * *, desiredReplicas: '5'}}"
#define SCALED "enabled: true, maxReplicas: 100, targetCPUUtilizationPercentage: 80"
#define PAASTA(section) "main: {min_instances: 1, max_instances: 9, autoscaling: {" section "}}"

static Config config_of(Context *ctx, const char *text)
{
    Config config = {.source = source_of_text(ctx, text), .place = ""};
    config.translation = translation_of(ctx, &config.source);
    config.template = node_at(config.translation.target, "spec.template");
    return config;
}

static Differences between(Context *ctx, const char *first, const char *second)
{
    Config a = config_of(ctx, first), b = config_of(ctx, second);
    Differences differences = configs_differences(ctx, (ConfigPair){&a, &b});
    assert_int_equal(configs_differences(ctx, (ConfigPair){&b, &a}).count, differences.count);
    return differences;
}

/* Each difference as "FIELD: A > B; ". */
static const char *outline(Context *ctx, const char *first, const char *second)
{
    Differences differences = between(ctx, first, second);
    const char *text = "";
    for (size_t i = 0; i < differences.count; i++) {
        Difference found = differences.items[i];
        text = arena_printf(&ctx->arena, "%s%s: %s > %s; ", text, found.field,
                            found.a ? found.a : "-", found.b ? found.b : "-");
    }
    return text;
}

static const char *hpa(Context *ctx, const char *fields)
{
    return hpa_text(ctx, "v2", arena_printf(&ctx->arena, "maxReplicas: 9, %s", fields));
}

static void spelling_order_and_defaults_make_no_difference(void **state)
{
    static const char *const CASES[][2] = {
        {"", "minReplicas: 1, metrics: [" UTILIZATION("cpu", 80) "]"},
        {"metrics: [" UTILIZATION("cpu", 5) "," EXTERNAL("{name: q}", 0.5) "]",
         "metrics: [" EXTERNAL("{name: q, selector: {}}", 500m) "," UTILIZATION("cpu", 5) "]"},
        {DOWN("policies: [" PODS(1) "," PERCENT "]"),
         DOWN("policies: [" PERCENT "," PODS(1) "," PERCENT "]")},
        {DOWN(""), DOWN("stabilizationWindowSeconds: 300, tolerance: 0.1, selectPolicy: Min")},
        {DOWN("selectPolicy: Disabled"), DOWN("selectPolicy: Disabled, policies: [" PODS(1) "]")},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(outline(ctx, hpa(ctx, CASES[i][0]), hpa(ctx, CASES[i][1])), "");
}

static void each_change_to_an_hpa_is_one_difference_with_its_effect(void **state)
{
    static const char *const CASES[][4] = {
        {"", "behavior: {}", "behavior: - > set; ", "even an empty one, changes scale-up"},
        {"", "minReplicas: 2", "minReplicas: 1 > 2; ", "keeps more pods"},
        {"", "metrics: [" UTILIZATION("cpu", 60) "]", "cpu.target: 80% > 60%; ", "takes more pods"},
        {"", "metrics: [" UTILIZATION("cpu", 80) "," EXTERNAL("{name: q}", 3) "]",
         "q.target: - > 3 per pod; ", "also scales"},
        {"metrics: [" EXTERNAL("{name: q}", 3) "]",
         "metrics: [" EXTERNAL("{name: q, selector: {matchLabels: {a: b}}}", 3) "]",
         "q.selector.matchLabels: - > {a: b}; ", "another series"},
        {DOWN(""), DOWN("stabilizationWindowSeconds: 60"),
         "behavior.scaleDown.stabilizationWindowSeconds: 5m > 1m; ", "removes pods sooner"},
        {DOWN("policies: [" PODS(1) "]"), DOWN("policies: [" PODS(2) "]"),
         "behavior.scaleDown.policies: 1 pod per 1m > 2 pods per 1m; ", "faster"},
        {DOWN("policies: [" PODS(1) "," PERCENT "]"),
         DOWN("selectPolicy: Min, policies: [" PODS(1) "," PERCENT "]"),
         "behavior.scaleDown.selectPolicy: Max > Min; ", "more slowly"},
        {DOWN(""), DOWN("selectPolicy: Disabled"),
         "behavior.scaleDown.selectPolicy: Max > Disabled; ", "never removes"},
        {DOWN(""), DOWN("tolerance: 50m"), "behavior.scaleDown.tolerance: 0.1 > 0.05; ",
         "a smaller fall"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *a = hpa(ctx, CASES[i][0]), *b = hpa(ctx, CASES[i][1]);
        assert_string_equal(outline(ctx, a, b), CASES[i][2]);
        assert_contains(between(ctx, a, b).items[0].effect, CASES[i][3]);
    }
}

static void what_a_dialect_adds_to_the_hpa_counts_where_it_has_an_effect(void **state)
{
    static const char *const CASES[][3] = {
        {"{autoscaling: {" SCALED "}, resources: {requests: {cpu: 1, memory: 1}}}",
         "{autoscaling: {" SCALED "}, resources: {requests: {cpu: 500m, memory: 2}}}",
         "cpu.request: 1 > 500m; "},
        {"{autoscaling: {" SCALED "}}", "replicaCount: 2",
         "autoscaler: an HPA > fixed at 2 pods; "},
        {KEDA("minReplicaCount: 1", REDIS("")),
         KEDA("minReplicaCount: 1, cooldownPeriod: 9", REDIS("listLength: '5'")), ""},
        {KEDA("minReplicaCount: 1", REDIS("")), KEDA("minReplicaCount: 0", REDIS("")),
         "idleReplicaCount: - > 0; "},
        {KEDA("cooldownPeriod: 60", REDIS("")),
         KEDA("cooldownPeriod: 9", REDIS("activationListLength: '2'")),
         "redis.activation: 0 > 2; cooldownPeriod: 1m > 9s; "},
        {KEDA("minReplicaCount: 1", CRON("0 8 * * 1-3")),
         KEDA("minReplicaCount: 1", CRON("0 8 * * MON,TUE,WED")), ""},
        {PAASTA("metrics_provider: uwsgi, setpoint: 0.6"),
         PAASTA("metrics_providers: [{type: uwsgi, setpoint: 0.6}]"), ""},
        {PAASTA("metrics_providers: [{type: uwsgi, setpoint: 0.5}]"),
         PAASTA("metrics_providers: [{type: uwsgi, setpoint: 0.6, moving_average_window_seconds: "
                "60}]"),
         "uwsgi.setpoint: 0.5 > 0.6; uwsgi.moving_average_window_seconds: 30m > 1m; "},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_string_equal(outline(*state, CASES[i][0], CASES[i][1]), CASES[i][2]);
    assert_contains(outline(*state, KEDA("minReplicaCount: 1", CRON("0 8 * * *")),
                            KEDA("minReplicaCount: 1", CRON("0 9 * * *"))),
                    "cron.schedule");
}

static void a_request_of_the_whole_pod_counts(void **state)
{
    Context *ctx = *state;
    Config a = config_of(ctx, hpa(ctx, "")), b = a;
    a.template =
        yaml_document(ctx, "spec: {resources: {requests: {cpu: 1}}, containers: [{name: a}]}");
    b.template =
        yaml_document(ctx, "spec: {resources: {requests: {cpu: 2}}, containers: [{name: a}]}");
    Differences differences = configs_differences(ctx, (ConfigPair){&a, &b});
    assert_int_equal(differences.count, 1);
    assert_string_equal(differences.items[0].field, "cpu.request");
    assert_string_equal(differences.items[0].b, "2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(spelling_order_and_defaults_make_no_difference),
        TEST(each_change_to_an_hpa_is_one_difference_with_its_effect),
        TEST(what_a_dialect_adds_to_the_hpa_counts_where_it_has_an_effect),
        TEST(a_request_of_the_whole_pod_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
