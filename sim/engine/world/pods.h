/* A workload's pods and their phases. Pods that got a node together are one cohort, and those past
 * every start-up effect are one number, so the cost does not grow with the replicas. */
#pragma once

#include "models/common/pod_phase.h"
#include "models/hpa/view.h"
#include "sim/engine/world/sampler.h"

/* Stands for the start time of pods that have no node. */
#define UNPLACED NEVER

/* The start time of the pods that are there when the run begins. */
#define BEFORE_THE_RUN LONG_AGO

/* The pods of one ReplicaSet, or of all. Each count includes the next of its line. */
typedef struct {
    Count size;
    Count pending, unplaced;
    Count ready, available, settled;
    Count refused; /* wanted beyond `size`, but kept out by a quota */
} PodCounts;

/* What each pod of a group carries. */
typedef struct {
    double load;           /* where load is sticky */
    Seconds overrun_since; /* when it became too much for its probes; NEVER while it is not */
} PodLoad;

/* Pods that are alike, and differ from the settled ones. */
typedef struct {
    Count count;
    PodPhase phase; /* at most POD_AVAILABLE */
    size_t set;
    Seconds started, first_started; /* when they got a node; the two differ after a merge */
    Seconds runs_at, ready_at;      /* a crash puts off both, and a failed probe the second */
    Seconds failed_at;              /* when they last lost readiness; NEVER if they have not */
    Seconds due;                    /* when their phase or their usage next changes */
    int crashes;
    PodLoad carried;
    Signal *usage; /* by metric; null while they use what the settled pods do once Ready */
} Cohort;

typedef struct {
    const Workload *spec;
    PodAges ages;
    PodCounts all;
    PodCounts *sets; /* set 0 is there from the start */
    size_t set_count;
    PodLoad carried; /* by the settled pods */
    Cohort *cohorts; /* oldest first */
    size_t cohort_count, cohort_capacity;
    Seconds review_at;        /* when load must be shared out again although nothing else changed */
    Seconds due;              /* when pods_advance next has work */
    Seconds advance_at;       /* the same, or sooner for work that can wait for the next step */
    bool start_shows;         /* pods that begin to run change some metric before they are Ready */
    bool are_watched;         /* an observer is told when they begin to run */
    bool have_own_usage;      /* some cohort has had signals of its own */
    int64_t stopped, crashed; /* Ready pods that were removed, and that crashed, so far */
} Pods;

/* Whether they have been Ready since their container last started, though they may not be now. */
static inline bool cohort_was_ready(const Cohort *cohort)
{
    return cohort->failed_at != NEVER && cohort->runs_at < cohort->failed_at;
}

/* A pod settles once it has been Ready and warm for `memory`: as far back as any sample reaches. */
Pods pods_new(const Workload *spec, Seconds memory, bool are_watched);
void pods_free(Pods *pods);

/* Adds an empty ReplicaSet and returns its index. */
size_t pods_add_set(Pods *pods);

/* Creates pods without a node. */
void pods_create(Pods *pods, size_t set, Count count);

/* Gives pods their node as of `started`, which is `now` or BEFORE_THE_RUN. */
void pods_place(Pods *pods, size_t set, Count count, Seconds started, Seconds now);

/* Removes pods that started at `started`, or UNPLACED ones. */
void pods_remove(Pods *pods, size_t set, Count count, Seconds started);

/* Removes pods as a ReplicaSet does: those that are not Ready first, and then the newest. */
void pods_remove_newest(Pods *pods, size_t set, Count count);

/* How pods fail: they are not Ready from `at`, and until `until`. Crashed ones then start anew. */
typedef struct {
    Seconds at, until;
    bool crashes;
} Failure;

/* Fails that many of the Ready pods, the oldest first. */
void pods_fail(Pods *pods, Count count, Failure failure);
void pods_fail_cohort(Pods *pods, Cohort *cohort, Failure failure);

typedef enum {
    PODS_UNCHANGED,
    PODS_BEGAN_TO_RUN, /* and nothing follows from that but fewer pending pods */
    PODS_CHANGED,      /* the load must be shared out again */
} PodsChange;

/* Moves each cohort to its phase at `now`. */
PodsChange pods_advance(Pods *pods, Seconds now);

static inline void pods_due_by(Pods *pods, Seconds moment)
{
    pods->due = LESSER(pods->due, moment);
    pods->advance_at = LESSER(pods->advance_at, moment);
}

/* Asks for PODS_CHANGED at `moment`, in place of any earlier request. */
static inline void pods_review_at(Pods *pods, Seconds moment)
{
    pods->review_at = moment;
    pods_due_by(pods, moment);
}

/* Whether some pods are settled, and all others have yet to be Ready for the first time. */
static inline bool pods_are_settled_or_starting(const Pods *pods)
{
    for (size_t i = 0; i < pods->cohort_count; i++)
        if (pods->cohorts[i].failed_at != NEVER)
            return false;
    return pods->all.settled > 0 && pods->all.ready == pods->all.settled;
}

/* The pods as an HPA sees them: the settled ones, each cohort, then any without a node. */
static inline size_t pods_group_count(const Pods *pods)
{
    return 1 + pods->cohort_count + (pods->all.unplaced > 0);
}
void pods_describe(const Pods *pods, HpaPods *groups);
