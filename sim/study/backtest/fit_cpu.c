#include "sim/study/backtest/fit_cpu.h"

#include "models/common/alloc.h"
#include "sim/input/scenario/observed.h"

#include <float.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_ROWS = 8, LEAST_STARTS = 3, LONGEST_LAG = 2 * MINUTE, MOST_LAGS = 12 };

static const Seconds WARM_UPS[] = {15, 30, 45, 60, 75, 90, 105, 120, 150, 180, 240, 300, 420, 600};

/* Idle CPU must bring the error on the other half of the rows below this share. */
#define IDLE_HELPS 0.9

/* A warm-up must remove this share of the error in the rows that have a warming pod. They may be
 * few in a long recording, so the error of all rows would hardly show it. */
#define WARM_UP_EXPLAINS 0.3

/* The columns of a regression. The last is what the others are to explain. */
enum { LOAD, PODS, WARMING, CORES, COLUMNS };

/* The sums of the products of each two columns, which are all that least squares needs. */
typedef struct {
    double products[COLUMNS][COLUMNS];
    double cores;
    size_t rows;
} Sums;

/* Two halves of a recording, each to check what is fitted to the other, and then both. */
typedef struct {
    Sums halves[2], whole;
    Sums warm; /* the rows that have a warming pod */
} Sample;

static void add_row(Sums *sums, const double row[COLUMNS])
{
    for (size_t i = 0; i < COLUMNS; i++)
        for (size_t j = 0; j < COLUMNS; j++)
            sums->products[i][j] += row[i] * row[j];
    sums->cores += row[CORES];
    sums->rows++;
}

