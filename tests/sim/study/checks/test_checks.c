/* Each check where it must fire, with figures worked out by hand, and just short of that. */
#include "sim/base/text.h"
#include "sim/study/checks/check.h"
#include "tests/support/program.h"
#include "tests/support/web.h"

#define APP(resources) "{name: app, resources: {" resources "}}"
#define PROXY(resources) ", {name: proxy, resources: {" resources "}}"
#define DOWN(rules) "{scaleUp: {}, scaleDown: {" rules "}}"
#define UP(rules) "{scaleUp: {" rules "}}"
#define POLICY(type, value, period)                                                                \
    "{type: " #type ", value: " #value ", periodSeconds: " #period "}"
#define OBJECT(version, kind, spec)                                                                \
    "{apiVersion: " version ", kind: " kind ", metadata: {name: other}, spec: {" spec "}}"
#define SECOND_HPA(version, target)                                                                \
    OBJECT(version, "HorizontalPodAutoscaler",                                                     \
           "minReplicas: 2, maxReplicas: 9, "                                                      \
           "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " target "}")
#define VPA(spec)                                                                                  \
    OBJECT("autoscaling.k8s.io/v1", "VerticalPodAutoscaler",                                       \
           "targetRef: {kind: Deployment, name: web}, " spec)
#define BUDGET(spec, app)                                                                          \
    OBJECT("policy/v1", "PodDisruptionBudget", spec ", selector: {matchLabels: {app: " app "}}")
#define SCALED(spec)                                                                               \
    OBJECT("keda.sh/v1alpha1", "ScaledObject", "scaleTargetRef: {name: other}, " spec)
#define CPU_TRIGGER(spelling) "minReplicaCount: 1, triggers: [{type: cpu, " spelling "}]"
#define COOLING(least)                                                                             \
    SCALED("minReplicaCount: " #least                                                              \
           ", cooldownPeriod: 45, triggers: [{type: redis, metadata: {}}]")
#define ROUTED(services)                                                                           \
    OBJECT("argoproj.io/v1alpha1", "Rollout",                                                      \
           "strategy: {canary: {" services "trafficRouting: {nginx: {}}}}")
#define CANARY(more)                                                                               \
    OBJECT("argoproj.io/v1alpha1", "Rollout",                                                      \
           "strategy: {canary: {stableService: a, canaryService: b, trafficRouting: {nginx: {}}, " \
           "steps: [{setWeight: 25}, {pause: {duration: 1h}}]" more "}}")                          \
    "\n---\n" OBJECT(                                                                              \
        "autoscaling/v2", "HorizontalPodAutoscaler",                                               \
        "maxReplicas: 9, metrics: [" WEB_METRIC(                                                   \
            memory, 80) "], scaleTargetRef: "                                                      \
                        "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: other}")
#define VALUE(metric)                                                                              \
    "{type: External, external: {metric: {name: " metric "}, target: {type: Value, value: 5}}}"
#define POOL(max)                                                                                  \
    "{version: 1, cluster: {pools: [{name: general, min: 1, max: " #max                            \
    ", cpu: 1900m, memory: 8Gi}]}}"
#define QUEUE                                                                                      \
    "{type: External, external: {metric: {name: q}, target: {type: AverageValue, averageValue: "   \
    "5}}}"
#define APP_CPU                                                                                    \
    "{type: ContainerResource, containerResource: {name: cpu, container: app, target: {type: "     \
    "Utilization, averageUtilization: 60}}}"
#define WITH_MEMORY WEB_CPU(60) ", " WEB_METRIC(memory, 80)

typedef struct {
    const char *check;
    const char *says; /* null where it must not fire */
    Web web;
    const char *options;
} Case;

