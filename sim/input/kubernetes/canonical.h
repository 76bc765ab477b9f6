/* A quantity as the API server stores it, and as a controller then turns it into a float. */
#pragma once

#include "sim/input/document/node.h"

/* The stored spelling: 0.5 gives "500m", 1.5Gi "1536Mi". Null when the node is no quantity. */
const char *canonical_quantity(Arena *arena, const Node *node);

/* The digits of a stored quantity times its power of ten, so "50m" is 50 × 0.001. That product
 * can differ from the nearest double in its last bit, and a tolerance test can turn on it. */
double canonical_approximate(const char *stored);
