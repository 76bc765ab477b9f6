#include "models/cluster/topology_scores.h"

#include <math.h>

enum { SPREAD_WEIGHT = 2, AFFINITY_WEIGHT = 2, DEFAULT_HOST_SKEW = 3, DEFAULT_ZONE_SKEW = 5 };

/* Marks a candidate that lacks a key. It scores 0, and the others are scored without it. */
enum { NO_KEY = -1 };

static Domain candidate_domain(const Topology *topology, const FeasibleNode *candidate)
{
    return site_domain(topology, (Site){candidate->shape, candidate->node});
}

/* The least crowded candidate gets the top score. */
static void score_crowding(Scheduler *scheduler)
{
    FeasibleNode *candidates = scheduler->candidates.items;
    size_t count = scheduler->candidates.count;
    int64_t least = INT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = candidates[i].raw == NO_KEY ? least : LESSER(least, candidates[i].raw);
        most = GREATER(most, candidates[i].raw);
    }
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].raw == NO_KEY)
            continue;
        int64_t score =
            most > 0 ? TOP_SCORE * (most + least - candidates[i].raw) / most : TOP_SCORE;
        candidates[i].score += SPREAD_WEIGHT * (int32_t)score;
    }
}

static inline void count_own_pod(Cluster *cluster, NodeId id)
{
    cluster->tally.items[id]++;
    if (cluster->spec->zone_count > 0)
        domain_add(&cluster->scheduler->zone_pods,
                   node_shape(cluster, cluster_node(cluster, id))->zone, 1);
}

/* A pod with no constraint is spread from its ReplicaSet over host names and zones. Nodes without a
 * zone skip that term, and together count as one more zone. */
static void weigh_default_spread(const Cluster *cluster)
{
    Scheduler *scheduler = cluster->scheduler;
    FeasibleNode *candidates = scheduler->candidates.items;
    size_t count = scheduler->candidates.count;
    const NodeShape *shapes = cluster->spec->shapes;
    domains_clear(&scheduler->seen);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || candidates[i].shape != candidates[i - 1].shape)
            domain_add(&scheduler->seen, shapes[candidates[i].shape].zone, 1);

    double host_weight = log((double)scheduler->feasible + 2);
    double zone_weight = log((double)scheduler->seen.used.count + 2), zone_term = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || candidates[i].shape != candidates[i - 1].shape) {
            Domain zone = shapes[candidates[i].shape].zone;
            Count pods = domain_sum(&scheduler->zone_pods, zone);
            zone_term = zone == NO_DOMAIN ? 0 : pods * zone_weight + (DEFAULT_ZONE_SKEW - 1);
        }
        double host_term =
            cluster->tally.items[candidates[i].node] * host_weight + (DEFAULT_HOST_SKEW - 1);
        candidates[i].raw = lrint(host_term + zone_term);
    }
}

static bool has_soft_keys(const Spread *spread, const FeasibleNode *candidate)
{
    for (size_t i = 0; i < spread->count; i++) {
        const SpreadConstraint *constraint = spread->counts.items[i].constraint;
        if (!constraint->hard && candidate_domain(constraint->topology, candidate) == NO_DOMAIN)
            return false;
    }
    return true;
}

/* Adds one ScheduleAnyway constraint to each candidate's `crowding`. */
static void weigh_constraint(Scheduler *scheduler, const SpreadCounts *counts)
{
    FeasibleNode *candidates = scheduler->candidates.items;
    size_t count = scheduler->candidates.count;
    const Topology *topology = counts->constraint->topology;
    domains_clear(&scheduler->seen);
    for (size_t i = 0; i < count; i++)
        if (candidates[i].raw != NO_KEY)
            domain_add(&scheduler->seen, candidate_domain(topology, &candidates[i]), 1);
    double weight = log((double)scheduler->seen.used.count + 2);
    for (size_t i = 0; i < count; i++) {
        Count pods = domain_sum(&counts->pods, candidate_domain(topology, &candidates[i]));
        scheduler->crowding.items[i] += pods * weight + (counts->constraint->max_skew - 1);
    }
}

