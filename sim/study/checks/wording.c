#include "sim/study/checks/wording.h"

#include "sim/base/duration.h"
#include "sim/base/format.h"
#include "sim/base/quantity.h"
#include "sim/base/text.h"

#include <inttypes.h>

#define MEBIBYTE (1024.0 * 1024 * 1000)

const char *word_amount(Arena *arena, const HpaMetric *metric, Milli amount)
{
    bool is_memory = metric->source <= HPA_CONTAINER_RESOURCE && text_equal(metric->name, "memory");
    if (hpa_metric_is_cpu(metric))
        return quantity_format(arena, amount);
    if (is_memory && (double)amount >= MEBIBYTE)
        return arena_printf(arena, "%.0fMi", (double)amount / MEBIBYTE);
    return format_number(arena, (double)amount / 1000);
}

const char *word_level(Arena *arena, const HpaMetric *metric, int64_t level)
{
    if (metric->target_type == HPA_UTILIZATION)
        return arena_printf(arena, "%" PRId64 "%%", level);
    return word_amount(arena, metric, level);
}

const char *word_policy(Arena *arena, const HpaPolicy *policy)
{
    return arena_printf(arena, "%s %d per %s", HPA_POLICY_TYPE_NAMES[policy->type], policy->value,
                        duration_format(arena, policy->period));
}

const char *word_bound(Arena *arena, const Source *source, Bound bound)
{
    /* The last is the one that every dialect takes. */
    static const char *const SPELLINGS[][4] = {
        [BOUND_MIN] = {"min_replicas", "min_instances", "minReplicaCount", "minReplicas"},
        [BOUND_MAX] = {"max_replicas", "max_instances", "maxReplicaCount", "maxReplicas"},
    };
    Words keys = source->dialect->keys(arena, source);
    size_t i = 0;
    while (i + 1 < LENGTH(SPELLINGS[0]) &&
           text_index(SPELLINGS[bound][i], keys.items, keys.count) < 0)
        i++;
    return SPELLINGS[bound][i];
}
