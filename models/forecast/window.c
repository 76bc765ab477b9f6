#include "models/forecast/window.h"

#include "models/common/alloc.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 8, SPARE_CHANGES = 64 };

/* Multiples of 2^-16 add up exactly in any order while they stay below 2^36. A steady round load
 * can sit right on a decision's boundary, where any margin would call for the ordered sum. */
#define EXACT_STEPS 0x1p16
#define EXACT_LIMIT 0x1p36

static void account(SampleWindow *window, double value)
{
    window->sum += value;
    window->magnitude += fabs(value);
    window->rounded = window->rounded || !(window->magnitude < EXACT_LIMIT) ||
                      (double)(int64_t)(value * EXACT_STEPS) != value * EXACT_STEPS;
}

/* Adding up afresh once in every few turns of the window keeps the error from building up. */
static void note_change(SampleWindow *window)
{
    if (++window->changes < 4 * window->count + SPARE_CHANGES && isfinite(window->sum))
        return;
    window->sum = window->magnitude = 0;
    window->changes = 0;
    window->rounded = false;
    for (size_t i = 0; i < window->count; i++)
        account(window, sample_window_at(window, i).value);
}

static void grow(SampleWindow *window)
{
    size_t capacity = GREATER(2 * window->capacity, FIRST_CAPACITY);
    TimedValue *ring = alloc_zeroed(capacity, sizeof *ring);
    for (size_t i = 0; i < window->count; i++)
        ring[i] = sample_window_at(window, i);
    free(window->ring);
    window->ring = ring;
    window->capacity = capacity;
    window->first = 0;
}

void sample_window_add(SampleWindow *window, Seconds time, double value)
{
    if (window->count == window->capacity)
        grow(window);
    size_t slot = (window->first + window->count++) & (window->capacity - 1);
    window->ring[slot] = (TimedValue){time, value};
    account(window, value);
    note_change(window);
}

void sample_window_trim(SampleWindow *window, Seconds earliest, size_t most)
{
    while (window->count > most || (window->count && window->ring[window->first].time < earliest)) {
        window->sum -= window->ring[window->first].value;
        window->first = (window->first + 1) & (window->capacity - 1);
        window->count--;
        note_change(window);
    }
}

void sample_window_retract(SampleWindow *window)
{
    window->sum -= sample_window_at(window, --window->count).value;
    note_change(window);
}

/* Each addition is off by at most half an epsilon of `magnitude`. Neither the running sum nor the
 * ordered one has made more than twice `count + changes` of them. */
Estimate sample_window_mean(const SampleWindow *window)
{
    double count = (double)window->count;
    double additions = 2 * (count + (double)window->changes);
    double error = window->rounded ? 2 * additions * DBL_EPSILON * window->magnitude : 0;
    return (Estimate){window->sum / count, error / count};
}

double sample_window_ordered_mean(const SampleWindow *window)
{
    double sum = 0;
    for (size_t i = 0; i < window->count; i++)
        sum += sample_window_at(window, i).value;
    return sum / (double)window->count;
}

void sample_window_free(SampleWindow *window)
{
    free(window->ring);
    *window = (SampleWindow){0};
}
