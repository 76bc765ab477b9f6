/* Manifests for tests of the readers, and the way from their text to a translation. */
#pragma once

#include "sim/input/catalog.h"
#include "tests/support/documents.h"

/* Metrics of autoscaling/v2, in flow YAML. */
#define UTILIZATION(resource, percent)                                                             \
    "{type: Resource, resource: {name: " resource                                                  \
    ", target: {type: Utilization, averageUtilization: " #percent "}}}"
#define EXTERNAL(metric, value)                                                                    \
    "{type: External, external: {metric: " metric                                                  \
    ", target: {type: AverageValue, averageValue: " #value "}}}"

/* A one-line HPA named web, for the Deployment web, with these further fields of its spec. */
const char *hpa_text(Context *ctx, const char *version, const char *fields);

/* The catalog of the documents in `text`. Fails the test when they cannot be read. */
Catalog catalog_of_text(Context *ctx, const char *text);

/* The one source in `text`, and a source's translation. These fail the test when there is none. */
Source source_of_text(Context *ctx, const char *text);
Translation translation_of(Context *ctx, const Source *source);

/* As `--set KEY=VALUE` would. */
EditResult source_set(Context *ctx, Source *source, const char *key, const char *value);
