/* The cluster autoscaler's release and its flags, by their real names. */
#pragma once

#include "models/cluster_autoscaler/spec.h"
#include "sim/input/catalog.h"

/* Names the assumption of a release, for a cluster that turns out to have no use for it. */
#define RELEASE_ASSUMPTION "autoscaler-release"

/* `cluster` is the scenario's map, or null. Its flags are laid over those of the autoscaler's
 * Deployment, whose image gives the release where the scenario does not. */
bool flags_read(Context *ctx, const Node *cluster, const Catalog *catalog, CaSpec *ca);

/* Sets the flags that one pool may override. */
bool flags_read_for_pool(Context *ctx, const Node *map, CaPoolSpec *pool);

/* These two serve Karpenter as well. */

/* As field_duration, but a fraction of a second is rounded up, since the real programs take one. */
bool flag_read_duration(Context *ctx, const Node *map, const char *key, Seconds *value);

/* The tag of a container's image; or null. */
const char *image_tag(Arena *arena, const Node *image);
