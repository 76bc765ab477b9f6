#include "models/hpa/state.h"

#include "models/common/alloc.h"

#include <stdlib.h>
#include <string.h>

static void adopt_spec(HpaState *state, const HpaSpec *spec)
{
    state->spec = spec;
    state->band = hpa_band(spec, state->flags);
    state->up.length = hpa_window(&spec->up, state->flags);
    state->down.length = hpa_window(&spec->down, state->flags);
    Seconds longer = GREATER(state->up.length, state->down.length);
    state->paces[HPA_UP] = hpa_pace(&spec->up, longer);
    state->paces[HPA_DOWN] = hpa_pace(&spec->down, longer);
    free(state->proposals);
    state->proposals = alloc_zeroed(spec->metric_count, sizeof *state->proposals);
}

HpaState hpa_state_new(const HpaSpec *spec, const HpaFlags *flags, bool expects_edit)
{
    HpaState state = {.flags = flags, .up.lowest = true, .expects_edit = expects_edit};
    adopt_spec(&state, spec);
    return state;
}

static void *duplicate(const void *items, size_t count, size_t size)
{
    return items ? memcpy(alloc_zeroed(count, size), items, count * size) : NULL;
}

HpaState hpa_state_copy(const HpaState *state)
{
    HpaState copy = *state;
    copy.up = hpa_window_copy(&state->up);
    copy.down = hpa_window_copy(&state->down);
    for (size_t i = 0; i < LENGTH(copy.events.of); i++)
        copy.events.of[i].items = duplicate(state->events.of[i].items, state->events.of[i].capacity,
                                            sizeof(HpaScaleEvent));
    copy.proposals = duplicate(state->proposals, state->spec->metric_count, sizeof *copy.proposals);
    copy.slots = duplicate(state->slots, state->slot_capacity, sizeof *copy.slots);
    return copy;
}

void hpa_state_free(HpaState *state)
{
    free(state->up.entries);
    free(state->down.entries);
    for (size_t i = 0; i < LENGTH(state->events.of); i++)
        free(state->events.of[i].items);
    free(state->proposals);
    free(state->slots);
    *state = (HpaState){0};
}

static int by_time(const void *a, const void *b)
{
    const HpaRecommendation *left = a, *right = b;
    if (left->at != right->at)
        return left->at < right->at ? -1 : 1;
    return (left->replicas > right->replicas) - (left->replicas < right->replicas);
}

static void refill_windows(HpaState *state)
{
    HpaRecommendation *sorted = duplicate(state->slots, state->slot_count, sizeof *sorted);
    qsort(sorted, state->slot_count, sizeof *sorted, by_time);
    state->up.end = state->up.first;
    state->down.end = state->down.first;
    for (size_t i = 0; i < state->slot_count; i++) {
        hpa_window_add(&state->up, sorted[i]);
        hpa_window_add(&state->down, sorted[i]);
    }
    free(sorted);
}

void hpa_state_edit(HpaState *state, const HpaSpec *spec, bool expects_another)
{
    adopt_spec(state, spec);
    if (state->expects_edit && state->slots)
        refill_windows(state);
    state->expects_edit &= expects_another;
}

/* Like a scale event, a recommendation overwrites the last one that is out of both windows. */
RARE static void fill_slot(HpaState *state, HpaRecommendation recommendation)
{
    Seconds longest = GREATER(state->up.length, state->down.length);
    size_t slot = state->slot_count;
    for (size_t i = 0; i < state->slot_count; i++)
        if (recommendation.at - state->slots[i].at >= longest)
            slot = i;
    state->slots =
        alloc_reserve(state->slots, slot + 1, &state->slot_capacity, sizeof *state->slots);
    state->slots[slot] = recommendation;
    state->slot_count = GREATER(state->slot_count, slot + 1);
}

void hpa_state_record(HpaState *state, HpaRecommendation recommendation)
{
    hpa_window_add(&state->up, recommendation);
    hpa_window_add(&state->down, recommendation);
    if (SELDOM(state->expects_edit))
        fill_slot(state, recommendation);
}
