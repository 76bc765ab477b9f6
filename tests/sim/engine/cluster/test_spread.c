/* Spread and zones, where no recording reaches. A node holds four pods. */
#include "tests/support/clusters.h"

#define OVER(key, more)                                                                            \
    "topologySpreadConstraints: [{maxSkew: 1, topologyKey: " key ","                               \
    " labelSelector: {matchLabels: {app: web}}, " more "}]"
#define OVER_ZONES(more) OVER("topology.kubernetes.io/zone", more)
#define HARD "whenUnsatisfiable: DoNotSchedule"
#define SOFT "whenUnsatisfiable: ScheduleAnyway"
#define TWO_ZONES "{name: a, min: 1, max: 9, zones: [a]}, {name: b, min: 1, max: 9, zones: [b]}"

/* A node here holds two pods, and each zone may be one pod ahead. */
static void a_surge_over_zones_is_ordered_one_node_a_loop(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:4 100:12",
                        TWO_ZONES,
                        "balance-similar-node-groups: true",
                        .requests = "cpu: 1800m",
                        .pod = OVER_ZONES(HARD),
                        .options = "--set cluster.release=1.34"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:2 110:3 120:4 130:5 140:6");
    test.pod = OVER_ZONES(SOFT);
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:2 110:6");
}

static void a_full_zone_holds_the_others_back_and_the_summary_says_so(void **state)
{
    Context *ctx = *state;
    const char *json = cluster_case_json(
        ctx,
        (ClusterCase){"0:12", "{name: a, nodes: 1, zones: [a]}, {name: b, nodes: 3, zones: [b]}",
                      .pod = OVER_ZONES(HARD)});
    assert_steps(ctx, "pending", "0:3");
    assert_near(json_number_in(json, "cluster.waits.pod_seconds_by_reason.topology_spread"),
                3 * 3600, 0);
}

static void any_label_can_be_the_key_and_a_pool_without_it_takes_no_pod(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:12",
                        "{name: a, nodes: 1, labels: {rack: x}}, {name: b, nodes: 2, labels: "
                        "{rack: y}}, {name: c, nodes: 5}",
                        .pod = OVER("rack", HARD)};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:3");
    test.pools = "{name: c, nodes: 5}";
    assert_contains(cluster_case_run(ctx, test).err, "c lacks the label that is the topologyKey");
}

static void a_zone_that_the_selector_rules_out_counts_only_if_the_policy_ignores_that(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        "0:4",
        "{name: a, nodes: 1, zones: [a], labels: {role: web}}, {name: b, nodes: 1, zones: [b]}",
        .pod = "nodeSelector: {role: web}, " OVER_ZONES(HARD)};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:0");
    test.pod = "nodeSelector: {role: web}, " OVER_ZONES(HARD ", nodeAffinityPolicy: Ignore");
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:3");
}

/* Two old pods fill zone a and three are in b, as far ahead as it may be. A surging pod is then
 * refused by the old pods' count, unless each revision is counted alone. */
static void match_label_keys_leaves_the_old_revision_out(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        "0:5", "{name: a, nodes: 1, pods: 2, zones: [a]}, {name: b, nodes: 2, zones: [b]}",
        .events = "{at: 10m, deploy: {}}", .pod = OVER_ZONES(HARD),
        .options = "--set 'strategy={rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}'"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:0 600:1");
    test.pod = OVER_ZONES(HARD ", matchLabelKeys: [pod-template-hash]");
    assert_status(shell(ctx, "mv out/events.csv stuck.csv"), 0);
    cluster_case_json(ctx, test);
    assert_status(shell(ctx, "test $(grep -c rollout_resize out/events.csv) -gt $(grep -c "
                             "rollout_resize stuck.csv)"),
                  0);
}

