/* A workload's step, as its stages. */
#include "sim/engine/workload.h"

#include "sim/engine/world/probes.h"

/* In the order in which they act within a second. A workload that KEDA wakes waits for the HPA's
 * next sync, as it would where the two never coincide. */
static const ControllerType *const CONTROLLERS[] = {
    &QUOTA_CONTROLLER, &FOLLOWER_CONTROLLER, &DEPLOY_CONTROLLER, &HPA_CONTROLLER,
    &KEDA_CONTROLLER,  &LEGACY_CONTROLLER,   &ALERT_CONTROLLER,  &LATENCY_CONTROLLER,
};

/* How far back a pod's sample reaches. The HPA doubts one that began before the pod was Ready. */
static Seconds sample_reach(const Workload *spec)
{
    Seconds reach = 0;
    for (size_t i = 0; i < spec->metric_count; i++) {
        const MetricModel *model = &spec->metrics[i];
        Seconds age = model->clock.every + model->clock.delay;
        Seconds window = GREATER(GREATER(model->average_over, model->claimed_window), age > 0);
        if (model->kind == METER_PER_POD)
            reach = GREATER(reach, age + window);
    }
    return reach;
}

static Count first_count(const WorkloadRun *workload)
{
    const Workload *spec = workload->spec;
    if (spec->followed_replicas)
        return count_ceil(spec->followed_replicas[0]);
    if (spec->replicas != NO_COUNT)
        return spec->replicas;
    Count count = 1;
    for (size_t i = 0; i < LENGTH(CONTROLLERS); i++)
        if (CONTROLLERS[i]->first_count)
            count = CONTROLLERS[i]->first_count(workload, count);
    return count;
}

void workload_create(WorkloadRun *workload, Run *run, size_t index)
{
    const Workload *spec = &run->scenario->workloads[index];
    *workload = (WorkloadRun){
        .run = run,
        .spec = spec,
        .index = index,
        .autoscaler = &spec->autoscaler,
        .pods = pods_new(spec, sample_reach(spec), run_is_observed(run)),
        .serving = serving_new(run->scenario, spec, &workload->pods),
        .is_stale = true,
        .has_probes = probes_can_fail(&spec->pod),
        .sampled_at = LONG_AGO,
    };
    workload->replicas = workload->first_replicas = first_count(workload);
    Count admitted = workload_admit(workload, 0, workload->replicas);
    pods_create(&workload->pods, 0, admitted);
    if (!run->scenario->cluster)
        pods_place(&workload->pods, 0, admitted, BEFORE_THE_RUN, 0);
}

void workload_start(WorkloadRun *workload)
{
    Arena *arena = &workload->run->arena;
    serve(&workload->serving, 0);
    workload->meters = ARENA_ARRAY(arena, Meter, workload->spec->metric_count);
    workload->meters_end = workload->meters + workload->spec->metric_count;
    for (size_t i = 0; i < workload->spec->metric_count; i++)
        meter_start(&workload->meters[i], arena, workload->run->scenario, &workload->serving,
                    &workload->spec->metrics[i]);

    workload->scorer =
        scorer_new(workload->run, workload->index, &workload->serving, workload->meters);
    workload->controllers_end = workload->controllers =
        ARENA_ARRAY(arena, Controller, LENGTH(CONTROLLERS));
    for (size_t i = 0; i < LENGTH(CONTROLLERS); i++) {
        Controller controller = {CONTROLLERS[i], CONTROLLERS[i]->start(workload)};
        if (controller.state)
            *workload->controllers_end++ = controller;
    }

    if (workload->spec->metric_count == 1 && workload->meters->type == &PER_POD_METER)
        workload->lone_meter = workload->meters;
    if (workload->controllers + 1 == workload->controllers_end &&
        workload->controllers->type == &HPA_CONTROLLER)
        workload->lone_hpa = workload->controllers->state;
}

static Census take_census(const WorkloadRun *workload)
{
    const PodCounts *pods = &workload->pods.all;
    return (Census){
        .load = workload->serving.replay.load,
        .needed = workload->serving.strain.needed,
        .replicas = workload->replicas,
        .pods = pods->size,
        .ready = pods->ready,
        .pending = pods->pending,
        .unplaced = pods->unplaced,
        .canary = workload->canary,
    };
}

/* True when it has reached a new row. */
static bool follow_demand(WorkloadRun *workload, Seconds now)
{
    TraceReplay *replay = &workload->serving.replay;
    if (now < replay->next_row_at)
        return false;
    replay_seek(replay, replay->row + 1);
    return true;
}

static void age_pods(WorkloadRun *workload, Seconds now)
{
    Pods *pods = &workload->pods;
    PodsChange change = SELDOM(now >= pods->advance_at) ? pods_advance(pods, now) : PODS_UNCHANGED;
    if (change == PODS_BEGAN_TO_RUN) {
        scorer_set_pending(&workload->scorer, now, pods->all.pending);
    } else if (change == PODS_CHANGED) {
        workload->is_stale = true;
        workload->steady_until = now;
    }
    if (SELDOM(workload->set_owner.state))
        workload_manage_sets(workload, now);
}

