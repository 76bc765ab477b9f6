/* The rules of Karpenter that no recording shows. Each moment is worked out from
 * docs/karpenter-rules.md: pods of second 0 have their node launched at 1 and are bound at 61,
 * passes fall on the tens, and a command starts 15 s after the pass that found it. */
#include "tests/support/nodepools.h"

#define assert_moments(event, moments) assert_string_equal(event_moments(ctx, event), moments)
#define DO_NOT_DISRUPT(value) "annotations: {karpenter.sh/do-not-disrupt: '" value "'}"

static const char *run(Context *ctx, const char *spec, const char *claim, ClusterCase test)
{
    test.manifests = arena_printf(&ctx->arena, "%s%s", nodepool_text(ctx, "default", spec, claim),
                                  test.manifests ? test.manifests : "");
    Outcome outcome = nodepool_case_run(ctx, NULL, test);
    assert_status(outcome, 0);
    return outcome.out;
}

static void the_heaviest_pool_is_tried_first_and_of_equals_the_last_by_name(void **state)
{
    Context *ctx = *state;
    const char *other = nodepool_text(ctx, "other", "", "");
    run(ctx, "", "", (ClusterCase){.manifests = other});
    assert_steps(ctx, "nodes.other", "0:0 10:1");
    run(ctx, "weight: 1", "", (ClusterCase){.manifests = other});
    assert_steps(ctx, "nodes.default", "0:0 10:1");
}

static void one_trial_can_pass_the_limit_on_nodes(void **state)
{
    Context *ctx = *state;
    const char *json = run(ctx, "limits: {nodes: 1}", "", (ClusterCase){.load = "0:20 600:30"});
    assert_moments("nodes_ordered", "1:large 1:large 1:medium");
    assert_steps(ctx, "pending", "0:20 70:0 600:10");
    assert_near(json_number_in(json, "cluster.waits.pod_seconds_by_reason.pool_at_maximum"),
                10 * (3600 - 601), 0);
}

static void a_scheduled_budget_holds_only_within_its_window(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.load = "0:2 300:0"};
    run(ctx, "disruption: {budgets: [{nodes: '0', schedule: '@daily', duration: 30m}]}", "", test);
    assert_moments("drain_started", "1815");
    run(ctx, "disruption: {budgets: [{nodes: '0', schedule: '0 9 * * *', duration: 30m}]}", "",
        test);
    assert_moments("drain_started", "315");

    /* The run begins on a Monday, so Sunday's window is still open. */
    run(ctx, "disruption: {budgets: [{nodes: '0', schedule: '50 23 * * sun', duration: 20m}]}", "",
        test);
    assert_moments("drain_started", "615");
}

static void a_budget_holds_only_for_its_reasons(void **state)
{
    Context *ctx = *state;
    run(ctx, "disruption: {budgets: [{nodes: '0', reasons: [Underutilized, Drifted]}]}", "",
        (ClusterCase){.load = "0:8 300:1 900:0"});
    assert_moments("drain_started", "915");
}

static void the_grace_period_ends_a_drain_that_a_pod_holds_up(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "expireAfter: 50m, terminationGracePeriod: 2m",
        (ClusterCase){.metadata = DO_NOT_DISRUPT("true")});
    assert_moments("drain_started", "3001");
    assert_moments("pods_evicted", "3121");
    assert_moments("node_deleted", "3122");
}

static void do_not_disrupt_may_last_for_a_while(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "", (ClusterCase){.load = "0:8 100:1", .metadata = DO_NOT_DISRUPT("20m")});
    assert_moments("nodes_ordered", "1:large 1285:small");
}

static void a_node_stays_when_its_replacement_takes_over_ten_minutes(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "",
        (ClusterCase){.load = "0:8 700:1", .options = "--set cluster.node_ready_after=11m"});
    assert_contains(event_moments(ctx, "nodes_ordered"), "1:large 715:small");
    assert_contains(event_moments(ctx, "drain_failed"), "1316");
}

static void a_node_that_expires_stops_waiting_for_its_replacement(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "expireAfter: 50m", (ClusterCase){.load = "0:8 2970:1"});
    assert_moments("drain_started", "2985 3001");
    assert_moments("pods_evicted", "3001");
    assert_moments("node_deleted", "3006");
}

static void a_machine_that_does_not_register_is_launched_again(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "", (ClusterCase){.pools = "{name: default, provider: stalls}"});
    assert_moments("nodes_given_up", "901 1801 2701");
    assert_moments("nodes_ordered", "1:small 901:small 1801:small 2701:small");
}

static void a_lost_node_is_replaced_through_its_pending_pods(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "",
        (ClusterCase){.load = "0:3", .events = "{at: 10m, pool: default, lose_nodes: 1}"});
    assert_moments("nodes_ordered", "1:medium 601:medium");
}

static void nothing_is_launched_in_a_zone_that_is_out(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "", (ClusterCase){.events = "{at: 10m, for: 10m, zone_outage: a}"});
    assert_moments("nodes_ordered", "1:small 601:small");
    assert_contains(read_file(ctx, "out/events.csv"), "small in b");
}

