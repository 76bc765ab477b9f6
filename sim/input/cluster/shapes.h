/* The shapes of a pool's nodes: their size, labels and zones. */
#pragma once

#include "sim/input/cluster/reading.h"

/* Reads what all the nodes of an entry of `cluster.pools` share, and adds to their `labels`. */
bool shape_read(ClusterReading *reading, const StatedPool *stated, const Node *entry,
                NodeShape *shape, Node *labels);

/* Adds a shape to the pool that is to be added next, in the zone that its labels name. */
void shape_add(ClusterReading *reading, NodeShape shape, const Node *labels);

/* The same in each of the entry's zones. A zone among the labels stands in for them all. */
bool shapes_add_in_zones(ClusterReading *reading, const Node *entry, NodeShape shape,
                         const Node *labels);

/* Numbers the values of a label as they first appear, just as the zones are. The result has one for
 * each shape from `first` on, or NO_DOMAIN where the shape lacks the label. */
const Domain *shapes_number_values(const ClusterReading *reading, const char *key, size_t first,
                                   Domain *count);
