/* How many new nodes of one pool the waiting pods need: first fit, the largest pods first. */
#include "models/cluster_autoscaler/loop.h"

#include <stdlib.h>

/* One estimate under way. */
typedef struct {
    ClusterAutoscaler *ca;
    size_t shape;
    Count limit;
    bool exhausted; /* a pod wanted a node beyond the limit */
} Packing;

static void try_templates_for(ClusterAutoscaler *ca, const Unhelped *unhelped)
{
    const ClusterSpec *spec = ca->cluster->spec;
    const PodGroup *group = cluster_group(ca->cluster, unhelped->group);
    Spread *spread = group->spec->has_hard_spread ? snapshot_spread(ca, unhelped->group) : NULL;
    for (size_t shape = 0; shape < spec->shape_count; shape++) {
        bool *passes = &ca->passes.items[unhelped->row + shape];
        *passes = scales_pool(ca, spec->shapes[shape].pool) &&
                  cluster_pods_per_node(spec, group->kind, shape) > 0;
        if (!*passes || !spread)
            continue;
        spread_add_nodes(spread, shape, false, 1);
        *passes = spread_admits_shape(spread, shape);
        spread_add_nodes(spread, shape, false, -1);
    }
}

void templates_try(ClusterAutoscaler *ca)
{
    size_t shapes = ca->cluster->spec->shape_count;
    VECTOR_RESIZE(ca->passes, ca->unhelped.count * shapes);
    for (size_t i = 0; i < ca->unhelped.count; i++) {
        ca->unhelped.items[i].row = i * shapes;
        try_templates_for(ca, &ca->unhelped.items[i]);
    }
}

static int compare_sizes(const void *left, const void *right)
{
    const Unhelped *a = left, *b = right;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->group > b->group) - (a->group < b->group);
}

static void sort_by_size(ClusterAutoscaler *ca, const NodeShape *shape)
{
    for (size_t i = 0; i < ca->unhelped.count; i++) {
        Unhelped *unhelped = &ca->unhelped.items[i];
        const Resources *requests = &cluster_group(ca->cluster, unhelped->group)->spec->requests;
        unhelped->placed = 0;
        unhelped->size = resources_share(requests, &shape->allocatable, RESOURCE_CPU) +
                         resources_share(requests, &shape->allocatable, RESOURCE_MEMORY);
    }
    qsort(ca->unhelped.items, ca->unhelped.count, sizeof(Unhelped), compare_sizes);
}

static Site bin_site(const Packing *packing, size_t bin)
{
    return (Site){packing->shape, (NodeId)(packing->ca->cluster->nodes.count + bin)};
}

static bool open_bin(Packing *packing)
{
    ClusterAutoscaler *ca = packing->ca;
    packing->exhausted |= ca->bins.count >= (size_t)packing->limit;
    if (!packing->exhausted)
        VECTOR_ADD(ca->bins,
                   (PlannedNode){shape_room(&ca->cluster->spec->shapes[packing->shape]), -1});
    return !packing->exhausted;
}

/* The filters other than spread. */
static bool bin_fits(const ClusterAutoscaler *ca, size_t at, const PodKind *kind)
{
    const PlannedNode *bin = &ca->bins.items[at];
    return resources_fit(&kind->requests, &bin->free) &&
           !placements_repel(ca, &ca->bin_placements, bin->last_placement, kind);
}

static void fill_bin(const Packing *packing, size_t at, Unhelped *unhelped, Count count)
{
    ClusterAutoscaler *ca = packing->ca;
    PlannedNode *bin = &ca->bins.items[at];
    resources_add(&bin->free, &cluster_group(ca->cluster, unhelped->group)->spec->requests, -count);
    VECTOR_ADD(ca->bin_placements, (Placement){unhelped->group, count, bin_site(packing, at).host,
                                               bin->last_placement});
    bin->last_placement = (int32_t)ca->bin_placements.count - 1;
    unhelped->placed += count;
}

static void pack(Packing *packing, Unhelped *unhelped, Count wanted)
{
    ClusterAutoscaler *ca = packing->ca;
    const PodGroup *group = cluster_group(ca->cluster, unhelped->group);
    Count per_node = cluster_pods_per_node(ca->cluster->spec, group->kind, packing->shape);
    for (size_t at = 0; unhelped->placed < wanted && (at < ca->bins.count || open_bin(packing));
         at++) {
        Count most = LESSER(wanted - unhelped->placed, per_node);
        if (bin_fits(ca, at, group->spec))
            fill_bin(packing, at, unhelped,
                     resources_times(&group->spec->requests, &ca->bins.items[at].free, most));
    }
}

