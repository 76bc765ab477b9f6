/* Most syncs leave the count alone, and there are two ways to pass over them.
 *
 * A steady HPA sleeps while each reading stays in a range that gives the same recommendation. On
 * waking, it notes that the recommendation was repeated.
 *
 * Under noisy load the recommendation changes with every sample, yet the count stands well above
 * it, held by the scale-down window or policy. Such an HPA coasts: it sleeps until the count may
 * fall, or until a reading is high enough to raise it. On waking, it looks back over the readings
 * that it missed. The window keeps only a recommendation that is higher than all later ones, so
 * just those few are worked out. */
#include "sim/engine/controllers/hpa/sleep.h"

#include <string.h>

static const Coast NOT_COASTING = {.until = NEVER};

/* Coasting takes one metric that the pods report. It also takes an HPA with no scale-up window, in
 * which the low recommendations would count too. */
void sleep_prepare(HpaController *hpa, WorkloadRun *workload)
{
    const HpaState *state = &hpa->state;
    Meter *meter = hpa->meters[0];
    hpa->decision.desired = NO_COUNT;
    hpa->coast = NOT_COASTING;
    hpa->usage = NULL;
    memset(hpa->floors, 0, sizeof hpa->floors);
    if (run_is_observed(workload->run) || state->spec->metric_count > 1 ||
        meter->type != &PER_POD_METER || state->up.length > 0 ||
        state->down.length > HPA_LONGEST_WINDOW)
        return;
    hpa->usage = per_pod_remember(meter, state->down.length + hpa->period);
    hpa->peaks =
        ARENA_ARRAY(&workload->run->arena, Peak, (size_t)(state->down.length / hpa->period) + 1);
}

/* Whether every pod is Ready and reports the same, so that a reading tells the recommendation. */
static bool are_pods_alike(const WorkloadRun *workload)
{
    const PodCounts *pods = &workload->pods.all;
    return pods->settled == workload->replicas && pods->size == pods->settled && pods->size > 0;
}

static HpaRange readings_up_to(const HpaController *hpa, size_t metric, Count most)
{
    return hpa_readings_up_to(&hpa->state.spec->metrics[metric], hpa->readings[metric].request,
                              hpa->state.band, hpa->decision.replicas, most);
}

/* The count up to which all recommendations have the same effect. */
static Count floor_count(const HpaController *hpa, Seconds held_until)
{
    Seconds now = hpa->view.now;
    if (SELDOM(now < hpa->last_scaled_by_hand_at))
        return hpa->state.spec->min_replicas;
    return hpa_least_reachable(&hpa->state, hpa->decision.replicas,
                               held_until == NEVER ? now : held_until);
}

/* Begins to coast, for pods that are alike. Where the count is just what the HPA wants and the
 * demand stays as it is for a whole window, a steady sleep is longer, and this returns false. */
static bool coast(HpaController *hpa, const WorkloadRun *workload, Seconds now)
{
    Count pods = hpa->decision.replicas;
    Seconds until = hpa_steady_until(&hpa->state, &hpa->decision, now);
    if (hpa->decision.desired == pods && pods > hpa->state.spec->min_replicas) {
        until = LESSER(until, now + hpa->state.down.length);
        if (until <= workload->serving.replay.next_row_at)
            return false;
    }
    Count count = floor_count(hpa, until);
    Floor *floor = &hpa->floors[(size_t)pods % LENGTH(hpa->floors)];
    if (SELDOM(floor->pods != pods || floor->count != count))
        *floor = (Floor){pods, count, readings_up_to(hpa, 0, count).most};
    hpa->coast = (Coast){now, until, floor};
    return true;
}

/* For pods that are alike, the readings of a metric that leave the recommendation as it is, or
 * under the floor. */
