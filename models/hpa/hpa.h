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
    bool lacks_metric; /* at least one failed */
    bool paused;       /* the limit was a pause, not a policy */

    /* One for each metric, valid until the next sync; null when the sync ended before them. */
    const HpaProposal *proposals;
    size_t metric;     /* that gave the recommendation, or the first that failed */
    HpaRateLimit rate; /* where `stabilized` differs from `current` */
} HpaDecision;

void hpa_sync(HpaState *state, const HpaView *view, HpaDecision *decision);

/* The sync after `decision`, where the count is as that left it and the metrics are known to call
 * for `desired`. It needs of the view only the time and the pauses, and leaves the
 * proposals alone. */
void hpa_sync_again(HpaState *state, const HpaView *view, Count desired, HpaDecision *decision);

/* Until this moment, syncs that recommend what the last one did would all leave the count where it
 * put it. `now` when that cannot be said. */
Seconds hpa_steady_until(const HpaState *state, const HpaDecision *last, Seconds now);

/* At the pace of its policies, the HPA cannot take the count from `replicas` to below this while a
 * recommendation stays in the windows. All recommendations up to it then have the same effect. */
Count hpa_least_reachable(const HpaState *state, Count replicas);

/* Policies count from the start of their period, so a rise within it can be undone at once, and the
 * count fall faster than their pace. This says whether that can happen from `moment` on. */
bool hpa_may_undo_rise(const HpaState *state, Seconds moment);

/* Stands for any number of such syncs, the last of them at `moment`. */
void hpa_repeat(HpaState *state, const HpaDecision *last, Seconds moment);
