/* Reading NodePools, Karpenter's flags and the instance types. */
#include "tests/support/nodepools.h"

static void assert_run_refused(Outcome outcome, const char *message)
{
    assert_status(outcome, 2);
    assert_contains(outcome.err, message);
}

static void what_the_api_server_would_refuse_is_an_error(void **state)
{
    static const char *const CASES[][3] = {
        {"disruption: {consolidateAfer: 1m}", "", "did you mean \"consolidateAfter\""},
        {"disruption: {consolidateAfter: 1d}", "", "give hours, minutes and seconds"},
        {"disruption: {consolidationPolicy: WhenUnderutilized}", "", "WhenEmptyOrUnderutilized"},
        {"disruption: {consolidationPolicy: Balanced}", "", "needs Karpenter 1.14"},
        {"disruption: {expireAfter: 1h}", "", "it belongs in spec.template.spec"},
        {"disruption: {budgets: [{nodes: 2}]}", "", "put it in quotes"},
        {"disruption: {budgets: [{nodes: 120%}]}", "", "up to 100%"},
        {"disruption: {budgets: [{nodes: '0', schedule: '@daily'}]}", "", "but no duration"},
        {"disruption: {budgets: [{schedule: '0 25 * * *', duration: 1h}]}", "",
         "the hour in schedule"},
        {"weight: 101", "", "from 1 to 100"},
        {"limits: {cpu: lots}", "", "cpu is \"lots\""},
        {"replicas: 3", "", "spec.replicas makes default a static NodePool"},
        {"", "requirements: [{key: a, operator: In}]", "lists no values"},
        {"", "requirements: [{key: a, operator: Gt, values: [x]}]", "needs one whole number"},
        {"", "requirements: [{key: kubernetes.io/hostname, operator: Exists}]", "is restricted"},
        {"", "taints: [{key: a, effect: Never}]", "NoSchedule"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *pool = nodepool_text(ctx, "default", CASES[i][0], CASES[i][1]);
        assert_run_refused(nodepool_case_run(ctx, NULL, (ClusterCase){.manifests = pool}),
                           CASES[i][2]);
        Outcome outcome = shell(ctx, "hpasim validate cluster.yaml");
        assert_status(outcome, 1);
        assert_contains(arena_printf(&ctx->arena, "%s%s", outcome.out, outcome.err),
                        "cluster.yaml:");
    }
}

static void an_old_api_and_another_projects_nodepool_are_told_apart(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .manifests = "{apiVersion: karpenter.sh/v1beta1, kind: NodePool, metadata: {name: a}}"};
    assert_run_refused(nodepool_case_run(ctx, NULL, test),
                       "migrate this to a NodePool of karpenter.sh/v1");
    test.manifests =
        "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a}}";
    assert_run_refused(nodepool_case_run(ctx, NULL, test), "the cluster has no pool");
}

static void a_field_that_is_not_simulated_is_named(void **state)
{
    Context *ctx = *state;
    const char *pool =
        nodepool_text(ctx, "default", "limits: {ephemeral-storage: 1Ti}",
                      "requirements: [{key: karpenter.k8s.aws/instance-network-bandwidth, "
                      "operator: Gt, values: ['9']}]");
    Outcome outcome = nodepool_case_run(ctx, NULL, (ClusterCase){.manifests = pool});
    assert_status(outcome, 0);
    assert_contains(outcome.out, "limits.ephemeral-storage of NodePool default is not simulated");
    assert_contains(outcome.out, "instance-network-bandwidth of NodePool default is not simulated");
}

