/* Runs a workload's HPA: shows it the pods and the meters at each sync, and does what
 * it decides. */
#include "models/common/alloc.h"
#include "sim/engine/controllers/hpa/account.h"
#include "sim/engine/controllers/hpa/sleep.h"
#include "sim/scenario/autoscaler.h"

#include <stdlib.h>

static Seconds last_event_at(const WorkloadRun *workload, EventKind kind)
{
    const Scenario *scenario = workload->run->scenario;
    for (size_t i = scenario->event_count; i-- > 0;)
        if (scenario->events[i].kind == kind && scenario->events[i].workload == workload->index)
            return scenario->events[i].at;
    return LONG_AGO;
}

static void adopt_autoscaler(HpaController *hpa, const WorkloadRun *workload)
{
    size_t count = workload->autoscaler->hpa->metric_count;
    hpa->autoscaler = workload->autoscaler;
    hpa->meters = ARENA_ARRAY(&workload->run->arena, Meter *, count);
    hpa->readings = ARENA_ARRAY(&workload->run->arena, HpaReading, count);
    hpa->shown_readings = ARENA_ARRAY(&workload->run->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        hpa->meters[i] = &workload->meters[hpa->autoscaler->links[i].model];
        hpa->readings[i].request = hpa->autoscaler->links[i].request;
        hpa->readings[i].window =
            autoscaler_metric(workload->spec, hpa->autoscaler, i)->claimed_window;
    }
}

static void *start(WorkloadRun *workload)
{
    const Scenario *scenario = workload->run->scenario;
    if (!workload->autoscaler->hpa)
        return NULL;
    HpaController *hpa = ARENA_NEW(&workload->run->arena, HpaController);
    adopt_autoscaler(hpa, workload);
    hpa->last_edit_at = last_event_at(workload, EVENT_APPLY);
    hpa->last_scaled_by_hand_at = last_event_at(workload, EVENT_REPLICAS);
    hpa->state = hpa_state_new(hpa->autoscaler->hpa, &scenario->flags, hpa->last_edit_at >= 0);
    /* A run that starts at the zero which the load calls for takes that for the HPA's own doing. */
    hpa->state.scaled_to_zero = workload->replicas == 0 && workload->spec->replicas == NO_COUNT;
    hpa->period = scenario->flags.sync_period;
    hpa->next_sync = scenario->phase;
    sleep_prepare(hpa, workload);
    return hpa;
}

RARE static void follow_edits(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    bool expects_edit = hpa->last_edit_at > now, scaled_to_zero = hpa->state.scaled_to_zero;
    adopt_autoscaler(hpa, workload);
    if (hpa->restarts == workload->restarts) {
        hpa_state_edit(&hpa->state, hpa->autoscaler->hpa, expects_edit);
    } else {
        hpa_state_free(&hpa->state);
        hpa->state =
            hpa_state_new(hpa->autoscaler->hpa, &workload->run->scenario->flags, expects_edit);
        hpa->state.scaled_to_zero = scaled_to_zero;
    }
    hpa->restarts = workload->restarts;
    workload->is_edited = false;
    workload->decision = NULL;
    sleep_prepare(hpa, workload);
}

static void look(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    const Pods *pods = &workload->pods;
    size_t group_count = pods_group_count(pods);
    hpa->groups = alloc_reserve(hpa->groups, group_count, &hpa->group_capacity, sizeof(HpaPods));
    pods_describe(pods, hpa->groups);
    hpa->view = (HpaView){
        .now = now,
        .replicas = workload->replicas,
        .status_replicas = pods->all.size,
        .ready = pods->all.ready,
        .groups = hpa->groups,
        .group_count = group_count,
        .readings = hpa->readings,
        .up_paused = workload_is_paused(workload, true),
        .down_paused = workload_is_paused(workload, false),
    };

    for (size_t i = 0; i < hpa->state.spec->metric_count; i++)
        meter_read(hpa->meters[i], now, workload->replicas, &hpa->readings[i]);
    if (workload->amend_readings)
        workload->amend_readings(workload->amender, workload, now, hpa->readings);
}

RARE HOT static void sync_observed(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    char reason[REASON_SIZE];
    look(hpa, workload, now);
    RUN_NOTIFY(workload->run, deciding, workload->index, &hpa->state, &hpa->view);
    hpa_sync(&hpa->state, &hpa->view, &hpa->decision);
    account_of_sync(hpa, workload, reason);
    workload_autoscale(workload, now, hpa->decision.replicas, reason);
}

RARE HOT static void decide_in_full(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    sleep_end(hpa, now, NO_QUANTITY);
    look(hpa, workload, now);
    hpa_sync(&hpa->state, &hpa->view, &hpa->decision);
}