static const Case CASES[] = {
    {"keda-removed",
     "error: KEDA refuses type in the metadata of a cpu trigger since 2.18",
     {.more = SCALED(CPU_TRIGGER("metadata: {type: Utilization, value: '60'}"))}},
    {"keda-removed",
     NULL,
     {.more = SCALED(CPU_TRIGGER("metricType: Utilization, metadata: {value: '60'}"))}},
    {"cooldown-inert", "with minReplicaCount 1 it does nothing", {.more = COOLING(1)}},
    {"cooldown-inert", NULL, {.more = COOLING(0)}},
    {"routing-needs-services", "error: Argo Rollouts refuses", {.more = ROUTED("")}},
    {"routing-needs-services", NULL, {.more = ROUTED("stableService: a, canaryService: b, ")}},

    {"value-target-runaway", "while rps is above 5", {.metrics = VALUE("rps")}},
    {"value-target-runaway", NULL, {.metrics = VALUE("p95-Latency")}},
    {"value-target-runaway", NULL, {.metrics = QUEUE}},

    /* 1 / 1.25 is 80%. */
    {"canary-runaway", "over 80% of the memory target", {.more = CANARY("")}},
    {"canary-runaway", NULL, {.more = CANARY(", dynamicStableScale: true")}},

    /* 100 / 91 is 1.099, and 100 / 90 is 1.11. */
    {"limit-blocks-scale-up",
     "reads 100%, and against the target of 91% the HPA adds none below 101%",
     {.containers = APP("limits: {cpu: 500m}"), .metrics = WEB_CPU(91)}},
    {"limit-blocks-scale-up",
     NULL,
     {.containers = APP("limits: {cpu: 500m}"), .metrics = WEB_CPU(90)}},
    {"limit-blocks-scale-up", NULL, {.metrics = WEB_CPU(200)}},
    {"limit-blocks-scale-up",
     NULL,
     {.containers = APP("limits: {cpu: 500m}"),
      .metrics = WEB_CPU(91),
      .behavior = UP("tolerance: 0.05")}},
    {"limit-blocks-scale-up",
     NULL,
     {.containers = APP("limits: {cpu: 500m}"), .metrics = WEB_CPU(91)},
     "--set controller.tolerance=0.05"},

    {"missing-request",
     "\"proxy\" has no cpu request",
     {.containers = APP("requests: {cpu: 1}") PROXY("")}},
    {"missing-request",
     NULL,
     {.containers = APP("requests: {cpu: 1}") PROXY("limits: {cpu: 10m}")}},
    {"missing-request",
     NULL,
     {.containers = APP("requests: {cpu: 1}") PROXY(""), .metrics = APP_CPU}},
    {"missing-request", NULL, {.containers = APP(""), .metrics = QUEUE}},

    /* 67% of 1 core is 670m, which is 134% of 500m. */
    {"sidecar-dilutes",
     "\"app\" must reach 134% of its own request",
     {.containers = APP("requests: {cpu: 500m}") PROXY("requests: {cpu: 500m}")}},
    {"sidecar-dilutes",
     NULL,
     {.containers = APP("requests: {cpu: 500m}") PROXY("requests: {cpu: 20m}")}},
    {"sidecar-dilutes",
     NULL,
     {.containers = APP("requests: {cpu: 500m}") PROXY("requests: {cpu: 500m}"),
      .metrics = APP_CPU}},

    /* 307Mi is 59%, a ratio of 0.7375: 4 pods give 2.95 and so 3, and 3 give 2.21 and so 3. */
    {"idle-blocks-scale-down",
     "no further than 3",
     {.metrics = WITH_MEMORY},
     "--set metrics.memory.idle=307Mi"},
    {"idle-blocks-scale-down",
     "climbs to 20",
     {.metrics = WITH_MEMORY},
     "--set metrics.memory.idle=500Mi"},
    {"idle-blocks-scale-down",
     "not come down from its peak",
     {.metrics = WITH_MEMORY},
     "--set metrics.memory.idle=400Mi"},
    {"idle-blocks-scale-down", NULL, {.metrics = WITH_MEMORY}, "--set metrics.memory.idle=256Mi"},

    /* Two thirds of 80% is 53.3%, and 54% of 512Mi is 276Mi. */
    {"memory-target",
     "3 pods shrink to 2 only when each uses under 54% (276Mi)",
     {.metrics = WITH_MEMORY}},
    {"memory-target", NULL, {.metrics = WITH_MEMORY}, "--set metrics.memory.idle=256Mi"},

    {"small-count-rounding",
     "stay two at 36%, and become one only at 35% or less",
     {.bounds = "maxReplicas: 5", .metrics = WEB_CPU(70)}},
    {"small-count-rounding", NULL, {.metrics = WEB_CPU(70)}},

    {"replicas-set", "puts it back to 3", {.spec = "replicas: 3,"}},
    {"replicas-set", NULL, {0}},

    {"two-autoscalers", "web.yaml:6", {.more = SECOND_HPA("autoscaling/v2", "web")}},
    {"two-autoscalers", NULL, {.more = SECOND_HPA("autoscaling/v2", "api")}},
    {"two-autoscalers",
     "Deployment web is also the target",
     {.more = OBJECT("keda.sh/v1alpha1", "ScaledObject",
                     "scaleTargetRef: {name: web}, triggers: [{type: aws-sqs-queue, metadata: "
                     "{queueLength: \"5\"}}]")}},
    {"two-autoscalers", "moves the cpu request", {.more = VPA("updatePolicy: {updateMode: Auto}")}},
    {"two-autoscalers", NULL, {.more = VPA("updatePolicy: {updateMode: \"Off\"}")}},
    {"two-autoscalers",
     NULL,
     {.more = VPA("resourcePolicy: {containerPolicies: [{controlledResources: [memory]}]}")}},

    {"min-equals-max", "both 4", {.bounds = "minReplicas: 4, maxReplicas: 4"}},
    {"min-equals-max", NULL, {.bounds = "minReplicas: 4, maxReplicas: 5"}},

    /* 10% of 20 is 2 pods, and of 50 it is 5. */
    {"percent-policy",
     "never allows more than Pods 4 per 1m",
     {.behavior = DOWN("policies: [" POLICY(Pods, 4, 60) ", " POLICY(Percent, 10, 60) "]")}},
    {"percent-policy",
     NULL,
     {.bounds = "minReplicas: 10, maxReplicas: 50",
      .behavior = DOWN("policies: [" POLICY(Pods, 4, 60) ", " POLICY(Percent, 10, 60) "]")}},
    {"percent-policy",
     "takes 3 to 2, a step of 33.3%",
     {.behavior = DOWN("policies: [" POLICY(Percent, 10, 60) "]")}},
    {"percent-policy", NULL, {.behavior = DOWN("policies: [" POLICY(Percent, 50, 60) "]")}},
    {"percent-policy",
     "never leaves zero",
     {.bounds = "minReplicas: 0, maxReplicas: 9",
      .metrics = QUEUE,
      .behavior = UP("policies: [" POLICY(Percent, 50, 60) "]")}},

    /* The window, then the first of 48 steps at once and the others a minute apart. */
    {"slow-scale-down",
     "50 replicas take 52m to come down to 2",
     {.bounds = "minReplicas: 2, maxReplicas: 50",
      .behavior = DOWN("policies: [" POLICY(Pods, 1, 60) "]")}},
    {"slow-scale-down", NULL, {.behavior = DOWN("policies: [" POLICY(Pods, 1, 60) "]")}},
    {"slow-scale-down", NULL, {.behavior = DOWN("stabilizationWindowSeconds: 3600")}},

    {"behavior-changes-scale-up",
     "take 2 to 6 rather than 4",
     {.behavior = "{scaleDown: {stabilizationWindowSeconds: 600}}"}},
    {"behavior-changes-scale-up", NULL, {.behavior = DOWN("stabilizationWindowSeconds: 600")}},
    {"behavior-changes-scale-up", NULL, {0}},

    {"api-version", "no Kubernetes after 1.25", {.more = SECOND_HPA("autoscaling/v2beta2", "api")}},
    {"api-version",
     "error: Kubernetes 1.26",
     {.more = SECOND_HPA("autoscaling/v2beta2", "api")},
     "--kubernetes v1.26.3-eks"},
    {"api-version", NULL, {.more = SECOND_HPA("autoscaling/v2beta2", "api")}, "--kubernetes 1.25"},
    {"api-version", "came with 1.23", {0}, "--kubernetes 1.22"},
    {"api-version",
     "a tolerance, which came with 1.33",
     {.behavior = UP("tolerance: 0.05")},
     "--kubernetes 1.32"},
    {"api-version", NULL, {.behavior = UP("tolerance: 0.05")}, "--kubernetes 1.33"},

    {"feature-gate", "HPAConfigurableTolerance", {.behavior = UP("tolerance: 0.05")}},
    {"feature-gate", NULL, {.behavior = UP("tolerance: 0.05")}, "--kubernetes 1.35"},
    {"feature-gate",
     "HPAScaleToZero",
     {.bounds = "minReplicas: 0, maxReplicas: 9", .metrics = QUEUE}},
    {"feature-gate", "HPAContainerMetrics", {.metrics = APP_CPU}, "--kubernetes 1.26"},
    {"feature-gate", NULL, {.metrics = APP_CPU}},

    {"target-type",
     "aims cpu at averageValue: 300m",
     {.metrics = "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageValue: "
                 "300m}}}"}},
    {"target-type", NULL, {.metrics = WEB_CPU(60) ", " QUEUE}},

    /* A node of 1900m holds three pods of 500m. */
    {"max-exceeds-pools", "hold 18 of these pods (general: 6 nodes × 3)", {.more = POOL(6)}},
    {"max-exceeds-pools", NULL, {.more = POOL(7)}},

    /* 80% of 4 rounds up to 4, and of 5 it is 4. */
    {"budget-blocks-drain", "at any count", {.more = BUDGET("maxUnavailable: 0", "web")}},
    {"budget-blocks-drain", "at 2 to 4 replicas", {.more = BUDGET("minAvailable: 80%", "web")}},
    {"budget-blocks-drain", "at 2 replicas", {.more = BUDGET("minAvailable: 2", "web")}},
    {"budget-blocks-drain", NULL, {.more = BUDGET("minAvailable: 1", "web")}},
    {"budget-blocks-drain", NULL, {.more = BUDGET("minAvailable: 2", "api")}},
    {"budget-blocks-drain", NULL, {.more = BUDGET("maxUnavailable: 10%", "web")}},
};

