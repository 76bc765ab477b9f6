#include "sim/output/chart/marks.h"

#include "sim/base/text.h"

typedef enum { WITH_NOTHING, WITH_COUNT, WITH_REASON, WITH_SUBJECT } Detail;

/* What someone did, or a step that a deploy took. Routine scaling shows in the panels. */
static const struct {
    const char *event, *label;
    Detail detail;
} MARKED[] = {
    {"set_replicas", "scaled by hand to ", WITH_COUNT},
    {"apply", "new HPA spec"},
    {"restart", "controller restarts"},
    {"outage_begins", "outage of ", WITH_REASON},
    {"outage_ends", "outage ends"},
    {"pause_begins", "HPA paused (hypothetical)"},
    {"pause_ends", "pause ends"},
    {"alert_fires", "alert fires"},
    {"deploy", "deploy"},
    {"rollout_step", "", WITH_REASON},
    {"rollout_paused", "rollout paused"},
    {"rollout_resumed", "rollout resumed"},
    {"rollout_deadline", "progress deadline"},
    {"rollout_aborted", "aborted"},
    {"rollout_completed", "deployed"},
    {"pool_added", "new pool ", WITH_SUBJECT},
    {"pool_changed", "change to pool ", WITH_SUBJECT},
    {"pool_resized", "resize of pool ", WITH_SUBJECT},
    {"pool_backed_off", "backoff of pool ", WITH_SUBJECT},
    {"nodes_lost", "nodes lost in ", WITH_SUBJECT},
};

/* Null for a change that is not marked. */
static const char *label_of(Arena *arena, const Change *change)
{
    for (size_t i = 0; i < LENGTH(MARKED); i++) {
        if (!text_equal(MARKED[i].event, change->event))
            continue;
        if (MARKED[i].detail == WITH_NOTHING)
            return MARKED[i].label;
        if (MARKED[i].detail == WITH_COUNT)
            return arena_printf(arena, "%s%d", MARKED[i].label, change->to);
        return arena_printf(arena, "%s%s", MARKED[i].label,
                            MARKED[i].detail == WITH_REASON ? change->reason : change->subject);
    }
    return NULL;
}

void marks_add(Draft *draft, const History *history, size_t workload)
{
    for (size_t i = 0; i < history->changes.count; i++) {
        const Change *change = &history->changes.items[i];
        if (change->workload != workload && change->workload != NO_WORKLOAD)
            continue;
        const char *label = label_of(&draft->arena, change);
        if (label)
            LIST_ADD(&draft->arena, draft->marks, (PlotMark){(double)change->at, label});
    }
}
