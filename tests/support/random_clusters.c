#include "tests/support/random_clusters.h"

#include "models/cluster_autoscaler/cluster_autoscaler.h"
#include "models/karpenter/karpenter.h"
#include "sim/base/text.h"
#include "sim/scenario/cluster.h"
#include "tests/support/inputs.h"
#include "tests/support/program.h"

static bool one_in(uint64_t *seed, int64_t odds)
{
    return random_between(seed, 1, odds) == 1;
}

static Count between(uint64_t *seed, Count least, Count most)
{
    return (Count)random_between(seed, least, most);
}

/* Arguments are evaluated in any order, so each draw is made by a statement of its own. */
#define PICK(seed, ...)                                                                            \
    pick(seed, (const char *const[]){__VA_ARGS__}, LENGTH(((const char *const[]){__VA_ARGS__})))

static const char *pick(uint64_t *seed, const char *const *choices, size_t count)
{
    return choices[random_between(seed, 0, (int64_t)count - 1)];
}

#define ADD(ctx, lines, ...)                                                                       \
    LIST_ADD(&(ctx)->arena, lines, arena_printf(&(ctx)->arena, __VA_ARGS__))

static const char *joined(Context *ctx, Words lines)
{
    const char *text = "";
    for (size_t i = 0; i < lines.count; i++)
        text = arena_printf(&ctx->arena, "%s%s\n", text, lines.items[i]);
    return text;
}

static const char *write_ca_pools(Context *ctx, uint64_t *seed)
{
    Words lines = {0};
    const char *release = PICK(seed, "1.30", "1.32", "1.33.1", "1.34", "1.34.5", "1.35", "1.36");
    ADD(ctx, lines, "  release: '%s'\n  autoscaler:", release);
    ADD(ctx, lines,
        "    scale-down-unneeded-time: 1m\n    scale-down-delay-after-add: 1m\n"
        "    max-node-provision-time: 150s\n    unremovable-node-recheck-timeout: 150s\n"
        "    initial-node-group-backoff-duration: 150s\n    scale-down-utilization-threshold: 0.7");
    ADD(ctx, lines, "    expander: %s",
        PICK(seed, "random", "least-waste", "most-pods", "least-nodes", "priority"));
    ADD(ctx, lines, "    balance-similar-node-groups: %s", PICK(seed, "true", "false"));
    ADD(ctx, lines, "    scale-down-delay-type-local: %s", PICK(seed, "true", "false", "false"));
    ADD(ctx, lines, "    max-drain-parallelism: %d", between(seed, 1, 3));
    if (text_equal(release, "1.36"))
        ADD(ctx, lines, "    salvo-scale-up: true");
    ADD(ctx, lines, "  pools:");
    for (Count pool = between(seed, 1, 3); pool > 0; pool--) {
        Count min = between(seed, 0, 2), max = min + between(seed, 0, 12);
        ADD(ctx, lines, "  - name: p%d\n    min: %d\n    max: %d\n    nodes: %d", pool, min, max,
            between(seed, min, max));
        ADD(ctx, lines, "    autoscaled: %s", one_in(seed, 5) ? "false" : "true");
        ADD(ctx, lines, "    cpu: %s", PICK(seed, "1920m", "3920m"));
        ADD(ctx, lines, "    memory: %s", PICK(seed, "4Gi", "8Gi"));
        ADD(ctx, lines, "    pods: %d\n    daemonsets: {cpu: 100m, pods: 1}",
            one_in(seed, 4) ? 5 : 110);
        ADD(ctx, lines, "    ready_after: %ds", one_in(seed, 8) ? 400 : between(seed, 0, 120));
        ADD(ctx, lines, "    priority: %d", between(seed, 0, 3));
        ADD(ctx, lines, "    zones: [%s]", PICK(seed, "a", "b", "c", "a, b, c"));
        ADD(ctx, lines, "    labels: {tier: %s}", PICK(seed, "fast", "fast", "slow"));
    }
    return joined(ctx, lines);
}

