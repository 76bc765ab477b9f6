/* The queries that PaaSTA writes for its HPAs: Prometheus rules, and in 2020 SignalFlow programs.
 *
 * All have one shape: mean over a window of (series / scale), divided by a present count
 * of pods. */
#pragma once

#include "models/forecast/window.h"

typedef enum {
    RULE_BUSY_PODS,   /* the pods' utilizations added up; a silent Ready pod counts as 1 */
    RULE_REQUESTS,    /* requests in flight to the whole instance */
    RULE_NET_LOAD,    /* the sum of each pod's utilization less `offset` */
    RULE_UTILIZATION, /* the mean over the pods */
    RULE_SERIES_COUNT
} RuleSeries;

typedef enum {
    RULE_UNDIVIDED,
    RULE_PER_READY_POD,
    RULE_PER_REPLICA,         /* spec.replicas, so pods that are starting dilute the value */
    RULE_PER_CURRENT_REPLICA, /* the HPA's status.currentReplicas */
    RULE_DIVISOR_COUNT
} RuleDivisor;

typedef struct MetricRule {
    RuleSeries series;
    double offset;
    double scale; /* what one pod should carry, or 1 where the HPA's target says that */
    Seconds window;
    RuleDivisor divisor;
} MetricRule;

/* The series is sampled at the multiples of this: Prometheus' default evaluation interval. */
enum { RULE_INTERVAL = 60 };

/* The workload at one instant. */
typedef struct {
    double total; /* over the pods that report: utilizations, or requests in flight */
    Count reporting, ready;
    Count replicas, current_replicas;
} RuleInput;

/* What one pod should carry under `rule`, given the HPA's target. An era puts it in either. */
double rule_setpoint(const MetricRule *rule, Milli target);

/* Adds the instant `time` to `history`, unless the series has no data then. */
void rule_sample(const MetricRule *rule, SampleWindow *history, Seconds time,
                 const RuleInput *input);

/* The query's answer at `now`, which never goes back; NaN for none. A sample exactly one window
 * old still counts, as in Prometheus 2. */
double rule_evaluate(const MetricRule *rule, SampleWindow *history, Seconds now,
                     const RuleInput *input);