RARE static void run_probes(WorkloadRun *workload, Seconds now)
{
    ProbeFailures failed = probes_run(&workload->serving);
    workload_announce_failure(workload, now, CHANGE_PODS_UNREADY, failed.unready, "under overload");
    workload_announce_failure(workload, now, CHANGE_PODS_CRASHED, failed.crashed, "under overload");
    if (failed.unready + failed.crashed == 0)
        return;
    workload->is_stale = true;
    workload->steady_until = now;
    serve(&workload->serving, now);
    probes_run(&workload->serving);
}

static void share_load(WorkloadRun *workload, Seconds now)
{
    serve(&workload->serving, now);
    if (SELDOM(workload->has_probes))
        run_probes(workload, now);
}

static void await_reading(WorkloadRun *workload, Seconds shows_at)
{
    if (SELDOM(shows_at != NEVER))
        workload->steady_until = LESSER(workload->steady_until, shows_at);
}

RARE static void note_each_meter(WorkloadRun *workload, Seconds now, bool after_sampling)
{
    for (Meter *meter = workload->meters; meter < workload->meters_end; meter++)
        await_reading(workload, meter->type->note(meter, now, after_sampling));
}

static void sample(WorkloadRun *workload, Seconds now)
{
    bool after_sampling = workload->sampled_at == now;
    if (USUALLY(workload->lone_meter))
        await_reading(workload, per_pod_note(workload->lone_meter, now, after_sampling));
    else
        note_each_meter(workload, now, after_sampling);
}

static void take_stock(WorkloadRun *workload)
{
    if (workload->is_stale) {
        scorer_set_census(&workload->scorer, take_census(workload),
                          workload->autoscaler->max_replicas);
        workload->is_stale = false;
    }
    scorer_note_usage(&workload->scorer);
}

RARE static Seconds step_each_controller(WorkloadRun *workload, Seconds now)
{
    Seconds due = NEVER;
    for (const Controller *each = workload->controllers; each < workload->controllers_end; each++) {
        Seconds next = each->type->step(each->state, workload, now);
        due = LESSER(due, next);
    }
    return due;
}

/* Returns when a controller is next due. */
static Seconds decide(WorkloadRun *workload, Seconds now)
{
    Seconds due = USUALLY(workload->lone_hpa)
                      ? hpa_controller_step(workload->lone_hpa, workload, now)
                      : step_each_controller(workload, now);
    workload->sampled_at = now;
    return due;
}

static void serve_anew(WorkloadRun *workload, Seconds now)
{
    scorer_advance(&workload->scorer, now);
    share_load(workload, now);
    sample(workload, now);
    take_stock(workload);
}

static Seconds step(WorkloadRun *workload, Seconds now)
{
    bool has_new_demand = follow_demand(workload, now);
    age_pods(workload, now);
    if (has_new_demand || workload->is_stale)
        serve_anew(workload, now);

    /* What a controller changes is served, and shown to all of them, within the same second. */
    Seconds due = decide(workload, now);
    while (workload->is_stale) {
        serve_anew(workload, now);
        due = decide(workload, now);
    }
    due = LESSER(due, workload->serving.replay.next_row_at);
    return LESSER(due, workload->pods.due);
}

HOT Seconds workload_run_until(WorkloadRun *workload, Seconds due, Seconds until)
{
    while (due < until)
        due = step(workload, due);
    return due;
}

Seconds workload_step(WorkloadRun *workload, Seconds now)
{
    /* A workload can be stepped again after scheduling. If it skipped this second's sync as steady,
     * the sync is over all the same, and must not run now on the newly placed pods. */
    workload->sampled_at = GREATER(workload->sampled_at, workload->run->sampled_at);
    return workload_run_until(workload, now, now + 1);
}

HOT void workload_write_sync(WorkloadRun *workload)
{
    SyncRow *row = &workload->sync;
    Count ready = row->census.ready;
    row->census = take_census(workload);
    row->census.ready = ready;
    row->utilization = strain_of(&workload->serving, row->census.load, ready).utilization;
    if (row->census.unplaced > 0 && row->hold != HOLD_MAX)
        row->hold = HOLD_NO_NODE;
    if (workload->pods.all.refused > 0)
        row->hold = HOLD_QUOTA;
    RUN_NOTIFY(workload->run, sync, row);
    workload->has_sync = false;
}

WorkloadView run_workload(const Run *run, size_t index)
{
    const WorkloadRun *workload = &run->workloads[index];
    WorkloadView view = {run, index, workload->spec, workload->autoscaler, take_census(workload)};
    for (const Controller *each = workload->controllers; each < workload->controllers_end; each++)
        if (each->type->describe)
            each->type->describe(each->state, &view);
    return view;
}

void workload_finish(WorkloadRun *workload, Seconds end, WorkloadResult *result)
{
    result->first_replicas = workload->first_replicas;
    scorer_advance(&workload->scorer, end);
    scorer_finish(&workload->scorer, &result->scores);
    for (const Controller *each = workload->controllers; each < workload->controllers_end; each++)
        if (each->type->finish)
            each->type->finish(each->state, workload, end, result);
    for (Meter *meter = workload->meters; meter < workload->meters_end; meter++)
        meter->type->finish(meter, end, &result->scores);
    pods_free(&workload->pods);
}
