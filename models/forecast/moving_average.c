/* `moving_average`: the plain mean of the window's samples, however they are spaced. */
#include "models/forecast/forecast.h"

static double predict(const ForecastSpec *spec, const SampleWindow *history)
{
    (void)spec;
    return sample_window_ordered_mean(history);
}

const ForecastPolicy FORECAST_MOVING_AVERAGE = {
    .name = "moving_average",
    .window_key = "moving_average_window_seconds",
    .predict = predict,
    .estimate = sample_window_mean,
};
