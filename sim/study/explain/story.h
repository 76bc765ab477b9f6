/* A whole run told workload by workload: its episodes, and where its excess pod-hours went. */
#pragma once

#include "sim/study/explain/excess.h"

typedef struct {
    const char *kind;   /* "overload", "no_node", "excess", or an event's name */
    const char *reason; /* what held the count, in snake_case; null for an event */
    Seconds from, until;
    Seconds look_at; /* the moment to explain */
    int64_t pod_seconds;
    size_t rank; /* among its kind, from 0 for the worst or the first */
    const char *text;
} Incident;

typedef struct {
    const char *name;
    const char *summary;
    double pod_hours;
    bool knows_need;          /* otherwise the excess is counted from what the metrics call for */
    LIST(Incident) incidents; /* by time: the ten worst of each kind, and the first events */
    size_t episodes;          /* of all kinds, told or not */
    Excess excess;
} WorkloadStory;

typedef struct {
    LIST(WorkloadStory) workloads; /* those that matter most first */
} Story;

/* `about` names the one workload to keep; it may be null. */
bool explain_run(Context *ctx, const Scenario *scenario, const char *about, Story *story);