/* A pool falls below its minimum only by giving up on machines that failed or were never made. */
static void check_ca_limits(const Cluster *cluster, size_t index)
{
    const PoolState *pool = &cluster->pools[index];
    if (pool->bounds.autoscaled)
        assert_true(pool_target(pool) <= pool->bounds.max);
    for (size_t i = 0; i < cluster->node_changes.count; i++) {
        const NodeChange *change = &cluster->node_changes.items[i];
        if (change->pool != index)
            continue;
        if (change->kind == NODES_ORDERED || change->kind == NODE_DELETED)
            assert_true(pool->bounds.autoscaled);
        if (change->kind == NODE_DRAIN_STARTED)
            assert_true(pool_target(pool) - pool->cordoned >= pool->bounds.min);
    }
}

static const char *write_nodepools(Context *ctx, uint64_t *seed)
{
    Words types = {0}, pools = {0};
    ADD(ctx, types, "name,cpu,memory,pods,arch,zone,capacity_type,price");
    for (int cores = 2; cores <= 8; cores *= 2)
        for (int zone = 0; zone < 3; zone++)
            ADD(ctx, types, "t%d,%d,%dGi,20,amd64,%c,on-demand,0.%03d", cores, cores, 2 * cores,
                'a' + zone, 50 * cores + between(seed, 0, 30));
    for (Count pool = between(seed, 1, 2); pool > 0; pool--) {
        ADD(ctx, pools,
            "---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: p%d}\nspec:", pool);
        ADD(ctx, pools, "  limits: {cpu: %d}\n  template:", between(seed, 4, 60));
        ADD(ctx, pools, "    metadata: {labels: {tier: %s}}", PICK(seed, "fast", "fast", "slow"));
        ADD(ctx, pools,
            "    spec:\n      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: "
            "default}\n"
            "      requirements: []\n      expireAfter: %s",
            PICK(seed, "Never", "720h", "15m"));
        ADD(ctx, pools, "  disruption:\n    consolidateAfter: %s", PICK(seed, "0s", "1m"));
        ADD(ctx, pools, "    consolidationPolicy: %s",
            PICK(seed, "WhenEmpty", "WhenEmptyOrUnderutilized"));
        ADD(ctx, pools, "    budgets: [{nodes: '%s'}]", PICK(seed, "1", "2", "50%"));
    }
    write_file("types.csv", joined(ctx, types));
    write_file("nodepools.yaml", joined(ctx, pools));
    const char *release = PICK(seed, "1.13", "1.14");
    return arena_printf(&ctx->arena,
                        "  manifests: [nodepools.yaml]\n  instance_types: types.csv\n"
                        "  node_ready_after: %ds\n  karpenter: {release: '%s'}",
                        between(seed, 1, 90), release);
}

/* Nodes that are leaving count against no limit. Only expiry, which heeds no budget, can take a
 * pool past its budget. */
static void check_nodepool_limits(const Cluster *cluster, size_t index)
{
    const PoolState *pool = &cluster->pools[index];
    const KarpenterSpec *spec = cluster->spec->autoscalers[pool->spec->autoscaler].settings;
    const KarpenterPool *settings = spec->pools;
    while (settings->pool != index)
        settings++;
    int64_t cpu = 0;
    for (size_t slot = 0; slot < pool->nodes.count; slot++) {
        const ClusterNode *node = cluster_node(cluster, pool->nodes.items[slot]);
        cpu +=
            node->phase == NODE_CORDONED ? 0 : node_shape(cluster, node)->capacity.of[RESOURCE_CPU];
    }
    const DisruptionBudget *budget = settings->budgets;
    for (size_t i = 0; i < cluster->node_changes.count; i++) {
        const NodeChange *change = &cluster->node_changes.items[i];
        if (change->pool == index && change->kind == NODES_ORDERED)
            assert_true(cpu <= settings->limits.of[RESOURCE_CPU]);
        if (change->pool == index && change->kind == NODE_DRAIN_STARTED &&
            settings->expire_after > DAY)
            assert_true(
                pool->cordoned <=
                (budget->percent ? (pool->ready * budget->nodes + 99) / 100 : budget->nodes));
    }
}

