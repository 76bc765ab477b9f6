/* A workload's scores, integrated over every second: a spike between two syncs counts. */
#pragma once

#include "sim/engine/run.h"
#include "sim/engine/world/meter.h"

typedef struct {
    double value;
    Seconds seconds;
} TailEntry;

/* The highest values seen, in no order. They give the exact 99th percentile in
 * memory for a few hundredths of the time. */
typedef struct {
    TailEntry *entries; /* release with free() */
    size_t count, capacity;
    Seconds kept, wanted;
    double floor; /* no value up to this can be among them */
} Tail;

typedef struct {
    const Run *run;
    const Workload *spec;
    const Serving *serving;
    Seconds warmup;
    bool is_observed;
    const Meter *cpu;   /* null where it, or the pods' request, is unknown */
    double cpu_request; /* of one pod, in thousandths */

    /* What is in force. The load and the strain are those of `serving`. */
    Span span; /* its census but for `load` and `needed`, which change far more often */
    Count max_replicas;
    double requested_cpu; /* by all pods, in thousandths of a core */
    double used_cpu;      /* of that */

    /* The load is scored up to the first, and the pods up to the second. */
    Seconds load_scored_until, pods_scored_until;

    Seconds at_max, overloaded, oversupplied, overload, longest_overload;
    Seconds without_utilization;
    int64_t pod_seconds, replica_seconds, short_seconds, spare_seconds;
    double demand, unserved, used_cpu_seconds, peak_utilization;
    Count peak_replicas;
    int64_t ups, downs, reversals;
    int last_direction;
    Tail utilizations;
} Scorer;

/* `meters` are the workload's, one for each of its metrics. */
Scorer scorer_new(const Run *run, size_t workload, const Serving *serving, const Meter *meters);

/* Scores the span up to `now`, hands it to the observers, and begins the next. Call it before the
 * load is shared out anew. */
void scorer_advance(Scorer *scorer, Seconds now);

/* Call these once it has been, and the meters have noted it: the first where the pods or their
 * bound may have changed, and the second always. */
void scorer_set_census(Scorer *scorer, Census census, Count max_replicas);
void scorer_note_usage(Scorer *scorer);

/* Begins a span that differs only in its pending pods, on which no score depends. */
void scorer_set_pending(Scorer *scorer, Seconds now, Count pending);

/* Counts a change that an autoscaler made. */
void scorer_count_change(Scorer *scorer, Seconds now, Count from, Count to);

/* The scores up to the last advance, but for the percentile. */
void scorer_read(Scorer *scorer, Scores *scores);

/* All of them. Releases the scorer. */
void scorer_finish(Scorer *scorer, Scores *scores);
