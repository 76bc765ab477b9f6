/* A HorizontalPodAutoscaler from any API version to autoscaling/v2, and back. */
#pragma once

#include "sim/input/dialects/hpa/fields.h"

/* The version of a manifest; HPA_VERSION_COUNT when it names none that exists. */
HpaVersion hpa_version(const Node *manifest);

/* The manifest in autoscaling/v2, with no defaults added. Each field is checked in the spelling
 * that it was written in. Null when any is wrong. */
const Node *hpa_upgraded(Context *ctx, const Node *manifest);

/* A valid autoscaling/v2 manifest in `version`. What that has no field for goes into annotations
 * where the server would put it there. Adds to `losses` a sentence on each such thing, and on each
 * that is dropped. */
const Node *hpa_downgraded(Arena *arena, const Node *manifest, HpaVersion version, Words *losses);

/* A list of metrics in the nested form of v2, from the flat one of v2beta1
 * (`targetAverageUtilization`). A metric that is nested already, or is malformed, stays as
 * it is. */
const Node *hpa_metrics_nested(Arena *arena, const Node *metrics);

/* A path into flat `metrics` as a path into nested ones. Any other path comes back unchanged. */
const char *hpa_path_nested(Arena *arena, const char *path);
