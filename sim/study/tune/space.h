/* What `tune` may change: a few keys, each with a ladder of round values. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/study/values.h"
#include "sim/study/variant.h"

enum { MOST_KNOBS = 64, MOST_KNOBS_OF_A_GROUP = 16, MOST_RUNGS = 1000, NO_RUNG = -1 };

/* A position on a knob's ladder. A point of the space has one for each knob. */
typedef int16_t Rung;

/* Neighbouring values should behave alike, since the search steps from one to the next. */
typedef struct {
    Axis axis;      /* the value at the home may be null */
    Rung home;      /* the baseline's value, at which the key is not set; or NO_RUNG */
    Rung start;     /* the home, or else the rung nearest to the baseline */
    bool must_move; /* the baseline's value is ruled out */
    size_t group;   /* knobs of one workload are searched together */
} Knob;

typedef LIST(Knob) Space;

typedef struct {
    const Inputs *inputs; /* resolved */
    const Scenario *scenario;
    const RunResult *result;
} Baseline;

/* The usual knobs of each autoscaler or, where any are `named`, those alone. A named one without
 * values gets its usual ladder. Refuses an unknown key and an invalid value. */
bool space_build(Context *ctx, const Baseline *baseline, const Axis *named, size_t count,
                 Space *space);

/* The settings of the knobs that are away from home. */
Variant space_variant(Arena *arena, const Space *space, const Inputs *inputs, const Rung *point);

/* How large a change the point is: 1 for each knob that it moves, and a fraction for how far. */
double space_change(const Space *space, const Rung *point);
