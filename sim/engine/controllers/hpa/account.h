/* An HPA's sync, as its observers are told of it. */
#pragma once

#include "sim/engine/controllers/hpa/state.h"

enum { REASON_SIZE = 320 };

/* Writes the row of the sync that was just made and, where it changed the count, the reason. */
void account_of_sync(HpaController *hpa, WorkloadRun *workload, char reason[REASON_SIZE]);
