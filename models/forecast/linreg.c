/* `linreg`: a least-squares line through the window, read at each horizon; the highest wins.
 *
 * GSL's fit keeps running means, which round differently from PaaSTA's plain sums. */
#include "models/forecast/forecast.h"

#include <math.h>

static double mean_time_of(const SampleWindow *history)
{
    double sum = 0;
    for (size_t i = 0; i < history->count; i++)
        sum += (double)sample_window_at(history, i).time;
    return sum / (double)history->count;
}

static double slope_of(const SampleWindow *history, double mean_time, double mean_load)
{
    double covariance = 0, variance = 0;
    for (size_t i = 0; i < history->count; i++) {
        TimedValue sample = sample_window_at(history, i);
        double distance = (double)sample.time - mean_time;
        covariance += distance * (sample.value - mean_load);
        variance += distance * distance;
    }
    return variance > 0 ? covariance / variance : NAN;
}

static double predict(const ForecastSpec *spec, const SampleWindow *history)
{
    double mean_time = mean_time_of(history);
    double mean_load = sample_window_ordered_mean(history);
    double slope =
        history->count > 1 ? slope_of(history, mean_time, mean_load) : spec->default_slope;
    double intercept = mean_load - slope * mean_time;
    double now = (double)sample_window_at(history, history->count - 1).time;

    double highest = NAN;
    for (size_t i = 0; i < spec->extrapolation_count; i++)
        highest = fmax(highest, slope * (now + spec->extrapolations[i]) + intercept);
    return highest;
}

const ForecastPolicy FORECAST_LINREG = {
    .name = "linreg",
    .window_key = "linreg_window_seconds",
    .predict = predict,
};
