/* The node groups of eksctl's ClusterConfig, as entries of `cluster.pools`. */
#pragma once

#include "sim/input/catalog.h"

/* Adds to the map `pools`. A group is autoscaled when it has a maxSize. */
bool eksctl_read(Context *ctx, const Catalog *catalog, const Object *object, Node *pools);
