#include "sim/engine/world/sampler.h"

#include "models/common/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Looking through more steps than this for a quiet stretch costs more than a sync. */
enum { MOST_STEPS_SEEN = 16 };

/* A new signal has room for this many steps, and a grown one for this many times those that it
 * remembers, so that it is seldom full. */
enum { ROOM = 16 };

Sampler sampler_new(const MetricModel *model, const Scenario *scenario)
{
    MetricClock clock = model->clock;
    if (clock.every > 0) {
        /* The phase is put well before the run, so that the time since it is never negative. */
        clock.phase += (Seconds)(scenario->sampling.shift * (double)clock.every);
        clock.phase = clock.phase % clock.every - (HOUR / clock.every + 2) * clock.every;
    }
    return (Sampler){clock, model->average_over, LONG_AGO, HPA_ANY_READING};
}

/* Gives the signal a new array, with its steps from `first` on. */
static void move_steps(Signal *signal, const SignalStep *first, size_t capacity)
{
    size_t count = (size_t)(signal->last - first) + 1;
    signal->steps =
        memcpy(alloc_resized(NULL, capacity, sizeof *first), first, count * sizeof *first);
    signal->last = signal->steps + count - 1;
    signal->room_end = signal->steps + capacity;
}

Signal signal_new(Milli value, Seconds memory, Seconds window)
{
    Milli most = INT64_MAX / (window + 1);
    SignalStep always = {-memory - 1, -memory - 1, LESSER(value, most)};
    return signal_copy(&(Signal){memory, most, &always, &always});
}

/* The step that a sample at `moment` shows, which is no later than `latest`. */
RARE static const SignalStep *search_steps(const Signal *signal, const SignalStep *latest,
                                           Seconds moment)
{
    const SignalStep *low = signal->steps, *high = latest + 1;
    while (high - low > 1) {
        const SignalStep *middle = low + (high - low) / 2;
        if (middle->sampled_from <= moment)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The same. It is nearly always `latest` or the one before. */
static const SignalStep *step_at(const Signal *signal, const SignalStep *latest, Seconds moment)
{
    if (latest->sampled_from <= moment || latest == signal->steps)
        return latest;
    return latest[-1].sampled_from <= moment ? latest - 1 : search_steps(signal, latest, moment);
}

static const SignalStep *oldest_step(const Signal *signal)
{
    return step_at(signal, signal->last, signal->last->from - signal->memory);
}

Signal signal_copy(const Signal *signal)
{
    Signal copy = *signal;
    if (signal->steps) {
        const SignalStep *first = oldest_step(signal);
        move_steps(&copy, first, (size_t)(signal->last - first) + ROOM);
    }
    return copy;
}

RARE static void forget_old_steps(Signal *signal)
{
    SignalStep *old = signal->steps;
    const SignalStep *first = oldest_step(signal);
    size_t count = (size_t)(signal->last - first) + 1;
    if (ROOM / 2 * count > (size_t)(signal->room_end - old)) {
        move_steps(signal, first, ROOM * count);
        free(old);
    } else {
        memmove(old, first, count * sizeof *first);
        signal->last = old + count - 1;
    }
}

static uint64_t area_until(const SignalStep *step, Seconds moment)
{
    return step->area + (uint64_t)step->value * (uint64_t)(moment - step->from);
}

void signal_set(Signal *signal, Seconds now, Milli value, bool after_sampling)
{
    SignalStep *last = signal->last;
    if (signal->memory == 0) {
        last->value = value;
    } else if (value != last->value) {
        last[1] = (SignalStep){now, now + after_sampling, LESSER(value, signal->most),
                               area_until(last, now)};
        signal->last = last + 1;
        if (last + 2 == signal->room_end)
            forget_old_steps(signal);
    }
}

/* `last` is the step at `moment`. */
static Milli mean_before(const Signal *signal, const SignalStep *last, Seconds moment,
                         Seconds window)
{
    if (last->from <= moment - window)
        return last->value;
    const SignalStep *first = step_at(signal, last, moment - window);
    return (Milli)((area_until(last, moment) - area_until(first, moment - window)) /
                   (uint64_t)window);
}

Milli signal_sample(const Signal *signal, Seconds moment, Seconds window)
{
    return mean_before(signal, step_at(signal, signal->last, moment), moment, window);
}

/* A mean lies between the least and the greatest of its values. */
Seconds signal_quiet_until(const Signal *signal, const Sampler *sampler)
{
    Seconds next_taken_at = sampler->taken_at + GREATER(sampler->clock.every, 1);
    const SignalStep *step = step_at(signal, signal->last, next_taken_at - sampler->window);
    if (signal->last - step >= MOST_STEPS_SEEN)
        return sampler_shows_at(sampler, LONG_AGO);
    for (; hpa_range_holds(sampler->quiet, step->value); step++)
        if (step == signal->last)
            return NEVER;
    return sampler_notice(sampler, step->from, step->value);
}

bool signal_exceeded(const Signal *signal, Milli level, Seconds moment)
{
    const SignalStep *step = signal->last;
    while (step->value <= level && step->sampled_from > moment)
        step--;
    return step->value > level;
}

/* Only a sample that covers a step above the level can be above it, so the search goes back from
 * one such step to the next. */
size_t signal_peaks(const Signal *signal, const Sampler *sampler, Ticks ticks, Milli level,
                    Peak *peaks)
{
    Seconds oldest = ticks.after - sampler_reach(sampler);
    const SignalStep *high = signal->last;
    size_t count = 0;
    for (Seconds at = ticks.last;; at -= ticks.period) {
        for (; high->value <= level || high->sampled_from > sampler_taken_at(sampler, at); high--)
            if (high->sampled_from <= oldest)
                return count;
        if (high < signal->last) {
            Seconds gone_at = sampler_readable_at(sampler, high[1].sampled_from + sampler->window);
            if (at >= gone_at)
                at -= ((at - gone_at) / ticks.period + 1) * ticks.period;
        }
        if (at <= ticks.after)
            return count;

        Seconds moment = sampler_taken_at(sampler, at);
        const SignalStep *step = step_at(signal, high, moment);
        while (step < signal->last && step[1].sampled_from <= moment)
            step++;
        Milli value = mean_before(signal, step, moment, sampler->window);
        if (value > level) {
            peaks[count++] = (Peak){at, value};
            level = value;
        }
    }
}
