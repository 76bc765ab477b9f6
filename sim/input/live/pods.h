/* The pods that really ran, from the requests and limits that kube-state-metrics recorded. */
#pragma once

#include "sim/input/fetch/usage.h"
#include "sim/input/live/target.h"

/* The target's manifest with the pods that ran last, made from nothing where the files have
 * none. Null where the files say the same, or nothing was recorded. `notes` gains
 * each difference. */
const Node *pods_as_run(Arena *arena, const Usage *usage, const ScanTarget *target, Words *notes);
