/* One configuration in a study: the user's files with some keys set, scored by the baseline's
 * yardstick. It is only a recipe; its Scenario is built when needed, on any thread. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/input/inputs.h"
#include "sim/study/condition.h"

typedef struct {
    const char *key;
    const Node *value;
} Setting;

typedef struct {
    const Inputs *inputs; /* built once already, so that they hold the trace */
    const char *name;     /* of the files, where several sets are compared; else null */
    const Setting *settings;
    size_t setting_count;
} Variant;

/* The variant's own copy of the inputs, with its settings applied. */
bool variant_apply(Context *ctx, const Variant *variant, Inputs *inputs);

/* The position of the baseline's workload with the name of the scenario's at `index`, or else in
 * its place. SIZE_MAX when there is none. */
size_t variant_counterpart(const Scenario *baseline, const Scenario *scenario, size_t index);

/* A workload whose capacity is unknown, or is inferred from other files, gets that of `baseline`,
 * which may be null. Null on failure. */
const Scenario *variant_build(Context *ctx, const Variant *variant, const Scenario *baseline);

/* A variant in memory of its own, so that any number can be tried, on any thread, and leave nothing
 * behind. What is reported in building and running it stays in `ctx`. */
typedef struct {
    Context ctx;
    Inputs inputs;            /* with the settings applied */
    const Scenario *scenario; /* null when the variant is invalid */
} Sandbox;

/* As variant_build. Whether it succeeds or not, release the sandbox with sandbox_free. */
bool sandbox_build(Sandbox *sandbox, const Variant *variant, const Scenario *baseline);

/* The result lives as long as the sandbox. `options` may be null. */
RunResult sandbox_run(Sandbox *sandbox, Condition condition, const RunOptions *options);

void sandbox_free(Sandbox *sandbox);

bool variant_is_valid(const Variant *variant, const Scenario *baseline);

/* Builds the variant only to report on it: its errors, its warnings, the assumptions that are new,
 * and whatever makes it unfair to compare with `baseline`. */
bool variant_check(Context *ctx, const Variant *variant, const Scenario *baseline);

/* Warns of each `apply` event that replaces an HPA in which the variant differs from the baseline,
 * whose inputs and scenario are given. */
void variant_warn_of_applies(Context *ctx, const Variant *variant, const Inputs *baseline,
                             const Scenario *scenario);

/* Whether the key is among its settings. */
bool variant_sets(const Variant *variant, const char *key);

/* "new.yaml setpoint=60%", or "baseline" for one with no name and no settings. */
const char *variant_label(Arena *arena, const Variant *variant);

/* Whether it has the same autoscalers, manifests and scenario as `other`. */
bool variant_matches(const Variant *variant, const Inputs *other);
