/* Why Karpenter launched a node, and why it keeps or removes it. */
#include "models/karpenter/karpenter.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/engine/controllers/nodes/outcome.h"
#include "sim/scenario/cluster.h"
#include "sim/study/explain/nodes.h"

#include <math.h>

/* A gauge counts in whole numbers, so a pool's price is in thousandths. */
enum { PRICE_SCALE = 1000 };

typedef struct {
    const Scene *scene;
    Arena *arena;
    const Cluster *cluster;
    const ClusterNode *node;
    KarpenterNodeStatus status;
    Topic *topic;
} KarpenterNodeTopic;

/* A replacement leaves the number of nodes as it was, so levers are judged by the price. */
static Count read_pool_price(const Gauge *gauge, const Run *run)
{
    const Cluster *cluster = run_cluster(run);
    const NodeIds *nodes = &cluster->pools[gauge->index].nodes;
    double price = 0;
    for (size_t i = 0; i < nodes->count; i++)
        price += node_shape(cluster, cluster_node(cluster, nodes->items[i]))->price;
    return count_ceil(round(price * PRICE_SCALE));
}

static const char *word_pool_price(Arena *arena, const Gauge *gauge, Count value)
{
    return arena_printf(arena, "the NodePool %s costs %s an hour", gauge->name,
                        format_number(arena, (double)value / PRICE_SCALE));
}

static void try_field(const KarpenterNodeTopic *kept, const char *field, const char *value)
{
    topic_try(kept->scene, kept->topic, field, NO_WORKLOAD, "%s=%s",
              nodepool_setting(kept->arena, kept->cluster->spec, kept->node->pool, field), value);
}

static const char *culprit_of(const KarpenterNodeTopic *kept)
{
    return kept->cluster->spec->kinds[kept->status.culprit].name;
}

/* Each of these gives the reason as a clause, and proposes what might lift it. */

static const char *consolidation_off(const KarpenterNodeTopic *kept)
{
    try_field(kept, "consolidateAfter", "1m");
    return "its NodePool's consolidateAfter is Never";
}

static const char *protected(const KarpenterNodeTopic *kept)
{
    if (kept->status.culprit == NO_KIND)
        return "its NodePool marks it do-not-disrupt";
    if (kept->status.culprit < kept->scene->scenario->workload_count)
        topic_try(kept->scene, kept->topic, "annotation", kept->status.culprit,
                  "template.metadata.annotations={karpenter.sh/do-not-disrupt: \"false\"}");
    return arena_printf(kept->arena, "it holds a pod of %s that is marked do-not-disrupt",
                        culprit_of(kept));
}

static const char *not_empty(const KarpenterNodeTopic *kept)
{
    try_field(kept, "consolidationPolicy", "WhenEmptyOrUnderutilized");
    return "it holds pods, and its NodePool's policy is WhenEmpty";
}

static const char *not_quiet(const KarpenterNodeTopic *kept)
{
    Seconds wait = kept->status.pool->consolidate_after;
    Seconds quiet = kept->scene->at - (kept->status.until - wait);
    try_field(kept, "consolidateAfter", duration_format(kept->arena, shorter_than(quiet - MINUTE)));
    try_field(kept, "consolidateAfter", "0s");
    return arena_printf(kept->arena, "its pods last changed %s ago, and consolidateAfter is %s",
                        format_time_span(kept->arena, (double)quiet),
                        duration_format(kept->arena, wait));
}

static const char *held_by_pod_budget(const KarpenterNodeTopic *kept)
{
    const ClusterSpec *spec = kept->cluster->spec;
    return arena_printf(
        kept->arena, "it holds a pod of %s, whose PodDisruptionBudget %s has no disruption left",
        culprit_of(kept), spec->budgets[spec->kinds[kept->status.culprit].budget].name);
}

static const char *held_by_node_budget(const KarpenterNodeTopic *kept)
{
    try_field(kept, "budgets", "[{nodes: 50%}]");
    return arena_printf(
        kept->arena, "its NodePool's budgets allow no more disruptions, with %s leaving",
        format_count(kept->arena, kept->cluster->pools[kept->node->pool].cordoned, "node"));
}

static const char *no_place(const KarpenterNodeTopic *kept)
{
    return arena_printf(kept->arena, "a pod of %s would fit on no other node, old or new",
                        culprit_of(kept));
}

