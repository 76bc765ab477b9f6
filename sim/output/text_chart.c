#include "sim/output/text_chart.h"

#include "sim/base/format.h"
#include "sim/base/text.h"

#include <math.h>
#include <string.h>

enum { LABEL_WIDTH = 10, SCALE_WIDTH = 7, MARGIN = 2 + LABEL_WIDTH + SCALE_WIDTH + 2, EIGHTHS = 8 };

static const char *const BLOCKS[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

TextChart text_chart_new(const Terminal *terminal, Seconds duration)
{
    TextChart chart = {.duration = GREATER(duration, 1), .columns = terminal->width - MARGIN - 1};
    chart.peaks = ARENA_ARRAY(terminal->arena, double, chart.columns);
    for (size_t i = 0; i < chart.columns; i++)
        chart.peaks[i] = NAN;
    return chart;
}

void text_chart_add(TextChart *chart, Seconds from, Seconds until, double value)
{
    Seconds columns = (Seconds)chart->columns;
    Seconds end = LESSER((until * columns + chart->duration - 1) / chart->duration, columns);
    for (Seconds i = GREATER(from, 0) * columns / chart->duration; i < end; i++)
        chart->peaks[i] = fmax(chart->peaks[i], value);
}

/* A label too long for the margin gets a line of its own. */
static void print_margin(const Terminal *terminal, const char *label, const char *scale)
{
    size_t width = text_width(text_printable(terminal->arena, label)) + strlen(scale);
    if (width >= LABEL_WIDTH + SCALE_WIDTH) {
        terminal_print(terminal, STYLE_PLAIN, "  %s\n", label);
        label = "";
        width = LESSER(strlen(scale), LABEL_WIDTH + SCALE_WIDTH);
    }
    terminal_print(terminal, STYLE_PLAIN, "  %s", label);
    terminal_print(terminal, STYLE_DIM, "%*s%s │", (int)(LABEL_WIDTH + SCALE_WIDTH - width), "",
                   scale);
}

static void print_line(const Terminal *terminal, Style style, char *line)
{
    for (size_t length = strlen(line); length > 0 && line[length - 1] == ' ';)
        line[--length] = '\0';
    terminal_print(terminal, style, "%s\n", line);
}

void text_chart_print(const Terminal *terminal, const TextChart *chart, const char *label,
                      int height)
{
    double top = 0;
    for (size_t i = 0; i < chart->columns; i++)
        top = fmax(top, chart->peaks[i]);

    char *line = arena_alloc(terminal->arena, chart->columns + 1, sizeof "█");
    for (int row = height - 1; row >= 0; row--) {
        bool is_top = row == height - 1;
        print_margin(terminal, is_top ? label : "",
                     is_top     ? format_number(terminal->arena, top)
                     : row == 0 ? "0"
                                : "");
        char *end = line;
        for (size_t i = 0; i < chart->columns; i++) {
            int level = count_ceil(chart->peaks[i] / top * height * EIGHTHS) - row * EIGHTHS;
            end = stpcpy(end, BLOCKS[LESSER(GREATER(level, 0), EIGHTHS)]);
        }
        print_line(terminal, STYLE_PLAIN, line);
    }
}

void text_chart_print_marks(const Terminal *terminal, const TextChart *chart, const char *label)
{
    char *line = arena_alloc(terminal->arena, chart->columns + 1, 1);
    for (size_t i = 0; i < chart->columns; i++)
        line[i] = chart->peaks[i] > 0 ? '!' : ' ';
    print_margin(terminal, label, "");
    print_line(terminal, STYLE_BAD, line);
}

void text_chart_print_axis(const Terminal *terminal, const TextChart *chart, const Trace *trace)
{
    const char *first = trace_format_moment(terminal->arena, trace, 0);
    const char *last = arena_printf(terminal->arena, "%s%s",
                                    trace_format_moment(terminal->arena, trace, chart->duration),
                                    trace->dated ? " UTC" : "");
    terminal_print(terminal, STYLE_DIM, "%*s%s %*s\n", MARGIN, "", first,
                   (int)chart->columns - (int)strlen(first) - 1, last);
}
