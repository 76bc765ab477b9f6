#include "sim/output/terminal.h"

#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 100, LEAST_WIDTH = 60 };

static const char *const ESCAPES[] = {
    [STYLE_BOLD] = "\033[1m",  [STYLE_DIM] = "\033[2m",    [STYLE_GOOD] = "\033[32m",
    [STYLE_WARN] = "\033[33m", [STYLE_BAD] = "\033[1;31m",
};

Terminal terminal_on(Arena *arena, FILE *file)
{
    Terminal terminal = {.file = file, .arena = arena, .width = USUAL_WIDTH};
    if (!isatty(fileno(file)))
        return terminal;
    const char *no_colour = getenv("NO_COLOR");
    terminal.colour = !(no_colour && *no_colour) && !text_equal(getenv("TERM"), "dumb");
    struct winsize size;
    if (ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        terminal.width = LESSER(GREATER((size_t)size.ws_col, LEAST_WIDTH), USUAL_WIDTH);
    return terminal;
}

static void put_styled(const Terminal *terminal, Style style, const char *text, size_t length)
{
    const char *printable =
        text_printable(terminal->arena, arena_text(terminal->arena, text, length));
    if (terminal->colour && style != STYLE_PLAIN && length > 0)
        fprintf(terminal->file, "%s%s\033[0m", ESCAPES[style], printable);
    else
        fputs(printable, terminal->file);
}

void terminal_print(const Terminal *terminal, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(terminal->arena, format, arguments);
    va_end(arguments);

    size_t leading = strspn(format, "\n"), trailing = 0, length = strlen(format);
    while (leading + trailing < length && format[length - 1 - trailing] == '\n')
        trailing++;
    fwrite(format, 1, leading, terminal->file);
    put_styled(terminal, style, text + leading, strlen(text) - leading - trailing);
    fputs(format + length - trailing, terminal->file);
}

void terminal_wrap(const Terminal *terminal, const char *lead, const char *text)
{
    Words words = text_split(terminal->arena, text_printable(terminal->arena, text), ' ');
    size_t indent = text_width(lead), column = indent;
    terminal_print(terminal, STYLE_PLAIN, "%s", lead);
    for (size_t i = 0; i < words.count; i++) {
        size_t width = text_width(words.items[i]);
        if (i > 0 && column + 1 + width > terminal->width) {
            fprintf(terminal->file, "\n%*s", (int)indent, "");
            column = indent;
        } else if (i > 0) {
            fputc(' ', terminal->file);
            column++;
        }
        fputs(words.items[i], terminal->file);
        column += width;
    }
    fputc('\n', terminal->file);
}

void terminal_lines(const Terminal *terminal, Style style, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        put_styled(terminal, style, text, length);
        fputc('\n', terminal->file);
        text += length + (text[length] == '\n');
    }
}

static size_t cell_width(const Terminal *terminal, const Cell *cell)
{
    return cell->text ? text_width(text_printable(terminal->arena, cell->text)) : 0;
}

void terminal_table(const Terminal *terminal, const char *indent, const char *alignment,
                    const Cell *cells, size_t count)
{
    size_t columns = strlen(alignment);
    size_t *widths = ARENA_ARRAY(terminal->arena, size_t, columns);
    for (size_t i = 0; i < count; i++) {
        size_t width = cell_width(terminal, &cells[i]);
        widths[i % columns] = GREATER(widths[i % columns], width);
    }

    size_t owed = 0; /* spaces are written only before text, so that no line ends in them */
    for (size_t i = 0; i < count; i++) {
        size_t column = i % columns, width = cell_width(terminal, &cells[i]);
        size_t slack = widths[column] - width;
        owed += (column == 0 ? strlen(indent) : 2) + (alignment[column] == 'r' ? slack : 0);
        if (width > 0) {
            fprintf(terminal->file, "%*s", (int)owed, "");
            terminal_print(terminal, cells[i].style, "%s", cells[i].text);
            owed = 0;
        }
        owed += alignment[column] == 'r' ? 0 : slack;
        if (column + 1 == columns || i + 1 == count) {
            fputc('\n', terminal->file);
            owed = 0;
        }
    }
}
