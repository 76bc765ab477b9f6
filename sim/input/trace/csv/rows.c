#include "sim/input/trace/csv/rows.h"

#include "models/common/alloc.h"
#include "sim/base/text.h"

#include <csv.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 << 10, LONGEST_ROW = 1 << 20, STRICT = CSV_STRICT | CSV_STRICT_FINI };

typedef struct {
    struct csv_parser parser;
    CsvSyntax syntax;
    RowVisitor *visit;
    void *state;

    char line_end; /* the character by which lines are counted */
    int line;
    bool stopped, overflowed;
    bool in_parser; /* libcsv holds the beginning of the row */
    bool is_special[UCHAR_MAX + 1];

    size_t count, filled, used; /* cells, cells up to the last with text, and bytes of text */
    size_t room;                /* for text */
    const char **cells;
    char *text;
    char chunk[CHUNK_BYTES + 1];
} Walk;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static void end_cell(void *bytes, size_t length, void *state)
{
    Walk *walk = state;
    const char *from = bytes;
    if (length == 0 && walk->syntax.separator == ' ')
        return;
    if (walk->count == MOST_CSV_COLUMNS || walk->used + length >= walk->room) {
        walk->overflowed |= !walk->stopped;
        walk->stopped = true;
        return;
    }
    for (; length > 0 && is_blank(*from); length--)
        from++;
    while (length > 0 && is_blank(from[length - 1]))
        length--;

    char *cell = walk->text + walk->used;
    walk->cells[walk->count++] = cell;
    walk->used += length + 1;
    cell[length] = '\0';
    if (length > 0) {
        memcpy(cell, from, length);
        walk->filled = walk->count;
    }
}

static int count_line_ends(const char *text, size_t length, char line_end)
{
    int count = 0;
    for (const char *end = text + length; (text = memchr(text, line_end, (size_t)(end - text)));
         text++)
        count++;
    return count;
}

static void end_row(int terminator, void *state)
{
    Walk *walk = state;
    if (walk->stopped)
        return;
    if (walk->filled > 0 && walk->line >= walk->syntax.first_line)
        walk->stopped = !walk->visit(walk->state, &(Row){walk->cells, walk->filled, walk->line});

    bool was_before = walk->line < walk->syntax.first_line;
    if (walk->line < INT_MAX - LONGEST_ROW)
        walk->line +=
            (terminator == walk->line_end) +
            (walk->in_parser ? count_line_ends(walk->text, walk->used, walk->line_end) : 0);
    if (was_before && walk->line >= walk->syntax.first_line && !walk->syntax.tolerant)
        csv_set_opts(&walk->parser, CSV_REPALL_NL | STRICT);
    walk->count = walk->filled = walk->used = 0;
    /* The parser is given whole lines, so it may begin another row after a stray return. */
    walk->in_parser &= terminator != walk->line_end;
}

/* A row with no quote needs no parser, and is split twice as fast without one. Returns what follows
 * it, or null at a quote. One is put after the chunk, so an unfinished row goes to the
 * parser too. */
static char *split_plain_row(Walk *walk, char *text)
{
    for (char *cell = text;; cell = ++text) {
        while (!walk->is_special[(unsigned char)*text])
            text++;
        if (*text == '"') {
            walk->count = walk->filled = walk->used = 0;
            return NULL;
        }
        end_cell(cell, (size_t)(text - cell), walk);
        if (*text != walk->syntax.separator) {
            end_row(*text, walk);
            return text + 1;
        }
    }
}

static bool parse_chunk(Walk *walk, size_t count)
{
    char *text = walk->chunk, *end = text + count;
    *end = '"';
    while (text < end && !walk->stopped) {
        char *next = walk->in_parser ? NULL : split_plain_row(walk, text);
        if (!next) {
            next = memchr(text, walk->line_end, (size_t)(end - text));
            next = next ? next + 1 : end;
            size_t length = (size_t)(next - text);
            walk->in_parser = true;
            if (csv_parse(&walk->parser, text, length, end_cell, end_row, walk) != length)
                return false;
        }
        text = next;
    }
    return true;
}

