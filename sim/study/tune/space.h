/* What `tune` may change: a few keys, each with a ladder of round values. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/study/values.h"
#include "sim/study/variant.h"

enum { MOST_KNOBS = 64, MOST_KNOBS_OF_A_GROUP = 16, MOST_RUNGS = 1000, NO_RUNG = -1 };

/* The default search changes no more settings of one workload than a review can take in. */
enum { MOST_CHANGES = 3 };

/* Nor does it take a target above this share of what a pod serves, unless today's is higher. */
enum { CAUTIOUS_PERCENT = 80 };

/* What --search takes for the CPU request together with the target and the bounds. */
#define SEARCH_REQUESTS "requests"

/* A position on a knob's ladder. A point of the space has one for each knob. */
typedef int16_t Rung;

/* Which end of a ladder keeps more pods, and so is safer and dearer. */
typedef enum { UNORDERED, SAFER_ABOVE, SAFER_BELOW } Order;

typedef enum { KNOB_OTHER, KNOB_TARGET, KNOB_MINIMUM, KNOB_MAXIMUM, KNOB_REQUEST } KnobRole;

/* A key to search. Neighbouring values should behave alike, since the search steps from one to the
 * next. */
typedef struct {
    Axis axis;    /* the value at the home may be null */
    Rung home;    /* the baseline's value, at which the key is not set; or NO_RUNG */
    Rung start;   /* the home, or else the rung nearest to the baseline */
    size_t group; /* its workload. The knobs of one are searched together */
    Order order;
    KnobRole role;

    /* Keys that have to move with this one, each with a value or null for every rung. */
    LIST(Axis) companions;
} Knob;

typedef struct {
    /* The first `searched` are the search's. Each later one leads from its home, at rung 0, out
     * past a bound that the default search keeps, and is tried only to learn that bound's price. */
    LIST(Knob) knobs;
    size_t searched;

    /* The user named no key, or only `requests`, so no change may do harm that a trace hides. */
    bool is_cautious;
} Space;

typedef struct {
    const Inputs *inputs; /* resolved */
    const Scenario *scenario;
    const RunResult *result;
} Baseline;

/* The default knobs of each autoscaler or, where any are `named`, those alone. A named one without
 * values gets its whole ladder. Refuses an unknown key and an invalid value. */
bool space_build(Context *ctx, const Baseline *baseline, const Axis *named, size_t count,
                 Space *space);

/* The searched knobs of one workload, as positions in the space. */
typedef struct {
    size_t knobs[MOST_KNOBS_OF_A_GROUP], count;
} KnobGroup;

/* Fills in the group that begins with `knob`. False when an earlier knob is of the same one. */
bool space_group(const Space *space, size_t knob, KnobGroup *group);

/* The point that is nearest to the baseline. */
void space_start(const Space *space, Rung *point);

/* False for a point of the default search that changes too many settings. */
bool space_allows(const Space *space, const Rung *point);

/* False for a point of the default search whose new request puts a target above CAUTIOUS_PERCENT of
 * a pod, as when the target is an amount. `scenario` is the point's. */
bool space_keeps_headroom(const Space *space, const Rung *point, const Scenario *baseline,
                          const Scenario *scenario);

/* False for a point that goes past a bound, to price it. */
bool space_is_searched(const Space *space, const Rung *point);

/* The settings of the knobs that are away from home. */
Variant space_variant(Arena *arena, const Space *space, const Inputs *inputs, const Rung *point);

/* How large a change the point is: 1 to 3 for each knob that it moves, and a fraction for
 * how far. */
double space_change(const Space *space, const Rung *point);
