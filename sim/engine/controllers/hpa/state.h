/* What the files of the HPA's controller share. */
#pragma once

#include "sim/engine/workload.h"

/* What the usage of a pod means for so many pods that are alike. */
typedef struct {
    Count pods;
    HpaRange keep; /* these readings call for the same count */
    Milli floor;   /* those up to this call for fewer than the HPA can reach within its window */
} Thresholds;

/* A stretch in which no sync can change the count, although each may recommend another. */
typedef struct {
    Seconds from; /* the last sync whose recommendation is in the window; NEVER for no coast */
    Milli floor;  /* the readings up to this have no effect, whatever they call for */
} Coast;

typedef struct {
    HpaState state;
    HpaView view; /* of the last sync */
    HpaDecision decision;
    const Autoscaler *autoscaler;
    int restarts;
    Seconds period, next_sync;
    Seconds last_edit_at, last_scaled_by_hand_at; /* by the scenario's events; LONG_AGO for never */

    HpaPods *groups;
    size_t group_capacity;

    /* One for each metric. */
    Meter **meters;
    HpaReading *readings;
    double *shown_readings;

    /* Where it reads just one metric, which the pods report, and nobody watches; else null. */
    Meter *sole_meter;
    bool may_coast, ignores_starting_pods;
    Coast coast;
    Peak *peaks;               /* room for one at each sync of the scale-down window */
    Thresholds thresholds[64]; /* by the count of pods, which keeps returning to the same few */
} HpaController;
