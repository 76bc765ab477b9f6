#include "models/karpenter/candidates.h"

#include "models/cluster/eviction.h"
#include "models/cluster/nodes.h"

#include <stdlib.h>

void candidates_open(CandidateList *candidates, Karpenter *karpenter)
{
    Market *market = &karpenter->market;
    const KarpenterSpec *spec = karpenter->spec;
    *candidates = (CandidateList){
        .karpenter = karpenter,
        .allowance = market_alloc(market, spec->pool_count, sizeof(Count)),
        .windows = market_alloc(market, spec->pool_count, sizeof(BudgetWindow *)),
    };
    for (size_t i = 0; i < spec->pool_count; i++)
        candidates->windows[i] =
            market_alloc(market, spec->pools[i].budget_count, sizeof(BudgetWindow));
}

void candidates_close(CandidateList *candidates)
{
    free(candidates->list.items);
    free(candidates->spare.items);
}

void node_keep(Karpenter *karpenter, NodeId id, StayReason reason, size_t culprit, Seconds until)
{
    KarpenterNode *state = state_of(karpenter, id);
    node_set_reason(karpenter->cluster, cluster_node(karpenter->cluster, id), reason);
    state->culprit = culprit;
    state->until = until;
}

/* One disruption left in a PodDisruptionBudget lets any number of pods through. */
static bool lacks_disruptions(Karpenter *karpenter, const PodGroup *group)
{
    Cluster *cluster = karpenter->cluster;
    size_t budget = group->spec->budget;
    if (budget == NO_BUDGET || karpenter->spec->kinds[group->kind].tolerates_drain ||
        budget_surplus(cluster, budget) > 0)
        return false;
    karpenter_awaits(karpenter, cluster->budgets[budget].valid_until);
    return true;
}

/* Few groups block at any time, so it is quicker to go from them to their nodes. */
static void find_blocks(Karpenter *karpenter)
{
    const Cluster *cluster = karpenter->cluster;
    karpenter->blocks_found_in = karpenter->epoch;
    for (size_t index = 0; index < cluster->groups.count; index++) {
        const PodGroup *group = cluster_group(cluster, index);
        bool by_budget = group->bound > 0 && lacks_disruptions(karpenter, group);
        if (!by_budget && karpenter->spec->kinds[group->kind].protected_for == 0)
            continue;
        for (size_t i = 0; i < group->bound; i++) {
            KarpenterNode *state = state_of(karpenter, group->pods.items[i].node);
            Seconds until = pod_protected_until(karpenter, group, &group->pods.items[i]);
            bool is_protected = karpenter_awaits(karpenter, until);
            bool is_first = state->blocked_in != karpenter->epoch;
            if (is_protected ? !is_first && until <= state->protected_until
                             : !is_first || !by_budget)
                continue;
            state->blocked_in = karpenter->epoch;
            state->blocker = group->kind;
            state->protected_until = is_protected ? until : LONG_AGO;
        }
    }
}

/* The most lasting cause comes first, as that is the one to tell of. */
static bool may_be_disrupted(Karpenter *karpenter, NodeId id)
{
    const KarpenterNode *state = state_of(karpenter, id);
    const KarpenterPool *pool = pool_of(karpenter, id);
    Seconds quiet_at = node_quiet_at(karpenter, id);
    if (karpenter->blocks_found_in != karpenter->epoch)
        find_blocks(karpenter);
    bool is_blocked = state->blocked_in == karpenter->epoch;
    if (pool->consolidate_after == NEVER)
        node_keep(karpenter, id, KEPT_CONSOLIDATION_OFF, NO_KIND, NEVER);
    else if (pool->do_not_disrupt)
        node_keep(karpenter, id, KEPT_DO_NOT_DISRUPT, NO_KIND, NEVER);
    else if (pool->policy == POLICY_WHEN_EMPTY && !state->is_empty)
        node_keep(karpenter, id, KEPT_NOT_EMPTY, NO_KIND, NEVER);
    else if (is_blocked && state->protected_until != LONG_AGO)
        node_keep(karpenter, id, KEPT_DO_NOT_DISRUPT, state->blocker, state->protected_until);
    else if (is_blocked)
        node_keep(karpenter, id, KEPT_BY_POD_BUDGET, state->blocker, NEVER);
    else if (karpenter_awaits(karpenter, quiet_at))
        node_keep(karpenter, id, KEPT_NOT_QUIET, NO_KIND, quiet_at);
    else if (karpenter_awaits(karpenter, state->nominated_until))
        node_keep(karpenter, id, KEPT_NOMINATED, NO_KIND, state->nominated_until);
    else
        return true;
    return false;
}

bool is_candidate(Karpenter *karpenter, NodeId id, DisruptionReason reason)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    const KarpenterNode *state = state_of(karpenter, id);
    if (node->phase != NODE_READY || (reason == REASON_EMPTY && !state->is_empty) ||
        !may_be_disrupted(karpenter, id))
        return false;
    if (node->reason < KEPT_BY_NODE_BUDGET)
        node_keep(karpenter, id, KEPT_AWAITING_TURN, NO_KIND, NEVER);
    if (reason == REASON_EMPTY)
        return true;
    return pool_of(karpenter, id)->policy != POLICY_WHEN_EMPTY &&
           (karpenter->spec->release < 14 || !state->is_empty);
}

