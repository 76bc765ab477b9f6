/* Reading a CSV trace as it was saved: streamed, keeping only the series that are wanted. */
#include "sim/input/trace/formats.h"

#include "sim/base/format.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"
#include "sim/input/trace/csv/groups.h"
#include "sim/input/trace/fetched.h"
#include "sim/input/trace/names.h"
#include "sim/input/trace/synthetic.h"

#include <string.h>

/* What a spreadsheet's closing rows say in place of a time. */
static const char *const FOOTERS[] = {"total", "totals", "grand total", "sum", "average",
                                      "mean",  "max",    "min",         NULL};

typedef struct {
    Context *ctx;
    const TextFile *file;
    ParsedFile *parsed;
    Layout layout;
    RowGroups groups;
    size_t samples;
    int remark_column; /* -1 for none */
    size_t group_rows;
    bool failed;
} Reader;

bool csv_trace_matches(const TextFile *file)
{
    const char *text = file->head + strspn(file->head, " \t\r\n");
    return !text_after(text, "<?") && !text_after(text, "<!") && !text_after(text, "<html");
}

static bool seek_order(void *state, const Row *row)
{
    Clock *clock = state;
    SpelledDate date;
    if (!row_is_comment(row) && date_read(row_cell(row, clock->column), ORDER_UNKNOWN, &date))
        clock->order = date.shows;
    return clock->order == ORDER_UNKNOWN;
}

/* "01/02/2026" can be read two ways, so the file is searched for a date that cannot. */
static bool find_date_order(Context *ctx, const TextFile *file, Layout *layout, const char *cell,
                            int line)
{
    if (!rows_walk(ctx, file, layout->syntax, seek_order, &layout->clock))
        return false;
    return layout->clock.order != ORDER_UNKNOWN ||
           fail(ctx, ((Origin){file->name, line}),
                "day and month cannot be told apart in \"%s\" or any other date; add --date-order "
                "day-first or --date-order month-first",
                cell);
}

static bool seek_mark(void *state, const Row *row)
{
    Layout *layout = state;
    size_t width = row_is_comment(row) ? 0 : LESSER(row->count, layout->names.count);
    for (size_t i = 0; i < width && layout->mark == MARK_UNKNOWN; i++)
        if (layout->roles[i] == ROLE_MEASURE || layout->roles[i] == ROLE_BLANK)
            layout->mark = cell_read(row->cells[i], MARK_UNKNOWN).shows;
    return layout->mark == MARK_UNKNOWN;
}

/* "1,234" can be read two ways, so the file is searched for a number that cannot. */
static bool find_decimal_mark(Context *ctx, const TextFile *file, Layout *layout, const char *cell,
                              int line)
{
    /* Where the decimal mark is a comma, spreadsheets separate with semicolons. */
    char separator = layout->syntax.separator;
    bool has_comma = strchr(cell, ',') != NULL;
    if ((has_comma || separator != ',') && !rows_walk(ctx, file, layout->syntax, seek_mark, layout))
        return false;
    if (layout->mark != MARK_UNKNOWN)
        return true;
    if (has_comma ? separator != ',' : separator == ';')
        return fail(ctx, ((Origin){file->name, line}),
                    "the %s in \"%s\" may mark decimals or thousands, and no other number shows "
                    "which; add --decimal point or --decimal comma",
                    has_comma ? "comma" : "point", cell);
    if (has_comma)
        assume(ctx, "in %s, the comma in \"%s\" marks thousands (--decimal comma if not)",
               file->name, cell);
    layout->mark = MARK_POINT;
    return true;
}

/* Files that were joined end to end repeat their header, and so do InfluxDB's tables. */
static bool repeats_header(const Layout *layout, const Row *row)
{
    bool same = layout->has_header && row->count == layout->names.count;
    for (size_t i = 0; i < row->count && same; i++)
        same = !*row->cells[i] || name_same(row->cells[i], layout->names.items[i]);
    return same;
}

/* Passes over a row whose time cannot be read, if it is no row of data; otherwise reports it. */
static bool skip_or_refuse_row(Reader *reader, const Row *row, TimeVerdict verdict)
{
    const Clock *clock = &reader->layout.clock;
    const char *cell = row_cell(row, clock->column);
    Origin origin = {reader->file->name, row->line};
    if (verdict == TIME_SKIPPED)
        return fail(reader->ctx, origin,
                    "the clocks of the time zone skipped \"%s\"; check --timezone", cell);
    if (repeats_header(&reader->layout, row))
        return true;
    if (name_among(cell, FOOTERS) || (!*cell && name_among(row->cells[0], FOOTERS))) {
        warn(reader->ctx, "trace-footer", origin, "the row \"%s\" is no sample, and is left out",
             *cell ? cell : row->cells[0]);
        return true;
    }
    if (!*cell)
        return fail(reader->ctx, origin, "the row has no time; give it one, or remove it");
    return fail(reader->ctx, origin,
                "cannot read \"%.60s\" as a time; write every row's the same way, as ISO 8601 "
                "(2026-01-02T03:04:05Z), Unix time or seconds from the start",
                cell);
}

