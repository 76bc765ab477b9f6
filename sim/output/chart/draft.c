#include "sim/output/chart/draft.h"

#include "sim/base/text.h"

enum { PIXELS_PER_SLICE = 2, MOST_MARKS_IN_HOVER = 4 };

void chart_free(Chart *chart)
{
    plot_free(&chart->plot);
    arena_free(&chart->arena);
}

Draft draft_begin(const Scenario *scenario, ChartWindow window)
{
    window.until = GREATER(LESSER(window.until, scenario->duration), 1);
    window.from = LESSER(GREATER(window.from, 0), window.until - 1);
    return (Draft){.scenario = scenario, .window = window};
}

/* The points that are in force within the window, which it shares with `track`. */
static Track within(const Draft *draft, const Track *track)
{
    size_t first = track_count_until(track, draft->window.from);
    size_t end = track_count_until(track, draft->window.until - 1);
    first -= first > 0;
    return end ? (Track){track->points + first, end - first} : (Track){0};
}

/* With room to spare, so that track_set never moves its points. */
static Track *new_track(Draft *draft, size_t most)
{
    Track *track = ARENA_NEW(&draft->arena, Track);
    track->capacity = most + 1;
    track->points = ARENA_ARRAY(&draft->arena, TrackPoint, track->capacity);
    return track;
}

const Track *draft_sum(Draft *draft, const Track *a, double factor, const Track *b)
{
    Track first = a ? within(draft, a) : (Track){0};
    Track second = within(draft, b);
    Track *sum = new_track(draft, first.count + second.count);
    double x = a ? NAN : 0;
    double y = NAN;
    for (size_t i = 0, k = 0; i < first.count || k < second.count;) {
        Seconds next_x = i < first.count ? first.points[i].at : NEVER;
        Seconds next_y = k < second.count ? second.points[k].at : NEVER;
        if (i < first.count && next_x <= next_y)
            x = first.points[i++].value;
        if (k < second.count && next_y <= next_x)
            y = second.points[k++].value;
        track_set(sum, LESSER(next_x, next_y), x + factor * y);
    }
    return sum;
}

const Track *draft_map(Draft *draft, const Track *track, double (*map)(double value, double with),
                       double with)
{
    Track part = within(draft, track);
    Track *mapped = new_track(draft, part.count);
    for (size_t i = 0; i < part.count; i++)
        track_set(mapped, part.points[i].at, map(part.points[i].value, with));
    return mapped;
}

PlotSteps draft_steps(Draft *draft, const Track *track)
{
    Track part = within(draft, track);
    PlotPoint *points = ARENA_ARRAY(&draft->arena, PlotPoint, part.count);
    for (size_t i = 0; i < part.count; i++)
        points[i] = (PlotPoint){part.points[i].at, part.points[i].value};
    return (PlotSteps){points, part.count};
}

void draft_add(Draft *draft, const Track *track, PlotSeries series)
{
    series.steps = draft_steps(draft, track);
    LIST_ADD(&draft->arena, draft->series, series);
}

TrackSummary draft_summary(const Draft *draft, const Track *track)
{
    Seconds warmup = draft->scenario->warmup;
    Seconds from = draft->window.from;
    return track_summary(track, warmup < draft->window.until ? GREATER(from, warmup) : from,
                         draft->window.until);
}

void draft_panel(Draft *draft, PlotPanel panel)
{
    if (draft->series.count == 0)
        return;
    panel.series_count = draft->series.count;
    panel.series =
        arena_copy(&draft->arena, draft->series.items, panel.series_count, sizeof(PlotSeries));
    draft->series.count = 0;
    LIST_ADD(&draft->arena, draft->panels, panel);
}

void draft_readout(Draft *draft, const char *label, const Track *track, Spelling spelling)
{
    LIST_ADD(&draft->arena, draft->readouts, (Readout){label, track, spelling});
}

/* The moment that a slice's pixels show best: its spike, if it has one. */
static Seconds moment_of(const Draft *draft, ChartWindow slice)
{
    for (size_t i = 0; i < draft->foci.count; i++) {
        TrackSummary summary = track_summary(draft->foci.items[i], slice.from, slice.until);
        if (summary.most > 0)
            return summary.most_at;
    }
    return slice.from;
}

/* The labels of the marks from `*next` on that lie in the slice. Steps `*next` past them. */
static const char *marks_in(Arena *arena, const Draft *draft, ChartWindow slice, size_t *next)
{
    const char *labels[MOST_MARKS_IN_HOVER];
    size_t count = 0;
    for (; *next < draft->marks.count && draft->marks.items[*next].at < (double)slice.until;
         ++*next)
        if (draft->marks.items[*next].at >= (double)slice.from && count < LENGTH(labels))
            labels[count++] = draft->marks.items[*next].label;
    return count ? text_join(arena, labels, count, ", ") : "";
}

static void fill_hover(Chart *chart, const Draft *draft)
{
    Arena *arena = &chart->arena;
    ChartHover *hover = &chart->hover;
    LIST_ADD(arena, hover->labels, "time");
    for (size_t i = 0; i < draft->readouts.count; i++)
        LIST_ADD(arena, hover->labels, text_printable(arena, draft->readouts.items[i].label));
    LIST_ADD(arena, hover->labels, "event");

    Seconds span = draft->window.until - draft->window.from;
    Seconds slices = (Seconds)(chart->plot.frame.right - chart->plot.frame.left) / PIXELS_PER_SLICE;
    slices = LESSER(slices, span);
    size_t mark = 0;
    for (Seconds index = 0; index < slices; index++) {
        ChartWindow slice = {draft->window.from + span * index / slices,
                             draft->window.from + span * (index + 1) / slices};
        Seconds moment = moment_of(draft, slice);
        LIST_ADD(arena, hover->cells, trace_format_moment(arena, draft->scenario->trace, moment));
        for (size_t i = 0; i < draft->readouts.count; i++) {
            const Readout *readout = &draft->readouts.items[i];
            double value = track_at(readout->track, moment);
            LIST_ADD(arena, hover->cells, isnan(value) ? "" : readout->spelling(arena, value));
        }
        LIST_ADD(arena, hover->cells, marks_in(arena, draft, slice, &mark));
    }
}

static PlotTimeline timeline_of(const Draft *draft, PlotHeading heading)
{
    const Trace *trace = draft->scenario->trace;
    PlotPeriod period = {(double)draft->window.from, (double)draft->window.until, trace->dated,
                         (double)trace->start};
    return (PlotTimeline){
        heading,           period, draft->panels.items, draft->panels.count, draft->marks.items,
        draft->marks.count};
}

static Chart finish(Draft *draft, Plot plot, const char *title)
{
    Chart chart = {.plot = plot};
    chart.title = text_printable(&chart.arena, title);
    if (draft->readouts.count > 0)
        fill_hover(&chart, draft);
    arena_free(&draft->arena);
    return chart;
}

Chart draft_stacked(Draft *draft, PlotHeading heading)
{
    PlotTimeline timeline = timeline_of(draft, heading);
    return finish(draft, plot_timeline(&timeline), heading.title);
}

Chart draft_multiples(Draft *draft, PlotHeading heading, bool same_scale)
{
    PlotTimeline timeline = timeline_of(draft, heading);
    return finish(draft, plot_multiples(&timeline, same_scale), heading.title);
}
