/* Most syncs leave the count alone, and there are three ways to pass over them.
 *
 * A steady HPA sleeps while each reading stays in a range that gives the same recommendation. On
 * waking, it notes that the recommendation was repeated.
 *
 * One that has just added pods does the same until they are Ready. It takes them for idle until
 * then, which makes for a wide range.
 *
 * Under noisy load the recommendation changes with every sample, yet the count stands well above
 * it, held by the scale-down window or policy. Such an HPA coasts: it sleeps until the count may
 * fall, or until a reading is high enough to raise it. On waking, it looks back over the readings
 * that it missed. The window keeps only a recommendation that is higher than all later ones, so
 * just those few are worked out. */
#include "sim/engine/controllers/hpa/sleep.h"

#include <string.h>

/* A pod that is not Ready has no sample, or the controller sets its sample aside. */
static bool ignores_starting_pods(const HpaState *state, const MetricModel *model)
{
    return (model->starting == NO_QUANTITY && model->warming == 0) ||
           (hpa_metric_is_cpu(state->spec->metrics) && state->flags->initial_readiness_delay > 0);
}

/* KEDA counts each reading, and an edit may give weight to any recommendation. */
static bool needs_every_sync(const HpaController *hpa, const WorkloadRun *workload)
{
    return hpa->autoscaler->keda || hpa->state.expects_edit || run_is_observed(workload->run);
}

void sleep_prepare(HpaController *hpa, WorkloadRun *workload)
{
    const HpaState *state = &hpa->state;
    Meter *meter = hpa->meters[0];
    hpa->decision.desired = NO_COUNT;
    hpa->coast.from = NEVER;
    hpa->sole_meter = NULL;
    if (needs_every_sync(hpa, workload) || hpa->autoscaler->alert ||
        state->spec->metric_count > 1 || meter->type != &PER_POD_METER)
        return;
    hpa->sole_meter = meter;
    hpa->ignores_starting_pods = ignores_starting_pods(state, meter->model);
    memset(hpa->thresholds, 0, sizeof hpa->thresholds);

    /* In a scale-up window the low recommendations would count too. */
    hpa->may_coast = state->up.length == 0 && state->down.length <= HPA_LONGEST_WINDOW;
    if (!hpa->may_coast)
        return;
    per_pod_remember(meter, state->down.length + hpa->period);
    hpa->peaks =
        ARENA_ARRAY(&workload->run->arena, Peak, (size_t)(state->down.length / hpa->period) + 1);
}

static HpaRange readings_up_to(const HpaController *hpa, size_t metric, Count most)
{
    return hpa_readings_up_to(&hpa->state.spec->metrics[metric], hpa->readings[metric].request,
                              hpa->state.band, hpa->decision.replicas, most);
}

static HpaRange readings_that_keep(const HpaController *hpa, size_t metric)
{
    return hpa_readings_that_keep(&hpa->state.spec->metrics[metric], hpa->readings[metric].request,
                                  hpa->state.band, hpa->decision.replicas);
}

/* Whether the count can fall no faster than the policies' pace, once it is no longer held. */
static bool keeps_pace(const HpaController *hpa, Seconds held_until)
{
    Seconds now = hpa->view.now;
    return now >= hpa->last_scaled_by_hand_at &&
           !hpa_may_undo_rise(&hpa->state, held_until == NEVER ? now : held_until);
}

/* For pods that are alike, the readings of a metric that leave the recommendation as it is, or
 * below any count that the HPA can reach meanwhile. */
static HpaRange steady_readings(const HpaController *hpa, size_t metric, Seconds held_until)
{
    const HpaDecision *decision = &hpa->decision;
    Count least = keeps_pace(hpa, held_until) ? hpa_least_reachable(&hpa->state, decision->replicas)
                                              : hpa->state.spec->min_replicas;
    if (decision->desired <= least || metric != decision->metric)
        return readings_up_to(hpa, metric, GREATER(least, decision->desired));
    return decision->desired == decision->replicas ? readings_that_keep(hpa, metric)
                                                   : HPA_NO_READINGS;
}

/* Until when any HPA would repeat its last sync. */
RARE HOT static Seconds sleep_while_steady(HpaController *hpa, const WorkloadRun *workload)
{
    const HpaDecision *decision = &hpa->decision;
    const HpaSpec *spec = hpa->state.spec;
    Seconds now = hpa->view.now;

    /* An alert looks at the readings themselves, so that any change of them is news. */
    bool has_ranges =
        pods_are_alike(workload) && !decision->lacks_metric && !hpa->autoscaler->alert;
    bool has_changed = decision->replicas != decision->current;
    if (needs_every_sync(hpa, workload) || (has_changed && !has_ranges))
        return now;
    Seconds held_until = hpa_steady_until(&hpa->state, decision, now), until = held_until;
    for (size_t i = 0; i < spec->metric_count && decision->proposals && until > now; i++) {
        HpaRange same = hpa_same_reading(&spec->metrics[i], &hpa->readings[i]);
        HpaRange range = has_ranges ? steady_readings(hpa, i, held_until) : HPA_NO_READINGS;
        bool is_in_range = hpa_range_holds(range, same.least);
        if (has_changed && !is_in_range)
            return now;
        Seconds own = meter_watch(hpa->meters[i], now, is_in_range ? range : same);
        until = LESSER(until, own);
    }
    return until;
}

