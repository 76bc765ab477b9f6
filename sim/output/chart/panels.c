#include "sim/output/chart/panels.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/scenario/cluster.h"

enum { MOST_METRIC_PANELS = 6, MOST_POOL_AREAS = 5, MOST_REPEATED_SHADES = 30 };

static const char *spell_above_zero(Arena *arena, double value)
{
    return value > 0 ? format_number(arena, value) : "";
}

/* Warm inks where pods may be lacking, cool where they are kept, grey where the count rests. */
static const struct {
    PlotInk ink;
    const char *reason;
} HOLDS[HOLD_COUNT] = {
    [HOLD_NONE] = {PLOT_GREY, "no window, limit or bound is in the way"},
    [HOLD_TOLERANCE] = {PLOT_GREY, "within the tolerance of the target"},
    [HOLD_UP_WINDOW] = {PLOT_ORANGE, "the scale-up window holds a lower count"},
    [HOLD_DOWN_WINDOW] = {PLOT_BLUE, "the scale-down window holds a higher count"},
    [HOLD_UP_RATE] = {PLOT_ORANGE, "the scale-up limit allows no more yet"},
    [HOLD_DOWN_RATE] = {PLOT_BLUE, "the scale-down limit allows no fewer yet"},
    [HOLD_MIN] = {PLOT_BLUE, "held at the minimum"},
    [HOLD_MAX] = {PLOT_ORANGE, "held at the maximum"},
    [HOLD_NO_METRIC] = {PLOT_PURPLE, "a metric has no reading"},
    [HOLD_STARTING_PODS] = {PLOT_ORANGE, "too many pods have no usable sample yet"},
    [HOLD_PAUSED] = {PLOT_PURPLE, "the autoscaler is paused (hypothetical)"},
    [HOLD_NO_NODE] = {PLOT_RED, "pods are waiting for a node"},
    [HOLD_AT_ZERO] = {PLOT_PURPLE, "the HPA does nothing at 0 replicas"},
};

static const char *spell_hold(Arena *arena, double value)
{
    (void)arena;
    return HOLDS[(Hold)value].reason;
}

static const char *spell_bytes(Arena *arena, double bytes)
{
    bool large = bytes >= 0x1p30;
    return arena_printf(arena, "%s %s", format_number(arena, bytes / (large ? 0x1p30 : 0x1p20)),
                        large ? "Gi" : "Mi");
}

static bool is_ever_above_zero(const Draft *draft, const Track *track)
{
    return track_summary(track, draft->window.from, draft->window.until).most > 0;
}

void shade_overload(Draft *draft, const WorkloadHistory *workload, const char *label)
{
    const Track *lacking = &workload->tracks[TRACK_SHORT];
    size_t changes = track_count_until(lacking, draft->window.until) -
                     track_count_until(lacking, draft->window.from);
    if (label || changes <= MOST_REPEATED_SHADES)
        draft_add(draft, lacking, (PlotSeries){label, PLOT_SHADE, PLOT_RED});
}

void panel_demand(Draft *draft, const WorkloadHistory *workload, bool with_capacity)
{
    const Workload *spec = workload->spec;
    if (!spec->load)
        return;
    with_capacity = with_capacity && spec->capacity > 0;
    const Track *load = &workload->tracks[TRACK_LOAD];
    if (with_capacity)
        shade_overload(draft, workload, "overloaded");
    draft_add(draft, load, (PlotSeries){with_capacity ? "demand" : NULL, PLOT_AREA, PLOT_GREY});
    draft_readout(draft, "demand", load, format_number);
    if (with_capacity) {
        const Track *capacity = draft_sum(draft, NULL, spec->capacity * spec->overload_at,
                                          &workload->tracks[TRACK_READY]);
        draft_add(draft, capacity, (PlotSeries){"capacity of Ready pods", PLOT_LINE, PLOT_BLUE});
        draft_readout(draft, "capacity", capacity, format_number);
    }
    const char *title =
        arena_printf(&draft->arena, "Demand%s (%s)", with_capacity ? " and capacity" : "",
                     spec->load_name ? spec->load_name : "units of the trace");
    draft_panel(draft, (PlotPanel){title});
}

