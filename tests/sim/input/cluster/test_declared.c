/* Pools and flags out of the manifests that people deploy. */
#include "sim/base/text.h"
#include "sim/input/cluster/declared.h"
#include "sim/input/document/field.h"
#include "tests/support/clusters.h"
#include "tests/support/table.h"

#define MACHINES(annotations, spec)                                                                \
    "{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment,"                              \
    " metadata: {name: workers, annotations: {" annotations "}}, spec: {" spec "}}\n"
#define MIN_SIZE(count) "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: '" count "',"
#define MAX_SIZE(count) "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: '" count "',"
#define AUTOSCALER(arguments)                                                                      \
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: ca}, spec: {template: {spec:"        \
    " {containers: [{name: ca, image: 'example/cluster-autoscaler:v1.35.1',"                       \
    " command: [" arguments "]}]}}}}\n"

#define EKSCTL(rest)                                                                               \
    "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: shop, region: "        \
    "eu-west-1}, " rest "}\n"
#define MANAGED(group) EKSCTL("managedNodeGroups: [{name: ng, desiredCapacity: 3, " group "}]")
#define UNMANAGED(group) EKSCTL("nodeGroups: [{name: ng, desiredCapacity: 3, " group "}]")
#define ZONE "topology.kubernetes.io/zone: "

static const Node *pools_in(Context *ctx, const char *name)
{
    Catalog catalog = {0};
    const char *path = data_path(ctx, arena_printf(&ctx->arena, "manifests/%s", name));
    assert_true(catalog_add_file(ctx, &catalog, path, NOWHERE));
    const Node *pools = declared_pools(ctx, &catalog);
    assert_non_null(pools);
    return pools;
}

static void real_files_give_the_pools_that_their_index_lists(void **state)
{
    static const char *const KINDS[] = {"cluster-api", "cluster-autoscaler", "eksctl"};
    Context *ctx = *state;
    Table index = table_read(ctx, data_path(ctx, "manifests/INDEX.tsv"), '\t');
    int files = 0;
    for (size_t row = 0; row < index.rows; row++) {
        if (text_index(table_cell(&index, row, "kind"), KINDS, LENGTH(KINDS)) < 0)
            continue;
        const Node *pools = pools_in(ctx, table_cell(&index, row, "file"));
        int autoscaled = 0;
        for (size_t i = 0; i < pools->count; i++) {
            Count min = 0, max = NO_COUNT;
            assert_true(field_count(ctx, node_item(pools, i), "min", 0, INT32_MAX, &min));
            assert_true(field_count(ctx, node_item(pools, i), "max", 0, INT32_MAX, &max));
            if (max == NO_COUNT || autoscaled++ > 0)
                continue;
            assert_near(min, table_number(&index, row, "min"), 0);
            assert_near(max, table_number(&index, row, "max"), 0);
        }
        assert_near(autoscaled, table_number(&index, row, "autoscalers"), 0);
        files++;
    }
    assert_int_equal(files, 6);
    assert_lacks(diagnostics_text(ctx), "warning");
}

static void a_machine_template_gives_the_node_size(void **state)
{
    const Node *pool = node_item(pools_in(*state, "capi-machinedeployment.yaml"), 0);
    assert_near(node_get(pool, "cpu")->number, 4, 0);
    assert_string_equal(node_get(pool, "memory")->text, "8Gi");
}

static void an_annotated_machine_deployment_starts_at_its_minimum_and_scales(void **state)
{
    Context *ctx = *state;
    Outcome outcome = cluster_case_run(
        ctx,
        (ClusterCase){"0:1 100:99", "", .manifests = MACHINES(MIN_SIZE("2") MAX_SIZE("6"), "")});
    assert_status(outcome, 0);
    assert_lacks(outcome.err, "warning");
    assert_steps(ctx, "nodes.workers", "0:2 110:6");
}

static void one_with_replicas_alone_is_fixed_and_with_both_is_warned_of(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){"0:99", "", .manifests = MACHINES("", "replicas: 3")});
    assert_steps(ctx, "nodes", "0:3");

    Outcome outcome = cluster_case_run(
        ctx, (ClusterCase){"0:99", "",
                           .manifests = MACHINES(MIN_SIZE("1") MAX_SIZE("6"), "replicas: 3")});
    assert_contains(outcome.err, "pool workers has both replicas and");
    assert_steps(ctx, "nodes", "0:3 10:6");
}

static void capacity_annotations_give_size_labels_and_taints(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        "0:4", "", .pod = "nodeSelector: {role: web}, tolerations: [{key: spot, operator: Exists}]",
        .manifests = MACHINES(
            MAX_SIZE("6") "capacity.cluster-autoscaler.kubernetes.io/cpu: '2',"
                          "capacity.cluster-autoscaler.kubernetes.io/memory: 8G,"
                          "capacity.cluster-autoscaler.kubernetes.io/labels: 'a=b,role=web',"
                          "capacity.cluster-autoscaler.kubernetes.io/taints: 'spot=1:NoSchedule'",
            "replicas: 0")};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes", "0:0 10:2");
    test.pod = NULL;
    assert_contains(cluster_case_run(ctx, test).err,
                    "workers has a taint that it does not tolerate");
}

