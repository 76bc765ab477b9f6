/* A command's answer as one document. A view fills it, and three writers read it: the terminal,
 * report.html, which is one file that works offline, and summary.md, for a pull request.
 *
 * Any text may be a user's: each writer escapes it. Texts and cells are not copied, and must last
 * as long as the page, which lives in the context's arena. A block with nothing in it is left out,
 * and so is a section without blocks. */
#pragma once

#include "sim/output/chart/chart.h"
#include "sim/output/chart/text.h"
#include "sim/output/folder.h"
#include "sim/output/page/table.h"
#include "sim/study/history/track.h"

typedef struct Page Page;

/* `title` names it, as in "Tuning of web", and may be null for a page that is only printed.
 * `charts` is null unless the page will be saved. */
Page *page_new(Context *ctx, const char *title, const ChartOptions *charts);

Arena *page_arena(const Page *page);

typedef enum {
    ON_TERMINAL = 1,
    IN_HTML = 2,
    IN_MARKDOWN = 4,
    IN_REPORT = IN_HTML | IN_MARKDOWN,
    EVERYWHERE = ON_TERMINAL | IN_REPORT,
} Media;

/* Where the blocks that follow are shown, until the next call or the next section. */
void page_show(Page *page, Media media);

/* Begins a section, shown everywhere. */
void page_section(Page *page, const char *heading);

/* The same, but summary.md folds it away and leaves out its charts. */
void page_detail_section(Page *page, const char *heading, Media media);

/* The answer, in a sentence or two. STYLE_GOOD, STYLE_WARN or STYLE_BAD colours it. */
void page_conclusion(Page *page, Style style, const char *text);

/* A large figure under the conclusion, in a row with those added next to it. `remark` may be null.
 * The terminal leaves these out. */
void page_figure(Page *page, const char *label, Cell value, const char *remark);

void page_paragraph(Page *page, const char *text);

/* Small print that belongs to the block before it. */
void page_note(Page *page, const char *text);

/* Of `count` things of which `shown` were listed: a note that --json has the rest, if any. */
void page_note_rest(Page *page, size_t count, size_t shown);

void page_list(Page *page, Words items);

/* A label with a text beside it, in a list with those added next to it. Either may be empty. The
 * terminal does not wrap a text that has a style, so that it can be copied. */
void page_term(Page *page, Cell label, Cell text);

void page_table(Page *page, Table table);

/* A table whose cells are shaded by their `bar`, with the text shown only under the pointer. The
 * first column names the rows. For report.html alone. */
void page_grid(Page *page, Table table, const char *caption);

/* Lines to be shown as they are. `language` is "yaml", "sh", "text", or "diff", whose lines are
 * coloured. */
void page_code(Page *page, const char *language, const char *text);

/* Charts in block characters over one time axis, for the terminal alone. */
void page_text_charts(Page *page, const Trace *trace, const TextChart *charts, size_t count);

/* Whether charts are wanted. Ask before making one, and make it of page_window(). */
bool page_draws(const Page *page);
ChartWindow page_window(const Page *page);

/* Takes the chart over, for the report and for NAME.svg and whatever else the options ask for.
 * `name` has only letters, digits and dashes, and is used once. It is null for a chart that exists
 * only in the browser. */
void page_chart(Page *page, const char *name, Chart chart);

/* The same for a picture of what a chart that zooms already holds. The report shows it only in
 * print and without scripts. */
void page_close_up(Page *page, const char *name, Chart chart);

bool page_has_chart(const Page *page);

/* For a cell's `link`: zooms the chart `name` to the window. Null unless the page has that chart,
 * and the chart that time. */
const char *page_link(const Page *page, const char *name, ChartWindow window);

/* For a cell's `spark`: a tiny chart of the first track as an area, under the others as lines. */
const char *page_spark(const Page *page, const Track *const *tracks, size_t count,
                       Seconds duration);

/* The bytes that the data of charts take in report.html so far. Past PAGE_MOST_CHART_BYTES a chart
 * is only a picture. */
enum { PAGE_MOST_CHART_BYTES = 12000000 };
size_t page_chart_bytes(const Page *page);

/* A blank part of the page, to fill like a page and then to place with one of the next two. Only
 * report.html shows parts. Their charts have no names. */
Page *page_part(Page *page);

/* A table to sort and filter, each of whose rows opens to its part, or has null for none. */
void page_listing(Page *page, Table table, Page *const *parts);

typedef struct {
    const char *label;
    Words values;
} PageControl;

typedef struct {
    const size_t *positions; /* of each control */
    Page *part;
} PageChoice;

typedef struct {
    LIST(PageControl) controls;
    LIST(PageChoice) choices; /* the first is shown first */
    const char *otherwise;    /* what to say of positions that have no choice */
} WhatIf;

/* Controls that choose which one of the parts is shown. */
void page_what_if(Page *page, WhatIf what_if);

/* Prints only the number of assumptions, where their list would push the answer off the screen. */
void page_count_assumptions(Page *page);

/* Prints the page, and then the context's assumptions. */
void page_print(const Page *page, const Terminal *terminal);

/* The assumptions alone, under a heading, if there are any. */
void print_assumptions(const Terminal *terminal, const Context *ctx);

/* Draws the charts, and creates their files, report.html and summary.md. Both end with the
 * context's warnings and assumptions and with `command_line`. A chart that cannot be drawn is left
 * out with a warning. False when a file could not be created. */
bool page_save(Page *page, Folder *folder, const char *command_line);
