#include "models/forecast/forecast.h"

#include <string.h>

const ForecastPolicy *const FORECAST_POLICIES[FORECAST_POLICY_COUNT] = {
    &FORECAST_CURRENT,
    &FORECAST_MOVING_AVERAGE,
    &FORECAST_LINREG,
};

const ForecastPolicy *forecast_policy_named(const char *name)
{
    for (size_t i = 0; i < FORECAST_POLICY_COUNT; i++)
        if (strcmp(FORECAST_POLICIES[i]->name, name) == 0)
            return FORECAST_POLICIES[i];
    return NULL;
}

Estimate forecast_estimate(const ForecastSpec *spec, const SampleWindow *history)
{
    if (spec->policy->estimate)
        return spec->policy->estimate(history);
    return (Estimate){.value = spec->policy->predict(spec, history)};
}
