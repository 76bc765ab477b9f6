/* What must hold of any cluster under every node autoscaler, checked on seeded random ones. */
#include "tests/support/random_clusters.h"

enum { WORLDS = 100, RUN = 40 * MINUTE, MOST_DOMAINS = 256 };

static void in_every_world(Context *ctx, StageCheck *check)
{
    for (size_t i = 0; i < AUTOSCALERS_UNDER_TEST_COUNT; i++) {
        const AutoscalerUnderTest *subject = &AUTOSCALERS_UNDER_TEST[i];
        int occasions = 0;
        for (uint64_t seed = 0; seed < WORLDS; seed++) {
            RandomCluster random =
                random_cluster_open(random_cluster_spec(ctx, subject, seed), subject, seed);
            assert_non_null(node_autoscalers_find(&random.autoscalers, subject->type));
            for (Seconds now = 0; now < RUN; now++)
                random_cluster_play(&random, now, check, &occasions);
            random_cluster_close(&random);
        }
        assert_true(occasions > 50);
    }
}

/* The group's pods that hold room on a node, counted from the pods rather than from the node. */
static Count pods_there(const Cluster *cluster, size_t group, NodeId id)
{
    Count count = 0;
    for (size_t i = 0; i < cluster_group(cluster, group)->pods.count; i++)
        count += cluster_group(cluster, group)->pods.items[i].node == id;
    for (size_t i = 0; i < cluster->terminations.count; i++)
        count += cluster->terminations.items[i].node == id &&
                 cluster->terminations.items[i].group == group;
    return count;
}

static void check_nodes(const RandomCluster *random, int *occasions)
{
    const Cluster *cluster = random->cluster;
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        const ClusterNode *node = cluster_node(cluster, cluster->by_age.items[i]);
        const NodeShape *shape = node_shape(cluster, node);
        Resources sum = {0};
        for (size_t group = 0; group < cluster->groups.count; group++) {
            const PodKind *kind = cluster_group(cluster, group)->spec;
            Count pods = pods_there(cluster, group, cluster->by_age.items[i]);
            resources_add(&sum, &kind->requests, pods);
            assert_true(pods <= 1 || kind->repelled.count == 0);
            assert_true(pods == 0 || kind->access[node->shape].admission == ADMITTED);
            assert_true(pods == 0 || node->phase != NODE_ON_ORDER);
        }
        assert_memory_equal(&sum, &node->used, sizeof sum);
        resources_add(&sum, &shape->daemons, 1);
        assert_true(resources_fit(&sum, &shape->allocatable));
        assert_true(node->phase == NODE_ON_ORDER || !cluster->zone_out[shape->zone]);
        ++*occasions;
    }
}

static void no_node_is_over_committed_or_holds_a_pod_it_should_refuse(void **state)
{
    in_every_world(*state, check_nodes);
}

/* The filter as specified, for one more pod on the node while the group has its first `pods`. */
static bool keeps_skew(const Cluster *cluster, const SpreadConstraint *constraint,
                       const PodGroup *group, size_t pods, NodeId id)
{
    const Domain *domains = constraint->topology->domains;
    Count counts[MOST_DOMAINS] = {0}, least = INT32_MAX, found = 0;
    bool exists[MOST_DOMAINS] = {0};
    assert_true(cluster->nodes.count < MOST_DOMAINS - 1);
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        NodeId each = cluster->by_age.items[i];
        const ClusterNode *node = cluster_node(cluster, each);
        if (node->phase == NODE_ON_ORDER ||
            group->spec->access[node->shape].admission != ADMITTED ||
            (node->phase == NODE_CORDONED && constraint->skips_cordoned))
            continue;
        Domain domain = domains ? domains[node->shape] : each;
        exists[domain] = true;
        for (size_t at = 0; at < pods; at++)
            counts[domain] += group->pods.items[at].node == each;
    }
    for (size_t i = 0; !constraint->skips_cordoned && i < cluster->unreachable.count; i++) {
        size_t shape = cluster->unreachable.items[i].shape;
        if (group->spec->access[shape].admission == ADMITTED)
            exists[domains ? domains[shape] : MOST_DOMAINS - 1] = true;
    }
    for (size_t domain = 0; domain < MOST_DOMAINS; domain++) {
        found += exists[domain];
        least = exists[domain] ? LESSER(least, counts[domain]) : least;
    }
    Count there = counts[domains ? domains[cluster_node(cluster, id)->shape] : id];
    return there + 1 - (found < constraint->min_domains ? 0 : least) <= constraint->max_skew;
}

static bool spread_allows(const Cluster *cluster, const PodGroup *group, size_t pods, NodeId id)
{
    for (size_t i = 0; i < group->spec->spread_count; i++)
        if (group->spec->spread[i].hard &&
            !keeps_skew(cluster, &group->spec->spread[i], group, pods, id))
            return false;
    return true;
}

