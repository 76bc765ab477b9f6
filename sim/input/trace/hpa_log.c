/* `kubectl get hpa --watch` prints a line whenever an HPA's status changes:
 *
 *     NAME   REFERENCE         TARGETS        MINPODS   MAXPODS   REPLICAS   AGE
 *     shop   Deployment/shop   cpu: 10%/60%   2         9         2          40m
 *
 * The columns shift as their contents grow, so a line is read by its words. Its time is the HPA's
 * age, unless something like `ts` has put a date in front. */
#include "sim/base/duration.h"
#include "sim/base/limits.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"
#include "sim/input/trace/formats.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_WORDS = 64,
    LAST_WORDS = 4, /* MINPODS, MAXPODS, REPLICAS and AGE */
    MOST_OPENING_LINES = 5,
    LEAP_YEAR = 2000,             /* for a stamp with no year */
    AGE_IN_MINUTES = 10 * MINUTE, /* from these ages on, kubectl prints nothing finer */
    AGE_IN_HOURS = 8 * HOUR,
};

typedef struct {
    char *words[MOST_WORDS];
    size_t count, reference, age; /* the last two are positions */
} Line;

typedef struct {
    Context *ctx;
    ParsedFile *parsed;
    bool has_namespaces;
    Index series; /* by HPA and measure */
    size_t lines;
    double last_stamp, shift; /* for stamps that lack the year or the date: see unwrapped() */
} Reader;

static bool is_count(const char *word)
{
    return *word && !word[strspn(word, "0123456789")];
}

/* Splits the text in place. False unless it is a line about an HPA. */
static bool split_line(char *text, Line *line)
{
    *line = (Line){0};
    char *rest;
    for (char *word = strtok_r(text, " \t\r", &rest); word && line->count < MOST_WORDS;
         word = strtok_r(NULL, " \t\r", &rest)) {
        if (!line->reference && isupper((unsigned char)*word) && strchr(word, '/'))
            line->reference = line->count;
        line->words[line->count++] = word;
    }
    /* --show-labels adds a word after the age. */
    line->age = line->count - 1;
    if (line->count > 0 && !isdigit((unsigned char)*line->words[line->age]))
        line->age--;
    return line->reference > 0 && line->age > line->reference + LAST_WORDS &&
           is_count(line->words[line->age - 1]) && is_count(line->words[line->age - 2]) &&
           isalpha((unsigned char)strchr(line->words[line->age], '\0')[-1]);
}

bool hpa_log_matches(const TextFile *file)
{
    Arena scratch = {0};
    const char *text = file->head;
    bool found = false;
    for (int i = 0; i < MOST_OPENING_LINES && *text && !found; i++) {
        size_t length = strcspn(text, "\r\n");
        found = split_line(arena_text(&scratch, text, length), &(Line){0});
        text += length + strspn(text + length, "\r\n");
    }
    arena_free(&scratch);
    return found;
}

/* The words from `first` up to `end`, joined again in place. */
static char *rejoin(const Line *line, size_t first, size_t end)
{
    for (size_t i = first; i + 1 < end; i++) {
        char *after = strchr(line->words[i], '\0');
        memset(after, ' ', (size_t)(line->words[i + 1] - after));
    }
    return line->words[first];
}

/* A log only runs forwards, so a stamp that falls by over half a `cycle` has passed midnight or the
 * new year. A log that skips 29 February altogether is from a year that has none. */
static double unwrapped(Reader *reader, double stamp, Seconds cycle)
{
    double leap_day = (double)date_midnight((Date){LEAP_YEAR, 2, 29});
    if (reader->last_stamp - stamp > (double)cycle / 2)
        reader->shift += (double)cycle;
    if (reader->last_stamp > DAY && reader->last_stamp < leap_day && stamp >= leap_day + DAY)
        reader->shift -= DAY;
    reader->last_stamp = stamp;
    return stamp + reader->shift;
}

