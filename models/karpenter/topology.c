#include "models/karpenter/topology.h"

#include "models/cluster/pods.h"

#include <stdlib.h>

void placements_open(TrialPlacements *placements, const Karpenter *karpenter)
{
    size_t kinds = karpenter->cluster->spec->kind_count;
    *placements = (TrialPlacements){.first_link = alloc_zeroed(kinds, sizeof(int32_t))};
    for (size_t i = 0; i < kinds; i++)
        placements->first_link[i] = -1;
}

void placements_close(TrialPlacements *placements)
{
    void *arrays[] = {
        placements->vacated.items,     placements->placed.items, placements->tallies.items,
        placements->counts.items,      placements->links.items,  placements->first_link,
        placements->first_tally.items,
    };
    for (size_t i = 0; i < LENGTH(arrays); i++)
        free(arrays[i]);
}

void placements_clear(TrialPlacements *placements)
{
    for (size_t i = 0; i < placements->links.count; i++)
        placements->first_link[placements->links.items[i].kind] = -1;
    placements->placed.count = placements->tallies.count = 0;
    placements->counts.count = placements->links.count = 0;
}

bool placements_move(const TrialPlacements *placements, Karpenter *karpenter, const PodGroup *group,
                     const ClusterPod *pod)
{
    return placements->vacated.items[pod->node] &&
           !karpenter->market.kinds[group->kind].budget_forbids &&
           !karpenter_awaits(karpenter, pod_protected_until(karpenter, group, pod));
}

static const KindDemands *demands_of(const Karpenter *karpenter, size_t group)
{
    return &karpenter->market.kinds[cluster_group(karpenter->cluster, group)->kind];
}

/* The domain in which a node of the shape counts; or NO_DOMAIN. */
static Domain counted_domain(const TopologyRule *rule, size_t shape)
{
    const SpreadConstraint *spread = &rule->spread;
    return !spread->takes_part || spread->takes_part[shape] ? spread->topology->domains[shape]
                                                            : NO_DOMAIN;
}

/* Whether a rule of `owner` counts the pods of `group`. */
static bool selects(const Cluster *cluster, const TopologyRule *rule, size_t owner, size_t group)
{
    return (group == owner || !rule->spread.same_revision) &&
           kinds_include(rule->spread.selected, cluster_group(cluster, group)->kind);
}

/* The domains are those in which a pool could launch, and those of the nodes that have joined. */
static void list_domains(const Karpenter *karpenter, const TopologyRule *rule, Count *counts)
{
    const Cluster *cluster = karpenter->cluster;
    for (Domain domain = 0; domain <= rule->spread.topology->domain_count; domain++)
        counts[domain] = rule->launchable[domain] ? 0 : NO_COUNT;
    for (size_t i = 0; i < cluster->spec->pool_count; i++) {
        const PoolSpec *pool = &cluster->spec->pools[i];
        if (pool->autoscaler == karpenter->index)
            continue;
        for (size_t shape = pool->first_shape; shape < pool->first_shape + pool->shape_count;
             shape++)
            if (cluster->shapes[shape].ready > 0)
                counts[counted_domain(rule, shape)] = 0;
    }
}

static void count_staying(const TrialPlacements *placements, Karpenter *karpenter,
                          const DomainTally *tally, size_t kind)
{
    const Cluster *cluster = karpenter->cluster;
    const Indexes *groups = &cluster->kinds[kind].groups;
    Count *counts = &placements->counts.items[tally->first];
    for (size_t i = 0; i < groups->count; i++) {
        if (tally->rule->spread.same_revision && groups->items[i] != tally->group)
            continue;
        const PodGroup *group = cluster_group(cluster, groups->items[i]);
        for (const ClusterPod *pod = group->pods.items, *end = pod + group->bound; pod < end; pod++)
            if (!placements_move(placements, karpenter, group, pod))
                counts[counted_domain(tally->rule, cluster_node(cluster, pod->node)->shape)]++;
    }
}

void placements_count_staying(TrialPlacements *placements, Karpenter *karpenter, size_t group)
{
    const KindDemands *demands = demands_of(karpenter, group);
    if (demands->rule_count == 0)
        return;
    VECTOR_RESIZE(placements->first_tally, karpenter->cluster->groups.count);
    placements->first_tally.items[group] = placements->tallies.count;
    for (size_t i = 0; i < demands->rule_count; i++) {
        DomainTally tally = {&demands->rules[i], group, placements->counts.count};
        const SpreadConstraint *spread = &tally.rule->spread;
        VECTOR_ADD(placements->tallies, tally);
        if (!tally.rule->by_domain)
            continue;
        VECTOR_RESIZE(placements->counts, tally.first + (size_t)spread->topology->domain_count + 1);
        list_domains(karpenter, tally.rule, &placements->counts.items[tally.first]);
        for (size_t at = 0; at < spread->selected.count; at++) {
            size_t kind = spread->selected.items[at];
            TallyLink link = {placements->tallies.count - 1, kind, placements->first_link[kind]};
            count_staying(placements, karpenter, &tally, kind);
            placements->first_link[kind] = (int32_t)placements->links.count;
            VECTOR_ADD(placements->links, link);
        }
    }
}

/* Spread counts a pod on a claim only once the claim has one domain left. Anti-affinity counts it
 * in every domain that the claim might yet take. */