const AutoscalerUnderTest AUTOSCALERS_UNDER_TEST[] = {
    {&CLUSTER_AUTOSCALER, write_ca_pools, check_ca_limits, .takes_pool_events = true},
    {&KARPENTER, write_nodepools, check_nodepool_limits},
};
const size_t AUTOSCALERS_UNDER_TEST_COUNT = LENGTH(AUTOSCALERS_UNDER_TEST);

static void add_constraints(Context *ctx, uint64_t *seed, Words *lines, Count index)
{
    const char *selector =
        arena_printf(&ctx->arena, "labelSelector: {matchLabels: {app: w%d}}", index);
    if (one_in(seed, 6))
        ADD(ctx, *lines, "      nodeSelector: {tier: fast}");
    if (one_in(seed, 5))
        ADD(ctx, *lines,
            "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:\n"
            "        [{topologyKey: kubernetes.io/hostname, %s}]}}",
            selector);
    ADD(ctx, *lines, "      topologySpreadConstraints:");
    static const char *const KEYS[] = {"topology.kubernetes.io/zone", "kubernetes.io/hostname"};
    for (size_t i = 0; i < LENGTH(KEYS); i++) {
        if (!one_in(seed, 3))
            continue;
        ADD(ctx, *lines, "      - {topologyKey: %s, %s, maxSkew: %d,", KEYS[i], selector,
            between(seed, 1, 2));
        ADD(ctx, *lines, "         nodeTaintsPolicy: %s,", PICK(seed, "Ignore", "Ignore", "Honor"));
        ADD(ctx, *lines, "         whenUnsatisfiable: %s}",
            PICK(seed, "DoNotSchedule", "DoNotSchedule, minDomains: 2", "ScheduleAnyway"));
    }
}

static void add_workload(Context *ctx, uint64_t *seed, Words *lines, Count index)
{
    ADD(ctx, *lines,
        "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: w%d}\nspec:\n  template:\n"
        "    metadata:\n      labels: {app: w%d}",
        index, index);
    if (one_in(seed, 10))
        ADD(ctx, *lines,
            "      annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}");
    ADD(ctx, *lines, "    spec:\n      priority: %s",
        PICK(seed, "0", "0", "0", "0", "100", "-1", "-20"));
    ADD(ctx, *lines, "      containers: [{name: app, resources: {requests: {cpu: %dm,",
        100 * between(seed, 1, 15));
    ADD(ctx, *lines, "        memory: %dMi}}}]", 256 * between(seed, 1, 8));
    add_constraints(ctx, seed, lines, index);
    if (one_in(seed, 2))
        return;
    ADD(ctx, *lines,
        "---\napiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: w%d}\n"
        "spec:\n  selector: {matchLabels: {app: w%d}}\n  %s",
        index, index,
        PICK(seed, "maxUnavailable: 1", "maxUnavailable: 3", "minAvailable: 1", "minAvailable: 3"));
}

ClusterSpec *random_cluster_spec(Context *ctx, const AutoscalerUnderTest *subject, uint64_t seed)
{
    Words manifests = {0}, lines = {0};
    ADD(ctx, lines, "version: 1\ntrace: load.csv\nworkloads:");
    for (Count i = between(&seed, 1, 5); i > 0; i--) {
        add_workload(ctx, &seed, &manifests, i);
        ADD(ctx, lines, "- {name: w%d, manifests: [apps.yaml], replicas: {column: pods}}", i);
    }
    ADD(ctx, lines, "cluster:\n  scale_in: %s", PICK(&seed, "replicaset", "newest"));
    ADD(ctx, lines, "  scheduler: %s",
        PICK(&seed, "default", "least-allocated", "most-allocated", "default-most-allocated"));
    ADD(ctx, lines, "%s", subject->write_pools(ctx, &seed));
    write_file("load.csv", "seconds,pods\n0,1\n3600,1\n");
    write_file("apps.yaml", joined(ctx, manifests));
    write_file("scenario.yaml", joined(ctx, lines));

    const Scenario *scenario = scenario_of(ctx, "scenario.yaml");
    ClusterSpec *spec = arena_copy(&ctx->arena, &scenario->cluster->spec, 1, sizeof *spec);
    PodKind *kinds = arena_copy(&ctx->arena, spec->kinds, spec->kind_count, sizeof *kinds);
    for (size_t i = 0; i < spec->kind_count; i++) {
        kinds[i].ages = (PodAges){{0, 0, between(&seed, 0, 40), NEVER, NEVER}};
        kinds[i].stops_after = one_in(&seed, 3) ? 12 : 0;
    }
    spec->kinds = kinds;
    return spec;
}

