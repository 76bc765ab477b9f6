/* Large clusters, long runs, and features in combination. */
#include "tests/support/clusters.h"

/* Above 100 nodes only some are scored for each pod. Every pod must still find the last
 * free place. */
static void a_large_cluster_fills_completely(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){.load = "0:1200 600:1201",
                                         .pools = "{name: a, nodes: 300}",
                                         .options = "--set cluster.scheduler=default"});
    assert_steps(ctx, "pending", "0:0 600:1");
}

static void growing_past_the_limit_on_nodes_stops_the_run(void **state)
{
    Context *ctx = *state;
    Outcome outcome =
        cluster_case_run(ctx, (ClusterCase){.load = "0:1 100:64000",
                                            .pools = "{name: a, max: 9000}, {name: b, max: 9000}"});
    assert_status(outcome, 2);
    assert_contains(outcome.err, "15,000");
}

/* The first failure backs the pool off for 5 minutes, and the second for 10. Three hours later that
 * is forgotten, so the next failure costs 5 again. */
static void a_backoff_is_forgotten_after_three_hours(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){.load = "0:1 400:0 14400:1",
                                         .pools = "{name: a, max: 5, provider: refuses}",
                                         .events = "{at: 14500s, pool: a, provider: delivers}",
                                         .options = "--set duration=5h"});
    assert_steps(ctx, "nodes", "0:0 14720:1");
}

/* Four pods on four nodes. A budget in percent goes by the replicas of a workload that has deploys
 * too: one that wants all four blocks every drain, and one that wants three does not. */
static void a_budget_holds_the_same_for_a_workload_with_deploys(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.load = "0:4",
                        .pools = "{name: a, min: 1, max: 4, nodes: 4}",
                        .events = "{at: 59m, deploy: {}}",
                        .manifests = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: "
                                     "{name: b}, spec: {minAvailable: 100%, selector: {}}}"};
    assert_near(json_number_in(cluster_case_json(ctx, test), "cluster.evictions"), 0, 0);
    test.manifests = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, "
                     "spec: {minAvailable: 75%, selector: {}}}";
    assert_true(json_number_in(cluster_case_json(ctx, test), "cluster.evictions") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_large_cluster_fills_completely),
        TEST(growing_past_the_limit_on_nodes_stops_the_run),
        TEST(a_backoff_is_forgotten_after_three_hours),
        TEST(a_budget_holds_the_same_for_a_workload_with_deploys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
