#include "models/hpa/rate.h"

#include "models/common/alloc.h"

/* The count one period ago, as far as the remembered events of both directions tell. */
static int64_t count_at_period_start(const HpaScaleEvents *events, Count current, Seconds period,
                                     Seconds now, Seconds *changes_at)
{
    int64_t start = current;
    for (int direction = HPA_UP; direction <= HPA_DOWN; direction++) {
        for (size_t i = 0; i < events->of[direction].count; i++) {
            const HpaScaleEvent *event = &events->of[direction].items[i];
            if (now - event->at >= period)
                continue;
            start += direction == HPA_UP ? -event->pods : event->pods;
            *changes_at = LESSER(*changes_at, event->at + period);
        }
    }
    return start;
}

static Count saturated(int64_t count)
{
    return (Count)LESSER(GREATER(count, 0), INT32_MAX);
}

/* 10 × 1.1 rounds up to 11 but 50 × 1.1 to 56, in the controller as here. */
static Count policy_limit(const HpaPolicy *policy, HpaDirection direction, int64_t start)
{
    if (policy->type == HPA_POLICY_PODS)
        return saturated(direction == HPA_UP ? start + policy->value : start - policy->value);
    if (direction == HPA_UP)
        return count_ceil((double)start * (1 + policy->value / 100.0));
    return saturated((int64_t)((double)start * (1 - policy->value / 100.0)));
}

RARE HpaRateLimit hpa_rate_limit(const HpaRules *rules, HpaDirection direction,
                                 const HpaScaleEvents *events, Count current, Seconds now)
{
    HpaRateLimit limit = {.replicas = current, .period_start = current, .changes_at = NEVER};
    if (rules->select == HPA_SELECT_DISABLED)
        return limit;

    bool takes_highest = (direction == HPA_UP) == (rules->select == HPA_SELECT_MAX);
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        int64_t start =
            count_at_period_start(events, current, policy->period, now, &limit.changes_at);
        Count allowed = policy_limit(policy, direction, start);
        if (i == 0 || (takes_highest ? allowed > limit.replicas : allowed < limit.replicas)) {
            limit.replicas = allowed;
            limit.policy = policy;
            limit.period_start = saturated(start);
        }
    }
    limit.replicas =
        direction == HPA_UP ? GREATER(limit.replicas, current) : LESSER(limit.replicas, current);
    return limit;
}

/* The new event takes the last slot that its own direction's policies no longer need. A longer
 * period of the other direction loses that event too, and the real decisions show it. */
RARE void hpa_rate_remember(const HpaSpec *spec, HpaScaleEvents *events, Count from, Count to,
                            Seconds now)
{
    HpaDirection direction = to > from ? HPA_UP : HPA_DOWN;
    const HpaRules *rules = direction == HPA_UP ? &spec->up : &spec->down;
    Seconds longest = 0;
    for (size_t i = 0; i < rules->policy_count; i++)
        longest = GREATER(longest, rules->policies[i].period);

    HpaScaleEvent *items = events->of[direction].items;
    size_t count = events->of[direction].count, slot = count;
    for (size_t i = 0; i < count; i++) {
        items[i].stale |= now - items[i].at >= longest;
        if (items[i].stale)
            slot = i;
    }
    items = alloc_reserve(items, slot + 1, &events->of[direction].capacity, sizeof *items);
    items[slot] = (HpaScaleEvent){.at = now, .pods = to > from ? to - from : from - to};
    events->of[direction].items = items;
    events->of[direction].count = GREATER(count, slot + 1);
}
