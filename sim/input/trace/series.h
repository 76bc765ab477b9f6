/* One measured quantity over time, on its way from a file to a column of a Trace. */
#pragma once

#include "sim/input/trace/options.h"
#include "sim/input/trace/units.h"

enum { MILLISECONDS = 1000 };

/* Values at times, on the heap. A missing value is NaN. A zeroed Samples is empty. */
typedef struct {
    int64_t *times; /* milliseconds as read; seconds after series_normalize() */
    double *values;
    size_t count, capacity;
} Samples;

void samples_grow(Samples *samples);
void samples_free(Samples *samples);

static inline void samples_add(Samples *samples, int64_t time, double value)
{
    if (samples->count == samples->capacity)
        samples_grow(samples);
    samples->times[samples->count] = time;
    samples->values[samples->count++] = value;
}

/* Orders the samples by time. Linear when they already run forwards or backwards. */
void samples_sort(Samples *samples);

/* Drops all but the samples from `first` up to `end`. */
void samples_keep(Samples *samples, size_t first, size_t end);

/* The position of the first sample that is not before `time`. */
size_t samples_from(const Samples *samples, int64_t time);

/* The numbers as the file has them, before any is merged, scaled or turned into a rate. */
typedef struct {
    size_t count, missing;
    int64_t first, last; /* milliseconds */
    double sum, max;
} Summary;

Summary samples_summarize(const Samples *samples);
Summary summary_merged(Summary a, Summary b);

typedef struct {
    const char *key, *value;
} SeriesLabel;

typedef LIST(SeriesLabel) SeriesLabels;

/* What it means when a series has no sample for a while. */
typedef enum { ABSENT_IS_GAP, ABSENT_IS_UNCHANGED, ABSENT_IS_ZERO } Absence;

typedef struct {
    const char *measure;  /* the column's or the metric's name */
    const char *heading;  /* the part of that which says what was measured; usually all of it */
    const char *quantity; /* the measure without any unit */
    SeriesLabels labels;  /* what tells it from other series of that measure */
    const char *name;     /* for people: unique in its file */
    const char *file;
    const TraceOptions *options;

    ColumnUnit unit;
    ReadAs kind;
    Unit stated; /* the unit of the file's numbers */
    FileUnit applied;
    double growth;         /* the `scale` option, without any part that only converts the unit */
    Seconds averaged_over; /* as its file says; 0 where it does not */
    Absence absence;
    const char *derivation; /* "is the Sum of ...", where the reader chose or derived it */
    bool is_raw_metric;     /* straight from Prometheus, so perhaps a counter under any name */
    bool is_synthetic;
    bool is_filled;        /* its gaps have been dealt with */
    const double *in_rows; /* its value in each row of the trace, once there is one */
    bool in_use;           /* a column of the trace has it, whole or in a sum */
    bool dated;
    bool is_load;   /* its format calls this measure the load */
    bool secondary; /* passed over when another series answers to the same name */
    bool counts_replicas;

    bool kept; /* otherwise its samples were not stored */
    Samples samples;
    Summary summary;
    int first_line, last_line; /* of its file's earliest and latest times; 0 where unknown */
    Seconds step;              /* the usual distance between samples; 0 until normalized */

    /* The first bad value, which is an error only if the series is used. */
    const char *error;
    int error_line;
} Series;

typedef LIST(Series *) SeriesList;

/* Records why the series cannot be used, unless a reason stands already. */
void series_reject(Arena *arena, Series *series, int line, const char *format, ...) FORMAT_AT(4);

/* Reports its error, or the lack of any sample. */
bool series_check(Context *ctx, const Series *series);

/* A moment on the series' own axis, in seconds, for a person. */
const char *series_moment(Arena *arena, const Series *series, Seconds moment);
