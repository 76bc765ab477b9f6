/* Small input files that tests of the command line start from. */
#pragma once

#include "tests/support/program.h"
#include "tests/support/table.h"

/* hpa.yaml: 1 to 50 replicas at 50% CPU, with no behavior.
 * deployment.yaml: its pods, which request 500m and are limited to 1 core.
 * web.yaml: both.
 * load.csv: `rps` of 200, then 800 from 600 s, then 200 from 1200 s, by the minute for an hour. */
void write_samples(Context *ctx);

/* Runs `hpasim run ARGUMENTS --no-charts -o out`, which must succeed, and reads the timeline. */
Table timeline_of(Context *ctx, const char *arguments);

/* A number in the row of the sync at `seconds`, for one workload that syncs every 15 s. */
double timeline_at(const Table *timeline, Seconds seconds, const char *column);

/* The command must exit 2 with one line, which holds `part`, and nothing on standard output. */
#define assert_refused(ctx, command, part) check_refused(ctx, command, part, __FILE__, __LINE__)
void check_refused(Context *ctx, const char *command, const char *part, const char *file, int line);
