#include "models/karpenter/market.h"

#include <stdlib.h>

void *market_alloc(Market *market, size_t count, size_t size)
{
    void *block = alloc_zeroed(count, size);
    VECTOR_ADD(market->blocks, block);
    return block;
}

Bits *market_new_set(Market *market)
{
    return market_alloc(market, market->words, sizeof(Bits));
}

static Bits **new_sets(Market *market, size_t count)
{
    Bits **sets = market_alloc(market, count, sizeof *sets);
    for (size_t i = 0; i < count; i++)
        sets[i] = market_new_set(market);
    return sets;
}

static int compare_by_cpu(const void *left, const void *right)
{
    const SizedOffering *a = left, *b = right;
    for (int i = RESOURCE_CPU; i <= RESOURCE_MEMORY; i++)
        if (a->room.of[i] != b->room.of[i])
            return a->room.of[i] > b->room.of[i] ? -1 : 1;
    return a->shape < b->shape ? -1 : 1;
}

static int compare_by_price(const void *left, const void *right)
{
    const SizedOffering *a = left, *b = right;
    return a->price != b->price ? (a->price < b->price ? -1 : 1) : compare_by_cpu(a, b);
}

static PoolOfferings list_offerings(Market *market, const KarpenterPool *spec)
{
    const PoolSpec *pool = &market->cluster->pools[spec->pool];
    Bits *shapes = market_new_set(market);
    SizedOffering *sizes = market_alloc(market, pool->shape_count, sizeof *sizes);
    for (size_t i = 0; i < pool->shape_count; i++) {
        size_t index = pool->first_shape + i;
        const NodeShape *shape = &market->cluster->shapes[index];
        Resources room =
            resources_less(shape->allocatable, &market->spec->offerings[index].overhead);
        sizes[i] = (SizedOffering){index, room, shape->price};
        bits_add(shapes, index);
        VECTOR_ADD(market->cheapest_sizes, sizes[i]);
    }
    qsort(sizes, pool->shape_count, sizeof *sizes, compare_by_cpu);
    PoolOfferings offerings = {spec, shapes, sizes, pool->shape_count,
                               options_largest(market, shapes)};
    for (int i = 0; i < RESOURCE_COUNT; i++)
        offerings.has_limits |= spec->limits.of[i] != NO_LIMIT;
    return offerings;
}

static void keep_cheapest_sizes(Market *market)
{
    SizedOffering *sizes = market->cheapest_sizes.items;
    size_t kept = 0;
    qsort(sizes, market->cheapest_sizes.count, sizeof *sizes, compare_by_price);
    for (size_t i = 0; i < market->cheapest_sizes.count; i++) {
        size_t at = kept;
        while (at > 0 && !resources_fit(&sizes[i].room, &sizes[at - 1].room))
            at--;
        if (at == 0)
            sizes[kept++] = sizes[i];
    }
    market->cheapest_sizes.count = kept;
}

static const Bits *const *shapes_by_domain(Market *market, const Topology *topology)
{
    for (size_t i = 0; i < market->topologies.count; i++)
        if (market->topologies.items[i].topology == topology)
            return market->topologies.items[i].by_domain;
    Bits **sets = new_sets(market, (size_t)topology->domain_count + 1);
    for (size_t shape = 0; shape < market->cluster->shape_count; shape++)
        bits_add(sets[topology->domains[shape]], shape);
    VECTOR_ADD(market->topologies, (TopologyShapes){topology, (const Bits *const *)sets});
    return (const Bits *const *)sets;
}

static TopologyRule make_rule(Market *market, size_t kind, SpreadConstraint spread)
{
    TopologyRule rule = {spread, .self = kinds_include(spread.selected, kind)};
    const Topology *topology = spread.topology;
    if (!topology->domains)
        return rule;
    bool *launchable = market_alloc(market, (size_t)topology->domain_count + 1, sizeof(bool));
    for (size_t i = 0; i < market->spec->pool_count; i++) {
        const PoolSpec *pool = &market->cluster->pools[market->spec->pools[i].pool];
        for (size_t shape = pool->first_shape; shape < pool->first_shape + pool->shape_count;
             shape++)
            launchable[topology->domains[shape]] |= !spread.takes_part || spread.takes_part[shape];
    }
    rule.by_domain = shapes_by_domain(market, topology);
    rule.launchable = launchable;
    return rule;
}

/* A domain must hold no selected pod: a skew of 1 against a lowest count that is always 0. */
static TopologyRule make_anti_affinity(Market *market, size_t kind, const AffinityTerm *term)
{
    SpreadConstraint spread = {.topology = term->topology,
                               .max_skew = 1,
                               .min_domains = INT32_MAX,
                               .selected = term->selected};
    TopologyRule rule = make_rule(market, kind, spread);
    rule.is_anti_affinity = true;
    rule.self = 1;
    return rule;
}

/* The rules that are given up first come last: anti-affinities, the heaviest at the very end, and
 * before them ScheduleAnyway. Returns how many are never given up. */
