/* The charts that lie in another's charts/ folder, unpacked or as archives. */
#pragma once

#include "sim/base/context.h"

typedef struct {
    const char *key; /* under which the outer chart's values reach it: its alias, or its name */
    const char *path;
} Subchart;

typedef LIST(Subchart) Subcharts;

/* One that Chart.yaml lists under several aliases is there once for each. Reports nothing. */
Subcharts subcharts_of(Context *ctx, const char *folder);
