#include "sim/engine/controllers/deploy/tally.h"

#include "sim/engine/workload.h"

#include <math.h>

const char *const DEPLOY_RESULT_NAMES[] = {"completed", "aborted", "superseded", "unfinished",
                                           "stuck"};

/* The HPA's standing recommendation; NO_COUNT when it has none. */
static Count recommendation(const WorkloadRun *workload)
{
    return workload->decision ? workload->decision->desired : NO_COUNT;
}

static void book_side(SideRecord *side, Strain strain, Seconds seconds)
{
    side->overloaded += strain.spare < 0 ? seconds : 0;
    side->peak_utilization = fmax(side->peak_utilization, strain.utilization);
}

static void book_stretch(Tally *tally, const WorkloadRun *workload, Seconds now)
{
    const Stretch *stretch = &tally->stretch;
    DeployRecord *record = tally_latest(tally);
    Seconds seconds = now - stretch->since;
    Seconds scored = run_scored(workload->run, stretch->since, now);
    tally->scored += scored;
    if (stretch->wait == WAIT_NODES) {
        record->node_wait += seconds;
        tally->scored_node_wait += scored;
    } else if (stretch->wait == WAIT_READINESS || stretch->wait == WAIT_TERMINATION) {
        record->readiness_wait += seconds;
        tally->scored_readiness_wait += scored;
    }
    record->added_pod_wait += stretch->waits_for_added_pods ? seconds : 0;
    record->paused += stretch->autoscaler_paused ? seconds : 0;
    record->overloaded += stretch->stable.spare < 0 || stretch->canary.spare < 0 ? seconds : 0;
    book_side(&record->stable, stretch->stable, seconds);
    book_side(&record->canary, stretch->canary, seconds);

    if (recommendation(workload) == NO_COUNT)
        return;
    Count shortfall = recommendation(workload) - workload->decision->replicas;
    record->shortfall = GREATER(record->shortfall, shortfall);
    if (scored > 0)
        tally->scored_shortfall = GREATER(tally->scored_shortfall, shortfall);
}

void tally_advance(Tally *tally, const WorkloadRun *workload, Seconds now)
{
    Seconds seconds = now - tally->stretch.since;
    if (tally->under_way && seconds > 0)
        book_stretch(tally, workload, now);
    if (tally->catch_up.to > 0)
        tally_latest(tally)->catch_up += seconds;
    tally->stretch.since = now;

    int64_t scales = workload->scorer.ups + workload->scorer.downs;
    if (tally->stretch.analysing) {
        tally_latest(tally)->scales_during_analysis += scales - tally->scales;
        tally->scored_scales += scales - tally->scales;
    }
    tally->scales = scales;
}

/* Without traffic routing, all the pods are one side. */
static void observe_sides(Stretch *stretch, const WorkloadRun *workload, const Rollout *rollout)
{
    const Canary *canary = &rollout->strategy->canary;
    double share = (double)rollout->canary.routed_weight / canary->max_weight;
    Count stable_ready = canary->routing.enabled ? rollout->sets[rollout->stable].status.ready
                                                 : workload->pods.all.ready;
    double routed = workload->serving.replay.load * share;
    stretch->stable =
        strain_of(&workload->serving, workload->serving.replay.load - routed, stable_ready);
    stretch->canary =
        strain_of(&workload->serving, routed, rollout->sets[rollout->current].status.ready);
}

/* A scale-up soon after a pause is taken to make up for it. That lasts from the end of the pause
 * until the pods that the HPA then wanted are Ready, or it no longer wants them. */
static void observe_catch_up(Tally *tally, const WorkloadRun *workload, bool released)
{
    CatchUp *catch_up = &tally->catch_up;
    Seconds now = tally->stretch.since;
    Count wanted = LESSER(recommendation(workload), workload->autoscaler->max_replicas);
    wanted = GREATER(wanted, workload->replicas);
    if (released) {
        Seconds soon = GREATER(workload->run->scenario->flags.sync_period, MINUTE);
        *catch_up = (CatchUp){now, now + soon, workload->replicas};
    } else if (now < catch_up->expected_until && workload->replicas > catch_up->from) {
        DeployRecord *record = tally_latest(tally);
        record->catch_up_pods = GREATER(record->catch_up_pods, wanted - catch_up->from);
        record->catch_up += now - catch_up->released_at;
        *catch_up = (CatchUp){.to = wanted};
    }
    const PodCounts *pods = &workload->pods.all;
    Count starting = pods->size - pods->ready;
    if (workload->replicas - starting >= LESSER(catch_up->to, wanted))
        catch_up->to = 0;
}

void tally_observe(Tally *tally, const WorkloadRun *workload, const Rollout *rollout,
                   bool autoscaler_paused)
{
    Stretch *stretch = &tally->stretch;
    observe_catch_up(tally, workload, stretch->autoscaler_paused && !autoscaler_paused);
    stretch->autoscaler_paused = autoscaler_paused;
    stretch->analysing = rollout_is_analysing(rollout);
    if (!tally->under_way)
        return;

    DeployRecord *record = tally_latest(tally);
    record->peak_pods = GREATER(record->peak_pods, workload->pods.all.size);
    stretch->wait = rollout_wait(rollout).kind;
    stretch->waits_for_added_pods = rollout_waits_beyond(rollout, record->first_replicas);
    observe_sides(stretch, workload, rollout);
}

void tally_begin(Tally *tally, const WorkloadRun *workload, const DeployAction *action)
{
    DeployRecord record = {.action = action,
                           .first_replicas = workload->replicas,
                           .peak_pods = workload->pods.all.size,
                           .stable.peak_utilization = NAN,
                           .canary.peak_utilization = NAN};
    LIST_ADD(&workload->run->ctx->arena, tally->records, record);
    tally->under_way = true;
    tally->catch_up = (CatchUp){0};
    tally->nodes_ordered = workload->run->nodes_ordered;
}

void tally_end(Tally *tally, const WorkloadRun *workload, DeployResult result, const char *cause)
{
    const Run *run = workload->run;
    DeployRecord *record = tally_latest(tally);
    record->ended = tally->stretch.since;
    record->result = result;
    record->cause = cause ? arena_printf(&run->ctx->arena, "%s", cause) : NULL;
    record->last_replicas = workload->replicas;
    record->nodes_added = run->nodes ? run->nodes_ordered - tally->nodes_ordered : NO_COUNT;
    tally->under_way = false;
}

void tally_finish(const Tally *tally, const WorkloadRun *workload, WorkloadResult *result)
{
    double *of = result->scores.of;
    of[SCORE_ROLLOUT_SECONDS] = (double)tally->scored;
    of[SCORE_ROLLOUT_WAIT_SECONDS] =
        (double)(tally->scored_node_wait + tally->scored_readiness_wait);
    of[SCORE_ROLLOUT_NODE_WAIT_SECONDS] = (double)tally->scored_node_wait;
    of[SCORE_ROLLOUT_READINESS_WAIT_SECONDS] = (double)tally->scored_readiness_wait;
    of[SCORE_SCALES_DURING_ANALYSIS] = (double)tally->scored_scales;
    of[SCORE_ROLLOUT_SHORTFALL] = workload->autoscaler->hpa ? (double)tally->scored_shortfall : NAN;

    DeployOutcome *outcome = ARENA_NEW(&workload->run->ctx->arena, DeployOutcome);
    *outcome = (DeployOutcome){tally->records.items, tally->records.count};
    result->deploys = outcome;
}
