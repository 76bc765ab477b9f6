/* A HorizontalPodAutoscaler with its defaults filled in, whatever it was written as. */
#pragma once

#include "models/common/units.h"

typedef enum {
    HPA_RESOURCE,
    HPA_CONTAINER_RESOURCE,
    HPA_PODS,
    HPA_OBJECT,
    HPA_EXTERNAL,
    HPA_SOURCE_COUNT
} HpaSource;

/* Which field of the target is set. The `type` written beside it decides nothing. */
typedef enum { HPA_UTILIZATION, HPA_AVERAGE_VALUE, HPA_VALUE, HPA_TARGET_COUNT } HpaTarget;

typedef struct {
    HpaSource source;
    HpaTarget target_type;
    const char *name;      /* of the resource or the metric */
    const char *container; /* for HPA_CONTAINER_RESOURCE */
    int64_t target;        /* whole percent for HPA_UTILIZATION, otherwise Milli; above 0 */
} HpaMetric;

typedef enum { HPA_POLICY_PODS, HPA_POLICY_PERCENT, HPA_POLICY_TYPE_COUNT } HpaPolicyType;
typedef enum { HPA_SELECT_MAX, HPA_SELECT_MIN, HPA_SELECT_DISABLED, HPA_SELECT_COUNT } HpaSelect;

typedef struct {
    HpaPolicyType type;
    int32_t value;
    Seconds period;
} HpaPolicy;

/* Stands for a window or a tolerance that is left to the controller's flag. */
#define HPA_FROM_FLAG (-1)

/* One direction of `behavior`. */
typedef struct {
    Seconds window; /* or HPA_FROM_FLAG */
    HpaSelect select;
    const HpaPolicy *policies;
    size_t policy_count;
    double tolerance; /* or HPA_FROM_FLAG */
} HpaRules;

typedef struct {
    Count min_replicas, max_replicas;
    const HpaMetric *metrics;
    size_t metric_count;
    bool has_behavior; /* without it the controller follows other rules, not these defaults */
    HpaRules up, down; /* the defaults when there is no behavior */
} HpaSpec;

/* The controller manager's --horizontal-pod-autoscaler-* flags. */
typedef struct {
    Seconds sync_period;
    double tolerance;
    Seconds downscale_stabilization;
    Seconds cpu_initialization_period;
    Seconds initial_readiness_delay;
    int release; /* the minor version of Kubernetes; 0 when it is not stated */
} HpaFlags;

/* The first minor release of Kubernetes with each rule that differs among them. */
enum {
    HPA_SINCE_BOTH_DIRECTIONS = 26,   /* a policy counts the scale events of both directions */
    HPA_SINCE_TOLERANCE_BAND = 33,    /* a tolerance for each direction, as a band of ratios */
    HPA_SINCE_MISSING_CONTAINER = 33, /* a container with no sample no longer fails its metric */
    HPA_SINCE_MANUAL_ZERO_STAYS = 36, /* the HPA leaves zero only where it went there itself */
    HPA_DEFAULT_RELEASE = 34,
};

static inline int hpa_release(const HpaFlags *flags)
{
    return flags->release > 0 ? flags->release : HPA_DEFAULT_RELEASE;
}

enum { HPA_LONGEST_WINDOW = 3600, HPA_LONGEST_PERIOD = 1800 };

extern const HpaFlags HPA_DEFAULT_FLAGS;
extern const HpaRules HPA_DEFAULT_SCALE_UP, HPA_DEFAULT_SCALE_DOWN;
extern const HpaMetric HPA_DEFAULT_METRIC;

/* The API's spelling of each value. */
extern const char *const HPA_SOURCE_NAMES[HPA_SOURCE_COUNT];
extern const char *const HPA_TARGET_NAMES[HPA_TARGET_COUNT];
extern const char *const HPA_POLICY_TYPE_NAMES[HPA_POLICY_TYPE_COUNT];
extern const char *const HPA_SELECT_NAMES[HPA_SELECT_COUNT];

/* Whether each pod reports the metric, as opposed to one value for the whole workload. */
static inline bool hpa_metric_is_per_pod(const HpaMetric *metric)
{
    return metric->source <= HPA_PODS;
}

/* Whether the controller treats it as CPU, and so sets aside pods that are starting. */
bool hpa_metric_is_cpu(const HpaMetric *metric);

/* What is in force for one direction, the flags considered. */
Seconds hpa_window(const HpaRules *rules, const HpaFlags *flags);
double hpa_tolerance(const HpaRules *rules, const HpaFlags *flags);
