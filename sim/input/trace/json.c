/* Reading the JSON that monitoring services answer with, by the paths in exports.c. */
#include "sim/input/trace/formats.h"

#include "models/common/alloc.h"
#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/trace/exports.h"
#include "sim/input/trace/names.h"

#include <errno.h>
#include <math.h>
#include <string.h>

/* A Unix time above this is in milliseconds: in seconds it would lie after the year 5000. */
#define MOST_UNIX_SECONDS 1e11

typedef struct {
    Context *ctx;
    ParsedFile *parsed;
    const ExportFormat *export;
    json_t *root, *metric, *series;
} Reader;

typedef struct {
    const TextFile *file;
    size_t offset;
} Cursor;

bool json_export_matches(const TextFile *file)
{
    const char *text = file->head + strspn(file->head, " \t\r\n");
    if (text_after(text, "```json") || text_after(text, "//"))
        return true;
    if (*text != '{' && *text != '[')
        return false;
    /* A CSV header may open with a series' labels, {job="web"}, or a unit, [s]. */
    const char *next = text + 1 + strspn(text + 1, " \t\r\n");
    return strchr("\"{}[]", *next) != NULL;
}

static const char *copy_text(Arena *arena, const char *text)
{
    return text ? arena_text(arena, text, strlen(text)) : NULL;
}

static const char *described(const Reader *reader, const char *path)
{
    json_t *text = export_at(reader->series, path);
    text = text ? text : export_at(reader->metric, path);
    return copy_text(&reader->ctx->arena,
                     json_string_value(text ? text : export_at(reader->root, path)));
}

static void add_label(Arena *arena, SeriesLabels *labels, const char *key, json_t *value)
{
    if (key && json_is_string(value) && !text_equal(key, "__name__"))
        LIST_ADD(arena, *labels,
                 (SeriesLabel){copy_text(arena, key), copy_text(arena, json_string_value(value))});
}

/* Labels come as a map, as a list of names and values, or as one text. */
static SeriesLabels read_labels(const Reader *reader)
{
    Arena *arena = &reader->ctx->arena;
    SeriesLabels labels = {0};
    for (const char *const *path = reader->export->labels; *path; path++) {
        json_t *holder = export_at(reader->series, *path);
        add_label(arena, &labels, *path, holder);
        for (void *at = json_object_iter(holder); at; at = json_object_iter_next(holder, at))
            add_label(arena, &labels, json_object_iter_key(at), json_object_iter_value(at));
        for (size_t i = 0; i < json_array_size(holder); i++) {
            json_t *pair = json_array_get(holder, i);
            add_label(arena, &labels, json_string_value(export_at(pair, "name.value")),
                      export_at(pair, "value"));
        }
    }
    return labels;
}

static bool read_time(json_t *written, int64_t *time)
{
    const char *text = json_string_value(written);
    double seconds = text ? cell_read(text, MARK_POINT).value : json_number_value(written);
    if (seconds > MOST_UNIX_SECONDS)
        seconds /= MILLISECONDS;
    if (text && isnan(seconds) && !timestamp_parse(text, &seconds))
        return false;
    if (!(seconds > 0 && seconds <= MOST_UNIX_SECONDS))
        return false;
    *time = llround(seconds * MILLISECONDS);
    return true;
}

static double read_value(Arena *arena, json_t *written, size_t index, Series *series)
{
    CellValue cell = {written ? CELL_TEXT : CELL_MISSING, NAN};
    if (json_is_number(written))
        cell = (CellValue){CELL_NUMBER, json_number_value(written)};
    else if (json_is_string(written))
        cell = cell_read(json_string_value(written), MARK_POINT);
    if (cell.kind == CELL_TEXT || cell.value < 0)
        series_reject(arena, series, 0, "point %zu of \"%s\" is %s; correct it, or make it null",
                      index + 1, series->measure,
                      cell.value < 0 ? "negative, which load cannot be" : "not a number");
    return cell.value;
}

