/* The recent samples of a series, and their mean at a cost that does not depend on their number. */
#pragma once

#include "models/common/units.h"

typedef struct {
    Seconds time;
    double value;
} TimedValue;

/* A result, and how far it may lie from the one that adding the samples oldest to newest gives. */
typedef struct {
    double value;
    double margin;
} Estimate;

/* A zeroed SampleWindow is empty. It allocates only until it has been as full as it gets. */
typedef struct {
    TimedValue *ring;
    size_t capacity; /* a power of two */
    size_t first, count;

    double sum;       /* kept running */
    double magnitude; /* of every value that `sum` has seen */
    size_t changes;   /* to `sum` since it was last added up afresh */
    bool rounded;     /* whether any of those values can make a sum round */
} SampleWindow;

/* Adds a sample, which is no older than the others. */
void sample_window_add(SampleWindow *window, Seconds time, double value);

/* Drops the samples before `earliest`, and all but the newest `most`. */
void sample_window_trim(SampleWindow *window, Seconds earliest, size_t most);

/* Takes back the newest sample. */
void sample_window_retract(SampleWindow *window);

/* The sample at `index`, counted from the oldest. */
static inline TimedValue sample_window_at(const SampleWindow *window, size_t index)
{
    return window->ring[(window->first + index) & (window->capacity - 1)];
}

/* The mean of a window that is not empty: in constant time, or by adding oldest to newest. */
Estimate sample_window_mean(const SampleWindow *window);
double sample_window_ordered_mean(const SampleWindow *window);

void sample_window_free(SampleWindow *window);
