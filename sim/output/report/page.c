#include "sim/output/report/page.h"

#include "sim/base/text.h"
#include "sim/output/report/content.h"

#include <string.h>

enum { MOST_LISTED_DIAGNOSTICS = 40 };

struct Page {
    Context *ctx;
    Folder *folder;
    ChartOptions options;
    Content content;
    bool lacks_gnuplot;
    bool failed;
};

Page *page_new(Context *ctx, Folder *folder, const ChartOptions *options, const char *title)
{
    Page *page = ARENA_NEW(&ctx->arena, Page);
    *page = (Page){ctx, folder, *options, {title}};
    return page;
}

static void add(Page *page, Block block)
{
    LIST_ADD(&page->ctx->arena, page->content.blocks, block);
}

void page_conclusion(Page *page, Style style, const char *text)
{
    add(page, (Block){BLOCK_CONCLUSION, text, .style = style});
}

void page_figures(Page *page, const Cell *cells, size_t count)
{
    add(page, (Block){BLOCK_FIGURES, .cells = cells, .cell_count = count});
}

void page_section(Page *page, const char *heading)
{
    add(page, (Block){BLOCK_SECTION, heading});
}

void page_detail_section(Page *page, const char *heading)
{
    add(page, (Block){BLOCK_SECTION, heading, .folded = true});
}

void page_paragraph(Page *page, const char *text)
{
    add(page, (Block){BLOCK_PARAGRAPH, text});
}

void page_list(Page *page, const char *const *items, size_t count)
{
    Cell *cells = ARENA_ARRAY(&page->ctx->arena, Cell, count);
    for (size_t i = 0; i < count; i++)
        cells[i].text = items[i];
    add(page, (Block){BLOCK_LIST, .cells = cells, .cell_count = count});
}

void page_table(Page *page, const char *alignment, const Cell *cells, size_t count)
{
    add(page, (Block){BLOCK_TABLE, .detail = alignment, .cells = cells, .cell_count = count});
}

void page_code(Page *page, const char *language, const char *text)
{
    Arena *arena = &page->ctx->arena;
    LIST(Cell) lines = {0};
    for (const char *at = text; *at; at += *at == '\n') {
        size_t length = strcspn(at, "\n");
        Style style = *at == '+' ? STYLE_GOOD : *at == '-' ? STYLE_BAD : STYLE_PLAIN;
        LIST_ADD(arena, lines,
                 (Cell){arena_text(arena, at, length),
                        text_equal(language, "diff") ? style : STYLE_PLAIN});
        at += length;
    }
    add(page, (Block){BLOCK_CODE, text, language, .cells = lines.items, .cell_count = lines.count});
}

bool page_draws(const Page *page)
{
    bool wanted = false;
    for (PlotFormat format = 0; format < PLOT_FORMAT_COUNT; format++)
        wanted |= page->options.formats[format];
    return wanted && (!page->lacks_gnuplot || page->options.keep_scripts);
}

static const char *save(Page *page, const char *name, const char *ending, const char *bytes,
                        size_t size)
{
    const char *file_name = arena_printf(&page->ctx->arena, "%s.%s", name, ending);
    FILE *file = folder_create(page->folder, file_name);
    if (file)
        fwrite(bytes, 1, size, file);
    page->failed |= !file;
    return file_name;
}

/* The bytes, in the context's arena, are null when there is no picture. */
static PlotPicture draw(Page *page, const Chart *chart, PlotFormat format, const char *name)
{
    PlotPicture picture = plot_render(&chart->plot, format, name);
    if (picture.status == PLOT_DRAWN) {
        arena_adopt(&page->ctx->arena, picture.bytes);
    } else if (picture.status == PLOT_NO_GNUPLOT) {
        page->lacks_gnuplot = true;
        warn(page->ctx, "no-gnuplot", NOWHERE,
             "no charts were drawn; install gnuplot to get them (apt install gnuplot-nox)");
    } else {
        warn(page->ctx, "chart-failed", NOWHERE, "gnuplot could not draw a chart as %s: %s",
             PLOT_FORMAT_NAMES[format], picture.problem);
    }
    return picture;
}

