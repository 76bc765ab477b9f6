#include "models/rollout/rollout.h"

#include "models/common/alloc.h"
#include "models/rollout/canary.h"
#include "models/rollout/canary_size.h"
#include "models/rollout/deployment.h"
#include "models/rollout/sets.h"

#include <stdlib.h>
#include <string.h>

static bool is_canary(const Rollout *rollout)
{
    return rollout->strategy->kind == STRATEGY_CANARY;
}

/* The position of the set with this template, which is made if there is none. */
static size_t set_for(Rollout *rollout, int version)
{
    size_t at = 0;
    while (at < rollout->set_count && rollout->sets[at].version < version)
        at++;
    if (at < rollout->set_count && rollout->sets[at].version == version)
        return at;

    rollout->sets = alloc_reserve(rollout->sets, rollout->set_count + 1, &rollout->set_capacity,
                                  sizeof *rollout->sets);
    memmove(rollout->sets + at + 1, rollout->sets + at,
            (rollout->set_count++ - at) * sizeof *rollout->sets);
    rollout->sets[at] = (ReplicaSet){.version = version, .kept_until = LONG_AGO};
    return at;
}

void rollout_init(Rollout *rollout, const Strategy *strategy, Count replicas)
{
    *rollout = (Rollout){.replicas = replicas, .strategy = strategy, .headway_at = NEVER};
    set_for(rollout, 0);
    set_resize(rollout, &rollout->sets[0], replicas);
    rollout->sets[0].status = (SetStatus){.ready = replicas, .available = replicas};
    canary_begin(rollout, 0);
}

void rollout_free(Rollout *rollout)
{
    free(rollout->sets);
    *rollout = (Rollout){0};
}

static void drop_empty_sets(Rollout *rollout)
{
    size_t kept = 0;
    for (size_t i = 0; i < rollout->set_count; i++) {
        const ReplicaSet *set = &rollout->sets[i];
        if (set->size > 0 || set->status.terminating > 0 || i == rollout->stable)
            rollout->sets[kept++] = *set;
    }
    rollout->set_count = kept;
}

void rollout_deploy(Rollout *rollout, const Strategy *strategy, int version, Seconds now)
{
    int stable_version = rollout->sets[rollout->stable].version;
    drop_empty_sets(rollout);
    rollout->current = set_for(rollout, version);
    rollout->stable = set_for(rollout, stable_version);
    rollout->sets[rollout->current].kept_until = LONG_AGO;
    rollout->strategy = strategy;
    rollout->phase = PHASE_PROGRESSING;
    rollout->headway_at = NEVER;
    rollout->past_deadline = false;
    canary_begin(rollout, now);
}

static bool made_headway(Rollout *rollout)
{
    SetTotals total = sets_total(rollout);
    Count updated = rollout->sets[rollout->current].size;
    Headway before = rollout->headway;
    Headway now = {updated, total.size - updated, total.ready, total.available};
    rollout->headway = now;
    return now.updated > before.updated || now.outdated < before.outdated ||
           now.ready > before.ready || now.available > before.available;
}

static Seconds deadline(const Rollout *rollout)
{
    if (rollout->past_deadline)
        return NEVER;
    return LESSER(rollout->headway_at + rollout->strategy->progress_deadline + 1, NEVER);
}

/* The deadline runs only while the rollout waits for pods, and starts again at each sign
 * of life. */
static RolloutChange watch_deadline(Rollout *rollout, RolloutChange change, Seconds now)
{
    bool running = rollout->phase == PHASE_PROGRESSING && !rollout->paused &&
                   canary_wait(rollout).kind == WAIT_NOTHING;
    if (!running) {
        rollout->headway_at = NEVER;
        return change;
    }
    if (made_headway(rollout) || change == ROLLOUT_STEPPED || rollout->headway_at == NEVER) {
        rollout->headway_at = now;
        rollout->past_deadline = false;
    }
    if (change != ROLLOUT_SETTLED)
        return change;
    if (rollout->past_deadline && is_canary(rollout) && rollout->strategy->canary.abort_at_deadline)
        return canary_abort(rollout, ABORT_BY_DEADLINE);
    if (now < deadline(rollout))
        return ROLLOUT_SETTLED;
    rollout->past_deadline = true;
    return ROLLOUT_DEADLINE_PASSED;
}

RolloutChange rollout_sync(Rollout *rollout, Seconds now)
{
    RolloutChange change =
        is_canary(rollout) ? canary_sync(rollout, now) : deployment_sync(rollout);
    return watch_deadline(rollout, change, now);
}

static Seconds sooner(Seconds best, Seconds timer, Seconds now)
{
    return timer > now && timer < best ? timer : best;
}

Seconds rollout_next_timer(const Rollout *rollout, Seconds now)
{
    Seconds next = sooner(NEVER, deadline(rollout), now);
    if (!is_canary(rollout))
        return next;
    next = sooner(next, canary_wait(rollout).until, now);
    next = sooner(next, canary_background_end(rollout), now);
    next = sooner(next, canary_removal_time(rollout), now);
    for (size_t i = 0; i < rollout->set_count; i++)
        next = sooner(next, rollout->sets[i].kept_until, now);
    return next;
}

/* The new set's pods are what it waits for, or else those that must be available to make room. */
static RolloutWait wait_for_pods(const Rollout *rollout)
{
    const ReplicaSet *current = &rollout->sets[rollout->current];
    SetTotals total = sets_total(rollout);
    int64_t unavailable = set_unavailable(current), unscheduled = current->status.unscheduled;
    if (unavailable == 0) {
        unavailable = total.size - total.available;
        unscheduled = total.unscheduled;
    }
    if (unscheduled > 0)
        return (RolloutWait){WAIT_NODES, (Count)unscheduled, NEVER};
    if (unavailable == 0 && total.terminating > 0)
        return (RolloutWait){WAIT_TERMINATION, (Count)total.terminating, NEVER};
    return (RolloutWait){WAIT_READINESS, (Count)unavailable, NEVER};
}

RolloutWait rollout_wait(const Rollout *rollout)
{
    if (rollout->phase != PHASE_PROGRESSING)
        return (RolloutWait){WAIT_NOTHING, 0, NEVER};
    if (rollout->paused)
        return (RolloutWait){WAIT_RESUME, 0, NEVER};
    RolloutWait wait = canary_wait(rollout);
    return wait.kind != WAIT_NOTHING ? wait : wait_for_pods(rollout);
}

bool rollout_waits_beyond(const Rollout *rollout, Count replicas)
{
    RolloutWait wait = rollout_wait(rollout);
    Count added = rollout->replicas - replicas;
    if ((wait.kind != WAIT_NODES && wait.kind != WAIT_READINESS) || added <= 0)
        return false;
    /* Whichever pods lack a node, they would have one were it not for as many others. */
    if (wait.kind == WAIT_NODES && sets_total(rollout).unscheduled <= added)
        return true;
    Count needed = is_canary(rollout) ? canary_targets(rollout, replicas).canary : replicas;
    return rollout->sets[rollout->current].status.available >= needed;
}
