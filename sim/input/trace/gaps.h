/* Filling the stretches for which a series has no value, by the rule that its options state. */
#pragma once

#include "sim/input/trace/series.h"

/* Seconds on the series' own axis; `to` is exclusive. */
typedef struct {
    Seconds from, to;
} Period;

/* The period that a normalized series covers. Missing values at its ends are part of it only
 * under a rule that has an answer for them. */
Period gaps_extent(const Series *series);

/* Refuses a few samples that lie far from all the others, as a mistyped year does. */
bool gaps_check_strays(Context *ctx, const Series *series, Period period);

/* Fills the gaps of a part of a sum, between its first value and its last. A pod that stops
 * reporting has no gap: it is not running. */
bool gaps_fill_part(Context *ctx, Series *series);

/* Leaves the series with no missing value, and reports the gaps that touch `period`. Samples
 * outside the period may remain. */
bool gaps_fill(Context *ctx, Series *series, Period period);
