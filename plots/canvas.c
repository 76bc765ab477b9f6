#include "plots/canvas.h"

#include "models/common/alloc.h"
#include "plots/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { TITLE_SIZE = 21, TITLE_ROW = 28, KEY_WIDTH = 24, KEY_GAP = 16, LONGEST_KEY = 420 };

static const struct {
    const char *name, *colour;
} INKS[PLOT_INK_COUNT] = {
    [PLOT_BLACK] = {"black", "0x1B1F24"}, [PLOT_GREY] = {"grey", "0x5F6873"},
    [PLOT_BLUE] = {"blue", "0x0072B2"},   [PLOT_ORANGE] = {"orange", "0xE69F00"},
    [PLOT_GREEN] = {"green", "0x009E73"}, [PLOT_PURPLE] = {"purple", "0xCC79A7"},
    [PLOT_SKY] = {"sky", "0x56B4E9"},     [PLOT_RED] = {"red", "0xD55E00"},
    [PLOT_ASH] = {"ash", "0xA3AAB3"},     [PLOT_SILVER] = {"silver", "0xE2E5E9"},
    [PLOT_WHITE] = {"white", "0xFFFFFF"},
};

/* The scales make fonts, lines and dots come out the same in all three formats. */
static const char SETTINGS[] =
    "typeface = \"Arial\"\n"
    "regular(size) = sprintf(\"%s,%d\", typeface, size)\n"
    "bold(size) = sprintf(\"%s Bold,%d\", typeface, size)\n"
    "pale(level, share) = int(255 - (255 - level % 256) * share)\n"
    "tint(ink, share) = pale(ink >> 16, share) << 16 | pale(ink >> 8, share) << 8 | "
    "pale(ink, share)\n"
    "X(pixel) = pixel / width\n"
    "Y(pixel) = 1 - pixel / height\n\n"
    "if (!exists(\"format\")) { format = \"svg\" }\n"
    "set encoding utf8\n"
    "if (format eq \"svg\") {\n"
    "    set terminal svg size width, height noenhanced font regular(13) background rgb white\n"
    "    dot(radius) = radius / 4.5\n"
    "}\n"
    "if (format eq \"png\") {\n"
    "    set terminal pngcairo size 2 * width, 2 * height noenhanced font regular(13) \\\n"
    "        fontscale 1.5 linewidth 2 dashlength 2.5 background rgb white\n"
    "    dot(radius) = radius / 1.5\n"
    "}\n"
    "if (format eq \"pdf\") {\n"
    "    set terminal pdfcairo size width / 96, height / 96 noenhanced font regular(13) \\\n"
    "        fontscale 0.5625 linewidth 1.5 dashlength 2.5 background rgb white\n"
    "    dot(radius) = radius / 4.0\n"
    "}\n"
    "set dashtype 2 (6, 4)\n"
    "set dashtype 3 (2, 3)\n"
    "set dashtype 4 (9, 3, 2, 3)\n"
    "set border 1 back linecolor rgb grey linewidth 1\n"
    "set grid xtics ytics back linetype 1 linecolor rgb silver linewidth 1\n"
    "unset key\n\n";

const char *canvas_ink(PlotInk ink)
{
    return INKS[ink].name;
}

static void part_open(CanvasPart *part)
{
    part->stream = open_memstream(&part->text, &part->size);
    if (!part->stream)
        alloc_failed();
}

static void part_free(CanvasPart *part)
{
    fclose(part->stream);
    free(part->text);
}

/* Moves what was written to `out`. */
static void part_drain(CanvasPart *part, FILE *out)
{
    if (ferror(part->stream) || fflush(part->stream) != 0 ||
        fwrite(part->text, 1, part->size, out) != part->size)
        alloc_failed();
    rewind(part->stream);
}

static void write_text(Canvas *canvas, PlotPoint at, const char *text, size_t length,
                       CanvasFont font)
{
    static const char *const ALIGNMENTS[] = {"left", "center", "right"};
    if (length == 0)
        return;
    FILE *out = canvas->drawing.stream;
    fputs("set label ", out);
    plot_text_quote(out, text, length, font.size * (font.bold ? CANVAS_BOLD_WIDTH : 1),
                    font.room > 0 ? font.room : INFINITY);
    fprintf(out, " at screen X(%.1f), Y(%.1f) %s%s font %s(%.0f) textcolor rgb %s front\n", at.x,
            at.y, ALIGNMENTS[font.align], font.upright ? " rotate by 90" : "",
            font.bold ? "bold" : "regular", font.size, canvas_ink(font.ink));
}

