/* Releases as people and `kubectl version` write them: "1.31", "v1.31.4-eks-2d5f260". */
#pragma once

#include "sim/base/context.h"

/* Gives the minor version of a release of Kubernetes, or reports at `origin` that the text, which
 * may be null, is none. */
bool release_parse(Context *ctx, const char *text, Origin origin, int *release);

/* The same for a release of KEDA: "2.18". */
bool release_parse_keda(Context *ctx, const char *text, Origin origin, int *release);
