#include "sim/input/trace/gaps.h"

#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/input/trace/names.h"

#include <math.h>

enum { MOST_STRAYS = 3, FEWEST_ROWS_TO_STRAY_FROM = 10, STEPS_TO_A_STRAY = 100 };
enum { FEWEST_ROWS_TO_SHOW_A_STEP = 20, MOST_STEPS_ACROSS_A_GAP = 1000 };

typedef struct {
    const Series *series;
    GapRule rule;
    Period period;
    bool absence_counts; /* a row that is not there is a gap, as an empty cell always is */

    size_t count, steps;
    Seconds total;
    Period longest, first;
    Samples *filled; /* null while only counting */
} GapWalk;

/* A count of replicas holds through a gap under any rule: zero would mean that none ran. */
static GapRule rule_for(const Series *series)
{
    GapRule rule = series->options->gaps;
    if (series->absence == ABSENT_IS_ZERO && !series->options->gaps_stated)
        rule = GAPS_ZERO;
    return series->counts_replicas && rule != GAPS_ERROR ? GAPS_HOLD : rule;
}

static size_t next_present(const Samples *samples, size_t index)
{
    while (index < samples->count && isnan(samples->values[index]))
        index++;
    return index;
}

Period gaps_extent(const Series *series)
{
    const Samples *samples = &series->samples;
    size_t first = 0, last = samples->count - 1;
    if (rule_for(series) == GAPS_HOLD || rule_for(series) == GAPS_LINEAR) {
        first = next_present(samples, 0);
        while (isnan(samples->values[last]))
            last--;
    }
    return (Period){samples->times[first], samples->times[last] + series->step};
}

static bool is_long(const Series *series, Seconds distance)
{
    return 2 * distance > 3 * series->step;
}

/* A file with offsets at uneven steps was written by hand, and its rows are meant to hold. */
static bool absence_counts(const Series *series)
{
    const Samples *samples = &series->samples;
    if (series->kind != READ_AS_GAUGE || samples->count < 2 ||
        series->absence == ABSENT_IS_UNCHANGED)
        return false;
    if (series->dated || series->options->gaps != GAPS_HOLD)
        return true;
    size_t regular = 0;
    for (size_t i = 1; i < samples->count; i++)
        regular += samples->times[i] - samples->times[i - 1] == series->step;
    return samples->count >= FEWEST_ROWS_TO_SHOW_A_STEP && 10 * regular >= 9 * samples->count;
}

/* The value goes from `before`, at `anchor`, to `after` at the gap's end. NaN is for an
 * open end. */
static void handle_gap(GapWalk *walk, Period gap, Seconds anchor, double before, double after)
{
    Period inside = {GREATER(gap.from, walk->period.from), LESSER(gap.to, walk->period.to)};
    if (inside.from >= inside.to)
        return;
    Seconds length = inside.to - inside.from;
    Seconds stride = GREATER(walk->series->step, length / MOST_STEPS_ACROSS_A_GAP);
    if (!walk->filled) {
        walk->steps += (size_t)(length / stride);
        if (walk->count++ == 0)
            walk->first = inside;
        if (length > walk->longest.to - walk->longest.from)
            walk->longest = inside;
        walk->total += length;
    } else if (walk->rule == GAPS_ZERO) {
        samples_add(walk->filled, inside.from, 0);
    } else if (walk->rule == GAPS_LINEAR && !isnan(before + after)) {
        for (Seconds time = inside.from; time < inside.to; time += stride) {
            double share = (double)(time - anchor) / (double)(gap.to - anchor);
            samples_add(walk->filled, time, before + (after - before) * share);
        }
    }
}

/* The end of the time that the sample at `index` covers, where the next value is at `resumes`. */
static Seconds gap_start(const GapWalk *walk, size_t index, Seconds resumes)
{
    const Series *series = walk->series;
    const Samples *samples = &series->samples;
    Seconds time = samples->times[index];
    bool is_last = index + 1 == samples->count;
    Seconds next_row = is_last ? resumes : samples->times[index + 1];
    /* Files that are joined seldom end in the same second. */
    bool absent = is_last ? next_row - time >= 2 * series->step : is_long(series, next_row - time);
    return walk->absence_counts && absent ? time + series->step : next_row;
}

static void walk_gaps(GapWalk *walk)
{
    const Samples *samples = &walk->series->samples;
    size_t index = next_present(samples, 0);
    Period opening = {walk->period.from, samples->times[index]};
    if (index > 0 || opening.to - opening.from >= walk->series->step)
        handle_gap(walk, opening, 0, NAN, NAN);

    while (index < samples->count) {
        size_t next = next_present(samples, index + 1);
        bool open = next == samples->count;
        Seconds resumes = open ? walk->period.to : samples->times[next];
        if (walk->filled)
            samples_add(walk->filled, samples->times[index], samples->values[index]);
        handle_gap(walk, (Period){gap_start(walk, index, resumes), resumes}, samples->times[index],
                   samples->values[index], open ? NAN : samples->values[next]);
        index = next;
    }
}

