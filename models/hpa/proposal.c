/* A metric proposes its ratio to the target times the pods behind that ratio. Where some pods have
 * no usable sample, the controller takes the ratio again with those pods at whatever argues against
 * the change, and moves only if the change still follows.
 *
 * The arithmetic is the controller's, operation for operation: it has no epsilon, so neither have
 * we. */
#include "models/hpa/proposal.h"

#include <math.h>

HpaBand hpa_band(const HpaSpec *spec, const HpaFlags *flags)
{
    double down = hpa_tolerance(&spec->down, flags), up = hpa_tolerance(&spec->up, flags);
    HpaBand band = {1 - down, 1 + up};
    if (hpa_release(flags) >= HPA_SINCE_TOLERANCE_BAND)
        return band;

    /* Older controllers ask whether |1 - ratio| is within the tolerance, and 1.1 - 1 is a hair more
     * than 0.1. */
    return (HpaBand){1 - band.low > down ? nextafter(band.low, 1) : band.low,
                     band.high - 1 > up ? nextafter(band.high, 1) : band.high};
}

static bool is_within(HpaBand band, double ratio)
{
    return band.low <= ratio && ratio <= band.high;
}

/* sum + each × count, saturating. None is negative. */
static int64_t add_times(int64_t sum, int64_t each, int64_t count)
{
    bool overflows =
        __builtin_mul_overflow(each, count, &each) || __builtin_add_overflow(sum, each, &sum);
    return SELDOM(overflows) ? INT64_MAX : sum;
}

/* CPU burnt while starting says nothing of load, so such a pod's sample is set aside. */
static bool is_warming_up(const HpaPods *pods, const HpaReading *reading, Seconds now,
                          const HpaFlags *flags)
{
    if (now - pods->started < flags->cpu_initialization_period)
        return !pods->ready || reading->taken_at < pods->readiness_changed + reading->window;
    return !pods->ready && pods->readiness_changed < pods->started + flags->initial_readiness_delay;
}

/* Counts the pods into the proposal, and returns the usage of those that count. */
static Milli sort_pods(const HpaMetric *metric, const HpaReading *reading, const HpaView *view,
                       const HpaFlags *flags, HpaProposal *proposal)
{
    Milli usage = 0;
    for (size_t i = 0; i < view->group_count; i++) {
        const HpaPods *pods = &view->groups[i];
        if (!pods->pending && reading->usage[i] == NO_QUANTITY) {
            proposal->missing += pods->count;
        } else if (pods->pending ||
                   (is_warming_up(pods, reading, view->now, flags) && hpa_metric_is_cpu(metric))) {
            proposal->unready += pods->count;
        } else {
            proposal->counted += pods->count;
            usage = add_times(usage, reading->usage[i], pods->count);
        }
    }
    return usage;
}

/* The controller cuts the percentage to a whole number before it divides by the target, so 55.9%
 * against 50% is within tolerance. */
static int64_t average(const HpaMetric *metric, Milli request, Milli usage, Count pods)
{
    if (metric->target_type != HPA_UTILIZATION)
        return usage / pods;
    Milli requests = add_times(0, request, pods);
    if (SELDOM(usage > INT64_MAX / 100))
        return count_ceil(100.0 * (double)usage / (double)requests);
    return usage * 100 / requests;
}

static void conclude(HpaProposal *proposal, HpaOutcome outcome, Count replicas)
{
    proposal->outcome = outcome;
    proposal->replicas = replicas;
}

static void propose_cautiously(const HpaMetric *metric, Milli request, Milli usage, Count current,
                               HpaBand band, HpaProposal *proposal)
{
    double first = proposal->ratio;
    if (first < 1) {
        Milli assumed = metric->target_type == HPA_UTILIZATION
                            ? add_times(0, request, GREATER(100, metric->target)) / 100
                            : metric->target;
        usage = add_times(usage, assumed, proposal->missing);
        proposal->filled_in = proposal->missing;
    } else if (first > 1) {
        proposal->filled_in = proposal->missing + proposal->unready;
    }

    Count pods = proposal->counted + proposal->filled_in;
    double second = (double)average(metric, request, usage, pods) / (double)metric->target;
    Count replicas = count_ceil(second * pods);
    proposal->second_ratio = second;

    bool crosses = (first < 1 && second > 1) || (first > 1 && second < 1);
    bool moves_against = (second < 1 && replicas > current) || (second > 1 && replicas < current);
    if (is_within(band, second))
        conclude(proposal, is_within(band, first) ? HPA_WITHIN_TOLERANCE : HPA_DOUBTFUL, current);
    else if (crosses || moves_against)
        conclude(proposal, HPA_DOUBTFUL, current);
    else
        conclude(proposal, HPA_FOLLOWS_RATIO, replicas);
}

static void propose_per_pod(const HpaMetric *metric, const HpaReading *reading, const HpaView *view,
                            const HpaFlags *flags, HpaBand band, HpaProposal *proposal)
{
    Milli usage = sort_pods(metric, reading, view, flags, proposal);
    if (SELDOM(proposal->counted == 0))
        return;
    if (metric->target_type == HPA_UTILIZATION && SELDOM(reading->request <= 0)) {
        proposal->outcome = HPA_NO_REQUEST;
        return;
    }

    proposal->value = average(metric, reading->request, usage, proposal->counted);
    proposal->ratio = (double)proposal->value / (double)metric->target;
    if (SELDOM(proposal->missing > 0 || (proposal->unready > 0 && proposal->ratio > 1)))
        propose_cautiously(metric, reading->request, usage, view->replicas, band, proposal);
    else if (is_within(band, proposal->ratio))
        conclude(proposal, HPA_WITHIN_TOLERANCE, view->replicas);
    else
        conclude(proposal, HPA_FOLLOWS_RATIO, count_ceil(proposal->ratio * proposal->counted));
}

