/* What any autoscaler says of itself, so that only its own code needs to know which kind it is. */
#pragma once

#include "sim/scenario/scenario.h"

/* A metric's target and the readings that leave the count alone, in the units of a timeline's
 * readings: a share for a utilization, otherwise whole units. Without a band, its ends are NaN. */
typedef struct {
    HpaTarget type;
    double target, low, high;
} TargetBand;

typedef enum { WINDOW_DOWN, WINDOW_UP, WINDOW_AVERAGING, WINDOW_KIND_COUNT } WindowKind;

typedef struct {
    bool exists;        /* false where nothing scales the workload; the rest is then 0 */
    const char *name;   /* within a sentence: "an HPA" */
    size_t link_count;  /* the metrics that it reads */
    Count least_active; /* the least count while there is load. Only KEDA goes below it */
} AutoscalerTraits;

AutoscalerTraits autoscaler_traits(const Autoscaler *autoscaler);

static inline bool autoscaler_exists(const Autoscaler *autoscaler)
{
    return autoscaler_traits(autoscaler).exists;
}

/* `link` is below the traits' link_count. */
TargetBand autoscaler_band(const Autoscaler *autoscaler, size_t link, const HpaFlags *flags);

/* A metric's target as the user writes it, which a monitoring rule may have turned into another. */
typedef struct {
    double value;
    bool is_share;
    double offset; /* the part of a share that an idle pod reads */
    double
        busy_share; /* of its capacity, what a pod serves there; NaN if the metric does not tell */
} Setpoint;

Setpoint autoscaler_setpoint(const Workload *workload, size_t link, const HpaFlags *flags);

/* How far the load can jump, as a share, before pods that stand at their target are short. NaN
 * where no target says how busy a pod is. */
double autoscaler_headroom(const Workload *workload, const HpaFlags *flags);

/* The time between its decisions. Without an autoscaler, that between the timeline's rows. */
Seconds autoscaler_period(const Autoscaler *autoscaler, const Scenario *scenario);

/* How far back it looks for each purpose, a monitoring rule's window included; 0 for none. */
void autoscaler_windows(const Workload *workload, const HpaFlags *flags,
                        Seconds windows[WINDOW_KIND_COUNT]);

/* The key that sets WINDOW_AVERAGING, or null where none does. */
const char *autoscaler_averaging_key(const Workload *workload);

/* The most load that one pod takes without being short; 0 when the capacity is unknown. This is our
 * yardstick, not a controller's arithmetic, so it is a hair generous: 1.1 cores at 0.1 a pod need
 * 11 although the quotient is a hair above. */
static inline double pod_suffices_for(const Workload *spec)
{
    return spec->capacity * spec->overload_at * (1 + 1e-14);
}

/* The pods that `load` needs; NO_COUNT when the capacity is unknown. */
static inline Count pods_needed(const Workload *spec, double load)
{
    double each = pod_suffices_for(spec);
    return each > 0 ? count_ceil(load / each) : NO_COUNT;
}

/* The model of the metric that a link reads. */
static inline const MetricModel *autoscaler_metric(const Workload *workload,
                                                   const Autoscaler *autoscaler, size_t link)
{
    return &workload->metrics[autoscaler->links[link].model];
}
