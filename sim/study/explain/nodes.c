/* Why a node stays. */
#include "sim/study/explain/nodes.h"

#include "models/cluster_autoscaler/status.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/engine/controllers/nodes/outcome.h"
#include "sim/scenario/cluster.h"

#include <math.h>

/* The nodes of one pool with one reason. */
typedef struct {
    CaNodeStatus emptiest;
    NodeId id; /* of that one */
    Count count;
} NodesAlike;

typedef struct {
    const Scene *scene;
    Arena *arena;
    const Cluster *cluster;
    const CaSpec *settings;
    const PoolState *pool;
    CaNodeStatus status;
    Topic *topic;
} ScaledNodeTopic;

Words pool_names(Arena *arena, const Scenario *scenario)
{
    Words names = {0};
    for (size_t i = 0; scenario->cluster && i < scenario->cluster->spec.pool_count; i++)
        LIST_ADD(arena, names, scenario->cluster->spec.pools[i].name);
    return names;
}

static Count read_pool_size(const Gauge *gauge, const Run *run)
{
    return pool_target(&run_cluster(run)->pools[gauge->index]);
}

static const char *word_pool_size(Arena *arena, const Gauge *gauge, Count value)
{
    return arena_printf(arena, "the pool %s has %s", gauge->name,
                        format_count(arena, value, "node"));
}

static Count read_presence(const Gauge *gauge, const Run *run)
{
    const Cluster *cluster = run_cluster(run);
    const NodeIds *nodes = &cluster->pools[gauge->index].nodes;
    for (size_t i = 0; i < nodes->count; i++)
        if (cluster_node(cluster, nodes->items[i])->number == gauge->number)
            return 1;
    return 0;
}

static const char *word_presence(Arena *arena, const Gauge *gauge, Count value)
{
    return arena_printf(arena, "%s is %s", gauge->name, value ? "there" : "deleted");
}

Gauge gauge_of_presence(const char *name, const ClusterNode *node)
{
    return (Gauge){read_presence, word_presence, name, node->pool, node->number};
}

const char *node_name(Arena *arena, const Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    return arena_printf(arena, "%s-%d", cluster->spec->pools[node->pool].name, node->number);
}

const char *nodepool_setting(Arena *arena, const ClusterSpec *spec, size_t pool, const char *field)
{
    const KarpenterSpec *karpenter = spec->autoscalers[spec->pools[pool].autoscaler].settings;
    return karpenter->pool_count > 1 ? arena_printf(arena, "%s:%s", spec->pools[pool].name, field)
                                     : field;
}

static void try_flag(const ScaledNodeTopic *node, const char *flag, const char *value)
{
    topic_try(node->scene, node->topic, flag, NO_WORKLOAD, "cluster.autoscaler.%s=%s", flag, value);
}

static const char *sooner(const ScaledNodeTopic *node, Seconds since)
{
    return duration_format(node->arena, shorter_than(node->scene->at - since));
}

/* Each of these gives the reason as a clause, and proposes what might lift it. */

static const char *at_minimum(const ScaledNodeTopic *node)
{
    Count min = node->pool->bounds.min;
    topic_try(node->scene, node->topic, "min", NO_WORKLOAD, "cluster.pools.%s.min=%d",
              node->pool->spec->name, GREATER(min - 1, 0));
    return arena_printf(node->arena, "its pool is at its minimum of %d", min);
}

static const char *well_used(const ScaledNodeTopic *node)
{
    double higher = fmin(floor(20 * node->status.utilization + 1) / 20, 1);
    try_flag(node, "scale-down-utilization-threshold", arena_printf(node->arena, "%g", higher));
    return arena_printf(node->arena, "%s of its %s is requested, and only a node under %s may go",
                        format_percent(node->arena, node->status.utilization),
                        resource_name(node->status.resource),
                        format_percent(node->arena, node->status.threshold));
}

