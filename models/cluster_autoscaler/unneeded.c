/* The search for unneeded nodes: those that are little used and whose pods would fit elsewhere.
 *
 * Drains are tried one after another in the snapshot, and the moves of each one that works
 * stand, so that two nodes never count on the same room or on each other. */
#include "models/cluster_autoscaler/loop.h"

#include "models/cluster/eviction.h"

enum { EMPTY, UNNEEDED_BEFORE, OTHER };

/* A hint is the node that a pod was given in the last loop, which the real autoscaler tries first.
 * That saves most of the searching in a large cluster. In a small one plain first fit is as quick,
 * and gives the recorded results too. */
enum { MOST_NODES_WITHOUT_HINTS = 100 };

Resource node_utilization(const ClusterAutoscaler *ca, size_t pool, Resources load,
                          double *utilization)
{
    const NodeShape *shape = pool_shape(ca, pool);
    Resources whole = shape->allocatable;
    if (pool_options(ca, pool)->ignore_daemonsets)
        whole = shape_room(shape);
    else
        resources_add(&load, &shape->daemons, 1);
    if (shape->allocatable.of[RESOURCE_GPU] > 0) {
        *utilization = resources_share(&load, &whole, RESOURCE_GPU);
        return RESOURCE_GPU;
    }
    double cpu = resources_share(&load, &whole, RESOURCE_CPU);
    double memory = resources_share(&load, &whole, RESOURCE_MEMORY);
    *utilization = GREATER(cpu, memory);
    return cpu >= memory ? RESOURCE_CPU : RESOURCE_MEMORY;
}

double pool_threshold(const ClusterAutoscaler *ca, size_t pool)
{
    bool has_gpus = pool_shape(ca, pool)->allocatable.of[RESOURCE_GPU] > 0;
    const PoolOptions *options = pool_options(ca, pool);
    return has_gpus ? options->gpu_utilization_threshold : options->utilization_threshold;
}

/* Why none of the pool's nodes is a candidate; or STAY_NOT_JUDGED. */
static StayReason judge_pool(ClusterAutoscaler *ca, size_t index)
{
    const PoolState *pool = &ca->cluster->pools[index];
    const CaFlags *flags = ca->flags;
    if (!pool->bounds.autoscaled)
        return STAY_FIXED_POOL;
    if (!flags->scale_down_enabled || ca->spec->pools[index].scale_down_disabled)
        return STAY_SCALE_DOWN_DISABLED;
    if (pool_target(pool) <= pool->bounds.min)
        return STAY_POOL_AT_MINIMUM;
    if (flags->delays_are_local && awaits(ca, cool_down_end(ca, index)))
        return STAY_COOL_DOWN;
    return STAY_NOT_JUDGED;
}

/* The node loses its timer. */
static void keep(ClusterAutoscaler *ca, ClusterNode *node, StayReason reason)
{
    node_set_reason(ca->cluster, node, reason);
    if (ca_node(ca, node)->unneeded_since == NEVER)
        return;
    ca_node(ca, node)->unneeded_since = NEVER;
    ca->changed = true;
}

static StayReason failure_reason(Blocker blocker)
{
    if (blocker == BLOCKER_NONE)
        return STAY_NO_PLACE;
    return blocker == BLOCKER_BUDGET ? STAY_BLOCKED_BY_BUDGET : STAY_BLOCKED_BY_POD;
}

static void judge_eligibility(ClusterAutoscaler *ca, NodeId id)
{
    ClusterNode *node = cluster_node(ca->cluster, id);
    CaNode *own = ca_node(ca, node);
    Resources load = snapshot_load(ca, node);
    node_utilization(ca, node->pool, load, &own->utilization);
    double threshold = pool_threshold(ca, node->pool);
    bool well_used =
        ca->rules.threshold_is_low ? own->utilization > threshold : own->utilization >= threshold;
    StayReason reason = ca->pools[node->pool].kept_for;
    if (reason == STAY_NOT_JUDGED && well_used)
        reason = STAY_WELL_USED;
    ca->settled.items[id] = reason != STAY_NOT_JUDGED && ca_node(ca, node)->last_placement < 0;
    if (reason == STAY_NOT_JUDGED && awaits(ca, own->recheck_at))
        reason = failure_reason(own->blocker);
    if (reason != STAY_NOT_JUDGED) {
        keep(ca, node, reason);
        return;
    }
    int rank = own->unneeded_since != NEVER ? UNNEEDED_BEFORE : OTHER;
    VECTOR_ADD(ca->eligible[load.of[RESOURCE_PODS] == 0 ? EMPTY : rank], id);
}

