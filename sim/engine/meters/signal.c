#include "sim/engine/meters/signal.h"

#include "models/common/alloc.h"

Signal signal_new(Milli value, Seconds memory)
{
    Signal signal = {.memory = memory, .end = 1};
    signal.steps = alloc_reserve(NULL, 1, &signal.capacity, sizeof *signal.steps);
    signal.steps[0] = (SignalStep){.from = -memory - 1, .value = value};
    return signal;
}

static uint64_t area_until(const SignalStep *step, Seconds moment)
{
    return step->area + (uint64_t)step->value * (uint64_t)(moment - step->from);
}

void signal_append(Signal *signal, Seconds now, Milli value, bool after_sampling)
{
    while (signal->first + 1 < signal->end &&
           signal->steps[signal->first + 1].from < now - signal->memory)
        signal->first++;
    QUEUE_MAKE_ROOM(signal, steps);
    uint64_t area = area_until(&signal->steps[signal->end - 1], now);
    signal->steps[signal->end++] = (SignalStep){now, after_sampling, value, area};
}

static const SignalStep *step_at(const Signal *signal, Seconds moment)
{
    size_t low = signal->first, high = signal->end;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (signal->steps[middle].from + signal->steps[middle].after_sampling <= moment)
            low = middle;
        else
            high = middle;
    }
    return &signal->steps[low];
}

Milli signal_sample(const Signal *signal, Seconds moment, Seconds window)
{
    const SignalStep *last = step_at(signal, moment);
    if (last->from <= moment - window)
        return last->value;
    const SignalStep *first = step_at(signal, moment - window);
    return (Milli)((area_until(last, moment) - area_until(first, moment - window)) /
                   (uint64_t)window);
}
