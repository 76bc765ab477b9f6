/* One sync of the Kubernetes HPA controller, as of 1.34. Held to tests/recordings/hpa. */
#pragma once

#include "models/hpa/state.h"

/* The reasons of the three conditions that `kubectl describe hpa` shows. */
typedef enum {
    HPA_REASON_NONE,
    HPA_SUCCEEDED_GET_SCALE,
    HPA_SUCCEEDED_RESCALE,
    HPA_READY_FOR_NEW_SCALE,
    HPA_SCALE_UP_STABILIZED,
    HPA_SCALE_DOWN_STABILIZED,
    HPA_SCALING_DISABLED,
    HPA_VALID_METRIC_FOUND,
    HPA_FAILED_GET_METRIC, /* plus the HpaSource */
    HPA_DESIRED_WITHIN_RANGE = HPA_FAILED_GET_METRIC + HPA_SOURCE_COUNT,
    HPA_SCALE_UP_LIMIT,
    HPA_SCALE_DOWN_LIMIT,
    HPA_TOO_MANY_REPLICAS,
    HPA_TOO_FEW_REPLICAS,
    HPA_REASON_COUNT,
} HpaReason;

/* The controller's spelling; empty for HPA_REASON_NONE. */
extern const char *const HPA_REASON_NAMES[HPA_REASON_COUNT];

typedef struct {
    Count current;    /* spec.replicas before */
    Count desired;    /* the recommendation; NO_COUNT when the sync ended early */
    Count stabilized; /* after the windows */
    Count replicas;   /* after the limits */
    HpaReason able_to_scale, scaling_active, scaling_limited;

    /* One for each metric, valid until the next sync; null when the sync ended before them. */
    const HpaProposal *proposals;
    size_t metric;     /* that gave the recommendation, or the first that failed */
    HpaRateLimit rate; /* where `stabilized` differs from `current` */
    bool paused;       /* the limit was a pause, not a policy */
} HpaDecision;

void hpa_sync(HpaState *state, const HpaView *view, HpaDecision *decision);

/* Until this moment, syncs that see what the last one saw would all decide as it did and change
 * nothing. `now` when the last sync was not of that kind. */
Seconds hpa_steady_until(const HpaState *state, const HpaDecision *last, Seconds now);

/* Stands for any number of such syncs, the last of them at `moment`. */
void hpa_repeat(HpaState *state, const HpaDecision *last, Seconds moment);
