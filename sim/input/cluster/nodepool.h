/* A NodePool's manifest: checking it as the API server does, reading it and editing it. */
#pragma once

#include "models/karpenter/spec.h"
#include "sim/input/catalog.h"
#include "sim/input/cluster/labels.h"

#define NODEPOOL_LABEL "karpenter.sh/nodepool"
#define DO_NOT_DISRUPT "karpenter.sh/do-not-disrupt"

typedef struct {
    const char *name;
    const Node *root;
    KarpenterPool rules; /* all but `pool` and `min_values`, which follow from its offerings */
    Count weight;
    const Node *labels;       /* of its template; may be null */
    const Node *requirements; /* in the operators that labels_meet knows */
    const Node *node_class;   /* the reference to it */
    Taints taints;
} NodePoolManifest;

/* Other projects have a kind of that name too. */
bool nodepool_is(const Object *object);

/* Reports what the API server would refuse, and warns of each field that is not simulated. */
bool nodepool_read(Context *ctx, const Node *root, NodePoolManifest *pool);

/* Whether its node class is that of the AWS provider or of EKS Auto Mode. */
bool nodepool_is_on_aws(const NodePoolManifest *pool);

/* The path in the manifest that an override's key stands for: "consolidateAfter",
 * "disruption.consolidateAfter" and "spec.disruption.consolidateAfter" are one. Null for a key that
 * is not a NodePool's. */
const char *nodepool_path(Arena *arena, const char *key);

/* The short keys, for hints. */
Words nodepool_keys(Arena *arena);

/* The manifest with `value` at that path, spelled as the API wants it. Null on failure. */
const Node *nodepool_with(Context *ctx, const Node *root, const char *path, const Node *value);

/* The overrides that a scenario holds for its NodePools; or null. */
const Node *nodepool_overrides(const Node *scenario);
