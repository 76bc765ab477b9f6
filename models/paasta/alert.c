#include "models/paasta/alert.h"

/* The API server writes "2" or "1500m", and PaaSTA multiplies the latter by 0.001. */
static double as_parsed(int64_t amount, bool is_percentage)
{
    if (is_percentage)
        return (double)amount;
    return amount % 1000 == 0 ? (double)amount / 1000 : (double)amount * 0.001;
}

double alert_critical_ratio(const AlertSpec *spec, size_t metric)
{
    double setpoint = spec->limits[metric].setpoint;
    for (size_t i = 0; spec->shared_threshold && i < spec->limit_count; i++)
        setpoint = GREATER(setpoint, spec->limits[i].setpoint);
    return spec->limits[metric].threshold / setpoint;
}

/* The two eras' tests round differently when a metric sits right on its threshold. */
static bool is_critical(const AlertSpec *spec, size_t metric, const AlertReading *reading)
{
    double current = as_parsed(reading->current, reading->is_percentage);
    double target = as_parsed(reading->target, reading->is_percentage);
    if (spec->shared_threshold)
        return current / target > alert_critical_ratio(spec, metric);
    return spec->limits[metric].setpoint * current / target > spec->limits[metric].threshold;
}

AlertVerdict alert_check(const AlertSpec *spec, const AlertView *view)
{
    if ((spec->is_canary && view->min_replicas == view->max_replicas) ||
        view->desired_replicas < view->max_replicas)
        return (AlertVerdict){ALERT_OK};

    AlertVerdict verdict = {ALERT_UNKNOWN};
    for (size_t i = 0; i < spec->limit_count; i++) {
        const AlertReading *reading = &view->readings[i];
        if (reading->current != NO_QUANTITY)
            verdict = (AlertVerdict){is_critical(spec, i, reading) ? ALERT_CRITICAL : ALERT_OK, i};
        else if (spec->shared_threshold)
            return (AlertVerdict){ALERT_CRASHED, i};
    }
    return verdict;
}
