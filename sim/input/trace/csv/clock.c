#include "sim/input/trace/csv/clock.h"

#include "sim/base/duration.h"
#include "sim/input/trace/names.h"
#include "sim/input/trace/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SERIAL_1970 = 25569, SERIAL_2100 = 73051 };

/* A smaller number is an offset: as a Unix time it would lie before 1973. */
#define LEAST_UNIX_TIME 1e8
/* The year 10000, in milliseconds. */
#define END_OF_TIME 253402300800e3

/* Whether the column's numbers only rise or only fall, and seldom stand still, as times do. */
static bool is_ordered(const Preview *preview, size_t column, double *first)
{
    size_t count = 0, rises = 0, falls = 0;
    double last = *first = NAN;
    for (size_t i = 0; i < preview->rows.count; i++) {
        double value = cell_read(row_cell(&preview->rows.items[i], column), MARK_UNKNOWN).value;
        if (isnan(value))
            continue;
        count++;
        rises += value > last;
        falls += value < last;
        *first = isnan(last) ? value : *first;
        last = value;
    }
    return count > 0 && (rises == 0 || falls == 0) && 2 * (rises + falls) >= count - 1;
}

static bool is_named_as_time(const Preview *preview, size_t column)
{
    for (size_t i = 0; i < preview->rows.count; i++)
        if (name_time_unit(row_cell(&preview->rows.items[i], column)) > 0)
            return true;
    return false;
}

/* From 1989 to 2096, in seconds or any thousandth of them. */
static bool may_be_unix_time(double number)
{
    while (number >= 1e3 * LEAST_UNIX_TIME)
        number /= 1e3;
    return number >= 6e8 && number < 4e9;
}

/* Dates outrank a name, a name outranks Unix times, and those a first column in order. */
static int rank_column(const Preview *preview, size_t column)
{
    enum { FIRST = 1, UNIX = 2, NAMED = 4, DATES = 8 };
    ColumnTally tally = preview_tally(preview, column, 0);
    size_t dates = tally.of[LIKE_DATE], numbers = tally.of[LIKE_NUMBER];
    int rank = is_named_as_time(preview, column) ? NAMED : 0;
    if (dates > numbers && 2 * dates + 2 >= tally.of[LIKE_TEXT])
        return rank + DATES;
    if (tally.of[LIKE_CLOCK] > numbers + tally.of[LIKE_TEXT])
        return NAMED;
    double first;
    bool ordered = is_ordered(preview, column, &first) && preview->width > 1;
    if ((rank || ordered) && may_be_unix_time(first))
        rank += UNIX;
    return rank + (ordered && column == 0 ? FIRST : 0);
}

size_t clock_find_column(const Preview *preview)
{
    size_t best = NO_COLUMN;
    int best_rank = 0;
    for (size_t column = 0; column < preview->width; column++) {
        int rank = rank_column(preview, column);
        if (rank > best_rank) {
            best = column;
            best_rank = rank;
        }
    }
    return best;
}

/* Finds the decimal mark of the times. A file with semicolons may use either. If some of its times
 * are plain whole numbers, the others are whole too, and "1.200" or "1,200" marks thousands. */
static void inspect_marks(Clock *clock, const Preview *preview, size_t first)
{
    for (size_t i = first; i < preview->rows.count && clock->mark == MARK_UNKNOWN; i++) {
        CellValue cell = cell_read(row_cell(&preview->rows.items[i], clock->column), MARK_UNKNOWN);
        clock->mark = cell.shows;
        clock->has_whole_numbers |= cell.kind == CELL_NUMBER && !cell.ambiguous;
    }
    if (clock->mark == MARK_UNKNOWN && preview->separator != ';')
        clock->mark = MARK_POINT;
}

static bool read_number(const Clock *clock, const char *text, double *number)
{
    if (cell_read_plain(text, clock->mark, number))
        return true;
    DecimalMark absent = strchr(text, '.') ? MARK_COMMA : MARK_POINT;
    CellValue cell = cell_read(text, clock->mark == MARK_UNKNOWN ? absent : clock->mark);
    *number = cell.value;
    return cell.kind == CELL_NUMBER &&
           (!cell.ambiguous || clock->mark != MARK_UNKNOWN || clock->has_whole_numbers);
}