static Count changed_pods(const Cluster *cluster, size_t group, PodChangeKind kind)
{
    Count count = 0;
    for (size_t i = 0; i < cluster->pod_changes.count; i++)
        if (cluster->pod_changes.items[i].group == group &&
            cluster->pod_changes.items[i].kind == kind)
            count += cluster->pod_changes.items[i].count;
    return count;
}

/* A group's pods are bound in order, so each met the ones before it, unless some were preempted. */
static void check_spread(const RandomCluster *random, int *occasions)
{
    const Cluster *cluster = random->cluster;
    for (size_t i = 0; i < cluster->groups.count; i++) {
        const PodGroup *group = cluster_group(cluster, i);
        if (!group->spec->has_hard_spread || changed_pods(cluster, i, PODS_PREEMPTED) > 0)
            continue;
        for (size_t at = group->bound - (size_t)changed_pods(cluster, i, PODS_BOUND);
             at < group->bound; at++, ++*occasions)
            assert_true(spread_allows(cluster, group, at, group->pods.items[at].node));
    }
}

static void hard_spread_is_never_broken_at_placement(void **state)
{
    in_every_world(*state, check_spread);
}

static bool would_take(const Cluster *cluster, NodeId id, size_t index)
{
    const ClusterNode *node = cluster_node(cluster, id);
    const PodGroup *group = cluster_group(cluster, index);
    Resources room = resources_less(shape_room(node_shape(cluster, node)), &node->used);
    return node->phase == NODE_READY && group->spec->access[node->shape].admission == ADMITTED &&
           resources_fit(&group->spec->requests, &room) &&
           !(group->spec->repelled.count > 0 && pods_there(cluster, index, id) > 0) &&
           spread_allows(cluster, group, group->bound, id);
}

static void check_pods(const RandomCluster *random, int *occasions)
{
    Cluster *cluster = random->cluster;
    cluster_schedule(cluster);
    Count pending = 0;
    for (size_t i = 0; i < cluster->groups.count; i++) {
        const PodGroup *group = cluster_group(cluster, i);
        assert_int_equal(group->pods.count, group->replicas);
        for (size_t at = 0; at < group->pods.count; at++) {
            NodeId id = group->pods.items[at].node;
            assert_int_equal(id != NO_NODE, at < group->bound);
            assert_true(id == NO_NODE || cluster_node(cluster, id)->phase != NODE_GONE);
        }
        for (size_t at = 0; group_pending(group) > 0 && at < cluster->by_age.count; at++)
            assert_false(would_take(cluster, cluster->by_age.items[at], i));
        assert_int_equal(node_autoscalers_explain_wait(&random->autoscalers, i).pods,
                         group_pending(group));
        pending += group_pending(group);
    }
    assert_int_equal(pending, cluster->pending);
    *occasions += pending > 0;
}

static void no_pod_is_lost_and_none_waits_while_a_node_would_take_it(void **state)
{
    in_every_world(*state, check_pods);
}

static void check_pools(const RandomCluster *random, int *occasions)
{
    const Cluster *cluster = random->cluster;
    Count staying[MOST_NODE_AUTOSCALERS][MOST_STAY_REASONS] = {0};
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const PoolState *pool = &cluster->pools[i];
        if (cluster->spec->autoscalers[pool->spec->autoscaler].type == random->subject->type)
            random->subject->check_limits(cluster, i);
        for (size_t slot = 0; slot < pool->nodes.count; slot++)
            staying[pool->spec->autoscaler]
                   [cluster_node(cluster, pool->nodes.items[slot])->reason]++;
    }
    assert_memory_equal(staying, cluster->staying, sizeof staying);
    for (size_t i = 0; i < cluster->node_changes.count; i++)
        *occasions += cluster->node_changes.items[i].kind == NODE_DELETED;
}

static void pools_keep_their_limits_and_each_node_has_one_reason(void **state)
{
    in_every_world(*state, check_pools);
}

/* Pods that go down with a deleted node are not evictions, and may leave a budget short. */
static void check_budgets(const RandomCluster *random, int *occasions)
{
    const Cluster *cluster = random->cluster;
    for (size_t i = 0; i < cluster->pod_changes.count; i++) {
        const PodChange *change = &cluster->pod_changes.items[i];
        const PodGroup *group = cluster_group(cluster, change->group);
        Seconds ready_by = cluster->now - group->spec->ages.begins[POD_READY];
        if (change->kind != PODS_EVICTED || group->spec->budget == NO_BUDGET ||
            change->bound_at > ready_by)
            continue;
        const BudgetSpec *budget = &cluster->spec->budgets[group->spec->budget];
        Count ready = 0;
        for (size_t at = 0; at < group->pods.count; at++)
            ready += group->pods.items[at].bound_at <= ready_by;
        assert_true(ready >=
                    (budget->max_unavailable ? group->replicas - budget->amount : budget->amount));
        ++*occasions;
    }
}

