/* Reading the tables of tests/recordings/paasta, where an empty cell is a key left out. */
#pragma once

#include "tests/support/table.h"

static inline Table recorded_table(Context *ctx, const char *name)
{
    const char *path = arena_printf(&ctx->arena, "tests/recordings/paasta/%s", name);
    Table table = table_read(ctx, source_path(ctx, path), ',');
    assert_true(table.rows > 0);
    return table;
}

static inline double recorded_or(const Table *table, size_t row, const char *column,
                                 double otherwise)
{
    return *table_cell(table, row, column) ? table_number(table, row, column) : otherwise;
}

static inline Count recorded_count(const Table *table, size_t row, const char *column)
{
    return (Count)recorded_or(table, row, column, NO_COUNT);
}
