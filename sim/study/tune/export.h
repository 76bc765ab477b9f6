/* A recommendation as the documents to apply, in the dialects that came in. */
#pragma once

#include "sim/input/patch/patch.h"
#include "sim/study/variant.h"

/* One autoscaler's document before and after. */
typedef struct {
    const char *name, *file; /* its workload, and where it came from */
    const Node *before, *after;
} Revision;

typedef struct {
    LIST(Revision) revisions; /* of those that change */
    LIST(Setting) elsewhere;  /* what the documents cannot hold: keys of the scenario or the pods */
    LIST(Setting) unpatched;  /* those of them that no manifest among the files holds either */
    const char *yaml;         /* every autoscaler's document, changed or not */
    LIST(WorkloadInput) workloads; /* as they would be, with the edited NodePools */
    Patch patch; /* the same change, and that of the pods, to the user's own files */
} Export;

/* The autoscalers of each variant's workloads. Those that share a document, as PaaSTA's instances
 * do, are written as one with all their changes. Where workloads could be confused, each document
 * is labelled. The patch stays empty. */
bool export_variants(Context *ctx, const Variant *variants, size_t count, Export *export);

/* Fills in the patch to the files of `inputs`. That parses each changed file again, so it is done
 * once, for the answer. */
bool export_patch(Context *ctx, const Inputs *inputs, Export *export);
