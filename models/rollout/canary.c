#include "models/rollout/canary.h"

#include "models/rollout/canary_size.h"
#include "models/rollout/sets.h"

static bool is_under_way(const Rollout *rollout)
{
    return rollout->strategy->kind == STRATEGY_CANARY && rollout->phase == PHASE_PROGRESSING;
}

static bool is_halted(const Rollout *rollout)
{
    return rollout->canary.halted_at != NEVER;
}

static Seconds after(Seconds moment, Seconds duration)
{
    return LESSER(moment + duration, NEVER);
}

const CanaryStep *canary_step(const Rollout *rollout)
{
    const Canary *canary = &rollout->strategy->canary;
    if (!is_under_way(rollout) || rollout->canary.step >= canary->step_count)
        return NULL;
    return &canary->steps[rollout->canary.step];
}

static void skip_steps(Rollout *rollout)
{
    rollout->canary.step = rollout->strategy->canary.step_count;
    rollout->canary.skipped = true;
    rollout->canary.background_ended = true;
    rollout->canary.halted_at = NEVER;
}

void canary_begin(Rollout *rollout, Seconds now)
{
    rollout->canary = (CanaryProgress){.step_began = now,
                                       .background_began = NEVER,
                                       .halted_at = NEVER,
                                       .stable_whole_at = NEVER,
                                       .routed_weight = rollout->canary.routed_weight};
    if (rollout->current == rollout->stable)
        skip_steps(rollout);
}

static RolloutChange next_step(Rollout *rollout, Seconds now)
{
    rollout->canary.step++;
    rollout->canary.step_began = now;
    return ROLLOUT_STEPPED;
}

RolloutChange canary_abort(Rollout *rollout, AbortCause cause)
{
    if (!is_under_way(rollout) || rollout->current == rollout->stable)
        return ROLLOUT_SETTLED;
    rollout->phase = PHASE_ABORTED;
    rollout->canary.abort_cause = cause;
    rollout->canary.halted_at = NEVER;
    return ROLLOUT_ABORTED;
}

RolloutChange rollout_abort(Rollout *rollout)
{
    return canary_abort(rollout, ABORT_BY_HAND);
}

static RolloutChange resume(Rollout *rollout, Seconds now)
{
    rollout->canary.halted_at = NEVER;
    return rollout->canary.halted_by_step ? next_step(rollout, now) : ROLLOUT_RESUMED;
}

RolloutChange rollout_promote(Rollout *rollout, bool full, Seconds now)
{
    if (!is_under_way(rollout))
        return ROLLOUT_SETTLED;
    bool was_paused = rollout->paused;
    rollout->paused = false;
    if (full && !rollout->canary.skipped) {
        skip_steps(rollout);
        return ROLLOUT_STEPPED;
    }
    if (is_halted(rollout))
        return resume(rollout, now);

    const CanaryStep *step = canary_step(rollout);
    if (step && (step->kind == STEP_PAUSE || !was_paused))
        return next_step(rollout, now);
    return was_paused ? ROLLOUT_RESUMED : ROLLOUT_SETTLED;
}

static bool background_is_running(const Rollout *rollout)
{
    return is_under_way(rollout) && rollout->canary.background_began != NEVER &&
           !rollout->canary.background_ended;
}

Seconds canary_background_end(const Rollout *rollout)
{
    if (!background_is_running(rollout))
        return NEVER;
    return after(rollout->canary.background_began, rollout->strategy->canary.background.duration);
}

bool rollout_is_analysing(const Rollout *rollout)
{
    const CanaryStep *step = canary_step(rollout);
    bool concluded = is_halted(rollout) && rollout->canary.halted_by_step;
    return background_is_running(rollout) || (step && step->kind == STEP_ANALYSIS && !concluded);
}

/* An analysis that did not succeed stops the Rollout: for good, or until a person decides. */
static RolloutChange stop_for(Rollout *rollout, AnalysisResult verdict, bool by_step, Seconds now)
{
    if (verdict == ANALYSIS_FAILED)
        return canary_abort(rollout, ABORT_BY_ANALYSIS);
    rollout->canary.halted_at = now;
    rollout->canary.halted_by_step = by_step;
    return ROLLOUT_HALTED;
}

