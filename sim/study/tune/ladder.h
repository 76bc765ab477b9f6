/* One key's values in order, and how such a ladder is put together. */
#pragma once

#include "sim/study/tune/space.h"

#include <math.h>

/* Three views of one key's values. Their keys have no workload's name in front. */
typedef struct {
    Knob whole;    /* what --search tries when it names the key */
    Knob cautious; /* the part that can do no harm that the trace hides */
    Knob beyond;   /* today's value, then those whose saving the cautious part forgoes */
    bool is_usual; /* searched when --search names a section that it lies in */
} Ladder;

typedef LIST(Ladder) Ladders;

/* Which view holds a value besides the whole ladder, which holds them all. */
typedef enum { STEP_NAMED, STEP_CAUTIOUS, STEP_BEYOND } StepScope;

typedef struct {
    double height;    /* by which the steps are ordered */
    const char *text; /* the value as YAML; null for today's */
    StepScope scope;
} LadderStep;

/* Makes the ladders of one workload, one after another. */
typedef struct {
    Context *ctx;
    const Baseline *baseline;
    size_t index;
    const Workload *workload;
    LIST(LadderStep) steps; /* of the ladder in hand */
    Ladders ladders;
} LadderMaker;

void ladder_add_step(LadderMaker *maker, double height, const char *text, StepScope scope);

/* A step for each of the values but `home`, which is today's. */
void ladder_add_listed(LadderMaker *maker, const double *values, size_t count, double home);

/* Gives a scope to the steps so far whose heights lie from `least` to `most`. */
void ladder_mark_steps(LadderMaker *maker, double least, double most, StepScope scope);

/* Makes a ladder of the steps so far and of today's value, which is `home` high. The pointer is
 * good until the next call. */
Ladder *ladder_finish(LadderMaker *maker, const char *key, double home, Order order, KnobRole role);

/* Appends a value, given as YAML, to the axis. A null `text` appends a null. */
void ladder_add_value(LadderMaker *maker, Axis *axis, const char *text);

/* The shortest window or period that the trace can judge. It hides the swings that a shorter one
 * would react to. */
double ladder_shortest_time(const LadderMaker *maker);

static inline bool ladder_is_same(double a, double b)
{
    return fabs(a - b) <= 1e-9 * fabs(b);
}
