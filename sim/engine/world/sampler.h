/* A metric's clock, and the recent past of the values that it samples. */
#pragma once

#include "models/hpa/proposal.h"
#include "sim/scenario/scenario.h"

typedef struct {
    MetricClock clock;
    Seconds window;   /* that a sample is the mean of */
    Seconds taken_at; /* the sample that was read last */
    HpaRange quiet;   /* readings that would tell the autoscaler nothing new */
} Sampler;

Sampler sampler_new(const MetricModel *model, const Scenario *scenario);

/* How far into the past a reading can look. */
static inline Seconds sampler_reach(const Sampler *sampler)
{
    return sampler->clock.every + sampler->clock.delay + sampler->window;
}

/* When the sample that is read at `now` was taken. */
static inline Seconds sampler_taken_at(const Sampler *sampler, Seconds now)
{
    const MetricClock *clock = &sampler->clock;
    return now - (clock->every > 0 ? (now - clock->phase) % clock->every : 0) - clock->delay;
}

/* When a sample that was taken no earlier than `moment` can first be read. */
static inline Seconds sampler_readable_at(const Sampler *sampler, Seconds moment)
{
    const MetricClock *clock = &sampler->clock;
    Seconds readable = moment + clock->delay;
    return clock->every > 0 ? next_tick(clock->phase, clock->every, readable) : readable;
}

/* The same for a sample that has not been read yet. */
static inline Seconds sampler_shows_at(const Sampler *sampler, Seconds moment)
{
    return sampler_readable_at(sampler, GREATER(moment, sampler->taken_at + 1));
}

/* When a value that holds from `now` on can first show, if it is news; else NEVER. */
static inline Seconds sampler_notice(const Sampler *sampler, Seconds now, Milli value)
{
    return hpa_range_holds(sampler->quiet, value)
               ? NEVER
               : sampler_shows_at(sampler, now + (sampler->window > 0));
}

typedef struct {
    Seconds from;
    Seconds sampled_from; /* a second later, where the step came after its second's sample */
    Milli value;
    uint64_t area; /* under the signal up to `from`. It wraps; only differences are used */
} SignalStep;

/* A value's recent past. */
typedef struct {
    Seconds memory;
    Milli most;        /* a higher value is cut to this, so that areas do not overflow */
    SignalStep *steps; /* oldest first; release with free() */
    SignalStep *last, *room_end;
} Signal;

/* A signal that has always been `value`. It can be asked about its last `memory` seconds, for means
 * over as much as `window`. */
Signal signal_new(Milli value, Seconds memory, Seconds window);

/* A zeroed signal gives a zeroed copy. */
Signal signal_copy(const Signal *signal);

static inline Milli signal_now(const Signal *signal)
{
    return signal->last->value;
}

/* The value holds from `now` on. `after_sampling`: a sample of `now` still shows the one before. */
void signal_set(Signal *signal, Seconds now, Milli value, bool after_sampling);

/* Whether every sample that reaches back no further than `moment` shows the present value. */
static inline bool signal_is_flat_since(const Signal *signal, Seconds moment)
{
    return signal->last->sampled_from <= moment;
}

/* What a sample at `moment` shows: the mean of the `window` before it, or with none the
 * value then. */
Milli signal_sample(const Signal *signal, Seconds moment, Seconds window);

/* Until when the sampler's readings of it stay quiet, if it changes no more. */
Seconds signal_quiet_until(const Signal *signal, const Sampler *sampler);

/* Whether any sample that reaches back no further than `moment` may show more than `level`. */
bool signal_exceeded(const Signal *signal, Milli level, Seconds moment);

/* The moments `last`, `last - period` and so on, as far as they are later than `after`. */
typedef struct {
    Seconds after, last, period;
} Ticks;

typedef struct {
    Seconds at;
    Milli value;
} Peak;

/* Of the sampler's readings at those moments, finds each that is above `level` and above all later
 * ones, the latest first. Returns how many. The signal's memory must reach back to them. */
size_t signal_peaks(const Signal *signal, const Sampler *sampler, Ticks ticks, Milli level,
                    Peak *peaks);
