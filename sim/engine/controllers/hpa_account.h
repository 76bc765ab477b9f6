/* An HPA's decision in the terms of the timeline and of events.csv. */
#pragma once

#include "sim/engine/observer.h"

enum { HPA_ACCOUNT_SIZE = 320 };

/* The last thing that kept the decision from following the load. */
Hold hpa_hold(const HpaDecision *decision, const HpaView *view);

/* Each metric's value, as SyncRow.readings has it. */
void hpa_show_readings(const HpaSpec *spec, const HpaDecision *decision, double *readings);

/* Why the count changed: "cpu at 93% against 60% calls for 14; scale-up limit". */
void hpa_account(const HpaSpec *spec, const HpaDecision *decision, char text[HPA_ACCOUNT_SIZE]);