/* Whether one pod's usage settles the sync: the pods are alike, and as many as the last
 * sync left. */
static bool usage_decides(const HpaController *hpa, const WorkloadRun *workload)
{
    return hpa->sole_meter && hpa->sole_meter->outages == 0 && hpa->decision.desired != NO_COUNT &&
           hpa->decision.replicas == workload->replicas && pods_are_alike(workload);
}

static void decide_by_usage(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    Milli usage = per_pod_sample(hpa->sole_meter, now);
    sleep_end(hpa, now, usage);
    hpa->view.now = now;
    hpa->view.up_paused = workload_is_paused(workload, true);
    hpa->view.down_paused = workload_is_paused(workload, false);
    hpa_sync_again(&hpa->state, &hpa->view, count_for_usage(hpa, usage), &hpa->decision);
}

RARE HOT static void sync_unobserved(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    if (USUALLY(usage_decides(hpa, workload)))
        decide_by_usage(hpa, workload, now);
    else
        decide_in_full(hpa, workload, now);
    workload_autoscale(workload, now, hpa->decision.replicas, "");
    sleep_begin(hpa, workload);
}

static void sync_now(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    hpa->next_sync = now + hpa->period;
    workload->decision = &hpa->decision;
    if (run_is_observed(workload->run))
        sync_observed(hpa, workload, now);
    else
        sync_unobserved(hpa, workload, now);
}

HOT Seconds hpa_controller_step(void *state, WorkloadRun *workload, Seconds now)
{
    HpaController *hpa = state;
    Seconds due = workload->steady_until;
    if (due <= now) {
        if (SELDOM(workload->is_edited))
            follow_edits(hpa, workload, now);
        bool is_time = now >= hpa->next_sync && (now - hpa->next_sync) % hpa->period == 0;
        if (is_time && workload->sampled_at != now)
            sync_now(hpa, workload, now);

        /* After a change, the controller is stepped again in this second. */
        if (workload->is_stale)
            return NEVER;
        due = GREATER(workload->steady_until, now + 1);
    }

    /* The next row of the trace wakes it in any case. */
    return due >= workload->serving.replay.next_row_at
               ? NEVER
               : next_tick(hpa->next_sync, hpa->period, due);
}

static void finish(void *state, WorkloadRun *workload, Seconds end, WorkloadResult *result)
{
    (void)end, (void)result;
    HpaController *hpa = state;
    workload->decision = NULL;
    hpa_state_free(&hpa->state);
    free(hpa->groups);
}

static Count count_for_per_pod(const HpaMetric *metric, const MetricLink *link,
                               const MetricModel *model, double total)
{
    double allowed = (double)metric->target;
    if (metric->target_type == HPA_UTILIZATION)
        allowed *= (double)link->request / 100;
    double room = allowed - (double)model->idle;

    /* Idle usage above the target is met at no count. The HPA will climb, and the run shows it. */
    return room > 0 ? count_ceil(total / room) : 0;
}

static Count count_for_metric(const WorkloadRun *workload, const HpaMetric *metric,
                              const MetricLink *link)
{
    const MetricModel *model = &workload->spec->metrics[link->model];
    double total = (double)nearest_milli(replay_total(&workload->serving.replay, model));
    if (model->kind == METER_SUPPLIED)
        return 0;
    if (model->kind == METER_PER_POD)
        return count_for_per_pod(metric, link, model, total);
    if (model->kind == METER_QUEUE)
        return count_ceil(replay_demand(&workload->serving.replay, &model->demand) /
                          model->drain_per_pod);
    if (model->kind == METER_TOTAL && metric->target_type == HPA_AVERAGE_VALUE)
        return count_ceil(total / (double)metric->target);

    /* A Value target multiplies whatever count it finds, so only the load can suggest one. */
    Count needed = workload->spec->load ? pods_needed(workload->spec, workload->serving.replay.load)
                                        : NO_COUNT;
    return GREATER(needed, total > 0);
}

static Count first_count(const WorkloadRun *workload, Count count)
{
    const HpaSpec *hpa = workload->autoscaler->hpa;
    if (!hpa)
        return count;
    count = hpa->min_replicas;
    for (size_t i = 0; i < hpa->metric_count; i++) {
        Count wanted =
            count_for_metric(workload, &hpa->metrics[i], &workload->autoscaler->links[i]);
        count = GREATER(count, wanted);
    }
    return LESSER(count, hpa->max_replicas);
}

const ControllerType HPA_CONTROLLER = {start, hpa_controller_step, finish, first_count};
