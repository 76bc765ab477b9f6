/* Karpenter in each command. */
#include "tests/support/nodepools.h"

static const char APP[] = "apiVersion: apps/v1\n"
                          "kind: Deployment\n"
                          "metadata: {name: shop}\n"
                          "spec:\n"
                          "  selector:\n"
                          "    matchLabels: {app: shop}\n"
                          "  template:\n"
                          "    metadata:\n"
                          "      labels: {app: shop}\n"
                          "    spec:\n"
                          "      containers:\n"
                          "      - name: app\n"
                          "        image: example.test/app:1\n"
                          "        resources:\n"
                          "          requests: {cpu: '1'}\n"
                          "---\n"
                          "apiVersion: autoscaling/v2\n"
                          "kind: HorizontalPodAutoscaler\n"
                          "metadata: {name: shop}\n"
                          "spec:\n"
                          "  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}\n"
                          "  minReplicas: 2\n"
                          "  maxReplicas: 40\n"
                          "  metrics:\n"
                          "  - type: Resource\n"
                          "    resource:\n"
                          "      name: cpu\n"
                          "      target: {type: Utilization, averageUtilization: 50}\n";

/* The load wants 15 cores from 5m on. No scenario and no catalog is needed to see that it lacks
 * them. */
static void a_nodepool_on_the_command_line_limits_the_pods(void **state)
{
    Context *ctx = *state;
    write_file("app.yaml", APP);
    write_file(
        "pool.yaml",
        nodepool_text(ctx, "general", "limits: {cpu: 8}",
                      "requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]"));
    write_file("load.csv", "seconds,cpu\n0,1\n300,15\n600,15\n900,15\n1200,15\n1500,15\n");
    Outcome outcome = shell(ctx, "hpasim run app.yaml pool.yaml --trace load.csv --json");
    assert_status(outcome, 0);
    assert_near(json_number_in(outcome.out, "workloads.0.overloaded_seconds"), 1500, 0);
    assert_true(json_number_in(outcome.out, "cluster.waits.pod_seconds_by_reason.pool_at_maximum") >
                0);

    outcome = shell(ctx, "hpasim explain app.yaml pool.yaml --trace load.csv --at 20m");
    assert_contains(outcome.out, "the NodePool general has reached its limits");
    assert_contains(outcome.out, "--set limits.cpu=");

    outcome = shell(ctx, "hpasim validate --strict app.yaml pool.yaml");
    assert_status(outcome, 1);
    assert_contains(arena_printf(&ctx->arena, "%s%s", outcome.out, outcome.err),
                    "hold 7 of these pods");
}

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

static void tune_finds_that_an_empty_node_need_not_be_kept(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .load = "0:8 300:0",
        .manifests = nodepool_text(ctx, "default", "disruption: {consolidateAfter: 40m}", "")};
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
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
    ClusterCase test = {
        .load = "0:8 300:0",
        .manifests = nodepool_text(ctx, "default", "disruption: {consolidateAfter: 40m}", "")};
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_nodepool_on_the_command_line_limits_the_pods),
        TEST(a_rival_nodepool_takes_over_the_pools_and_their_background),
        TEST(the_example_sets_money_waits_evictions_and_overload_side_by_side),
        TEST(tune_finds_that_an_empty_node_need_not_be_kept),
        TEST(tune_writes_its_answer_into_the_nodepools_own_file),
        TEST(explain_says_why_a_node_was_launched_kept_and_replaced),
        TEST(the_chart_shows_nodes_by_type),
        TEST(the_report_lists_a_nodepool_by_its_own_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