/* The findings of one check, a line each. Any other error fails the test. */
static const char *findings_of(Context *ctx, const char *check, const char *arguments)
{
    Outcome outcome = shell(ctx, "hpasim validate --json %s", arguments);
    json_t *document = parse_json(outcome.out), *finding;
    const char *found = "";
    size_t i;
    json_array_foreach(json_at(document, "findings"), i, finding)
    {
        const char *severity = json_string_value(json_at(finding, "severity"));
        const char *message = json_string_value(json_at(finding, "message"));
        if (text_equal(json_string_value(json_at(finding, "check")), check))
            found = arena_printf(&ctx->arena, "%s%s: %s\n", found, severity, message);
        else if (text_equal(severity, "error"))
            fail_msg("%s: %s", check, message);
    }
    json_decref(document);
    return found;
}

static void each_check_fires_with_its_figures_and_only_where_it_should(void **state)
{
    Context *ctx = *state;
    for (const Case *each = CASES; each < CASES + LENGTH(CASES); each++) {
        web_write(ctx, &each->web);
        const char *found = findings_of(
            ctx, each->check,
            arena_printf(&ctx->arena, "web.yaml %s", each->options ? each->options : ""));
        if (each->says)
            assert_contains(found, each->says);
        else
            assert_string_equal(found, "");
    }
}

