/* Editing inputs as `--set` does, and merging the patch of that with git. `paths` and `settings`
 * (each KEY=VALUE) are parted by spaces. */
#pragma once

#include "sim/input/patch/patch.h"
#include "tests/support/inputs.h"
#include "tests/support/program.h"

#define WINDOW "behavior.scaleDown.stabilizationWindowSeconds"

/* An autoscaling/v1 HPA of the Deployment shop, which ends in the block of its spec. */
#define SHOP_HPA(metadata)                                                                         \
    "apiVersion: autoscaling/v1\nkind: HorizontalPodAutoscaler\nmetadata: {" metadata "}\n"        \
    "spec:\n  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}\n"               \
    "  maxReplicas: 8\n"

/* These fail the test when they cannot. */
Inputs inputs_edited(Context *ctx, const char *paths, const char *settings);
Patch patch_of(Context *ctx, const Inputs *inputs);

/* Has git apply the patch, and sees that the files then give what the edited inputs give. */
Patch assert_merges(Context *ctx, const char *paths, Inputs wanted);
Patch assert_patched(Context *ctx, const char *paths, const char *settings);

/* Fails unless the patch is empty, and a warning holds `reason`. */
void assert_left_out(Context *ctx, const char *paths, const char *settings, const char *reason);
