/* The working of one loop of the autoscaler, and the stages that loop.c puts in order. */
#pragma once

#include "models/cluster/internal.h"

/* Pods that a trial put on a node. A node's guests form a chain, latest first. */
typedef struct {
    size_t group;
    Count count;
    NodeId node;
    int32_t previous;
} Guest;

typedef VECTOR(Guest) Guests;

/* Pods of one group and one age that want a node. */
typedef struct {
    size_t group;
    Count count;
    Seconds created;
    int64_t serial;
} Wish;

/* A group's pods for which no node is there or on its way. */
typedef struct {
    size_t group;
    Count placed; /* by the last estimate */
    double size;  /* as a share of the node in that estimate */
} Shortfall;

/* A new node in an estimate. */
typedef struct {
    Resources free;
    int32_t last_guest;
} Bin;

/* What growing one pool would achieve. */
typedef struct {
    size_t pool;
    Count nodes, pods;
    Resources requests; /* of those pods */
} Option;

typedef struct {
    NodeId node;
    bool risky; /* its pods outnumber what their budget has left */
} Unneeded;

struct Loop {
    Guests guests;
    VECTOR(Wish) wishes;
    VECTOR(Shortfall) shortfalls;
    Seconds oldest_shortfall, oldest_gpu_shortfall;
    bool in_cool_down; /* for this loop alone, as the pending pods are very new */

    VECTOR(Bin) bins;
    Guests bin_guests;
    Option *options;  /* room for one for each pool */
    size_t *similar;  /* likewise */
    Count *additions; /* by pool */

    NodeIds eligible[3]; /* the empty nodes, those unneeded in the last loop, and the rest */
    VECTOR(Resident) movers;
    VECTOR(Unneeded) unneeded;
};

/* The scratch cluster, in scratch.c. */

/* Must come before any placement, and again once nodes were ordered. */
void scratch_prepare(Cluster *cluster);

/* Lets pods be placed on the nodes on order, or no longer. */
void scratch_show_upcoming(Cluster *cluster, bool shown);

/* Puts up to `count` pods on the oldest nodes that fit them. Returns how many found no place. */
Count scratch_place(Cluster *cluster, size_t group, Count count);

/* Notes for good which old nodes cannot take the group's pods, to spare later searches. */
void scratch_survey(Cluster *cluster, size_t group);

void scratch_close(Cluster *cluster, const ClusterNode *node);
void scratch_open(Cluster *cluster, const ClusterNode *node);

/* Takes back every placement since there were `count` guests. */
void scratch_undo(Cluster *cluster, size_t count);

/* Ends the loop's use of the scratch cluster. */
void scratch_discard(Cluster *cluster);

/* The requests on a node in the scratch cluster, those of DaemonSets aside. */
Resources scratch_load(const Cluster *cluster, const ClusterNode *node);

/* Whether anti-affinity keeps the kind from joining the chain of guests that ends at `last`. */
bool guests_repel(const Cluster *cluster, const Guests *guests, int32_t last, const PodKind *kind);

/* Orders and backoff, in orders.c. */

/* Closes orders that are complete or late, and gives up on machines. False ends the loop. */
bool orders_settle(Cluster *cluster);

/* Asks the provider for nodes. False when it refuses. */
bool orders_place(Cluster *cluster, size_t pool, Count count, NodeChange cause);

/* Whether the autoscaler counts on the pool's nodes on order, the overdue aside. */
bool pool_has_upcoming(const Cluster *cluster, const NodePool *pool);

static inline bool pool_is_backed_off(const Cluster *cluster, const NodePool *pool)
{
    return cluster->now <= pool->backoff.until;
}

/* Limits over the whole cluster, in totals.c. */

typedef struct {
    int64_t cores, memory;
} Totals;

/* Adds so many nodes of a pool, which may be negative. */
void totals_add(Totals *totals, const PoolSpec *pool, Count nodes);

/* The capacity of every pool's target. */
Totals totals_of(const Cluster *cluster);

bool totals_below_minimum(const ClusterFlags *flags, Totals totals);

/* How many more nodes max-nodes-total allows; and cores-total and memory-total, of a pool. */
Count totals_nodes_left(const Cluster *cluster);
Count totals_resources_left(const Cluster *cluster, const PoolSpec *pool);

/* Scaling up, in shortfall.c, scale_up.c and estimate.c. */

/* Places the pending pods in the scratch cluster, and lists those that are left over. */
void shortfalls_find(Cluster *cluster);

/* Packs the shortfalls onto at most `limit` new nodes of the pool. */
Option estimate(Cluster *cluster, size_t pool, Count limit);

typedef enum { SCALE_UP_NO_OPTION, SCALE_UP_ORDERED, SCALE_UP_REFUSED } ScaleUp;

ScaleUp scale_up(Cluster *cluster);
void raise_to_minimums(Cluster *cluster);

/* The option that the chain of expanders picks, of at least one; in expander.c. */
Option expanders_choose(Cluster *cluster, Option *options, size_t count);

/* Scaling down, in unneeded.c and scale_down.c. */

void unneeded_find(Cluster *cluster);

/* The resource that decides a node's utilization, given the requests of its pods. */
Resource node_utilization(const PoolSpec *pool, Resources load, double *utilization);
double pool_threshold(const PoolSpec *pool);

void scale_down(Cluster *cluster);

/* When the delays after the last scale-up and deletion end for a pool's nodes. */
Seconds cool_down_end(const Cluster *cluster, const NodePool *pool);

void soft_taints_update(Cluster *cluster);
