/* Running the built hpasim, or any command, as a user at a shell would. */
#pragma once

#include "tests/support/testing.h"

#include <jansson.h>

typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a line of shell in the test's folder, with `hpasim` on the PATH and no standard input.
 * A crash or a sanitizer's report fails the test, even one that looks only at what was printed. */
Outcome shell(Context *ctx, const char *format, ...) FORMAT_AT(2);

/* The same for a line that must succeed. One that failed would lack any text that is looked for. */
Outcome shell_ok(Context *ctx, const char *format, ...) FORMAT_AT(2);

/* A score of the first workload in `hpasim run ARGUMENTS`, which must succeed. */
double score_of_run(Context *ctx, const char *score, const char *arguments);

/* Fails the test, showing what was printed, unless the exit status is `expected`. */
#define assert_status(outcome, expected) check_status(outcome, expected, __FILE__, __LINE__)
void check_status(Outcome outcome, int expected, const char *file, int line);

/* Parses JSON or fails the test. The caller releases it with json_decref(). */
json_t *parse_json(const char *text);

/* The value down a path of keys and indexes, such as "workloads.0.pod_hours"; or null. */
json_t *json_at(json_t *root, const char *path);

/* The number at that path in a JSON text. Fails the test when there is none. */
double json_number_in(const char *text, const char *path);
