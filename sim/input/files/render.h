/* Kustomize folders and Helm charts, rendered by the real programs. */
#pragma once

#include "sim/base/path.h"
#include "sim/input/document/read.h"

typedef enum { TOOL_NONE, TOOL_KUSTOMIZE, TOOL_HELM } Tool;

typedef struct {
    Tool tool;
    const char *folder;
    Words values;     /* a chart's values files, in order */
    const char *name; /* the file in the origin of what it gives: "<kustomize build prod>" */
    Documents documents;
    Words parts; /* the resolved paths of its folder, and of its values or all that it lists */
} Rendering;

/* The tool that renders the folder, going by the files in it. */
Tool render_tool_of(Arena *arena, const char *folder);

/* The path of the folder's kustomization, or null. */
const char *render_kustomization_in(Arena *arena, const char *folder);

/* The folder's Chart.yaml. Null, with nothing reported, where it cannot be read. */
const Node *render_chart_description(Context *ctx, const char *folder);

/* Runs the tool and sets the name and documents. */
bool render(Context *ctx, Rendering *rendering);

/* The same for a chart with `text` in place of its last values file, or over its own values where
 * it has none. */
bool render_with_values(Context *ctx, const Rendering *rendering, const char *text,
                        Documents *documents);

/* The same for a stand-in of a Kustomize folder, which may link to files elsewhere. */
bool render_stand_in(Context *ctx, const Rendering *rendering, const char *folder,
                     Documents *documents);

/* The values.yaml of a chart's folder or archive. Null, with nothing reported, where it
 * has none. */
const Node *render_default_values(Context *ctx, const char *chart);
