#include "sim/input/trace/parsed_file.h"

#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/input/trace/formats.h"
#include "sim/input/trace/names.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_RULED_OUT_LISTED = 24 };

typedef struct {
    FormatTest *matches;
    FormatReader *read;
} TraceFormat;

/* JSON and CSV each have a table of their own, of the tools that write them. */
static const TraceFormat FORMATS[] = {
    {json_export_matches, json_export_read},
    {access_log_matches, access_log_read},
    {hpa_log_matches, hpa_log_read},
    {csv_trace_matches, csv_trace_read},
};

typedef enum { FILTER_SILENT, FILTER_MET, FILTER_FAILED } FilterVerdict;

/* KEY=VALUE neither passes nor fails a series with no such key, so it can serve several files. */
static FilterVerdict judge_filter(Arena *arena, const char *filter, const SeriesLabels *labels)
{
    const char *equals = strchr(filter, '=');
    const char *key = equals ? text_trimmed(arena, filter, (size_t)(equals - filter)) : NULL;
    FilterVerdict verdict = FILTER_SILENT;
    for (size_t i = 0; i < labels->count; i++) {
        const SeriesLabel *label = &labels->items[i];
        bool keyed = key && name_same(key, label->key);
        const char *pattern = keyed ? equals + 1 : filter;
        if (text_equal(pattern, label->value) || fnmatch(pattern, label->value, FNM_CASEFOLD) == 0)
            return FILTER_MET;
        if (keyed || !key)
            verdict = FILTER_FAILED;
    }
    return verdict;
}

static void note_ruled_out(Arena *arena, ParsedFile *parsed, const SeriesLabels *labels)
{
    Words *listed = &parsed->ruled_out;
    for (size_t i = 0; i < labels->count && listed->count < MOST_RULED_OUT_LISTED; i++) {
        const char *label =
            arena_printf(arena, "%s=%s", labels->items[i].key, labels->items[i].value);
        if (text_index(label, listed->items, listed->count) < 0)
            LIST_ADD(arena, *listed, label);
    }
}

static bool passes_filters(Arena *arena, ParsedFile *parsed, const SeriesLabels *labels)
{
    const Words *filters = &parsed->options->series;
    size_t verdicts[FILTER_FAILED + 1] = {0};
    for (size_t i = 0; i < filters->count; i++)
        verdicts[judge_filter(arena, filters->items[i], labels)]++;
    if (verdicts[FILTER_MET] == filters->count)
        parsed->filter_met = true;
    else
        note_ruled_out(arena, parsed, labels);
    return verdicts[FILTER_FAILED] == 0;
}

bool parsed_file_wants(Arena *arena, const ParsedFile *parsed, const char *measure)
{
    Series series = {.measure = measure, .name = measure, .file = parsed->file};
    unit_in_name(arena, measure, &series.quantity);
    return wanted_may_mean(arena, &parsed->wanted, &series);
}

static bool is_wanted(Arena *arena, const ParsedFile *parsed, const Series *series)
{
    bool may_be_load = series->is_load || parsed->has_one_candidate || parsed->options->sum;
    return (parsed->wants_load && may_be_load) || (parsed->wants_every && !series->secondary) ||
           wanted_may_mean(arena, &parsed->wanted, series);
}

/* A column called "value" may be named by a label, as in Grafana's and InfluxDB's rows. */
static void find_unit(Arena *arena, Series *series)
{
    static const char *const NAMING[] = {"series", "metric", "field", NULL};
    unit_in_name(arena, series->measure, &series->quantity);
    series->stated = unit_or(series->stated, unit_in_name(arena, series->heading, NULL));
    for (size_t i = 0; i < series->labels.count && name_is_generic(series->measure); i++)
        if (name_among(series->labels.items[i].key, NAMING))
            series->stated =
                unit_or(series->stated, unit_in_name(arena, series->labels.items[i].value, NULL));
}

Series *parsed_file_add(Context *ctx, ParsedFile *parsed, Series model)
{
    if (++parsed->series_met > MOST_SERIES) {
        fail(ctx, (Origin){parsed->file},
             "the trace has more than %s series, which is the limit; export their sum, or for a "
             "log with a row for each request add --read-as events",
             format_number(&ctx->arena, MOST_SERIES));
        return NULL;
    }
    Series *series = arena_copy(&ctx->arena, &model, 1, sizeof model);
    series->name = series->measure;
    series->heading = model.heading ? model.heading : model.measure;
    series->file = parsed->file;
    series->options = parsed->options;
    series->dated = parsed->dated;
    find_unit(&ctx->arena, series);
    series->is_load |= name_same(series->measure, "load");
    if (passes_filters(&ctx->arena, parsed, &series->labels)) {
        series->secondary &= parsed->options->series.count == 0;
        series->kept = is_wanted(&ctx->arena, parsed, series);
        LIST_ADD(&ctx->arena, parsed->series, series);
    }
    return series;
}