static Words copy_words(Arena *arena, const Words *words)
{
    Words copy = {ARENA_ARRAY(arena, const char *, words->count), words->count, words->count};
    for (size_t i = 0; i < words->count; i++)
        copy.items[i] = arena_text(arena, words->items[i], strlen(words->items[i]));
    return copy;
}

/* The page needs the SVG whatever files are asked for. */
static void draw_all(Page *page, const char *name, const Chart *chart)
{
    Arena *arena = &page->ctx->arena;
    Picture *picture = ARENA_NEW(arena, Picture);
    for (PlotFormat format = 0; format < PLOT_FORMAT_COUNT && !page->lacks_gnuplot; format++) {
        bool wanted = page->options.formats[format];
        PlotPicture drawn =
            wanted || format == PLOT_SVG ? draw(page, chart, format, name) : (PlotPicture){0};
        if (format == PLOT_SVG)
            picture->svg = drawn.bytes;
        if (!wanted || !drawn.bytes)
            continue;
        const char *file = save(page, name, PLOT_FORMAT_NAMES[format], drawn.bytes, drawn.size);
        picture->file = format == PLOT_PDF ? picture->file : file;
    }
    if (!picture->svg)
        return;

    PlotBox frame = chart->plot.frame;
    picture->frame = (PlotBox){frame.left / PLOT_WIDTH, frame.top / chart->plot.height,
                               frame.right / PLOT_WIDTH, frame.bottom / chart->plot.height};
    picture->hover = (ChartHover){copy_words(arena, &chart->hover.labels),
                                  copy_words(arena, &chart->hover.cells)};
    add(page, (Block){BLOCK_CHART, text_printable(arena, chart->title), .picture = picture});
}

void page_chart(Page *page, const char *name, Chart chart)
{
    if (page_draws(page)) {
        if (page->options.keep_scripts && chart.plot.script)
            save(page, name, "gp", chart.plot.script, strlen(chart.plot.script));
        draw_all(page, name, &chart);
    }
    chart_free(&chart);
}

static const char *located(Arena *arena, const Diagnostic *diagnostic)
{
    Origin origin = diagnostic->origin;
    if (!origin.file)
        return diagnostic->message;
    if (origin.line == 0)
        return arena_printf(arena, "%s: %s", origin.file, diagnostic->message);
    return arena_printf(arena, "%s:%d: %s", origin.file, origin.line, diagnostic->message);
}

static void list_diagnostics(Page *page, Severity severity, const char *heading)
{
    Context *ctx = page->ctx;
    Words items = {0};
    size_t count = 0;
    for (size_t i = 0; i < ctx->diagnostics.count; i++) {
        const Diagnostic *diagnostic = &ctx->diagnostics.items[i];
        if (diagnostic->severity == severity && count++ < MOST_LISTED_DIAGNOSTICS)
            LIST_ADD(&ctx->arena, items, located(&ctx->arena, diagnostic));
    }
    if (count == 0)
        return;
    if (count > MOST_LISTED_DIAGNOSTICS)
        LIST_ADD(&ctx->arena, items,
                 arena_printf(&ctx->arena, "and %zu more", count - MOST_LISTED_DIAGNOSTICS));
    page_section(page, heading);
    page_list(page, items.items, items.count);
}

void page_closing(Page *page, const char *command_line)
{
    list_diagnostics(page, SEVERITY_WARNING, "Warnings");
    list_diagnostics(page, SEVERITY_ASSUMPTION, "Assumptions");
    page_section(page, "To reproduce");
    page_code(page, "sh", command_line);
}

bool page_write(Page *page)
{
    FILE *html = page->failed ? NULL : folder_create(page->folder, "report.html");
    FILE *markdown = html ? folder_create(page->folder, "summary.md") : NULL;
    if (!markdown)
        return false;
    Arena scratch = {0};
    content_write_html(&page->content, &scratch, html);
    content_write_markdown(&page->content, &scratch, markdown);
    arena_free(&scratch);
    return true;
}
