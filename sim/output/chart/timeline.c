#include "sim/output/chart/timeline.h"

#include "sim/base/format.h"
#include "sim/output/chart/marks.h"
#include "sim/output/chart/panels.h"

static const char *range_of(Arena *arena, TrackSummary counts, const char *noun)
{
    const char *most = format_count(arena, counts.most, noun);
    if (counts.least == counts.most)
        return most;
    return arena_printf(arena, "%s to %s", format_number(arena, counts.least), most);
}

static const char *node_hours_of(Draft *draft, const History *history)
{
    double seconds = draft_summary(draft, &history->cluster.nodes).integral;
    return format_count(&draft->arena, seconds / HOUR, "node-hour");
}

static const char *finding_of(Draft *draft, const History *history, const WorkloadHistory *workload)
{
    Arena *arena = &draft->arena;
    const char *name = workload->spec->name;
    TrackSummary pods = draft_summary(draft, &workload->tracks[TRACK_PODS]);
    TrackSummary lacking = draft_summary(draft, &workload->tracks[TRACK_SHORT]);
    const char *hours = format_count(arena, pods.integral / HOUR, "pod-hour");
    if (history->scenario->cluster && history->scenario->workload_count == 1)
        hours = arena_printf(arena, "%s and %s", hours, node_hours_of(draft, history));
    if (workload->tracks[TRACK_NEEDED].count == 0)
        return arena_printf(arena, "%s uses %s", name, hours);
    if (lacking.seconds_above_zero == 0)
        return arena_printf(arena, "%s is never short of pods, and uses %s", name, hours);
    return arena_printf(arena, "%s is short of pods for %s, and uses %s", name,
                        format_time_span(arena, (double)lacking.seconds_above_zero), hours);
}

/* "Simulated over 7d: 2 to 14 replicas". */
static const char *extent_of(Draft *draft, const Track *counts, const char *noun)
{
    Arena *arena = &draft->arena;
    TrackSummary summary = draft_summary(draft, counts);
    bool zoomed = draft->window.until - draft->window.from < draft->scenario->duration;
    const char *period = format_time_span(arena, (double)summary.seconds);
    return arena_printf(arena, zoomed ? "%s of the simulation: %s" : "Simulated over %s: %s",
                        period, range_of(arena, summary, noun));
}

static const char *subtitle_of(Draft *draft, const WorkloadHistory *workload)
{
    const char *extent = extent_of(draft, &workload->tracks[TRACK_REPLICAS], "replica");
    Seconds deploying = draft_summary(draft, &workload->tracks[TRACK_CANARY]).seconds_above_zero;
    if (deploying == 0)
        return extent;
    return arena_printf(&draft->arena, "%s, with a new version rolling out for %s", extent,
                        format_time_span(&draft->arena, (double)deploying));
}

Chart chart_timeline(const History *history, size_t workload, ChartWindow window, const char *title)
{
    const WorkloadHistory *own = &history->workloads[workload];
    Draft draft = draft_begin(history->scenario, window);
    panel_demand(&draft, own, true);
    panel_replicas(&draft, own);
    panel_versions(&draft, own);
    panel_metrics(&draft, own);
    panel_cluster(&draft, history);
    panel_holds(&draft, own);
    marks_add(&draft, history, workload);

    static const TrackKind FOCI[] = {TRACK_SHORT, TRACK_UNPLACED, TRACK_LOAD, TRACK_DESIRED};
    for (size_t i = 0; i < LENGTH(FOCI); i++)
        LIST_ADD(&draft.arena, draft.foci, &own->tracks[FOCI[i]]);
    PlotHeading heading = {title ? title : finding_of(&draft, history, own),
                           subtitle_of(&draft, own)};
    return draft_stacked(&draft, heading);
}

Chart chart_cluster(const History *history, ChartWindow window)
{
    const ClusterHistory *cluster = &history->cluster;
    Draft draft = draft_begin(history->scenario, window);
    Arena *arena = &draft.arena;
    panel_cluster(&draft, history);
    marks_add(&draft, history, NO_WORKLOAD);
    LIST_ADD(arena, draft.foci, &cluster->pending);
    LIST_ADD(arena, draft.foci, &cluster->nodes);

    double pending = draft_summary(&draft, &cluster->pending).most;
    const char *waiting = pending > 0 ? arena_printf(arena, "With up to %s waiting for a node",
                                                     format_count(arena, pending, "pod"))
                                      : "With no pod waiting for a node";

    PlotHeading heading = {
        arena_printf(arena, "%s, the cluster uses %s", waiting, node_hours_of(&draft, history)),
        extent_of(&draft, &cluster->nodes, "node")};
    return draft_stacked(&draft, heading);
}
