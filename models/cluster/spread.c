#include "models/cluster/spread.h"

#include <stdlib.h>

void domain_open(DomainSums *sums, Domain domain)
{
    while (sums->sums.count <= (size_t)domain)
        VECTOR_ADD(sums->sums, 0);
    VECTOR_ADD(sums->used, domain);
}

void domains_clear(DomainSums *sums)
{
    while (sums->used.count > 0)
        sums->sums.items[sums->used.items[--sums->used.count]] = 0;
}

void domains_free(DomainSums *sums)
{
    free(sums->sums.items);
    free(sums->used.items);
}

static bool selects(const Spread *spread, const SpreadConstraint *constraint, size_t group)
{
    if (constraint->same_revision && group != spread->group)
        return false;
    return kinds_include(constraint->selected, cluster_group(spread->cluster, group)->kind);
}

/* Lists the groups that the constraint at `index` is the first to select. */
static void list_selected(Spread *spread, size_t index)
{
    const SpreadConstraint *constraint = spread->counts.items[index].constraint;
    for (size_t i = 0; i < constraint->selected.count; i++) {
        const Indexes *groups = &spread->cluster->kinds[constraint->selected.items[i]].groups;
        for (size_t at = 0; at < groups->count; at++) {
            size_t first = 0, group = groups->items[at];
            while (first <= index &&
                   !selects(spread, spread->counts.items[first].constraint, group))
                first++;
            if (first == index)
                VECTOR_ADD(spread->selected, group);
        }
    }
}

void spread_begin(Spread *spread, const Cluster *cluster, size_t group)
{
    const PodKind *kind = cluster_group(cluster, group)->spec;
    spread->cluster = cluster;
    spread->group = group;
    spread->count = kind->spread_count;
    spread->selected.count = 0;
    while (spread->counts.count < spread->count)
        VECTOR_ADD(spread->counts, (SpreadCounts){0});
    for (size_t i = 0; i < spread->count; i++) {
        SpreadCounts *counts = &spread->counts.items[i];
        domains_clear(&counts->pods);
        domains_clear(&counts->nodes);
        counts->constraint = &kind->spread[i];
        counts->hosts = 0;
        counts->self = selects(spread, counts->constraint, group);
        counts->lowest = NO_COUNT;
        list_selected(spread, i);
    }
}

void spread_free(Spread *spread)
{
    for (size_t i = 0; i < spread->counts.count; i++) {
        domains_free(&spread->counts.items[i].pods);
        domains_free(&spread->counts.items[i].nodes);
    }
    free(spread->counts.items);
    free(spread->selected.items);
}

static bool takes_part(const SpreadConstraint *constraint, size_t shape, bool cordoned)
{
    return constraint->takes_part[shape] && !(cordoned && constraint->skips_cordoned);
}

void spread_add_nodes(Spread *spread, size_t shape, bool cordoned, Count count)
{
    for (size_t i = 0; count != 0 && i < spread->count; i++) {
        SpreadCounts *counts = &spread->counts.items[i];
        const Domain *domains = counts->constraint->topology->domains;
        if (!takes_part(counts->constraint, shape, cordoned))
            continue;
        if (domains)
            domain_add(&counts->nodes, domains[shape], count);
        counts->hosts += count;
        counts->lowest = NO_COUNT;
    }
}

void spread_add_cluster_nodes(Spread *spread)
{
    const Cluster *cluster = spread->cluster;
    for (size_t i = 0; i < cluster->shapes_in_use.count; i++) {
        size_t index = cluster->shapes_in_use.items[i];
        const ShapeState *shape = &cluster->shapes[index];
        spread_add_nodes(spread, index, false, shape->ready - shape->cordoned);
        spread_add_nodes(spread, index, true, shape->cordoned);
    }
    for (size_t i = 0; i < cluster->unreachable.count; i++)
        spread_add_nodes(spread, cluster->unreachable.items[i].shape, true,
                         cluster->unreachable.items[i].count);
}

void spread_add_pods(Spread *spread, Site site, size_t group, Count count)
{
    for (size_t i = 0; i < spread->count; i++) {
        SpreadCounts *counts = &spread->counts.items[i];
        const SpreadConstraint *constraint = counts->constraint;
        if (!takes_part(constraint, site.shape, site.cordoned) ||
            !selects(spread, constraint, group))
            continue;
        Domain domain = site_domain(constraint->topology, site);
        if (domain_sum(&counts->pods, domain) == counts->lowest)
            counts->lowest = NO_COUNT;
        domain_add(&counts->pods, domain, count);
    }
}

void spread_count_cluster(Spread *spread, const Cluster *cluster, size_t group)
{
    spread_begin(spread, cluster, group);
    spread_add_cluster_nodes(spread);
    for (size_t i = 0; i < spread->selected.count; i++) {
        const PodGroup *selected = cluster_group(cluster, spread->selected.items[i]);
        for (size_t at = 0; at < selected->bound; at++)
            spread_add_pods(spread, node_site(cluster, selected->pods.items[at].node),
                            spread->selected.items[i], 1);
    }
}

static Count find_lowest(const SpreadCounts *counts)
{
    const Topology *topology = counts->constraint->topology;
    Count lowest = INT32_MAX, domains = 0;
    if (topology->domains) {
        for (Domain domain = 1; domain <= topology->domain_count; domain++) {
            if (domain_sum(&counts->nodes, domain) == 0)
                continue;
            domains++;
            lowest = LESSER(lowest, domain_sum(&counts->pods, domain));
        }
    } else if ((size_t)counts->hosts == counts->pods.used.count) {
        domains = counts->hosts;
        for (size_t i = 0; i < counts->pods.used.count; i++)
            lowest = LESSER(lowest, counts->pods.sums.items[counts->pods.used.items[i]]);
    }
    return domains < GREATER(counts->constraint->min_domains, 1) ? 0 : lowest;
}

static bool admits(Spread *spread, Site site, bool with_hosts)
{
    for (size_t i = 0; i < spread->count; i++) {
        SpreadCounts *counts = &spread->counts.items[i];
        const SpreadConstraint *constraint = counts->constraint;
        if (!constraint->hard || (!with_hosts && !constraint->topology->domains))
            continue;
        if (counts->lowest == NO_COUNT)
            counts->lowest = find_lowest(counts);
        Count there = domain_sum(&counts->pods, site_domain(constraint->topology, site));
        if (there + counts->self - counts->lowest > constraint->max_skew)
            return false;
    }
    return true;
}

bool spread_admits_shape(Spread *spread, size_t shape)
{
    return admits(spread, (Site){shape}, false);
}

bool spread_admits(Spread *spread, Site site)
{
    return admits(spread, site, true);
}