static const char *stays_spot(const KarpenterNodeTopic *kept)
{
    const ClusterSpec *cluster = kept->cluster->spec;
    const KarpenterSpec *spec =
        cluster->autoscalers[cluster->pools[kept->node->pool].autoscaler].settings;
    if (spec->spot_to_spot)
        return "it is spot, and fewer than 15 cheaper types would hold its pods";
    topic_try(kept->scene, kept->topic, "gate", NO_WORKLOAD,
              "cluster.karpenter.feature-gates=SpotToSpotConsolidation=true");
    return "it is spot, which is not swapped for other spot without SpotToSpotConsolidation";
}

static const char *saves_too_little(const KarpenterNodeTopic *kept)
{
    try_field(kept, "consolidationPolicy", "WhenEmptyOrUnderutilized");
    return "moving its pods would save too little for the policy Balanced";
}

static const char *awaits_turn(const KarpenterNodeTopic *kept)
{
    return kept->status.until == NEVER
               ? "consolidation has yet to come to it"
               : "it is chosen to go, and Karpenter waits 15 s to check that again";
}

static const char *leaving(const KarpenterNodeTopic *kept)
{
    NodeId id = kept->status.replacement;
    if (kept->status.culprit != NO_KIND)
        topic_step(kept->scene, kept->topic, "drain", "waits until a pod of %s may be evicted",
                   culprit_of(kept));
    else if (id != NO_NODE)
        topic_step(kept->scene, kept->topic, "drain", "waits for the replacement %s, %s",
                   node_name(kept->arena, kept->cluster, id),
                   shape_describe(kept->arena, kept->cluster->spec,
                                  cluster_node(kept->cluster, id)->shape));
    return KARPENTER_CAUSES[kept->status.cause];
}

static const struct {
    const char *(*write)(const KarpenterNodeTopic *kept);
    const char *clause; /* where there is nothing to work out */
    Interest interest;
} REASONS[KEPT_END] = {
    [STAY_ON_ORDER] = {NULL, "it has not joined yet", INTEREST_USUAL},
    [STAY_NOT_JUDGED] = {NULL, "Karpenter has not come to it yet", INTEREST_LOW},
    [STAY_FIXED_POOL] = {NULL, "its pool is not autoscaled", INTEREST_LOW},
    [STAY_BEING_DELETED] = {leaving, NULL, INTEREST_HELD},
    [KEPT_CONSOLIDATION_OFF] = {consolidation_off, NULL, INTEREST_USUAL},
    [KEPT_DO_NOT_DISRUPT] = {protected, NULL, INTEREST_HELD},
    [KEPT_NOT_EMPTY] = {not_empty, NULL, INTEREST_USUAL},
    [KEPT_NOMINATED] = {NULL, "Karpenter has just counted on it for pods that need a node",
                        INTEREST_LOW},
    [KEPT_NOT_QUIET] = {not_quiet, NULL, INTEREST_HELD},
    [KEPT_BY_POD_BUDGET] = {held_by_pod_budget, NULL, INTEREST_HELD},
    [KEPT_BY_NODE_BUDGET] = {held_by_node_budget, NULL, INTEREST_HELD},
    [KEPT_NO_PLACE] = {no_place, NULL, INTEREST_USUAL},
    [KEPT_NODE_IN_FLIGHT] =
        {NULL,
         "a pod of it would move to a node that has not joined yet, and Karpenter waits for that",
         INTEREST_USUAL},
    [KEPT_NOTHING_CHEAPER] = {NULL,
                              "its pods fit neither on the other nodes nor on one cheaper node",
                              INTEREST_LOW},
    [KEPT_SPOT] = {stays_spot, NULL, INTEREST_USUAL},
    [KEPT_SMALL_SAVING] = {saves_too_little, NULL, INTEREST_USUAL},
    [KEPT_AWAITING_TURN] = {awaits_turn, NULL, INTEREST_USUAL},
};

static double share_requested(const Cluster *cluster, const ClusterNode *node, Resource resource)
{
    Resources room = shape_room(node_shape(cluster, node));
    return resources_share(&node->used, &room, resource);
}

static double utilization_of(const Cluster *cluster, const ClusterNode *node)
{
    return fmax(share_requested(cluster, node, RESOURCE_CPU),
                share_requested(cluster, node, RESOURCE_MEMORY));
}

