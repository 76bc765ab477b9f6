/* A report, written twice from the same content: report.html, which is one file that works offline,
 * and summary.md, to paste into a pull request.
 *
 *     page_new → page_conclusion → headings, tables, charts... → page_closing → page_write
 *
 * Any text may be a user's: it is escaped for each format. Texts and cells are not copied, and must
 * last until page_write(). Everything else lives in the context's arena. */
#pragma once

#include "sim/output/chart/chart.h"
#include "sim/output/folder.h"
#include "sim/output/terminal.h"

typedef struct Page Page;

/* `title` names the report: "Comparison of 6 variants of web". */
Page *page_new(Context *ctx, Folder *folder, const ChartOptions *options, const char *title);

/* The answer, in a sentence or two. STYLE_GOOD, STYLE_WARN or STYLE_BAD colours it. */
void page_conclusion(Page *page, Style style, const char *text);

/* A few large figures under the conclusion: `cells` are pairs of a label and a value. */
void page_figures(Page *page, const Cell *cells, size_t count);

/* Begins a section. One for detail is folded away in summary.md, and has no charts there. */
void page_section(Page *page, const char *heading);
void page_detail_section(Page *page, const char *heading);

void page_paragraph(Page *page, const char *text);
void page_list(Page *page, const char *const *items, size_t count);

/* As terminal_table(), so that one array of cells serves both. The first row is the header. */
void page_table(Page *page, const char *alignment, const Cell *cells, size_t count);

/* Lines to be shown as they are. `language` is "yaml", "sh", "text", or "diff", whose lines are
 * coloured.
 */
void page_code(Page *page, const char *language, const char *text);

/* False with --no-charts, and once gnuplot has proved to be missing. Ask before making a chart. */
bool page_draws(const Page *page);

/* Draws the chart into the page, writes it to the folder as NAME.svg and whatever else the options
 * ask for, and releases it. `name` has only letters, digits and dashes, and is used once. A chart
 * that cannot be drawn is left out with a warning. */
void page_chart(Page *page, const char *name, Chart chart);

/* The sections that end every report: the context's warnings and assumptions so far, and the
 * command that reproduces the result. */
void page_closing(Page *page, const char *command_line);

/* Creates the two files in the folder. False when those, or a chart's, could not be created. */
bool page_write(Page *page);
