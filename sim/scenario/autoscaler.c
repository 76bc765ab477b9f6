#include "sim/scenario/autoscaler.h"

#include "models/paasta/legacy.h"
#include "models/paasta/rule.h"

#include <math.h>

AutoscalerTraits autoscaler_traits(const Autoscaler *autoscaler)
{
    const HpaSpec *hpa = autoscaler->hpa;
    if (hpa)
        return (AutoscalerTraits){true, "an HPA", hpa->metric_count, hpa->min_replicas};
    if (autoscaler->legacy)
        return (AutoscalerTraits){true, "PaaSTA's own loop", 1, autoscaler->min_replicas};
    return (AutoscalerTraits){0};
}

static TargetBand legacy_band(const LegacySpec *legacy)
{
    if (!legacy->has_good_enough_window)
        return (TargetBand){HPA_UTILIZATION, legacy->setpoint, NAN, NAN};
    return (TargetBand){HPA_UTILIZATION, legacy->setpoint, legacy->good_enough_low,
                        legacy->good_enough_high};
}

TargetBand autoscaler_band(const Autoscaler *autoscaler, size_t link, const HpaFlags *flags)
{
    const HpaSpec *hpa = autoscaler->hpa;
    if (!hpa)
        return legacy_band(autoscaler->legacy);
    const HpaMetric *metric = &hpa->metrics[link];
    double target = (double)metric->target / (metric->target_type == HPA_UTILIZATION ? 100 : 1000);
    return (TargetBand){metric->target_type, target,
                        target * (1 - hpa_tolerance(&hpa->down, flags)),
                        target * (1 + hpa_tolerance(&hpa->up, flags))};
}

static double busy_share(const Workload *workload, size_t link, HpaTarget type, Setpoint setpoint)
{
    const MetricModel *model = autoscaler_metric(workload, &workload->autoscaler, link);
    if (model->demand.kind != DEMAND_LOAD || workload->capacity <= 0 || model->per_unit <= 0 ||
        model->kind == METER_QUEUE || (type == HPA_VALUE && !model->rule))
        return NAN;
    if (model->rule && setpoint.is_share)
        return setpoint.value;

    /* What one pod reports at the target, in thousandths. */
    double reading = setpoint.value *
                     (setpoint.is_share ? (double)workload->autoscaler.links[link].request : 1000);
    double share = (reading - (double)model->idle) / model->per_unit / workload->capacity;
    return share > 0 ? share : NAN;
}

Setpoint autoscaler_setpoint(const Workload *workload, size_t link, const HpaFlags *flags)
{
    const Autoscaler *autoscaler = &workload->autoscaler;
    const MetricRule *rule = autoscaler_metric(workload, autoscaler, link)->rule;
    TargetBand band = autoscaler_band(autoscaler, link, flags);
    Setpoint setpoint = {band.target, band.type == HPA_UTILIZATION,
                         autoscaler->legacy ? autoscaler->legacy->offset : 0};
    if (rule)
        setpoint = (Setpoint){rule_setpoint(rule, llround(1000 * band.target)),
                              rule->series != RULE_REQUESTS, rule->offset};
    setpoint.busy_share = busy_share(workload, link, band.type, setpoint);
    return setpoint;
}

double autoscaler_headroom(const Workload *workload, const HpaFlags *flags)
{
    double lowest = NAN;
    for (size_t link = 0; link < autoscaler_traits(&workload->autoscaler).link_count; link++)
        lowest = fmin(lowest, autoscaler_setpoint(workload, link, flags).busy_share);
    return lowest > workload->overload_at ? 0 : workload->overload_at / lowest - 1;
}

Seconds autoscaler_period(const Autoscaler *autoscaler, const Scenario *scenario)
{
    return autoscaler->legacy ? scenario->legacy_period : scenario->flags.sync_period;
}

void autoscaler_windows(const Workload *workload, const HpaFlags *flags,
                        Seconds windows[WINDOW_KIND_COUNT])
{
    const HpaSpec *hpa = workload->autoscaler.hpa;
    const LegacySpec *legacy = workload->autoscaler.legacy;
    windows[WINDOW_DOWN] = hpa ? hpa_window(&hpa->down, flags) : 0;
    windows[WINDOW_UP] = hpa ? hpa_window(&hpa->up, flags) : 0;
    windows[WINDOW_AVERAGING] = legacy ? legacy->forecast.window : 0;
    for (size_t i = 0; i < workload->metric_count; i++)
        if (workload->metrics[i].rule)
            windows[WINDOW_AVERAGING] = workload->metrics[i].rule->window;
}

const char *autoscaler_averaging_key(const Workload *workload)
{
    const LegacySpec *legacy = workload->autoscaler.legacy;
    const char *key = legacy && legacy->policy == LEGACY_PROPORTIONAL
                          ? legacy->forecast.policy->window_key
                          : NULL;
    for (size_t i = 0; i < workload->metric_count && !key; i++)
        if (workload->metrics[i].rule)
            key = FORECAST_MOVING_AVERAGE.window_key;
    return key;
}
