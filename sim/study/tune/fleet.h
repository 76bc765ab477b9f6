/* Many workloads, each tuned alone, and one machine's share of them. */
#pragma once

#include "sim/study/tune/tuning.h"

/* The workloads take turns. Shard 0 is shard `count`, so shards may be numbered from 0 or
 * from 1. */
typedef struct {
    size_t index, count;
} Shard;

typedef struct {
    const char *name;
    Inputs inputs;
    TuneRequest request; /* without what names other workloads */
    Tuning tuning;
    bool is_done;
    Context ctx; /* holds what its search found, so that members can be tuned side by side */
} Member;

typedef struct {
    Member **members; /* after fleet_run: by falling saving, then by name */
    size_t count;
    size_t planned; /* more than `count` after an interruption */
    Score ranked_by;
    bool interrupted;
} Fleet;

/* Plans the tuning of each of the shard's workloads that has an autoscaler. */
bool fleet_plan(Context *ctx, const Inputs *inputs, const Scenario *scenario,
                const TuneRequest *request, Shard shard, Fleet *fleet);

/* A member's result does not depend on the others, nor on the shard. */
bool fleet_run(Context *ctx, Executor *executor, Fleet *fleet);

void fleet_free(Fleet *fleet);
