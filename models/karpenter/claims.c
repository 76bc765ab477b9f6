/* The nodes that a trial plans: how one grows, which is tried first, and when another is opened. */
#include "models/karpenter/trial.h"

void claim_options(const KarpenterTrial *trial, size_t claim, Bits *options)
{
    const Karpenter *karpenter = trial->karpenter;
    const Market *market = &karpenter->market;
    const Claim *planned = &trial->claims.items[claim];
    bits_copy(options, claim_allowed(trial, claim), market->words);
    keep_available(karpenter, planned->pool, options);
    options_keep_holding(market, options, &planned->requests);
}

void keep_available(const Karpenter *karpenter, size_t pool, Bits *set)
{
    const Cluster *cluster = karpenter->cluster;
    const Market *market = &karpenter->market;
    Supply supply = cluster->pools[karpenter->spec->pools[pool].pool].supply;
    if (supply == SUPPLY_FAILS || supply == SUPPLY_REFUSES)
        memset(set, 0, market->words * sizeof *set);
    for (Domain zone = 1; zone <= cluster->spec->zone_count; zone++)
        if (cluster->zone_out[zone])
            bits_remove(set, market->by_zone[zone], market->words);
}

typedef enum { CLAIM_TAKES, CLAIM_REFUSES, CLAIM_REFUSES_FOR_NOW } ClaimAnswer;

/* Narrows the claim's set to what the pod permits, if some of that would hold the `requests`. */
static ClaimAnswer narrow_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt,
                                Claim *claim, Bits *allowed, const Resources *requests)
{
    const Karpenter *karpenter = trial->karpenter;
    const Market *market = &karpenter->market;
    const PoolOfferings *pool = &market->pools[claim->pool];
    Bits *narrowed = trial->narrowed, *options = trial->scratch;
    bits_copy(narrowed, allowed, market->words);
    bits_keep(narrowed, attempt->admitted, market->words);
    bool by_domain = domains_narrow(&trial->placements, karpenter, group, attempt, narrowed);
    bits_copy(options, narrowed, market->words);
    keep_available(karpenter, claim->pool, options);
    size_t first_size = claim->first_size;
    bool serves = bits_next(options, 0, market->words) != NO_SHAPE &&
                  options_exist(pool, options, requests, &first_size);
    if (serves && pool->spec->min_values_count > 0) {
        options_keep_holding(market, options, requests);
        serves = options_meet_min_values(market, pool, options);
    }
    if (!serves)
        return by_domain ? CLAIM_REFUSES_FOR_NOW : CLAIM_REFUSES;
    bits_copy(allowed, narrowed, market->words);
    claim->admitted = attempt->admitted;
    claim->first_size = first_size;
    return CLAIM_TAKES;
}

/* Adds the pod to a claim, whose set is `allowed`, if some offering would still serve. */
static ClaimAnswer grow_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt,
                              Claim *claim, Bits *allowed)
{
    const Karpenter *karpenter = trial->karpenter;
    const PoolOfferings *pool = &karpenter->market.pools[claim->pool];
    const Resources *room = &pool->sizes[claim->first_size].room;
    Resources requests = claim->requests;
    resources_add(&requests, &trial->groups.items[group].requests, 1);
    if (room->of[RESOURCE_CPU] < requests.of[RESOURCE_CPU] ||
        !host_admits(&trial->placements, karpenter, group, attempt, NULL, claim->last_placed))
        return CLAIM_REFUSES;
    bool asks_nothing_new = claim->admitted && attempt->admitted == claim->admitted &&
                            attempt->rule_count == 0 && pool->spec->min_values_count == 0 &&
                            resources_fit(&requests, room);
    ClaimAnswer answer = asks_nothing_new
                             ? CLAIM_TAKES
                             : narrow_claim(trial, group, attempt, claim, allowed, &requests);
    if (answer != CLAIM_TAKES)
        return answer;
    claim->requests = requests;
    placements_add(&trial->placements, karpenter, group, &claim->last_placed, NO_SHAPE, allowed);
    if (!options_exist_below(&karpenter->market, &requests, trial->price_ceiling,
                             &trial->first_cheap_size))
        trial_object(trial, KEPT_NOTHING_CHEAPER, group);
    return CLAIM_TAKES;
}

static Count pods_at(const KarpenterTrial *trial, size_t position)
{
    return claim_pods(&trial->claims.items[trial->claim_order.items[position]]);
}

/* Moves the claim at `at` to where a stable sort by pod count would put it. */
static void reorder_claim(KarpenterTrial *trial, size_t at)
{
    size_t *order = trial->claim_order.items, claim = order[at];
    Count pods = pods_at(trial, at);
    for (; at + 1 < trial->claim_order.count && pods_at(trial, at + 1) < pods; at++)
        order[at] = order[at + 1];
    for (; at > 0 && pods_at(trial, at - 1) > pods; at--)
        order[at] = order[at - 1];
    order[at] = claim;
    trial->first_claim = LESSER(trial->first_claim, at);
}

bool place_on_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt)
{
    for (size_t at = trial->first_claim; at < trial->claim_order.count; at++) {
        size_t index = trial->claim_order.items[at];
        Claim *claim = &trial->claims.items[index];
        ClaimAnswer answer = claim->refused == trial->run ? CLAIM_REFUSES
                                                          : grow_claim(trial, group, attempt, claim,
                                                                       claim_allowed(trial, index));
        if (answer == CLAIM_TAKES) {
            reorder_claim(trial, at);
            return true;
        }
        if (answer == CLAIM_REFUSES) {
            claim->refused = trial->run;
            trial->first_claim += trial->first_claim == at;
        }
    }
    return false;
}

bool place_on_new_claim(KarpenterTrial *trial, size_t group, const Attempt *attempt, size_t pool)
{
    const Karpenter *karpenter = trial->karpenter;
    const Market *market = &karpenter->market;
    const PoolOfferings *offerings = &market->pools[pool];
    Resources *left = &trial->left[pool].capacity;
    size_t index = trial->claims.count;
    if (trial->left[pool].nodes <= 0)
        return false;
    VECTOR_RESIZE(trial->allowed, (index + 1) * market->words);
    Bits *allowed = claim_allowed(trial, index);
    bits_copy(allowed, offerings->shapes, market->words);
    if (!resources_fit(&offerings->largest, left))
        options_keep_within(market, allowed, left);
    Claim claim = {pool, .first_kind = cluster_group(karpenter->cluster, group)->kind,
                   .last_placed = NONE_PLACED};
    if (grow_claim(trial, group, attempt, &claim, allowed) != CLAIM_TAKES)
        return false;

    VECTOR_ADD(trial->claims, claim);
    VECTOR_ADD(trial->claim_order, index);
    reorder_claim(trial, index);
    if (index > 0)
        trial_object(trial, KEPT_NOTHING_CHEAPER, group);

    /* The claim might yet become its largest option, so that much of the limits is spent. A
     * judgement ends with the second claim, so there it matters only near the limits. */
    bool is_far = trial->is_judging && resources_times(&offerings->largest, left, 2) == 2;
    if (offerings->has_limits && !is_far && trial->objection == NO_OBJECTION) {
        claim_options(trial, index, trial->scratch);
        Resources largest = options_largest(market, trial->scratch);
        resources_add(left, &largest, -1);
    }
    return true;
}
