/* Each answer of `explain --at`, and each thing that it says would change the answer, held against
 * the files that a plain `hpasim run` writes. The load is level from every case's moment on, so a
 * plain run shows what waiting does. */
#include "sim/base/text.h"
#include "tests/support/studies.h"
#include "tests/support/table.h"
#include "tests/support/web.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOAD(first, then) "seconds,rps\n0," #first "\n600," #then "\n"
#define POLICY(direction, type, value)                                                             \
    "{" #direction ": {stabilizationWindowSeconds: 0, policies: [{type: " #type ", value: " #value \
    ", periodSeconds: 60}]}}"
#define POOL(fields) "cluster: {pools: [{name: general, cpu: 2, memory: 8Gi, " fields "}]}"
#define DEPLOY "events: [{at: 10m, deploy: {}}]"
#define ROLLOUT(steps)                                                                             \
    "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: web}, spec: {replicas: 8," \
    " template: {spec: {containers: [{name: app}]}}, strategy: {canary: {steps: [" steps "]}}}}"
#define KEDA(metadata)                                                                             \
    "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: web}, spec: "             \
    "{scaleTargetRef: {name: web}, cooldownPeriod: 900, triggers: [{name: rps, type: prometheus, " \
    "metadata: {threshold: \"100\", " metadata "}}]}}"
#define PAASTA(bounds, section) "web: {" bounds ", autoscaling: {" section "}}"
#define PROPORTIONAL "metrics_provider: http, decision_policy: proportional, setpoint: 0.5"

typedef struct {
    const char *kind, *reason;
    int at;
    const char *says;
    const char *levers; /* the kinds that work, in order, with each setting's key */
    const char *load;
    Web web;
    const char *file;     /* in place of `web` */
    const char *settings; /* more of the workload's */
    const char *rest;     /* of the scenario */
} Case;

/* A pod serves 100, so at 60% a load of 600 takes 10. */
static const Case HPA_CASES[] = {
    {"hpa", "none", 700, "ratio of 1.000", "load load setpoint", LOAD(600, 600)},
    {"hpa", "tolerance", 1200, "ratio of 0.900", "load load setpoint behavior.scaleDown.tolerance",
     LOAD(600, 540)},
    {"hpa", "none", 1200, "once rounded up", "load load setpoint", LOAD(180, 130)},
    {"hpa", "tolerance", 900, "cpu at 64% against 60% is within tolerance",
     "load setpoint behavior.scaleUp.tolerance", LOAD(600, 640)},
    {"hpa", "scale_down_window", 780, "is 10, made at 10m15s; it expires at 15m15s",
     "time behavior.scaleDown.stabilizationWindowSeconds", LOAD(600, 300)},
    {"hpa", "scale_down_window", 780,
     "calls for 15, but the scale-down window still holds a recommendation of 30",
     "time behavior.scaleDown.stabilizationWindowSeconds", LOAD(1800, 900)},
    {"hpa",
     "scale_up_window",
     700,
     "the lowest recommendation of the last 3m is 10",
     "time behavior.scaleUp.stabilizationWindowSeconds",
     LOAD(600, 900),
     {.behavior = "{scaleUp: {stabilizationWindowSeconds: 180}}"}},
    {"hpa",
     "scale_down_limit",
     720,
     "Pods 1 per 1m",
     "time behavior.scaleDown.policies[0].value",
     LOAD(600, 120),
     {.behavior = POLICY(scaleDown, Pods, 1)}},
    {"hpa",
     "scale_up_limit",
     630,
     "Percent 10 per 1m",
     "time behavior.scaleUp.policies[0].value",
     LOAD(600, 1100),
     {.behavior = POLICY(scaleUp, Percent, 10)}},
    {"hpa", "scale_up_limit", 630, "only double", "time behavior.scaleUp.policies",
     LOAD(120, 1100)},
    {"hpa",
     "scale_down_limit",
     1800,
     "scale-down is disabled",
     "behavior.scaleDown.selectPolicy",
     LOAD(600, 120),
     {.behavior = "{scaleDown: {selectPolicy: Disabled}}"}},
    {"hpa", "minimum", 700, "calls for 1, but minReplicas is 2", "minReplicas", LOAD(30, 30)},
    {"hpa", "maximum", 700, "calls for 30, but maxReplicas is 20", "maxReplicas", LOAD(1800, 1800)},
    {"hpa", "missing_metric", 700, "cpu has no reading", "time", LOAD(600, 900),
     .rest = "events: [{at: 5m, for: 10m, metric_outage: cpu}]"},
    {"hpa",
     "missing_metric",
     700,
     "a container has no request",
     "template.spec.containers[1].resources.requests.cpu",
     LOAD(600, 900),
     {.containers = "{name: app, resources: {requests: {cpu: 500m}}}, {name: proxy}"},
     .settings = "replicas: 3, metrics: {cpu: {per_unit: 5m}}"},
    {"hpa", "pods_starting", 660, "5 have no usable sample", "", LOAD(600, 900),
     .settings = "pod: {ready_after: 3m}"},
    {"hpa", "maximum", 795, "what new pods burnt starting",
     "time behavior.scaleUp.stabilizationWindowSeconds", LOAD(600, 780),
     .settings = "pod: {ready_after: 90s}, metrics: {cpu: {starting: 2, average_over: 2m}}"},
    {"hpa", "paused", 1000, "paused", "time", LOAD(600, 300),
     .rest = "events: [{at: 5m, for: 20m, pause: both}]"},
    {"hpa",
     "other_metric",
     1500,
     "cpu would let it fall to 2",
     "memory.setpoint resources.requests.memory",
     LOAD(600, 100),
     {.metrics = WEB_CPU(60) ", " WEB_METRIC(memory, 80)},
     .settings = "metrics: {memory: {idle: 400Mi}}"},
    {"hpa", "at_zero", 700, "switched off", "replicas", LOAD(600, 600), .settings = "replicas: 0"},
};

