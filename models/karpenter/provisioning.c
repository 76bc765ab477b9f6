#include "models/karpenter/provisioning.h"

#include <stdlib.h>

enum { TRIGGER_PERIOD = 10 };

void provisioner_open(Provisioner *provisioner, Karpenter *karpenter, KarpenterTrial *trial)
{
    *provisioner = (Provisioner){
        .karpenter = karpenter,
        .trial = trial,
        .closes = NEVER,
        .next_trigger = NEVER,
        .revision = -1,
        .unplaced =
            market_alloc(&karpenter->market, karpenter->cluster->spec->kind_count, sizeof(bool)),
    };
}

void provisioner_close(Provisioner *provisioner)
{
    free(provisioner->nominated.items);
    free(provisioner->launches.items);
}

/* A real cluster leaves the order of nodes launched together to chance. */
static int compare_launches(const void *left, const void *right)
{
    const Launch *a = left, *b = right;
    if (a->shape->price != b->shape->price)
        return a->shape->price > b->shape->price ? -1 : 1;
    int by_pool = strcmp(a->pool, b->pool);
    return by_pool != 0 ? by_pool : a->claim < b->claim ? -1 : 1;
}

static void remember_trial(Provisioner *provisioner)
{
    const KarpenterTrial *trial = provisioner->trial;
    const Cluster *cluster = provisioner->karpenter->cluster;
    provisioner->tried_in = provisioner->karpenter->epoch;
    provisioner->pods_tried = cluster->pods_made;
    provisioner->nominated.count = 0;
    for (size_t i = 0; i < trial->taken.count; i++)
        VECTOR_ADD(provisioner->nominated, trial->hosts.all.items[trial->taken.items[i]].node);
    memset(provisioner->unplaced, 0, cluster->spec->kind_count * sizeof(bool));
    for (size_t i = 0; i < trial->retries.count; i++)
        provisioner->unplaced[cluster_group(cluster, trial->retries.items[i].group)->kind] = true;
}

size_t provisioner_launch(Provisioner *provisioner)
{
    Karpenter *karpenter = provisioner->karpenter;
    const ClusterSpec *spec = karpenter->cluster->spec;
    KarpenterTrial *trial = provisioner->trial;
    trial_provision(trial);
    remember_trial(provisioner);

    VECTOR_RESIZE(provisioner->launches, trial->claims.count);
    Launch *launches = provisioner->launches.items;
    for (size_t i = 0; i < trial->claims.count; i++) {
        claim_options(trial, i, trial->scratch);
        const NodeShape *shape = &spec->shapes[options_choose(&karpenter->market, trial->scratch)];
        launches[i] = (Launch){shape, spec->pools[shape->pool].name, i};
    }
    qsort(launches, trial->claims.count, sizeof *launches, compare_launches);
    for (size_t i = 0; i < trial->claims.count; i++) {
        const Claim *claim = &trial->claims.items[launches[i].claim];
        node_launch(karpenter, (NodeChange){.cause = LAUNCHED_FOR_PODS,
                                            .shape = (size_t)(launches[i].shape - spec->shapes),
                                            .pods = claim_pods(claim),
                                            .pod_kind = claim->first_kind});
    }
    return trial->claims.count;
}

bool provisioner_close_batch(Provisioner *provisioner)
{
    Karpenter *karpenter = provisioner->karpenter;
    if (karpenter->cluster->now < provisioner->closes)
        return false;
    provisioner->closes = NEVER;

    /* In the same epoch, a trial would only repeat the last. */
    bool is_new = provisioner->tried_in != karpenter->epoch;
    if (is_new)
        provisioner_launch(provisioner);
    for (size_t i = 0; i < provisioner->nominated.count; i++)
        node_nominate(karpenter, provisioner->nominated.items[i]);
    return is_new;
}

/* Only an object that is new to the batch keeps it open for longer. */
static void trigger(Provisioner *provisioner, bool is_new)
{
    const KarpenterSpec *spec = provisioner->karpenter->spec;
    Seconds now = provisioner->karpenter->cluster->now;
    if (provisioner->closes == NEVER) {
        provisioner->batch++;
        provisioner->opened = now;
    } else if (!is_new) {
        return;
    }
    provisioner->closes = LESSER(now + spec->batch_idle, provisioner->opened + spec->batch_max);
}

