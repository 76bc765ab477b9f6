/* What the outputs of `compare` and `tune` share: a variant's scores in words, cells and JSON. */
#pragma once

#include "sim/output/cells.h"
#include "sim/output/report/page.h"
#include "sim/study/measure.h"

#include <jansson.h>

/* For the terminal and the report alike. Its first row is the header. */
typedef struct {
    const char *alignment;
    Cells cells;
} Table;

Table table_new(Arena *arena);
void table_add_column(Table *table, const char *heading, char alignment);
void table_print(const Terminal *terminal, const Table *table);
void table_to_page(Page *page, const Table *table);

/* Prints nothing for an empty list. */
void list_print(const Terminal *terminal, const char *heading, Words items);

/* "-12.3%", "+4" from a baseline of 0, or "same". */
const char *change_text(Arena *arena, Score score, double value, double baseline);

/* The same as a cell, green when lower. "tie" where the phase alone moves the score as much. */
Cell change_cell(Arena *arena, const Measurement *variant, const Measurement *baseline,
                 Score score);

/* "pod_hours 1,020 against 1,300 (-21.5%)". */
const char *change_phrase(Arena *arena, const Measurement *variant, const Measurement *baseline,
                          Score score);

/* A score's name, but "node cost" for the cluster's `cost`. */
const char *score_heading(Score score);

/* The label with its keys and policies cut short, to fit a chart or a table. */
const char *short_key(Arena *arena, const char *key);
const char *short_value(Arena *arena, const Node *value);
const char *short_label(Arena *arena, const Variant *variant);

/* "web", or "3 workloads". */
const char *subject_of(Arena *arena, const Scenario *scenario);

/* A sentence on each. */
void backchecks_describe(Arena *arena, const Scenario *scenario, const Backchecks *checks,
                         Words *sentences);

/* These return new references. A variant is {"settings", "workloads", "cluster",
 * "unfinished_deploys"}, with the `phase_spread` of its totals where it was run at each phase. */
json_t *measurement_json(const Measurement *measurement, bool has_phases);
json_t *backchecks_json(const Scenario *scenario, const Backchecks *checks);

/* Adds "assumptions" and "warnings" to the document, and returns it. */
json_t *json_with_diagnostics(json_t *document, const Context *ctx);

/* Creates summary.json in the folder, and releases the document. */
bool write_summary_json(Folder *folder, json_t *document);

/* Draws the first variants, of which the first is the baseline, as overlay.svg and, where there are
 * more than two, all that fit as variants.svg. They show the workload that differs most. */
void page_timelines(Context *ctx, Page *page, const char *title, const Measurement *const *variants,
                    const char *const *labels, size_t count, ChartWindow window);
