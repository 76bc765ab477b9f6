/* The keys that `tune` knows, and the round values that it tries for each. */
#pragma once

#include "sim/study/tune/space.h"

typedef struct {
    Knob knob;      /* its key has no workload's name in front */
    Knob widened;   /* what it becomes when --search names it */
    bool is_usual;  /* searched when --search names nothing */
    bool is_target; /* a metric's setpoint */
} Ladder;

typedef LIST(Ladder) Ladders;

/* For one workload, in the common keys. Its dialect may not take them all. */
Ladders ladders_of(Context *ctx, const Baseline *baseline, size_t workload);

/* Whether an HPA of `scenario` waits longer to scale up than the baseline's, or may add fewer pods
 * a minute at the baseline's usual size. */
bool scales_up_slower(const Baseline *baseline, const Scenario *scenario);
