#include "sim/input/trace/join.h"

#include "models/common/alloc.h"
#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/input/trace/gaps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Seconds *times;
    size_t count;
} TimeAxis;

static bool check_comparable(Context *ctx, const Series *a, const Series *b)
{
    if (a->dated != b->dated)
        return fail(ctx, (Origin){b->file},
                    "the files cannot be joined by time, since %s has dates and %s has none",
                    a->dated ? a->file : b->file, a->dated ? b->file : a->file);
    Period one = gaps_extent(a), other = gaps_extent(b);
    bool constant = a->samples.count == 1 || b->samples.count == 1;
    if (a->options->gaps == GAPS_ZERO || constant || (one.from < other.to && other.from < one.to))
        return true;
    return fail(ctx, (Origin){b->file},
                "\"%s\" (from %s) and \"%s\" (from %s) have no time in common; check their "
                "periods and time zones",
                a->name, series_moment(&ctx->arena, a, one.from), b->name,
                series_moment(&ctx->arena, b, other.from));
}

/* From when every series has a value, or a rule that gives it one, until the last of them ends. */
static bool find_extent(Context *ctx, const JoinedColumns *joined, Period *period)
{
    const Series *first = joined->items[0].series, *latest = NULL;
    *period = gaps_extent(first);
    for (size_t i = 0; i < joined->count && !joined->items[i].incidental; i++) {
        const Series *series = joined->items[i].series;
        Period extent = gaps_extent(series);
        if (!check_comparable(ctx, first, series))
            return false;
        *period = (Period){LESSER(period->from, extent.from), GREATER(period->to, extent.to)};
        bool binds = series->options->gaps != GAPS_ZERO && series->options->gaps != GAPS_ERROR;
        if (binds && (!latest || extent.from > gaps_extent(latest).from))
            latest = series;
    }
    Seconds start = latest ? gaps_extent(latest).from : period->from;
    if (latest && start - period->from > 2 * latest->step)
        warn(ctx, "trace-gaps", (Origin){latest->file},
             "\"%s\" begins %s after the other columns, so the trace begins with it, at %s",
             latest->name, format_time_span(&ctx->arena, (double)(start - period->from)),
             series_moment(&ctx->arena, latest, start));
    period->from = start;
    return true;
}

/* A date, a time after the start, or with a minus a time before the end. */
static bool read_bound(Context *ctx, const Node *bound, const Series *series, Period whole,
                       Seconds *moment)
{
    const char *text = node_text(bound);
    Seconds distance;
    WrittenTime written;
    if (duration_parse(text + (*text == '-'), &distance)) {
        bool is_unix_time = series->dated && distance > LONGEST_RUN;
        *moment = *text == '-' ? whole.to - distance : distance + (is_unix_time ? 0 : whole.from);
        return true;
    }
    if (!timestamp_parse_written(text, &written))
        return fail(ctx, bound->origin,
                    "cannot read \"%s\" as a moment; write a date (2026-01-02T03:04), a time after "
                    "the start (2d) or one before the end (-12h)",
                    text);
    if (!series->dated)
        return fail(ctx, bound->origin, "%s has no dates; write a time after its start, such as 2h",
                    series->file);
    *moment = (Seconds)floor(written.seconds);
    const Zone *zone = series->options->zone;
    if (zone && !written.zoned)
        *moment -= zone_offset(zone, *moment - zone_offset(zone, *moment));
    return true;
}

static bool cut_period(Context *ctx, const TraceFiles *files, const Series *series, Period *period)
{
    Period whole = *period;
    Origin origin = {series->file};
    for (size_t i = 0; i < files->count; i++) {
        const Node *from = files->items[i].from, *to = files->items[i].to;
        Period asked = whole;
        if ((from && !read_bound(ctx, from, series, whole, &asked.from)) ||
            (to && !read_bound(ctx, to, series, whole, &asked.to)))
            return false;
        *period = (Period){GREATER(period->from, asked.from), LESSER(period->to, asked.to)};
    }
    if (period->from >= period->to)
        return fail(ctx, origin,
                    "the period asked for holds nothing of the trace, which runs from %s to %s",
                    series_moment(&ctx->arena, series, whole.from),
                    series_moment(&ctx->arena, series, whole.to));
    if (period->to - period->from > LONGEST_RUN)
        return fail(ctx, origin,
                    "the trace runs from %s to %s, and the limit is ten years; correct a stray "
                    "time, or cut it with --trace-from and --trace-to",
                    series_moment(&ctx->arena, series, period->from),
                    series_moment(&ctx->arena, series, period->to));
    return true;
}

