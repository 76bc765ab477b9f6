#include "sim/input/trace/csv/layout.h"

#include "sim/base/text.h"
#include "sim/input/trace/names.h"
#include "sim/input/trace/series.h"

#include <math.h>
#include <string.h>

enum { FEWEST_ROWS_OF_A_LOG = 30 };

/* Columns of text that name a series even when each series is written out whole, in turn. */
static const char *const SERIES_NAMES[] = {
    "series",   "metric",    "metric name", "pod",  "pod name", "container",
    "instance", "namespace", "service",     "host", "workload", "deployment",
    "app",      "group",     "query",       NULL,
};

typedef struct {
    Context *ctx;
    const TraceOptions *options;
    Origin origin;
    Preview preview;
    size_t time_column;
    const Row *header; /* or null */
    size_t first;      /* the first row of data */
} Study;

static bool is_value(const char *text)
{
    CellSort sort = preview_sort(text);
    return sort != SORT_EMPTY && sort != SORT_TEXT;
}

static bool holds_values(const Row *row)
{
    for (size_t i = 0; i < row->count && !row_is_comment(row); i++)
        if (is_value(row->cells[i]))
            return true;
    return false;
}

static bool find_time_column(Study *study)
{
    const char *name = study->options->time_column;
    study->time_column = name ? NO_COLUMN : clock_find_column(&study->preview);
    for (size_t i = 0; name && i < study->preview.rows.count; i++) {
        const Row *row = &study->preview.rows.items[i];
        for (size_t column = 0; column < row->count; column++) {
            if (name_same(name, row->cells[column])) {
                study->time_column = column;
                study->header = row;
                return true;
            }
        }
    }
    return !name || fail(study->ctx, study->origin,
                         "there is no time column \"%s\"; check --time-column", name);
}

/* Titles and notes stand above the header and units below it. It is the row that names the time,
 * or failing that the last one before the times begin that has a word in their column. */
static void find_header(Study *study)
{
    size_t column = study->time_column == NO_COLUMN ? 0 : study->time_column;
    const Row *named = NULL, *nearest = NULL;
    for (size_t i = 0; i < study->preview.rows.count; i++) {
        const Row *row = &study->preview.rows.items[i];
        const char *cell = row_cell(row, column);
        bool is_wide = row->count > 1 || study->preview.width == 1;
        if (name_time_unit(cell) > 0 && is_wide && (!named || !row_is_comment(row)))
            named = row;
        else if (row_is_comment(row))
            continue;
        else if (is_value(cell) && (is_wide || named || nearest))
            break;
        else if (is_wide && (*cell || !nearest))
            nearest = row;
    }
    study->header = named ? named : nearest;
}

static bool find_rows(Study *study)
{
    const Preview *preview = &study->preview;
    if (!study->header)
        find_header(study);
    study->first = study->header ? (size_t)(study->header - preview->rows.items) + 1 : 0;
    while (study->first < preview->rows.count && !holds_values(&preview->rows.items[study->first]))
        study->first++;
    if (study->first == preview->rows.count)
        return fail(study->ctx, study->origin,
                    "the trace has no samples; it needs rows of a time and a load");
    if (study->time_column == NO_COLUMN && !study->options->step)
        return fail(study->ctx, study->origin,
                    "no column looks like time; name it with --time-column, or if there is none "
                    "give the time between rows with --step");
    return true;
}

static Words name_columns(const Study *study)
{
    Arena *arena = &study->ctx->arena;
    size_t width = study->header ? study->header->count : 0;
    /* Under a header, more cells are a mistake that the reader points out. */
    for (size_t i = study->first; i < study->preview.rows.count && !study->header; i++)
        if (!row_is_comment(&study->preview.rows.items[i]))
            width = GREATER(width, study->preview.rows.items[i].count);

    Words names = {0};
    for (size_t i = 0; i < width; i++) {
        const char *given = study->header ? row_cell(study->header, i) : "";
        given += i == 0 ? strspn(given, "# ") : 0;
        const char *name = *given ? arena_text(arena, given, strlen(given))
                                  : arena_printf(arena, "column %zu", i + 1);
        if (text_index(name, names.items, names.count) >= 0)
            name = arena_printf(arena, "%s (column %zu)", name, i + 1);
        LIST_ADD(arena, names, name);
    }
    return names;
}

/* Whether most rows come under a second apart, and as unevenly as requests do. A meter ticks
 * evenly, however fast. */
static bool looks_like_arrivals(const Study *study, Clock clock)
{
    Pace pace = {0};
    double count = 0, brief = 0, repeats = 0, sum = 0, squares = 0;
    for (size_t i = study->first; i < study->preview.rows.count; i++) {
        Pace before = pace;
        int64_t time;
        if (clock_read(&clock, &study->preview.rows.items[i], &pace, &time) != TIME_READ ||
            !before.begun)
            continue;
        double step = fabs((double)(time - before.last));
        repeats += step == 0;
        count += step > 0;
        brief += step > 0 && step < MILLISECONDS;
        sum += step;
        squares += step * step;
    }
    return count >= FEWEST_ROWS_OF_A_LOG && brief > count / 2 && repeats < count &&
           squares * count > 1.5 * sum * sum;
}

