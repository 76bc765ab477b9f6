/* A steady service with one spike in its load, to make charts and reports of. */
#pragma once

#include "sim/scenario/scenario.h"
#include "tests/support/program.h"

/* 2026-03-02 00:00 UTC. */
enum { SPIKE_START = 1772409600 };

#define SPIKE_RUN "hpasim run web.yaml --trace load.csv --column rps --capacity 100"

#define SPIKE_WEB                                                                                  \
    "workloads: [{name: web, manifests: [web.yaml, pod.yaml], load: rps, capacity: 100}]\n"

/* Writes web.yaml, an HPA of 2 to 6 replicas that aims at 50% CPU; pod.yaml, a Deployment whose
 * pods request a core; and load.csv. Its `rps` is 200, which at a capacity of 100 takes four pods,
 * but 900 for `length` seconds from the whole hour `at`. */
void spike_write(Context *ctx, int days, int at, int length);

/* Builds the scenario with that text, beside those files. Fails the test when it cannot. */
const Scenario *spike_scenario(Context *ctx, const char *text);
