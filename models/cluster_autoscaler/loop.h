/* The stages of the cluster autoscaler's loop, which loop.c puts in order. */
#pragma once

#include "models/cluster_autoscaler/state.h"

/* The snapshot, in snapshot.c. */

/* Fills in ClusterAutoscaler.classes. */
void snapshot_classify_kinds(ClusterAutoscaler *ca);

/* Takes in what has changed in the cluster. */
void snapshot_catch_up(ClusterAutoscaler *ca);

/* What is known of any node, even one that is new since then. */
const CaNode *snapshot_node(const ClusterAutoscaler *ca, const ClusterNode *node);

/* The requests of a node's pods, the expendable ones aside. */
Resources visible_requests(const ClusterAutoscaler *ca, const ClusterNode *node);

/* Removes a node from the cluster in a way that spares the snapshot a new index. */
void snapshot_remove_node(ClusterAutoscaler *ca, NodeId id);

/* Must come before any placement, and again once nodes were ordered. */
void snapshot_prepare(ClusterAutoscaler *ca);

/* Whether the autoscaler counts on the pool's nodes on order, the overdue aside. */
bool pool_has_upcoming(const ClusterAutoscaler *ca, size_t pool);

/* Lets pods be placed on the nodes on order, or no longer. */
void snapshot_show_upcoming(ClusterAutoscaler *ca, bool shown);

/* Counts the nodes on order that are domains for spread throughout this loop. */
void snapshot_count_upcoming(ClusterAutoscaler *ca);

/* Takes a node and its pods out for a trial drain, or puts them back. */
void snapshot_set_drained(ClusterAutoscaler *ca, const ClusterNode *node, bool drained);

/* Ends the loop's use of the snapshot. */
void snapshot_discard(ClusterAutoscaler *ca);

/* The requests on a node in the snapshot, those of DaemonSets aside. */
Resources snapshot_load(const ClusterAutoscaler *ca, const ClusterNode *node);

/* Placing pods there, in first_fit.c. */

/* Counts the snapshot for a group's constraints, in ClusterAutoscaler.spread. */
Spread *snapshot_spread(ClusterAutoscaler *ca, size_t group);

/* Puts one pod on the oldest node that fits it and that `spread` admits; or gives NO_NODE. */
NodeId snapshot_place_spread(ClusterAutoscaler *ca, Spread *spread);

/* Puts up to `count` pods on the oldest nodes that fit them. Returns how many found no place.
 * `leaving` is the node whose drain is being tried, or null. */
Count snapshot_place(ClusterAutoscaler *ca, size_t group, Count count, const ClusterNode *leaving);

/* Repeats an earlier placement for up to `count` pods, as far as its node still takes them. Returns
 * how many it does. */
Count snapshot_place_again(ClusterAutoscaler *ca, const Placement *hint, Count count);

/* Passes over the old nodes that cannot take the group's pods, before a mark, so that an undo does
 * not make the next search walk them again. */
void snapshot_look_ahead(ClusterAutoscaler *ca, size_t group);

static inline SnapshotMark snapshot_mark(const ClusterAutoscaler *ca)
{
    return (SnapshotMark){ca->placements.count, ca->cursor_moves.count};
}

/* Takes back every placement since the mark. */
void snapshot_undo(ClusterAutoscaler *ca, SnapshotMark mark);

/* Whether anti-affinity keeps the kind from joining the chain of placements that ends at `last`. */
bool placements_repel(const ClusterAutoscaler *ca, const PlacementList *placements, int32_t last,
                      const PodKind *kind);

/* Orders and backoff, in orders.c. */

/* Closes orders that are complete or late, and gives up on machines. False ends the loop. */
bool orders_settle(ClusterAutoscaler *ca);

/* Asks the provider for nodes. False when it refuses. */
bool orders_place(ClusterAutoscaler *ca, size_t pool, Count count, NodeChange cause);

Count pool_overdue(const ClusterAutoscaler *ca, size_t pool);

static inline bool pool_is_backed_off(const ClusterAutoscaler *ca, size_t pool)
{
    return ca->cluster->now <= ca->pools[pool].backoff.until;
}

/* Limits over the whole cluster, in totals.c. */

typedef struct {
    int64_t cores, memory;
} Totals;

/* Adds so many nodes of a shape, which may be negative. */
void totals_add(Totals *totals, const NodeShape *shape, Count nodes);

/* The capacity of every pool's target; or only of the Ready nodes that are not in deletion. */
Totals totals_of(const ClusterAutoscaler *ca, bool only_ready);

bool totals_below_minimum(const CaFlags *flags, Totals totals);

/* The nodes that have joined, as max-nodes-total counts them: without those that are cordoned. */
Count totals_ready_nodes(const ClusterAutoscaler *ca);

/* How many more nodes max-nodes-total allows; and cores-total and memory-total, of a pool. */
Count totals_nodes_left(const ClusterAutoscaler *ca);
Count totals_resources_left(const ClusterAutoscaler *ca, size_t pool);

/* Scaling up, in pending.c, scale_up.c and estimate.c. */

/* Places the pending pods in the snapshot, and lists those that are left over. */
void unhelped_find(ClusterAutoscaler *ca);

/* Tries one pod of each unhelped group on a new node of each shape, and fills in `passes`. */
void templates_try(ClusterAutoscaler *ca);

static inline bool template_passes(const ClusterAutoscaler *ca, const Unhelped *unhelped,
                                   size_t shape)
{
    return ca->passes.items[unhelped->row + shape];
}

/* Packs the unhelped pods onto at most `limit` new nodes of a shape. */
ExpansionOption estimate(ClusterAutoscaler *ca, size_t shape, Count limit);

typedef enum { SCALE_UP_NO_OPTION, SCALE_UP_ORDERED, SCALE_UP_REFUSED } ScaleUp;

ScaleUp scale_up(ClusterAutoscaler *ca);
void raise_to_minimums(ClusterAutoscaler *ca);

/* The option that the chain of expanders picks, of at least one; in expander.c. */
ExpansionOption expanders_choose(ClusterAutoscaler *ca, ExpansionOption *options, size_t count);

/* Scaling down, in unneeded.c and scale_down.c. */

void unneeded_find(ClusterAutoscaler *ca);

/* The resource that decides a node's utilization, given the requests of its pods. */
Resource node_utilization(const ClusterAutoscaler *ca, size_t pool, Resources load,
                          double *utilization);
double pool_threshold(const ClusterAutoscaler *ca, size_t pool);

void scale_down(ClusterAutoscaler *ca);

/* When the delays after the last scale-up and deletion end for a pool's nodes. */
Seconds cool_down_end(const ClusterAutoscaler *ca, size_t pool);

void soft_taints_update(ClusterAutoscaler *ca);

/* Deleting nodes, in drain.c. */

/* Why the group's pods keep the node from being drained, their budget aside. */
Blocker drain_blocker(ClusterAutoscaler *ca, size_t group, NodeId id);

/* Whether a drain may begin only while the group's budget has a disruption left. */
bool drain_heeds_budget(const ClusterAutoscaler *ca, const PodGroup *group);

void deletion_start(ClusterAutoscaler *ca, NodeId id);

/* Takes each node in deletion as far as it is due: a last check, evictions, removal. */
void deletions_step(ClusterAutoscaler *ca);

/* Calls off the deletions that the pool's bounds no longer allow. */
void deletions_follow_bounds(ClusterAutoscaler *ca, size_t pool);
