/* A comparison for a person and for a program: the terminal, JSON, compare.csv and the report. */
#pragma once

#include "sim/output/study/shared.h"
#include "sim/study/compare/sweep.h"

/* The finding, in a sentence or two. */
const char *compare_conclusion(Arena *arena, const Sweep *sweep);

/* The baseline and each variant; of more than `most`, the Pareto front alone. */
Table compare_table(Arena *arena, const Sweep *sweep, size_t most);

/* How to read that table, and how far to trust it. */
Words compare_notes(Arena *arena, const Sweep *sweep, size_t most);

void compare_print(const Terminal *terminal, const Sweep *sweep);

/* A new reference. */
json_t *compare_json(const Context *ctx, const Sweep *sweep);

/* A row for each workload of each variant. */
void compare_write_csv(FILE *file, const Sweep *sweep);

/* Creates compare.csv, summary.json, the charts and the report in the folder. */
bool compare_write(Context *ctx, Folder *folder, const Sweep *sweep, const ChartOptions *options,
                   const char *command_line);
