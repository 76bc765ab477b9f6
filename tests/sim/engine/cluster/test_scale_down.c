/* The rules of scale-down that no recording shows. Each time is worked out from the rule: a node
 * unneeded from t is started at t + 610, and is missing from the row for t + 620. */
#include "tests/support/clusters.h"

#define TWO_NODES "{name: a, min: 1, max: 10, nodes: 2}"
#define BUDGET(amount)                                                                             \
    "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web},"                    \
    " spec: {" amount ", selector: {matchLabels: {app: web}}}}"

/* Six pods fit on two nodes, so four are drained. */
static void drains_go_as_many_at_a_time_as_the_flag_allows(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:6", "{name: a, min: 1, max: 10, nodes: 6}"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:6 620:5 630:4 640:3 650:2");

    test.flags = "max-drain-parallelism: 3";
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:6 620:3 630:2");
}

/* Of 15 pods, 12 go from 615 to 725. The timer starts afresh at 740, and the last 3 go by 1375. */
static void a_drain_that_the_budget_slows_times_out_and_is_tried_again(void **state)
{
    Context *ctx = *state;
    const char *json =
        cluster_case_json(ctx, (ClusterCase){"0:30", TWO_NODES, .requests = "cpu: 100m",
                                             .manifests = BUDGET("maxUnavailable: 1")});
    assert_steps(ctx, "nodes", "0:2 1380:1");
    assert_contains(read_file(ctx, "out/events.csv"), "\n735,,a-1,drain_failed");
    assert_near(json_number_in(json, "cluster.evictions"), 15, 0);
}

static void a_percentage_in_a_budget_rounds_up(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx,
                      (ClusterCase){"0:2", TWO_NODES, .manifests = BUDGET("minAvailable: 51%")});
    assert_steps(ctx, "nodes", "0:2");
    cluster_case_json(ctx,
                      (ClusterCase){"0:2", TWO_NODES, .manifests = BUDGET("maxUnavailable: 1%")});
    assert_steps(ctx, "nodes", "0:2 620:1");
}

/* The trials at 0, 300 and 600 fail, and the timer starts with the one at 900. */
static void a_pod_that_fails_its_probe_uses_up_the_budget(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx,
                      (ClusterCase){"0:2", TWO_NODES, .events = "{at: 0s, for: 14m, unready: 1}",
                                    .manifests = BUDGET("maxUnavailable: 1")});
    assert_steps(ctx, "nodes", "0:2 1520:1");
}

static void the_capacity_lost_while_an_evicted_pod_starts_counts(void **state)
{
    Context *ctx = *state;
    const char *json = cluster_case_json(
        ctx, (ClusterCase){"0:2", TWO_NODES,
                           .options = "--set pod.ready_after=45s --set load=web --set capacity=1"});
    assert_near(json_number_in(json, "cluster.evictions"), 1, 0);
    assert_near(json_number_in(json, "workloads.0.overloaded_seconds"), 45, 0);
}

static void a_node_exactly_half_full_can_go_from_1_34_3(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx,
                      (ClusterCase){"0:4", TWO_NODES, .options = "--set cluster.release=1.34"});
    assert_steps(ctx, "nodes", "0:2");
    cluster_case_json(ctx,
                      (ClusterCase){"0:4", TWO_NODES, .options = "--set cluster.release=1.34.3"});
    assert_steps(ctx, "nodes", "0:2 620:1");
}

static void some_pods_keep_their_node_unless_a_flag_or_an_annotation_frees_it(void **state)
{
    static const char SCRATCH[] = "volumes: [{name: tmp, emptyDir: {}}]";
    static const struct {
        ClusterCase test;
        bool goes;
    } CASES[] = {
        {{.pod = SCRATCH}, false},
        {{.pod = SCRATCH, .flags = "skip-nodes-with-local-storage: false"}, true},
        {{.pod = "volumes: [{name: tmp, emptyDir: {medium: Memory}}]"}, true},
        {{.pod = SCRATCH,
          .metadata = "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}"},
         true},
        {{.pod = SCRATCH,
          .metadata = "annotations: {cluster-autoscaler.kubernetes.io/"
                      "safe-to-evict-local-volumes: 'logs,tmp'}"},
         true},
        {{.namespace = "kube-system"}, false},
        {{.namespace = "kube-system", .manifests = BUDGET("maxUnavailable: 1")}, true},
        {{.flags = "min-replica-count: 3"}, false},
        {{.flags = "scale-down-enabled: false"}, false},
        {{.flags = "cores-total: '5:100'"}, false},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        ClusterCase test = CASES[i].test;
        test.load = "0:2";
        test.pools = TWO_NODES;
        cluster_case_json(ctx, test);
        assert_steps(ctx, "nodes", CASES[i].goes ? "0:2 620:1" : "0:2");
    }
}

