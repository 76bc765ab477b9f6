#include "sim/input/trace/normalize.h"

#include "models/common/alloc.h"
#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/input/trace/names.h"

#include <gsl/gsl_statistics_long.h>
#include <math.h>
#include <stdlib.h>

enum {
    STEP_OF_A_LONE_SAMPLE = MINUTE,
    MOST_STEPS_WEIGHED = 10001,
    FEWEST_SAMPLES_OF_A_COUNTER = 10,
    FEWEST_SAMPLES_OF_AN_UNNAMED_COUNTER = 30,
    STALE_AFTER = 5 * MINUTE, /* as in Prometheus */
};

/* The whole multiple of `step` seconds at or before a time in milliseconds. */
static Seconds floor_to_step(int64_t time, Seconds step)
{
    Seconds second = time / MILLISECONDS - (time % MILLISECONDS < 0);
    return step == 1 ? second : second - (second % step + step) % step;
}

/* Replaces each run of equal times with the mean of its values. Returns the number of runs whose
 * values differed, and the time of the first. */
static size_t merge_equal_times(Samples *samples, int64_t *first_conflict)
{
    size_t kept = 0, conflicts = 0;
    for (size_t i = 0, end; i < samples->count; i = end) {
        double mean = samples->values[i], count = !isnan(mean);
        bool differs = false;
        for (end = i + 1; end < samples->count && samples->times[end] == samples->times[i]; end++) {
            double value = samples->values[end];
            if (isnan(value))
                continue;
            differs |= count > 0 && value != mean;
            mean = ++count == 1 ? value : mean + (value - mean) / count;
        }
        if (differs && conflicts++ == 0)
            *first_conflict = samples->times[i];
        samples->times[kept] = samples->times[i];
        samples->values[kept++] = mean;
    }
    samples->count = kept;
    return conflicts;
}

static void merge_repeats(Context *ctx, Series *series)
{
    int64_t first = 0;
    size_t conflicts = merge_equal_times(&series->samples, &first);
    if (conflicts > 0)
        warn(ctx, "trace-repeats", (Origin){series->file},
             "\"%s\" has different values for the same time (%s, first at %s), which are averaged; "
             "add --timezone if the clocks went back, --series if these are several series, or "
             "--read-as events if each row is a request",
             series->name, format_count(&ctx->arena, (double)conflicts, "time"),
             series_moment(&ctx->arena, series, floor_to_step(first, 1)));
}

typedef struct {
    size_t count, rises, falls;
    size_t resets; /* falls to less than half */
    size_t uneven; /* rises that differ from the one before by more than rounding and a curve do */
} Movement;

static Movement measure_movement(const Samples *samples)
{
    Movement movement = {0};
    double last = NAN, last_rise = NAN;
    for (size_t i = 0; i < samples->count; i++) {
        double value = samples->values[i], rise = value - last;
        if (isnan(value))
            continue;
        movement.count++;
        movement.rises += rise > 0;
        movement.falls += rise < 0;
        movement.resets += value < last / 2;
        movement.uneven += rise > 0 && fabs(rise - last_rise) > GREATER(0.02 * rise, 1);
        last = value;
        last_rise = rise;
    }
    return movement;
}

/* Tells a counter from a level. A counter falls only when its process restarts. Where the name does
 * not say which it is, a counter differs from a ramp of load only in that it rises unevenly. */
static bool choose_kind(Context *ctx, Series *series)
{
    Movement moves = measure_movement(&series->samples);
    bool is_named = name_is_counter(series->measure);
    series->kind = READ_AS_GAUGE;
    if (series->stated.per || series->unit != COLUMN_PLAIN || series->is_synthetic ||
        (name_is_level(series->measure) && !is_named))
        return true;
    if (is_named || series->is_raw_metric) {
        bool falls_seldom =
            8 * moves.falls <= moves.rises &&
            (moves.falls == moves.resets || text_ends_with(series->measure, "_total"));
        if (moves.count >= FEWEST_SAMPLES_OF_A_COUNTER && falls_seldom &&
            moves.rises > moves.count / (is_named && series->is_raw_metric ? 5 : 2))
            series->kind = READ_AS_COUNTER;
        return true;
    }
    if (moves.count < FEWEST_SAMPLES_OF_AN_UNNAMED_COUNTER || moves.falls > moves.resets ||
        10 * moves.rises < 9 * moves.count)
        return true;
    if (3 * moves.uneven > moves.rises)
        series->kind = READ_AS_COUNTER;
    return series->kind == READ_AS_COUNTER || !series->dated ||
           fail(ctx, (Origin){series->file},
                "\"%s\" rises steadily, so it may be a running total or a ramp of load; say which "
                "with --read-as counter or --read-as gauge",
                series->name);
}

static void report_derivation(Context *ctx, const Series *series)
{
    if (series->derivation)
        assume(ctx, "\"%s\" %s", series->measure, series->derivation);
    if (series->applied.name && series->unit == COLUMN_PLAIN)
        assume(ctx, "\"%s\" is %s, and is replayed %s", series->measure, series->applied.name,
               series->applied.replayed);
}

/* Each rate stands at the start of its interval. A counter that fell began again from zero. It went
 * on counting through a missing reading, so the rate across one is known. */
