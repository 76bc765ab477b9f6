/* What controllers and events do to a workload. */
#include "sim/engine/controllers/nodes/nodes.h"
#include "sim/engine/workload.h"

/* How many more pods the workload's quota has room for. */
RARE static int64_t quota_room(const WorkloadRun *workload)
{
    const Scenario *scenario = workload->run->scenario;
    const Quota *own = workload->spec->quota;
    double room = INT32_MAX;
    for (QuotaKind kind = 0; kind < QUOTA_KIND_COUNT; kind++) {
        if (own->hard[kind] == NO_QUANTITY || own->per_pod[kind] == 0)
            continue;
        double left = (double)own->hard[kind];
        for (size_t i = 0; i < scenario->workload_count; i++) {
            const Quota *other = scenario->workloads[i].quota;
            if (other && other->namespace == own->namespace)
                left -= (double)other->per_pod[kind] * workload->run->workloads[i].pods.all.size;
        }
        room = fmin(room, left / (double)own->per_pod[kind]);
    }
    return (int64_t)fmax(room, 0);
}

Count workload_admit(WorkloadRun *workload, size_t set, Count size)
{
    if (USUALLY(!workload->spec->quota))
        return size;
    PodCounts *counts = &workload->pods.sets[set];
    int64_t most = counts->size + (size > counts->size ? quota_room(workload) : 0);
    Count refused = (Count)GREATER(size - most, 0);
    workload->pods.all.refused += refused - counts->refused;
    workload->is_stale |= refused != counts->refused;
    counts->refused = refused;
    return size - refused;
}

void workload_announce_failure(const WorkloadRun *workload, Seconds now, ChangeKind kind,
                               Count pods, const char *cause)
{
    if (pods > 0)
        WORKLOAD_ANNOUNCE(workload, now, kind, "%d pod%s %s %s", pods, pods == 1 ? "" : "s",
                          kind == CHANGE_PODS_CRASHED ? "crashed" : "lost readiness", cause);
}

/* True when it added or removed any pod. */
static bool resize_set(WorkloadRun *workload, Seconds now, size_t set, Count size)
{
    Pods *pods = &workload->pods;
    Count change = workload_admit(workload, set, size) - pods->sets[set].size;
    if (change == 0)
        return false;
    if (SELDOM(workload->run->nodes)) {
        nodes_resize_set(workload->run->nodes, workload, set, change, now);
    } else if (change > 0) {
        pods_create(pods, set, change);
        pods_place(pods, set, change, now, now);
    } else {
        pods_remove_newest(pods, set, -change);
    }
    return true;
}

void workload_resize_set(WorkloadRun *workload, Seconds now, size_t set, Count size)
{
    if (resize_set(workload, now, set, size))
        workload_touch(workload, now);
}

void workload_scale(WorkloadRun *workload, Seconds now, Count replicas)
{
    workload->replicas = replicas;
    workload_touch(workload, now);
    if (SELDOM(workload->set_owner.state))
        workload_manage_sets(workload, now);
    else
        resize_set(workload, now, 0, replicas);
}

RARE static void announce_count(const WorkloadRun *workload, Seconds now, ChangeKind kind, Count to,
                                const char *reason)
{
    Change change = {now, workload->index, workload->spec->name, kind, workload->replicas,
                     to,  reason};
    RUN_NOTIFY(workload->run, change, &change);
}

void workload_autoscale(WorkloadRun *workload, Seconds now, Count replicas, const char *reason)
{
    Count from = workload->replicas;
    if (replicas == from)
        return;
    scorer_count_change(&workload->scorer, now, from, replicas);
    if (SELDOM(run_is_observed(workload->run)))
        announce_count(workload, now, replicas > from ? CHANGE_SCALE_UP : CHANGE_SCALE_DOWN,
                       replicas, reason);
    workload_scale(workload, now, replicas);
}

void workload_pause(WorkloadRun *workload, Seconds now, Pause pause, bool begins,
                    const char *during)
{
    workload->pauses[pause] += begins ? 1 : -1;
    WORKLOAD_ANNOUNCE(workload, now, begins ? CHANGE_PAUSE_BEGINS : CHANGE_PAUSE_ENDS,
                      "hypothetical: the autoscaler may not scale%s%s%s",
                      pause == PAUSE_DOWN ? " down" : "", *during ? " during the " : "", during);
    workload_touch(workload, now);
}

SyncRow *workload_begin_sync(WorkloadRun *workload, Seconds now)
{
    workload->has_sync = true;
    workload->sync = (SyncRow){
        .workload = workload->index,
        .at = now,
        .census.ready = workload->pods.all.ready,
        .desired = NO_COUNT,
        .autoscaler = workload->autoscaler,
    };
    return &workload->sync;
}

static void fail_pods(WorkloadRun *workload, const Event *event)
{
    Pods *pods = &workload->pods;
    bool crashes = event->kind == EVENT_CRASH;
    pods_advance(pods, event->at);
    Count count = event->replicas;
    if (count == NO_COUNT)
        count = (Count)fmax(1, round(event->share * pods->all.ready));
    count = LESSER(count, pods->all.ready);
    pods_fail(pods, count, (Failure){event->at, event->until, crashes});
    workload_announce_failure(workload, event->at,
                              crashes ? CHANGE_PODS_CRASHED : CHANGE_PODS_UNREADY, count,
                              "by an event");
}

static void apply(WorkloadRun *workload, const Event *event)
{
    Seconds now = event->at;
    bool begins = event->kind == EVENT_OUTAGE_BEGINS || event->kind == EVENT_PAUSE_BEGINS;
    switch (event->kind) {
    case EVENT_REPLICAS:
        announce_count(workload, now, CHANGE_SET_REPLICAS, event->replicas,
                       event->cause ? event->cause : "scaled by hand");
        workload_scale(workload, now, event->replicas);
        break;
    case EVENT_APPLY:
        workload->autoscaler = event->autoscaler;
        workload->is_edited = true;
        WORKLOAD_ANNOUNCE(workload, now, CHANGE_APPLY, "the HPA has a new spec");
        break;
    case EVENT_RESTART:
        workload->restarts++;
        workload->is_edited = true;
        WORKLOAD_ANNOUNCE(workload, now, CHANGE_RESTART, "the HPA controller forgot its history");
        break;
    case EVENT_UNREADY:
    case EVENT_CRASH:
        fail_pods(workload, event);
        break;
    case EVENT_RECOVERY:
        WORKLOAD_ANNOUNCE(workload, now, CHANGE_PODS_RECOVER, "the failure is over");
        break;
    case EVENT_OUTAGE_BEGINS:
    case EVENT_OUTAGE_ENDS:
        workload->meters[event->metric].outages += begins ? 1 : -1;
        WORKLOAD_ANNOUNCE(workload, now, begins ? CHANGE_OUTAGE_BEGINS : CHANGE_OUTAGE_ENDS, "%s",
                          workload->spec->metrics[event->metric].name);
        break;
    case EVENT_PAUSE_BEGINS:
    case EVENT_PAUSE_ENDS:
        workload_pause(workload, now, event->pause, begins, "");
        break;
    }
    workload_touch(workload, now);
}

Seconds events_apply(Run *run, Seconds now)
{
    const Scenario *scenario = run->scenario;
    for (; run->next_event < scenario->event_count; run->next_event++) {
        const Event *event = &scenario->events[run->next_event];
        if (event->at > now)
            return event->at;
        apply(&run->workloads[event->workload], event);
    }
    return NEVER;
}