static bool read_points(const Reader *reader, const char *value_path, Series *series)
{
    const ExportFormat *export = reader->export;
    json_t *points = export_at(reader->series, export->points);
    json_t *times = export_at(reader->series, export->times);
    if (export->times && json_array_size(times) != json_array_size(points))
        return fail(reader->ctx, (Origin){series->file},
                    "\"%s\" has %zu times but %zu values; export it again", series->measure,
                    json_array_size(times), json_array_size(points));
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *point = json_array_get(points, i);
        int64_t time;
        if (!read_time(times ? json_array_get(times, i) : export_at(point, export->time), &time))
            return fail(
                reader->ctx, (Origin){series->file},
                "point %zu of \"%s\" has no readable time; it must be ISO 8601 or Unix time", i + 1,
                series->measure);
        samples_add(&series->samples, time,
                    read_value(&reader->ctx->arena, export_at(point, value_path), i, series));
    }
    return true;
}

static bool any_point_has(json_t *points, const char *path)
{
    for (size_t i = 0; i < json_array_size(points); i++)
        if (export_at(json_array_get(points, i), path))
            return true;
    return false;
}

static void set_unit(const Reader *reader, const char *unit, Series *model)
{
    Arena *arena = &reader->ctx->arena;
    const char *period = described(reader, reader->export->period_unit);
    if (!unit)
        return;
    model->stated = unit_in_text(arena, period ? arena_printf(arena, "%s/%s", unit, period) : unit);
    /* Google's and Datadog's names for a share of 1. */
    if (text_equal(unit, "10^2.%") || text_equal(unit, "fraction"))
        model->stated = (Unit){100, "hundreds of percent"};
    if (model->stated.multiple == 100 || text_equal(unit, "%") || name_same(unit, "percent"))
        model->unit = COLUMN_PERCENT;
}

static Series model_series(const Reader *reader, const ExportedSeries *exported, const char *path)
{
    const ExportFormat *export = reader->export;
    const char *kind = described(reader, export->counter_path);
    Series model = {
        .measure = exported->measure,
        .labels = read_labels(reader),
        .kind = reader->parsed->options->read_as,
        .is_raw_metric = export->is_raw && kind,
    };
    set_unit(reader, exported->unit, &model);
    if (model.kind == READ_AS_FOUND && kind && text_ends_with(kind, export->counter_ending))
        model.kind = READ_AS_COUNTER;
    if (export->sum) {
        LIST_ADD(&reader->ctx->arena, model.labels, (SeriesLabel){"statistic", path});
        model.derivation = arena_printf(&reader->ctx->arena, "is read from the statistic %s", path);
    }
    return model;
}

static bool is_always_one(json_t *points, const char *path)
{
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *value = export_at(json_array_get(points, i), path);
        if (value && json_number_value(value) != 1)
            return false;
    }
    return any_point_has(points, path);
}

/* The least distance between points, since those of empty periods may be left out. */
static Seconds shortest_step(Samples *samples)
{
    int64_t shortest = NEVER;
    samples_sort(samples);
    for (size_t i = 1; i < samples->count; i++)
        if (samples->times[i] - samples->times[i - 1] >= MILLISECONDS)
            shortest = LESSER(shortest, samples->times[i] - samples->times[i - 1]);
    return shortest == NEVER ? MINUTE : (shortest + MILLISECONDS / 2) / MILLISECONDS;
}

static void find_period(const Reader *reader, const ExportedSeries *exported, const char *path,
                        Series *series)
{
    const ExportFormat *export = reader->export;
    /* --read-as events adds the counts up itself, and a stated rate needs no period. */
    if (!export->period || series->stated.per || series->kind > READ_AS_GAUGE)
        return;
    series->stated.per = export->period(exported, path, shortest_step(&series->samples));
    if (series->stated.per && export->omits_zeros)
        series->absence = ABSENT_IS_ZERO;
}

static bool read_statistic(const Reader *reader, const ExportedSeries *exported, const char *path,
                           bool secondary)
{
    const ExportFormat *export = reader->export;
    Series model = model_series(reader, exported, path);
    model.secondary = secondary;
    Series *series = parsed_file_add(reader->ctx, reader->parsed, model);
    if (!series || !series->kept)
        return series != NULL;
    json_t *points = export_at(reader->series, export->points);
    if (export->sum && !text_equal(path, export->sum) && name_counts_events(series->measure) &&
        json_array_size(points) > 1 && is_always_one(points, path))
        series_reject(&reader->ctx->arena, series, 0,
                      "the %s of \"%s\" is always 1, since each event counts once; export its %s",
                      path, series->measure, export->sum);
    if (!read_points(reader, path, series))
        return false;
    find_period(reader, exported, path, series);
    return true;
}