static const Case DIALECT_CASES[] = {
    {"hpa", "scale_down_window", 780, "scale-down window",
     "time behavior.scaleDown.stabilizationWindowSeconds", LOAD(600, 300),
     .file = "autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 20, "
             "targetCPUUtilizationPercentage: 60}"},
    {"hpa", "scale_down_window", 780, "scale-down window",
     "time scaledown_policies.stabilizationWindowSeconds", LOAD(600, 300),
     .settings = "replicas: 10",
     .file = PAASTA("max_instances: 20", "metrics_providers: [{type: cpu, setpoint: 0.6}]")},
    {"hpa", "none", 3000, "uwsgi at 60% against 60%", "load load setpoint", LOAD(600, 600),
     .settings = "replicas: 10",
     .file = PAASTA("max_instances: 20", "metrics_providers: [{type: uwsgi, setpoint: 0.6}]")},
    {"keda", "cooling_down", 1200, "last active at 10m", "time cooldownPeriod", LOAD(90, 0),
     .file = KEDA("")},
    {"hpa", "none", 700, "KEDA finds the trigger rps active", "load load", LOAD(50, 50),
     .file = KEDA("activationThreshold: \"5\"")},
    {"hpa", "scale_down_window", 780, "no trigger active, and will go to 0",
     "time behavior.scaleDown.stabilizationWindowSeconds", LOAD(900, 0), .file = KEDA("")},
    {"keda", "idle", 700, "reads 4, and is active above 5",
     "load triggers[0].metadata.activationThreshold minReplicaCount", LOAD(4, 4),
     .file = KEDA("activationThreshold: \"5\"")},
    {"paasta", "none", 3000, "6.00 ÷ 0.5 = 12.00", "load load setpoint", LOAD(600, 600),
     .file = PAASTA("max_instances: 20", PROPORTIONAL), .settings = "paasta: legacy"},
    {"paasta", "minimum", 3000, "calls for 2, but min_instances", "min_instances", LOAD(100, 100),
     .file = PAASTA("min_instances: 5, max_instances: 20", PROPORTIONAL),
     .settings = "paasta: legacy"},
    {"paasta", "maximum", 3000, "calls for 30, but max_instances", "max_instances",
     LOAD(1500, 1500), .file = PAASTA("max_instances: 20", PROPORTIONAL),
     .settings = "paasta: legacy"},
    {"paasta", "scale_down_limit", 610, "at most 30%", "time controller.paasta-period",
     LOAD(100, 100), .file = PAASTA("max_instances: 40", PROPORTIONAL),
     .settings = "paasta: legacy"},
    {"paasta", "tolerance", 3000, "good_enough_window", "load good_enough_window", LOAD(850, 850),
     .settings = "paasta: legacy",
     .file = PAASTA("max_instances: 20", PROPORTIONAL ", good_enough_window: [0.4, 0.6]")},
};

