/* From what readers and checks report to a Validation's findings. Each stage of a validation ends
 * with one of these, which leave the context without diagnostics. */
#pragma once

#include "sim/study/checks/validation.h"

/* Takes them as findings, but for warnings that an option or either document silences. The
 * documents may be null. */
void findings_collect(Validation *validation, const Node *document, const Node *another);

/* Takes the errors as a sign that a file cannot be read at all. */
void findings_collect_unreadable(Validation *validation);

/* Drops every diagnostic from position `first` on. */
void findings_discard(Validation *validation, size_t first);

/* Sorts them, drops repeats, and counts. The assumptions go back into the context. */
void findings_finish(Validation *validation);
