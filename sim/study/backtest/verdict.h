/* Whether a recording can vouch for a prediction, and how far off a predicted saving may be. */
#pragma once

#include "sim/study/backtest/agreement.h"

/* Each is a reason why following this recording does not show that another setting is predicted. */
typedef enum {
    DOUBT_POOR_MATCH, /* the simulation does not follow it: the mean error over the mean replicas */
    DOUBT_PINNED,     /* the share of time at the autoscaler's maximum or minimum */
    DOUBT_FEW_CHANGES, /* the number of scale-ups or of scale-downs, whichever is less */
    DOUBT_SATURATED,   /* the share of time with a pod at its CPU limit */
    DOUBT_UNEVEN,      /* the share of time with one pod much busier than the mean */
    DOUBT_UNREADY,     /* by how much more the Ready pods are off than the replicas, as a share */
    DOUBT_COUNT,
} Doubt;

/* As in JSON: "poor_match", "pinned" and so on. */
extern const char *const DOUBT_KEYS[DOUBT_COUNT];

typedef struct {
    bool vouches; /* there is no doubt */
    bool has[DOUBT_COUNT];
    double measures[DOUBT_COUNT]; /* as named above; 0 where the recording does not tell */
} Verdict;

/* For a workload with observed replicas, and its agreement with them. It runs no simulation. */
Verdict verdict_of(const Scenario *scenario, size_t workload, const Agreement *agreement);

/* Shares of the baseline's replicas that are saved; below 0 where more are used. */
typedef struct {
    double least, most;
} SavingRange;

/* Where the real saving is likely to lie, given the simulated one. `vouched` says that the
 * baseline has observed replicas, and that their verdict has no doubt. */
SavingRange saving_range(double saving, bool vouched);
