/* Compares what KEDA does beside its HPA. A plain HPA is a ScaledObject that does none of it. */
#include "models/keda/keda.h"
#include "sim/input/equivalence/contrast.h"

#include <string.h>

/* Where the loop takes an inactive workload; NO_COUNT when the HPA's minimum is all there is. */
static Count resting_count(const Autoscaler *autoscaler)
{
    const KedaSpec *keda = autoscaler->keda;
    bool rests = keda && !keda_is_always_active(keda) &&
                 keda_resting_replicas(keda) < autoscaler->hpa->min_replicas;
    return rests ? keda_resting_replicas(keda) : NO_COUNT;
}

static const char *fallback_text(Arena *arena, const KedaSpec *keda)
{
    if (!keda || keda->fallback.replicas == NO_COUNT)
        return NULL;
    return arena_printf(arena, "%d (%s) after %d failures", keda->fallback.replicas,
                        FALLBACK_BEHAVIOR_NAMES[keda->fallback.behavior],
                        keda->fallback.failure_threshold);
}

static bool schedules_equal(const CronSchedule *a, const CronSchedule *b)
{
    return a->either_day == b->either_day && memcmp(a->allowed, b->allowed, sizeof a->allowed) == 0;
}

static bool crons_equal(const Cron *a, const Cron *b)
{
    return schedules_equal(&a->start, &b->start) && schedules_equal(&a->end, &b->end) &&
           a->offset_count == b->offset_count &&
           memcmp(a->offsets, b->offsets, a->offset_count * sizeof *a->offsets) == 0;
}

static void compare_trigger(Contrast *c, const KedaTrigger *a, const KedaTrigger *b, bool rests)
{
    Arena *arena = c->arena;
    if (rests)
        compare_quantity(c, arena_printf(arena, "%s.activation", a->name), a->activation,
                         b->activation,
                         (Effects){"less load wakes the workload, and keeps it awake",
                                   "it takes more load to wake the workload, or keep it awake"});
    compare_text(c, arena_printf(arena, "%s.useCachedMetrics", a->name),
                 a->cached ? "true" : "false", b->cached ? "true" : "false",
                 "a cached reading is as old as the last poll");
    if (!a->cron || !b->cron)
        return;
    if (!crons_equal(a->cron, b->cron))
        compare_text(c, arena_printf(arena, "%s.schedule", a->name), a->cron->text, b->cron->text,
                     "holds its floor of pods at other times");
    compare_count(c, arena_printf(arena, "%s.desiredReplicas", a->name), a->cron->replicas,
                  b->cron->replicas,
                  (Effects){"holds fewer pods in its window", "holds more pods in its window"});
}

/* Whether the polling interval shows in what the HPA reads. */
static bool is_cached(const KedaSpec *keda)
{
    bool cached = false;
    for (size_t i = 0; i < keda->trigger_count; i++)
        cached |= keda->triggers[i].cached;
    return cached;
}

static void compare_loops(Contrast *c, const KedaSpec *a, const KedaSpec *b, bool rests)
{
    if (rests || (is_cached(a) && is_cached(b)))
        compare_seconds(c, "pollingInterval", a->polling_interval, b->polling_interval,
                        (Effects){"notices new load sooner", "notices new load later"});
    if (rests) {
        compare_seconds(c, "cooldownPeriod", a->cooldown, b->cooldown,
                        (Effects){"goes idle sooner, so it starts cold more often",
                                  "keeps pods longer before it goes idle"});
        compare_seconds(c, "initialCooldownPeriod", a->initial_cooldown, b->initial_cooldown,
                        (Effects){"a new workload goes idle sooner", "a new workload idles later"});
    }
}

static const KedaTrigger *trigger_of(const KedaSpec *keda, size_t metric)
{
    for (size_t i = 0; keda && i < keda->trigger_count; i++)
        if (keda->triggers[i].metric == metric)
            return &keda->triggers[i];
    return NULL;
}

void compare_keda_trigger(Contrast *c, size_t metric_a, size_t metric_b)
{
    const Autoscaler *a = &c->a->translation.autoscaler, *b = &c->b->translation.autoscaler;
    const KedaTrigger *before = trigger_of(a->keda, metric_a),
                      *after = trigger_of(b->keda, metric_b);
    if (before && after)
        compare_trigger(c, before, after,
                        resting_count(a) != NO_COUNT && resting_count(b) != NO_COUNT);
}

void compare_keda(Contrast *c)
{
    const Autoscaler *a = &c->a->translation.autoscaler, *b = &c->b->translation.autoscaler;
    Count before = resting_count(a), after = resting_count(b);
    const char *effect = after == NO_COUNT ? "no longer drops below minReplicas when idle"
                                           : "drops to this count when no trigger is active, and "
                                             "starts cold from there";
    compare_count(c, "idleReplicaCount", before, after, (Effects){effect, effect});
    compare_text(c, "fallback", fallback_text(c->arena, a->keda), fallback_text(c->arena, b->keda),
                 "changes the count while a trigger cannot be read");
    if (a->keda && b->keda)
        compare_loops(c, a->keda, b->keda, before != NO_COUNT && after != NO_COUNT);
}
