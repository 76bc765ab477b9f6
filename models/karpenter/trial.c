/* The largest pod goes first. It takes the first node with room, or else the claim with the fewest
 * pods that can still grow, or else a new claim. Price plays no part until the packing is done. */
#include "models/karpenter/trial.h"

#include <math.h>
#include <stdlib.h>

void trial_open(KarpenterTrial *trial, Karpenter *karpenter)
{
    Market *market = &karpenter->market;
    *trial = (KarpenterTrial){
        .karpenter = karpenter,
        .left = market_alloc(market, karpenter->spec->pool_count, sizeof(PoolUsage)),
        .moving = market_alloc(market, bits_words(market->cluster->kind_count), sizeof(Bits)),
        .scratch = market_new_set(market),
        .narrowed = market_new_set(market),
    };
    hosts_open(&trial->hosts, karpenter);
    shortcuts_open(&trial->shortcuts, &trial->hosts);
    placements_open(&trial->placements, karpenter);
}

void trial_close(KarpenterTrial *trial)
{
    void *arrays[] = {
        trial->claims.items, trial->allowed.items, trial->taken.items,       trial->groups.items,
        trial->pods.items,   trial->retries.items, trial->claim_order.items,
    };
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
    shortcuts_close(&trial->shortcuts);
    hosts_close(&trial->hosts);
    placements_close(&trial->placements);
}

/* From 1.14 on, consolidation moves no pod to a node whose consolidateAfter is still running. */
static bool is_settling(const KarpenterTrial *trial, const TrialPod *pod, const ClusterNode *node,
                        NodeId id)
{
    Karpenter *karpenter = trial->karpenter;
    return pod->origin == FROM_JUDGED_NODE && karpenter->spec->release >= 14 &&
           node->phase == NODE_READY && state_of(karpenter, id)->pool != NO_POOL &&
           pool_of(karpenter, id)->consolidate_after != NEVER &&
           karpenter_awaits(karpenter, node_quiet_at(karpenter, id));
}

static bool place_on_node(KarpenterTrial *trial, const TrialPod *pod, const Attempt *attempt)
{
    const Karpenter *karpenter = trial->karpenter;
    const PodGroup *group = cluster_group(karpenter->cluster, pod->group);
    bool may_skip = true;
    int32_t slot;
    for (size_t at = trial->first_host;
         (slot = hosts_with_room(&trial->hosts, group->kind, at)) != NO_HOST;
         at++, trial->first_host += may_skip) {
        Host *host = &trial->hosts.all.items[slot];
        if (!resources_fit(&group->spec->requests, &host->left) ||
            !bits_has(attempt->admitted, host->shape))
            continue;
        const ClusterNode *node = cluster_node(karpenter->cluster, host->node);
        if (!host_admits(&trial->placements, karpenter, pod->group, attempt, node,
                         host->last_placed))
            continue;
        if (is_settling(trial, pod, node, host->node) ||
            !domains_admit(&trial->placements, karpenter, pod->group, attempt, host->shape)) {
            may_skip = false;
            continue;
        }
        resources_add(&host->left, &group->spec->requests, -1);
        if (host->last_placed == NONE_PLACED)
            VECTOR_ADD(trial->taken, (size_t)slot);
        placements_add(&trial->placements, karpenter, pod->group, &host->last_placed, host->shape,
                       NULL);
        if (node->phase == NODE_ON_ORDER && pod->origin == FROM_JUDGED_NODE)
            trial_object(trial, KEPT_NODE_IN_FLIGHT, pod->group);
        return true;
    }
    return false;
}

static bool place(KarpenterTrial *trial, const TrialPod *pod)
{
    const Karpenter *karpenter = trial->karpenter;
    const KindDemands *demands =
        &karpenter->market.kinds[cluster_group(karpenter->cluster, pod->group)->kind];
    for (size_t i = 0; i < demands->attempt_count; i++) {
        const Attempt *attempt = &demands->attempts[i];
        if (trial->run_group != pod->group || trial->run_attempt != i) {
            trial->run++;
            trial->run_group = pod->group;
            trial->run_attempt = i;
            trial->first_host = trial->first_claim = 0;
        }
        if (place_on_node(trial, pod, attempt) || place_on_claim(trial, pod->group, attempt))
            return true;
        for (size_t pool = 0; pool < karpenter->spec->pool_count; pool++)
            if (place_on_new_claim(trial, pod->group, attempt, pool))
                return true;
    }
    return false;
}

/* Leaves those that found no place at the end of `retries`. */
static void place_pods(KarpenterTrial *trial)
{
    for (size_t i = 0; i < trial->pods.count && trial->objection == NO_OBJECTION; i++) {
        const TrialPod *pod = &trial->pods.items[i];
        size_t placed = trial->placements.placed.count;
        bool is_hopeless = trial->failed.group == pod->group &&
                           trial->failed.origin == pod->origin && trial->failed_after == placed;
        if (!is_hopeless && place(trial, pod))
            continue;
        trial->failed = *pod;
        trial->failed_after = placed;
        VECTOR_ADD(trial->retries, *pod);
    }
}

