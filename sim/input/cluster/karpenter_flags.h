/* Karpenter's own settings: those of its Deployment, and over them `cluster.karpenter`. */
#pragma once

#include "models/karpenter/spec.h"
#include "sim/input/catalog.h"
#include "sim/input/document/key.h"

extern const KeySet KARPENTER_KEYS;

typedef enum { START_UNSTATED, START_WITH_NODES, START_EMPTY } KarpenterStart;

typedef enum { PREFERENCES_RESPECTED, PREFERENCES_IGNORED } PreferencePolicy;
typedef enum { MIN_VALUES_STRICT, MIN_VALUES_BEST_EFFORT } MinValuesPolicy;

/* The settings that do not go into the KarpenterSpec as they stand. */
typedef struct {
    KarpenterStart start;
    bool takes_over;
    double vm_memory_overhead;
    double spot_discount; /* or NaN */
    PreferencePolicy preferences;
    MinValuesPolicy min_values;
} KarpenterOptions;

bool karpenter_is_deployment(const Object *object);

/* Reads those from a map of KARPENTER_KEYS, which may be null. */
bool karpenter_options_read(Context *ctx, const Node *flags, KarpenterOptions *options);

/* Fills in the release and the flags of `spec`. `stated` may be null. */
bool karpenter_flags_read(Context *ctx, const Catalog *catalog, const Node *stated,
                          KarpenterSpec *spec, KarpenterOptions *options);
