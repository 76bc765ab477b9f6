#include "sim/input/trace/synthetic.h"

#include "models/common/alloc.h"

#include <gsl/gsl_randist.h>
#include <math.h>

enum { WEEK = 7 * DAY, FIRST_SUNDAY = 3 * DAY, WEEKEND_FADE = 6 * HOUR };

gsl_rng *synthetic_noise(const LoadShape *shape)
{
    gsl_rng *noise = gsl_rng_alloc(gsl_rng_mt19937);
    if (!noise)
        alloc_failed();
    gsl_rng_set(noise, shape->seed);
    return noise;
}

/* From 0 to 1 as `elapsed` goes from 0 to `length`. */
static double progress(double elapsed, Seconds length)
{
    return elapsed < 0 ? 0 : elapsed >= (double)length ? 1 : elapsed / (double)length;
}

/* 1 at the weekend and 0 in the week, fading over the hours around the midnights between. */
static double weekend_share(Seconds unix_time)
{
    double from_its_middle = fabs(remainder((double)(unix_time - FIRST_SUNDAY), WEEK));
    return progress(DAY + WEEKEND_FADE / 2.0 - from_its_middle, WEEKEND_FADE);
}

static double spike_factor(const Spike *spike, Seconds offset)
{
    double elapsed = (double)(offset - spike->at);
    double height =
        progress(elapsed, spike->rise) - progress(elapsed - (double)spike->length, spike->rise);
    return 1 + (spike->factor - 1) * height;
}

double synthetic_load(const LoadShape *shape, gsl_rng *noise, Seconds offset)
{
    Seconds now = shape->start + offset;
    double load = shape->base;
    load *= 1 + shape->daily * cos(2 * M_PI * (double)((now - shape->peak_at) % DAY) / DAY);
    load *= 1 - shape->weekly * weekend_share(now);
    load *= 1 + shape->ramp * progress((double)offset, shape->duration);
    for (size_t i = 0; i < shape->spikes.count; i++)
        load *= spike_factor(&shape->spikes.items[i], offset);
    load *= 1 + gsl_ran_gaussian(noise, shape->noise);
    return load > 0 ? load : 0;
}
