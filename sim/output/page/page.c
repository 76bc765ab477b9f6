#include "sim/base/text.h"
#include "sim/output/page/blocks.h"

#include <string.h>

enum { SPARK_POINTS = 120 };

Page *page_new(Context *ctx, const char *title, const ChartOptions *charts)
{
    Page *page = ARENA_NEW(&ctx->arena, Page);
    *page = (Page){ctx, title, .media = EVERYWHERE, .series = ARENA_NEW(&ctx->arena, SeriesStore)};
    if (charts)
        page->charts = *charts;
    return page;
}

Arena *page_arena(const Page *page)
{
    return &page->ctx->arena;
}

void page_show(Page *page, Media media)
{
    page->media = media;
}

static void add(Page *page, Block block)
{
    block.media = page->media;
    LIST_ADD(page_arena(page), page->blocks, block);
}

/* Adds to the last block if that is of this kind, and otherwise to a new one. */
static void add_cells(Page *page, BlockKind kind, const Cell *cells, size_t count)
{
    size_t blocks = page->blocks.count;
    if (blocks == 0 || page->blocks.items[blocks - 1].kind != kind ||
        page->blocks.items[blocks - 1].media != page->media)
        add(page, (Block){kind});
    for (size_t i = 0; i < count; i++)
        LIST_ADD(page_arena(page), page->blocks.items[page->blocks.count - 1].cells, cells[i]);
}

void page_section(Page *page, const char *heading)
{
    page->media = EVERYWHERE;
    add(page, (Block){BLOCK_SECTION, heading});
}

void page_detail_section(Page *page, const char *heading, Media media)
{
    page->media = media;
    add(page, (Block){BLOCK_SECTION, heading, .is_detail = true});
}

void page_conclusion(Page *page, Style style, const char *text)
{
    add(page, (Block){BLOCK_CONCLUSION, text, style});
}

void page_figure(Page *page, const char *label, Cell value, const char *remark)
{
    add_cells(page, BLOCK_FIGURES, (Cell[]){{label}, value, {remark}}, 3);
}

void page_paragraph(Page *page, const char *text)
{
    if (text && *text)
        add(page, (Block){BLOCK_PARAGRAPH, text});
}

void page_note(Page *page, const char *text)
{
    if (text && *text)
        add(page, (Block){BLOCK_NOTE, text});
}

void page_note_rest(Page *page, size_t count, size_t shown)
{
    if (count > shown)
        page_note(page, arena_printf(page_arena(page), "and %zu more, which --json lists",
                                     count - shown));
}

void page_list(Page *page, Words items)
{
    for (size_t i = 0; i < items.count; i++)
        add_cells(page, BLOCK_LIST, &(Cell){items.items[i]}, 1);
}

void page_term(Page *page, Cell label, Cell text)
{
    add_cells(page, BLOCK_TERMS, (Cell[]){label, text}, 2);
}

void page_table(Page *page, Table table)
{
    if (table.cells.count > 0)
        add(page, (Block){BLOCK_TABLE, .table = table});
}

void page_grid(Page *page, Table table, const char *caption)
{
    add(page, (Block){BLOCK_GRID, caption, .table = table});
}

static Style style_in_diff(const char *line)
{
    if (text_after(line, "--- ") || text_after(line, "+++ ") || *line == '@')
        return STYLE_DIM;
    return *line == '+' ? STYLE_GOOD : *line == '-' ? STYLE_BAD : STYLE_PLAIN;
}

void page_code(Page *page, const char *language, const char *text)
{
    Arena *arena = page_arena(page);
    Cells lines = {0};
    for (const char *at = text; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        LIST_ADD(arena, lines,
                 (Cell){arena_text(arena, at, length),
                        text_equal(language, "diff") ? style_in_diff(at) : STYLE_PLAIN});
        at += length;
    }
    if (lines.count > 0)
        add(page, (Block){BLOCK_CODE, text, .cells = lines, .language = language});
}

void page_text_charts(Page *page, const Trace *trace, const TextChart *charts, size_t count)
{
    const TextChart *copy = arena_copy(page_arena(page), charts, count, sizeof *charts);
    if (count > 0)
        add(page, (Block){BLOCK_TEXT_CHARTS, .text_charts = {trace, copy, count}});
}

bool page_draws(const Page *page)
{
    return chart_options_draw(&page->charts);
}