/* A node holds four pods. */
static const Case CLUSTER_CASES[] = {
    {"pod", "node_starting", 700, "3 pods waiting", "time cluster.headroom", LOAD(600, 900),
     .rest = POOL("min: 1, max: 9, nodes: 3, ready_after: 4m")},
    {"pod", "pool_at_maximum", 1200, "maximum of 3", "cluster.pools.general.max", LOAD(600, 900),
     .rest = POOL("min: 1, max: 3, nodes: 3")},
    {"pod", "fixed_pool", 1200, "not autoscaled", "cluster.pools.general.nodes", LOAD(600, 900),
     .rest = POOL("nodes: 3")},
    {"pod", "cluster_limit", 1200, "most nodes", "cluster.autoscaler.max-nodes-total",
     LOAD(600, 900),
     .rest = "cluster: {autoscaler: {max-nodes-total: 3}, pools: [{name: general, cpu: 2, memory: "
             "8Gi, min: 1, max: 9, nodes: 3}]}"},
    {"pod",
     "fits_no_pool",
     1200,
     "an empty node is too small",
     "resources.requests.cpu",
     LOAD(100, 100),
     {.containers = "{name: app, resources: {requests: {cpu: 3}}}"},
     .rest = POOL("min: 1, max: 9, nodes: 3")},
    {"node", "not_unneeded_long_enough", 400, "must be so for 10m",
     "time cluster.autoscaler.scale-down-unneeded-time", LOAD(100, 100),
     .rest = POOL("min: 1, max: 9, nodes: 3")},
    {"node", "pool_at_minimum", 1500, "minimum of 3", "cluster.pools.general.min", LOAD(100, 100),
     .rest = POOL("min: 3, max: 9, nodes: 3")},
    {"node", "not_underutilized", 1500, "50% of its cpu",
     "cluster.autoscaler.scale-down-utilization-threshold", LOAD(360, 360),
     .rest = "cluster: {autoscaler: {scale-down-utilization-threshold: 0.4}, pools: [{name: "
             "general, cpu: 2, memory: 8Gi, min: 1, max: 9, nodes: 3}]}"},
    {"node",
     "blocked_by_pod",
     1500,
     "safe-to-evict",
     "template.metadata.annotations",
     LOAD(180, 180),
     {.pod = "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: \"false\"},"},
     .rest = POOL("min: 1, max: 9, nodes: 3")},
    {"node", "cool_down", 1500, "after the scale-up",
     "time cluster.autoscaler.scale-down-delay-after-add", LOAD(900, 100),
     .rest = "cluster: {autoscaler: {scale-down-delay-after-add: 40m, scale-down-unneeded-time: "
             "1m}, pools: [{name: general, cpu: 2, memory: 8Gi, min: 1, max: 9, nodes: 2}]}"},
};

