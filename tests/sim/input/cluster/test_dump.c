/* A cluster as `kubectl get nodes,pods -A -o yaml` prints it. */
#include "tests/support/nodepools.h"

#define NODE(name, labels, cpu, more)                                                              \
    "- {apiVersion: v1, kind: Node, metadata: {name: " name                                        \
    ", labels: {kubernetes.io/hostname: " name ", " labels                                         \
    "}},\n   status: {capacity: {cpu: '" cpu "', memory: 16Gi, pods: '58'},\n"                     \
    "     allocatable: {cpu: '" cpu                                                                \
    "', memory: 15000000Ki, pods: '58', ephemeral-storage: 18Gi}}, " more "}\n"

#define POD(name, namespace, owner, node, phase)                                                   \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name                                         \
    ", namespace: " namespace ", ownerReferences: [" owner "]},\n   spec: {nodeName: " node        \
                              ", containers: [{name: c, resources: {requests: {cpu: '1'}}}]}, "    \
                              "status: {phase: " phase "}}\n"

#define LIST_OF "apiVersion: v1\nkind: List\nitems:\n"
#define IN_GROUP(zone)                                                                             \
    "eks.amazonaws.com/nodegroup: main, node.kubernetes.io/instance-type: m5.xlarge, "             \
    "topology.kubernetes.io/zone: " zone

/* Of 8 CPUs, the DaemonSet takes 2 and the other workloads 3. The rest takes no room. */
static const char DUMP[] = LIST_OF NODE("n1", IN_GROUP("east"), "4", "")
    NODE("n2", IN_GROUP("west"), "4",
         "spec: {taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}")
        POD("agent-1", "kube-system", "{kind: DaemonSet, name: agent}", "n1", "Running")
            POD("agent-2", "kube-system", "{kind: DaemonSet, name: agent}", "n2", "Running")
                POD("api-1", "shop", "{kind: ReplicaSet, name: api-7d9c}", "n1", "Running")
                    POD("api-2", "shop", "{kind: ReplicaSet, name: api-7d9c}", "n2", "Running") POD(
                        "web-1", "other", "{kind: ReplicaSet, name: web-5f6b}", "n2", "Running")
                        POD("web-2", "shop", "{kind: ReplicaSet, name: web-5f6b}", "n1", "Running")
                            POD("job-1", "shop", "{kind: Job, name: job}", "n1", "Succeeded");

static void nodes_make_pools_and_other_pods_take_their_room(void **state)
{
    Context *ctx = *state;
    ClusterCase test = {
        .load = "0:5", .pools = "", .manifests = DUMP, .options = "--price core=1,gib=0"};
    const char *json = cluster_case_json(ctx, test);
    assert_steps(ctx, "nodes.main", "0:2");
    assert_steps(ctx, "pending", "0:2");
    assert_near(json_number_in(json, "cluster.cost"), 2 * 4, 1e-6);
    assert_contains(json, "the 3 pods listed beside the simulated workloads");
    assert_contains(json, "pool main keeps the nodes that it has");
}

static void the_scenario_gives_such_a_pool_its_bounds(void **state)
{
    Context *ctx = *state;
    cluster_case_json(
        ctx,
        (ClusterCase){.load = "0:5", .pools = "{name: main, min: 1, max: 5}", .manifests = DUMP});
    assert_steps(ctx, "nodes.main", "0:2 10:3");
    assert_steps(ctx, "pending", "0:2 70:0");
}

static void it_may_be_named_on_the_command_line(void **state)
{
    Context *ctx = *state;
    cluster_case_json(ctx, (ClusterCase){.load = "0:5"});
    write_file("dump.yaml", DUMP);
    write_file("bare.yaml",
               "version: 1\ntrace: load.csv\nduration: 1m\n"
               "workloads: [{name: web, manifests: [web.yaml], replicas: {column: web}}]\n");
    assert_status(shell(ctx, "hpasim run bare.yaml dump.yaml --no-charts -o out"), 0);
    assert_steps(ctx, "pending", "0:2");
}

static void each_size_gets_a_pool_and_lasting_taints_are_kept(void **state)
{
    Context *ctx = *state;
    const char *dump = LIST_OF NODE("n1", "kubernetes.azure.com/agentpool: a", "2", "")
        NODE("n2", "kubernetes.azure.com/agentpool: a", "4", "")
            NODE("n3", "kubernetes.azure.com/agentpool: b", "4",
                 "spec: {taints: [{key: db, effect: NoSchedule}]}");
    cluster_case_json(ctx, (ClusterCase){.load = "0:10", .pools = "", .manifests = dump});
    assert_steps(ctx, "nodes.a-part-2", "0:1");
    assert_steps(ctx, "pending", "0:4");
}

