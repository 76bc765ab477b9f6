#include "plots/timeline.h"

#include "plots/text.h"

#include <math.h>
#include <string.h>

enum {
    SLIDE_HEIGHT = 720,
    LEAST_PANEL_HEIGHT = 110,

    PANEL_HEADER = 36,
    LANE_HEIGHT = 19,
    LONGEST_LANE_LABEL = 240,
    LONGEST_LANE_NOTE = 70,
    TICK_ROOM = 52,
    FOOTER = 60,
    MOST_KEYS = 24,
    MOST_MARK_LINES = 60,
};

/* Room above the highest value, so that a line is not cut by the panel's edge. */
#define HEADROOM 1.08

/* How far above the other series a guide may stretch the axis. */
#define GUIDE_REACH 2.0

typedef struct {
    CanvasKey keys[MOST_KEYS];
    size_t count;
} Legend;

/* From the back to the front. */
typedef enum { LAYER_AREAS, LAYER_RANGES, LAYER_WASHES, LAYER_LINES, LAYER_COUNT } Layer;

static Layer layer_of(const PlotSeries *series)
{
    if (series_is_line(series))
        return LAYER_LINES;
    return series->shape == PLOT_AREA ? LAYER_AREAS : LAYER_WASHES;
}

static bool is_strip(const PlotPanel *panel)
{
    return panel->series_count > 0 && panel->series[0].shape == PLOT_LANE;
}

/* The top of the panel's axis. */
static double panel_top(const PlotPanel *panel, const PlotPeriod *period)
{
    double most = 0;
    for (size_t i = 0; i < panel->series_count; i++)
        if (panel->series[i].shape != PLOT_SHADE && panel->series[i].shape != PLOT_GUIDE)
            most = fmax(most, series_extent(&panel->series[i], period).most);
    double reach = most > 0 ? most * GUIDE_REACH : 1;
    for (size_t i = 0; i < panel->series_count; i++) {
        if (panel->series[i].shape != PLOT_GUIDE)
            continue;
        PlotColumn extent = series_extent(&panel->series[i], period);
        if (extent.least <= reach)
            most = fmax(most, fmin(extent.most, reach));
    }
    return (most > 0 ? most : 1) * HEADROOM;
}

static bool is_visible(const PlotSeries *series, const PlotPeriod *period, double top)
{
    PlotColumn extent = series_extent(series, period);
    return series_is_line(series) ? extent.least < top : extent.most > 0;
}

/* Adds each label that the legend lacks, of the series that can be seen. */
static void legend_add(Legend *legend, const PlotPanel *panel, const PlotPeriod *period, double top)
{
    for (size_t i = 0; i < panel->series_count && legend->count < MOST_KEYS; i++) {
        const PlotSeries *series = &panel->series[i];
        bool wanted = series->label && is_visible(series, period, top);
        for (size_t k = 0; wanted && k < legend->count; k++)
            wanted = strcmp(legend->keys[k].label, series->label) != 0;
        if (wanted)
            legend->keys[legend->count++] = series_key(series);
    }
}

static void draw_panel(Canvas *canvas, const PlotPanel *panel, const PlotPeriod *period,
                       PlotBox box, double top)
{
    PlotAxis time = plot_time_axis(period, box.right - box.left);
    PlotAxis values = plot_value_axis(0, top, panel->unit, fmin((box.bottom - box.top) / 22, 8));
    canvas_begin_region(canvas, box, &time, &values);
    canvas_label_y(canvas, box, &values);
    size_t pixels = (size_t)(box.right - box.left);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        for (size_t i = 0; i < panel->series_count; i++) {
            const PlotSeries *series = &panel->series[i];

            if (layer == LAYER_RANGES && layer_of(series) == LAYER_LINES)
                series_draw_range(canvas, series, period, pixels);
            else if (layer == layer_of(series) && is_visible(series, period, top))
                series_draw(canvas, series, period, pixels, 0, top);
        }
    }
}

static void draw_strip(Canvas *canvas, const PlotPanel *panel, const PlotPeriod *period,
                       PlotBox box)
{
    PlotAxis time = plot_time_axis(period, box.right - box.left);
    PlotAxis lanes = {.high = (double)panel->series_count};
    while (lanes.tick_count < panel->series_count && lanes.tick_count < PLOT_MOST_TICKS) {
        lanes.ticks[lanes.tick_count].at = (double)lanes.tick_count;
        lanes.tick_count++;
    }
    canvas_begin_region(canvas, box, &time, &lanes);
    for (size_t i = 0; i < panel->series_count; i++) {
        const PlotSeries *lane = &panel->series[i];
        double low = lanes.high - 1 - (double)i;
        double y = plot_axis_pixel(&lanes, low + 0.4, box.bottom, box.top);
        canvas_text(canvas, box.left - 8, y, lane->label,
                    (CanvasFont){CANVAS_SMALL, .align = CANVAS_RIGHT, .room = LONGEST_LANE_LABEL});
        canvas_text(canvas, box.right + 8, y, lane->note,
                    (CanvasFont){CANVAS_SMALL, PLOT_GREY, .room = LONGEST_LANE_NOTE});
        series_draw(canvas, lane, period, (size_t)(box.right - box.left), low, low + 0.75);
    }
}

