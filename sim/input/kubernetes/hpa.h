/* Finding one's way in an HPA of autoscaling/v2, which need not be valid yet. */
#pragma once

#include "models/hpa/spec.h"
#include "sim/input/document/node.h"

#define HPA_KIND "HorizontalPodAutoscaler"

/* The check of a warning for something that the server refuses but that changes no decision, such
 * as a name in capitals. A simulation goes on; `validate` counts it as an error. */
#define HPA_CHECK_REFUSED "refused-by-server"

/* The key that holds each source in a metric, and each kind of value in a target. */
extern const char *const HPA_SOURCE_KEYS[HPA_SOURCE_COUNT];
extern const char *const HPA_TARGET_KEYS[HPA_TARGET_COUNT];

/* What users call a metric. */
typedef struct {
    const char *name; /* the resource's or the metric's; "NAME#2" for another series of that name */
    const char *alias; /* "CONTAINER/cpu" for a ContainerResource; otherwise null */
} HpaMetricName;

/* An item of `metrics`. `body` names the resource or metric, and gets the target. */
const Node *hpa_new_metric(Arena *arena, HpaSource source, Node *body, HpaTarget type,
                           const Node *value);

/* What `type` says; HPA_SOURCE_COUNT when that is unknown. */
HpaSource hpa_metric_source(const Node *metric);

/* The map that `type` points to, such as `resource`; or null. */
const Node *hpa_metric_body(const Node *metric);

/* The name of its resource or metric; empty when it has none. */
const char *hpa_metric_name(const Node *metric);

/* Which field of its target the controller uses. */
HpaTarget hpa_metric_target(const Node *metric);

/* One for each item of `metrics`. Two metrics share a name only when they read the same thing. */
const HpaMetricName *hpa_metric_names(Arena *arena, const Node *metrics);

/* The first entry, at any depth, that looks as if it set up autoscaling; or null. What is switched
 * off does not count. This serves to name what hpasim does not understand. */
const Entry *hpa_scaling_entry_in(const Node *node);

/* The same for one entry: itself, or one inside it. */
const Entry *hpa_scaling_entry(const Entry *entry);
