#include "models/service/latency.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { BINS_PER_OCTAVE = 16, LOWEST_OCTAVE = -7, BISECTIONS = 60 };

/* Past this many servers the incomplete gamma function may not converge, and the normal limit
 * (Halfin and Whitt's) is within a percent. */
#define MANY_SERVERS 1e5

double latency_wait_chance(double servers, double utilization)
{
    double offered = servers * utilization;
    if (offered <= 0)
        return 0;
    if (servers > MANY_SERVERS) {
        double margin = (servers - offered) / sqrt(offered);
        double density = gsl_ran_ugaussian_pdf(margin);
        return density / (density + margin * gsl_cdf_ugaussian_P(margin));
    }
    unsigned count = (unsigned)servers;
    double blocked = gsl_ran_poisson_pdf(count, offered) / gsl_cdf_poisson_P(count, offered);
    return blocked / (1 - utilization * (1 - blocked));
}

void latency_add(Latency *latency, double requests, double servers, double utilization)
{
    if (!(requests > 0 && utilization < LATENCY_SATURATION))
        return;
    double waiting = requests * latency_wait_chance(servers, utilization);
    double rate = servers * (1 - utilization);
    Count bin = count_ceil((log2(rate) - LOWEST_OCTAVE) * BINS_PER_OCTAVE);
    bin = LESSER(bin, LATENCY_BINS - 1);
    latency->requests += requests;
    latency->total_wait += waiting / rate;
    latency->waiting[bin].requests += waiting;
    latency->waiting[bin].weighted_rate += waiting * rate;
}

double latency_mean(const Latency *latency)
{
    return latency->requests > 0 ? 1 + latency->total_wait / latency->requests : NAN;
}

/* Every request is served for an exponential time of rate 1. One that waits first adds another. */
static double share_slower_than(const Latency *latency, double time)
{
    double served = exp(-time), slower = latency->requests * served;
    for (size_t bin = 0; bin < LATENCY_BINS; bin++) {
        double requests = latency->waiting[bin].requests;
        if (requests <= 0)
            continue;
        double rate = latency->waiting[bin].weighted_rate / requests;
        double added =
            fabs(rate - 1) < 1e-6 ? time * served : (served - exp(-rate * time)) / (rate - 1);
        slower += requests * added;
    }
    return slower / latency->requests;
}

double latency_quantile(const Latency *latency, double share)
{
    if (latency->requests <= 0)
        return NAN;
    double low = 0, high = 1;
    while (share_slower_than(latency, high) > 1 - share)
        high *= 2;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        *(share_slower_than(latency, middle) > 1 - share ? &low : &high) = middle;
    }
    return high;
}
