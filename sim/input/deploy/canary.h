/* The `spec.strategy.canary` of an Argo Rollout. */
#pragma once

#include "models/rollout/strategy.h"
#include "sim/input/kubernetes/schema.h"

extern const SchemaField CANARY_FIELDS[];

/* Fills in `*canary`, which holds the defaults, from a node that has passed CANARY_FIELDS.
 * `*unmodelled` becomes the first step that is valid but cannot be simulated, if there is one. */
bool canary_read(Context *ctx, const Node *node, Canary *canary, const Entry **unmodelled);

/* A duration as Argo takes it: seconds, or Go's spelling, which has no days. It is cut to whole
 * seconds. A null `node` leaves `*seconds` alone. */
bool canary_read_duration(Context *ctx, const Node *node, const char *key, Seconds *seconds);
