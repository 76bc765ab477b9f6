#include "tests/support/clusters.h"

#define AFFINITY(expression)                                                                       \
    "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"                    \
    " {nodeSelectorTerms: [{matchExpressions: [" expression "]}]}}}"

typedef struct {
    ClusterCase test;
    const char *message;
} Mistake;

static void each_mistake_is_an_error_that_names_its_place_and_remedy(void **state)
{
    static const Mistake MISTAKES[] = {
        {{.pools = "{name: a, min: 5, max: 2}"},
         "scenario.yaml:12: error: pool a has min 5 above max 2"},
        {{.pools = "{name: a, min: 5}"}, "pool a is autoscaled but has no max"},
        {{.pools = "{name: a}"}, "pool a has no number of nodes"},
        {{.pools = "{name: a, nodes: 1, cpu: 0}"},
         "pool a has no node size; give its allocatable `cpu`"},
        {{.pools = "{name: a, nodes: 1, memory: 16}"}, "16 bytes of memory; give a unit"},
        {{.pools = "{name: a, nodes: 1, memroy: 1Gi}"}, "did you mean \"memory\"?"},
        {{.pools = "{name: a, nodes: 1}, {name: a, nodes: 2}"}, "there is already a pool a"},
        {{.pools = "{nodes: 1}"}, "the pool has no name"},
        {{.pools = "{name: a, max: 15001}"}, "from 0 to 15000"},
        {{.pools = "{name: a, nodes: 1, taints: [gpu]}"}, "KEY=VALUE:NoSchedule"},
        {{.pools = "{name: a, nodes: 1, daemonsets: {cpu: 5}}"},
         "request more cpu than a node has"},
        {{.pools = ""}, "the cluster has no pool"},
        {{.flags = "scale-down-unneded-time: 1m"},
         "scenario.yaml:13: error: unknown autoscaler flag \"scale-down-unneded-time\"; did you "
         "mean \"scale-down-unneeded-time\"?"},
        {{.pools = "{name: a, nodes: 1, zones: [a, a]}"}, "name each zone once"},
        {{.pools = "{name: a, nodes: 1, zones: 'a,b'}"}, "in a list such as [a, b, c]"},
        {{.pools = "{name: a, nodes: 1, zones: [east]}", .events = "{at: 1m, zone_outage: eats}"},
         "did you mean \"east\"?"},
        {{.events = "{at: 1m, zone_outage: a}"}, "give the pools `zones`"},
        {{.pod = "topologySpreadConstraints: [{maxSkew: 0, topologyKey: rack}]"}, "maxSkew"},
        {{.pod = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: "
                 "Never}]"},
         "DoNotSchedule"},
        {{.pod = "affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
                 "[{weight: 1, topologyKey: rack}]}}"},
         "podAffinityTerm is missing"},
        {{.flags = "frobnicate: true"}, "unknown autoscaler flag \"frobnicate\""},
        {{.flags = "scan-interval: 0s"}, "make it 1s or more"},
        {{.flags = "expander: price"}, "the price expander is not simulated"},
        {{.flags = "expander: least-wast"}, "did you mean \"least-waste\"?"},
        {{.flags = "cores-total: 64"}, "give MIN:MAX"},
        {{.flags = "scale-down-utilization-threshold: 50"}, "more than a whole node"},
        {{.flags = "max-empty-bulk-delete: 5", .options = "--set cluster.release=1.33"},
         "was removed in 1.33"},
        {{.options = "--set cluster.release=1.29"}, "give one from \"1.30\" to \"1.36\""},
        {{.options = "--set cluster.schedular=default"}, "did you mean"},
        {{.events = "{at: 1m, pool: aa, max: 3}"}, "there is no pool \"aa\""},
        {{.events = "{at: 1m, pool: a, min: 11}"}, "would have min 11 above max 10"},
        {{.events = "{at: 1m, pool: a}"}, "the event changes nothing"},
        {{.events = "{at: 2m, add_pool: {name: b, nodes: 1}}, {at: 1m, pool: b, nodes: 2}"},
         "has not been added by then"},
        {{.pod = AFFINITY("{key: a, operator: in}")}, "did you mean \"In\"?"},
        {{.load = "0:1 60:500001"}, "passes the limit of 500,000 pods"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(MISTAKES); i++) {
        Outcome outcome = cluster_case_run(ctx, MISTAKES[i].test);
        assert_contains(outcome.err, MISTAKES[i].message);
        assert_status(outcome, 2);
    }
}

static void what_is_not_modelled_gets_a_warning_and_the_run_goes_on(void **state)
{
    static const Mistake DOUBTS[] = {
        {{.pod = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: "
                 "topology.kubernetes.io/zone}]"},
         "web is spread over zones, but no pool is in one"},
        {{.pod = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, "
                 "labelSelector: {matchLabels: {app: wbe}}}]"},
         "this constraint of web selects no simulated pod"},
        {{.pod = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
                 " [{topologyKey: topology.kubernetes.io/zone, labelSelector: {}}]}}"},
         "this anti-affinity of web is not simulated"},
        {{.requests = "cpu: 1, ephemeral-storage: 1Gi"}, "the ephemeral-storage request of web"},
        {{.requests = ""}, "the pods of web request no cpu or memory"},
        {{.pod = "priorityClassName: gold"}, "no file holds the PriorityClass gold"},
        {{.flags = "balancing-label: team"}, "the flag balancing-label is not simulated"},
        {{.pools = "{name: a, nodes: 1, price: 1}, {name: b, nodes: 1}"}, "pool b has no price"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(DOUBTS); i++) {
        Outcome outcome = cluster_case_run(ctx, DOUBTS[i].test);
        assert_contains(outcome.err, DOUBTS[i].message);
        assert_status(outcome, 0);
    }
}

static void a_flag_below_a_second_is_rounded_up(void **state)
{
    Context *ctx = *state;
    const char *json = cluster_case_json(
        ctx, (ClusterCase){
                 .load = "0:4 300:5",
                 .flags = "new-pod-scale-up-delay: 2500ms, scale-down-delay-after-add: 500ms"});
    assert_contains(json, "scale-down-delay-after-add is 1s rather than 500ms");
    assert_steps(ctx, "nodes", "0:1 310:2");
}

static void labels_and_taints_decide_which_pods_a_pool_admits(void **state)
{
    static const struct {
        const char *taints, *pod;
        bool admitted;
    } CASES[] = {
        {"", "nodeSelector: {disk: ssd, kubernetes.io/os: linux}", true},
        {"", "nodeSelector: {disk: hdd}", false},
        {"", AFFINITY("{key: disk, operator: In, values: [nvme, ssd]}"), true},
        {"", AFFINITY("{key: disk, operator: NotIn, values: [ssd]}"), false},
        {"", AFFINITY("{key: gpu, operator: DoesNotExist}"), true},
        {"", AFFINITY("{key: generation, operator: Gt, values: ['5']}"), false},
        {"'team=a:NoSchedule'", "", false},
        {"'team=a:PreferNoSchedule'", "", true},
        {"'team=a:NoSchedule'", "tolerations: [{key: team, value: a}]", true},
        {"'team=a:NoSchedule'", "tolerations: [{key: team, value: b}]", false},
        {"{key: team, effect: NoExecute}", "tolerations: [{operator: Exists}]", true},
        {"{key: team, effect: NoExecute}", "tolerations: [{key: team, effect: NoSchedule}]", false},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *pool = arena_printf(
            &ctx->arena, "{name: a, nodes: 1, labels: {disk: ssd, generation: 5}, taints: [%s]}",
            CASES[i].taints);
        cluster_case_json(ctx, (ClusterCase){.pools = pool, .pod = CASES[i].pod});
        assert_steps(ctx, "pending", CASES[i].admitted ? "0:0" : "0:1");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_mistake_is_an_error_that_names_its_place_and_remedy),
        TEST(what_is_not_modelled_gets_a_warning_and_the_run_goes_on),
        TEST(a_flag_below_a_second_is_rounded_up),
        TEST(labels_and_taints_decide_which_pods_a_pool_admits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
