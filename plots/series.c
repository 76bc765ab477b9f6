#include "plots/series.h"

#include <math.h>

#define AREA_TINT 0.42
#define BAND_TINT 0.2
#define SHADE_TINT 0.3
#define FAINT_SHADE_TINT 0.12
#define LEAST_LANE_HEIGHT 0.3

/* A series as the pixels will show it. */
typedef struct {
    PlotColumn columns[PLOT_WIDTH];
    size_t count;
    const PlotPeriod *period;
} Reduced;

/* Writes a curve's points, leaving out those in the middle of a level run. */
typedef struct {
    FILE *out;
    const Reduced *reduced;
    PlotPoint held;
    bool started, holding;
} Path;

static void reduce(Reduced *reduced, PlotSteps steps, const PlotPeriod *period, size_t pixels)
{
    reduced->count = pixels < PLOT_WIDTH ? pixels : PLOT_WIDTH;
    reduced->period = period;
    plot_reduce(steps, period->from, period->to, reduced->columns, reduced->count);
}

static double time_at(const Reduced *reduced, double column)
{
    const PlotPeriod *period = reduced->period;
    return period->from + (period->to - period->from) * column / (double)reduced->count;
}

static void path_flush(Path *path)
{
    if (path->holding)
        fprintf(path->out, "%.10g %.5g\n", time_at(path->reduced, path->held.x), path->held.y);
    path->holding = false;
}

static void path_to(Path *path, double column, double y)
{
    bool level = path->started && y == path->held.y;
    if (!level)
        path_flush(path);
    path->holding = path->holding || !level || column != path->held.x;
    path->held = (PlotPoint){column, y};
    path->started = true;
    if (!level)
        path_flush(path);
}

static void path_break(Path *path)
{
    path_flush(path);
    if (path->started)
        fputc('\n', path->out);
    path->started = false;
}

/* Follows one edge of a filled shape, left to right or back. A gap lies on the axis. */
static void path_along(Path *path, const Reduced *reduced, bool upper)
{
    for (size_t step = 0; step < reduced->count; step++) {
        size_t i = upper ? step : reduced->count - 1 - step;
        double y = fmax(upper ? reduced->columns[i].most : reduced->columns[i].least, 0);
        path_to(path, (double)(i + !upper), y);
        path_to(path, (double)(i + upper), y);
    }
}

/* The share of the columns in which the series moves. */
static double busyness(const Reduced *reduced)
{
    size_t moving = 0;
    for (size_t i = 0; i < reduced->count; i++)
        moving += reduced->columns[i].most > reduced->columns[i].least;
    return (double)moving / (double)reduced->count;
}

static double line_width(const PlotSeries *series)
{
    return series->shape == PLOT_LINE ? 2 : 1.3;
}

static void draw_line(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    /* A line that moves in most columns would blot out the others at its full width. */
    double width = line_width(series) * fmax(0.45, 1 - busyness(reduced));
    Path path = {canvas_curve(canvas, "with lines linecolor rgb %s linewidth %.2f dashtype %d",
                              canvas_ink(series->ink), width, series->dash + 1),
                 reduced};
    for (size_t i = 0; i < reduced->count; i++) {
        const PlotColumn *column = &reduced->columns[i];
        if (isnan(column->first)) {
            path_break(&path);
            continue;
        }
        bool rising = column->last >= column->first;
        path_to(&path, (double)i, column->first);
        path_to(&path, (double)i + 0.5, column->first);
        path_to(&path, (double)i + 0.5, rising ? column->least : column->most);
        path_to(&path, (double)i + 0.5, rising ? column->most : column->least);
        path_to(&path, (double)i + 0.5, column->last);
        path_to(&path, (double)i + 1, column->last);
    }
    path_flush(&path);
}

static Path begin_fill(Canvas *canvas, const Reduced *reduced, PlotInk ink, double tint,
                       bool opaque)
{
    return (Path){canvas_curve(canvas,
                               "with filledcurves closed fillcolor rgb %s fillstyle %ssolid %g "
                               "noborder",
                               canvas_ink(ink), opaque ? "" : "transparent ", tint),
                  reduced};
}

static void draw_area(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    Path path = begin_fill(canvas, reduced, series->ink, AREA_TINT, true);
    path_to(&path, 0, 0);
    path_along(&path, reduced, true);
    path_to(&path, (double)reduced->count, 0);
    path_flush(&path);
}

static void draw_band(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    Reduced floor;
    reduce(&floor, series->floor, reduced->period, reduced->count);
    Path path = begin_fill(canvas, reduced, series->ink, BAND_TINT, false);
    path_along(&path, reduced, true);
    path_along(&path, &floor, false);
    path_flush(&path);
}

/* A shade is as high as the panel. A lane's mark is as high as the share of the column that it
 * covers, but never too low to see. */
static void draw_marks(Canvas *canvas, const PlotSeries *series, const Reduced *reduced, double low,
                       double high)
{
    size_t marked = 0;
    for (size_t i = 0; i < reduced->count; i++)
        marked += reduced->columns[i].share > 0;
    bool lane = series->shape == PLOT_LANE;
    double shade = marked > reduced->count / 8 ? FAINT_SHADE_TINT : SHADE_TINT;

    Path path = begin_fill(canvas, reduced, series->ink, lane ? 1 : shade, false);
    path_to(&path, 0, low);
    for (size_t i = 0; i < reduced->count; i++) {
        double share = reduced->columns[i].share;
        double height = lane ? fmax(round(share * 10) / 10, LEAST_LANE_HEIGHT) : 1;
        double y = share > 0 ? low + (high - low) * height : low;
        path_to(&path, (double)i, y);
        path_to(&path, (double)i + 1, y);
    }
    path_to(&path, (double)reduced->count, low);
    path_flush(&path);
}

PlotColumn series_extent(const PlotSeries *series, const PlotPeriod *period)
{
    PlotColumn whole;
    plot_reduce(series->steps, period->from, period->to, &whole, 1);
    return whole;
}

CanvasKey series_key(const PlotSeries *series)
{
    static const double TINTS[PLOT_LANE + 1] = {
        [PLOT_AREA] = AREA_TINT, [PLOT_BAND] = BAND_TINT, [PLOT_SHADE] = SHADE_TINT};
    return (CanvasKey){series->label,
                       series->shape <= PLOT_LIMIT ? CANVAS_STROKE : CANVAS_PATCH,
                       {series->ink, series->dash, line_width(series)},
                       TINTS[series->shape]};
}

void series_draw(Canvas *canvas, const PlotSeries *series, const PlotPeriod *period, size_t pixels,
                 double low, double high)
{
    Reduced reduced;
    reduce(&reduced, series->steps, period, pixels);
    if (series->shape <= PLOT_LIMIT)
        draw_line(canvas, series, &reduced);
    else if (series->shape == PLOT_AREA)
        draw_area(canvas, series, &reduced);
    else if (series->shape == PLOT_BAND)
        draw_band(canvas, series, &reduced);
    else
        draw_marks(canvas, series, &reduced, low, high);
}
