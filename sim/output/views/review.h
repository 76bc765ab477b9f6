/* A variant against the baseline, as a reviewer asks about it: the change, money a month, the risk,
 * and how far to trust it. `compare`, `tune` and the fleet's page all answer in these terms. */
#pragma once

#include "sim/output/views/variants.h"

typedef struct {
    const Measurement *baseline;
    Score cost, risk;
    const Backchecks *backchecks;
    const Replays *replays; /* may be empty */
} Review;

/* What follows the variant's name in a sentence: "saves 56.20 a month (14.4%; likely 6% to 23%)
 * and is overloaded for 2m against 3m today". */
const char *review_effect(Arena *arena, const Review *review, const Measurement *variant);

/* The risks that the variant more than doubles, other than the review's own, as a sentence after a
 * space: " But it takes reversals from 26 to 154." Empty for none. */
const char *review_drawbacks(Arena *arena, const Review *review, const Measurement *variant);

/* Where the real saving is likely to lie, as shares of the baseline's cost: {"least", "most"}, or
 * null where the baseline costs nothing. A new reference. */
json_t *review_range_json(const Review *review, const Measurement *variant);

/* The same in a few words, for a chart's title: "cost -14.4%, time overloaded -33.3%". */
const char *review_changes(Arena *arena, const Review *review, const Measurement *variant);

/* Large figures for money and risk. For the baseline they are its own, with no change. */
void review_figures(Page *page, const Review *review, const Measurement *variant);

/* A further figure: whether a recording vouches for the simulation. */
void review_trust_figure(Page *page, const Review *review);

/* Adds the variant's chart beside the baseline, or says why there is none. `label` names its line.
 * `in_full` is as for chart_variant(). */
void review_chart(Page *page, const Review *review, const Replay *replay, const char *label,
                  bool in_full);

/* The diff, and with `in_full` the YAML to copy. */
void review_change(Page *page, const Replay *replay, bool in_full);

/* All of that as a part, for one position of a what-if control. `verdict` is a sentence to add to
 * the effect, or has no text. */
Page *review_part(Page *page, const Review *review, const Replay *replay, Cell verdict);

/* Places the controls under their heading, and says what was left out of the `total` variants. */
void section_what_if(Page *page, WhatIf what_if, size_t total);
