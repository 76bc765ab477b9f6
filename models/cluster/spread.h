/* Topology spread: how many of the pods that a constraint selects are in each domain, and where one
 * more may go. The scheduler counts the cluster as it is. An autoscaler's trial adds or leaves out
 * nodes and pods as it plans them. */
#pragma once

#include "models/cluster/state.h"

/* A node, real or planned. Planned ones take the ids from Cluster.nodes.count on. */
typedef struct {
    size_t shape;
    NodeId host;
    bool cordoned;
} Site;

static inline Site node_site(const Cluster *cluster, NodeId id)
{
    const ClusterNode *node = cluster_node(cluster, id);
    return (Site){node->shape, id, node->phase == NODE_CORDONED};
}

/* NO_DOMAIN when the node lacks the key. */
static inline Domain site_domain(const Topology *topology, Site site)
{
    return topology->domains ? topology->domains[site.shape] : site.host + 1;
}

/* A sum for each domain, which costs only as much to clear as it was used. */
typedef struct {
    VECTOR(Count) sums;
    VECTOR(Domain) used;
} DomainSums;

static inline Count domain_sum(const DomainSums *sums, Domain domain)
{
    return (size_t)domain < sums->sums.count ? sums->sums.items[domain] : 0;
}

/* Lists a domain whose sum is 0 as used. */
void domain_open(DomainSums *sums, Domain domain);

static inline void domain_add(DomainSums *sums, Domain domain, Count amount)
{
    if (domain_sum(sums, domain) == 0)
        domain_open(sums, domain);
    sums->sums.items[domain] += amount;
}

void domains_clear(DomainSums *sums);
void domains_free(DomainSums *sums);

/* The counts of one constraint, over the nodes that take part in it. */
typedef struct {
    const SpreadConstraint *constraint;
    DomainSums pods;
    DomainSums nodes; /* unused for host names */
    Count hosts;
    Count self;   /* 1 if the constraint selects the pod that is to be placed */
    Count lowest; /* of any domain; NO_COUNT until it is next needed */
} SpreadCounts;

/* The constraints of one group's pods. A zeroed one is ready for spread_begin. */
typedef struct {
    const Cluster *cluster;
    size_t group;
    VECTOR(SpreadCounts) counts; /* kept between uses; the first `count` are in use */
    size_t count;
    Indexes selected; /* the groups whose pods count in any of them */
} Spread;

/* Starts with no node and no pod. */
void spread_begin(Spread *spread, const Cluster *cluster, size_t group);
void spread_free(Spread *spread);

/* Starts with the cluster as the scheduler sees it. */
void spread_count_cluster(Spread *spread, const Cluster *cluster, size_t group);

/* Adds the nodes that have joined, and those that a zone's outage has left unreachable. */
void spread_add_cluster_nodes(Spread *spread);

/* A negative `count` takes nodes away, which must have no pod counted on them. */
void spread_add_nodes(Spread *spread, size_t shape, bool cordoned, Count count);

/* Adds pods of any group. Those that no constraint selects change nothing. */
void spread_add_pods(Spread *spread, Site site, size_t group, Count count);

/* Whether the DoNotSchedule constraints let one more pod into the shape's domains, host names
 * aside; and onto one node. */
bool spread_admits_shape(Spread *spread, size_t shape);
bool spread_admits(Spread *spread, Site site);
