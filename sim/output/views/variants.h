/* What the views of `compare` and `tune` share: a variant's scores in words, cells and JSON. */
#pragma once

#include "sim/output/page/page.h"
#include "sim/study/replays.h"

#include <jansson.h>

/* "-12.3%", "+4" from a baseline of 0, or "same". */
const char *change_text(Arena *arena, Score score, double value, double baseline);

/* The same as a cell, green when lower. "tie" where the phase alone moves the score as much. */
Cell change_cell(Arena *arena, const Measurement *variant, const Measurement *baseline,
                 Score score);

/* "pod-hours 1,020 against 1,300 (-21.5%)". */
const char *change_phrase(Arena *arena, const Measurement *variant, const Measurement *baseline,
                          Score score);

/* "reversals from 26 to 154". */
const char *score_step(Arena *arena, Score score, double from, double to);

/* An amount of a cost score over the run, as that of a month: "12.30 a month", "40 pod-hours a
 * month". */
const char *monthly_text(Arena *arena, const Scenario *scenario, Score cost, double amount);

/* A score's label within a sentence: "time overloaded". */
const char *score_words(Arena *arena, Score score);

/* The label with its keys and policies cut short, to fit a chart or a table. */
const char *short_key(Arena *arena, const char *key);
const char *short_value(Arena *arena, const Node *value);
const char *short_label(Arena *arena, const Variant *variant);

/* The words joined, with `last` before the last. Of many it gives "a, b, c and 9 more". */
const char *short_list(Arena *arena, Words words, const char *last);

/* "Tuning of web over 7d" or "Tuning of 3 workloads over 7d", for the `work` "Tuning". */
const char *title_of(Arena *arena, const char *work, const Scenario *scenario);

/* A sentence on each. */
void backchecks_describe(Arena *arena, const Scenario *scenario, const Backchecks *checks,
                         Words *sentences);

/* These return new references. A variant is {"settings", "workloads", "cluster",
 * "unfinished_deploys"}, with the `phase_spread` of its totals where it was run at each phase. */
json_t *measurement_json(const Measurement *measurement, bool has_phases);
json_t *settings_json(const Variant *variant);
json_t *backchecks_json(const Scenario *scenario, const Backchecks *checks);

/* Draws the featured replays, under their `labels`, as overlay.svg and, where there are more than
 * two, as variants.svg. */
void add_timelines(Page *page, const char *title, const Replays *replays,
                   const char *const *labels);
