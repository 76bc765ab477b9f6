/* PaaSTA's max-instances alert: the HPA is at its maximum, and the service is still too busy. */
#pragma once

#include "models/common/units.h"

/* `active-requests` has no setpoint, but takes part with the default of 0.8. Its threshold is thus
 * no share of anything: 0.9 fires at 0.9 / 0.8 times the desired requests per replica. */
typedef struct {
    double setpoint, threshold;
    bool is_stated; /* otherwise the threshold is its era's default */
} AlertLimit;

typedef struct AlertSpec {
    bool is_canary;           /* by its name */
    bool shared_threshold;    /* as in 2024: each threshold is set against the largest setpoint */
    const AlertLimit *limits; /* one for each metric of the HPA */
    size_t limit_count;
} AlertSpec;

/* As in the HPA's spec and status: a percentage, or Milli. */
typedef struct {
    int64_t current; /* NO_QUANTITY for no reading */
    int64_t target;
    bool is_percentage;
} AlertReading;

typedef struct {
    Count min_replicas, max_replicas, desired_replicas;
    const AlertReading *readings; /* one for each limit */
} AlertView;

typedef enum { ALERT_OK, ALERT_CRITICAL, ALERT_UNKNOWN, ALERT_CRASHED } AlertStatus;

typedef struct {
    AlertStatus status;
    size_t metric; /* the one that decided, where one did */
} AlertVerdict;

enum { ALERT_PERIOD = 60 };

/* One check. It remembers nothing, and the last metric with a reading overrules the others. */
AlertVerdict alert_check(const AlertSpec *spec, const AlertView *view);

/* The ratio of a metric to its target above which it is critical. */
double alert_critical_ratio(const AlertSpec *spec, size_t metric);
