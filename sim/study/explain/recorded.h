/* A post-mortem: what the real cluster did, where the trace holds its replicas, and where the
 * simulation parts from that. */
#pragma once

#include "sim/study/explain/story.h"
#include "sim/study/explain/topic.h"
#include "sim/study/history/history.h"

/* Whether the trace says what ran, and that is not simply what the simulation follows. */
static inline bool is_recorded(const Workload *workload)
{
    return workload->observed_replicas && !workload->followed_replicas;
}

/* Warns of columns that look like counts of pods, where a post-mortem would pass over them. */
void warn_of_unread_counts(Context *ctx, const Scenario *scenario);

/* Adds what really ran to an explanation, for each recorded workload that it tells of in detail or
 * that lacked Ready pods then. `about` keeps one workload; it may be null. */
void explain_recording(Context *ctx, const Scenario *scenario, const char *about,
                       Explanation *explanation);

/* Adds the recording's episodes, and puts a sentence or two on them before the summary. The
 * workload is recorded, and has its tracks. */
void story_add_recording(Arena *arena, const Scenario *scenario, const WorkloadHistory *workload,
                         WorkloadStory *own);
