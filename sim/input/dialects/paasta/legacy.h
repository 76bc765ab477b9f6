/* The settings of the loop that PaaSTA ran itself, before it made HPAs. */
#pragma once

#include "models/paasta/legacy.h"
#include "sim/input/dialects/paasta/review.h"

/* For a reviewed config that is not bespoke. Reports what would make each of the loop's runs fail,
 * and is then null. */
const LegacySpec *paasta_legacy_spec(const PaastaReview *review);
