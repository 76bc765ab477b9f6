/* How long the analyses of a canary take: as their AnalysisTemplates imply, or as the scenario
 * says. */
#pragma once

#include "models/rollout/strategy.h"
#include "sim/input/catalog.h"

/* What a scenario says of one deploy's analyses. */
typedef struct {
    Seconds duration; /* of each step's, and of a background run that does not succeed; or NEVER */
    AnalysisResult verdict; /* of the one at `step`; the others succeed */
    size_t step;            /* the step count stands for the background analysis */
} AnalysisSettings;

/* Gives `*canary`, which was read from `rollout`, steps of its own with each analysis filled in. */
bool analyses_read(Context *ctx, const Catalog *catalog, const Node *rollout,
                   const AnalysisSettings *settings, Canary *canary);