static const Case ROLLOUT_CASES[] = {
    {"rollout", "pause_step", 900, "step 2 of 3", "time strategy.canary.steps[1].pause.duration",
     LOAD(1, 1), .file = ROLLOUT("{setWeight: 25}, {pause: {duration: 10m}}, {setWeight: 50}"),
     .rest = DEPLOY},
    {"rollout", "promotion", 900, "someone to promote", "rollout.promote_after", LOAD(1, 1),
     .file = ROLLOUT("{setWeight: 25}, {pause: {}}"), .rest = DEPLOY},
    {"rollout", "analysis", 900, "its analysis", "time rollout.analysis_duration", LOAD(1, 1),
     .file = ROLLOUT("{setWeight: 25}, {analysis: {templates: [{templateName: t}]}}"),
     .settings = "rollout: {analysis_duration: 10m}", .rest = DEPLOY},
    {"rollout", "pods_starting", 750, "to become available",
     "time strategy.rollingUpdate.maxSurge pod.ready_after", LOAD(600, 600),
     .settings = "pod: {ready_after: 2m}", .rest = DEPLOY},
    {"rollout",
     "no_node",
     900,
     "to get a node",
     "strategy.rollingUpdate.maxUnavailable",
     LOAD(720, 720),
     {.spec = "strategy: {rollingUpdate: {maxUnavailable: 0}},"},
     .rest = DEPLOY "\n" POOL("nodes: 3")},
};

/* With no options, the run is the one that each case makes at its start. */
static Table run_for(Context *ctx, const char *options, const char *file)
{
    if (*options)
        assert_status(shell(ctx, "hpasim run scenario.yaml --no-charts -o varied %s", options), 0);
    return table_read(ctx, arena_printf(&ctx->arena, "%s/%s", *options ? "varied" : "plain", file),
                      ',');
}

/* How far things have come by `at`: the count, the waiting pods, the nodes, or a rollout's events
 * that mark progress. */
static double gauge_at(Context *ctx, const Case *each, const char *options, double at)
{
    bool is_pod = text_equal(each->kind, "pod"), is_node = text_equal(each->kind, "node");
    bool is_rollout = text_equal(each->kind, "rollout");
    const char *file = is_pod ? "nodes.csv" : is_rollout || is_node ? "events.csv" : "timeline.csv";
    Table table = run_for(ctx, options, file);
    double value = 0;
    for (size_t row = 0; row < table.rows && table_number(&table, row, "seconds") <= at; row++) {
        if (is_node)
            value -= text_equal(table_cell(&table, row, "event"), "node_deleted");
        else if (!is_rollout)
            value = table_number(&table, row, is_pod ? "pending" : "replicas");
        else if (text_equal(table_cell(&table, row, "event"), "rollout_resize"))
            value += fabs(table_number(&table, row, "to") - table_number(&table, row, "from"));
        else
            value += text_equal(table_cell(&table, row, "event"), "rollout_step");
    }
    return value;
}

static void prove_moved(const Case *each, json_t *lever, double before, double after)
{
    if (text_equal(each->kind, "rollout"))
        assert_true(after > before);
    else if (text_equal(each->kind, "node"))
        assert_true(after < before);
    else
        assert_true(after != before && after == number_at(lever, "outcome"));
}

static void prove_time(Context *ctx, const Case *each, json_t *lever, double now)
{
    enum { SCAN = 10 };
    if (!json_is_true(json_at(lever, "works"))) {
        if (!text_equal(each->kind, "node"))
            assert_near(gauge_at(ctx, each, "", HOUR), now, 0);
        return;
    }
    double at = number_at(lever, "seconds");
    assert_near(gauge_at(ctx, each, "", at - 1), now, 0);
    prove_moved(each, lever, now,
                gauge_at(ctx, each, "", text_equal(each->kind, "pod") ? at + SCAN : at));
}

static double count_under(Context *ctx, const Case *each, double load, double replicas)
{
    write_file("steady.csv",
               arena_printf(&ctx->arena, "seconds,rps\n0,%.9g\n60,%.9g\n", load, load));
    bool is_paasta = text_equal(each->kind, "paasta");
    Table table =
        run_for(ctx, arena_printf(&ctx->arena, "--trace steady.csv --set replicas=%g", replicas),
                "timeline.csv");
    if (each->file && strstr(each->file, "ScaledObject"))
        return table_number(&table, table.rows - 1, "replicas");
    return table_number(&table, 0, is_paasta ? "replicas" : "desired");
}