/* Whether the column differs between rows of one time, in a file where those are common. */
static bool tells_rows_apart(const Study *study, size_t column)
{
    size_t repeats = 0, told = 0;
    for (size_t i = study->first + 1; i < study->preview.rows.count; i++) {
        const Row *row = &study->preview.rows.items[i], *before = row - 1;
        if (text_equal(row_cell(row, study->time_column), row_cell(before, study->time_column))) {
            repeats++;
            told += !text_equal(row_cell(row, column), row_cell(before, column));
        }
    }
    return study->time_column != NO_COLUMN && told > 0 &&
           3 * repeats >= study->preview.rows.count - study->first;
}

static bool is_filtered_on(const TraceOptions *options, Arena *arena, const char *name)
{
    for (size_t i = 0; i < options->series.count; i++) {
        const char *filter = options->series.items[i];
        if (strchr(filter, '=') && name_same(name, text_split(arena, filter, '=').items[0]))
            return true;
    }
    return false;
}

static bool has_column(const Layout *layout, const char *name)
{
    return name && text_index(name, layout->names.items, layout->names.count) >= 0;
}

static ColumnRole find_role(const Study *study, const Layout *layout, size_t column)
{
    const CsvShape *shape = layout->shape;
    const char *name = layout->names.items[column];
    if (column == layout->clock.column || column == layout->clock.day_time_column)
        return ROLE_NONE;
    if (name_among(name, shape->labels) || is_filtered_on(study->options, &study->ctx->arena, name))
        return ROLE_LABEL;

    Tally tally = preview_tally(&study->preview, column, study->first);
    bool unnamed = study->header && !*row_cell(study->header, column);
    bool is_time = tally.of[SORT_DATE] + tally.of[SORT_CLOCK] > tally.of[SORT_NUMBER] ||
                   name_same(name, "seconds") || name_same(name, "time");
    if (name_among(name, shape->ignored) || unnamed || is_time)
        return ROLE_NONE;
    if (shape->tagged && has_column(layout, shape->load) && !text_equal(name, shape->load))
        return ROLE_LABEL;
    if (tally.of[SORT_NUMBER] > 0 && tally.of[SORT_NUMBER] >= tally.of[SORT_TEXT])
        return ROLE_MEASURE;
    /* A load tester's empty columns are for errors and tags. */
    if (tally.of[SORT_TEXT] == 0)
        return shape->primary && !text_equal(name, shape->load) ? ROLE_TEXT : ROLE_BLANK;

    bool may_label = shape_is_plain(shape) && layout->kind != READ_AS_EVENTS;
    bool labels = may_label && (name_among(name, SERIES_NAMES) || tells_rows_apart(study, column));
    return labels || shape->tagged ? ROLE_LABEL : ROLE_TEXT;
}

static DecimalMark find_mark(const Study *study, const Layout *layout)
{
    for (size_t i = study->first; i < study->preview.rows.count; i++) {
        const Row *row = &study->preview.rows.items[i];
        for (size_t column = 0; column < LESSER(row->count, layout->names.count); column++) {
            if (layout->roles[column] != ROLE_MEASURE || row_is_comment(row))
                continue;
            DecimalMark shown = cell_read(row->cells[column], MARK_UNKNOWN).shows;
            if (shown != MARK_UNKNOWN)
                return shown;
        }
    }
    return MARK_UNKNOWN;
}

static ReadAs find_kind(const Study *study, const Layout *layout)
{
    if (study->options->read_as != READ_AS_FOUND)
        return study->options->read_as;
    if (shape_is_plain(layout->shape) && looks_like_arrivals(study, layout->clock))
        return READ_AS_EVENTS;
    return layout->shape->kind;
}

static void lay_out(const Study *study, Layout *layout)
{
    *layout = (Layout){
        .syntax = {study->preview.separator, study->preview.rows.items[study->first].line},
        .names = name_columns(study),
        .has_header = study->header != NULL,
    };
    size_t time = study->time_column;
    layout->shape = shape_recognise(&layout->names);
    layout->clock =
        clock_study(&study->preview, study->first, time,
                    time < layout->names.count ? layout->names.items[time] : "", study->options);
    layout->kind = find_kind(study, layout);
    layout->roles = ARENA_ARRAY(&study->ctx->arena, ColumnRole, layout->names.count);
    for (size_t i = 0; i < layout->names.count; i++)
        layout->roles[i] = find_role(study, layout, i);
    layout->mark = study->options->decimal ? study->options->decimal : find_mark(study, layout);
}

bool layout_find(Context *ctx, const Source *source, const TraceOptions *options, Layout *layout)
{
    Arena scratch = {0};
    Study study = {ctx, options, {source->name}};
    bool found = preview_read(ctx, &scratch, source, &study.preview) && find_time_column(&study) &&
                 find_rows(&study);
    if (found)
        lay_out(&study, layout);
    arena_free(&scratch);
    return found;
}
