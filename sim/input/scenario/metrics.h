/* Ties each metric that an autoscaler names to the demand, by `metrics:` or by default. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Gives `autoscaler` the translation's, with its links. The models go to the draft, where a later
 * version of the autoscaler finds those that it shares. */
bool metrics_bind(Draft *draft, const Translation *translation, Autoscaler *autoscaler);

/* Once every version is bound: hands the models to the workload, infers a capacity that was not
 * given, and warns of entries that nothing reads. */
void metrics_finish(Draft *draft);
