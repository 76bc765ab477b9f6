/* A claim's options: the offerings that could still be launched for it. */
#include "models/karpenter/market.h"

#include <math.h>
#include <stdlib.h>

static const NodeShape *shape_at(const Market *market, size_t shape)
{
    return &market->cluster->shapes[shape];
}

static size_t type_of(const Market *market, size_t shape)
{
    return market->spec->offerings[shape].type;
}

bool options_exist(const PoolOfferings *pool, const Bits *allowed, const Resources *requests,
                   size_t *from)
{
    for (size_t i = *from; i < pool->size_count; i++) {
        const SizedOffering *size = &pool->sizes[i];
        if (size->room.of[RESOURCE_CPU] < requests->of[RESOURCE_CPU])
            break;
        if (resources_fit(requests, &size->room) && bits_has(allowed, size->shape)) {
            *from = i;
            return true;
        }
    }
    return false;
}

void options_keep_holding(const Market *market, Bits *set, const Resources *requests)
{
    FOR_EACH_SHAPE (shape, set, market->words) {
        Resources need = market->spec->offerings[shape].overhead;
        resources_add(&need, requests, 1);
        if (!resources_fit(&need, &shape_at(market, shape)->allocatable))
            bits_drop(set, shape);
    }
}

void options_keep_within(const Market *market, Bits *set, const Resources *capacity)
{
    FOR_EACH_SHAPE (shape, set, market->words) {
        if (!resources_fit(&shape_at(market, shape)->capacity, capacity))
            bits_drop(set, shape);
    }
}

void options_keep_cheaper(const Market *market, Bits *set, double price)
{
    double *prices = market->type_prices;
    bool *has_spot = market->seen;
    memset(prices, 0, market->spec->type_count * sizeof *prices);
    memset(has_spot, 0, market->spec->type_count * sizeof *has_spot);
    FOR_EACH_SHAPE (shape, set, market->words) {
        const NodeShape *offering = shape_at(market, shape);
        size_t type = type_of(market, shape);
        if (offering->spot == has_spot[type])
            prices[type] = GREATER(prices[type], offering->price);
        else if (offering->spot)
            prices[type] = offering->price;
        has_spot[type] |= offering->spot;
    }
    FOR_EACH_SHAPE (shape, set, market->words) {
        if (prices[type_of(market, shape)] >= price)
            bits_drop(set, shape);
    }
}

/* The first of the lowest price; or NO_SHAPE. */
static size_t cheapest_of(const Market *market, const Bits *set, bool with_last_resorts)
{
    size_t cheapest = NO_SHAPE;
    double lowest = INFINITY;
    FOR_EACH_SHAPE (shape, set, market->words) {
        if (shape_at(market, shape)->price < lowest &&
            (with_last_resorts || !market->spec->offerings[shape].is_last_resort)) {
            lowest = shape_at(market, shape)->price;
            cheapest = shape;
        }
    }
    return cheapest;
}

bool options_keep_cheapest(const Market *market, const PoolOfferings *pool, Bits *set, size_t count)
{
    Bits *left = alloc_zeroed(market->words, sizeof *left);
    bits_copy(left, set, market->words);
    memset(set, 0, market->words * sizeof *set);
    size_t kept = 0, cheapest;
    while ((kept < count || !options_meet_min_values(market, pool, set)) &&
           (cheapest = cheapest_of(market, left, true)) != NO_SHAPE) {
        FOR_EACH_SHAPE (shape, left, market->words) {
            if (type_of(market, shape) != type_of(market, cheapest))
                continue;
            bits_add(set, shape);
            bits_drop(left, shape);
        }
        kept++;
    }
    free(left);
    return kept >= count;
}

bool options_meet_min_values(const Market *market, const PoolOfferings *pool, const Bits *set)
{
    size_t first = market->cluster->pools[pool->spec->pool].first_shape;
    for (size_t i = 0; i < pool->spec->min_values_count; i++) {
        const MinValues *wanted = &pool->spec->min_values[i];
        Count found = 0;
        memset(market->seen, 0, (pool->size_count + 1) * sizeof *market->seen);
        FOR_EACH_SHAPE (shape, set, market->words) {
            Domain value = wanted->values[shape - first];
            found += value != NO_DOMAIN && !market->seen[value];
            market->seen[value] = true;
        }
        if (found < wanted->least)
            return false;
    }
    return bits_next(set, 0, market->words) != NO_SHAPE;
}

bool options_have_type(const Market *market, const Bits *set, size_t type)
{
    FOR_EACH_SHAPE (shape, set, market->words) {
        if (type_of(market, shape) == type)
            return true;
    }
    return false;
}

bool options_have_types_of(const Market *market, const Bits *set, const Bits *others)
{
    memset(market->seen, 0, market->spec->type_count * sizeof *market->seen);
    FOR_EACH_SHAPE (shape, set, market->words) {
        market->seen[type_of(market, shape)] = true;
    }
    FOR_EACH_SHAPE (shape, others, market->words) {
        if (!market->seen[type_of(market, shape)])
            return false;
    }
    return true;
}

Resources options_largest(const Market *market, const Bits *set)
{
    Resources largest = {0};
    FOR_EACH_SHAPE (shape, set, market->words) {
        for (int i = 0; i < RESOURCE_COUNT; i++)
            largest.of[i] = GREATER(largest.of[i], shape_at(market, shape)->capacity.of[i]);
    }
    return largest;
}

size_t options_choose(const Market *market, const Bits *set)
{
    size_t usual = cheapest_of(market, set, false);
    return usual != NO_SHAPE ? usual : cheapest_of(market, set, true);
}