static bool differentiate(Context *ctx, Series *series)
{
    Samples *samples = &series->samples;
    size_t kept = 0, resets = 0, last = SIZE_MAX;
    for (size_t i = 0; i < samples->count; i++) {
        if (isnan(samples->values[i]))
            continue;
        if (last != SIZE_MAX) {
            double rise = samples->values[i] - samples->values[last];
            double seconds = (double)(samples->times[i] - samples->times[last]) / MILLISECONDS;
            resets += rise < 0;
            samples->times[kept] = samples->times[last];
            samples->values[kept++] = (rise < 0 ? samples->values[i] : rise) / seconds;
        }
        last = i;
    }
    samples->count = kept;
    assume(ctx, "\"%s\" is a counter%s, replayed as its rate per second (--read-as gauge if not)",
           series->measure, resets ? " that was reset" : "");
    return kept > 0;
}

/* Only the first empty interval of a lull gets a sample, so a sparse log stays small. */
static void count_events(Context *ctx, Series *series, Seconds step)
{
    Samples events = series->samples, rates = {0};
    for (size_t i = 0; i < events.count;) {
        Seconds start = floor_to_step(events.times[i], step);
        double sum = 0;
        for (; i < events.count && events.times[i] < (start + step) * MILLISECONDS; i++)
            sum += isnan(events.values[i]) ? 0 : events.values[i];
        samples_add(&rates, start, sum / (double)step);
        if (i < events.count && events.times[i] >= (start + 2 * step) * MILLISECONDS)
            samples_add(&rates, start + step, 0);
    }
    samples_free(&events);
    series->samples = rates;
    series->step = step;
    if (!series->derivation)
        assume(ctx, "the rows of %s are events, added up into a rate per second%s", series->file,
               series->options->read_as ? "" : " (--read-as gauge if not)");
}

/* The lower median, of steps taken evenly from the whole series. */
static Seconds usual_step(const Samples *samples)
{
    size_t steps = samples->count - 1, count = LESSER(steps, MOST_STEPS_WEIGHED);
    if (samples->count < 2)
        return STEP_OF_A_LONE_SAMPLE;
    long *weighed = alloc_resized(NULL, count, sizeof *weighed);
    for (size_t i = 0; i < count; i++) {
        size_t at = i * steps / count;
        weighed[i] = samples->times[at + 1] - samples->times[at];
    }
    Seconds step = gsl_stats_long_select(weighed, 1, count, (count - 1) / 2);
    free(weighed);
    return step;
}

bool series_normalize(Context *ctx, Series *series)
{
    Samples *samples = &series->samples;
    Seconds step = series->options->step ? series->options->step : 1;
    if (series->step)
        return true;
    samples_sort(samples);
    report_derivation(ctx, series);
    if (series->kind == READ_AS_EVENTS) {
        count_events(ctx, series, step);
        return true;
    }

    merge_repeats(ctx, series);
    if (series->kind == READ_AS_FOUND && !choose_kind(ctx, series))
        return false;
    if (series->kind == READ_AS_COUNTER && !differentiate(ctx, series))
        return fail(ctx, (Origin){series->file},
                    "\"%s\" is a counter with one reading, and a rate needs two", series->name);
    for (size_t i = 0; i < samples->count; i++)
        samples->times[i] = floor_to_step(samples->times[i], step);
    merge_equal_times(samples, &(int64_t){0});
    series->step = samples->count < 2 && series->options->step ? step : usual_step(samples);
    return true;
}

/* A pod's sample holds through a short silence, and before a long one it lasts one step. So does
 * the last sample of any part. */
static void add_part(Samples *sum, const Series *part)
{
    const Samples *samples = &part->samples;
    Seconds longest_silence = part->is_filled ? NEVER : GREATER(STALE_AFTER, part->step * 3 / 2);
    size_t row = samples->count ? samples_from(sum, samples->times[0]) : 0;
    for (size_t i = 0, next; i < samples->count; i = next) {
        for (next = i + 1; next < samples->count && isnan(samples->values[next]);)
            next++;
        Seconds start = samples->times[i], end = start + part->step;
        if (next < samples->count && samples->times[next] - start <= longest_silence)
            end = samples->times[next];
        if (sum->times[row] < start)
            row = samples_from(sum, start);
        for (; row < sum->count && sum->times[row] < end && !isnan(samples->values[i]); row++)
            sum->values[row] =
                samples->values[i] + (isnan(sum->values[row]) ? 0 : sum->values[row]);
        if (row == sum->count)
            return;
    }
}

Series *series_sum(Arena *arena, const SeriesList *parts, const char *name)
{
    Series *sum = arena_copy(arena, parts->items[0], 1, sizeof *sum);
    sum->name = sum->measure = name;
    sum->labels = (SeriesLabels){0};
    sum->samples = (Samples){0};
    sum->is_filled = false;
    sum->in_rows = NULL;
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i]->is_filled)
            sum->absence = ABSENT_IS_UNCHANGED;
    size_t longest = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const Series *part = parts->items[i];
        for (size_t j = 0; j < part->samples.count; j++)
            samples_add(&sum->samples, part->samples.times[j], NAN);
        if (i > 0)
            sum->summary = summary_merged(sum->summary, part->summary);
        if (part->samples.count > longest) {
            longest = part->samples.count;
            sum->step = part->step;
        }
    }
    samples_sort(&sum->samples);
    merge_equal_times(&sum->samples, &(int64_t){0});
    for (size_t i = 0; i < parts->count; i++)
        add_part(&sum->samples, parts->items[i]);
    return sum;
}