/* The pods block at 0, 300 and 600. At 900 they are over ten minutes old. */
static void from_1_33_a_system_pod_blocks_only_while_it_is_young(void **state)
{
    Context *ctx = *state;
    cluster_case_json(
        ctx, (ClusterCase){"0:2", TWO_NODES, "blocking-system-pod-distruption-timeout: 10m",
                           .namespace = "kube-system", .options = "--set cluster.release=1.33"});
    assert_steps(ctx, "nodes", "0:2 1520:1");
}

/* With its DaemonSet a node is half full; without, a third. */
static void daemonsets_count_toward_utilization_unless_ignored(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:2", TWO_NODES,
                        .manifests =
                            "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: logs},"
                            " spec: {template: {spec: {containers: [{name: logs,"
                            " resources: {requests: {cpu: 1}}}]}}}}"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:2");
    test.flags = "ignore-daemonsets-utilization: true";
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:2 620:1");
}

/* The order is at 10 and the node is empty from 100. Local delays hold the timer back to 610. */
static void the_delay_after_an_add_overlaps_the_timer_unless_it_is_local(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:5 100:4", .flags = "unremovable-node-recheck-timeout: 0s"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:1 10:2 720:1");
    test.flags = "scale-down-delay-type-local: true";
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:1 10:2 1230:1");
}

static void a_pool_may_override_the_unneeded_time(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){"0:0",
                                         "{name: a, max: 5, nodes: 1}, {name: b, max: 5, "
                                         "nodes: 1, autoscaler: {scale-down-unneeded-time: 1m}}"});
    assert_steps(ctx, "nodes.a", "0:1 620:0");
    assert_steps(ctx, "nodes.b", "0:1 80:0");
}

static void packing_leaves_nodes_empty_where_spreading_does_not(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:8", "{name: a, min: 1, max: 10, nodes: 4}",
                        .options = "--set cluster.scheduler=default"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:4");
    test.options = "--set cluster.scheduler=most-allocated";
    const char *json = cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:4 620:2");
    assert_near(json_number_in(json, "cluster.evictions"), 0, 0);
}

/* Two full nodes lose four pods one at a time. The newest are all on the second node, while the
 * ReplicaSet takes each from the fuller one and leaves both half full. */
static void the_replicasets_ranking_levels_the_nodes_that_newest_first_would_empty(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:4 10:8 1000:7 1010:6 1020:5 1030:4",
                        .flags = "unremovable-node-recheck-timeout: 0s"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:1 20:2 1650:1");
    test.options = "--set cluster.scale_in=replicaset";
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:1 20:2");
}

/* Each of 160 nodes holds one pod, and has room for four. No pod waits only if no two trial drains
 * count on the same room. The nodes that stay are half full or more, so there are 80 at most. */
static void a_large_cluster_shrinks_without_stranding_a_pod(void **state)
{
    Context *ctx = *state;
    const char *json = cluster_case_json(
        ctx, (ClusterCase){"0:160", "{name: a, min: 1, max: 160, nodes: 160}",
                           "max-drain-parallelism: 10, scale-down-unneeded-time: 2m"});
    assert_steps(ctx, "pending", "0:0");
    assert_near(json_number_in(json, "cluster.pools.0.nodes_added"), 0, 0);
    assert_near(json_number_in(json, "cluster.pools.0.nodes_removed"), 100, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(drains_go_as_many_at_a_time_as_the_flag_allows),
        TEST(a_drain_that_the_budget_slows_times_out_and_is_tried_again),
        TEST(a_percentage_in_a_budget_rounds_up),
        TEST(a_pod_that_fails_its_probe_uses_up_the_budget),
        TEST(the_capacity_lost_while_an_evicted_pod_starts_counts),
        TEST(a_node_exactly_half_full_can_go_from_1_34_3),
        TEST(some_pods_keep_their_node_unless_a_flag_or_an_annotation_frees_it),
        TEST(from_1_33_a_system_pod_blocks_only_while_it_is_young),
        TEST(daemonsets_count_toward_utilization_unless_ignored),
        TEST(the_delay_after_an_add_overlaps_the_timer_unless_it_is_local),
        TEST(a_pool_may_override_the_unneeded_time),
        TEST(packing_leaves_nodes_empty_where_spreading_does_not),
        TEST(the_replicasets_ranking_levels_the_nodes_that_newest_first_would_empty),
        TEST(a_large_cluster_shrinks_without_stranding_a_pod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
