/* What-if runs of the engine, read through gauges. */
#pragma once

#include "sim/study/explain/topic.h"

/* One gauge over a trial. Set `gauge` and `direction` in a zeroed one. */
typedef struct {
    const Gauge *gauge;
    Way direction;
    Count value; /* at the scene's moment */

    /* Afterwards: its first move that way, and how far it then goes before it turns. */
    Seconds first_at, last_at; /* NEVER without one */
    Count first, last;
    bool has_turned;
} GaugeWatch;

/* Runs up to the scene's moment with the settings applied from the start. False when they do not
 * apply. `*adds_behavior` tells whether they gave an HPA its first `behavior`. */
bool trial_of_settings(const Scene *scene, const Words *settings, GaugeWatch *watches, size_t count,
                       bool *adds_behavior);

/* Runs on past the moment with the load held as it then is, for a day or until an event would begin
 * something new. Returns for how long. */
Seconds trial_of_time(const Scene *scene, GaugeWatch *watches, size_t count);

/* A workload alone and at rest, to which a steady load is put. */
typedef struct {
    const Scene *scene;
    const Topic *topic;
    size_t row;
} SteadyTrial;

/* The demand behind the topic's metric, or its queue's length; NaN when it follows no demand. */
double steady_load(const SteadyTrial *trial, const char **name);

/* The count that the autoscaler calls for under that load, within its bounds. */
Count trial_of_load(const SteadyTrial *trial, double load);
