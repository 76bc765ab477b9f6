/* Recorded load: named columns on one axis of whole seconds, whatever file they came from. */
#pragma once

#include "sim/base/context.h"
#include "sim/base/index.h"
#include "sim/base/zone.h"

/* What a column's header, cells or file say that it measures. */
typedef enum {
    COLUMN_PLAIN,
    COLUMN_PERCENT,     /* a utilization, 45 for 45% */
    COLUMN_UTILIZATION, /* named like one, with nothing to say whether 0.45 or 45 is 45% */
} ColumnUnit;

/* The unit that a column had in its file, where that is not cores, bytes or a rate per second. */
typedef struct {
    double factor;        /* that the file's values were multiplied by; 0 where they were not */
    Seconds per;          /* the period of the file's rate, also where it is 1s; 0 if unknown */
    const char *name;     /* "per minute", "in millicores" */
    const char *replayed; /* "per second", "in cores" */
} FileUnit;

typedef struct {
    const char *name;
    const char *file;
    ColumnUnit unit;
    const double *values; /* one for each row, finite and not negative: gaps are already filled */
    double scale;         /* the growth that the user asked for; 0 is taken for 1 */
    FileUnit file_unit;
    Seconds averaged_over; /* each value is a mean of so long before it; 0 for none */
} Column;

/* A sample holds until the next. The last holds until `duration`, which is exclusive. */
typedef struct {
    size_t rows;            /* at least one */
    const Seconds *seconds; /* strictly rising from 0 */
    Seconds step;           /* the usual distance between rows */
    Seconds duration;
    bool dated;
    Seconds start; /* the Unix time of the first row, where dated */

    /* In which a person names moments and is told them; both null for UTC. */
    const Zone *zone;
    const char *zone_name;

    const Column *columns;
    size_t column_count;
    Index by_name; /* of the columns; may be left empty where there are few */

    /* What the file or the `trace` setting says of its own columns; null for nothing. */
    const Column *load;     /* the demand, when the workload names no column */
    const Column *replicas; /* the replicas that ran */

    Words unread_counts; /* the names of what looks like counts of pods, and was not asked for */
} Trace;

/* The column that was asked for by exactly this name, or null. */
const Column *trace_column(const Trace *trace, const char *name);

/* The row in force at `moment`. */
size_t trace_row_at(const Trace *trace, Seconds moment);

/* Reads a duration from the start ("2h") or, for a dated trace, a date, or a time of day that
 * comes only once in it. Reports a failure. */
bool trace_parse_moment(Context *ctx, const Trace *trace, const char *text, Origin origin,
                        Seconds *moment);

/* A moment for a person: "2026-01-02 03:04:05" where dated, otherwise "1h2m3s". */
const char *trace_format_moment(Arena *arena, const Trace *trace, Seconds moment);
