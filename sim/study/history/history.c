#include "sim/study/history/history.h"

#include "models/common/alloc.h"
#include "sim/scenario/autoscaler.h"
#include "sim/scenario/cluster.h"

#include <stdlib.h>
#include <string.h>

/* What is known of a workload since its last sync and its last span. */
typedef struct {
    Seconds settled; /* how far the hold and the excess have been counted */
    Hold hold;
    Count excess;
    Seconds held_in_span[HOLD_COUNT];
    const Autoscaler *autoscaler;
    size_t *metric_of_link;
    size_t link_count;
} Watch;

struct Recorder {
    Watch *watches;
    size_t points, most_points;
    size_t tracked; /* under a budget, the workloads before this index have tracks */
    size_t changes[CHANGE_KIND_COUNT];
};

static Recorder *recorder_new(History *history)
{
    Recorder *recorder = ARENA_NEW(&history->arena, Recorder);
    recorder->tracked = history->scenario->workload_count;
    recorder->watches = ARENA_ARRAY(&history->arena, Watch, recorder->tracked);
    recorder->most_points = HISTORY_MOST_POINTS;
    return recorder;
}

void history_keep_only(History *history, const size_t *wanted, size_t count)
{
    history->recorder->most_points = SIZE_MAX;
    for (size_t i = 0; i < history->scenario->workload_count; i++)
        history->workloads[i].has_tracks = false;
    for (size_t i = 0; i < count; i++)
        history->workloads[wanted[i]].has_tracks = true;
}

static size_t drop(Track *track)
{
    size_t points = track->count;
    track_free(track);
    return points;
}

/* Releases a workload's tracks, and returns how many points they held. */
static size_t drop_tracks(WorkloadHistory *workload)
{
    size_t points = 0;
    for (TrackKind kind = 0; kind < TRACK_COUNT; kind++)
        points += drop(&workload->tracks[kind]);
    for (size_t i = 0; i < workload->metrics.count; i++) {
        MetricHistory *metric = &workload->metrics.items[i];
        points += drop(&metric->reading) + drop(&metric->target);
        points += drop(&metric->low) + drop(&metric->high);
    }
    workload->has_tracks = false;
    return points;
}

static void keep_to_budget(History *history)
{
    Recorder *recorder = history->recorder;
    while (recorder->points > recorder->most_points && recorder->tracked > 1)
        recorder->points -= drop_tracks(&history->workloads[--recorder->tracked]);
}

static void set(History *history, Track *track, Seconds at, double value)
{
    history->recorder->points += track_set(track, at, value);
}

static double known(Count count)
{
    return count == NO_COUNT ? NAN : (double)count;
}

/* Counts the time up to `now` toward the hold, and any excess, that the last sync left. */
static void settle(History *history, size_t index, Seconds now)
{
    Watch *watch = &history->recorder->watches[index];
    Seconds from = GREATER(watch->settled, history->scenario->warmup);
    if (now <= from)
        return;
    watch->settled = now;
    watch->held_in_span[watch->hold] += now - from;
    history->workloads[index].held[watch->hold] += now - from;
    if (watch->excess > 0) {
        Seconds held[HOLD_COUNT] = {0};
        held[watch->hold] = now - from;
        episodes_add(&history->workloads[index].episodes[EPISODE_EXCESS], from, now, watch->excess,
                     held);
    }
}

/* What keeps the count from falling has no part in a lack of pods. */
static void ignore_floors(Seconds held[HOLD_COUNT])
{
    static const Hold FLOORS[] = {HOLD_DOWN_WINDOW, HOLD_DOWN_RATE, HOLD_MIN};
    for (size_t i = 0; i < LENGTH(FLOORS); i++) {
        held[HOLD_NONE] += held[FLOORS[i]];
        held[FLOORS[i]] = 0;
    }
}

