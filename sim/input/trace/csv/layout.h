/* What a CSV file's first rows say of the rest: where the data begins and what each column is. */
#pragma once

#include "sim/input/trace/csv/clock.h"
#include "sim/input/trace/csv/shapes.h"
#include "sim/input/trace/units.h"

typedef enum {
    ROLE_NONE,    /* time, or of no use */
    ROLE_MEASURE, /* numbers */
    ROLE_BLANK,   /* nothing so far, so perhaps numbers */
    ROLE_TEXT,
    ROLE_LABEL, /* says which series the row belongs to */
} ColumnRole;

typedef struct {
    CsvSyntax syntax;
    const CsvShape *shape;
    Words names; /* "column 2" where the file gives none; no two are equal */
    bool has_header;
    ColumnRole *roles;
    Unit *units;                /* from a row of them below the header */
    const char *default_label;  /* for the shape's `defaulted` column, as last given; or null */
    const char *fetched_prefix; /* null unless hpasim wrote the file: see fetched.h */
    Clock clock;
    DecimalMark mark; /* as far as those rows show it */
    ReadAs kind;      /* READ_AS_EVENTS for a log of requests */
} Layout;

bool layout_find(Context *ctx, const TextFile *file, const TraceOptions *options, Layout *layout);

/* Keeps the label that an InfluxDB "#default" row gives. Any other row changes nothing. */
void layout_note_default(Arena *arena, Layout *layout, const Row *row);