static size_t list_rules(Market *market, size_t index, KindDemands *demands)
{
    const PodKind *kind = &market->cluster->kinds[index];
    size_t count = 0, most = kind->spread_count + kind->affinity_count;
    if (most == 0)
        return 0;
    TopologyRule *rules = market_alloc(market, most, sizeof *rules);
    for (size_t i = 0; i < kind->spread_count; i++)
        if (kind->spread[i].hard)
            rules[count++] = make_rule(market, index, kind->spread[i]);
    size_t hard = count;
    for (size_t i = kind->spread_count; i > 0; i--)
        if (!kind->spread[i - 1].hard)
            rules[count++] = make_rule(market, index, kind->spread[i - 1]);
    for (Count weight = 1; weight <= 100; weight++)
        for (size_t i = kind->affinity_count; i > 0; i--)
            if (kind->affinity[i - 1].own && kind->affinity[i - 1].weight == -weight)
                rules[count++] = make_anti_affinity(market, index, &kind->affinity[i - 1]);
    for (size_t i = 0; i < count; i++) {
        KindSet selected = rules[i].spread.selected;
        demands->counts_others |= selected.count > (size_t)kinds_include(selected, index);
    }
    demands->rules = rules;
    demands->rule_count = market->spec->ignores_preferences ? hard : count;
    return hard;
}

static const Bits *admitted_shapes(Market *market, const PodKind *kind, const bool *preferred,
                                   Count most_soft_taints)
{
    Bits *set = market_new_set(market);
    for (size_t shape = 0; shape < market->cluster->shape_count; shape++)
        if (kind->access[shape].admission == ADMITTED && (!preferred || preferred[shape]) &&
            kind->access[shape].soft_taints <= most_soft_taints)
            bits_add(set, shape);

    /* Most kinds may run anywhere. Sharing their set lets a claim see that it has met it before. */
    if (!market->last_admitted ||
        memcmp(set, market->last_admitted, market->words * sizeof *set) != 0)
        market->last_admitted = set;
    return market->last_admitted;
}

/* Only the heaviest node preference that is left counts. PreferNoSchedule taints go last. */
static void list_attempts(Market *market, size_t index, size_t hard, KindDemands *demands)
{
    const PodKind *kind = &market->cluster->kinds[index];
    const KarpenterKind *own = &market->spec->kinds[index];
    size_t preferences = market->spec->ignores_preferences ? 0 : own->preference_count;
    size_t rules = demands->rule_count, count = 0;
    Attempt *attempts = market_alloc(market, rules + preferences + 2, sizeof *attempts);
    const Bits *admitted = NULL;
    for (size_t i = 0; i <= preferences; i++) {
        admitted = admitted_shapes(market, kind, i < preferences ? own->preferences[i] : NULL, 0);
        attempts[count++] = (Attempt){admitted, rules};
        while (rules > 0 && demands->rules[rules - 1].is_anti_affinity)
            attempts[count++] = (Attempt){admitted, --rules};
    }
    while (rules > hard)
        attempts[count++] = (Attempt){admitted, --rules};
    const Bits *tolerant = admitted_shapes(market, kind, NULL, INT32_MAX);
    if (tolerant != admitted)
        attempts[count++] = (Attempt){tolerant, hard};
    demands->attempts = attempts;
    demands->attempt_count = count;
}

static bool forbids_every_eviction(const BudgetSpec *budget)
{
    return budget->max_unavailable ? budget->amount == 0 : budget->percent && budget->amount == 100;
}

static void rank_kinds(Market *market)
{
    size_t count = market->cluster->kind_count;
    SizedOffering *sizes = market_alloc(market, count, sizeof *sizes);
    for (size_t i = 0; i < count; i++)
        sizes[i] = (SizedOffering){i, market->cluster->kinds[i].requests};
    qsort(sizes, count, sizeof *sizes, compare_by_cpu);
    market->by_size = market_alloc(market, count, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        const int64_t *own = sizes[i].room.of, *last = sizes[i > 0 ? i - 1 : 0].room.of;
        KindDemands *demands = &market->kinds[market->by_size[i] = sizes[i].shape];
        demands->size_rank = i;
        bool is_smaller = i == 0 || own[RESOURCE_CPU] != last[RESOURCE_CPU] ||
                          own[RESOURCE_MEMORY] != last[RESOURCE_MEMORY];
        demands->size_class = is_smaller ? i : market->kinds[market->by_size[i - 1]].size_class;
    }
}

void market_open(Market *market, const ClusterSpec *cluster, const KarpenterSpec *spec)
{
    *market = (Market){cluster, spec, bits_words(cluster->shape_count)};
    market->type_prices = market_alloc(market, spec->type_count, sizeof(double));
    market->seen =
        market_alloc(market, GREATER(spec->type_count, cluster->shape_count + 1), sizeof(bool));

    Bits *spot = market_new_set(market);
    Bits **by_zone = new_sets(market, (size_t)cluster->zone_count + 1);
    for (size_t shape = 0; shape < cluster->shape_count; shape++) {
        bits_add(by_zone[cluster->shapes[shape].zone], shape);
        if (cluster->shapes[shape].spot)
            bits_add(spot, shape);
    }
    market->spot = spot;
    market->by_zone = (const Bits *const *)by_zone;

    market->pools = market_alloc(market, spec->pool_count, sizeof *market->pools);
    for (size_t i = 0; i < spec->pool_count; i++)
        market->pools[i] = list_offerings(market, &spec->pools[i]);
    keep_cheapest_sizes(market);

    market->kinds = market_alloc(market, cluster->kind_count, sizeof *market->kinds);
    for (size_t i = 0; i < cluster->kind_count; i++) {
        size_t budget = cluster->kinds[i].budget;
        KindDemands *demands = &market->kinds[i];
        list_attempts(market, i, list_rules(market, i, demands), demands);
        demands->budget_forbids =
            budget != NO_BUDGET && forbids_every_eviction(&cluster->budgets[budget]);
    }
    rank_kinds(market);
}

void market_close(Market *market)
{
    for (size_t i = 0; i < market->blocks.count; i++)
        free(market->blocks.items[i]);
    free(market->blocks.items);
    free(market->cheapest_sizes.items);
    free(market->topologies.items);
}
