/* A run's timeline in memory, for charts, reports and stories.
 *
 * Episodes and totals are kept for every workload. Tracks are kept for as many as fit in a fixed
 * budget, and always for one. Since runs repeat exactly, history_record() can fetch any others. */
#pragma once

#include "sim/engine/engine.h"
#include "sim/study/history/episode.h"
#include "sim/study/history/track.h"

typedef enum {
    /* The census, exact to the second. */
    TRACK_LOAD,
    TRACK_NEEDED,
    TRACK_REPLICAS,
    TRACK_PODS,
    TRACK_READY,
    TRACK_UNPLACED,
    TRACK_CANARY,
    TRACK_SHORT, /* pods that are lacking: at least 1 while overloaded, otherwise 0 */

    /* As of each sync. */
    TRACK_DESIRED,
    TRACK_HOLD, /* a Hold */
    TRACK_MIN,
    TRACK_MAX,
    TRACK_COUNT,
} TrackKind;

/* One metric as the autoscaler read it: a share for a utilization, otherwise in whole units. */
typedef struct {
    size_t model; /* in Workload.metrics */
    HpaTarget target_type;
    Track reading, target;
    Track low, high; /* between these the count is left alone */
} MetricHistory;

typedef struct {
    const Workload *spec;
    Episodes episodes[EPISODE_KIND_COUNT]; /* after the warm-up */
    Seconds held[HOLD_COUNT];              /* the same */

    bool has_tracks;
    Track tracks[TRACK_COUNT];
    LIST(MetricHistory) metrics; /* each that any of its autoscalers named */
} WorkloadHistory;

/* As of each scan. Empty without a cluster. */
typedef struct {
    Track nodes, ready_nodes, pending;
    Track *pools; /* as in the plan */
    size_t pool_count;
    Track *types; /* of instance; likewise */
    size_t type_count;
} ClusterHistory;

enum { HISTORY_MOST_POINTS = 3000000, HISTORY_CHANGES_OF_A_KIND = 1000 };

typedef struct Recorder Recorder;

typedef struct {
    const Scenario *scenario;   /* must outlive the history */
    WorkloadHistory *workloads; /* as in the scenario */
    ClusterHistory cluster;

    /* In order of time: the first of each kind of event, but no scale_up or scale_down. */
    LIST(Change) changes;

    Arena arena;
    Recorder *recorder;
} History;

/* An empty history. Run the scenario with its observer, then finish it. */
History *history_new(const Scenario *scenario);
Observer history_observer(History *history);
void history_finish(History *history);

/* Before the run: keeps tracks for these workloads alone, whatever room they take. */
void history_keep_only(History *history, const size_t *wanted, size_t count);

/* All of that in one call, with tracks for exactly the `count` workloads at the indexes `wanted`,
 * or as the budget allows when that is null. The result, if `result` is not null, and any
 * diagnostics go to `ctx`. */
History *history_record(Context *ctx, const Scenario *scenario, const size_t *wanted, size_t count,
                        RunResult *result);

/* Null is allowed. */
void history_free(History *history);

/* The indexes of all workloads, those that matter most first: by pod-seconds short, then waiting
 * for a node, then in excess. */
size_t *history_ranking(Arena *arena, const History *history);
