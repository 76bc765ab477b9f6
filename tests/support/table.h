/* A CSV file held whole, for comparing results with recordings. */
#pragma once

#include "tests/support/testing.h"

typedef struct {
    const char *path;
    Words header;
    Words cells; /* row after row */
    size_t rows;
} Table;

/* Passes over lines of comment above the header. Fails the test when the file cannot be read or a
 * row's length differs from the header's. */
Table table_read(Context *ctx, const char *path, char separator);

/* These fail the test when there is no such column or row. An empty cell's number is NaN. */
const char *table_cell(const Table *table, size_t row, const char *column);
double table_number(const Table *table, size_t row, const char *column);

/* Fails unless `actual` has the rows of `expected`, equal in each column that `expected` has. */
void assert_table_matches(const Table *actual, const Table *expected);
