/* Karpenter in each command. */
#include "tests/support/nodepools.h"

/* For an hour, 2 pods and a background of 1 CPU take one node of 4 CPUs, at either side's price. */
static void a_rival_nodepool_takes_over_the_pools_and_their_background(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.load = "0:2",
                        .pools =
                            "{name: default, min: 2, max: 5, price: 0.25, background: {cpu: 1}}"};
    cluster_case_json(ctx, test);
    write_file("types.csv", "name,cpu,memory,price\nsmall,2,8Gi,0.10\nmedium,4,16Gi,0.19\n");
    write_file("pool.yaml", nodepool_text(ctx, "default", "", ""));
    Outcome outcome = shell(ctx, "hpasim compare scenario.yaml --vs pool.yaml --json --set "
                                 "cluster.instance_types=types.csv");
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "variants.0.cluster.cost"), 2 * 0.25, 1e-9);
    assert_near(json_number_in(outcome.out, "variants.1.cluster.cost"), 0.19, 1e-9);

    outcome = shell(ctx, "hpasim compare scenario.yaml --vs pool.yaml");
    assert_contains(outcome.err, "so their costs do not compare");
}

static void the_example_sets_money_waits_evictions_and_overload_side_by_side(void **state)
{
    Context *ctx = *state;
    const char *folder = source_path(ctx, "scenarios/karpenter");
    Outcome outcome =
        shell(ctx, "hpasim compare '%s/scenario.yaml' --vs '%s/nodepool.yaml'", folder, folder);
    assert_status(outcome, 0);
    assert_string_equal(outcome.err, "");
    static const char *const COLUMNS[] = {"Cost of nodes", "pending_pod_seconds", "evictions",
                                          "overloaded_seconds"};
    for (size_t i = 0; i < LENGTH(COLUMNS); i++)
        assert_contains(outcome.out, COLUMNS[i]);
}

static void write_node_that_stays_empty(Context *ctx)
{
    ClusterCase test = {
        .load = "0:8 300:0",
        .manifests = nodepool_text(ctx, "default", "disruption: {consolidateAfter: 40m}", "")};
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
}

static void tune_finds_that_an_empty_node_need_not_be_kept(void **state)
{
    Context *ctx = *state;
    write_node_that_stays_empty(ctx);
    Outcome outcome = shell(ctx, "hpasim tune scenario.yaml --set cluster.instance_types=types.csv "
                                 "--search consolidateAfter=1m,20m");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "consolidateAfter=1m");
    outcome = shell(ctx, "hpasim tune scenario.yaml --set cluster.instance_types=types.csv "
                         "--search consolidateAfter");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "consolidateAfter=");
}

static void tune_writes_its_answer_into_the_nodepools_own_file(void **state)
{
    Context *ctx = *state;
    write_node_that_stays_empty(ctx);
    Outcome outcome = shell(ctx, "hpasim tune scenario.yaml --set cluster.instance_types=types.csv "
                                 "--search consolidateAfter=1m,20m --no-charts -o tuned --write");
    assert_status(outcome, 0);
    assert_lacks(outcome.out, "also give");
    assert_contains(read_file(ctx, "tuned/tuned.yaml"), "consolidateAfter: 1m");
    assert_string_equal(read_file(ctx, "cluster.yaml"),
                        nodepool_text(ctx, "default", "disruption: {consolidateAfter: 1m}", ""));
}

/* The large node is quiet from 900, and its replacement starts at 915 and joins at 975. */
static void explain_says_why_a_node_was_launched_kept_and_replaced(void **state)
{
    static const char *const CASES[][3] = {
        {"30s", "default-1", "as the cheapest that holds pods that had no node"},
        {"200s", "default-1", "its pods last changed 2m 19s ago, and consolidateAfter is 10m"},
        {"800s", "default-1", "\"consolidateAfter="},
        {"930s", "default-1", "is leaving: a cheaper node replaces it"},
        {"930s", "default-1", "waits for the replacement default-2"},
        {"930s", "default-2", "as a cheaper home for pods of other nodes"},
        {"50m", "default-2", "its pods fit neither on the other nodes nor on one cheaper node"},
    };
    Context *ctx = *state;
    ClusterCase test = {
        .load = "0:8 300:1",
        .manifests = nodepool_text(ctx, "default", "disruption: {consolidateAfter: 10m}", "")};
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_contains(shell(ctx,
                              "hpasim explain scenario.yaml --set cluster.instance_types=types.csv "
                              "--at %s --about %s --json",
                              CASES[i][0], CASES[i][1])
                            .out,
                        CASES[i][2]);
}

static void explain_names_the_zone_that_is_out(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.pod = "nodeSelector: {topology.kubernetes.io/zone: b}",
                        .events = "{at: 10m, for: 10m, zone_outage: b}"};
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
    assert_contains(shell(ctx, "hpasim explain scenario.yaml --at 15m --json --set "
                               "cluster.instance_types=types.csv")
                        .out,
                    "the zone b is out");
}

static void the_chart_shows_nodes_by_type(void **state)
{
    Context *ctx = *state;
    require_program(ctx, "gnuplot");
    assert_status(nodepool_case_run(ctx, NULL, (ClusterCase){.load = "0:8 300:1"}), 0);
    assert_status(
        shell(ctx, "hpasim run scenario.yaml --set cluster.instance_types=types.csv -o out"), 0);
    const char *chart = read_file(ctx, "out/timeline.svg");
    assert_contains(chart, "Nodes by instance type");
    assert_contains(chart, "small");
    assert_lacks(chart, "medium");
}

static void the_report_lists_a_nodepool_by_its_own_settings(void **state)
{
    Context *ctx = *state;
    assert_status(shell(ctx,
                        "hpasim run '%s' --set duration=10m --set expect=null --no-charts -o out",
                        source_path(ctx, "scenarios/karpenter/after.yaml")),
                  0);
    const char *summary = read_file(ctx, "out/summary.md");
    assert_contains(summary, "| default | empty or underutilized nodes | 5m | 30d | 64 |");
    assert_lacks(summary, "unneeded time");
}

static void a_rival_nodepool_that_finds_only_fixed_pools_says_so(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){.pools = "{name: a, nodes: 1}"});
    write_file("pool.yaml", nodepool_text(ctx, "default", "", ""));
    Outcome outcome = shell(ctx, "hpasim compare scenario.yaml --vs pool.yaml");
    assert_status(outcome, 0);
    assert_contains(outcome.err, "Karpenter replaces none");
    outcome = shell(ctx, "hpasim compare scenario.yaml --vs pool.yaml --set "
                         "cluster.pools.a.max=20");
    assert_status(outcome, 0);
    assert_lacks(outcome.err, "Karpenter replaces none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_rival_nodepool_takes_over_the_pools_and_their_background),
        TEST(the_example_sets_money_waits_evictions_and_overload_side_by_side),
        TEST(tune_finds_that_an_empty_node_need_not_be_kept),
        TEST(tune_writes_its_answer_into_the_nodepools_own_file),
        TEST(explain_says_why_a_node_was_launched_kept_and_replaced),
        TEST(explain_names_the_zone_that_is_out),
        TEST(the_chart_shows_nodes_by_type),
        TEST(the_report_lists_a_nodepool_by_its_own_settings),
        TEST(a_rival_nodepool_that_finds_only_fixed_pools_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
