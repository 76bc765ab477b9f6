#include "sim/input/trace/recording.h"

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

/* A filter is silent on a series without its label, so that one option can serve several files. */
static FilterVerdict judge_filter(Arena *arena, const char *filter, const Labels *labels)
{
    const char *equals = strchr(filter, '=');
    const char *key = equals ? text_trimmed(arena, filter, (size_t)(equals - filter)) : NULL;
    FilterVerdict verdict = FILTER_SILENT;
    for (size_t i = 0; i < labels->count; i++) {
        const Label *label = &labels->items[i];
        bool keyed = key && name_same(key, label->key);
        const char *pattern = keyed ? equals + 1 : filter;
        if (text_equal(pattern, label->value) || fnmatch(pattern, label->value, FNM_CASEFOLD) == 0)
            return FILTER_MET;
        if (keyed || !key)
            verdict = FILTER_FAILED;
    }
    return verdict;
}

static void note_ruled_out(Arena *arena, Recording *recording, const Labels *labels)
{
    Words *listed = &recording->ruled_out;
    for (size_t i = 0; i < labels->count && listed->count < MOST_RULED_OUT_LISTED; i++) {
        const char *label =
            arena_printf(arena, "%s=%s", labels->items[i].key, labels->items[i].value);
        if (text_index(label, listed->items, listed->count) < 0)
            LIST_ADD(arena, *listed, label);
    }
}

static bool passes_filters(Arena *arena, Recording *recording, const Labels *labels)
{
    const Words *filters = &recording->options->series;
    size_t verdicts[FILTER_FAILED + 1] = {0};
    for (size_t i = 0; i < filters->count; i++)
        verdicts[judge_filter(arena, filters->items[i], labels)]++;
    if (verdicts[FILTER_MET] == filters->count)
        recording->filter_met = true;
    else
        note_ruled_out(arena, recording, labels);
    return verdicts[FILTER_FAILED] == 0;
}

bool recording_wants(Arena *arena, const Recording *recording, const char *measure)
{
    Series series = {.measure = measure, .name = measure, .file = recording->file};
    unit_in_name(arena, measure, &series.quantity);
    return wanted_may_mean(arena, &recording->wanted, &series);
}

static bool is_wanted(Arena *arena, const Recording *recording, const Series *series)
{
    bool may_be_load = series->is_load || recording->has_one_spare || recording->options->sum;
    return (recording->wants_load && may_be_load) ||
           (recording->wants_every && !series->secondary) ||
           wanted_may_mean(arena, &recording->wanted, series);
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

Series *recording_add(Context *ctx, Recording *recording, Series model)
{
    if (++recording->series_met > MOST_SERIES) {
        fail(ctx, (Origin){recording->file},
             "the trace has more than %s series, which is the limit; export their sum, or for a "
             "log with a row for each request add --read-as events",
             format_number(&ctx->arena, MOST_SERIES));
        return NULL;
    }
    Series *series = arena_copy(&ctx->arena, &model, 1, sizeof model);
    series->name = series->measure;
    series->heading = model.heading ? model.heading : model.measure;
    series->file = recording->file;
    series->options = recording->options;
    series->dated = recording->dated;
    find_unit(&ctx->arena, series);
    series->is_load |= name_same(series->measure, "load");
    if (passes_filters(&ctx->arena, recording, &series->labels)) {
        series->secondary &= recording->options->series.count == 0;
        series->kept = is_wanted(&ctx->arena, recording, series);
        LIST_ADD(&ctx->arena, recording->series, series);
    }
    return series;
}

bool recording_refuse_size(Context *ctx, const Recording *recording)
{
    return fail(ctx, (Origin){recording->file},
                "the trace has more than %s samples, which is the limit; export a shorter period "
                "or a longer step",
                format_number(&ctx->arena, MOST_SAMPLES));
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
                Label label = pair[side]->labels.items[j];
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
        Label label = series->labels.items[i];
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

static void describe_series(Arena *arena, const Recording *recording)
{
    const SeriesList *list = &recording->series;
    SeriesList primary = {0};
    for (size_t i = 0; i < list->count; i++)
        if (!list->items[i]->secondary)
            LIST_ADD(arena, primary, list->items[i]);
    Words keys = varying_keys(arena, list), primary_keys = varying_keys(arena, &primary);
    for (size_t i = 0; i < list->count; i++) {
        Series *series = list->items[i];
        series->name = name_by_labels(arena, series, series->secondary ? &keys : &primary_keys);
        series->first_line = recording->first_line;
        series->last_line = recording->last_line;
        series->is_synthetic = recording->is_synthetic;
        series->summary = samples_summarize(&series->samples);
        if (series->unit == COLUMN_PLAIN)
            series->unit = implied_unit(series);
    }
}

bool recording_read(Context *ctx, Recording *recording)
{
    TextFile file;
    if (!text_file_open(ctx, recording->options->path, recording->options->origin, &file))
        return false;
    recording->file = file.name;

    const TraceFormat *format = NULL;
    for (size_t i = 0; i < LENGTH(FORMATS) && !format; i++)
        if (FORMATS[i].matches(&file))
            format = &FORMATS[i];
    bool done = format ? format->read(ctx, &file, recording)
                       : fail(ctx, (Origin){file.name},
                              "the trace is HTML or XML, perhaps a login page; export CSV or JSON");
    text_file_close(&file);
    if (done)
        describe_series(&ctx->arena, recording);
    return done;
}