static void requirements_that_no_type_meets_are_an_error(void **state)
{
    static const char *const CASES[][2] = {
        {"{key: kubernetes.io/arch, operator: In, values: [arm64]}, "
         "{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5]}",
         "instance-family of NodePool default together with those before it"},
        {"{key: karpenter.sh/capacity-type, operator: In, values: [spot]}", "spot_discount"},
        {"{key: karpenter.k8s.aws/instance-gpu-count, operator: Gt, values: ['0']}",
         "cluster.instance_types"},
        {"{key: kubernetes.io/arch, operator: Exists, minValues: 3}",
         "have only 2 of kubernetes.io/arch"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        const char *claim = arena_printf(&ctx->arena, "requirements: [%s]", CASES[i][0]);
        assert_run_refused(
            nodepool_case_run(ctx, "",
                              (ClusterCase){.manifests = nodepool_text(ctx, "default", "", claim)}),
            CASES[i][1]);
    }
}

static void validate_fails_no_nodepool_for_want_of_a_catalog(void **state)
{
    Context *ctx = *state;
    write_file(
        "spot.yaml",
        nodepool_text(
            ctx, "spot", "",
            "requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]"));
    write_file("gpu.yaml", nodepool_text(ctx, "gpu", "",
                                         "requirements: [{key: karpenter.k8s.aws/instance-family, "
                                         "operator: In, values: [g5]}]"));
    assert_status(shell(ctx, "hpasim validate --strict spot.yaml"), 0);
    Outcome outcome = shell(ctx, "hpasim validate spot.yaml gpu.yaml --json");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "no instance type that hpasim knows meets");
}

static void another_cloud_needs_a_catalog(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .manifests =
            "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {template: "
            "{spec: {nodeClassRef: {group: karpenter.azure.com, kind: AKSNodeClass, name: a}}}}}"};
    assert_run_refused(nodepool_case_run(ctx, "", test),
                       "no catalog of instance types for the AKSNodeClass");
    assert_status(shell(ctx, "hpasim validate --strict cluster.yaml"), 0);
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
}

static void a_pool_has_one_autoscaler(void **state)
{
    Context *ctx = *state;
    assert_run_refused(
        nodepool_case_run(ctx, NULL, (ClusterCase){.pools = "{name: default, min: 1, max: 3}"}),
        "default is both a NodePool and a pool of the cluster autoscaler");
    assert_run_refused(
        nodepool_case_run(ctx, NULL, (ClusterCase){.events = "{at: 1m, pool: default, nodes: 3}"}),
        "which Karpenter alone decides");
    assert_contains(
        nodepool_case_run(ctx, NULL, (ClusterCase){.pools = "{name: old, min: 1, max: 3}"}).out,
        "both autoscalers order nodes for them");
}

static void a_faulty_catalog_is_refused_at_its_line(void **state)
{
    static const char *const CASES[][2] = {
        {"name,cpu,memory\n",
         "types.csv:1: error: the catalog of instance types has no column \"price\""},
        {"name,price,memroy\n", "did you mean \"memory\""},
        {"name,price\n", "lists no instance type"},
        {"name,price\nm5.large,1\ng5.xlarge,1\n",
         "types.csv:3: error: the size of g5.xlarge cannot"},
        {"name,price\nm5.large,1\nm5.large,2\n", "line 2 already prices on-demand m5.large"},
        {"name,price\nm5.large,free\n", "types.csv:2:"},
        {"name,price\nm5.large,\n", "types.csv:2:"},
        {"name,price\nm5.large,$\n", "types.csv:2:"},
        {"name,price\nm5.large,1,2\n", "this row has 3 cells"},
        {"name,cpu,memory,price\na,2,8,1\n", "memory with a unit"},
        {"name,cpu,memory,zone,price\na,2,8Gi,x,1\na,4,8Gi,y,1\n",
         "another size or arch on line 2"},
        {"name,capacity_type,price\nm5.large,cheap,1\n", "on-demand or spot"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CASES); i++)
        assert_run_refused(nodepool_case_run(ctx, CASES[i][0], (ClusterCase){0}), CASES[i][1]);
}

static void a_catalog_needs_only_names_and_prices_and_may_add_labels(void **state)
{
    Context *ctx = *state;
    const char *catalog = "\xEF\xBB\xBFname,price,example.com/"
                          "disk\r\nm5.large,0.1,\r\nm5.xlarge,0.2,\r\nm5d.xlarge,0.3,local\r\n";
    assert_status(nodepool_case_run(ctx, catalog, (ClusterCase){.load = "0:2"}), 0);
    assert_string_equal(event_moments(ctx, "nodes_ordered"), "1:m5.xlarge");
    assert_status(
        nodepool_case_run(ctx, catalog,
                          (ClusterCase){.pod = "nodeSelector: {example.com/disk: local}"}),
        0);
    assert_steps(ctx, "type.m5d.xlarge", "0:0 10:1");
}

