/* Which kinds of pod a label selector selects, without trying it on each. */
#pragma once

#include "sim/input/cluster/reading.h"

typedef LIST(size_t) KindList;

typedef struct {
    const ClusterReading *reading;
    Node *by_pair; /* from "KEY=VALUE" to a list of kinds */
    Node *all;     /* those with a manifest */
} LabelIndex;

/* Once every kind is read. */
LabelIndex label_index(const ClusterReading *reading);

/* Those that a selector selects, in any namespace. */
KindList kinds_matching(const LabelIndex *index, const Node *selector);

/* Those that a kind's affinity term or spread constraint selects, by its labelSelector, namespaces,
 * matchLabelKeys and mismatchLabelKeys. */
bool kinds_selected(const LabelIndex *index, size_t kind, const Node *term, KindSet *selected);

/* Whether the term's matchLabelKeys has a label that tells a workload's revisions apart. */
bool term_names_revision(const Node *term);

/* Reads the spread constraints and preferred affinities of every kind; in spread.c. */
bool spread_read(ClusterReading *reading, const LabelIndex *index);
