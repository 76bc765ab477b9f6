/* The first rows of a CSV file, split by the separator that makes most sense of them. */
#pragma once

#include "sim/input/trace/cell.h"
#include "sim/input/trace/csv/rows.h"

typedef struct {
    char separator;
    LIST(Row) rows;
    size_t width; /* of the widest row */
} Preview;

/* The rows live in `arena`. */
bool preview_read(Context *ctx, Arena *arena, const TextFile *file, Preview *preview);

typedef enum {
    LIKE_EMPTY,
    LIKE_DATE,
    LIKE_CLOCK,
    LIKE_NUMBER,
    LIKE_TEXT,
    APPEARANCE_COUNT
} Appearance;

/* What a cell looks like, taken alone. */
Appearance preview_appearance(const char *text);

/* How many cells of each appearance a column has from row `first` on, comments apart. */
typedef struct {
    size_t of[APPEARANCE_COUNT];
} ColumnTally;

ColumnTally preview_tally(const Preview *preview, size_t column, size_t first);