/* One m5.large runs for all but a second of the hour. */
static void a_catalog_may_come_from_a_spreadsheet(void **state)
{
    static const char *const CATALOGS[] = {
        "Name;Price;Capacity Type\nm5.large;1,125;on-demand\nm5.xlarge;2,25;\n",
        "sep=;\nNAME;PRICE\nm5.large;1,125 \u20AC\n",
        "name;price\nm5.large;1,125\u00A0\u20AC\n",
        "name\tprice\nm5.large\t$1.125\n",
        "name,price\nm5.large,\"1,125\"\n",
    };
    Context *ctx = *state;
    for (size_t i = 0; i < LENGTH(CATALOGS); i++)
        assert_near(json_number_in(nodepool_case_run(ctx, CATALOGS[i], (ClusterCase){0}).out,
                                   "cluster.cost"),
                    1.125 * 3599 / 3600, 1e-4);
}

/* A c6i.large has 1930m and 3114Mi, and costs 2 cores and 4 GiB. It runs for all but a second. */
static void without_a_catalog_ec2_types_are_priced_by_their_size(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.options = "--price core=1,gib=0.25"};
    assert_near(json_number_in(nodepool_case_run(ctx, "", test).out, "cluster.cost"),
                3.0 * 3599 / 3600, 1e-4);
    assert_string_equal(event_moments(ctx, "nodes_ordered"), "1:c6i.large");
    test.options = "--price core=1,gib=0.25 --set cluster.karpenter.spot_discount=75%";
    assert_near(json_number_in(nodepool_case_run(ctx, "", test).out, "cluster.cost"),
                0.75 * 3599 / 3600, 1e-4);
}

static void the_node_class_sets_what_the_kubelet_leaves(void **state)
{
    Context *ctx = *state;
    const char *files =
        arena_printf(&ctx->arena, "%s---\n%s",
                     nodepool_text(ctx, "default", "",
                                   "requirements: [{key: node.kubernetes.io/instance-type, "
                                   "operator: In, values: [m5.2xlarge]}]"),
                     "{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: "
                     "default}, spec: {kubelet: {maxPods: 2}}}");
    assert_status(nodepool_case_run(ctx, "", (ClusterCase){.load = "0:3", .manifests = files}), 0);
    assert_string_equal(event_moments(ctx, "nodes_ordered"), "1:m5.2xlarge 1:m5.2xlarge");
}

static void flags_come_from_karpenters_deployment_unless_the_scenario_sets_them(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .manifests = arena_printf(
            &ctx->arena, "%s---\n%s", nodepool_text(ctx, "default", "", ""),
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: karpenter}, spec: {replicas: "
            "0, template: {spec: "
            "{containers: [{name: controller, image: "
            "'example.test/karpenter/controller:1.14.1@sha256:0',\n"
            "env: [{name: BATCH_IDLE_DURATION, value: 5s}, {name: LOG_LEVEL, value: info}]}]}}}}")};
    assert_contains(nodepool_case_run(ctx, NULL, test).out,
                    "Karpenter is release 1.14, as its image says");
    assert_string_equal(event_moments(ctx, "nodes_ordered"), "5:small");
    test.options = "--set cluster.karpenter.batch-idle-duration=2s";
    assert_status(nodepool_case_run(ctx, NULL, test), 0);
    assert_string_equal(event_moments(ctx, "nodes_ordered"), "2:small");
    test.options = "--set cluster.karpenter.release=1.9";
    assert_run_refused(nodepool_case_run(ctx, NULL, test), "give \"1.13\" or \"1.14\"");
}

