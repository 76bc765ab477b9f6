/* A metric that each pod reports: the Ready pods share the total evenly. */
#pragma once

#include "sim/engine/meter.h"

extern const MeterType PER_POD_METER;