bool parsed_file_refuse_size(Context *ctx, const ParsedFile *parsed)
{
    return fail(ctx, (Origin){parsed->file},
                "the trace has more than %s samples, which is the limit; export a shorter period "
                "or a longer step",
                format_number(&ctx->arena, MOST_SAMPLES));
}

void parsed_file_skip_line(ParsedFile *parsed, int line)
{
    if (parsed->lines_skipped++ == 0)
        parsed->first_skipped = line;
}

void parsed_file_report_skipped(Context *ctx, const ParsedFile *parsed, const char *reason)
{
    if (parsed->lines_skipped > 0)
        warn(ctx, "trace-lines", ((Origin){parsed->file, parsed->first_skipped}),
             "this line %s, and is left out (%s in all)", reason,
             format_count(&ctx->arena, (double)parsed->lines_skipped, "line"));
}

static const char *label_value(const Series *series, const char *key)
{
    for (size_t i = 0; i < series->labels.count; i++)
        if (text_equal(series->labels.items[i].key, key))
            return series->labels.items[i].value;
    return NULL;
}

/* The keys of the labels that are not the same throughout. */
static Words varying_keys(Arena *arena, const SeriesList *list)
{
    Words keys = {0};
    for (size_t i = 1; i < list->count; i++) {
        const Series *pair[] = {list->items[0], list->items[i]};
        for (size_t side = 0; side < LENGTH(pair); side++) {
            for (size_t j = 0; j < pair[side]->labels.count; j++) {
                SeriesLabel label = pair[side]->labels.items[j];
                if (!text_equal(label.value, label_value(pair[!side], label.key)) &&
                    text_index(label.key, keys.items, keys.count) < 0)
                    LIST_ADD(arena, keys, label.key);
            }
        }
    }
    return keys;
}

/* "rps{pod=web-1}", or just "web-1" where the measure is called "value". */
static const char *name_by_labels(Arena *arena, const Series *series, const Words *keys)
{
    Words pairs = {0};
    const char *value = "";
    for (size_t i = 0; i < series->labels.count; i++) {
        SeriesLabel label = series->labels.items[i];
        if (*label.value && text_index(label.key, keys->items, keys->count) >= 0) {
            LIST_ADD(arena, pairs, arena_printf(arena, "%s=%s", label.key, label.value));
            value = label.value;
        }
    }
    if (pairs.count == 0)
        return series->measure;
    if (pairs.count == 1 && name_is_generic(series->measure))
        return value;
    return arena_printf(arena, "%s{%s}", series->measure,
                        text_join(arena, pairs.items, pairs.count, ", "));
}

/* A column called "value" is described by its labels or by its file's name, if by anything. */
static ColumnUnit implied_unit(const Series *series)
{
    if (!name_is_generic(series->measure))
        return name_unit(series->heading);
    ColumnUnit unit =
        series->summary.max <= 100 ? name_file_unit(path_name(series->file)) : COLUMN_PLAIN;
    for (size_t i = 0; i < series->labels.count && unit == COLUMN_PLAIN; i++)
        unit = name_unit(series->labels.items[i].value);
    return unit;
}

static void describe_series(Arena *arena, const ParsedFile *parsed)
{
    const SeriesList *list = &parsed->series;
    SeriesList primary = {0};
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i]->secondary)
            LIST_ADD(arena, primary, list->items[i]);
    Words keys = varying_keys(arena, list), primary_keys = varying_keys(arena, &primary);
    for (size_t i = 0; i < list->count; i++) {
        Series *series = list->items[i];
        series->name = name_by_labels(arena, series, series->secondary ? &keys : &primary_keys);
        series->first_line = parsed->first_line;
        series->last_line = parsed->last_line;
        series->is_synthetic = parsed->is_synthetic;
        series->summary = samples_summarize(&series->samples);
        if (series->unit == COLUMN_PLAIN)
            series->unit = implied_unit(series);
    }
}

bool parsed_file_read(Context *ctx, ParsedFile *parsed)
{
    TextFile file;
    if (!text_file_open(ctx, parsed->options->path, parsed->options->origin, &file))
        return false;
    parsed->file = file.name;

    const TraceFormat *format = NULL;
    for (size_t i = 0; i < LENGTH(FORMATS) && !format; i++)
        if (FORMATS[i].matches(&file))
            format = &FORMATS[i];
    bool done = format ? format->read(ctx, &file, parsed)
                       : fail(ctx, (Origin){file.name},
                              "the trace is HTML or XML, perhaps a login page; export CSV or JSON");
    text_file_close(&file);
    if (done)
        describe_series(&ctx->arena, parsed);
    return done;
}
