#include "tests/support/table.h"

#include "sim/base/text.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Table table;
    bool in_body, ragged;
} Reading;

static void take_cell(void *text, size_t length, void *data)
{
    Reading *reading = data;
    Words *words = reading->in_body ? &reading->table.cells : &reading->table.header;
    LIST_ADD(reading->arena, *words, arena_text(reading->arena, text, length));
}

static void take_row(int terminator, void *data)
{
    (void)terminator;
    Reading *reading = data;
    Table *table = &reading->table;
    table->rows += reading->in_body;
    reading->in_body = true;
    reading->ragged |= table->cells.count != table->rows * table->header.count;
}

static int is_blank(unsigned char character)
{
    return character == ' ';
}

Table table_read(Context *ctx, const char *path, char separator)
{
    const char *text = read_file(ctx, path);
    while (*text == '#' && strchr(text, '\n'))
        text = strchr(text, '\n') + 1;
    Reading reading = {.arena = &ctx->arena, .table.path = path};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_blank);
    csv_parse(&parser, text, strlen(text), take_cell, take_row, &reading);
    csv_fini(&parser, take_cell, take_row, &reading);
    csv_free(&parser);
    if (reading.ragged)
        fail_msg("%s has rows of different lengths", path);
    return reading.table;
}

const char *table_cell(const Table *table, size_t row, const char *column)
{
    int index = text_index(column, table->header.items, table->header.count);
    if (index >= 0 && row < table->rows)
        return table->cells.items[row * table->header.count + (size_t)index];
    fail_msg("%s has no cell in column %s of row %zu", table->path, column, row);
    return "";
}

double table_number(const Table *table, size_t row, const char *column)
{
    const char *cell = table_cell(table, row, column);
    return *cell ? strtod(cell, NULL) : NAN;
}

void assert_table_matches(const Table *actual, const Table *expected)
{
    for (size_t row = 0; row < expected->rows; row++) {
        for (size_t i = 0; i < expected->header.count; i++) {
            const char *column = expected->header.items[i];
            const char *found = table_cell(actual, row, column);
            const char *wanted = table_cell(expected, row, column);
            if (!text_equal(found, wanted))
                fail_msg("%s:%zu: %s is \"%s\", not \"%s\"", expected->path, row + 2, column, found,
                         wanted);
        }
    }
    assert_int_equal(actual->rows, expected->rows);
}