void panel_replicas(Draft *draft, const WorkloadHistory *workload)
{
    const Track *tracks = workload->tracks;
    shade_overload(draft, workload, workload->spec->load ? NULL : "overloaded");
    draft_add(draft, &tracks[TRACK_READY], (PlotSeries){"Ready", PLOT_AREA, PLOT_SKY});
    draft_add(draft, &tracks[TRACK_DESIRED], (PlotSeries){"desired", PLOT_GUIDE, PLOT_ORANGE});
    draft_add(draft, &tracks[TRACK_REPLICAS], (PlotSeries){"set", PLOT_LINE, PLOT_BLUE});
    draft_add(draft, &tracks[TRACK_MIN], (PlotSeries){"min", PLOT_GUIDE, PLOT_GREY, PLOT_DOTTED});
    draft_add(draft, &tracks[TRACK_MAX], (PlotSeries){"max", PLOT_GUIDE, PLOT_BLACK, PLOT_DASHED});
    draft_panel(draft, (PlotPanel){"Replicas (pods)", .unit = PLOT_WHOLE});

    draft_readout(draft, "pods needed", &tracks[TRACK_NEEDED], format_number);
    draft_readout(draft, "Ready", &tracks[TRACK_READY], format_number);
    draft_readout(draft, "short by", &tracks[TRACK_SHORT], spell_above_zero);
    draft_readout(draft, "without a node", &tracks[TRACK_UNPLACED], spell_above_zero);
    draft_readout(draft, "desired", &tracks[TRACK_DESIRED], format_number);
    draft_readout(draft, "set", &tracks[TRACK_REPLICAS], format_number);
}

void panel_versions(Draft *draft, const WorkloadHistory *workload)
{
    const Track *pods = &workload->tracks[TRACK_PODS];
    const Track *canary = &workload->tracks[TRACK_CANARY];
    if (!is_ever_above_zero(draft, canary))
        return;
    const Track *stable = draft_sum(draft, pods, -1, canary);
    draft_add(draft, pods, (PlotSeries){"canary (new version)", PLOT_AREA, PLOT_ORANGE});
    draft_add(draft, stable, (PlotSeries){"stable", PLOT_AREA, PLOT_BLUE});
    draft_add(draft, stable, (PlotSeries){NULL, PLOT_THIN_LINE, PLOT_BLUE});
    draft_panel(draft, (PlotPanel){"Versions (pods)", .unit = PLOT_WHOLE});
    draft_readout(draft, "stable", stable, format_number);
    draft_readout(draft, "canary", canary, spell_above_zero);
}

static void panel_metric(Draft *draft, const WorkloadHistory *workload, const MetricHistory *metric)
{
    const char *name = workload->spec->metrics[metric->model].name;
    bool is_share = metric->target_type == HPA_UTILIZATION;
    bool is_bytes = !is_share && text_ends_with(name, "memory");
    const char *measure = is_bytes ? "bytes" : text_ends_with(name, "cpu") ? "cores" : "value";
    const char *title =
        is_share ? arena_printf(&draft->arena, "Metric: %s (utilization)", name)
                 : arena_printf(&draft->arena, "Metric: %s (%s%s)", name, measure,
                                metric->target_type == HPA_AVERAGE_VALUE ? " per pod" : "");

    shade_overload(draft, workload, NULL);
    draft_add(draft, &metric->reading, (PlotSeries){"as read", PLOT_LINE, PLOT_GREEN});
    draft_add(
        draft, &metric->high,
        (PlotSeries){"tolerance", PLOT_BAND, PLOT_GREY, .floor = draft_steps(draft, &metric->low)});
    draft_add(draft, &metric->target,
              (PlotSeries){"target", PLOT_THIN_LINE, PLOT_BLACK, PLOT_DASHED});
    draft_panel(draft, (PlotPanel){title, .unit = is_share   ? PLOT_SHARE
                                                  : is_bytes ? PLOT_BYTES
                                                             : PLOT_NUMBER});

    Spelling spelling = is_share ? format_percent : is_bytes ? spell_bytes : format_number;
    draft_readout(draft, name, &metric->reading, spelling);
    draft_readout(draft, arena_printf(&draft->arena, "%s target", name), &metric->target, spelling);
}

