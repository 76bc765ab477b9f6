/* A Deployment and its HPA under a step of load, for tests of the world around the controller. */
#pragma once

#include "tests/support/manifests.h"
#include "tests/support/samples.h"

#define WEB "web.yaml load.csv --capacity 100 "
#define SHOP "shop.yaml load.csv "
#define INSTANT "--set sampling.delay=0s --set metrics.cpu.average_over=0s "
#define RATE(target)                                                                               \
    "{type: Pods, pods: {metric: {name: http_requests}, target: {type: AverageValue, "             \
    "averageValue: " #target "}}}"
#define APP(resources) "{name: app, resources: {" resources "}}"

typedef struct {
    const char *containers, *metric;
    int least, most;
    const char *spec; /* more of the Deployment's, with a comma after; or null */
} Shop;

/* shop.yaml and load.csv. The load is `before` for five minutes and then `after`, for 40 minutes in
 * all. */
void write_shop(Context *ctx, Shop shop, double before, double after);

/* The last run's out/summary.json, and a score of its first workload. */
const char *summary(Context *ctx);
double score(Context *ctx, const char *name);
