/* One workload of a scan: calibrated to its recording, backtested, tuned, and given a verdict. */
#pragma once

#include "sim/input/live/observation.h"
#include "sim/study/backtest/calibrate.h"
#include "sim/study/backtest/verdict.h"
#include "sim/study/tune/tuning.h"

typedef enum {
    FINDING_CHANGE,  /* a cheaper setting holds on every check, and the recording vouches for it */
    FINDING_KEEP,    /* the recording vouches, and nothing cheaper holds */
    FINDING_UNSURE,  /* it was simulated, but the recording cannot vouch for a prediction */
    FINDING_SKIPPED, /* it could not be simulated */
    FINDING_COUNT,
} Finding;

/* As in JSON: "change" and so on. */
extern const char *const FINDING_KEYS[FINDING_COUNT];

typedef struct {
    Context ctx; /* holds all of the rest, so that workloads can be examined side by side */
    const ScanTarget *target;
    const Observation *observation;
    bool sizes_pods; /* the search is that of `tune --search requests` */
    Finding finding;
    const char *failure; /* what stopped the examination before its end; or null */

    /* Unless it was skipped. */
    WorkloadModel model; /* the observation's, calibrated */
    Inputs inputs;
    const Scenario *scenario;
    Calibration calibration;
    Agreement agreement;
    Verdict verdict;

    Tuning tuning; /* unless there is a failure */
} Examination;

/* Fills in an examination that has its target, observation and `sizes_pods`. It runs on the calling
 * thread. Release it with context_free. */
void examine(Examination *examination, const char *trace_path, const Executor *executor);

/* Whether a sign is strong enough to report. */
bool sign_shows(const Observation *observation, Sign sign);

/* Overloaded, and with no room to grow. */
static inline bool is_starved(const Observation *observation)
{
    return sign_shows(observation, SIGN_OVERLOADED) && sign_shows(observation, SIGN_AT_MAXIMUM);
}

/* The tuning of a workload whose answer is known, under every condition and without a search. It is
 * for a report, which may be put together long after the examination. */
bool examination_recall(Context *ctx, const ScanTarget *target, const WorkloadModel *model,
                        const char *trace_path, const Node *settings, Tuning *tuning);
