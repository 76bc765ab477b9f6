#include "models/rollout/strategy.h"

const Strategy STRATEGY_DEFAULT = {
    .kind = STRATEGY_ROLLING_UPDATE,
    .max_surge = {25, true},
    .max_unavailable = {25, true},
    .progress_deadline = 600,
    .canary = {.max_weight = 100,
               .routing = {.scale_down_delay = 30, .abort_scale_down_delay = 30},
               .progress_threshold = {100, true},
               .promote_after = NEVER},
};

const char *const STRATEGY_NAMES[] = {"RollingUpdate", "Recreate", "canary"};
const char *const STEP_NAMES[] = {"setWeight", "setCanaryScale", "pause", "analysis"};
const char *const ANALYSIS_RESULT_NAMES[] = {"successful", "failed", "inconclusive"};

int64_t portion_ceil(Portion portion, Count replicas)
{
    return portion.percent ? ((int64_t)portion.value * replicas + 99) / 100 : portion.value;
}

static int64_t portion_floor(Portion portion, Count replicas)
{
    return portion.percent ? (int64_t)portion.value * replicas / 100 : portion.value;
}

PodBounds strategy_bounds(const Strategy *strategy, Count replicas)
{
    if (strategy->kind == STRATEGY_RECREATE)
        return (PodBounds){.most_pods = replicas};

    int64_t surge = portion_ceil(strategy->max_surge, replicas);
    int64_t unavailable = portion_floor(strategy->max_unavailable, replicas);
    /* Rounding may leave no room either way, and then no pod could ever be replaced. */
    if (surge == 0 && unavailable == 0)
        unavailable = 1;
    return (PodBounds){.surge = surge,
                       .most_pods = LESSER(replicas + surge, INT32_MAX),
                       .least_available = GREATER(replicas - unavailable, 0)};
}
