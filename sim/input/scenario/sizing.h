/* A pod of another size. The trace, a `capacity` and a `pod_price` speak of the pod as it is
 * deployed, and a run may try one with other requests. */
#pragma once

#include "sim/input/scenario/draft.h"

/* Fills in the draft's `deployed` and `deployed_maximum`, once its `pod` is read. They are as they
 * stood before any override or later file. Where that pod states no CPU request, it is the
 * simulated one. */
void sizing_read_deployed(Draft *draft);

/* Scales a stated capacity and price to the simulated pod, once its primary metric is known. */
void sizing_follow_requests(const Draft *draft);