/* Rules that select other kinds must start counting before any pod is placed. The rest wait for
 * their group's turn, which most judgements never reach. */
static inline TrialGroup *include_group(KarpenterTrial *trial, size_t group)
{
    TrialGroup *own = &trial->groups.items[group];
    if (own->trial == trial->number)
        return own;
    own->trial = trial->number;
    own->judged = 0;
    own->has_others = false;
    bits_add(trial->moving, own->size_rank);
    if (own->counts_others)
        placements_count_staying(&trial->placements, trial->karpenter, group);
    return own;
}

static void include_groups_on(KarpenterTrial *trial, NodeId id)
{
    const ClusterNode *node = cluster_node(trial->karpenter->cluster, id);
    for (size_t i = 0; i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        TrialGroup *own = include_group(trial, resident->group);
        if (node->phase == NODE_CORDONED)
            own->has_others = true;
        else
            own->judged += resident->count - resident->terminating;
    }
}

static void gather_pods(KarpenterTrial *trial, size_t index)
{
    Karpenter *karpenter = trial->karpenter;
    const PodGroup *group = cluster_group(karpenter->cluster, index);
    const bool *vacated = trial->placements.vacated.items;
    for (size_t i = 0; i < group->bound; i++) {
        const ClusterPod *pod = &group->pods.items[i];
        if (!vacated[pod->node] || !placements_move(&trial->placements, karpenter, group, pod))
            continue;
        bool is_leaving = cluster_node(karpenter->cluster, pod->node)->phase == NODE_CORDONED;
        VECTOR_ADD(trial->pods, (TrialPod){pod->serial, index,
                                           is_leaving ? FROM_LEAVING_NODE : FROM_JUDGED_NODE});
    }
    for (size_t i = group->bound; i < group->pods.count; i++)
        VECTOR_ADD(trial->pods, (TrialPod){group->pods.items[i].serial, index, FROM_NOWHERE});
}

static int compare_ages(const void *left, const void *right)
{
    return ((const TrialPod *)left)->serial < ((const TrialPod *)right)->serial ? -1 : 1;
}

/* The pods of one group are gathered oldest first already. */
static void sort_by_age(KarpenterTrial *trial)
{
    TrialPod *pods = trial->pods.items;
    if (trial->pods.count > 1 && pods[0].group != pods[trial->pods.count - 1].group)
        qsort(pods, trial->pods.count, sizeof *pods, compare_ages);
}

/* `is_alone` says that no other kind of its size has pods to place. Then a lone group's pods on the
 * judged nodes are all alike, and need not be looked up. */
static void gather_kind(KarpenterTrial *trial, size_t kind, bool is_alone)
{
    Karpenter *karpenter = trial->karpenter;
    const Indexes *groups = &karpenter->cluster->kinds[kind].groups;
    const KindDemands *demands = &karpenter->market.kinds[kind];
    for (size_t i = 0; i < groups->count; i++) {
        size_t group = groups->items[i];
        const TrialGroup *own = &trial->groups.items[group];
        if (own->trial != trial->number)
            continue;
        if (demands->rule_count > 0 && !demands->counts_others)
            placements_count_staying(&trial->placements, karpenter, group);
        if (!is_alone || groups->count > 1 || own->has_others || demands->budget_forbids)
            gather_pods(trial, group);
        else
            for (Count pod = 0; pod < own->judged; pod++)
                VECTOR_ADD(trial->pods, (TrialPod){pod, group, FROM_JUDGED_NODE});
    }
}

/* Pods are gathered one size at a time, since most judgements end early. */
static void place_by_size(KarpenterTrial *trial)
{
    const Market *market = &trial->karpenter->market;
    size_t words = bits_words(market->cluster->kind_count);
    size_t rank = bits_next(trial->moving, 0, words);
    trial->pods.count = 0;
    while (rank != NO_MEMBER && trial->objection == NO_OBJECTION) {
        size_t kind = market->by_size[rank];
        rank = bits_next(trial->moving, rank + 1, words);
        bool is_last = rank == NO_MEMBER || market->kinds[market->by_size[rank]].size_class !=
                                                market->kinds[kind].size_class;
        gather_kind(trial, kind, is_last && trial->pods.count == 0);
        if (!is_last)
            continue;
        sort_by_age(trial);
        place_pods(trial);
        trial->pods.count = 0;
    }
    memset(trial->moving, 0, words * sizeof *trial->moving);
}