static const char *drain_fails(const ScaledNodeTopic *node)
{
    static const char *const FLAGS[BLOCKER_COUNT][2] = {
        [BLOCKER_MIN_REPLICAS] = {"min-replica-count", "0"},
        [BLOCKER_SYSTEM_POD] = {"skip-nodes-with-system-pods", "false"},
        [BLOCKER_LOCAL_STORAGE] = {"skip-nodes-with-local-storage", "false"},
    };
    Blocker blocker = node->status.blocker;
    size_t kind = (size_t)(node->status.culprit - node->cluster->spec->kinds);
    if (FLAGS[blocker][0])
        try_flag(node, FLAGS[blocker][0], FLAGS[blocker][1]);
    if (blocker == BLOCKER_NOT_SAFE_TO_EVICT && kind < node->scene->scenario->workload_count)
        topic_try(node->scene, node->topic, "evict", kind,
                  "template.metadata.annotations={cluster-autoscaler.kubernetes.io/safe-to-evict: "
                  "\"true\"}");
    topic_step(node->scene, node->topic, "recheck", "the drain is tried again at %s",
               scene_when(node->scene, GREATER(node->status.until, node->scene->at)));
    return arena_printf(node->arena, "it holds a pod of %s that %s", node->status.culprit->name,
                        BLOCKERS[blocker].phrase);
}

static const char *timer_runs(const ScaledNodeTopic *node)
{
    Seconds since = node->status.unneeded_since;
    try_flag(node, "scale-down-unneeded-time", sooner(node, since + MINUTE));
    return arena_printf(
        node->arena, "it has been unneeded for %s, and must be so for %s",
        format_time_span(node->arena, (double)(node->scene->at - since)),
        duration_format(node->arena,
                        node->settings->pools[node->status.pool].options.unneeded_time));
}

static const char *cooling_down(const ScaledNodeTopic *node)
{
    const CaFlags *flags = &node->settings->flags;
    Seconds added = node->status.last_scale_up;
    bool is_after_add = added + flags->delay_after_add >= node->scene->at;
    if (is_after_add) {
        try_flag(node, "scale-down-delay-after-add", sooner(node, added + MINUTE));
        return arena_printf(node->arena, "nothing is removed for %s after the scale-up at %s",
                            duration_format(node->arena, flags->delay_after_add),
                            scene_moment(node->scene, added));
    }
    try_flag(node, "scale-down-delay-after-delete", "0s");
    try_flag(node, "scale-down-delay-after-failure", "0s");
    return "a recent deletion, failure or pending pod holds scale-down back";
}

static const char *disabled(const ScaledNodeTopic *node)
{
    try_flag(node, "scale-down-enabled", "true");
    return "scale-down is disabled for it";
}

static const struct {
    const char *(*write)(const ScaledNodeTopic *node);
    const char *clause; /* where there is nothing to work out */
    Interest interest;
} REASONS[CA_STAY_COUNT] = {
    [STAY_ON_ORDER] = {NULL, "it is still starting", INTEREST_LOW},
    [STAY_NOT_JUDGED] = {NULL, "the autoscaler has not come to it yet", INTEREST_LOW},
    [STAY_FIXED_POOL] = {NULL, "its pool is not autoscaled", INTEREST_LOW},
    [STAY_SCALE_DOWN_DISABLED] = {disabled, NULL, INTEREST_LOW},
    [STAY_POOL_AT_MINIMUM] = {at_minimum, NULL, INTEREST_LOW},
    [STAY_WELL_USED] = {well_used, NULL, INTEREST_LOW},
    [STAY_BLOCKED_BY_POD] = {drain_fails, NULL, INTEREST_HELD},
    [STAY_BLOCKED_BY_BUDGET] = {drain_fails, NULL, INTEREST_HELD},
    [STAY_NO_PLACE] = {drain_fails, NULL, INTEREST_USUAL},
    [STAY_TIMER_RUNNING] = {timer_runs, NULL, INTEREST_HELD},
    [STAY_COOL_DOWN] = {cooling_down, NULL, INTEREST_HELD},
    [STAY_CLUSTER_AT_MINIMUM] = {NULL, "the cluster is at its least cores or memory",
                                 INTEREST_USUAL},
    [STAY_AWAITING_TURN] = {NULL, "other nodes are being deleted first", INTEREST_USUAL},
    [STAY_BEING_DELETED] = {NULL, "it is being drained, and is about to go", INTEREST_USUAL},
};

