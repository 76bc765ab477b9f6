#include "sim/input/trace/csv/preview.h"

#include "sim/base/text.h"
#include "sim/input/trace/dates.h"

#include <string.h>
#include <strings.h>

enum { PREVIEW_ROWS = 200, PREVIEW_CELLS = 100000, TRIAL_ROWS = 60 };

typedef struct {
    Arena *arena;
    Preview *preview;
    size_t most_rows, cells;
} Collector;

Appearance preview_appearance(const char *text)
{
    SpelledDate date;
    if (date_read(text, ORDER_UNKNOWN, &date))
        return LIKE_DATE;
    if (timestamp_parse_clock(text, &date.time))
        return LIKE_CLOCK;
    CellKind kind = cell_read(text, MARK_UNKNOWN).kind;
    return kind == CELL_NUMBER ? LIKE_NUMBER : kind == CELL_MISSING ? LIKE_EMPTY : LIKE_TEXT;
}

ColumnTally preview_tally(const Preview *preview, size_t column, size_t first)
{
    ColumnTally tally = {0};
    for (size_t i = first; i < preview->rows.count; i++) {
        const Row *row = &preview->rows.items[i];
        if (column < row->count && !row_is_comment(row))
            tally.of[preview_appearance(row->cells[column])]++;
    }
    return tally;
}

static bool collect_row(void *state, const Row *row)
{
    Collector *collector = state;
    Preview *preview = collector->preview;
    const char **cells = ARENA_ARRAY(collector->arena, const char *, row->count);
    for (size_t i = 0; i < row->count; i++)
        cells[i] = arena_text(collector->arena, row->cells[i], strlen(row->cells[i]));
    LIST_ADD(collector->arena, preview->rows, (Row){cells, row->count, row->line});
    if (!row_is_comment(row))
        preview->width = GREATER(preview->width, row->count);
    collector->cells += row->count;
    return preview->rows.count < collector->most_rows && collector->cells < PREVIEW_CELLS;
}

static bool collect(Context *ctx, const TextFile *file, Collector collector)
{
    CsvSyntax syntax = {collector.preview->separator, .tolerant = true};
    return rows_walk(ctx, file, syntax, collect_row, &collector);
}

/* The first rows as a separator would split them, whether or not they then break the syntax. */
static Preview try_separator(Context *ctx, Arena *arena, const TextFile *file, char separator)
{
    Preview preview = {separator};
    Checkpoint mark = context_mark(ctx);
    collect(ctx, file, (Collector){arena, &preview, TRIAL_ROWS});
    context_rewind(ctx, mark);
    return preview;
}

/* How many dates and numbers the separator yields. A row that it leaves whole counts for nothing,
 * since "0,5" would be a number too. */
static size_t score_separator(Context *ctx, Arena *arena, const TextFile *file, char separator)
{
    Preview preview = try_separator(ctx, arena, file, separator);
    size_t score = 0;
    for (size_t i = 0; i < preview.rows.count; i++) {
        const Row *row = &preview.rows.items[i];
        if (row->count < 2 || row_is_comment(row))
            continue;
        score++;
        for (size_t j = 0; j < row->count; j++)
            score += preview_appearance(row->cells[j]) != LIKE_TEXT ? 2 : 0;
    }
    return score;
}

/* Spaces separate only where nothing else does, and not the halves of a date. */
static bool is_spaced(Context *ctx, Arena *arena, const TextFile *file)
{
    Preview preview = try_separator(ctx, arena, file, ',');
    ColumnTally tally = preview_tally(&preview, 0, 0);
    return tally.of[LIKE_DATE] == 0 && score_separator(ctx, arena, file, ' ') > 0;
}

static char find_separator(Context *ctx, Arena *arena, const TextFile *file)
{
    const char *hint = file->head + (*file->head == '"');
    if (strncasecmp(hint, "sep=", 4) == 0 && hint[4] && !strchr("\"\r\n", hint[4]))
        return hint[4];

    char best = ',';
    size_t best_score = 0;
    for (const char *separator = "\t;|,"; *separator; separator++) {
        size_t score =
            strchr(file->head, *separator) ? score_separator(ctx, arena, file, *separator) : 0;
        if (score > best_score) {
            best = *separator;
            best_score = score;
        }
    }
    return best_score == 0 && is_spaced(ctx, arena, file) ? ' ' : best;
}

bool preview_read(Context *ctx, Arena *arena, const TextFile *file, Preview *preview)
{
    *preview = (Preview){find_separator(ctx, arena, file)};
    return collect(ctx, file, (Collector){arena, preview, PREVIEW_ROWS});
}