static void report_gaps(Context *ctx, const GapWalk *walk)
{
    static const char *const FILLED[] = {
        [GAPS_HOLD] = "the value before holds",
        [GAPS_ZERO] = "the value there is zero",
        [GAPS_LINEAR] = "the value there is interpolated",
    };
    Arena *arena = &ctx->arena;
    const Series *series = walk->series;
    const char *longest =
        arena_printf(arena, "%s from %s",
                     format_time_span(arena, (double)(walk->longest.to - walk->longest.from)),
                     series_moment(arena, series, walk->longest.from));
    const char *found = walk->count == 1
                            ? arena_printf(arena, "a gap of %s", longest)
                            : arena_printf(arena, "%s, %s in all, the longest %s",
                                           format_count(arena, (double)walk->count, "gap"),
                                           format_time_span(arena, (double)walk->total), longest);
    if (series->options->gaps_stated || series->absence == ABSENT_IS_ZERO)
        assume(ctx, "\"%s\" has %s; %s", series->name, found, FILLED[walk->rule]);
    else
        warn(ctx, "trace-gaps", (Origin){series->file},
             "\"%s\" has %s; %s (--gaps chooses the rule)", series->name, found,
             FILLED[walk->rule]);
}

/* Empty cells at either end shorten the trace, under a rule with nothing to fill them from. */
static void report_empty_ends(Context *ctx, const Series *series, Period period)
{
    const Samples *samples = &series->samples;
    Period extent = gaps_extent(series);
    size_t before = extent.from == period.from ? samples_from(samples, extent.from) : 0;
    size_t after = extent.to == period.to
                       ? samples->count - samples_from(samples, extent.to - series->step + 1)
                       : 0;
    if (before + after > 0)
        warn(ctx, "trace-gaps", (Origin){series->file},
             "\"%s\" has no value in %s at the %s of the trace, which is that much shorter "
             "(--gaps zero counts them as zero)",
             series->name, format_count(&ctx->arena, (double)(before + after), "row"),
             before && after ? "start and end"
             : before        ? "start"
                             : "end");
}

bool gaps_fill(Context *ctx, Series *series, Period period)
{
    GapWalk walk = {series, rule_for(series), period, absence_counts(series)};
    walk_gaps(&walk);
    Origin origin = {series->file};
    if (walk.count > 0 && walk.rule == GAPS_ERROR)
        return fail(
            ctx, origin,
            "\"%s\" has no value for %s from %s; fill the gap, or choose a rule with --gaps "
            "hold, zero or linear",
            series->name, format_time_span(&ctx->arena, (double)(walk.first.to - walk.first.from)),
            series_moment(&ctx->arena, series, walk.first.from));
    if (walk.rule == GAPS_LINEAR && series->samples.count + walk.steps > MOST_SAMPLES)
        return fail(ctx, origin,
                    "interpolating \"%s\" would pass the limit of %s samples; use --gaps hold",
                    series->name, format_number(&ctx->arena, MOST_SAMPLES));
    report_empty_ends(ctx, series, period);
    if (walk.count > 0)
        report_gaps(ctx, &walk);

    if (series->summary.missing > 0 || (walk.count > 0 && walk.rule != GAPS_HOLD)) {
        Samples filled = {0};
        walk.filled = &filled;
        walk_gaps(&walk);
        samples_free(&series->samples);
        series->samples = filled;
    }
    return true;
}

bool gaps_fill_part(Context *ctx, Series *series)
{
    static const char *const POD[] = {"pod", "pod name", "kubernetes pod name", NULL};
    for (size_t i = 0; i < series->labels.count && !series->options->gaps_stated; i++)
        if (name_among(series->labels.items[i].key, POD))
            return true;
    Samples *samples = &series->samples;
    while (isnan(samples->values[samples->count - 1]))
        samples->count--;
    samples_keep(samples, next_present(samples, 0), samples->count);
    series->is_filled = true;
    return gaps_fill(ctx, series, gaps_extent(series));
}

static bool refuse_stray(Context *ctx, const Series *series, Seconds time, Seconds distance,
                         bool is_early)
{
    return fail(ctx, ((Origin){series->file, is_early ? series->first_line : series->last_line}),
                "\"%s\" has a sample at %s, %s %s all the others; correct its date, or leave it "
                "out with %s",
                series->name, series_moment(&ctx->arena, series, time),
                format_time_span(&ctx->arena, (double)distance), is_early ? "before" : "after",
                is_early ? "--trace-from" : "--trace-to");
}

bool gaps_check_strays(Context *ctx, const Series *series, Period period)
{
    size_t first = samples_from(&series->samples, period.from);
    size_t count = samples_from(&series->samples, period.to) - first;
    const Seconds *times = series->samples.times + first;
    if (!series->dated || count <= FEWEST_ROWS_TO_STRAY_FROM + MOST_STRAYS)
        return true;
    /* A stray is further from the rest than they are long, or than any outage lasts. */
    Seconds span = times[count - 1 - MOST_STRAYS] - times[MOST_STRAYS];
    Seconds far =
        GREATER(LESSER(GREATER(span, DAY), 27 * (Seconds)DAY), STEPS_TO_A_STRAY * series->step);
    for (size_t i = 1; i <= MOST_STRAYS; i++) {
        if (times[i] - times[i - 1] > far)
            return refuse_stray(ctx, series, times[0], times[i] - times[0], true);
        if (times[count - i] - times[count - i - 1] > far)
            return refuse_stray(ctx, series, times[count - 1],
                                times[count - 1] - times[count - i - 1], false);
    }
    return true;
}
