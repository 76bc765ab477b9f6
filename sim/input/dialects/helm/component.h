/* One component of a chart, read by the convention that its values seem to follow.
 *
 * Only a chart's templates give its values a meaning, and the templates are not at hand. So each
 * well-known chart is a row of a table: the keys that it reads, and what it has for defaults. */
#pragma once

#include "sim/input/dialects/dialect.h"

/* A key that holds the Utilization target of a resource. */
typedef struct {
    const char *key, *resource;
} HelmTarget;

enum { HELM_TARGET_COUNT = 4 };

typedef struct {
    const char *name;
    const char *defaults; /* of the block, as flow YAML */
    const char *beside;   /* the defaults beside the block */
    const char *list;     /* the path of its list of metrics, where not `metrics` in the block */
    const char *cpu_key;  /* null when it takes a CPU target only in the list */
    const HelmTarget *targets; /* HELM_TARGET_COUNT, in the order that it renders them */
    bool ignores_behavior;
    bool copies_behavior; /* in every chart of its kind */
} HelmConvention;

/* HELM_UNKNOWN is for a component whose only scaling keys are not understood. */
typedef enum { HELM_FIXED, HELM_HPA, HELM_KEDA, HELM_UNKNOWN } HelmScaling;

typedef struct {
    const HelmConvention *convention;
    const char *name, *path; /* of the component, in the values */
    const char *block_path;  /* in the component: "autoscaling" or "autoscaling.hpa" */
    const char *list_path;   /* in the component */
    const Node *stated;      /* the component as the files have it */
    const Node *effective;   /* the same over the convention's defaults */
    const Node *block;       /* in `effective` */
    HelmScaling scaling;
    bool is_complete; /* the chart's own values.yaml is among the files, so no default is assumed */
    bool is_partial;  /* other values lie under these, unseen, so no default can be trusted */
} HelmComponent;

/* The component that a source of the Helm dialect stands for. */
HelmComponent helm_component(Context *ctx, const Source *source);

/* The path in the component of a key of the HPA's spec, such as minReplicas. */
const char *helm_block_path(Arena *arena, const HelmComponent *component, const char *key);

/* Each fails with CHECK_NOT_CHECKED where only the chart's templates could tell. The first asks
 * whether there is an autoscaler and what its bounds are, and the second about its other keys. */
bool helm_check_bounds(Context *ctx, const HelmComponent *component);
bool helm_check_rest(Context *ctx, const HelmComponent *component);

/* Says which convention and defaults are assumed, and warns of values that have no effect. */
void helm_component_report(Context *ctx, const HelmComponent *component);

/* The keys of a block that some convention reads. */
Words helm_block_keys(Arena *arena);
