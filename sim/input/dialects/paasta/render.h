/* The objects that PaaSTA sends to Kubernetes for an instance, and the queries behind them.
 * The config has passed its review. Each node keeps the origin of the key that it came from. */
#pragma once

#include "sim/input/dialects/paasta/config.h"

/* The HPA of an instance that has one, before the API server fills in its defaults. */
const Node *paasta_render_hpa(Context *ctx, const PaastaConfig *config);

/* The Deployment, as far as a simulation needs it. `replicas` is NO_COUNT when it is autoscaled. */
const Node *paasta_render_deployment(Arena *arena, const PaastaConfig *config, Count replicas);

/* The `scaleDown` that `scaledown_policies` is laid over. */
Node *paasta_default_scale_down(Arena *arena, Origin origin);

/* Whether a query that PaaSTA writes stands between the pods and the HPA, and if so which. */
bool paasta_rule(const PaastaConfig *config, const Provider *provider, MetricRule *rule);

/* The name that the provider's metric has in the HPA. */
const char *paasta_hpa_metric_name(Arena *arena, const PaastaConfig *config,
                                   const Provider *provider);

/* A setpoint as the HPA gets it: cut, not rounded, so that 0.29 gives 28. */
int paasta_percent(double setpoint);
