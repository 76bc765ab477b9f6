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
    terminal_wrap_styled(terminal, STYLE_PLAIN, lead, text);
}

void terminal_wrap_styled(const Terminal *terminal, Style style, const char *lead, const char *text)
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
        put_styled(terminal, style, words.items[i], strlen(words.items[i]));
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

const char *origin_text(Arena *arena, Origin origin)
{
    return origin.file && origin.line > 0 ? arena_printf(arena, "%s:%d", origin.file, origin.line)
                                          : origin.file;
}

void terminal_diagnostic(const Terminal *terminal, const Diagnostic *diagnostic, bool names_check)
{
    const char *place = origin_text(terminal->arena, diagnostic->origin);
    bool is_error = diagnostic->severity == SEVERITY_ERROR;
    terminal_print(terminal, STYLE_BOLD, "%s: ", place ? place : "hpasim");
    terminal_print(terminal, is_error ? STYLE_BAD : STYLE_WARN, is_error ? "error: " : "warning: ");
    terminal_print(terminal, STYLE_PLAIN, "%s", diagnostic->message);
    if (names_check && !is_error)
        terminal_print(terminal, STYLE_DIM, " [%s]", diagnostic->check);
    fputc('\n', terminal->file);
}
