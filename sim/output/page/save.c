/* A page as files: its charts, report.html and summary.md. */
#include "sim/output/page/blocks.h"

#include <string.h>

enum { MOST_LISTED_DIAGNOSTICS = 40 };

/* One run of gnuplot. */
typedef struct {
    Picture *picture;
    PlotFormat format;
    PlotPicture drawn;
} Drawing;

typedef LIST(Drawing) Drawings;

/* Gives the file's name, or null on failure. */
static const char *save_file(Arena *arena, Folder *folder, const char *name, const char *ending,
                             const char *bytes, size_t size)
{
    const char *file_name = arena_printf(arena, "%s.%s", name, ending);
    FILE *file = folder_create(folder, file_name);
    if (file)
        fwrite(bytes, 1, size, file);
    return file ? file_name : NULL;
}

/* The report needs the SVG whatever files are asked for. */
static Drawings draw_all(const Page *page)
{
    Drawings drawings = {0};
    for (size_t i = 0; i < page->blocks.count; i++) {
        const Block *block = &page->blocks.items[i];
        for (PlotFormat format = 0; format < PLOT_FORMAT_COUNT; format++)
            if (block->kind == BLOCK_CHART && block->picture->name &&
                (page->charts.formats[format] || format == PLOT_SVG))
                LIST_ADD(page_arena(page), drawings, (Drawing){block->picture, format});
    }
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < drawings.count; i++) {
        Drawing *one = &drawings.items[i];
        one->drawn = plot_render(&one->picture->plot, one->format, one->picture->name);
    }
    for (size_t i = 0; i < drawings.count; i++)
        if (drawings.items[i].drawn.status == PLOT_DRAWN)
            arena_adopt(page_arena(page), drawings.items[i].drawn.bytes);
    return drawings;
}

static bool save_drawing(const Page *page, Folder *folder, const Drawing *drawing)
{
    Arena *arena = page_arena(page);
    Picture *picture = drawing->picture;
    const PlotPicture *drawn = &drawing->drawn;
    const char *ending = PLOT_FORMAT_NAMES[drawing->format], *script = picture->plot.script;
    if (drawn->status == PLOT_NO_GNUPLOT)
        warn(page->ctx, "no-gnuplot", NOWHERE,
             "no charts were drawn; install gnuplot to get them (apt install gnuplot-nox, or brew "
             "install gnuplot)");
    else if (drawn->status == PLOT_FAILED)
        warn(page->ctx, "chart-failed", NOWHERE, "gnuplot could not draw a chart as %s: %s", ending,
             drawn->problem);

    if (drawing->format == PLOT_SVG) {
        picture->svg = drawn->bytes;
        if (page->charts.keep_scripts &&
            !save_file(arena, folder, picture->name, "gp", script, strlen(script)))
            return false;
    }
    if (!drawn->bytes || !page->charts.formats[drawing->format])
        return true;
    const char *file = save_file(arena, folder, picture->name, ending, drawn->bytes, drawn->size);
    picture->file = drawing->format == PLOT_PDF ? picture->file : file;
    return file != NULL;
}

static const char *located(Arena *arena, const Diagnostic *diagnostic)
{
    const char *place = origin_text(arena, diagnostic->origin);
    return place ? arena_printf(arena, "%s: %s", place, diagnostic->message) : diagnostic->message;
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
    if (count > MOST_LISTED_DIAGNOSTICS)
        LIST_ADD(&ctx->arena, items,
                 arena_printf(&ctx->arena, "and %zu more", count - MOST_LISTED_DIAGNOSTICS));
    page_section(page, heading);
    page_show(page, IN_REPORT);
    page_list(page, items);
}

bool page_save(Page *page, Folder *folder, const char *command_line)
{
    Drawings drawings = draw_all(page);
    for (size_t i = 0; i < drawings.count; i++)
        if (!save_drawing(page, folder, &drawings.items[i]))
            return false;

    list_diagnostics(page, SEVERITY_WARNING, "Warnings");
    list_diagnostics(page, SEVERITY_ASSUMPTION, "Assumptions");
    page_section(page, "To reproduce");
    page_show(page, IN_REPORT);
    page_code(page, "sh", command_line);

    FILE *html = folder_create(folder, "report.html");
    FILE *markdown = html ? folder_create(folder, "summary.md") : NULL;
    if (!markdown)
        return false;
    Arena scratch = {0};
    page_write_html(page, &scratch, html);
    page_write_markdown(page, &scratch, markdown);
    arena_free(&scratch);
    return true;
}