static double in_zone(const Zone *zone, WrittenTime time)
{
    Seconds wall = (Seconds)time.seconds, instants[2];
    bool is_local = zone && !time.zoned && zone_instants(zone, wall, instants) > 0;
    return time.seconds + (is_local ? (double)(instants[0] - wall) : 0);
}

/* Reads a date, a Unix time, a time of day, or the "Mar 03 09:00:00" that `ts` writes by default.
 * The last two count as undated. */
static bool read_stamp(Reader *reader, const char *text, double *time, bool *dated)
{
    enum { LONGEST_STAMP = 80 };
    const TraceOptions *options = reader->parsed->options;
    char stamp[LONGEST_STAMP], with_year[2 * LONGEST_STAMP] = "";
    text += *text == '[';
    snprintf(stamp, sizeof stamp, "%.*s", (int)strcspn(text, "]"), text);
    const char *clock = strrchr(stamp, ' ');
    if (clock && strchr(stamp, ':') == strchr(clock, ':') && isalpha((unsigned char)*stamp))
        snprintf(with_year, sizeof with_year, "%.*s %d%s", (int)(clock - stamp), stamp, LEAP_YEAR,
                 clock);

    SpelledDate date;
    *dated = false;
    if (date_read(with_year, ORDER_UNKNOWN, &date)) {
        *time = unwrapped(reader, date.time.seconds, (Seconds)366 * DAY);
    } else if (date_read(stamp, options->date_order, &date)) {
        *time = in_zone(options->zone, date.time);
        *dated = true;
    } else if (timestamp_parse_clock(stamp, &date.time)) {
        *time = unwrapped(reader, date.time.seconds, DAY);
    } else {
        return *dated = number_parse(stamp, time) && *time > 0 && *time < 1e11;
    }
    return true;
}

static bool read_time(Reader *reader, const Line *line, Origin origin, int64_t *time)
{
    static const char *const EVENTS[] = {"ADDED", "MODIFIED", "DELETED"};
    size_t stamp_words = line->reference - LESSER(line->reference, 1U + reader->has_namespaces);
    if (stamp_words > 0 && text_index(line->words[stamp_words - 1], EVENTS, LENGTH(EVENTS)) >= 0)
        stamp_words--;
    double seconds;
    bool dated = false;
    if (stamp_words > 0 && !read_stamp(reader, rejoin(line, 0, stamp_words), &seconds, &dated))
        return fail(
            reader->ctx, origin,
            "cannot read \"%.60s\" as a time; write it as ISO 8601, or keep the header line",
            line->words[0]);
    if (stamp_words == 0 &&
        (!duration_parse_exact(line->words[line->age], &seconds) || seconds >= AGE_IN_HOURS))
        return fail(
            reader->ctx, origin,
            "this is the output of kubectl get hpa, whose age of %.20s is too coarse to time "
            "the line by; record it with: kubectl get hpa -w | ts %%FT%%T%%z",
            line->words[line->age]);
    reader->parsed->dated = dated;
    *time = llround(seconds * MILLISECONDS);
    return true;
}

static bool add_sample(Reader *reader, const Line *line, Series model, int64_t time, double value)
{
    Arena *arena = &reader->ctx->arena;
    const char *name = line->words[line->reference - 1];
    const char *space =
        reader->has_namespaces && line->reference > 1 ? line->words[line->reference - 2] : "";
    const char *key = arena_printf(arena, "%s/%s %s", space, name, model.measure);
    Series *series = index_find(&reader->series, key);
    if (!series) {
        model.measure = arena_printf(arena, "%s", model.measure);
        model.kind = READ_AS_GAUGE;
        model.absence = ABSENT_IS_UNCHANGED;
        LIST_ADD(arena, model.labels, (SeriesLabel){"namespace", arena_printf(arena, "%s", space)});
        LIST_ADD(arena, model.labels, (SeriesLabel){"name", arena_printf(arena, "%s", name)});
        if (!(series = parsed_file_add(reader->ctx, reader->parsed, model)))
            return false;
        index_put(arena, &reader->series, key, series);
    }
    if (series->kept)
        samples_add(&series->samples, time, value);
    return true;
}

