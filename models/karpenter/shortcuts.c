#include "models/karpenter/shortcuts.h"

#include <stdlib.h>

void shortcuts_open(Shortcuts *shortcuts, Hosts *hosts)
{
    *shortcuts = (Shortcuts){hosts, .backlog_revision = -1};
    while (shortcuts->by_size.count < hosts->lists.count)
        VECTOR_ADD(shortcuts->by_size, (KnownFate){.revision = -1});
}

void shortcuts_close(Shortcuts *shortcuts)
{
    free(shortcuts->by_group.items);
    free(shortcuts->by_size.items);
    free(shortcuts->backlog.items);
}

/* It may list too many, such as pods that cannot be moved, but never too few. */
static void list_backlog(Shortcuts *shortcuts)
{
    const Cluster *cluster = shortcuts->hosts->karpenter->cluster;
    shortcuts->backlog_revision = cluster->revision;
    shortcuts->backlog.count = 0;
    for (size_t i = 0; i < cluster->queue.count; i++) {
        const PodGroup *group = cluster_group(cluster, cluster->queue.items[i]);
        VECTOR_ADD(shortcuts->backlog, (Backlog){group->kind, group_pending(group)});
    }
    for (size_t i = 0; i < cluster->cordoned.count; i++) {
        const ClusterNode *node = cluster_node(cluster, cluster->cordoned.items[i]);
        for (size_t at = 0; at < node->residents.count; at++) {
            const Resident *resident = &node->residents.items[at];
            VECTOR_ADD(shortcuts->backlog,
                       (Backlog){cluster_group(cluster, resident->group)->kind, resident->count});
        }
    }
}

/* One pod of `other` leaves a node with room for at most so many fewer of `need`. */
static int64_t places_spoiled(const Resources *other, const Resources *need)
{
    int64_t most = 0;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (need->of[i] > 0)
            most = GREATER(most, (other->of[i] + need->of[i] - 1) / need->of[i]);
    return most;
}

/* Whether the nodes in flight have more places for such a pod than the pods before it could take
 * away. Those of the judged nodes need no counting, since one of them there ends the trial too. */
static bool has_place_in_flight(Shortcuts *shortcuts, size_t kind, const Bits *admitted)
{
    Hosts *hosts = shortcuts->hosts;
    const Market *market = &hosts->karpenter->market;
    const PodKind *kinds = market->cluster->kinds;
    int64_t places = 0;
    for (size_t slot = hosts->ready; slot < hosts->all.count; slot++) {
        const Host *host = &hosts->all.items[slot];
        if (bits_has(admitted, host->shape))
            places += resources_times(&kinds[kind].requests, &host->room,
                                      (Count)host->room.of[RESOURCE_PODS]);
    }
    if (shortcuts->backlog_revision != hosts->revision)
        list_backlog(shortcuts);
    for (size_t i = 0; i < shortcuts->backlog.count && places > 0; i++) {
        const Backlog *other = &shortcuts->backlog.items[i];
        if (market->kinds[other->kind].size_class <= market->kinds[kind].size_class)
            places -=
                other->count * places_spoiled(&kinds[other->kind].requests, &kinds[kind].requests);
    }
    return places > 0;
}

/* As far as a pod's size and its selectors decide. */
static Fate fate_of_size(Shortcuts *shortcuts, size_t kind, const Bits *admitted)
{
    Hosts *hosts = shortcuts->hosts;
    KnownFate *known = &shortcuts->by_size.items[hosts->kind_lists[kind]];
    if (known->revision == hosts->revision && known->admitted == admitted)
        return known->fate;
    int32_t first = hosts_with_room(hosts, kind, 0);
    *known = (KnownFate){hosts->revision, admitted, FATE_OPEN};
    if (first == NO_HOST || (size_t)first >= hosts->ready)
        known->fate =
            has_place_in_flight(shortcuts, kind, admitted) ? FATE_IN_FLIGHT : FATE_STRANDED;
    return known->fate;
}

static Fate fate_of_kind(Shortcuts *shortcuts, size_t kind)
{
    const Market *market = &shortcuts->hosts->karpenter->market;
    const KindDemands *demands = &market->kinds[kind];
    if (demands->budget_forbids)
        return FATE_OPEN;
    Fate fate = fate_of_size(shortcuts, kind, demands->attempts[0].admitted);

    /* Spread or anti-affinity may keep it off the nodes in flight. */
    bool heeds_neighbours =
        demands->rule_count > 0 || market->cluster->kinds[kind].repelled.count > 0;
    return heeds_neighbours ? LESSER(fate, FATE_STRANDED) : fate;
}

StayReason shortcuts_judge(Shortcuts *shortcuts, const NodeRef *nodes, size_t count,
                           double price_ceiling)
{
    const Karpenter *karpenter = shortcuts->hosts->karpenter;
    const Cluster *cluster = karpenter->cluster;
    Resources stranded = {0};
    while (shortcuts->by_group.count < cluster->groups.count)
        VECTOR_ADD(shortcuts->by_group, (KnownFate){.revision = -1});
    for (size_t i = 0; i < count; i++) {
        const ClusterNode *node = cluster_node(cluster, nodes[i].id);
        for (size_t at = 0; at < node->residents.count; at++) {
            const Resident *resident = &node->residents.items[at];
            const PodGroup *group = cluster_group(cluster, resident->group);
            KnownFate *known = &shortcuts->by_group.items[resident->group];
            if (known->revision != cluster->revision)
                *known =
                    (KnownFate){cluster->revision, .fate = fate_of_kind(shortcuts, group->kind)};
            if (known->fate == FATE_OPEN || resident->count == resident->terminating)
                continue;
            if (known->fate == FATE_IN_FLIGHT)
                return KEPT_NODE_IN_FLIGHT;
            resources_add(&stranded, &group->spec->requests,
                          resident->count - resident->terminating);
        }
    }
    bool is_too_dear =
        stranded.of[RESOURCE_PODS] > 0 &&
        !options_exist_below(&karpenter->market, &stranded, price_ceiling, &(size_t){0});
    return is_too_dear ? KEPT_NOTHING_CHEAPER : NO_OBJECTION;
}
