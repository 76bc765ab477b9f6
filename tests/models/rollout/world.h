/* A stand-in for the pods of a rollout: they become available only when a test says so. */
#pragma once

#include "models/rollout/rollout.h"
#include "tests/support/testing.h"

/* Removes the pods that a set has lost, those that are not available first. */
static inline void follow_sizes(Rollout *rollout)
{
    for (size_t i = 0; i < rollout->set_count; i++) {
        ReplicaSet *set = &rollout->sets[i];
        set->status.available = LESSER(set->status.available, set->size);
        set->status.ready = set->status.available;
    }
}

/* Syncs until nothing changes. Gives a bit for each kind of change on the way. */
static inline unsigned settle(Rollout *rollout, Seconds now)
{
    unsigned changes = 0;
    for (int syncs = 0; syncs < 1000; syncs++) {
        RolloutChange change = rollout_sync(rollout, now);
        if (change == ROLLOUT_SETTLED)
            return changes;
        changes |= 1U << change;
        follow_sizes(rollout);
    }
    fail_msg("the rollout never settles");
    return changes;
}

/* The set of that version; an empty one where the rollout has dropped it. */
static inline ReplicaSet set_of(const Rollout *rollout, int version)
{
    for (size_t i = 0; i < rollout->set_count; i++)
        if (rollout->sets[i].version == version)
            return rollout->sets[i];
    return (ReplicaSet){0};
}

/* Up to `pods` more pods of that version become available. */
static inline unsigned become_available(Rollout *rollout, int version, Count pods, Seconds now)
{
    for (size_t i = 0; i < rollout->set_count; i++)
        if (rollout->sets[i].version == version)
            rollout->sets[i].status.available += pods;
    follow_sizes(rollout);
    return settle(rollout, now);
}

static inline unsigned deploy(Rollout *rollout, int version, Seconds now)
{
    rollout_deploy(rollout, rollout->strategy, version, now);
    return settle(rollout, now);
}

static inline unsigned scale_to(Rollout *rollout, Count replicas, Seconds now)
{
    rollout->replicas = replicas;
    return settle(rollout, now);
}

/* The sizes of versions 0 and 1. */
#define assert_sizes(rollout, old, new)                                                            \
    (assert_int_equal(set_of(rollout, 0).size, old), assert_int_equal(set_of(rollout, 1).size, new))

#define assert_changed(changes, change) assert_true((changes) & (1U << (change)))
