/* A value's recent past, for samples that are delayed or averaged. */
#pragma once

#include "models/common/units.h"

typedef struct {
    Seconds from;
    bool after_sampling; /* a sample of the instant `from` still shows the value before */
    Milli value;
    uint64_t area; /* under the signal up to `from`. It wraps; only differences are used */
} SignalStep;

typedef struct {
    Seconds memory;
    SignalStep *steps; /* release with free() */
    size_t first, end, capacity;
} Signal;

/* A signal that has always been `value`, and can be asked about its last `memory` seconds. */
Signal signal_new(Milli value, Seconds memory);

/* Serves signal_set. */
void signal_append(Signal *signal, Seconds now, Milli value, bool after_sampling);

/* What a sample at `moment` shows: the mean of the `window` before it, or with none the value then.
 */
Milli signal_sample(const Signal *signal, Seconds moment, Seconds window);

/* Whether every sample that reaches back no further than `moment` shows the present value. */
static inline bool signal_is_flat_since(const Signal *signal, Seconds moment)
{
    const SignalStep *last = &signal->steps[signal->end - 1];
    return last->from + last->after_sampling <= moment;
}

static inline Milli signal_now(const Signal *signal)
{
    return signal->steps[signal->end - 1].value;
}

static inline void signal_set(Signal *signal, Seconds now, Milli value, bool after_sampling)
{
    if (signal->memory == 0)
        signal->steps->value = value;
    else if (value != signal_now(signal))
        signal_append(signal, now, value, after_sampling);
}
