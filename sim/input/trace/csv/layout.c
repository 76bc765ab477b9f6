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
} Inspection;

static bool is_value(const char *text)
{
    Appearance appearance = preview_appearance(text);
    return appearance != LIKE_EMPTY && appearance != LIKE_TEXT;
}

static bool holds_values(const Row *row)
{
    for (size_t i = 0; i < row->count && !row_is_comment(row); i++)
        if (is_value(row->cells[i]))
            return true;
    return false;
}

static bool find_time_column(Inspection *inspection)
{
    const char *name = inspection->options->time_column;
    inspection->time_column = name ? NO_COLUMN : clock_find_column(&inspection->preview);
    for (size_t i = 0; name && i < inspection->preview.rows.count; i++) {
        const Row *row = &inspection->preview.rows.items[i];
        for (size_t column = 0; column < row->count; column++) {
            if (name_same(name, row->cells[column])) {
                inspection->time_column = column;
                inspection->header = row;
                return true;
            }
        }
    }
    return !name || fail(inspection->ctx, inspection->origin,
                         "there is no time column \"%s\"; check --time-column", name);
}

/* Titles and notes stand above the header and units below it. It is the row that names the time,
 * or failing that the last one before the times begin that has a word in their column. */
static void find_header(Inspection *inspection)
{
    size_t column = inspection->time_column == NO_COLUMN ? 0 : inspection->time_column;
    const Row *named = NULL, *nearest = NULL;
    for (size_t i = 0; i < inspection->preview.rows.count; i++) {
        const Row *row = &inspection->preview.rows.items[i];
        const char *cell = row_cell(row, column);
        bool is_wide = row->count > 1 || inspection->preview.width == 1;
        if (name_time_unit(cell) > 0 && is_wide && (!named || !row_is_comment(row)))
            named = row;
        else if (row_is_comment(row))
            continue;
        else if (is_value(cell) && (is_wide || named || nearest))
            break;
        else if (is_wide && (*cell || !nearest))
            nearest = row;
    }
    inspection->header = named ? named : nearest;
}

static bool find_rows(Inspection *inspection)
{
    const Preview *preview = &inspection->preview;
    if (!inspection->header)
        find_header(inspection);
    inspection->first =
        inspection->header ? (size_t)(inspection->header - preview->rows.items) + 1 : 0;
    while (inspection->first < preview->rows.count &&
           !holds_values(&preview->rows.items[inspection->first]))
        inspection->first++;
    if (inspection->first == preview->rows.count)
        return fail(inspection->ctx, inspection->origin,
                    "the trace has no samples; it needs rows of a time and a load");
    if (inspection->time_column == NO_COLUMN && !inspection->options->step)
        return fail(inspection->ctx, inspection->origin,
                    "no column looks like time; name it with --time-column, or if there is none "
                    "give the time between rows with --step");
    return true;
}

static Words name_columns(const Inspection *inspection)
{
    Arena *arena = &inspection->ctx->arena;
    size_t width = inspection->header ? inspection->header->count : 0;
    /* Under a header, more cells are a mistake that the reader points out. */
    for (size_t i = inspection->first; i < inspection->preview.rows.count && !inspection->header;
         i++)
        if (!row_is_comment(&inspection->preview.rows.items[i]))
            width = GREATER(width, inspection->preview.rows.items[i].count);

    Words names = {0};
    Index used = {0};
    for (size_t i = 0; i < width; i++) {
        const char *given = inspection->header ? row_cell(inspection->header, i) : "";
        given += i == 0 ? strspn(given, "# ") : 0;
        const char *name = *given ? arena_text(arena, given, strlen(given))
                                  : arena_printf(arena, "column %zu", i + 1);
        if (index_find(&used, name))
            name = arena_printf(arena, "%s (column %zu)", name, i + 1);
        index_put(arena, &used, name, &names);
        LIST_ADD(arena, names, name);
    }
    return names;
}

/* Whether most rows come under a second apart, and as unevenly as requests do. A meter ticks
 * evenly, however fast. */
