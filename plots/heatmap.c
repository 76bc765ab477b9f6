#include "plots/heatmap.h"

#include "plots/canvas.h"
#include "plots/text.h"

#include <math.h>

enum {
    HEIGHT = 720,
    LONGEST_LABEL = 260,
    SCALE_ROOM = 128,
    SCALE_WIDTH = 18,
    SCALE_STEPS = 64,
    LARGE_TEXT = 18
};

#define CELL_STYLE                                                                                 \
    "using 1:2:(0.5):(0.5):3 with boxxyerror fillcolor rgb variable fillstyle solid 1 "

/* From 0 to 1. Lightness falls all the way, so that the order survives grey print. */
static unsigned colour_of(double level)
{
    enum { STOPS = 4 };
    static const double RAMP[STOPS][3] = {
        {244, 249, 253}, {150, 203, 236}, {0, 114, 178}, {8, 42, 80}};
    double position = level * (STOPS - 1);
    int stop = (int)fmin(position, STOPS - 2);
    unsigned colour = 0;
    for (int channel = 0; channel < 3; channel++) {
        double from = RAMP[stop][channel];
        double mixed = from + (RAMP[stop + 1][channel] - from) * (position - stop);
        colour = colour << 8 | (unsigned)lround(mixed);
    }
    return colour;
}

static PlotAxis scale_of(const PlotHeatmap *heatmap)
{
    double least = NAN;
    double most = NAN;
    for (size_t i = 0; i < heatmap->columns.count * heatmap->rows.count; i++) {
        if (!isfinite(heatmap->cells[i].value))
            continue;
        least = fmin(least, heatmap->cells[i].value);
        most = fmax(most, heatmap->cells[i].value);
    }
    return isnan(least) ? plot_value_axis(0, 1, heatmap->unit, 8)
                        : plot_value_axis(least, most, heatmap->unit, 8);
}

static double widest_label(const PlotChoices *choices)
{
    double widest = 0;
    for (size_t i = 0; i < choices->count; i++)
        widest = fmax(widest, plot_text_width(choices->labels[i], CANVAS_SMALL));
    return fmin(widest, LONGEST_LABEL);
}

/* Labels every choice, or every second or third where they are crowded. */
static void label_choices(Canvas *canvas, const PlotHeatmap *heatmap, PlotBox box, PlotPoint cell)
{
    CanvasFont font = {CANVAS_SMALL, PLOT_GREY, CANVAS_CENTER, .room = LONGEST_LABEL};
    size_t stride = (size_t)ceil((fmin(widest_label(&heatmap->columns), 90) + 10) / cell.x);
    font.room = (double)stride * cell.x - 6;
    for (size_t i = 0; i < heatmap->columns.count; i += stride)
        canvas_text(canvas, box.left + ((double)i + 0.5) * cell.x, box.bottom + 15,
                    heatmap->columns.labels[i], font);

    font.align = CANVAS_RIGHT;
    font.room = LONGEST_LABEL;
    stride = (size_t)ceil((CANVAS_SMALL + 4) / cell.y);
    for (size_t i = 0; i < heatmap->rows.count; i += stride)
        canvas_text(canvas, box.left - 8, box.bottom - ((double)i + 0.5) * cell.y,
                    heatmap->rows.labels[i], font);
}

static bool texts_fit(const PlotHeatmap *heatmap, PlotPoint cell, double size)
{
    for (size_t i = 0; i < heatmap->columns.count * heatmap->rows.count; i++) {
        const char *text = heatmap->cells[i].text;
        if (text && plot_text_width(text, size) > cell.x - size)
            return false;
    }
    return cell.y >= size * 1.4;
}

static void draw_outline(Canvas *canvas, PlotPoint middle, PlotPoint cell)
{
    double dx = fmax(cell.x / 2 - 2.5, 1);
    double dy = fmax(cell.y / 2 - 2.5, 1);
    const PlotPoint corners[] = {{middle.x - dx, middle.y - dy},
                                 {middle.x + dx, middle.y - dy},
                                 {middle.x + dx, middle.y + dy},
                                 {middle.x - dx, middle.y + dy}};
    for (size_t i = 0; i < 4; i++)
        canvas_line(canvas, corners[i], corners[(i + 1) % 4], (CanvasPen){PLOT_ORANGE, .width = 3});
}

