/* The rules of prometheus-adapter among the user's files: in its ConfigMap, or in the values of its
 * Helm chart, as a file or inside a Flux HelmRelease or an Argo CD Application. */
#pragma once

#include "sim/input/catalog.h"

/* The range of the rates in the rules that the chart adds unless `rules.default` is false. */
enum { ADAPTER_DEFAULT_WINDOW = 5 * MINUTE };

typedef struct {
    LIST(const Node *) stated;
    bool has_defaults; /* the chart adds its own, for every series */
} AdapterRules;

/* The rules for External metrics, or else those for Pods and Object metrics. */
AdapterRules adapter_rules(Context *ctx, const Catalog *catalog, bool is_external);
