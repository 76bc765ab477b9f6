/* Carries out the scenario's events on its workloads. */
#pragma once

#include "sim/engine/run.h"

/* Applies those that are due, and returns when the next is. */
Seconds events_apply(Run *run, Seconds now);