/* Lists in ClusterAutoscaler.movers the node's own pods and those that this loop has put on it. */
static void list_movers(ClusterAutoscaler *ca, const ClusterNode *node)
{
    ca->movers.count = 0;
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *pods = &node->residents.items[i];
        if (!is_expendable(ca, cluster_group(ca->cluster, pods->group)->spec))
            VECTOR_ADD(ca->movers, (MovingPods){pods->group, pods->count, pods->count});
    }
    const Placement *placements = ca->placements.items;
    for (int32_t at = ca_node(ca, node)->last_placement; at >= 0; at = placements[at].previous)
        VECTOR_ADD(ca->movers,
                   (MovingPods){placements[at].group, placements[at].count, placements[at].count});
}

static Count *disruptions_left(ClusterAutoscaler *ca, size_t budget)
{
    CaBudget *state = &ca->budgets[budget];
    if (state->loop != ca->loops) {
        Count surplus = budget_surplus(ca->cluster, budget);
        awaits(ca, ca->cluster->budgets[budget].valid_until);
        state->left = GREATER(surplus, 0);
        state->loop = ca->loops;
    }
    return &state->left;
}

static bool is_blocked(ClusterAutoscaler *ca, NodeId id, CaNode *own)
{
    for (size_t i = 0; i < ca->movers.count; i++) {
        own->culprit = ca->movers.items[i].group;
        const PodGroup *group = cluster_group(ca->cluster, own->culprit);
        own->blocker = drain_blocker(ca, own->culprit, id);
        if (!own->blocker && drain_heeds_budget(ca, group) &&
            *disruptions_left(ca, group->spec->budget) < 1)
            own->blocker = BLOCKER_BUDGET;
        if (own->blocker)
            return true;
    }
    return false;
}

/* The pods mostly come in the same order as in the last loop, so each search for a hint's pods goes
 * on from where the last one ended. */
static void follow_hints(ClusterAutoscaler *ca, const CaNode *own)
{
    MovingPods *movers = ca->movers.items;
    size_t at = 0, count = ca->movers.count;
    for (size_t i = own->first_hint; i < own->hint_end; i++) {
        const Placement *hint = &ca->hints.items[i];
        size_t tried = 0;
        for (; tried < count && (movers[at].group != hint->group || movers[at].unplaced == 0);
             tried++)
            at = at + 1 < count ? at + 1 : 0;
        if (tried < count)
            movers[at].unplaced -= snapshot_place_again(ca, hint, movers[at].unplaced);
    }
}

static bool move_pods(ClusterAutoscaler *ca, ClusterNode *node)
{
    CaNode *own = ca_node(ca, node);
    bool has_hints =
        own->unneeded_since != NEVER && ca->cluster->ready_nodes > MOST_NODES_WITHOUT_HINTS;

    /* Anti-affinity is not in the index, so without this each trial would walk every node. */
    for (size_t i = 0; !has_hints && i < ca->movers.count; i++)
        if (cluster_group(ca->cluster, ca->movers.items[i].group)->spec->repelled.count > 0)
            snapshot_look_ahead(ca, ca->movers.items[i].group);

    SnapshotMark mark = snapshot_mark(ca);
    snapshot_set_drained(ca, node, true);
    if (has_hints)
        follow_hints(ca, own);
    for (size_t i = 0; i < ca->movers.count; i++) {
        const MovingPods *movers = &ca->movers.items[i];
        if (movers->unplaced > 0 && snapshot_place(ca, movers->group, movers->unplaced, node) > 0) {
            own->culprit = movers->group;
            snapshot_undo(ca, mark);
            snapshot_set_drained(ca, node, false);
            return false;
        }
    }
    own->first_hint = mark.placements;
    own->hint_end = ca->placements.count;
    return true;
}