static void draw_cells(Canvas *canvas, const PlotHeatmap *heatmap, PlotBox box,
                       const PlotAxis *scale)
{
    PlotAxis x = {.high = (double)heatmap->columns.count};
    PlotAxis y = {.high = (double)heatmap->rows.count};
    PlotPoint size = {(box.right - box.left) / x.high, (box.bottom - box.top) / y.high};
    bool with_texts = texts_fit(heatmap, size, CANVAS_SMALL);
    double font_size = texts_fit(heatmap, size, 2 * LARGE_TEXT) ? LARGE_TEXT : CANVAS_SMALL;
    canvas_begin_region(canvas, box, &x, &y);
    label_choices(canvas, heatmap, box, size);

    FILE *out = canvas_curve(canvas, CELL_STYLE "%s",
                             with_texts ? "border linecolor rgb white" : "noborder");
    for (size_t i = 0; i < heatmap->columns.count * heatmap->rows.count; i++) {
        const PlotCell *cell = &heatmap->cells[i];
        size_t row = i / heatmap->columns.count;
        PlotPoint at = {(double)(i % heatmap->columns.count) + 0.5, (double)row + 0.5};
        PlotPoint middle = {box.left + at.x * size.x, box.bottom - at.y * size.y};
        bool known = isfinite(cell->value);
        double level = known ? plot_axis_pixel(scale, cell->value, 0, 1) : 0;
        fprintf(out, "%g %g 0x%06X\n", at.x, at.y, known ? colour_of(level) : 0xFFFFFF);
        if (with_texts)
            canvas_text(
                canvas, middle.x, middle.y, cell->text,
                (CanvasFont){font_size, level > 0.53 ? PLOT_WHITE : PLOT_BLACK, CANVAS_CENTER});
        if (cell->outlined)
            draw_outline(canvas, middle, size);
    }
    canvas_end_region(canvas);
}

static void draw_scale(Canvas *canvas, const PlotHeatmap *heatmap, PlotBox cells,
                       const PlotAxis *scale)
{
    PlotBox box = {cells.right + 28, cells.top, cells.right + 28 + SCALE_WIDTH, cells.bottom};
    canvas_begin_region(canvas, box, &(PlotAxis){.high = 1}, &(PlotAxis){.high = SCALE_STEPS});
    FILE *out = canvas_curve(canvas, CELL_STYLE "border");
    for (int i = 0; i < SCALE_STEPS; i++)
        fprintf(out, "0.5 %g 0x%06X\n", i + 0.5, colour_of((i + 0.5) / SCALE_STEPS));
    for (size_t i = 0; i < scale->tick_count; i++)
        canvas_text(canvas, box.right + 8,
                    plot_axis_pixel(scale, scale->ticks[i].at, box.bottom, box.top),
                    scale->ticks[i].label, (CanvasFont){CANVAS_SMALL, PLOT_GREY});
    canvas_text(canvas, PLOT_WIDTH - CANVAS_MARGIN - 8, (box.top + box.bottom) / 2,
                heatmap->value_title,
                (CanvasFont){CANVAS_NORMAL, .align = CANVAS_CENTER, .upright = true,
                             .room = box.bottom - box.top});
    canvas_end_region(canvas);
}

Plot plot_heatmap(const PlotHeatmap *heatmap)
{
    Canvas canvas;
    canvas_open(&canvas, &heatmap->heading);
    PlotBox box = {ceil(CANVAS_MARGIN + 40 + widest_label(&heatmap->rows)), canvas.top + 30,
                   PLOT_WIDTH - SCALE_ROOM - CANVAS_MARGIN, HEIGHT - 70};
    PlotAxis scale = scale_of(heatmap);
    if (heatmap->outline_label) {
        CanvasKey key = {heatmap->outline_label, CANVAS_STROKE, {PLOT_ORANGE, .width = 3}};
        canvas_legend(&canvas, &key, 1, box.left, box.right, box.top - 16);
    }
    canvas_title_axes(&canvas, box, heatmap->columns.title, heatmap->rows.title);
    draw_cells(&canvas, heatmap, box, &scale);
    draw_scale(&canvas, heatmap, box, &scale);
    return canvas_close(&canvas, HEIGHT);
}