static void add_steps(const ScaledNodeTopic *node, Count alike)
{
    const Scene *scene = node->scene;
    const CaNodeStatus *status = &node->status;
    const PoolBounds *bounds = &node->pool->bounds;
    topic_step(scene, node->topic, "node",
               "holds %s; %s of its %s is requested, against a threshold of %s",
               format_count(node->arena, status->pods, "pod"),
               format_percent(node->arena, status->utilization), resource_name(status->resource),
               format_percent(node->arena, status->threshold));
    topic_step(scene, node->topic, "pool", "%s%s%s",
               format_count(node->arena, pool_target(node->pool), "node"),
               bounds->autoscaled
                   ? arena_printf(node->arena, ", of %d to %d", bounds->min, bounds->max)
                   : "",
               alike > 1 ? arena_printf(node->arena, "; %d stay for this reason", alike) : "");
    if (CA_STAY_REASONS[status->reason].upstream)
        topic_step(scene, node->topic, "logged as", "%s", CA_STAY_REASONS[status->reason].upstream);
    topic_fact(scene, node->topic, "utilization", status->utilization);
    topic_fact(scene, node->topic, "pods", status->pods);
    topic_fact(scene, node->topic, "alike", alike);
    topic_fact(scene, node->topic, "pool_nodes", pool_target(node->pool));
}

static Topic topic_of_node(const Scene *scene, const Cluster *cluster, const NodesAlike *group)
{
    const CaNodeStatus *status = &group->emptiest;
    const PoolState *pool = &cluster->pools[status->pool];
    const char *name = node_name(scene->arena, cluster, group->id);
    Topic topic = {
        .kind = TOPIC_NODE,
        .subject = name,
        .at = scene->at,
        .reason = stay_reason_text(&CLUSTER_AUTOSCALER, status->reason)->name,
        .interest = REASONS[status->reason].interest,
        .direction = DOWNWARD,
        .gauge = {read_pool_size, word_pool_size, pool->spec->name, status->pool},
        .awaited = gauge_of_presence(name, cluster_node(cluster, group->id)),
    };
    const CaSpec *settings = cluster->spec->autoscalers[pool->spec->autoscaler].settings;
    ScaledNodeTopic node = {scene, scene->arena, cluster, settings, pool, *status, &topic};
    add_steps(&node, group->count);
    const char *clause = REASONS[status->reason].clause;
    topic.answer = arena_printf(scene->arena, "The node %s stays: %s.", name,
                                clause ? clause : REASONS[status->reason].write(&node));
    return topic;
}

void topics_of_nodes(const Scene *scene, const Run *run, const char *about, Topics *topics)
{
    const Cluster *cluster = run_cluster(run);
    for (size_t pool = 0; cluster && pool < cluster->spec->pool_count; pool++) {
        const NodeAutoscalers *autoscalers = run_node_autoscalers(run);
        size_t owner = cluster->spec->pools[pool].autoscaler;
        if (cluster->spec->autoscalers[owner].type != &CLUSTER_AUTOSCALER)
            continue;
        NodesAlike groups[CA_STAY_COUNT] = {0};
        const NodeIds *nodes = &cluster->pools[pool].nodes;
        bool is_wanted = !about || text_equal(about, cluster->spec->pools[pool].name);
        for (size_t i = 0; i < nodes->count; i++) {
            CaNodeStatus status = ca_node_status(autoscalers->selves[owner], nodes->items[i]);
            NodesAlike *group = &groups[status.reason];
            if (!is_wanted && !text_equal(about, node_name(scene->arena, cluster, nodes->items[i])))
                continue;
            if (group->count++ == 0 || status.utilization < group->emptiest.utilization)
                *group = (NodesAlike){status, nodes->items[i], group->count};
        }
        for (StayReason reason = CA_STAY_COUNT; reason-- > 0;)
            if (groups[reason].count > 0)
                LIST_ADD(scene->arena, *topics, topic_of_node(scene, cluster, &groups[reason]));
    }
}
