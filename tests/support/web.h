/* A Deployment named web and its HPA, for tests that vary a field or two. */
#pragma once

#include "tests/support/testing.h"

/* Each field is flow YAML, or null for what its comment shows. */
typedef struct {
    const char *bounds;     /* "minReplicas: 2, maxReplicas: 20" */
    const char *metrics;    /* WEB_CPU(60) */
    const char *behavior;   /* none */
    const char *containers; /* one, app, that requests 500m and 512Mi */
    const char *pod;        /* further entries of the template's metadata, each ending in a comma */
    const char *spec;       /* likewise for the Deployment's spec */
    const char *more;       /* further documents */
} Web;

#define WEB_METRIC(resource, percent)                                                              \
    "{type: Resource, resource: {name: " #resource                                                 \
    ", target: {type: Utilization, averageUtilization: " #percent "}}}"
#define WEB_CPU(percent) WEB_METRIC(cpu, percent)

/* Saves it as web.yaml. Its pods have the label app: web. */
void web_write(Context *ctx, const Web *web);