static void count_on_claim(const Karpenter *karpenter, const TopologyRule *rule,
                           const Bits *allowed, Count *counts)
{
    Domain found = 0, last = NO_DOMAIN;
    for (Domain domain = 1; domain <= rule->spread.topology->domain_count; domain++) {
        if (!bits_meet(allowed, rule->by_domain[domain], karpenter->market.words))
            continue;
        counts[domain] += rule->is_anti_affinity;
        found++;
        last = domain;
    }
    if (found == 1 && !rule->is_anti_affinity && counts[last] != NO_COUNT)
        counts[last]++;
}

void placements_add(TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                    int32_t *last, size_t shape, const Bits *allowed)
{
    VECTOR_ADD(placements->placed, (PlacedPod){group, *last});
    *last = (int32_t)placements->placed.count - 1;
    size_t kind = cluster_group(karpenter->cluster, group)->kind;
    for (int32_t i = placements->first_link[kind]; i >= 0; i = placements->links.items[i].next) {
        const DomainTally *tally = &placements->tallies.items[placements->links.items[i].tally];
        Count *counts = &placements->counts.items[tally->first];
        if (tally->rule->spread.same_revision && tally->group != group)
            continue;
        if (shape == NO_SHAPE) {
            count_on_claim(karpenter, tally->rule, allowed, counts);
        } else {
            Count *count = &counts[counted_domain(tally->rule, shape)];
            *count = GREATER(*count, 0) + 1;
        }
    }
}

static Count count_on_host(const TrialPlacements *placements, const Cluster *cluster,
                           const TopologyRule *rule, size_t owner, const ClusterNode *node,
                           int32_t last)
{
    Count count = 0;
    for (size_t i = 0; node && i < node->residents.count; i++) {
        const Resident *resident = &node->residents.items[i];
        if (selects(cluster, rule, owner, resident->group))
            count += resident->count - resident->terminating;
    }
    for (int32_t i = last; i != NONE_PLACED; i = placements->placed.items[i].previous)
        count += selects(cluster, rule, owner, placements->placed.items[i].group);
    return count;
}

bool host_admits(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                 const Attempt *attempt, const ClusterNode *node, int32_t last)
{
    const Cluster *cluster = karpenter->cluster;
    const PodKind *kind = cluster_group(cluster, group)->spec;
    if (kind->repelled.count > 0) {
        if (node && node_repels(cluster, node, kind))
            return false;
        for (int32_t i = last; i != NONE_PLACED; i = placements->placed.items[i].previous)
            if (kinds_include(kind->repelled,
                              cluster_group(cluster, placements->placed.items[i].group)->kind))
                return false;
    }

    /* There can always be another host, so the lowest count is 0. */
    for (size_t i = 0; i < attempt->rule_count; i++) {
        const TopologyRule *rule = &demands_of(karpenter, group)->rules[i];
        if (!rule->by_domain &&
            count_on_host(placements, cluster, rule, group, node, last) + rule->self >
                rule->spread.max_skew)
            return false;
    }
    return true;
}

/* The highest count that a domain may have and still take the pod. */
static Count highest_allowed(const TopologyRule *rule, const Count *counts)
{
    Count lowest = INT32_MAX, known = 0;
    for (Domain domain = 1; domain <= rule->spread.topology->domain_count; domain++) {
        if (counts[domain] == NO_COUNT)
            continue;
        lowest = LESSER(lowest, counts[domain]);
        known++;
    }
    if (known < GREATER(rule->spread.min_domains, 1))
        lowest = 0;
    return (Count)LESSER((int64_t)lowest + rule->spread.max_skew - rule->self, INT32_MAX);
}

static const DomainTally *tally_of(const TrialPlacements *placements, size_t group, size_t rule)
{
    return &placements->tallies.items[placements->first_tally.items[group] + rule];
}

bool domains_admit(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                   const Attempt *attempt, size_t shape)
{
    for (size_t i = 0; i < attempt->rule_count; i++) {
        const TopologyRule *rule = &demands_of(karpenter, group)->rules[i];
        if (!rule->by_domain)
            continue;
        const Count *counts = &placements->counts.items[tally_of(placements, group, i)->first];
        Domain domain = rule->spread.topology->domains[shape];
        if (domain == NO_DOMAIN || counts[domain] == NO_COUNT ||
            counts[domain] > highest_allowed(rule, counts))
            return false;
    }
    return true;
}

/* Anti-affinity leaves the claim every empty domain. Spread pins it to the emptiest one. */
static void narrow(const TopologyRule *rule, const Count *counts, size_t words, Bits *allowed)
{
    Count highest = highest_allowed(rule, counts);
    Domain best = NO_DOMAIN;
    bits_remove(allowed, rule->by_domain[NO_DOMAIN], words);
    for (Domain domain = 1; domain <= rule->spread.topology->domain_count; domain++) {
        if (counts[domain] == NO_COUNT || counts[domain] > highest)
            bits_remove(allowed, rule->by_domain[domain], words);
        else if ((best == NO_DOMAIN || counts[domain] < counts[best]) &&
                 bits_meet(allowed, rule->by_domain[domain], words))
            best = domain;
    }
    if (!rule->is_anti_affinity)
        bits_keep(allowed, rule->by_domain[best], words);
}

bool domains_narrow(const TrialPlacements *placements, const Karpenter *karpenter, size_t group,
                    const Attempt *attempt, Bits *allowed)
{
    bool narrowed = false;
    for (size_t i = 0; i < attempt->rule_count; i++) {
        const TopologyRule *rule = &demands_of(karpenter, group)->rules[i];
        if (!rule->by_domain)
            continue;
        narrow(rule, &placements->counts.items[tally_of(placements, group, i)->first],
               karpenter->market.words, allowed);
        narrowed = true;
    }
    return narrowed;
}