static void evicting_a_ready_pod_never_breaks_its_budget(void **state)
{
    in_every_world(*state, check_budgets);
}

/* LeastAllocated as specified, over every node. */
static NodeId least_allocated(const Cluster *cluster, size_t group)
{
    NodeId best = NO_NODE;
    int64_t highest = INT64_MIN;
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        const ClusterNode *node = cluster_node(cluster, cluster->by_age.items[i]);
        const NodeShape *shape = node_shape(cluster, node);
        Resources left = resources_less(shape_room(shape), &node->used);
        resources_add(&left, &cluster_group(cluster, group)->spec->requests, -1);
        int64_t score = (left.of[RESOURCE_CPU] * 100 / shape->allocatable.of[RESOURCE_CPU] +
                         left.of[RESOURCE_MEMORY] * 100 / shape->allocatable.of[RESOURCE_MEMORY]) /
                        2;
        score -= node->soft_tainted ? 300 : 0;
        if (score > highest && would_take(cluster, cluster->by_age.items[i], group)) {
            highest = score;
            best = cluster->by_age.items[i];
        }
    }
    return best;
}

/* 210 nodes, and no preemption. */
static ClusterSpec *large_spec(Context *ctx, uint64_t seed, Scoring scoring,
                               const AffinityTerm *term)
{
    ClusterSpec *spec = random_cluster_spec(ctx, AUTOSCALERS_UNDER_TEST, seed);
    PoolSpec *pools = arena_copy(&ctx->arena, spec->pools, spec->pool_count, sizeof *pools);
    PodKind *kinds = arena_copy(&ctx->arena, spec->kinds, spec->kind_count, sizeof *kinds);
    spec->scoring = scoring;
    spec->pools = pools;
    spec->kinds = kinds;
    for (size_t i = 0; i < spec->pool_count; i++)
        pools[i].nodes = 210 / (Count)spec->pool_count;
    for (size_t i = 0; i < spec->kind_count; i++) {
        kinds[i].never_preempts = true;
        kinds[i].affinity = term;
        kinds[i].affinity_count = term != NULL;
    }
    return spec;
}

static RandomCluster open_large(const ClusterSpec *spec)
{
    RandomCluster random = random_cluster_open(spec, AUTOSCALERS_UNDER_TEST, 0);
    for (size_t i = 0; i < random.cluster->by_age.count; i += 7)
        node_set_soft_taint(random.cluster,
                            cluster_node(random.cluster, random.cluster->by_age.items[i]), true);
    return random;
}

/* Returns its node. */
static NodeId add_pod(Cluster *cluster, size_t index)
{
    const PodGroup *group = cluster_group(cluster, index);
    cluster_scale(cluster, index, group->replicas + 1);
    cluster_schedule(cluster);
    return group->pods.items[group->pods.count - 1].node;
}

static void the_index_finds_the_node_that_scoring_every_node_would(void **state)
{
    for (uint64_t seed = 0, number = 0; number < 12; number++) {
        RandomCluster random =
            open_large(large_spec(*state, number, SCORING_LEAST_ALLOCATED, NULL));
        for (int step = 0; step < 300; step++) {
            size_t group =
                (size_t)random_between(&seed, 0, (int64_t)random.cluster->groups.count - 1);
            NodeId expected = least_allocated(random.cluster, group);
            assert_int_equal(add_pod(random.cluster, group), expected);
        }
        random_cluster_close(&random);
    }
}

/* A term that selects no pod changes no score, but has every node scored. */
static void passing_over_nodes_that_cannot_win_changes_no_choice(void **state)
{
    static const Topology HOSTS = {"kubernetes.io/hostname"};
    static const AffinityTerm IDLE = {&HOSTS, 1};
    for (uint64_t seed = 0, number = 0; number < 20; number++) {
        RandomCluster quick = open_large(large_spec(*state, number, SCORING_DEFAULT, NULL));
        RandomCluster thorough = open_large(large_spec(*state, number, SCORING_DEFAULT, &IDLE));
        for (int step = 0; step < 600; step++) {
            size_t group =
                (size_t)random_between(&seed, 0, (int64_t)quick.cluster->groups.count - 1);
            assert_int_equal(add_pod(quick.cluster, group), add_pod(thorough.cluster, group));
        }
        random_cluster_close(&quick);
        random_cluster_close(&thorough);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_node_is_over_committed_or_holds_a_pod_it_should_refuse),
        TEST(hard_spread_is_never_broken_at_placement),
        TEST(no_pod_is_lost_and_none_waits_while_a_node_would_take_it),
        TEST(pools_keep_their_limits_and_each_node_has_one_reason),
        TEST(evicting_a_ready_pod_never_breaks_its_budget),
        TEST(the_index_finds_the_node_that_scoring_every_node_would),
        TEST(passing_over_nodes_that_cannot_win_changes_no_choice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
