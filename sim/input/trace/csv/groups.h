/* The series that a CSV row feeds: one for each measure, for each set of labels. */
#pragma once

#include "sim/input/trace/csv/layout.h"
#include "sim/input/trace/parsed_file.h"

typedef struct {
    size_t column; /* NO_COLUMN for the count of rows */
    Series *series;
} Feed;

/* The rows that have the same labels. */
typedef struct {
    RecentTimes recent;
    LIST(Feed) feeds; /* only of series that are kept */
} RowGroup;

typedef struct {
    Context *ctx;
    const Layout *layout;
    ParsedFile *parsed;
    LIST(size_t) label_columns;
    LIST(size_t) measure_columns;
    Index by_key; /* of every RowGroup */
    RowGroup *last;
    char *key;
    size_t key_capacity;
} RowGroups;

void groups_begin(Context *ctx, const Layout *layout, ParsedFile *parsed, RowGroups *groups);
void groups_end(RowGroups *groups);

/* The row's group, whose series are added to the parsed file when it is new. Null on failure. */
RowGroup *groups_find(RowGroups *groups, const Row *row);