static void propose_for_value(const HpaMetric *metric, Milli total, const HpaView *view,
                              HpaBand band, HpaProposal *proposal)
{
    proposal->value = total;
    proposal->ratio = (double)total / (double)metric->target;
    if (view->replicas == 0)
        conclude(proposal, HPA_FOLLOWS_RATIO, count_ceil(proposal->ratio));
    else if (is_within(band, proposal->ratio))
        conclude(proposal, HPA_WITHIN_TOLERANCE, view->replicas);
    else if (view->status_replicas > 0)
        conclude(proposal, HPA_FOLLOWS_RATIO, count_ceil(proposal->ratio * view->ready));
}

static void propose_for_average(const HpaMetric *metric, Milli total, const HpaView *view,
                                HpaBand band, HpaProposal *proposal)
{
    Count pods = GREATER(view->status_replicas, 1);
    proposal->value = total / pods + (total % pods != 0);
    proposal->ratio = (double)total / ((double)metric->target * pods);
    if (view->status_replicas > 0 && is_within(band, proposal->ratio))
        conclude(proposal, HPA_WITHIN_TOLERANCE, view->status_replicas);
    else
        conclude(proposal, HPA_FOLLOWS_RATIO, count_ceil((double)total / (double)metric->target));
}

void hpa_propose(const HpaMetric *metric, const HpaReading *reading, const HpaView *view,
                 const HpaFlags *flags, HpaBand band, HpaProposal *proposal)
{
    *proposal = (HpaProposal){.outcome = HPA_NO_READING};
    if (SELDOM(!reading->available))
        return;
    if (hpa_metric_is_per_pod(metric))
        propose_per_pod(metric, reading, view, flags, band, proposal);
    else if (metric->target_type == HPA_VALUE)
        propose_for_value(metric, reading->total, view, band, proposal);
    else
        propose_for_average(metric, reading->total, view, band, proposal);
}

Count hpa_count_for_usage(const HpaMetric *metric, Milli request, HpaBand band, Count pods,
                          Milli usage)
{
    int64_t value = average(metric, request, add_times(0, usage, pods), pods);
    double ratio = (double)value / (double)metric->target;
    return is_within(band, ratio) ? pods : count_ceil(ratio * pods);
}

HpaRange hpa_same_reading(const HpaMetric *metric, const HpaReading *reading)
{
    if (SELDOM(!reading->available))
        return HPA_NO_READINGS;
    Milli value = hpa_metric_is_per_pod(metric) ? reading->usage[0] : reading->total;
    return (HpaRange){value, value};
}

/* Ranges keep this clear of their ends, where the controller's rounding decides. */
static const double MARGIN = 1e-9;

/* The least reading at which the ratio to the target is above `ratio`, unrounded. A percentage is
 * cut to a whole number first, so it takes the next whole one. */
static double reading_past(const HpaMetric *metric, Milli request, Count pods, double ratio)
{
    double value = ratio * (double)metric->target;
    if (metric->target_type == HPA_UTILIZATION)
        return (double)((int64_t)LESSER(value, INT32_MAX) + 1) * (double)request / 100;
    return hpa_metric_is_per_pod(metric) || metric->target_type == HPA_VALUE ? value : value * pods;
}

HpaRange hpa_readings_up_to(const HpaMetric *metric, Milli request, HpaBand band, Count pods,
                            Count most)
{
    /* Sums beyond this come near to overflow, where the controller's arithmetic is not ours. */
    static const double MOST_SUMMED = 1e16;
    double ratio = most >= pods ? band.high : LESSER((double)most / pods, band.low);
    double past = reading_past(metric, request, pods, ratio * (1 - MARGIN));
    if (SELDOM(ratio <= 0 || past * pods > MOST_SUMMED))
        return HPA_NO_READINGS;
    return (HpaRange){0, (Milli)(past * (1 - MARGIN))};
}

HpaRange hpa_readings_that_keep(const HpaMetric *metric, Milli request, HpaBand band, Count pods)
{
    HpaRange range = hpa_readings_up_to(metric, request, band, pods, pods);
    double ratio = LESSER((pods - 1.0) / pods, band.low);
    if (ratio >= 0 && range.most >= 0)
        range.least =
            (Milli)(reading_past(metric, request, pods, ratio * (1 + MARGIN)) * (1 + MARGIN)) + 1;
    return range;
}

/* From the target on, the others are filled in as idle. The second ratio is then that of the usage
 * spread over all pods, and one below the target changes nothing. */
HpaRange hpa_readings_that_wait(const HpaMetric *metric, Milli request, HpaRange keep,
                                Count counted, Count pods)
{
    Milli target = metric->target_type == HPA_UTILIZATION
                       ? add_times(99, request, metric->target) / 100
                       : metric->target;
    return (HpaRange){target, keep.most * pods / counted};
}