/* Pods that want zone b get a node there with every second order. */
static void a_pool_keeps_its_zones_level_whatever_the_pods_want(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){"0:4 100:8", "{name: p, min: 2, max: 9, zones: [a, b]}",
                                         .pod = "nodeSelector: {topology.kubernetes.io/zone: b}",
                                         .options = "--set duration=10m"});
    assert_steps(ctx, "nodes", "0:2 110:3 120:4");
    assert_steps(ctx, "pending", "0:0 100:4 180:0");
}

static void a_pool_over_zones_replaces_a_lost_zone_in_the_others(void **state)
{
    Context *ctx = *state;
    const char *json =
        cluster_case_json(ctx, (ClusterCase){"0:12", "{name: p, nodes: 3, zones: [a, b, c]}",
                                             .events = "{at: 5m, for: 30m, zone_outage: b}"});
    assert_steps(ctx, "ready_nodes", "0:3 300:2 360:3");
    assert_near(json_number_in(json, "cluster.lost_pods"), 4, 0);
    assert_contains(read_file(ctx, "out/events.csv"), "b,zone_outage_begins");
}

static void a_pool_in_one_zone_gets_its_nodes_when_the_last_outage_ends(void **state)
{
    Context *ctx = *state;
    cluster_case_json(
        ctx,
        (ClusterCase){
            "0:4", "{name: p, nodes: 1, zones: [a]}",
            .events = "{at: 5m, for: 10m, zone_outage: a}, {at: 10m, for: 10m, zone_outage: a}"});
    assert_steps(ctx, "pending", "0:0 300:4 1260:0");
}

/* Zone a has room for all eight pods, and zone b is out from 300 to 2100. */
static void lost_nodes_hold_hard_spread_back_while_they_count(void **state)
{
    static const struct {
        const char *pod, *more, *pending;
    } CASES[] = {
        {OVER_ZONES(HARD), "", "0:0 300:4 2100:0"},
        {OVER_ZONES(HARD), "nodes_deleted_after: 10m", "0:0 300:4 900:0"},
        {OVER_ZONES(HARD ", minDomains: 2"), "nodes_deleted_after: 10m", "0:0 300:4 2160:0"},
        {OVER_ZONES(HARD ", nodeTaintsPolicy: Honor"), "", "0:0"},
        {OVER_ZONES(SOFT), "", "0:0"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *event =
            arena_printf(&ctx->arena, "{at: 5m, for: 30m, zone_outage: b, %s}", CASES[i].more);
        cluster_case_json(
            ctx,
            (ClusterCase){"0:8", "{name: a, nodes: 2, zones: [a]}, {name: b, nodes: 1, zones: [b]}",
                          .events = event, .pod = CASES[i].pod});
        assert_steps(ctx, "pending", CASES[i].pending);
    }
}

static void explain_shows_the_counts_and_tries_soft_spread(void **state)
{
    Context *ctx = *state;
    Outcome outcome = shell(ctx, "hpasim explain '%s' --at 80m | tr -s ' \\n' ' '",
                            source_path(ctx, "scenarios/zone-outage/scenario.yaml"));
    assert_contains(outcome.out, "it counts 10 in a, 10 in b and 0 in c");
    assert_contains(
        outcome.out,
        "whenUnsatisfiable=ScheduleAnyway' Set so from the start, by now every pod has a node");
    assert_contains(outcome.out, "its zone is out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_surge_over_zones_is_ordered_one_node_a_loop),
        TEST(a_full_zone_holds_the_others_back_and_the_summary_says_so),
        TEST(any_label_can_be_the_key_and_a_pool_without_it_takes_no_pod),
        TEST(a_zone_that_the_selector_rules_out_counts_only_if_the_policy_ignores_that),
        TEST(match_label_keys_leaves_the_old_revision_out),
        TEST(a_pool_keeps_its_zones_level_whatever_the_pods_want),
        TEST(a_pool_over_zones_replaces_a_lost_zone_in_the_others),
        TEST(a_pool_in_one_zone_gets_its_nodes_when_the_last_outage_ends),
        TEST(lost_nodes_hold_hard_spread_back_while_they_count),
        TEST(explain_shows_the_counts_and_tries_soft_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