/* Writes the title and the legend from `y` down. Returns where the panel's box begins. */
static double draw_header(Canvas *canvas, const PlotPanel *panel, const Legend *legend,
                          PlotBox frame, double y)
{
    double room = (frame.right - frame.left) * (legend->count ? 0.55 : 1);
    double width = fmin(plot_text_width(panel->title, CANVAS_NORMAL * CANVAS_BOLD_WIDTH), room);
    canvas_text(canvas, frame.left, y + 22, panel->title,
                (CanvasFont){CANVAS_NORMAL, .bold = true, .room = room});
    int rows =
        canvas_legend(canvas, legend->keys, legend->count, frame.left + width, frame.right, y + 22);
    return y + PANEL_HEADER + (rows > 1 ? rows - 1 : 0) * CANVAS_LEGEND_ROW;
}

static double pixel_of(const PlotPeriod *period, double moment, PlotBox box)
{
    PlotAxis axis = {.low = period->from, .high = period->to};
    return plot_axis_pixel(&axis, moment, box.left, box.right);
}

static bool mark_is_within(const PlotMark *mark, const PlotPeriod *period)
{
    return mark->at >= period->from && mark->at < period->to;
}

static size_t count_marks(const PlotTimeline *timeline)
{
    size_t count = 0;
    for (size_t i = 0; i < timeline->mark_count; i++)
        count += mark_is_within(&timeline->marks[i], &timeline->period);
    return count;
}

static void draw_mark_lines(Canvas *canvas, const PlotTimeline *timeline, PlotBox box)
{
    double drawn = -INFINITY;
    for (size_t i = 0; i < timeline->mark_count; i++) {
        double x = pixel_of(&timeline->period, timeline->marks[i].at, box);
        if (!mark_is_within(&timeline->marks[i], &timeline->period) || x < drawn + 2)
            continue;
        canvas_line(canvas, (PlotPoint){x, box.top}, (PlotPoint){x, box.bottom},
                    (CanvasPen){PLOT_GREY, PLOT_DOTTED, 1});
        drawn = x;
    }
}

/* Flags the marks in a few rows from `y` down. Returns where the rows in use end. */
static double draw_mark_labels(Canvas *canvas, const PlotTimeline *timeline, PlotBox frame,
                               double y)
{
    enum { ROWS = 4, ROW = 18, LONGEST = 260 };
    double free_from[ROWS] = {0};
    int used = 0;
    for (size_t i = 0; i < timeline->mark_count; i++) {
        const PlotMark *mark = &timeline->marks[i];
        double x = pixel_of(&timeline->period, mark->at, frame);
        int row = 0;
        while (row < ROWS && x < free_from[row])
            row++;
        if (!mark_is_within(mark, &timeline->period) || row == ROWS)
            continue;
        used += row == used;
        double room = fmin(LONGEST, PLOT_WIDTH - 12 - x);
        double top = y + 4 + row * ROW;
        canvas_line(canvas, (PlotPoint){x, top}, (PlotPoint){x, top + ROW - 2},
                    (CanvasPen){PLOT_GREY, PLOT_SOLID, 1.5});
        canvas_text(canvas, x + 5, top + 8, mark->label,
                    (CanvasFont){CANVAS_SMALL, PLOT_GREY, .room = room});
        free_from[row] = x + 12 + fmin(plot_text_width(mark->label, CANVAS_SMALL), room);
    }
    return y + ROW * used;
}

/* Leaves room at the sides for the ticks, and for the labels and notes of lanes. */
static PlotBox frame_of(const PlotTimeline *timeline)
{
    double labels = TICK_ROOM;
    double notes = 0;
    for (size_t p = 0; p < timeline->panel_count; p++) {
        const PlotPanel *panel = &timeline->panels[p];
        for (size_t i = 0; is_strip(panel) && i < panel->series_count; i++) {
            const PlotSeries *lane = &panel->series[i];
            labels = fmax(labels, plot_text_width(lane->label, CANVAS_SMALL));
            notes = fmax(notes, lane->note ? plot_text_width(lane->note, CANVAS_SMALL) : 0);
        }
    }
    return (PlotBox){.left = ceil(CANVAS_MARGIN + fmin(labels, LONGEST_LANE_LABEL)),
                     .right = floor(PLOT_WIDTH - CANVAS_MARGIN - fmin(notes, LONGEST_LANE_NOTE))};
}

/* Shares out the height of a slide, which the figure passes only when it has many panels. */
static double panel_height(const PlotTimeline *timeline, double top)
{
    double left = SLIDE_HEIGHT - FOOTER - top;
    double sharing = 0;
    for (size_t i = 0; i < timeline->panel_count; i++) {
        const PlotPanel *panel = &timeline->panels[i];
        left -= PANEL_HEADER + (is_strip(panel) ? (double)panel->series_count * LANE_HEIGHT : 0);
        sharing += is_strip(panel) ? 0 : panel->minor ? 0.5 : 1;
    }
    return floor(fmax(left / fmax(sharing, 1), LEAST_PANEL_HEIGHT));
}

