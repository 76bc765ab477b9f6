#include "sim/study/history/history.h"

#include "models/common/alloc.h"
#include "sim/study/history/recorder.h"

#include <stdlib.h>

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
        recorder_keep_only(history, wanted, count);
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
        recorder_drop_tracks(&history->workloads[i]);
    ClusterHistory *cluster = &history->cluster;
    track_free(&cluster->nodes);
    track_free(&cluster->ready_nodes);
    track_free(&cluster->pending);
    for (size_t i = 0; i < cluster->pool_count; i++)
        track_free(&cluster->pools[i]);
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
