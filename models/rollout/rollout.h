/* The controller of a Deployment or of an Argo Rollout: it sizes the ReplicaSets.
 *
 * It reacts to changes and not to a clock. Whenever `replicas` or `paused` is written, a set's pods
 * change, or rollout_next_timer() is reached, call rollout_sync() until it gives ROLLOUT_SETTLED,
 * bringing the pods and their counts into line with the sizes after each call. */
#pragma once

#include "models/rollout/strategy.h"

/* The pods of a ReplicaSet, as the caller counts them. */
typedef struct {
    Count ready;
    Count available;   /* Ready for minReadySeconds */
    Count unscheduled; /* without a node */
    Count terminating; /* deleted, but not gone; in no other count */
} SetStatus;

typedef struct {
    int version; /* of its pod template; a lower one was first deployed earlier */
    Count size;
    SetStatus status;
    Count noted_replicas; /* the replicas and their bound when a Deployment last sized it */
    int64_t noted_most_pods;
    Seconds kept_until; /* a former stable set outlives promotion */
} ReplicaSet;

typedef enum { PHASE_COMPLETE, PHASE_PROGRESSING, PHASE_ABORTED } RolloutPhase;

typedef enum { ABORT_BY_HAND, ABORT_BY_ANALYSIS, ABORT_BY_DEADLINE } AbortCause;

/* How far the steps of a canary have come. */
typedef struct {
    size_t step; /* the step count once they are all done */
    Seconds step_began;
    bool skipped;             /* by a full promotion, or a return to the stable template */
    Seconds background_began; /* NEVER until it does */
    bool background_ended;
    Seconds halted_at;       /* by an inconclusive analysis; else NEVER */
    bool halted_by_step;     /* and not by the background run */
    AbortCause abort_cause;  /* in PHASE_ABORTED */
    Seconds stable_whole_at; /* since when, after an abort, stable is all available; else NEVER */
    Count routed_weight;     /* with traffic routing: what the canary receives */
} CanaryProgress;

/* The counts whose change shows the progress deadline that something is happening. */
typedef struct {
    int64_t updated, outdated, ready, available;
} Headway;

typedef struct {
    Count replicas; /* spec.replicas, which the caller writes */
    bool paused;    /* spec.paused, likewise */

    const Strategy *strategy;
    ReplicaSet *sets; /* oldest first */
    size_t set_count, set_capacity;
    size_t current; /* the set with the present template: the new set, or the canary */
    size_t stable;  /* the set last rolled out in full */
    RolloutPhase phase;
    CanaryProgress canary;

    Headway headway;
    Seconds headway_at; /* NEVER while the deadline does not run */
    bool past_deadline;
} Rollout;

/* The one thing that a sync did. */
typedef enum {
    ROLLOUT_SETTLED,
    ROLLOUT_RESIZED,
    ROLLOUT_TRAFFIC_MOVED,
    ROLLOUT_STEPPED, /* to canary.step */
    ROLLOUT_BACKGROUND_BEGAN,
    ROLLOUT_BACKGROUND_PASSED,
    ROLLOUT_HALTED,
    ROLLOUT_RESUMED,
    ROLLOUT_DEADLINE_PASSED,
    ROLLOUT_ABORTED,
    ROLLOUT_COMPLETED,
} RolloutChange;

typedef enum {
    WAIT_NOTHING, /* no rollout is under way */
    WAIT_NODES,
    WAIT_READINESS,
    WAIT_TERMINATION, /* Recreate, for the old pods to be gone */
    WAIT_PAUSE,       /* a pause step with a duration */
    WAIT_ANALYSIS,
    WAIT_PROMOTION,    /* a pause step without one */
    WAIT_INCONCLUSIVE, /* for a person, after an inconclusive analysis */
    WAIT_RESUME,       /* spec.paused */
    WAIT_KIND_COUNT
} WaitKind;

typedef struct {
    WaitKind kind;
    Count pods;    /* that it waits for, where it waits for pods */
    Seconds until; /* where a timer ends the wait; else NEVER */
} RolloutWait;

/* Starts with version 0 rolled out in full. `strategy` must outlive its use. */
void rollout_init(Rollout *rollout, const Strategy *strategy, Count replicas);
void rollout_free(Rollout *rollout);

/* Changes the pod template, whatever is under way. A version that ran before is a rollback. Sets
 * that are empty and of no further use are dropped, so positions in `sets` change. */
void rollout_deploy(Rollout *rollout, const Strategy *strategy, int version, Seconds now);

/* What a person can do to a canary under way; ROLLOUT_SETTLED when there is none. A promotion ends
 * the present wait or step, and a full one all the steps. */
RolloutChange rollout_promote(Rollout *rollout, bool full, Seconds now);
RolloutChange rollout_abort(Rollout *rollout);

RolloutChange rollout_sync(Rollout *rollout, Seconds now);

/* The rest describe a rollout that has settled. */

/* The first moment after `now` at which a sync may act though nothing else changed; or NEVER. */
Seconds rollout_next_timer(const Rollout *rollout, Seconds now);

RolloutWait rollout_wait(const Rollout *rollout);

/* Whether it waits for pods that it would not need with only `replicas`. */
bool rollout_waits_beyond(const Rollout *rollout, Count replicas);

/* Whether an analysis is running, as a step or in the background. */
bool rollout_is_analysing(const Rollout *rollout);