/* A pod that spread refused may fit once others are placed, so rounds go on while any is. */
static void retry_pods(KarpenterTrial *trial)
{
    size_t before = SIZE_MAX;
    while (trial->placements.tallies.count > 0 && trial->retries.count > 0 &&
           trial->retries.count < before && trial->objection == NO_OBJECTION) {
        before = trial->retries.count;
        VECTOR_RESIZE(trial->pods, before);
        memcpy(trial->pods.items, trial->retries.items, before * sizeof(TrialPod));
        trial->retries.count = 0;
        place_pods(trial);
    }
    for (size_t i = 0; i < trial->retries.count; i++)
        if (trial->retries.items[i].origin != FROM_NOWHERE)
            trial_object(trial, KEPT_NO_PLACE, trial->retries.items[i].group);
}

static void begin(KarpenterTrial *trial, bool is_judging, double price_ceiling)
{
    const Karpenter *karpenter = trial->karpenter;
    const Cluster *cluster = karpenter->cluster;
    trial->is_judging = is_judging;
    trial->price_ceiling = price_ceiling;
    trial->objection = NO_OBJECTION;
    trial->culprit = NO_KIND;
    trial->run_group = trial->failed.group = SIZE_MAX;
    trial->number++;
    trial->claims.count = trial->claim_order.count = trial->taken.count = 0;
    trial->retries.count = trial->first_cheap_size = 0;
    placements_clear(&trial->placements);
    while (trial->groups.count < cluster->groups.count) {
        const PodGroup *group = cluster_group(cluster, trial->groups.count);
        const KindDemands *demands = &karpenter->market.kinds[group->kind];
        VECTOR_ADD(trial->groups, (TrialGroup){.counts_others = demands->counts_others,
                                               .size_rank = demands->size_rank,
                                               .requests = group->spec->requests});
    }
    while (trial->placements.vacated.count < cluster->nodes.count)
        VECTOR_ADD(trial->placements.vacated, false);
    for (size_t i = 0; i < karpenter->spec->pool_count; i++) {
        const KarpenterPool *pool = &karpenter->spec->pools[i];
        const PoolUsage *usage = &trial->hosts.usage[i];
        trial->left[i] = (PoolUsage){resources_less(pool->limits, &usage->capacity),
                                     pool->node_limit - usage->nodes};
    }
}

/* Marks the judged and the leaving nodes as those whose pods are to move, or no longer. */
static void vacate(KarpenterTrial *trial, const NodeRef *judged, size_t count, bool on)
{
    const NodeIds *cordoned = &trial->karpenter->cluster->cordoned;
    for (size_t i = 0; i < cordoned->count; i++)
        trial->placements.vacated.items[cordoned->items[i]] =
            on && state_of(trial->karpenter, cordoned->items[i])->pool != NO_POOL;
    for (size_t i = 0; i < count; i++) {
        Host *host = &trial->hosts.all.items[trial->hosts.slots.items[judged[i].id]];
        trial->placements.vacated.items[judged[i].id] = on;
        host->left = on ? (Resources){0} : host->room;
    }
}

static void run(KarpenterTrial *trial, const NodeRef *judged, size_t count)
{
    Karpenter *karpenter = trial->karpenter;
    const Cluster *cluster = karpenter->cluster;
    vacate(trial, judged, count, true);
    for (size_t i = 0; i < count; i++) {
        PoolUsage *left = &trial->left[state_of(karpenter, judged[i].id)->pool];
        resources_add(&left->capacity, &shape_of(karpenter, judged[i].id)->capacity, 1);
        left->nodes++;
        include_groups_on(trial, judged[i].id);
    }
    for (size_t i = 0; i < cluster->cordoned.count; i++)
        if (trial->placements.vacated.items[cluster->cordoned.items[i]])
            include_groups_on(trial, cluster->cordoned.items[i]);
    for (size_t i = 0; i < cluster->queue.count; i++)
        if (group_pending(cluster_group(cluster, cluster->queue.items[i])) > 0)
            include_group(trial, cluster->queue.items[i])->has_others = true;

    place_by_size(trial);
    retry_pods(trial);

    vacate(trial, judged, count, false);
    for (size_t i = 0; i < trial->taken.count; i++) {
        Host *host = &trial->hosts.all.items[trial->taken.items[i]];
        host->left = host->room;
        host->last_placed = NONE_PLACED;
    }
}

void trial_provision(KarpenterTrial *trial)
{
    hosts_survey(&trial->hosts);
    begin(trial, false, INFINITY);
    run(trial, NULL, 0);
}

void trial_judge(KarpenterTrial *trial, const NodeRef *nodes, size_t count, double price_ceiling)
{
    hosts_survey(&trial->hosts);
    trial->objection = shortcuts_judge(&trial->shortcuts, nodes, count, price_ceiling);
    if (trial->objection != NO_OBJECTION)
        return;
    begin(trial, true, price_ceiling);
    run(trial, nodes, count);
}
