/* A tuning for a person and for a program: the terminal, JSON, tuned.yaml and the report. */
#pragma once

#include "sim/output/study/shared.h"
#include "sim/study/tune/export.h"
#include "sim/study/tune/tuning.h"

/* The recommendation, or that there is none, in a sentence or two. */
const char *tune_conclusion(Arena *arena, const Tuning *tuning);

/* Each limit that the choice breaks under the condition, with its figures. */
Words tune_breaches(Arena *arena, const Tuning *tuning, const Measurement *measurement,
                    Condition condition);

/* The limit that the nearest miss breaks most. */
const Limit *tune_binding_limit(const Tuning *tuning);

/* Reasons for care: checks that fail, edges of the search, expectations no longer met. */
Words tune_cautions(Arena *arena, const Tuning *tuning);

/* How the answer was found. */
Words tune_notes(Arena *arena, const Tuning *tuning);

/* The baseline beside the choice: score by score, and condition by condition. */
Table tune_scores_table(Arena *arena, const Tuning *tuning);
Table tune_checks_table(Arena *arena, const Tuning *tuning);
Table tune_frontier_table(Arena *arena, const Tuning *tuning);

/* What must be set beside tuned.yaml, as a sentence; or null. */
const char *tune_elsewhere(Arena *arena, const Export *export);

void tune_print(const Terminal *terminal, const Tuning *tuning, const Export *export);

/* A new reference, without diagnostics. */
json_t *tune_json(const Tuning *tuning);

/* A section with the diff. Adds nothing when there is no change. */
void tune_page_change(Arena *arena, Page *page, const Export *export);

/* Creates tuned.yaml, unless there is nothing to put in it. */
bool tune_write_yaml(Context *ctx, Folder *folder, const Export *export);

/* Creates that, summary.json, the charts and the report in the folder. */
bool tune_write(Context *ctx, Folder *folder, const Tuning *tuning, const Export *export,
                const ChartOptions *options, const char *command_line);
