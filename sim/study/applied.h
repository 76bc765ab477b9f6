/* Tells when an `apply` event throws away what a study varies. */
#pragma once

#include "sim/study/variant.h"

/* Warns of each `apply` that replaces an HPA in which the variant differs from the baseline, whose
 * inputs and scenario are given. */
void applied_warn(Context *ctx, const Variant *variant, const Inputs *baseline,
                  const Scenario *scenario);