/* True when some pending pod has not triggered yet. */
static bool review_pending_pods(Provisioner *provisioner)
{
    const Cluster *cluster = provisioner->karpenter->cluster;
    bool any_new = false;
    if (provisioner->revision == cluster->revision)
        return false;
    provisioner->revision = cluster->revision;
    provisioner->phases = 0;
    for (size_t i = 0; i < cluster->queue.count; i++) {
        const PodGroup *group = cluster_group(cluster, cluster->queue.items[i]);
        for (size_t at = group->bound; at < group->pods.count; at++) {
            provisioner->phases |= 1U << group->pods.items[at].created % TRIGGER_PERIOD;
            any_new |= group->pods.items[at].serial >= provisioner->pods_seen;
        }
    }
    provisioner->pods_seen = cluster->pods_made;
    return any_new;
}

static void trigger_for_pods(Provisioner *provisioner)
{
    Seconds now = provisioner->karpenter->cluster->now;
    if (review_pending_pods(provisioner))
        trigger(provisioner, true);
    else if (provisioner->phases >> now % TRIGGER_PERIOD & 1)
        trigger(provisioner, now - TRIGGER_PERIOD < provisioner->opened);
    for (Seconds next = now + 1; provisioner->phases != 0; next++)
        if (provisioner->phases >> next % TRIGGER_PERIOD & 1) {
            provisioner->next_trigger = next;
            return;
        }
}

void provisioner_trigger(Provisioner *provisioner)
{
    const Karpenter *karpenter = provisioner->karpenter;
    const Cluster *cluster = karpenter->cluster;
    provisioner->next_trigger = NEVER;
    trigger_for_pods(provisioner);
    for (size_t i = 0; i < cluster->cordoned.count; i++) {
        KarpenterNode *state = state_of(karpenter, cluster->cordoned.items[i]);
        if (state->pool == NO_POOL)
            continue;
        Seconds first =
            state->draining_since == NEVER ? state->leaving_since : state->draining_since;
        if ((cluster->now - first) % TRIGGER_PERIOD == 0) {
            trigger(provisioner, state->batch != provisioner->batch);
            state->batch = provisioner->batch;
        }
        Seconds next = next_tick(first, TRIGGER_PERIOD, cluster->now + 1);
        provisioner->next_trigger = LESSER(provisioner->next_trigger, next);
    }
}

static bool was_tried(const Provisioner *provisioner, size_t kind)
{
    const Cluster *cluster = provisioner->karpenter->cluster;
    const Indexes *groups = &cluster->kinds[kind].groups;
    for (size_t i = 0; i < groups->count; i++) {
        const PodGroup *group = cluster_group(cluster, groups->items[i]);
        if (group_pending(group) > 0 &&
            group->pods.items[group->pods.count - 1].serial >= provisioner->pods_tried)
            return false;
    }
    return true;
}

/* What a pool could do for one such pod on a node of its own. */
static WaitReason pool_prospect(const Provisioner *provisioner, size_t pool, size_t kind)
{
    const Karpenter *karpenter = provisioner->karpenter;
    const Market *market = &karpenter->market;
    const PoolOfferings *offerings = &market->pools[pool];
    const KindDemands *demands = &market->kinds[kind];
    const Resources *requests = &market->cluster->kinds[kind].requests;
    Bits *set = provisioner->trial->scratch;
    bits_copy(set, demands->attempts[demands->attempt_count - 1].admitted, market->words);
    if (!options_exist(offerings, set, requests, &(size_t){0}))
        return WAIT_FITS_NO_POOL;
    if (!was_tried(provisioner, kind))
        return WAIT_FOR_SCAN;
    if (!provisioner->unplaced[kind])
        return WAIT_FOR_NODE;
    bits_copy(provisioner->trial->narrowed, set, market->words);
    keep_available(karpenter, pool, set);
    if (memcmp(set, provisioner->trial->narrowed, market->words * sizeof *set) != 0)
        return WAIT_BACKED_OFF;
    const PoolUsage *left = &provisioner->trial->left[pool];
    bool spreads = demands->attempts[demands->attempt_count - 1].rule_count > 0;
    if (left->nodes <= 0 || !resources_fit(&offerings->largest, &left->capacity))
        return WAIT_POOLS_AT_MAXIMUM;
    return spreads ? WAIT_SPREAD : WAIT_FITS_NO_POOL;
}

WaitStatus provisioner_explain_wait(const Provisioner *provisioner, size_t kind)
{
    const Karpenter *karpenter = provisioner->karpenter;
    WaitStatus best = {WAIT_FITS_NO_POOL, karpenter->spec->pools[0].pool, NEVER};
    for (size_t i = 0; i < karpenter->spec->pool_count; i++) {
        size_t pool = karpenter->spec->pools[i].pool;
        WaitStatus status = {pool_prospect(provisioner, i, kind), pool, NEVER};
        if (status.reason == WAIT_FOR_NODE)
            status.until = karpenter->cluster->pools[pool].next_join;
        if (status.reason < best.reason ||
            (status.reason == best.reason && status.until < best.until))
            best = status;
    }
    return best;
}