static bool looks_like_arrivals(const Inspection *inspection, Clock clock)
{
    RecentTimes recent = {0};
    double count = 0, brief = 0, repeats = 0, sum = 0, squares = 0;
    for (size_t i = inspection->first; i < inspection->preview.rows.count; i++) {
        RecentTimes before = recent;
        int64_t time;
        if (clock_read(&clock, &inspection->preview.rows.items[i], &recent, &time) != TIME_READ ||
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
static bool tells_rows_apart(const Inspection *inspection, size_t column)
{
    size_t repeats = 0, told = 0;
    for (size_t i = inspection->first + 1; i < inspection->preview.rows.count; i++) {
        const Row *row = &inspection->preview.rows.items[i], *before = row - 1;
        if (text_equal(row_cell(row, inspection->time_column),
                       row_cell(before, inspection->time_column))) {
            repeats++;
            told += !text_equal(row_cell(row, column), row_cell(before, column));
        }
    }
    return inspection->time_column != NO_COLUMN && told > 0 &&
           3 * repeats >= inspection->preview.rows.count - inspection->first;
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

static ColumnRole find_role(const Inspection *inspection, const Layout *layout, size_t column)
{
    const CsvShape *shape = layout->shape;
    const char *name = layout->names.items[column];
    if (column == layout->clock.column || column == layout->clock.day_time_column)
        return ROLE_NONE;
    if (name_among(name, shape->labels) ||
        is_filtered_on(inspection->options, &inspection->ctx->arena, name))
        return ROLE_LABEL;

    ColumnTally tally = preview_tally(&inspection->preview, column, inspection->first);
    bool unnamed = inspection->header && !*row_cell(inspection->header, column);
    bool is_time = tally.of[LIKE_DATE] + tally.of[LIKE_CLOCK] > tally.of[LIKE_NUMBER] ||
                   name_same(name, "seconds") || name_same(name, "time");
    if (name_among(name, shape->ignored) || unnamed || is_time)
        return ROLE_NONE;
    if (shape->tagged && has_column(layout, shape->load) && !text_equal(name, shape->load))
        return ROLE_LABEL;
    if (tally.of[LIKE_NUMBER] > 0 && tally.of[LIKE_NUMBER] >= tally.of[LIKE_TEXT])
        return ROLE_MEASURE;
    /* A load tester's empty columns are for errors and tags. */
    if (tally.of[LIKE_TEXT] == 0)
        return shape->primary && !text_equal(name, shape->load) ? ROLE_TEXT : ROLE_BLANK;

    bool may_label = shape_is_plain(shape) && layout->kind != READ_AS_EVENTS;
    bool labels =
        may_label && (name_among(name, SERIES_NAMES) || tells_rows_apart(inspection, column));
    return labels || shape->tagged ? ROLE_LABEL : ROLE_TEXT;
}

static DecimalMark find_mark(const Inspection *inspection, const Layout *layout)
{
    for (size_t i = inspection->first; i < inspection->preview.rows.count; i++) {
        const Row *row = &inspection->preview.rows.items[i];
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

static ReadAs find_kind(const Inspection *inspection, const Layout *layout)
{
    if (inspection->options->read_as != READ_AS_FOUND)
        return inspection->options->read_as;
    if (shape_is_plain(layout->shape) && looks_like_arrivals(inspection, layout->clock))
        return READ_AS_EVENTS;
    return layout->shape->kind;
}

/* Of the rows above the data, a "#default" and those below the header say more of the columns. */
static void read_annotations(const Inspection *inspection, Layout *layout)
{
    Arena *arena = &inspection->ctx->arena;
    layout->units = ARENA_ARRAY(arena, Unit, layout->names.count);
    for (size_t i = 0; i < inspection->first; i++) {
        const Row *row = &inspection->preview.rows.items[i];
        layout_note_default(arena, layout, row);
        bool is_below = inspection->header && row > inspection->header && !row_is_comment(row);
        for (size_t column = 0; is_below && column < layout->names.count; column++)
            layout->units[column] =
                unit_or(layout->units[column], unit_in_text(arena, row_cell(row, column)));
    }
}

void layout_note_default(Arena *arena, Layout *layout, const Row *row)
{
    int column = text_index(layout->shape->defaulted, layout->names.items, layout->names.count);
    if (column >= 0 && text_equal(row->cells[0], "#default"))
        layout->default_label = arena_printf(arena, "%s", row_cell(row, (size_t)column));
}

static void lay_out(const Inspection *inspection, Layout *layout)
{
    *layout = (Layout){
        .syntax = {inspection->preview.separator,
                   inspection->preview.rows.items[inspection->first].line},
        .names = name_columns(inspection),
        .has_header = inspection->header != NULL,
    };
    size_t time = inspection->time_column;
    layout->shape = shape_recognise(&layout->names);
    layout->clock = clock_inspect(&inspection->preview, inspection->first, time,
                                  time < layout->names.count ? layout->names.items[time] : "",
                                  inspection->options);
    read_annotations(inspection, layout);
    layout->kind = find_kind(inspection, layout);
    layout->roles = ARENA_ARRAY(&inspection->ctx->arena, ColumnRole, layout->names.count);
    for (size_t i = 0; i < layout->names.count; i++)
        layout->roles[i] = find_role(inspection, layout, i);
    layout->mark =
        inspection->options->decimal ? inspection->options->decimal : find_mark(inspection, layout);
}

bool layout_find(Context *ctx, const TextFile *file, const TraceOptions *options, Layout *layout)
{
    Arena scratch = {0};
    Inspection inspection = {ctx, options, {file->name}};
    bool found = preview_read(ctx, &scratch, file, &inspection.preview) &&
                 find_time_column(&inspection) && find_rows(&inspection);
    if (found)
        lay_out(&inspection, layout);
    arena_free(&scratch);
    return found;
}
