/* The Deployment strategy that PaaSTA's bounce settings stand for. */
#pragma once

#include "models/common/units.h"

typedef enum {
    BOUNCE_CROSSOVER,
    BOUNCE_BRUTAL,
    BOUNCE_DOWNTHENUP,
    BOUNCE_METHOD_COUNT
} BounceMethod;

/* As `bounce_method` spells them. */
extern const char *const BOUNCE_METHOD_NAMES[BOUNCE_METHOD_COUNT];

typedef struct {
    bool recreate; /* otherwise a rolling update, within the two limits */
    int max_surge_percent, max_unavailable_percent;
} BounceStrategy;

/* Both factors lie between 0 and 1. */
BounceStrategy bounce_strategy(BounceMethod method, double margin_factor,
                               double overprovision_factor);
