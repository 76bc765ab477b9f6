/* Why pods wait for a node. */
#include "models/cluster/spread.h"
#include "models/cluster_autoscaler/status.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/engine/controllers/nodes/outcome.h"
#include "sim/scenario/cluster.h"
#include "sim/study/explain/nodes.h"

enum { MOST_POOLS_LISTED = 6 };

static Count read_unplaced(const Gauge *gauge, const Run *run)
{
    return run_workload(run, gauge->index).census.unplaced;
}

static const char *word_unplaced(Arena *arena, const Gauge *gauge, Count value)
{
    (void)gauge;
    if (value == 0)
        return "every pod has a node";
    return arena_printf(arena, "%s still wait%s", format_count(arena, value, "pod"),
                        value == 1 ? "s" : "");
}

static Resources nodepool_capacity(const Cluster *cluster, size_t pool)
{
    const NodeIds *nodes = &cluster->pools[pool].nodes;
    Resources capacity = {0};
    for (size_t i = 0; i < nodes->count; i++)
        resources_add(&capacity,
                      &node_shape(cluster, cluster_node(cluster, nodes->items[i]))->capacity, 1);
    return capacity;
}

static const char *name_zone_out(Arena *arena, const Cluster *cluster, const PoolSpec *pool)
{
    for (size_t i = 0; i < pool->shape_count; i++) {
        Domain zone = cluster->spec->shapes[pool->first_shape + i].zone;
        if (cluster->zone_out[zone])
            return arena_printf(arena, "; the zone %s is out", cluster->spec->zones[zone - 1]);
    }
    return "";
}

static const char *describe_nodepool(Arena *arena, const Cluster *cluster, size_t kind,
                                     size_t index, const char *const *obstacles)
{
    const PoolState *pool = &cluster->pools[index];
    Obstacle obstacle =
        cluster_misfit(cluster->spec, kind, cluster_best_shape(cluster->spec, kind, index));
    Resources capacity = nodepool_capacity(cluster, index);
    if (obstacle != OBSTACLE_NONE)
        return obstacles[obstacle];
    return arena_printf(arena, "%s Ready and %d in flight, with cpu %s and memory %s in all%s",
                        format_count(arena, pool->ready, "node"), pool_target(pool) - pool->ready,
                        resource_format(arena, RESOURCE_CPU, capacity.of[RESOURCE_CPU]),
                        resource_format(arena, RESOURCE_MEMORY, capacity.of[RESOURCE_MEMORY]),
                        name_zone_out(arena, cluster, pool->spec));
}

static bool has_zone_up(const Cluster *cluster, const PoolSpec *pool)
{
    for (size_t i = 0; i < pool->shape_count; i++)
        if (!cluster->zone_out[cluster->spec->shapes[pool->first_shape + i].zone])
            return true;
    return false;
}

static const char *describe_pool(Arena *arena, const NodeAutoscalers *autoscalers, size_t kind,
                                 size_t index)
{
    static const char *const OBSTACLES[] = {
        [OBSTACLE_SELECTOR] = "its labels do not match the nodeSelector",
        [OBSTACLE_AFFINITY] = "its labels do not match the node affinity",
        [OBSTACLE_TAINT] = "it has a taint that the pod does not tolerate",
        [OBSTACLE_TOPOLOGY] = "it lacks the label that the pod must spread over",
        [OBSTACLE_TOO_SMALL] = "an empty node is too small",
        [OBSTACLE_FIXED] = "it is not autoscaled",
        [OBSTACLE_AT_MAXIMUM] = "it is at its maximum",
        [OBSTACLE_CLUSTER_LIMIT] = "the cluster is at its most nodes, cores or memory",
        [OBSTACLE_BACKED_OFF] = "it is backed off after a failed order",
        [OBSTACLE_NONE] = "it can grow",
    };
    const Cluster *cluster = autoscalers->cluster;
    const PoolState *pool = &cluster->pools[index];
    if (cluster_nodepool(cluster->spec, index))
        return describe_nodepool(arena, cluster, kind, index, OBSTACLES);
    Obstacle obstacle =
        ca_obstacle(node_autoscalers_find(autoscalers, &CLUSTER_AUTOSCALER), kind, index);
    if (obstacle <= OBSTACLE_TOO_SMALL)
        return OBSTACLES[obstacle];
    return arena_printf(
        arena, "%s Ready and %d on order, each with room for %d when empty; %s",
        format_count(arena, pool->ready, "node"), pool_target(pool) - pool->ready,
        cluster_pods_per_node(cluster->spec, kind, cluster_best_shape(cluster->spec, kind, index)),
        has_zone_up(cluster, pool->spec) ? OBSTACLES[obstacle] : "its zone is out");
}

