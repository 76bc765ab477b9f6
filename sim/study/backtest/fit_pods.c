#include "sim/study/backtest/fit_pods.h"

#include "models/common/alloc.h"
#include "sim/input/scenario/observed.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

#define UNEVEN_RATIO 1.5 /* of the busiest pod's CPU to the mean */
#define OFTEN_UNEVEN 0.2

/* A life must bring the error of even sharing below this share, on each half of the recording. */
#define EXPLAINS_UNEVENNESS 0.5

/* An exact fit leaves so much error, so that no life takes credit for rounding. */
#define ROUNDING 1e-4

/* Cost varies a little with load, so only less than this share of the throughput is a collapse. */
#define COLLAPSED 0.85

/* The longest comes first, and so wins where the recording cannot tell them apart. */
static const Seconds LIVES[] = {NEVER, 7200, 3600, 1800, 1200, 600, 300, 180, 120};

/* The first row from `row` on in which `ready` reaches `count`; `rows` if the count falls first. */
static size_t row_when_ready(size_t rows, const double *replicas, const double *ready, size_t row,
                             double count)
{
    enum { PATIENCE = 3600 };
    for (size_t end = LESSER(rows, row + PATIENCE); row < end && replicas[row] >= count; row++)
        if (ready[row] >= count)
            return row;
    return rows;
}

bool fit_start_up(const Trace *trace, const Workload *workload, Seconds *time)
{
    const double *replicas = workload->observed_replicas, *ready = workload->observed.ready;
    if (!ready)
        return false;
    double *waits = alloc_zeroed(trace->rows, sizeof *waits);
    size_t count = 0;
    for (size_t row = 1; row < trace->rows; row++) {
        if (replicas[row] <= replicas[row - 1])
            continue;
        size_t done = row_when_ready(trace->rows, replicas, ready, row, replicas[row]);
        if (done < trace->rows)
            waits[count++] = (double)(trace->seconds[done] - trace->seconds[row]);
    }

    /* Both moments are known only to a step. A mean undoes that rounding, and trimming
     * passes over the pods that waited for a node. */
    gsl_sort(waits, 1, count);
    if (count > 0)
        *time = llround(gsl_stats_trmean_from_sorted_data(0.2, waits, 1, count));
    free(waits);
    return count > 0;
}

/* Only rows whose whole sample saw the same several pods, with work to share, can tell. */
bool recording_is_uneven(const Trace *trace, const Workload *workload, double *share)
{
    const Observed *observed = &workload->observed;
    const double *pods = observed->ready ? observed->ready : workload->observed_replicas;
    double peak = 0, telling = 0, uneven = 0;
    *share = 0;
    if (!observed->cpu || !observed->busiest_cpu)
        return false;
    for (size_t row = 0; row < trace->rows; row++)
        peak = fmax(peak, observed->cpu[row]);
    Seconds changed = 0, settling = GREATER(observed->averaged_over, MINUTE) +
                                    (observed->ready ? 0 : workload->pod.ready_after);
    for (size_t row = 1; row < trace->rows; row++) {
        changed = pods[row] != pods[row - 1] ? trace->seconds[row] : changed;
        if (pods[row] < 2 || observed->cpu[row] <= peak / 20 ||
            trace->seconds[row] - changed < settling)
            continue;
        telling += (double)row_length(trace, row);
        if (observed->busiest_cpu[row] * pods[row] > UNEVEN_RATIO * observed->cpu[row])
            uneven += (double)row_length(trace, row);
    }
    *share = telling > 0 ? uneven / telling : 0;
    return *share >= OFTEN_UNEVEN;
}

/* The oldest pod is the busiest. It keeps what has not ended or fallen away, and gets an even part
 * of the rest, as in the simulation. Balancing is never perfect, so the busiest pod may also use a
 * constant factor more. Gives the squared error that is left on each half of the recording. */
static void try_life(const Trace *trace, const Observed *observed, Seconds life, double errors[2])
{
    double oldest = 0, both[2] = {0}, modelled[2] = {0}, recorded[2] = {0};
    for (size_t row = 0; row < trace->rows; row++) {
        double cpu = observed->cpu[row], before = row > 0 ? observed->cpu[row - 1] : 0;
        double seconds = row > 0 ? (double)row_length(trace, row - 1) : 0;
        double kept = life > 0 && before > 0 ? fmin(exp(-seconds / (double)life), cpu / before) : 0;
        double pods = fmax(observed->serving[row], 1);
        oldest = fmin(fmax(oldest * kept + (cpu - before * kept) / pods, cpu / pods), cpu);
        if (pods < 2)
            continue;
        size_t half = recording_half(trace, row);
        both[half] += oldest * observed->busiest_cpu[row];
        modelled[half] += oldest * oldest;
        recorded[half] += observed->busiest_cpu[row] * observed->busiest_cpu[row];
    }
    double factor = fmin(fmax((both[0] + both[1]) / (modelled[0] + modelled[1]), 1), UNEVEN_RATIO);
    for (size_t half = 0; half < 2; half++)
        errors[half] = (1 + ROUNDING) * recorded[half] - 2 * factor * both[half] +
                       factor * factor * modelled[half];
}

Seconds fit_connection_life(const Trace *trace, const Workload *workload)
{
    const Observed *observed = &workload->observed;
    if (!observed->cpu || !observed->busiest_cpu)
        return 0;
    double even[2], errors[2], least = INFINITY, share;
    Seconds life = recording_is_uneven(trace, workload, &share) ? NEVER : 0;
    try_life(trace, observed, 0, even);
    for (size_t i = 0; i < LENGTH(LIVES); i++) {
        try_life(trace, observed, LIVES[i], errors);
        if (errors[0] < EXPLAINS_UNEVENNESS * even[0] &&
            errors[1] < EXPLAINS_UNEVENNESS * even[1] && errors[0] + errors[1] < least) {
            least = errors[0] + errors[1];
            life = LIVES[i];
        }
    }
    return life;
}

bool fit_collapse(const Trace *trace, const Workload *workload, const CpuFit *fit, double *share)
{
    enum { LEAST_ROWS = 2, SCATTERS = 2 };
    const Observed *observed = &workload->observed;
    Arena scratch = {0};
    const double *warming = pods_warming(&scratch, trace, workload, fit->warm_for);
    double *shares = ARENA_ARRAY(&scratch, double, trace->rows);
    double *wasted = ARENA_ARRAY(&scratch, double, trace->rows);
    size_t count = 0;
    for (size_t row = 0; row < trace->rows; row++) {
        if (!observed_is_saturated(observed, row) || warming[row] > 0)
            continue;

        /* Where only the busiest pod is at its limit, the others served what their CPU pays for. */
        double pods = observed->serving[row];
        double busy = observed->cpu[row] - fit->idle * pods;
        double throttled =
            observed_all_saturated(observed, row) ? busy : observed->busiest_cpu[row] - fit->idle;
        wasted[count] = busy - fit->per_unit * observed->load[row];
        shares[count] = 1 - wasted[count] / throttled;
        count++;
    }
    *share = count > 0 ? fmax(gsl_stats_median(shares, 1, count), 0.05) : 1;

    /* The noise of many pods' CPU can pass for much of one pod's. */
    bool is_shown = count >= LEAST_ROWS && *share < COLLAPSED &&
                    gsl_stats_median(wasted, 1, count) > SCATTERS * fit->scatter;
    arena_free(&scratch);
    return is_shown;
}
