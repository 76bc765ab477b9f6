/* `current`: the load will stay what it is now. */
#include "models/forecast/forecast.h"

static double predict(const ForecastSpec *spec, const SampleWindow *history)
{
    (void)spec;
    return sample_window_at(history, history->count - 1).value;
}

const ForecastPolicy FORECAST_CURRENT = {.name = "current", .predict = predict};