/* Fits the columns whose bit is set in `terms`. False unless each gets a cost above 0. */
static bool solve(const Sums *sums, unsigned terms, double costs[CORES])
{
    double square[CORES][CORES], right[CORES];
    for (size_t i = 0; i < CORES; i++) {
        right[i] = terms >> i & 1 ? sums->products[i][CORES] : 0;
        for (size_t j = 0; j < CORES; j++)
            square[i][j] = terms >> i & terms >> j & 1 ? sums->products[i][j] : i == j;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(square[0], CORES, CORES);
    gsl_vector_view b = gsl_vector_view_array(right, CORES),
                    x = gsl_vector_view_array(costs, CORES);
    if (gsl_linalg_cholesky_decomp1(&matrix.matrix) != 0 ||
        gsl_linalg_cholesky_solve(&matrix.matrix, &b.vector, &x.vector) != 0)
        return false;
    for (size_t i = 0; i < CORES; i++)
        if (terms >> i & 1 && !(costs[i] > 0 && isfinite(costs[i])))
            return false;
    return true;
}

static double squared_error(const Sums *sums, const double costs[CORES])
{
    double error = sums->products[CORES][CORES];
    for (size_t i = 0; i < CORES; i++) {
        error -= 2 * costs[i] * sums->products[i][CORES];
        for (size_t j = 0; j < CORES; j++)
            error += costs[i] * costs[j] * sums->products[i][j];
    }

    /* An exact fit leaves only rounding, which no further term may take credit for. */
    return fmax(error, 1e-9 * sums->products[CORES][CORES]);
}

/* The error on one half with the costs that are fitted to the other; infinite if none can be. */
static double unseen_error(const Sample *sample, unsigned terms, size_t half)
{
    double costs[CORES];
    return solve(&sample->halves[1 - half], terms, costs)
               ? squared_error(&sample->halves[half], costs)
               : INFINITY;
}

static double unseen_errors(const Sample *sample, unsigned terms)
{
    return unseen_error(sample, terms, 0) + unseen_error(sample, terms, 1);
}

/* The rows in which CPU followed the load. A mean shows that a pod is at its limit only a window
 * after it got there, and still holds some of that time a window later. */
static const bool *unsaturated_rows(Arena *arena, const Trace *trace, const Observed *observed,
                                    Seconds margin, size_t *count)
{
    bool *is_usable = ARENA_ARRAY(arena, bool, trace->rows);
    Seconds nearest = LONG_AGO;
    for (size_t row = 0; row < trace->rows; row++) {
        nearest = observed_is_saturated(observed, row) ? trace->seconds[row] : nearest;
        is_usable[row] = observed->serving[row] > 0 && trace->seconds[row] > nearest + margin;
    }
    nearest = NEVER;
    *count = 0;
    for (size_t row = trace->rows; row-- > 0;) {
        nearest = observed_is_saturated(observed, row) ? trace->seconds[row] : nearest;
        is_usable[row] &= trace->seconds[row] + margin < nearest;
        *count += is_usable[row];
    }
    return is_usable;
}

/* The rows to regress on. Each one's CPU is paired with the load of `lag` rows before. */
typedef struct {
    const Trace *trace;
    const Observed *observed;
    const bool *is_usable;
    long lag;
} Rows;

static size_t load_row(const Rows *rows, size_t row)
{
    return (size_t)GREATER(0, LESSER((long)row - rows->lag, (long)rows->trace->rows - 1));
}

/* `warming` may be null. */
static Sample sample_rows(const Rows *rows, const double *warming)
{
    const Observed *observed = rows->observed;
    Sample sample = {0};
    for (size_t row = 0; row < rows->trace->rows; row++) {
        size_t then = load_row(rows, row);
        if (!rows->is_usable[row] || !rows->is_usable[then])
            continue;
        const double values[COLUMNS] = {observed->load[then], observed->serving[row],
                                        warming ? warming[row] : 0, observed->cpu[row]};
        add_row(&sample.halves[recording_half(rows->trace, row)], values);
        add_row(&sample.whole, values);
        if (values[WARMING] > 0)
            add_row(&sample.warm, values);
    }
    return sample;
}

static double unexplained(const Sums *sums, const double costs[CORES])
{
    double variance = sums->products[CORES][CORES] - sums->cores * sums->cores / (double)sums->rows;
    return variance > 0 ? squared_error(sums, costs) / variance : 1;
}

static bool find_lag(Rows *rows)
{
    long longest = (long)(LONGEST_LAG / GREATER(rows->trace->step, 1));
    long stride = longest / MOST_LAGS + 1;
    double least = INFINITY, costs[CORES];
    Rows tried = *rows;
    for (tried.lag = -(longest / 4 / stride) * stride; tried.lag <= longest; tried.lag += stride) {
        Sample sample = sample_rows(&tried, NULL);
        if (sample.whole.rows < LEAST_ROWS || !solve(&sample.whole, 1 << LOAD, costs))
            continue;
        double error = unexplained(&sample.whole, costs);
        if (error < least) {
            least = error;
            rows->lag = tried.lag;
        }
    }
    return isfinite(least);
}

/* No pod uses less than its idle CPU. Where the load hardly varies, the pods follow the CPU so
 * closely that a regression would give them the load's cost. */
static double most_idle(const Trace *trace, const Observed *observed)
{
    double *each = alloc_zeroed(trace->rows, sizeof *each);
    size_t count = 0;
    for (size_t row = 0; row < trace->rows; row++)
        if (observed->serving[row] > 0)
            each[count++] = observed->cpu[row] / observed->serving[row];
    double least = gsl_stats_select(each, 1, count, count / 100);
    double usual = gsl_stats_select(each, 1, count, count * 9 / 10);
    free(each);
    return fmin(1.25 * least, usual / 2);
}

/* Many lengths are tried on few starts, so a warm-up must be many standard errors above nothing.
 * `without` is the error that is left with none. Rows whose means `overlap` so many times repeat
 * each other's evidence. */
static bool stands_out(const Sums *sums, const double costs[CORES], double without, double overlap)
{
    enum { STANDARD_ERRORS = 6 };
    double error = squared_error(sums, costs);
    return (without - error) * (double)sums->rows / overlap >
           STANDARD_ERRORS * STANDARD_ERRORS * error;
}

/* Pods start when the load rises, so a warm-up must explain more than load and idle CPU can, on
 * rows that it was not fitted to. */
static bool warm_up_is_shown(const Rows *rows, const Sample *sample, unsigned terms,
                             const double costs[CORES])
{
    double plain[CORES];
    unsigned with_idle = 1 << LOAD | 1 << PODS;
    if (!solve(&sample->whole, with_idle, plain) && !solve(&sample->whole, 1 << LOAD, plain))
        return false;
    double without = fmin(unseen_errors(sample, 1 << LOAD), unseen_errors(sample, with_idle));
    double overlap = (double)rows->observed->averaged_over / (double)GREATER(rows->trace->step, 1);
    return without - unseen_errors(sample, terms) >
               WARM_UP_EXPLAINS * squared_error(&sample->warm, plain) &&
           stands_out(&sample->whole, costs, squared_error(&sample->whole, plain),
                      fmax(overlap, 1));
}

static bool regress(Rows *rows, const Workload *workload, CpuFit *fit)
{
    if (!find_lag(rows))
        return false;
    double idle_bound = most_idle(rows->trace, rows->observed), least = INFINITY;
    for (size_t i = 0; i <= LENGTH(WARM_UPS); i++) {
        Arena scratch = {0};
        Seconds warm_for = i > 0 ? WARM_UPS[i - 1] : 0;
        Sample sample = sample_rows(
            rows, i > 0 ? pods_warming(&scratch, rows->trace, workload, warm_for) : NULL);
        arena_free(&scratch);
        for (unsigned has_idle = 0; has_idle <= 1; has_idle++) {
            unsigned terms = 1U << LOAD | has_idle << PODS | (unsigned)(i > 0) << WARMING;
            double costs[CORES], error = fmin(unseen_errors(&sample, terms), DBL_MAX);
            error /= has_idle ? IDLE_HELPS : 1;
            if (error >= least || !solve(&sample.whole, terms, costs) || costs[PODS] > idle_bound ||
                (i > 0 && !warm_up_is_shown(rows, &sample, terms, costs)))
                continue;
            least = error;
            *fit = (CpuFit){costs[LOAD],
                            costs[PODS],
                            costs[WARMING],
                            warm_for,
                            1 - unexplained(&sample.whole, costs),
                            sqrt(squared_error(&sample.whole, costs) / (double)sample.whole.rows)};
        }
    }
    return isfinite(least);
}

/* Demand is unknown, but it moves slowly beside a warm-up, so changes from row to row are fitted.
 * Pods also start because demand rose. That never explains the CPU's fall as their warm-up ends,
 * so the rises are one half of the sample and the falls the other. */
static Sample sample_changes(const Trace *trace, const double *cpu, const double *warming)
{
    Sample sample = {0};
    for (size_t row = 1; row < trace->rows; row++) {
        const double values[COLUMNS] = {
            [WARMING] = warming[row] - warming[row - 1], [CORES] = cpu[row] - cpu[row - 1]};
        if (fabs(values[WARMING]) > 1e-9)
            add_row(&sample.halves[values[WARMING] < 0], values);
        add_row(&sample.whole, values);
    }
    return sample;
}

/* No pod burns more than its limit. Without that bound, too short a warm-up can fit best. */
static bool solve_warming(const Sums *sums, const Workload *workload, double costs[CORES])
{
    if (!solve(sums, 1 << WARMING, costs))
        return false;
    if (workload->observed.cpu_limit > 0)
        costs[WARMING] = fmin(costs[WARMING], workload->observed.cpu_limit);
    return true;
}

/* The least error if the CPU began to rise before the pods were made, and so was their cause. */
static double error_as_cause(const Trace *trace, const Workload *workload, const double *cpu)
{
    const Observed *observed = &workload->observed;
    Seconds lead = GREATER(trace->step, 30);
    double least = INFINITY, costs[CORES];
    for (size_t i = 0; i < LENGTH(WARM_UPS); i++) {
        Arena scratch = {0};
        Sample sample =
            sample_changes(trace, cpu,
                           pods_aged(&scratch, trace, workload->observed_replicas, -lead,
                                     WARM_UPS[i] - lead, observed->averaged_over));
        arena_free(&scratch);
        if (solve_warming(&sample.whole, workload, costs))
            least = fmin(least, squared_error(&sample.whole, costs));
    }
    return least;
}

double pods_started(const Trace *trace, const Workload *workload)
{
    double started = 0;
    for (size_t row = 1; row < trace->rows; row++)
        started += fmax(workload->observed_replicas[row] - workload->observed_replicas[row - 1], 0);
    return started;
}

/* Whether the cost of the rises explains most of the falls, and the other way round. */
static bool holds_both_ways(const Sample *sample)
{
    for (size_t half = 0; half < 2; half++)
        if (!(unseen_error(sample, 1 << WARMING, half) <
              sample->halves[half].products[CORES][CORES] / 3))
            return false;
    return true;
}

bool fit_warm_up(const Trace *trace, const Workload *workload, const double *cpu, CpuFit *fit)
{
    if (pods_started(trace, workload) < LEAST_STARTS)
        return false;
    double as_cause = error_as_cause(trace, workload, cpu), least = INFINITY, costs[CORES];
    CpuFit best = *fit;
    bool is_shown = false;
    for (size_t i = 0; i < LENGTH(WARM_UPS); i++) {
        Arena scratch = {0};
        Sample sample =
            sample_changes(trace, cpu, pods_warming(&scratch, trace, workload, WARM_UPS[i]));
        arena_free(&scratch);
        if (!solve_warming(&sample.whole, workload, costs))
            continue;
        double error = squared_error(&sample.whole, costs);
        is_shown |= error < as_cause && holds_both_ways(&sample) &&
                    stands_out(&sample.whole, costs, sample.whole.products[CORES][CORES], 1);
        if (error < least) {
            least = error;
            best.warming = costs[WARMING];
            best.warm_for = WARM_UPS[i];
        }
    }
    if (is_shown)
        *fit = best;
    return is_shown;
}

bool fit_cpu(const Trace *trace, const Workload *workload, CpuFit *fit)
{
    const Observed *observed = &workload->observed;
    Arena scratch = {0};
    size_t usable;
    Rows rows = {trace, observed,
                 unsaturated_rows(&scratch, trace, observed, observed->averaged_over, &usable)};
    bool is_fitted = regress(&rows, workload, fit);
    if (!is_fitted) {
        rows.is_usable = unsaturated_rows(&scratch, trace, observed, 0, &usable);
        is_fitted = regress(&rows, workload, fit);
    }

    /* Pods that warm at their limit did so in the very rows that were left out. */
    if (is_fitted && fit->warming == 0 && usable < trace->rows) {
        double *rest = ARENA_ARRAY(&scratch, double, trace->rows);
        for (size_t row = 0; row < trace->rows; row++)
            rest[row] = observed->cpu[row] - fit->per_unit * observed->load[load_row(&rows, row)] -
                        fit->idle * observed->serving[row];
        fit_warm_up(trace, workload, rest, fit);
    }
    arena_free(&scratch);
    return is_fitted;
}
