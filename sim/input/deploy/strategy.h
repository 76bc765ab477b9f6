/* How a Deployment or an Argo Rollout says that its pods are replaced. */
#pragma once

#include "models/rollout/strategy.h"
#include "sim/input/document/node.h"

/* Reports as errors what the real system refuses in the strategy of `target`, and warns of what a
 * deploy event could not simulate. Objects of other kinds pass. */
bool strategy_check(Context *ctx, const Node *target);

/* The strategy that a deploy of `target` follows. What is not modelled is an error here. Every
 * analysis is left with no length: see analysis.h. */
bool strategy_read(Context *ctx, const Node *target, Strategy *strategy);
