/* The nodes that a trial may put pods on, in the order of first fit, and for each size of pod those
 * of them that have room for one.
 *
 * Consolidation runs hundreds of trials on one state of the cluster, in which most nodes are full.
 * A trial only ever takes room, so each size's list is made once and serves them all. */
#pragma once

#include "models/karpenter/state.h"

typedef struct {
    NodeId node;
    int32_t last_placed; /* in TrialPlacements.placed; or NONE_PLACED */
    size_t shape;
    Resources room; /* outside any trial */
    Resources left; /* in the present one */
} Host;

/* The hosts with room for `need`, as far as they have been picked out of a wider list. */
typedef struct {
    Resources need;
    size_t wider;       /* in Hosts.lists; the first list is every host */
    int64_t revision;   /* of the cluster, for which the rest holds */
    size_t picked_over; /* so many of the wider list were looked at; SIZE_MAX for all */
    VECTOR(int32_t) slots;
} HostList;

typedef struct {
    Resources capacity;
    int64_t nodes;
} PoolUsage;

typedef struct {
    const Karpenter *karpenter;
    int64_t revision; /* of the cluster, when these were listed */
    VECTOR(Host) all; /* those that are Ready and then those in flight, each oldest first */
    size_t ready;     /* so many of them are Ready */
    Indexes slots;    /* in `all`, by node */
    PoolUsage *usage; /* by pool: of the nodes that are not leaving */
    VECTOR(HostList) lists;
    size_t *kind_lists; /* by kind */
} Hosts;

enum { NO_HOST = -1 };

void hosts_open(Hosts *hosts, Karpenter *karpenter);
void hosts_close(Hosts *hosts);

/* Lists them anew if the cluster has changed. */
void hosts_survey(Hosts *hosts);

/* The slow path of hosts_with_room: extends the list as far as `position`. */
int32_t hosts_pick_more(Hosts *hosts, HostList *list, size_t position);

/* The slot of the host at `position` among those with room for a pod of the kind; or NO_HOST. */
static inline int32_t hosts_with_room(Hosts *hosts, size_t kind, size_t position)
{
    HostList *list = &hosts->lists.items[hosts->kind_lists[kind]];
    if (list->revision == hosts->revision && position < list->slots.count)
        return list->slots.items[position];
    if (list->revision == hosts->revision && list->picked_over == SIZE_MAX)
        return NO_HOST;
    return hosts_pick_more(hosts, list, position);
}
