/* A bound on a score, as `expect` and `--require` write it: "[NAME:]SCORE <= VALUE". */
#pragma once

#include "sim/scenario/score.h"

typedef enum { AT_MOST, AT_LEAST, EQUAL_TO, OTHER_THAN, BELOW, ABOVE } Comparison;

typedef struct {
    const char *text;
    Origin origin;
    const char *workload; /* null: it must hold for each workload, or it is the cluster's */
    Score score;
    Comparison comparison;
    double bound;
} Expectation;

/* The bound may carry the score's unit ("5m", "0.1%"). With `has_cluster`, a `cost` that names no
 * workload is the cluster's. The caller checks that `workload` exists. */
bool expectation_parse(Context *ctx, const char *text, Origin origin, bool has_cluster,
                       Expectation *expectation);

/* False for an unknown (NaN) value. */
bool expectation_holds(const Expectation *expectation, double value);