/* One disruption left lets a whole node through. True when that overdraws a budget. */
static bool spend_budgets(ClusterAutoscaler *ca)
{
    bool overdrawn = false;
    for (size_t i = 0; i < ca->movers.count; i++) {
        const MovingPods *movers = &ca->movers.items[i];
        size_t budget = cluster_group(ca->cluster, movers->group)->spec->budget;
        if (budget == NO_BUDGET)
            continue;
        Count *left = disruptions_left(ca, budget);
        *left -= movers->count;
        overdrawn |= *left < 0;
    }
    return overdrawn;
}

static void try_drain(ClusterAutoscaler *ca, NodeId id)
{
    ClusterNode *node = cluster_node(ca->cluster, id);
    CaNode *own = ca_node(ca, node);
    list_movers(ca, node);
    if (is_blocked(ca, id, own) || !move_pods(ca, node)) {
        own->recheck_at = ca->cluster->now + ca->flags->recheck_timeout;
        awaits(ca, GREATER(own->recheck_at, ca->cluster->now + 1));
        keep(ca, node, failure_reason(own->blocker));
        return;
    }
    ca_node(ca, node)->needs_drain = ca->movers.count > 0;
    bool risky = spend_budgets(ca);
    VECTOR_ADD(ca->unneeded, (Unneeded){id, risky});
    if (own->unneeded_since == NEVER) {
        own->unneeded_since = ca->cluster->now;
        ca->changed = true;
    }
}

/* No more nodes are sought than could be deleted by the time that their timers end. */
static size_t search_limit(const ClusterAutoscaler *ca)
{
    const CaFlags *flags = ca->flags;
    int64_t parallel = flags->max_deletions;
    int64_t loops = GREATER(flags->pool.unneeded_time / flags->scan_interval, 1);
    return (size_t)LESSER(ca->unneeded_count + 2 * parallel, parallel * loops + parallel);
}

static void list_eligible(ClusterAutoscaler *ca)
{
    for (size_t rank = 0; rank < LENGTH(ca->eligible); rank++)
        ca->eligible[rank].count = 0;
    for (size_t i = 0; i < ca->cluster->spec->pool_count; i++) {
        const PoolState *pool = &ca->cluster->pools[i];
        StayReason kept_for = judge_pool(ca, i);
        for (size_t slot = 0; kept_for != ca->pools[i].kept_for && slot < pool->nodes.count; slot++)
            ca->settled.items[pool->nodes.items[slot]] = false;
        ca->pools[i].kept_for = kept_for;
    }
    for (size_t i = 0; i < ca->placements.count; i++)
        ca->settled.items[ca->placements.items[i].node] = false;
    for (size_t i = 0; i < ca->cluster->by_age.count; i++) {
        NodeId id = ca->cluster->by_age.items[i];
        const ClusterNode *node = cluster_node(ca->cluster, id);
        if (!ca->settled.items[id] && node->phase == NODE_READY && owns_pool(ca, node->pool))
            judge_eligibility(ca, id);
    }
}

void unneeded_find(ClusterAutoscaler *ca)
{
    snapshot_prepare(ca);
    list_eligible(ca);
    size_t limit = search_limit(ca);
    for (size_t rank = 0; rank < LENGTH(ca->eligible); rank++) {
        for (size_t i = 0; i < ca->eligible[rank].count; i++) {
            NodeId id = ca->eligible[rank].items[i];
            if (ca->unneeded.count < limit)
                try_drain(ca, id);
            else
                keep(ca, cluster_node(ca->cluster, id), STAY_NOT_JUDGED);
        }
    }
    ca->changed |= ca->unneeded_count != (Count)ca->unneeded.count;
    ca->unneeded_count = (Count)ca->unneeded.count;
}
