#include "plots/scatter.h"

#include "models/common/alloc.h"
#include "plots/canvas.h"
#include "plots/text.h"

#include <math.h>
#include <stdlib.h>

enum {
    HEIGHT = 720,
    MOST_ROLES = 3,
    MOST_LABELS = 50,
    LONGEST_LABEL = 400,
    FEW_DOTS = 50, /* so few that those off the front are labelled too */
    GRAIN = 3,     /* dots in one square of this many pixels are drawn once */
    RING = 10,
};

static const PlotInk ROLE_INKS[MOST_ROLES] = {PLOT_BLACK, PLOT_RED, PLOT_GREEN};

typedef struct {
    Canvas canvas;
    const PlotScatter *scatter;
    PlotBox box;
    PlotAxis x, y;
    PlotBox labels[MOST_LABELS];
    size_t label_count;
} Sheet;

static bool is_known(const PlotDot *dot)
{
    return isfinite(dot->x) && isfinite(dot->y);
}

static PlotPoint pixel_of(const Sheet *sheet, const PlotDot *dot)
{
    return (PlotPoint){plot_axis_pixel(&sheet->x, dot->x, sheet->box.left, sheet->box.right),
                       plot_axis_pixel(&sheet->y, dot->y, sheet->box.bottom, sheet->box.top)};
}

static PlotAxis padded_axis(double least, double most, PlotUnit unit, double intervals)
{
    if (isnan(least))
        return plot_value_axis(0, 1, unit, intervals);
    double range = most > least ? most - least : fmax(fabs(most), 1);
    return plot_value_axis(least - range * 0.04, most + range * 0.08, unit, intervals);
}

static void fit_axes(Sheet *sheet)
{
    const PlotScatter *scatter = sheet->scatter;
    PlotPoint least = {NAN, NAN};
    PlotPoint most = {NAN, NAN};
    for (size_t i = 0; i < scatter->dot_count; i++) {
        const PlotDot *dot = &scatter->dots[i];
        if (!is_known(dot))
            continue;
        least = (PlotPoint){fmin(least.x, dot->x), fmin(least.y, dot->y)};
        most = (PlotPoint){fmax(most.x, dot->x), fmax(most.y, dot->y)};
    }
    sheet->x = padded_axis(least.x, most.x, scatter->x_unit, 10);
    sheet->y = padded_axis(fmin(least.y, 0), most.y, scatter->y_unit, 8);
}

static int by_x(const void *a, const void *b)
{
    const PlotPoint *first = a;
    const PlotPoint *second = b;
    if (first->x != second->x)
        return first->x < second->x ? -1 : 1;
    return (first->y < second->y) - (first->y > second->y);
}

static void draw_front(Sheet *sheet)
{
    const PlotScatter *scatter = sheet->scatter;
    PlotPoint *front = alloc_zeroed(scatter->dot_count, sizeof *front);
    size_t count = 0;
    for (size_t i = 0; i < scatter->dot_count; i++)
        if (scatter->dots[i].on_front && is_known(&scatter->dots[i]))
            front[count++] = (PlotPoint){scatter->dots[i].x, scatter->dots[i].y};
    if (count > 1) {
        qsort(front, count, sizeof *front, by_x);
        FILE *out = canvas_curve(&sheet->canvas, "with lines linecolor rgb %s linewidth 1.5",
                                 canvas_ink(PLOT_BLUE));
        for (size_t i = 0; i < count; i++)
            fprintf(out, "%.9g %.9g\n", front[i].x, front[i].y);
    }
    free(front);
}

static void draw_dots(Sheet *sheet, bool on_front, const CanvasKey *key)
{
    bool taken[PLOT_WIDTH / GRAIN + 1][HEIGHT / GRAIN + 1] = {0};
    FILE *out = NULL;
    for (size_t i = 0; i < sheet->scatter->dot_count; i++) {
        const PlotDot *dot = &sheet->scatter->dots[i];
        if (dot->on_front != on_front || !is_known(dot))
            continue;
        PlotPoint at = pixel_of(sheet, dot);
        bool *square = &taken[(size_t)at.x / GRAIN][(size_t)at.y / GRAIN];
        if (*square)
            continue;
        *square = true;
        if (!out)
            out = canvas_curve(&sheet->canvas,
                               "with points pointtype 7 pointsize dot(%g) linecolor rgb %s",
                               key->pen.width, canvas_ink(key->pen.ink));
        fprintf(out, "%.9g %.9g\n", dot->x, dot->y);
    }
}