static void min_values_keeps_a_claim_from_outgrowing_its_options(void **state)
{
    Context *ctx = *state;
    run(ctx, "",
        "requirements: [{key: node.kubernetes.io/instance-type, operator: Exists, minValues: 2}]",
        (ClusterCase){.load = "0:8"});
    assert_moments("nodes_ordered", "1:medium 1:medium");
}

static void integer_requirements_bound_the_types(void **state)
{
    static const char *const CASES[][2] = {{"Gte", "1:medium 1:medium"},
                                           {"Gt", "1:large"},
                                           {"Lte", "1:medium 1:medium"},
                                           {"Lt", "1:small 1:small 1:small 1:small"}};
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        run(ctx, "limits: {cpu: 8}",
            arena_printf(
                &ctx->arena,
                "requirements: [{key: karpenter.k8s.aws/instance-cpu, operator: %s, values: "
                "['4']}%s]",
                CASES[i][0],
                i == 0
                    ? ", {key: node.kubernetes.io/instance-type, operator: NotIn, values: [large]}"
                    : ""),
            (ClusterCase){.load = "0:8"});
        assert_moments("nodes_ordered", CASES[i][1]);
    }
}

static void a_pod_gets_a_label_only_from_a_pool_that_defines_it(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.pod = "nodeSelector: {team: b}"};
    run(ctx, "", "requirements: [{key: team, operator: In, values: [a, b]}]", test);
    assert_steps(ctx, "pending", "0:1 70:0");
    assert_contains(run(ctx, "", "", test), "lacks a label of its nodeSelector");
    assert_moments("nodes_ordered", "");
}

static void it_buys_nodes_for_what_pods_only_prefer(void **state)
{
    static const char *const PODS[][2] = {
        {"affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, "
         "preference: {matchExpressions: [{key: node.kubernetes.io/instance-type, operator: In, "
         "values: [large]}]}}]}}",
         "1:large"},
        {"affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: "
         "1, "
         "podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: "
         "{app: web}}}}]}}",
         "1:small 1:small 1:small"},
        {"topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, "
         "whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: web}}}]",
         "1:small 1:small"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(PODS); i++) {
        ClusterCase test = {.load = "0:3", .pod = PODS[i][0]};
        run(ctx, "disruption: {consolidateAfter: Never}", "", test);
        assert_moments("nodes_ordered", PODS[i][1]);
        test.options = "--set cluster.karpenter.preference-policy=Ignore";
        run(ctx, "disruption: {consolidateAfter: Never}", "", test);
        assert_moments("nodes_ordered", "1:medium");
    }
}

static void a_preference_that_nothing_meets_is_dropped(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "taints: [{key: soft, effect: PreferNoSchedule}]",
        (ClusterCase){
            .pod = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: "
                   "[{weight: 1, preference: {matchExpressions: [{key: kubernetes.io/arch, "
                   "operator: In, values: [arm64]}]}}]}}"});
    assert_moments("nodes_ordered", "1:small");
}

static void one_pod_per_node_gets_a_node_each_and_none_is_merged(void **state)
{
    Context *ctx = *state;
    run(ctx, "disruption: {budgets: [{nodes: 100%}]}", "",
        (ClusterCase){
            .load = "0:3 600:2",
            .pod = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
                   "[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: "
                   "web}}}]}}"});
    assert_moments("nodes_ordered", "1:small 1:small 1:small");
    assert_moments("drain_started", "615");
}

/* Going from large to medium saves 47% of the pool's price, and to small 72%. */
static void balanced_wants_half_as_much_saved_as_it_disrupts(void **state)
{
    Context *ctx = *state;
    run(ctx, "disruption: {consolidationPolicy: Balanced}", "",
        (ClusterCase){.load = "0:8 300:4 900:2",
                      .options = "--set cluster.karpenter.release=1.14"});
    assert_moments("nodes_ordered", "1:large 915:small");
}

static void from_1_14_a_daemonset_counts_only_on_the_types_that_it_selects(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .load = "0:2",
        .manifests =
            "---\napiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: agent}\n"
            "spec: {template: {spec: {nodeSelector: {node.kubernetes.io/instance-type: large},\n"
            "  containers: [{name: a, resources: {requests: {cpu: 1}}}]}}}\n"};
    run(ctx, "", "", test);
    assert_moments("nodes_ordered", "1:medium");
    test.options = "--set cluster.karpenter.release=1.14";
    run(ctx, "", "", test);
    assert_moments("nodes_ordered", "1:small");
}

static void pods_move_to_a_fixed_pool_that_has_room(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "", (ClusterCase){.load = "0:4 100:6 600:4", .pools = "{name: system, nodes: 1}"});
    assert_steps(ctx, "nodes.default", "0:0 110:1 630:0");
    assert_steps(ctx, "nodes.system", "0:1");
}

