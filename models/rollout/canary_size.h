/* How many pods Argo Rollouts gives the canary and the stable set, and how much traffic. */
#pragma once

#include "models/rollout/rollout.h"

typedef struct {
    Count canary, stable;
} Split;

/* Without traffic routing: the pod counts that come nearest to `weight` percent. */
Split canary_split(Count replicas, Count weight, bool may_surge);

/* The weight that the steps ask for now. */
Count canary_weight(const Rollout *rollout);

/* The sizes that the present step leads to, were there `replicas` replicas. */
Split canary_targets(const Rollout *rollout, Count replicas);

/* Whether the sets are as a setWeight step waits for them to be. */
bool canary_in_place(const Rollout *rollout);

/* Each makes the one change that is due, if any, and says whether it did. */
bool canary_route(Rollout *rollout);
bool canary_resize(Rollout *rollout, Seconds now);

/* When an aborted canary's pods go; NEVER when no timer runs for that. */
Seconds canary_removal_time(const Rollout *rollout);
