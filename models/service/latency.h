/* Request latency by the M/M/c queue: random arrivals and service times, and one line for all
 * servers. An estimate, since each stretch of a run is taken to be in its steady state. */
#pragma once

#include "models/common/units.h"

/* At this utilization or more a steady state takes too long to mean anything. */
#define LATENCY_SATURATION 0.99

enum { LATENCY_BINS = 512 };

/* The requests of a run. Times are in service times. A zeroed one is empty. */
typedef struct {
    double requests, total_wait;

    /* Those that had to wait, by the rate at which their waits end. */
    struct {
        double requests, weighted_rate;
    } waiting[LATENCY_BINS];
} Latency;

/* The chance that a request waits (Erlang C), at a utilization below 1. */
double latency_wait_chance(double servers, double utilization);

/* Adds requests met by `servers`, a whole number. Saturated stretches are passed over. */
void latency_add(Latency *latency, double requests, double servers, double utilization);

/* From arrival to answer. NaN without requests. */
double latency_mean(const Latency *latency);
double latency_quantile(const Latency *latency, double share);
