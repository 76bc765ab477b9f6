/* What the files of the HPA's controller share. */
#pragma once

#include "sim/engine/workload.h"

/* For so many pods, the readings up to `usage` call for no more than `count`. That is the least
 * that the HPA can reach within a window, so it does not matter what exactly they call for. */
typedef struct {
    Count pods, count;
    Milli usage;
} Floor;

/* A stretch in which no sync can change the count, although each may recommend another. */
typedef struct {
    Seconds from;       /* the last sync whose recommendation is in the window */
    Seconds until;      /* when the count may first fall; NEVER when the HPA is not coasting */
    const Floor *floor; /* null when it is not */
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

    Coast coast;
    const Signal *usage; /* that its one metric samples; null where it never coasts */
    Peak *peaks;         /* room for one at each sync of the scale-down window */
    Floor floors[64];    /* by the count of pods, which keeps returning to the same few values */
} HpaController;