/* False when the pod has no ScheduleAnyway constraint, and so no spread score. */
static bool weigh_own_spread(Scheduler *scheduler)
{
    FeasibleNode *candidates = scheduler->candidates.items;
    size_t count = scheduler->candidates.count;
    bool weighed = false;
    VECTOR_RESIZE(scheduler->crowding, count);
    for (size_t i = 0; i < count; i++) {
        candidates[i].raw = has_soft_keys(&scheduler->spread, &candidates[i]) ? 0 : NO_KEY;
        scheduler->crowding.items[i] = 0;
    }
    for (size_t i = 0; i < scheduler->spread.count; i++) {
        if (scheduler->spread.counts.items[i].constraint->hard)
            continue;
        weigh_constraint(scheduler, &scheduler->spread.counts.items[i]);
        weighed = true;
    }
    for (size_t i = 0; i < count; i++)
        if (candidates[i].raw != NO_KEY)
            candidates[i].raw = lrint(scheduler->crowding.items[i]);
    return weighed;
}

static void count_for_term(const Cluster *cluster, const AffinityTerm *term, DomainSums *pods)
{
    domains_clear(pods);
    for (size_t i = 0; i < term->selected.count; i++) {
        const Indexes *groups = &cluster->kinds[term->selected.items[i]].groups;
        for (size_t at = 0; at < groups->count; at++) {
            const PodGroup *group = cluster_group(cluster, groups->items[at]);
            for (size_t pod = 0; pod < group->bound; pod++)
                domain_add(
                    pods,
                    site_domain(term->topology, node_site(cluster, group->pods.items[pod].node)),
                    1);
        }
    }
}

static void score_affinity(const Cluster *cluster, const PodKind *kind)
{
    Scheduler *scheduler = cluster->scheduler;
    FeasibleNode *candidates = scheduler->candidates.items;
    int64_t least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < scheduler->candidates.count; i++) {
        candidates[i].raw = 0;
        for (size_t at = 0; at < kind->affinity_count; at++) {
            Domain domain = candidate_domain(kind->affinity[at].topology, &candidates[i]);
            if (domain != NO_DOMAIN)
                candidates[i].raw += (int64_t)kind->affinity[at].weight *
                                     domain_sum(&scheduler->term_pods.items[at], domain);
        }
        least = LESSER(least, candidates[i].raw);
        most = GREATER(most, candidates[i].raw);
    }
    for (size_t i = 0; most > least && i < scheduler->candidates.count; i++) {
        double share = (double)(candidates[i].raw - least) / (double)(most - least);
        candidates[i].score += AFFINITY_WEIGHT * (int32_t)(TOP_SCORE * share);
    }
}

void topology_scores_begin(Cluster *cluster, size_t group)
{
    Scheduler *scheduler = cluster->scheduler;
    const PodGroup *owner = cluster_group(cluster, group);
    scheduler->tallied = owner->spec->spread_count == 0;
    for (size_t i = 0; scheduler->tallied && i < owner->bound; i++)
        count_own_pod(cluster, owner->pods.items[i].node);
    while (scheduler->term_pods.count < owner->spec->affinity_count)
        VECTOR_ADD(scheduler->term_pods, (DomainSums){0});
    for (size_t i = 0; i < owner->spec->affinity_count; i++)
        count_for_term(cluster, &owner->spec->affinity[i], &scheduler->term_pods.items[i]);
    scheduler->counted = true;
}

void topology_scores_add(Cluster *cluster, size_t group)
{
    const PodGroup *owner = cluster_group(cluster, group);
    if (owner->spec->spread_count == 0)
        weigh_default_spread(cluster);
    if (owner->spec->spread_count == 0 || weigh_own_spread(cluster->scheduler))
        score_crowding(cluster->scheduler);
    if (owner->spec->affinity_count > 0)
        score_affinity(cluster, owner->spec);
}

void topology_scores_count(Cluster *cluster, size_t group, NodeId id)
{
    Scheduler *scheduler = cluster->scheduler;
    const PodGroup *owner = cluster_group(cluster, group);
    if (scheduler->tallied)
        count_own_pod(cluster, id);
    for (size_t i = 0; scheduler->counted && i < owner->spec->affinity_count; i++) {
        const AffinityTerm *term = &owner->spec->affinity[i];
        if (kinds_include(term->selected, owner->kind))
            domain_add(&scheduler->term_pods.items[i],
                       site_domain(term->topology, node_site(cluster, id)), 1);
    }
}

void topology_scores_forget(Cluster *cluster, size_t group)
{
    Scheduler *scheduler = cluster->scheduler;
    if (scheduler->tallied)
        group_tally(cluster, cluster_group(cluster, group), -1);
    domains_clear(&scheduler->zone_pods);
    scheduler->tallied = scheduler->counted = false;
}
