#include "models/karpenter/hosts.h"

#include <stdlib.h>

static int64_t power_of_two_below(int64_t amount)
{
    return amount > 0 ? (int64_t)1 << (63 - __builtin_clzll((uint64_t)amount)) : 0;
}

static size_t list_for(Hosts *hosts, Resources need, size_t wider)
{
    for (size_t i = hosts->lists.count; i > 0; i--)
        if (memcmp(&hosts->lists.items[i - 1].need, &need, sizeof need) == 0)
            return i - 1;
    VECTOR_ADD(hosts->lists, (HostList){need, wider, .revision = -1});
    return hosts->lists.count - 1;
}

/* A size's list is picked out of that of a rounder size, which many sizes share. */
void hosts_open(Hosts *hosts, Karpenter *karpenter)
{
    Market *market = &karpenter->market;
    const ClusterSpec *spec = market->cluster;
    *hosts = (Hosts){
        .karpenter = karpenter,
        .revision = -1,
        .usage = market_alloc(market, karpenter->spec->pool_count, sizeof(PoolUsage)),
        .kind_lists = market_alloc(market, spec->kind_count, sizeof(size_t)),
    };
    list_for(hosts, (Resources){0}, 0);
    for (size_t i = 0; i < spec->kind_count; i++) {
        size_t kind = market->by_size[i], list = 0;
        const Resources *requests = &spec->kinds[kind].requests;
        Resources round = {0};
        for (int resource = RESOURCE_CPU; resource <= RESOURCE_MEMORY; resource++) {
            round.of[resource] = power_of_two_below(requests->of[resource]);
            list = list_for(hosts, round, list);
        }
        hosts->kind_lists[kind] = list_for(hosts, *requests, list);
    }
}

void hosts_close(Hosts *hosts)
{
    for (size_t i = 0; i < hosts->lists.count; i++)
        free(hosts->lists.items[i].slots.items);
    free(hosts->lists.items);
    free(hosts->all.items);
    free(hosts->slots.items);
}

static void add_hosts(Hosts *hosts, NodePhase phase)
{
    const Cluster *cluster = hosts->karpenter->cluster;
    for (size_t i = 0; i < cluster->by_age.count; i++) {
        NodeId id = cluster->by_age.items[i];
        const ClusterNode *node = cluster_node(cluster, id);
        if (node->phase != phase)
            continue;

        /* Karpenter knows nothing of what others have ordered. */
        size_t pool = hosts->karpenter->own_pools[node->pool];
        if (phase == NODE_ON_ORDER && pool == NO_POOL)
            continue;
        const NodeShape *shape = node_shape(cluster, node);
        Resources room = resources_less(shape_room(shape), &node->used);
        hosts->slots.items[id] = hosts->all.count;
        hosts->all.items[hosts->all.count++] = (Host){id, NONE_PLACED, node->shape, room, room};
        if (pool == NO_POOL)
            continue;
        resources_add(&hosts->usage[pool].capacity, &shape->capacity, 1);
        hosts->usage[pool].nodes++;
    }
}

void hosts_survey(Hosts *hosts)
{
    const Cluster *cluster = hosts->karpenter->cluster;
    if (hosts->revision == cluster->revision)
        return;
    hosts->revision = cluster->revision;
    VECTOR_RESIZE(hosts->slots, cluster->nodes.count);
    VECTOR_RESIZE(hosts->all, cluster->by_age.count);
    hosts->all.count = 0;
    memset(hosts->usage, 0, hosts->karpenter->spec->pool_count * sizeof *hosts->usage);
    add_hosts(hosts, NODE_READY);
    hosts->ready = hosts->all.count;
    add_hosts(hosts, NODE_ON_ORDER);

    HostList *every = &hosts->lists.items[0];
    VECTOR_RESIZE(every->slots, hosts->all.count);
    for (size_t slot = 0; slot < hosts->all.count; slot++)
        every->slots.items[slot] = (int32_t)slot;
    every->revision = hosts->revision;
    every->picked_over = SIZE_MAX;
}

int32_t hosts_pick_more(Hosts *hosts, HostList *list, size_t position)
{
    HostList *wider = &hosts->lists.items[list->wider];
    if (list->revision != hosts->revision) {
        list->revision = hosts->revision;
        list->slots.count = list->picked_over = 0;
        hosts_pick_more(hosts, wider, SIZE_MAX);
    }
    size_t at = list->picked_over;
    for (; at < wider->slots.count && list->slots.count <= position; at++)
        if (resources_fit(&list->need, &hosts->all.items[wider->slots.items[at]].room))
            VECTOR_ADD(list->slots, wider->slots.items[at]);
    list->picked_over = at < wider->slots.count ? at : SIZE_MAX;
    return position < list->slots.count ? list->slots.items[position] : NO_HOST;
}