void panel_metrics(Draft *draft, const WorkloadHistory *workload)
{
    size_t shown = 0;
    for (size_t i = 0; i < workload->metrics.count && shown < MOST_METRIC_PANELS; i++) {
        if (!is_ever_above_zero(draft, &workload->metrics.items[i].target))
            continue;
        panel_metric(draft, workload, &workload->metrics.items[i]);
        shown++;
    }
}

/* Stacks the pools that have nodes in the window. Those past the first few are drawn as one. */
static void add_pools(Draft *draft, const History *history)
{
    static const PlotInk INKS[MOST_POOL_AREAS] = {PLOT_BLUE, PLOT_ORANGE, PLOT_GREY, PLOT_PURPLE,
                                                  PLOT_GREEN};
    const ClusterHistory *cluster = &history->cluster;
    const Track *sums[MOST_POOL_AREAS];
    const char *names[MOST_POOL_AREAS];
    size_t count = 0;
    for (size_t i = 0; i < cluster->pool_count; i++) {
        if (!is_ever_above_zero(draft, &cluster->pools[i]))
            continue;
        if (count == MOST_POOL_AREAS) {
            draft_add(draft, &cluster->nodes, (PlotSeries){"other pools", PLOT_AREA, PLOT_SKY});
            break;
        }
        sums[count] = draft_sum(draft, count ? sums[count - 1] : NULL, 1, &cluster->pools[i]);
        names[count++] = history->scenario->cluster->spec.pools[i].name;
    }
    while (count-- > 0)
        draft_add(draft, sums[count], (PlotSeries){names[count], PLOT_AREA, INKS[count]});
}

void panel_cluster(Draft *draft, const History *history)
{
    const ClusterHistory *cluster = &history->cluster;
    if (!history->scenario->cluster)
        return;
    add_pools(draft, history);
    draft_add(draft, &cluster->ready_nodes, (PlotSeries){"Ready", PLOT_THIN_LINE, PLOT_BLACK});
    draft_panel(draft, (PlotPanel){"Nodes by pool (with those on order)", .unit = PLOT_WHOLE});
    draft_readout(draft, "nodes", &cluster->nodes, format_number);
    draft_readout(draft, "Ready nodes", &cluster->ready_nodes, format_number);
    if (!is_ever_above_zero(draft, &cluster->pending))
        return;

    draft_add(draft, &cluster->pending, (PlotSeries){NULL, PLOT_AREA, PLOT_RED});
    draft_add(draft, &cluster->pending, (PlotSeries){NULL, PLOT_THIN_LINE, PLOT_RED});
    draft_panel(draft, (PlotPanel){"Pending in the cluster (pods without a node)",
                                   .unit = PLOT_WHOLE, .minor = true});
    draft_readout(draft, "pending in the cluster", &cluster->pending, spell_above_zero);
}

static double equals(double value, double wanted)
{
    return value == wanted;
}

static const char *share_of_time(Draft *draft, const Track *track)
{
    TrackSummary summary = draft_summary(draft, track);
    double percent = 100.0 * (double)summary.seconds_above_zero / (double)summary.seconds;
    return percent < 0.1 ? "<0.1%" : arena_printf(&draft->arena, "%.*f%%", percent < 9.95, percent);
}

void panel_holds(Draft *draft, const WorkloadHistory *workload)
{
    const Track *holds = &workload->tracks[TRACK_HOLD];
    for (Hold hold = HOLD_NONE + 1; hold < HOLD_COUNT; hold++) {
        if (track_seconds_at(holds, hold, draft->window.from, draft->window.until) == 0)
            continue;
        const Track *held = draft_map(draft, holds, equals, hold);
        draft_add(draft, held,
                  (PlotSeries){HOLD_NAMES[hold], PLOT_LANE, HOLDS[hold].ink,
                               .note = share_of_time(draft, held)});
    }
    draft_panel(draft, (PlotPanel){"What held the count (share of the time)"});
    if (workload->metrics.count > 0)
        draft_readout(draft, "reason", holds, spell_hold);
}