static HpaRange steady_readings(const HpaController *hpa, size_t metric, Seconds held_until)
{
    const HpaDecision *decision = &hpa->decision;
    Count floor = floor_count(hpa, held_until);
    if (decision->desired <= floor || metric != decision->metric)
        return readings_up_to(hpa, metric, GREATER(floor, decision->desired));
    if (decision->desired != decision->replicas)
        return HPA_NO_READINGS;
    return hpa_readings_that_keep(&hpa->state.spec->metrics[metric], hpa->readings[metric].request,
                                  hpa->state.band, decision->replicas);
}

/* Until when no sync needs to be made in full. */
static Seconds steady_until(HpaController *hpa, const WorkloadRun *workload, Seconds now)
{
    const HpaDecision *decision = &hpa->decision;
    const HpaSpec *spec = hpa->state.spec;

    /* An alert looks at the readings themselves, so that any change of them is news. */
    bool has_ranges =
        are_pods_alike(workload) && !decision->lacks_metric && !hpa->autoscaler->alert;
    bool has_changed = decision->replicas != decision->current;
    if (has_changed && !has_ranges)
        return now;
    if (hpa->usage && has_ranges && decision->proposals &&
        decision->desired <= decision->replicas) {
        HpaRange no_rise = readings_up_to(hpa, 0, decision->replicas);
        if (hpa_range_holds(no_rise, hpa->readings->usage[0]) && coast(hpa, workload, now))
            return meter_watch(hpa->meters[0], now, no_rise);
    }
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

void sleep_begin(HpaController *hpa, WorkloadRun *workload)
{
    /* KEDA counts each reading, and an edit may give weight to any recommendation. */
    bool needs_every_sync = workload->amend_readings || hpa->state.expects_edit;
    Seconds now = hpa->view.now;
    workload->steady_until = needs_every_sync ? now : steady_until(hpa, workload, now);
}

static Count count_for(const HpaController *hpa, Milli usage)
{
    return hpa_count_for_usage(hpa->state.spec->metrics, hpa->readings->request, hpa->state.band,
                               hpa->decision.replicas, usage);
}

/* Records what the coast's syncs before `now` recommended, and returns what that of `now` does. The
 * floor stands for any recommendation under it. */
static Count look_back(HpaController *hpa, Seconds now)
{
    Seconds forgotten = now - GREATER(hpa->state.down.length, 1);
    Ticks syncs = {GREATER(hpa->coast.from, forgotten), now, hpa->period};
    size_t count = signal_peaks(hpa->usage, &hpa->meters[0]->sampler, syncs,
                                hpa->coast.floor->usage, hpa->peaks);
    while (count-- > 0) {
        HpaRecommendation missed = {hpa->peaks[count].at, count_for(hpa, hpa->peaks[count].value)};
        if (missed.at == now)
            return missed.replicas;
        hpa_window_add(&hpa->state.down, missed);
    }
    return hpa->coast.floor->count;
}

void sleep_end(HpaController *hpa, Seconds now)
{
    Seconds last = now - hpa->period;
    if (!hpa->coast.floor)
        hpa_repeat(&hpa->state, &hpa->decision, last);
    else if (last > hpa->coast.from)
        hpa_window_add(&hpa->state.down, (HpaRecommendation){last, look_back(hpa, last)});
    hpa->coast = NOT_COASTING;
}

RARE HOT void sleep_sync_coasting(HpaController *hpa, WorkloadRun *workload, Seconds now)
{
    HpaDecision *decision = &hpa->decision;
    Seconds no_rise_until = workload->steady_until;
    hpa->view.now = now;
    hpa->view.up_paused = workload_is_paused(workload, true);
    hpa->view.down_paused = workload_is_paused(workload, false);
    hpa_sync_again(&hpa->state, &hpa->view, look_back(hpa, now), decision);
    workload_autoscale(workload, now, decision->replicas, "");

    /* The usage at which the count would rise does not depend on the count, so the meter's watch
     * stands. */
    workload->steady_until = no_rise_until;
    if (SELDOM(!are_pods_alike(workload) || !coast(hpa, workload, now))) {
        hpa->coast = NOT_COASTING;
        workload->steady_until = now;
    }
}
