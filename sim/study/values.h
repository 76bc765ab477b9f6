/* The values that one key takes in a study, as --vary and --search write them. */
#pragma once

#include "sim/input/document/node.h"

enum { MOST_VARIANTS = 100000 };

typedef struct {
    const char *key;
    Origin origin;
    LIST(const Node *) values;
} Axis;

/* Adds the values of `text` to the axis: flow YAML values and ranges, parted by commas. A range is
 * "FIRST..LAST:STEP" in numbers, percentages, durations or quantities; the step defaults to 1. */
bool axis_read(Context *ctx, const char *text, Axis *axis);

/* A value on one line, as --set would take it. */
const char *value_text(Arena *arena, const Node *value);
