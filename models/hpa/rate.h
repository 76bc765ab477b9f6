/* The policies of `behavior`: how far the count may move, given how it moved lately. */
#pragma once

#include "models/hpa/spec.h"

typedef enum { HPA_UP, HPA_DOWN } HpaDirection;

typedef struct {
    Seconds at;
    Count pods;
    bool stale;
} HpaScaleEvent;

/* The changes that the controller remembers. A zeroed one is empty; release each `items`. */
typedef struct {
    struct {
        HpaScaleEvent *items;
        size_t count, capacity;
    } of[2]; /* by HpaDirection */
} HpaScaleEvents;

typedef struct {
    Count replicas; /* the furthest that the count may go; never past `current` backwards */
    const HpaPolicy *policy; /* that sets it; null when the direction is disabled */
    Count period_start;      /* the count when that policy's period began */
    Seconds changes_at;      /* when the next event leaves a period; NEVER when none is in one */
} HpaRateLimit;

HpaRateLimit hpa_rate_limit(const HpaRules *rules, HpaDirection direction,
                            const HpaScaleEvents *events, Count current, Seconds now);

void hpa_rate_remember(const HpaSpec *spec, HpaScaleEvents *events, Count from, Count to,
                       Seconds now);