static void draw_time_labels(Canvas *canvas, const PlotPeriod *period, PlotBox box, bool caption)
{
    PlotAxis time = plot_time_axis(period, box.right - box.left);
    canvas_label_x(canvas, box, &time);
    if (!caption)
        return;
    char text[64];
    plot_time_caption(period, text, sizeof text);
    canvas_text(canvas, PLOT_WIDTH / 2.0, box.bottom + 38, text,
                (CanvasFont){CANVAS_SMALL, PLOT_GREY, CANVAS_CENTER});
    if (canvas->has_means)
        canvas_text(canvas, PLOT_WIDTH - CANVAS_MARGIN, box.bottom + 38,
                    "A dense line shows its mean, over its full range in a pale tint.",
                    (CanvasFont){CANVAS_SMALL - 1, PLOT_GREY, CANVAS_RIGHT});
}

Plot plot_timeline(const PlotTimeline *timeline)
{
    Canvas canvas;
    canvas_open(&canvas, &timeline->heading);
    const PlotPeriod *period = &timeline->period;
    PlotBox frame = frame_of(timeline);
    PlotBox box = frame;
    box.bottom = draw_mark_labels(&canvas, timeline, frame, canvas.top);
    double height = panel_height(timeline, box.bottom);

    for (size_t i = 0; i < timeline->panel_count; i++) {
        const PlotPanel *panel = &timeline->panels[i];
        double top = panel_top(panel, period);
        Legend legend = {0};
        if (!is_strip(panel))
            legend_add(&legend, panel, period, top);
        box.top = draw_header(&canvas, panel, &legend, frame, box.bottom);
        box.bottom = box.top + (is_strip(panel) ? (double)panel->series_count * LANE_HEIGHT
                                                : floor(height / (panel->minor ? 2 : 1)));

        if (is_strip(panel))
            draw_strip(&canvas, panel, period, box);
        else
            draw_panel(&canvas, panel, period, box, top);
        if (count_marks(timeline) <= MOST_MARK_LINES)
            draw_mark_lines(&canvas, timeline, box);
        if (i + 1 == timeline->panel_count)
            draw_time_labels(&canvas, period, box, true);
        canvas_end_region(&canvas);
    }
    return canvas_close(&canvas, fmax(box.bottom + FOOTER, SLIDE_HEIGHT));
}

static double shared_top(const PlotTimeline *timeline)
{
    double top = 0;
    for (size_t i = 0; i < timeline->panel_count; i++)
        top = fmax(top, panel_top(&timeline->panels[i], &timeline->period));
    return top;
}

Plot plot_multiples(const PlotTimeline *timeline, bool same_scale)
{
    enum { HEADER = 54 };
    Canvas canvas;
    canvas_open(&canvas, &timeline->heading);
    const PlotPeriod *period = &timeline->period;
    size_t count = timeline->panel_count;
    size_t across = count <= 3 ? 1 : count <= 8 ? 2 : count <= 15 ? 3 : 4;
    size_t down = (count + across - 1) / across;
    double top = shared_top(timeline);

    Legend legend = {0};
    for (size_t i = 0; i < count; i++)
        legend_add(&legend, &timeline->panels[i], period, top);
    PlotBox frame = {CANVAS_MARGIN + TICK_ROOM, canvas.top, PLOT_WIDTH - CANVAS_MARGIN, 0};
    frame.top += CANVAS_LEGEND_ROW * canvas_legend(&canvas, legend.keys, legend.count, frame.left,
                                                   frame.right, canvas.top + 8);
    double width = floor((PLOT_WIDTH - 2.0 * CANVAS_MARGIN) / (double)across);
    double height = floor(fmax((SLIDE_HEIGHT - FOOTER - frame.top) / (double)down, HEADER + 80));

    for (size_t i = 0; i < count; i++) {
        const PlotPanel *panel = &timeline->panels[i];
        size_t row = i / across;
        double x = CANVAS_MARGIN + (double)(i % across) * width;
        double y = frame.top + (double)row * height;
        PlotBox box = {x + TICK_ROOM, y + HEADER, x + width, y + height};
        double room = box.right - box.left;
        canvas_text(&canvas, box.left, y + (panel->note ? 24 : 40), panel->title,
                    (CanvasFont){CANVAS_SMALL + 1, .bold = true, .room = room});
        canvas_text(&canvas, box.left, y + 42, panel->note,
                    (CanvasFont){CANVAS_SMALL - 1, PLOT_GREY, .room = room});
        draw_panel(&canvas, panel, period, box, same_scale ? top : panel_top(panel, period));
        if (i + across >= count)
            draw_time_labels(&canvas, period, box, i + 1 == count);
        canvas_end_region(&canvas);
        frame.bottom = box.bottom;
    }
    return canvas_close(&canvas, fmax(frame.bottom + FOOTER, SLIDE_HEIGHT));
}
