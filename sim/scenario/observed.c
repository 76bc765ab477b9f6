#include "sim/scenario/observed.h"

#include <math.h>

/* This near its limit, a pod is throttled for part of each sample. */
#define SATURATED 0.9

bool observed_all_saturated(const Observed *observed, size_t row)
{
    return observed->cpu_limit > 0 && observed->cpu && observed->cpu[row] > 0 &&
           observed->cpu[row] >= SATURATED * observed->cpu_limit * observed->serving[row];
}

bool observed_is_saturated(const Observed *observed, size_t row)
{
    return observed_all_saturated(observed, row) ||
           (observed->cpu_limit > 0 && observed->cpu && observed->busiest_cpu &&
            observed->busiest_cpu[row] >= SATURATED * observed->cpu_limit);
}

/* A count that differs from the row before changed at some time between the two. */
static double change_time(const Trace *trace, size_t row)
{
    return (double)trace->seconds[row] -
           (double)LESSER(trace->seconds[row] - trace->seconds[row - 1], trace->step) / 2;
}

/* Adds `amount`, which lasted from `from` until `until`, to the mean of each row that covers it. */
static void spread(const Trace *trace, double from, double until, double amount, Seconds window,
                   double *means)
{
    double width = (double)GREATER(window, 1);
    for (size_t row = trace_row_at(trace, (Seconds)fmax(from, 0));
         row < trace->rows && (double)trace->seconds[row] - width < until; row++) {
        double end = (double)trace->seconds[row];
        means[row] += amount * fmax(fmin(end, until) - fmax(end - width, from), 0) / width;
    }
}

const double *trailing_mean(Arena *arena, const Trace *trace, const double *values, Seconds window)
{
    if (window == 0)
        return values;
    double *means = ARENA_ARRAY(arena, double, trace->rows);
    for (size_t row = 0, first = 0; row < trace->rows; row++) {
        if (row + 1 < trace->rows && values[row + 1] == values[row])
            continue;
        spread(trace, first ? change_time(trace, first) : -INFINITY,
               row + 1 < trace->rows ? change_time(trace, row + 1) : INFINITY, values[row], window,
               means);
        first = row + 1;
    }
    return means;
}

/* Pods that were made together. */
typedef struct {
    double born, count;
} Batch;

const double *pods_aged(Arena *arena, const Trace *trace, const double *replicas, Seconds from,
                        Seconds until, Seconds window)
{
    double *means = ARENA_ARRAY(arena, double, trace->rows);
    LIST(Batch) batches = {0};
    for (size_t row = 1; row <= trace->rows; row++) {
        double now = row < trace->rows ? change_time(trace, row) : INFINITY;
        double change = row < trace->rows ? replicas[row] - replicas[row - 1] : -INFINITY;
        if (change > 0)
            LIST_ADD(arena, batches, (Batch){now, change});
        while (change < 0 && batches.count > 0) {
            Batch *newest = &batches.items[batches.count - 1];
            double gone = fmin(-change, newest->count);
            spread(trace, newest->born + (double)from, fmin(newest->born + (double)until, now),
                   gone, window, means);
            change += gone;
            newest->count -= gone;
            batches.count -= newest->count <= 0;
        }
    }
    return means;
}
