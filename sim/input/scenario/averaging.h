/* Demand out of a trace whose samples are means of the time before them. Such a trace shows each
 * change late and flattens short peaks, and the simulated metric's own window would do so again. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Replaces each such series of the draft with an estimate of the demand that gave those means. */
void undo_averaging(Draft *draft);
