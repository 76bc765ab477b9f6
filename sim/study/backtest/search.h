/* Finds what a recording does not show directly, as what makes the simulated replicas follow the
 * observed ones. */
#pragma once

#include "sim/study/backtest/calibrator.h"

/* Adopts each value that helps: the size of the load, the metric's clock, the moment of the syncs
 * and the start-up time. It leaves alone a time that the user stated. */
bool search_unmeasured(Calibrator *calibrator);
