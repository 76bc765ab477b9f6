/* What a node offers and a pod requests. */
#pragma once

#include "models/common/units.h"

/* Counted in millicores, bytes, devices and pods. */
typedef enum {
    RESOURCE_CPU,
    RESOURCE_MEMORY,
    RESOURCE_GPU,
    RESOURCE_PODS,
    RESOURCE_COUNT,
} Resource;

typedef struct {
    int64_t of[RESOURCE_COUNT];
} Resources;

/* Adds `times` of `part`, which may be negative. */
static inline void resources_add(Resources *sum, const Resources *part, int64_t times)
{
    for (int i = 0; i < RESOURCE_COUNT; i++)
        sum->of[i] += part->of[i] * times;
}

static inline Resources resources_less(Resources whole, const Resources *part)
{
    resources_add(&whole, part, -1);
    return whole;
}

static inline bool resources_fit(const Resources *need, const Resources *room)
{
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (need->of[i] > room->of[i])
            return false;
    return true;
}

/* How many of `need` fit in `room`, up to `most`. */
static inline Count resources_times(const Resources *need, const Resources *room, Count most)
{
    int64_t times = most;
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (need->of[i] > 0 && need->of[i] * times > room->of[i])
            times = room->of[i] / need->of[i];
    return (Count)GREATER(times, 0);
}

/* `part` as a share of `whole` in one resource; 0 where there is none to have. */
static inline double resources_share(const Resources *part, const Resources *whole,
                                     Resource resource)
{
    return whole->of[resource] > 0 ? (double)part->of[resource] / (double)whole->of[resource] : 0;
}
