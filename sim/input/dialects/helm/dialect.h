/* A Helm chart's values: the `autoscaling` block and the `resources` beside it. */
#pragma once

#include "sim/input/dialects/dialect.h"

extern const Dialect HELM_DIALECT;

/* The same values inline in a Flux HelmRelease or an Argo CD Application. */
extern const Dialect RELEASE_DIALECT;

/* Whether the values of a source in HELM_DIALECT give it an autoscaler, or may. */
bool helm_is_scaled(Context *ctx, const Source *source);

extern const KeySpelling HELM_SPELLINGS[];