static void record_span(void *self, const Span *span)
{
    History *history = self;
    WorkloadHistory *workload = &history->workloads[span->workload];
    Watch *watch = &history->recorder->watches[span->workload];
    const Census *census = &span->census;

    /* Behind a traffic split one side can be short while the whole is not. */
    Count lacking = span->overloaded ? GREATER(census->needed - census->ready, 1) : 0;
    Seconds from = GREATER(span->from, history->scenario->warmup);
    settle(history, span->workload, span->until);
    ignore_floors(watch->held_in_span);
    if (lacking > 0 && from < span->until)
        episodes_add(&workload->episodes[EPISODE_OVERLOAD], from, span->until, lacking,
                     watch->held_in_span);
    if (census->unplaced > 0 && from < span->until)
        episodes_add(&workload->episodes[EPISODE_NO_NODE], from, span->until, census->unplaced,
                     watch->held_in_span);
    memset(watch->held_in_span, 0, sizeof watch->held_in_span);
    if (!workload->has_tracks)
        return;

    const double values[] = {
        [TRACK_LOAD] = census->load,         [TRACK_NEEDED] = known(census->needed),
        [TRACK_REPLICAS] = census->replicas, [TRACK_PODS] = census->pods,
        [TRACK_READY] = census->ready,       [TRACK_UNPLACED] = census->unplaced,
        [TRACK_CANARY] = census->canary,     [TRACK_SHORT] = lacking,
    };
    for (size_t kind = 0; kind < LENGTH(values); kind++)
        set(history, &workload->tracks[kind], span->from, values[kind]);
    keep_to_budget(history);
}

static void set_band(History *history, MetricHistory *metric, Seconds at, TargetBand band)
{
    set(history, &metric->target, at, band.target);
    set(history, &metric->low, at, band.low);
    set(history, &metric->high, at, band.high);
}

static size_t metric_index(History *history, WorkloadHistory *workload, size_t model,
                           HpaTarget type)
{
    for (size_t i = 0; i < workload->metrics.count; i++)
        if (workload->metrics.items[i].model == model &&
            workload->metrics.items[i].target_type == type)
            return i;
    LIST_ADD(&history->arena, workload->metrics, (MetricHistory){model, type});
    return workload->metrics.count - 1;
}

/* Ends the old autoscaler's metrics and begins the new one's. */
static void adopt_autoscaler(History *history, const SyncRow *row)
{
    WorkloadHistory *workload = &history->workloads[row->workload];
    Watch *watch = &history->recorder->watches[row->workload];
    const Autoscaler *autoscaler = row->autoscaler;
    for (size_t i = 0; i < workload->metrics.count; i++) {
        set(history, &workload->metrics.items[i].reading, row->at, NAN);
        set_band(history, &workload->metrics.items[i], row->at, (TargetBand){0, NAN, NAN, NAN});
    }
    watch->autoscaler = autoscaler;
    watch->link_count = autoscaler_traits(autoscaler).link_count;
    if (watch->link_count == 0)
        return;

    set(history, &workload->tracks[TRACK_MIN], row->at, autoscaler->min_replicas);
    set(history, &workload->tracks[TRACK_MAX], row->at, autoscaler->max_replicas);
    watch->metric_of_link = ARENA_ARRAY(&history->arena, size_t, watch->link_count);
    for (size_t link = 0; link < watch->link_count; link++) {
        TargetBand band = autoscaler_band(autoscaler, link, &history->scenario->flags);
        size_t index = metric_index(history, workload, autoscaler->links[link].model, band.type);
        watch->metric_of_link[link] = index;
        set_band(history, &workload->metrics.items[index], row->at, band);
    }
}

static void record_sync(void *self, const SyncRow *row)
{
    History *history = self;
    WorkloadHistory *workload = &history->workloads[row->workload];
    Watch *watch = &history->recorder->watches[row->workload];
    Count excess = row->desired == NO_COUNT ? 0 : GREATER(row->census.replicas - row->desired, 0);
    if (row->hold != watch->hold || excess != watch->excess) {
        settle(history, row->workload, row->at);
        watch->hold = row->hold;
        watch->excess = excess;
    }
    if (!workload->has_tracks)
        return;

    if (row->autoscaler && row->autoscaler != watch->autoscaler)
        adopt_autoscaler(history, row);
    set(history, &workload->tracks[TRACK_DESIRED], row->at, known(row->desired));
    set(history, &workload->tracks[TRACK_HOLD], row->at, row->hold);
    for (size_t link = 0; link < watch->link_count; link++)
        set(history, &workload->metrics.items[watch->metric_of_link[link]].reading, row->at,
            row->readings ? row->readings[link] : NAN);
    keep_to_budget(history);
}

