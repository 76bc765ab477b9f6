/* The tunings of a fleet, ranked by saving: the terminal, JSON, savings.csv and the report. */
#pragma once

#include "sim/output/study/tune.h"
#include "sim/study/tune/fleet.h"

void fleet_print(const Terminal *terminal, const Fleet *fleet, const Export *export);

/* A new reference. */
json_t *fleet_json(const Context *ctx, const Fleet *fleet);

/* Creates tuned.yaml, savings.csv, summary.json and the report in the folder. */
bool fleet_write(Context *ctx, Folder *folder, const Fleet *fleet, const Export *export,
                 const ChartOptions *options, const char *command_line);
