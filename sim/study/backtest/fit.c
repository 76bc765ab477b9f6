#include "sim/study/backtest/fit.h"

#include "models/common/alloc.h"

#include <gsl/gsl_multifit.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_ROWS = 8, LONGEST_LAG = 2 * MINUTE, MOST_LAGS = 12, MOST_ROWS = 200000 };

#define THROTTLED 0.95

/* Row by row: the two regressors side by side, and what they are to explain. */
typedef struct {
    double *regressors, *cores;
    size_t count;
} Sample;

static bool regress(const Sample *sample, size_t terms, CpuFit *fit)
{
    gsl_matrix_const_view x =
        gsl_matrix_const_view_array_with_tda(sample->regressors, sample->count, terms, 2);
    gsl_vector_const_view y = gsl_vector_const_view_array(sample->cores, sample->count);
    double coefficients[2] = {0}, covariance[4] = {0}, residual;
    gsl_vector_view c = gsl_vector_view_array(coefficients, terms);
    gsl_matrix_view spread = gsl_matrix_view_array(covariance, terms, terms);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(sample->count, terms);
    if (!work)
        alloc_failed();
    int status =
        gsl_multifit_linear(&x.matrix, &y.vector, &c.vector, &spread.matrix, &residual, work);
    bool is_full_rank = gsl_multifit_linear_rank(1e-9, work) == terms;
    gsl_multifit_linear_free(work);

    double variance = gsl_stats_tss(sample->cores, 1, sample->count);
    *fit = (CpuFit){coefficients[0], coefficients[1], variance > 0 ? 1 - residual / variance : 0,
                    terms == 2};
    bool is_idle_clear = terms == 1 || coefficients[1] > 2 * sqrt(covariance[3]);
    return status == 0 && is_full_rank && coefficients[0] > 0 && is_idle_clear;
}

bool fit_cpu(const Trace *trace, const double *load, const double *pods, const double *cores,
             double limit, CpuFit *fit)
{
    size_t stride = trace->rows / MOST_ROWS + 1, room = trace->rows / stride + 1;
    size_t longest_lag = (size_t)(LONGEST_LAG / GREATER(trace->step, 1));
    Sample sample = {alloc_zeroed(2 * room, sizeof(double)), alloc_zeroed(room, sizeof(double)), 0};
    bool found = false;
    for (size_t lag = 0; lag <= longest_lag; lag += longest_lag / MOST_LAGS + 1) {
        sample.count = 0;
        for (size_t row = longest_lag; row < trace->rows; row += stride) {
            if (pods[row - lag] <= 0 || (limit > 0 && cores[row] >= THROTTLED * limit * pods[row]))
                continue;
            sample.regressors[2 * sample.count] = load[row - lag];
            sample.regressors[2 * sample.count + 1] = pods[row - lag];
            sample.cores[sample.count++] = cores[row];
        }
        CpuFit trial;
        if (sample.count >= LEAST_ROWS &&
            (regress(&sample, 2, &trial) || regress(&sample, 1, &trial)) &&
            (!found || trial.explained > fit->explained)) {
            *fit = trial;
            found = true;
        }
    }
    free(sample.regressors);
    free(sample.cores);
    return found;
}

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

bool fit_start_up(const Trace *trace, const double *replicas, const double *ready, Seconds *time)
{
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