static void every_check_has_both_kinds_of_case_and_a_place_in_the_manual(void **state)
{
    Context *ctx = *state;
    const char *manual = read_file(ctx, source_path(ctx, "docs/validate.md"));
    const char *listed = shell(ctx, "hpasim validate --list-checks").out;
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        bool has_case[2] = {false, false};
        for (size_t j = 0; j < LENGTH(CASES); j++)
            has_case[CASES[j].says != NULL] |= text_equal(CASES[j].check, CHECKS[i].name);
        assert_true(has_case[false] && has_case[true]);
        assert_contains(manual, arena_printf(&ctx->arena, "`%s`", CHECKS[i].name));
        assert_contains(listed, CHECKS[i].name);
    }
}

static void a_sound_manifest_gets_no_warning(void **state)
{
    web_write(*state, &(Web){0});
    assert_status(shell(*state, "hpasim validate web.yaml --strict --kubernetes 1.34"), 0);
}

static void a_dump_is_not_blamed_for_what_the_cluster_put_in_it(void **state)
{
    Context *ctx = *state;
    web_write(ctx, &(Web){.spec = "replicas: 3,"});
    assert_status(shell(ctx, "sed '3s/web/web, uid: 1f/' web.yaml | hpasim validate - --strict"),
                  0);
}

