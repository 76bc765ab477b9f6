/* What every test needs: cmocka, a Context and a scratch folder, and the places of test files. */
#pragma once

#include "sim/base/context.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a fail() of its own. Tests use fail_msg(), and report() for a diagnostic. */
#undef fail
#include <cmocka.h>

/* A test whose `*state` is a fresh Context, run in an empty working directory of its own. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, test_end)
int test_begin(void **state);
int test_end(void **state);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* cmocka compares in single precision, and takes NaN for equal to anything. */
#define assert_near(actual, expected, margin)                                                      \
    check_near(actual, expected, margin, __FILE__, __LINE__)
void check_near(double actual, double expected, double margin, const char *file, int line);

/* Every diagnostic so far, a line each: "FILE:LINE: SEVERITY: MESSAGE". */
const char *diagnostics_text(Context *ctx);

/* A path in the source tree, such as "tests/recordings/hpa". */
const char *source_path(Context *ctx, const char *relative);

/* A path in the folder of real data. Skips the test, with a notice, when none was given. */
const char *data_path(Context *ctx, const char *relative);

/* Skips the test, with a notice, when `program` is not on the PATH.
 * With HPASIM_NO_SKIPS set, as .ci/run sets it, the test fails instead. */
void require_program(Context *ctx, const char *program);

/* The paths that match a shell pattern, sorted. */
Words paths_matching(Context *ctx, const char *pattern);

/* These fail the test when they cannot. write_file makes the folders on the way. */
const char *read_file(Context *ctx, const char *path);
void write_file(const char *path, const char *text);

/* A seeded generator (SplitMix64) for property tests: a number from `least` to `most`. */
int64_t random_between(uint64_t *seed, int64_t least, int64_t most);
