/* A release of Kubernetes, as people and `kubectl version` write it: "1.31", "v1.31.4-eks-2d5f260".
 */
#pragma once

#include "sim/base/context.h"

/* Gives its minor version, or reports at `origin` that it is none. A null text is none. */
bool release_parse(Context *ctx, const char *text, Origin origin, int *release);

/* The same for another product, whose major version is that of `example`. */
bool release_parse_of(Context *ctx, const char *product, const char *example, const char *text,
                      Origin origin, int *release);