void canvas_text(Canvas *canvas, double x, double y, const char *text, CanvasFont font)
{
    if (text)
        write_text(canvas, (PlotPoint){x, y}, text, strlen(text), font);
}

/* Writes up to two lines of heading below those before. */
static void write_wrapped(Canvas *canvas, const char *text, CanvasFont font, double row)
{
    if (!text)
        return;
    font.room = PLOT_WIDTH - 2 * CANVAS_MARGIN;
    double size = font.size * (font.bold ? CANVAS_BOLD_WIDTH : 1);
    double width = plot_text_width(text, size);

    /* Lines of about equal length look better than a long one and a stray word. */
    double first_room = width > font.room ? fmin(width * 0.6, font.room) : font.room;
    size_t first = plot_text_line(text, size, first_room);
    write_text(canvas, (PlotPoint){CANVAS_MARGIN, canvas->top + row / 2}, text, first, font);
    canvas->top += row;
    if (!text[first])
        return;
    canvas_text(canvas, CANVAS_MARGIN, canvas->top + row / 2, text + first + (text[first] == ' '),
                font);
    canvas->top += row;
}

void canvas_open(Canvas *canvas, const PlotHeading *heading)
{
    *canvas = (Canvas){.top = 20};
    part_open(&canvas->data);
    part_open(&canvas->drawing);
    part_open(&canvas->curves);
    write_wrapped(canvas, heading->title, (CanvasFont){TITLE_SIZE, .bold = true}, TITLE_ROW);
    write_wrapped(canvas, heading->subtitle, (CanvasFont){CANVAS_NORMAL, PLOT_GREY}, 24);
    canvas->top += 8;
}

static void write_settings(FILE *out, double height)
{
    fputs("# gnuplot THIS_FILE > chart.svg\n"
          "# gnuplot -e 'format=\"png\"' THIS_FILE > chart.png    (or \"pdf\")\n"
          "# The style comes first, then the data, then the drawing.\n\n",
          out);
    fprintf(out, "width = %d.0\nheight = %.0f.0\n", PLOT_WIDTH, height);
    for (size_t i = 0; i < PLOT_INK_COUNT; i++)
        fprintf(out, "%s = %s\n", INKS[i].name, INKS[i].colour);
    fputs(SETTINGS, out);
}

Plot canvas_close(Canvas *canvas, double height)
{
    CanvasPart script;
    part_open(&script);
    write_settings(script.stream, ceil(height));
    fputs("\nset multiplot\n", canvas->data.stream);
    fputs("unset multiplot\n", canvas->drawing.stream);
    part_drain(&canvas->data, script.stream);
    part_drain(&canvas->drawing, script.stream);
    if (fclose(script.stream) != 0)
        alloc_failed();
    part_free(&canvas->data);
    part_free(&canvas->drawing);
    part_free(&canvas->curves);
    return (Plot){script.text, ceil(height)};
}

void plot_free(Plot *plot)
{
    free(plot->script);
    plot->script = NULL;
}

void canvas_line(Canvas *canvas, PlotPoint from, PlotPoint to, CanvasPen pen)
{
    fprintf(canvas->drawing.stream,
            "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead front "
            "linecolor rgb %s linewidth %g dashtype %d\n",
            from.x, from.y, to.x, to.y, canvas_ink(pen.ink), pen.width, pen.dash + 1);
}

void canvas_symbol(Canvas *canvas, PlotPoint middle, const CanvasKey *key)
{
    FILE *out = canvas->drawing.stream;
    const char *ink = canvas_ink(key->pen.ink);
    double left = middle.x - KEY_WIDTH / 2.0;
    double right = middle.x + KEY_WIDTH / 2.0;
    if (key->symbol == CANVAS_STROKE) {
        canvas_line(canvas, (PlotPoint){left, middle.y}, (PlotPoint){right, middle.y}, key->pen);
    } else if (key->symbol == CANVAS_PATCH) {
        fprintf(out,
                "set object rectangle from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) "
                "front noclip fillcolor rgb tint(%s, %g) fillstyle solid 1 noborder\n",
                left + 6, middle.y - 6, right, middle.y + 6, ink, key->tint);
    } else {
        fprintf(out,
                "set object circle at screen X(%.1f), Y(%.1f) size screen X(%g) front noclip "
                "fillcolor rgb %s linewidth 2 fillstyle %s\n",
                middle.x, middle.y, key->pen.width, ink,
                key->symbol == CANVAS_DOT ? "solid 1 noborder" : "empty");
    }
}

static double key_width(const CanvasKey *key)
{
    return KEY_GAP + KEY_WIDTH + 6 + fmin(plot_text_width(key->label, CANVAS_SMALL), LONGEST_KEY);
}

