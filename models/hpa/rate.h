/* The policies of `behavior`: how far the count may move, given how it moved lately. */
#pragma once

#include "models/hpa/spec.h"

typedef enum { HPA_UP, HPA_DOWN } HpaDirection;

typedef struct {
    Seconds at;
    Count pods;
    bool stale;
} HpaScaleEvent;

/* The changes in one direction that the controller remembers. */
typedef struct {
    HpaScaleEvent *items;
    size_t count, capacity;
    Seconds last_at;
} HpaEventList;

/* A zeroed one is empty; release each `items`. */
typedef struct {
    HpaEventList of[2]; /* by HpaDirection */
} HpaScaleEvents;

typedef struct {
    Count replicas; /* the furthest that the count may go; never past `current` backwards */
    const HpaPolicy *policy; /* that sets it; null when the direction is disabled */
    Count period_start;      /* the count when that policy's period began */
    Seconds changes_at;      /* when the next event leaves a period; NEVER when none is in one */
} HpaRateLimit;

/* What one direction's policies come to, worked out once for a spec. */
typedef struct {
    Seconds shortest_period, longest_period;

    /* Within a given time they let the count move by at most so many pods, plus a share of it. */
    double pods, share;
} HpaPace;

HpaPace hpa_pace(const HpaRules *rules, Seconds within);

void hpa_rate_limit(const HpaRules *rules, HpaDirection direction, const HpaScaleEvents *events,
                    Count current, Seconds now, HpaRateLimit *limit);

/* Notes a change by so many pods among the events of its direction. */
void hpa_rate_remember(HpaEventList *events, const HpaPace *pace, Count pods, Seconds now);
