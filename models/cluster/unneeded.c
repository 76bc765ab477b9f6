/* The search for unneeded nodes: those that are little used and whose pods would fit elsewhere.
 *
 * Drains are tried one after another in the scratch cluster, and the moves of each one that works
 * stand, so that two nodes never count on the same room or on each other. */
#include "models/cluster/loop.h"

enum { EMPTY, UNNEEDED_BEFORE, OTHER };

Resource node_utilization(const PoolSpec *pool, Resources load, double *utilization)
{
    Resources whole = pool->allocatable;
    if (pool->options.ignore_daemonsets)
        whole = pool_room(pool);
    else
        resources_add(&load, &pool->daemons, 1);
    if (pool->allocatable.of[RESOURCE_GPU] > 0) {
        *utilization = resources_share(&load, &whole, RESOURCE_GPU);
        return RESOURCE_GPU;
    }
    double cpu = resources_share(&load, &whole, RESOURCE_CPU);
    double memory = resources_share(&load, &whole, RESOURCE_MEMORY);
    *utilization = GREATER(cpu, memory);
    return cpu >= memory ? RESOURCE_CPU : RESOURCE_MEMORY;
}

double pool_threshold(const PoolSpec *pool)
{
    return pool->allocatable.of[RESOURCE_GPU] > 0 ? pool->options.gpu_utilization_threshold
                                                  : pool->options.utilization_threshold;
}

/* Why none of the pool's nodes is a candidate; or STAY_NOT_JUDGED. */
static StayReason judge_pool(Cluster *cluster, const NodePool *pool)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    if (!pool->bounds.autoscaled)
        return STAY_FIXED_POOL;
    if (!flags->scale_down_enabled || pool->spec->scale_down_disabled)
        return STAY_SCALE_DOWN_DISABLED;
    if (pool_target(pool) <= pool->bounds.min)
        return STAY_POOL_AT_MINIMUM;
    if (flags->delays_are_local && cluster_awaits(cluster, cool_down_end(cluster, pool)))
        return STAY_COOL_DOWN;
    return STAY_NOT_JUDGED;
}

/* The node loses its timer. */
static void keep(Cluster *cluster, ClusterNode *node, StayReason reason)
{
    node_set_reason(cluster, node, reason);
    if (node->verdict.unneeded_since == NEVER)
        return;
    node->verdict.unneeded_since = NEVER;
    cluster->changed = true;
}

static StayReason failure_reason(Blocker blocker)
{
    if (blocker == BLOCKER_NONE)
        return STAY_NO_PLACE;
    return blocker == BLOCKER_BUDGET ? STAY_BLOCKED_BY_BUDGET : STAY_BLOCKED_BY_POD;
}

static void judge_eligibility(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    const NodePool *pool = &cluster->pools[node->pool];
    NodeVerdict *verdict = &node->verdict;
    Resources load = scratch_load(cluster, node);
    node_utilization(pool->spec, load, &verdict->utilization);
    double threshold = pool_threshold(pool->spec);
    bool well_used = cluster->rules.threshold_is_low ? verdict->utilization > threshold
                                                     : verdict->utilization >= threshold;
    StayReason reason = pool->hindrance;
    if (reason == STAY_NOT_JUDGED && well_used)
        reason = STAY_WELL_USED;
    cluster->settled.items[id] = reason != STAY_NOT_JUDGED && node->last_guest < 0;
    if (reason == STAY_NOT_JUDGED && cluster_awaits(cluster, verdict->recheck_at))
        reason = failure_reason(verdict->blocker);
    if (reason != STAY_NOT_JUDGED) {
        keep(cluster, node, reason);
        return;
    }
    int rank = verdict->unneeded_since != NEVER ? UNNEEDED_BEFORE : OTHER;
    VECTOR_ADD(cluster->loop->eligible[load.of[RESOURCE_PODS] == 0 ? EMPTY : rank], id);
}

/* Lists in Loop.movers the node's own pods and those that this loop has put on it. */
static void list_movers(Cluster *cluster, const ClusterNode *node)
{
    Loop *loop = cluster->loop;
    loop->movers.count = 0;
    for (size_t i = 0; i < node->residents.count; i++)
        if (!cluster_is_expendable(cluster,
                                   cluster_group(cluster, node->residents.items[i].group)->spec))
            VECTOR_ADD(loop->movers, node->residents.items[i]);
    const Guest *guests = loop->guests.items;
    for (int32_t at = node->last_guest; at >= 0; at = guests[at].previous)
        VECTOR_ADD(loop->movers, (Resident){guests[at].group, guests[at].count});
}

static Count *disruptions_left(Cluster *cluster, size_t budget)
{
    BudgetState *state = &cluster->budgets[budget];
    if (state->loop != cluster->loops) {
        Count surplus = budget_surplus(cluster, budget);
        state->left = GREATER(surplus, 0);
        state->loop = cluster->loops;
    }
    return &state->left;
}