/* Keeps a quote that is never closed from drawing the rest of the file into one cell. */
static void *resize_cell(void *cell, size_t size)
{
    return size > LONGEST_ROW ? NULL : realloc(cell, size);
}

/* libcsv knows no comments, and a quote in one would swallow the rows after it. Returns the bytes
 * of the opening comments, as far as the last that holds a quote. */
static size_t quoting_comments(const char *head)
{
    size_t skipped = 0;
    for (const char *line = head; *line == '#';) {
        size_t length = strcspn(line, "\r\n");
        length += strspn(line + length, "\r\n");
        if (memchr(line, '"', length))
            skipped = (size_t)(line - head) + length;
        line += length;
    }
    return skipped;
}

static void begin_walk(Walk *walk, const TextFile *file, size_t *offset)
{
    size_t skipped = quoting_comments(file->head);
    *offset = file->start + skipped;
    walk->line_end = strchr(file->head, '\n') || !strchr(file->head, '\r') ? '\n' : '\r';
    walk->line = 1 + count_line_ends(file->head, skipped, walk->line_end);

    for (const char *c = "\"\r\n"; *c; c++)
        walk->is_special[(unsigned char)*c] = true;
    walk->is_special[(unsigned char)walk->syntax.separator] = true;

    bool strict = !walk->syntax.tolerant && walk->line >= walk->syntax.first_line;
    csv_init(&walk->parser, CSV_REPALL_NL | (strict ? STRICT : 0));
    csv_set_delim(&walk->parser, (unsigned char)walk->syntax.separator);
    csv_set_realloc_func(&walk->parser, resize_cell);
    csv_set_blk_size(&walk->parser, LESSER(walk->room, CHUNK_BYTES));
}

static bool feed(Context *ctx, Walk *walk, const TextFile *file, size_t offset)
{
    size_t count = 1;
    bool sound = true;
    while (sound && count > 0 && !walk->stopped) {
        count = text_file_read(file, &offset, walk->chunk, CHUNK_BYTES);
        if (count == SIZE_MAX)
            return fail(ctx, (Origin){file->name}, "cannot read the trace: %s", strerror(errno));
        sound = count ? parse_chunk(walk, count)
                      : csv_fini(&walk->parser, end_cell, end_row, walk) == 0;
    }
    Origin origin = {file->name, walk->line};
    if (walk->overflowed || (!walk->stopped && csv_error(&walk->parser) == CSV_ENOMEM))
        return fail(ctx, origin,
                    "the row is over the limit of 1 MB or %d columns; is a quote left open?",
                    MOST_CSV_COLUMNS);
    return sound || walk->stopped ||
           fail(ctx, origin,
                "a quote is out of place or never closed; quote the whole cell, and double any "
                "quote inside it");
}

bool rows_walk(Context *ctx, const TextFile *file, CsvSyntax syntax, RowVisitor *visit, void *state)
{
    Walk *walk = alloc_zeroed(1, sizeof *walk);
    walk->syntax = syntax;
    walk->visit = visit;
    walk->state = state;
    walk->room = LESSER(file->size + 2, LONGEST_ROW);
    walk->text = alloc_resized(NULL, walk->room, 1);
    walk->cells = alloc_resized(NULL, LESSER(walk->room, MOST_CSV_COLUMNS), sizeof *walk->cells);
    size_t offset;
    begin_walk(walk, file, &offset);
    bool sound = feed(ctx, walk, file, offset);
    csv_free(&walk->parser);
    free(walk->cells);
    free(walk->text);
    free(walk);
    return sound;
}

bool row_is_comment(const Row *row)
{
    const char *first = row->cells[0];
    if (*first == '#') /* but for a spreadsheet's #N/A, #DIV/0! and #NAME? */
        return strchr(first, ' ') || !strpbrk(first, "/!?");
    return *first == '`' && text_after(first, "```");
}