int canvas_legend(Canvas *canvas, const CanvasKey *keys, size_t count, double left, double right,
                  double y)
{
    int rows = 0;
    for (size_t first = 0; first < count; rows++) {
        size_t end = first + 1;
        double width = key_width(&keys[first]);
        while (end < count && width + key_width(&keys[end]) <= right - left)
            width += key_width(&keys[end++]);

        PlotPoint at = {right - width + KEY_GAP + KEY_WIDTH / 2.0, y + rows * CANVAS_LEGEND_ROW};
        for (; first < end; first++) {
            canvas_symbol(canvas, at, &keys[first]);
            canvas_text(canvas, at.x + KEY_WIDTH / 2.0 + 6, at.y, keys[first].label,
                        (CanvasFont){CANVAS_SMALL, .room = LONGEST_KEY});
            at.x += key_width(&keys[first]);
        }
    }
    return rows;
}

/* The ticks only place the grid: gnuplot would read a label as a format, so ours are plain text. */
static void write_axis(FILE *out, char name, const PlotAxis *axis)
{
    fprintf(out, "set %crange [%.12g:%.12g]\n", name, axis->low, axis->high);
    if (axis->tick_count == 0) {
        fprintf(out, "unset %ctics\n", name);
        return;
    }
    fprintf(out, "set %ctics scale 0 (", name);
    for (size_t i = 0; i < axis->tick_count; i++)
        fprintf(out, "%s\"\" %.12g", i ? ", " : "", axis->ticks[i].at);
    fputs(")\n", out);
}

void canvas_begin_region(Canvas *canvas, PlotBox box, const PlotAxis *x, const PlotAxis *y)
{
    FILE *out = canvas->drawing.stream;
    fprintf(out, "set margins screen X(%.1f), screen X(%.1f), screen Y(%.1f), screen Y(%.1f)\n",
            box.left, box.right, box.bottom, box.top);
    write_axis(out, 'x', x);
    write_axis(out, 'y', y);
}

static void end_block(Canvas *canvas)
{
    if (ftell(canvas->curves.stream) > 0)
        fputs("END\n", canvas->data.stream);
}

FILE *canvas_curve(Canvas *canvas, const char *style, ...)
{
    end_block(canvas);
    canvas->blocks++;
    fprintf(canvas->data.stream, "$data%d << END\n", canvas->blocks);
    fprintf(canvas->curves.stream, ", \\\n    $data%d ", canvas->blocks);
    va_list arguments;
    va_start(arguments, style);
    vfprintf(canvas->curves.stream, style, arguments);
    va_end(arguments);
    return canvas->data.stream;
}

void canvas_end_region(Canvas *canvas)
{
    end_block(canvas);
    /* NaN gives a region without curves something to plot. */
    fputs("plot NaN", canvas->drawing.stream);
    part_drain(&canvas->curves, canvas->drawing.stream);
    fputs("\nunset label; unset arrow; unset object\n\n", canvas->drawing.stream);
}

void canvas_label_x(Canvas *canvas, PlotBox box, const PlotAxis *axis)
{
    for (size_t i = 0; i < axis->tick_count; i++) {
        const PlotTick *tick = &axis->ticks[i];
        double x = plot_axis_pixel(axis, tick->at, box.left, box.right);
        if (x + plot_text_width(tick->label, CANVAS_SMALL) / 2 <= box.right + CANVAS_MARGIN)
            canvas_text(canvas, x, box.bottom + 15, tick->label,
                        (CanvasFont){CANVAS_SMALL, PLOT_GREY, CANVAS_CENTER});
    }
}

void canvas_label_y(Canvas *canvas, PlotBox box, const PlotAxis *axis)
{
    for (size_t i = 0; i < axis->tick_count; i++)
        canvas_text(canvas, box.left - 8,
                    plot_axis_pixel(axis, axis->ticks[i].at, box.bottom, box.top),
                    axis->ticks[i].label, (CanvasFont){CANVAS_SMALL, PLOT_GREY, CANVAS_RIGHT});
}

void canvas_title_axes(Canvas *canvas, PlotBox box, const char *x_title, const char *y_title)
{
    CanvasFont font = {CANVAS_NORMAL, .align = CANVAS_CENTER, .room = box.right - box.left};
    canvas_text(canvas, (box.left + box.right) / 2, box.bottom + 44, x_title, font);
    font.upright = true;
    font.room = box.bottom - box.top;
    canvas_text(canvas, CANVAS_MARGIN + 8, (box.top + box.bottom) / 2, y_title, font);
}
