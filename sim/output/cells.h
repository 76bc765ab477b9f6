/* A table's cells, collected row after row. */
#pragma once

#include "sim/output/terminal.h"

typedef struct {
    Arena *arena;
    LIST(Cell) list;
} Cells;

static inline void cells_add(Cells *cells, const char *text, Style style)
{
    LIST_ADD(cells->arena, cells->list, (Cell){text, style});
}

static inline void cells_add_all(Cells *cells, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells_add(cells, texts[i], STYLE_PLAIN);
}

static inline void cells_add_header(Cells *cells, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        cells_add(cells, texts[i], STYLE_DIM);
}
