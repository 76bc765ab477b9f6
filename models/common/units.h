/* The units that every model counts in, and the arithmetic that they share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A moment, counted from the start of the run, or a length of time. */
typedef int64_t Seconds;

/* A Kubernetes quantity in thousandths: 250m of CPU is 250, a byte of memory is 1000. */
typedef int64_t Milli;

/* A count of pods or nodes. Kubernetes keeps these in 32 bits. */
typedef int32_t Count;

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* Beyond any run in either direction, yet safe to add a duration to. */
#define NEVER (INT64_MAX / 4)
#define LONG_AGO (-NEVER)

/* A count or a quantity that is absent. */
#define NO_COUNT (-1)
#define NO_QUANTITY (-1)

/* Keeps a function out of line, and so off the path that a sweep takes at every sample. */
#define RARE __attribute__((noinline))

/* Inlines into a function on that path all that it calls, but for what is RARE. A function
 * that is both starts a path of its own. */
#define HOT __attribute__((flatten))

/* Tells the compiler which way a test on that path goes. */
#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define SELDOM(condition) __builtin_expect(!!(condition), 0)

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* These evaluate their arguments twice. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* The least whole count that is at least `value`. Saturates at 0 and 2^31 - 1. */
static inline Count count_ceil(double value)
{
    if (SELDOM(!(value > 0)))
        return 0;
    if (SELDOM(value >= INT32_MAX))
        return INT32_MAX;
    Count whole = (Count)value;
    return whole + !(whole >= value);
}

/* The first of `first`, `first + period`, ... that is not before `moment`. */
static inline Seconds next_tick(Seconds first, Seconds period, Seconds moment)
{
    return moment <= first ? first : first + (moment - first + period - 1) / period * period;
}
