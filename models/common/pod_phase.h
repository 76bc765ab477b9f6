/* The phases of a pod's start. Readiness is decided here, for the workloads and the
 * cluster alike. */
#pragma once

#include "models/common/units.h"

/* A settled pod is past every effect of its start, so that nothing tells it from an older one. */
typedef enum { POD_PENDING, POD_RUNNING, POD_READY, POD_AVAILABLE, POD_SETTLED } PodPhase;

/* When each phase begins, counted from when the pod got its node. None precedes the one before. */
typedef struct {
    Seconds begins[POD_SETTLED + 1];
} PodAges;

static inline PodPhase pod_phase(const PodAges *ages, Seconds age)
{
    PodPhase phase = POD_PENDING;
    while (phase < POD_SETTLED && age >= ages->begins[phase + 1])
        phase++;
    return phase;
}