static void the_first_pods_can_start_on_nodes(void **state)
{
    Context *ctx = *state;
    const char *json =
        run(ctx, "", "",
            (ClusterCase){.load = "0:10", .options = "--set cluster.karpenter.start=with-nodes"});
    assert_steps(ctx, "pending", "0:0");
    assert_moments("nodes_ordered", "");
    assert_near(json_number_in(json, "cluster.cost"), 0.36 + 0.10, 1e-9);
}

/* The node that was launched at 1 expires at 3000, and the next joins at 3061. */
static void an_evicted_pods_successor_is_pending_in_the_same_second(void **state)
{
    Context *ctx = *state;
    run(ctx, "", "expireAfter: 49m59s", (ClusterCase){.load = "0:2"});
    assert_steps(ctx, "pending", "0:2 70:0 3000:2 3070:0");
}

static void a_pod_with_two_budgets_is_never_evicted(void **state)
{
    static const char BUDGET[] =
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: %s}\n"
        "spec: {maxUnavailable: 5, selector: {matchLabels: {app: web}}}\n";
    Context *ctx = *state;
    ClusterCase test = {.load = "0:8 300:1", .manifests = arena_printf(&ctx->arena, BUDGET, "one")};
    run(ctx, "", "", test);
    assert_moments("drain_started", "315");
    test.manifests =
        arena_printf(&ctx->arena, "%s%s", test.manifests, arena_printf(&ctx->arena, BUDGET, "two"));
    assert_contains(run(ctx, "", "", test), "every eviction is refused");
    assert_moments("drain_started", "");
}

/* The 8 pods of the large node drop to 1 at 300. Until 601, a pod of the background waits for its
 * node in another pool. */
static void pending_pods_on_a_node_in_flight_do_not_hold_up_consolidation(void **state)
{
    Context *ctx = *state;
    const char *slow = nodepool_text(ctx, "slow", "", "taints: [{key: slow, effect: NoSchedule}]");
    run(ctx, "", "",
        (ClusterCase){.load = "0:8 300:1",
                      .manifests = slow,
                      .pools = "{name: slow, ready_after: 10m, background: {cpu: 1, pods: 1}}"});
    assert_moments("nodes_ordered", "1:large 1:small 315:small");
}

static void aws_launches_metal_and_gpu_types_only_where_no_other_serves(void **state)
{
    static const char CATALOG[] = "name,cpu,memory,gpus,price\ng1.large,4,16Gi,1,0.05\n"
                                  "x1.metal,4,16Gi,0,0.06\nx1.large,2,8Gi,0,0.10\n";
    Context *ctx = *state;
    ClusterCase test = {.load = "0:2 100:5", .options = "--set consolidateAfter=Never"};
    assert_status(nodepool_case_run(ctx, CATALOG, test), 0);
    assert_moments("nodes_ordered", "1:x1.large 101:g1.large");
    test.manifests = nodepool_text(
        ctx, "default", "",
        "requirements: [{key: node.kubernetes.io/instance-type, operator: Exists, minValues: 1}]");
    assert_status(nodepool_case_run(ctx, CATALOG, test), 0);
    assert_moments("nodes_ordered", "1:g1.large 101:g1.large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_heaviest_pool_is_tried_first_and_of_equals_the_last_by_name),
        TEST(one_trial_can_pass_the_limit_on_nodes),
        TEST(a_scheduled_budget_holds_only_within_its_window),
        TEST(a_budget_holds_only_for_its_reasons),
        TEST(the_grace_period_ends_a_drain_that_a_pod_holds_up),
        TEST(do_not_disrupt_may_last_for_a_while),
        TEST(a_node_stays_when_its_replacement_takes_over_ten_minutes),
        TEST(a_node_that_expires_stops_waiting_for_its_replacement),
        TEST(a_machine_that_does_not_register_is_launched_again),
        TEST(a_lost_node_is_replaced_through_its_pending_pods),
        TEST(nothing_is_launched_in_a_zone_that_is_out),
        TEST(min_values_keeps_a_claim_from_outgrowing_its_options),
        TEST(integer_requirements_bound_the_types),
        TEST(a_pod_gets_a_label_only_from_a_pool_that_defines_it),
        TEST(it_buys_nodes_for_what_pods_only_prefer),
        TEST(a_preference_that_nothing_meets_is_dropped),
        TEST(one_pod_per_node_gets_a_node_each_and_none_is_merged),
        TEST(balanced_wants_half_as_much_saved_as_it_disrupts),
        TEST(from_1_14_a_daemonset_counts_only_on_the_types_that_it_selects),
        TEST(pods_move_to_a_fixed_pool_that_has_room),
        TEST(the_first_pods_can_start_on_nodes),
        TEST(an_evicted_pods_successor_is_pending_in_the_same_second),
        TEST(a_pod_with_two_budgets_is_never_evicted),
        TEST(pending_pods_on_a_node_in_flight_do_not_hold_up_consolidation),
        TEST(aws_launches_metal_and_gpu_types_only_where_no_other_serves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