/* A spreadsheet's 46000.5 could be an offset in seconds, but days move by less than 1 a row. */
static bool is_serial(const Clock *clock, const Preview *preview, size_t first, const char *name)
{
    double start, next;
    if (!read_number(clock, row_cell(&preview->rows.items[first], clock->column), &start) ||
        start < SERIAL_1970 || start >= SERIAL_2100 || name_mentions(name, "sec"))
        return false;
    for (size_t i = first + 1; i < preview->rows.count; i++)
        if (read_number(clock, row_cell(&preview->rows.items[i], clock->column), &next) &&
            next != start)
            return fabs(next - start) < 1 || name_mentions(name, "date");
    return name_mentions(name, "date");
}

static void inspect_numbers(Clock *clock, double first, const char *name)
{
    double named_unit = name_time_unit(name);
    clock->style = TIMES_OFFSETS;
    clock->unit = MILLISECONDS * (named_unit > 0 ? named_unit : 1);
    if (first * LESSER(clock->unit / MILLISECONDS, 1) < LEAST_UNIX_TIME)
        return;
    clock->style = TIMES_UNIX;
    clock->unit = MILLISECONDS;
    while (first * clock->unit >= 1e3 * LEAST_UNIX_TIME * MILLISECONDS)
        clock->unit /= 1e3;
}

/* The time of day beside a column of bare dates. */
static size_t find_day_time(const Row *row, size_t column)
{
    SpelledDate date;
    if (!date_read(row_cell(row, column), ORDER_UNKNOWN, &date) ||
        fmod(date.time.seconds, DAY) != 0)
        return NO_COLUMN;
    for (size_t i = 0; i < row->count; i++)
        if ((i == column + 1 || i + 1 == column) && preview_appearance(row->cells[i]) == LIKE_CLOCK)
            return i;
    return NO_COLUMN;
}

Clock clock_inspect(const Preview *preview, size_t first, size_t column, const char *name,
                    const TraceOptions *options)
{
    Clock clock = {
        TIMES_ABSENT,        column,        NO_COLUMN,       (double)options->step * MILLISECONDS,
        options->date_order, options->zone, options->decimal};
    if (column == NO_COLUMN)
        return clock;
    const Row *row = &preview->rows.items[first];
    ColumnTally tally = preview_tally(preview, column, first);
    double number = 0;
    inspect_marks(&clock, preview, first);
    if (tally.of[LIKE_DATE] > tally.of[LIKE_NUMBER]) {
        clock.style = TIMES_DATES;
        clock.day_time_column = find_day_time(row, column);
    } else if (tally.of[LIKE_CLOCK] > tally.of[LIKE_NUMBER]) {
        clock.style = TIMES_OF_DAY;
    } else if (is_serial(&clock, preview, first, name)) {
        clock.style = TIMES_SERIAL;
    } else {
        inspect_numbers(&clock, read_number(&clock, row_cell(row, column), &number) ? number : 0,
                        name);
    }
    return clock;
}

bool clock_is_dated(const Clock *clock)
{
    return clock->style == TIMES_DATES || clock->style == TIMES_UNIX ||
           clock->style == TIMES_SERIAL;
}

const char *clock_describe(const Clock *clock)
{
    static const char *const DATES[] = {"dates", "dates, day first", "dates, month first"};
    static const char *const STYLES[] = {
        [TIMES_SERIAL] = "a spreadsheet's serial days",
        [TIMES_OFFSETS] = "offsets from the start",
        [TIMES_OF_DAY] = "times of day",
        [TIMES_ABSENT] = "no times",
    };
    if (clock->style == TIMES_UNIX)
        return clock->unit > 2      ? "Unix seconds"
               : clock->unit > 0.5  ? "Unix milliseconds"
               : clock->unit > 5e-4 ? "Unix microseconds"
                                    : "Unix nanoseconds";
    return clock->style == TIMES_DATES ? DATES[clock->order] : STYLES[clock->style];
}

static TimeVerdict to_milliseconds(double milliseconds, int64_t *time)
{
    if (!(fabs(milliseconds) < END_OF_TIME))
        return TIME_UNREADABLE;
    *time = (int64_t)(milliseconds + (milliseconds < 0 ? -0.5 : 0.5));
    return TIME_READ;
}

