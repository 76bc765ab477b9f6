/* The exact 99th percentile of a value over time, in memory for a hundredth of the time. */
#pragma once

#include "models/common/units.h"

typedef struct {
    double value;
    Seconds seconds;
} TailEntry;

/* The highest values seen, as a heap with the least on top. */
typedef struct {
    TailEntry *heap; /* release with free() */
    size_t count, capacity;
    Seconds kept, wanted;
    double floor; /* no value up to this can be among them */
} Tail;

/* For at most `longest` seconds of values, none negative. */
Tail tail_new(Seconds longest);

void tail_insert(Tail *tail, double value, Seconds seconds);

static inline void tail_add(Tail *tail, double value, Seconds seconds)
{
    if (value > tail->floor)
        tail_insert(tail, value, seconds);
}

/* The least value that 99% of the `total` seconds added do not exceed; NaN for none. Ends its use.
 */
double tail_p99(Tail *tail, Seconds total);
