/* Everything that is wrong with a set of files, or will surprise, found without a trace.
 *
 *     validation_load → any overrides of `inputs` → validation_check */
#pragma once

#include "sim/input/inputs.h"

/* The `check` of an error that has no name of its own. */
#define CHECK_INVALID "invalid"
#define CHECK_UNREADABLE "unreadable"
#define CHECK_NOTHING_CHECKED "nothing-checked"

typedef LIST(Diagnostic) Findings;

/* Set the options in a zeroed one. It borrows the arena of `ctx`, and leaves only assumptions among
 * its diagnostics. */
typedef struct {
    Context *ctx;
    const Node *era; /* of PaaSTA; or null */
    int kubernetes;  /* the cluster's minor version; or 0 */
    Words ignored;   /* lists of check names, each as in "a, b" */

    Inputs inputs; /* with no workloads when the files hold none, or the scenario is invalid */
    Catalog catalog;
    Words consulted; /* files read beyond `inputs.files`: the trace, and what events apply */

    Findings findings; /* once checked: by file and line, each with a `check` */
    size_t errors, warnings, silenced, autoscalers;
    bool is_unreadable;

    /* So that no stage goes over what an earlier one has seen, in a file of many workloads. */
    Diagnostics assumptions; /* set aside until the end, when they go back into the context */
    Index comments; /* by each document's address, an Index of those that silence, by line */
} Validation;

/* Goes on past a file that cannot be read. */
void validation_load(Validation *validation, const Words *paths);

/* Sets `inputs` to the workloads of the catalog, or of one that it has set apart. */
void validation_take(Validation *validation, const Catalog *catalog);

void validation_check(Validation *validation);