static void set_reaches_the_fields_of_nodepools(void **state)
{
    static const char *const CASES[][2] = {
        {"consolidateAfter=10m", "915"},
        {"spec.disruption.consolidateAfter=600", "915"},
        {"default:disruption.consolidateAfter=Never", ""},
        {"'budgets[0].nodes=0'", ""},
        {"expireAfter=1d", "315"},
    };
    Context *ctx = *state;
    ClusterCase test = {.load = "0:1 300:0"};
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        test.options = arena_printf(&ctx->arena, "--set %s", CASES[i][0]);
        assert_status(nodepool_case_run(ctx, NULL, test), 0);
        assert_string_equal(event_moments(ctx, "drain_started"), CASES[i][1]);
    }
    test.options = "--set defualt:limits.cpu=4";
    assert_run_refused(nodepool_case_run(ctx, NULL, test), "did you mean \"default\"");
    test.options = "--set consolidateAftr=1m";
    assert_run_refused(nodepool_case_run(ctx, NULL, test), "did you mean \"consolidateAfter\"");
    assert_run_refused(cluster_case_run(ctx, (ClusterCase){.options = "--set consolidateAfter=1m"}),
                       "no file holds one");
}

/* A node of 3920m holds three pods of 1 CPU. */
static void an_eksctl_group_has_the_size_and_price_of_its_instance_type(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {.load = "0:7",
                        .pools = "",
                        .options = "--set cluster.pool_defaults={} --price core=1,gib=0",
                        .manifests = "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, "
                                     "metadata: {name: c}, managedNodeGroups: "
                                     "[{name: ng, instanceType: m6g.xlarge, desiredCapacity: 2}]}",
                        .pod = "nodeSelector: {kubernetes.io/arch: arm64}"};
    assert_near(json_number_in(cluster_case_json(ctx, test), "cluster.cost"), 2 * 4, 1e-6);
    assert_steps(ctx, "pending", "0:1");
    test.options = "--set cluster.pool_defaults={} --set 'cluster.pools=[{name: ng, instance_type: "
                   "t3.medium}]'";
    assert_run_refused(cluster_case_run(ctx, test),
                       "that of t3.medium cannot be worked out from its name");
}

/* Two nodes of 4 cores run for an hour. */
static void a_spot_group_pays_what_karpenter_would(void **state)
{
    static const char OPTIONS[] = "--set cluster.pool_defaults={} --price core=1,gib=0 %s";
    Context *ctx = *state;
    ClusterCase test = {.pools = "",
                        .options = arena_printf(&ctx->arena, OPTIONS, ""),
                        .manifests = "{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, "
                                     "metadata: {name: c}, managedNodeGroups: [{name: ng, "
                                     "instanceType: m6g.xlarge, desiredCapacity: 2, spot: true}]}"};
    assert_contains(cluster_case_json(ctx, test), "with no spot price it pays on demand");
    test.options = arena_printf(&ctx->arena, OPTIONS, "--set cluster.karpenter.spot_discount=75%");
    assert_near(json_number_in(cluster_case_json(ctx, test), "cluster.cost"), 2 * 1, 1e-6);
    write_file("types.csv",
               "name,price,capacity_type\nm6g.xlarge,5,on-demand\nm6g.xlarge,3,spot\n");
    test.options = arena_printf(&ctx->arena, OPTIONS, "--set cluster.instance_types=types.csv");
    assert_near(json_number_in(cluster_case_json(ctx, test), "cluster.cost"), 2 * 3, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_the_api_server_would_refuse_is_an_error),
        TEST(an_old_api_and_another_projects_nodepool_are_told_apart),
        TEST(a_field_that_is_not_simulated_is_named),
        TEST(requirements_that_no_type_meets_are_an_error),
        TEST(validate_fails_no_nodepool_for_want_of_a_catalog),
        TEST(another_cloud_needs_a_catalog),
        TEST(a_pool_has_one_autoscaler),
        TEST(a_faulty_catalog_is_refused_at_its_line),
        TEST(a_catalog_may_come_from_a_spreadsheet),
        TEST(a_catalog_needs_only_names_and_prices_and_may_add_labels),
        TEST(without_a_catalog_ec2_types_are_priced_by_their_size),
        TEST(the_node_class_sets_what_the_kubelet_leaves),
        TEST(flags_come_from_karpenters_deployment_unless_the_scenario_sets_them),
        TEST(set_reaches_the_fields_of_nodepools),
        TEST(an_eksctl_group_has_the_size_and_price_of_its_instance_type),
        TEST(a_spot_group_pays_what_karpenter_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