RandomCluster random_cluster_open(const ClusterSpec *spec, const AutoscalerUnderTest *subject,
                                  uint64_t seed)
{
    Cluster *cluster = cluster_new(spec);
    RandomCluster random = {subject, cluster, node_autoscalers_new(cluster), seed};
    for (size_t i = 0; i < spec->kind_count; i++)
        cluster_scale(cluster, cluster_add_group(cluster, i), 4);
    do
        cluster_schedule_running(cluster);
    while (node_autoscalers_act(&random.autoscalers, TURN_BEFORE_THE_START));
    cluster->pod_changes.count = cluster->node_changes.count = 0;
    return random;
}

void random_cluster_close(RandomCluster *random)
{
    node_autoscalers_free(&random->autoscalers);
    cluster_free(random->cluster);
}

static void apply_event(RandomCluster *random)
{
    uint64_t *seed = &random->seed;
    Cluster *cluster = random->cluster;
    size_t pool = (size_t)between(seed, 0, (Count)cluster->spec->pool_count - 1);
    Domain zone = between(seed, 1, cluster->spec->zone_count);
    Count event = between(seed, 0, random->subject->takes_pool_events ? 3 : 1),
          min = between(seed, 0, 3);
    if (event == 0)
        cluster_lose_nodes(cluster, pool, 2);
    if (event == 1)
        (cluster->zone_out[zone] ? cluster_restore_zone : cluster_lose_zone)(cluster, zone);
    if (event == 2)
        cluster_bound_pool(cluster, pool, (PoolBounds){!one_in(seed, 3), min, min + 6});
    if (event == 3)
        cluster_set_supply(cluster, pool, (Supply)between(seed, 0, SUPPLY_COUNT - 1));
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        node_autoscalers_follow_pool(&random->autoscalers, i);
}

static void end_stage(const RandomCluster *random, StageCheck *check, int *occasions)
{
    Cluster *cluster = random->cluster;
    if (check && cluster->pod_changes.count + cluster->node_changes.count > 0)
        check(random, occasions);
    cluster->pod_changes.count = cluster->node_changes.count = 0;
}

void random_cluster_play(RandomCluster *random, Seconds now, StageCheck *check, int *occasions)
{
    Cluster *cluster = random->cluster;
    cluster_advance(cluster, now);
    if (one_in(&random->seed, 500))
        apply_event(random);
    end_stage(random, check, occasions);
    node_autoscalers_act(&random->autoscalers, TURN_BEFORE_PODS);
    end_stage(random, check, occasions);
    if (one_in(&random->seed, 100)) {
        size_t group = (size_t)between(&random->seed, 0, (Count)cluster->groups.count - 1);
        cluster_scale(cluster, group, between(&random->seed, 0, 14));
    }
    end_stage(random, check, occasions);
    for (Turn turn = TURN_AFTER_SCHEDULING; turn <= TURN_AFTER_ROWS; turn++) {
        cluster_schedule(cluster);
        end_stage(random, check, occasions);
        node_autoscalers_act(&random->autoscalers, turn);
        end_stage(random, check, occasions);
    }
    cluster_schedule(cluster);
    end_stage(random, check, occasions);
}