/* "cpu: 10%/60%", "250m/500m (avg)" or "<unknown>/60%". Older releases leave out the name. A
 * resource's quantity and an "(avg)" are per pod, and become totals like any other column. */
static bool read_target(Reader *reader, const Line *line, const char *text, size_t position,
                        int64_t time, double replicas)
{
    Arena *arena = &reader->ctx->arena;
    const char *colon = strchr(text, ':'), *current = colon ? colon + 1 : text;
    bool is_percent = strchr(text, '%') != NULL;
    Series model = {.unit = is_percent ? COLUMN_PERCENT : COLUMN_PLAIN};
    model.measure = colon                         ? arena_text(arena, text, (size_t)(colon - text))
                    : is_percent && position == 0 ? "cpu"
                                                  : arena_printf(arena, "metric %zu", position + 1);
    model.is_load = position == 0;
    double value = cell_read(text_trimmed(arena, current, strcspn(current, "/")), MARK_POINT).value;
    if (!is_percent && (colon || strstr(text, "(avg)"))) {
        value *= replicas;
        model.derivation = "is the average that kubectl shows, times the replicas";
    }
    return !strchr(text, '/') || add_sample(reader, line, model, time, value >= 0 ? value : NAN);
}

static bool read_line(void *state, char *text, int number)
{
    Reader *reader = state;
    Origin origin = {reader->parsed->file, number};
    if (strstr(text, "MAXPODS")) {
        reader->has_namespaces = strstr(text, "NAMESPACE") != NULL;
        return true;
    }
    Line line;
    int64_t time;
    if (!split_line(text, &line)) {
        parsed_file_skip_line(reader->parsed, number);
        return true;
    }
    if (++reader->lines > MOST_SAMPLES)
        return parsed_file_refuse_size(reader->ctx, reader->parsed);
    if (!read_time(reader, &line, origin, &time))
        return false;
    parsed_file_note_time(reader->parsed, time, number);

    const char *targets = rejoin(&line, line.reference + 1, line.age + 1 - LAST_WORDS);
    double replicas = cell_read(line.words[line.age - 1], MARK_POINT).value;
    /* A new HPA shows no replicas until its first sync. */
    if (replicas == 0 && strstr(targets, "<unknown>"))
        replicas = NAN;
    Words metrics = text_split(&reader->ctx->arena, targets, ',');
    for (size_t i = 0; i < metrics.count; i++)
        if (!read_target(reader, &line, metrics.items[i], i, time, replicas))
            return false;
    return add_sample(reader, &line, (Series){.measure = "replicas"}, time, replicas);
}

/* Lines that show the same age came one after another within that minute, or that second. */
static void spread_equal_times(Samples *samples, bool dated)
{
    for (size_t first = 0, end; first < samples->count; first = end) {
        int64_t time = samples->times[first];
        for (end = first + 1; end < samples->count && samples->times[end] == time;)
            end++;
        int64_t span = !dated && time >= (int64_t)AGE_IN_MINUTES * MILLISECONDS ? MINUTE : 1;
        for (size_t i = first; i < end; i++)
            samples->times[i] +=
                span * MILLISECONDS * (int64_t)(i - first) / (int64_t)(end - first);
    }
}

bool hpa_log_read(Context *ctx, const TextFile *file, ParsedFile *parsed)
{
    Reader reader = {ctx, parsed};
    parsed->format = "kubectl get hpa";
    parsed->has_one_candidate = true;
    if (!text_file_each_line(ctx, file, read_line, &reader))
        return false;
    parsed_file_report_skipped(ctx, parsed, "is about no HPA");
    for (size_t i = 0; i < parsed->series.count; i++)
        spread_equal_times(&parsed->series.items[i]->samples, parsed->dated);
    return parsed->series_met > 0 ||
           fail(ctx, (Origin){file->name}, "the log has no line about an HPA");
}