/* Puts one pod with a DoNotSchedule constraint in the first bin from `first` on that takes it. */
static bool try_bins(const Packing *packing, Unhelped *unhelped, size_t first)
{
    ClusterAutoscaler *ca = packing->ca;
    const PodKind *kind = cluster_group(ca->cluster, unhelped->group)->spec;
    for (size_t at = first; at < ca->bins.count; at++) {
        if (!bin_fits(ca, at, kind) || !spread_admits(&ca->spread, bin_site(packing, at)))
            continue;
        fill_bin(packing, at, unhelped, 1);
        spread_add_pods(&ca->spread, bin_site(packing, at), unhelped->group, 1);
        return true;
    }
    return false;
}

static bool spreads_over_hosts(const PodKind *kind)
{
    for (size_t i = 0; i < kind->spread_count; i++)
        if (!kind->spread[i].topology->domains)
            return true;
    return false;
}

/* Tries the last bin. A pod that only spread keeps out of it tries every other node, the cluster's
 * too, if it has a constraint on host names. */
static bool try_last_bin(const Packing *packing, Unhelped *unhelped)
{
    ClusterAutoscaler *ca = packing->ca;
    const PodKind *kind = cluster_group(ca->cluster, unhelped->group)->spec;
    size_t last = ca->bins.count - 1;
    if (try_bins(packing, unhelped, last))
        return true;
    if (!ca->rules.estimate_tries_hosts || !spreads_over_hosts(kind) || !bin_fits(ca, last, kind))
        return false;
    if (snapshot_place_spread(ca, &ca->spread) == NO_NODE)
        return try_bins(packing, unhelped, 0);
    unhelped->placed++;
    return true;
}

/* All the bins are in one zone, so they take only as many pods as that zone may be ahead. A bin
 * that refuses its first pod stays, empty, as a domain. */
static void pack_spread(Packing *packing, Unhelped *unhelped, Count wanted)
{
    ClusterAutoscaler *ca = packing->ca;
    Spread *spread = snapshot_spread(ca, unhelped->group);
    spread_add_nodes(spread, packing->shape, false, (Count)ca->bins.count);
    for (size_t i = 0; i < ca->bin_placements.count; i++) {
        const Placement *placement = &ca->bin_placements.items[i];
        spread_add_pods(spread, (Site){packing->shape, placement->node}, placement->group,
                        placement->count);
    }
    while (unhelped->placed < wanted && try_bins(packing, unhelped, 0))
        continue;
    while (unhelped->placed < wanted && !packing->exhausted) {
        size_t bins = ca->bins.count;
        if (bins > 0 && try_last_bin(packing, unhelped))
            continue;
        if ((bins > 0 && ca->bins.items[bins - 1].last_placement < 0) || !open_bin(packing))
            return;
        spread_add_nodes(spread, packing->shape, false, 1);
        if (!try_bins(packing, unhelped, bins))
            return;
    }
}

/* Every node that took a pod is counted, even one of the cluster's, which then orders too many. */
static Count count_nodes(const ClusterAutoscaler *ca, size_t placements_before)
{
    Count nodes = 0;
    for (size_t i = 0; i < ca->bins.count; i++)
        nodes += ca->bins.items[i].last_placement >= 0;
    for (size_t i = placements_before; i < ca->placements.count; i++)
        nodes += ca->placements.items[i].previous < (int32_t)placements_before;
    return nodes;
}

ExpansionOption estimate(ClusterAutoscaler *ca, size_t shape, Count limit)
{
    ExpansionOption option = {ca->cluster->spec->shapes[shape].pool, shape};
    Packing packing = {ca, shape, limit};
    SnapshotMark mark = snapshot_mark(ca);
    ca->bins.count = ca->bin_placements.count = 0;
    sort_by_size(ca, &ca->cluster->spec->shapes[shape]);
    for (size_t i = 0; i < ca->unhelped.count; i++) {
        Unhelped *unhelped = &ca->unhelped.items[i];
        const PodKind *kind = cluster_group(ca->cluster, unhelped->group)->spec;
        if (!template_passes(ca, unhelped, shape))
            continue;
        (kind->has_hard_spread ? pack_spread : pack)(&packing, unhelped,
                                                     ca->groups.items[unhelped->group].unhelped);
        option.pods += unhelped->placed;
        resources_add(&option.requests, &kind->requests, unhelped->placed);
    }
    option.nodes = count_nodes(ca, mark.placements);
    snapshot_undo(ca, mark);
    return option;
}
