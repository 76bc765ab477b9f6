/* A ClusterPlan while it is being read, with the labels and manifests that it will not keep. */
#pragma once

#include "models/cluster_autoscaler/spec.h"
#include "sim/base/text.h"
#include "sim/input/cluster/instance_types.h"
#include "sim/input/cluster/labels.h"
#include "sim/input/cluster/read.h"

/* The plain values of an entry of `cluster.pools`. */
typedef struct {
    PoolSpec spec;
    const char *instance_type;
    double price;
    Count priority;
} StatedPool;

/* A pool before pods are resolved against it. */
typedef struct {
    const Node *entry;
    Taints taints;
    const Node *added_by; /* its event; null for a pool that is there from the start */
    PoolBounds bounds;    /* of such a pool, once added */
    Count nodes;
    CaPoolSpec ca;
} PoolNotes;

/* A kind of pod before it is resolved against budgets and other kinds. */
typedef struct {
    const char *namespace; /* null when not stated */
    const Node *template;  /* may be null */
    Origin origin;
    CaKindSpec ca;
} KindNotes;

typedef struct {
    const Node *template;
    PodKind kind; /* its requests and its access */
} DaemonSetNotes;

/* An autoscaled pool that Karpenter takes over from. */
typedef struct {
    const char *name;
    const Node *entry;
    NodeShape shape;
    Seconds ready_after;
} ReplacedPool;

typedef struct KarpenterReading KarpenterReading; /* karpenter.h */

typedef struct {
    Context *ctx;
    const Inputs *inputs;
    const Scenario *scenario; /* null for an outline */
    const Node *cluster;      /* the scenario's map; may be null */
    Catalog catalog; /* `cluster.manifests`, and what concerns the cluster in any other file */
    size_t listed;   /* so many of its objects came from `cluster.manifests` */
    const Node *default_priority_class;
    Node *workloads_by_target; /* from the name of a manifest to the workloads that run it */
    ClusterPlan *plan;
    CaSpec *ca;
    bool lacks_size; /* in an outline: some pool has no node size */

    Prices prices;
    bool has_catalog;             /* `cluster.instance_types` gave the types below */
    InstanceTypes instance_types; /* otherwise there are none, or those of EC2 for Karpenter */
    KarpenterReading *karpenter;
    Words nodepool_names;
    Node *nodepool_entries; /* by name: what `cluster.pools` adds to a NodePool */
    bool karpenter_takes_over;
    LIST(ReplacedPool) replaced;

    LIST(PoolSpec) pools;
    LIST(PoolNotes) pool_notes;
    LIST(NodeShape) shapes;
    LIST(const Node *) shape_labels;
    Words zones;
    LIST(PodKind) kinds;
    LIST(KindNotes) kind_notes;
    LIST(DaemonSetNotes) daemonsets;
    LIST(Filler) fillers;
} ClusterReading;

/* The parts, in the order in which they are read. */

/* pools.c: those of the manifests, of the scenario and of its events. */
bool pools_read(ClusterReading *reading);

/* kinds.c: what DaemonSets take of each pool, and the workloads' pods. */
bool daemonsets_read(ClusterReading *reading);
bool workload_kinds_read(ClusterReading *reading);

/* fillers.c: background and headroom. */
bool fillers_read(ClusterReading *reading);

/* relations.c: disruption budgets and anti-affinity. */
bool relations_read(ClusterReading *reading);

/* events.c */
bool pool_events_read(ClusterReading *reading, const Timetable *timetable);

/* What the parts share. */

extern const KeySet SIZE_KEYS, POOL_DEFAULT_KEYS, BACKGROUND_KEYS, HEADROOM_KEYS;
extern const char *const SUPPLY_NAMES[SUPPLY_COUNT];

/* The first of a cluster's autoscalers is always the cluster autoscaler, which has the fixed pools
 * too. */
static inline bool run_by_karpenter(const PoolSpec *pool)
{
    return pool->autoscaler > 0;
}

/* Adds a pool with the shapes that were added since the last. */
void pool_add(ClusterReading *reading, PoolSpec pool, PoolNotes notes);

/* Reads the `pool` of a map. Reports the nearest name when there is no such pool. */
bool pool_find(const ClusterReading *reading, const Node *map, size_t *pool);

/* Stores the values that the entry has, and leaves the others as they are. */
bool pool_entry_read(Context *ctx, const Node *entry, StatedPool *stated);

/* Adds the kind of pod that a manifest describes. `manifest` and `template` may be null. */
bool kind_add(ClusterReading *reading, const char *name, const Node *manifest,
              const Node *template);

/* Whether an object is the manifest of a simulated workload, going by its name. */
bool workload_is_simulated(const ClusterReading *reading, const Object *object);

/* Adds a kind to the list under `key` of a map, and returns the list. */
const Node *kind_file_under(Arena *arena, Node *map, const char *key, size_t kind);

static inline size_t kind_at(const Node *kinds, size_t position)
{
    return (size_t)node_item(kinds, position)->number;
}

/* The priority that a pod template gets. */
bool priority_read(const ClusterReading *reading, const Node *template, PodKind *kind);
