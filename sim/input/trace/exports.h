/* Where each monitoring service keeps the points in its JSON. */
#pragma once

#include "sim/base/context.h"

#include <jansson.h>

enum { MOST_EXPORT_PATHS = 7 };

/* A path is keys and indexes joined by dots; "" is the value itself. Lists end with a null. */
typedef struct {
    const char *name;
    const char *marker; /* a path that only this service's answer has */

    const char *metrics; /* from the root: a list of metrics, or null where the root is the one */
    const char *series;  /* from a metric: its series, or null where it is the one */
    const char *points;  /* from a series */
    const char *times;   /* from a series, where the times stand in a list of their own */

    const char *time;                      /* from a point */
    const char *values[MOST_EXPORT_PATHS]; /* from a point; the first that is present is primary */
    bool statistics; /* those are different statistics, not different types of the one value */

    /* From a series, or failing that from its metric. */
    const char *measure, *unit;
    const char *labels[MOST_EXPORT_PATHS];
    const char *counter_path, *counter_ending; /* a counter's text there ends so */

    const char *next_page; /* from the root: present when the answer is only a part */

    /* Reports an answer that holds an error, or something other than a range of time. */
    bool (*check)(Context *ctx, Origin origin, json_t *root);
} Export;

/* Null when no service writes such a document. */
const Export *export_recognise(json_t *root);

/* "Prometheus, CloudWatch, ...". */
extern const char EXPORT_SERVICES[];

/* The value down a path, or null. A null path or value gives null. */
json_t *export_at(json_t *value, const char *path);

/* Reports the error and the warnings in an answer of Prometheus' HTTP API. */
bool export_check_prometheus_status(Context *ctx, Origin origin, json_t *root);
