/* What the workloads ask of their documents, and which of them share a document or a file. A change
 * must reach no workload that it was not chosen for. */
#pragma once

#include "sim/input/patch/amendment.h"

typedef struct {
    Amendments amendments; /* those that change something, to be made in this order */
    Index users;           /* by each file's resolved path, the FileSets that hold it */
} PatchSurvey;

/* The amendments of the workload's autoscaler and of its pods' manifests, as far as the files hold
 * them. Each may change nothing, and none has its `made_of`. */
Amendments workload_amendments(Context *ctx, const WorkloadInput *workload);

/* A workload whose name is in `left_out` is to stay as it was read. */
PatchSurvey survey_take(Context *ctx, const WorkloadInput *workloads, size_t count,
                        const Index *left_out);

/* Why the amendment may not be made in the file at `path`: another workload is made of that file
 * in another way, as an overlay is of its base. Otherwise null. */
const char *survey_objection(Arena *arena, const PatchSurvey *survey, const Amendment *amendment,
                             const char *path);
