/* The Deployment controller's rules: rolling update, Recreate, and scaling in the midst of them. */
#pragma once

#include "models/rollout/rollout.h"

/* One sync: ROLLOUT_RESIZED, ROLLOUT_COMPLETED or ROLLOUT_SETTLED. */
RolloutChange deployment_sync(Rollout *rollout);