/* Of the two moments in a repeated hour, takes the one that keeps the series' step. */
static TimeVerdict place_in_zone(Clock *clock, const RecentTimes *recent, int64_t *time)
{
    clock->met_wall_time = true;
    if (!clock->zone)
        return TIME_READ;
    Seconds wall = *time / MILLISECONDS, instants[2];
    int count = zone_instants(clock->zone, wall, instants);
    if (count == 0)
        return TIME_SKIPPED;
    Seconds expected = (recent->last + recent->step) / MILLISECONDS;
    bool later = count == 2 && recent->begun &&
                 llabs(instants[1] - expected) < llabs(instants[0] - expected);
    *time += (instants[later] - wall) * MILLISECONDS;
    return TIME_READ;
}

static TimeVerdict read_date(Clock *clock, const Row *row, const RecentTimes *recent, int64_t *time)
{
    SpelledDate date;
    if (!date_read(row_cell(row, clock->column), clock->order, &date))
        return TIME_UNREADABLE;
    if (clock->order == ORDER_UNKNOWN && date.ambiguous)
        return TIME_AMBIGUOUS;
    if (clock->order == ORDER_UNKNOWN)
        clock->order = date.shows;
    if (clock->day_time_column != NO_COLUMN) {
        double midnight = date.time.seconds;
        if (!timestamp_parse_clock(row_cell(row, clock->day_time_column), &date.time))
            return TIME_UNREADABLE;
        date.time.seconds += midnight;
    }
    TimeVerdict verdict = to_milliseconds(date.time.seconds * MILLISECONDS, time);
    return verdict != TIME_READ || date.time.zoned ? verdict : place_in_zone(clock, recent, time);
}

/* A time of day falls on the day that keeps the step. Before there is one, the second row is on the
 * next day only where it lies more than twelve hours before the first. */
static TimeVerdict read_time_of_day(const char *text, const RecentTimes *recent, int64_t *time)
{
    WrittenTime written;
    if (!timestamp_parse_clock(text, &written))
        return TIME_UNREADABLE;
    double expected = (double)(recent->last + recent->step) / MILLISECONDS;
    double days = round((expected - written.seconds) / DAY);
    days = recent->step ? days : GREATER(days, 0);
    return to_milliseconds((written.seconds + days * DAY) * MILLISECONDS, time);
}

static TimeVerdict read_offset(const Clock *clock, const char *text, int64_t *time)
{
    double number;
    if (cell_read_plain(text, clock->mark, &number))
        return to_milliseconds(number * clock->unit, time);
    /* Tried before a number with a unit, for which "5m" would be five thousandths. */
    if (text[strspn(text, "0123456789.eE+-")] && duration_parse_exact(text, &number))
        return to_milliseconds(number * MILLISECONDS, time);
    return read_number(clock, text, &number) ? to_milliseconds(number * clock->unit, time)
                                             : TIME_UNREADABLE;
}

static TimeVerdict read_time(Clock *clock, const Row *row, const RecentTimes *recent, int64_t *time)
{
    const char *text = row_cell(row, clock->column);
    double number;
    switch (clock->style) {
    case TIMES_DATES:
        return read_date(clock, row, recent, time);
    case TIMES_UNIX:
        if (!read_number(clock, text, &number) ||
            number * clock->unit < LEAST_UNIX_TIME * MILLISECONDS)
            return TIME_UNREADABLE;
        return to_milliseconds(number * clock->unit, time);
    case TIMES_SERIAL:
        if (!read_number(clock, text, &number) ||
            to_milliseconds(round((number - SERIAL_1970) * DAY) * MILLISECONDS, time) != TIME_READ)
            return TIME_UNREADABLE;
        return place_in_zone(clock, recent, time);
    case TIMES_OFFSETS:
        return read_offset(clock, text, time);
    case TIMES_OF_DAY:
        return read_time_of_day(text, recent, time);
    case TIMES_ABSENT:
        break;
    }
    return to_milliseconds(recent->begun ? (double)recent->last + clock->unit : 0, time);
}

TimeVerdict clock_read(Clock *clock, const Row *row, RecentTimes *recent, int64_t *time)
{
    TimeVerdict verdict = read_time(clock, row, recent, time);
    if (verdict != TIME_READ)
        return verdict;
    if (recent->begun && *time != recent->last)
        recent->step = *time - recent->last;
    recent->begun = true;
    recent->last = *time;
    return TIME_READ;
}