static bool overlap(PlotBox a, PlotBox b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/* Among many dots a label may cover some of those off the front. */
static bool is_free(const Sheet *sheet, PlotBox label)
{
    const PlotBox *box = &sheet->box;
    if (label.left < box->left || label.right > box->right + CANVAS_MARGIN - 4 ||
        label.top < box->top || label.bottom > box->bottom)
        return false;
    for (size_t i = 0; i < sheet->label_count; i++)
        if (overlap(label, sheet->labels[i]))
            return false;
    for (size_t i = 0; i < sheet->scatter->dot_count; i++) {
        const PlotDot *dot = &sheet->scatter->dots[i];
        if (!is_known(dot) ||
            (!dot->on_front && !dot->role && sheet->scatter->dot_count > FEW_DOTS))
            continue;
        PlotPoint at = pixel_of(sheet, dot);
        double clear = dot->role ? RING + 2 : 5;
        if (overlap(label, (PlotBox){at.x - clear, at.y - clear, at.x + clear, at.y + clear}))
            return false;
    }
    return true;
}

/* Writes the label that far from the dot, if it is free there. */
static bool try_label(Sheet *sheet, const PlotDot *dot, PlotPoint away)
{
    double size = CANVAS_SMALL * (dot->role ? CANVAS_BOLD_WIDTH : 1);
    double width = fmin(plot_text_width(dot->label, size), LONGEST_LABEL);
    PlotPoint at = pixel_of(sheet, dot);
    double x = at.x + away.x;
    double y = at.y + away.y;
    bool right = away.x > 0;
    PlotBox label = {right ? x : x - width, y - 8, right ? x + width : x, y + 8};
    if (!is_free(sheet, label))
        return false;
    sheet->labels[sheet->label_count++] = label;
    canvas_text(&sheet->canvas, x, y, dot->label,
                (CanvasFont){CANVAS_SMALL, dot->on_front || dot->role ? PLOT_BLACK : PLOT_GREY,
                             right ? CANVAS_LEFT : CANVAS_RIGHT, .bold = dot->role,
                             .room = LONGEST_LABEL});
    if (dot->role)
        canvas_line(&sheet->canvas, at, (PlotPoint){x - (right ? 3 : -3), y},
                    (CanvasPen){PLOT_GREY, .width = 1});
    return true;
}

/* A front runs down to the right, so the first two corners are clear of it. A dot with a role has
 * its label further off, on a leader. */
static void place_label(Sheet *sheet, const PlotDot *dot)
{
    static const PlotPoint BESIDE[] = {{6, -14}, {-6, 14}, {-6, -14}, {6, 14}, {0}};
    static const PlotPoint LED[] = {{24, -34}, {-24, 28},  {24, -58}, {-24, -34},
                                    {24, -82}, {-24, -58}, {24, 34},  {0}};
    if (!dot->label || !is_known(dot) || sheet->label_count == MOST_LABELS)
        return;
    for (const PlotPoint *away = dot->role ? LED : BESIDE; away->x != 0; away++) {
        bool toward_front = !dot->on_front && away->x < 0 && away->y > 0;
        if (!toward_front && try_label(sheet, dot, *away))
            return;
    }
    PlotDot shortened = {dot->x, dot->y, dot->brief, dot->on_front, dot->role};
    place_label(sheet, &shortened);
}

static void place_labels(Sheet *sheet)
{
    enum { WITH_ROLE, ON_FRONT, OTHER };
    const PlotScatter *scatter = sheet->scatter;
    int last = scatter->dot_count <= FEW_DOTS ? OTHER : ON_FRONT;
    for (int rank = WITH_ROLE; rank <= last; rank++) {
        for (size_t i = 0; i < scatter->dot_count; i++) {
            const PlotDot *dot = &scatter->dots[i];
            if (rank == (dot->role ? WITH_ROLE : dot->on_front ? ON_FRONT : OTHER))
                place_label(sheet, dot);
        }
    }
}

/* Draws the dots and rings, and the legend of those that there are. */
static void draw_keyed(Sheet *sheet)
{
    const PlotScatter *scatter = sheet->scatter;
    const CanvasKey rest = {scatter->rest_label, CANVAS_DOT, {PLOT_ASH, .width = 4}};
    const CanvasKey front = {scatter->front_label, CANVAS_DOT, {PLOT_BLUE, .width = 6}};
    draw_dots(sheet, false, &rest);
    draw_front(sheet);
    draw_dots(sheet, true, &front);

    CanvasKey keys[MOST_ROLES + 2];
    size_t count = 0;
    size_t on_front = 0;
    for (size_t i = 0; i < scatter->dot_count; i++) {
        const PlotDot *dot = &scatter->dots[i];
        on_front += dot->on_front;
        if (!dot->role || !is_known(dot) || count == MOST_ROLES)
            continue;
        keys[count] = (CanvasKey){
            dot->role, CANVAS_RING, {ROLE_INKS[count], .width = RING - 1 + 3 * (double)count}};
        canvas_symbol(&sheet->canvas, pixel_of(sheet, dot), &keys[count++]);
    }
    if (on_front > 0)
        keys[count++] = front;
    if (on_front < scatter->dot_count)
        keys[count++] = rest;
    canvas_legend(&sheet->canvas, keys, count, sheet->box.left, sheet->box.right,
                  sheet->box.top - 18);
}

Plot plot_scatter(const PlotScatter *scatter)
{
    Sheet sheet = {.scatter = scatter};
    Canvas *canvas = &sheet.canvas;
    canvas_open(canvas, &scatter->heading);
    PlotBox box = {110, canvas->top + 36, PLOT_WIDTH - CANVAS_MARGIN, HEIGHT - 70};
    sheet.box = box;
    fit_axes(&sheet);

    canvas_begin_region(canvas, box, &sheet.x, &sheet.y);
    canvas_label_x(canvas, box, &sheet.x);
    canvas_label_y(canvas, box, &sheet.y);
    canvas_title_axes(canvas, box, scatter->x_title, scatter->y_title);
    draw_keyed(&sheet);
    place_labels(&sheet);
    canvas_end_region(canvas);
    return canvas_close(canvas, HEIGHT);
}