static void add_steps(const KarpenterNodeTopic *kept, Count alike)
{
    const Scene *scene = kept->scene;
    Arena *arena = kept->arena;
    const Cluster *cluster = kept->cluster;
    const ClusterNode *node = kept->node;
    const NodeChange *launch = &kept->status.launch;
    double price = node_shape(cluster, node)->price, pods = (double)node->used.of[RESOURCE_PODS];
    Count pool_nodes = pool_target(&cluster->pools[node->pool]);
    topic_step(scene, kept->topic, "node",
               "%s, at %s an hour; holds %s, which request %s of its cpu and %s of its memory",
               shape_describe(arena, cluster->spec, node->shape), format_number(arena, price),
               format_count(arena, pods, "pod"),
               format_percent(arena, share_requested(cluster, node, RESOURCE_CPU)),
               format_percent(arena, share_requested(cluster, node, RESOURCE_MEMORY)));
    if (launch->kind == NODES_ORDERED)
        topic_step(scene, kept->topic, "launched", "at %s %s: %s, the largest of %s",
                   scene_when(scene, launch->moment), KARPENTER_CAUSES[launch->cause],
                   format_count(arena, launch->pods, "pod"),
                   cluster->spec->kinds[launch->pod_kind].name);
    else
        topic_step(scene, kept->topic, "launched", "before the start");
    topic_step(scene, kept->topic, "pool", "%s%s", format_count(arena, pool_nodes, "node"),
               alike > 1 ? arena_printf(arena, "; %d of them for this reason", alike) : "");
    topic_fact(scene, kept->topic, "utilization", utilization_of(cluster, node));
    topic_fact(scene, kept->topic, "price", price);
    topic_fact(scene, kept->topic, "pods", pods);
    topic_fact(scene, kept->topic, "alike", alike);
    topic_fact(scene, kept->topic, "pool_nodes", pool_nodes);
}

static Topic topic_of_node(const Scene *scene, const NodeAutoscalers *autoscalers, NodeId id,
                           Count alike)
{
    const Cluster *cluster = autoscalers->cluster;
    const ClusterNode *node = cluster_node(cluster, id);
    const char *name = node_name(scene->arena, cluster, id);
    Topic topic = {
        .kind = TOPIC_NODE,
        .subject = name,
        .at = scene->at,
        .reason = stay_reason_text(&KARPENTER, node->reason)->name,
        .interest = REASONS[node->reason].interest,
        .direction = DOWNWARD,
        .gauge = {read_pool_price, word_pool_price, cluster->spec->pools[node->pool].name,
                  node->pool},
        .awaited = gauge_of_presence(name, node),
    };
    KarpenterNodeTopic kept = {
        scene,
        scene->arena,
        cluster,
        node,
        karpenter_node_status(node_autoscalers_find(autoscalers, &KARPENTER), id),
        &topic};
    add_steps(&kept, alike);
    const char *clause = REASONS[node->reason].clause;
    const char *verb = node->phase == NODE_CORDONED   ? "is leaving"
                       : node->phase == NODE_ON_ORDER ? "is starting"
                                                      : "stays";
    topic.answer = arena_printf(scene->arena, "The node %s %s: %s.", name, verb,
                                clause ? clause : REASONS[node->reason].write(&kept));
    return topic;
}

void topics_of_nodepools(const Scene *scene, const Run *run, const char *about, Topics *topics)
{
    const Cluster *cluster = run_cluster(run);
    for (size_t pool = 0; cluster && pool < cluster->spec->pool_count; pool++) {
        const NodeIds *nodes = &cluster->pools[pool].nodes;
        bool is_wanted = !about || text_equal(about, cluster->spec->pools[pool].name);
        NodeId emptiest[KEPT_END];
        Count alike[KEPT_END] = {0};
        for (size_t i = 0; cluster_nodepool(cluster->spec, pool) && i < nodes->count; i++) {
            NodeId id = nodes->items[i];
            const ClusterNode *node = cluster_node(cluster, id);
            if (!is_wanted && !text_equal(about, node_name(scene->arena, cluster, id)))
                continue;
            if (alike[node->reason]++ == 0 ||
                utilization_of(cluster, node) <
                    utilization_of(cluster, cluster_node(cluster, emptiest[node->reason])))
                emptiest[node->reason] = id;
        }
        for (StayReason reason = 0; reason < KEPT_END; reason++)
            if (alike[reason] > 0)
                LIST_ADD(scene->arena, *topics,
                         topic_of_node(scene, run_node_autoscalers(run), emptiest[reason],
                                       alike[reason]));
    }
}
