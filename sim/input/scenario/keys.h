/* The keys of a scenario file. The readers, the overrides and the JSON Schema's test share them. */
#pragma once

#include "sim/input/document/node.h"

typedef struct {
    const char *where; /* names the map in messages */
    const char *const *names;
    size_t count;
} KeySet;

extern const KeySet SCENARIO_KEYS, SAMPLING_KEYS, CONTROLLER_KEYS, WORKLOAD_KEYS, POD_KEYS,
    METRIC_KEYS, EVENT_ACTIONS;

enum { SCENARIO_VERSION = 1 };

bool keys_contain(const KeySet *keys, const char *name);

/* Reports each key of `map` that the set lacks, naming the nearest, and warns of one with no
 * value. A null map passes. */
bool keys_check(Context *ctx, const Node *map, const KeySet *keys);
