#include "sim/input/trace/csv/habits.h"

#include <string.h>

static bool seek_order(void *state, const Row *row)
{
    Clock *clock = state;
    SpelledDate date;
    if (!row_is_comment(row) && date_read(row_cell(row, clock->column), ORDER_UNKNOWN, &date))
        clock->order = date.shows;
    return clock->order == ORDER_UNKNOWN;
}

bool habits_settle_order(Context *ctx, const Source *source, Layout *layout, const char *cell,
                         int line)
{
    if (!rows_walk(ctx, source, layout->syntax, seek_order, &layout->clock))
        return false;
    return layout->clock.order != ORDER_UNKNOWN ||
           fail(ctx, ((Origin){source->name, line}),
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

bool habits_settle_mark(Context *ctx, const Source *source, Layout *layout, const char *cell,
                        int line)
{
    /* Where the decimal mark is a comma, spreadsheets separate with semicolons. */
    char separator = layout->syntax.separator;
    bool has_comma = strchr(cell, ',') != NULL;
    if ((has_comma || separator != ',') &&
        !rows_walk(ctx, source, layout->syntax, seek_mark, layout))
        return false;
    if (layout->mark != MARK_UNKNOWN)
        return true;
    if (has_comma ? separator != ',' : separator == ';')
        return fail(ctx, ((Origin){source->name, line}),
                    "the %s in \"%s\" may mark decimals or thousands, and no other number shows "
                    "which; add --decimal point or --decimal comma",
                    has_comma ? "comma" : "point", cell);
    if (has_comma)
        assume(ctx, "in %s, the comma in \"%s\" marks thousands (--decimal comma if not)",
               source->name, cell);
    layout->mark = MARK_POINT;
    return true;
}
