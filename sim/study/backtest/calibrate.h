/* Fits what users seldom know of a workload to a recording of it. */
#pragma once

#include "sim/input/inputs.h"

typedef struct {
    const char *key, *value; /* as --set takes them */
    const char *basis;       /* how it was found, and how firmly */
} Fitted;

typedef struct {
    LIST(Fitted) fitted;
    bool presumes_warm_up; /* the recording could not show one, so the worse case was taken */
} Calibration;

/* Edits `inputs`, whose `scenario` is built, with each value that it can fit for `workload`, which
 * has observed replicas. */
bool calibrate(Context *ctx, Inputs *inputs, const Scenario *scenario, size_t workload,
               Calibration *calibration);