static bool is_blocked(Cluster *cluster, NodeId id, NodeVerdict *verdict)
{
    for (size_t i = 0; i < cluster->loop->movers.count; i++) {
        verdict->group = cluster->loop->movers.items[i].group;
        const PodKind *kind = cluster_group(cluster, verdict->group)->spec;
        verdict->blocker = drain_blocker(cluster, verdict->group, id);
        if (!verdict->blocker && drain_heeds_budget(kind) &&
            *disruptions_left(cluster, kind->budget) < 1)
            verdict->blocker = BLOCKER_BUDGET;
        if (verdict->blocker)
            return true;
    }
    return false;
}

static bool move_pods(Cluster *cluster, ClusterNode *node)
{
    Loop *loop = cluster->loop;
    /* Anti-affinity is not in the index, so without this each trial would walk every node. */
    for (size_t i = 0; i < loop->movers.count; i++)
        if (cluster_group(cluster, loop->movers.items[i].group)->spec->repelled_count > 0)
            scratch_survey(cluster, loop->movers.items[i].group);

    size_t guests = loop->guests.count;
    scratch_close(cluster, node);
    for (size_t i = 0; i < loop->movers.count; i++) {
        const Resident *movers = &loop->movers.items[i];
        if (scratch_place(cluster, movers->group, movers->count) > 0) {
            node->verdict.group = movers->group;
            scratch_undo(cluster, guests);
            scratch_open(cluster, node);
            return false;
        }
    }
    return true;
}

/* One disruption left lets a whole node through. True when that overdraws a budget. */
static bool spend_budgets(Cluster *cluster)
{
    bool overdrawn = false;
    for (size_t i = 0; i < cluster->loop->movers.count; i++) {
        const Resident *movers = &cluster->loop->movers.items[i];
        size_t budget = cluster_group(cluster, movers->group)->spec->budget;
        if (budget == NO_BUDGET)
            continue;
        Count *left = disruptions_left(cluster, budget);
        *left -= movers->count;
        overdrawn |= *left < 0;
    }
    return overdrawn;
}

static void try_drain(Cluster *cluster, NodeId id)
{
    ClusterNode *node = cluster_node(cluster, id);
    NodeVerdict *verdict = &node->verdict;
    list_movers(cluster, node);
    if (is_blocked(cluster, id, verdict) || !move_pods(cluster, node)) {
        verdict->recheck_at = cluster->now + cluster->spec->flags.recheck_timeout;
        cluster_awaits(cluster, GREATER(verdict->recheck_at, cluster->now + 1));
        keep(cluster, node, failure_reason(verdict->blocker));
        return;
    }
    node->needs_drain = cluster->loop->movers.count > 0;
    bool risky = spend_budgets(cluster);
    VECTOR_ADD(cluster->loop->unneeded, (Unneeded){id, risky});
    if (verdict->unneeded_since == NEVER) {
        verdict->unneeded_since = cluster->now;
        cluster->changed = true;
    }
}

/* No more nodes are sought than could be deleted by the time that their timers end. */
static size_t search_limit(const Cluster *cluster)
{
    const ClusterFlags *flags = &cluster->spec->flags;
    int64_t parallel = flags->max_deletions;
    int64_t loops = GREATER(flags->pool.unneeded_time / flags->scan_interval, 1);
    return (size_t)LESSER(cluster->unneeded_count + 2 * parallel, parallel * loops + parallel);
}

static void list_eligible(Cluster *cluster)
{
    for (size_t rank = 0; rank < LENGTH(cluster->loop->eligible); rank++)
        cluster->loop->eligible[rank].count = 0;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        NodePool *pool = &cluster->pools[i];
        StayReason hindrance = judge_pool(cluster, pool);
        for (size_t slot = 0; hindrance != pool->hindrance && slot < pool->nodes.count; slot++)
            cluster->settled.items[pool->nodes.items[slot]] = false;
        pool->hindrance = hindrance;
    }
    for (size_t i = 0; i < cluster->loop->guests.count; i++)
        cluster->settled.items[cluster->loop->guests.items[i].node] = false;
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        NodeId id = cluster->by_age.items[i];
        if (!cluster->settled.items[id] && cluster_node(cluster, id)->phase == NODE_READY)
            judge_eligibility(cluster, id);
    }
}

void unneeded_find(Cluster *cluster)
{
    Loop *loop = cluster->loop;
    list_eligible(cluster);
    scratch_prepare(cluster);
    size_t limit = search_limit(cluster);
    for (size_t rank = 0; rank < LENGTH(loop->eligible); rank++) {
        for (size_t i = 0; i < loop->eligible[rank].count; i++) {
            NodeId id = loop->eligible[rank].items[i];
            if (loop->unneeded.count < limit)
                try_drain(cluster, id);
            else
                keep(cluster, cluster_node(cluster, id), STAY_NOT_JUDGED);
        }
    }
    cluster->changed |= cluster->unneeded_count != (Count)loop->unneeded.count;
    cluster->unneeded_count = (Count)loop->unneeded.count;
}
