/* Where each of KEDA's scalers keeps its threshold and its activation threshold. */
#pragma once

#include "sim/input/document/node.h"

typedef struct {
    const char *key; /* in the metadata: the one that is there, the one to add, or null */
    Origin origin;
    Milli target, activation;
    bool is_unknown; /* the manifest does not hold it, and the target of 1 stands in */
} ScalerThresholds;

typedef LIST(ScalerThresholds) ThresholdList;

/* For any trigger but cpu, memory and cron. Adds one for each of its metrics, of which only
 * Solace's have several. A scaler that hpasim does not know gets a warning, unless it is a slip. */
bool scaler_read(Context *ctx, const Node *trigger, ThresholdList *list);

/* Whether its value includes the messages that workers have taken and not yet finished. */
bool scaler_counts_in_flight(const Node *trigger);

/* Whether it asks a monitoring system, whose samples are older than the source's own state. */
bool scaler_reads_monitoring(const Node *trigger);

/* As scaler_read, from two keys of any map, which take fractions. */
bool thresholds_read(Context *ctx, const Node *map, const char *key, const char *activation,
                     ScalerThresholds *thresholds);