static void record_scan(void *self, const ScanRow *row)
{
    History *history = self;
    ClusterHistory *cluster = &history->cluster;
    if (!cluster->pools) {
        cluster->pools = ARENA_ARRAY(&history->arena, Track, row->pool_count);
        cluster->pool_count = row->pool_count;
        cluster->type_count = history->scenario->cluster->instance_type_count;
        cluster->types = ARENA_ARRAY(&history->arena, Track, cluster->type_count);
    }
    track_set(&cluster->nodes, row->at, row->nodes);
    track_set(&cluster->ready_nodes, row->at, row->ready_nodes);
    track_set(&cluster->pending, row->at, row->pending);
    for (size_t i = 0; i < cluster->pool_count; i++)
        track_set(&cluster->pools[i], row->at, row->pool_nodes[i]);
    for (size_t i = 0; i < cluster->type_count; i++)
        track_set(&cluster->types[i], row->at, row->type_nodes[i]);
}

static void record_change(void *self, const Change *change)
{
    History *history = self;
    if (change->kind == CHANGE_SCALE_UP || change->kind == CHANGE_SCALE_DOWN ||
        history->recorder->changes[change->kind]++ >= HISTORY_CHANGES_OF_A_KIND)
        return;
    Change kept = *change;
    kept.subject = arena_printf(&history->arena, "%s", change->subject);
    kept.reason = arena_printf(&history->arena, "%s", change->reason ? change->reason : "");
    LIST_ADD(&history->arena, history->changes, kept);
}

Observer history_observer(History *history)
{
    return (Observer){history, record_span, record_sync, record_scan, record_change};
}

void history_finish(History *history)
{
    for (size_t i = 0; i < history->scenario->workload_count; i++)
        for (EpisodeKind kind = 0; kind < EPISODE_KIND_COUNT; kind++)
            episodes_close(&history->workloads[i].episodes[kind]);
}

History *history_new(const Scenario *scenario)
{
    History *history = alloc_zeroed(1, sizeof *history);
    history->scenario = scenario;
    history->workloads = ARENA_ARRAY(&history->arena, WorkloadHistory, scenario->workload_count);
    for (size_t i = 0; i < scenario->workload_count; i++) {
        history->workloads[i].spec = &scenario->workloads[i];
        history->workloads[i].has_tracks = true;
    }
    history->recorder = recorder_new(history);
    return history;
}

History *history_record(Context *ctx, const Scenario *scenario, const size_t *wanted, size_t count,
                        RunResult *result)
{
    History *history = history_new(scenario);
    if (wanted)
        history_keep_only(history, wanted, count);
    Observer observer = history_observer(history);
    RunResult outcome = engine_run(ctx, scenario, &(RunOptions){&observer, 1});
    history_finish(history);
    if (result)
        *result = outcome;
    return history;
}

void history_free(History *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->scenario->workload_count; i++)
        drop_tracks(&history->workloads[i]);
    ClusterHistory *cluster = &history->cluster;
    track_free(&cluster->nodes);
    track_free(&cluster->ready_nodes);
    track_free(&cluster->pending);
    for (size_t i = 0; i < cluster->pool_count; i++)
        track_free(&cluster->pools[i]);
    for (size_t i = 0; i < cluster->type_count; i++)
        track_free(&cluster->types[i]);
    arena_free(&history->arena);
    free(history);
}

static int by_trouble(const void *a, const void *b)
{
    const WorkloadHistory *first = *(const WorkloadHistory *const *)a;
    const WorkloadHistory *second = *(const WorkloadHistory *const *)b;
    for (EpisodeKind kind = 0; kind < EPISODE_KIND_COUNT; kind++) {
        int64_t more = first->episodes[kind].pod_seconds - second->episodes[kind].pod_seconds;
        if (more != 0)
            return more > 0 ? -1 : 1;
    }
    return (first > second) - (first < second);
}

size_t *history_ranking(Arena *arena, const History *history)
{
    size_t count = history->scenario->workload_count;
    const WorkloadHistory **sorted = ARENA_ARRAY(arena, const WorkloadHistory *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &history->workloads[i];
    qsort(sorted, count, sizeof *sorted, by_trouble);

    size_t *ranking = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++)
        ranking[i] = (size_t)(sorted[i] - history->workloads);
    return ranking;
}
