/* PaaSTA's own autoscaler, from before it handed the job to the HPA.
 *
 * A job runs every few minutes and sets the count from the mean utilization of the healthy tasks.
 * It has no tolerance and no cool-down. Growth is unlimited; about 30% may go in one step. */
#pragma once

#include "models/forecast/forecast.h"

typedef enum {
    LEGACY_PROPORTIONAL,
    LEGACY_THRESHOLD,
    LEGACY_PID,
    LEGACY_POLICY_COUNT
} LegacyPolicy;

/* As `decision_policy` spells them. */
extern const char *const LEGACY_POLICY_NAMES[LEGACY_POLICY_COUNT];

typedef struct LegacySpec {
    Count min_instances, max_instances;
    LegacyPolicy policy;
    double setpoint;
    bool reads_cpu; /* a mean since the last run; otherwise the utilization is that of the moment */

    /* For LEGACY_PROPORTIONAL. */
    double offset; /* the utilization of an idle task */
    ForecastSpec forecast;
    bool has_good_enough_window;
    double good_enough_low, good_enough_high;
} LegacySpec;

/* What PaaSTA keeps in ZooKeeper between runs, but for the count. Zeroed, it is a new service's. */
typedef struct {
    SampleWindow history;
    double integral, last_error;
    Seconds last_time;
} LegacyState;

typedef struct {
    Seconds now;  /* Unix time */
    Count stored; /* NO_COUNT for a new service */
    Count healthy;
    double utilization; /* NaN for no reading */
} LegacyView;

/* The last step that had a say in the count. */
typedef enum {
    LEGACY_NO_READING,    /* or no healthy task */
    LEGACY_ABANDONED,     /* by a division by zero */
    LEGACY_AS_WANTED,     /* the policy's own figure */
    LEGACY_STILL_BUSY,    /* the forecast wants fewer, but the utilization is high right now */
    LEGACY_GOOD_ENOUGH,   /* the predicted utilization is within good_enough_window */
    LEGACY_STEP_LIMITED,  /* held at `fewest` */
    LEGACY_AT_MIN,        /* raised to min_instances */
    LEGACY_AT_MAX,        /* cut to max_instances */
    LEGACY_TOO_FEW_TASKS, /* no scaling down while the healthy count is off */
    LEGACY_REASON_COUNT
} LegacyReason;

/* A decision with its working. Figures of steps that were not reached are 0. */
typedef struct LegacyDecision {
    LegacyView view;
    Count current;         /* the stored count within the bounds */
    Count fewest;          /* 70% of it, cut: the least that one step leaves */
    bool short_of_tasks;   /* fewer are healthy than `fewest` (for pid, or above 130% of current) */
    double lower_setpoint; /* from here up to the setpoint there is no error */
    double error;

    struct {
        double load; /* (utilization - offset) × healthy */
        size_t samples;
        double predicted;             /* the forecast of `load` over that many samples */
        double tasks;                 /* predicted / (setpoint - offset), before rounding */
        double predicted_utilization; /* predicted / current + offset */
        bool saved;                   /* whether `load` joined the history */
    } proportional;

    struct {
        double proportional, integral, derivative; /* the three terms, in tasks */
    } pid;

    Count wanted;   /* by the policy, before the limits; 0 in place of a negative figure */
    Count replicas; /* the result */
    LegacyReason reason;
} LegacyDecision;

/* One run of the job. `now` never goes back. */
LegacyDecision legacy_decide(const LegacySpec *spec, LegacyState *state, const LegacyView *view);

/* Whether the policy came to a figure, so that `wanted` means something. */
static inline bool legacy_has_decided(const LegacyDecision *decision)
{
    return decision->reason > LEGACY_ABANDONED;
}

void legacy_state_free(LegacyState *state);
