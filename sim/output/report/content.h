/* What a page holds, and the two ways to write it. Only this folder has need of this header. */
#pragma once

#include "sim/output/report/page.h"

typedef enum {
    BLOCK_CONCLUSION,
    BLOCK_FIGURES,
    BLOCK_SECTION,
    BLOCK_PARAGRAPH,
    BLOCK_LIST,
    BLOCK_TABLE,
    BLOCK_CODE,
    BLOCK_CHART,
    BLOCK_KIND_COUNT,
} BlockKind;

typedef struct {
    const char *svg;
    const char *file; /* a picture of it in the folder, or null when there is only a PDF */
    PlotBox frame;    /* as shares of the picture's width and height */
    ChartHover hover;
} Picture;

typedef struct {
    BlockKind kind;
    const char *text;   /* of a chart, its title */
    const char *detail; /* a table's alignment, or the language of code */
    Style style;
    bool folded;
    const Cell *cells; /* of figures, a list or a table; or the lines of code */
    size_t cell_count;
    const Picture *picture;
} Block;

typedef struct {
    const char *title;
    LIST(Block) blocks;
} Content;

void content_write_html(const Content *content, Arena *arena, FILE *out);
void content_write_markdown(const Content *content, Arena *arena, FILE *out);
