#include "models/cluster/preemption.h"

#include "models/cluster/pods.h"
#include "models/cluster/scoring.h"

/* The scheduler compares no more nodes than this, unless a tenth of the cluster is more. */
enum { LEAST_CANDIDATES = 100 };

typedef struct {
    Count highest_priority, victims;
} PreemptionCost;

static bool is_cheaper(PreemptionCost a, PreemptionCost b)
{
    if (a.highest_priority != b.highest_priority)
        return a.highest_priority < b.highest_priority;
    return a.victims < b.victims;
}

/* Pods are taken lowest priority first, then in the order of their groups. */
static bool goes_before(const Cluster *cluster, size_t a, size_t b)
{
    Count first = cluster_group(cluster, a)->spec->priority;
    Count second = cluster_group(cluster, b)->spec->priority;
    return first != second ? first < second : a < b;
}

/* The node's next victims after those of the group `after` (SIZE_MAX to begin); or null. */
static const Resident *next_victims(const Cluster *cluster, const ClusterNode *node,
                                    const PodKind *kind, size_t after)
{
    const Resident *next = NULL;
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        if (cluster_group(cluster, resident->group)->spec->priority < kind->priority &&
            resident->count > resident->terminating &&
            (after == SIZE_MAX || goes_before(cluster, after, resident->group)) &&
            (!next || goes_before(cluster, resident->group, next->group)))
            next = resident;
    }
    return next;
}

/* Whether removing such a pod brings `need` any nearer to fitting. */
static bool relieves(const PodKind *victim, const Resources *need, const Resources *room)
{
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (need->of[i] > room->of[i] && victim->requests.of[i] > 0)
            return true;
    return false;
}

static Count count_conflicts(const Cluster *cluster, const ClusterNode *node, const PodKind *kind)
{
    Count count = 0;
    for (size_t i = 0; kind->repelled.count > 0 && i < node->residents.count; i++)
        if (kinds_include(kind->repelled,
                          cluster_group(cluster, node->residents.items[i].group)->kind))
            count += node->residents.items[i].count;
    return count;
}

/* Works out who must leave the node and, if `for_real`, removes them. False when that would not
 * be enough. */
static bool clear_room(Cluster *cluster, NodeId id, const PodKind *kind, bool for_real,
                       PreemptionCost *cost)
{
    const ClusterNode *node = cluster_node(cluster, id);
    Resources room = resources_less(shape_room(node_shape(cluster, node)), &node->used);
    Count conflicts = count_conflicts(cluster, node, kind);
    *cost = (PreemptionCost){0};
    for (size_t last = SIZE_MAX; conflicts > 0 || !resources_fit(&kind->requests, &room);) {
        const Resident *victims = next_victims(cluster, node, kind, last);
        if (!victims)
            return false;
        last = victims->group;
        const PodGroup *group = cluster_group(cluster, last);
        bool repelled = kinds_include(kind->repelled, group->kind);
        for (Count left = victims->count - victims->terminating;
             left > 0 && (repelled || relieves(group->spec, &kind->requests, &room)); left--) {
            resources_add(&room, &group->spec->requests, 1);
            conflicts -= repelled;
            *cost = (PreemptionCost){group->spec->priority, cost->victims + 1};
            if (for_real)
                pod_displace(cluster, last, pod_on_node(group, id, SIZE_MAX), PODS_PREEMPTED, 0);
        }
    }
    return true;
}

NodeId preempt_for(Cluster *cluster, size_t group)
{
    const PodKind *kind = cluster_group(cluster, group)->spec;
    if (kind->never_preempts || kind->priority <= cluster->lowest_priority)
        return NO_NODE;
    NodeId best = NO_NODE;
    PreemptionCost least = {INT32_MAX, INT32_MAX}, cost;
    const PreemptionCost cheapest = {cluster->lowest_priority, 1};
    size_t count = cluster->by_age.count, wanted = GREATER(count / 10, LEAST_CANDIDATES);
    size_t start = count > LEAST_CANDIDATES ? cluster->scheduler->preempt_from : 0, seen = 0;
    for (; seen < count && wanted > 0 && is_cheaper(cheapest, least); seen++) {
        NodeId id = cluster->by_age.items[(start + seen) % count];
        const ClusterNode *node = cluster_node(cluster, id);
        if (node->phase != NODE_READY || node->preemptible == 0 ||
            kind->access[node->shape].admission != ADMITTED ||
            (kind->has_hard_spread &&
             !spread_admits(&cluster->scheduler->spread, node_site(cluster, id))) ||
            !clear_room(cluster, id, kind, false, &cost))
            continue;
        wanted--;
        if (is_cheaper(cost, least)) {
            least = cost;
            best = id;
        }
    }
    cluster->scheduler->preempt_from = start + seen;
    if (best != NO_NODE)
        clear_room(cluster, best, kind, true, &cost);
    return best;
}
