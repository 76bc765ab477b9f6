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
    Patch patch;              /* the same change, and that of the pods, to the user's own files */
} Export;

/* How far to fill in an Export. The last two parse the user's files again, so they are not for each
 * workload of a fleet. */
typedef enum { EXPORT_REVISIONS, EXPORT_YAML, EXPORT_PATCH } ExportDepth;

/* The autoscalers of each variant's workloads. Those that share a document, as PaaSTA's instances
 * do, are written as one with all their changes. Where workloads could be confused, each document
 * is labelled. */
bool export_variants(Context *ctx, const Variant *variants, size_t count, ExportDepth depth,
                     Export *export);
