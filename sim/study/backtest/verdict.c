#include "sim/study/backtest/verdict.h"

#include "sim/study/backtest/fit_pods.h"

#include <math.h>

const char *const DOUBT_KEYS[DOUBT_COUNT] = {"poor_match", "pinned", "few_changes",
                                             "saturated",  "uneven", "unready"};

enum { LEAST_CHANGES = 2 };

#define CLOSE_SHARE 0.95  /* of the time within one replica is a match, */
#define CLOSE_ERROR 0.05  /* and so is a mean error of this share of the replicas */
#define MOSTLY_AT_MAX 0.5 /* where the count says nothing of how much more was wanted */
#define MOSTLY_AT_MIN 0.9 /* a quiet night at the minimum is usual */
#define OFTEN_SATURATED 0.05

Verdict verdict_of(const Scenario *scenario, size_t workload, const Agreement *agreement)
{
    const Trace *trace = scenario->trace;
    const Workload *spec = &scenario->workloads[workload];
    const double *replicas = spec->observed_replicas;
    double at_max = 0, at_min = 0, saturated = 0, ups = 0, downs = 0, uneven;
    for (size_t row = 0; row < trace->rows; row++) {
        double share = (double)row_length(trace, row) / (double)trace->duration;
        at_max += replicas[row] >= spec->autoscaler.max_replicas ? share : 0;
        at_min += replicas[row] <= spec->autoscaler.min_replicas ? share : 0;
        saturated += observed_is_saturated(&spec->observed, row) ? share : 0;
        ups += row > 0 && replicas[row] > replicas[row - 1];
        downs += row > 0 && replicas[row] < replicas[row - 1];
    }
    double error = agreement->mean_error / fmax(agreement->mean_observed, 1);
    double unready =
        fmax(agreement->ready_error - agreement->mean_error, 0) / fmax(agreement->mean_observed, 1);
    bool is_uneven = recording_is_uneven(trace, spec, &uneven);
    Verdict verdict = {
        .vouches = true,
        .has = {agreement->within_one_share < CLOSE_SHARE && error > CLOSE_ERROR,
                at_max >= MOSTLY_AT_MAX || at_min >= MOSTLY_AT_MIN,
                fmin(ups, downs) < LEAST_CHANGES, saturated >= OFTEN_SATURATED, is_uneven,
                unready > CLOSE_ERROR},
        .measures = {error, fmin(at_max + at_min, 1), fmin(ups, downs), saturated, uneven, unready},
    };
    for (Doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        verdict.vouches &= !verdict.has[doubt];
    return verdict;
}

/* The widths come from real pairs of runs; docs/backtest.md says how often they held. */
SavingRange saving_range(double saving, bool vouched)
{
    double margin = vouched ? 0.05 + 0.25 * fabs(saving) : 0.08 + 0.5 * fabs(saving);
    return (SavingRange){saving - margin, fmin(saving + margin, 1)};
}
