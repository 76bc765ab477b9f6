#include "sim/study/checks/steady.h"

/* Stands in for the HPA's metrics where only windows and policies matter: a total of N calls for N
 * pods. */
static const HpaMetric ONE_POD_PER_UNIT = {HPA_EXTERNAL, HPA_AVERAGE_VALUE, "", .target = 1};

HpaProposal steady_proposal(const SteadyMetric *steady, Count pods, Milli usage)
{
    HpaPods group = {pods, .ready = true, .started = LONG_AGO, .readiness_changed = LONG_AGO};
    HpaReading reading = {.available = true, .usage = &usage, .request = steady->request};
    HpaView view = {.replicas = pods,
                    .status_replicas = pods,
                    .ready = pods,
                    .groups = &group,
                    .group_count = 1};
    HpaProposal proposal;
    hpa_propose(steady->metric, &reading, &view, steady->flags,
                hpa_band(steady->spec, steady->flags), &proposal);
    return proposal;
}

Milli steady_usage_for(const SteadyMetric *steady, Count pods, Count wanted)
{
    Milli low = 0, high = INT64_MAX / 2;
    while (low < high) {
        Milli middle = low + (high - low) / 2;
        if (steady_proposal(steady, pods, middle).replicas >= wanted)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static HpaSpec with_direct_metric(const HpaSpec *spec)
{
    HpaSpec direct = *spec;
    direct.metrics = &ONE_POD_PER_UNIT;
    direct.metric_count = 1;
    direct.up.tolerance = direct.down.tolerance = 0;
    return direct;
}

static HpaDecision sync_wanting(HpaState *state, Seconds now, Count pods, Count wanted)
{
    HpaReading reading = {.available = true, .total = wanted};
    HpaView view = {.now = now, .replicas = pods, .status_replicas = pods, .readings = &reading};
    HpaDecision decision;
    hpa_sync(state, &view, &decision);
    return decision;
}

Count steady_rise(const HpaSpec *spec, const HpaFlags *flags, Count pods, Seconds span)
{
    HpaSpec direct = with_direct_metric(spec);
    HpaState state = hpa_state_new(&direct, flags, false);
    for (Seconds now = 0; now <= span && pods < spec->max_replicas; now += flags->sync_period)
        pods = sync_wanting(&state, now, pods, spec->max_replicas).replicas;
    hpa_state_free(&state);
    return pods;
}

Seconds steady_descent(const HpaSpec *spec, const HpaFlags *flags, Seconds longest)
{
    HpaSpec direct = with_direct_metric(spec);
    HpaState state = hpa_state_new(&direct, flags, false);
    Count pods = spec->max_replicas;
    Seconds now = 0;
    while (now <= longest) {
        HpaDecision decision = sync_wanting(&state, now, pods, 0);
        pods = decision.replicas;
        if (pods <= spec->min_replicas)
            break;
        now = next_tick(now + flags->sync_period, flags->sync_period,
                        hpa_steady_until(&state, &decision, now));
    }
    hpa_state_free(&state);
    return now <= longest ? now : NEVER;
}
