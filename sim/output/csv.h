/* Writing CSV a row at a time, fast enough for millions of them. */
#pragma once

#include "sim/base/context.h"
#include "sim/scenario/trace.h"

#include <stdio.h>

/* Set `file` in a zeroed one. Cells collect here until their row ends. */
typedef struct {
    FILE *file;
    bool in_row;
    size_t length;
    char buffer[512];
} CsvWriter;

/* A user's text: quoted where it must be, and kept from being read as a spreadsheet's formula. */
void csv_put_text(CsvWriter *csv, const char *text);

/* Our own words, which need no quoting. Null gives an empty cell. */
void csv_put_word(CsvWriter *csv, const char *word);

void csv_put_integer(CsvWriter *csv, int64_t value);

/* NO_COUNT gives an empty cell. */
void csv_put_count(CsvWriter *csv, Count count);

/* At least six significant digits and six decimals, less trailing zeros. NaN is left empty. */
void csv_put_number(CsvWriter *csv, double value);

/* The two cells `seconds` and `time`; the second is empty unless the trace is dated. */
void csv_put_moment(CsvWriter *csv, const Trace *trace, Seconds moment);

void csv_end_row(CsvWriter *csv);
