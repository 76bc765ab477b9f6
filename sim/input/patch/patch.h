/* Edited workloads as a change to the user's own files, ready to merge.
 *
 * A manifest, values file or PaaSTA file is edited in place. An object from Kustomize gets a patch
 * in its overlay, and one from a chart gets new values; both are then rendered again and compared.
 * An object from a cluster gets a `kubectl patch` line. Nothing here writes to the user's files. */
#pragma once

#include "sim/input/inputs.h"

typedef struct {
    const char *path;
    const char *before; /* null for a new file */
    const char *after;
} FileEdit;

typedef LIST(FileEdit) FileEdits;

typedef struct {
    FileEdits files;
    const char *diff;   /* of all the files, for `git apply`; empty when there are none */
    const char *folder; /* where to apply it: the repository's top, where there is one */
    Words commands;     /* kubectl lines, quoted for a shell */
    Words left_out;     /* workloads whose change could not be written; each has had a warning */
} Patch;

/* Everything in which the workloads' autoscalers and pod manifests differ from their files. A
 * workload's change is in the patch whole or not at all. Pass the unchanged workloads too, so that
 * no change reaches them through a file that they share. Fails only when `diff` cannot be run. */
bool patch_make(Context *ctx, const WorkloadInput *workloads, size_t count, Patch *patch);

/* Why this override of the inputs could never take effect, since the chart drops the key or another
 * object owns the autoscaler; otherwise null. It reports nothing, and may run helm a few times. */
const char *patch_obstacle(Context *ctx, const Inputs *inputs, const char *key, const Node *value);

/* The text of the file that holds only the document `read`, changed to read as `wanted`. Null when
 * there is no such file, or it cannot be edited. */
const char *patch_text_of(Context *ctx, const Node *read, const Node *wanted);
