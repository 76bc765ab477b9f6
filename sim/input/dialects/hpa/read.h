/* A HorizontalPodAutoscaler manifest as the controller gets to see it. Every dialect ends here. */
#pragma once

#include "sim/input/dialects/dialect.h"

/* Reads a manifest in any API version, reporting what the API server would refuse at the origin of
 * the node at fault. Overwrites `*translation`, with one need for each metric and no `target`. */
bool hpa_read(Context *ctx, const Node *manifest, Translation *translation);

/* An autoscaling/v2 manifest around `spec`, to which it adds the scaleTargetRef. A `name` that
 * Kubernetes would refuse is changed to one that it takes. */
const Node *hpa_new_manifest(Arena *arena, Origin origin, const char *name, const char *target_kind,
                             const char *target_name, const Node *spec);