/* The slow way, for whatever is more than plain digits. */
static bool read_cell(Reader *reader, const char *text, int line, Series *series, double *value)
{
    Layout *layout = &reader->layout;
    CellValue cell = cell_read(text, layout->mark);
    if (layout->mark == MARK_UNKNOWN && cell.ambiguous) {
        if (!find_decimal_mark(reader->ctx, reader->file, layout, text, line))
            return false;
        cell = cell_read(text, layout->mark);
    }
    if (layout->mark == MARK_UNKNOWN)
        layout->mark = cell.shows;
    if (cell.percent)
        series->unit = COLUMN_PERCENT;
    if (cell.kind == CELL_TEXT)
        series_reject(&reader->ctx->arena, series, line,
                      "\"%.60s\" in column \"%s\" is not a number; correct it, or leave the cell "
                      "empty for a gap",
                      text, series->measure);
    else if (cell.value < 0)
        series_reject(&reader->ctx->arena, series, line,
                      "%.60s in column \"%s\" is negative, which load cannot be; correct it, or "
                      "leave the cell empty for a gap",
                      text, series->measure);

    /* A cell's own unit outranks the column's, in which the series keeps its values. */
    Unit *unit = &series->stated;
    unit->per = unit->per ? unit->per : cell.per;
    *value = cell.value;
    if (cell.per && cell.per != unit->per)
        *value = *value * (double)unit->per / cell.per;
    if (cell.has_multiple && unit->multiple > 0)
        *value /= unit->multiple;
    return true;
}

static bool feed_series(Reader *reader, const Row *row, const RowGroup *group, int64_t time)
{
    reader->samples += group->feeds.count;
    if (reader->samples > MOST_SAMPLES)
        return parsed_file_refuse_size(reader->ctx, reader->parsed);
    for (size_t i = 0; i < group->feeds.count; i++) {
        Feed feed = group->feeds.items[i];
        const char *text = feed.column == NO_COLUMN ? "1" : row_cell(row, feed.column);
        double value;
        if (!cell_read_plain(text, reader->layout.mark, &value) &&
            !read_cell(reader, text, row->line, feed.series, &value))
            return false;
        samples_add(&feed.series->samples, time, value);
    }
    return true;
}

/* Tries the time before the labels are looked at, or a footer would begin a series of its own. */
static TimeVerdict try_time(Reader *reader, const Row *row)
{
    int64_t time;
    if (reader->groups.label_columns.count == 0)
        return TIME_READ;
    return clock_read(&reader->layout.clock, row, &(RecentTimes){0}, &time);
}

/* JMeter logs a transaction as one more row, beside the requests that it is made of. */
static bool is_group_row(const Reader *reader, const Row *row)
{
    return reader->remark_column >= 0 && text_after(row_cell(row, (size_t)reader->remark_column),
                                                    reader->layout.shape->group_remark);
}

static bool read_row(Reader *reader, const Row *row)
{
    Layout *layout = &reader->layout;
    if (row_is_comment(row)) {
        layout_note_default(&reader->ctx->arena, layout, row);
        return true;
    }
    if (is_group_row(reader, row)) {
        reader->group_rows++;
        return true;
    }
    if (row->count > layout->names.count)
        return fail(reader->ctx, ((Origin){reader->file->name, row->line}),
                    "the row has %zu cells where %zu were expected; put quotes around a cell that "
                    "holds the separator",
                    row->count, layout->names.count);
    if (try_time(reader, row) == TIME_UNREADABLE)
        return skip_or_refuse_row(reader, row, TIME_UNREADABLE);
    RowGroup *group = groups_find(&reader->groups, row);
    if (!group)
        return false;

    int64_t time;
    TimeVerdict verdict = clock_read(&layout->clock, row, &group->recent, &time);
    if (verdict == TIME_AMBIGUOUS) {
        if (!find_date_order(reader->ctx, reader->file, layout, row_cell(row, layout->clock.column),
                             row->line))
            return false;
        verdict = clock_read(&layout->clock, row, &group->recent, &time);
    }
    if (verdict != TIME_READ)
        return skip_or_refuse_row(reader, row, verdict);
    parsed_file_note_time(reader->parsed, time, row->line);
    return feed_series(reader, row, group, time);
}

static bool visit_row(void *state, const Row *row)
{
    Reader *reader = state;
    reader->failed = !read_row(reader, row);
    return !reader->failed;
}

