/* The offerings that Karpenter may buy and the pods' demands on them, worked out once for a run,
 * and the questions that are asked of a set of offerings. */
#pragma once

#include "models/cluster/vector.h"
#include "models/karpenter/bits.h"
#include "models/karpenter/spec.h"

/* An offering, with what a search for one that holds some pods needs to know of it. */
typedef struct {
    size_t shape;
    Resources room; /* its allocatable less the overhead */
    double price;
} SizedOffering;

/* All that one NodePool may launch. */
typedef struct {
    const KarpenterPool *spec;
    const Bits *shapes;
    const SizedOffering *sizes; /* of every shape, most CPU first */
    size_t size_count;
    Resources largest; /* capacity, for each resource apart */
    bool has_limits;
} PoolOfferings;

/* A spread constraint, or a preferred anti-affinity, which Karpenter treats as one. */
typedef struct {
    SpreadConstraint spread;
    bool is_anti_affinity;
    Count self;                   /* 1 when placing the pod raises the count */
    const Bits *const *by_domain; /* the shapes of each domain; null for host names */
    const bool *launchable;       /* by domain: some NodePool has a shape that takes part */
} TopologyRule;

/* One way to place a pod. Each attempt of a kind gives up one more preference. */
typedef struct {
    const Bits *admitted;
    size_t rule_count; /* so many of the kind's rules hold */
} Attempt;

/* What a kind of pod asks of a node. */
typedef struct {
    const TopologyRule *rules;
    size_t rule_count;
    const Attempt *attempts;
    size_t attempt_count;
    size_t size_rank;    /* its place in Market.by_size */
    size_t size_class;   /* that of the first kind with as much CPU and memory */
    bool counts_others;  /* some rule selects pods of another kind */
    bool budget_forbids; /* its PodDisruptionBudget can never allow an eviction */
} KindDemands;

typedef struct {
    const Topology *topology;
    const Bits *const *by_domain;
} TopologyShapes;

typedef struct {
    const ClusterSpec *cluster;
    const KarpenterSpec *spec;
    size_t words; /* in each set of shapes */

    PoolOfferings *pools; /* as in KarpenterSpec.pools */
    KindDemands *kinds;
    size_t *by_size;           /* the kinds, by CPU and then by memory, largest first */
    const Bits *last_admitted; /* the latest Attempt.admitted, which an equal one shares */
    const Bits *spot;
    const Bits *const *by_zone;
    VECTOR(SizedOffering) cheapest_sizes; /* those that no cheaper one contains, cheapest first */
    VECTOR(TopologyShapes) topologies;

    double *type_prices; /* scratch, by type */
    bool *seen;          /* scratch, by type or by a label's value */
    VECTOR(void *) blocks;
} Market;

void market_open(Market *market, const ClusterSpec *cluster, const KarpenterSpec *spec);
void market_close(Market *market);

/* Zeroed memory that lasts until market_close. */
void *market_alloc(Market *market, size_t count, size_t size);
Bits *market_new_set(Market *market);

/* The rest is in options.c. */

/* Whether some shape of `allowed` holds the requests. `*from` is a position in the pool's sizes,
 * before which none does; success moves it up to the one found. */
bool options_exist(const PoolOfferings *pool, const Bits *allowed, const Resources *requests,
                   size_t *from);

/* Whether any offering at all holds the requests for less than `price`. `*from` is likewise a
 * position in the cheapest sizes. */
static inline bool options_exist_below(const Market *market, const Resources *requests,
                                       double price, size_t *from)
{
    for (;
         *from < market->cheapest_sizes.count && market->cheapest_sizes.items[*from].price < price;
         ++*from)
        if (resources_fit(requests, &market->cheapest_sizes.items[*from].room))
            return true;
    return false;
}

/* These narrow a set of one pool's shapes. */
void options_keep_holding(const Market *market, Bits *set, const Resources *requests);
void options_keep_within(const Market *market, Bits *set, const Resources *capacity);

/* A type's price is that of its dearest spot offering in the set or, with none, its dearest. */
void options_keep_cheaper(const Market *market, Bits *set, double price);

/* Keeps the `count` types with the cheapest offerings, and more if minValues needs them. False when
 * there are fewer. */
bool options_keep_cheapest(const Market *market, const PoolOfferings *pool, Bits *set,
                           size_t count);

/* False for an empty set too. */
bool options_meet_min_values(const Market *market, const PoolOfferings *pool, const Bits *set);

bool options_have_type(const Market *market, const Bits *set, size_t type);
bool options_have_types_of(const Market *market, const Bits *set, const Bits *others);

/* The most capacity that any of the set has, for each resource apart. */
Resources options_largest(const Market *market, const Bits *set);

/* The one that the provider launches, of at least one. */
size_t options_choose(const Market *market, const Bits *set);
