#include "plots/series.h"

#include <math.h>

#define AREA_TINT 0.42
#define BAND_TINT 0.25
#define SHADE_TINT 0.3
#define RANGE_TINT 0.4
#define LEAST_LANE_HEIGHT 0.3

enum { COLUMNS_PER_MEAN = 4 };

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

/* Whether it so often turns back within a column that its line would be a solid smear. */
static bool is_dense(const Reduced *reduced)
{
    size_t turning = 0;
    for (size_t i = 0; i < reduced->count; i++) {
        const PlotColumn *column = &reduced->columns[i];
        turning += column->most - column->least > fabs(column->last - column->first);
    }
    return turning > reduced->count / 12;
}

static double line_width(const PlotSeries *series)
{
    return series->shape == PLOT_LINE ? 2 : 1.3;
}

static Path begin_line(Canvas *canvas, const Reduced *reduced, CanvasPen pen, double tint)
{
    return (Path){canvas_curve(canvas,
                               "with lines linecolor rgb tint(%s, %g) linewidth %.2f dashtype %d",
                               canvas_ink(pen.ink), tint, pen.width, pen.dash + 1),
                  reduced};
}

/* Passes through the least and the most of every column. */
static void draw_range(Canvas *canvas, const Reduced *reduced, CanvasPen pen, double tint)
{
    Path path = begin_line(canvas, reduced, pen, tint);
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

/* Over a few columns at a time, which lets the eye follow it. */
static void draw_mean(Canvas *canvas, const Reduced *reduced, CanvasPen pen)
{
    Path path = begin_line(canvas, reduced, pen, 1);
    for (size_t first = 0; first < reduced->count; first += COLUMNS_PER_MEAN) {
        size_t end = first;
        double sum = 0;
        for (; end < reduced->count && end < first + COLUMNS_PER_MEAN; end++)
            sum += reduced->columns[end].mean;
        if (isnan(sum))
            path_break(&path);
        else
            path_to(&path, (double)(first + end) / 2, sum / (double)(end - first));
    }
    path_flush(&path);
}

static void draw_line(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    CanvasPen pen = {series->ink, series->dash, line_width(series)};
    bool dense = is_dense(reduced);
    canvas->has_means |= dense;

    /* A line that moves in most columns would blot out the others at its full width. */
    pen.width *= fmax(dense ? 0.8 : 0.6, 1 - busyness(reduced));
    if (dense)
        draw_mean(canvas, reduced, pen);
    else
        draw_range(canvas, reduced, pen, 1);
}

/* The SVG terminal makes any fill that is less than solid transparent, so a tint is mixed here. */
static Path begin_fill(Canvas *canvas, const Reduced *reduced, PlotInk ink, double tint,
                       double opacity)
{
    return (Path){canvas_curve(canvas,
                               "with filledcurves closed fillcolor rgb tint(%s, %g) "
                               "fillstyle transparent solid %g noborder",
                               canvas_ink(ink), tint, opacity),
                  reduced};
}

static void draw_area(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    Path path = begin_fill(canvas, reduced, series->ink, AREA_TINT, 1);
    path_to(&path, 0, 0);
    path_along(&path, reduced, true);
    path_to(&path, (double)reduced->count, 0);
    path_flush(&path);
}

static void draw_band(Canvas *canvas, const PlotSeries *series, const Reduced *reduced)
{
    Reduced floor;
    reduce(&floor, series->floor, reduced->period, reduced->count);
    Path path = begin_fill(canvas, reduced, series->ink, 1, BAND_TINT);
    path_along(&path, reduced, true);
    path_along(&path, &floor, false);
    path_flush(&path);
}

/* The share of the columns that have a mark. */
static double coverage(const Reduced *reduced)
{
    size_t marked = 0;
    for (size_t i = 0; i < reduced->count; i++)
        marked += reduced->columns[i].share > 0;
    return (double)marked / (double)reduced->count;
}

/* As high as the share of the column that it covers, but never too low to see. The ragged end of a
 * long mark is filled in. */
static double lane_height(const Reduced *reduced, size_t i)
{
    const PlotColumn *columns = reduced->columns;
    bool ends_long_mark =
        (i > 0 && columns[i - 1].least > 0 && columns[i].first > 0) ||
        (i + 1 < reduced->count && columns[i + 1].least > 0 && columns[i].last > 0);
    return ends_long_mark ? 1 : fmax(round(columns[i].share * 10) / 10, LEAST_LANE_HEIGHT);
}

/* Rare marks are drawn strongly so as not to be missed, and a shade that is everywhere faintly. */
static void draw_marks(Canvas *canvas, const PlotSeries *series, const Reduced *reduced, double low,
                       double high)
{
    double covered = coverage(reduced);
    bool rare = covered < 0.008;
    bool lane = series->shape == PLOT_LANE;
    double shade = SHADE_TINT * (rare ? 2 : covered > 0.15 ? 0.6 : 1);

    Path path = begin_fill(canvas, reduced, series->ink, 1, lane ? 1 : shade);
    path_to(&path, 0, low);
    for (size_t i = 0; i < reduced->count; i++) {
        double height = lane && !rare ? lane_height(reduced, i) : 1;
        double y = reduced->columns[i].share > 0 ? low + (high - low) * height : low;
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
                       series_is_line(series) ? CANVAS_STROKE : CANVAS_PATCH,
                       {series->ink, series->dash, line_width(series)},
                       TINTS[series->shape]};
}

void series_draw_range(Canvas *canvas, const PlotSeries *series, const PlotPeriod *period,
                       size_t pixels)
{
    Reduced reduced;
    reduce(&reduced, series->steps, period, pixels);
    if (is_dense(&reduced))
        draw_range(canvas, &reduced, (CanvasPen){series->ink, PLOT_SOLID, 1.2}, RANGE_TINT);
}

void series_draw(Canvas *canvas, const PlotSeries *series, const PlotPeriod *period, size_t pixels,
                 double low, double high)
{
    Reduced reduced;
    reduce(&reduced, series->steps, period, pixels);
    if (series_is_line(series))
        draw_line(canvas, series, &reduced);
    else if (series->shape == PLOT_AREA)
        draw_area(canvas, series, &reduced);
    else if (series->shape == PLOT_BAND)
        draw_band(canvas, series, &reduced);
    else
        draw_marks(canvas, series, &reduced, low, high);
}
