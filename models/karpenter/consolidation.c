#include "models/karpenter/consolidation.h"

#include <math.h>

/* Spot is swapped for spot only with this many cheaper types, lest it chase the scarcest. */
enum { SPOT_TO_SPOT_TYPES = 15 };

static double price_of(const Karpenter *karpenter, const NodeRef *nodes, size_t count)
{
    double price = 0;
    for (size_t i = 0; i < count; i++)
        price += shape_of(karpenter, nodes[i].id)->price;
    return price;
}

static bool are_all_spot(const Karpenter *karpenter, const NodeRef *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!shape_of(karpenter, nodes[i].id)->spot)
            return false;
    return true;
}

/* Replacing several nodes by one of their own type is better done by deleting the others. */
static void keep_cheaper_than_own_types(const Karpenter *karpenter, const NodeRef *nodes,
                                        size_t count, Bits *options)
{
    double lowest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        size_t shape = cluster_node(karpenter->cluster, nodes[i].id)->shape;
        double price = shape_of(karpenter, nodes[i].id)->price;
        if (price < lowest &&
            options_have_type(&karpenter->market, options, karpenter->spec->offerings[shape].type))
            lowest = price;
    }
    options_keep_cheaper(&karpenter->market, options, lowest);
}

/* Narrows the one claim's options to those worth launching. */
static StayReason keep_worthwhile(KarpenterTrial *trial, const NodeRef *nodes, size_t count,
                                  Bits *options)
{
    const Karpenter *karpenter = trial->karpenter;
    const Market *market = &karpenter->market;
    const PoolOfferings *pool = &market->pools[trial->claims.items[0].pool];
    bool permits_spot = bits_meet(claim_allowed(trial, 0), market->spot, market->words);
    bool spot_to_spot = permits_spot && are_all_spot(karpenter, nodes, count);
    if (spot_to_spot && !karpenter->spec->spot_to_spot)
        return KEPT_SPOT;
    claim_options(trial, 0, options);
    if (spot_to_spot)
        bits_keep(options, market->spot, market->words);
    options_keep_cheaper(market, options, price_of(karpenter, nodes, count));
    if (count > 1)
        keep_cheaper_than_own_types(karpenter, nodes, count, options);
    if (!options_meet_min_values(market, pool, options))
        return KEPT_NOTHING_CHEAPER;
    if (spot_to_spot && count == 1 &&
        !options_keep_cheapest(market, pool, options, SPOT_TO_SPOT_TYPES))
        return KEPT_SPOT;

    /* The prices compared were those of spot, so nothing dearer may be launched in its place. */
    Bits *launchable = trial->narrowed;
    bits_copy(launchable, options, market->words);
    if (permits_spot)
        bits_keep(launchable, market->spot, market->words);
    return bits_next(launchable, 0, market->words) == NO_SHAPE ? KEPT_NOTHING_CHEAPER
                                                               : NO_OBJECTION;
}

/* Under the policy Balanced, a command must save at least half as large a share of the pool's price
 * as it disrupts of the pool's pods. */
static bool is_balanced(const Karpenter *karpenter, size_t pool, const NodeRef *nodes, size_t count,
                        double share_saved)
{
    const NodeIds *all = &karpenter->cluster->pools[karpenter->spec->pools[pool].pool].nodes;
    double saved = 0, disrupted = 0, price = 0, cost = 0;
    for (size_t i = 0; i < count; i++) {
        const KarpenterNode *state = state_of(karpenter, nodes[i].id);
        if (state->pool != pool)
            continue;
        saved += shape_of(karpenter, nodes[i].id)->price * share_saved;
        disrupted += 1 + state->pods_cost;
    }
    for (size_t i = 0; disrupted > 0 && i < all->count; i++) {
        price += shape_of(karpenter, all->items[i])->price;
        cost += 1 + state_of(karpenter, all->items[i])->pods_cost;
    }
    return disrupted == 0 || saved / price >= disrupted / cost / 2;
}

StayReason consolidation_judge(KarpenterTrial *trial, const NodeRef *nodes, size_t count,
                               Disruption *command)
{
    const Karpenter *karpenter = trial->karpenter;
    const Market *market = &karpenter->market;
    double price = price_of(karpenter, nodes, count), saving = price;
    trial_judge(trial, nodes, count, price);
    if (trial->objection != NO_OBJECTION)
        return trial->objection;

    NodeChange launch = {.cause = LAUNCHED_AS_REPLACEMENT, .shape = NO_SHAPE};
    if (trial->claims.count > 0) {
        StayReason objection = keep_worthwhile(trial, nodes, count, trial->scratch);
        if (objection != NO_OBJECTION)
            return objection;
        launch.shape = options_choose(market, trial->narrowed);
        launch.pods = claim_pods(&trial->claims.items[0]);
        launch.pod_kind = trial->claims.items[0].first_kind;
        saving -= market->cluster->shapes[launch.shape].price;
    }
    for (size_t pool = 0; pool < karpenter->spec->pool_count; pool++)
        if (karpenter->spec->pools[pool].policy == POLICY_BALANCED &&
            !is_balanced(karpenter, pool, nodes, count, saving / price))
            return KEPT_SMALL_SAVING;

    command->launch = launch;
    command->saving = saving;
    bits_copy(command->options, trial->scratch, market->words);
    VECTOR_RESIZE(command->nodes, count);
    memcpy(command->nodes.items, nodes, count * sizeof *nodes);
    command->hosts.count = 0;
    for (size_t i = 0; i < trial->taken.count; i++)
        VECTOR_ADD(command->hosts,
                   node_ref(karpenter, trial->hosts.all.items[trial->taken.items[i]].node));
    return NO_OBJECTION;
}

bool consolidation_still_holds(KarpenterTrial *trial, const Disruption *command)
{
    const Karpenter *karpenter = trial->karpenter;
    bool replaces = command->launch.shape != NO_SHAPE;
    trial_judge(trial, command->nodes.items, command->nodes.count, INFINITY);
    if (trial->objection != NO_OBJECTION || trial->claims.count != (size_t)replaces)
        return false;
    if (!replaces)
        return true;
    claim_options(trial, 0, trial->scratch);
    return options_have_types_of(&karpenter->market, trial->scratch, command->options) &&
           !karpenter->cluster
                ->zone_out[karpenter->cluster->spec->shapes[command->launch.shape].zone];
}