static void an_annotation_on_the_hpa_covers_its_deployment(void **state)
{
    Context *ctx = *state;
    web_write(ctx, &(Web){.spec = "replicas: 3,"});
    assert_status(shell(ctx,
                        "sed '8s|web|web, annotations: {hpasim/ignore: replicas-set}|' web.yaml "
                        "| hpasim validate - --strict"),
                  0);
}

static void findings_use_the_keys_of_the_dialect(void **state)
{
    static const char *const FILES[][3] = {
        {"kubernetes-prod.yaml", "main: {min_instances: 3, max_instances: 3}",
         "min_instances and max_instances are both 3"},
        {"values.yaml",
         "autoscaling: {enabled: true, minReplicas: 3, maxReplicas: 3, targetCPU: 50}",
         "minReplicas and maxReplicas are both 3"},
        {"keda.yaml",
         OBJECT("keda.sh/v1alpha1", "ScaledObject",
                "scaleTargetRef: {name: web}, minReplicaCount: 3, maxReplicaCount: 3, triggers: "
                "[{type: aws-sqs-queue, metadata: {queueLength: \"5\"}}]"),
         "minReplicaCount and maxReplicaCount are both 3"},
    };
    for (size_t i = 0; i < LENGTH(FILES); i++) {
        write_file(FILES[i][0], FILES[i][1]);
        assert_contains(findings_of(*state, "min-equals-max", FILES[i][0]), FILES[i][2]);
    }
}

/* Each was read against its file. The three checks left out state only arithmetic or a removal. */
static void real_files_get_these_warnings_and_no_others(void **state)
{
    Context *ctx = *state;
    Outcome outcome =
        shell(ctx,
              "cd '%s' && for file in *.yaml *.json; do hpasim validate $file --ignore "
              "small-count-rounding,memory-target,api-version; done | "
              "sed -n 's/:.* warning: .* \\[/ [/p' | LC_ALL=C sort",
              data_path(ctx, "manifests"));
    assert_string_equal(outcome.out,
                        "hpa-v2-balancer-target.yaml [not-checked]\n"
                        "hpa-v2-balancer-target.yaml [replicas-set]\n"
                        "hpa-v2-behavior-vllm.yaml [behavior-changes-scale-up]\n"
                        "hpa-v2-kourier-release.yaml [budget-blocks-drain]\n"
                        "hpa-v2beta2-experiment-bundle.yaml [replicas-set]\n"
                        "hpa-v2beta2-with-deployment.yaml [missing-request]\n"
                        "keda-cloudwatch.yaml [cooldown-inert]\n"
                        "keda-prometheus.yaml [cooldown-inert]\n"
                        "values-bitnami-memcached.yaml [autoscaling-disabled]\n"
                        "values-ingress-nginx-override.yaml [behavior-changes-scale-up]\n"
                        "values-ingress-nginx-override.yaml [slow-scale-down]\n"
                        "values-ingress-nginx.yaml [autoscaling-disabled]\n"
                        "values-traefik.yaml [autoscaling-disabled]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_check_fires_with_its_figures_and_only_where_it_should),
        TEST(every_check_has_both_kinds_of_case_and_a_place_in_the_manual),
        TEST(a_sound_manifest_gets_no_warning),
        TEST(a_dump_is_not_blamed_for_what_the_cluster_put_in_it),
        TEST(an_annotation_on_the_hpa_covers_its_deployment),
        TEST(findings_use_the_keys_of_the_dialect),
        TEST(real_files_get_these_warnings_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
