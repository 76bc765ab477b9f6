/* Finding the autoscaled components in a chart's values, and reading them as templates do. */
#pragma once

#include "sim/input/document/node.h"

/* The paths of the maps that have an autoscaling block or other scaling keys; "" is the top.
 * Failing any, of those that describe pods. Empty when the document does not look like values. */
Words helm_component_paths(Arena *arena, const Node *values);

/* A scaling key of the component at `path` that no convention reads, or null. */
const Entry *helm_unknown_entry(const Node *component, const char *path);

/* As node_with, but a NODE_NULL is stored, so that it can go on to delete a default of
 * the chart. */
const Node *helm_with(Context *ctx, const Node *values, const char *path, const Node *value);

/* The block's `behavior`, without the switch that some charts give it; null when off or empty. */
const Node *helm_behavior(Arena *arena, const Node *block);

/* Whether a template's `if` takes the value for true. The text "false" is true. */
bool helm_is_true(const Node *value);

/* What a scalar becomes when a template prints it: "5" is a number. Null for an empty one. */
const Node *helm_printed(Arena *arena, const Node *value);
