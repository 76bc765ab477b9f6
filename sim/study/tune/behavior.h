/* An HPA's `behavior` in a search: the windows and policies to try, and whether a candidate's would
 * scale up more slowly than today's. */
#pragma once

#include "sim/study/tune/ladder.h"

/* The ladders of both directions. A workload that has no HPA gets none. */
void behavior_add_ladders(LadderMaker *maker);

/* Whether any autoscaler of `scenario` averages its metric for longer than that of `baseline`, or
 * falls behind it when both want all the pods that they may have. */
bool behavior_slows_scale_up(const Scenario *baseline, const Scenario *scenario);
