/* The autoscaling configs on one side of a comparison: those of some files, or of a
 * whole folder. */
#pragma once

#include "sim/input/inputs.h"

typedef struct {
    Source source;
    Translation translation;
    const Node *template; /* of its pods; or null */
    const char *file;
    const char *place; /* its file's path inside the folder; empty when files were named */
} Config;

typedef LIST(Config) Configs;

static inline bool config_is_scaled(const Config *config)
{
    return config->translation.autoscaler.hpa || config->translation.autoscaler.legacy;
}

/* Translates each workload that has a source. */
bool configs_from_inputs(Context *ctx, Inputs *inputs, Configs *configs);

/* Reads every .yaml, .yml and .json file under `folder`, and renders the Kustomize folders and
 * charts. Each file is read by itself, so none overrides another, but Helm values lie on a
 * values.yaml beside them. What holds no config is passed over. `settings` goes to each dialect's
 * `translate`. */
bool configs_from_folder(Context *ctx, const char *folder, const Node *settings, Configs *configs);

/* A config and its counterpart. One of the two is null when there is no counterpart. */
typedef struct {
    const Config *a, *b;
} ConfigPair;

typedef LIST(ConfigPair) ConfigPairs;

/* Pairs configs by place and name, then by name alone; those of `a` come first. One of fixed size
 * with no counterpart is left out when the other side is wholly in other dialects. */
ConfigPairs configs_pair(Arena *arena, const Configs *a, const Configs *b);
