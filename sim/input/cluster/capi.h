/* Cluster API's pools, as entries of `cluster.pools`. Both add to the map `pools`. */
#pragma once

#include "sim/input/catalog.h"

/* A MachineDeployment, MachineSet or MachinePool, with its machine template from the catalog. */
bool capi_read_machines(Context *ctx, const Catalog *catalog, const Object *object, Node *pools);

/* The workers in a Cluster's topology. */
bool capi_read_topology(Context *ctx, const Catalog *catalog, const Object *object, Node *pools);
