/* An Argo Rollout's way through its canary steps: pauses, analyses, promotion and abort. */
#pragma once

#include "models/rollout/rollout.h"

/* The step under way; null after the last one, and when no canary is under way. */
const CanaryStep *canary_step(const Rollout *rollout);

/* Starts the steps anew for the present template. */
void canary_begin(Rollout *rollout, Seconds now);

RolloutChange canary_sync(Rollout *rollout, Seconds now);
RolloutChange canary_abort(Rollout *rollout, AbortCause cause);

/* The wait for a timer or a person; WAIT_NOTHING when it is pods or nothing that it waits for. */
RolloutWait canary_wait(const Rollout *rollout);

/* When the background analysis ends by itself; NEVER when it does not, or is not running. */
Seconds canary_background_end(const Rollout *rollout);
