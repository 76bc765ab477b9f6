/* What differs between two configs in meaning, whatever their dialects and spelling. */
#pragma once

#include "sim/input/equivalence/config.h"

typedef struct {
    const char *field;
    const char *a, *b;  /* each side's value; null where it has none */
    const char *effect; /* of going from the first to the second */
} Difference;

typedef LIST(Difference) Differences;

/* Empty when the two are equivalent. What that verdict takes for granted is reported as
 * assumptions. */
Differences configs_differences(Context *ctx, ConfigPair pair);

typedef struct {
    ConfigPair pair;
    Differences differences;
} ComparedPair;

typedef struct {
    LIST(ComparedPair) pairs;
    size_t differing; /* how many of them have any difference */
} Equivalence;

/* Pairs the configs of two sides, and compares each pair. */
bool configs_compare(Context *ctx, const Configs *a, const Configs *b, Equivalence *equivalence);