static void the_deployment_gives_flags_pools_and_release_and_the_scenario_overrides(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {"0:4", "{name: asg, nodes: 2}",
                        .manifests = AUTOSCALER("./cluster-autoscaler, --v=4, '--nodes=1:4:asg',"
                                                "--scale-down-unneeded-time, 1m0s, --leader-elect"),
                        .options = "--set cluster.release=null"};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes.asg", "0:2 80:1"); /* half full, which only 1.35 lets go */
    test.flags = "scale-down-unneeded-time: 2m";
    cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes.asg", "0:2 140:1");
}

static void the_priority_configmap_ranks_pools_by_pattern(void **state)
{
    Context *ctx = *state;
    cluster_case_json(
        ctx, (ClusterCase){"0:8",
                           "{name: m5-steady, max: 5}, {name: m5-spot, max: 1}, {name: x, max: 5}",
                           "expander: priority",
                           .manifests = "apiVersion: v1\nkind: ConfigMap\n"
                                        "metadata: {name: cluster-autoscaler-priority-expander}\n"
                                        "data:\n  priorities: |-\n    10:\n      - ^m\\d\n"
                                        "    50:\n      - .*spot.*\n"});
    assert_steps(ctx, "nodes.m5-spot", "0:0 10:1");
    assert_steps(ctx, "nodes.m5-steady", "0:0 20:1");
}

static void a_deployment_of_negative_priority_is_headroom(void **state)
{
    Context *ctx = *state;
    const char *json = cluster_case_json(
        ctx, (ClusterCase){"0:1 100:2",
                           .manifests = "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass,"
                                        " metadata: {name: spare}, value: -1}\n---\n"
                                        "{apiVersion: apps/v1, kind: Deployment,"
                                        " metadata: {name: pause}, spec: {replicas: 1, template:"
                                        " {spec: {priorityClassName: spare, containers: [{name: p,"
                                        " resources: {requests: {cpu: 3}}}]}}}}\n"});
    assert_near(json_number_in(json, "cluster.displaced_placeholders"), 1, 0);
    assert_steps(ctx, "pending", "0:0");
    assert_steps(ctx, "nodes", "0:1 110:2");
}

static void pools_on_the_command_line_make_a_cluster_once_they_have_a_size(void **state)
{
    static const char RUN[] = "hpasim run '%s' eks.yaml --trace load.csv --no-charts -o out %s";
    Context *ctx = *state;
    const char *hpa = source_path(ctx, "scenarios/first-week/web.yaml");
    write_file("load.csv", "seconds,cores\n0,1\n60,1\n");
    write_file(
        "eks.yaml",
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: c}\n"
        "managedNodeGroups: [{name: ng, instanceType: z9.huge, minSize: 1, maxSize: 4, "
        "desiredCapacity: 3},\n  {name: gpu, instanceType: g5.xlarge, desiredCapacity: 0}]\n");
    Outcome outcome = shell(ctx, RUN, hpa, "");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "eks.yaml:4: error: pool ng has no node size");
    assert_contains(outcome.err, "eks.yaml:5: error: pool gpu has no node size");
    assert_status(shell(ctx, RUN, hpa,
                        "--set 'cluster.pools.ng={cpu: 2, memory: 8Gi}' "
                        "--set 'cluster.pools.gpu={cpu: 4, memory: 8Gi}'"),
                  0);
    assert_steps(ctx, "nodes.ng", "0:3");
}

static void the_taints_of_a_machine_template_hold_unless_the_annotation_replaces_them(void **state)
{
#define TAINTED                                                                                    \
    "replicas: 1, template: {spec: {taints: [{key: team, value: batch, effect: NoSchedule, "       \
    "propagation: Always}]}}"
    Context *ctx = *state;
    ClusterCase test = {"0:4", "", .manifests = MACHINES("", TAINTED)};
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:4");
    test.pod = "tolerations: [{key: team, value: web}]";
    test.manifests = MACHINES(
        "capacity.cluster-autoscaler.kubernetes.io/taints: 'team=web:NoSchedule'", TAINTED);
    cluster_case_json(ctx, test);
    assert_steps(ctx, "pending", "0:0");
}