ChartWindow page_window(const Page *page)
{
    return page->charts.window;
}

static void add_chart(Page *page, Picture picture, Chart *chart)
{
    Arena *arena = page_arena(page);
    picture.plot = chart->plot;
    if (chart->plot.script)
        picture.plot.script = arena_printf(arena, "%s", chart->plot.script);
    if (page_draws(page))
        add(page, (Block){BLOCK_CHART, text_printable(arena, chart->title),
                          .picture = arena_copy(arena, &picture, 1, sizeof picture)});
    chart_free(chart);
}

void page_chart(Page *page, const char *name, Chart chart)
{
    Picture picture = {name};
    bool zooms = chart.zoomable && page_draws(page);
    if (zooms) {
        PlotPeriod period = chart.zoomable->timeline.period;
        picture.zoomable = zoomable_describe(page_arena(page), page->series, chart.zoomable,
                                             PAGE_MOST_CHART_BYTES);
        picture.window = (ChartWindow){(Seconds)period.from, (Seconds)period.to};
    }
    add_chart(page, picture, &chart);
    if (zooms && !picture.zoomable) {
        Media media = page->media;
        page_show(page, IN_REPORT);
        page_note(page, "This chart's data would make the report too large. To zoom in, give a "
                        "shorter period with --from and --to.");
        page_show(page, media);
    }
}

void page_close_up(Page *page, const char *name, Chart chart)
{
    add_chart(page, (Picture){name, .is_close_up = true}, &chart);
}

bool page_has_chart(const Page *page)
{
    for (size_t i = 0; i < page->blocks.count; i++)
        if (page->blocks.items[i].kind == BLOCK_CHART)
            return true;
    return false;
}

const char *page_link(const Page *page, const char *name, ChartWindow window)
{
    for (size_t i = 0; i < page->blocks.count; i++) {
        const Block *block = &page->blocks.items[i];
        if (block->kind != BLOCK_CHART || !block->picture->zoomable ||
            !text_equal(block->picture->name, name))
            continue;
        Seconds from = GREATER(window.from, block->picture->window.from);
        Seconds until = LESSER(window.until, block->picture->window.until);
        if (from < until)
            return arena_printf(page_arena(page), "#chart=%s&from=%.0f&to=%.0f", name, (double)from,
                                (double)until);
    }
    return NULL;
}

/* The mean of each slice, with a comma between slices and a semicolon between tracks. */
const char *page_spark(const Page *page, const Track *const *tracks, size_t count, Seconds duration)
{
    Arena scratch = {0};
    Words lines = {0};
    Seconds slices = LESSER(duration, SPARK_POINTS);
    for (size_t i = 0; i < count; i++) {
        Words means = {0};
        for (Seconds slice = 0; slice < slices; slice++) {
            TrackSummary summary = track_summary(tracks[i], duration * slice / slices,
                                                 duration * (slice + 1) / slices);
            LIST_ADD(&scratch, means,
                     arena_printf(&scratch, "%.3g", summary.integral / (double)summary.seconds));
        }
        LIST_ADD(&scratch, lines, text_join_by(&scratch, means, ","));
    }
    const char *text = text_join_by(page_arena(page), lines, ";");
    arena_free(&scratch);
    return text;
}

size_t page_chart_bytes(const Page *page)
{
    return page->series->bytes;
}

Page *page_part(Page *page)
{
    Page *part = page_new(page->ctx, NULL, &page->charts);
    part->series = page->series;
    return part;
}

void page_listing(Page *page, Table table, Page *const *parts)
{
    table.sorts = true;
    if (table.cells.count > 0)
        add(page, (Block){BLOCK_TABLE, .table = table, .parts = parts});
}

void page_what_if(Page *page, WhatIf what_if)
{
    if (what_if.choices.count > 0)
        add(page, (Block){BLOCK_WHAT_IF, .what_if = what_if});
}

bool page_shows(const Page *page, size_t index, Media media, bool (*can_show)(const Block *))
{
    const Block *block = &page->blocks.items[index], *end = page->blocks.items + page->blocks.count;
    if (!(block->media & media))
        return false;
    if (block->kind != BLOCK_SECTION)
        return can_show(block);
    for (block++; block < end && block->kind != BLOCK_SECTION; block++)
        if ((block->media & media) && can_show(block))
            return true;
    return false;
}