/* With the DaemonSet and api, two pods of web need 4 CPUs. */
static void karpenters_nodes_give_its_daemonsets_zones_and_background(void **state)
{
    Context *ctx = *state;
    const char *dump = LIST_OF NODE(
        "n1", "karpenter.sh/nodepool: default, topology.kubernetes.io/zone: east", "4", "")
        POD("agent-1", "kube-system", "{kind: DaemonSet, name: agent}", "n1", "Running")
            POD("api-1", "shop", "{kind: ReplicaSet, name: api-7d9c}", "n1", "Running");
    const char *catalog = "name,cpu,memory,price\nthree,3,8Gi,1\nfour,4,8Gi,2\n";
    ClusterCase test = {.load = "0:2", .manifests = dump};
    assert_contains(nodepool_case_run(ctx, catalog, test).out,
                    "no file holds the NodePool default");
    test.manifests = arena_printf(&ctx->arena, "%s%s", dump, nodepool_text(ctx, "default", "", ""));
    test.options = "--set cluster.karpenter.start=empty";
    assert_status(nodepool_case_run(ctx, catalog, test), 0);
    assert_contains(read_file(ctx, "out/events.csv"), "four in east");
}

#define OF_KARPENTER(type)                                                                         \
    "karpenter.sh/nodepool: default, karpenter.sh/capacity-type: spot, "                           \
    "topology.kubernetes.io/zone: b, node.kubernetes.io/instance-type: " type

/* One medium node would do for the three pods, and consolidation is off. */
static void karpenter_starts_with_the_listed_nodes_that_it_could_launch(void **state)
{
    Context *ctx = *state;
    const char *dump = LIST_OF NODE("n1", OF_KARPENTER("large"), "8", "")
        NODE("n2", OF_KARPENTER("small"), "2", "") NODE("n3", OF_KARPENTER("t3.large"), "2", "");
    ClusterCase test = {
        .load = "0:3",
        .manifests = arena_printf(
            &ctx->arena, "%s%s", dump,
            nodepool_text(ctx, "default", "disruption: {consolidateAfter: Never}", ""))};
    assert_contains(nodepool_case_run(ctx, NULL, test).out, "in place of 1 node in the list");
    assert_steps(ctx, "type.large", "0:1");
    assert_steps(ctx, "type.small", "0:1");
    assert_steps(ctx, "nodes", "0:2");
    assert_steps(ctx, "pending", "0:0");
}

/* As kubeadm makes them, with no label that names a pool. */
static void a_control_planes_taint_stays_off_the_workers(void **state)
{
    Context *ctx = *state;
    const char *dump = LIST_OF NODE(
        "a", "node-role.kubernetes.io/control-plane: ''", "4",
        "spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}")
        NODE("b", "", "4",
             "spec: {taints: [{key: node.cilium.io/agent-not-ready, effect: NoSchedule}]}")
            NODE("c", "", "4", "");
    cluster_case_json(ctx, (ClusterCase){.load = "0:10", .pools = "", .manifests = dump});
    assert_steps(ctx, "nodes.control-plane", "0:1");
    assert_steps(ctx, "nodes.nodes", "0:2");
    assert_steps(ctx, "pending", "0:2");
}

#define SELECTING(name, node, selector)                                                            \
    "- {apiVersion: v1, kind: Pod, metadata: {name: " name "}, spec: {nodeName: " node             \
    ",\n   nodeSelector: {" selector                                                               \
    "}, containers: [{name: c, resources: {requests: {cpu: '1'}}}]}}\n"

/* The two pods on machines leave 6 of their 8 CPUs. */
static void running_pods_keep_their_room_whatever_they_select(void **state)
{
    Context *ctx = *state;
    const char *dump = LIST_OF NODE("n1", "disk: ssd", "4", "") NODE("n2", "disk: hdd", "4", "")
        NODE("n3", "eks.amazonaws.com/compute-type: fargate", "4", "")
            SELECTING("db", "n1", "disk: ssd") SELECTING("osd", "n2", "kubernetes.io/hostname: n2")
                SELECTING("job", "n3", "");
    const char *json =
        cluster_case_json(ctx, (ClusterCase){.load = "0:10", .pools = "", .manifests = dump});
    assert_lacks(json, "fits no pool");
    assert_steps(ctx, "nodes", "0:2");
    assert_steps(ctx, "nodes.nodes-part-2", "0:1");
    assert_steps(ctx, "pending", "0:4");
}

static void a_node_without_a_size_is_refused(void **state)
{
    Context *ctx = *state;
    Outcome outcome = cluster_case_run(
        ctx, (ClusterCase){.manifests = "{apiVersion: v1, kind: Node, metadata: {name: n1}}"});
    assert_status(outcome, 2);
    assert_contains(outcome.err, "has no cpu or memory in status.allocatable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(nodes_make_pools_and_other_pods_take_their_room),
        TEST(the_scenario_gives_such_a_pool_its_bounds),
        TEST(it_may_be_named_on_the_command_line),
        TEST(each_size_gets_a_pool_and_lasting_taints_are_kept),
        TEST(karpenters_nodes_give_its_daemonsets_zones_and_background),
        TEST(karpenter_starts_with_the_listed_nodes_that_it_could_launch),
        TEST(a_control_planes_taint_stays_off_the_workers),
        TEST(running_pods_keep_their_room_whatever_they_select),
        TEST(a_node_without_a_size_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