RARE static Thresholds find_thresholds(const HpaController *hpa, Count pods)
{
    return (Thresholds){pods, readings_that_keep(hpa, 0),
                        readings_up_to(hpa, 0, hpa_least_reachable(&hpa->state, pods)).most};
}

static const Thresholds *thresholds_now(HpaController *hpa)
{
    Count pods = hpa->decision.replicas;
    Thresholds *known = &hpa->thresholds[(size_t)pods % LENGTH(hpa->thresholds)];
    if (SELDOM(known->pods != pods))
        *known = find_thresholds(hpa, pods);
    return known;
}

/* For pods that are alike, and no fewer than the HPA wants. It coasts, unless the count is just
 * what it wants and the demand stays as it is for a whole window: then a steady sleep is longer. */
static Seconds sleep_with_enough_pods(HpaController *hpa, const WorkloadRun *workload)
{
    const Thresholds *thresholds = thresholds_now(hpa);
    Seconds now = hpa->view.now, until = hpa_steady_until(&hpa->state, &hpa->decision, now);
    Count pods = hpa->decision.replicas;
    if (hpa->decision.desired == pods && pods > hpa->state.spec->min_replicas && until > now) {
        until = now + hpa->state.down.length;
        if (until <= workload->serving.replay.next_row_at)
            return per_pod_watch(hpa->sole_meter, thresholds->keep);
    }
    hpa->coast = (Coast){now, keeps_pace(hpa, until) ? thresholds->floor : NO_QUANTITY};
    Seconds may_rise_at = per_pod_watch(hpa->sole_meter, (HpaRange){0, thresholds->keep.most});
    return LESSER(until, may_rise_at);
}

/* Whether the HPA has asked for all that it wants, and some of those pods have yet to be Ready. */
static bool awaits_pods(const HpaController *hpa, const WorkloadRun *workload)
{
    const HpaDecision *decision = &hpa->decision;
    const Pods *pods = &workload->pods;
    return hpa->ignores_starting_pods && decision->desired == decision->replicas &&
           decision->stabilized == decision->replicas && pods->all.size == decision->replicas &&
           pods_are_settled_or_starting(pods);
}

static Seconds sleep_while_pods_start(HpaController *hpa, const WorkloadRun *workload)
{
    const PodCounts *pods = &workload->pods.all;
    HpaRange keep = hpa_readings_that_wait(hpa->state.spec->metrics, hpa->readings->request,
                                           thresholds_now(hpa)->keep, pods->settled, pods->size);
    return per_pod_watch(hpa->sole_meter, keep);
}

void sleep_begin(HpaController *hpa, WorkloadRun *workload)
{
    const HpaDecision *decision = &hpa->decision;
    bool has_enough =
        hpa->sole_meter && decision->desired != NO_COUNT && decision->desired <= decision->replicas;
    if (USUALLY(has_enough && hpa->may_coast && pods_are_alike(workload)))
        workload->steady_until = sleep_with_enough_pods(hpa, workload);
    else if (has_enough && awaits_pods(hpa, workload))
        workload->steady_until = sleep_while_pods_start(hpa, workload);
    else if (hpa->sole_meter && workload->pods.cohort_count > 0)
        workload->steady_until = hpa->view.now;
    else
        workload->steady_until = sleep_while_steady(hpa, workload);
}

/* Records what those syncs recommended, as far as the window would keep it. */
RARE HOT static void record_peaks(HpaController *hpa, Seconds after, Seconds last, Milli level)
{
    const Meter *meter = hpa->sole_meter;
    Ticks syncs = {after, last, hpa->period};
    size_t count = signal_peaks(&meter->signal, &meter->sampler, syncs, level, hpa->peaks);
    for (const Peak *peak = hpa->peaks + count; peak-- > hpa->peaks;)
        hpa_window_add(&hpa->state.down,
                       (HpaRecommendation){peak->at, count_for_usage(hpa, peak->value)});
}

static void look_back(HpaController *hpa, Seconds now, Milli usage)
{
    const Meter *meter = hpa->sole_meter;
    Seconds after = GREATER(hpa->coast.from, now - hpa->state.down.length);
    Seconds last = now - hpa->period;
    Milli level = GREATER(hpa->coast.floor, usage);
    if (last > after &&
        signal_exceeded(&meter->signal, level, after + 1 - sampler_reach(&meter->sampler)))
        record_peaks(hpa, after, last, level);
}

void sleep_end(HpaController *hpa, Seconds now, Milli usage)
{
    if (hpa->coast.from == NEVER) {
        hpa_repeat(&hpa->state, &hpa->decision, now - hpa->period);
    } else {
        look_back(hpa, now, usage);
        hpa->coast.from = NEVER;
    }
}