/* The average suits a level. Each event is reported as a 1, so only their sum says anything. */
static bool read_series(const Reader *reader)
{
    const ExportFormat *export = reader->export;
    const char *measure = described(reader, export->measure);
    ExportedSeries exported = {reader->root, reader->metric, reader->series,
                               measure ? measure : "value", described(reader, export->unit)};
    json_t *points = export_at(reader->series, export->points);
    bool prefers_sum =
        export->sum && any_point_has(points, export->sum) &&
        (name_counts_events(exported.measure) ||
         (!name_is_level(exported.measure) && is_always_one(points, export->values[0])));
    const char *primary = prefers_sum ? export->sum : NULL;
    for (const char *const *path = export->values; *path; path++) {
        if (!any_point_has(points, *path))
            continue;
        primary = primary ? primary : *path;
        if (!read_statistic(reader, &exported, *path, !text_equal(primary, *path)))
            return false;
    }
    return true;
}

/* Without a path, the holder is a list of one: itself. */
static json_t *item_at(json_t *holder, const char *path, size_t index)
{
    return path ? json_array_get(export_at(holder, path), index) : index == 0 ? holder : NULL;
}

static bool read_document(Context *ctx, json_t *root, ParsedFile *parsed)
{
    Origin origin = {parsed->file};
    const ExportFormat *export = export_recognise(root);
    if (!export)
        return fail(ctx, origin, "this JSON is not an answer of %s; save the whole answer, or CSV",
                    EXPORT_SERVICES);
    if (export->check && !export->check(ctx, origin, root))
        return false;
    parsed->format = export->name;
    parsed->dated = parsed->has_one_candidate = true;

    Reader reader = {ctx, parsed, export, root};
    for (size_t i = 0; (reader.metric = item_at(root, export->metrics, i)); i++)
        for (size_t j = 0; (reader.series = item_at(reader.metric, export->series, j)); j++)
            if (!read_series(&reader))
                return false;
    parsed->has_next_page = json_string_length(export_at(root, export->next_page)) > 0;
    if (export->incomplete)
        parsed->incomplete = copy_text(&ctx->arena, export->incomplete(root));
    return parsed->series_met > 0 ||
           fail(ctx, origin, "this %s has no point with a value; check the query and its period",
                export->name);
}

static size_t read_more(void *buffer, size_t size, void *state)
{
    Cursor *cursor = state;
    return text_file_read(cursor->file, &cursor->offset, buffer, size);
}

bool json_export_read(Context *ctx, const TextFile *file, ParsedFile *parsed)
{
    if (file->size > MOST_JSON_BYTES ||
        (file->size > MOST_JSON_VALUES &&
         text_file_count(file, ",:[{", MOST_JSON_VALUES) > MOST_JSON_VALUES))
        return fail(ctx, (Origin){file->name},
                    "a JSON export is limited to %d MB and %d million values; export it in parts, "
                    "or as CSV",
                    MOST_JSON_BYTES >> 20, MOST_JSON_VALUES / 1000000);
    if (strstr(file->head, "\"type\":\"Point\""))
        return fail(ctx, (Origin){file->name}, "this is k6's JSON; run k6 with --out csv=FILE");
    json_error_t error;
    errno = 0;
    json_t *root = json_load_callback(read_more, &(Cursor){file, file->start},
                                      JSON_DECODE_INT_AS_REAL, &error);
    /* Jansson may blame the text when it fails for want of memory. */
    if (!root && errno == ENOMEM)
        alloc_failed();
    if (!root)
        return fail(ctx, ((Origin){file->name, GREATER(error.line, 0)}),
                    "the JSON is broken: %s; save the answer again, whole and unedited",
                    error.text);
    bool done = read_document(ctx, root, parsed);
    json_decref(root);
    return done;
}