/* How much a node's rank falls each second. */
static double decay_of(const Karpenter *karpenter, NodeId id)
{
    Seconds lifetime = pool_of(karpenter, id)->expire_after;
    if (karpenter->spec->release >= 14 || lifetime == NEVER)
        return 0;
    return state_of(karpenter, id)->pods_cost / (double)lifetime;
}

/* Release 1.13 takes the node with the fewest pods and the least life left, and 1.14 the one that
 * costs most for each pod. */
static double rank_of(const Karpenter *karpenter, NodeId id)
{
    const ClusterNode *node = cluster_node(karpenter->cluster, id);
    double cost = state_of(karpenter, id)->pods_cost;
    Seconds lifetime = pool_of(karpenter, id)->expire_after;
    if (karpenter->spec->release >= 14)
        return -shape_of(karpenter, id)->price / (1 + cost);
    if (lifetime == NEVER)
        return cost;
    Seconds left = node->ordered_at + lifetime - karpenter->cluster->now;
    return cost * (double)GREATER(left, 0) / (double)lifetime;
}

void candidates_find(CandidateList *candidates, DisruptionReason reason)
{
    Karpenter *karpenter = candidates->karpenter;
    const NodeIds *nodes = &karpenter->cluster->by_age;
    candidates->list.count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        NodeId id = nodes->items[i];
        const KarpenterNode *state = state_of(karpenter, id);
        if (state->pool != NO_POOL && (reason != REASON_EMPTY || state->is_empty) &&
            is_candidate(karpenter, id, reason))
            VECTOR_ADD(candidates->list, (RankedNode){0, {id, state->serial}});
    }
}

static void merge(const RankedNode *from, RankedNode *to, size_t middle, size_t end)
{
    for (size_t left = 0, right = middle, at = 0; at < end; at++)
        to[at] = right == end || (left < middle && from[left].rank <= from[right].rank)
                     ? from[left++]
                     : from[right++];
}

/* A merge sort leaves equals oldest first. With qsort, sorting took a tenth of a large run. */
void candidates_sort(CandidateList *candidates)
{
    size_t count = candidates->list.count;
    VECTOR_RESIZE(candidates->spare, count);
    RankedNode *from = candidates->list.items, *to = candidates->spare.items;
    for (size_t i = 0; i < count; i++)
        from[i].rank = rank_of(candidates->karpenter, from[i].node.id);
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t at = 0; at < count; at += 2 * width)
            merge(from + at, to + at, LESSER(width, count - at), LESSER(2 * width, count - at));
        RankedNode *merged = to;
        to = from;
        from = merged;
    }
    if (from != candidates->list.items)
        memcpy(to, from, count * sizeof *to);
}

/* Ranks fall in straight lines, and the first two to cross are neighbours. */
Seconds candidates_reordered_at(const CandidateList *candidates)
{
    const Karpenter *karpenter = candidates->karpenter;
    const RankedNode *list = candidates->list.items;
    double soonest = (double)CRON_HORIZON;
    for (size_t i = 1; i < candidates->list.count; i++) {
        double gain =
            decay_of(karpenter, list[i].node.id) - decay_of(karpenter, list[i - 1].node.id);
        if (gain > 0)
            soonest = LESSER(soonest, (list[i].rank - list[i - 1].rank) / gain);
    }
    return karpenter->cluster->now + (Seconds)soonest;
}

static bool is_in_force(Karpenter *karpenter, const DisruptionBudget *budget, BudgetWindow *window)
{
    Seconds now = karpenter->cluster->now, start = karpenter->spec->unix_start;
    if (!budget->schedule)
        return true;
    if (now >= window->until) {
        Seconds from = start + now - budget->duration + 1;
        Seconds firing =
            cron_next_firing(budget->schedule, from, start + now + CRON_HORIZON) - start;
        *window = (BudgetWindow){firing <= now, firing <= now ? firing + budget->duration : firing};
    }
    karpenter_awaits(karpenter, window->until);
    return window->in_force;
}

void candidates_allow(CandidateList *candidates, DisruptionReason reason)
{
    Karpenter *karpenter = candidates->karpenter;
    for (size_t i = 0; i < karpenter->spec->pool_count; i++) {
        const KarpenterPool *spec = &karpenter->spec->pools[i];
        const PoolState *pool = &karpenter->cluster->pools[spec->pool];
        Count allowed = INT32_MAX;
        for (size_t at = 0; at < spec->budget_count; at++) {
            const DisruptionBudget *budget = &spec->budgets[at];
            Count nodes =
                budget->percent ? (budget->nodes * pool->ready + 99) / 100 : budget->nodes;
            if (budget->applies_to[reason] &&
                is_in_force(karpenter, budget, &candidates->windows[i][at]))
                allowed = LESSER(allowed, nodes);
        }
        candidates->allowance[i] = GREATER(allowed - pool->cordoned, 0);
    }
}
