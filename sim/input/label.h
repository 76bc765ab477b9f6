/* The comment that says which workloads a document is for, where its content cannot:
 *
 *     apiVersion: autoscaling/v2  # hpasim workloads: [cart]
 *
 * Being a comment, it leaves the document as ready to apply as it was. */
#pragma once

#include "sim/input/inputs.h"

/* The list of names in the document's label, or null. */
const Node *label_read(Context *ctx, const Node *document);

/* The document with `names` as its only label; with no names, without any. */
const Node *label_write(Arena *arena, const Node *document, Words names);

/* Whether a document written for one of the workloads could be taken for another's. */
bool labels_are_needed(Arena *arena, const WorkloadInput *workloads, size_t count);

/* Lays each labelled document of a workload's catalog over its source, if the label names it. Warns
 * of a document that reaches no workload. */
bool labels_apply(Context *ctx, WorkloadInput *workloads, size_t count);