/* At the load named the count moves, and a hundredth short of it, it does not. */
static void prove_load(Context *ctx, const Case *each, json_t *lever, double now)
{
    if (!json_is_true(json_at(lever, "works"))) {
        assert_true(count_under(ctx, each, 0, now) >= now);
        return;
    }
    double load = number_at(lever, "load"), outcome = number_at(lever, "outcome");
    prove_moved(each, lever, now, count_under(ctx, each, load, now));
    assert_near(count_under(ctx, each, load * (outcome > now ? 0.99 : 1.01), now), now, 0);
}

static const char *prove_setting(Context *ctx, const Case *each, json_t *lever, double now)
{
    const char *options = "", *setting = "";
    for (size_t i = 0; i < json_array_size(json_at(lever, "set")); i++) {
        setting = json_string_value(json_array_get(json_at(lever, "set"), i));
        options = arena_printf(&ctx->arena, "%s --set %s", options,
                               text_quoted_for_shell(&ctx->arena, setting));
    }
    prove_moved(each, lever, now, gauge_at(ctx, each, options, each->at));
    return arena_text(&ctx->arena, setting, strcspn(setting, "="));
}

static const char *prove_levers(Context *ctx, const Case *each, json_t *levers)
{
    assert_status(shell(ctx, "hpasim run scenario.yaml --no-charts -o plain"), 0);
    double now = gauge_at(ctx, each, "", each->at);
    const char *working = "";
    for (size_t i = 0; i < json_array_size(levers); i++) {
        json_t *lever = json_array_get(levers, i);
        const char *name = text_at(lever, "kind");
        if (text_equal(name, "time"))
            prove_time(ctx, each, lever, now);
        else if (text_equal(name, "load"))
            prove_load(ctx, each, lever, now);
        else
            name = prove_setting(ctx, each, lever, now);
        if (json_is_true(json_at(lever, "works")))
            working = arena_printf(&ctx->arena, "%s%s%s", working, *working ? " " : "", name);
    }
    return working;
}

static void prove(Context *ctx, const Case *each)
{
    if (each->file)
        write_file("web.yaml", each->file);
    else
        web_write(ctx, &each->web);
    write_file("load.csv", each->load);
    write_file("scenario.yaml",
               arena_printf(&ctx->arena,
                            "trace: load.csv\nduration: 1h\n%s\n"
                            "workloads: [{manifests: [web.yaml], capacity: 100, %s}]\n",
                            each->rest ? each->rest : "", each->settings ? each->settings : ""));
    const char *about = text_equal(each->kind, "node") ? "--about general" : "";
    Outcome outcome = shell(ctx, "hpasim explain scenario.yaml --at %d --json %s", each->at, about);
    assert_status(outcome, 0);

    json_t *document = parse_json(outcome.out), *topic = json_at(document, "topics.0");
    char *written = json_dumps(topic, 0);
    const char *text = arena_printf(&ctx->arena, "%s", written);
    free(written);
    if (!text_equal(text_at(topic, "kind"), each->kind) ||
        !text_equal(text_at(topic, "reason"), each->reason))
        fail_msg("not %s, %s: %s", each->kind, each->reason, text);
    assert_contains(text, each->says);
    assert_string_equal(prove_levers(ctx, each, json_at(topic, "unblock")), each->levers);
    json_decref(document);
}

#define PROVE_ALL(ctx, cases)                                                                      \
    for (size_t i = 0; i < LENGTH(cases); i++)                                                     \
    prove(ctx, &(cases)[i])

static void what_would_free_an_hpa_does(void **state)
{
    PROVE_ALL(*state, HPA_CASES);
}

static void settings_work_in_each_dialect(void **state)
{
    PROVE_ALL(*state, DIALECT_CASES);
}

static void what_would_place_a_pod_or_remove_a_node_does(void **state)
{
    PROVE_ALL(*state, CLUSTER_CASES);
}

static void what_would_move_a_rollout_on_does(void **state)
{
    PROVE_ALL(*state, ROLLOUT_CASES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_would_free_an_hpa_does),
        TEST(settings_work_in_each_dialect),
        TEST(what_would_place_a_pod_or_remove_a_node_does),
        TEST(what_would_move_a_rollout_on_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