static const char *why(const Scene *scene, const Cluster *cluster, const WaitStatus *status)
{
    static const char *const CLAUSES[WAIT_COUNT] = {
        [WAIT_FOR_SCAN] = "the autoscaler has not ordered one yet",
        [WAIT_SPREAD] =
            "their DoNotSchedule spread allows only zones or nodes that have no room and get none",
        [WAIT_CLUSTER_LIMIT] = "the cluster is at its most nodes, cores or memory",
        [WAIT_POOLS_FIXED] = "the pools that would do are full, and not autoscaled",
        [WAIT_FITS_NO_POOL] = "no pool can take such a pod",
        [WAIT_EXPENDABLE] = "their priority is too low to make the autoscaler order one",
    };
    const PoolState *pool = &cluster->pools[status->pool];
    if (CLAUSES[status->reason])
        return CLAUSES[status->reason];
    if (cluster_nodepool(cluster->spec, status->pool) && status->reason != WAIT_FOR_NODE)
        return arena_printf(scene->arena, "the NodePool %s %s", pool->spec->name,
                            status->reason == WAIT_BACKED_OFF ? "can get no machine that would do"
                                                              : "has reached its limits");
    if (status->reason == WAIT_POOLS_AT_MAXIMUM)
        return arena_printf(scene->arena, "the pool %s is at its maximum of %d", pool->spec->name,
                            pool->bounds.max);
    if (status->reason == WAIT_BACKED_OFF)
        return arena_printf(scene->arena,
                            "after a failed order, the pool %s is backed off until %s",
                            pool->spec->name, scene_moment(scene, status->until));
    return arena_printf(scene->arena, "the next node of the pool %s %s", pool->spec->name,
                        status->until == NEVER ? "is on order, but its provider does not deliver it"
                                               : arena_printf(scene->arena, "is due at %s",
                                                              scene_moment(scene, status->until)));
}

/* Nodes come in sizes, so the limits must leave more than the pods request. */
static void try_higher_limits(const Scene *scene, const Cluster *cluster, size_t kind,
                              const WaitStatus *status, Topic *topic)
{
    Arena *arena = scene->arena;
    Resources wanted = nodepool_capacity(cluster, status->pool);
    resources_add(&wanted, &cluster->spec->kinds[kind].requests, 2 * (int64_t)status->pods);
    const char *key = nodepool_setting(arena, cluster->spec, status->pool, "limits");
    topic_try(scene, topic, "limits", NO_WORKLOAD, "%s.cpu=%d", key,
              count_ceil((double)wanted.of[RESOURCE_CPU] / 1000));
    topic_try(scene, topic, "limits", NO_WORKLOAD, "%s={}", key);
}

static void add_candidates(const Scene *scene, const Cluster *cluster, size_t kind,
                           const WaitStatus *status, Topic *topic)
{
    static const char *const FLAGS[WAIT_COUNT] = {
        [WAIT_FOR_SCAN] = "new-pod-scale-up-delay=0s",
        [WAIT_BACKED_OFF] = "initial-node-group-backoff-duration=1m",
        [WAIT_CLUSTER_LIMIT] = "max-nodes-total=0",
        [WAIT_EXPENDABLE] = "expendable-pods-priority-cutoff=-2147483648",
    };
    const PoolState *pool = &cluster->pools[status->pool];
    const Resources *requests = &cluster->spec->kinds[kind].requests;
    size_t best = cluster_best_shape(cluster->spec, kind, status->pool);
    Count each = GREATER(cluster_pods_per_node(cluster->spec, kind, best), 1);
    Count enough = pool_target(pool) + (status->pods + each - 1) / each;
    bool is_karpenters = cluster_nodepool(cluster->spec, status->pool) != NULL;
    if (is_karpenters && status->reason == WAIT_POOLS_AT_MAXIMUM)
        try_higher_limits(scene, cluster, kind, status, topic);
    if (FLAGS[status->reason] && !is_karpenters)
        topic_try(scene, topic, "flag", NO_WORKLOAD, "cluster.autoscaler.%s",
                  FLAGS[status->reason]);
    if ((status->reason == WAIT_POOLS_AT_MAXIMUM && !is_karpenters) ||
        status->reason == WAIT_POOLS_FIXED)
        topic_try(scene, topic, "size", NO_WORKLOAD, "cluster.pools.%s.%s=%d", pool->spec->name,
                  pool->bounds.autoscaled ? "max" : "nodes", enough);
    if (status->reason == WAIT_FOR_SCAN || status->reason == WAIT_FOR_NODE)
        topic_try(scene, topic, "headroom", NO_WORKLOAD,
                  "cluster.headroom={pods: %d, cpu: %s, memory: %s}", status->pods,
                  resource_format(scene->arena, RESOURCE_CPU, requests->of[RESOURCE_CPU]),
                  resource_format(scene->arena, RESOURCE_MEMORY, requests->of[RESOURCE_MEMORY]));
    for (size_t i = 0; status->reason == WAIT_FITS_NO_POOL && i < cluster->spec->pool_count; i++) {
        const NodeShape *shape = &cluster->spec->shapes[cluster_best_shape(cluster->spec, kind, i)];
        Resource lacking = cluster_short_resource(&cluster->spec->kinds[kind], shape);
        if (lacking <= RESOURCE_MEMORY)
            topic_try(scene, topic, "request", kind, "resources.requests.%s=%s",
                      resource_name(lacking),
                      resource_format(scene->arena, lacking, shape_room(shape).of[lacking]));
    }
}

