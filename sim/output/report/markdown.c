/* A page's content as Markdown, in the dialect of GitHub and GitLab. */
#include "sim/base/text.h"
#include "sim/output/report/content.h"

#include <ctype.h>
#include <string.h>

/* A pull request's description is short, and GitHub cuts it at 65,536 characters. */
enum { MOST_TABLE_ROWS = 40 };

typedef struct {
    FILE *out;
    Arena *arena;
    bool is_detail; /* the section, written or not */
    bool in_fold;
} Markdown;

static bool is_alphanumeric(char c)
{
    return isalnum((unsigned char)c);
}

/* Whether the character at `at` would be markup. An underscore within a word is not. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !is_alphanumeric(at[-1]) || !is_alphanumeric(at[1]);
    bool opens_list =
        strchr("-+.)", *at) && at[1] == ' ' && at == text + strspn(text, "0123456789");
    return opens_list || strchr("\\`*[]|~#$@", *at);
}

static void put_text(const Markdown *markdown, const char *raw)
{
    const char *text = text_printable(markdown->arena, raw ? raw : "");
    text += strspn(text, " ");
    for (const char *at = text; *at; at++) {
        if (strchr("<>&", *at))
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", markdown->out);
        else
            fprintf(markdown->out, "%s%c", is_markup(text, at) ? "\\" : "", *at);
    }
}

static void put_between(const Markdown *markdown, const char *before, const char *text,
                        const char *after)
{
    fputs(before, markdown->out);
    put_text(markdown, text);
    fputs(after, markdown->out);
}

static void write_conclusion(Markdown *markdown, const Block *block)
{
    put_between(markdown, "**", block->text, "**\n");
}

static void write_figures(Markdown *markdown, const Block *block)
{
    for (size_t i = 0; i + 1 < block->cell_count; i += 2) {
        put_between(markdown, "- ", block->cells[i].text, ": ");
        put_between(markdown, "", block->cells[i + 1].text, "\n");
    }
}

static void end_fold(Markdown *markdown)
{
    if (markdown->in_fold)
        fputs("</details>\n\n", markdown->out);
    markdown->in_fold = false;
}

static void write_section(Markdown *markdown, const Block *block)
{
    end_fold(markdown);
    markdown->in_fold = block->folded;
    if (block->folded)
        put_between(markdown, "<details><summary>", block->text, "</summary>\n");
    else
        put_between(markdown, "### ", block->text, "\n");
}

static void write_paragraph(Markdown *markdown, const Block *block)
{
    put_between(markdown, "", block->text, "\n");
}

static void write_list(Markdown *markdown, const Block *block)
{
    for (size_t i = 0; i < block->cell_count; i++)
        put_between(markdown, "- ", block->cells[i].text, "\n");
}

static void write_table(Markdown *markdown, const Block *block)
{
    size_t columns = strlen(block->detail);
    size_t rows = block->cell_count / columns;
    for (size_t row = 0; row < rows && row <= MOST_TABLE_ROWS; row++) {
        for (size_t i = 0; i < columns; i++) {
            const Cell *cell = &block->cells[row * columns + i];
            bool bold = row > 0 && cell->style == STYLE_BOLD && cell->text && *cell->text;
            put_between(markdown, bold ? "| **" : "| ", cell->text, bold ? "** " : " ");
        }
        fputs("|\n", markdown->out);
        for (size_t i = 0; row == 0 && i < columns; i++)
            fprintf(markdown->out, "|%s%s", block->detail[i] == 'r' ? "--:" : "---",
                    i + 1 == columns ? "|\n" : "");
    }
    if (rows > MOST_TABLE_ROWS + 1)
        fprintf(markdown->out, "\n%zu more rows are in report.html.\n", rows - 1 - MOST_TABLE_ROWS);
}

/* A fence longer than any run of backquotes in the text, which therefore cannot end it. */
static const char *fence_for(Arena *arena, const char *text)
{
    size_t length = 3;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        length = GREATER(length, strspn(at, "`") + 1);
    return memset(ARENA_ARRAY(arena, char, length + 1), '`', length);
}

static void write_code(Markdown *markdown, const Block *block)
{
    const char *fence = fence_for(markdown->arena, block->text);
    fprintf(markdown->out, "%s%s\n", fence, block->detail);
    for (size_t i = 0; i < block->cell_count; i++)
        fprintf(markdown->out, "%s\n", text_printable(markdown->arena, block->cells[i].text));
    fprintf(markdown->out, "%s\n", fence);
}

static void write_chart(Markdown *markdown, const Block *block)
{

    put_between(markdown, "![", block->text, "]");
    fprintf(markdown->out, "(%s)\n", block->picture->file);
}

static void (*const WRITERS[BLOCK_KIND_COUNT])(Markdown *, const Block *) = {
    [BLOCK_CONCLUSION] = write_conclusion,
    [BLOCK_FIGURES] = write_figures,
    [BLOCK_SECTION] = write_section,
    [BLOCK_PARAGRAPH] = write_paragraph,
    [BLOCK_LIST] = write_list,
    [BLOCK_TABLE] = write_table,
    [BLOCK_CODE] = write_code,
    [BLOCK_CHART] = write_chart,
};

/* A fold leaves out its charts, and is itself left out when it has nothing else. */
static bool is_written(const Markdown *markdown, const Block *block, const Block *end)
{
    if (block->kind == BLOCK_CHART)
        return block->picture->file && !markdown->is_detail;
    if (block->kind != BLOCK_SECTION || !block->folded)
        return true;
    const Block *next = block + 1;
    while (next < end && next->kind == BLOCK_CHART)
        next++;
    return next < end && next->kind != BLOCK_SECTION;
}

void content_write_markdown(const Content *content, Arena *arena, FILE *out)
{
    Markdown markdown = {out, arena};
    put_between(&markdown, "## ", content->title, "\n\n");
    for (size_t i = 0; i < content->blocks.count; i++) {
        const Block *block = &content->blocks.items[i];
        if (block->kind == BLOCK_SECTION)
            markdown.is_detail = block->folded;
        if (!is_written(&markdown, block, content->blocks.items + content->blocks.count))
            continue;
        WRITERS[block->kind](&markdown, block);
        fputc('\n', out);
    }
    end_fold(&markdown);
    fputs("<sub>Simulated by hpasim " HPASIM_VERSION ".</sub>\n", out);
}