/* Counting lines is many times quicker than reading them, and needs no memory. It is done only for
 * a file whose first lines suggest that it comes near the limit. */
static bool has_too_many_rows(const TextFile *file, const Layout *layout)
{
    size_t lines = 0, most = MOST_SAMPLES + (size_t)layout->syntax.first_line - 1;
    for (const char *c = file->head; *c; c++)
        lines += *c == '\n';
    double expected = (double)lines * (double)file->size / (double)strlen(file->head);
    return expected > MOST_SAMPLES / 2.0 && text_file_count(file, "\n", most) > most;
}

static void describe_times(const Reader *reader)
{
    Context *ctx = reader->ctx;
    const Clock *clock = &reader->layout.clock;
    ParsedFile *parsed = reader->parsed;
    if (clock->column >= reader->layout.names.count)
        return;
    const char *name = reader->layout.names.items[clock->column];
    const char *zone = !clock->met_wall_time ? ""
                       : clock->zone         ? ", in the time zone given"
                                             : ", with no zone, so taken as UTC";
    LIST_ADD(&ctx->arena, parsed->remarks,
             arena_printf(&ctx->arena, "\"%s\" holds %s%s", name, clock_describe(clock), zone));
    if (clock->style == TIMES_SERIAL)
        assume(ctx, "\"%s\" in %s holds %s", name, parsed->file, clock_describe(clock));
    if (clock->style == TIMES_OFFSETS && reader->layout.has_header && name_time_unit(name) == 0)
        assume(ctx, "\"%s\" in %s is the time in seconds (--time-column names another)", name,
               parsed->file);
}

static void describe(const Reader *reader)
{
    static const char SEPARATORS[] = ";\t| ";
    static const char *const SEPARATED[] = {"separated by semicolons", "separated by tabs",
                                            "separated by bars", "separated by spaces"};
    Arena *arena = &reader->ctx->arena;
    ParsedFile *parsed = reader->parsed;
    parsed->format = reader->layout.shape->name;
    const char *separator = strchr(SEPARATORS, reader->layout.syntax.separator);
    if (separator)
        LIST_ADD(arena, parsed->remarks, SEPARATED[separator - SEPARATORS]);
    if (reader->layout.mark == MARK_COMMA)
        LIST_ADD(arena, parsed->remarks, "decimal commas");
    if (!reader->layout.has_header)
        LIST_ADD(arena, parsed->remarks, "no header");
    describe_times(reader);
    if (reader->group_rows > 0)
        assume(reader->ctx, "the transactions in %s (%s) are not counted beside their requests",
               parsed->file, format_count(arena, (double)reader->group_rows, "row"));
    parsed->is_synthetic = text_after(reader->file->head, SYNTHETIC_LABEL) != NULL;
    if (parsed->is_synthetic)
        assume(reader->ctx, "%s is synthetic load, not a recording", parsed->file);
}

bool csv_trace_read(Context *ctx, const TextFile *file, ParsedFile *parsed)
{
    Reader reader = {ctx, file, parsed};
    if (!layout_find(ctx, file, parsed->options, &reader.layout))
        return false;
    if (has_too_many_rows(file, &reader.layout))
        return parsed_file_refuse_size(ctx, parsed);
    parsed->dated = clock_is_dated(&reader.layout.clock);

    const Words *names = &reader.layout.names;
    static const CsvShape FETCHED = {"CSV of a workload's usage", .load = "cpu"};
    reader.layout.fetched_prefix = fetched_prefix(&ctx->arena, file->head);
    if (text_equal(reader.layout.fetched_prefix, "") &&
        text_index("cpu", names->items, names->count) == 1)
        reader.layout.shape = &FETCHED;
    reader.remark_column =
        text_index(reader.layout.shape->remark_column, names->items, names->count);
    groups_begin(ctx, &reader.layout, parsed, &reader.groups);
    bool done = rows_walk(ctx, file, reader.layout.syntax, visit_row, &reader) && !reader.failed;
    if (done && reader.group_rows > 0 && parsed->series_met == 0) {
        assume(ctx, "%s logs only transactions, so the load is those per second", file->name);
        reader.remark_column = -1;
        reader.group_rows = 0;
        done = rows_walk(ctx, file, reader.layout.syntax, visit_row, &reader) && !reader.failed;
    }
    groups_end(&reader.groups);
    if (done && parsed->series_met == 0)
        return fail(ctx, (Origin){file->name},
                    "the trace has times but no column of numbers; if each row is a request, add "
                    "--read-as events");
    if (done) {
        describe(&reader);
        fetched_read_comments(ctx, file->name, file->head, &parsed->series);
    }
    return done;
}