static const char *pods_by_zone(Arena *arena, const ClusterSpec *spec, const SpreadCounts *counts)
{
    Words parts = {0};
    for (Domain zone = 1; zone <= spec->zone_count; zone++)
        if (domain_sum(&counts->nodes, zone) > 0)
            LIST_ADD(arena, parts,
                     arena_printf(arena, "%d in %s", domain_sum(&counts->pods, zone),
                                  spec->zones[zone - 1]));
    return parts.count ? arena_printf(arena, "; it counts %s",
                                      text_join(arena, parts.items, parts.count, " and "))
                       : "";
}

/* Shows the DoNotSchedule constraints of the newest ReplicaSet and, where they hold the pods back,
 * proposes softer ones and room in the pools that are at their maximum. */
static void add_spread(const Scene *scene, const Cluster *cluster, size_t kind,
                       const WaitStatus *status, Topic *topic)
{
    const Indexes *groups = &cluster->kinds[kind].groups;
    Spread spread = {0};
    spread_count_cluster(&spread, cluster, groups->items[groups->count - 1]);
    for (size_t i = 0; i < spread.count; i++) {
        const SpreadConstraint *constraint = spread.counts.items[i].constraint;
        if (!constraint->hard)
            continue;
        topic_step(scene, topic, "spread", "DoNotSchedule over %s with maxSkew %d%s",
                   constraint->topology->key, constraint->max_skew,
                   constraint->topology->is_zone
                       ? pods_by_zone(scene->arena, cluster->spec, &spread.counts.items[i])
                       : "");
        if (status->reason == WAIT_SPREAD)
            topic_try(
                scene, topic, "spread", kind,
                "template.spec.topologySpreadConstraints[%zu].whenUnsatisfiable=ScheduleAnyway",
                constraint->position);
    }
    spread_free(&spread);
    for (size_t i = 0; status->reason == WAIT_SPREAD && i < cluster->spec->pool_count; i++) {
        const PoolState *pool = &cluster->pools[i];
        Count each =
            cluster_pods_per_node(cluster->spec, kind, cluster_best_shape(cluster->spec, kind, i));
        if (each > 0 && !cluster_nodepool(cluster->spec, i) && pool->bounds.autoscaled &&
            pool_target(pool) >= pool->bounds.max)
            topic_try(scene, topic, "size", NO_WORKLOAD, "cluster.pools.%s.max=%d",
                      pool->spec->name, pool_target(pool) + (status->pods + each - 1) / each);
    }
}

void topics_of_waiting_pods(const Scene *scene, const WorkloadView *workload, Topics *topics)
{
    Arena *arena = scene->arena;
    const Cluster *cluster = run_cluster(workload->run);
    if (!cluster || workload->census.unplaced == 0)
        return;
    size_t kind = workload->index;
    const char *name = workload->spec->name;
    const Resources *requests = &cluster->spec->kinds[kind].requests;
    const NodeAutoscalers *autoscalers = run_node_autoscalers(workload->run);
    WaitStatus status = node_autoscalers_explain_wait(autoscalers, kind);
    Topic topic = {
        .kind = TOPIC_POD,
        .subject = name,
        .at = scene->at,
        .reason = WAIT_REASONS[status.reason].name,
        .answer =
            arena_printf(arena, "%s has %s waiting for a node: %s.", name,
                         format_count(arena, status.pods, "pod"), why(scene, cluster, &status)),
        .interest = INTEREST_WAITING,
        .direction = DOWNWARD,
        .gauge = {read_unplaced, word_unplaced, name, kind},
    };
    topic_step(scene, &topic, "pods", "each requests cpu %s and memory %s; waiting since %s",
               resource_format(arena, RESOURCE_CPU, requests->of[RESOURCE_CPU]),
               resource_format(arena, RESOURCE_MEMORY, requests->of[RESOURCE_MEMORY]),
               scene_when(scene, GREATER(LESSER(status.since, scene->at), 0)));
    for (size_t i = 0; i < cluster->spec->pool_count; i++)
        if (i < MOST_POOLS_LISTED || i == status.pool)
            topic_step(scene, &topic, cluster->spec->pools[i].name, "%s",
                       describe_pool(arena, autoscalers, kind, i));
    add_spread(scene, cluster, kind, &status, &topic);
    topic_fact(scene, &topic, "pods", status.pods);
    add_candidates(scene, cluster, kind, &status, &topic);
    LIST_ADD(arena, *topics, topic);
}
