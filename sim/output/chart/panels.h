/* The panels that a history can fill. Each adds its lines to the hover too, and adds nothing where
 * the run has nothing to show. */
#pragma once

#include "sim/output/chart/draft.h"

/* Demand, and when `with_capacity` what the Ready pods could serve. */
void panel_demand(Draft *draft, const WorkloadHistory *workload, bool with_capacity);

/* Recommended, set and Ready pods, between the bounds. */
void panel_replicas(Draft *draft, const WorkloadHistory *workload);

/* Stable and canary pods, when a deploy falls in the window. */
void panel_versions(Draft *draft, const WorkloadHistory *workload);

/* One for each metric, with its target and tolerance. */
void panel_metrics(Draft *draft, const WorkloadHistory *workload);

/* Nodes by pool, and the cluster's pods without a node. */
void panel_cluster(Draft *draft, const History *history);

/* A lane for each thing that held the count in the window. */
void panel_holds(Draft *draft, const WorkloadHistory *workload);

/* Adds overload, as a shade, to the panel to come. Without a label it repeats the shade of a panel
 * above, and is left out where there would be too many stripes. */
void shade_overload(Draft *draft, const WorkloadHistory *workload, const char *label);
