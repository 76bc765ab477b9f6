/* A metric that each pod reports.
 *
 * A late sample describes the pods as they were when it was taken. Pods added since have none, and
 * the old ones still show the load that they carried alone. That is why real HPAs overshoot. */
#include "models/common/alloc.h"
#include "sim/engine/world/meter.h"

#include <stdlib.h>

typedef struct {
    Milli *usage; /* by group, with room for one more than there are cohorts and settled pods */
    size_t usage_capacity;
} PerPod;

static void start(Meter *meter, const Scenario *scenario)
{
    (void)scenario;
    PerPod *state = meter->state;
    meter->signal = signal_new(serving_usage(meter->serving, meter->model, NULL),
                               sampler_reach(&meter->sampler), meter->sampler.window);
    state->usage = alloc_reserve(NULL, 2, &state->usage_capacity, sizeof *state->usage);
}

static Signal *own_signal(const Meter *meter, const Cohort *cohort)
{
    return &cohort->usage[meter->model - meter->serving->spec->metrics];
}

/* Until a cohort had a signal of its own, it used what the settled pods did. */
RARE static void note_cohorts(const Meter *meter, Seconds now, bool after_sampling)
{
    const Pods *pods = meter->serving->pods;
    for (const Cohort *cohort = pods->cohorts; cohort < pods->cohorts + pods->cohort_count;
         cohort++) {
        if (!cohort->usage)
            continue;
        Signal *signal = own_signal(meter, cohort);
        if (!signal->steps)
            *signal = signal_copy(&meter->signal);
        signal_set(signal, now, serving_usage(meter->serving, meter->model, cohort),
                   after_sampling);
    }
}

HOT Seconds per_pod_note(Meter *meter, Seconds now, bool after_sampling)
{
    if (SELDOM(meter->serving->pods->have_own_usage))
        note_cohorts(meter, now, after_sampling);
    meter->usage = serving_usage(meter->serving, meter->model, NULL);
    signal_set(&meter->signal, now, meter->usage, after_sampling);
    return sampler_notice(&meter->sampler, now, signal_now(&meter->signal));
}

/* The sample of a cohort that has no signal of its own: it starts, and then shares evenly. */
static Milli starting_sample(const Meter *meter, const Cohort *cohort)
{
    const MetricModel *model = meter->model;
    const Signal *signal = &meter->signal;
    Seconds taken_at = meter->sampler.taken_at;
    Seconds running_at = cohort->runs_at, ready_at = cohort->ready_at;
    Milli starting = LESSER(model->starting, signal->most);
    if (model->cap != NO_QUANTITY)
        starting = LESSER(starting, model->cap);
    if (taken_at < ready_at)
        return starting;

    Seconds ready_for = LESSER(model->average_over, taken_at - ready_at);
    Seconds sampled_for = LESSER(model->average_over, taken_at - running_at);
    Milli ready = signal_sample(signal, taken_at, ready_for);
    if (starting == NO_QUANTITY || sampled_for == ready_for)
        return ready;
    return (ready * ready_for + starting * (sampled_for - ready_for)) / sampled_for;
}

/* A sample is the mean over as much of the window as the pods had something to report. */
static Milli cohort_sample(const Meter *meter, const Cohort *cohort, Seconds now)
{
    const MetricModel *model = meter->model;
    Seconds taken_at = meter->sampler.taken_at;
    bool reports_early = model->starting != NO_QUANTITY || model->warming > 0;
    Seconds first = reports_early || cohort_was_ready(cohort) ? cohort->runs_at : cohort->ready_at;
    if (cohort->failed_at != NEVER && taken_at < cohort->failed_at)
        first = cohort->started + meter->serving->pods->ages.begins[POD_RUNNING];
    bool was_created_later = taken_at < now && taken_at == cohort->started;
    if (taken_at < first || was_created_later)
        return NO_QUANTITY;
    if (!cohort->usage || !own_signal(meter, cohort)->steps)
        return starting_sample(meter, cohort);
    return signal_sample(own_signal(meter, cohort), taken_at,
                         LESSER(meter->sampler.window, taken_at - first));
}

static bool was_down(const Cohort *cohort, Seconds moment)
{
    return cohort->count > 0 && cohort->failed_at <= moment && moment < cohort->runs_at;
}

static void read_cohorts(Meter *meter, Seconds now, HpaReading *reading)
{
    PerPod *state = meter->state;
    const Pods *pods = meter->serving->pods;
    state->usage = alloc_reserve(state->usage, pods->cohort_count + 2, &state->usage_capacity,
                                 sizeof *state->usage);
    for (size_t i = 0; i < pods->cohort_count; i++) {
        state->usage[1 + i] = cohort_sample(meter, &pods->cohorts[i], now);
        if (meter->model->fails_on_crash && was_down(&pods->cohorts[i], meter->sampler.taken_at))
            reading->available = false;
    }
}

HOT static void read_usage(Meter *meter, Seconds now, Count replicas, HpaReading *reading)
{
    (void)replicas;
    PerPod *state = meter->state;
    size_t cohort_count = meter->serving->pods->cohort_count;
    if (cohort_count > 0)
        read_cohorts(meter, now, reading);
    reading->usage = state->usage;
    state->usage[0] = signal_sample(&meter->signal, meter->sampler.taken_at, meter->sampler.window);
    state->usage[1 + cohort_count] = NO_QUANTITY;
}

static Seconds steady_until(const Meter *meter, Seconds now)
{
    if (meter->serving->pods->cohort_count > 0)
        return now;
    return signal_quiet_until(&meter->signal, &meter->sampler);
}

void per_pod_remember(Meter *meter, Seconds time)
{
    meter->signal.memory = GREATER(meter->signal.memory, sampler_reach(&meter->sampler) + time);
}

Milli per_pod_sample(Meter *meter, Seconds now)
{
    Sampler *sampler = &meter->sampler;
    sampler->taken_at = sampler_taken_at(sampler, now);
    sampler->quiet = HPA_ANY_READING;
    PerPod *state = meter->state;
    state->usage[0] = signal_sample(&meter->signal, sampler->taken_at, sampler->window);
    return state->usage[0];
}

Seconds per_pod_watch(Meter *meter, HpaRange range)
{
    const PerPod *state = meter->state;
    meter->sampler.quiet = range;
    if (!hpa_range_holds(range, state->usage[0]))
        return LONG_AGO;
    return signal_quiet_until(&meter->signal, &meter->sampler);
}

static void finish(Meter *meter, Seconds end, Scores *scores)
{
    (void)end, (void)scores;
    PerPod *state = meter->state;
    free(meter->signal.steps);
    free(state->usage);
}

const MeterType PER_POD_METER = {sizeof(PerPod), start,        per_pod_note,
                                 read_usage,     steady_until, finish};
