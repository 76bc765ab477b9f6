/* One workload during a run: its demand, its pods, and the controllers and meters around them. */
#pragma once

#include "sim/engine/controllers/controller.h"
#include "sim/engine/scorer.h"
#include "sim/engine/world/meter.h"

typedef struct {
    const ControllerType *type;
    void *state;
} Controller;

struct WorkloadRun {
    Run *run;
    const Workload *spec;
    size_t index;
    const Autoscaler *autoscaler; /* as last applied */

    Count replicas; /* spec.replicas; change it with workload_scale */
    Count first_replicas;
    Pods pods;               /* change them with workload_resize_set */
    int pauses[PAUSE_COUNT]; /* in force, by kind */
    bool is_edited;          /* the HPA has yet to take in a new spec, or a restart */
    int restarts;            /* of the HPA controller, so far */

    Serving serving;
    bool has_probes; /* that overload can fail */
    bool is_stale;   /* it has changed, so the load must be shared out and the pods counted again */

    /* The HPA need not look at the workload before this. It sets that from what each part says, and
     * any part that changes brings it forward. */
    Seconds steady_until;
    Seconds sampled_at; /* the last second whose sample and sync are over */

    Meter *meters, *meters_end;                /* as Workload.metrics */
    Controller *controllers, *controllers_end; /* at least one */
    Scorer scorer;

    /* Most workloads have one per-pod meter and an HPA, and nothing else. These are then set, so
     * that a step can call the two by name and the compiler inline them. */
    Meter *lone_meter;
    void *lone_hpa;

    const HpaDecision *decision; /* the HPA's last; null without an HPA, or before its first */
    SyncRow sync;                /* to be written once the second's scheduling is done */
    bool has_sync;

    /* A deploy controller sets these. It sizes the ReplicaSets, so it is also stepped before each
     * second's sample and at each workload_scale. */
    Controller set_owner;
    Count canary;

    /* A controller that stands between the meters and the HPA sets this, as KEDA does. */
    void (*amend_readings)(void *state, WorkloadRun *workload, Seconds now, HpaReading *readings);
    void *amender;
};

/* For the run: pods first, so that a cluster can place them; then meters and controllers. */
void workload_create(WorkloadRun *workload, Run *run, size_t index);
void workload_start(WorkloadRun *workload);

/* Brings the workload to `now` and lets its controllers act, until nothing more changes.
 * Returns when it is next due. */
Seconds workload_step(WorkloadRun *workload, Seconds now);

/* Steps it from `due`, as often as it is due before `until`. Returns when it is next due. */
Seconds workload_run_until(WorkloadRun *workload, Seconds due, Seconds until);

void workload_write_sync(WorkloadRun *workload);
void workload_finish(WorkloadRun *workload, Seconds end, WorkloadResult *result);

/* Says that something a controller, a meter or the scorer looks at has changed. */
static inline void workload_touch(WorkloadRun *workload, Seconds now)
{
    workload->is_stale = true;
    workload->steady_until = now;
    workload->run->dues[workload->index] = workload->run->soonest = now;
}

static inline void workload_manage_sets(WorkloadRun *workload, Seconds now)
{
    workload->set_owner.type->step(workload->set_owner.state, workload, now);
}

/* Sets spec.replicas, as `kubectl scale` does. */
void workload_scale(WorkloadRun *workload, Seconds now, Count replicas);

/* The same for an autoscaler, whose change is scored and announced. Does nothing for no change. */
void workload_autoscale(WorkloadRun *workload, Seconds now, Count replicas, const char *reason);

/* How many of `size` pods the ReplicaSet may have under its quota. It notes the rest as refused. */
Count workload_admit(WorkloadRun *workload, size_t set, Count size);

/* Tells the observers that so many pods are no longer Ready. Does nothing for none. */
void workload_announce_failure(const WorkloadRun *workload, Seconds now, ChangeKind kind,
                               Count pods, const char *cause);

/* Creates or removes pods until the ReplicaSet has `size`, or as many as its quota admits. */
void workload_resize_set(WorkloadRun *workload, Seconds now, size_t set, Count size);

/* Begins or ends a pause of the autoscaler, `during` something or with "". Pauses may overlap. */
void workload_pause(WorkloadRun *workload, Seconds now, Pause pause, bool begins,
                    const char *during);

/* Whether a pause drops a change of the count in that direction. */
static inline bool workload_is_paused(const WorkloadRun *workload, bool upward)
{
    return workload->pauses[PAUSE_BOTH] + (upward ? 0 : workload->pauses[PAUSE_DOWN]) > 0;
}

/* Applies the scenario's events that are due, and returns when the next is. */
Seconds events_apply(Run *run, Seconds now);

/* A row of events.csv about the workload, with no numbers and no reason yet. */
static inline Change workload_change(const WorkloadRun *workload, Seconds now, ChangeKind kind)
{
    return (Change){now, workload->index, workload->spec->name, kind, NO_COUNT, NO_COUNT};
}

/* Tells the observers of such a row, with its reason formatted. */
#define WORKLOAD_ANNOUNCE(workload, now, kind, ...)                                                \
    run_announce((workload)->run, workload_change(workload, now, kind), __VA_ARGS__)

/* Begins the row of a sync at `now`, before the count changes. The autoscaler fills in `desired`,
 * `hold`, `readings` and its decision, which must last the second. Only for an observed run. */
SyncRow *workload_begin_sync(WorkloadRun *workload, Seconds now);