/* Each of a group's three nodes holds four of the twelve pods, if it has the label. */
static void the_nodes_of_an_eksctl_group_have_the_labels_of_real_ones(void **state)
{
    static const struct {
        const char *manifest, *label, *pending;
    } CASES[] = {
        {MANAGED("spot: true"), "eks.amazonaws.com/capacityType: SPOT", "0:0"},
        {MANAGED(""), "eks.amazonaws.com/capacityType: SPOT", "0:12"},
        {MANAGED(""), "eks.amazonaws.com/capacityType: ON_DEMAND", "0:0"},
        {UNMANAGED("instancesDistribution: {instanceTypes: [m5.xlarge], "
                   "onDemandPercentageAboveBaseCapacity: 0}"),
         "node-lifecycle: spot", "0:0"},
        {MANAGED("instanceType: m7g.xlarge"), "kubernetes.io/arch: arm64", "0:0"},
        {MANAGED("instanceType: t4g.xlarge"), "kubernetes.io/arch: arm64", "0:0"},
        {MANAGED("instanceType: g5.xlarge"), "kubernetes.io/arch: amd64", "0:0"},
        {MANAGED(""), "topology.kubernetes.io/region: eu-west-1", "0:0"},
        {MANAGED("availabilityZones: [eu-west-1a, eu-west-1b]"), ZONE "eu-west-1a", "0:4"},
        {MANAGED(""), ZONE "eu-west-1c", "0:8"},
        {EKSCTL("availabilityZones: [eu-west-1b, eu-west-1c], nodeGroups: [{name: ng, "
                "desiredCapacity: 3}]"),
         ZONE "eu-west-1b", "0:4"},
        {EKSCTL("vpc: {subnets: {private: {one: {id: s1, az: eu-west-1b}, eu-west-1c: {id: s2}}}},"
                "nodeGroups: [{name: ng, desiredCapacity: 3, privateNetworking: true, subnets: "
                "[s2]}]"),
         ZONE "eu-west-1c", "0:0"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *pod = arena_printf(&ctx->arena, "nodeSelector: {%s}", CASES[i].label);
        cluster_case_json(ctx,
                          (ClusterCase){"0:12", "", .pod = pod, .manifests = CASES[i].manifest});
        assert_steps(ctx, "pending", CASES[i].pending);
    }
}

static void an_option_tag_counts_where_it_reaches_the_autoscaling_group(void **state)
{
#define TAGGED                                                                                     \
    "minSize: 1, maxSize: 3, tags: "                                                               \
    "{k8s.io/cluster-autoscaler/node-template/autoscaling-options/scaledownunneededtime: 1m0s}"
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){"0:0", "", .manifests = UNMANAGED(TAGGED)});
    assert_steps(ctx, "nodes", "0:3 80:1");
    cluster_case_json(
        ctx, (ClusterCase){"0:0", "", .manifests = MANAGED(TAGGED ", propagateASGTags: true")});
    assert_steps(ctx, "nodes", "0:3 80:1");
    Outcome outcome = cluster_case_run(ctx, (ClusterCase){"0:0", "", .manifests = MANAGED(TAGGED)});
    assert_contains(outcome.err, "set propagateASGTags: true");
    assert_steps(ctx, "nodes", "0:3 620:1");
}

static void a_flag_that_is_not_simulated_is_named_unless_it_is_at_its_default(void **state)
{
    Context *ctx = *state;
    assert_lacks(cluster_case_run(ctx, (ClusterCase){.flags = "parallel-drain: true"}).err,
                 "warning");
    assert_contains(cluster_case_run(ctx, (ClusterCase){.flags = "parallel-drain: false"}).err,
                    "the flag parallel-drain is not simulated");
}

static void without_scale_up_from_zero_an_empty_pool_stays_so(void **state)
{
    cluster_case_json(*state,
                      (ClusterCase){"0:4", "{name: a, max: 3}", "scale-up-from-zero: false"});
    assert_steps(*state, "nodes", "0:0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(real_files_give_the_pools_that_their_index_lists),
        TEST(a_machine_template_gives_the_node_size),
        TEST(an_annotated_machine_deployment_starts_at_its_minimum_and_scales),
        TEST(one_with_replicas_alone_is_fixed_and_with_both_is_warned_of),
        TEST(capacity_annotations_give_size_labels_and_taints),
        TEST(the_deployment_gives_flags_pools_and_release_and_the_scenario_overrides),
        TEST(the_priority_configmap_ranks_pools_by_pattern),
        TEST(a_deployment_of_negative_priority_is_headroom),
        TEST(pools_on_the_command_line_make_a_cluster_once_they_have_a_size),
        TEST(the_taints_of_a_machine_template_hold_unless_the_annotation_replaces_them),
        TEST(the_nodes_of_an_eksctl_group_have_the_labels_of_real_ones),
        TEST(an_option_tag_counts_where_it_reaches_the_autoscaling_group),
        TEST(a_flag_that_is_not_simulated_is_named_unless_it_is_at_its_default),
        TEST(without_scale_up_from_zero_an_empty_pool_stays_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
