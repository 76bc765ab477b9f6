#include "models/karpenter/shortcuts.h"

#include <stdlib.h>

/* Spread or anti-affinity may keep such a pod off a node that has room for it. */
static bool heeds_neighbours(const Market *market, size_t kind)
{
    return market->kinds[kind].rule_count > 0 || market->cluster->kinds[kind].repelled.count > 0;
}

static bool share_fate(const Hosts *hosts, size_t a, size_t b)
{
    const Market *market = &hosts->karpenter->market;
    return hosts->kind_lists[a] == hosts->kind_lists[b] &&
           market->kinds[a].attempts[0].admitted == market->kinds[b].attempts[0].admitted &&
           market->kinds[a].budget_forbids == market->kinds[b].budget_forbids &&
           heeds_neighbours(market, a) == heeds_neighbours(market, b);
}

void shortcuts_open(Shortcuts *shortcuts, Hosts *hosts)
{
    const Market *market = &hosts->karpenter->market;
    *shortcuts = (Shortcuts){hosts, .backlog_revision = -1};
    VECTOR_RESIZE(shortcuts->kind_classes, market->cluster->kind_count);
    for (size_t rank = 0, first_of_size = 0; rank < market->cluster->kind_count; rank++) {
        size_t kind = market->by_size[rank], count = shortcuts->classes.count;
        if (market->kinds[kind].size_class == rank)
            first_of_size = count;
        size_t at = first_of_size;
        while (at < count && !share_fate(hosts, shortcuts->classes.items[at].kind, kind))
            at++;
        if (at == count)
            VECTOR_ADD(shortcuts->classes,
                       (FateClass){kind, market->cluster->kinds[kind].requests, .revision = -1});
        shortcuts->kind_classes.items[kind] = at;
    }
}

void shortcuts_close(Shortcuts *shortcuts)
{
    free(shortcuts->classes.items);
    free(shortcuts->kind_classes.items);
    free(shortcuts->group_classes.items);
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

static Fate find_fate(Shortcuts *shortcuts, size_t kind)
{
    Hosts *hosts = shortcuts->hosts;
    const Market *market = &hosts->karpenter->market;
    int32_t first = hosts_with_room(hosts, kind, 0);
    if (market->kinds[kind].budget_forbids || (first != NO_HOST && (size_t)first < hosts->ready))
        return FATE_OPEN;
    bool lands_in_flight =
        !heeds_neighbours(market, kind) &&
        has_place_in_flight(shortcuts, kind, market->kinds[kind].attempts[0].admitted);
    return lands_in_flight ? FATE_IN_FLIGHT : FATE_STRANDED;
}

/* Adds the node's stranded pods to a sum. False when one of its pods lands on a node in flight. */
static bool sum_stranded(Shortcuts *shortcuts, const ClusterNode *node, Resources *stranded)
{
    const size_t *group_classes = shortcuts->group_classes.items;
    FateClass *classes = shortcuts->classes.items;
    int64_t revision = shortcuts->hosts->revision;
    for (size_t i = 0, count = node->residents.count; i < count; i++) {
        const Resident *pods = &node->residents.items[i];
        FateClass *class = &classes[group_classes[pods->group]];
        if (class->revision != revision) {
            class->revision = revision;
            class->fate = find_fate(shortcuts, class->kind);
        }
        if (class->fate == FATE_OPEN || pods->count == pods->terminating)
            continue;
        if (class->fate == FATE_IN_FLIGHT)
            return false;
        resources_add(stranded, &class->requests, pods->count - pods->terminating);
    }
    return true;
}

StayReason shortcuts_judge(Shortcuts *shortcuts, const NodeRef *nodes, size_t count,
                           double price_ceiling)
{
    const Karpenter *karpenter = shortcuts->hosts->karpenter;
    const Cluster *cluster = karpenter->cluster;
    for (size_t group = shortcuts->group_classes.count; group < cluster->groups.count; group++)
        VECTOR_ADD(shortcuts->group_classes,
                   shortcuts->kind_classes.items[cluster_group(cluster, group)->kind]);
    Resources stranded = {0};
    for (size_t i = 0; i < count; i++)
        if (!sum_stranded(shortcuts, cluster_node(cluster, nodes[i].id), &stranded))
            return KEPT_NODE_IN_FLIGHT;
    bool is_too_dear =
        stranded.of[RESOURCE_PODS] > 0 &&
        !options_exist_below(&karpenter->market, &stranded, price_ceiling, &(size_t){0});
    return is_too_dear ? KEPT_NOTHING_CHEAPER : NO_OBJECTION;
}
