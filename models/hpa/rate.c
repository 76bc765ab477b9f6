#include "models/hpa/rate.h"

#include "models/common/alloc.h"

/* A policy allows its change once in each period. A percentage may round to one pod more. */
HpaPace hpa_pace(const HpaRules *rules, Seconds within)
{
    HpaPace pace = {.shortest_period = NEVER};
    for (size_t i = 0; i < rules->policy_count; i++) {
        const HpaPolicy *policy = &rules->policies[i];
        double periods = count_ceil((double)GREATER(within, 1) / (double)policy->period);
        bool is_percent = policy->type == HPA_POLICY_PERCENT;
        pace.shortest_period = LESSER(pace.shortest_period, policy->period);
        pace.longest_period = GREATER(pace.longest_period, policy->period);
        pace.pods += periods * (is_percent ? 1 : policy->value);
        pace.share += periods * (is_percent ? policy->value / 100.0 : 0);
    }
    return pace;
}

/* The pods that were added, or removed, within the period. Brings `changes_at` forward to when one
 * of those events leaves it. */
static int64_t pods_within(const HpaEventList *events, Seconds period, Seconds now,
                           Seconds *changes_at)
{
    int64_t pods = 0;
    if (USUALLY(events->last_at <= now - period))
        return pods;
    for (size_t i = 0; i < events->count; i++) {
        const HpaScaleEvent *event = &events->items[i];
        if (event->at > now - period) {
            pods += event->pods;
            *changes_at = LESSER(*changes_at, event->at + period);
        }
    }
    return pods;
}

static Count saturated(int64_t count)
{
    return USUALLY(0 <= count && count <= INT32_MAX) ? (Count)count : count < 0 ? 0 : INT32_MAX;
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

static HpaRateLimit limit_by(const HpaPolicy *policy, HpaDirection direction,
                             const HpaScaleEvents *events, Count current, Seconds now)
{
    Seconds changes_at = NEVER;
    int64_t start = current - pods_within(&events->of[HPA_UP], policy->period, now, &changes_at);
    start += pods_within(&events->of[HPA_DOWN], policy->period, now, &changes_at);
    return (HpaRateLimit){policy_limit(policy, direction, start), policy, saturated(start),
                          changes_at};
}

/* `limit` is that of the first policy. */
RARE HOT static void weigh_policies(const HpaRules *rules, HpaDirection direction,
                                    const HpaScaleEvents *events, Count current, Seconds now,
                                    HpaRateLimit *limit)
{
    bool takes_highest = (direction == HPA_UP) == (rules->select == HPA_SELECT_MAX);
    for (size_t i = 1; i < rules->policy_count; i++) {
        HpaRateLimit other = limit_by(&rules->policies[i], direction, events, current, now);
        Seconds changes_at = LESSER(limit->changes_at, other.changes_at);
        if (takes_highest ? other.replicas > limit->replicas : other.replicas < limit->replicas)
            *limit = other;
        limit->changes_at = changes_at;
    }
}

void hpa_rate_limit(const HpaRules *rules, HpaDirection direction, const HpaScaleEvents *events,
                    Count current, Seconds now, HpaRateLimit *limit)
{
    if (SELDOM(rules->select == HPA_SELECT_DISABLED || rules->policy_count == 0)) {
        *limit = (HpaRateLimit){.replicas = current, .period_start = current, .changes_at = NEVER};
        return;
    }
    *limit = limit_by(rules->policies, direction, events, current, now);
    if (rules->policy_count > 1)
        weigh_policies(rules, direction, events, current, now, limit);
    if (direction == HPA_UP ? limit->replicas < current : limit->replicas > current)
        limit->replicas = current;
}

/* The new event takes the last slot that its own direction's policies no longer need. A longer
 * period of the other direction loses that event too, and the real decisions show it. */
void hpa_rate_remember(HpaEventList *events, const HpaPace *pace, Count pods, Seconds now)
{
    size_t slot = events->count;
    for (size_t i = 0; i < events->count; i++) {
        HpaScaleEvent *event = &events->items[i];
        if (event->at <= now - pace->longest_period || event->stale) {
            event->stale = true;
            slot = i;
        }
    }
    if (SELDOM(slot == events->count))
        events->items =
            alloc_reserve(events->items, ++events->count, &events->capacity, sizeof *events->items);
    events->items[slot] = (HpaScaleEvent){.at = now, .pods = pods};
    events->last_at = now;
}