static RolloutChange sync_background(Rollout *rollout, Seconds now)
{
    const Canary *canary = &rollout->strategy->canary;
    CanaryProgress *progress = &rollout->canary;
    if (!is_under_way(rollout) || !canary->has_background || progress->background_ended ||
        progress->step < canary->background_step)
        return ROLLOUT_SETTLED;
    if (progress->background_began == NEVER) {
        progress->background_began = now;
        return ROLLOUT_BACKGROUND_BEGAN;
    }
    if (now < canary_background_end(rollout))
        return ROLLOUT_SETTLED;
    progress->background_ended = true;
    if (canary->background.verdict == ANALYSIS_SUCCESSFUL)
        return ROLLOUT_BACKGROUND_PASSED;
    return stop_for(rollout, canary->background.verdict, false, now);
}

RolloutWait canary_wait(const Rollout *rollout)
{
    const CanaryStep *step = canary_step(rollout);
    Seconds began = rollout->canary.step_began;
    Seconds promote_after = rollout->strategy->canary.promote_after;
    if (is_under_way(rollout) && is_halted(rollout))
        return (RolloutWait){WAIT_INCONCLUSIVE, 0, after(rollout->canary.halted_at, promote_after)};
    if (step && step->kind == STEP_ANALYSIS)
        return (RolloutWait){WAIT_ANALYSIS, 0, after(began, step->analysis.duration)};
    if (step && step->kind == STEP_PAUSE && step->pause == NEVER)
        return (RolloutWait){WAIT_PROMOTION, 0, after(began, promote_after)};
    /* A pause ends only once more than its duration has passed. */
    if (step && step->kind == STEP_PAUSE)
        return (RolloutWait){WAIT_PAUSE, 0, began + step->pause + 1};
    return (RolloutWait){WAIT_NOTHING, 0, NEVER};
}

static RolloutChange promote_canary(Rollout *rollout, Seconds now)
{
    const TrafficRouting *routing = &rollout->strategy->canary.routing;
    const ReplicaSet *current = &rollout->sets[rollout->current];
    bool returning = rollout->current == rollout->stable;
    if (current->status.available != rollout->replicas ||
        (returning && sets_total(rollout).size > current->size))
        return ROLLOUT_SETTLED;

    if (!returning && routing->enabled && !routing->dynamic_stable_scale)
        rollout->sets[rollout->stable].kept_until = now + routing->scale_down_delay;
    rollout->stable = rollout->current;
    rollout->canary.routed_weight = 0;
    rollout->phase = PHASE_COMPLETE;
    return ROLLOUT_COMPLETED;
}

static RolloutChange finish_step(Rollout *rollout, Seconds now)
{
    const CanaryStep *step = canary_step(rollout);
    if (!step)
        return is_under_way(rollout) ? promote_canary(rollout, now) : ROLLOUT_SETTLED;

    RolloutWait wait = canary_wait(rollout);
    if (wait.kind == WAIT_NOTHING ? !canary_in_place(rollout) : now < wait.until)
        return ROLLOUT_SETTLED;
    if (step->kind == STEP_ANALYSIS && step->analysis.verdict != ANALYSIS_SUCCESSFUL)
        return stop_for(rollout, step->analysis.verdict, true, now);
    return next_step(rollout, now);
}

RolloutChange canary_sync(Rollout *rollout, Seconds now)
{
    if (canary_route(rollout))
        return ROLLOUT_TRAFFIC_MOVED;
    RolloutChange change = sync_background(rollout, now);
    if (change != ROLLOUT_SETTLED || rollout->paused)
        return change;
    /* A halted Rollout resizes nothing, whatever its HPA asks for. */
    if (is_halted(rollout))
        return now >= canary_wait(rollout).until ? resume(rollout, now) : ROLLOUT_SETTLED;
    if (canary_resize(rollout, now))
        return ROLLOUT_RESIZED;
    return finish_step(rollout, now);
}