/* Leaves the samples inside the period, the first of them at its very start. */
static void clip(Samples *samples, Period period)
{
    size_t first = samples_from(samples, period.from + 1);
    first -= first > 0;
    size_t end = samples_from(samples, period.to);
    samples_keep(samples, first, GREATER(end, first + 1));
    samples->times[0] = period.from;
}

static bool fill_column(Context *ctx, const JoinedColumn *column, Period period)
{
    Checkpoint mark = context_mark(ctx);
    if (column->incidental) {
        TraceOptions *holding =
            arena_copy(&ctx->arena, column->series->options, 1, sizeof *holding);
        holding->gaps = GAPS_HOLD;
        column->series->options = holding;
    }
    column->series->is_filled = true;
    bool filled = (column->incidental || gaps_check_strays(ctx, column->series, period)) &&
                  gaps_fill(ctx, column->series, period);
    if (column->incidental)
        context_rewind(ctx, mark);
    if (filled)
        clip(&column->series->samples, period);
    return filled;
}

/* Adds the times of `samples` to the axis. */
static void extend_axis(TimeAxis *axis, const Samples *samples)
{
    size_t bytes = samples->count * sizeof *samples->times;
    if (axis->times && axis->count == samples->count &&
        memcmp(axis->times, samples->times, bytes) == 0)
        return;
    TimeAxis merged = {alloc_resized(NULL, axis->count + samples->count, sizeof *merged.times)};
    for (size_t i = 0, j = 0; i < axis->count || j < samples->count;) {
        Seconds own = i < axis->count ? axis->times[i] : NEVER;
        Seconds other = j < samples->count ? samples->times[j] : NEVER;
        merged.times[merged.count++] = LESSER(own, other);
        i += own <= other;
        j += other <= own;
    }
    free(axis->times);
    *axis = merged;
}

/* The series' value in each row. Takes its samples. */
static double *values_in_rows(Samples *samples, const TimeAxis *axis)
{
    double *values = alloc_resized(samples->values, axis->count, sizeof *values);
    /* Working backwards moves each value before its place is needed. */
    for (size_t row = axis->count, i = samples->count - 1;
         row-- > i && samples->count < axis->count;) {
        while (samples->times[i] > axis->times[row])
            i--;
        values[row] = values[i];
    }
    samples->values = NULL;
    samples_free(samples);
    return values;
}

static TimeAxis build_axis(const JoinedColumns *joined)
{
    Samples *first = &joined->items[0].series->samples;
    if (joined->count == 1) {
        TimeAxis axis = {first->times, first->count};
        first->times = NULL;
        return axis;
    }
    TimeAxis axis = {0};
    for (size_t i = 0; i < joined->count; i++)
        extend_axis(&axis, &joined->items[i].series->samples);
    return axis;
}

static Trace *build_trace(Arena *arena, const JoinedColumns *joined, Period period)
{
    TimeAxis axis = build_axis(joined);
    Column *columns = ARENA_ARRAY(arena, Column, joined->count);
    Trace *trace = ARENA_NEW(arena, Trace);
    *trace = (Trace){
        .rows = axis.count,
        .seconds = arena_adopt(arena, axis.times),
        .step = NEVER,
        .duration = period.to - period.from,
        .dated = joined->items[0].series->dated,
        .columns = columns,
        .column_count = joined->count,
    };
    trace->start = trace->dated ? period.from : 0;
    for (size_t i = 0; i < joined->count; i++) {
        const JoinedColumn *column = &joined->items[i];
        Series *series = column->series;
        if (!series->in_rows)
            series->in_rows = arena_adopt(arena, values_in_rows(&series->samples, &axis));
        columns[i] = (Column){.name = column->name,
                              .file = series->file,
                              .unit = series->unit,
                              .values = series->in_rows,
                              .scale = series->growth,
                              .file_unit = series->applied,
                              .averaged_over = series->options->averaged_over
                                                   ? series->options->averaged_over
                                                   : series->averaged_over};
        if (!index_find(&trace->by_name, column->name))
            index_put(arena, &trace->by_name, column->name, &columns[i]);
        if (!column->incidental)
            trace->step = LESSER(trace->step, series->step);
    }
    for (size_t row = 0; row < axis.count; row++)
        axis.times[row] -= period.from;
    return trace;
}

Trace *trace_join(Context *ctx, const JoinedColumns *joined, const TraceFiles *files)
{
    Period period;
    if (!find_extent(ctx, joined, &period) ||
        !cut_period(ctx, files, joined->items[0].series, &period))
        return NULL;
    for (size_t i = 0; i < joined->count; i++)
        if (!joined->items[i].series->is_filled && !fill_column(ctx, &joined->items[i], period))
            return NULL;
    return build_trace(&ctx->arena, joined, period);
}
