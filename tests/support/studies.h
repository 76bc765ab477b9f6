/* The files that tests of `compare` and `tune` start from, and ways to check their JSON. */
#pragma once

#include "tests/support/program.h"

/* Writes an autoscaling/v2 HPA on CPU, from 2 to 100 replicas. `more` is further lines of spec. */
void write_cpu_hpa(Context *ctx, const char *path, const char *name, int percent, const char *more);

/* Copies the made-up inputs of tests/cases/advice into the test's folder. */
void copy_advice_cases(Context *ctx);

/* Writes load.csv with `hpasim trace --generate`, whose arguments `shape` holds. */
void generate_load(Context *ctx, const char *shape);

/* Runs the command with --json, expecting `status`. The document lasts until the test
 * program ends. */
json_t *result_of(Context *ctx, int status, const char *format, ...) FORMAT_AT(3);

/* Fail the test where there is no such number or text. */
double number_at(json_t *root, const char *path);
const char *text_at(json_t *root, const char *path);

/* Fails unless the command exits with status 2, prints no result, and says `part`. */
void assert_usage_refused(Context *ctx, const char *command, const char *part);
