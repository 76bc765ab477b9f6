/* What the HPA controller can see of a workload at one sync. */
#pragma once

#include "models/common/units.h"

/* Pods that are alike in all that the controller looks at. Terminating pods are left out. */
typedef struct {
    Count count;
    bool pending, ready;
    Seconds started;
    Seconds readiness_changed;
} HpaPods;

/* What the metrics API answers for one metric. */
typedef struct {
    bool available;
    Milli total;        /* of an Object or External metric */
    const Milli *usage; /* of a per-pod metric: by group, NO_QUANTITY for no sample */
    Milli request;      /* of one pod; NO_QUANTITY when a container lacks it */
    Seconds taken_at;
    Seconds window; /* that the samples claim to cover */
} HpaReading;

typedef struct {
    Seconds now;
    Count replicas;        /* spec.replicas */
    Count status_replicas; /* the pods of every ReplicaSet */
    Count ready;
    const HpaPods *groups;
    size_t group_count;
    const HpaReading *readings;  /* one for each metric of the spec */
    bool up_paused, down_paused; /* hpasim's what-if: the real controller has no such switch */
} HpaView;
