/* timeline.csv and events.csv, written as the run goes. */
#pragma once

#include "sim/engine/observer.h"

#include <stdio.h>

/* Each writes its header at once. The file stays the caller's. */
Observer timeline_observer(Arena *arena, FILE *file, const Scenario *scenario);
Observer events_observer(Arena *arena, FILE *file, const Scenario *scenario);
